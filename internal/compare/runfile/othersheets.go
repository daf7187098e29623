package runfile

import (
	"errors"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/sheet/cellref"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsxread"
	"github.com/lifesheet/lifesheet/internal/system"
)

// readOutputs looks for edits in the sheets that only show the Model sheet's
// results. A sheet that has been deleted or rearranged is passed over.
func (b *book) readOutputs(w *Workbook) {
	s := w.Setup
	l, stock := layout.New(s.Model, s.Size), s.Model.Of(system.Stock)[0]
	if table, names := b.Named(layout.CellList); table != nil && names.Cols == s.Size.Cells() {
		for c := range table.Block(names.At.Add(1, 0).Span(s.Generations+1, names.Cols)) {
			time, i := c.At.Row-names.At.Row-1, c.At.Col-names.At.Col
			if x := c.Value(); c.Typed() || x != w.Run.Frames[time].Boards[stock.Slot][i] && expr.Finite(x) {
				cell := s.Size.Cell(i)
				w.output(c, Edit{Sheet: table.Name, Slot: stock.Slot, Time: time, Cell: cell, Want: layout.Model + "!" + l.Cell(stock.Slot, time, cell).String()})
			}
		}
	}
	if summary, times := b.Named(layout.GenerationList); summary != nil {
		measures := s.Model.Of(system.Measure)
		for c := range summary.Block(times.At.Add(0, 1).Span(s.Generations+1, len(measures))) {
			v, time := measures[c.At.Col-times.At.Col-1], c.At.Row-times.At.Row
			w.output(c, Edit{Sheet: summary.Name, Slot: v.Slot, Time: time, Cell: grid.Cell{Row: -1}, Want: l.Measure(v, time, times.At.Add(time, 0))})
		}
	}
}

func (w *Workbook) output(c *xlsxread.Cell, e Edit) {
	if c.Typed() || !cellref.SameFormula(c.OwnFormula(), e.Want) {
		w.Outputs.add(c, e, len(w.Outputs.List) < 100_000)
	}
}

// addedRuns reads the tables on sheets that someone has added. A sheet that
// names under half of the board's cells in a line is taken for notes.
func (b *book) addedRuns(m *automaton.Model, size grid.Size) ([]*Run, error) {
	ours := []string{
		layout.Viewer, layout.Diagram, layout.Setup, layout.Model, layout.Chance, layout.Summary, layout.Table, layout.Compare, layout.About,
	}
	for _, name := range []string{layout.CellName, layout.CellList, layout.PasteName, layout.ModelFileName} {
		if renamed, _ := b.Named(name); renamed != nil {
			ours = append(ours, renamed.Name)
		}
	}
	var all []*Run
	for _, added := range b.Sheets {
		name := added.Name
		if added.Hidden || slices.Contains(ours, name) {
			continue
		}
		s := &input.Table{File: b.name, Sheet: name, Rows: added.Rows()}
		if namesInLine(s) < max(2, size.Cells()/2) {
			continue
		}
		runs, err := Reader{Model: m}.readTable(b.name+": "+name, s)
		if err != nil && !errors.Is(err, errNoRun) {
			return nil, err
		}
		all = append(all, runs...)
	}
	return all, nil
}

// namesInLine gives the most names of cells that one row or column has.
func namesInLine(t *input.Table) (most int) {
	names, inCol := cellNames(t), map[int]int{}
	for _, fields := range t.Rows {
		inRow := 0
		for j, field := range fields {
			if names[field] {
				inRow++
				inCol[j]++
				most = max(most, inRow, inCol[j])
			}
		}
	}
	return most
}
