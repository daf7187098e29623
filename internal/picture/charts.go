package picture

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io"
	"math"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/vector"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

const (
	settingsY, chartsTop    = 56, 76
	mostCharts              = 6
	chartWidth, chartHeight = 640, 420
	dotRadius               = 4
)

// dashes tell a chart's lines apart without their colors.
var dashes = [...]struct{ dash, gap float64 }{{1, 0}, {12, 5}, {3, 4}}

type line struct {
	style  int
	points []draft.Point // in pixels
	isDots bool
}

// chartPage has the text and the axes on its canvas. The lines need more colors
// than that has, for their soft edges, so they are drawn last.
type chartPage struct {
	*canvas
	times      chart.Extent
	axis       string                       // the title of the axis of time
	dots       func(slot int) []draft.Point // gives the observations
	text, bold *typeface
	lines      []line
	inks       []string // by style
}

// Charts writes a PNG of a plain model over time: of these variables, or of
// those that package chart picks if there are none.
func Charts(ctx context.Context, w io.Writer, m *plain.Model, vars []*system.Var) error {
	extents, err := chart.Extents(ctx, m, nil)
	if err != nil {
		return err
	}
	charts := chart.Split("", vars, extents)
	if len(vars) == 0 {
		charts = chart.Plan(m, extents)
	}
	settings := m.Clock.String()
	if len(charts) > mostCharts {
		settings += fmt.Sprintf("; the first %d of %d charts", mostCharts, len(charts))
		charts = charts[:mostCharts]
	}
	var slots []int
	for _, c := range charts {
		slots = append(slots, c.Slots...)
	}
	curves, err := chart.Curves(ctx, m, slots, chartWidth, nil)
	if err != nil {
		return err
	}
	p := newRunPage(m, len(charts), settings)
	for i, c := range charts {
		var all [][]draft.Point
		lines := c.Lines(m, func(slot int) []draft.Point { return curves[slot] })
		for _, l := range lines {
			all = append(all, l.Points, m.Dots(l.Slot))
		}
		p.draw(chartBox(i), c, chart.ExtentOf(all...).WithZero(), lines)
	}
	return png.Encode(w, p.withLines())
}

// Overlays is Charts for some runs, of which the first is the base. Each chart is one variable.
func Overlays(ctx context.Context, w io.Writer, runs []plain.Scenario, vars []*system.Var) error {
	overlays, err := chart.Overlays(ctx, runs, vars, chartWidth)
	if err != nil {
		return err
	}
	m, most := runs[0].Model, mostCharts
	settings := m.Clock.String()
	if len(vars) == 0 {
		most = 4
	} else if len(vars) > most {
		settings += fmt.Sprintf("; the first %d of %d charts", most, len(vars))
	}
	overlays = overlays[:min(len(overlays), most)]
	p := newRunPage(m, len(overlays), settings)
	p.inks = palette.Scenarios[:]
	for i, o := range overlays {
		var lines []chart.Line
		for run, curve := range o.Curves {
			lines = append(lines, chart.Line{Name: runs[run].Name, Slot: system.None, Points: curve})
		}
		lines[0].Slot = o.Var.Slot
		extent := chart.ExtentOf(append(o.Curves, m.Dots(o.Var.Slot))...)
		p.draw(chartBox(i), chart.Chart{Title: o.Var.Name, Units: o.Var.Units}, extent.WithZero(), lines)
	}
	return png.Encode(w, p.withLines())
}

// newRunPage has room for so many charts of a model over time, two abreast.
func newRunPage(m *plain.Model, charts int, settings string) *chartPage {
	p, clock := newChartPage(min(max(charts, 1), 2)*chartWidth, (charts+1)/2*chartHeight, m.Title, settings), m.Clock
	p.times, p.axis = chart.Extent{Low: clock.Start, High: max(clock.Time(clock.Steps()), clock.Start+clock.DT)}, clock.Axis()
	p.dots = m.Dots
	return p
}

func chartBox(i int) image.Rectangle {
	return image.Rect(margin, 0, chartWidth-margin/2, chartHeight).Add(image.Pt(i%2*chartWidth, chartsTop+i/2*chartHeight))
}

