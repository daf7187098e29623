package diagram

import (
	"math"
	"slices"
)

// mostBend is the deepest bend of an arrow. Each step of a bend moves its
// middle aside by 3/32 of its length.
const mostBend = 6

// curve appends a cubic curve in some pieces, which bends to the left by so
// many steps near its start and near its end.
func curve(path []Point, from, to Point, startBend, endBend, pieces int) []Point {
	span := to.Sub(from)
	a := from.Add(span.times(0.25)).Add(span.across().times(float64(startBend) / 8)).round(1)
	b := to.Sub(span.times(0.25)).Add(span.across().times(float64(endBend) / 8)).round(1)
	for i := range pieces + 1 {
		t := float64(i) / float64(pieces)
		u := 1 - t
		path = append(path, from.times(u*u*u).Add(a.times(3*u*u*t)).Add(b.times(3*u*t*t)).Add(to.times(t*t*t)))
	}
	return path
}

// router finds the arrows' paths once all else stands still.
type router struct {
	arrows    []*Arrow
	extents   []box // of the arrows' paths
	obstacles []obstacle
	work      *budget
}

type obstacle struct {
	part
	owner *Symbol
}

// blocked is the cost of a path that runs through a symbol or a label.
const blocked = 100_000

// route gives each arrow the curve nearest its bend that is clear of all
// symbols and labels and crosses little. Failing that, it finds a way round.
// It leaves the arrows unfinished if the work runs out.
func (d *Diagram) route() {
	r := &router{arrows: d.Arrows, extents: make([]box, len(d.Arrows)), work: d.work}
	for _, s := range d.Symbols {
		for _, p := range s.parts(nil) {
			r.obstacles = append(r.obstacles, obstacle{p, s})
		}
	}
	for i, a := range d.Arrows {
		r.set(i, a.bent(a.bend, a.bend))
	}
	for i, a := range d.Arrows {
		if r.work.isSpent() {
			return
		}
		if a.From.anchor == a.To && a.From.Ghost && r.cost(a, a.Path, blocked) < blocked { // a neighbor's
			continue
		}
		least := r.cost(a, a.Path, math.MaxInt)
		consider := func(path []Point, extra int) {
			if cost := extra + r.cost(a, path, least-extra); cost < least {
				least = cost
				r.set(i, path)
			}
		}
		tryBends := func(start, end int) {
			if extra := 2 * bendCost * (abs(start-a.bend) + abs(end-a.bend) + abs(start-end)); extra < least {
				consider(a.bent(start, end), extra)
			}
		}
		for bend := -mostBend; bend <= mostBend; bend++ {
			tryBends(bend, bend)
		}
		for start := -mostBend; start <= mostBend && least > crossingCost; start++ {
			for end := -mostBend + (start+mostBend)%2; end <= mostBend; end += 2 {
				tryBends(start, end)
			}
		}
		if least >= blocked {
			if path := r.detour(a); path != nil {
				consider(a.trim(path), 0)
			}
		}
	}
}

func abs(n int) int { return max(n, -n) }

func (r *router) set(i int, path []Point) {
	r.arrows[i].Path, r.extents[i] = path, bounds(path...).grow(8)
}

// start is where the arrow's curve begins: in a stock, near the edge that faces its end.
func (a *Arrow) start() Point {
	if a.From.Kind != Stock || a.From.Ghost {
		return a.From.At
	}
	return around(a.From.At, Point{a.From.Size.X - 28, 0}).nearest(a.To.At)
}

// Angle gives the direction in which the arrow leaves, in whole degrees counterclockwise from the right.
func (a *Arrow) Angle() int {
	way := a.To.At.Sub(a.From.At)
	if len(a.Path) > 3 {
		way = a.Path[2].Sub(a.From.At)
	}
	return (int(math.Round(math.Atan2(-way.Y, way.X)*180/math.Pi)) + 360) % 360
}

func (a *Arrow) bent(start, end int) []Point {
	pieces := 16
	if start == 0 && end == 0 {
		pieces = 2
	}
	return a.trim(curve(nil, a.start(), a.To.At, start, end, pieces))
}

// trim cuts a path from center to center off at the edges of the arrow's symbols.
func (a *Arrow) trim(path []Point) []Point {
	path = a.From.leave(path, 0)
	slices.Reverse(path)
	path = a.To.leave(path, 2)
	slices.Reverse(path)
	return path
}

// leave drops the start of a path, up to where it is a margin clear of the symbol.
func (s *Symbol) leave(path []Point, margin float64) []Point {
	inside := func(p Point) bool {
		d, half := p.Sub(s.At), s.Size.times(0.5).Add(Point{margin, margin})
		if s.isRound() {
			return Point{d.X * half.Y, d.Y * half.X}.round(1).square() < half.X*half.X*half.Y*half.Y
		}
		return s.body().grow(margin).contains(p)
	}
	for len(path) > 2 && inside(path[1]) {
		path = path[1:]
	}
	in, out := path[0], path[1]
	for range 10 {
		if mid := middle(in, out).round(1.0 / 16); inside(mid) {
			in = mid
		} else {
			out = mid
		}
	}
	path[0] = in
	return path
}

// cost may stop counting once it is past a limit.
func (r *router) cost(a *Arrow, path []Point, limit int) int {
	r.work.spend(200 + len(r.obstacles) + len(r.arrows))
	total, extent := 0, bounds(path...).grow(4)
	for _, o := range r.obstacles {
		if !extent.overlaps(o.box) || o.kind == bodyPart && (o.owner == a.From || o.owner == a.To) {
			continue
		}
		r.work.spend(len(path))
		switch hits := o.grow(2).hits(path); {
		case hits == 0:
		case o.kind != pipePart:
			total += blocked
		case len(path) <= 3 && o.runsAlong(path[1].Sub(path[0])):
			total += 3 * crossingCost
		default:
			total += pipeCost * hits
		}
		if total > limit {
			return total
		}
	}
	head, tail := path[len(path)-1], path[0]
	for i, other := range r.arrows {
		if other == a || !extent.overlaps(r.extents[i]) {
			continue
		}
		if r.work.crosses(path, other.Path) {
			total += crossingCost
		}
		otherHead := other.Path[len(other.Path)-1]
		if min(head.Sub(otherHead).square(), head.Sub(other.Path[0]).square(), tail.Sub(otherHead).square()) < headLength*headLength {
			total += crossingCost / 2
		}
		if total > limit {
			break
		}
	}
	return total
}
