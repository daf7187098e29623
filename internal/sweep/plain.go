package sweep

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/system"
)

const dtName = "DT"

// plainModel runs a plain model at the points of a plan.
type plainModel struct {
	*request.Plain
	plan     *Plan
	dtChosen bool
}

func (m *plainModel) input(name string) (own, about string, err error) {
	if draft.Key(name) == dtName && m.Named(name) == nil {
		return dtName, "", nil
	}
	if own, _, err = m.InputValue(name); err != nil {
		return "", "", err
	}
	if v, err := m.Input(own); err == nil && v.Slot == m.Seed {
		return "", "", message.Errorf("the seeds are counted by %s, from %s up", message.Runs, message.Seed)
	} else if err == nil {
		about = v.About
	}
	return own, about, nil
}

func (m *plainModel) isDT(a Axis) bool { return a.Name == dtName && m.Named(dtName) == nil }

func (m *plainModel) measure(name string) ([]*system.Var, error) {
	if vars := chart.Named(m.Model, name); len(vars) > 0 {
		return vars, nil
	}
	_, err := m.Variable(name)
	return nil, err
}

// bounds knows only of a stock or a flow that cannot be negative.
func (m *plainModel) bounds(v *system.Var) bounds { return bounds{low: v.Min, high: v.Max} }

// at gives the model at a point.
func (m *plainModel) at(point int) (*plain.Model, error) {
	changes := plain.Changes{Inputs: map[string]float64{}}
	for i, x := range m.plan.Values(point) {
		if a := m.plan.Axes[i]; m.isDT(a) {
			changes.DT = &x
		} else {
			changes.Inputs[a.Name] = x
		}
	}
	out, err := m.Changed(changes)
	if err != nil {
		return nil, fmt.Errorf("at %s: %w", m.plan.Describe(point), err)
	}
	return out, nil
}

func (m *plainModel) prepare(context.Context) (f facts, err error) {
	p, clock := m.plan, m.Clock
	p.Notes = append(p.Notes, m.Notes...)
	if m.dtChosen && slices.ContainsFunc(p.Axes, m.isDT) {
		return f, fmt.Errorf("%s is both set and varied; use only one", dtName)
	}
	var dts []float64
	for point := range p.Points() {
		at, err := m.at(point)
		if err != nil {
			return f, err
		}
		if c := at.Clock; c.Start != clock.Start || c.Stop != clock.Stop {
			return f, message.Errorf("at %s the run goes from %s to %s, and all the runs of a sweep need the same times; choose them with %s and %s",
				p.Describe(point), expr.Format(c.Start), expr.Format(c.Stop), message.Start, message.Stop)
		}
		if !slices.Contains(dts, at.Clock.DT) {
			dts = append(dts, at.Clock.DT)
		}
		// With several DTs, the runs are read at the steps of the largest.
		if point == 0 || at.Clock.DT > clock.DT {
			clock = at.Clock
		}
	}
	dtVaries := len(dts) > 1 || clock.DT != m.Clock.DT || slices.ContainsFunc(p.Axes, m.isDT)
	f = facts{
		title: m.Title, random: m.Seed != system.None, Single: m.Seed == system.None, values: len(m.Vars),
		timeWord: "time", TimeAxis: clock.Axis(), last: clock.Time(clock.Steps()), fixed: m.fixed(dtVaries), flags: m.Flags,
	}
	if f.random {
		f.seed = int(m.Vars[m.Seed].Values[0])
		if !slices.Contains(f.flags, message.Seed.String()) {
			f.flags = append(slices.Clone(f.flags), message.Seed.String(), strconv.Itoa(f.seed))
		}
	} else if p.runs != DefaultRuns && p.runs > 1 {
		p.Notes = append(p.Notes, message.New("%s has no effect, since %s draws no random numbers", message.Runs, m.Name))
	}
	for _, kinds := range [][]system.Kind{{system.Stock}, {system.Flow, system.Auxiliary}, {system.Constant}} {
		if len(f.defaults) == 0 {
			f.defaults = slices.DeleteFunc(m.Variables(), func(v *system.Var) bool { return !slices.Contains(kinds, v.Kind) })
		}
	}
	if burnIn := p.options.BurnIn; burnIn != nil && !(*burnIn < f.last) {
		return f, message.Errorf("%s %s leaves nothing to average, since the last time is %s; use a larger %s",
			message.BurnIn, expr.Format(*burnIn), expr.Format(f.last), message.Stop)
	}
	for step := 0; p.OverTime() && step <= clock.Steps() && len(f.Times) <= limit.SweepCurveValues; step++ {
		if clock.Saves(step) {
			f.Times = append(f.Times, clock.Time(step))
		}
	}
	for _, dt := range dts {
		for _, time := range append([]float64{f.last}, f.Times...) {
			if steps := (time - clock.Start) / dt; math.Abs(steps-math.Round(steps)) > 0.01 {
				return f, fmt.Errorf("with DT %s there is no step at time %s, as there is with DT %s; choose values that divide the largest",
					expr.Format(dt), expr.Format(time), expr.Format(clock.DT))
			}
		}
	}
	return f, nil
}

func (m *plainModel) fixed(dtVaries bool) []string {
	clock := m.Clock.String()
	if dtVaries {
		clock = strings.Replace(clock, ", DT "+expr.Brief(m.Clock.DT), "", 1)
	}
	items := []string{strings.ToUpper(clock[:1]) + clock[1:]}
	for _, v := range m.Of(system.Constant) {
		if v.Slot != m.Seed && !m.plan.hasAxis(v.Name) {
			items = append(items, v.Name+" = "+expr.Brief(v.Values[0]))
		}
	}
	return items
}

func (m *plainModel) run(ctx context.Context, point, seed int) (o outcome, err error) {
	p := m.plan
	model, err := m.at(point)
	if err == nil {
		model, err = model.WithSeed(seed)
	}
	if err != nil {
		return o, err
	}
	stepAt := func(time float64) int { step, _ := model.Clock.StepAt(time); return step }
	last, counted := stepAt(p.last), 0
	if !p.OverTime() {
		o.measures = make([]float64, len(p.Measures))
	}
	err = model.Each(ctx, func(r *plain.Run) error {
		switch burnIn := p.options.BurnIn; {
		case r.Step() > last:
		case p.OverTime():
			if next := len(o.measures); next < len(p.Times) && r.Step() == stepAt(p.Times[next]) {
				o.measures = append(o.measures, r.Values[p.Measures[0].Slot])
			}
		case r.Step() == last || burnIn != nil && r.Time() > *burnIn:
			counted++
			for i, v := range p.Measures {
				o.measures[i] += r.Values[v.Slot]
			}
		}
		return nil
	})
	if err == nil && model.Clock.Steps() < last {
		err = fmt.Errorf("the run ends before time %s; choose a stop time that every DT reaches", expr.Format(p.last))
	}
	for i := 0; i < len(o.measures) && counted > 0; i++ {
		o.measures[i] /= float64(counted)
	}
	return o, err
}
