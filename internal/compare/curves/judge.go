// Package curves judges a file's run of a plain model. It allows for the digits
// that the file shows and for the precision that it was calculated in, and looks
// for the mistake behind a difference. It knows no layouts and words no report.
package curves

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Judgment sets a run beside a model.
type Judgment struct {
	// Model is the one that was given, run on to the file's last time.
	Model *plain.Model
	Run   *runfile.PlainRun
	// Columns are those of Run.Series.
	Columns []*Column
	// First is the earliest difference, and Doubt the earliest that rounding,
	// magnified by the model, could explain. Either may be nil.
	First, Doubt *Spot
	// Stray is the first row whose time is none of the model's, or -1.
	Stray int
	// DifferingRows counts the times at which something differs.
	DifferingRows int
	// Drift is the earliest value that is further off than its digits allow, but
	// within what the precision of the arithmetic does. It may be nil.
	Drift *Spot
	// Single says that the file may have been calculated in single precision.
	Single bool

	steps []int // by row; -1 for a stray time
	// largest is the size against which a value counts as 0. It is that of the
	// file's largest, up to a limit, so that one huge variable hides no others.
	largest float64
}

// Spot is a value of the file.
type Spot struct {
	*Column
	Row int
}

// Column is one variable in the file and in the model.
type Column struct {
	runfile.Series
	// Want has the model's value at each of the file's times, or NaN.
	Want                []float64
	Compared, Differing int
	// FewerDigits says that the column is rounded more than the rest of the file.
	FewerDigits bool

	slack   []float64 // by row: how far rounding to the digits shown can move a value
	largest float64   // in the file
}

// maxDrift is the share of a variable's size beyond which an error of
// arithmetic is no longer told from a mistake. maxDriftOfChange is that share of its span.
const maxDrift, maxDriftOfChange = 1e-4, 1e-3

func newJudgment(m *plain.Model, run *runfile.PlainRun) (*Judgment, error) {
	j := &Judgment{Model: m, Run: run, Stray: -1}
	clock := m.Clock
	if last := run.Times[len(run.Times)-1]; math.Round((last-clock.Start)/clock.DT) > float64(clock.Steps()) {
		clock.Stop = clock.Start + float64(math.Round((last-clock.Start)/clock.DT)*clock.DT)
		var err error
		if j.Model, err = m.Changed(plain.Changes{Stop: &clock.Stop}); err != nil {
			return nil, err
		}
	}
	// Times that were added up in single precision drift by a small part of DT.
	near := min(0.4*clock.DT, max(0.51*run.TimeUnit, 0.02*clock.DT))
	for row, time := range run.Times {
		step, ok := clock.StepAt(time)
		if !ok || math.Abs(clock.Time(step)-time) > near {
			if step = -1; j.Stray < 0 {
				j.Stray = row
			}
		}
		j.steps = append(j.steps, step)
	}
	digits := precisionOf(run)
	j.Single = !digits.Double
	for _, s := range run.Series {
		c := &Column{Series: s, slack: make([]float64, len(s.Values))}
		for row, p := range s.Values {
			if c.slack[row] = j.slack(p, digits); math.Abs(p.X) > c.largest && !math.IsInf(p.X, 0) {
				c.largest = math.Abs(p.X)
			}
		}
		j.Columns, j.largest = append(j.Columns, c), min(max(j.largest, c.largest), 1000)
	}
	return j, nil
}

// errEnough ends a run early.
var errEnough = errors.New("enough")

// each runs a model with the judgment's clock, and visits the rows of the file that it has a step for.
// It gives visit the values that the row should show, by slot.
func (j *Judgment) each(ctx context.Context, m *plain.Model, round func(float64) float64, visit func(row int, values []float64) error) error {
	r, err := m.BeginRounded(round)
	var means map[int]float64
	for row, step := range j.steps {
		for err == nil && r.Step() < step {
			if j.Run.MeanFlows && m.Clock.Method != draft.Euler && r.Step() == step-1 {
				means = meanFlows(r)
			}
			err = cmp.Or(ctx.Err(), r.Advance())
		}
		if err == nil && step >= 0 {
			err = visit(row, withMeans(r.Values, means))
		}
	}
	return err
}

// Judge compares a run with a model. progress, unless nil, counts the file's times.
func Judge(ctx context.Context, m *plain.Model, run *runfile.PlainRun, progress func(done, total int)) (*Judgment, error) {
	j, err := judge(ctx, m, run, progress)
	if means := withMeanFlows(run, m.Clock.Method); err == nil && !j.Agrees() && means != nil {
		other, err := judge(ctx, m, means, nil)
		if err != nil || other.Agrees() || other.differing() < j.differing() {
			return other, err
		}
	}
	return j, err
}

