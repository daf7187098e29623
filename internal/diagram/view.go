package diagram

import (
	"math"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// fromView lays one view out as its author did. Our symbols hold values and
// are larger, so it takes the least enlargement at which small nudges make
// all fit. It gives nil if none does, or if the work runs out.
func fromView(view draft.View, whole *Diagram, named map[string]*Symbol, work *budget) *Diagram {
	if len(view.Items) > mostViewSymbols || work.isSpent() {
		return nil
	}
	scales := []float64{1, 1.25, 1.5, 1.75, 2, 2.5, 3}
	if view.Markers != nil { // they need room between the symbols
		scales = scales[2:]
	}
	for _, scale := range scales {
		d := viewSymbols(view, whole, named)
		d.work = work
		d.enlarge(scale)
		p := newPlacer(d, true)
		if scale < 3 && p.clashes() > len(d.Symbols)/2 {
			continue
		}
		p.improve(warm)
		if p.clashes() == 0 && (p.isNearHome() && p.strays() == 0 || scale == 3) {
			d.closeGaps()
			d.route()
			if work.isSpent() {
				return nil
			}
			d.frame()
			d.tieMarkers(view, scale)
			return d
		}
	}
	return nil
}

func (p *placer) isNearHome() bool {
	total := 0.0
	for _, n := range p.nodes {
		away := n.At.Sub(n.home).length()
		if total += math.Round(away); away > 5*Grid {
			return false
		}
	}
	return total <= Grid*float64(len(p.nodes))
}

// authorPoint keeps a file's number within what can be drawn.
func authorPoint(p draft.Point) Point {
	const far = 1 << 16
	if !expr.Finite(p.X + p.Y) {
		return Point{}
	}
	return around(Point{}, Point{far, far}).nearest(Point(p)).round(1)
}

var authorSides = map[string]Side{"top": above, "bottom": below, "left": left, "right": right}

// viewSymbols gives a view's symbols and arrows, in the author's pixels.
func viewSymbols(view draft.View, whole *Diagram, named map[string]*Symbol) *Diagram {
	d := &Diagram{}
	for _, item := range view.Items {
		of := named[draft.Key(item.Name)]
		if of == nil {
			of = &Symbol{Kind: Module, Name: item.Name, Slot: system.None}
		}
		s := *of
		s.Ghost, s.At, s.From, s.To, s.Pipe, s.anchor = item.Ghost, authorPoint(item.At), nil, nil, nil, nil
		if module, ok := strings.CutPrefix(s.Name, view.Name+"."); ok {
			s.label, s.width = wrapName(module+s.Element), 0
		}
		if s.Kind != Stock && s.Kind != Module && len(item.Pipe) > 1 && !item.Ghost {
			s.Kind = Flow
		}
		added := d.Add(s)
		if side, ok := authorSides[item.LabelSide]; ok {
			added.Side = side
		}
		added.origin = of
	}
	// nearest finds the symbol for a variable that is nearest to a place.
	nearest := func(of *Symbol, to Point) (best *Symbol) {
		for _, s := range d.Symbols {
			if s.origin == of && (best == nil || s.At.Sub(to).square() < best.At.Sub(to).square()) {
				best = s
			}
		}
		return best
	}
	for i, s := range d.Symbols {
		if s.Kind != Flow || s.Ghost {
			continue
		}
		var route []Point
		for _, p := range view.Items[i].Pipe[:min(len(view.Items[i].Pipe), 20)] {
			route = append(route, authorPoint(p))
		}
		if len(route) > 1 {
			s.From, s.To = nearest(s.origin.From, route[0]), nearest(s.origin.To, route[len(route)-1])
		}
		s.Pipe = squared(route)
		// A stock that the pipe does not touch gets an arrow instead.
		for side, stock := range []**Symbol{&s.From, &s.To} {
			if *stock == nil {
				continue
			}
			item := view.Items[slices.Index(d.Symbols, *stock)]
			reach := around((*stock).At, Point{max(item.Width, 50), max(item.Height, 40)}).grow(Grid)
			if s.Pipe == nil || !reach.contains(s.Pipe[side*(len(s.Pipe)-1)]) {
				d.Connect(s, *stock, false)
				*stock = nil
			}
		}
	}
	for _, a := range view.Arrows {
		from, to := d.Symbols[a.From], d.Symbols[a.To]
		read := whole.arrow(from.origin, to.origin)
		d.Connect(from, to, read != nil && read.Initial)
		if arrow, span := d.arrow(from, to), to.At.Sub(from.At); a.Through != nil && arrow != nil && span != (Point{}) {
			aside := -turn(from.At, to.At, authorPoint(*a.Through)) / span.square()
			arrow.bend = int(max(1-mostBend, min(mostBend-1, math.Round(aside*32/3))))
		}
	}
	// Some programs save no arrows, and Stella may save none into a conveyor.
	for _, to := range d.Symbols {
		if len(view.Arrows) > 0 && !to.Conveyor {
			continue
		}
		for _, a := range whole.Arrows {
			if a.To != to.origin || to.Ghost || a.Initial {
				continue
			}
			if from := nearest(a.From, to.At); from != nil {
				d.Connect(from, to, false)
			}
		}
	}
	return d
}

// squared makes each stretch of a pipe level or upright, and drops the points
// that are not corners. It gives nil if no stretch is left.
func squared(route []Point) []Point {
	const slack = 8
	var pipe []Point
	add := func(p Point) {
		if n := len(pipe); n > 1 && turn(pipe[n-2], pipe[n-1], p) == 0 {
			pipe = pipe[:n-1]
		}
		if len(pipe) == 0 || p != pipe[len(pipe)-1] {
			pipe = append(pipe, p)
		}
	}
	for _, p := range route {
		if pipe != nil {
			switch last := pipe[len(pipe)-1]; {
			case math.Abs(p.Y-last.Y) <= slack:
				p.Y = last.Y
			case math.Abs(p.X-last.X) <= slack:
				p.X = last.X
			default:
				add(Point{p.X, last.Y})
			}
		}
		add(p)
	}
	if len(pipe) < 2 {
		return nil
	}
	return pipe
}
