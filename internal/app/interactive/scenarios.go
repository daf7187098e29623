package interactive

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/system"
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

// bareModel gives the plain model of some choices without their settings, or nil. Its scenarios are the kept runs.
func (s *Session) bareModel(ctx context.Context, c Choices) *request.Plain {
	c.Scenarios = append([]string{request.NoScenarios}, c.Kept...)
	c.Set, c.DT, c.Seed, c.Kept = nil, nil, nil, nil
	if !s.bare.isOf(c) {
		notes := s.notes
		m, _ := s.build(ctx, c) // the caller meets the error when it builds the whole
		s.bare, s.notes = &ownModel{choices: c, model: m}, notes
	}
	return library.Open(s.bare.model).Plain
}

// keptRuns gives them as they were kept.
func (s *Session) keptRuns(ctx context.Context, c Choices) []plain.Scenario {
	if len(c.Kept) > 0 {
		if bare := s.bareModel(ctx, c); bare != nil {
			return bare.Scenarios
		}
	}
	return nil
}

// pinned gives the kept runs as scenarios. Each has the model's own value for whatever else the choices set.
func (s *Session) pinned(ctx context.Context, c Choices) (texts []string) {
	kept := s.keptRuns(ctx, c)
	if kept == nil {
		return c.Kept
	}
	bare := s.bareModel(ctx, c)
	for _, run := range kept {
		settings := c.settings(bare.Model)
		for name := range settings {
			_, settings[name], _ = bare.Setting(name)
		}
		maps.Copy(settings, run.Settings)
		texts = append(texts, request.ScenarioText(plain.Scenario{Name: run.Name, Settings: settings}))
	}
	return texts
}

func named(name string) func(plain.Scenario) bool {
	return func(s plain.Scenario) bool { return s.Name == name }
}

// KeepRequest names a scenario to keep the present settings as, or one to remove.
type KeepRequest struct {
	Choices Choices `json:"choices"`
	Name    string  `json:"name"`
	Remove  bool    `json:"remove"`
}

// Keep gives the choices with one scenario more or fewer. What sets a kept run apart goes back to the
// model's own, so that the base differs from it: the constants, or if none was moved, DT and the seed.
func (s *Session) Keep(ctx context.Context, r KeepRequest) (Choices, error) {
	c := r.Choices
	m, err := s.buildOrReuse(ctx, c)
	if err != nil {
		return c, err
	}
	p := library.Open(m).Plain
	if p == nil {
		return c, errors.New("only the run of a plain model can be kept")
	}
	now := plain.Scenario{Settings: c.settings(p.Model)}
	now.Name = cmp.Or(message.OneLine(r.Name), request.DescribeSettings(now.Settings), "As it was")
	kept := slices.DeleteFunc(slices.Clone(s.keptRuns(ctx, c)), named(now.Name))
	others := slices.DeleteFunc(slices.Clone(p.Scenarios), func(other plain.Scenario) bool {
		return other.Name == now.Name || slices.ContainsFunc(kept, named(other.Name))
	})
	if !r.Remove {
		if len(c.Set) == 0 {
			c.DT, c.Seed = nil, nil
		}
		kept, c.Set = append(kept, now), nil
	}
	c.Scenarios, c.Kept = request.ScenarioChoices(p.Model, others), nil
	for _, run := range kept {
		c.Kept = append(c.Kept, request.ScenarioText(run))
	}
	_, err = s.buildOrReuse(ctx, c)
	return c, err
}

// openChanges adds the scenario in one of Vensim's files of changes.
func (s *Session) openChanges(ctx context.Context, name string, c Choices) (Opened, error) {
	with := c
	with.Scenarios, with.Kept = append(slices.Clip(c.Scenarios), name), nil
	m, err := s.peek(ctx, with)
	if err != nil {
		return Opened{}, err
	}
	c.Scenarios = request.ScenarioChoices(m.Plain.Model, m.Plain.Scenarios)
	_, err = s.buildOrReuse(ctx, c)
	return Opened{Choices: c}, err
}

// scenarioRun is one that is being recorded.
type scenarioRun struct {
	plain.Scenario
	*recording
}

// loadScenarios describes them. Those that were not kept follow the constants that have been moved.
func (s *Session) loadScenarios(ctx context.Context, c Choices, p *plainModel) (listed []Scenario, err error) {
	kept := s.keptRuns(ctx, c)
	for _, run := range p.first.scenarios {
		settings := run.Settings
		if i := slices.IndexFunc(kept, named(run.Name)); i >= 0 {
			settings = kept[i].Settings
		} else if len(c.Set) > 0 {
			moved, err := p.WithSettings(run.Settings)
			if err != nil {
				return nil, run.Blame(err)
			}
			run.recording = newRecording(moved)
		}
		p.scenarios = append(p.scenarios, run)
		listed = append(listed, Scenario{run.Name, request.DescribeSettings(settings)})
	}
	return listed, nil
}

// scenarioCharts lay the runs over each other, for the picked variable and for the one that differs most.
func (p *plainModel) scenarioCharts(plan []chart.Chart, pick string) (charts []Chart) {
	if p.scenarios == nil || slices.ContainsFunc(p.scenarios, func(r scenarioRun) bool { return r.done < 0 }) {
		return nil
	}
	overlay := func(v *system.Var) chart.Overlay {
		o := chart.Overlay{Var: v, Curves: [][]draft.Point{p.recording.Curve(v.Slot)}}
		for _, r := range p.scenarios {
			o.Curves = append(o.Curves, r.Curve(v.Slot))
		}
		return o
	}
	// The choice lasts, so that the chart stays the same under a moving slider.
	if p.first.contrasted == "" && !p.scenarios[len(p.scenarios)-1].unfinished() {
		var all []chart.Overlay
		for _, c := range plan {
			for _, slot := range c.Slots {
				all = append(all, overlay(p.Vars[slot]))
			}
		}
		chart.SortByContrast(all)
		if len(all) > 0 {
			p.first.contrasted = all[0].Var.Name
		}
	}
	var shown []*system.Var
	for _, name := range []string{pick, p.first.contrasted} {
		if v, err := p.Variable(name); err == nil && !slices.Contains(shown, v) {
			shown = append(shown, v)
		}
	}
	runs := p.Beside(library.Open(p.first.model).Plain.Scenarios)
	for _, v := range shown {
		o, dots := overlay(v), p.dots(v.Slot)
		c := Chart{Title: v.Name + ", by scenario", X: p.timeAxis(), Y: valueAxis(v.Units, chart.ExtentOf(append(o.Curves, dots)...).WithZero())}
		for i, curve := range o.Curves {
			c.Lines = append(c.Lines, Line{Name: runs[i].Name, Color: palette.Scenarios[i], Points: flatten(curve), Before: []float64{}})
		}
		c.Lines[0].Dots = flatten(dots)
		charts = append(charts, c)
	}
	return charts
}