func (j *Judgment) differing() (values int) {
	for _, c := range j.Columns {
		values += c.Differing
	}
	return values
}

// judge takes the run's flows only as its MeanFlows says.
func judge(ctx context.Context, m *plain.Model, run *runfile.PlainRun, progress func(done, total int)) (*Judgment, error) {
	j, err := newJudgment(m, run)
	if err != nil {
		return nil, err
	}
	if j.work() > limit.CompareSteps {
		return nil, limit.Errorf("running the model to the file's last time would take too long; compare a shorter run")
	}
	for _, c := range j.Columns {
		c.Want = slices.Repeat([]float64{math.NaN()}, len(run.Times))
	}
	if err := j.each(ctx, j.Model, nil, func(row int, values []float64) error {
		for _, c := range j.Columns {
			c.Want[row] = values[c.Var.Slot]
		}
		if progress != nil {
			progress(row+1, len(run.Times))
		}
		return nil
	}); err != nil {
		return nil, err
	}
	var margins [][]float64
	for _, c := range j.Columns {
		if !run.Exact && c.exceeds(c.slack) {
			c.useOwnDigits(j.Single)
		}
		if margins == nil && c.exceeds(c.slack) {
			margins = j.margins(ctx)
		}
	}
	j.tally(margins)
	return j, ctx.Err()
}

// work counts the values that one run calculates.
func (j *Judgment) work() int { return (slices.Max(j.steps) + 1) * len(j.Model.Vars) }

// exceeds reports whether some value is further from the model's than its slack.
func (c *Column) exceeds(slack []float64) bool {
	for row, p := range c.Values {
		if math.Abs(p.X-c.Want[row]) > slack[row] {
			return true
		}
	}
	return false
}

// tally sorts the values into those that agree, differ, or cannot be judged.
// margins is nil if all are within their slack.
func (j *Judgment) tally(margins [][]float64) {
	differing := map[int]bool{}
	for i, c := range j.Columns {
		drift := min(maxDrift*c.largest, maxDriftOfChange*c.span())
		if !slices.ContainsFunc(c.Want, func(x float64) bool { return math.Abs(x) > 1e-9*j.largest }) {
			drift = maxDrift * j.largest // it is 0 throughout, as a difference of equal amounts is
		}
		for row, p := range c.Values {
			beyond, spot := math.Abs(p.X-c.Want[row])-c.slack[row], Spot{c, row}
			switch {
			case math.IsNaN(beyond):
				continue
			case beyond <= 0:
			case beyond > margins[i][row] || math.IsInf(beyond, 0):
				c.Differing, differing[row], j.First = c.Differing+1, true, j.earlier(j.First, spot)
			case beyond > drift:
				j.Doubt = j.earlier(j.Doubt, spot)
			default:
				j.Drift = j.earlier(j.Drift, spot)
			}
			c.Compared++
		}
	}
	j.DifferingRows = len(differing)
}

// earlier gives the one of two values that is calculated first.
func (j *Judgment) earlier(a *Spot, b Spot) *Spot {
	if a == nil || b.Row < a.Row || b.Row == a.Row && j.rank(b) < j.rank(*a) {
		return &Spot{b.Column, b.Row}
	}
	return a
}

// rank is -1 for what a step starts from: the constants and, after the start, the stocks.
func (j *Judgment) rank(s Spot) int {
	switch {
	case s.Var.Kind == system.Constant:
		return -2
	case j.steps[s.Row] == 0:
		return slices.Index(j.Model.StartOrder, s.Var.Slot)
	}
	return slices.Index(j.Model.StepOrder, s.Var.Slot)
}

// Agrees reports whether every value is the model's, as far as the file shows.
func (j *Judgment) Agrees() bool { return j.First == nil && j.Doubt == nil && j.Stray < 0 }

// Moves reports whether the model's variable changes over the file's times.
func (c *Column) Moves() bool {
	low, high := c.extent()
	return high-low > 1e-9*max(-low, high)
}

// span is what an error is measured against. For a stock, and an auxiliary that may
// follow one, it is the change, since that shows the flows. Otherwise it is the size.
func (c *Column) span() float64 {
	low, high := c.extent()
	if c.Moves() && c.Var.Kind != system.Flow {
		return high - low
	}
	return max(-low, high)
}

func (c *Column) extent() (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, x := range c.Want {
		if !math.IsNaN(x) {
			low, high = min(low, x), max(high, x)
		}
	}
	return low, high
}

// DropHidden leaves out the variables that the model's file does not have.
func (j *Judgment) DropHidden() {
	j.Columns = slices.DeleteFunc(j.Columns, func(c *Column) bool { return c.Var.Implied })
	j.Run.Series = slices.DeleteFunc(j.Run.Series, func(s runfile.Series) bool { return s.Var.Implied })
}
