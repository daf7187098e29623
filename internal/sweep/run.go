package sweep

import (
	"context"
	"fmt"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
)

// batchRuns is about how many runs' results are held at once.
const batchRuns = 4096

// Result is what a sweep found.
type Result struct {
	*Plan
	// Notes warn of anything that may mislead. The plan has notes of its own.
	Notes     []message.Text
	Estimates [][]Estimate // by point, then by measure or, over time, by time
}

// Run makes all the runs, on at most so many workers. progress, if not nil, is
// told how many are done, by one worker at a time.
func (p *Plan) Run(ctx context.Context, workers int, progress func(done, total int)) (*Result, error) {
	total := p.Points() * p.runs
	c := p.newCrew(workers, total, progress)
	result := &Result{Plan: p}
	if p.HasPercentiles() {
		result.Notes = fewRuns(p.runs)
	}
	var endings [bothWays + 1]int
	for first, points := 0, max(1, min(batchRuns, limit.SweepCurveValues/max(1, len(p.Times)))/p.runs); first < p.Points(); first += points {
		outcomes := make([]outcome, min(points, p.Points()-first)*p.runs)
		err := c.share(ctx, len(outcomes), func(from, to int) error { return p.runSome(ctx, first*p.runs+from, outcomes[from:to]) })
		if err != nil {
			return nil, err
		}
		for _, o := range outcomes {
			endings[o.ending]++
		}
		for runs := range slices.Chunk(outcomes, p.runs) {
			if err := result.add(runs); err != nil {
				return nil, err
			}
		}
	}
	if endings[oneWay] > 0 && endings[bothWays] == 0 {
		result.Notes = append(result.Notes, message.New("%s of %s had not finished changing at generation %.0f; for their final state, use a larger %s",
			message.Number(endings[oneWay]), message.Count(total, "run"), p.last, message.Generations))
	}
	return result, nil
}

// runSome fills in the outcomes of some runs from the first, and gives the earliest failure.
func (p *Plan) runSome(ctx context.Context, first int, outcomes []outcome) error {
	for i, err := range p.model.run(ctx, first, outcomes) {
		switch point, seed := p.locate(first + i); {
		case err == nil:
		case p.Single:
			return fmt.Errorf("at %s: %w", p.Describe(point), err)
		default:
			return fmt.Errorf("at %s, seed %d: %w", p.Describe(point), seed, err)
		}
	}
	return nil
}

// add estimates each measure from the runs at the next point.
func (r *Result) add(runs []outcome) error {
	p := r.Plan
	estimates, sample := make([]Estimate, len(runs[0].measures)), make([]float64, len(runs))
	for m := range estimates {
		v := p.Measures[min(m, len(p.Measures)-1)] // over time there is only one
		for i, run := range runs {
			sample[i] = run.measures[m]
		}
		e := Estimate{Mean: sample[0], Low: sample[0], High: sample[0], Bounded: true}
		if p.random {
			e = estimateMean(sample, p.model.bounds(v))
		}
		if len(runs) > 1 || p.options.BurnIn != nil { // a single value stays as run prints it
			e.Mean, e.Low, e.High = Round(e.Mean), Round(e.Low), Round(e.High)
		}
		if !expr.Finite(e.Mean) || !expr.Finite(e.High-e.Low) {
			return fmt.Errorf("at %s: averaging %s runs into %w", p.Describe(len(r.Estimates)), v.Name, expr.ErrOverflow)
		}
		if p.HasPercentiles() {
			e.Percentiles = percentiles(sample)
		}
		estimates[m] = e
	}
	r.Estimates = append(r.Estimates, estimates)
	return nil
}
