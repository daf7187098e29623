package loops

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/system"
)

// cycle is links that each lead to the next, and the last to the first.
type cycle []*link

// groups gives each slot the least slot of the variables that it both reaches and is reached by.
func (s *scorer) groups(withLimits bool) []int {
	g := simple.NewDirectedGraph()
	for _, l := range s.links {
		if l.from != l.to && s.moves[l.from] && (withLimits || !l.isLimit) {
			g.SetEdge(simple.Edge{F: system.Node(l.from), T: system.Node(l.to)})
		}
	}
	groups := make([]int, len(s.model.Vars))
	for slot := range groups {
		groups[slot] = slot
	}
	for _, component := range topo.TarjanSCC(g) {
		least := len(groups)
		for _, node := range component {
			least = min(least, int(node.ID()))
		}
		for _, node := range component {
			groups[node.ID()] = least
		}
	}
	return groups
}

// fromStock gives a cycle from its first stock, or else its first variable, so that it has one spelling.
func (s *scorer) fromStock(c cycle) cycle {
	place := func(l *link) int {
		if s.model.Vars[l.from].Kind == system.Stock {
			return l.from
		}
		return l.from + len(s.model.Vars)
	}
	first := slices.Index(c, slices.MinFunc(c, func(a, b *link) int { return place(a) - place(b) }))
	return slices.Concat(c[first:], c[:first])
}

func (s *scorer) path(c cycle) (names []string) {
	for _, l := range c {
		names = append(names, s.model.Vars[l.from].Name)
	}
	return names
}

func (s *scorer) key(c cycle) string { return strings.Join(s.path(c), " → ") }

// allCycles lists the cycles that some links make, unless they are too many. It is
// Johnson's method, which gonum has too, but with no way to stop it.
func allCycles(links []*link, groups []int) (cycles []cycle, ok bool) {
	const mostVisits = 5_000_000
	j := &johnson{out: make([][]*link, len(groups)), visitsLeft: mostVisits}
	for _, l := range links {
		if groups[l.from] == groups[l.to] {
			j.out[l.from] = append(j.out[l.from], l)
		}
	}
	for j.start = range groups {
		j.blocked, j.waiting = map[int]bool{}, map[int][]int{}
		j.visit(j.start)
	}
	return j.cycles, !j.isSpent()
}

// johnson finds the cycles whose least slot is start.
type johnson struct {
	out        [][]*link
	start      int
	path       cycle
	blocked    map[int]bool  // slots that are on the path, or cannot reach start without crossing it
	waiting    map[int][]int // those to unblock with each
	cycles     []cycle
	visitsLeft int
}

func (j *johnson) isSpent() bool { return len(j.cycles) > limit.Loops || j.visitsLeft < 0 }

func (j *johnson) visit(slot int) (found bool) {
	j.blocked[slot] = true
	for _, l := range j.out[slot] {
		j.visitsLeft--
		j.path = append(j.path, l)
		switch {
		case j.isSpent():
		case l.to == j.start:
			j.cycles = append(j.cycles, slices.Clone(j.path))
			found = true
		case l.to > j.start && !j.blocked[l.to]:
			found = j.visit(l.to) || found
		}
		j.path = j.path[:len(j.path)-1]
	}
	if found {
		j.unblock(slot)
		return true
	}
	for _, l := range j.out[slot] {
		j.waiting[l.to] = append(j.waiting[l.to], slot)
	}
	return false
}

func (j *johnson) unblock(slot int) {
	waiting := j.waiting[slot]
	j.blocked[slot], j.waiting[slot] = false, nil
	for _, other := range waiting {
		if j.blocked[other] {
			j.unblock(other)
		}
	}
}
