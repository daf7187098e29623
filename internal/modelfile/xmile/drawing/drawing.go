// Package drawing writes a diagram as the symbols, aliases and connectors of an
// XMILE view. It serves the writers of both kinds of model.
package drawing

import (
	"fmt"
	"io"
	"math"

	"github.com/lifesheet/lifesheet/internal/diagram"
)

// scale shrinks a diagram, since Stella's symbols hold no values and its text is smaller.
const scale = 0.75

// The size of a printed page, which XMILE requires on a view.
const (
	PageWidth  = "818"
	PageHeight = "559"
)

// Pixels gives a distance in a diagram as one in the view.
func Pixels(distance float64) int { return int(math.Round(distance * scale)) }

// View writes the contents of one view. It leaves Out to keep any error.
type View struct {
	Out  io.Writer
	uids int
}

// Names gives a symbol's name as it is shown, and as an equation spells it. A
// symbol with no name is left out, with its arrows.
type Names func(*diagram.Symbol) (shown, spelled string)

// Draw writes a diagram with its top left corner at a place. An arrow to a
// stock is left out, since Stella has none for an initial value.
func (v *View) Draw(d *diagram.Diagram, corner diagram.Point, names Names) {
	place := func(p diagram.Point) string {
		return fmt.Sprintf(`x="%d" y="%d"`, Pixels(corner.X+p.X), Pixels(corner.Y+p.Y))
	}
	sources, spellings := map[*diagram.Symbol]string{}, map[*diagram.Symbol]string{}
	for _, s := range d.Symbols {
		shown, spelled := names(s)
		if shown == "" {
			continue
		}
		sources[s], spellings[s] = diagram.Escape(spelled), diagram.Escape(spelled)
		head := fmt.Sprintf(`name="%s" label_side="%s"`, diagram.Escape(shown), side(s.Side))
		switch {
		case s.Ghost:
			v.uids++
			v.line(`<alias uid="%d" %s label_side="%s"><of>%s</of></alias>`, v.uids, place(s.At), side(s.Side), spellings[s])
			sources[s] = fmt.Sprintf(`<alias uid="%d"/>`, v.uids)
		case s.Kind == diagram.Stock: // with a size, x and y are the top left corner
			v.line(`<stock %s %s width="%d" height="%d"/>`, head, place(s.At.Sub(diagram.Point{X: s.Size.X / 2, Y: s.Size.Y / 2})), Pixels(s.Size.X), Pixels(s.Size.Y))
		case s.Kind == diagram.Flow:
			points := ""
			for _, p := range s.Pipe {
				points += "<pt " + place(p) + "/>"
			}
			v.line(`<flow %s %s><pts>%s</pts></flow>`, head, place(s.At), points)
		default:
			v.line(`<aux %s %s/>`, head, place(s.At))
		}
	}
	drawn := map[[2]string]bool{} // on a small board that wraps, a cell is a neighbor twice
	for _, a := range d.Arrows {
		ends := [2]string{spellings[a.From], spellings[a.To]}
		if ends[0] == "" || ends[1] == "" || a.To.Kind == diagram.Stock || drawn[ends] {
			continue
		}
		v.uids++
		v.line(`<connector uid="%d" angle="%d"%s><from>%s</from><to>%s</to></connector>`,
			v.uids, a.Angle(), marks(a), sources[a.From], ends[1])
		drawn[ends] = true
	}
	for _, m := range d.Markers { // XMILE has no loop marker
		v.uids++
		topLeft := diagram.Point(m.At).Sub(diagram.Point{X: 28, Y: 16})
		v.line(`<text_box uid="%d" %s width="%d" height="%d"%s>%s</text_box>`,
			v.uids, place(topLeft), Pixels(56), Pixels(32), found(d.MarkersFound), diagram.Escape(string(m.Turn)+m.Name))
	}
}

// FoundMark is the attribute of a sign or a marker that comes from a run. It is not read back, since the next run may differ.
const FoundMark = "found"

func found(is bool) string {
	if !is {
		return ""
	}
	return ` lifesheet:` + FoundMark + `="true"`
}

// marks gives the attributes for a connector's sign and delay mark.
func marks(a *diagram.Arrow) (attributes string) {
	if a.Sign != "" {
		attributes = fmt.Sprintf(` polarity="%s"`, a.Sign) + found(a.SignFound)
	}
	if a.Delayed {
		attributes += ` delay_mark="true"`
	}
	return attributes
}

func (v *View) line(format string, args ...any) { fmt.Fprintf(v.Out, "\t\t\t\t"+format+"\n", args...) }

// side gives the nearest of XMILE's four sides.
func side(s diagram.Side) string {
	switch {
	case s.Y == 2:
		return "bottom"
	case s.Y == -2:
		return "top"
	case s.X > 0:
		return "right"
	}
	return "left"
}
