package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"sort"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// summary makes one number of a variable's values in a run.
type summary string

const (
	final    summary = "" // the last value, or the mean after a burn-in
	peak     summary = "peak"
	peakTime summary = "peak_time"
	least    summary = "least"
	total    summary = "total"
)

var summaryShape = regexp.MustCompile(`(?i)^\s*(peak|peak[_ ]time|least|total)\s*\((.*)\)\s*$`)

// parseSummary splits a name such as peak(Infected). Any other is final.
func parseSummary(name string) (s summary, variable string) {
	match := summaryShape.FindStringSubmatch(name)
	if match == nil {
		return final, name
	}
	return summary(strings.ReplaceAll(strings.ToLower(match[1]), " ", "_")), strings.TrimSpace(match[2])
}

// of describes the summary as a variable of its own, with the same Slot.
func (s summary) of(v *system.Var, clock draft.Clock) *system.Var {
	out := *v
	out.Name, out.About = fmt.Sprintf("%s(%s)", s, v.Name), ""
	out.Label = map[summary]string{peak: "Peak of ", peakTime: "Time of the peak of ", least: "Least of ", total: "Total of "}[s] + v.Label
	switch s {
	case peakTime:
		out.Units, out.Min, out.Max = clock.Units, clock.Start, clock.Stop
	case total:
		out.Units, out.Min, out.Max = "", unbounded.low, unbounded.high
	}
	return &out
}

// readings are the numbers that are taken from each run: the outcomes, and then the points.
type readings struct {
	outcomes []outcomeOf
	points   []pointOf // in the order of time
	last     float64   // the time at which the runs end
	burnIn   *float64
}

type outcomeOf struct {
	slot int
	summary
}

type pointOf struct {
	slot int
	time float64
}

// watcher takes the readings from some runs, which share a clock.
type watcher struct {
	readings
	clock draft.Clock
	// out and peaks are by reading, and then by run.
	out, peaks [][]float64
	// A summary covers the steps from first to lastStep, and a mean those from firstOfMean.
	first, firstOfMean, lastStep int
	pointsDone                   int
}

func (r readings) watch(clock draft.Clock, out [][]float64) *watcher {
	w := &watcher{readings: r, clock: clock, out: out, peaks: make([][]float64, len(r.outcomes))}
	w.lastStep, _ = clock.StepAt(r.last)
	w.firstOfMean = w.lastStep
	if r.burnIn != nil {
		w.first = sort.Search(w.lastStep, func(step int) bool { return clock.Time(step) >= *r.burnIn })
		w.firstOfMean = sort.Search(w.lastStep, func(step int) bool { return clock.Time(step) > *r.burnIn })
	}
	for i := range r.outcomes {
		clear(out[i])
	}
	return w
}

// visit takes each step in turn. values gives those of a variable, by run.
func (w *watcher) visit(step int, values func(slot int) []float64) {
	for ; w.pointsDone < len(w.points); w.pointsDone++ {
		p := w.points[w.pointsDone]
		if at, _ := w.clock.StepAt(p.time); at > step {
			break
		}
		copy(w.out[len(w.outcomes)+w.pointsDone], values(p.slot))
	}
	if w.first <= step && step <= w.lastStep {
		for i, o := range w.outcomes {
			w.add(i, step, values(o.slot))
		}
	}
}

func (w *watcher) add(outcome, step int, values []float64) {
	out := w.out[outcome]
	switch kind := w.outcomes[outcome].summary; {
	case kind == final && step >= w.firstOfMean:
		floats.Add(out, values)
		if step == w.lastStep {
			floats.Div(out, slices.Repeat([]float64{float64(1 + step - w.firstOfMean)}, len(out)))
		}
	case kind == total:
		floats.AddScaled(out, w.clock.Weight(step, w.first, w.lastStep), values)
		if step == w.lastStep {
			floats.Scale(w.clock.DT, out)
		}
	case kind == peak || kind == least:
		for i, x := range values {
			if step == w.first || kind == peak && x > out[i] || kind == least && x < out[i] {
				out[i] = x
			}
		}
	case kind == peakTime:
		if step == w.first {
			w.peaks[outcome] = make([]float64, len(values))
		}
		peaks, time := w.peaks[outcome], w.clock.Time(step)
		for i, x := range values {
			if step == w.first || x-peaks[i] > chart.SameEnough*math.Abs(peaks[i]) {
				peaks[i], out[i] = x, time
			}
		}
	}
}

