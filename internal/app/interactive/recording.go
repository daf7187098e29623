package interactive

import (
	"cmp"
	"context"
	"slices"

	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

const (
	mostCharts = 6
	// recordedColumns is shared among the variables, so that a large model's lines are coarser.
	recordedColumns = 500_000
)

// recording is a plain model's run that can pause. It keeps every variable's
// line, so that picking another needs no second run.
type recording struct {
	*chart.Recorder
	model   *plain.Model
	run     *plain.Run
	done    int // the last step that is recorded, or -1
	failure error
	// plan was made when so many steps were done.
	plan      []chart.Chart
	plannedAt int
}

func newRecording(m *plain.Model) *recording {
	var slots []int
	for _, v := range m.Variables() {
		slots = append(slots, v.Slot)
	}
	columns := min(chartColumns, 1+recordedColumns/(1+len(slots)))
	return &recording{Recorder: chart.NewRecorder(m, slots, columns), model: m, done: -1}
}

func (r *recording) unfinished() bool { return r.failure == nil && r.done < r.model.Clock.Steps() }

func (r *recording) resume(ctx context.Context, host Host) {
	for r.unfinished() {
		if r.run == nil {
			r.run, r.failure = r.model.Begin()
		} else {
			r.failure = cmp.Or(ctx.Err(), r.run.Advance())
		}
		if r.failure != nil {
			return
		}
		r.Add(r.run)
		r.done++
		if host.TimeUp() {
			return
		}
	}
}

// charts plans them again whenever the run has doubled, and at its end.
func (r *recording) charts() []chart.Chart {
	if r.plan != nil && (r.done == r.plannedAt || r.unfinished() && r.done < 2*r.plannedAt) {
		return r.plan
	}
	extents := make([]chart.Extent, len(r.model.Vars))
	for _, v := range r.model.Variables() {
		extents[v.Slot] = chart.ExtentOf(r.Curve(v.Slot))
	}
	r.plan, r.plannedAt = chart.Plan(r.model, extents), r.done
	return r.plan
}

// charts takes its plan from the first run, so that no line changes its chart under a moving slider.
func (p *plainModel) charts(ctx context.Context, pick string, host Host) Charts {
	now, first := p.recording, p.first.recording
	var result Charts
	runs := []*recording{now, first}
	for _, s := range p.scenarios {
		runs = append(runs, s.recording)
	}
	for _, r := range runs {
		if r.resume(ctx, host); r.unfinished() {
			result.Paused = true
			break
		}
	}
	failure := now.failure
	for _, s := range p.scenarios {
		failure = cmp.Or(failure, s.Blame(s.failure))
	}
	result.Done, result.Failure = now.done, host.failure(failure)
	planner := first
	if first.done < now.done {
		planner = now
	}
	if now.done < 0 {
		return result
	}
	plan := slices.Clone(planner.charts())
	plan = plan[:min(len(plan), mostCharts)]
	compared := p.scenarioCharts(plan, pick)
	if v, err := planner.model.Variable(pick); err == nil {
		picked := chart.Chart{Title: v.Name, Units: v.Units, Slots: []int{v.Slot}}
		if i := slices.IndexFunc(plan, func(c chart.Chart) bool { return c.Draws(v.Slot) }); i >= 0 {
			picked = plan[i]
			plan = slices.Delete(plan, i, i+1)
		}
		plan = slices.Insert(plan, 0, picked)
	}
	for _, planned := range plan {
		result.Charts = append(result.Charts, p.chart(planned))
	}
	if len(plan) > 0 {
		result.Charts = slices.Insert(result.Charts, 1, p.sharesChart(result.Charts[0].X)...)
	}
	result.Charts = append(compared, result.Charts...)
	return result
}

func (p *plainModel) timeAxis() Axis {
	return timeAxis(p.Clock.Axis(), p.Clock.Start, p.Clock.Time(p.Clock.Steps()))
}

// chart draws one that may have been planned on another build of the model, where its variables have the same slots.
func (p *plainModel) chart(planned chart.Chart) Chart {
	c := Chart{Title: planned.Title, X: p.timeAxis()}
	var all [][]draft.Point
	first := planned.Lines(p.Model, p.first.recording.Curve)
	for i, line := range planned.Lines(p.Model, p.recording.Curve) {
		dots, before := p.dots(line.Slot), first[i].Points
		if p.recording == p.first.recording {
			before = nil
		}
		all = append(all, line.Points, before, dots)
		c.Lines = append(c.Lines, Line{Name: line.Name, Color: palette.Variables[i], Points: flatten(line.Points), Before: flatten(before), Dots: flatten(dots)})
	}
	c.Y = valueAxis(planned.Units, chart.ExtentOf(all...).WithZero())
	return c
}

// dots thins a variable's observations if they are too many to tell apart.
func (p *plainModel) dots(slot int) (kept []draft.Point) {
	all := p.Dots(slot)
	for i := 0; i < len(all); i += stride(len(all)) {
		kept = append(kept, all[i])
	}
	return kept
}
