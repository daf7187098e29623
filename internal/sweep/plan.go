// Package sweep repeats a model over the values of one or two constants and
// over many seeds. It gives each measure's mean with a confidence interval, at
// the end of the run or all through it. A Study samples uncertain inputs instead,
// and gives percentiles. No result depends on how many runs go at once. The
// package knows no model in particular.
package sweep

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/system/noise"
)

// The runs at each point of a sweep, and those of a Study, unless Options has a number.
const (
	DefaultRuns      = 20
	DefaultStudyRuns = 1000
)

// Options says what to vary, and what to measure.
type Options struct {
	// Vary holds one or two ranges, each as NAME=FROM:TO:STEP or NAME=A,B,C.
	Vary []string
	// Uncertain holds the inputs of a Study, each as NAME=uniform(4,8) or the like, or as SEED.
	Uncertain []string
	// Runs counts the seeds at each point, from the request's seed up, or all the runs of a Study.
	Runs *int
	// Percentiles asks for those of the runs at each point, beside their mean.
	Percentiles bool
	// BurnIn, if set, averages each measure over the generations or times
	// after it. Otherwise the last counts alone.
	BurnIn *float64
	// Variables are the measures. By default they are all those of a board
	// model, or the stocks of a plain one.
	Variables []string
	// OverTime, if set, names the one measure to follow through the whole run.
	OverTime string
}

// IsStudy reports whether the options are for NewStudy, and not for New.
func (o Options) IsStudy() bool { return len(o.Uncertain) > 0 }

// model is what a sweep needs of a board model or a plain one.
type model interface {
	// input gives the model's own name for a constant, and what it is about.
	input(name string) (own, about string, err error)
	// measure finds what a name stands for, which may be all of an array.
	measure(name string) ([]*system.Var, error)
	bounds(measure *system.Var) bounds
	// prepare checks what only this kind of model can, and gives its facts.
	prepare(ctx context.Context) (facts, error)
	// run fills in the outcomes of some runs from the first, with a number for each of the
	// plan's Measures, or else for each of its Times. It gives each run's failure, or nil.
	run(ctx context.Context, first int, outcomes []outcome) []error
}

// facts are what a plan has to know of its model.
type facts struct {
	title    string
	defaults []*system.Var // the measures, unless the user names some
	random   bool          // whether the seed matters
	seed     int           // the first
	values   int           // about how many a run holds at once
	width    int           // how many runs are best made together, if more than one
	// timeWord is "generation" or "time", and last is that of the last step.
	timeWord string
	last     float64
	// TimeAxis is the title of a chart's axis of time.
	TimeAxis string
	// Times are those of the curves, in a sweep over time.
	Times []float64
	// Single says that a measure has one column, and not a mean and two ends.
	Single bool
	// fixed describes what all runs share. flags choose it, as pairs of a flag and its value.
	fixed, flags []string
}

// Plan is a sweep that has been checked. A point is one value of each varied
// constant; in the order of the points, the last constant changes fastest.
type Plan struct {
	facts
	// Notes tell of anything that was decided for the user.
	Notes    []message.Text
	Axes     []Axis
	Measures []*system.Var

	options Options
	model   model
	runs    int
	// summaries are those of the Measures that have one, by Name.
	summaries map[string]summary
}

// New checks a sweep, with every value of its constants, before any run.
func New(ctx context.Context, asked request.Request, o Options) (*Plan, error) {
	p := &Plan{options: o, runs: *cmp.Or(o.Runs, new(DefaultRuns))}
	switch {
	case len(o.Vary) < 1 || len(o.Vary) > 2:
		return nil, message.Errorf("a sweep varies one or two constants; give %s for each, or sample any number with %s",
			message.Vary.Is("NAME=FROM:TO:STEP"), message.Uncertain)
	case p.OverTime() && o.BurnIn != nil:
		return nil, message.Errorf("%s shows the whole run, so it takes no %s", message.OverTime, message.BurnIn)
	case p.OverTime() && len(o.Variables) > 0:
		return nil, message.Errorf("%s and %s both choose what to show; use only one", message.OverTime, message.Variable)
	}
	for _, text := range o.Vary {
		a, err := parseAxis(text)
		if err != nil {
			return nil, err
		}
		p.Axes = append(p.Axes, a)
	}
	if p.Points() > limit.SweepPoints {
		return nil, fmt.Errorf("%s pairs of values are too many; the limit is %s, so use larger steps",
			message.Number(p.Points()), message.Number(limit.SweepPoints))
	}
	given := asked // a workbook adds choices, which may be varied
	chosen, err := asked.Plain()
	if chosen != nil {
		p.model = &plainModel{plan: p, Plain: chosen, dtChosen: given.DT != nil}
	} else if err == nil {
		p.model, err = newBoardModel(ctx, p, asked)
	}
	if err == nil {
		err = p.resolveAxes(message.Vary, given.Constants)
	}
	if err == nil {
		err = p.prepare(ctx)
	}
	if err != nil {
		return nil, err
	}
	return p, p.checkCounts()
}

// prepare takes a plan that has its model and its axes.
func (p *Plan) prepare(ctx context.Context) (err error) {
	if p.runs < 1 || p.runs > limit.SweepRuns {
		return message.Errorf("%s must be from 1 to %s, not %d", message.Runs, message.Number(limit.SweepRuns), p.runs)
	}
	if p.facts, err = p.model.prepare(ctx); err != nil {
		return err
	}
	if p.random && p.seed+p.runs > noise.P {
		return message.Errorf("%d runs from seed %d would pass the last seed, %d; use a smaller %s", p.runs, p.seed, noise.P-1, message.Seed)
	}
	return p.chooseMeasures()
}

// OverTime reports whether the sweep follows its one measure through the run.
func (p *Plan) OverTime() bool { return p.options.OverTime != "" }

