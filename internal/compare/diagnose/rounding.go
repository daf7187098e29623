package diagnose

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/system"
)

// loader is a run that can be put at any generation, with any stocks.
type loader interface {
	stepper
	Load(time int, stocks map[int][]float64)
}

// interval says that each cell's true value is within margin of center.
type interval struct{ center, margin []float64 }

// bounds follows the values that a right run may have, when its start is known
// only as rounded or when it was worked out in single precision.
//
// The margin of a flow, or of the next stock, is found by moving the stocks to
// the ends of their intervals and working out the equations again. Each board
// of the file then narrows the intervals, so that they do not grow for ever.
type bounds struct {
	*Evidence
	ctx    context.Context
	run    loader
	stocks []*system.Var
	groups [][]int
	steps  int
	frames int // how many of the file's have been taken in

	// By slot: the stocks as the file has narrowed them, every variable as it is
	// compared with the file, and the stocks after the next step.
	narrowed, current, next map[int]interval
}

func continuous(v *system.Var) bool { return !v.Whole && len(v.States) == 0 }

// inexact reports whether a right run may stray from the model's by more than
// the rounding of each value.
func (e *Evidence) inexact() bool {
	return e.RoundedStart || slices.ContainsFunc(e.Setup.Model.Of(system.Stock), e.singlePrecision)
}

func (e *Evidence) singlePrecision(stock *system.Var) bool {
	return continuous(stock) && e.Run.Digits[stock.Slot].MayBeSingle()
}

func (e *Evidence) newBounds(ctx context.Context, run loader) *bounds {
	b := &bounds{Evidence: e, ctx: ctx, run: run, stocks: e.Setup.Model.Of(system.Stock), groups: cellGroups(e.Setup), next: map[int]interval{}}
	for _, stock := range b.stocks {
		start, _ := run.Field(stock.Slot) // a stock has nothing left to fail
		in := interval{slices.Clone(start), make([]float64, len(start))}
		if e.RoundedStart && continuous(stock) && e.Run.Frames[0].Boards[stock.Slot] != nil {
			for i, x := range start {
				in.margin[i] = e.Run.Digits[stock.Slot].Slack(x)
			}
		}
		b.next[stock.Slot] = in
	}
	b.enter()
	return b
}

// cellGroups splits the board so that no equation reads two cells of one
// group, so a whole group can be moved at once. For a total of the board, that
// holds up to 15 cells on a side.
func cellGroups(s *sim.Setup) [][]int {
	reach, farthest := map[int]int{}, 0
	for _, slot := range s.Model.StepOrder {
		v := s.Model.Vars[slot]
		for _, read := range system.Reads(v.Eq) {
			reach[slot] = max(reach[slot], reach[read])
		}
		if source, _ := s.Model.Stencil(v); source != system.None {
			reach[slot]++
		}
		if automaton.IsTotal(v) { // it reads every cell, but each group costs four steps
			reach[slot] = max(reach[slot], 7)
		}
		farthest = max(farthest, reach[slot])
	}
	period := 2*farthest + 1
	class := func(i, length int) int {
		if s.Wraps() && i >= length-length%period { // these lie beside the first ones
			return period + i%period
		}
		return i % period
	}
	groups := map[int][]int{}
	for i := range s.Size.Cells() {
		c := s.Size.Cell(i)
		n := class(c.Row, s.Size.Rows)*2*period + class(c.Col, s.Size.Cols)
		groups[n] = append(groups[n], i)
	}
	return slices.SortedFunc(maps.Values(groups), slices.Compare)
}

// enter takes the next stocks as the current ones.
func (b *bounds) enter() {
	b.narrowed, b.current = map[int]interval{}, map[int]interval{}
	for _, stock := range b.stocks {
		in := b.next[stock.Slot]
		if b.singlePrecision(stock) {
			for i, x := range in.center {
				in.margin[i] += timetable.SingleEpsilon * math.Abs(x)
			}
		}
		b.current[stock.Slot], b.narrowed[stock.Slot] = in, interval{slices.Clone(in.center), slices.Clone(in.margin)}
	}
	b.next = nil
}

