package sweep

import (
	"cmp"
	"context"
	"errors"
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

// plainModel runs a plain model at the points of a plan.
type plainModel struct {
	*request.Plain
	plan     *Plan
	dtChosen bool
	trials   *trials
}

func (m *plainModel) input(name string) (own, about string, err error) {
	if own, _, err = m.Setting(name); err != nil {
		return "", "", err
	}
	if v, err := m.Input(own); err == nil && v.Slot == m.Seed {
		return "", "", message.Errorf("the seeds are counted by %s, from %s up", message.Runs, message.Seed)
	} else if err == nil {
		about = v.About
	}
	return own, about, nil
}

func (m *plainModel) isDT(a Axis) bool { return m.IsDT(a.Name) }

func (m *plainModel) measure(name string) ([]*system.Var, error) {
	kind := final
	if m.Named(name) == nil {
		kind, name = parseSummary(name)
	}
	vars := chart.Named(m.Model, name)
	if len(vars) == 0 {
		_, err := m.Variable(name)
		if strings.HasSuffix(name, ")") {
			return nil, fmt.Errorf("%w; the summaries are peak(X), peak_time(X), least(X) and total(X)", err)
		}
		return nil, err
	}
	for i, v := range vars {
		if kind != final {
			vars[i] = kind.of(v, m.Clock)
			m.plan.summaries[vars[i].Name] = kind
		}
	}
	return vars, nil
}

// bounds knows only of a stock or a flow that cannot be negative.
func (m *plainModel) bounds(v *system.Var) bounds { return bounds{low: v.Min, high: v.Max} }

// clocks checks the model at each point, and gives the clocks that differ.
func (m *plainModel) clocks() (clocks []draft.Clock, err error) {
	p := m.plan
	points := p.Points()
	if lanes := m.trials.lanes; lanes != nil && !lanes.MayReshape && m.axesAreInRange() { // nothing else can differ
		points = 1
	}
	for point := range points {
		at, err := m.trials.with(p.Values(point))
		if err != nil {
			return nil, fmt.Errorf("at %s: %w", p.Describe(point), err)
		}
		if c := at.Clock; c.Start != m.Clock.Start || c.Stop != m.Clock.Stop {
			return nil, message.Errorf("at %s the run goes from %s to %s, and all the runs of a sweep need the same times; choose them with %s and %s",
				p.Describe(point), expr.Format(c.Start), expr.Format(c.Stop), message.Start, message.Stop)
		}
		if !slices.Contains(clocks, at.Clock) {
			clocks = append(clocks, at.Clock)
		}
	}
	return clocks, nil
}

func (m *plainModel) axesAreInRange() bool {
	return !slices.ContainsFunc(m.plan.Axes, func(a Axis) bool {
		_, below := m.With(a.Name, slices.Min(a.Values))
		_, above := m.With(a.Name, slices.Max(a.Values))
		return below != nil || above != nil
	})
}

func (m *plainModel) prepare(context.Context) (f facts, err error) {
	p := m.plan
	p.Notes = append(p.Notes, m.Notes...)
	if m.dtChosen && slices.ContainsFunc(p.Axes, m.isDT) {
		return f, errors.New("DT is both set and varied; use only one")
	}
	m.trials = newTrials(m.Model, p.axisNames())
	clocks, err := m.clocks()
	if err != nil {
		return f, err
	}
	// With several DTs, the runs are read at the steps of the largest.
	clock := slices.MaxFunc(clocks, func(a, b draft.Clock) int { return cmp.Compare(a.DT, b.DT) })
	dtVaries := len(clocks) > 1 || clock.DT != m.Clock.DT || slices.ContainsFunc(p.Axes, m.isDT)
	f = facts{
		title: m.Title, random: m.Seed != system.None, Single: m.Seed == system.None, values: len(m.Vars), width: m.trials.width(),
		timeWord: "time", TimeAxis: clock.Axis(), last: clock.Time(clock.Steps()), fixed: m.fixed(dtVaries), flags: m.Flags,
	}
	if f.random {
		f.seed = int(m.Vars[m.Seed].Values[0])
		if !slices.Contains(f.flags, message.Seed.String()) {
			f.flags = append(slices.Clone(f.flags), message.Seed.String(), strconv.Itoa(f.seed))
		}
	} else if p.options.Runs != nil && p.runs > 1 && !p.options.IsStudy() {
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
	for _, own := range clocks {
		for _, time := range append([]float64{f.last}, f.Times...) {
			if steps := (time - clock.Start) / own.DT; math.Abs(steps-math.Round(steps)) > 0.01 {
				return f, fmt.Errorf("with DT %s there is no step at time %s, as there is with DT %s; choose values that divide the largest",
					expr.Format(own.DT), expr.Format(time), expr.Format(clock.DT))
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

// outcomes gives the readings of some measures.
func (m *plainModel) outcomes(measures []*system.Var) readings {
	r := readings{last: m.plan.last, burnIn: m.plan.options.BurnIn}
	for _, v := range measures {
		r.outcomes = append(r.outcomes, outcomeOf{v.Slot, m.plan.summaries[v.Name]})
	}
	return r
}

func (m *plainModel) run(ctx context.Context, first int, outcomes []outcome) []error {
	p := m.plan
	r := m.outcomes(p.Measures)
	if p.OverTime() {
		r.outcomes = nil
	}
	for _, time := range p.Times {
		r.points = append(r.points, pointOf{p.Measures[0].Slot, time})
	}
	values := plain.NewTable(len(p.Axes)+1, len(outcomes))
	for run := range outcomes {
		point, seed := p.locate(first + run)
		for i, x := range append(p.Values(point), float64(seed)) {
			values[i][run] = x
		}
	}
	if !p.random {
		values = values[:len(p.Axes)]
	}
	out := plain.NewTable(len(r.outcomes)+len(r.points), len(outcomes))
	errs := m.trials.run(ctx, r, values, out)
	for run := range outcomes {
		outcomes[run].measures = column(out, run)
	}
	return errs
}
