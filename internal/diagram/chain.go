package diagram

import (
	"cmp"
	"math"
	"slices"
)

// tier is the distance between the rows that symbols stand in.
const tier = 6 * Grid

// chain is some stocks and the flows that join them, which move as one.
type chain struct {
	stocks, flows []*Symbol
	gap           float64           // between the centers of two columns of stocks
	isWhole       bool              // it has all the stocks of the diagram
	nextRow       map[Point]float64 // for a column and row that has a stock, the row to try next
	taken         map[int][]part    // by each band that they reach
	work          *budget
}

// layChains lays out each chain from left to right, around its first stock.
// room counts the tries that came out too tight.
func (d *Diagram) layChains(room int) {
	flows := map[*Symbol][]*Symbol{}
	var stocks []*Symbol
	for _, s := range d.Symbols {
		switch {
		case s.Ghost:
		case s.Kind == Stock:
			stocks = append(stocks, s)
		case s.Kind == Flow && s.From == nil && s.To == nil:
			s.At, s.Pipe = Point{}, []Point{{-4 * Grid, 0}, {4 * Grid, 0}}
		case s.Kind == Flow:
			flows[s.From], flows[s.To] = append(flows[s.From], s), append(flows[s.To], s)
		}
	}
	// A chain starts at a stock that no other one fills, if it has one.
	isFilled := func(s *Symbol) bool {
		return slices.ContainsFunc(flows[s], func(f *Symbol) bool { return f.To == s && f.From != nil })
	}
	placed := map[*Symbol]bool{nil: true}
	for _, first := range append(slices.DeleteFunc(slices.Clone(stocks), isFilled), stocks...) {
		if !placed[first] {
			c := &chain{nextRow: map[Point]float64{}, taken: map[int][]part{}, work: d.work}
			c.gather(first, Point{}, flows, placed)
			c.isWhole = len(c.stocks) == len(stocks)
			c.lay(room, flows)
		}
	}
}

// gather follows the flows from a stock. It leaves each stock's column and row in its At.
func (c *chain) gather(s *Symbol, at Point, flows map[*Symbol][]*Symbol, placed map[*Symbol]bool) {
	const mostColumns = 5
	if at.X >= mostColumns { // a long chain goes on in the next row
		at = Point{0, at.Y + 1}
	}
	wanted := at
	for c.nextRow[at] > 0 {
		at.Y = c.nextRow[at]
	}
	c.nextRow[wanted] = at.Y + 1
	c.nextRow[at] = at.Y + 1
	s.At, placed[s], c.stocks = at, true, append(c.stocks, s)
	for _, f := range flows[s] {
		if !placed[f] {
			placed[f], c.flows = true, append(c.flows, f)
		}
		if !placed[f.To] {
			c.gather(f.To, at.Add(Point{1, 0}), flows, placed)
		}
	}
	for _, f := range flows[s] {
		if !placed[f.From] {
			c.gather(f.From, at.Add(Point{-1, 0}), flows, placed)
		}
	}
}

func (c *chain) lay(room int, flows map[*Symbol][]*Symbol) {
	stockWidth, between := 0.0, 0.0
	for _, s := range c.stocks {
		s.Size.X = max(s.Size.X, float64((len(flows[s])+room)/4*2*Grid+2*Grid+12))
		stockWidth = max(stockWidth, s.Size.X, s.labelWidth())
	}
	for _, f := range c.flows {
		between = max(between, f.Size.X+5*Grid, f.labelWidth()+Grid)
	}
	if c.isWhole && len(c.flows) == 1 { // as in the textbook's figure, the one pipe is the subject
		between += 6 * Grid
	}
	c.gap = 2 * Grid * (math.Ceil((stockWidth+between)/(2*Grid)) + float64(room))
	for i, s := range c.stocks {
		if room > 1 { // in a single row, every pipe has a way round
			s.At = Point{float64(i), 0}
		}
		s.At, s.anchor = Point{s.At.X * c.gap, s.At.Y * 2 * tier}, c.stocks[0]
		c.take(part{s.body(), bodyPart})
	}
	// Short pipes choose first, and those with a cloud last.
	span := func(f *Symbol) float64 {
		if f.From == nil || f.To == nil {
			return math.MaxFloat64
		}
		return f.To.At.Sub(f.From.At).Sub(Point{Grid, 0}).square()
	}
	slices.SortStableFunc(c.flows, func(f, g *Symbol) int { return cmp.Compare(span(f), span(g)) })
	for _, f := range c.flows {
		c.layPipe(f)
	}
}

// layPipe gives a flow the shortest and straightest pipe that is in nothing's way.
// Once the work is spent, it takes the shortest and straightest of all.
func (c *chain) layPipe(f *Symbol) {
	best, least := *f, math.Inf(1)
	routes := c.routes(f)
	c.work.spend(30 * len(routes))
	for _, route := range routes {
		cost := float64(len(route) * 3 * Grid)
		for i := 1; i < len(route); i++ {
			step := route[i].Sub(route[i-1])
			// A pipe would rather run right than left, and down than up.
			cost += max(step.X, -2.25*step.X) + max(1.5*step.Y, -1.625*step.Y)
		}
		if len(route) == 2 && route[0].X < route[1].X { // however long it is
			cost = 0
		}
		if cost >= least {
			continue
		}
		f.setPipe(route)
		for _, valve := range c.valves(f.Pipe) {
			f.At, f.Side = valve.at, valve.side
			if total := cost + c.obstruction(f); total < least {
				best, least = *f, total
			}
			if least <= cost {
				break
			}
		}
	}
	*f = best
	f.anchor = c.stocks[0]
	c.take(f.parts(nil)...)
}

