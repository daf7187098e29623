package sweep

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/message"
)

// upperTail is the quantile at the top of a 95% interval.
const upperTail = 0.975

// Estimate is a mean and, if Bounded, its 95% confidence interval.
type Estimate struct {
	Mean, Low, High float64
	Bounded         bool
	// Percentiles are those of the runs, if they were asked for.
	Percentiles []float64
}

// PercentileNames head the columns of the percentiles that are given.
var PercentileNames = []string{"p5", "p25", "p50", "p75", "p95"}

// fewRuns warns that the outer percentiles of so many runs are rough, if they are.
func fewRuns(runs int) []message.Text {
	const enough = 100
	if runs >= enough {
		return nil
	}
	return []message.Text{message.New("with only %d runs the 5th and 95th percentiles are rough; use %s or more",
		runs, message.Runs.Is(strconv.Itoa(enough)))}
}

// percentiles sorts a sample. It goes between two runs as a spreadsheet's PERCENTILE does.
func percentiles(sample []float64) (values []float64) {
	slices.Sort(sample)
	for _, p := range []float64{0.05, 0.25, 0.5, 0.75, 0.95} {
		values = append(values, Round(stat.Quantile(p, stat.Linear, sample, nil)))
	}
	return values
}

// meanOf does without gonum, whose sums depend on the processor and on where the slice lies in memory.
func meanOf(sample []float64) float64 {
	return min(max(sim.Sum(sample)/float64(len(sample)), slices.Min(sample)), slices.Max(sample))
}

// Round rounds to 13 digits, which drops the rounding errors of binary arithmetic.
func Round(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 13, 64), 64)
	return x + 0 // not minus zero
}

// estimateMean gives Student's interval, mean ± t·s/√n, cut off at the ends
// of what is possible. For a yes-or-no measure that would shrink to a point when
// all runs agree, so such a measure gets Wilson's score interval instead.
func estimateMean(sample []float64, possible bounds) Estimate {
	n, mean := float64(len(sample)), meanOf(sample)
	if len(sample) == 1 {
		return Estimate{Mean: mean}
	}
	if possible.isYesNo() && !slices.ContainsFunc(sample, func(x float64) bool { return x != 0 && x != 1 }) {
		z := mathext.NormalQuantile(upperTail)
		k := z * z / n
		center, margin := (mean+k/2)/(1+k), z*math.Sqrt((float64(mean*(1-mean))+k/4)/n)/(1+k)
		e := Estimate{Mean: mean, Low: center - margin, High: center + margin, Bounded: true}
		switch mean { // the formula gives these ends only to within a rounding error
		case 0:
			e.Low = 0
		case 1:
			e.High = 1
		}
		return e
	}
	squares := 0.0
	for _, x := range sample {
		squares += float64((x - mean) * (x - mean))
	}
	margin := float64(distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(upperTail) * math.Sqrt(squares/(n-1)/n))
	if slices.Min(sample) < possible.low || slices.Max(sample) > possible.high { // a stock has passed its min or max
		possible = unbounded
	}
	return Estimate{Mean: mean, Low: max(mean-margin, possible.low), High: min(mean+margin, possible.high), Bounded: true}
}
