package picture

import (
	"image"
	"image/color"

	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
)

// canvas is an image whose palette grows as colors are used. One byte a pixel
// keeps the largest boards small, and is what GIF needs.
type canvas struct {
	*image.Paletted
	indexes map[color.RGBA]uint8
}

func newCanvas(width, height int) *canvas {
	c := &canvas{image.NewPaletted(image.Rect(0, 0, width, height), nil), map[color.RGBA]uint8{}}
	for _, hex := range []string{palette.Paper, palette.Ink, palette.Muted, palette.Line, palette.Navy} {
		c.index(palette.RGB(hex))
	}
	return c
}

// index gives a color's place in the palette, or the nearest once it is full.
func (c *canvas) index(rgb color.RGBA) uint8 {
	i, ok := c.indexes[rgb]
	if !ok {
		if len(c.Palette) < 255 { // an animation needs the last for "unchanged"
			c.Palette = append(c.Palette, rgb)
		}
		i = uint8(c.Palette.Index(rgb))
		c.indexes[rgb] = i
	}
	return i
}

func (c *canvas) fill(r image.Rectangle, hex string) {
	index := c.index(palette.RGB(hex))
	r = r.Intersect(c.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := c.Pix[c.PixOffset(r.Min.X, y):][:r.Dx()]
		for x := range row {
			row[x] = index
		}
	}
}

// write draws text from x, with its capitals centered on y.
func (c *canvas) write(p *typeface, x, y int, hex, text string) {
	const shades = 7 // of a letter's soft edge, few enough to leave room in the palette
	ink, mask := palette.RGB(hex), p.mask(text)
	origin := image.Pt(x, y+(p.face.Metrics().CapHeight.Round()+1)/2)
	area := mask.Rect.Add(origin).Intersect(c.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			cover := (int(mask.AlphaAt(x-origin.X, y-origin.Y).A)*shades + 127) / 255
			if cover == 0 {
				continue
			}
			under := c.Palette[c.ColorIndexAt(x, y)].(color.RGBA)
			mix := func(a, b uint8) uint8 { return uint8((int(a)*(shades-cover) + int(b)*cover) / shades) }
			c.SetColorIndex(x, y, c.index(color.RGBA{mix(under.R, ink.R), mix(under.G, ink.G), mix(under.B, ink.B), 255}))
		}
	}
}

// typeface is a font at one size.
type typeface struct {
	face  font.Face
	line  int // from one line to the next, in pixels
	masks map[string]*image.Alpha
}

func newTypeface(ttf []byte, pixels int) *typeface {
	// Neither call can fail on the fonts that are compiled in.
	parsed, _ := opentype.Parse(ttf)
	face, _ := opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(pixels), DPI: 72, Hinting: font.HintingFull})
	return &typeface{face, pixels * 7 / 5, map[string]*image.Alpha{}}
}

func (p *typeface) width(text string) int { return font.MeasureString(p.face, text).Ceil() }

// mask gives the shape of a text whose baseline starts at the origin. It
// keeps the short ones, which come again on every board.
func (p *typeface) mask(text string) *image.Alpha {
	mask := p.masks[text]
	if mask == nil {
		mask = image.NewAlpha(image.Rect(-2, -p.line, p.width(text)+2, p.line/2))
		(&font.Drawer{Dst: mask, Src: image.Opaque, Face: p.face, Dot: fixed.Point26_6{}}).DrawString(text)
		if len(text) <= 5 {
			p.masks[text] = mask
		}
	}
	return mask
}

// clip makes text one line that fits a width.
func (p *typeface) clip(text string, width int) string {
	runes := []rune(message.OneLine(text))
	runes = runes[:min(len(runes), width)]
	for text = string(runes); len(runes) > 0 && p.width(text) > width; text = string(runes) + "…" {
		runes = runes[:len(runes)-1]
	}
	return text
}

// wrap joins items into at most so many lines, and drops those left over.
func (p *typeface) wrap(items []string, separator string, width, most int) []string {
	var lines []string
	for _, item := range items {
		last := len(lines) - 1
		switch {
		case last >= 0 && p.width(lines[last]+separator+item) <= width:
			lines[last] += separator + item
		case len(lines) == most:
			return lines
		default:
			lines = append(lines, p.clip(item, width))
		}
	}
	return lines
}
