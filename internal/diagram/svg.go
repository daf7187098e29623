package diagram

import (
	"encoding/xml"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/palette"
)

// leastWidth leaves room for the texts above and below a narrow picture.
const leastWidth = 36 * Grid

// SVG draws the diagram with its values, under its title and over its caption
// and key. It has no script, style or link, so it can stand inside any page.
// Each symbol is a group whose data-variable is its Name, and whose data-cell
// is its cell if it has one. A view's heading is one whose data-view is a viewBox for that view.
func (d *Diagram) SVG(v Values) string {
	const margin = Grid
	const top = 3 * Grid
	width := max(d.Size.X, leastWidth, math.Ceil(min(1.6*textWidth(v.Title), pageLong)))
	var notes svg
	y := top + d.Size.Y + Grid/2
	paragraph := func(text string, ink Ink) {
		for _, line := range Wrap(text, width*0.9375) { // bold text is wider
			if line != "" {
				y += Grid
				notes.text(Point{margin, y}, "start", ink, line)
			}
		}
		y += 4
	}
	paragraph(v.Caption, Ink{palette.Ink, true})
	paragraph(d.Note, Ink{palette.Ink, true})
	paragraph(d.Key(), Ink{Color: palette.Muted})

	var w svg
	w.open(Point{width + 2*margin, y + margin}, v.Title)
	fmt.Fprintf(&w, `<text x="%d" y="%d" font-size="20" font-weight="bold" fill="#%s">%s</text>`+"\n", margin, 2*Grid, palette.Navy, Escape(v.Title))
	fmt.Fprintf(&w, `<g transform="translate(%g %d)">`+"\n", margin+math.Round((width-d.Size.X)/2), top)
	w.drawing(d, v)
	return w.String() + "</g>\n" + notes.String() + "</svg>\n"
}

// Picture is the SVG without the title, the caption, the note and the key.
func (d *Diagram) Picture(v Values) string {
	var w svg
	w.open(d.Size, v.Title)
	w.drawing(d, v)
	return w.String() + "</svg>\n"
}

type svg struct{ strings.Builder }

func (w *svg) open(size Point, title string) {
	fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%g" height="%g" viewBox="0 0 %[1]g %[2]g" `+
		`font-family="Arial, Helvetica, sans-serif" font-size="14" stroke-linejoin="round">`+"\n", size.X, size.Y)
	fmt.Fprintf(w, "<title>%s</title>\n<rect width=\"%g\" height=\"%g\" fill=\"#%s\"/>\n", Escape(title), size.X, size.Y, palette.Paper)
}

func (w *svg) drawing(d *Diagram, v Values) {
	for _, view := range d.Views {
		fmt.Fprintf(w, `<g data-view="0 %g %g %g" font-size="18">`+"\n", view.Top, view.Size.X, view.Size.Y)
		w.text(view.NameAt().Sub(Point{Grid / 2, 0}), "start", ViewInk, view.Name)
		w.strokes(d.Rule(view), "none")
		w.WriteString("</g>\n")
	}
	w.strokes(d.glow(v.Lit), "none")
	for _, a := range d.Arrows {
		w.strokes(a.Strokes(), "none")
	}
	for i, s := range d.Symbols {
		w.symbol(s, v.Symbols[i])
	}
	for _, m := range d.Markers {
		w.strokes(MarkerStrokes(m), "none")
		w.text(Point(m.At), "middle", MarkerInk, m.Name)
	}
}

func (w *svg) symbol(s *Symbol, v Value) {
	w.WriteString(`<g data-variable="` + Escape(s.Name) + `"`)
	if s.OfCell && v.Cell != Outside {
		w.WriteString(` data-cell="` + v.Cell + `"`)
	}
	w.WriteString(">\n")
	strokes := s.Strokes()
	w.strokes(strokes[:1], "#"+palette.Paper) // filled, so that a click inside it counts
	w.strokes(strokes[1:], "none")
	if text, ink := s.Text(v), s.ValueInk(); text == "0" {
		w.text(s.At, "middle", Ink{palette.Muted, true}, text)
	} else if text != "" {
		w.text(s.At, "middle", ink, text)
	}
	for _, line := range s.Label() {
		if line.OfCell {
			line.Text += line.Before + v.Cell + line.After
		}
		w.text(line.At.Sub(Point{float64(line.Align) * Grid / 2, 0}), [...]string{"end", "middle", "start"}[line.Align+1], s.LabelInk(), line.Text)
	}
	w.WriteString("</g>\n")
}

// text centers a line on a height.
func (w *svg) text(at Point, anchor string, ink Ink, text string) {
	weight := ""
	if ink.Bold {
		weight = ` font-weight="bold"`
	}
	fmt.Fprintf(w, `<text x="%g" y="%g" text-anchor="%s" fill="#%s"%s>%s</text>`+"\n", at.X, at.Y+5, anchor, ink.Color, weight, Escape(text))
}

func (w *svg) strokes(strokes []Stroke, inside string) {
	for _, s := range strokes {
		path := appendPoint([]byte(`<path d="M`), s.Start)
		for _, step := range s.Steps {
			if step.Via == step.To {
				path = append(path, 'L')
			} else {
				path = append(appendPoint(append(path, 'Q'), step.Via), ' ')
			}
			path = appendPoint(path, step.To)
		}
		fill, dashes := inside, ""
		if s.Closed {
			path = append(path, 'Z')
		}
		if s.Filled {
			fill = "#" + s.Color
		}
		if s.Dashed {
			dashes = ` stroke-dasharray="6 4"`
		}
		fmt.Fprintf(w, `%s" fill="%s" stroke="#%s" stroke-width="%g"%s/>`+"\n", path, fill, s.Color, s.Width, dashes)
	}
}

func appendPoint(buf []byte, p Point) []byte {
	buf = append(strconv.AppendFloat(buf, math.Round(p.X*10)/10, 'f', -1, 64), ',')
	return strconv.AppendFloat(buf, math.Round(p.Y*10)/10, 'f', -1, 64)
}

// Escape gives text as XML must have it.
func Escape(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder never fails
	return out.String()
}
