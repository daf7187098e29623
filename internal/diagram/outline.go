package diagram

import (
	"fmt"
	"slices"

	"github.com/lifesheet/lifesheet/internal/message"
)

// Past these a picture is not worth laying out, or is too large even for a screen that scrolls.
const (
	mostSymbols = 60
	mostPages   = 1.5
)

// fitted arranges the diagram that build gives, or its outline if it is too large.
func fitted(work *budget, build func() *Diagram) *Diagram {
	if d := build(); d.arrange(work) && d.fits(mostPages) {
		return d
	}
	return outline(build(), work.left < layoutWork/2)
}

// outline draws the stocks and flows of a diagram that is too large, or as many
// as fit. Of a model with no stocks it draws the first variables. If its search
// or an earlier one was short of work, it leaves out more until nothing overlaps.
func outline(whole *Diagram, hurried bool) *Diagram {
	kept := slices.DeleteFunc(slices.Clone(whole.Symbols), func(s *Symbol) bool { return s.Kind != Stock || s.Ghost })
	all, some := "its stocks and flows", "the first %d of its %s stocks, with their flows"
	if len(kept) == 0 {
		kept, all, some = whole.Symbols, "its variables, with no arrows", "the first %d of its %s variables"
	}
	work := &budget{outlineWork}
	for count := min(len(kept), mostSymbols); ; count -= 1 + count/8 {
		if count > 1 && !stocksAndFlows(whole, kept[:count]).mayFit() {
			continue
		}
		d := stocksAndFlows(whole, kept[:count])
		work.left = max(work.left, outlineWork/10) // the last and smallest try is the one that is shown
		d.shelve(work)
		isUntidy := (hurried || work.left < outlineWork/2) && newPlacer(d, false).clashes() > 0
		if count > 1 && (!d.fits(1) || isUntidy) {
			continue
		}
		if count < len(kept) {
			all = fmt.Sprintf(some, count, message.Number(len(kept)))
		}
		d.Note = "The model is too large for one picture, so this shows only " + all + "."
		return d
	}
}

// mayFit shelves a diagram with no search, and reports whether that comes near enough to one page.
func (d *Diagram) mayFit() bool {
	d.shelve(&budget{})
	return d.fits(mostPages)
}

// stocksAndFlows copies some stocks, and the flows that have no other stock at either end.
func stocksAndFlows(whole *Diagram, stocks []*Symbol) *Diagram {
	d, copies := &Diagram{}, map[*Symbol]*Symbol{}
	for _, s := range stocks {
		copies[s] = d.Add(*s)
	}
	for _, s := range whole.Symbols {
		from, to := copies[s.From], copies[s.To]
		hasEnds := (from != nil) == (s.From != nil) && (to != nil) == (s.To != nil)
		if hasEnds && (from != nil || to != nil) && len(d.Symbols) < mostViewSymbols {
			flow := d.Add(*s)
			flow.From, flow.To = from, to
		}
	}
	return d
}
