package runfile

import (
	"errors"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/layout"
)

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
