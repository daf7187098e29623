package plain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/array"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// scalars gives a draft with one definition for each variable that has a value,
// and with its controls and charts tied to those.
func scalars(written *draft.Draft) (*draft.Draft, error) {
	d, err := function.Resolve(written)
	if err == nil && d.Dialect != draft.Lifesheet {
		d, err = array.Unroll(d)
	}
	if err != nil {
		return nil, err
	}
	named := defsByName{}
	for _, def := range d.Defs {
		named[draft.Key(def.Name)] = append(named[draft.Key(def.Name)], def)
		if def.Array != "" {
			named[draft.Key(def.Array)] = append(named[draft.Key(def.Array)], def)
		}
	}
	if d.Dialect == draft.Vensim {
		findFlows(d.Defs, named)
	}
	d.Charts = nil
	for _, chart := range written.Charts {
		if chart.Variables = named.charted(chart); chart.Variables != nil {
			d.Charts = append(d.Charts, chart)
		}
	}
	if err := applyControls(d, named); err != nil {
		return nil, err
	}
	return d, applyInputs(d, named)
}

// defsByName has, by key, each definition and the elements of each array.
type defsByName map[string][]*draft.Def

// find gives what a Control's Target stands for.
func (named defsByName) find(target string) []*draft.Def {
	key := draft.Key(target)
	open := strings.LastIndexByte(key, '[')
	if named[key] != nil || open < 0 {
		return named[key]
	}
	wanted := strings.Split(strings.TrimSuffix(key[open+1:], "]"), ",")
	fits := func(pattern, subscript string) bool { return pattern == "*" || pattern == draft.Key(subscript) }
	return slices.DeleteFunc(slices.Clone(named[key[:open]]), func(def *draft.Def) bool {
		return !slices.EqualFunc(wanted, def.Subscripts, fits)
	})
}

func (named defsByName) charted(chart draft.Chart) (names []string) {
	has := map[*draft.Def]bool{}
	for _, target := range chart.Variables {
		for _, def := range named.find(target) {
			if !has[def] && def.Kind != system.Table {
				names = append(names, def.Name)
			}
			has[def] = true
		}
	}
	return names
}

// applyControls gives constants the ranges of their sliders, and the values that
// were imported or set by hand, with which Stella would run the file.
func applyControls(d *draft.Draft, named defsByName) error {
	var moved []string
	var stray message.Text
	for _, c := range d.Controls {
		defs := named.find(c.Target)
		if len(defs) == 0 && c.Range == nil && stray.IsZero() {
			stray = message.New("line %d: the file has a saved value for %s, which is not in the model", c.Line, c.Target).Under(message.LeftOut)
			d.Notes = append(slices.Clip(d.Notes), stray)
		}
		for _, def := range defs {
			old, wasNumber := expr.Literal(def.Eq.Tree)
			switch {
			case c.Range != nil:
				own := cmp.Or(def.Range, c.Range)
				def.OnlySlider = def.OnlySlider || own.Min == c.Range.Min && own.Max == c.Range.Max
				def.Range = c.Range
				continue
			case c.Graph != nil && def.Graph != nil:
				def.Graph = c.Graph
			case c.Value == nil || def.Kind == system.Table:
				const what = "a saved value that is neither a number nor a new graph for a graphical function"
				return &draft.Error{File: d.File, Line: c.Line, Err: fmt.Errorf("%s: lifesheet cannot run %s", def.Name, what)}
			case wasNumber && old == *c.Value && def.Graph == nil:
				continue
			default:
				def.Eq, def.Initial, def.Graph = draft.Equation{Tree: expr.Num(*c.Value)}, draft.Equation{}, nil
			}
			if c.ByHand {
				moved = append(moved, def.Name)
			}
		}
	}
	if moved != nil {
		const note = "the model was saved with a slider or knob moved, and the run uses its position for %s"
		d.Notes = append(slices.Clip(d.Notes), message.New(note, message.Some(moved, 5)))
	}
	return nil
}

// findFlows turns each stock's rate into inflows and outflows, since a Vensim
// file does not say what is a flow. All the terms of a sum of names are flows.
// In any other sum, only the names that the sketch draws as valves are.
func findFlows(defs []*draft.Def, named defsByName) {
	flows := map[string]bool{} // variables and arrays
	for _, def := range defs {
		if def.Kind != system.Stock {
			continue
		}
		terms, used := def.Rate.Tree.Terms(), map[*draft.Def]bool{}
		allNames := !slices.ContainsFunc(terms, func(t expr.Term) bool { return t.Op != expr.Name })
		def.Rate.Tree = nil
		for _, t := range terms {
			var flow *draft.Def
			if found := named[draft.Key(t.Name)]; t.Op == expr.Name && found != nil {
				flow = found[0]
			}
			isFlow := flow != nil && flow.Kind == system.Auxiliary && !used[flow] && (allNames || flow.Valve)
			switch {
			case isFlow && t.Subtracted:
				def.Outflows = append(def.Outflows, flow.Name)
			case isFlow:
				def.Inflows = append(def.Inflows, flow.Name)
			case t.Subtracted:
				def.Rate.Tree = minus(def.Rate.Tree, t.Node)
			default:
				def.Rate.Tree = plus(def.Rate.Tree, t.Node)
			}
			if isFlow {
				used[flow], flows[cmp.Or(flow.Array, flow.Name)] = true, true
			}
		}
	}
	for _, def := range defs {
		if def.Kind == system.Auxiliary && flows[cmp.Or(def.Array, def.Name)] {
			def.Kind = system.Flow
		}
	}
}
