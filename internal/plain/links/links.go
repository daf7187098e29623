// Package links is the graph of what affects what in a plain model, between the
// variables that its author made. It is one of gonum's directed graphs. It reads
// equations as they are written, and knows nothing of how they are calculated.
package links

import (
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"

	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Role says how one variable affects another.
type Role uint8

// The roles.
const (
	Equation Role = iota // the target's equation names the source
	Initial              // the equation for the target's initial value does
	Inflow               // the source fills the target, a stock
	Outflow              // the source drains it
	Belt                 // the target is an outflow of a conveyor, which the source is or sets
)

// Link is an edge. Its ends are indexes of Graph.Defs.
type Link struct {
	Source, Target int
	Role           Role
	// When says how the source acts. A flow acts on its stock Now, and a conveyor on its exit Later.
	When function.When
}

// From implements graph.Edge.
func (l Link) From() graph.Node { return system.Node(l.Source) }

// To implements graph.Edge.
func (l Link) To() graph.Node { return system.Node(l.Target) }

// ReversedEdge implements graph.Edge.
func (l Link) ReversedEdge() graph.Edge { return Link{l.Target, l.Source, l.Role, l.When} }

// Graph has a node for each definition that is not hidden. A link through a
// hidden one, or through a macro, joins the variables at its ends.
type Graph struct {
	Defs []*draft.Def
	// Into has each node's links, one for each source and role, in the order in
	// which the definition names them.
	Into    [][]Link
	targets [][]int
}

var _ graph.Directed = (*Graph)(nil)

// Node implements graph.Graph.
func (g *Graph) Node(id int64) graph.Node {
	if id < 0 || id >= int64(len(g.Defs)) {
		return nil
	}
	return system.Node(id)
}

// Nodes implements graph.Graph.
func (g *Graph) Nodes() graph.Nodes {
	return iterator.NewImplicitNodes(0, len(g.Defs), func(id int) graph.Node { return system.Node(id) })
}

// From implements graph.Graph.
func (g *Graph) From(id int64) graph.Nodes { return system.Nodes(g.targets[id]) }

// To implements graph.Directed.
func (g *Graph) To(id int64) graph.Nodes {
	var sources []int
	for _, l := range g.Into[id] {
		sources = append(sources, l.Source)
	}
	slices.Sort(sources)
	return system.Nodes(slices.Compact(sources))
}

// Edge gives the first Link from one node to another, or nil.
func (g *Graph) Edge(from, to int64) graph.Edge {
	for _, l := range g.Into[to] {
		if int64(l.Source) == from {
			return l
		}
	}
	return nil
}

// HasEdgeFromTo implements graph.Directed.
func (g *Graph) HasEdgeFromTo(from, to int64) bool { return g.Edge(from, to) != nil }

// HasEdgeBetween implements graph.Graph.
func (g *Graph) HasEdgeBetween(a, b int64) bool {
	return g.HasEdgeFromTo(a, b) || g.HasEdgeFromTo(b, a)
}
