package links

import (
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// New gives the graph of a draft whose arrays are unrolled, such as Model.Scalars.
func New(d *draft.Draft) *Graph {
	f := &finder{
		Graph: &Graph{}, named: map[string]*draft.Def{}, nodes: map[*draft.Def]int{},
		belts: map[*draft.Def]*draft.Def{}, exits: draft.Exits(d.Defs), delaying: map[string]bool{},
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
	for _, m := range d.Macros {
		f.delaying[draft.Key(m.Name)] = slices.ContainsFunc(m.Defs, func(def *draft.Def) bool { return def.Kind == system.Stock })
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
	named    map[string]*draft.Def // by key
	nodes    map[*draft.Def]int
	belts    map[*draft.Def]*draft.Def // by outflow, its conveyor
	exits    map[*draft.Def]bool
	delaying map[string]bool // by key, the macros that have a stock

	target int
	seen   map[reading]int // the place of each link in Into
}

type reading struct {
	source *draft.Def
	role   Role
}

// addInputs links what a definition reads. If it is hidden, via is how the target reads it.
func (f *finder) addInputs(def *draft.Def, via Link) {
	as := func(role Role, delayed bool) Link {
		if def.Hidden {
			return Link{Role: via.Role, Delayed: via.Delayed || delayed || def.Kind == system.Stock}
		}
		return Link{Role: role, Delayed: delayed}
	}
	for _, name := range def.Inflows {
		f.add(f.named[draft.Key(name)], as(Inflow, false))
	}
	for _, name := range def.Outflows {
		f.add(f.named[draft.Key(name)], as(Outflow, false))
	}
	f.addTree(def.Rate.Tree, as(Equation, false))
	belt := f.belts[def]
	if belt != nil {
		f.add(belt, as(Belt, f.exits[def]))
	}
	switch {
	case f.exits[def]:
		for _, eq := range []draft.Equation{belt.Conveyor.Transit, belt.Conveyor.Capacity, belt.Conveyor.InflowLimit} {
			f.addTree(eq.Tree, as(Belt, false))
		}
	case def.Kind == system.Stock:
		f.addTree(def.Eq.Tree, as(Initial, false))
	default:
		f.addTree(def.Eq.Tree, as(Equation, false))
	}
	f.addTree(def.Initial.Tree, as(Initial, false))
}

func (f *finder) addTree(n *expr.Node, l Link) {
	if n == nil {
		return
	}
	called := function.Of(n)
	delays := called != nil && called.Delays
	if n.Op == expr.Name || n.Op == expr.Call && called == nil {
		key := draft.Key(n.Name)
		switch def := f.named[key]; {
		case def != nil && (n.Op == expr.Name || def.Graph != nil):
			f.add(def, l)
		case n.Op == expr.Name && key == "SELF":
			f.add(f.Defs[f.target], l)
		default:
			delays = f.delaying[key]
		}
	}
	for i, arg := range n.Args {
		f.addTree(arg, Link{Role: l.Role, Delayed: l.Delayed || delays && i == 0})
	}
}

func (f *finder) add(source *draft.Def, l Link) {
	place, seen := f.seen[reading{source, l.Role}]
	into := f.Into[f.target]
	switch {
	case source == nil, seen && source.Hidden:
	case seen:
		into[place].Delayed = into[place].Delayed && l.Delayed
	case source.Hidden:
		f.seen[reading{source, l.Role}] = 0
		f.addInputs(source, l)
	default:
		f.seen[reading{source, l.Role}] = len(into)
		l.Source, l.Target = f.nodes[source], f.target
		f.Into[f.target] = append(into, l)
		if targets := f.targets[l.Source]; len(targets) == 0 || targets[len(targets)-1] != l.Target {
			f.targets[l.Source] = append(targets, l.Target)
		}
	}
}
