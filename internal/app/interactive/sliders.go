package interactive

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/system"
)

// trialValues is how many values may be calculated to find out which constants can be 0.
// In a larger model no slider reaches 0 unless its author says so.
const trialValues = 2_000_000

// Constant is a number that Choices.Set may hold.
type Constant struct {
	Name  string `json:"name"`
	About string `json:"about"`
	// Table names the table that it is an entry of, if any.
	Table string `json:"table,omitempty"`
	// Value is the model's own. The slider is fitted to it, and so stays put while it is moved.
	Value float64 `json:"value"`
	// Min, Max and Step suit a slider. The model may allow other values too.
	Min  float64 `json:"min"`
	Max  float64 `json:"max"`
	Step float64 `json:"step"`
}

// sliderOf gives a slider the variable's bounds, and where it has none,
// room to go from 0 to about twice the value.
func sliderOf(v system.Var, name string, value float64) Constant {
	room := chart.Extent{Low: min(0, 2*value), High: max(0, 2*value)}.Ticks(5)
	c := Constant{Name: name, About: v.About, Value: value, Min: room[0], Max: room[len(room)-1], Step: 1}
	if expr.Finite(v.Min) {
		c.Min = v.Min
	}
	if expr.Finite(v.Max) {
		c.Max = v.Max
	}
	if v.Units != "" {
		c.About = strings.TrimPrefix(fmt.Sprintf("%s (%s)", v.About, v.Units), " ")
	}
	if !v.Whole && c.Max > c.Min {
		// There are at least 50 steps, and up to 10,000 if the value is a small one.
		coarse := c.Max/50 - c.Min/50
		c.Step = math.Pow10(int(math.Floor(math.Log10(min(coarse, max(coarse/20, cmp.Or(math.Abs(value), coarse)))))))
	}
	return c
}

// stopShortOfZero takes a step off the slider's end at 0.
func (c *Constant) stopShortOfZero() {
	if c.Min == 0 && c.Value > 0 {
		c.Min = min(c.Step, c.Value)
	} else if c.Max == 0 && c.Value < 0 {
		c.Max = max(-c.Step, c.Value)
	}
}

// boardSliders takes the setup of a model with its own constants.
func boardSliders(ctx context.Context, own sim.Setup) (sliders []Constant) {
	m := own.Model
	work := own.Size.Cells() * len(m.Vars) * (own.Generations + 1) * len(m.Of(system.Constant))
	runsAtZero := func(name string) bool {
		var err error
		own.Model, err = m.With(name, 0)
		return err == nil && work <= trialValues && own.Each(ctx, func(*sim.Run) error { return nil }) == nil
	}
	for _, v := range m.Of(system.Constant, system.Table) {
		if v.Implied {
			continue
		}
		for i, value := range v.Values {
			bounded := *v
			// A board's bounds are what the model allows, which may be far more than is worth trying.
			if value > 0 && v.Max > max(1, 100*value) {
				bounded.Max = math.Inf(1)
			}
			c := sliderOf(bounded, v.EntryName(i), value)
			if v.Kind == system.Table {
				c.Table = v.Name
			} else if v.Min != 0 && (c.Min == 0 || c.Max == 0) && !runsAtZero(c.Name) {
				c.stopShortOfZero()
			}
			sliders = append(sliders, c)
		}
	}
	return sliders
}

func plainSliders(ctx context.Context, m *plain.Model) []Constant {
	work := len(m.Vars) * m.Clock.Steps() * len(maps.Collect(m.Inputs()))
	runsAtZero := func(name string) bool {
		changed, err := m.Changed(plain.Changes{Inputs: map[string]float64{name: 0}})
		return err == nil && changed.Each(ctx, func(*plain.Run) error { return nil }) == nil
	}
	var ranged, unranged, elements, initial []Constant
	for v, constant := range m.Inputs() {
		input := *constant
		input.About, input.Units = v.About, v.Units
		if v.Kind == system.Stock {
			input.About = "at the start"
		}
		c, bounds := sliderOf(input, v.Name, input.Values[0]), m.Details[v.Slot].Def.Range
		if bounds != nil {
			c.Step = cmp.Or(bounds.Step, c.Step)
		}
		authorsZero := bounds != nil && (bounds.Min == 0 || bounds.Max == 0)
		if !authorsZero && (work > trialValues || !runsAtZero(v.Name)) {
			c.stopShortOfZero()
		}
		switch {
		case v.Kind == system.Stock:
			initial = append(initial, c)
		case bounds == nil && m.Details[v.Slot].Def.Array != "":
			elements = append(elements, c)
		case bounds == nil:
			unranged = append(unranged, c)
		default:
			ranged = append(ranged, c)
		}
	}
	// Those that the author gave a range are the ones meant to be moved.
	return slices.Concat(ranged, unranged, elements, initial)
}
