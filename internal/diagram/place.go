package diagram

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// placer improves a layout by trying small changes at random: it moves a
// symbol, puts a label on another side, or bends an arrow. It keeps a change
// that costs less than a threshold, which falls to nothing.
type placer struct {
	nodes    []*node
	links    []*link
	bySymbol map[*Symbol]*node
	// authored says that the layout is an author's, and is to change as little as it can.
	authored bool
	pinned   bool // chains and neighborhoods stay where they are
	center   Point
	random   *rand.PCG
	work     *budget
	reserve  int // of the work, which is kept for later steps
}

// node is a symbol with what the placer knows of it.
type node struct {
	*Symbol
	group    []*node // that move together, with this one
	links    []*link
	room     []part
	extent   box
	handle   box // of its valve
	home     Point
	homeSide Side
	changing bool
}

// link is an arrow with a rough path, from center to center.
type link struct {
	*Arrow
	from, to *node
	path     []Point
	extent   box
	homeBend int
	isLoop   bool // from a stock to its own flow, so that it has to arch over or under the pipe
	changing bool
}

// The thresholds to start from, and what each fault costs.
const (
	hot, warm, cool = 600, 150, 60

	clashCost    = 6000 // two things overlap
	strayCost    = 3000 // a label could be taken for another symbol's
	crossingCost = 700  // two arrows cross
	throughCost  = 750  // an arrow runs through a symbol or a label
	pipeCost     = 130  // an arrow crosses a pipe
	compassCost  = 400  // a cell to the east is drawn to the west, or the like
	bendCost     = 14
	sideCost     = 30
)

func newPlacer(d *Diagram, authored bool) *placer {
	p := &placer{bySymbol: map[*Symbol]*node{}, authored: authored, random: rand.NewPCG(1, 2), work: d.work}
	groups := map[*Symbol][]*node{}
	var centers []Point
	for _, s := range d.Symbols {
		n := &node{Symbol: s, home: s.At, homeSide: s.Side}
		n.measure()
		anchor := cmp.Or(s.anchor, s)
		p.nodes, p.bySymbol[s], groups[anchor], centers = append(p.nodes, n), n, append(groups[anchor], n), append(centers, s.At)
	}
	for _, n := range p.nodes {
		n.group = groups[cmp.Or(n.anchor, n.Symbol)]
	}
	if centers != nil {
		all := bounds(centers...)
		p.center = middle(all.min, all.max)
	}
	for _, a := range d.Arrows {
		l := &link{Arrow: a, from: p.bySymbol[a.From], to: p.bySymbol[a.To]}
		if authored {
			l.homeBend = a.bend
		}
		if s := a.From; a.To.Pipe != nil && (a.To.From == s || a.To.To == s) && abs(l.homeBend) < mostBend-2 {
			l.isLoop = true
		}
		if l.from.isHub() && l.To.Kind == Flow {
			l.bend, l.homeBend = 2, 2 // over the neighbor that stands between them
		}
		l.measure()
		p.links, l.from.links, l.to.links = append(p.links, l), append(l.from.links, l), append(l.to.links, l)
	}
	return p
}

func (n *node) measure() {
	n.room = n.parts(n.room[:0])
	n.extent = n.room[0].box
	if n.Pipe != nil {
		foot, up := n.valveHandle()
		const reach = 7 // a little beyond the handle
		n.handle = bounds(foot.Add(Point{}.toward(up, reach))).grow(reach)
	}
	for _, part := range n.room[1:] {
		n.extent = bounds(n.extent.min, n.extent.max, part.min, part.max)
	}
}

func (l *link) measure() {
	pieces := 4
	if l.bend == 0 {
		pieces = 1
	}
	l.path = curve(l.path[:0], l.start(), l.To.At, l.bend, l.bend, pieces)
	// Links that share a node do not touch there.
	l.path[0] = l.path[0].Add(l.path[0].toward(l.path[1], Grid/2))
	l.path[pieces] = l.path[pieces].Add(l.path[pieces].toward(l.path[pieces-1], Grid/2))
	l.extent = bounds(l.path...).grow(1)
}

// isHub reports whether the node has a cell's neighbors around it.
func (n *node) isHub() bool { return n.Kind != Stock && n.anchor == nil && len(n.group) > 1 }

// isSpoke reports whether the link comes from one of those neighbors. It stays straight.
func (l *link) isSpoke() bool { return l.From.Ghost && l.From.anchor == l.To && l.To.Kind != Flow }

func (l *link) other(n *node) *node {
	if l.from == n {
		return l.to
	}
	return l.from
}

func (p *placer) pick(n int) int { return int(p.random.Uint64() % uint64(n)) }

// spread gives a whole number from -n to n.
func (p *placer) spread(n int) float64 { return float64(p.pick(2*n+1) - n) }

func (p *placer) move(group []*node, by Point) {
	for _, n := range group {
		n.move(by)
		n.measure()
	}
	for _, n := range group {
		for _, l := range n.links {
			l.measure()
		}
	}
}

