package plainbook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

const (
	mostCharts = 12
	asExported = ", as exported"
	// baselineExtra counts the Baseline sheet's columns after the variables': the
	// step, the time now, and the picked variable now and as exported.
	baselineExtra = 4
	// baselineRoom also counts those that the charts of ranges may add.
	baselineRoom = baselineExtra + 2*len(chart.Summaries)*mostCharts
)

// writeBaseline keeps the exported run as plain numbers, in the Model sheet's
// columns, and gathers the picked variable for its chart.
func (p *picked) writeBaseline(s *xlsx.Sheet) {
	rows := len(p.sampled)
	p.baselineSheet, p.baselineCol = s, p.Own+baselineExtra+1
	for i, v := range p.Columns[:p.Own] {
		s.Text(at(1, i+1), theme.Header, p.name(v)+asExported)
		s.Put(xlsx.Region{Range: at(2, i+1).Span(rows, 1), Numbers: p.samples[i]})
	}
	step, column := at(2, p.Own+1), on(plainlayout.Picked, p.column.Abs())
	s.Text(step.Add(-1, 0), theme.Header, "step")
	s.Put(xlsx.Region{Range: step.Span(rows, 1), Value: func(row, _ int) xlsx.Value { return xlsx.Int(p.sampled[row]) }})
	s.Text(step.Add(-1, 1), theme.Header, "time")
	s.Put(xlsx.Region{Range: step.Add(0, 1).Span(rows, 1), Numbers: p.samples[0], Formula: fmt.Sprintf("INDEX(%s,%s+1,1)", plainlayout.TableName, step)})
	s.Formula(step.Add(-1, 2), theme.Header, p.chosen(nameCol), xlsx.Text(p.variable.Name))
	s.Put(xlsx.Region{Range: step.Add(0, 2).Span(rows, 1), Numbers: p.pickedSamples(),
		Formula: fmt.Sprintf("IF(%s=0,%s,INDEX(%s,%s+1,%[1]s))", column, p.chosen(valueCol), plainlayout.TableName, step)})
	s.Text(step.Add(-1, 3), theme.Header, "as exported")
	s.Put(xlsx.Region{Range: step.Add(0, 3).Span(rows, 1), Numbers: p.pickedSamples(),
		Formula: fmt.Sprintf("IF(%s=0,%s,INDEX(%s,1,%[1]s))", column, p.chosen(exportedCol), at(2, 1).Span(1, p.Own+1).Spell(xlsx.Ref.FixCol))})
}

func (p *picked) pickedSamples() []float64 {
	if col := p.Col(p.variable.Slot); col > 0 {
		return p.samples[col-1]
	}
	return slices.Repeat(p.variable.Values, len(p.sampled))
}

func numbers(sheet string, r xlsx.Range, values []float64) xlsx.Data {
	data := xlsx.Data{Sheet: sheet, Range: r}
	if len(values) == r.Rows { // the chart of a long run keeps no copy of it
		for _, x := range values {
			data.Values = append(data.Values, xlsx.Number(x))
		}
	}
	return data
}

func label(sheet string, cell xlsx.Ref, text string) xlsx.Data {
	return xlsx.Data{Sheet: sheet, Range: cell.Span(1, 1), Values: []xlsx.Value{xlsx.Text(text)}}
}

// baseline gives a column of the Baseline sheet.
func (b *book) baseline(col int, values []float64) xlsx.Data {
	return numbers(plainlayout.Baseline, at(2, col).Span(len(b.sampled), 1), values)
}

