package diagram

import (
	"cmp"
	"math"
	"slices"
)

// Shelve is the quick layout: it sets the chains and the other symbols in rows,
// in their order, and takes no care of the arrows.
func (d *Diagram) Shelve() { d.shelve(&budget{outlineWork}) }

func (d *Diagram) shelve(work *budget) {
	d.work = work
	for room := range 3 {
		d.layChains(room)
		d.setInRows(8 * Grid)
		if len(d.Symbols) > mostViewSymbols || work.isSpent() {
			break
		}
		p := newPlacer(&Diagram{Symbols: d.Symbols, work: work}, true)
		if p.improve(0); p.clashes() == 0 {
			break
		}
	}
	d.setInRows(Grid)
	d.frame()
}

func (d *Diagram) setInRows(gap float64) {
	var groups [][]*Symbol
	var extents []box
	index, area := map[*Symbol]int{}, 0.0
	for _, s := range d.Symbols {
		i, ok := index[cmp.Or(s.anchor, s)]
		if !ok {
			i, groups, extents = len(groups), append(groups, nil), append(extents, s.body())
			index[cmp.Or(s.anchor, s)] = i
		}
		groups[i] = append(groups[i], s)
		for _, p := range s.parts(nil) {
			extents[i] = bounds(extents[i].min, extents[i].max, p.min, p.max)
		}
	}
	sizes := make([]Point, len(groups))
	for i, e := range extents {
		extents[i] = e.grow(Grid / 2)
		sizes[i] = extents[i].max.snap().Sub(extents[i].min.snap())
		area += sizes[i].X * sizes[i].Y
	}
	corners, _ := inRows(sizes, max(pageLong-2*Grid, math.Sqrt(area)), gap)
	for i, group := range groups {
		for _, s := range group {
			s.move(corners[i].Sub(extents[i].min.snap()))
		}
	}
}

// inRows places things of some sizes side by side, in rows of a width.
func inRows(sizes []Point, width, gap float64) (corners []Point, all Point) {
	var at Point
	for _, size := range sizes {
		if at.X > 0 && at.X+size.X > width {
			at = Point{0, all.Y + gap}
		}
		corners, all = append(corners, at), Point{max(all.X, at.X+size.X), max(all.Y, at.Y+size.Y)}
		at.X += size.X + gap
	}
	return corners, all
}

// closeGaps narrows each wide empty band that runs across the picture.
func (d *Diagram) closeGaps() {
	const widest = 4 * Grid
	for _, axis := range []Point{{1, 0}, {0, 1}} {
		along := func(p Point) float64 { return p.X*axis.X + p.Y*axis.Y }
		var nodes []*node
		for _, s := range d.Symbols {
			nodes = append(nodes, &node{Symbol: s})
			nodes[len(nodes)-1].measure()
		}
		slices.SortStableFunc(nodes, func(a, b *node) int { return cmp.Compare(along(a.extent.min), along(b.extent.min)) })
		reach, closed := math.Inf(-1), 0.0
		for i, n := range nodes {
			if gap := along(n.extent.min) - reach; i > 0 && gap > widest {
				closed += Grid * math.Floor((gap-widest)/Grid)
			}
			reach = max(reach, along(n.extent.max))
			n.move(axis.times(-closed))
		}
	}
}
