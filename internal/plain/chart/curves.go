package chart

import (
	"context"
	"slices"

	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// Recorder keeps the points of some variables over time. A long run is cut into
// so many columns, and only the lowest and the highest point of each is kept,
// so that no pulse is lost.
type Recorder struct {
	slots  []int
	curves [][]draft.Point // by slot
	width  int             // of a column, in steps
	last   int
}

// NewRecorder gives one for a run of a model.
func NewRecorder(m *plain.Model, slots []int, columns int) *Recorder {
	last := m.Clock.Steps()
	slots = slices.Compact(slices.Sorted(slices.Values(slots)))
	return &Recorder{slots: slots, curves: make([][]draft.Point, len(m.Vars)), width: (last + columns) / columns, last: last}
}

// Add takes each step in turn.
func (c *Recorder) Add(r *plain.Run) {
	appends := r.Step()%c.width < 2 || r.Step() == c.last
	for _, slot := range c.slots {
		p := draft.Point{X: r.Time(), Y: r.Values[slot]}
		if appends {
			c.curves[slot] = append(c.curves[slot], p)
			continue
		}
		pair := c.curves[slot][len(c.curves[slot])-2:]
		if p.Y < pair[0].Y && p.Y < pair[1].Y || p.Y > pair[0].Y && p.Y > pair[1].Y {
			if laterIsFarther := (pair[1].Y > pair[0].Y) == (p.Y < pair[0].Y); laterIsFarther {
				pair[0] = pair[1]
			}
			pair[1] = p
		}
	}
}

// Curve gives a variable's points so far.
func (c *Recorder) Curve(slot int) []draft.Point { return c.curves[slot] }

// Curves records a whole run, and gives the points by slot.
func Curves(ctx context.Context, m *plain.Model, slots []int, columns int, progress func(done, total int)) (map[int][]draft.Point, error) {
	c := NewRecorder(m, slots, columns)
	err := each(ctx, m, progress, func(r *plain.Run) error {
		c.Add(r)
		return nil
	})
	bySlot := map[int][]draft.Point{}
	for _, slot := range slots {
		bySlot[slot] = c.Curve(slot)
	}
	return bySlot, err
}

// each visits every step of a run. It reports some of them to progress, unless that is nil.
func each(ctx context.Context, m *plain.Model, progress func(done, total int), visit func(*plain.Run) error) error {
	return m.Each(ctx, func(r *plain.Run) error {
		if progress != nil && r.Step()%32 == 0 {
			progress(r.Step(), m.Clock.Steps())
		}
		return visit(r)
	})
}
