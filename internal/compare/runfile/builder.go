package runfile

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
)

// runBuilder puts a table's values into frames, in whatever order they come.
type runBuilder struct {
	Reader
	*columns
	*input.Table
	name, layout string
	runs         map[string]*partialRun
	shared       *Run // takes the settings that belong to no one run
	boards       int
}

type partialRun struct {
	*Run
	frameAt map[float64]int
	// The board last written, since values come a board at a time.
	time  float64
	slot  int
	board []float64
}

func (r Reader) newBuilder(name, layout string, t *input.Table, headings []string) (*runBuilder, error) {
	c, err := r.bind(name, headings)
	if err != nil {
		return nil, err
	}
	b := &runBuilder{Reader: r, columns: c, Table: t, name: name, layout: layout, runs: map[string]*partialRun{}}
	b.shared = newRun(name, layout, c.size)
	return b, nil
}

func (b *runBuilder) run(label string) *partialRun {
	run := b.runs[label]
	if run == nil {
		run = &partialRun{Run: newRun(b.name, b.layout, b.size), frameAt: map[float64]int{}}
		b.runs[label] = run
	}
	return run
}

// add takes the field at row and col as the value of a column at a time.
func (b *runBuilder) add(c column, time float64, row, col int) error {
	text := b.At(row, col)
	if c.variable == nil {
		run := b.shared
		if c.run != "" {
			run = b.run(c.run).Run
		}
		run.set(c.setting, b.Table, text)
		return nil
	}
	if text == "" && c.variable.Kind != system.Stock {
		return nil // finish decides whether it may be blank
	}
	run, slot := b.run(c.run), c.variable.Slot
	x, ok := run.value(b.Table, slot, text)
	what := func() string {
		return fmt.Sprintf("%s: %s at time %s", b.Place(row, col), b.cellName(c.variable, b.size.Index(c.cell)), expr.Format(time))
	}
	switch {
	case text == "":
		return fmt.Errorf("%s is missing; export the run again with every value", what())
	case !ok:
		return fmt.Errorf("%s is %.20q, which is not a number", what(), text)
	case run.board == nil || run.time != time || run.slot != slot:
		if err := b.selectBoard(run, time, slot); err != nil {
			return err
		}
	}
	old := &run.board[b.size.Index(c.cell)]
	if *old != x && !math.IsNaN(*old) {
		return fmt.Errorf("%s is given twice, as %s and %s; give each run by itself", what(), expr.Format(*old), expr.Format(x))
	}
	*old = x
	return nil
}

func (b *runBuilder) selectBoard(run *partialRun, time float64, slot int) error {
	i, known := run.frameAt[time]
	if !known {
		i = len(run.Frames)
		run.frameAt[time], run.Frames = i, append(run.Frames, Frame{Time: time, Boards: map[int][]float64{}})
	}
	boards := run.Frames[i].Boards
	if boards[slot] == nil {
		b.boards++
		if err := grid.CheckValues(b.name, b.boards, b.size); err != nil {
			return err
		}
		boards[slot] = unknown(b.size)
	}
	run.time, run.slot, run.board = time, slot, boards[slot]
	return nil
}

func (b *runBuilder) cellName(v *system.Var, index int) string {
	if v == b.main() {
		return b.size.Cell(index).String()
	}
	return v.Name + " " + b.size.Cell(index).String()
}

type namedBoard struct {
	run      string
	variable *system.Var
}

// byNumber puts run 2 before run 10.
func byNumber(x, y string) int { return cmp.Or(len(x)-len(y), cmp.Compare(x, y)) }

func (b *runBuilder) finish() ([]*Run, error) {
	var runs []*Run
	named := map[namedBoard][]int{}
	for _, c := range b.byHeading {
		if key := (namedBoard{c.run, c.variable}); c.variable != nil {
			named[key] = append(named[key], b.size.Index(c.cell))
		}
	}
	for _, label := range slices.SortedFunc(maps.Keys(b.runs), byNumber) {
		run := b.runs[label].Run
		if len(run.Frames) == 0 {
			continue
		}
		if label != "" {
			run.Name += " (" + label + ")"
		}
		run.Constants = append(run.Constants, b.shared.Constants...)
		for _, note := range b.notes {
			run.Note("%s", note)
		}
		run.Edges, run.Seed, run.DT = cmp.Or(run.Edges, b.shared.Edges), cmp.Or(run.Seed, b.shared.Seed), cmp.Or(run.DT, b.shared.DT)
		if err := cmp.Or(run.Sort(), b.checkComplete(run, named, label)); err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	if len(runs) == 0 {
		return nil, fmt.Errorf("%s: nothing to compare: the file names cells, but has no values for them", b.name)
	}
	return runs, nil
}

// checkComplete refuses a run that lacks values. A stock needs every cell at every
// time. Another variable may be given for some cells only, and may be blank
// at the first or last time, where Stella prints no flows.
func (b *runBuilder) checkComplete(run *Run, named map[namedBoard][]int, label string) error {
	first := true
	for _, v := range b.Model.Fields() {
		cells := named[namedBoard{label, v}]
		if cells == nil {
			continue
		}
		slices.Sort(cells)
		cells = slices.Compact(cells)
		if (v.Kind == system.Stock || first) && len(cells) < b.size.Cells() {
			return b.missing(v, cells)
		}
		first = false
		for i, f := range run.Frames {
			board := f.Boards[v.Slot]
			if board == nil && v.Kind != system.Stock && (i == 0 || i == len(run.Frames)-1) {
				continue
			}
			for _, cell := range cells {
				if board == nil || math.IsNaN(board[cell]) {
					return fmt.Errorf("%s: %s is missing at time %s; export the run again with every value",
						run.Name, b.cellName(v, cell), expr.Format(f.Time))
				}
			}
		}
	}
	return nil
}

func (b *runBuilder) missing(v *system.Var, present []int) error {
	var names []string
	for i := 0; i < b.size.Cells() && len(names) < 5; i++ {
		if _, found := slices.BinarySearch(present, i); !found {
			names = append(names, b.cellName(v, i))
		}
	}
	count, verb := b.size.Cells()-len(present), "are"
	if count == 1 {
		verb = "is"
	} else if count > len(names) {
		names = append(names, fmt.Sprintf("%d more", count-len(names)))
	}
	return fmt.Errorf("%s: %s %s missing from a board of %s; export every cell", b.name, message.Some(names, 6), verb, b.size.Span())
}
