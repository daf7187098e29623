package links

import (
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// New gives the graph of a draft whose arrays are unrolled, such as Model.Scalars.
func New(d *draft.Draft) *Graph {
	f := &finder{
		Graph: &Graph{}, named: map[string]*draft.Def{}, nodes: map[*draft.Def]int{},
		belts: map[*draft.Def]*draft.Def{}, exits: draft.Exits(d.Defs), scope: function.NewScope(d, d.Clock),
	}
	for _, def := range d.Defs {
		if f.named[draft.Key(def.Name)] = def; !def.Hidden {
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
	f.Into, f.targets = make([][]Link, len(f.Defs)), make([][]int, len(f.Defs))
	for target, def := range f.Defs {
		f.target, f.seen = target, map[reading]int{}
		f.addInputs(def, Link{})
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
	scope function.Scope

	target int
	seen   map[reading]int // the place of each link in Into
}

type reading struct {
	source *draft.Def
	role   Role
	when   function.When // only for a hidden source
}

// addInputs links what a definition reads. If it is hidden, via is how the target reads it.
func (f *finder) addInputs(def *draft.Def, via Link) {
	as := func(role Role, when function.When) Link {
		if !def.Hidden {
			return Link{Role: role, When: when}
		}
		if def.Kind == system.Stock {
			when = when.Through(function.Later)
		}
		return Link{Role: via.Role, When: via.When.Through(when)}
	}
	for _, name := range def.Inflows {
		f.add(f.named[draft.Key(name)], as(Inflow, function.Now))
	}
	for _, name := range def.Outflows {
		f.add(f.named[draft.Key(name)], as(Outflow, function.Now))
	}
	f.addTree(def.Rate.Tree, as(Equation, function.Now))
	belt := f.belts[def]
	switch {
	case f.exits[def]:
		f.add(belt, as(Belt, function.Later))
		for _, eq := range []draft.Equation{belt.Conveyor.Transit, belt.Conveyor.Capacity, belt.Conveyor.InflowLimit} {
			f.addTree(eq.Tree, as(Belt, function.Now))
		}
	case def.Kind == system.Stock:
		f.addTree(def.Eq.Tree, as(Initial, function.AtStart))
	default:
		f.add(belt, as(Belt, function.Now))
		f.addTree(def.Eq.Tree, as(Equation, function.Now))
	}
	f.addTree(def.Initial.Tree, as(Initial, function.AtStart))
}

func (f *finder) addTree(tree *expr.Node, l Link) {
	f.scope.Reads(tree, l.When, func(n *expr.Node, when function.When) {
		key := draft.Key(n.Name)
		if def := f.named[key]; def == nil && key == "SELF" {
			f.add(f.Defs[f.target], Link{Role: l.Role, When: when})
		} else {
			f.add(def, Link{Role: l.Role, When: when})
		}
	})
}

func (f *finder) add(source *draft.Def, l Link) {
	key := reading{source: source, role: l.Role}
	if source != nil && source.Hidden {
		key.when = l.When
	}
	place, seen := f.seen[key]
	into := f.Into[f.target]
	switch {
	case source == nil, seen && source.Hidden:
	case seen:
		into[place].When |= l.When
	case source.Hidden:
		f.seen[key] = 0
		f.addInputs(source, l)
	default:
		f.seen[key] = len(into)
		l.Source, l.Target = f.nodes[source], f.target
		f.Into[f.target] = append(into, l)
		if targets := f.targets[l.Source]; len(targets) == 0 || targets[len(targets)-1] != l.Target {
			f.targets[l.Source] = append(targets, l.Target)
		}
	}
}
