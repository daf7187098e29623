package fit

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain"
)

const (
	// nudge is the relative step of a central difference: about the cube root of a double's precision.
	nudge = 6e-6
	// noEffect is the relative change in the run below which a nudge has met only rounding.
	noEffect = 1e-12
	// flat is the relative singular value below which a mix of the constants has no effect.
	flat = 1e-7
)

// problem is the model's errors as a function of some constants. It is safe for concurrent use.
type problem struct {
	ctx       context.Context
	model     *plain.Model
	constants []Constant
	points    []point
	scales    []float64 // by series
	size      float64   // the sum of the squares of the scaled observations
}

// trial is some values of the constants, with the scaled error at each point. Its sum is +Inf if the run fails.
type trial struct {
	x, errors []float64
	sum       float64
	failure   error
}

func (p *problem) with(x []float64) (*plain.Model, error) {
	inputs := map[string]float64{}
	for i, c := range p.constants {
		inputs[c.Name] = x[i]
	}
	return p.model.Changed(plain.Changes{Inputs: inputs})
}

// try moves the values within their bounds, and runs the model.
func (p *problem) try(x []float64) trial {
	t := trial{x: slices.Clone(x), sum: math.Inf(1)}
	for i, c := range p.constants {
		t.x[i] = c.clip(x[i])
	}
	m, err := p.with(t.x)
	if err == nil && m.Clock != p.model.Clock {
		err = errors.New("the constants that are fitted change the times of the run")
	}
	if err == nil {
		t.errors, err = sample(p.ctx, m, p.points)
	}
	if t.failure = err; err != nil {
		return t
	}
	for i, at := range p.points {
		t.errors[i] = (t.errors[i] - at.observed) / p.scales[at.series]
	}
	if sum := sumOfSquares(t.errors); expr.Finite(sum) {
		t.sum = sum
	}
	return t
}

// slope gives that of each error against one constant, or nil if that has no effect.
func (p *problem) slope(at trial, i int) []float64 {
	sides := [2]trial{at, at}
	for side, sign := range []float64{-1, 1} {
		x := slices.Clone(at.x)
		x[i] += sign * nudge * p.constants[i].size(x[i])
		if t := p.try(x); expr.Finite(t.sum) {
			sides[side] = t
		}
	}
	slopes := make([]float64, len(at.errors))
	for n := range slopes {
		slopes[n] = sides[1].errors[n] - sides[0].errors[n]
	}
	if sumOfSquares(slopes) <= square(noEffect)*(p.size+at.sum) {
		return nil
	}
	for n := range slopes {
		slopes[n] /= sides[1].x[i] - sides[0].x[i]
	}
	return slopes
}

// tangent is the problem made linear at a trial. The slopes of the free constants,
// each divided by its length, are the columns of U S V'.
type tangent struct {
	// free has the constants that have an effect, and are not held at a bound. idle has those with no effect.
	free, idle []int
	lengths    []float64
	u, v       mat.Dense
	s          []float64 // without the flat ones
	along      []float64 // U' times the errors, for each of s
}

func (p *problem) tangentAt(at trial) *tangent {
	t := &tangent{}
	var columns []float64
	for i, c := range p.constants {
		slopes := p.slope(at, i)
		if slopes == nil {
			t.idle = append(t.idle, i)
			continue
		}
		rise, length := dot(slopes, at.errors), math.Sqrt(sumOfSquares(slopes))
		if at.x[i] == c.Least && rise > 0 || at.x[i] == c.Most && rise < 0 || !expr.Finite(length) {
			continue
		}
		t.free, t.lengths = append(t.free, i), append(t.lengths, length)
		for _, slope := range slopes {
			columns = append(columns, slope/length)
		}
	}
	var svd mat.SVD
	if t.free == nil || !svd.Factorize(mat.NewDense(len(t.free), len(at.errors), columns).T(), mat.SVDThin) {
		return &tangent{idle: t.idle}
	}
	svd.UTo(&t.u)
	svd.VTo(&t.v)
	t.s = svd.Values(nil)[:svd.Rank(flat)]
	for k := range t.s {
		t.along = append(t.along, dot(mat.Col(nil, k, &t.u), at.errors))
	}
	return t
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}

// gain is how far the sum of squares would fall if the problem were linear.
func (t *tangent) gain() float64 { return sumOfSquares(t.along) }

// step goes from x toward the least of the linear problem. More damping makes it shorter, and more nearly downhill.
func (t *tangent) step(x []float64, damping float64) []float64 {
	x = slices.Clone(x)
	for j, i := range t.free {
		for k, s := range t.s {
			x[i] -= t.v.At(j, k) * t.along[k] * s / (square(s) + damping) / t.lengths[j]
		}
	}
	return x
}

// descend is the method of Levenberg and Marquardt, which gonum lacks. It stops when less than a
// share of the sum is left to gain, or no step gains any, and reports false if it runs out of steps.
func (p *problem) descend(at trial, steps int, share float64) (_ trial, hasStopped bool) {
	const leastDamping, mostDamping = 1e-16, 1e8
	damping := 0.01
	for range steps {
		t := p.tangentAt(at)
		if t.gain() <= share*at.sum {
			return at, true
		}
		next := p.try(t.step(at.x, damping))
		for next.sum >= at.sum {
			if damping *= 4; damping > mostDamping {
				return at, true
			}
			next = p.try(t.step(at.x, damping))
		}
		at, damping = next, max(damping/5, leastDamping)
	}
	return at, false
}

// probe looks around without slopes, which say nothing at a corner or across a jump.
func (p *problem) probe(from trial) trial {
	best := from
	cost := func(offsets []float64) float64 {
		x := slices.Clone(from.x)
		for i, c := range p.constants {
			x[i] += offsets[i] * min(c.size(from.x[i]), c.Most-c.Least)
		}
		t := p.try(x)
		if t.sum < best.sum {
			best = t
		}
		return t.sum
	}
	settings := &optimize.Settings{FuncEvaluations: 200 * len(from.x), Converger: &optimize.FunctionConverge{Relative: 1e-9, Iterations: 20 * len(from.x)}}
	// cost has kept the best, however the search ends.
	_, _ = optimize.Minimize(optimize.Problem{Func: cost}, make([]float64, len(from.x)), settings, &optimize.NelderMead{SimplexSize: 0.2})
	return best
}

// scan tries many values for each constant that has no slope, since one such as a delay's time acts in steps.
func (p *problem) scan(best trial, idle []int) trial {
	for _, i := range idle {
		for _, guess := range p.guesses() {
			x := slices.Clone(best.x)
			x[i] = guess[i]
			if t := p.try(x); !p.isAsLow(best.sum, t.sum) && t.sum < best.sum {
				best = t
			}
		}
	}
	return best
}
