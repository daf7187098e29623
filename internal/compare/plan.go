package compare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/compare/diagnose"
	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/system"
)

// trim drops the times after the chosen generation, and refuses times that no run has.
func (j *job) trim() error {
	run := j.run
	if last, chosen := j.last(); chosen {
		if end := run.Frames[len(run.Frames)-1].Time; end < float64(last) && end == math.Floor(end) {
			run.Note("The file stops at time %s, short of %s %d.", expr.Format(end), message.Generations, last)
		}
		run.Frames = slices.DeleteFunc(run.Frames, func(f runfile.Frame) bool { return f.Time > float64(last) })
		if len(run.Frames) == 0 {
			return message.Errorf("%s: nothing to compare: the file has no time up to %s %d", run.Name, message.Generations, last)
		}
	}
	if first, last := run.Frames[0].Time, run.Frames[len(run.Frames)-1].Time; first < 0 || last > limit.Generations {
		return fmt.Errorf("%s: the times run from %s to %s, and generations only from 0 to %s",
			run.Name, expr.Format(first), expr.Format(last), message.Number(limit.Generations))
	}
	return nil
}

// plan chooses the setup that should give a run.
func (j job) plan(ctx context.Context, run *runfile.Run) (*diagnose.Evidence, error) {
	copied := *run
	copied.Notes = slices.Clone(run.Notes)
	e, r := &diagnose.Evidence{Run: &copied}, j.Request
	if !j.SeedChosen {
		r.Seed = run.Seed
	}
	last := int(math.Ceil(run.Frames[len(run.Frames)-1].Time))
	r.Generations = cmp.Or(last, request.StartOnly)
	infinite := strings.EqualFold(r.Edges, string(grid.Infinite))
	if infinite && r.HasStart() {
		if ok, err := j.planPlane(ctx, e, r); ok || err != nil {
			return e, err
		}
	}
	if infinite {
		r.Edges, r.Rows, r.Cols = string(grid.Dead), 0, 0
	}
	r.Rows, r.Cols = cmp.Or(r.Rows, run.Size.Rows), cmp.Or(r.Cols, run.Size.Cols)
	if err := checkSize(run, grid.Size{Rows: r.Rows, Cols: r.Cols}); err != nil {
		return nil, err
	}
	var notes []request.Note
	var err error
	if e.Setup, notes, err = r.Build(ctx); err != nil {
		return nil, fmt.Errorf("%s: %w", run.Name, err)
	}
	for _, note := range notes {
		e.Run.Note("%s.", note.Text)
	}
	if !r.HasStart() {
		if err := takeStart(ctx, e); err != nil {
			return nil, err
		}
	}
	if infinite {
		if err := grow(ctx, e); err != nil {
			return nil, err
		}
	}
	return e, checkWork(run.Name, e.Setup.Size, last-e.From)
}

func checkWork(name string, size grid.Size, generations int) error {
	if int64(size.Cells())*int64(generations) > limit.CompareSteps {
		return fmt.Errorf("%s: %s generations of a %s board would take too long; the limit is %s cell-steps",
			name, message.Number(generations), size, message.Number(int64(limit.CompareSteps)))
	}
	return nil
}

func checkSize(run *runfile.Run, want grid.Size) error {
	switch have := run.Size; {
	case have == want:
		return nil
	case have.Rows > want.Rows || have.Cols > want.Cols:
		return message.Errorf("%s: the file has %s, which is more than a board of %s; leave out %s and %s", run.Name, have.Span(), want, message.Rows, message.Cols)
	default:
		return fmt.Errorf("%s: %s is missing: the file has only %s, and the board is %s",
			run.Name, want.Cell(want.Cells()-1), have.Span(), want)
	}
}

// planPlane runs a chosen start on an infinite plane. It reports false for a
// table that is not the very region that lifesheet would have printed.
func (j job) planPlane(ctx context.Context, e *diagnose.Evidence, r request.Request) (ok bool, err error) {
	shapes := !slices.ContainsFunc(e.Run.Frames, func(f runfile.Frame) bool { return !f.ShapeOnly })
	if shapes {
		r.Rows, r.Cols = max(r.Rows, e.Run.Size.Rows), max(r.Cols, e.Run.Size.Cols)
	}
	if e.Setup, _, err = r.Build(ctx); err != nil || !shapes {
		return err == nil && e.Setup.Size == e.Run.Size, err
	}
	e.Run, err = e.Run.Moved(e.Setup.Size, func(c grid.Cell) grid.Cell { return c }, 0)
	return true, err
}

