package plain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Changes are what a user sets in place of the file's own numbers.
type Changes struct {
	// Inputs are by the name of an Input, or of a point of a graph.
	Inputs map[string]float64
	// AnyValue lets an input pass the ends of its range.
	AnyValue bool

	Start, Stop, DT, Every *float64
	Method                 draft.Method
}

func (c Changes) times() [4]*float64 { return [...]*float64{c.Start, c.Stop, c.DT, c.Every} }

func (c Changes) hasClock() bool { return c.times() != [4]*float64{} || c.Method != "" }

// Changed gives the model that its file would, had the changes been made there.
// It is built again only for another clock, or another answer to one of its Questions.
func (m *Model) Changed(c Changes) (*Model, error) {
	out := new(*m)
	settles, err := out.setInputs(c)
	if err == nil && c.hasClock() {
		if err = out.setClock(c); err == nil {
			out, err = lower(out, m.answers())
		}
	}
	switch {
	case err != nil:
		return nil, err
	case settles || c.hasClock():
		return out.settle()
	}
	return out, nil
}

// With gives the model with an Input, or a point of a graph, changed.
func (m *Model) With(name string, value float64) (*Model, error) {
	return m.Changed(Changes{Inputs: map[string]float64{name: value}})
}

// WithSettings is With for several inputs, of which one may be DT.
func (m *Model) WithSettings(settings map[string]float64) (*Model, error) {
	c := Changes{Inputs: maps.Clone(settings)}
	for name, value := range settings {
		if m.IsDT(name) {
			c.DT = &value
			delete(c.Inputs, name)
		}
	}
	return m.Changed(c)
}

// WithClock builds the model again with other times or another method. The
// file's own variables keep their slots.
func (m *Model) WithClock(c draft.Clock) (*Model, error) {
	changes := Changes{Start: &c.Start, Stop: &c.Stop, DT: &c.DT, Method: cmp.Or(c.Method, draft.Euler)}
	if c.Every != m.Clock.Every {
		changes.Every = &c.Every
	}
	return m.Changed(changes)
}

// WithSeed gives the model with other random draws, if it has any.
func (m *Model) WithSeed(seed int) (*Model, error) {
	if m.Seed == system.None {
		return m, nil
	}
	if err := m.Vars[m.Seed].Check(float64(seed)); err != nil {
		return nil, err
	}
	out := new(*m)
	out.Vars = slices.Clone(m.Vars)
	if out.setValue(m.Seed, float64(seed)); m.Details[m.Seed].settles {
		return out.settle()
	}
	return out, nil
}

// The methods below change a Model that nothing else has seen yet.

func (m *Model) setClock(c Changes) error {
	m.Clock.Method = cmp.Or(c.Method, m.Clock.Method, draft.Euler)
	isKnown := true
	for i, value := range c.times() {
		if value != nil {
			*m.Clock.Times()[i], m.chosen[i] = *value, true
		}
		isKnown = isKnown && (m.chosen[i] || m.Scalars.Timing[i] == nil || Topic(i) == saveInterval)
	}
	if !isKnown {
		return nil // settle checks it
	}
	return m.Clock.Check()
}

// setInputs reports whether one of them is needed by a Question.
func (m *Model) setInputs(c Changes) (settles bool, err error) {
	m.Vars = slices.Clone(m.Vars)
	names := map[string]string{} // as they are given, by the model's own
	for _, name := range slices.Sorted(maps.Keys(c.Inputs)) {
		own, _, err := m.InputValue(name)
		if err != nil {
			return false, err
		}
		if other, twice := names[own]; twice {
			return false, fmt.Errorf("%s and %s are the same constant; set it once", other, name)
		}
		names[own] = name
		slot, err := m.setInput(name, c.Inputs[name], c.AnyValue)
		if err != nil {
			return false, err
		}
		settles = settles || m.Details[slot].settles
	}
	// A graph is checked once all its points have moved.
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if v, _, _ := m.point(name); v != nil {
			if err := m.Details[m.Details[v.Slot].Input].Graph.Check(); err != nil {
				return false, fmt.Errorf("%s: %w", v.Name, err)
			}
		}
	}
	return settles, nil
}

// setInput takes a name that InputValue knows, and gives the slot that holds its number.
func (m *Model) setInput(name string, value float64, anyValue bool) (slot int, err error) {
	if v, point, x := m.point(name); v != nil {
		slot = m.Details[v.Slot].Input
		old := m.Details[slot].Graph
		g := &draft.Graph{X: slices.Clone(old.X), Y: slices.Clone(old.Y), Kind: old.Kind}
		if x {
			g.X[point] = value
		} else {
			g.Y[point] = value
		}
		m.Details = slices.Clone(m.Details)
		m.Details[slot].Graph = g
		return slot, nil
	}
	v, err := m.Input(name)
	if err != nil {
		return 0, err
	}
	m.setValue(v.Slot, value)
	v = m.Vars[v.Slot]
	if least, most := m.Settable(v); expr.Finite(value) {
		v.Min, v.Max = max(least, min(v.Min, value)), min(most, max(v.Max, value))
	}
	if anyValue {
		return v.Slot, nil
	}
	return v.Slot, v.Check(value)
}

func (m *Model) setValue(slot int, value float64) {
	changed := *m.Vars[slot]
	changed.Values = []float64{value}
	m.Vars[slot] = &changed
}
