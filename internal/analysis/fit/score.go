package fit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/plain"
)

// Exact is the share of the observations' size below which an error is only rounding, and so has no parts.
const Exact = 1e-9

// Statistics say how well a run matches one variable's observations. One that
// has no meaning, such as the R² of a single point, is NaN.
type Statistics struct {
	Slot int
	// Run has the model's value for each observation, or NaN for one outside the run.
	Run []float64
	// Points counts those within the run.
	Points int
	// RMSE is the root of the mean squared error. MAPE is the mean of |error / observed|,
	// without the observations of 0. R2 is 1 - squared errors / squared deviations of the observations.
	RMSE, MAPE, R2 float64
	// Bias, Variance and Covariance are Theil's shares of the mean squared error.
	Bias, Variance, Covariance float64
	// Scale divides the errors in the sum of squares, and SumOfSquares is this variable's part of that.
	Scale, SumOfSquares float64
}

// Score is how well a run matches all the observations.
type Score struct {
	SumOfSquares float64
	Series       []Statistics // one for each of the model's Observed
}

// Measure runs a model, and holds it against its observations.
func Measure(ctx context.Context, m *plain.Model) (*Score, error) {
	points := pointsOf(m)
	values, err := sample(ctx, m, points)
	if err != nil {
		return nil, err
	}
	s := &Score{}
	for _, o := range m.Observed {
		s.Series = append(s.Series, Statistics{Slot: o.Slot, Run: slices.Repeat([]float64{math.NaN()}, len(o.X))})
	}
	for i, p := range points {
		s.Series[p.series].Run[p.index] = values[i]
	}
	for i, scale := range scales(m) {
		s.Series[i].fill(m.Observed[i].Y, scale)
		s.SumOfSquares += s.Series[i].SumOfSquares
	}
	return s, nil
}

func (s *Statistics) fill(all []float64, scale float64) {
	var run, observed, errors, shares []float64
	for i, y := range all {
		if math.IsNaN(s.Run[i]) {
			continue
		}
		run, observed, errors = append(run, s.Run[i]), append(observed, y), append(errors, s.Run[i]-y)
		if y != 0 {
			shares = append(shares, math.Abs((s.Run[i]-y)/y))
		}
	}
	n, squares := float64(len(errors)), sumOfSquares(errors)
	s.Points, s.Scale, s.SumOfSquares = len(errors), scale, squares/square(scale)
	s.RMSE, s.MAPE = math.Sqrt(squares/n), mean(shares)
	s.R2, s.Bias, s.Variance, s.Covariance = math.NaN(), math.NaN(), math.NaN(), math.NaN()
	if varies(observed) {
		s.R2 = 1 - square(s.RMSE/deviation(observed))
	}
	if squares > square(Exact)*sumOfSquares(observed) {
		s.Bias = square(mean(errors) / s.RMSE)
		s.Variance = square((deviation(run) - deviation(observed)) / s.RMSE)
		s.Covariance = max(0, 1-s.Bias-s.Variance)
	}
}

// scales gives 1 for a single variable. For several it gives each one's standard
// deviation, or its size if it does not vary.
func scales(m *plain.Model) (all []float64) {
	for _, o := range m.Observed {
		var values []float64
		for _, dot := range m.Dots(o.Slot) {
			values = append(values, dot.Y)
		}
		switch {
		case len(m.Observed) == 1 || values == nil:
			all = append(all, 1)
		case varies(values):
			all = append(all, deviation(values))
		default:
			all = append(all, cmp.Or(math.Abs(values[0]), 1))
		}
	}
	return all
}

func varies(values []float64) bool { return len(values) > 0 && slices.Max(values) > slices.Min(values) }

func square(x float64) float64 { return float64(x * x) }

// The sums below do without gonum, whose last digits depend on the processor and on where a slice lies in memory.

func sumOfSquares(values []float64) (sum float64) {
	for _, x := range values {
		sum += square(x)
	}
	return sum
}

func mean(values []float64) (sum float64) {
	for _, x := range values {
		sum += x
	}
	return sum / float64(len(values))
}

func deviation(values []float64) float64 {
	center, sum := mean(values), 0.0
	for _, x := range values {
		sum += square(x - center)
	}
	return math.Sqrt(sum / float64(len(values)))
}

// point is an observation within the run. It lies some fraction of DT after a step.
type point struct {
	series, index, slot, step int
	fraction, observed        float64
}

// pointsOf gives them in the order of their steps.
func pointsOf(m *plain.Model) (points []point) {
	for series, o := range m.Observed {
		for i, time := range o.X {
			if at, within := m.StepOf(time); within {
				points = append(points, point{series, i, o.Slot, int(at), at - math.Floor(at), o.Y[i]})
			}
		}
	}
	slices.SortStableFunc(points, func(a, b point) int { return a.step - b.step })
	return points
}

// sample runs a model to its end, and gives its value at each point, on a straight line between steps.
func sample(ctx context.Context, m *plain.Model, points []point) ([]float64, error) {
	values, begun, done := make([]float64, len(points)), 0, 0
	return values, m.Each(ctx, func(r *plain.Run) error {
		for ; done < begun; done++ {
			p := points[done]
			values[done] += float64(p.fraction * (r.Values[p.slot] - values[done]))
		}
		for ; begun < len(points) && points[begun].step == r.Step(); begun++ {
			values[begun] = r.Values[points[begun].slot]
		}
		return nil
	})
}
