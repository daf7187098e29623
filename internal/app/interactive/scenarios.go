package interactive

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/model"
)

// Scenario is a run that is kept beside the present one.
type Scenario struct {
	Name     string `json:"name"`
	Settings string `json:"settings"`
}

// settings gives the choices that a scenario can hold, by a model's own names for them.
func (c Choices) settings(m *plain.Model) map[string]float64 {
	given := maps.Clone(c.Set)
	if given == nil {
		given = map[string]float64{}
	}
	if c.DT != nil {
		given[m.DTName()] = *c.DT
	}
	if seed, _ := m.Input("SEED"); c.Seed != nil && seed != nil && seed.Slot == m.Seed {
		given[seed.Name] = float64(*c.Seed)
	}
	settings := map[string]float64{}
	for name, value := range given {
		if own, _, err := m.Setting(name); err == nil { // a wrong name is refused when the model is built
			settings[own] = value
		}
	}
	return settings
}

// bareModel gives the plain model of some choices without their settings, or nil.
func (s *Session) bareModel(ctx context.Context, c Choices) *request.Plain {
	c.Set, c.DT, c.Seed = nil, nil, nil
	if s.first.isOf(c) {
		s.bare = s.first
	} else if !s.bare.isOf(c) {
		s.bare = &ownModel{choices: c, model: s.peekAsGiven(ctx, c)}
	}
	return library.Open(s.bare.model).Plain
}

// peekAsGiven gives nil if the choices give no model.
func (s *Session) peekAsGiven(ctx context.Context, c Choices) *model.Model {
	o, _ := s.optionsAsGiven(c)
	quiet := s.app
	quiet.Note = func(string) {}
	m, _ := quiet.Model(ctx, o)
	return m
}

// restate gives a model's scenarios, each with the model's own value for every setting of the choices that it leaves open.
func restate(p *request.Plain, c Choices) []string {
	scenarios := slices.Clone(p.Scenarios)
	for i, old := range scenarios {
		scenarios[i].Settings = c.settings(p.Model)
		for name := range scenarios[i].Settings {
			_, scenarios[i].Settings[name], _ = p.Setting(name)
		}
		maps.Copy(scenarios[i].Settings, old.Settings)
	}
	return request.ScenarioChoices(p.Model, scenarios)
}

// pinnedScenarios gives those of the choices in a form that their settings cannot move.
func (s *Session) pinnedScenarios(ctx context.Context, c Choices) []string {
	mayHaveAny := c.Scenarios != nil || c.Text != nil && strings.Contains(*c.Text, "scenarios") // to be sure takes another build
	if mayHaveAny && (len(c.Set) > 0 || c.DT != nil || c.Seed != nil) {
		if bare := s.bareModel(ctx, c); bare != nil {
			return restate(bare, c)
		}
	}
	return c.Scenarios
}

// KeepRequest names a scenario to keep the present settings as, or one to remove.
type KeepRequest struct {
	Choices Choices `json:"choices"`
	Name    string  `json:"name"`
	Remove  bool    `json:"remove"`
}

// Keep gives the choices with one scenario more or fewer. The constants that go into a scenario go back to the model's own.
func (s *Session) Keep(ctx context.Context, r KeepRequest) (Choices, error) {
	c, bare := r.Choices, s.bareModel(ctx, r.Choices)
	if bare == nil {
		return c, errors.New("only the run of a plain model can be kept")
	}
	kept := plain.Scenario{Settings: c.settings(bare.Model)}
	kept.Name = cmp.Or(message.OneLine(r.Name), request.DescribeSettings(kept.Settings), "As it was")
	scenarios := slices.Clone(bare.Scenarios)
	switch i := slices.IndexFunc(scenarios, func(old plain.Scenario) bool { return old.Name == kept.Name }); {
	case i >= 0 && r.Remove:
		scenarios = slices.Delete(scenarios, i, i+1)
	case r.Remove:
	case i >= 0:
		scenarios[i], c.Set = kept, nil
	default:
		scenarios, c.Set = append(scenarios, kept), nil
	}
	c.Scenarios = request.ScenarioChoices(bare.Model, scenarios)
	_, err := s.buildOrReuse(ctx, c)
	return c, err
}

// openChanges adds the scenario in one of Vensim's files of changes.
func (s *Session) openChanges(ctx context.Context, name string, c Choices) (Opened, error) {
	with := c
	with.Set, with.DT, with.Seed, with.Scenarios = nil, nil, nil, append(slices.Clip(c.Scenarios), name)
	m, err := s.peek(ctx, with)
	if err != nil {
		return Opened{}, err
	}
	c.Scenarios = request.ScenarioChoices(m.Plain.Model, m.Plain.Scenarios)
	return Opened{Choices: c}, nil
}

// scenarioCharts lay the runs over each other, for the picked variable and for the one that differs most.
func (p *plainModel) scenarioCharts(plan []chart.Chart, pick string) (charts []Chart) {
	kept := p.first.scenarios
	if kept == nil || slices.ContainsFunc(kept, func(r *recording) bool { return r.done < 0 }) {
		return nil
	}
	overlay := func(v *system.Var) chart.Overlay {
		o := chart.Overlay{Var: v, Curves: [][]draft.Point{p.recording.Curve(v.Slot)}}
		for _, r := range kept {
			o.Curves = append(o.Curves, r.Curve(v.Slot))
		}
		return o
	}
	// The first run chooses, so that the chart stays the same under a moving slider.
	var all []chart.Overlay
	for _, c := range plan {
		for _, slot := range c.Slots {
			if o := overlay(p.Vars[slot]); p.first.recording.done >= 0 {
				o.Curves[0] = p.first.recording.Curve(slot)
				all = append(all, o)
			}
		}
	}
	chart.SortByContrast(all)
	var shown []*system.Var
	if v, err := p.Variable(pick); err == nil {
		shown = append(shown, v)
	}
	if len(all) > 0 {
		shown = slices.Compact(append(shown, all[0].Var))
	}
	runs := p.Beside(library.Open(p.first.model).Plain.Scenarios)
	for _, v := range shown {
		o := overlay(v)
		c := Chart{Title: v.Name + ", by scenario", X: p.timeAxis(), Y: valueAxis(v.Units, o.Extent().WithZero())}
		for i, curve := range o.Curves {
			c.Lines = append(c.Lines, Line{Name: runs[i].Name, Color: palette.Scenarios[i], Points: flatten(curve), Before: []float64{}})
		}
		charts = append(charts, c)
	}
	return charts
}
