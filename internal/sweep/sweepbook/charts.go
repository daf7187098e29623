package sweepbook

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/sweep"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// The Charts sheet is two charts wide, with a narrow column before each.
const (
	chartWidth = 70
	chartRows  = 15
	mostCharts = 24
	textWidth  = 165 // characters
)

// lines picks the values of the second constant that get a line.
func (b book) lines() []int {
	return sweep.Spread(b.Points()/len(b.Axes[0].Values), len(palette.Sweeps))
}

// page is the Charts sheet, filled from the top.
type page struct {
	*xlsx.Sheet
	at     xlsx.Ref
	width  float64 // of each of its two columns
	breaks []int
}

func (p *page) addText(style xlsx.Style, text string) {
	for _, line := range message.Wrap(text, textWidth) {
		p.Text(p.at, style, line)
		p.at.Row++
	}
}

// newPage starts the sheet with what was run.
func newPage(s *xlsx.Sheet, title, method, fixed string) *page {
	p := &page{Sheet: s, at: xlsx.Ref{Row: 1, Col: 2}, width: chartWidth}
	s.Width(1, 1.5)
	s.Width(3, 1.5)
	s.Height(1, 30)
	p.addText(theme.Title, title)
	p.addText(theme.Body, method)
	p.addText(theme.Subtitle, fixed)
	return p
}

func (p *page) addNotes(notes []message.Text) {
	for _, note := range notes {
		p.addText(xlsx.Style{Bold: true, Color: palette.Red}, "Note: "+note.String()+".")
	}
}

// addCommand keeps it in one cell, so that it can be copied.
func (p *page) addCommand(heading string, arguments []string) {
	p.addText(theme.Heading, heading)
	command := parts.CommandLine(arguments)
	style := theme.Code
	style.Wrap, style.Top = true, true
	p.Height(p.at.Row, 14*float64(len(message.Wrap(command, chartWidth*3/4))+1))
	p.Text(p.at, style, command)
	p.at.Row++
}

func (b book) newPage(s *xlsx.Sheet) *page {
	p := newPage(s, b.Title(), b.Method(), b.Fixed())
	for _, a := range b.Axes {
		if a.About != "" {
			p.addText(theme.Subtitle, a.Name+": "+strings.TrimSuffix(a.About, ".")+".")
		}
	}
	p.addNotes(b.Notes)
	return p
}

// finish ends the sheet with the command that makes it, and sets it up for printing.
func (p *page) finish(arguments []string) {
	p.addCommand("To make this workbook again", arguments)
	paper := xlsx.Page{Landscape: true, RowBreaks: p.breaks, Area: xlsx.Ref{Row: 1, Col: 1}.To(xlsx.Ref{Row: p.at.Row - 1, Col: 5})}
	p.Width(5, 1.5)
	if paper.OnePage = len(p.breaks) == 0; !paper.OnePage {
		paper.Scale = xlsx.ScaleToFit(xlsx.Points(2*p.width+5), float64(p.breaks[0]+4)*xlsx.DefaultHeight)
	}
	p.Print(paper)
}

func (b book) chartsSheet(s *xlsx.Sheet) {
	p := b.newPage(s)
	if all := b.Points() / len(b.Axes[0].Values); all > len(palette.Sweeps) {
		p.addText(theme.Body, fmt.Sprintf("The charts show %d of the %d values of %s. The table has them all.", len(palette.Sweeps), all, b.Axes[1].Name))
	}
	charted, flat := b.charted()
	if len(flat) > 0 {
		p.addText(theme.Body, "The same at every point, and so not drawn: "+strings.Join(flat[:min(len(flat), mostCharts)], ", ")+".")
	}
	if len(charted) > mostCharts {
		p.addText(theme.Body, fmt.Sprintf("The charts show the first %d of %d variables that change. The table has them all.", mostCharts, len(charted)))
		charted = charted[:mostCharts]
	}
	p.at.Row++
	for i, m := range charted {
		s.Chart(p.at.Add(0, i%2*2).Span(chartRows, 1), b.chart(m))
		if i%2 == 1 || i == len(charted)-1 {
			p.at.Row += chartRows + 1
			if i%4 == 3 && i < len(charted)-1 {
				p.breaks = append(p.breaks, p.at.Row)
			}
		}
	}
	p.finish(b.Arguments())
}

