package diagram

import (
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/grid"
)

// cost adds up the faults that some nodes and links have a share in. It may
// stop counting once it is past a limit.
func (p *placer) cost(nodes []*node, links []*link, limit int) int {
	total := 0
	for _, n := range nodes {
		if total <= limit {
			total += p.nodeCost(n, links)
		}
		n.changing = true // so that a pair counts once
	}
	for _, l := range links {
		if total <= limit {
			total += p.linkCost(l)
		}
		l.changing = true
	}
	for _, n := range nodes {
		n.changing = false
	}
	for _, l := range links {
		l.changing = false
	}
	return total
}

// nodeCost leaves out the links whose own cost is counted.
func (p *placer) nodeCost(n *node, counted []*link) int {
	const margin = 6
	p.work.spend(len(p.nodes) + len(p.links))
	total := clashCost * ownClashes(n.room)
	if n.Side != n.homeSide {
		total += sideCost * n.Side.oddness()
	}
	if away := n.At.Sub(p.center); p.authored {
		total += int(n.At.Sub(n.home).square()) / 10
	} else { // this gathers the pieces that no arrow joins, into the shape of a page
		total += int(away.X*away.X+5*away.Y*away.Y) / 12_000
	}
	near := n.extent.grow(3 * Grid)
	for _, other := range p.nodes {
		if other == n || other.changing || !near.overlaps(other.extent) {
			continue
		}
		p.work.spend(3 * len(n.room) * len(other.room))
		total += clashCost * clashes(n.room, other.room, 0)
		total += strayCost * strays(n.Symbol, other.Symbol)
		if other.group[0] == n.group[0] {
			total += sideCost * (clashes(n.room[1:2], other.room, margin) + clashes(other.room[1:2], n.room, margin))
			continue
		}
		total += throughCost*clashes(n.room, other.room, margin) + sideCost*clashes(n.room, other.room, Grid)
		if n.Pipe != nil && other.Pipe != nil && !p.authored && n.extent.overlaps(other.extent) {
			total += clashCost // the pipes of two chains must not cross
		}
	}
	for _, l := range p.links {
		if l.extent.overlaps(near) && !slices.Contains(counted, l) {
			p.work.spend(len(counted) / 8)
			total += p.through(l, n)
		}
	}
	return total
}

func (p *placer) linkCost(l *link) int {
	p.work.spend(len(p.nodes) + len(p.links))
	span := l.To.At.Sub(l.From.At)
	total := bendCost * abs(l.bend-l.homeBend)
	if l.isLoop && span.X*span.Y == 0 && span.length() < 2*tier {
		total = 4*bendCost*(mostBend-1-abs(l.bend)) + abs(l.bend-l.homeBend)
		if float64(l.bend)*span.X < 0 { // under
			total += bendCost
		}
	}
	// An arrow needs room for its head.
	if gap := l.From.body().grow(Grid + 4); gap.overlaps(l.To.body()) {
		total += throughCost
	}
	crossing := crossingCost
	if p.authored {
		total, crossing = 2*total, crossingCost/12
	} else {
		total += int(span.length())/3 + int(span.square())/700
		if l.From.Kind >= Constant && span.Y >= 0 { // constants stand under what they feed
			total += 90
		}
		total += compassCost * misplaced(l.From.Offset, span.times(-1))
	}
	near := l.extent.grow(4)
	for _, n := range p.nodes {
		if near.overlaps(n.extent) {
			total += p.through(l, n)
		}
	}
	for _, other := range p.links {
		switch {
		case other == l || other.changing:
		case l.extent.overlaps(other.extent) && p.work.crosses(l.path, other.path):
			total += crossing
		case l.from != other.from && l.to != other.to && l.from != other.to && l.to != other.from:
		case l.runsAlong(other):
			total += crossing / 2
		case l.to == other.to && !p.authored:
			total += orderCost(l.From, other.From)
		}
	}
	return total
}

