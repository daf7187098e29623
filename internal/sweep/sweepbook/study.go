package sweepbook

import (
	"context"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/sweep"
)

const studyWidth = 86 // three charts share two such columns

type studyBook struct{ *sweep.Sample }

// WriteStudy writes the charts of a study, its statistics, and every run.
func WriteStudy(ctx context.Context, w io.Writer, sample *sweep.Sample) error {
	b, file := studyBook{sample}, xlsx.New(sample.Title())
	charts := file.Sheet("Charts", studyWidth)
	b.tableSheet(file.Sheet(tableSheet, 12))
	b.bandsSheet(file.Sheet("Bands", 12))
	b.runsSheet(file.Sheet("Runs", 12))
	bars := &chartData{Sheet: file.Sheet(barsSheet, 12)}
	bars.Hide()
	b.chartsSheet(charts, bars)
	return file.Write(ctx, w)
}

func (b studyBook) chartsSheet(s *xlsx.Sheet, data *chartData) {
	p := newPage(s, b.Title(), b.Method(), b.Fixed())
	p.width = studyWidth
	p.addNotes(b.Warnings)
	spreads, leftOut := b.Charts()
	p.addText(theme.Subtitle, "At each time, 90% of the runs lie in the light band and 50% in the dark one. Nothing here follows an edit. "+leftOut)
	p.at.Row++
	for i, spread := range spreads {
		charts := data.charts(spread)
		for j, c := range charts {
			const gap = 0.003
			from, to := float64(j)/float64(len(charts)), float64(j+1)/float64(len(charts))
			s.ChartAt(xlsx.Place{Range: p.at.Span(chartRows-2, 3), From: from + gap, To: to - gap}, c)
		}
		if p.at.Row += chartRows - 1; i%2 == 1 && i < len(spreads)-1 {
			p.breaks = append(p.breaks, p.at.Row-1)
		}
	}
	p.addCommand("To repeat run 1, or any other with its values from the Runs sheet", b.RunArguments(0))
	p.finish(b.Arguments())
}

// statistics name the columns of a mean and its percentiles.
var statistics = append([]string{"mean"}, sweep.PercentileNames...)

func numberStyle(format string) xlsx.Style {
	style := theme.Entry
	style.Align, style.Indent, style.Format, style.Shrink = "right", 1, format, true
	return style
}

// keyStyle is that of the first column, which tells the rows apart.
func keyStyle(format string) xlsx.Style {
	style := theme.Entry
	style.Bold, style.Fill, style.Format = true, palette.Faint, format
	return style
}

func (b studyBook) tableSheet(s *xlsx.Sheet) {
	names := append([]string{"variable"}, statistics...)
	for _, input := range b.Inputs {
		names = append(names, "rank correlation with "+input)
	}
	note := xlsx.Style{Color: palette.Muted, Align: "left", Indent: 1}
	width := 12
	for i, correlations := range b.Correlations {
		at, name, numbers := xlsx.Ref{Row: 2 + i, Col: 1}, b.Outcomes[i].Name, b.Summaries[i].Numbers()
		s.Text(at, keyStyle(""), name)
		s.Put(xlsx.Region{Range: at.Add(0, 1).Span(1, len(numbers)), Style: numberStyle(spreadFormat(numbers)), Numbers: numbers})
		s.Put(xlsx.Region{Range: at.Add(0, 1+len(numbers)).Span(1, len(correlations)), Style: numberStyle("0.000"), Numbers: correlations})
		s.Text(at.Add(0, len(names)), xlsx.Style{Color: palette.Muted, Align: "right", Indent: 1}, b.Label(b.Outcomes[i]))
		width = max(width, len(name))
	}
	for i, name := range b.Inputs {
		at := xlsx.Ref{Row: len(b.Outcomes) + 3 + i, Col: 1}
		s.Text(at, keyStyle(""), name)
		s.Text(at.Add(0, 1), note, "is "+b.Distribution(i))
		width = max(width, len(name))
	}
	headerRow(s, append(names, "what the outcome is"), 1, len(b.Outcomes)+len(b.Inputs))
	s.Widen(len(names)+1, 40)
	s.Widen(1, columnWidth(width))
}

// spreadFormat is numberFormat with enough decimals to tell some statistics apart.
func spreadFormat(numbers []float64) string {
	low, high := slices.Min(numbers), slices.Max(numbers)
	if size := max(high, -low); high-low > 1e-12*size && high-low < size/100 {
		return withDecimals(min(max(0, 2-int(math.Floor(math.Log10(high-low)))), 15))
	}
	return numberFormat(numbers)
}

func (b studyBook) bandsSheet(s *xlsx.Sheet) {
	names, rows := []string{"time"}, len(b.Times)
	s.Put(xlsx.Region{Range: xlsx.Ref{Row: 2, Col: 1}.Span(rows, 1), Style: keyStyle(axisFormat(b.Times)), Numbers: b.Times})
	for i, v := range b.Banded {
		var numbers []float64
		for _, e := range b.Bands[i] {
			numbers = append(numbers, e.Numbers()...)
		}
		s.Put(xlsx.Region{Range: xlsx.Ref{Row: 2, Col: 1 + len(names)}.Span(rows, len(statistics)), Style: numberStyle(numberFormat(numbers)),
			Numbers: numbers})
		for _, name := range statistics {
			names = append(names, v.Name+" "+name)
		}
	}
	headerRow(s, names, 1, rows)
}

// runsSheet leaves the outcomes of a run that failed empty, and says why it did.
func (b studyBook) runsSheet(s *xlsx.Sheet) {
	names, rows := []string{"run"}, len(b.Failures)
	next := func(name string) xlsx.Range {
		names = append(names, name)
		return xlsx.Ref{Row: 2, Col: len(names)}.Span(rows, 1)
	}
	s.Put(xlsx.Region{Range: xlsx.Ref{Row: 2, Col: 1}.Span(rows, 1), Style: keyStyle(""),
		Value: func(run, _ int) xlsx.Value { return xlsx.Int(run + 1) }})
	for i, name := range b.ValueNames() {
		style := numberStyle("")
		if i < len(b.Inputs) { // General would drop digits that are needed to repeat the run
			style.Format, style.Align = "0.0"+strings.Repeat("#", 19), "left"
		}
		style.Fill = palette.PaleBlue
		s.Put(xlsx.Region{Range: next("input: " + name), Style: style, Numbers: b.Values[i]})
	}
	for i, v := range b.Outcomes {
		s.Put(xlsx.Region{Range: next(v.Name), Style: numberStyle(spreadFormat(b.Summaries[i].Numbers())), Value: func(run, _ int) xlsx.Value {
			if b.Failures[run] != nil {
				return xlsx.Value{}
			}
			return xlsx.Number(b.Results[i][run])
		}})
	}
	if slices.ContainsFunc(b.Failures, func(err error) bool { return err != nil }) {
		s.Put(xlsx.Region{Range: next("why it failed"), Style: xlsx.Style{Color: palette.Red, Indent: 1, Align: "left"},
			Value: func(run, _ int) xlsx.Value {
				if err := b.Failures[run]; err != nil {
					return xlsx.Text(err.Error())
				}
				return xlsx.Value{}
			}})
	}
	headerRow(s, names, 1, rows)
	for i := range b.Inputs {
		s.Widen(2+i, 22)
	}
}
