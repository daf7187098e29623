// Package diagram draws a model as stocks, flows and arrows. It works out one
// geometry, which serves the SVG, the workbook's Diagram sheet and the view of
// an XMILE file. It knows no spreadsheet and no model in particular.
//
// A geometry depends on a model's names and equations, and not on its numbers,
// so it is made once and then filled with Values as often as they change. The
// same model gives the same geometry on every machine.
package diagram

import (
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Grid is the side of a square of the grid, in pixels. Every line of text
// stands in one square, so that a sheet can have it in a cell.
const Grid = 20

// The largest picture whose text is still 6 points on one printed page.
const pageLong, pageShort = 1760, 1140

// Diagram is a picture without its values. Its top left corner is at 0, 0.
type Diagram struct {
	Symbols []*Symbol
	Arrows  []*Arrow
	Markers []draft.Marker
	// Views stand one below another. There are none unless the author drew several.
	Views []View
	// MarkersFound says that they are a run's, and not the author's.
	MarkersFound bool
	Size         Point
	// Note says what the picture leaves out. It is empty if the model is whole.
	Note   string
	byEnds map[[2]*Symbol]*Arrow // as they were connected
	work   *budget               // shared by all the tries at one picture
	taken  []part                // by the symbols and the marks
	run    string                // that our own marks are of, or empty if there are none
}

// Kind says how a symbol is drawn.
type Kind uint8

// The kinds. A Table is a graphical function or a board model's table.
const (
	Stock Kind = iota
	Flow
	Auxiliary
	Constant
	Table
	Module
)

// KindOf gives the symbol for a kind of variable.
func KindOf(kind system.Kind) Kind {
	switch kind {
	case system.Stock:
		return Stock
	case system.Flow:
		return Flow
	case system.Constant:
		return Constant
	case system.Table:
		return Table
	}
	return Auxiliary
}

// Symbol is one variable, array or module in the picture.
type Symbol struct {
	Kind Kind
	Name string // as the model has it
	Slot int    // of the variable whose value it shows, or system.None
	// Ghost marks the repeat of a symbol that stands elsewhere, or in another cell.
	Ghost bool
	// Element is the subscript of an array's first element, as in [north]. The
	// symbol shows that element's value, and its label says so.
	Element string

	Conveyor bool // a stock whose contents leave after a transit time
	Graph    bool // its value is read off a graphical function
	Short    bool // its value is a small whole number, and needs little room
	Signed   bool // a value above 0 is shown with its plus

	// OfCell marks a symbol whose label ends with the name of a board's cell:
	// the one at Offset from the picked cell. A stock of the picked cell also
	// shows its next value.
	OfCell bool
	Offset grid.Offset

	// From and To are the stocks of a flow. Nil is a cloud.
	From, To *Symbol
	TwoWay   bool
	Pipe     []Point // level and upright stretches, from the flow's source to its end

	At, Size Point // At is the center, and for a flow its valve
	Side     Side  // of the label
	label    []string
	width    float64 // of the label, once it is known
	// anchor is the symbol that this one keeps its distance from, if any.
	anchor *Symbol
	origin *Symbol // that an item of an author's view stands for
	// markers are the author's that stand nearest to it, with their places counted from its own.
	markers []draft.Marker
}

// Arrow says that the equation of To reads From.
type Arrow struct {
	From, To  *Symbol
	Initial   bool    // only a stock's initial value reads it
	Path      []Point // from the edge of one symbol to the edge of the other
	bend      int     // see curve
	Sign      draft.Sign
	SignFound bool // it is a run's, and not the author's
	Delayed   bool
	signAt    *Point // nil if there is no room
}

// Add adds a symbol, and gives it its size and label.
func (d *Diagram) Add(s Symbol) *Symbol {
	s.Size, s.Side = Point{68, 44}, below
	switch {
	case s.Kind == Stock && s.ShowsNext() && !s.Short:
		s.Size = Point{148, 52}
	case s.Kind == Stock && !s.Ghost, s.Kind == Module:
		s.Size = Point{92, 52}
	case s.Kind != Stock && (s.Short || s.Kind == Table):
		s.Size.X = s.Size.Y
	}
	if (s.Kind == Stock || s.Kind == Flow) && !s.Ghost {
		s.Side = above
	}
	if s.label == nil {
		s.label = wrapName(s.Name + s.Element)
	}
	d.Symbols = append(d.Symbols, &s)
	return &s
}

// Connect adds an arrow, unless it is there already or would end where it starts.
func (d *Diagram) Connect(from, to *Symbol, initial bool) {
	if from != to && d.arrow(from, to) == nil {
		if d.byEnds == nil {
			d.byEnds = map[[2]*Symbol]*Arrow{}
		}
		a := &Arrow{From: from, To: to, Initial: initial}
		d.Arrows, d.byEnds[[2]*Symbol{from, to}] = append(d.Arrows, a), a
	}
}

func (d *Diagram) arrow(from, to *Symbol) *Arrow { return d.byEnds[[2]*Symbol{from, to}] }

// ShowsNext reports whether the symbol shows its next value too, as in 0 → 1.
func (s *Symbol) ShowsNext() bool { return s.OfCell && !s.Ghost }

func (s *Symbol) body() box { return around(s.At, s.Size) }

func (s *Symbol) isRound() bool { return s.Kind != Stock && s.Kind != Module }

func (s *Symbol) move(by Point) {
	s.At = s.At.Add(by)
	for i, p := range s.Pipe {
		s.Pipe[i] = p.Add(by)
	}
}

func (d *Diagram) move(by Point) {
	for _, s := range d.Symbols {
		s.move(by)
	}
	for _, a := range d.Arrows {
		for i, p := range a.Path {
			a.Path[i] = p.Add(by)
		}
	}
}

// frame moves the picture to the corner, and measures it.
func (d *Diagram) frame() {
	var corners []Point
	for _, s := range d.Symbols {
		for _, p := range s.parts(nil) {
			corners = append(corners, p.min, p.max)
		}
	}
	for _, a := range d.Arrows {
		corners = append(corners, a.Path...)
	}
	if corners != nil {
		all := bounds(corners...).grow(Grid / 2)
		corner := all.min.snap()
		d.move(corner.times(-1))
		d.Size = all.max.Sub(corner).snap()
	}
}

// fits reports whether the picture fits a page of this many times the usual
// size, either way up.
func (d *Diagram) fits(pages float64) bool {
	const texts = 6 * Grid // above and below it
	return d.Size.X <= pages*pageLong && d.Size.Y <= pages*pageShort || d.Size.X <= pages*pageShort+texts && d.Size.Y <= pages*pageLong-texts
}
