// Package savedbook reads one of lifesheet's workbooks as someone has saved it:
// a board model with its inputs, and in either kind of workbook the formulas that
// have been changed. It judges no values, and its errors do not name the file.
package savedbook

import (
	"fmt"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/sheet/cellref"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsxread"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Board is the workbook of a board model.
type Board struct {
	// Setup is the model and the inputs that the workbook now holds.
	Setup *sim.Setup
	// Values are the boards of the Model sheet, by generation and slot.
	Values []map[int][]float64
	// Uncalculated names a formula there that was saved without its value, or is nil.
	Uncalculated error
	// Rings are the first few ring cells of each block that do not show what
	// the board and WRAP say.
	Rings []Edit
	// Edits are those of the Model sheet, in the order of calculation. Outputs
	// are those of the Table sheet and of the Summary's measures.
	Edits, Outputs Edits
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

type book struct{ *xlsxread.Book }

// Holds reports whether a workbook holds a model of either kind.
func Holds(saved *xlsxread.Book) bool { return saved.Definition(layout.FormatName) != "" }

// ModelName gives the name of a workbook's board model or of its plain model's file, or "".
func ModelName(saved *xlsxread.Book) string {
	b := &book{saved}
	if cells, _, err := b.cells(plainlayout.FileNameName); err == nil {
		return cells[0].Text
	}
	if m, err := b.model(); err == nil {
		return m.Name
	}
	return ""
}

// IsOfPlane reports whether a workbook's board was exported as a part of an infinite plane.
func IsOfPlane(saved *xlsxread.Book) bool {
	if about := saved.Sheet(layout.About); about != nil {
		for c := range about.Cells() {
			if c.Text == layout.PlaneTerm {
				return true
			}
		}
	}
	return false
}

// ReadBoard reads the workbook of a board model.
func ReadBoard(saved *xlsxread.Book) (*Board, error) {
	b, w := &book{saved}, &Board{}
	format, _, err := b.cells(layout.FormatName)
	if err != nil {
		return nil, err
	}
	if version := format[0].Value(); version != layout.Format && version != layout.RandomStartFormat {
		return nil, fmt.Errorf("the workbook has format %s, and this release reads formats up to %d; use a newer lifesheet",
			expr.Format(version), layout.RandomStartFormat)
	}
	if w.Setup, err = b.setup(); err != nil {
		return nil, err
	}
	if err := b.readModelSheet(w); err != nil {
		return nil, err
	}
	b.readOutputs(w)
	return w, nil
}

// PlainEdits gives those of the Model sheet or of a copy, row by row, in a workbook
// from which the layout's model has been recovered. Their Time is the step.
func PlainEdits(saved *xlsxread.Book, l *plainlayout.Layout) (edits Edits, err error) {
	sheet, area := saved.Named(l.TableName)
	if area.Rows*area.Cols > saved.Cells {
		return edits, fmt.Errorf("most of the %s sheet has been cleared", sheet.Name)
	}
	for c := range sheet.Block(area) {
		step, slot := c.At.Row-area.At.Row, l.Columns[c.At.Col-area.At.Col].Slot
		if want := l.Formula(slot, step); !c.HasFormula || !cellref.SameFormula(c.OwnFormula(), want) {
			edits.add(c, Edit{Sheet: sheet.Name, Slot: l.Served(slot), Time: step, Want: want}, len(edits.List) < 100_000)
		}
	}
	return edits, nil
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
		text.WriteString(line.Text + "\n")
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

// readOutputs looks for edits in the sheets that only show the Model sheet's
// results. A sheet that has been deleted or rearranged is passed over.
func (b *book) readOutputs(w *Board) {
	s := w.Setup
	l, stock := layout.New(s.Model, s.Size), s.Model.Of(system.Stock)[0]
	if table, names := b.Named(layout.CellList); table != nil && names.Cols == s.Size.Cells() {
		for c := range table.Block(names.At.Add(1, 0).Span(s.Generations+1, names.Cols)) {
			time, i := c.At.Row-names.At.Row-1, c.At.Col-names.At.Col
			if x := c.Value(); c.Typed() || x != w.Values[time][stock.Slot][i] && expr.Finite(x) {
				cell := s.Size.Cell(i)
				w.output(c, Edit{Sheet: table.Name, Slot: stock.Slot, Time: time, Cell: cell,
					Want: layout.Model + "!" + l.Cell(stock.Slot, time, cell).String()})
			}
		}
	}
	if summary, times := b.Named(layout.GenerationList); summary != nil {
		measures := s.Model.Of(system.Measure)
		for c := range summary.Block(times.At.Add(0, 1).Span(s.Generations+1, len(measures))) {
			v, time := measures[c.At.Col-times.At.Col-1], c.At.Row-times.At.Row
			w.output(c, Edit{Sheet: summary.Name, Slot: v.Slot, Time: time, Cell: grid.Cell{Row: -1},
				Want: l.Measure(v, time, times.At.Add(time, 0))})
		}
	}
}

func (w *Board) output(c *xlsxread.Cell, e Edit) {
	if c.Typed() || !cellref.SameFormula(c.OwnFormula(), e.Want) {
		w.Outputs.add(c, e, len(w.Outputs.List) < 100_000)
	}
}
