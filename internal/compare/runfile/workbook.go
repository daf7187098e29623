package runfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsxread"
)

// Workbook is a lifesheet workbook as someone has saved it.
type Workbook struct {
	// Setup is the model and the inputs that the workbook now holds.
	Setup *sim.Setup
	// Run is the values of the Model sheet, without the rings.
	Run *Run
	// Rings are the first few ring cells of each block that do not show what
	// the board and WRAP say.
	Rings []Edit
	// Edits are those of the Model sheet, in the order of calculation. Outputs
	// are those of the Table sheet and of the Summary's measures.
	Edits, Outputs Edits
	// Pasted are the tables on the Compare sheet and on added sheets.
	Pasted []*Run
}

// Edits are cells that have lost their formula, or have another.
type Edits struct {
	// Typed and Rewritten count the two kinds. List may hold only the first.
	Typed, Rewritten int
	List             []Edit
}

func (all *Edits) add(c *xlsxread.Cell, e Edit, listed bool) {
	if c.Typed() {
		all.Typed++
	} else {
		all.Rewritten++
	}
	if listed {
		if e.At, e.Value = c.At, c.Value(); !c.Typed() {
			e.Formula = c.OwnFormula()
		}
		all.List = append(all.List, e)
	}
}

// Edit is one cell of a sheet.
type Edit struct {
	Sheet      string
	At         xlsx.Ref
	Slot, Time int
	Cell       grid.Cell // off the board for a ring or a measure
	// Value is NaN if the cell is empty, and +Inf if it holds a text or an error.
	Value float64
	// Formula is "" if the cell has none. Want is lifesheet's.
	Formula, Want string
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
	if err != nil || saved.Definition(layout.FormatName) == "" {
		return nil, err
	}
	b, w := &book{saved, f.Name}, &Workbook{}
	if err := b.readOwnSheets(w); err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	if w.Pasted, err = b.pasted(w.Setup.Model); err != nil {
		return nil, err
	}
	added, err := b.addedRuns(w.Setup.Model, w.Setup.Size)
	w.Pasted = append(w.Pasted, added...)
	return w, err
}

// readOwnSheets reads what lifesheet wrote. Its errors do not name the file.
func (b *book) readOwnSheets(w *Workbook) error {
	format, _, err := b.cells(layout.FormatName)
	if err != nil {
		return err
	}
	if version := format[0].Value(); version != layout.Format && version != layout.RandomStartFormat {
		return fmt.Errorf("the workbook has format %s, and this release reads formats up to %d; use a newer lifesheet",
			expr.Format(version), layout.RandomStartFormat)
	}
	if w.Setup, err = b.setup(); err != nil {
		return err
	}
	if err := b.readModelSheet(w); err != nil {
		return err
	}
	b.readOutputs(w)
	return nil
}

// locate gives the sheet and the block of cells that a defined name stands for.
func (b *book) locate(name string) (s *xlsxread.Sheet, r xlsx.Range, err error) {
	if s, r = b.Named(name); s == nil {
		err = fmt.Errorf("the name %s has been deleted or broken, so the workbook's model cannot be recovered", name)
	}
	return s, r, err
}

// cells gives the cells of a defined name row by row, and their sheet's name.
func (b *book) cells(name string) (cells []xlsxread.Cell, sheet string, err error) {
	s, r, err := b.locate(name)
	if err != nil {
		return nil, "", err
	}
	if err := (grid.Size{Rows: r.Rows, Cols: r.Cols}).Check(); err != nil {
		return nil, "", fmt.Errorf("%s: %w", name, err)
	}
	for c := range s.Block(r) {
		cells = append(cells, *c)
	}
	return cells, s.Name, nil
}

func (b *book) model() (*automaton.Model, error) {
	lines, _, err := b.cells(layout.ModelFileName)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimSpace(line.Text) + "\n")
	}
	m, err := toml.ParseBoard(layout.ModelFileName, text.String())
	if err != nil {
		return nil, err
	}
	// A random start is no part of the model file, but adds an input.
	random := m.WithRandomStart(0)
	if l := layout.New(random, grid.Size{Rows: 1, Cols: 1}); b.Definition(l.Name(len(m.Vars))) != "" {
		return random, nil
	}
	return m, nil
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
