package sweepbook

import (
	"fmt"
	"slices"

	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/sweep"
)

// curveAt gives the top cell of a point's curve in the table of a sweep over
// time. The times are to the left of the first.
func curveAt(point int) xlsx.Ref { return xlsx.Ref{Row: 2, Col: 2 + point} }

// curvesSheet draws the measure over time, with a line for each point.
func (b book) curvesSheet(s *xlsx.Sheet) {
	p, v := b.newPage(s), b.Measures[0]
	points := sweep.Spread(b.Points(), len(palette.Sweeps))
	if len(points) < b.Points() {
		p.addText(theme.Body, fmt.Sprintf("The chart shows %d of the %d settings. The table has them all.", len(points), b.Points()))
	}
	data := func(top xlsx.Ref, values []float64) xlsx.Data {
		d := xlsx.Data{Sheet: tableSheet, Range: top.Span(len(values), 1)}
		for _, value := range values {
			d.Values = append(d.Values, xlsx.Number(value))
		}
		return d
	}
	c := xlsx.Chart{Title: v.Label, XTitle: b.TimeAxis, YTitle: b.YTitle(v), X: data(curveAt(-1), b.Times), Legend: true}
	var all []float64
	for i, point := range points {
		all = append(all, b.Curve(point)...)
		c.Series = append(c.Series, xlsx.Series{
			Name: xlsx.Data{Sheet: tableSheet, Range: curveAt(point).Add(-1, 0).Span(1, 1), Values: []xlsx.Value{xlsx.Text(b.Describe(point))}},
			Y:    data(curveAt(point), b.Curve(point)), Color: palette.Sweeps[i], Dash: xlsx.Dash(i % 3), Markers: len(b.Times) == 1,
		})
	}
	y := scaleFor(all, all)
	c.Min, c.Max, c.Step, c.XScale = &y.Min, &y.Max, y.Step, new(roundScale(b.Times[0], b.Times[len(b.Times)-1], axisFormat(b.Times) == "0"))
	const rows = chartRows * 4 / 3
	s.Chart(p.at.Add(1, 0).Span(rows, 3), c)
	p.at.Row += rows + 2
	p.finish(b.Arguments())
}

func (b book) curvesTable(s *xlsx.Sheet) {
	header := b.Header()
	headerRow(s, header, 1, len(b.Times))
	s.Put(xlsx.Region{Range: curveAt(-1).Span(len(b.Times), 1), Style: keyStyle(axisFormat(b.Times)), Numbers: b.Times})

	var means, ends []float64
	for i := range b.Times {
		row := b.TimeRow(i)[1:]
		means, ends = append(means, row[:b.Points()]...), append(ends, row[b.Points():]...)
	}
	style := theme.Entry
	style.Align, style.Indent, style.Format = "right", 1, numberFormat(slices.Concat(means, ends))
	s.Put(xlsx.Region{Range: curveAt(0).Span(len(b.Times), b.Points()), Style: style, Numbers: means})
	if style.Color = palette.Muted; b.HasIntervals() {
		s.Put(xlsx.Region{Range: curveAt(b.Points()).Span(len(b.Times), len(header)-1-b.Points()), Style: style, Numbers: ends})
	}
}
