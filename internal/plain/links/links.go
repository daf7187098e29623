// Package links is the graph of what affects what in a plain model, between the
// variables that its author made. It reads equations as they are written, and
// knows nothing of how they are calculated.
package links

import (
	"github.com/lifesheet/lifesheet/internal/expr"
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
	Belt                 // the source is the conveyor that the target leaves, or sets the conveyor that the target is
)

// Link is an edge. Its ends are indexes of Graph.Defs.
type Link struct {
	Source, Target int
	Role           Role
}

// Graph has a node for each definition that is not hidden. A link through a
// hidden one, or through a macro, joins the variables at its ends.
type Graph struct {
	Defs []*draft.Def
	// Into has each node's links, one for each source and role, in the order in
	// which the definition names them.
	Into [][]Link
}

// New gives the graph of a draft whose arrays are unrolled, such as Model.Scalars.
func New(d *draft.Draft) *Graph {
	f := &finder{
		Graph: &Graph{}, named: map[string]*draft.Def{}, nodes: map[*draft.Def]int{},
		belts: map[*draft.Def]*draft.Def{}, exits: draft.Exits(d.Defs),
	}
	for _, def := range d.Defs {
		f.named[draft.Key(def.Name)] = def
		if !def.Hidden {
			f.nodes[def] = len(f.Defs)
			f.Defs = append(f.Defs, def)
		}
	}
	for _, def := range d.Defs {
		for _, name := range def.Outflows {
			if def.Conveyor != nil {
				f.belts[f.named[draft.Key(name)]] = def
			}
		}
	}
	f.Into = make([][]Link, len(f.Defs))
	for target, def := range f.Defs {
		f.target, f.seen = target, map[reading]bool{}
		f.addInputs(def, Equation)
	}
	return f.Graph
}

// finder adds the links into one target at a time.
type finder struct {
	*Graph
	named map[string]*draft.Def // by key
	nodes map[*draft.Def]int
	belts map[*draft.Def]*draft.Def // by outflow, its conveyor
	exits map[*draft.Def]bool

	target int
	seen   map[reading]bool
}

type reading struct {
	source *draft.Def
	role   Role
}

// addInputs links what a definition reads. If it is hidden, via is how the target reads it.
func (f *finder) addInputs(def *draft.Def, via Role) {
	as := func(role Role) Role {
		if def.Hidden {
			return via
		}
		return role
	}
	for _, name := range def.Inflows {
		f.add(f.named[draft.Key(name)], as(Inflow))
	}
	for _, name := range def.Outflows {
		f.add(f.named[draft.Key(name)], as(Outflow))
	}
	f.addTree(def.Rate.Tree, as(Equation))
	f.add(f.belts[def], as(Belt))
	if belt := def.Conveyor; belt != nil {
		for _, eq := range []draft.Equation{belt.Transit, belt.Capacity, belt.InflowLimit} {
			f.addTree(eq.Tree, as(Belt))
		}
	}
	switch {
	case f.exits[def]: // its equation is not used
	case def.Kind == system.Stock:
		f.addTree(def.Eq.Tree, as(Initial))
	default:
		f.addTree(def.Eq.Tree, as(Equation))
	}
	f.addTree(def.Initial.Tree, as(Initial))
}

// addTree links each name in an equation, and each graph that it calls.
func (f *finder) addTree(n *expr.Node, role Role) {
	if n == nil {
		return
	}
	if n.Op == expr.Name || n.Op == expr.Call && function.Of(n) == nil {
		key := draft.Key(n.Name)
		source := f.named[key]
		if source == nil && key == "SELF" {
			source = f.Defs[f.target]
		}
		f.add(source, role)
	}
	for _, arg := range n.Args {
		f.addTree(arg, role)
	}
}

func (f *finder) add(source *draft.Def, role Role) {
	if source == nil || f.seen[reading{source, role}] {
		return
	}
	f.seen[reading{source, role}] = true
	if source.Hidden {
		f.addInputs(source, role)
		return
	}
	f.Into[f.target] = append(f.Into[f.target], Link{f.nodes[source], f.target, role})
}
