package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/compare/diagnose"
	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/system"
)

// differences runs the model beside the whole of a run.
func differences(ctx context.Context, e *diagnose.Evidence, progress func(done, total int)) (*Result, error) {
	s, frames, fields := e.Setup, e.Run.Frames, e.Setup.Model.Fields()
	r := newResult(e.Run.Name)
	r.Layout, r.Model, r.Rows, r.Columns, r.Edges = e.Run.Layout, s.Model.Name, s.Size.Rows, s.Size.Cols, s.Edges
	r.Times = Times{First: frames[0].Time, Last: frames[len(frames)-1].Time, Count: len(frames)}
	r.Constants, r.evidence, r.boards = append(r.Constants, e.Run.Constants...), e, map[int][]float64{}
	counts, lastDiffering := map[*system.Var]*Count{}, -1
	err := e.Walk(ctx, func(b diagnose.Board) {
		if counts[b.Var] == nil {
			counts[b.Var] = &Count{Name: b.Var.Name}
		}
		counts[b.Var].add(b, e.Run.Digits[b.Var.Slot])
		if b.Var == fields[0] && b.Time == math.Floor(b.Time) {
			r.boards[int(b.Time)] = b.File
		}
		if len(b.Wrong) > 0 && r.First == nil {
			r.First = newFirst(b, s.Size)
		}
		if len(b.Wrong) > 0 && b.Frame > lastDiffering {
			r.Times.Differing, lastDiffering = r.Times.Differing+1, b.Frame
		}
		if progress != nil {
			progress(b.Frame+1, len(frames))
		}
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.File, err)
	}
	for _, v := range fields {
		if count := counts[v]; count != nil {
			r.Variables = append(r.Variables, count)
		}
	}
	if i := slices.IndexFunc(frames, func(f runfile.Frame) bool { return f.Time != math.Floor(f.Time) }); i >= 0 && r.First == nil {
		r.First = &First{Time: frames[i].Time, Cells: []string{}, Variable: fields[0].Name}
	}
	if !slices.ContainsFunc(r.Variables, func(c *Count) bool { return c.Compared > 0 }) {
		return nil, errors.New(r.File + ": nothing to compare: the file has no values after its start")
	}
	r.Match = r.First == nil && len(r.Constants) == 0
	return r, r.explainFirst(ctx)
}

func newFirst(b diagnose.Board, size grid.Size) *First {
	first := &First{Time: b.Time, Variable: b.Var.Name, Var: b.Var, Indexes: b.Wrong, File: b.File, Model: slices.Clone(b.Model)}
	for _, i := range b.Wrong {
		first.Cells = append(first.Cells, size.Cell(i).String())
	}
	return first
}

func (c *Count) add(b diagnose.Board, digits timetable.Precision) {
	if c.start == nil {
		if c.start, c.kind = make([]float64, len(b.Model)), b.Var.Kind; c.kind == system.Stock && b.Frame == 0 {
			copy(c.start, b.Model)
		}
	}
	if b.IsStart {
		return
	}
	c.Differing += len(b.Wrong)
	for i, x := range b.File {
		if math.IsNaN(x) {
			continue
		}
		if c.Compared++; digits.Rounded || b.Margin != nil {
			margin := 0.0
			if b.Margin != nil {
				margin = b.Margin[i]
			}
			c.resolution.add(b.Model[i]-c.start[i], x, margin, digits)
		}
	}
}

// explainFirst explains the step that leads to a wrong stock, or that holds a wrong flow.
func (r *Result) explainFirst(ctx context.Context) error {
	first, e := r.First, r.evidence
	if first == nil || len(first.Indexes) == 0 {
		return nil
	}
	generation := int(first.Time)
	if first.Var.Kind == system.Stock {
		generation = int(math.Ceil(first.Time)) - 1
	}
	if generation < e.From {
		return nil
	}
	run, err := e.Begin()
	for err == nil && run.Time() < generation {
		err = cmp.Or(ctx.Err(), run.Step())
	}
	if err == nil {
		first.Explanation, err = explain.Cell(run, e.Setup.Size.Cell(first.Indexes[0]))
	}
	return err
}
