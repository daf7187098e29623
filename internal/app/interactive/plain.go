package interactive

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/analysis/loops"
	"github.com/lifesheet/lifesheet/internal/diagram"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/model"
)

// PlainModel is what only a plain model has.
type PlainModel struct {
	Start  float64 `json:"start"`
	Stop   float64 `json:"stop"`
	DT     float64 `json:"dt"`
	Method string  `json:"method"`
	// Variables are those that a frame can pick.
	Variables []string   `json:"variables"`
	Scenarios []Scenario `json:"scenarios"`
	// IsObserved says that it has observations to be fitted to.
	IsObserved bool `json:"isObserved"`
}

// ownModel is a plain model with its own constants, and all that stays the
// same while they are moved.
type ownModel struct {
	choices Choices
	model   *model.Model
	notes   []string

	// These are set when it is first loaded.
	diagram   *diagram.Diagram
	sliders   []Constant
	recording *recording
	scenarios []scenarioRun
	// contrasted names the variable that those change most, once that is known.
	contrasted string
}

func (f *ownModel) isOf(c Choices) bool { return f != nil && reflect.DeepEqual(f.choices, c) }

type plainModel struct {
	*plain.Model
	first *ownModel
	// recording is the first's, unless a constant has been moved.
	recording *recording
	scenarios []scenarioRun
	// loops is nil until they are found, and the diagram then gets their marks.
	loops   *loops.Result
	diagram *diagram.Diagram
	// loopsAreSlow says that they wait until they are asked for.
	loopsAreSlow bool
	// run is kept, so that playing does not start over for each frame. before has the values of its last step but one.
	run    *plain.Run
	before []float64
}

func (s *Session) loadPlain(ctx context.Context, c Choices, d *Model) error {
	first, own := s.first, library.Open(s.first.model).Plain.Model
	moved, err := own.Changed(plain.Changes{Inputs: c.Set})
	if err != nil {
		return err
	}
	if first.diagram == nil {
		first.diagram, first.sliders, first.recording = diagram.OfPlain(own), plainSliders(ctx, own), newRecording(own)
		for _, scenario := range library.Open(first.model).Plain.Scenarios {
			first.scenarios = append(first.scenarios, scenarioRun{scenario, newRecording(scenario.Model)})
		}
	}
	p := &plainModel{Model: moved, first: first, recording: first.recording, diagram: first.diagram}
	if len(c.Set) > 0 {
		p.recording = newRecording(moved)
	}
	if p.loopsAreSlow = loops.Work(moved) > quickLoops; !p.loopsAreSlow {
		_ = p.findLoops(ctx, nil) // the charts report a run that fails
	}
	scenarios, err := s.loadScenarios(ctx, c, p)
	if err != nil {
		return err
	}
	s.shown = p
	d.About, d.Constants, d.Last, d.Chance = p.About, first.sliders, p.Clock.Steps(), p.Seed != system.None
	if d.Chance {
		d.Seed = int(p.Vars[p.Seed].Values[0])
	}
	d.Plain = &PlainModel{
		Start: p.Clock.Start, Stop: p.Clock.Stop, DT: p.Clock.DT, Method: string(cmp.Or(p.Clock.Method, draft.Euler)), Scenarios: scenarios,
		IsObserved: p.Observed != nil,
	}
	for _, v := range own.Variables() {
		d.Plain.Variables = append(d.Plain.Variables, v.Name)
	}
	return nil
}

func (p *plainModel) runTo(ctx context.Context, step int, host Host) (err error) {
	if p.run == nil || p.run.Step() > step {
		p.run, err = p.Begin()
	}
	for err == nil && p.run.Step() < step {
		p.before = append(p.before[:0], p.run.Values...)
		err = cmp.Or(ctx.Err(), p.run.Advance())
		if host.TimeUp() {
			break
		}
	}
	if err != nil {
		p.run = nil
	}
	return err
}

func (p *plainModel) frame(ctx context.Context, r FrameRequest, host Host) (Frame, error) {
	step := r.step(p.Clock.Start, p.Clock.DT, p.Clock.Steps())
	if err := p.runTo(ctx, step, host); err != nil {
		return Frame{}, err
	}
	f := Frame{Step: p.run.Step(), Time: p.Clock.Time(p.run.Step()), Paused: p.run.Step() < step}
	values := p.diagram.AtStep(p.run)
	f.Feedback, values.Lit = p.feedbackAt(f.Step, r.Loop)
	f.Diagram, f.Key = p.diagram.Picture(values), strings.TrimSpace(p.diagram.Note+" "+p.diagram.Key())
	v, err := p.Variable(r.Pick)
	if all := p.Variables(); err != nil && len(all) > 0 {
		v = all[max(0, slices.IndexFunc(all, func(v *system.Var) bool { return v.Kind == system.Flow }))]
	} else if err != nil {
		return f, err
	}
	a := explain.VariableAt(v, p.run, p.before)
	f.Pick, f.Explanation = a.Name, variableExplanation(a)
	return f, nil
}

func variableExplanation(a *explain.VariableExplanation) Explanation {
	value, about := expr.Brief(a.Value), strings.TrimSpace(a.About)
	if about != "" {
		about = message.Capitalize(strings.TrimSuffix(about, ".")) + "."
	}
	e := Explanation{
		Heading:  fmt.Sprintf("The %s %s, at time %s", a.Kind, a.Name, expr.Format(a.Time)),
		Sentence: strings.TrimSpace(fmt.Sprintf("%s is %s %s", a.Name, value, a.Units)) + ".",
		Remarks:  strings.TrimSpace(about + " " + strings.Join(a.Remarks, " ")),
		Formulas: []Formula{{a.Name, a.Address, cmp.Or(a.Formula, value)}},
	}
	lines := []string{a.Name}
	for _, form := range slices.Compact([]string{a.Equation, a.Filled, value}) {
		lines = append(lines, "  = "+strings.Join(message.Wrap(form, equationWidth-8), "\n    "))
	}
	e.Equations = strings.Join(lines, "\n")
	return e
}
