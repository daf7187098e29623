package system

import (
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
)

// Reads lists the slots that a tree names, each once.
func Reads(n *expr.Node) []int {
	var slots []int
	seen := map[int]bool{}
	for part := range n.All() {
		if (part.Op == expr.Name || part.Op == expr.Index) && !seen[part.Slot] {
			seen[part.Slot] = true
			slots = append(slots, part.Slot)
		}
	}
	return slots
}

// Order puts each slot after those that it reads, and otherwise keeps the order
// given. It ignores reads of other slots, and takes linear time.
//
// If there is no such order it gives a cycle instead: the first slot that reads
// itself, or else the lowest slot that is in any loop, with all those that it
// needs and that need it, in rising order.
func Order(slots []int, reads func(slot int) []int) (order, cycle []int) {
	// This is Tarjan's algorithm. gonum's calls itself for each variable of a
	// chain, and in a browser a chain of 30,000 is too deep for that.
	type node struct {
		slot       int
		unread     []int
		index, low int // its place in open, from 1, and the lowest such place that it reaches
		placed     bool
	}
	nodes := make(map[int]*node, len(slots))
	for _, slot := range slots {
		if nodes[slot] = (&node{slot: slot, unread: reads(slot)}); slices.Contains(nodes[slot].unread, slot) {
			return nil, []int{slot}
		}
	}
	var open []int // visited, and not yet placed
	for _, root := range slots {
		for path := []*node{nodes[root]}; !nodes[root].placed; {
			n := path[len(path)-1]
			if n.index == 0 {
				open = append(open, n.slot)
				n.index, n.low = len(open), len(open)
			}
			if len(n.unread) > 0 {
				next := nodes[n.unread[0]]
				if next != nil && next.index == 0 {
					path = append(path, next)
					continue
				}
				if next != nil && !next.placed {
					n.low = min(n.low, next.low)
				}
				n.unread = n.unread[1:]
				continue
			}
			if path = path[:len(path)-1]; n.low < n.index {
				continue
			}
			group := open[n.index-1:]
			for _, slot := range group {
				nodes[slot].placed = true
			}
			if len(group) > 1 && (cycle == nil || slices.Min(group) < cycle[0]) {
				cycle = slices.Sorted(slices.Values(group))
			}
			order, open = append(order, n.slot), open[:n.index-1]
		}
	}
	if cycle != nil {
		return nil, cycle
	}
	return order, nil
}
