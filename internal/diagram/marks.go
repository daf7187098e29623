package diagram

import (
	"slices"

	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// Feedback is what one run shows of a model's links and loops.
type Feedback struct {
	Run   string // what the key calls it
	Links []Link
	Loops []Loop // that get a marker
}

// Link is the effect of one variable on another, with the signs that it has at some time.
type Link struct {
	From, To                    string
	Positive, Negative, Delayed bool
}

// ends is the key of a link. The elements of an array share one, as they do a symbol.
func ends(from, to string) [2]string { return [2]string{draft.ArrayKey(from), draft.ArrayKey(to)} }

// keepMarks places the author's marks, which so get the first choice of room.
// Signs go by names, and are kept even if the layout is not the author's.
func (d *Diagram) keepMarks(views []draft.View, place func(draft.Marker)) {
	drawn := map[[2]string]draft.Arrow{}
	for _, view := range views {
		for _, a := range view.Arrows {
			if a.Sign != "" || a.Delayed {
				drawn[ends(view.Items[a.From].Name, view.Items[a.To].Name)] = a
			}
		}
	}
	for _, s := range d.Symbols {
		d.taken = s.parts(d.taken)
		if s.Pipe != nil {
			foot, stem := s.valveHandle()
			d.taken = append(d.taken, part{box: around(foot.Add(stem), Point{10, 10})})
		}
	}
	for _, a := range d.Arrows {
		key := ends(a.From.Name, a.To.Name)
		a.Delayed = drawn[key].Delayed
		d.addSign(a, drawn[key].Sign)
	}
	for _, s := range d.Symbols {
		for _, m := range s.markers {
			m.At = draft.Point(s.At.Add(Point(m.At)))
			place(m)
		}
	}
}

// Marked gives a copy of a plain model's diagram, with a run's marks where it has none. It moves nothing.
func (d *Diagram) Marked(f Feedback) *Diagram {
	found := map[[2]string]Link{}
	for _, l := range f.Links {
		key := ends(l.From, l.To)
		l.Positive = l.Positive || found[key].Positive
		l.Negative = l.Negative || found[key].Negative
		found[key] = l
	}
	marked := *d
	marked.Arrows, marked.taken, marked.run = slices.Clone(d.Arrows), slices.Clone(d.taken), f.Run
	for i, original := range d.Arrows {
		a := new(*original)
		marked.Arrows[i] = a
		l := found[ends(a.From.Name, a.To.Name)]
		a.Delayed = a.Delayed || l.Delayed && a.From.Kind != Constant // which sets the delay's length
		if l.Positive && !l.Negative {
			marked.addSign(a, draft.Positive)
		} else if l.Negative && !l.Positive {
			marked.addSign(a, draft.Negative)
		}
		a.SignFound = a.Sign != original.Sign
	}
	if d.Markers == nil { // the author's R1 need not be ours, so the two are never mixed
		marked.MarkersFound = true
		for _, l := range f.Loops {
			marked.markLoop(l)
		}
	}
	return &marked
}

// addSign signs an arrow that has no sign. It looks for room beside the head, with no other arrow as near.
func (d *Diagram) addSign(a *Arrow, sign draft.Sign) {
	if a.Sign != "" || sign == "" {
		return
	}
	a.Sign = sign
	if a.Path == nil {
		return
	}
	tip := a.Path[len(a.Path)-1]
	back := tip.toward(a.Path[max(0, len(a.Path)-3)], 1)
	for _, offset := range []Point{{12, 11}, {18, 10}, {6, 11}, {24, 9}, {8, 15}, {32, 9}} {
		for _, side := range []float64{1, -1} {
			at := tip.Add(back.times(offset.X)).Add(back.across().times(side * offset.Y)).round(1)
			room, near := around(at, Point{13, 10}), box{at, at}.grow(offset.Y-1)
			isAsNear := func(other *Arrow) bool { return other != a && near.hits(other.Path) > 0 }
			if d.isFree(room) && !slices.ContainsFunc(d.Arrows, isAsNear) {
				a.signAt = &at
				d.taken = append(d.taken, part{box: room})
				return
			}
		}
	}
}

func (d *Diagram) isFree(b box) bool {
	picture := box{max: d.Size}
	return picture.contains(b.min) && picture.contains(b.max) &&
		!slices.ContainsFunc(d.taken, func(p part) bool { return p.overlaps(b) }) &&
		!slices.ContainsFunc(d.Arrows, func(a *Arrow) bool { return b.hits(a.Path) > 0 })
}

// markStrokes draws an arrow's sign and delay mark. A sign is not text, which a sheet has only on the grid.
func (a *Arrow) markStrokes() (strokes []Stroke) {
	dash := func(center, half Point) {
		strokes = append(strokes, polyline(palette.Pink, 1.8, center.Sub(half), center.Add(half)))
	}
	if a.signAt != nil {
		dash(*a.signAt, Point{4, 0})
	}
	if a.signAt != nil && a.Sign == draft.Positive {
		dash(*a.signAt, Point{0, 4})
	}
	if n := len(a.Path); a.Delayed {
		center, way := middle(a.Path[(n-1)/2], a.Path[n/2]), a.Path[n/2-1].toward(a.Path[n/2], 1)
		dash(center, way.across().times(7))
		dash(center.Sub(way.times(5)), way.across().times(7))
	}
	return strokes
}
