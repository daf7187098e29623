package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
)

const (
	// involved is the least weight with which a constant takes part in a mix that has no effect.
	involved = 1e-3
	// entangled is the correlation past which two constants can hardly be told apart.
	entangled = 0.99
)

func (r *Result) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

// judge gives the constants their values and intervals, and the result its warnings.
func (p *problem) judge(r *Result, best trial, ends []trial) {
	t := p.tangentAt(best)
	if !r.Converged {
		r.warn("The search has not converged: the error was still falling when it stopped. Give the constants bounds, or fit fewer.")
	} else if !p.isAsLow(best.sum, best.sum-t.gain()) {
		r.warn("The best fit lies at a corner or a jump of the model, such as an IF makes, so the intervals are rough.")
	}
	for i, x := range best.x {
		c := &r.Constants[i]
		c.Value, c.IsOnBound, c.IsUndetermined = x, x == c.Least || x == c.Most, slices.Contains(t.idle, i)
		switch {
		case c.IsUndetermined:
			r.warn("A small change of %s does not change the observed variables, so it has no interval. "+
				"Either the data does not settle it, or it acts in whole steps of DT, as the time of a delay or a conveyor does.", c.Label)
		case c.IsOnBound:
			r.warn("%s sits on its bound, %s, so it has no interval, and the others' take it as fixed. Widen its bounds, or look for a fault in the model.",
				c.Label, expr.Brief(x))
		}
	}
	if p.model.Seed != system.None {
		r.warn("The model draws random numbers, and is fitted with the draws of one seed, so the values and intervals hold for that seed alone.")
	}
	r.markMixes(t)
	p.addIntervals(r, best, t)
	r.Starts = len(ends)
	var other []string
	for _, end := range ends {
		if !p.isAsLow(end.sum, best.sum*(1+1000*settled)) {
			continue
		}
		if r.Reached++; other == nil && p.isAsLow(end.sum, best.sum) {
			other = r.apartFrom(end.x)
		}
	}
	r.Reached = max(r.Reached, 1) // finish has gone further than any
	if other != nil {
		r.warn("Other values fit as well: %s.", strings.Join(other, ", "))
	}
	p.warnOfPatterns(r, best, t)
}

// apartFrom names the values that are far from the fitted ones, which have intervals.
func (r *Result) apartFrom(x []float64) (settings []string) {
	for i, c := range r.Constants {
		if math.Abs(x[i]-c.Value) > c.Error+math.Abs(c.Value)/100 {
			settings = append(settings, c.Label+" = "+expr.Brief(x[i]))
		}
	}
	return settings
}

// markMixes finds the groups of constants in which one's change can undo another's.
func (r *Result) markMixes(t *tangent) {
	// This is an entry of the projection onto the mixes that have no effect.
	shared := func(a, b int) float64 { return dot(t.v.RawRowView(a)[len(t.s):], t.v.RawRowView(b)[len(t.s):]) }
	for j, i := range t.free {
		if r.Constants[i].IsUndetermined || shared(j, j) < square(involved) {
			continue
		}
		var names []string
		for k, other := range t.free {
			if math.Abs(shared(j, k)) >= involved*math.Sqrt(shared(j, j)) || k == j {
				r.Constants[other].IsUndetermined = true
				names = append(names, r.Constants[other].Label)
			}
		}
		r.warn("The data cannot tell %s apart: a change in one can be undone by another, so these values are only one of many that fit as well. Leave one of them out of the fit.",
			message.List(names, "and"))
	}
}

