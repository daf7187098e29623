package diagram

import (
	"cmp"
	"math"
	"slices"
)

// piece is a stock, a module, a valve, a cloud or a point of a pipe, in the author's pixels.
type piece struct {
	at, size Point
}

// enlarge scales an author's layout onto the grid. Where stocks, valves and
// clouds would still be too close, it opens a gap across the whole picture, so
// that pipes stay straight and all keeps its order from left to right and from
// top to bottom.
func (d *Diagram) enlarge(scale float64) {
	var pieces []piece
	for _, s := range d.Symbols {
		if s.Kind == Stock && !s.Ghost || s.Kind == Module {
			s.anchor = s
		}
		if s.Pipe == nil {
			continue
		}
		i := s.valveStretch()
		s.At, s.anchor = bounds(s.Pipe[i-1], s.Pipe[i]).nearest(s.At), s
		for _, corner := range s.Pipe[1 : len(s.Pipe)-1] {
			pieces = append(pieces, piece{at: corner})
		}
		for side, stock := range []*Symbol{s.From, s.To} {
			end, before := s.pipeEnd(side)
			switch {
			case stock == nil:
				pieces = append(pieces, piece{*end, cloudSize})
			case end.Y == before.Y:
				end.X, stock.anchor = stock.At.X, stock
			default:
				end.Y, stock.anchor = stock.At.Y, stock
			}
		}
	}
	for _, s := range d.Symbols {
		if s.anchor != nil {
			pieces = append(pieces, piece{s.At, s.Size})
		}
		if s.Pipe != nil {
			pieces = append(pieces, d.pipesBeside(s)...)
		}
	}
	x := stretch(pieces, scale, func(p Point) Point { return p })
	y := stretch(pieces, scale, func(p Point) Point { return Point{p.Y, p.X} })
	for _, s := range d.Symbols {
		s.At = Point{x(s.At.X), y(s.At.Y)}
		for i, p := range s.Pipe {
			s.Pipe[i] = Point{x(p.X), y(p.Y)}
		}
		s.Pipe = squared(s.Pipe)
	}
	for _, s := range d.Symbols { // a stock grows to meet its pipes
		for side, stock := range []*Symbol{s.From, s.To} {
			if stock != nil && s.Pipe != nil {
				end, _ := s.pipeEnd(side)
				off := end.Sub(stock.At)
				stock.Size = Point{max(stock.Size.X, 2*math.Abs(off.X)+12), max(stock.Size.Y, 2*math.Abs(off.Y)+12)}
			}
		}
	}
	for _, s := range d.Symbols {
		if s.Pipe == nil {
			continue
		}
		s.setPipe(s.Pipe)
		for side, stock := range []*Symbol{s.From, s.To} {
			if end, before := s.pipeEnd(side); stock == nil {
				step := end.toward(before, 0.5)
				*end = end.Add(Point{step.X * cloudSize.X, step.Y * cloudSize.Y})
			}
		}
	}
}

// pipesBeside gives the places where other flows' pipes pass close to a valve.
func (d *Diagram) pipesBeside(valve *Symbol) (pieces []piece) {
	for _, s := range d.Symbols {
		for i := 1; i < len(s.Pipe) && s != valve; i++ {
			if p := bounds(s.Pipe[i-1], s.Pipe[i]).nearest(valve.At); valve.body().contains(p) {
				pieces = append(pieces, piece{at: p})
			}
		}
	}
	return pieces
}

// pipeEnd gives the pipe's source for side 0 and its end for side 1, with the point next to it.
func (s *Symbol) pipeEnd(side int) (end *Point, before Point) {
	if side == 0 {
		return &s.Pipe[0], s.Pipe[1]
	}
	return &s.Pipe[len(s.Pipe)-1], s.Pipe[len(s.Pipe)-2]
}

// stretch gives the map of one axis, which flip makes the X axis.
func stretch(pieces []piece, scale float64, flip func(Point) Point) func(float64) float64 {
	const (
		sameLine = 7  // pixels within which the author meant things to line up
		clear    = 22 // between two pieces, which is room for a pipe's head
	)
	pieces = slices.Clone(pieces)
	for i, p := range pieces {
		pieces[i] = piece{flip(p.at), flip(p.size)}
	}
	slices.SortStableFunc(pieces, func(p, q piece) int { return cmp.Compare(p.at.X, q.at.X) })
	var lines, places []float64 // the author's, and ours
	lineOf := make([]int, len(pieces))
	for i, p := range pieces {
		if last := len(lines) - 1; last < 0 {
			lines, places = append(lines, p.at.X), append(places, 0)
		} else if p.at.X-lines[last] > sameLine {
			lines, places = append(lines, p.at.X), append(places, places[last]+(p.at.X-lines[last])*scale)
		}
		line := len(lines) - 1
		lineOf[i] = line
		for j, q := range pieces[:i] {
			need := middle(p.size, q.size).Add(Point{clear, clear})
			apart := Point{p.at.X - q.at.X, math.Abs(p.at.Y - q.at.Y)}
			if lineOf[j] < line && apart.Y*scale < need.Y-clear/2 && apart.X*need.Y >= apart.Y*need.X {
				places[line] = max(places[line], Grid*(math.Round(places[lineOf[j]]/Grid)+math.Ceil(need.X/Grid)))
			}
		}
	}
	return func(x float64) float64 {
		place := x * scale
		switch i, _ := slices.BinarySearch(lines, x-sameLine); {
		case lines == nil:
		case i == len(lines):
			place = places[i-1] + (x-lines[i-1])*scale
		case x >= lines[i]-sameLine:
			place = places[i]
		case i == 0:
			place = (x - lines[0]) * scale
		default:
			place = places[i-1] + (x-lines[i-1])*(places[i]-places[i-1])/(lines[i]-lines[i-1])
		}
		return Grid * math.Round(place/Grid)
	}
}
