package diagram

import (
	"fmt"
	"slices"

	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// An author's view is worth more than a picture that fits one page, so it may be larger.
const (
	mostViewPages   = 3
	mostViewSymbols = 3 * mostSymbols
	// mostDrawn bounds the symbols of all views together, since each adds shapes that a spreadsheet is slow to open.
	mostDrawn = 600
)

// View is the band of a picture that holds one of the author's views, under its name.
type View struct {
	Name string
	Top  float64
	Size Point
}

// ViewInk is the look of a view's name.
var ViewInk = Ink{palette.Navy, true}

// NameAt gives the square in which the view's name starts.
func (v View) NameAt() Point { return Point{Grid, v.Top + Grid} }

// Rule draws the line under a view's name.
func (d *Diagram) Rule(v View) []Stroke {
	y := v.Top + 2*Grid
	return []Stroke{polyline(palette.Muted, 1, Point{Grid / 2, y}, Point{d.Size.X - Grid/2, y})}
}

// fromViews draws an author's views one below another, and names those that it
// has to leave out. It gives nil if they show too little of the model.
func fromViews(views []draft.View, whole *Diagram, work *budget) *Diagram {
	named := whole.named()
	all := &Diagram{}
	var missing []string
	for i, view := range views {
		var page *Diagram
		if len(all.Symbols)+len(view.Items) <= mostDrawn {
			page = fromView(view, whole, named, work)
		}
		switch {
		case page == nil || !page.fits(mostViewPages):
			missing = append(missing, viewName(view, i))
		case len(views) == 1:
			all = page
		default:
			all.addView(viewName(view, i), page)
		}
	}
	if all.Symbols == nil || whole.hasStocks() && !all.hasStocks() {
		return nil
	}
	for _, s := range all.Symbols {
		delete(named, draft.Key(s.Name))
	}
	switch {
	case missing != nil:
		const note = "The model is too large to draw whole, so this leaves out %d of its %d views: %s."
		all.Note = fmt.Sprintf(note, len(missing), len(views), message.List(missing, "and"))
	case 2*len(named) > len(whole.Symbols):
		return nil
	case len(named) > 0:
		all.Note = fmt.Sprintf("The author's diagram leaves out %d of the model's variables.", len(named))
	}
	return all
}

func viewName(view draft.View, index int) string {
	switch {
	case view.Name != "":
		return fmt.Sprintf("%.60s", message.OneLine(view.Name))
	case index == 0:
		return "Main view"
	}
	return fmt.Sprint("View ", index+1)
}

// addView sets a picture below the others, with room for its name above it.
func (d *Diagram) addView(name string, page *Diagram) {
	const heading = 3 * Grid
	width := max(page.Size.X, Point{X: 1.5*textWidth(name) + 2*Grid}.snap().X)
	view := View{Name: name, Top: d.Size.Y, Size: Point{width, heading + page.Size.Y + Grid}}
	d.include(page, Point{0, view.Top + heading})
	d.Views = append(d.Views, view)
	d.Size = Point{max(d.Size.X, width), view.Top + view.Size.Y}
}

// include moves another picture into this one.
func (d *Diagram) include(page *Diagram, corner Point) {
	page.move(corner)
	d.Symbols = append(d.Symbols, page.Symbols...)
	d.Arrows = append(d.Arrows, page.Arrows...)
}

func (d *Diagram) hasStocks() bool {
	return slices.ContainsFunc(d.Symbols, func(s *Symbol) bool { return s.Kind == Stock && !s.Ghost })
}

// named gives the symbols by the keys of their names.
func (d *Diagram) named() map[string]*Symbol {
	named := map[string]*Symbol{}
	for _, s := range d.Symbols {
		named[draft.Key(s.Name)] = s
	}
	return named
}

// pack sets pictures side by side in rows, as near to the shape of a page as they go.
func pack(pages []*Diagram) *Diagram {
	const gap = 2 * Grid
	var sizes []Point
	for _, page := range pages {
		sizes = append(sizes, page.Size)
	}
	scale := func(size Point) float64 { return max(size.X/pageLong, size.Y/pageShort) }
	corners, size := inRows(sizes, 0, gap)
	for _, width := range []float64{pageShort, pageLong, mostViewPages * pageLong} {
		if c, s := inRows(sizes, width, gap); scale(s) < scale(size) {
			corners, size = c, s
		}
	}
	all := &Diagram{Size: size}
	for i, page := range pages {
		all.include(page, corners[i])
	}
	return all
}