// excuse takes the cells that lie within their bounds off a board's wrong ones.
func (b *bounds) excuse(board *Board, when schedule) {
	slot := board.Var.Slot
	if in, ok := b.at(board.Frame, slot, when); ok {
		board.Margin = in.margin
		board.Wrong = slices.DeleteFunc(board.Wrong, func(i int) bool { return b.agree(slot, board.File[i], in.center[i], in.margin[i]) })
	}
}

// at gives the interval of a variable in one of the file's frames. Frames must
// be asked for in order. It reports false if the equations fail.
func (b *bounds) at(frame, slot int, when schedule) (interval, bool) {
	for ; b.frames <= frame; b.frames++ {
		f := b.Run.Frames[b.frames]
		for due, _ := when(b.frames, f.Time); b.steps < due; b.steps++ {
			if b.next == nil && !b.propagate() {
				return interval{}, false
			}
			b.enter()
		}
		b.narrow(f)
	}
	if b.Setup.Model.Vars[slot].Kind != system.Stock && b.next == nil && !b.propagate() {
		return interval{}, false
	}
	return b.current[slot], true
}

func (b *bounds) narrow(f runfile.Frame) {
	for _, stock := range b.stocks {
		in := b.narrowed[stock.Slot]
		for i, x := range f.Boards[stock.Slot] {
			slack := 0.0
			if continuous(stock) {
				slack = b.Run.Digits[stock.Slot].Slack(x)
			}
			low, high := max(in.center[i]-in.margin[i], x-slack), min(in.center[i]+in.margin[i], x+slack)
			if low <= high {
				in.center[i], in.margin[i] = (low+high)/2, (high-low)/2
			}
		}
	}
	b.next = nil
}

// evaluate works out every variable, and then the next stocks, and joins them
// in one list. The cells of one group of one stock are moved by a number of
// margins, and all others by rest. It gives nil if the equations fail there.
func (b *bounds) evaluate(stock *system.Var, group []int, by, rest float64) []float64 {
	moved := map[int][]float64{}
	for slot, in := range b.narrowed {
		moved[slot] = make([]float64, len(in.center))
		for i, x := range in.center {
			moved[slot][i] = x + rest*in.margin[i]
		}
	}
	for _, i := range group {
		in := b.narrowed[stock.Slot]
		moved[stock.Slot][i] = in.center[i] + by*in.margin[i]
	}
	b.run.Load(b.From+b.steps, moved)
	var all []float64
	for _, v := range b.Setup.Model.Fields()[len(b.stocks):] {
		field, err := b.run.Field(v.Slot)
		if err != nil {
			return nil
		}
		all = append(all, field...)
	}
	if b.run.Step() != nil {
		return nil
	}
	for _, v := range b.stocks {
		field, _ := b.run.Field(v.Slot)
		all = append(all, field...)
	}
	return all
}

// propagate finds the intervals of the other variables and of the next stocks.
// Adding up what each input does alone is exact for a linear equation. For a
// product or a threshold, the inputs are also moved together.
func (b *bounds) propagate() bool {
	center := b.evaluate(nil, nil, 0, 0)
	if center == nil || b.ctx.Err() != nil {
		return false
	}
	n := len(center)
	margin, together := make([]float64, n), make([]float64, n)
	for _, stock := range b.stocks {
		for _, group := range b.groups {
			alone := make([]float64, n)
			for _, by := range []float64{1, -1} {
				widen(alone, center, b.evaluate(stock, group, by, 0))
				widen(together, center, b.evaluate(stock, group, by, -by))
			}
			for i, d := range alone {
				margin[i] += d
			}
		}
	}
	widen(together, center, b.evaluate(nil, nil, 0, 1))
	widen(together, center, b.evaluate(nil, nil, 0, -1))
	for i, d := range together {
		margin[i] = max(margin[i], d)
	}
	take := func() (in interval) {
		cells := b.Setup.Size.Cells()
		in, center, margin = interval{center[:cells], margin[:cells]}, center[cells:], margin[cells:]
		return in
	}
	for _, v := range b.Setup.Model.Fields()[len(b.stocks):] {
		b.current[v.Slot] = take()
	}
	b.next = map[int]interval{}
	for _, stock := range b.stocks {
		b.next[stock.Slot] = take()
	}
	return true
}

func widen(margin, center, values []float64) {
	for i, x := range values {
		margin[i] = max(margin[i], math.Abs(x-center[i]))
	}
}
