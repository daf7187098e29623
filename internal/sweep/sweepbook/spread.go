package sweepbook

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/sweep"
)

// chartData is the hidden sheet that a study's charts read. Each series has a column.
type chartData struct {
	*xlsx.Sheet
	cols int
}

func (d *chartData) add(name string, values []xlsx.Value) xlsx.Series {
	d.cols++
	head := xlsx.Ref{Row: 1, Col: d.cols}
	cells := head.Add(1, 0).Span(len(values), 1)
	d.Text(head, theme.Header, name)
	d.Put(xlsx.Region{Range: cells, Value: func(row, _ int) xlsx.Value { return values[row] }})
	return xlsx.Series{
		Name: xlsx.Data{Sheet: barsSheet, Range: head.Span(1, 1), Values: []xlsx.Value{xlsx.Text(name)}},
		Y:    xlsx.Data{Sheet: barsSheet, Range: cells, Values: values},
	}
}

func (d *chartData) addNumbers(part chart.Part, numbers []float64) xlsx.Series {
	values := make([]xlsx.Value, len(numbers))
	for i, x := range numbers {
		values[i] = xlsx.Number(x)
	}
	series := d.add(part.Name, values)
	series.Color = part.Color
	return series
}

func (d *chartData) charts(s chart.Spread) (charts []xlsx.Chart) {
	if s.Bands != nil {
		charts = append(charts, d.bands(s.Bands))
	}
	if s.Histogram.Counts != nil {
		charts = append(charts, d.histogram(s.Histogram))
	}
	if s.Tornado.Bars != nil {
		charts = append(charts, d.tornado(s.Tornado))
	}
	return charts
}

// bands stacks the gaps between the percentiles on a clear area. Areas have no axis
// of numbers, so the times nearest to round ones get a label, and the rest none.
func (d *chartData) bands(b *chart.Bands) xlsx.Chart {
	labels, span := slices.Repeat([]xlsx.Value{xlsx.Text("")}, len(b.Times)), chart.Extent{Low: b.Times[0], High: b.Times[len(b.Times)-1]}
	for _, tick := range span.Ticks(5) {
		i := floats.NearestIdx(b.Times, tick)
		if span.Low <= tick && tick <= span.High && math.Abs(b.Times[i]-tick) <= (span.High-span.Low)/200 {
			labels[i] = xlsx.Text(expr.Format(tick))
		} else if len(b.Times) < 100 {
			labels[i] = xlsx.Text(expr.Brief(b.Times[i]))
		}
	}
	p := b.Percentiles
	gap := func(from, to int) []float64 { return floats.SubTo(make([]float64, len(b.Times)), p[to], p[from]) }
	y := scaleFor(p[chart.P5], slices.Concat(p[chart.P5], p[chart.P95]))
	c := xlsx.Chart{
		Areas: true, Title: b.Title, XTitle: b.XTitle, YTitle: b.Units, X: d.add("time", labels).Y, XScale: &xlsx.Scale{Step: 1},
		Min: &y.Min, Max: &y.Max, Step: y.Step,
		Series: []xlsx.Series{
			d.addNumbers(chart.Part{Name: " "}, p[chart.P5]),
			d.addNumbers(chart.OuterBand, gap(chart.P5, chart.P25)),
			d.addNumbers(chart.InnerBand, gap(chart.P25, chart.P75)),
			d.addNumbers(chart.OuterBand, gap(chart.P75, chart.P95)),
			d.addNumbers(chart.Median, p[chart.P50]),
		},
	}
	c.Series[0].Unlisted, c.Series[3].Unlisted = true, true
	return c
}

// histogram labels some bars with their middles.
func (d *chartData) histogram(h chart.Histogram) xlsx.Chart {
	var middles []xlsx.Value
	for i := range h.Counts {
		middles = append(middles, xlsx.Text(chart.Label(sweep.Round(h.Edges[i]/2+h.Edges[i+1]/2))))
	}
	return xlsx.Chart{
		Bars: true, Title: h.Title, XTitle: h.XTitle, YTitle: "runs", X: d.add(h.Title, middles).Y,
		XScale: &xlsx.Scale{Step: math.Ceil(float64(len(middles)) / 6)},
		Series: []xlsx.Series{d.addNumbers(chart.Part{Name: "runs", Color: palette.Blue}, h.Counts)},
	}
}

// tornado has a series for each effect, which is 0 for the inputs that have another.
func (d *chartData) tornado(t chart.Tornado) xlsx.Chart {
	bars := slices.Clone(t.Bars)
	slices.Reverse(bars)
	var names []xlsx.Value
	for _, bar := range bars {
		names = append(names, xlsx.Text(bar.Name))
	}
	c := xlsx.Chart{
		Bars: true, Sideways: true, Title: t.Title, YTitle: t.Axis, X: d.add("input", names).Y, XScale: &xlsx.Scale{Step: 1},
		Min: new(-1.0), Max: new(1.0), Step: 0.5,
	}
	for _, effect := range []chart.Part{chart.Lowers, chart.Unclear, chart.Raises} {
		values := make([]float64, len(bars))
		for i, bar := range bars {
			if bar.Effect == effect {
				values[i] = bar.Value
			}
		}
		c.Series = append(c.Series, d.addNumbers(effect, values))
	}
	return c
}
