package picture

import (
	"image"
	"strings"

	"golang.org/x/image/font/gofont/gobold"

	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/palette"
)

// margin lies around a page and between its tiles, in a tile's units.
const margin = 20

// newPage gives a canvas with a title, the run's settings, any remark and the
// legend, above room for a body of some size. It also says where that starts.
func newPage(s *sim.Setup, t *tile, remark string, body image.Point) (*canvas, image.Point) {
	edge, width := margin*t.unit, max(body.X, 400*t.unit)
	heading := newTypeface(gobold.TTF, 22*t.unit)
	head := func(c *canvas) (y int) {
		y = edge * 3 / 4
		lines := func(p *typeface, hex string, lines []string) {
			for _, line := range lines {
				c.write(p, edge, y+p.line/2, hex, line)
				y += p.line
			}
		}
		lines(heading, palette.Navy, heading.wrap(strings.Fields(Title(s)), " ", width, 3))
		lines(t.plain, palette.Muted, t.plain.wrap(settings(s), ", ", width, 6))
		lines(t.plain, palette.Ink, t.plain.wrap(strings.Fields(remark), " ", width, 3))
		return t.drawLegend(c, image.Pt(edge, y+6*t.unit), width) + edge/2
	}
	top := head(newCanvas(0, 0))
	c := newCanvas(width+2*edge, top+body.Y+edge*3/4)
	head(c)
	return c, image.Pt(edge, top)
}

// drawLegend flows the entries from a point, and gives where they end below.
func (t *tile) drawLegend(c *canvas, at image.Point, width int) (bottom int) {
	p, space, side := t.plain, 5*t.unit, 14*t.unit
	x, y := at.X, at.Y+p.line/2
	for _, e := range t.key.Legend() {
		before, after, strip := p.clip(e.Before, width/2), p.clip(e.After, width/3), side*min(len(e.Swatches), 1)
		if len(e.Swatches) > 1 {
			strip = 160 * t.unit
		}
		if x > at.X && x+p.width(before+after)+strip+2*space > at.X+width {
			x, y = at.X, y+p.line+space
		}
		if before != "" {
			c.write(p, x, y, palette.Ink, before)
			x += p.width(before) + space
		}
		if strip == 0 {
			x += space
			continue
		}
		box := image.Rect(x, y-side/2, x+strip, y+side/2)
		c.fill(box, palette.Line)
		box = box.Inset(1)
		for i := range box.Dx() {
			c.fill(image.Rect(box.Min.X+i, box.Min.Y, box.Min.X+i+1, box.Max.Y), e.At(i, box.Dx()).Color)
		}
		c.write(p, x+strip+space, y, palette.Ink, after)
		x += strip + p.width(after) + 4*space
	}
	return y + p.line/2
}
