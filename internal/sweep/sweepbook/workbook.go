// Package sweepbook writes the results of a sweep as a workbook with charts.
// It runs nothing and calculates no statistics.
package sweepbook

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/sweep"
)

const (
	tableSheet = "Table"
	barsSheet  = "Bars"
)

type book struct{ *sweep.Result }

// Write writes the charts, the table that they read, and the lengths of
// their error bars.
func Write(ctx context.Context, w io.Writer, result *sweep.Result) error {
	b := book{result}
	file := xlsx.New(b.Title())
	charts, table := file.Sheet("Charts", chartWidth), file.Sheet(tableSheet, 12)
	if b.OverTime() {
		b.curvesSheet(charts)
		b.curvesTable(table)
		return file.Write(ctx, w)
	}
	b.chartsSheet(charts)
	b.tableSheet(table)
	if b.HasIntervals() || len(b.Axes) == 2 {
		bars := file.Sheet(barsSheet, 12)
		bars.Hide()
		b.barsSheet(bars)
	}
	return file.Write(ctx, w)
}

// pointAt gives the point in a row of the table, counted from 0. A chart's
// line needs its rows together, so here the first constant changes fastest.
func (b book) pointAt(row int) int {
	along := len(b.Axes[0].Values)
	return row%along*(b.Points()/along) + row/along
}

// meanAt gives the top cell of a measure's means in the table. The ends of
// its intervals follow on the right.
func (b book) meanAt(measure int) xlsx.Ref {
	return xlsx.Ref{Row: 2, Col: 1 + len(b.Axes) + len(b.numbers())*measure}
}

// percentilesAt gives the top cell of a measure's first percentile.
func (b book) percentilesAt(measure int) xlsx.Ref {
	return b.meanAt(len(b.Measures)).Add(0, len(sweep.PercentileNames)*measure)
}

// drawnAt gives the top cells of a chart's line, and of the ends of its bars.
func (b book) drawnAt(measure int) (middle, bottom, top xlsx.Ref) {
	if first := b.percentilesAt(measure); b.HasPercentiles() {
		return first.Add(0, chart.P50), first.Add(0, chart.P5), first.Add(0, chart.P95)
	}
	first := b.meanAt(measure)
	return first, first.Add(0, 1), first.Add(0, 2)
}

// numbers gives those that the table has for each measure.
func (b book) numbers() []func(sweep.Estimate) float64 {
	if b.Single {
		return []func(sweep.Estimate) float64{mean}
	}
	return []func(sweep.Estimate) float64{mean, low, high}
}

// belowAt gives the top cell of the lengths of a measure's bars below the
// mean. Those above follow on the right.
func belowAt(measure int) xlsx.Ref { return xlsx.Ref{Row: 2, Col: 2 + 2*measure} }

// The numbers that the workbook shows for an estimate.
func mean(e sweep.Estimate) float64   { return e.Mean }
func low(e sweep.Estimate) float64    { return e.Low }
func high(e sweep.Estimate) float64   { return e.High }
func middle(e sweep.Estimate) float64 { return percentileOr(e, chart.P50, e.Mean) }
func bottom(e sweep.Estimate) float64 { return percentileOr(e, chart.P5, e.Low) }
func top(e sweep.Estimate) float64    { return percentileOr(e, chart.P95, e.High) }
func below(e sweep.Estimate) float64  { return middle(e) - bottom(e) }
func above(e sweep.Estimate) float64  { return top(e) - middle(e) }

func percentileOr(e sweep.Estimate, place int, otherwise float64) float64 {
	if e.Percentiles == nil {
		return otherwise
	}
	return e.Percentiles[place]
}

// column gives one number of a measure for each row of the table.
func (b book) column(measure int, part func(sweep.Estimate) float64) []float64 {
	values := make([]float64, len(b.Estimates))
	for row := range values {
		values[row] = part(b.Estimates[b.pointAt(row)][measure])
	}
	return values
}

