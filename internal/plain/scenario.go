package plain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// Scenario is a model with some settings that replace those of the base run.
type Scenario struct {
	Name string
	// Settings are by the names that Setting gives. They are nil for the base run.
	Settings map[string]float64
	Model    *Model
}

// NewScenario checks a scenario against the base model.
func (m *Model) NewScenario(written draft.Scenario) (Scenario, error) {
	s := Scenario{Name: message.OneLine(written.Name), Settings: map[string]float64{}}
	line := 0
	fail := func(err error) (Scenario, error) {
		if err = s.Blame(err); written.File != "" {
			err = &draft.Error{File: written.File, Line: line, Err: err}
		}
		return s, err
	}
	for _, setting := range written.Settings {
		line = setting.Line
		name, _, err := m.Setting(setting.Name)
		if err != nil {
			return fail(err)
		}
		if _, twice := s.Settings[name]; twice {
			return fail(fmt.Errorf("%s is set twice; set it once", name))
		}
		if _, err := m.Input(name); err == nil { // so that a value out of range has its own line
			if _, err := new(*m).setInputs(Changes{Inputs: map[string]float64{name: setting.Value}}); err != nil {
				return fail(err)
			}
		}
		s.Settings[name] = setting.Value
	}
	var err error
	s.Model, err = m.WithSettings(s.Settings)
	if dt := m.DTName(); err == nil && s.Model.Clock.DT != m.Clock.DT && s.Settings[dt] == 0 { // it follows from a constant
		s.Settings[dt] = s.Model.Clock.DT
		s.Model, err = m.WithSettings(s.Settings)
	}
	switch {
	case err != nil:
		return fail(err)
	case s.Name == "":
		return fail(errors.New("it needs a name"))
	case s.Model.Clock.Start != m.Clock.Start || s.Model.Clock.Stop != m.Clock.Stop:
		return fail(message.Errorf("its run would go from %s to %s, and all the runs need the same times; choose them with %s and %s",
			expr.Format(s.Model.Clock.Start), expr.Format(s.Model.Clock.Stop), message.Start, message.Stop))
	}
	return s, nil
}

// States reports whether the model's file has just this scenario.
func (m *Model) States(s Scenario) bool {
	return slices.ContainsFunc(m.Draft.Scenarios, func(written draft.Scenario) bool {
		settings := map[string]float64{}
		for _, setting := range written.Settings {
			name, _, _ := m.Setting(setting.Name)
			settings[name] = setting.Value
		}
		return message.OneLine(written.Name) == s.Name && maps.Equal(settings, s.Settings)
	})
}

// Blame names the scenario in an error, unless it is the base run.
func (s Scenario) Blame(err error) error {
	if err == nil || s.Settings == nil {
		return err
	}
	return fmt.Errorf("the scenario %.60q: %w", s.Name, err)
}

// Each is that of its Model, with the scenario named in any failure of the run.
func (s Scenario) Each(ctx context.Context, visit func(*Run) error) error {
	err := s.Model.Each(ctx, visit)
	if _, failed := errors.AsType[*draft.Error](err); failed {
		return s.Blame(err)
	}
	return err
}

// Beside puts the model itself before its scenarios, under a name that none of them has.
func (m *Model) Beside(scenarios []Scenario) []Scenario {
	base := Scenario{Name: "Base", Model: m}
	for slices.ContainsFunc(scenarios, func(s Scenario) bool { return expr.Key(s.Name) == expr.Key(base.Name) }) {
		base.Name += " run"
	}
	return append([]Scenario{base}, scenarios...)
}

// Place says which of a model's numbers a setting replaces.
type Place struct {
	// Slot is that of DT, of a Constant or of a Table.
	Slot int
	// Point and X say which number of a Table.
	Point int
	X     bool
}

// Place takes a name that Setting has given.
func (m *Model) Place(name string) Place {
	if v, point, x := m.point(name); v != nil {
		return Place{m.Details[v.Slot].Input, point, x}
	}
	if v, err := m.Input(name); err == nil {
		return Place{Slot: v.Slot}
	}
	return Place{Slot: DT}
}

// Varied names all that any of some scenarios sets, in the order of the model.
func (m *Model) Varied(scenarios []Scenario) []string {
	places := map[string]Place{}
	for _, s := range scenarios {
		for name := range s.Settings {
			places[name] = m.Place(name)
		}
	}
	return slices.SortedFunc(maps.Keys(places), func(a, b string) int {
		return cmp.Or(places[a].Slot-places[b].Slot, places[a].Point-places[b].Point, cmp.Compare(a, b))
	})
}