// resolveAxes gives each axis the model's own name for its constant.
func (p *Plan) resolveAxes(option message.Option, set map[string]float64) (err error) {
	for i := range p.Axes {
		a := &p.Axes[i]
		if a.Name, a.About, err = p.model.input(a.Name); err != nil {
			return message.Errorf("%s: %w", option, err)
		}
		if slices.Contains(p.axisNames()[:i], a.Name) {
			return fmt.Errorf("%s is varied twice; vary it once", a.Name)
		}
		for name := range set {
			if other, _, _ := p.model.input(name); other == a.Name {
				return fmt.Errorf("%s is both set and varied; use only one", a.Name)
			}
		}
		if a.missesEnd {
			p.Notes = append(p.Notes, message.New("the steps of %s=%s do not land on its end, so the last value is %s",
				a.Name, a.steps, expr.Format(a.Values[len(a.Values)-1])))
		}
	}
	return nil
}

// chooseMeasures puts the one that is followed over time first.
func (p *Plan) chooseMeasures() error {
	p.summaries = map[string]summary{}
	if p.OverTime() {
		name := p.options.OverTime
		vars, err := p.model.measure(name)
		switch _, variable := parseSummary(name); {
		case err != nil:
			return err
		case len(p.summaries) > 0:
			return message.Errorf("%s is one number for a run, so it goes with %s; to follow the variable, use %s",
				name, message.Variable, message.OverTime.Is(variable))
		case len(vars) > 1:
			return fmt.Errorf("%s is an array; name one element, such as %s", name, vars[0].Name)
		}
		p.Measures = vars
	} else if len(p.options.Variables) == 0 {
		p.Measures = p.defaults
	}
	for _, name := range p.options.Variables {
		vars, err := p.model.measure(name)
		if err != nil {
			return err
		}
		p.Measures = append(p.Measures, slices.DeleteFunc(vars, func(v *system.Var) bool {
			return slices.ContainsFunc(p.Measures, func(other *system.Var) bool { return other.Name == v.Name })
		})...)
	}
	if len(p.Measures) > limit.SweepMeasures {
		return message.Errorf("%s variables are too many; the limit is %s, so choose some with %s",
			message.Number(len(p.Measures)), message.Number(limit.SweepMeasures), message.Variable)
	}
	return nil
}

var errOneRun = message.Errorf("one run cannot show how runs vary; use %s or more", message.Runs.Is("2"))

func (p *Plan) checkCounts() error {
	if !p.random {
		p.runs = 1
	}
	switch {
	case p.OverTime() && p.Points() > limit.SweepCurves:
		return fmt.Errorf("%s curves are too many; the limit is %s, so use larger steps", message.Number(p.Points()), message.Number(limit.SweepCurves))
	case len(p.Times)*max(p.Points(), p.runs) > limit.SweepCurveValues:
		return fmt.Errorf("%s times are too many for so many curves or runs; the limit is %s values, so use a shorter run",
			message.Number(len(p.Times)), message.Number(limit.SweepCurveValues))
	case p.HasPercentiles() && !p.random:
		return message.Errorf("%s needs runs that differ by chance; for uncertain constants, use %s", message.Percentiles, message.Uncertain)
	case p.HasPercentiles() && p.runs == 1:
		return errOneRun
	case !p.random:
	case p.Points()*p.runs > limit.SweepTotal:
		return message.Errorf("%s runs in all are too many; the limit is %s, so use %s %d or larger steps",
			message.Number(p.Points()*p.runs), message.Number(limit.SweepTotal), message.Runs, limit.SweepTotal/p.Points())
	case p.runs == 1:
		p.Notes = append(p.Notes, message.New("one run cannot show how runs vary, so intervals are left empty; use %s or more", message.Runs.Is("2")))
	}
	return nil
}

// HasIntervals reports whether runs differ, so that an interval has some width.
func (p *Plan) HasIntervals() bool { return p.random && p.runs > 1 }

// HasPercentiles reports whether the estimates have them.
func (p *Plan) HasPercentiles() bool { return p.options.Percentiles }

// IsYesNo reports whether a measure can only be 0 or 1.
func (p *Plan) IsYesNo(measure *system.Var) bool { return p.model.bounds(measure).isYesNo() }

// Points counts the combinations of the varied values.
func (p *Plan) Points() int {
	n := 1
	for _, a := range p.Axes {
		n *= len(a.Values)
	}
	return n
}

// Values gives each axis's value at a point.
func (p *Plan) Values(point int) []float64 {
	values := make([]float64, len(p.Axes))
	for i, a := range slices.Backward(p.Axes) {
		values[i], point = a.Values[point%len(a.Values)], point/len(a.Values)
	}
	return values
}

// locate gives the point and the seed of a run, counted through all points.
func (p *Plan) locate(run int) (point, seed int) { return run / p.runs, p.seed + run%p.runs }

func (p *Plan) axisNames() (names []string) {
	for _, a := range p.Axes {
		names = append(names, a.Name)
	}
	return names
}

// Describe names a point, as in "BIRTH#=2, NEIGHBOR_MAX=3".
func (p *Plan) Describe(point int) string {
	var settings []string
	for i, x := range p.Values(point) {
		settings = append(settings, p.Axes[i].Name+"="+expr.Format(x))
	}
	return strings.Join(settings, ", ")
}

// varies reports whether a constant, by any of its names, is on an axis.
func (p *Plan) varies(name string) bool {
	own, _, _ := p.model.input(name)
	return p.hasAxis(own)
}

// hasAxis is varies for the model's own name of a constant, which needs no search.
func (p *Plan) hasAxis(name string) bool {
	return slices.ContainsFunc(p.Axes, func(a Axis) bool { return a.Name == name })
}