// writeCharts draws the model's charts up to three abreast, and the picked
// variable's third. It gives the first free row, and those that start a page.
func (p *picked) writeCharts(s *xlsx.Sheet) (row int, pages []int) {
	var charts []xlsx.Chart
	for _, plan := range p.plans[:min(len(p.plans), mostCharts-1)] {
		if plan.IsRange {
			charts = append(charts, p.rangeChart(plan))
		} else {
			charts = append(charts, p.timeChart(plan))
		}
	}
	charts = slices.Insert(charts, min(2, len(charts)), p.pickedChart())
	row = chartsRow - 1
	for line := 0; len(charts) > 0; line++ {
		abreast := min(3, len(charts))
		if len(charts) == 4 && line > 0 || slices.ContainsFunc(charts[:abreast], hasLongLegend) {
			abreast = min(2, abreast)
		}
		if line > 0 && line%2 == 0 {
			pages = append(pages, row)
		}
		row++
		for i, c := range charts[:abreast] {
			const gap = 0.003
			s.ChartAt(xlsx.Place{Range: at(row, 1).Span(chartRows, len(viewerWidths)),
				From: float64(i)/float64(abreast) + gap, To: float64(i+1)/float64(abreast) - gap}, c)
		}
		row, charts = row+chartRows, charts[abreast:]
		s.Text(at(row, 1), xlsx.Style{}, "")
		s.Height(row, 6)
	}
	return row + 1, pages
}

// hasLongLegend reports whether a narrow chart would be mostly legend.
func hasLongLegend(c xlsx.Chart) bool {
	lines, longest := 0, 0.0
	for _, series := range c.Series {
		if !series.Unlisted {
			lines, longest = lines+1, max(longest, parts.TextWidth(series.Name.Values[0].String()))
		}
	}
	return lines > 2 && longest > 18
}

// frame gives a chart the model's time axis. That keeps its ends when DT is
// edited, so that the run can be held against its baseline.
func (b *book) frame(title, units string) xlsx.Chart {
	ticks := chart.Extent{Low: b.model.Clock.Start, High: b.model.Clock.Time(b.last)}.Ticks(5)
	c := xlsx.Chart{Title: clip(title, 60), YTitle: clip(units, 32), XTitle: "time", Legend: true,
		XScale: &xlsx.Scale{Min: ticks[0], Max: ticks[len(ticks)-1], Step: roundTo(ticks[1]-ticks[0], placesFor(ticks[1]-ticks[0], 3))}}
	if b.last > 0 {
		c.XScale.Max = b.model.Clock.Time(b.last)
	}
	if units := b.units(b.model.Vars[plain.Time]); units != "" {
		c.XTitle = "time (" + units + ")"
	}
	return c
}

// addLines adds a variable's line and its baseline. That is faint and of the
// same color, since programs differ on which of the two they draw on top.
func addLines(c *xlsx.Chart, exported, now xlsx.Series) {
	exported.Color, exported.Width, exported.Faint, exported.Unlisted, now.Width = now.Color, 1.5, true, true, 2
	c.Series = append(c.Series, now, exported)
}

func (p *picked) timeChart(plan chart.Chart) xlsx.Chart {
	c := p.frame(plan.Title, plan.Units)
	c.Legend = plan.Title != p.model.Vars[plan.Slots[0]].Name
	c.X = numbers(plainlayout.Model, p.Series(plain.Time), p.samples[0])
	var ranges []string
	for i, slot := range plan.Slots {
		name := label(plainlayout.Picked, at(p.rows[slot], nameCol), p.model.Vars[slot].Name)
		exported, now := xlsx.Series{Name: name}, xlsx.Series{Name: name, Color: palette.Variables[i]}
		if col := p.Col(slot); col > 0 {
			exported.Name = label(plainlayout.Baseline, at(1, col), p.model.Vars[slot].Name+asExported)
			exported.X, exported.Y = p.baseline(1, p.samples[0]), p.baseline(col, p.samples[col-1])
			now.Y = numbers(plainlayout.Model, p.Series(slot), p.samples[col-1])
		} else { // a constant is a level line
			x := p.now[slot]
			now.X = p.addWorking([2]string{}, p.model.Clock.Start, p.model.Clock.Time(p.last))
			now.Y, now.Dash = p.addWorking([2]string{p.Name(slot), p.Name(slot)}, x, x), xlsx.Dashed
			exported.X, exported.Y, exported.Dash = now.X, p.addWorking([2]string{}, x, x), now.Dash
		}
		addLines(&c, exported, now)
		ranges = append(ranges, on(now.Y.Sheet, now.Y.Range.Abs()))
		for _, o := range p.observed {
			if o.variable.Slot == slot {
				c.Series, c.Legend = append(c.Series, o.dots(now.Color)), true
			}
		}
	}
	p.markTime(&c, plan.Extent(p.extents), ranges)
	return c
}