// band numbers the level strips of a chain, so that a pipe is compared only with what is near it.
func band(y float64) int { return int(math.Floor(y / tier)) }

func (c *chain) take(parts ...part) {
	for _, p := range parts {
		for i := band(p.min.Y); i <= band(p.max.Y) && !c.work.isSpent(); i++ {
			c.taken[i] = append(c.taken[i], p)
		}
	}
}

// routes lists the ways that a pipe might take, from center to center.
func (c *chain) routes(f *Symbol) [][]Point {
	var routes [][]Point
	from, to := cmp.Or(f.From, f.To), cmp.Or(f.To, f.From)
	var lanes []float64
	for i := 1.0; i <= float64(min(len(c.flows), 12)); i++ {
		lanes = append(lanes, max(from.At.Y, to.At.Y)+i*tier, min(from.At.Y, to.At.Y)-i*tier)
		if c.work.isSpent() {
			break
		}
	}
	if f.From == nil || f.To == nil {
		for _, reach := range []float64{1, -1} {
			routes = append(routes, []Point{from.At, from.At.Add(Point{reach * (c.gap - from.Size.X/2), 0})})
			for _, a := range ports(from) {
				routes = append(routes, []Point{a, a.Add(Point{0, reach * (tier + 4*Grid)})})
				for _, y := range lanes {
					routes = append(routes, []Point{a, {a.X, y}, {from.At.X + reach*(c.gap-from.Size.X/2), y}})
				}
			}
		}
		for _, route := range routes {
			if f.From == nil {
				slices.Reverse(route)
			}
		}
		return routes
	}
	if from == to { // between the elements of one array
		for _, y := range lanes {
			a, x := from.At, from.Size.X/2+2*Grid
			end, start := Point{a.X - x, y}.snap(), Point{a.X + x, y}.snap()
			routes = append(routes, []Point{a, {start.X, a.Y}, start, {a.X - Grid, y}, {a.X - Grid, a.Y}},
				[]Point{a, {start.X, a.Y}, start, end, {end.X, a.Y}, a})
		}
		return routes
	}
	if from.At.Y == to.At.Y {
		routes = append(routes, []Point{from.At, to.At})
	} else {
		lanes = append(lanes, min(from.At.Y, to.At.Y)+tier, max(from.At.Y, to.At.Y)-tier)
	}
	for _, a := range ports(from) {
		for _, b := range ports(to) {
			if a.X == b.X && a.Y != b.Y {
				routes = append(routes, []Point{a, b})
			} else if a.Y != b.Y && from.At.X != to.At.X {
				routes = append(routes, []Point{a, {a.X, b.Y}, to.At}, []Point{from.At, {b.X, a.Y}, b})
			}
			for _, y := range lanes {
				if a.X != b.X {
					routes = append(routes, []Point{a, {a.X, y}, {b.X, y}, b})
				}
			}
		}
	}
	return routes
}

// ports lists the places on a stock's center line from which a pipe may run up or down.
func ports(s *Symbol) []Point {
	list := []Point{s.At}
	for x := float64(Grid); x+pipeWidth < s.Size.X/2 && len(list) < 9; x += Grid {
		list = append(list, s.At.Add(Point{x, 0}), s.At.Sub(Point{x, 0}))
	}
	return list
}

// setPipe cuts a route off at the edges of the flow's stocks.
func (s *Symbol) setPipe(route []Point) {
	s.Pipe = slices.Clone(route)
	last := len(route) - 1
	if s.From != nil {
		s.Pipe[0] = s.From.body().nearest(route[1])
	}
	if s.To != nil {
		s.Pipe[last] = s.To.body().nearest(route[last-1])
	}
}

type valve struct {
	at   Point
	side Side
}

// valves lists places for a valve on the longest stretch of a pipe, level if there is one.
func (c *chain) valves(pipe []Point) []valve {
	a, b := pipe[0], pipe[1]
	for i := 2; i < len(pipe); i++ {
		if math.Abs(pipe[i].X-pipe[i-1].X) > math.Abs(b.X-a.X) {
			a, b = pipe[i-1], pipe[i]
		}
	}
	center := middle(a, b).snap()
	if a.X == b.X {
		center.Y = math.Round(center.Y/tier) * tier
		return []valve{{center, right}, {center, left}}
	}
	list := []valve{{center, above}, {center, below}}
	for x := math.Floor(min(a.X, b.X)/c.gap)*c.gap + c.gap/2; x+2*Grid < max(a.X, b.X); x += c.gap {
		if x-2*Grid > min(a.X, b.X) {
			list = append(list, valve{Point{x, a.Y}, above}, valve{Point{x, a.Y}, below})
		}
	}
	return list
}

// obstruction is the cost of what a flow runs into.
func (c *chain) obstruction(f *Symbol) float64 {
	const crossing, clash = 500, 100_000
	parts := f.parts(nil)
	cost := clash * ownClashes(parts)
	for _, p := range parts {
		near := p.grow(pipeWidth)
		for i := band(near.min.Y); i <= band(near.max.Y) && !c.work.isSpent(); i++ {
			c.work.spend(10 + len(c.taken[i])/4) // most are ruled out at a glance
			for _, q := range c.taken[i] {
				switch {
				case !near.overlaps(q.box):
				case band(max(near.min.Y, q.min.Y)) != i: // counted in an earlier band
				case p.kind != pipePart || q.kind != pipePart:
					if p.overlaps(q.box) {
						cost += clash
					}
				case p.isLevel() == q.isLevel():
					cost += crossing + clash
				default:
					cost += crossing
				}
			}
		}
	}
	return float64(cost)
}
