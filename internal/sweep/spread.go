package sweep

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
)

const (
	histogramBars = 20
	tornadoBars   = 10
	// roundingError is the share of a variable's size within which runs count as the same.
	roundingError = 1e-12
)

// ranks gives each value's place in order. Equal values share the mean of their places.
func ranks(values []float64) []float64 {
	sorted, order, out := slices.Clone(values), make([]int, len(values)), make([]float64, len(values))
	floats.Argsort(sorted, order)
	for from, to := 0, 0; from < len(sorted); from = to {
		for to < len(sorted) && sorted[to] == sorted[from] {
			to++
		}
		for _, i := range order[from:to] {
			out[i] = float64(from+to+1) / 2
		}
	}
	return out
}

// chooseCharts finds the correlations, and takes first the outcomes that differ between runs.
// The variable of one that does not may still differ on the way.
func (r *Sample) chooseCharts(ctx context.Context, most int) {
	extents, err := chart.Extents(ctx, r.model.Model, nil)
	if err != nil { // the model fails with its own values, though not with all those of the sample
		clear(extents)
	}
	var inputs [][]float64
	for i := range r.Inputs {
		inputs = append(inputs, ranks(r.sound(r.Values[i])))
	}
	r.Correlations, r.flat = plain.NewTable(len(r.Outcomes), len(inputs)), make([]bool, len(r.Outcomes))
	var varying, flat []int
	for i, v := range r.Outcomes {
		values := r.sound(r.Results[i])
		e := chart.Extent{Low: slices.Min(values), High: slices.Max(values)}
		size := e.Size()
		if r.plan.summaries[v.Name] != peakTime {
			size = max(size, r.throughput(v.Slot, extents))
		}
		if r.flat[i] = e.High-e.Low <= roundingError*size; r.flat[i] {
			flat = append(flat, i)
			continue
		}
		varying = append(varying, i)
		outcome := ranks(values)
		for j, input := range inputs {
			// The sums of ranks are exact, and so the same on every processor.
			if c := stat.Correlation(input, outcome, nil); !math.IsNaN(c) {
				r.Correlations[i][j] = Round(c)
			}
		}
	}
	r.drawn = slices.Concat(varying, flat)[:min(most, len(r.Outcomes))]
}

// throughput is the most that a variable is, or that could have flowed through it. What
// rounding leaves in an empty stock is small only beside that.
func (r *Sample) throughput(slot int, extents []chart.Extent) float64 {
	size, details, clock := extents[slot].Size(), r.model.Details[slot], r.model.Clock
	for _, flow := range slices.Concat(details.Inflows, details.Outflows) {
		size = max(size, extents[flow].Size()*(clock.Stop-clock.Start))
	}
	return size
}

// Charts gives those that Follow has chosen, and says what they leave out.
func (r *Sample) Charts() (all []chart.Spread, leftOut string) {
	banded := map[int]bool{} // by slot
	for _, i := range r.drawn {
		var s chart.Spread
		if slot := r.Outcomes[i].Slot; !banded[slot] {
			s.Bands, banded[slot] = r.bands(slices.Index(r.Banded, r.model.Vars[slot])), true
		}
		if !r.flat[i] {
			s.Histogram, s.Tornado = r.histogram(i), r.tornado(i)
		}
		if !r.flat[i] || s.Bands != nil && !floats.EqualApprox(s.Bands.Percentiles[chart.P5], s.Bands.Percentiles[chart.P95], roundingError) {
			all = append(all, s)
		}
	}
	var same []string
	more := 0
	for i, v := range r.Outcomes {
		if r.flat[i] {
			same = append(same, r.Label(v))
		} else if !slices.Contains(r.drawn, i) {
			more++
		}
	}
	if same != nil {
		leftOut = "The same in every run: " + message.Some(same, 4) + "."
	}
	if more > 0 {
		leftOut += fmt.Sprintf(" Not drawn: %s; choose some with %s.", message.Count(more, "more outcome"), message.Variable)
	}
	return all, strings.TrimSpace(leftOut)
}

