package runfile

import (
	"errors"
	"fmt"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/layout/savedbook"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsxread"
)

// Workbook is a lifesheet workbook as someone has saved it.
type Workbook struct {
	*savedbook.Board
	// Run is the values of the Model sheet, without the rings.
	Run *Run
	// Pasted are the tables on the Compare sheet and on added sheets.
	Pasted []*Run
}

// book is an open workbook and its file's name.
type book struct {
	*xlsxread.Book
	name string
}

// ReadWorkbook gives nil for a file that is no lifesheet workbook.
func ReadWorkbook(f *input.File) (*Workbook, error) {
	if !f.IsWorkbook() {
		return nil, nil
	}
	saved, err := f.Workbook()
	if err != nil || !savedbook.Holds(saved) {
		return nil, err
	}
	board, err := savedbook.ReadBoard(saved)
	if err == nil {
		err = board.Uncalculated
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	b := &book{saved, f.Name}
	w := &Workbook{Board: board, Run: newRun(f.Name, WorkbookLayout, board.Setup.Size)}
	for time, boards := range board.Values {
		w.Run.Frames = append(w.Run.Frames, Frame{Time: float64(time), Boards: boards})
	}
	if w.Pasted, err = b.pasted(w.Setup.Model); err != nil {
		return nil, err
	}
	added, err := b.addedRuns(w.Setup.Model, w.Setup.Size)
	w.Pasted = append(w.Pasted, added...)
	return w, err
}

// pastedSheet gives the table on the Compare sheet, if there is one.
func (b *book) pastedSheet() (s *input.Table, filled bool) {
	from, r := b.Named(layout.PasteName)
	if from == nil { // the Compare sheet has been deleted
		return nil, false
	}
	rows := from.Rows()
	// The sheet's own workings are above, to the left, and in hidden columns.
	clear(rows[:min(len(rows), r.At.Row-1)])
	for _, row := range rows {
		for j := range row {
			if j < r.At.Col-1 || from.ColumnHidden(j+1) {
				row[j] = ""
			}
			filled = filled || row[j] != ""
		}
	}
	return &input.Table{File: b.name, Sheet: from.Name, Rows: rows}, filled
}

// pasted reads the table on the Compare sheet.
func (b *book) pasted(m *automaton.Model) ([]*Run, error) {
	s, filled := b.pastedSheet()
	if !filled {
		return nil, nil
	}
	name, reader := s.Sheet, Reader{Model: m}
	runs, err := reader.readTable(b.name+": "+name, s)
	if errors.Is(err, errNoRun) {
		runs, err = reader.readAsText(b.name+": "+name, s)
	}
	if errors.Is(err, errNoRun) { // nothing but a hint or a remark
		return nil, nil
	}
	return runs, err
}
