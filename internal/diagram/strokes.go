package diagram

import (
	"slices"

	"github.com/lifesheet/lifesheet/internal/palette"
)

// Stroke is one line of the drawing.
type Stroke struct {
	Start          Point
	Steps          []Step
	Color          string // six hex digits
	Width          float64
	Closed, Dashed bool
	Filled         bool // only a head is, since a sheet has its text beneath the drawing
}

// Step is a quadratic curve to a point. It is straight if Via is To.
type Step struct{ Via, To Point }

const headLength = 11

func polygon(color string, width float64, corners ...Point) Stroke {
	s := Stroke{Start: corners[0], Color: color, Width: width, Closed: true}
	for _, p := range corners[1:] {
		s.Steps = append(s.Steps, Step{p, p})
	}
	return s
}

func polyline(color string, width float64, corners ...Point) Stroke {
	s := polygon(color, width, corners...)
	s.Closed = false
	return s
}

// oval goes round a center in eight curves. With a bulge of 1 it is an ellipse.
func oval(center, size Point, bulge float64) Stroke {
	const diagonal, tangent = 0.7071, 0.4142
	at := func(p Point) Point { return center.Add(Point{p.X * size.X, p.Y * size.Y}.times(0.5)) }
	s := Stroke{Start: at(Point{1, 0}), Closed: true}
	quarter := []Point{{1, -tangent}, {diagonal, -diagonal}, {tangent, -1}, {0, -1}}
	for range 4 {
		s.Steps = append(s.Steps, Step{at(quarter[0].times(bulge)), at(quarter[1])}, Step{at(quarter[2].times(bulge)), at(quarter[3])})
		for i, p := range quarter {
			quarter[i] = p.across()
		}
	}
	return s
}

// Strokes draws the symbol, its outline first.
func (s *Symbol) Strokes() []Stroke {
	color, width := palette.Navy, 1.6
	switch {
	case s.Kind == Constant || s.Kind == Table:
		color = palette.Gold
	case s.Ghost:
		color = palette.Muted
	case s.Kind == Stock:
		width = 2.4
	}
	outline := func(size Point) Stroke {
		stroke := oval(s.At, size, 1)
		if b := around(s.At, size); !s.isRound() {
			stroke = polygon("", 0, b.min, Point{b.max.X, b.min.Y}, b.max, Point{b.min.X, b.max.Y})
		}
		stroke.Color, stroke.Width, stroke.Dashed = color, width, s.Ghost
		return stroke
	}
	strokes := []Stroke{outline(s.Size)}
	if s.Element != "" {
		inner := outline(s.Size.Sub(Point{7, 7}))
		inner.Width = 0.8
		strokes = append(strokes, inner)
	}
	// sketch draws a small figure about a point of the symbol.
	sketch := func(center Point, scale float64, corners ...Point) {
		for i, p := range corners {
			corners[i] = center.Add(p.times(scale))
		}
		strokes = append(strokes, polyline(color, 1.2, corners...))
	}
	rising := []Point{{-6, 2}, {-2, 1.5}, {2, -1.5}, {6, -2}}
	switch {
	case s.Kind == Table:
		sketch(s.At, 1, Point{-11, -11}, Point{-11, 10}, Point{12, 10})
		sketch(s.At.Add(Point{1, -1}), 1, Point{-9, 7}, Point{-3, 5}, Point{3, -5}, Point{9, -7})
	case s.Conveyor:
		sketch(s.At, 1, slats(s.Size, -1)...)
		sketch(s.At, 1, slats(s.Size, 1)...)
	case s.Graph:
		sketch(s.At.Add(Point{0, 13}), 1, rising...)
	case s.Kind == Module:
		sketch(s.At, 1, Point{-12, 0}, Point{-12, -8}, Point{-32, -8}, Point{-32, 8}, Point{-12, 8}, Point{-12, 0},
			Point{12, 0}, Point{12, -8}, Point{32, -8}, Point{32, 8}, Point{12, 8}, Point{12, 0})
	}
	if s.Pipe == nil {
		return strokes
	}
	i := s.valveStretch()
	top, up := s.valveHandle()
	handle := top.Add(up)
	strokes = append(strokes, polyline(palette.Navy, width, top, handle, handle.Add(up.across()), handle.Sub(up.across())))
	back := slices.Clone(s.Pipe[:i])
	slices.Reverse(back)
	source, head := s.halfPipe(back, s.TwoWay)
	sink, _ := s.halfPipe(s.Pipe[i:], true)
	if strokes = append(strokes, source, sink); s.TwoWay {
		head.Filled = true
		strokes = append(strokes, head)
	}
	for _, center := range s.clouds() {
		cloud := oval(center, cloudSize.times(0.84), 1.42)
		cloud.Color, cloud.Width = palette.Muted, 1.3
		strokes = append(strokes, cloud)
	}
	return strokes
}

