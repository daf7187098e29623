package system

import (
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/traverse"
)

// Node is a slot, or any other index, as a node of gonum's graphs.
type Node int

// ID implements graph.Node.
func (n Node) ID() int64 { return int64(n) }

// Nodes gives some indexes as gonum iterates over them.
func Nodes(indexes []int) graph.Nodes {
	nodes := make([]graph.Node, len(indexes))
	for i, index := range indexes {
		nodes[i] = Node(index)
	}
	return iterator.NewOrderedNodes(nodes)
}

// leads is a graph to traverse, given by the slots that each slot leads to.
type leads func(slot int) []int

func (l leads) From(id int64) graph.Nodes { return Nodes(l(int(id))) }

// Edge is asked only by a search that filters edges, and ours do not.
func (l leads) Edge(_, _ int64) graph.Edge { return nil }

// Reach gives the set of slots that next leads to from some roots, with the roots.
func Reach(roots []int, next func(slot int) []int) map[int]bool {
	reached := map[int]bool{}
	Finds(roots, next, func(slot int) bool {
		reached[slot] = true
		return false
	})
	return reached
}

// Finds reports whether a slot within Reach passes a test.
func Finds(roots []int, next func(slot int) []int, test func(slot int) bool) bool {
	var search traverse.DepthFirst
	until := func(n graph.Node) bool { return test(int(n.ID())) }
	for _, root := range roots {
		if !search.Visited(Node(root)) && search.Walk(leads(next), Node(root), until) != nil {
			return true
		}
	}
	return false
}