// orderCost keeps two inputs of one symbol in order: constants as in the file,
// and other cells as on the board.
func orderCost(a, b *Symbol) int {
	switch {
	case a.Kind >= Constant && b.Kind >= Constant && (a.Slot < b.Slot) != (a.At.X < b.At.X):
		return 8
	case a.Offset != grid.Offset{} && b.Offset != grid.Offset{}:
		return compassCost * misplaced(grid.Offset{Rows: a.Offset.Rows - b.Offset.Rows, Cols: a.Offset.Cols - b.Offset.Cols}, a.At.Sub(b.At))
	}
	return 0
}

// misplaced counts the axes on which a step in the picture does not go the way of a step on the board.
func misplaced(onBoard grid.Offset, drawn Point) (axes int) {
	if onBoard.Cols != 0 && float64(onBoard.Cols)*drawn.X <= 0 {
		axes++
	}
	if onBoard.Rows != 0 && float64(onBoard.Rows)*drawn.Y <= 0 {
		axes++
	}
	return axes
}

// through is the cost of what the link runs through of a node.
func (p *placer) through(l *link, n *node) int {
	p.work.spend(len(l.path) * len(n.room))
	total, isEnd := 0, n == l.from || n == l.to
	if isEnd && n.Pipe != nil && n.handle.hits(l.path) > 0 {
		total += pipeCost
	}
	for _, part := range n.room {
		switch {
		case part.kind == bodyPart && isEnd, part.grow(3).hits(l.path) == 0:
		case part.kind != pipePart:
			total += throughCost
		case !isEnd:
			total += pipeCost
		case part.runsAlong(l.leaving(n)):
			total += throughCost // it leaves the valve along the pipe
		}
	}
	return total
}

// leaving gives the direction of the link at one of its ends, away from that end.
func (l *link) leaving(n *node) Point {
	if n == l.from {
		return l.path[1].Sub(l.path[0])
	}
	return l.path[len(l.path)-2].Sub(l.path[len(l.path)-1])
}

// runsAlong reports whether two links leave a node that they share in nearly the same direction.
func (l *link) runsAlong(other *link) bool {
	n := l.from
	if n != other.from && n != other.to {
		n = l.to
	}
	return isNarrow(l.leaving(n), other.leaving(n))
}

// isNarrow reports whether two directions are less than about 16 degrees apart.
func isNarrow(p, q Point) bool { return 3.5*math.Abs(turn(Point{}, p, q)) < p.X*q.X+p.Y*q.Y }

// crossings counts the arrows that one crosses, once they are routed.
func (d *Diagram) crossings(a *Arrow) int {
	n := 0
	for _, other := range d.Arrows {
		if other != a && !d.work.isSpent() && d.work.crosses(a.Path, other.Path) {
			n++
		}
	}
	return n
}

// clashes counts the overlaps that are left.
func (p *placer) clashes() int {
	total := 0
	for i, n := range p.nodes {
		total += ownClashes(n.room)
		for _, other := range p.nodes[:i] {
			total += clashes(n.room, other.room, 0)
			if p.authored && n.anchor != nil && other.anchor != nil { // the author may have led a pipe under a symbol
				total -= underPipes(n.room, other.room) + underPipes(other.room, n.room)
			}
		}
	}
	return total
}

// strays counts the labels that could be taken for another symbol's.
func (p *placer) strays() int {
	total := 0
	for i, n := range p.nodes {
		for _, other := range p.nodes[:i] {
			total += strays(n.Symbol, other.Symbol)
		}
	}
	return total
}

// runsAlong reports whether a direction is nearly that of a stretch of pipe, either way.
func (p part) runsAlong(direction Point) bool {
	way := Point{0, 1}
	if p.isLevel() {
		way = Point{1, 0}
	}
	return isNarrow(direction, way) || isNarrow(direction, way.times(-1))
}

// underPipes counts where pipes of one symbol run under the body or the clouds of another.
func underPipes(pipes, others []part) int {
	n := 0
	for _, p := range pipes {
		for _, q := range others {
			if p.kind == pipePart && (q.kind == bodyPart || q.kind == cloudPart) && p.overlaps(q.box) {
				n++
			}
		}
	}
	return n
}
