package diagram

import (
	"fmt"
	"slices"

	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// An author's view is worth more than a picture that fits one page, so it may be larger.
const (
	mostViewPages   = 3
	mostViewSymbols = 3 * mostSymbols
)

// fromViews draws an author's main view, and as many of the others as fit
// beside it. It gives nil if there is none, or the main one cannot be used.
func fromViews(views []draft.View, whole *Diagram, work *budget) *Diagram {
	named := whole.named()
	var all *Diagram
	var pages []*Diagram
	hasStocks := func(d *Diagram) bool {
		return slices.ContainsFunc(d.Symbols, func(s *Symbol) bool { return s.Kind == Stock && !s.Ghost })
	}
	for _, view := range views {
		page := fromView(view, whole, named, work)
		if page == nil {
			break
		}
		if len(views) > 1 && view.Name != "" {
			page.addHeading(view.Name)
		}
		// A first view may hold only modules, or the model's controls.
		room := 1.0
		if all == nil || !hasStocks(all) {
			room = mostViewPages
		}
		more := pack(append(pages, page))
		if !more.fits(room) {
			break
		}
		all, pages = more, append(pages, page)
	}
	if all == nil || hasStocks(whole) && !hasStocks(all) {
		return nil
	}
	all = pack(pages)
	for _, s := range all.Symbols {
		delete(named, draft.Key(s.Name))
	}
	switch {
	case len(pages) == 1 && len(views) > 1:
		all.Note = fmt.Sprintf("The model is too large for one picture, so this shows its main view, the first of %d.", len(views))
	case len(pages) < len(views):
		all.Note = fmt.Sprintf("The model is too large for one picture, so this shows the first %d of its %d views.", len(pages), len(views))
	case 2*len(named) > len(whole.Symbols):
		return nil
	case len(named) > 0:
		all.Note = fmt.Sprintf("The author's diagram leaves out %d of the model's variables.", len(named))
	}
	return all
}

// named gives the symbols by the keys of their names.
func (d *Diagram) named() map[string]*Symbol {
	named := map[string]*Symbol{}
	for _, s := range d.Symbols {
		named[draft.Key(s.Name)] = s
	}
	return named
}

func (d *Diagram) addHeading(name string) {
	s := d.Add(Symbol{Kind: Heading, Name: name, Slot: system.None, At: Point{0, -Grid}, label: []string{fmt.Sprintf("%.50s", Wrap(name, leastWidth)[0])}})
	s.Size, s.Side = Point{}, Side{1, 0}
	d.frame()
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
		page.move(corners[i].Sub(page.corner))
		page.corner = corners[i]
		all.Symbols, all.Arrows = append(all.Symbols, page.Symbols...), append(all.Arrows, page.Arrows...)
	}
	return all
}