func newChartPage(width, height int, title, settings string) *chartPage {
	p := &chartPage{canvas: newCanvas(width+margin, chartsTop+height), text: newTypeface(goregular.TTF, 14), bold: newTypeface(gobold.TTF, 16)}
	p.inks, p.dots = palette.Variables[:], func(int) []draft.Point { return nil }
	large := newTypeface(gobold.TTF, 22)
	p.write(large, margin, 30, palette.Navy, large.clip(title, width-margin))
	p.write(p.text, margin, settingsY, palette.Muted, p.text.clip(settings, width-margin))
	return p
}

// Curves is one chart of the shares of up to chart.MaxSeries loops.
type Curves struct {
	Title, Settings, Heading, XTitle, YTitle string
	Times                                    []float64
	Names                                    []string
	Values                                   [][]float64 // by line, then by time
}

// WritePNG draws the chart.
func (c Curves) WritePNG(w io.Writer) error {
	const width, height = chartWidth * 3 / 2, chartHeight * 5 / 4
	p := newChartPage(width, height, c.Title, c.Settings)
	p.times, p.axis = chart.Extent{Low: c.Times[0], High: c.Times[len(c.Times)-1]}, c.XTitle
	if len(c.Times) == 1 {
		p.times.High++
	}
	p.inks = palette.Loops[:]
	var lines []chart.Line
	var all []draft.Point
	for n, values := range c.Values {
		l := chart.Line{Name: c.Names[n]}
		for i, y := range values {
			l.Points = append(l.Points, draft.Point{X: c.Times[i], Y: y})
		}
		lines, all = append(lines, l), append(all, l.Points...)
	}
	box := image.Rect(margin, chartsTop, width-margin/2, chartsTop+height)
	p.draw(box, chart.Chart{Title: c.Heading, Units: c.YTitle}, chart.ExtentOf(all).WithZero(), lines)
	return png.Encode(w, p.withLines())
}

func (p *chartPage) draw(box image.Rectangle, c chart.Chart, extent chart.Extent, lines []chart.Line) {
	p.heading(box, c.Title)
	box.Min.Y = p.drawLegend(box.Add(image.Pt(0, 40)), lines) + 26
	place := p.drawAxes(box, p.axis, c.Units, p.times, extent)
	for i, curve := range lines {
		for kind, points := range [][]draft.Point{curve.Points, p.dots(curve.Slot)} {
			l := line{style: i, isDots: kind == 1}
			for _, at := range points {
				l.points = append(l.points, place(at))
			}
			p.lines = append(p.lines, l)
		}
	}
}

func (p *chartPage) heading(box image.Rectangle, title string) {
	p.write(p.bold, box.Min.X, box.Min.Y+14, palette.Ink, p.bold.clip(title, box.Dx()))
}

// drawAxes fills a box, and gives the function that turns a point into pixels.
func (p *chartPage) drawAxes(box image.Rectangle, title, units string, across, extent chart.Extent) func(draft.Point) draft.Point {
	p.write(p.text, box.Min.X, box.Min.Y, palette.Muted, p.text.clip(units, box.Dx()))
	ticks, labelWidth := extent.Ticks(5), 0
	for _, tick := range ticks {
		labelWidth = max(labelWidth, p.text.width(chart.Label(tick)))
	}
	plot := image.Rect(box.Min.X+labelWidth+8, box.Min.Y+20, box.Max.X-14, box.Max.Y-64)
	place := func(at draft.Point) draft.Point {
		return draft.Point{
			X: float64(plot.Min.X) + float64(plot.Dx())*(at.X-across.Low)/(across.High-across.Low),
			Y: float64(plot.Max.Y) - float64(plot.Dy())*(at.Y-ticks[0])/(ticks[len(ticks)-1]-ticks[0]),
		}
	}
	for _, tick := range ticks {
		y, label := int(place(draft.Point{Y: tick}).Y), chart.Label(tick)
		p.fill(image.Rect(plot.Min.X, y, plot.Max.X, y+1), palette.Line)
		p.write(p.text, plot.Min.X-8-p.text.width(label), y, palette.Muted, label)
	}
	free := 0 // where the last label ends
	for _, tick := range across.Ticks(6) {
		x, label := int(place(draft.Point{X: tick}).X), chart.Label(tick)
		if half := p.text.width(label) / 2; tick >= across.Low && tick <= across.High && x-half > free {
			free = x + half + 8
			p.fill(image.Rect(x, plot.Max.Y, x+1, plot.Max.Y+5), palette.Muted)
			p.write(p.text, x-p.text.width(label)/2, plot.Max.Y+16, palette.Muted, label)
		}
	}
	axis := p.text.clip(title, plot.Dx())
	p.write(p.text, plot.Min.X+(plot.Dx()-p.text.width(axis))/2, plot.Max.Y+38, palette.Muted, axis)
	return place
}

