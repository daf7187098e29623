// Package fit holds a plain model's run against its observations, and finds the
// constants that bring the two closest, by least squares. It knows no file format
// and no spreadsheet.
package fit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
)

const (
	// starts is how many searches are made. Each takes firstSteps at most, and then the best goes on.
	starts, firstSteps, lastSteps = 8, 40, 400
	// settled is the share of the sum of squares that is not worth gaining.
	settled = 1e-6
)

// Result is a fit. With no Constants it is only a score.
type Result struct {
	Constants []Constant
	// Before is nil if the model's own values do not run.
	Before, After *Score
	Converged     bool
	// Starts counts the searches, and Reached those that came as low as the best.
	Starts, Reached int
	// Warnings are sentences on what cannot be trusted.
	Warnings []string
}

// Values gives the fitted ones, by name.
func (r *Result) Values() map[string]float64 {
	values := map[string]float64{}
	for _, c := range r.Constants {
		values[c.Name] = c.Value
	}
	return values
}

// Model fits some constants, each given as NAME or NAME=LEAST:MOST. progress counts
// the searches, from several goroutines, and may be nil.
func Model(ctx context.Context, m *plain.Model, vary []string, progress func(done, total int)) (r *Result, err error) {
	p := &problem{ctx: ctx, model: m, points: pointsOf(m), scales: scales(m)}
	if p.constants, err = readConstants(m, vary); err != nil {
		return nil, err
	}
	switch n := len(p.points); {
	case m.Observed == nil:
		return nil, message.Errorf("there are no observations of %s; give a table of them with %s", m.Name, message.Data)
	case n == 0:
		return nil, message.Errorf("no observation lies within the run (%s); change the times in the data, or %s and %s", m.Clock, message.Start, message.Stop)
	case n <= len(vary):
		return nil, fmt.Errorf("%s within the run cannot settle %s; it takes more observations than constants", message.Count(n, "observation"), message.Count(len(vary), "constant"))
	}
	r = &Result{Constants: p.constants, Converged: true}
	if r.Before, err = Measure(ctx, m); len(vary) == 0 {
		r.After = r.Before
		return r, err
	}
	for _, at := range p.points {
		p.size += square(at.observed / p.scales[at.series])
	}
	ends, err := p.search(progress)
	if err != nil {
		return nil, err
	}
	best := p.best(ends)
	best, r.Converged = p.finish(best)
	fitted, err := p.with(best.x)
	if err == nil {
		r.After, err = Measure(ctx, fitted)
	}
	if err != nil {
		return nil, err
	}
	p.judge(r, best, ends)
	return r, ctx.Err()
}

// search gives the trial at which each start ends, that of the model's own values first.
func (p *problem) search(progress func(done, total int)) ([]trial, error) {
	var done atomic.Int64
	report := func(more int64) {
		if progress != nil {
			progress(int(done.Add(more)), starts+1)
		}
	}
	report(0)
	guesses := p.guesses()
	trials := make([]trial, len(guesses))
	inParallel(len(guesses), func(i int) { trials[i] = p.try(guesses[i]) })
	failure := cmp.Or(p.ctx.Err(), trials[0].failure, expr.ErrOverflow)
	slices.SortStableFunc(trials[1:], func(a, b trial) int { return cmp.Compare(a.sum, b.sum) })
	trials = slices.DeleteFunc(trials, func(t trial) bool { return !expr.Finite(t.sum) })
	if len(trials) == 0 {
		return nil, fmt.Errorf("the run fails with all the values that were tried; with the first, %w", failure)
	}
	// The very best guesses often lie on one plateau, so later starts are ever further down the list.
	ranked := trials
	trials = nil
	for _, rank := range [starts]int{0, 1, 2, 4, 7, 12, 20, 33} {
		if rank < len(ranked) {
			trials = append(trials, ranked[rank])
		}
	}
	inParallel(len(trials), func(i int) {
		trials[i], _ = p.descend(trials[i], firstSteps, settled/100)
		report(1)
	})
	return trials, p.ctx.Err()
}

func inParallel(count int, do func(i int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() error { do(i); return nil })
	}
	_ = group.Wait() // none fails
}

// guesses gives the model's own values, and then a seeded sample. Half of that is within a factor of 10
// of them. The rest is across the bounds, or for want of those within a factor of 1,000.
func (p *problem) guesses() [][]float64 {
	random, all := rand.New(rand.NewPCG(1, 1)), make([][]float64, 40+20*len(p.constants))
	for _, c := range p.constants {
		own := c.clip(c.Before)
		for n, place := range random.Perm(len(all)) {
			share := (float64(place) + 0.5) / float64(len(all))
			x, decades := own, []float64{1, 3}[n%2]
			switch {
			case n == 0:
			case expr.Finite(c.Most-c.Least) && (n%2 == 1 || own == 0):
				x = c.Least + share*(c.Most-c.Least)
			case own == 0: // of either sign, around 1
				x = math.Copysign(math.Pow(10, decades*(4*math.Abs(share-0.5)-1)), share-0.5)
			default:
				x = own * math.Pow(10, decades*(2*share-1))
			}
			all[n] = append(all[n], x)
		}
	}
	return all
}

// isAsLow reports whether a sum of squares is as good as the least.
func (p *problem) isAsLow(sum, least float64) bool {
	const exact = 1e-16
	return sum <= least*(1+settled)+exact*p.size
}

// best takes the first of equals, so that constants which cannot be told apart stay near their own values.
func (p *problem) best(ends []trial) trial {
	least := slices.MinFunc(ends, func(a, b trial) int { return cmp.Compare(a.sum, b.sum) })
	return ends[slices.IndexFunc(ends, func(t trial) bool { return p.isAsLow(t.sum, least.sum) })]
}

// finish takes a trial as far down as it goes, and rounds its values to ten digits.
func (p *problem) finish(at trial) (_ trial, hasConverged bool) {
	for rounds := 4; rounds > 0 && !hasConverged; rounds-- {
		var hasStopped bool
		if at, hasStopped = p.descend(at, lastSteps, 1e-18); !hasStopped {
			break
		}
		t := p.tangentAt(at)
		if hasConverged = t.idle == nil && p.isAsLow(at.sum, at.sum-t.gain()); hasConverged {
			break
		}
		next := p.probe(p.scan(at, t.idle))
		if hasConverged = p.isAsLow(at.sum, next.sum); !hasConverged {
			at = next
		}
	}
	rounded := slices.Clone(at.x)
	for i, x := range rounded {
		if c := p.constants[i]; x != c.Least && x != c.Most {
			rounded[i], _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 10, 64), 64)
		}
	}
	if t := p.try(rounded); p.isAsLow(t.sum, at.sum) {
		at = t
	}
	return at, hasConverged
}