// rangeChart draws the summaries of a large array, from columns that it adds to the Baseline sheet.
func (p *picked) rangeChart(plan chart.Chart) xlsx.Chart {
	c, rows := p.frame(plan.Title, plan.Units), len(p.sampled)
	c.X = p.baseline(p.Own+2, p.samples[0])
	first, last := p.Col(plan.Slots[0]), p.Col(plan.Slots[len(plan.Slots)-1])
	row := fmt.Sprintf("INDEX(%s,%s+1,%d):INDEX(%[1]s,%[2]s+1,%[4]d)", plainlayout.TableName, at(2, p.Own+1).FixCol(), first, last)
	var ranges []string
	var all []float64
	for i, summary := range chart.Summaries {
		values, elements := make([]float64, rows), make([]float64, last-first+1)
		for n := range values {
			for e := range elements {
				elements[e] = p.samples[first-1+e][n]
			}
			values[n] = summary.Of(elements)
		}
		col := p.baselineCol
		p.baselineCol += 2
		p.baselineSheet.Text(at(1, col), theme.Header, summary.Name)
		p.baselineSheet.Text(at(1, col+1), theme.Header, summary.Name+asExported)
		p.baselineSheet.Put(xlsx.Region{Range: at(2, col).Span(rows, 1), Numbers: values, Formula: summary.Function + "(" + row + ")"})
		p.baselineSheet.Put(xlsx.Region{Range: at(2, col+1).Span(rows, 1), Numbers: values})
		addLines(&c,
			xlsx.Series{Name: label(plainlayout.Baseline, at(1, col+1), summary.Name+asExported), X: p.baseline(1, p.samples[0]), Y: p.baseline(col+1, values)},
			xlsx.Series{Name: label(plainlayout.Baseline, at(1, col), summary.Name), Color: palette.Variables[i], Y: p.baseline(col, values)})
		ranges = append(ranges, on(plainlayout.Baseline, at(2, col).Span(rows, 1).Abs()))
		all = append(all, values...)
	}
	p.markTime(&c, chart.Extent{Low: slices.Min(all), High: slices.Max(all)}.WithZero(), ranges)
	return c
}

// pickedChart names its variable in the legend, which unlike a title follows a cell in every program.
func (p *picked) pickedChart() xlsx.Chart {
	c, col, values := p.frame("The picked variable", ""), p.Own+3, p.pickedSamples()
	c.X = p.baseline(col-1, p.samples[0])
	addLines(&c,
		xlsx.Series{Name: label(plainlayout.Baseline, at(1, col+1), "as exported"), X: p.baseline(1, p.samples[0]), Y: p.baseline(col+1, values)},
		xlsx.Series{Name: label(plainlayout.Baseline, at(1, col), p.variable.Name), Color: palette.Navy, Y: p.baseline(col, values)})
	all := on(plainlayout.Baseline, p.baseline(col, nil).Range.Abs())
	p.addMark(&c, all, chart.Extent{Low: slices.Min(values), High: slices.Max(values)})
	return c
}

// markTime marks the picked time on the chart of some ranges. The mark also
// takes the axis down to 0, unless that would flatten the lines.
func (p *picked) markTime(c *xlsx.Chart, e chart.Extent, ranges []string) {
	c.Thousands = e.High-e.Low >= 1e4
	if e.Low <= 0 && e.High >= 0 {
		ranges = append(ranges, "0")
	}
	p.addMark(c, strings.Join(ranges, ","), e)
}

// addMark adds an upright line at the picked time, from the least of some values to the greatest.
func (p *picked) addMark(c *xlsx.Chart, values string, e chart.Extent) {
	cell, time := p.Value(plain.Time)
	c.Series = append(c.Series, xlsx.Series{
		Name:  label(plainlayout.Picked, at(p.rows[plain.Time], nameCol), "time"),
		X:     p.addWorking([2]string{cell, cell}, time, time),
		Y:     p.addWorking([2]string{"MIN(" + values + ")", "MAX(" + values + ")"}, e.Low, e.High),
		Color: palette.Muted, Width: 0.75, Unlisted: true,
	})
}
