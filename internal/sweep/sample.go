package sweep

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/system"
)

const failuresListed = 3

// Sample is what a study found. Its statistics are of the runs that did not fail.
type Sample struct {
	*Study
	// Warnings tell of too few runs, and of those that failed. Details name the first of those.
	Warnings, Details []message.Text
	// Values are by input, with any seeds last, and Results by outcome. Both are then by run.
	Values, Results [][]float64
	// Failures are by run, and nil for one that did not fail.
	Failures []error
	// Summaries have the mean and the percentiles of each outcome.
	Summaries []Estimate

	// Follow sets the rest. Bands are by variable in Banded, and then by time in Times.
	Bands  [][]Estimate
	Banded []*system.Var
	Times  []float64
	// Correlations are Spearman's, by outcome and then by input. They are 0 for one that is flat.
	Correlations [][]float64
	flat         []bool // by outcome: whether it is the same in every run
	drawn        []int  // the outcomes that get charts
}

// Run makes all the runs, as Plan.Run does.
func (s *Study) Run(ctx context.Context, workers int, progress func(done, total int)) (*Sample, error) {
	runs := s.plan.runs
	r := &Sample{Study: s, Values: s.sample(), Results: plain.NewTable(len(s.Outcomes), runs), Failures: make([]error, runs)}
	readings := s.model.outcomes(s.Outcomes)
	err := s.plan.newCrew(workers, runs, progress).share(ctx, runs, func(from, to int) error {
		copy(r.Failures[from:], s.model.trials.run(ctx, readings, part(r.Values, from, to), part(r.Results, from, to)))
		return nil
	})
	if err := cmp.Or(err, r.reportFailures()); err != nil {
		return nil, err
	}
	r.Warnings = append(r.Warnings, fewRuns(runs)...)
	for _, values := range r.Results {
		r.Summaries = append(r.Summaries, statisticsOf(r.sound(values)))
	}
	return r, nil
}

// sound gives the values of the runs that did not fail.
func (r *Sample) sound(values []float64) []float64 {
	kept := make([]float64, 0, len(values))
	for run, x := range values {
		if r.Failures[run] == nil {
			kept = append(kept, x)
		}
	}
	return kept
}

// statisticsOf gives a sample's mean and percentiles, and leaves it sorted.
func statisticsOf(sample []float64) Estimate {
	return Estimate{Mean: Round(meanOf(sample)), Percentiles: percentiles(sample)}
}

// reportFailures also counts an outcome that is too large as one. It gives an error if no run is left.
func (r *Sample) reportFailures() error {
	for i, values := range r.Results {
		for run, x := range values {
			if r.Failures[run] == nil && !expr.Finite(x) {
				r.Failures[run] = fmt.Errorf("%s runs into %w", r.Outcomes[i].Name, expr.ErrOverflow)
			}
		}
	}
	failed := 0
	for run, err := range r.Failures {
		if err == nil {
			continue
		}
		if failed++; failed <= failuresListed {
			r.Details = append(r.Details, message.New("run %d, with %s: %v", run+1, r.describe(run), err))
		}
	}
	if failed == len(r.Failures) {
		return fmt.Errorf("every run failed; the first, with %s: %w", r.describe(0), r.Failures[0])
	}
	if failed > 0 {
		const warning = "%s of %s runs failed; every figure is of the others, and so may mislead. A workbook's Runs sheet has each cause"
		r.Warnings = append(r.Warnings, message.New(warning, message.Number(failed), message.Number(len(r.Failures))))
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

// CSV writes the mean and the percentiles of each outcome or, over time, at each time that Follow has given.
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
