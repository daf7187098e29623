package vensim

import (
	"cmp"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// diagram is what the equations say about the names in the sketch, by key.
type diagram struct {
	defs map[string]*draft.Def
	// flows has the names that some stock adds or subtracts.
	flows map[string]bool
	// sides has 1 for a flow and a stock that it fills, and -1 for one that it drains.
	sides map[[2]string]int
}

func (r *reader) addViews(pages []*page) {
	d := diagram{r.byName(), map[string]bool{}, map[[2]string]int{}}
	valves := map[string]bool{}
	for _, p := range pages {
		for _, o := range p.objects {
			if o.valve != nil {
				valves[expr.Key(o.name)] = true
			}
		}
	}
	for _, def := range r.out.Defs {
		def.Valve = valves[expr.Key(def.Name)]
		if def.Kind == system.Stock {
			d.addFlows(expr.Key(def.Name), def.Rate.Tree, 1)
		}
	}
	for _, p := range pages {
		if view := d.view(p); view.Items != nil {
			r.out.Views = append(r.out.Views, view)
		}
	}
}

// byName gives the first definition of each variable or array, by key.
func (r *reader) byName() map[string]*draft.Def {
	defs := map[string]*draft.Def{}
	for _, def := range slices.Backward(r.out.Defs) {
		defs[expr.Key(def.Name)] = def
	}
	return defs
}

func (d diagram) addFlows(stock string, rate *expr.Node, sign int) {
	for _, term := range rate.Terms() {
		side, key := sign, expr.Key(term.Name)
		if term.Subtracted {
			side = -sign
		}
		switch flow := d.defs[key]; {
		case term.Op == expr.Call && key == "SUM":
			d.addFlows(stock, term.Args[0], side)
		case term.Op != expr.Call && flow != nil && flow.Kind == system.Auxiliary:
			d.flows[key] = true
			d.sides[[2]string{key, stock}] += side
		}
	}
}

// view leaves out what is no variable of the model, such as Time and comments, but for loop markers.
func (d diagram) view(p *page) draft.View {
	view, items, pipes := draft.View{Name: p.name, Markers: p.markers}, map[*object]int{}, map[*object][]arrow{}
	for _, a := range p.arrows {
		if valve := p.byID[a.from]; a.isPipe && p.byID[a.to] != nil {
			pipes[valve] = append(pipes[valve], a)
		}
	}
	for _, o := range p.objects {
		def := d.defs[expr.Key(o.name)]
		if def == nil || o.shadow && o.hidden {
			continue
		}
		item := draft.Item{Name: def.Name, Ghost: o.shadow, At: o.at}
		if def.Kind == system.Stock && !o.shadow {
			item.Width, item.Height, item.LabelSide = 2*o.half.X, 2*o.half.Y, "center"
		}
		if items[o] = len(view.Items); o.valve != nil {
			items[o.valve] = len(view.Items)
		}
		if o.valve != nil && d.flows[expr.Key(def.Name)] {
			item.At, item.LabelSide, item.Pipe = o.valve.at, side(o.valve.at, o.at), d.pipe(p, o, pipes[o.valve])
		}
		view.Items = append(view.Items, item)
	}
	for _, a := range p.arrows {
		from, hasFrom := items[p.byID[a.from]]
		to, hasTo := items[p.byID[a.to]]
		if !hasFrom || !hasTo || from == to || a.hidden || a.isPipe && view.Items[from].Pipe != nil {
			continue
		}
		drawn := draft.Arrow{From: from, To: to, Sign: a.sign, Delayed: a.delayed}
		if a.shape != 0 && a.points != nil { // shape 0 is straight
			drawn.Through = &a.points[len(a.points)/2]
		}
		view.Arrows = append(view.Arrows, drawn)
	}
	return view
}

// side says where a label stands from its valve.
func side(valve, label draft.Point) string {
	switch dx, dy := label.X-valve.X, label.Y-valve.Y; {
	case math.Abs(dx) > math.Abs(dy) && dx > 0:
		return "right"
	case math.Abs(dx) > math.Abs(dy):
		return "left"
	case dy < 0:
		return "top"
	}
	return "bottom"
}

// pipe joins the two arrows that leave a flow's valve. The equations say which
// way it runs, and the arrowhead does where they are silent.
func (d diagram) pipe(p *page, flow *object, halves []arrow) []draft.Point {
	if len(halves) != 2 {
		return nil
	}
	const noHead = 64
	order := func(a, b arrow) int {
		side := func(a arrow) int { return d.sides[[2]string{expr.Key(flow.name), expr.Key(p.byID[a.to].name)}] }
		return cmp.Or(side(a)-side(b), b.shape&noHead-a.shape&noHead)
	}
	slices.SortStableFunc(halves, order)
	source, sink := halves[0].path(flow.valve, p.byID[halves[0].to]), halves[1].path(flow.valve, p.byID[halves[1].to])
	slices.Reverse(source)
	return straighten(slices.Concat(source, sink))
}

// path runs from a valve to the edge of a stock or a cloud, at right angles.
// The arrow's points lie on its stretches, and need not be its corners.
func (a arrow) path(valve, end *object) []draft.Point {
	const slack = 2 // pixels by which Vensim's points miss a straight line
	path := []draft.Point{valve.at}
	goTo := func(next draft.Point) {
		last := path[len(path)-1]
		switch dx, dy := math.Abs(next.X-last.X), math.Abs(next.Y-last.Y); {
		case dx <= slack && dy <= slack:
			return
		case dx <= slack:
			next.X = last.X
		case dy <= slack:
			next.Y = last.Y
		case len(path) > 1 && path[len(path)-2].X == last.X, len(path) == 1 && valve.half.X > valve.half.Y:
			path = append(path, draft.Point{X: last.X, Y: next.Y})
		default:
			path = append(path, draft.Point{X: next.X, Y: last.Y})
		}
		path = append(path, next)
	}
	for _, point := range a.points {
		goTo(point)
	}
	last := path[len(path)-1]
	goTo(draft.Point{
		X: min(max(last.X, end.at.X-end.half.X), end.at.X+end.half.X),
		Y: min(max(last.Y, end.at.Y-end.half.Y), end.at.Y+end.half.Y),
	})
	return path
}

// straighten keeps the ends and the corners of a path.
func straighten(path []draft.Point) []draft.Point {
	var kept []draft.Point
	for _, p := range path {
		if n := len(kept); n > 1 && (kept[n-2].X == p.X && kept[n-1].X == p.X || kept[n-2].Y == p.Y && kept[n-1].Y == p.Y) {
			kept = kept[:n-1]
		}
		kept = append(kept, p)
	}
	return kept
}
