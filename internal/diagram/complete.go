package diagram

import (
	"cmp"
	"slices"

	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// Complete lays out every symbol of a diagram once, and every arrow, however
// large that comes out. It keeps the author's views where it can, and sets
// what they lack beside them.
func Complete(whole *Diagram, views []draft.View) *Diagram {
	work := &budget{layoutWork}
	pages, placed := authoredPages(whole, views, work)
	inputs := map[*Symbol][]*Symbol{}
	for _, a := range whole.Arrows {
		inputs[a.To] = append(inputs[a.To], a.From)
	}
	for _, page := range pages {
		page.Arrows = slices.DeleteFunc(page.Arrows, func(a *Arrow) bool { return a.To.Ghost || whole.arrow(a.From.origin, a.To.origin) == nil })
		for _, s := range page.Symbols {
			for _, from := range inputs[s.origin] {
				if !s.Ghost && !slices.ContainsFunc(page.Arrows, func(a *Arrow) bool { return a.To == s && a.From.origin == from }) {
					page.Arrows = append(page.Arrows, &Arrow{From: from, To: s}) // its source is settled below
				}
			}
		}
	}
	rest, copies := unplaced(whole, inputs, placed, false)
	if !rest.arrange(work) {
		if len(copies) > mostSymbols || work.isSpent() {
			rest, copies = unplaced(whole, inputs, placed, true)
		}
		rest.shelve(&budget{max(work.left, outlineWork)})
	}
	if len(rest.Symbols) > 0 {
		pages = append(pages, rest)
	}
	all := pack(pages)
	for _, a := range all.Arrows {
		a.From = cmp.Or(placed[a.From], copies[a.From], a.From)
	}
	// An author's marker needs no room here, since Stella's symbols are smaller than ours.
	all.keepMarks(views, func(m draft.Marker) { all.Markers = append(all.Markers, m) })
	return all
}

// unplaced copies the symbols that no view has, with each ghost next to what
// reads it. An input is a ghost if a view has it, or if allGhosts is set.
func unplaced(whole *Diagram, inputs map[*Symbol][]*Symbol, placed map[*Symbol]*Symbol, allGhosts bool) (*Diagram, map[*Symbol]*Symbol) {
	rest, copies := &Diagram{}, map[*Symbol]*Symbol{}
	for _, s := range whole.Symbols {
		if placed[s] == nil {
			copies[s] = rest.Add(*s)
		}
	}
	ordered := &Diagram{}
	for _, s := range whole.Symbols {
		to := copies[s]
		if to == nil {
			continue
		}
		to.From, to.To = copies[s.From], copies[s.To]
		ordered.Symbols = append(ordered.Symbols, to)
		for _, from := range inputs[s] {
			if copies[from] == nil || allGhosts {
				ordered.Connect(ordered.addGhost(from), to, false)
			} else {
				ordered.Connect(copies[from], to, false)
			}
		}
	}
	return ordered, copies
}

// authoredPages lays out the views, and says where they have each of the
// diagram's symbols. It gives none unless they agree with its chains of stocks.
func authoredPages(whole *Diagram, views []draft.View, work *budget) (pages []*Diagram, placed map[*Symbol]*Symbol) {
	placed = map[*Symbol]*Symbol{}
	if len(whole.Symbols) > 2*mostViewSymbols {
		return nil, placed
	}
	named := whole.named()
	for _, view := range views {
		page := fromView(view, whole, named, work)
		if page == nil {
			continue
		}
		page.Symbols = slices.DeleteFunc(page.Symbols, func(s *Symbol) bool { return s.Kind == Module })
		for _, s := range page.Symbols {
			if s.Ghost = s.Ghost || placed[s.origin] != nil; !s.Ghost {
				placed[s.origin] = s
			}
		}
		pages = append(pages, page)
	}
	for _, s := range whole.Symbols {
		drawn := placed[s]
		agrees := drawn == nil && placed[s.From] == nil && placed[s.To] == nil
		if drawn != nil {
			agrees = drawn.Kind == s.Kind && drawn.From == placed[s.From] && drawn.To == placed[s.To] && (s.Kind != Flow || drawn.Pipe != nil)
		}
		if !agrees {
			return nil, map[*Symbol]*Symbol{}
		}
	}
	return pages, placed
}
