// Package chart decides which variables of a plain model share a chart, and
// where the labels of an axis go. It draws nothing: the workbook, the PNG and
// the page each draw what it has decided.
package chart

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/system"
)

const (
	// MaxSeries is the most lines that a reader can tell apart.
	MaxSeries = 6
	// A line whose largest value is this many times smaller than another's
	// would lie flat on their shared axis.
	flatRatio = 12
)

// Chart is some variables over time, on one axis.
type Chart struct {
	Title, Units string
	Slots        []int
}

// Extent is the lowest and the highest value of a variable in a run.
type Extent struct{ Low, High float64 }

// Size gives the largest value, whatever its sign.
func (e Extent) Size() float64 { return max(-e.Low, e.High) }

// Extents runs a model, and gives every variable's Extent by slot.
func Extents(ctx context.Context, m *plain.Model, progress func(done, total int)) ([]Extent, error) {
	extents := slices.Repeat([]Extent{{math.Inf(1), math.Inf(-1)}}, len(m.Vars))
	return extents, each(ctx, m, progress, func(r *plain.Run) error {
		for slot, x := range r.Values {
			extents[slot] = Extent{min(extents[slot].Low, x), max(extents[slot].High, x)}
		}
		return nil
	})
}

// Plan gives a model's charts, the most useful first: those with observations, and then those of
// its author, or else its stocks and then its flows. A model with neither gets its auxiliaries.
func Plan(m *plain.Model, extents []Extent) []Chart {
	var charts []Chart
	for _, own := range m.Scalars.Charts {
		var vars []*system.Var
		for _, name := range own.Variables {
			vars = append(vars, Named(m, name)...)
		}
		for _, c := range Split(own.Title, vars, extents) {
			if !slices.ContainsFunc(charts, func(old Chart) bool { return slices.Equal(old.Slots, c.Slots) }) {
				charts = append(charts, c)
			}
		}
	}
	of := func(kind system.Kind) []*system.Var {
		return slices.DeleteFunc(m.Variables(), func(v *system.Var) bool { return v.Kind != kind })
	}
	if len(charts) == 0 {
		charts = append(byPart(m, "Stocks", of(system.Stock), extents), byPart(m, "Flows", of(system.Flow), extents)...)
	}
	if len(charts) == 0 {
		charts = Split("", slices.Concat(of(system.Auxiliary), of(system.Constant)), extents)
	}
	return observedFirst(m, charts)
}

// observedFirst starts with a chart for each observed variable: the one that has it, or else its own.
func observedFirst(m *plain.Model, charts []Chart) (first []Chart) {
	for _, o := range m.Observed {
		has := func(c Chart) bool { return slices.Contains(c.Slots, o.Slot) }
		switch i, v := slices.IndexFunc(charts, has), m.Vars[o.Slot]; {
		case slices.ContainsFunc(first, has):
		case i >= 0:
			first = append(first, charts[i])
			charts = slices.Delete(charts, i, i+1)
		default:
			first = append(first, Chart{Title: v.Name, Units: v.Units, Slots: []int{v.Slot}})
		}
	}
	return append(first, charts...)
}

// byPart is Split for each module and each array in turn.
func byPart(m *plain.Model, kind string, vars []*system.Var, extents []Extent) (charts []Chart) {
	var titles []string
	members := map[string][]*system.Var{}
	for _, v := range vars {
		def := m.Details[v.Slot].Def
		title := cmp.Or(def.Array, strings.TrimSuffix(kind+" of "+def.Module, " of "))
		if members[title] == nil {
			titles = append(titles, title)
		}
		members[title] = append(members[title], v)
	}
	for _, title := range titles {
		charts = append(charts, Split(title, members[title], extents)...)
	}
	return charts
}

// Named gives the variable of this name, or the elements of the array.
func Named(m *plain.Model, name string) []*system.Var {
	if v, err := m.Variable(name); err == nil {
		return []*system.Var{v}
	}
	return slices.DeleteFunc(m.Variables(), func(v *system.Var) bool {
		array := m.Details[v.Slot].Def.Array
		return array == "" || expr.Key(array) != expr.Key(name)
	})
}

// Split puts variables on as few charts as keep different units and very
// different sizes apart. A variable with no units may join any chart, whose axis
// then names none. A title that would fit several gives way to the names,
// or gets a number if they are long.
func Split(title string, vars []*system.Var, extents []Extent) []Chart {
	type group struct {
		Chart
		names           []string
		units           string  // of the lines that have any
		least, greatest float64 // of the sizes that are not 0
	}
	var groups []*group
	for _, v := range vars {
		size := extents[v.Slot].Size()
		i := slices.IndexFunc(groups, func(g *group) bool {
			alike := size == 0 || max(size, g.greatest) <= flatRatio*min(size, g.least)
			sameUnits := g.units == "" || v.Units == "" || expr.Key(g.units) == expr.Key(v.Units)
			return alike && sameUnits && len(g.Slots) < MaxSeries
		})
		if i < 0 {
			i, groups = len(groups), append(groups, &group{Chart: Chart{Units: v.Units}, least: math.Inf(1)})
		}
		if g := groups[i]; !slices.Contains(g.Slots, v.Slot) {
			g.Slots, g.names = append(g.Slots, v.Slot), append(g.names, v.Name)
			if g.units = cmp.Or(g.units, v.Units); v.Units == "" {
				g.Units = ""
			}
			g.least, g.greatest = min(g.least, cmp.Or(size, g.least)), max(g.greatest, size)
		}
	}
	charts := make([]Chart, len(groups))
	for i, g := range groups {
		long := len(g.names) > 1 && len(strings.Join(g.names, ", ")) > 40
		if len(g.names) > 3 {
			g.names = append(g.names[:2], message.Count(len(g.names)-2, "other"))
		}
		if g.Title = title; title != "" && len(groups) > 1 && long {
			g.Title = fmt.Sprintf("%s (%d of %d)", title, i+1, len(groups))
		} else if title == "" || len(groups) > 1 {
			g.Title = message.List(g.names, "and")
		}
		charts[i] = g.Chart
	}
	return charts
}

// Extent gives that of all the chart's lines, with 0 in it unless that would
// flatten them.
func (c Chart) Extent(extents []Extent) Extent {
	all := extents[c.Slots[0]]
	for _, slot := range c.Slots {
		all = Extent{min(all.Low, extents[slot].Low), max(all.High, extents[slot].High)}
	}
	return all.WithZero()
}

// WithZero widens an extent to hold 0, unless that would flatten what it holds.
func (e Extent) WithZero() Extent {
	if span := e.High - e.Low; span < 1e-9*e.Size() || span > e.Size()/4 {
		return Extent{min(e.Low, 0), max(e.High, 0)}
	}
	return e
}

// Ticks gives round numbers, evenly spaced, from at most Low to at least High.
// There are about as many gaps as asked for, and never more than twice that.
func (e Extent) Ticks(gaps int) []float64 {
	rough := cmp.Or(e.High/float64(gaps)-e.Low/float64(gaps), 1/float64(gaps))
	exponent := int(math.Floor(math.Log10(rough)))
	step := math.Pow10(exponent)
	for _, multiple := range []float64{1, 2, 5, 10} {
		if step*multiple*1.2 >= rough {
			step *= multiple
			break
		}
	}
	first, last := math.Floor(e.Low/step+1e-9), math.Ceil(e.High/step-1e-9)
	ticks := make([]float64, min(max(int(last-first), 1), 2*gaps+2)+1)
	for i := range ticks {
		ticks[i] = expr.Compute(expr.Round, (first+float64(i))*step, float64(max(0, -exponent)))
	}
	return ticks
}
