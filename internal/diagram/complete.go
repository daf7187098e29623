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
	pages, placed := authoredPages(whole, views)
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
	rest, copies := &Diagram{}, map[*Symbol]*Symbol{}
	for _, s := range whole.Symbols {
		if placed[s] == nil {
			copies[s] = rest.Add(*s)
		}
	}
	ordered := &Diagram{} // with each ghost next to what reads it
	for _, s := range whole.Symbols {
		to := copies[s]
		if to == nil {
			continue
		}
		to.From, to.To, placed[s], ordered.Symbols = copies[s.From], copies[s.To], to, append(ordered.Symbols, to)
		for _, from := range inputs[s] {
			if copies[from] == nil || len(rest.Symbols) > mostSymbols {
				ordered.Connect(ordered.addGhost(from), to, false)
			} else {
				ordered.Connect(copies[from], to, false)
			}
		}
	}
	if len(ordered.Symbols) > 0 {
		ordered.Arrange()
		pages = append(pages, ordered)
	}
	all := pack(pages)
	for _, a := range all.Arrows {
		a.From = cmp.Or(placed[a.From], a.From)
	}
	return all
}

// authoredPages lays out the views, and says where they have each of the
// diagram's symbols. It gives none unless they agree with its chains of stocks.
func authoredPages(whole *Diagram, views []draft.View) (pages []*Diagram, placed map[*Symbol]*Symbol) {
	placed = map[*Symbol]*Symbol{}
	if len(whole.Symbols) > 2*mostViewSymbols {
		return nil, placed
	}
	named := whole.named()
	for _, view := range views {
		page := fromView(view, whole, named)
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