// slats gives a comb along a conveyor's top for side -1, or its bottom for 1.
// Its teeth stop short of the value. The points are counted from the center.
func slats(size Point, side float64) (comb []Point) {
	for i := -2.0; i <= 2; i++ {
		edge := Point{i * size.X / 6, side * size.Y / 2}
		comb = append(comb, edge, Point{edge.X, side * Grid / 2}, edge)
	}
	return comb
}

// valveHandle gives where the handle stands on the valve, and its stem. On an
// upright pipe it points away from the label.
func (s *Symbol) valveHandle() (foot, stem Point) {
	const length = 5.5
	switch i := s.valveStretch(); {
	case s.Pipe[i].X != s.Pipe[i-1].X:
		return Point{s.At.X, s.body().min.Y}, Point{0, -length}
	case s.Side.X < 0:
		return Point{s.body().max.X, s.At.Y}, Point{length, 0}
	}
	return Point{s.body().min.X, s.At.Y}, Point{-length, 0}
}

// valveStretch gives the index in Pipe of the first point after the valve.
func (s *Symbol) valveStretch() int {
	best, least := 1, -1.0
	for i := 1; i < len(s.Pipe); i++ {
		if away := bounds(s.Pipe[i-1], s.Pipe[i]).nearest(s.At).Sub(s.At).square(); least < 0 || away < least {
			best, least = i, away
		}
	}
	return best
}

// halfPipe outlines the pipe from the valve through some points, and its head alone.
func (s *Symbol) halfPipe(points []Point, hasHead bool) (pipe, head Stroke) {
	const length = 15
	for len(points) > 1 && s.body().contains(points[0]) { // the valve stands on a corner
		points = points[1:]
	}
	points = append([]Point{s.body().grow(-0.5).nearest(points[0])}, points...)
	last := len(points) - 1
	tip, flare := points[last], points[last-1].toward(points[last], pipeWidth).across()
	if hasHead {
		points[last] = tip.Add(tip.toward(points[last-1], min(length, tip.Sub(points[last-1]).length()-1)))
	}
	var near, far []Point
	for i, p := range points {
		before, after := points[max(i-1, 0)].toward(p, pipeWidth/2-1), p.toward(points[min(i+1, last)], pipeWidth/2-1)
		side := before.Add(after).across()
		if before == after {
			side = before.across()
		}
		near, far = append(near, p.Add(side)), append(far, p.Sub(side))
	}
	if hasHead {
		near = append(near, points[last].Add(flare), tip, points[last].Sub(flare))
		head = polygon(palette.Navy, 1.4, near[len(near)-3:]...)
	}
	slices.Reverse(far)
	return polyline(palette.Navy, 1.4, append(near, far...)...), head
}

// Strokes draws the arrow's line, its head and its marks.
func (a *Arrow) Strokes() []Stroke {
	line := Stroke{Start: a.Path[0], Color: palette.Pink, Width: 1.4, Dashed: a.Initial}
	if a.Initial {
		line.Color = palette.Muted
	}
	path, tip := a.Path, a.Path[len(a.Path)-1]
	for len(path) > 1 && tip.Sub(path[len(path)-1]).length() < headLength {
		path = path[:len(path)-1]
	}
	back := tip.toward(path[len(path)-1], headLength)
	base, side := tip.Add(back), back.across().times(0.38)
	for i := 1; i < len(path)-1; i++ {
		line.Steps = append(line.Steps, Step{path[i], middle(path[i], path[i+1])})
	}
	line.Steps = append(line.Steps, Step{path[len(path)-1], base})
	head := polygon(line.Color, 0.5, tip, base.Add(side), base.Sub(side))
	head.Filled = true
	return append([]Stroke{line, head}, a.markStrokes()...)
}

// Ink is how a text looks.
type Ink struct {
	Color string
	Bold  bool
}

// LabelInk gives the look of the symbol's label.
func (s *Symbol) LabelInk() Ink {
	switch {
	case s.Ghost:
		return Ink{palette.Muted, false}
	case s.isBold():
		return Ink{palette.Navy, true}
	}
	return Ink{palette.Ink, false}
}

func (s *Symbol) isBold() bool { return !s.Ghost && (s.Kind == Stock || s.Kind == Module) }

// ValueInk gives the look of the symbol's value, unless that is 0, which is muted.
func (s *Symbol) ValueInk() Ink {
	if s.Kind == Flow {
		return Ink{palette.Blue, true}
	}
	return Ink{palette.Ink, true}
}
