package sweep

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
)

const (
	// bandValues bounds the values over time that are held at once. Past it, the
	// runs are made again for each stretch of time.
	bandValues = 2_500_000
	// Charts get the bands of so many variables, at about so many times.
	mostBands, bandTimes = 6, 400
	failuresListed       = 3
)

// Sample is what a study found. Its statistics are of the runs that did not fail.
type Sample struct {
	*Study
	// Notes tell of the runs that failed. The study has notes of its own.
	Notes []message.Text
	// Values are by input, with any seeds last, and Results by outcome. Both are then by run.
	Values, Results [][]float64
	// Failures are by run, and nil for one that did not fail.
	Failures []error
	// Summaries have the mean and the percentiles of each outcome.
	Summaries []Estimate
	// Bands have those of each variable in Banded, at each of the Times.
	Bands  [][]Estimate
	Banded []*system.Var
	Times  []float64
}

// Run makes all the runs, as Plan.Run does. For charts, it also follows the
// variables of the first outcomes over time.
func (s *Study) Run(ctx context.Context, workers int, forCharts bool, progress func(done, total int)) (*Sample, error) {
	p := s.plan
	r := &Sample{Study: s, Values: s.sample(), Results: newTable(len(s.Outcomes), p.runs), Failures: make([]error, p.runs)}
	points := r.chooseBands(forCharts)
	held := newTable(min(len(points), max(1, bandValues/p.runs)), p.runs)
	passes := max(1, (len(points)+len(held)-1)/max(1, len(held)))
	c := p.newCrew(workers, passes*p.runs, progress)
	readings, results := s.model.outcomes(s.Outcomes), r.Results
	for first := 0; first == 0 || first < len(points); first += max(1, len(held)) {
		readings.points = points[first:min(first+len(held), len(points))]
		out := slices.Concat(results, held)
		if err := c.share(ctx, p.runs, func(from, to int) error {
			errs := s.model.trials.run(ctx, readings, part(r.Values, from, to), part(out, from, to))
			if first == 0 {
				copy(r.Failures[from:], errs)
			}
			return nil
		}); err != nil {
			return nil, err
		}
		if first == 0 {
			if err := r.summarize(); err != nil {
				return nil, err
			}
		}
		if err := c.each(ctx, len(readings.points), func(i int) error {
			r.Bands[(first+i)%len(r.Banded)][(first+i)/len(r.Banded)] = summarize(r.keepSound(held[i]))
			return nil
		}); err != nil {
			return nil, err
		}
		readings.outcomes, results = nil, nil
	}
	return r, nil
}

// chooseBands gives the points that they need, in the order of time.
func (r *Sample) chooseBands(forCharts bool) (points []pointOf) {
	p, clock := r.plan, r.model.Clock
	for _, outcome := range r.Outcomes {
		v := r.model.Vars[outcome.Slot]
		if wanted := forCharts || p.OverTime() && r.Banded == nil; wanted && len(r.Banded) < mostBands && !slices.Contains(r.Banded, v) {
			r.Banded = append(r.Banded, v)
		}
	}
	r.Times = p.Times
	if r.Times == nil {
		for _, step := range Spread(clock.Steps()+1, bandTimes+1) {
			r.Times = append(r.Times, clock.Time(step))
		}
	}
	for range r.Banded {
		r.Bands = append(r.Bands, make([]Estimate, len(r.Times)))
	}
	for _, time := range r.Times {
		for _, v := range r.Banded {
			points = append(points, pointOf{v.Slot, time})
		}
	}
	return points
}

// keepSound drops the values of the runs that failed, in place.
func (r *Sample) keepSound(values []float64) []float64 {
	kept := values[:0]
	for run, x := range values {
		if r.Failures[run] == nil {
			kept = append(kept, x)
		}
	}
	return kept
}

// summarize sorts a sample.
func summarize(sample []float64) Estimate {
	return Estimate{Mean: Round(meanOf(sample)), Percentiles: percentiles(sample)}
}

// summarize reports the runs that failed, and gives the statistics of the others.
func (r *Sample) summarize() error {
	var failed []int
	for run := range r.Failures {
		for i := 0; i < len(r.Results) && r.Failures[run] == nil; i++ {
			if !expr.Finite(r.Results[i][run]) {
				r.Failures[run] = fmt.Errorf("%s runs into %w", r.Outcomes[i].Name, expr.ErrOverflow)
			}
		}
		if r.Failures[run] != nil {
			failed = append(failed, run)
		}
	}
	if len(failed) == len(r.Failures) {
		return fmt.Errorf("every run failed; the first, with %s: %w", r.describe(0), r.Failures[0])
	}
	if failed != nil {
		const note = "%s of %s runs failed, and are left out of every figure, so the true range is wider; a workbook's Runs sheet lists them all"
		r.Notes = append(r.Notes, message.New(note, message.Number(len(failed)), message.Number(len(r.Failures))))
	}
	for _, run := range failed[:min(len(failed), failuresListed)] {
		r.Notes = append(r.Notes, message.New("run %d, with %s: %v", run+1, r.describe(run), r.Failures[run]))
	}
	for _, values := range r.Results {
		r.Summaries = append(r.Summaries, summarize(r.sound(values)))
	}
	return nil
}

// ValueNames names the Values.
func (r *Sample) ValueNames() []string { return append(slices.Clip(r.Inputs), "seed")[:len(r.Values)] }

func (r *Sample) describe(run int) string {
	var settings []string
	for i, name := range r.ValueNames() {
		settings = append(settings, name+"="+expr.Format(r.Values[i][run]))
	}
	return strings.Join(settings, ", ")
}

// RunArguments gives those of the command that exports one of the runs.
func (r *Sample) RunArguments(run int) []string {
	words := []string{"export"}
	for pair := range slices.Chunk(r.plan.sharedFlags(), 2) {
		if pair[0] != message.Seed.String() {
			words = append(words, pair...)
		}
	}
	for i, name := range r.Inputs {
		words = append(words, message.Set.String(), name+"="+expr.Format(r.Values[i][run]))
	}
	if r.plan.random {
		words = append(words, message.Seed.String(), expr.Format(r.Values[len(r.Inputs)][run]))
	}
	return append(words, message.Output.String(), fmt.Sprintf("run%d.xlsx", run+1))
}

// Numbers gives the mean and then the percentiles.
func (e Estimate) Numbers() []float64 { return append([]float64{e.Mean}, e.Percentiles...) }

// CSV writes the mean and the percentiles of each outcome or, over time, at each time.
func (r *Sample) CSV(w io.Writer) error {
	rows := [][]string{append([]string{"variable", "mean"}, PercentileNames...)}
	if r.plan.OverTime() {
		rows[0][0] = "time"
		for i, time := range r.Times {
			rows = append(rows, append(formatAll(time), formatAll(r.Bands[0][i].Numbers()...)...))
		}
	} else {
		for i, v := range r.Outcomes {
			rows = append(rows, append([]string{message.CSVText(v.Name)}, formatAll(r.Summaries[i].Numbers()...)...))
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
