package boardbook

import (
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Not blue, which on the boards means a flow above 0.
var barColors = []string{palette.Muted, palette.Green, palette.Rust, palette.Navy}

// writeCharts draws the measures and the picked cell's flows, and gives the
// last row that they and the equations take. The first chart stands beside the
// equations if there is room, and the rest below them.
func (v *viewer) writeCharts(s *xlsx.Sheet, summary *summary) int {
	const tall, short = 13, 8 // rows
	var charts []xlsx.Chart
	for _, c := range []xlsx.Chart{summary.measureChart(), summary.flowChart()} {
		if len(c.Series) > 0 {
			c.X, c.XTitle = summary.time.data(), "generation"
			charts = append(charts, c)
		}
	}
	beside := 0
	if v.equationsAreBelow() && !v.stacked {
		beside = min(1, len(charts))
	}
	places, bottom := make([]xlsx.Place, len(charts)), v.equations.Last().Row
	for i := beside; i < len(charts); i++ {
		places[i] = xlsx.Place{Range: at(bottom+1, viewerLeft).Span(tall, v.equations.Cols), To: 0.98}
		if charts[i].Bars && len(charts[i].Series) == 1 {
			places[i].Rows = short
		}
		bottom = places[i].Last().Row
	}
	if beside > 0 {
		bottom = max(bottom, v.equations.At.Row+tall-1)
		places[0] = xlsx.Place{Range: v.equations.At.Add(0, v.equations.Cols).To(at(bottom, v.columnsOver(1, screenWidth-viewWidth))), To: 1}
	}
	for i, c := range charts {
		s.ChartAt(places[i], c)
	}
	return bottom
}

func (c *column) data() xlsx.Data {
	const mostPoints = 32000 // what Excel 2007 can draw
	n := min(len(c.values), mostPoints)
	return xlsx.Data{Sheet: layout.Summary, Range: c.cell(0).Span(n, 1), Values: c.values[:n]}
}

func (c *column) series(color string) xlsx.Series {
	name := xlsx.Data{Sheet: layout.Summary, Range: at(summaryHeader, c.col).Span(1, 1), Values: []xlsx.Value{xlsx.Text(c.head.Value)}}
	return xlsx.Series{Name: name, Y: c.data(), Color: color}
}

func (s *summary) measureChart() xlsx.Chart {
	chart := xlsx.Chart{YTitle: "cells"}
	var names []string
	for _, c := range s.measures {
		i := len(chart.Series)
		if !c.v.Charted || i == len(palette.Measures) {
			continue
		}
		series := c.series(palette.Measures[i])
		if len(c.v.Colors) > 0 {
			series.Color = c.v.Colors[0]
		}
		series.Dash = xlsx.Dash(i % 3)
		chart.Series, names = append(chart.Series, series), append(names, strings.ReplaceAll(c.v.Label, "_", " "))
		if !c.v.Whole || c.v.Eq.Name != automaton.Sum {
			chart.YTitle = "value"
		}
	}
	chart.Title = message.Capitalize(message.List(names, "and"))
	return chart
}

func (s *summary) flowChart() xlsx.Chart {
	chart := xlsx.Chart{Bars: true, Title: "Flow of the picked cell", YTitle: "flow"}
	for i, c := range s.pickedColumns[1:] {
		chart.Series = append(chart.Series, c.series(barColors[i]))
	}
	if len(chart.Series) > 1 {
		chart.Title = "Flows of the picked cell"
	}
	// A stock with few states has small whole flows, and an axis that holds
	// them all stays still while the inputs change.
	if span := s.stock().Max - s.stock().Min; s.stock().Whole && span <= 4 {
		chart.Step = 1
		if len(s.model.Of(system.Stock)) == 1 {
			chart.Min, chart.Max, chart.Step = new(-span), new(span), max(1, span)
		}
	}
	return chart
}
