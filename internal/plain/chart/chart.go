// Package chart decides which variables of a plain model share a chart, and
// where the labels of an axis go. It draws nothing: the workbook, the PNG and
// the page each draw what it has decided.
package chart

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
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
	// IsRange says that the Slots are the elements of a large array, of which only the Summaries are drawn.
	IsRange bool
}

// Draws reports whether a variable has a line of its own.
func (c Chart) Draws(slot int) bool { return !c.IsRange && slices.Contains(c.Slots, slot) }

// Summaries are the lines of a range, with the spreadsheet function that gives each.
var Summaries = [...]struct {
	Name, Function string
	Of             func(values []float64) float64
}{{"highest", "MAX", slices.Max[[]float64]}, {"mean", "AVERAGE", mean}, {"lowest", "MIN", slices.Min[[]float64]}}

func mean(values []float64) (sum float64) {
	for _, x := range values {
		sum += x
	}
	return sum / float64(len(values))
}

// Line is one that a chart draws. Its Slot is system.None for a summary.
type Line struct {
	Name   string
	Slot   int
	Points []draft.Point
}

// Lines gives a chart's, from the curves that one Recorder has kept.
func (c Chart) Lines(m *plain.Model, curve func(slot int) []draft.Point) (lines []Line) {
	var curves [][]draft.Point
	for _, slot := range c.Slots {
		curves = append(curves, curve(slot))
		lines = append(lines, Line{m.Vars[slot].Name, slot, curves[len(curves)-1]})
	}
	if !c.IsRange {
		return lines
	}
	lines = nil
	values := make([]float64, len(curves))
	for _, summary := range Summaries {
		line := Line{Name: summary.Name, Slot: system.None}
		for i, p := range curves[0] {
			for n := range curves {
				values[n] = curves[n][i].Y
			}
			line.Points = append(line.Points, draft.Point{X: p.X, Y: summary.Of(values)})
		}
		lines = append(lines, line)
	}
	return lines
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
// then names none. A title that would fit several gives way to the names.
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
			return alike && (g.units == "" || v.Units == "" || sameUnits(g.units, v.Units)) && len(g.Slots) < MaxSeries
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
		if g.Title = title; title == "" || len(groups) > 1 {
			g.Title = someNames(g.names)
		}
		charts[i] = g.Chart
	}
	return charts
}

func sameUnits(a, b string) bool { return expr.Key(a) == expr.Key(b) }

// someNames gives as many as fit a title, and counts the rest.
func someNames(names []string) string {
	room, shown := 44, len(names)
	if shown == 2 { // "and 1 other" would save little
		room = 60
	}
	for shown > 1 && len(strings.Join(names[:shown], ", ")) > room {
		shown--
	}
	if shown < len(names) {
		names = append(names[:shown:shown], message.Count(len(names)-shown, "other"))
	}
	return message.List(names, "and")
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