// grow makes room for the run on an infinite plane. Beyond a Golly file's
// cells all is empty, while a table says nothing of what lies beyond it.
func grow(ctx context.Context, e *diagnose.Evidence) error {
	short := *e.Setup
	short.Edges, short.Generations = grid.Infinite, e.Setup.Generations-e.From
	grown, corner, err := short.Grow(ctx)
	if err != nil {
		return fmt.Errorf("%s: %w", e.Run.Name, err)
	}
	grown.Generations, e.Setup = e.Setup.Generations, grown
	if grown.Size == e.Run.Size {
		return nil
	}
	beyond := 0.0
	if !hasPatterns(e.Run) {
		beyond = math.NaN()
		e.Run.Note("The run is on a %s part of the plane, in which the file's A1 is %s. Only the file's cells are compared.", grown.Size, corner)
	}
	e.Run, err = e.Run.Moved(grown.Size, func(c grid.Cell) grid.Cell { return grid.Cell{Row: c.Row + corner.Row, Col: c.Col + corner.Col} }, beyond)
	return err
}

// takeStart makes the run's first frame the start.
func takeStart(ctx context.Context, e *diagnose.Evidence) error {
	run, m := e.Run, e.Setup.Model
	first, stocks := run.Frames[0], m.Of(system.Stock)
	given := slices.DeleteFunc(slices.Clone(stocks), func(v *system.Var) bool { return first.Boards[v.Slot] == nil })
	switch {
	case len(given) == 0:
		run.Note("The file has no stock, so the start is the model's own.")
		return nil
	case len(run.Frames) == 1:
		return message.Errorf("%s: nothing to compare: the file holds only one time, which is taken as the start; "+
			"add a later one, or give the start with %s or %s", run.Name, message.Pattern, message.Cells)
	case first.Time != math.Floor(first.Time):
		return fmt.Errorf("%s: the file starts at time %s, which is not a whole generation", run.Name, expr.Format(first.Time))
	}
	e.OwnStart = true
	from := int(first.Time)
	rounded := slices.ContainsFunc(given, func(v *system.Var) bool { return !v.Whole && len(v.States) == 0 && run.Digits[v.Slot].Rounded })
	// The model's own start is better than the file's if it gives the same
	// board: it is exact, and has every stock.
	var own *sim.Run
	if len(given) < len(stocks) || rounded || from > 0 && !m.Autonomous() {
		err := checkWork(run.Name, e.Setup.Size, from)
		if err == nil {
			own, err = e.Setup.At(ctx, from)
		}
		differs := func(stock *system.Var) bool {
			return !e.AllAgree(stock.Slot, first.Boards[stock.Slot], own.Stock(stock.Slot))
		}
		if err != nil || !slices.ContainsFunc(given, differs) {
			return err
		}
	}
	e.From, e.RoundedStart = from, rounded
	if from > 0 {
		run.Note("The file begins at time %d, which is taken as the start.", from)
	}
	for _, stock := range stocks {
		if board := first.Boards[stock.Slot]; board != nil {
			var err error
			if e.Setup.Start[stock.Slot], err = startBoard(run, stock, board); err != nil {
				return err
			}
			continue
		}
		run.Note("The file has no %s, which therefore starts as in the model. If the run had another start, give its flags.", stock.Name)
		if from > 0 {
			e.Setup.Start[stock.Slot] = slices.Clone(own.Stock(stock.Slot))
		}
	}
	return nil
}

// startBoard checks a stock's start. A printed board shows one stock in each
// cell, so the value of another may be unknown, and is then taken as empty.
func startBoard(run *runfile.Run, stock *system.Var, board []float64) ([]float64, error) {
	start := slices.Clone(board)
	for i, x := range start {
		if math.IsNaN(x) {
			start[i] = emptyValue(stock)
		} else if len(stock.States) > 0 && !stock.Allows(x) {
			return nil, message.Errorf("%s: %s starts at %s, but %s must be %s; if the file is of another model or variable, give %s or %s",
				run.Name, run.Size.Cell(i), expr.Format(x), stock.Name, stock.Allowed(), message.Model, message.Variable)
		}
	}
	return start, nil
}

// checkGaps refuses a run that skips a time. Saving every few generations
// is no gap, and nor are Golly's snapshots.
func checkGaps(run *runfile.Run) error {
	frames := run.Frames
	if len(frames) < 2 || hasPatterns(run) {
		return nil
	}
	step := frames[1].Time - frames[0].Time
	for i := 2; i < len(frames)-1; i++ {
		step = min(step, frames[i].Time-frames[i-1].Time)
	}
	for i, f := range frames[1:] {
		if due := frames[i].Time + step; f.Time > due {
			return fmt.Errorf("%s: time %s is missing, so the run cannot be called a match, though all the rest agrees", run.Name, expr.Format(due))
		}
	}
	if step > 1 {
		run.Note("The file holds only one generation in %s.", expr.Format(step))
	}
	return nil
}
