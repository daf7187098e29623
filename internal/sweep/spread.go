package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
)

const (
	histogramBars = 20
	tornadoBars   = 10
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

// varies reports whether values differ by more than errors of rounding.
func varies(values []float64) bool {
	e := chart.Extent{Low: slices.Min(values), High: slices.Max(values)}
	return e.High-e.Low > 1e-11*e.Size()
}

func (r *Sample) sound(values []float64) []float64 { return r.keepSound(slices.Clone(values)) }

// Correlations gives Spearman's, by outcome and then by input. They are 0 for an
// outcome that is the same in every run.
func (r *Sample) Correlations() [][]float64 {
	var inputs [][]float64
	for i := range r.Inputs {
		inputs = append(inputs, ranks(r.sound(r.Values[i])))
	}
	table := newTable(len(r.Outcomes), len(inputs))
	for i, values := range r.Results {
		if values = r.sound(values); !varies(values) {
			continue
		}
		outcome := ranks(values)
		for j, input := range inputs {
			// The sums of ranks are exact, and so the same on every processor.
			if c := stat.Correlation(input, outcome, nil); !math.IsNaN(c) {
				table[i][j] = Round(c)
			}
		}
	}
	return table
}

// Charts gives those of at most so many outcomes, and says which it leaves out.
func (r *Sample) Charts(most int) (all []chart.Spread, leftOut string) {
	var flat []string
	banded, correlations, more := map[int]bool{}, r.Correlations(), 0
	for i, v := range r.Outcomes {
		var s chart.Spread
		if j := slices.Index(r.Banded, r.model.Vars[v.Slot]); j >= 0 && !banded[j] {
			s.Bands, banded[j] = r.bands(j), true
		}
		values := r.sound(r.Results[i])
		if varies(values) {
			s.Histogram, s.Tornado = r.histogram(i, values), r.tornado(i, correlations[i])
		} else {
			flat = append(flat, r.Label(v)+" = "+expr.Brief(values[0]))
		}
		switch {
		case !varies(values) && (s.Bands == nil || slices.Equal(s.Bands.Percentiles[P5], s.Bands.Percentiles[P95])):
		case len(all) < most:
			all = append(all, s)
		default:
			more++
		}
	}
	if flat != nil {
		leftOut = "The same in every run: " + message.Some(flat, 6) + "."
	}
	if more > 0 {
		leftOut += fmt.Sprintf(" Not drawn: %s; choose some with %s.", message.Count(more, "more outcome"), message.Variable)
	}
	return all, strings.TrimSpace(leftOut)
}

func (r *Sample) bands(variable int) *chart.Bands {
	v := r.Banded[variable]
	b := &chart.Bands{Title: v.Label + " over time", Units: v.Units, XTitle: r.plan.TimeAxis}
	for _, i := range Spread(len(r.Times), bandTimes+1) {
		b.Times = append(b.Times, r.Times[i])
		for j, x := range r.Bands[variable][i].Percentiles {
			b.Percentiles[j] = append(b.Percentiles[j], x)
		}
	}
	return b
}

func (r *Sample) histogram(outcome int, values []float64) chart.Histogram {
	v, p := r.Outcomes[outcome], r.Summaries[outcome].Percentiles
	h := chart.Histogram{Title: r.Label(v), Edges: chart.Extent{Low: slices.Min(values), High: slices.Max(values)}.Ticks(histogramBars)}
	// Three digits of the range are shown, or of a value that is smaller still.
	brief := func(x float64) string {
		size := cmp.Or(min(p[P95]-p[P5], math.Abs(x)), math.Abs(x), 1)
		return expr.Format(Round(expr.Compute(expr.Round, x, 2-math.Floor(math.Log10(size)))))
	}
	h.XTitle = fmt.Sprintf("median %s; 90%% of runs from %s to %s", brief(p[P50]), brief(p[P5]), brief(p[P95]))
	if v.Units != "" {
		h.Title += " (" + v.Units + ")"
	}
	h.Counts = make([]float64, len(h.Edges)-1)
	for _, x := range values {
		h.Counts[sort.Search(len(h.Counts)-1, func(i int) bool { return x < h.Edges[i+1] })]++
	}
	return h
}

func (r *Sample) tornado(outcome int, correlations []float64) chart.Tornado {
	t := chart.Tornado{Title: r.Label(r.Outcomes[outcome]) + ": what matters"}
	order := make([]int, len(correlations))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(correlations[b]), math.Abs(correlations[a])) })
	for _, i := range order[:min(len(order), tornadoBars)] {
		t.Names, t.Values = append(t.Names, r.Inputs[i]), append(t.Values, correlations[i])
	}
	return t
}