// charted lists the measures that get a chart, and describes the others, which
// never move. If none moves, all get one.
func (b book) charted() (charted []int, flat []string) {
	var all []int
	for m, v := range b.Measures {
		means := b.column(m, mean)
		if all = append(all, m); slices.Min(means) < slices.Max(means) {
			charted = append(charted, m)
		} else {
			flat = append(flat, v.Label+" = "+expr.Brief(means[0]))
		}
	}
	if len(charted) == 0 {
		return all, nil
	}
	return charted, flat
}

// scale gives a Y axis that holds a measure's bars, which spreadsheet
// programs would otherwise cut off.
func (b book) scale(m int) xlsx.Scale {
	means := b.column(m, middle)
	if b.IsYesNo(b.Measures[m]) {
		return xlsx.Scale{Max: 1, Step: 0.25}
	}
	all := means
	if b.HasIntervals() {
		all = slices.Concat(b.column(m, bottom), b.column(m, top))
	}
	return scaleFor(means, all)
}

// scaleFor covers all, and starts at 0 unless that would flatten the lines.
func scaleFor(means, all []float64) xlsx.Scale {
	least, most := slices.Min(all), slices.Max(all)
	if slices.Min(means) >= 0 && least <= most/2 && least > -most/20 { // without a min, a stock's bar may dip just below 0
		least = 0
	}
	return roundScale(least, most, false)
}

// roundScale covers least to most with at most ten round steps.
func roundScale(least, most float64, whole bool) xlsx.Scale {
	if size := max(-least, most); most-least <= size*1e-9 {
		room := cmp.Or(size/2, 1)
		if most += room; least != 0 {
			least -= room
		}
	}
	unit := math.Pow10(int(math.Floor(math.Log10(most/10 - least/10))))
	if whole {
		unit = max(unit, 1)
	}
	var scale xlsx.Scale
	for _, factor := range []float64{1, 2, 5, 10, 20} {
		step := factor * unit
		from, to := math.Floor(least/step+1e-9), math.Ceil(most/step-1e-9)
		if scale = (xlsx.Scale{Min: sweep.Round(from * step), Max: sweep.Round(to * step), Step: sweep.Round(step)}); to-from <= 10 {
			break
		}
	}
	return scale
}

func (b book) chart(m int) xlsx.Chart {
	v, x := b.Measures[m], b.Axes[0]
	data := func(sheet string, top xlsx.Ref, column []float64, line int) xlsx.Data {
		d := xlsx.Data{Sheet: sheet, Range: top.Add(line*len(x.Values), 0).Span(len(x.Values), 1)}
		for _, value := range column[line*len(x.Values):][:len(x.Values)] {
			d.Values = append(d.Values, xlsx.Number(value))
		}
		return d
	}
	c := xlsx.Chart{Title: v.Label, XTitle: b.XTitle(), YTitle: b.YTitle(v), X: data(tableSheet, xlsx.Ref{Row: 2, Col: 1}, x.Values, 0)}
	if v.About != "" && len(v.Label+v.About) < 70 {
		c.Title += " (" + v.About + ")"
	}
	means := b.column(m, middle)
	at, _, _ := b.drawnAt(m)
	y := b.scale(m)
	c.Min, c.Max, c.Step, c.XScale = &y.Min, &y.Max, y.Step, new(roundScale(slices.Min(x.Values), slices.Max(x.Values), axisFormat(x.Values) == "0"))
	for i, line := range b.lines() {
		series := xlsx.Series{
			Name: xlsx.Data{Sheet: tableSheet, Range: at.Add(-1, 0).Span(1, 1), Values: []xlsx.Value{xlsx.Text(b.Header()[at.Col-1])}},
			Y:    data(tableSheet, at, means, line), Color: palette.Sweeps[i], Dash: xlsx.Dash(i % 3), Markers: len(x.Values) <= 60,
		}
		if row := line * len(x.Values); len(b.Axes) == 2 {
			series.Name = xlsx.Data{Sheet: barsSheet, Range: xlsx.Ref{Row: 2 + row, Col: 1}.Span(1, 1), Values: []xlsx.Value{xlsx.Text(b.lineName(row))}}
		} else if len(v.Colors) > 0 {
			series.Color = v.Colors[0]
		}
		if b.HasIntervals() {
			series.Below, series.Above = data(barsSheet, belowAt(m), b.column(m, below), line), data(barsSheet, belowAt(m).Add(0, 1), b.column(m, above), line)
		}
		c.Series = append(c.Series, series)
	}
	return c
}
