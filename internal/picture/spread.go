package picture

import (
	"fmt"
	"image"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/image/font/gofont/goregular"

	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// Spreads writes a PNG with a row of charts for each outcome, under a title, any warnings and some paragraphs.
func Spreads(w io.Writer, title string, warnings, paragraphs []string, spreads []chart.Spread) error {
	const width, height, mostLines = 1500, 380, 8
	lines := slices.Clone(warnings)
	text := newTypeface(goregular.TTF, 14)
	for _, paragraph := range paragraphs {
		lines = append(lines, text.wrap(strings.Fields(paragraph), " ", width-margin, mostLines)...)
	}
	top := chartsTop + (len(lines)-1)*text.line
	p := newChartPage(width, top-chartsTop+len(spreads)*height, title, "")
	p.inks = []string{chart.Median.Color}
	for i, line := range lines {
		color := palette.Muted
		if i < len(warnings) {
			color = palette.Red
		}
		p.write(text, margin, settingsY+i*text.line, color, line)
	}
	for row, s := range spreads {
		var charts []func(image.Rectangle)
		if s.Bands != nil {
			charts = append(charts, func(box image.Rectangle) { p.drawBands(box, s.Bands) })
		}
		if s.Histogram.Counts != nil {
			charts = append(charts, func(box image.Rectangle) { p.drawHistogram(box, s.Histogram) })
		}
		if s.Tornado.Bars != nil {
			charts = append(charts, func(box image.Rectangle) { p.drawTornado(box, s.Tornado) })
		}
		for i, draw := range charts {
			each := width / len(charts)
			draw(image.Rect(margin, 0, each-margin/2, height).Add(image.Pt(i*each, top+row*height)))
		}
	}
	return png.Encode(w, p.withLines())
}

// drawKey names some colors in a line under a chart's heading.
func (p *chartPage) drawKey(box image.Rectangle, parts ...chart.Part) {
	x, y := box.Min.X, box.Min.Y+40
	for _, part := range parts {
		half := 6
		if part == chart.Median {
			half = 1
		}
		p.fill(image.Rect(x, y-half, x+22, y+half), part.Color)
		p.write(p.text, x+28, y, palette.Ink, part.Name)
		x += p.text.width(part.Name) + 46
	}
}

// under gives the part of a box that is left for the axes.
func under(box image.Rectangle) image.Rectangle {
	box.Min.Y += 66
	return box
}

func (p *chartPage) drawBands(box image.Rectangle, b *chart.Bands) {
	p.heading(box, b.Title)
	p.drawKey(box, chart.OuterBand, chart.InnerBand, chart.Median)
	times := chart.Extent{Low: b.Times[0], High: b.Times[len(b.Times)-1]}
	if len(b.Times) == 1 {
		times.High++
	}
	extent := chart.Extent{Low: slices.Min(b.Percentiles[chart.P5]), High: slices.Max(b.Percentiles[chart.P95])}.WithZero()
	place := p.drawAxes(under(box), b.XTitle, b.Units, times, extent)
	var curves [5]draft.Graph // in pixels
	median := line{}
	for i, values := range b.Percentiles {
		for j, y := range values {
			at := place(draft.Point{X: b.Times[j], Y: y})
			curves[i].X, curves[i].Y = append(curves[i].X, at.X), append(curves[i].Y, at.Y)
			if i == chart.P50 {
				median.points = append(median.points, at)
			}
		}
	}
	between := func(low, high draft.Graph, color string) {
		for x := low.X[0]; x < low.X[len(low.X)-1]; x++ {
			p.fill(image.Rect(int(x), int(math.Round(high.At(x))), int(x)+1, int(math.Round(low.At(x)))), color)
		}
	}
	between(curves[chart.P5], curves[chart.P95], chart.OuterBand.Color)
	between(curves[chart.P25], curves[chart.P75], chart.InnerBand.Color)
	p.lines = append(p.lines, median)
}

func (p *chartPage) drawHistogram(box image.Rectangle, h chart.Histogram) {
	p.heading(box, h.Title)
	across := chart.Extent{Low: h.Edges[0], High: h.Edges[len(h.Counts)]}
	place := p.drawAxes(under(box), h.XTitle, "runs", across, chart.Extent{High: max(5, slices.Max(h.Counts))})
	for i, count := range h.Counts {
		from, to := place(draft.Point{X: h.Edges[i], Y: count}), place(draft.Point{X: h.Edges[i+1]})
		p.fill(image.Rect(int(from.X)+1, int(from.Y), int(to.X), int(to.Y)), palette.Blue)
	}
}

func (p *chartPage) drawTornado(box image.Rectangle, t chart.Tornado) {
	p.heading(box, t.Title)
	p.drawKey(box, chart.Lowers, chart.Unclear, chart.Raises)
	labelWidth := 0
	for _, bar := range t.Bars {
		labelWidth = max(labelWidth, min(p.text.width(bar.Name), box.Dx()/2))
	}
	plot := image.Rect(box.Min.X+labelWidth+8, under(box).Min.Y, box.Max.X-14, box.Max.Y-64)
	x := func(correlation float64) int { return plot.Min.X + int(float64(plot.Dx())*(correlation+1)/2) }
	for _, tick := range []float64{-1, -0.5, 0, 0.5, 1} {
		label := fmt.Sprint(tick)
		p.fill(image.Rect(x(tick), plot.Min.Y, x(tick)+1, plot.Max.Y), palette.Line)
		p.write(p.text, x(tick)-p.text.width(label)/2, plot.Max.Y+16, palette.Muted, label)
	}
	p.write(p.text, min(x(0)-p.text.width(t.Axis)/2, box.Max.X-p.text.width(t.Axis)), plot.Max.Y+38, palette.Muted, t.Axis)
	each := plot.Dy() / len(t.Bars)
	for i, bar := range t.Bars {
		y, half, name := plot.Min.Y+i*each+each/2, min(18, each*3/8), p.text.clip(bar.Name, labelWidth)
		p.write(p.text, plot.Min.X-8-p.text.width(name), y, palette.Ink, name)
		p.fill(image.Rect(x(0), y-half, x(bar.Value), y+half), bar.Effect.Color)
	}
}
