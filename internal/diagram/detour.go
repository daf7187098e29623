package diagram

import "slices"

// detour finds a way from center to center that keeps clear of all other
// symbols and of all labels, or nil. It searches a fine grid breadth first,
// and then pulls the path tight and smooth like a rubber band.
func (r *router) detour(a *Arrow) []Point {
	const step, margin, reach = Grid / 2, 4, 3 * tier
	area := bounds(a.From.At, a.To.At).grow(reach)
	var walls []box
	for _, o := range r.obstacles {
		isEnd := o.kind == bodyPart && (o.owner == a.From || o.owner == a.To)
		if o.kind != pipePart && !isEnd && area.overlaps(o.box) {
			walls = append(walls, o.grow(margin))
		}
	}
	isClear := func(path ...Point) bool {
		r.work.spend(50 + len(walls))
		return !slices.ContainsFunc(walls, func(wall box) bool { return wall.hits(path) > 0 })
	}
	next := map[Point]Point{a.To.At: a.To.At}
	for queue := []Point{a.To.At}; len(queue) > 0 && queue[0] != a.From.At; queue = queue[1:] {
		for _, by := range []Point{{step, 0}, {-step, 0}, {0, step}, {0, -step}} {
			p := queue[0].Add(by)
			if _, seen := next[p]; !seen && area.contains(p) && isClear(queue[0], p) {
				next[p], queue = queue[0], append(queue, p)
			}
		}
	}
	if _, found := next[a.From.At]; !found {
		return nil
	}
	path := []Point{a.From.At}
	for p := a.From.At; p != a.To.At; p = next[p] {
		path = append(path, next[p])
	}
	for range 120 {
		for i := 1; i < len(path)-1; i++ {
			if p := middle(path[i-1], path[i+1]).round(1.0 / 16); isClear(path[i-1], p, path[i+1]) {
				path[i] = p
			}
		}
	}
	return path
}
