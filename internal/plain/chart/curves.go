package chart

import (
	"context"

	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// Curves runs a model, and gives by slot the points of some variables over
// time. A long run is cut into so many columns, and only the lowest and the
// highest point of each is kept, so that no pulse is lost.
func Curves(ctx context.Context, m *plain.Model, slots []int, columns int, progress func(done, total int)) (map[int][]draft.Point, error) {
	curves := make([][]draft.Point, len(slots))
	last := m.Clock.Steps()
	width := (last + columns) / columns // in steps
	err := each(ctx, m, progress, func(r *plain.Run) error {
		for i, slot := range slots {
			p := draft.Point{X: r.Time(), Y: r.Values[slot]}
			if inColumn := r.Step() % width; inColumn < 2 || r.Step() == last {
				curves[i] = append(curves[i], p)
				continue
			}
			pair := curves[i][len(curves[i])-2:]
			if p.Y < min(pair[0].Y, pair[1].Y) || p.Y > max(pair[0].Y, pair[1].Y) {
				if laterIsFarther := (pair[1].Y > pair[0].Y) == (p.Y < pair[0].Y); laterIsFarther {
					pair[0] = pair[1]
				}
				pair[1] = p
			}
		}
		return nil
	})
	bySlot := map[int][]draft.Point{}
	for i, slot := range slots {
		bySlot[slot] = curves[i]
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
