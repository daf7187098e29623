package plain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// A workbook keeps the formulas that it was exported with, whatever is typed into
// it later. This file gives such a model back.

// Record gives what Restore needs besides the clock: which times were chosen, the
// time between saved rows, and the answers to the Questions.
func (m *Model) Record() []float64 {
	chosen := 0
	for i, isChosen := range m.chosen {
		if isChosen {
			chosen |= 1 << i
		}
	}
	return append([]float64{float64(chosen), m.Clock.Every}, m.answers()...)
}

// Restore gives a model the equations that it had when Record was called, with
// the file's own numbers. Of the times in c, it takes Start, Stop and DT.
func Restore(written *draft.Draft, c Changes, record []float64) (*Model, error) {
	if len(record) < 2 {
		return nil, errors.New("the record of the export has lost some rows")
	}
	c.Every = &record[1]
	m, err := unbuilt(written, c)
	if err != nil {
		return nil, err
	}
	for i := range m.chosen {
		m.chosen[i] = int(record[0])&(1<<i) != 0
	}
	return lower(m, record[2:])
}

// RestoreLegacy does the same for a Legacy draft, of which there is no record. m
// has the file's own numbers, and c the constants that are Fixed.
func (m *Model) RestoreLegacy(c Changes) (*Model, error) {
	c.Every = &m.Clock.Every
	changed, err := m.Changed(c)
	if err != nil {
		return nil, err
	}
	// The file alone lowered the order of Vensim's delays. A constant that it had not lowered could be set.
	answers := changed.answers()
	for i, q := range m.Questions {
		if q.Topic != Stages {
			continue
		}
		answers[i] = q.Value
		if order := q.Fixes; order.Op == expr.Name && slices.Equal(m.Vars[order.Slot].Values, []float64{q.Value}) {
			answers[i] = changed.Vars[order.Slot].Values[0]
		}
	}
	return lower(changed, answers)
}

// Outgrown says what the equations cannot follow, in a model whose numbers have
// been replaced. It gives "" if they follow all.
func (m *Model) Outgrown() string {
	answers, _ := m.answer(m.Questions) // a run that cannot start is reported when it is made
	for i, value := range answers {
		if q := m.Questions[i]; math.Abs(value-q.Value) > 5e-10 && q.Otherwise != "" {
			return q.Otherwise
		}
	}
	return ""
}

// Edited gives the numbers that are not the same as the file's, by names that With takes.
func (m *Model) Edited(same func(a, b float64) bool) map[string]float64 {
	edited := map[string]float64{}
	add := func(name string, own, value float64) {
		if !same(own, value) {
			edited[name] = value
		}
	}
	for slot, detail := range m.Details {
		if detail.Input == system.None || m.Vars[slot].Implied {
			continue
		}
		name, graph := m.Vars[slot].Name, m.Details[detail.Input].Graph
		if graph == nil {
			own, _ := expr.Literal(detail.Def.Eq.Tree)
			add(name, own, m.Vars[detail.Input].Values[0])
			continue
		}
		for i := range graph.X {
			add(fmt.Sprintf("%s.x[%d]", name, i), detail.Def.Graph.X[i], graph.X[i])
			add(fmt.Sprintf("%s[%d]", name, i), detail.Def.Graph.Y[i], graph.Y[i])
		}
	}
	return edited
}

// Rebuilt builds another reading of the model's file, with the model's clock and
// each of its numbers that is not the file's.
func (m *Model) Rebuilt(written *draft.Draft) (*Model, error) {
	clock, inputs := m.Clock, m.Edited(func(a, b float64) bool { return a == b })
	c := Changes{Inputs: inputs, AnyValue: true, Start: &clock.Start, Stop: &clock.Stop, DT: &clock.DT, Method: clock.Method}
	other, err := BuildWith(written, c)
	if err != nil || m.Seed == system.None {
		return other, err
	}
	return other.WithSeed(int(m.Vars[m.Seed].Values[0]))
}

// Departure is a value in which two builds of one file differ.
type Departure struct {
	Variable         string
	Time, Own, Other float64
}

// FirstDeparture runs the model beside another build of its file. It gives nil if they agree.
func (m *Model) FirstDeparture(ctx context.Context, other *Model) (*Departure, error) {
	theirs, err := other.Begin()
	if err != nil {
		return nil, err
	}
	vars := m.Variables()
	own, err := m.Begin()
	for ; err == nil; err = cmp.Or(ctx.Err(), own.Advance(), theirs.Advance()) {
		for _, v := range vars {
			a, b := own.Values[v.Slot], theirs.Values[cmp.Or(other.Named(v.Name), v).Slot]
			if !scalar.EqualWithinAbsOrRel(a, b, 1e-9, 1e-9) {
				return &Departure{v.Name, theirs.Time(), a, b}, nil
			}
		}
		if own.Step() == m.Clock.Steps() {
			break
		}
	}
	return nil, err
}