// trials runs a plain model with other values of some inputs. If it draws random
// numbers, the last of them is the seed.
type trials struct {
	model *plain.Model
	names []string     // of the inputs, without the seed
	lanes *plain.Lanes // nil if the runs have to be made in turn
}

func newTrials(m *plain.Model, names []string) *trials {
	t := &trials{model: m, names: names}
	var slots []int
	for _, name := range names {
		v, err := m.Input(name)
		if err != nil { // DT, or a point of a graph
			return t
		}
		slots = append(slots, v.Slot)
	}
	if m.Seed != system.None {
		slots = append(slots, m.Seed)
	}
	t.lanes = m.NewLanes(slots)
	return t
}

// width is how many runs are best made by one call of run.
func (t *trials) width() int {
	if t.lanes == nil {
		return 1
	}
	return t.lanes.Most
}

// with gives the model with a value for each name.
func (t *trials) with(values []float64) (*plain.Model, error) {
	inputs := map[string]float64{}
	for i, name := range t.names {
		inputs[name] = values[i]
	}
	return t.model.WithSettings(inputs)
}

// run fills in out, by reading and then by run, from values by input and then by
// run. These must be within their ranges. It gives each run's failure, or nil.
func (t *trials) run(ctx context.Context, r readings, values, out [][]float64) []error {
	errs := make([]error, len(values[0]))
	var failed []bool
	if t.lanes != nil && len(errs) >= plain.FewestLanes {
		w := r.watch(t.model.Clock, out)
		failed, _ = t.lanes.Each(ctx, values, w.lastStep, func(step int, values [][]float64) {
			w.visit(step, func(slot int) []float64 { return values[slot] })
		})
	}
	// Only a single run can say why it fails, or have other equations.
	for run := range errs {
		if errs[run] = ctx.Err(); errs[run] == nil && (failed == nil || failed[run]) {
			errs[run] = t.runOne(ctx, r, column(values, run), part(out, run, run+1))
		}
	}
	return errs
}

func (t *trials) runOne(ctx context.Context, r readings, values []float64, out [][]float64) error {
	m, err := t.with(values)
	if err == nil && len(values) > len(t.names) {
		m, err = m.WithSeed(int(values[len(t.names)]))
	}
	if err != nil {
		return err
	}
	if m.Clock.Start != t.model.Clock.Start || m.Clock.Stop != t.model.Clock.Stop {
		return errors.New("it has another start or stop than the other runs")
	}
	w := r.watch(m.Clock, out)
	if m.Clock.Steps() < w.lastStep {
		return fmt.Errorf("the run ends before time %s; choose a stop time that every DT reaches", expr.Format(r.last))
	}
	run, err := m.Begin()
	for ; err == nil; err = cmp.Or(ctx.Err(), run.Advance()) {
		w.visit(run.Step(), func(slot int) []float64 { return run.Values[slot : slot+1] })
		if run.Step() == w.lastStep {
			break
		}
	}
	return err
}

// column gives one run's values in a table.
func column(table [][]float64, run int) []float64 {
	values := make([]float64, len(table))
	for i, row := range table {
		values[i] = row[run]
	}
	return values
}

// part gives some runs of a table, without a copy.
func part(table [][]float64, from, to int) [][]float64 {
	rows := make([][]float64, len(table))
	for i, row := range table {
		rows[i] = row[from:to]
	}
	return rows
}