// headerRow also sets the widths, the frozen columns and the printed page.
func headerRow(s *xlsx.Sheet, names []string, frozen, rows int) {
	for i, name := range names {
		style := theme.Header
		if i >= frozen { // over numbers
			style.Align, style.Indent = "right", 1
		}
		s.Text(xlsx.Ref{Row: 1, Col: i + 1}, style, name)
		s.Width(i+1, columnWidth(len(name)))
	}
	s.Freeze(1, frozen, xlsx.Ref{Row: 2, Col: frozen + 1})
	page := xlsx.Page{Landscape: true, OnePage: rows <= 50}
	if !page.OnePage || len(names) > 16 {
		page.HeadRows, page.HeadCols = [2]int{1, 1}, frozen
	}
	if len(names) > 16 { // too wide to read on one page
		page.Scale = 70
	}
	s.Print(page)
}

func (b book) tableSheet(s *xlsx.Sheet) {
	rows := len(b.Estimates)
	headerRow(s, b.Header(), len(b.Axes), rows)
	for i, a := range b.Axes {
		s.Put(xlsx.Region{Range: xlsx.Ref{Row: 2, Col: i + 1}.Span(rows, 1), Style: keyStyle(axisFormat(a.Values)),
			Value: func(row, _ int) xlsx.Value { return xlsx.Number(b.Values(b.pointAt(row))[i]) }})
	}
	for m := range b.Measures {
		style := theme.Entry
		style.Align, style.Indent, style.Format = "right", 1, numberFormat(slices.Concat(b.column(m, mean), b.column(m, high)))
		for i, part := range b.numbers() {
			region := xlsx.Region{Range: b.meanAt(m).Add(0, i).Span(rows, 1), Style: style}
			if i == 0 || b.Estimates[0][m].Bounded {
				region.Numbers = b.column(m, part)
			}
			s.Put(region)
			style.Color = palette.Muted
		}
		if style.Color = palette.Ink; b.HasPercentiles() {
			s.Put(xlsx.Region{Range: b.percentilesAt(m).Span(rows, len(sweep.PercentileNames)), Style: style,
				Value: func(row, i int) xlsx.Value { return xlsx.Number(b.Estimates[b.pointAt(row)][m].Percentiles[i]) }})
		}
	}
}

func (b book) barsSheet(s *xlsx.Sheet) {
	rows := len(b.Estimates)
	names := []string{"line in the charts"}
	s.Put(xlsx.Region{Range: xlsx.Ref{Row: 2, Col: 1}.Span(rows, 1), Style: theme.Entry,
		Value: func(row, _ int) xlsx.Value { return xlsx.Text(b.lineName(row)) }})
	for m, v := range b.Measures {
		if !b.HasIntervals() {
			break
		}
		names = append(names, v.Name+" below", v.Name+" above")
		style := theme.Entry
		style.Align, style.Indent, style.Format = "right", 1, numberFormat(b.column(m, above))
		line, from, to := b.drawnAt(m)
		between := func(low, high xlsx.Ref) string { return fmt.Sprintf("%s!%s-%[1]s!%[3]s", tableSheet, high, low) }
		s.Put(xlsx.Region{Range: belowAt(m).Span(rows, 1), Style: style, Formula: between(from, line), Numbers: b.column(m, below)})
		s.Put(xlsx.Region{Range: belowAt(m).Add(0, 1).Span(rows, 1), Style: style, Formula: between(line, to), Numbers: b.column(m, above)})
	}
	headerRow(s, names, 1, rows)
}

// lineName names the chart line that a row of the table is on.
func (b book) lineName(row int) string {
	if len(b.Axes) == 1 {
		return "mean"
	}
	return b.Axes[1].Name + " = " + expr.Format(b.Values(b.pointAt(row))[1])
}

// axisFormat shows all the axis's values with the same number of decimals.
func axisFormat(values []float64) string {
	places := 0
	for _, x := range values {
		_, fraction, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
		if places = max(places, len(fraction)); places > 8 || math.Abs(x) >= 1e9 {
			return "General"
		}
	}
	return withDecimals(places)
}

// numberFormat shows about five digits of the largest value.
func numberFormat(values []float64) string {
	size := max(slices.Max(values), -slices.Min(values))
	switch {
	case size >= 1e9 || size > 0 && size < 1e-4:
		return "0.000E+00"
	case !slices.ContainsFunc(values, func(x float64) bool { return x != math.Floor(x) }):
		return "0"
	}
	return withDecimals(max(1, 4-int(math.Log10(size))))
}

func withDecimals(places int) string {
	return strings.TrimSuffix("0."+strings.Repeat("0", places), ".")
}

func columnWidth(characters int) float64 { return min(max(12, float64(characters)*1.2+3), 60) }