func (r *Sample) bands(variable int) *chart.Bands {
	v := r.Banded[variable]
	b := &chart.Bands{Title: v.Label + " over time", Units: v.Units, XTitle: r.plan.TimeAxis}
	for _, i := range Spread(len(r.Times), bandTimes) {
		b.Times = append(b.Times, r.Times[i])
		for j, x := range r.Bands[variable][i].Percentiles {
			b.Percentiles[j] = append(b.Percentiles[j], x)
		}
	}
	return b
}

func (r *Sample) histogram(outcome int) chart.Histogram {
	v, p, values := r.Outcomes[outcome], r.Summaries[outcome].Percentiles, r.sound(r.Results[outcome])
	slices.Sort(values)
	h := chart.Histogram{Title: r.Label(v), Edges: edges(values)}
	// Three digits of the range are shown, or of a value that is smaller still.
	brief := func(x float64) string {
		size := cmp.Or(min(p[chart.P95]-p[chart.P5], math.Abs(x)), math.Abs(x), 1)
		return chart.Label(Round(expr.Compute(expr.Round, x, 2-math.Floor(math.Log10(size)))))
	}
	h.XTitle = fmt.Sprintf("median %s; 90%% of runs from %s to %s", brief(p[chart.P50]), brief(p[chart.P5]), brief(p[chart.P95]))
	if v.Units != "" {
		h.Title += " (" + v.Units + ")"
	}
	h.Counts = make([]float64, len(h.Edges)-1)
	for _, x := range values {
		h.Counts[sort.Search(len(h.Counts)-1, func(i int) bool { return x < h.Edges[i+1] })]++
	}
	return h
}

// edges gives those of a histogram of sorted values. If these keep to a few even steps, as counts do, each gets a bar of its own.
func edges(values []float64) (edges []float64) {
	low, high, step := values[0], values[len(values)-1], math.Inf(1)
	for i, x := range values[1:] {
		if x > values[i] {
			step = min(step, x-values[i])
		}
	}
	isOffStep := func(x float64) bool { return math.Abs(math.Remainder(x-low, step)) > step/1000 }
	if steps := math.Round((high - low) / step); steps <= 2*histogramBars && !slices.ContainsFunc(values, isOffStep) {
		return floats.Span(make([]float64, int(steps)+2), low-step/2, high+step/2)
	}
	edges = chart.Extent{Low: low, High: high}.Ticks(histogramBars)
	if last := edges[len(edges)-1]; high >= last {
		edges = append(edges, last+edges[1]-edges[0])
	}
	return edges
}

func (r *Sample) tornado(outcome int) chart.Tornado {
	correlations := r.Correlations[outcome]
	t := chart.Tornado{Title: r.Label(r.Outcomes[outcome]) + ": what matters", Axis: "rank correlation"}
	if len(correlations) > tornadoBars {
		t.Axis += fmt.Sprintf(", of the strongest %d of %d inputs", tornadoBars, len(correlations))
	}
	order := make([]int, len(correlations))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(correlations[b]), math.Abs(correlations[a])) })
	// If no input had an effect, all would stay within this in about 95% of samples.
	chance := distuv.UnitNormal.Quantile(1-0.025/float64(max(1, len(order)))) / math.Sqrt(float64(len(r.sound(r.Results[outcome]))))
	for _, i := range order[:min(len(order), tornadoBars)] {
		bar := chart.Bar{Name: message.ClipMiddle(r.Inputs[i], 26), Value: correlations[i], Effect: chart.Unclear}
		if bar.Value > chance {
			bar.Effect = chart.Raises
		} else if bar.Value < -chance {
			bar.Effect = chart.Lowers
		}
		t.Bars = append(t.Bars, bar)
	}
	return t
}
