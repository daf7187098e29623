package interactive

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/diagram"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/model"
)

const mostCharts = 6

// PlainModel is what only a plain model has.
type PlainModel struct {
	Start  float64 `json:"start"`
	Stop   float64 `json:"stop"`
	DT     float64 `json:"dt"`
	Method string  `json:"method"`
	// Variables are those that a frame can pick.
	Variables []string `json:"variables"`
	// Key says what the diagram's symbols mean.
	Key string `json:"key"`
}

// firstRun is a plain model with its own constants, and all that stays the
// same while they are moved.
type firstRun struct {
	choices Choices
	model   *model.Model
	notes   []string
	diagram *diagram.Diagram

	// These are set once it has run.
	extents []chart.Extent
	plan    []chart.Chart
	curves  map[int][]draft.Point
}

func (f *firstRun) isOf(c Choices) bool { return f != nil && reflect.DeepEqual(f.choices, c) }

type plainModel struct {
	*plain.Model
	first *firstRun
	moved bool // whether a constant differs from the first run's
	// run is kept, so that playing does not start over for each frame. before has the values of its last step but one.
	run    *plain.Run
	before []float64
}

func (s *Session) loadPlain(c Choices, d *Model) (err error) {
	own := library.Open(s.first.model).Plain.Model
	p := &plainModel{Model: own, first: s.first, moved: len(c.Set) > 0}
	if p.Model, err = own.Changed(plain.Changes{Inputs: c.Set}); err != nil {
		return err
	}
	if p.first.diagram == nil {
		p.first.diagram = diagram.OfPlain(own)
	}
	s.shown = p
	d.About, d.Last, d.Chance = p.About, p.Clock.Steps(), p.Seed != system.None
	d.Plain = &PlainModel{
		Start: p.Clock.Start, Stop: p.Clock.Stop, DT: p.Clock.DT, Method: string(cmp.Or(p.Clock.Method, draft.Euler)),
		Key: strings.TrimSpace(p.first.diagram.Note + " " + p.first.diagram.Key()),
	}
	var unranged, initial []Constant
	for _, v := range own.Variables() {
		d.Plain.Variables = append(d.Plain.Variables, v.Name)
		slot := own.Details[v.Slot].Input
		if slot == system.None || own.Vars[slot].Kind != system.Constant {
			continue
		}
		// The slider is fitted to the model's own value, so that it stays put.
		input := *own.Vars[slot]
		if input.About, input.Units = v.About, v.Units; v.Kind == system.Stock {
			input.About = "at the start"
		}
		constant, bounds := constantOf(&input, v.Name, input.Values[0]), own.Details[v.Slot].Def.Range
		constant.Value = p.Vars[slot].Values[0]
		switch {
		case v.Kind == system.Stock:
			initial = append(initial, constant)
		case bounds == nil:
			unranged = append(unranged, constant)
		default:
			constant.Step = cmp.Or(bounds.Step, constant.Step)
			d.Constants = append(d.Constants, constant)
		}
	}
	// Those that the author gave a range are the ones meant to be moved.
	d.Constants = slices.Concat(d.Constants, unranged, initial)
	return nil
}

func (p *plainModel) runTo(ctx context.Context, step int, host Host) (err error) {
	if p.run == nil || p.run.Step() > step {
		p.run, err = p.Begin()
	}
	for err == nil && p.run.Step() < step {
		host.steps(p.run.Step(), step)
		p.before = append(p.before[:0], p.run.Values...)
		err = cmp.Or(ctx.Err(), p.run.Advance())
	}
	if err != nil {
		p.run = nil
	}
	return err
}

func (h Host) steps(done, total int) { h.Progress("steps", done, total) }

func (p *plainModel) frame(ctx context.Context, r FrameRequest, host Host) (Frame, error) {
	f := Frame{Step: min(max(r.Step, 0), p.Clock.Steps())}
	f.Time = p.Clock.Time(f.Step)
	if err := p.runTo(ctx, f.Step, host); err != nil {
		return f, err
	}
	f.Diagram = p.first.diagram.Picture(p.first.diagram.AtStep(p.run))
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

// trace runs a model, and gives the lines of a plan's charts.
func trace(ctx context.Context, m *plain.Model, plan []chart.Chart, host Host) (map[int][]draft.Point, error) {
	var slots []int
	for _, c := range plan {
		slots = append(slots, c.Slots...)
	}
	return chart.Curves(ctx, m, slots, chartColumns, host.steps)
}

// run plans the charts from a model's run.
func (f *firstRun) run(ctx context.Context, m *plain.Model, host Host) (err error) {
	if f.extents, err = chart.Extents(ctx, m, host.steps); err != nil {
		return err
	}
	f.plan = chart.Plan(m, f.extents)
	f.plan = f.plan[:min(len(f.plan), mostCharts)]
	f.curves, err = trace(ctx, m, f.plan, host)
	return err
}

// charts keeps the first run's plan, so that no line changes its chart under a moving slider.
func (p *plainModel) charts(ctx context.Context, host Host) ([]Chart, error) {
	first, moved := p.first, p.moved
	if first.curves == nil {
		if err := first.run(ctx, library.Open(first.model).Plain.Model, host); err != nil {
			// The model's own constants fail, and the user's may not.
			first.curves = nil
			first, moved = &firstRun{}, false
			if err := first.run(ctx, p.Model, host); err != nil {
				return nil, err
			}
		}
	}
	curves := first.curves
	if moved {
		var err error
		if curves, err = trace(ctx, p.Model, first.plan, host); err != nil {
			return nil, err
		}
	}
	var charts []Chart
	for _, planned := range first.plan {
		c := Chart{Title: planned.Title, X: timeAxis(p.Clock.Axis(), p.Clock.Start, p.Clock.Time(p.Clock.Steps()))}
		extent := planned.Extent(first.extents)
		for i, slot := range planned.Slots {
			line := Line{Name: p.Vars[slot].Name, Color: palette.Variables[i], Points: flatten(curves[slot])}
			if moved {
				line.Before = flatten(first.curves[slot])
			}
			for _, point := range curves[slot] {
				extent = reach(extent, point.Y)
			}
			c.Lines = append(c.Lines, line)
		}
		c.Y = valueAxis(planned.Units, extent)
		charts = append(charts, c)
	}
	return charts, nil
}