// addIntervals takes the errors to be independent, with one variance for each observed variable. With
// one variable, the covariance is the usual s² (J'J)⁻¹, and the intervals are from Student's t.
func (p *problem) addIntervals(r *Result, best trial, t *tangent) {
	if len(t.s) == 0 {
		return
	}
	rank := len(t.s)
	squares, freedom := make([]float64, len(p.scales)), make([]float64, len(p.scales))
	for n, at := range p.points {
		squares[at.series] += square(best.errors[n])
		freedom[at.series] += 1 - sumOfSquares(t.u.RawRowView(n)[:rank])
	}
	// A variable with too few points to show its own variance takes that of all.
	for k := range freedom {
		if freedom[k] < 1 {
			squares[k], freedom[k] = best.sum, float64(len(p.points)-rank)
		}
	}
	// effects has how far each observation's usual error moves each constant.
	var effects, inverse mat.Dense
	inverse.Apply(func(j, k int, v float64) float64 { return v / t.s[k] / t.lengths[j] }, t.v.Slice(0, len(t.free), 0, rank))
	effects.Mul(&inverse, t.u.Slice(0, len(p.points), 0, rank).T())
	effects.Apply(func(_, n int, x float64) float64 {
		return x * math.Sqrt(squares[p.points[n].series]/freedom[p.points[n].series])
	}, &effects)
	for j, i := range t.free {
		c, parts := &r.Constants[i], make([]float64, len(p.scales))
		if c.IsUndetermined || c.IsOnBound {
			continue
		}
		for n, at := range p.points {
			parts[at.series] += square(effects.At(j, n))
		}
		variance, spread := sumOfSquares(effects.RawRowView(j)), 0.0
		c.Error, c.Low, c.High = math.Sqrt(variance), c.Value, c.Value
		for k, part := range parts {
			spread += square(part/variance) / freedom[k] // after Welch and Satterthwaite
		}
		if variance > 0 && expr.Finite(spread) {
			reach := c.Error * distuv.StudentsT{Sigma: 1, Nu: 1 / spread}.Quantile(0.975)
			c.Low, c.High = c.clip(c.Value-reach), c.clip(c.Value+reach)
		}
	}
	r.warnOfEntangled(t, &effects)
}

func (r *Result) warnOfEntangled(t *tangent, effects *mat.Dense) {
	var pairs []string
	for j, i := range t.free {
		for k, other := range t.free[:j] {
			a, b := r.Constants[other], r.Constants[i]
			if math.Abs(dot(effects.RawRowView(j), effects.RawRowView(k))) > entangled*a.Error*b.Error {
				pairs = append(pairs, a.Label+" from "+b.Label)
			}
		}
	}
	if pairs != nil {
		r.warn("The data can hardly tell %s: their estimates are correlated by over %v.", message.Some(pairs, 3), entangled)
	}
}

// warnOfPatterns looks for errors that follow one another, as those of a wrong structure or of a running total do.
func (p *problem) warnOfPatterns(r *Result, best trial, t *tangent) {
	errors, slopes := make([][]float64, len(p.scales)), make([][]float64, len(p.scales))
	for n, at := range p.points {
		errors[at.series] = append(errors[at.series], best.errors[n])
		if len(t.s) > 0 {
			slopes[at.series] = append(slopes[at.series], t.u.RawRowView(n)[:len(t.s)]...)
		}
	}
	var names []string
	for k, e := range errors {
		if len(e) < 10+len(t.s) {
			continue
		}
		e = unexplained(e, slopes[k])
		// Independent errors pass this about once in 200 fits.
		if !p.isAsLow(sumOfSquares(e), 0) && dot(e[1:], e[:len(e)-1])/sumOfSquares(e) > max(0.3, 2.6/math.Sqrt(float64(len(e)))) {
			names = append(names, p.model.Vars[p.model.Observed[k].Slot].Name)
		}
	}
	if names != nil {
		r.warn("The errors of %s run in streaks above and below the data, so the intervals are likely too narrow, and the model may lack something.", message.Some(names, 5))
	}
}

// unexplained takes out of one variable's errors what a change of the constants could, since
// the noise of the other variables causes that. slopes has a row for each error.
func unexplained(errors, slopes []float64) []float64 {
	var svd mat.SVD
	if slopes == nil || !svd.Factorize(mat.NewDense(len(errors), len(slopes)/len(errors), slopes), mat.SVDThinU) {
		return errors
	}
	var u mat.Dense
	svd.UTo(&u)
	for k := range svd.Rank(flat) {
		direction := mat.Col(nil, k, &u)
		floats.AddScaled(errors, -dot(direction, errors), direction)
	}
	return errors
}