// drawLegend flows the names from the box's top left, and gives the y of the last.
func (p *chartPage) drawLegend(box image.Rectangle, lines []chart.Line) int {
	const sample = 30
	x, y := box.Min.X, box.Min.Y
	entry := func(name string, l line) {
		name = p.text.clip(name, box.Dx()-2*sample)
		if x+sample+p.text.width(name) > box.Max.X {
			x, y = box.Min.X, y+p.text.line
		}
		l.points = []draft.Point{{X: float64(x), Y: float64(y)}, {X: float64(x + sample), Y: float64(y)}}
		if l.isDots {
			l.points = []draft.Point{{X: float64(x + sample - 2*dotRadius), Y: float64(y)}}
		}
		p.lines = append(p.lines, l)
		p.write(p.text, x+sample+6, y, palette.Ink, name)
		x += sample + p.text.width(name) + 22
	}
	for i, curve := range lines {
		entry(curve.Name, line{style: i})
		if p.dots(curve.Slot) != nil {
			entry("observed", line{style: i, isDots: true})
		}
	}
	return y
}

func (p *chartPage) withLines() image.Image {
	out := image.NewRGBA(p.Rect)
	draw.Draw(out, out.Rect, p.Paletted, image.Point{}, draw.Src)
	// Up to this size the rasterizer works in whole numbers, and so gives the
	// same pixels on every processor.
	const side = 512
	for top := 0; top < out.Rect.Dy(); top += side {
		for left := 0; left < out.Rect.Dx(); left += side {
			p.drawLines(out, image.Rect(left, top, left+side, top+side).Intersect(out.Rect))
		}
	}
	return out
}

func (p *chartPage) drawLines(out *image.RGBA, tile image.Rectangle) {
	for i, ink := range p.inks {
		style := dashes[i%len(dashes)]
		pen := vector.NewRasterizer(tile.Dx(), tile.Dy())
		for _, l := range p.lines {
			switch {
			case l.style != i:
			case l.isDots:
				dot(pen, tile, l.points)
			default:
				stroke(pen, tile, l.points, style.dash, style.gap)
			}
		}
		pen.Draw(out, tile, image.NewUniform(palette.RGB(ink)), image.Point{})
	}
}

// dot draws a disc at each point, turning the same way as stroke's rectangles so that the two do not cancel.
func dot(pen *vector.Rasterizer, tile image.Rectangle, points []draft.Point) {
	const r, bend = dotRadius, 0.91 * dotRadius // each quarter is one curve
	for _, at := range points {
		x, y := float32(at.X)-float32(tile.Min.X), float32(at.Y)-float32(tile.Min.Y)
		pen.MoveTo(x+r, y)
		pen.QuadTo(x+bend, y-bend, x, y-r)
		pen.QuadTo(x-bend, y-bend, x-r, y)
		pen.QuadTo(x-bend, y+bend, x, y+r)
		pen.QuadTo(x+bend, y+bend, x+r, y)
	}
}

// stroke draws a line's part of a tile as small rectangles, each at most a pixel long.
func stroke(pen *vector.Rasterizer, tile image.Rectangle, points []draft.Point, dash, gap float64) {
	const halfWidth = 1.2
	covered := 0.0
	for i := 1; i < len(points); i++ {
		from, dx, dy := points[i-1], points[i].X-points[i-1].X, points[i].Y-points[i-1].Y
		length := math.Hypot(dx, dy)
		from.X, from.Y = from.X-float64(tile.Min.X), from.Y-float64(tile.Min.Y)
		corner := func(along, across float64) (x, y float32) {
			return float32(from.X + (along*dx-across*dy)/length), float32(from.Y + (along*dy+across*dx)/length)
		}
		for at := 0.0; at < length && expr.Finite(length); at++ {
			if end := min(at+1, length); math.Mod(covered+at, dash+gap) < dash {
				pen.MoveTo(corner(at, halfWidth))
				pen.LineTo(corner(end, halfWidth))
				pen.LineTo(corner(end, -halfWidth))
				pen.LineTo(corner(at, -halfWidth))
				pen.ClosePath()
			}
		}
		covered += length
	}
}
