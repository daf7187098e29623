package curves

import (
	"context"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/compare/diagnose"
	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

var explanations = map[diagnose.Name]string{
	diagnose.OtherDT:     "The run was made with another DT.",
	diagnose.OtherMethod: "The run was made with another method of integration.",
	diagnose.OtherRule:   "A constant has another value.",
	diagnose.TimeShift:   diagnose.TimeShift.Explanation(),
	diagnose.Uniflow:     "A flow or a stock is kept from going below 0 in one of the two, and not in the other.",
}

func finding(name diagnose.Name, format string, args ...any) diagnose.Finding {
	return diagnose.Finding{Name: name, Explanation: explanations[name], Detail: message.New(format, args...)}
}

// search makes one mistake after another, and keeps those that reproduce the file.
type search struct {
	*Judgment
	ctx   context.Context
	found [][]diagnose.Finding
	// strict asks for every digit, with nothing allowed for the arithmetic.
	strict bool
	budget int // of values calculated
}

// Diagnose names the mistakes that reproduce the whole file. If the file agrees
// only with an allowance for its arithmetic, it looks for another DT or method
// that needs none.
func (j *Judgment) Diagnose(ctx context.Context) (diagnose.Diagnosis, error) {
	// Rounding can push a stock the same way at every step, just as another constant would.
	mayBeRight := j.First == nil && j.Stray < 0 && j.fitsSingle()
	s := &search{Judgment: j, ctx: ctx, strict: j.Agrees() || mayBeRight, budget: 4 * limit.SearchSteps}
	s.tryAll()
	if means := withMeanFlows(j.Run, j.Model.Clock.Method); means != nil && len(s.found) == 0 && !s.strict {
		s.Judgment = new(*j)
		s.Run = means
		s.tryAll()
	}
	return s.diagnosis(), ctx.Err()
}

func (s *search) tryAll() {
	if !s.strict && s.statedConstants() {
		return
	}
	s.methods()
	s.dts(s.Model.Clock.Method)
	if !s.strict {
		s.shifts()
		s.uniflows()
		s.constants()
	}
	for _, method := range methods {
		if len(s.found) == 0 && method != s.Model.Clock.Method && !s.strict {
			s.dts(method)
		}
	}
}

func (s *search) diagnosis() diagnose.Diagnosis {
	d := diagnose.Diagnosis{Findings: []diagnose.Finding{}}
	switch {
	case len(s.found) == 1:
		d.Findings = s.found[0]
	case len(s.found) > 1:
		const listed = 5
		for _, findings := range s.found[:min(len(s.found), listed)] {
			d.Alternatives = append(d.Alternatives, diagnose.Alternative{Causes: diagnose.Names(findings), Findings: findings})
		}
		if names := diagnose.Names(slices.Concat(s.found...)); len(names) == 1 {
			d.Findings = []diagnose.Finding{{Name: names[0], Explanation: explanations[names[0]]}}
		}
	case s.budget < 0:
		d.Skipped = []string{"mistake"}
	}
	return d
}

// spend reports whether there is time left for some work.
func (s *search) spend(values int) bool {
	s.budget -= values
	return s.budget >= 0 && s.ctx.Err() == nil
}

// setUpSteps is about what it costs to build and begin a run, in steps.
const setUpSteps = 300

// isNear tests a model cheaply, and stops at the first value that is far off.
func (s *search) isNear(j *Judgment, m *plain.Model) bool {
	steps := 0
	err := j.each(s.ctx, m, nil, func(row int, values []float64) error {
		steps = j.steps[row]
		for _, c := range j.Columns {
			// A column's own digits may be the coarser ones.
			p := c.Values[row]
			near := max(c.slack[row], halfUnit(min(p.Place, max(0, p.Decade()+1-timetable.FewestDigits)))) + maxDrift*(c.largest+j.largest/100)
			if math.Abs(p.X-values[c.Var.Slot]) > near {
				return errEnough
			}
		}
		return nil
	})
	return s.spend((steps+setUpSteps)*len(m.Vars)) && err == nil
}

// reproduces reports whether a run agrees with a model, to digits that can tell.
func (s *search) reproduces(m *plain.Model, run *runfile.PlainRun) bool {
	j := s.Judgment
	if run != s.Run || m.Clock != s.Model.Clock {
		var err error
		if j, err = newJudgment(m, run); err != nil || !s.spend(len(run.Times)*len(run.Series)) || j.work() > s.budget {
			return false
		}
		m = j.Model
	}
	if j.Stray >= 0 || !s.isNear(j, m) || !s.spend(j.work()) {
		return false
	}
	j, err := judge(s.ctx, m, run, nil)
	if err != nil || !j.Agrees() || s.strict && j.Drift != nil {
		return false
	}
	_, hopeless := j.Coarse()
	return !hopeless
}

func (s *search) try(m *plain.Model, err error, run *runfile.PlainRun, findings ...diagnose.Finding) bool {
	ok := err == nil && s.spend(0) && s.reproduces(m, run)
	if ok {
		s.found = append(s.found, findings)
	}
	return ok
}

var methods = []draft.Method{draft.Euler, draft.RK4, draft.RK2}

func otherMethod(method draft.Method) diagnose.Finding {
	return finding(diagnose.OtherMethod, "It matches with %s.", message.Method.Is(string(method)))
}

func (s *search) methods() {
	for _, method := range methods {
		if clock := s.Model.Clock; method != clock.Method && (s.Run.Method == "" || s.Run.Method == method) && s.spend(0) {
			clock.Method = method
			m, err := s.Model.WithClock(clock)
			means := withMeanFlows(s.Run, method)
			if !s.try(m, err, s.Run, otherMethod(method)) && means != nil {
				s.try(m, err, means, otherMethod(method))
			}
		}
	}
}

// dts tries the DT that the file states, or else those that divide the time between its rows.
func (s *search) dts(method draft.Method) {
	clock, gap := s.Model.Clock, s.gap()
	candidates := []float64{s.Run.DT}
	if s.Run.DT == 0 {
		candidates = []float64{clock.DT / 2, clock.DT * 2}
		for _, n := range []float64{1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 20, 24, 25, 30, 32, 40, 50, 52, 64, 100, 128, 200, 256, 365, 512, 1000} {
			candidates = append(candidates, shorten(gap/n, 15), 1/n)
		}
	}
	slices.Sort(candidates)
	for _, dt := range slices.Backward(slices.Compact(candidates)) {
		steps := gap / dt
		if dt == s.Model.Clock.DT || math.Abs(steps-math.Round(steps)) > 0.01*steps || !s.spend(0) {
			continue
		}
		clock.DT, clock.Method = dt, method
		findings := []diagnose.Finding{finding(diagnose.OtherDT, "It matches with %s.", message.DT.Is(expr.Format(dt)))}
		if findings[0].Constants = map[string]float64{"DT": dt}; method != s.Model.Clock.Method {
			findings[0].Detail = message.New("It is %s.", expr.Format(dt))
			findings = append(findings, finding(diagnose.OtherMethod, "The run matches with %s %s.", message.DT.Is(expr.Format(dt)), message.Method.Is(string(method))))
		}
		// Past some point every smaller DT gives the same digits, so the largest is named.
		if m, err := s.Model.WithClock(clock); s.try(m, err, s.Run, findings...) {
			return
		}
	}
}

// gap gives the usual time between the file's rows.
func (s *search) gap() float64 {
	times := s.Run.Times
	if len(times) < 2 {
		return s.Model.Clock.DT
	}
	first, mean := times[1]-times[0], (times[len(times)-1]-times[0])/float64(len(times)-1)
	if math.Abs(first-mean) <= s.Run.TimeUnit {
		return shorten(mean, 12)
	}
	return shorten(first, 12)
}

func (s *search) shifts() {
	clock, gap := s.Model.Clock, s.gap()
	late := []float64{shorten(s.Run.Times[0]-clock.Start, 12), clock.DT, -clock.DT, gap, -gap, 1, -1}
	for i, by := range late {
		if by == 0 || slices.Contains(late[:i], by) {
			continue
		}
		run := *s.Run
		run.Times = slices.Clone(run.Times)
		for row := range run.Times {
			run.Times[row] -= by
		}
		way := map[bool]string{true: "later", false: "earlier"}[by > 0]
		if s.try(s.Model, nil, &run, finding(diagnose.TimeShift, "Each row's time is %s %s than the model's.", expr.Format(math.Abs(by)), way)) {
			return
		}
	}
	if clock.Start != s.Run.Times[0] {
		clock.Start, clock.Stop = s.Run.Times[0], max(clock.Stop, s.Run.Times[0])
		m, err := s.Model.WithClock(clock)
		s.try(m, err, s.Run, finding(diagnose.TimeShift, "The run starts at another time, and matches with %s.", message.Start.Is(expr.Format(clock.Start))))
	}
	// Stella can report a flow beside the stocks that it leads to, with none in the first row.
	run := *s.Run
	run.Series = slices.Clone(run.Series)
	for i, series := range run.Series {
		if series.Var.Kind == system.Flow {
			if !math.IsNaN(series.Values[0].X) && series.Values[0].X != 0 {
				return
			}
			run.Series[i].Values = append(slices.Clone(series.Values[1:]), timetable.Printed{X: math.NaN()})
		}
	}
	s.try(s.Model, nil, &run, finding(diagnose.TimeShift, "Each flow stands one row late, beside the stocks that it leads to."))
}

// uniflows turns over whether each flow or stock may go below 0, and then all of them at once.
func (s *search) uniflows() {
	try := func(nonNegative bool, what string, chosen func(*draft.Def) bool) {
		m, d := *s.Model, *s.Model.Scalars
		m.Scalars, d.Defs = &d, slices.Clone(d.Defs)
		changed := false
		for i, def := range d.Defs {
			if chosen(def) && def.NonNegative != nonNegative {
				d.Defs[i], changed = new(*def), true
				d.Defs[i].NonNegative = nonNegative
			}
		}
		if changed && s.spend(0) {
			other, err := m.WithClock(m.Clock)
			format := map[bool]string{true: "In the file %s never goes below 0, and in the model it can.", false: "In the file %s can go below 0, and in the model it cannot."}
			s.try(other, err, s.Run, finding(diagnose.Uniflow, format[nonNegative], what))
		}
	}
	before := len(s.found)
	for _, v := range s.Model.Variables() {
		if own := s.Model.Details[v.Slot].Def; v.Kind == system.Flow || v.Kind == system.Stock {
			try(!own.NonNegative, "the "+v.Kind.String()+" "+v.Name, func(def *draft.Def) bool { return def == own })
		}
	}
	for _, kinds := range [][]system.Kind{{system.Flow}, {system.Stock}, {system.Flow, system.Stock}} {
		what := "each " + kinds[0].String()
		if len(kinds) > 1 {
			what += " and stock"
		}
		for _, nonNegative := range []bool{true, false} {
			if len(s.found) == before {
				try(nonNegative, what, func(def *draft.Def) bool { return slices.Contains(kinds, def.Kind) })
			}
		}
	}
}
