package sweep

import (
	"cmp"
	"context"
	"slices"

	"github.com/lifesheet/lifesheet/internal/plain"
)

const (
	// bandValues bounds the values over time that are held at once. Past it, the
	// runs are made again for each stretch of time.
	bandValues = 2_500_000
	// bandTimes is about how many a chart has.
	bandTimes = 401
)

// Follow makes the runs again for the bands: those of the variable that is followed over
// time, and those for the charts of so many outcomes. progress counts the Times.
func (r *Sample) Follow(ctx context.Context, workers, charts int, progress func(done, total int)) error {
	if r.plan.OverTime() {
		r.Banded = r.Outcomes[:1:1]
	}
	if charts > 0 {
		r.chooseCharts(ctx, charts)
	}
	for _, i := range r.drawn {
		if v := r.model.Vars[r.Outcomes[i].Slot]; !slices.Contains(r.Banded, v) {
			r.Banded = append(r.Banded, v)
		}
	}
	if r.Banded == nil {
		return nil
	}
	if r.Times = r.plan.Times; r.Times == nil {
		for _, step := range Spread(r.model.Clock.Steps()+1, bandTimes) {
			r.Times = append(r.Times, r.model.Clock.Time(step))
		}
	}
	var values [][]float64
	for _, row := range r.Values {
		values = append(values, r.sound(row))
	}
	runs := len(values[0])
	stretch := min(len(r.Times), max(1, bandValues/runs/len(r.Banded)))
	passes := (len(r.Times) + stretch - 1) / stretch
	c := r.plan.newCrew(workers, passes*runs, func(done, total int) { progress(done*len(r.Times)/total, len(r.Times)) })
	held := plain.NewTable(stretch*len(r.Banded), runs)
	r.Bands = make([][]Estimate, len(r.Banded))
	for times := range slices.Chunk(r.Times, stretch) {
		if err := r.addBands(ctx, c, times, values, held); err != nil {
			return err
		}
	}
	return nil
}

// addBands makes the runs up to the last of some times. held has room for their values.
func (r *Sample) addBands(ctx context.Context, c *crew, times []float64, values, held [][]float64) error {
	wanted := readings{last: times[len(times)-1]}
	for _, time := range times {
		for _, v := range r.Banded {
			wanted.points = append(wanted.points, pointOf{v.Slot, time})
		}
	}
	if err := c.share(ctx, len(values[0]), func(from, to int) error {
		return cmp.Or(r.model.trials.run(ctx, wanted, part(values, from, to), part(held, from, to))...)
	}); err != nil {
		return err
	}
	estimates := make([]Estimate, len(wanted.points))
	err := c.each(ctx, len(estimates), func(i int) error {
		estimates[i] = statisticsOf(held[i])
		return nil
	})
	for atOneTime := range slices.Chunk(estimates, len(r.Banded)) {
		for i, e := range atOneTime {
			r.Bands[i] = append(r.Bands[i], e)
		}
	}
	return err
}
