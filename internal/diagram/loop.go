package diagram

import (
	"slices"

	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// Loop is a closed path of variables, of which the last acts on the first.
type Loop struct {
	Name string
	Path []string
}

// legs gives the drawn links of a loop in order. That of a flow to its stock runs along the pipe.
func (d *Diagram) legs(path []string) (legs []*Arrow) {
	all := slices.Clone(d.Arrows)
	for _, s := range d.Symbols {
		if s.Pipe != nil {
			pipe := slices.Insert(slices.Clone(s.Pipe), s.valveStretch(), s.At, s.At)
			back, on := pipe[:s.valveStretch()+1], pipe[s.valveStretch()+1:]
			slices.Reverse(back)
			all = append(all, &Arrow{From: s, To: s.From, Path: back}, &Arrow{From: s, To: s.To, Path: on})
		}
	}
	byEnds := map[[2]string]*Arrow{}
	for _, a := range all {
		if a.To != nil && a.Path != nil {
			byEnds[ends(a.From.Name, a.To.Name)] = a
		}
	}
	for i, name := range path {
		if a := byEnds[ends(name, path[(i+1)%len(path)])]; a != nil {
			legs = append(legs, a)
		}
	}
	return legs
}

// glow draws a broad band to go under a loop's arrows, pipes and symbols.
func (d *Diagram) glow(path []string) (strokes []Stroke) {
	for _, a := range d.legs(path) {
		strokes = append(strokes, polyline(palette.Amber, 9, a.Path...))
		for _, s := range []*Symbol{a.From, a.To} {
			outline := s.Strokes()[0]
			outline.Color, outline.Width, outline.Dashed = palette.Amber, 12, false
			strokes = append(strokes, outline)
		}
	}
	return strokes
}

// MarkerInk is the look of a marker's name.
var MarkerInk = Ink{palette.Violet, true}

const markerWidth = 30

// MarkerStrokes draws a marker's curved arrow.
func MarkerStrokes(m draft.Marker) []Stroke {
	if m.Turn == "" {
		return nil
	}
	size := Point{markerWidth, markerWidth}
	if m.Turn == draft.Clockwise { // an oval goes the other way, unless it is mirrored
		size.X = -size.X
	}
	ring := oval(Point(m.At), size, 1)
	ring.Steps, ring.Closed, ring.Color, ring.Width = ring.Steps[:6], false, MarkerInk.Color, 1.4
	end := ring.Steps[5].To
	head := polygon(ring.Color, 0.5, end.Add(Point{size.X * 0.3, -2}), end.Add(Point{0, 4}), end.Sub(Point{0, 4}))
	head.Filled = true
	return []Stroke{ring, head}
}

// tieMarkers ties each of an author's markers to the nearest symbol, so that it moves with that.
func (d *Diagram) tieMarkers(view draft.View, scale float64) {
	for _, m := range view.Markers[:min(len(view.Markers), mostSymbols)] {
		away := func(i draft.Item) Point { return authorPoint(m.At).Sub(authorPoint(i.At)) }
		nearest := 0
		for i, item := range view.Items {
			if away(item).square() < away(view.Items[nearest]).square() {
				nearest = i
			}
		}
		m.At = draft.Point(away(view.Items[nearest]).times(scale))
		if textWidth(m.Name) > markerWidth {
			m.Name = ""
		}
		d.Symbols[nearest].markers = append(d.Symbols[nearest].markers, m)
	}
}

// markLoop puts a marker near the center of a loop that is drawn whole, and through no ghost.
func (d *Diagram) markLoop(l Loop) {
	legs := d.legs(l.Path)
	if len(legs) < len(l.Path) || slices.ContainsFunc(legs, func(a *Arrow) bool { return a.From.Ghost }) {
		return
	}
	var outline []Point
	for _, a := range legs {
		outline = append(outline, a.Path...)
	}
	area, sum := 0.0, outline[0]
	for i := 1; i < len(outline); i++ {
		area += turn(outline[0], outline[i-1], outline[i])
		sum = sum.Add(outline[i])
	}
	// Curves have the most points, which draws a small loop's marker to its arrow and away from its pipe.
	center := sum.times(1 / float64(len(outline)))
	m := draft.Marker{Name: l.Name, At: draft.Point(center), Turn: draft.Counterclockwise}
	if area > 0 {
		m.Turn = draft.Clockwise
	}
	d.addMarker(m, float64(min(len(legs)+2, 6)*Grid))
}

// addMarker puts a marker on the nearest free point of the grid, if one is within reach.
func (d *Diagram) addMarker(m draft.Marker, reach float64) {
	near := Point(m.At)
	least, best := reach, box{}
	for y := -reach; y <= reach; y += Grid {
		for x := -reach; x <= reach; x += Grid {
			at := near.snap().Add(Point{x, y})
			room := around(at, Point{markerWidth, markerWidth}).grow(1)
			if away := at.Sub(near).length(); away < least && d.isFree(room) {
				least, best, m.At = away, room, draft.Point(at)
			}
		}
	}
	if least < reach {
		d.Markers = append(d.Markers, m)
		d.taken = append(d.taken, part{box: best})
	}
}