// improve takes at most half of the work that is left.
func (p *placer) improve(start int) {
	groups := slices.DeleteFunc(slices.Clone(p.nodes), func(n *node) bool { return n != n.group[0] })
	tries := (len(groups) + len(p.nodes)/4) * min(start+cool, 8*len(groups)*len(groups))
	if len(groups) == 0 || p.work.isSpent() {
		return
	}
	atStart := p.work.left
	p.reserve = atStart / 2
	p.polish(groups)
	for try := 0; try < tries && p.hasWork(); try++ {
		// A costly search skips tries from a fifth of the work on, so as to reach its last one by two fifths.
		fifths := 5 * float64(atStart-p.work.left) / float64(atStart)
		try = max(try, int((fifths-1)*float64(tries)))
		// The last fifth of the tries only go downhill.
		left := max(0, 1000-1250*try/tries)
		threshold := start * left * left / 1e6 * p.pick(200) / 100
		switch n, choice := p.nodes[p.pick(len(p.nodes))], p.pick(10); {
		case choice < 2:
			p.setSide(n, sides[p.pick(4+p.pick(2)*(len(sides)-4))], threshold) // most often one of the four plain sides
		case choice < 4 && len(p.links) > 0:
			p.setBend(p.links[p.pick(len(p.links))], int(p.spread(mostBend-1)), threshold)
		default:
			p.tryMove(groups[p.pick(len(groups))].group, threshold)
		}
	}
	p.polish(groups)
	p.polish(groups)
}

func (p *placer) hasWork() bool { return p.work.left > p.reserve }

// polish tries every small change once, and keeps those that help.
func (p *placer) polish(groups []*node) {
	for _, l := range p.links {
		for bend := 1 - mostBend; bend < mostBend; bend++ {
			p.setBend(l, bend, -1)
		}
	}
	for _, n := range p.nodes {
		if p.cost([]*node{n}, nil, math.MaxInt) >= sideCost {
			for _, side := range sides {
				p.setSide(n, side, -1)
			}
		}
	}
	for _, n := range groups {
		if p.authored || len(n.group) > 1 || !p.hasWork() {
			continue
		}
		if len(n.links) > 0 && len(n.links) < 4 { // try the rows above and below what it is joined to
			near := middle(n.links[0].other(n).At, n.links[len(n.links)-1].other(n).At)
			near.X, near.Y = near.snap().X, near.round(tier).Y
			for x := -8.0; x <= 8; x += 2 {
				p.shift(n.group, nil, near.Add(Point{x * Grid, tier}).Sub(n.At), -1)
				p.shift(n.group, nil, near.Add(Point{x * Grid, -tier}).Sub(n.At), -1)
			}
		}
		p.shift(n.group, nil, Point{Grid, 0}, -1)
		p.shift(n.group, nil, Point{-Grid, 0}, -1)
		for _, other := range groups {
			if by := other.At.Sub(n.At); other != n && len(other.group) == 1 && by.length() < 3*tier {
				p.shift(n.group, other.group, by, -1)
			}
		}
	}
}

func (p *placer) setSide(n *node, side Side, threshold int) {
	p.try([]*node{n}, nil, threshold, func(bool) {
		n.Side, side = side, n.Side
		n.measure()
	})
}

func (p *placer) setBend(l *link, bend, threshold int) {
	if l.isSpoke() || bend == l.bend {
		return
	}
	p.try(nil, []*link{l}, threshold, func(bool) {
		l.bend, bend = bend, l.bend
		l.measure()
	})
}

func (p *placer) tryMove(group []*node, threshold int) {
	n := group[p.pick(len(group))]
	by := Point{p.spread(2) * Grid, 0}
	var swapped []*node
	switch choice, other := p.pick(8), p.nodes[p.pick(len(p.nodes))]; {
	case p.authored && n.anchor != nil, len(group) > 1 && p.pinned:
		return
	case p.authored:
		by = Point{p.spread(1 + choice/2), p.spread(1 + choice/2)}.times(Grid)
	case choice < 3 && len(n.links) > 0:
		near := n.links[p.pick(len(n.links))].other(n)
		reach := min(len(group), 3)
		by = near.At.Add(Point{p.spread(10*reach) * Grid, p.spread(reach) * tier}).Sub(n.At)
	case choice == 3 && len(group) == 1 && len(other.group) == 1 && other != n:
		by, swapped = other.At.Sub(n.At), other.group
	case choice < 6:
		by = Point{p.spread(10) * Grid, p.spread(2) * tier}
	}
	p.shift(group, swapped, by, threshold)
}

// shift tries moving a group, and another one the opposite way.
func (p *placer) shift(group, swapped []*node, by Point, threshold int) {
	nodes := slices.Concat(group, swapped)
	var links []*link
	for _, n := range nodes {
		for _, l := range n.links {
			if !slices.Contains(links, l) {
				links = append(links, l)
			}
		}
	}
	// What suited a symbol in one place seldom does in another.
	isLeap := !p.authored && len(group) == 1 && by.length() > 2*Grid
	bends, side := make([]int, len(links)), below
	if len(links) > 0 && links[0].other(group[0]).At.Y > group[0].At.Y+by.Y { // away from its arrow
		side = above
	}
	p.try(nodes, links, threshold, func(undo bool) {
		if undo {
			by = by.times(-1)
		}
		if isLeap {
			group[0].Side, side = side, group[0].Side
			for i, l := range links {
				l.bend, bends[i] = bends[i], l.bend
			}
		}
		p.move(group, by)
		p.move(swapped, by.times(-1))
	})
}

// try makes a change to some nodes and links, and undoes it if it costs more than the threshold.
func (p *placer) try(nodes []*node, links []*link, threshold int, change func(undo bool)) {
	if !p.hasWork() {
		return
	}
	before := p.cost(nodes, links, math.MaxInt)
	if change(false); p.cost(nodes, links, before+threshold) > before+threshold {
		change(true)
	}
}
