package diagram

import (
	"cmp"
	"math"
	"slices"
)

// Arrange lays out a diagram that has no author's layout: its chains of stocks
// from left to right, and all else where arrows are short and seldom cross. An
// arrow that would still be long, or cross others, comes from a ghost instead.
// A diagram that is too large or too tangled for that is shelved.
func (d *Diagram) Arrange() {
	if d.arrange(&budget{layoutWork}) {
		return
	}
	for _, a := range d.Arrows {
		a.Path = nil
	}
	d.Shelve()
}

// arrange reports whether it came to a layout within the budget.
func (d *Diagram) arrange(work *budget) bool {
	const tries = 3
	if len(d.Symbols) > mostSymbols {
		return false
	}
	d.work = work
	for room := 0; room < tries && !work.isSpent(); room++ {
		d.layChains(room)
		p := newPlacer(d, false)
		p.stack()
		p.bestOfSeveral(d)
		for round := 0; round < 2 && d.addGhosts(p); round++ {
			pinned := p.pinned
			p = newPlacer(d, false)
			p.pinned = pinned
			p.improve(warm)
		}
		if p.clashes()+p.strays() == 0 {
			break
		}
		if room == tries-1 && p.clashes() > 0 {
			d.shelve(work)
		}
	}
	d.closeGaps()
	d.route()
	d.frame()
	return !work.isSpent()
}

// bestOfSeveral improves a small layout several times over, and keeps the best.
func (p *placer) bestOfSeveral(d *Diagram) {
	// A neighborhood that feeds a flow makes the textbook's figure, and the first guess is that.
	isTextbook := func(l *link) bool { return l.from.isHub() && l.To.Kind == Flow }
	if p.pinned = slices.ContainsFunc(p.links, isTextbook); p.pinned && len(p.links) < 20 {
		p.improve(0)
		return
	}
	type place struct {
		at   Point
		side Side
	}
	places, bends, least := make([]place, len(p.nodes)), make([]int, len(p.links)), math.MaxInt
	pinned := p.pinned
	for try := range max(2, min(4, 80/max(1, len(p.links)))) {
		p.pinned = pinned || try < 2 && slices.ContainsFunc(p.nodes, (*node).isHub)
		before := p.work.left
		p.improve(hot)
		if score := p.score(d); score < least {
			least = score
			for i, n := range p.nodes {
				places[i] = place{n.At, n.Side}
			}
			for i, l := range p.links {
				bends[i] = l.bend
			}
		}
		if used := before - p.work.left; p.work.left < 2*used { // the ghosts need as much as one try
			break
		}
	}
	for i, l := range p.links {
		l.bend = bends[i]
	}
	for i, n := range p.nodes {
		n.Side = places[i].side
		p.move([]*node{n}, places[i].at.Sub(n.At))
	}
}

// score judges a layout by its arrows as they would be drawn, and by its
// height, since screens and slides are wide.
func (p *placer) score(d *Diagram) int {
	d.route()
	total, all := p.cost(p.nodes, p.links, math.MaxInt), box{}
	for _, a := range d.Arrows {
		total += crossingCost * d.crossings(a) / 2
	}
	for _, n := range p.nodes {
		all = bounds(all.min, all.max, n.At)
	}
	return total + 4*int(all.max.Y-all.min.Y)
}

// addGhosts gives the worst arrows a source of their own, and reports whether there were any.
func (d *Diagram) addGhosts(p *placer) bool {
	d.route()
	added := false
	uses := func(s *Symbol) int { return len(p.bySymbol[s].links) + len(s.Pipe) }
	crossed := map[*link]int{}
	for _, l := range p.links {
		crossed[l] = d.crossings(l.Arrow)
	}
	worst := slices.Clone(p.links)
	// Constants go first, since the ghost of anything else may hide a feedback loop.
	slices.SortStableFunc(worst, func(a, b *link) int {
		return cmp.Or(cmp.Compare(min(b.From.Kind, Constant), min(a.From.Kind, Constant)), crossed[b]-crossed[a])
	})
	for _, l := range worst {
		from := l.From
		length, crossings := l.To.At.Sub(from.At).length(), d.crossings(l.Arrow)
		if from.Kind >= Constant {
			crossings *= 3
		}
		isBad := length > 5*tier || length > 1.75*tier && crossings > 2 || l.Initial && crossings > 0
		// A symbol keeps one arrow, or it would stand alone, and so would a neighborhood.
		mustKeep := from.Kind != Stock && uses(from) < 2 || l.from.isHub() && uses(from) <= len(l.from.group)
		if !isBad || from.Ghost || mustKeep {
			continue
		}
		node := p.bySymbol[from]
		node.links = slices.DeleteFunc(node.links, func(other *link) bool { return other == l })
		l.From, l.bend, l.Path = d.addGhost(from), 0, nil
		l.From.At = l.To.At.Add(Point{0, tier})
		added = true
	}
	return added
}

func (d *Diagram) addGhost(of *Symbol) *Symbol {
	return d.Add(Symbol{
		Kind: of.Kind, Name: of.Name, Slot: of.Slot, Ghost: true, Element: of.Element, Graph: of.Graph, Short: of.Short,
		Conveyor: of.Conveyor, OfCell: of.OfCell, label: of.label,
	})
}

// stack is the first guess: the chains one under another, the neighborhoods
// to their left, and each single symbol beside something that it is joined to.
func (p *placer) stack() {
	placed := map[*node]bool{}
	var queue, chains, hubs []*node // a chain is known by its first node
	for _, n := range p.nodes {
		if n == n.group[0] && n.isHub() {
			hubs = append(hubs, n)
		} else if n == n.group[0] && len(n.group) > 1 {
			chains = append(chains, n)
		}
	}
	edge := 0.0 // the left one of the chains
	for _, firsts := range [][]*node{chains, hubs} {
		y := 0.0
		for _, n := range firsts {
			all, rows := n.extent, bounds(n.At)
			for _, member := range n.group {
				all, rows = bounds(all.min, all.max, member.extent.min, member.extent.max), bounds(rows.min, rows.max, member.At)
				placed[member] = true
			}
			by := Point{-middle(all.min, all.max).X, y - rows.min.Y}.snap()
			gap := 3.0 * tier
			if n.isHub() {
				by, gap = Point{edge - 5*Grid - all.max.X, y - n.At.Y}.snap(), 2*tier
			} else {
				edge, p.center = min(edge, all.min.X+by.X), Point{0, (rows.max.Y + by.Y) / 2}
			}
			p.move(n.group, by)
			y, queue = y+rows.max.Y-rows.min.Y+gap, append(queue, n.group...)
		}
	}
	for _, n := range p.nodes {
		if !placed[n] {
			p.move(n.group, p.center.round(tier).Sub(n.At))
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		var row []*node
		width := 0.0
		for _, l := range queue[0].links {
			if n := l.other(queue[0]); !placed[n] {
				placed[n], row, width = true, append(row, n), max(width, n.extent.max.X-n.extent.min.X)
			}
		}
		slices.SortStableFunc(row, func(a, b *node) int { return a.Slot - b.Slot })
		for i, n := range row {
			at := Point{float64(2*i+1-len(row)) * (width + Grid) / 2, tier}.snap()
			p.move(n.group, queue[0].At.Add(at).Sub(n.At))
		}
		queue = append(queue, row...)
	}
}
