package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/system"
)

// firstRow is how many charts a screen shows side by side.
const firstRow = 3

type planner struct {
	*plain.Model
	extents []Extent
	noise   []float64
}

// Plan gives a model's charts, the most useful first: those with observations, and then those of its author, and then
// unless two of those change, its stocks and its flows. A model with none of these gets its auxiliaries. Charts in which
// nothing changes come last. They are the author's, or if there are none of those, they only fill the first row.
func Plan(m *plain.Model, extents []Extent) []Chart {
	p := planner{m, slices.Clone(extents), Noise(m, extents)}
	for slot, e := range extents {
		if e.Size() <= p.noise[slot] {
			p.extents[slot] = Extent{}
		}
	}
	of := func(kind system.Kind) []*system.Var {
		return slices.DeleteFunc(m.Variables(), func(v *system.Var) bool { return v.Kind != kind })
	}
	charts := p.authors()
	own := len(charts)
	if len(slices.DeleteFunc(slices.Clone(charts), p.isLevel)) < 2 {
		charts = p.addNew(charts, slices.Concat(p.byPart("Stocks", of(system.Stock)), p.byPart("Flows", of(system.Flow)))...)
	}
	if len(charts) == 0 {
		charts = p.byPart("", slices.Concat(of(system.Auxiliary), of(system.Constant)))
	}
	ordered := slices.DeleteFunc(slices.Clone(charts), p.isLevel)
	for i, c := range charts {
		if p.isLevel(c) && (i < own || own == 0 && len(ordered) < firstRow) {
			ordered = append(ordered, c)
		}
	}
	return p.observedFirst(ordered)
}

func (p planner) moves(slot int) bool {
	return p.extents[slot].High-p.extents[slot].Low > p.noise[slot]
}

func (p planner) isLevel(c Chart) bool { return !slices.ContainsFunc(c.Slots, p.moves) }

func (p planner) addNew(charts []Chart, more ...Chart) []Chart {
	for _, c := range more {
		if !slices.ContainsFunc(charts, func(old Chart) bool { return slices.Equal(old.Slots, c.Slots) }) {
			charts = append(charts, c)
		}
	}
	return charts
}

// authors keeps each of the author's charts whole. A line that lies flat there, beside far
// larger ones, is drawn again after them.
func (p planner) authors() (charts []Chart) {
	var dwarfed []*system.Var
	for _, own := range p.Scalars.Charts {
		var vars []*system.Var
		for _, name := range own.Variables {
			vars = append(vars, Named(p.Model, name)...)
		}
		vars, ranges := p.withoutLargeArrays(vars)
		if len(vars) > 0 {
			c := p.together(own.Title, vars)
			charts = p.addNew(charts, c)
			for _, v := range vars {
				isHidden := !slices.Contains(c.Slots, v.Slot) || flatRatio*p.extents[v.Slot].Size() < c.Extent(p.extents).Size()
				if isHidden && p.moves(v.Slot) && !slices.Contains(dwarfed, v) {
					dwarfed = append(dwarfed, v)
				}
			}
		}
		charts = p.addNew(charts, ranges...)
	}
	return p.addNew(charts, Split("", dwarfed, p.extents)...)
}

// together gives one chart. If the variables are too many, it has those that change first.
func (p planner) together(title string, vars []*system.Var) Chart {
	count := len(vars)
	if count > MaxSeries {
		var moving, level []*system.Var
		for _, v := range vars {
			if p.moves(v.Slot) {
				moving = append(moving, v)
			} else {
				level = append(level, v)
			}
		}
		vars = append(moving, level...)[:MaxSeries]
	}
	c := Chart{Units: vars[0].Units}
	var names []string
	for _, v := range vars {
		c.Slots, names = append(c.Slots, v.Slot), append(names, v.Name)
		if !sameUnits(v.Units, c.Units) {
			c.Units = ""
		}
	}
	if c.Title = cmp.Or(title, someNames(names)); title != "" && count > MaxSeries {
		c.Title += fmt.Sprintf(" (%d of its %d lines)", MaxSeries, count)
	}
	return c
}

// withoutLargeArrays gives a chart of its whole range for each array that has too many elements among
// some variables. Its elements must be of one kind, and no constants, so that a workbook has them side by side.
func (p planner) withoutLargeArrays(vars []*system.Var) (rest []*system.Var, ranges []Chart) {
	counts, isRange := map[string]int{}, map[string]bool{}
	for _, v := range vars {
		array := p.Details[v.Slot].Def.Array
		if counts[array]++; array == "" || counts[array] != MaxSeries+1 || v.Kind == system.Constant {
			continue
		}
		c := Chart{Units: v.Units, IsRange: true}
		isRange[array] = true
		for _, element := range Named(p.Model, array) {
			c.Slots, isRange[array] = append(c.Slots, element.Slot), isRange[array] && element.Kind == v.Kind
		}
		if c.Title = array + ", over " + message.Count(len(c.Slots), "element"); isRange[array] {
			ranges = append(ranges, c)
		}
	}
	return slices.DeleteFunc(slices.Clone(vars), func(v *system.Var) bool { return isRange[p.Details[v.Slot].Def.Array] }), ranges
}

// byPart is Split for each module and each array in turn.
func (p planner) byPart(kind string, vars []*system.Var) (charts []Chart) {
	var titles []string
	members := map[string][]*system.Var{}
	for _, v := range vars {
		def := p.Details[v.Slot].Def
		title := cmp.Or(def.Array, strings.TrimSuffix(kind+" of "+def.Module, " of "))
		if kind == "" {
			title = def.Array
		}
		if members[title] == nil {
			titles = append(titles, title)
		}
		members[title] = append(members[title], v)
	}
	for _, title := range titles {
		rest, ranges := p.withoutLargeArrays(members[title])
		if isSmallArray := len(rest) > 0 && len(rest) <= MaxSeries && p.Details[rest[0].Slot].Def.Array != ""; isSmallArray {
			charts = append(charts, p.together(title, rest))
		} else {
			charts = slices.Concat(charts, ranges, Split(title, rest, p.extents))
		}
	}
	return charts
}

// observedFirst starts with a chart for each observed variable: the one that has it, or else its own.
func (p planner) observedFirst(charts []Chart) (first []Chart) {
	for _, o := range p.Observed {
		has := func(c Chart) bool { return c.Draws(o.Slot) }
		switch i, v := slices.IndexFunc(charts, has), p.Vars[o.Slot]; {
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

// MostNoise keeps the first values of something that grows very large from being taken for noise.
const MostNoise = 1e-6

// Noise gives, by slot, the size up to which a value is only what rounding has left of a difference.
// That depends on the terms of its sum, and for a stock on its flows.
func Noise(m *plain.Model, extents []Extent) []float64 {
	const share = 1e-12
	noise := make([]float64, len(m.Vars))
	for _, v := range m.Of(system.Stock, system.Flow, system.Auxiliary) {
		size, sum, factor := extents[v.Slot].Size(), v.Eq, 1.0
		if v.Kind == system.Stock { // errors add up over the steps
			sum, factor = cmp.Or(m.Details[v.Slot].Rate, v.Eq), m.Clock.DT*math.Sqrt(float64(m.Clock.Steps()))
		}
		for _, term := range sum.Terms() {
			if term.Op == expr.Name {
				size = max(size, factor*extents[term.Slot].Size())
			}
		}
		noise[v.Slot] = min(share*size, MostNoise)
	}
	return noise
}
