package sweep

import (
	"encoding/csv"
	"io"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
)

// Header names the columns of the results. Over time, they are the time, each
// point's curve, and then the two ends of each curve's intervals, if it has any.
// Any percentiles come after all these.
func (p *Plan) Header() (names []string) {
	if p.OverTime() {
		names = []string{p.timeWord}
		for point := range p.Points() {
			names = append(names, p.Describe(point))
		}
		for point := 0; point < p.Points() && p.HasIntervals(); point++ {
			names = append(names, p.Describe(point)+" low", p.Describe(point)+" high")
		}
		for point := range p.Points() {
			names = append(names, p.percentileHeader(p.Describe(point)+" ")...)
		}
		return names
	}
	names = p.axisNames()
	for _, v := range p.Measures {
		if p.Single {
			names = append(names, v.Name)
		} else {
			names = append(names, v.Name+"_mean", v.Name+"_low", v.Name+"_high")
		}
	}
	for _, v := range p.Measures {
		names = append(names, p.percentileHeader(v.Name+"_")...)
	}
	return names
}

func (p *Plan) percentileHeader(prefix string) (names []string) {
	if !p.HasPercentiles() {
		return nil
	}
	for _, name := range PercentileNames {
		names = append(names, prefix+name)
	}
	return names
}

// Curve gives a point's mean at each of the Times.
func (r *Result) Curve(point int) []float64 {
	means := make([]float64, len(r.Times))
	for i := range means {
		means[i] = r.Estimates[point][i].Mean
	}
	return means
}

// TimeRow gives the numbers under the Header at one of the Times.
func (r *Result) TimeRow(i int) []float64 {
	row := []float64{r.Times[i]}
	for _, curve := range r.Estimates {
		row = append(row, curve[i].Mean)
	}
	for point := 0; point < r.Points() && r.HasIntervals(); point++ {
		row = append(row, r.Estimates[point][i].Low, r.Estimates[point][i].High)
	}
	for _, curve := range r.Estimates {
		row = append(row, curve[i].Percentiles...)
	}
	return row
}

func formatAll(numbers ...float64) (fields []string) {
	for _, x := range numbers {
		fields = append(fields, expr.Format(x))
	}
	return fields
}

// CSV writes the Header, and a row for each point or, over time, for each time.
func (r *Result) CSV(w io.Writer) error {
	out, header := csv.NewWriter(w), r.Header()
	for i, name := range header {
		header[i] = message.CSVText(name)
	}
	_ = out.Write(header) // Error reports any failure
	for i := range r.Times {
		_ = out.Write(formatAll(r.TimeRow(i)...))
	}
	for point := 0; point < r.Points() && !r.OverTime(); point++ {
		fields := formatAll(r.Values(point)...)
		for _, e := range r.Estimates[point] {
			switch {
			case r.Single:
				fields = append(fields, expr.Format(e.Mean))
			case e.Bounded:
				fields = append(fields, formatAll(e.Mean, e.Low, e.High)...)
			default:
				fields = append(fields, expr.Format(e.Mean), "", "")
			}
		}
		for _, e := range r.Estimates[point] {
			fields = append(fields, formatAll(e.Percentiles...)...)
		}
		_ = out.Write(fields)
	}
	out.Flush()
	return out.Error()
}
