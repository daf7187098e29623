package savedbook

import (
	"fmt"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/sheet/cellref"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsxread"
)

// editsKept is how many edits of each kind are listed for one block of one generation.
const editsKept = 3

// modelSheet reads the Model sheet one generation at a time.
type modelSheet struct {
	*Board
	layout  *layout.Layout
	blockAt []int // by column, or -1
	time    int
	// cells holds this generation's blocks with their rings.
	cells    [][]xlsxread.Cell
	framed   grid.Size
	numbered bool // whether its heading has the right number
	err      error
}

func (b *book) readModelSheet(w *Board) error {
	saved := b.Sheet(layout.Model)
	if saved == nil {
		return fmt.Errorf("it has no sheet named %s", layout.Model)
	}
	size := w.Setup.Size
	l := layout.New(w.Setup.Model, size)
	s := &modelSheet{Board: w, layout: l, framed: grid.Size{Rows: size.Rows + 2, Cols: size.Cols + 2}}
	s.blockAt = slices.Repeat([]int{-1}, l.Last(0).Col+1)
	for i, block := range l.Blocks {
		s.cells = append(s.cells, make([]xlsxread.Cell, s.framed.Cells()))
		for col := block.LabelCol + 1; col <= block.LastCol; col++ {
			s.blockAt[col] = i
		}
	}
	for c := range saved.Cells() {
		s.take(c)
	}
	for s.time <= w.Setup.Generations && s.err == nil {
		s.finish()
	}
	return s.err
}

func (s *modelSheet) take(c *xlsxread.Cell) {
	for s.time <= s.Setup.Generations && s.err == nil && c.At.Row > s.layout.Last(s.time).Row {
		s.finish()
	}
	if s.time > s.Setup.Generations || c.At.Col < 1 || c.At.Col >= len(s.blockAt) {
		return
	}
	heading := s.layout.Time(s.time)
	s.numbered = s.numbered || c.At == heading && c.Value() == float64(s.time)
	if i := s.blockAt[c.At.Col]; i >= 0 {
		top := s.layout.RowNumbers(s.time).At.Row
		if at := (grid.Cell{Row: c.At.Row - top + 1, Col: c.At.Col - s.layout.Blocks[i].Col + 1}); s.framed.Contains(at) {
			s.cells[i][s.framed.Index(at)] = *c
		}
	}
}

// finish turns the cells gathered into boards, and moves to the next generation.
func (s *modelSheet) finish() {
	if !s.numbered {
		s.err = fmt.Errorf("%s!%s should hold the number of generation %d; undo the rows or columns that were added or removed",
			layout.Model, s.layout.Time(s.time), s.time)
		return
	}
	boards := map[int][]float64{}
	for i, block := range s.layout.Blocks {
		boards[block.Slot] = s.board(block, s.cells[i])
		if block.Ring {
			s.ring(block, s.cells[i], boards[block.Slot])
		}
		clear(s.cells[i])
	}
	s.Values = append(s.Values, boards)
	s.time, s.numbered = s.time+1, false
}

func (s *modelSheet) board(block layout.Block, cells []xlsxread.Cell) []float64 {
	size := s.Setup.Size
	board, corner := make([]float64, size.Cells()), s.layout.Board(block.Slot, s.time).At
	formula, kept := s.layout.Formula(block.Var, s.time), len(s.Edits.List)
	want := func(at xlsx.Ref) string { return xlsx.Shift(formula, at.Row-corner.Row, at.Col-corner.Col) }
	// A shared formula is checked once, where it is written out.
	unchanged := map[xlsx.Ref]bool{}
	for i := range board {
		cell := size.Cell(i)
		c := &cells[s.framed.Index(grid.Cell{Row: cell.Row + 1, Col: cell.Col + 1})]
		at := corner.Add(cell.Row, cell.Col)
		if board[i] = c.Value(); c.Kind == xlsxread.Empty {
			board[i] = math.Inf(1)
		}
		if c.HasFormula && c.Kind == xlsxread.Empty && s.Uncalculated == nil {
			s.Uncalculated = fmt.Errorf("%s!%s has a formula but no value; open the workbook in a spreadsheet program and save it",
				layout.Model, at)
		}
		ok, checked := unchanged[c.Origin]
		if c.HasFormula && !checked {
			if ok = cellref.SameFormula(c.Formula, want(c.Origin)); c.Origin != at {
				unchanged[c.Origin] = ok
			}
		}
		if !c.HasFormula || !ok {
			s.edited(c, Edit{At: at, Slot: block.Slot, Cell: cell}, kept, func() string { return want(at) })
		}
	}
	return board
}

// edited counts an edit, and lists it unless the block, whose edits start at
// kept, has enough.
func (s *modelSheet) edited(c *xlsxread.Cell, e Edit, kept int, want func() string) {
	// Every edit near the start is listed, so that the first wrong cell has its own.
	listed := len(s.Edits.List)-kept < editsKept || len(s.Edits.List) < 100_000
	if listed {
		e.Sheet, e.Time, e.Want = layout.Model, s.time, want()
	}
	c.At = e.At // which a cell that the file leaves out does not have
	s.Edits.add(c, e, listed)
}

// ring checks the cells around a board against the board as saved, so that a
// wrong board does not make its ring wrong too.
func (s *modelSheet) ring(block layout.Block, cells []xlsxread.Cell, board []float64) {
	size, corner := s.Setup.Size, s.layout.Board(block.Slot, s.time).At
	keptEdits, keptRings := len(s.Edits.List), len(s.Rings)
	for i := range cells {
		framed := s.framed.Cell(i)
		cell, inside := size.Step(framed, grid.Offset{Rows: -1, Cols: -1}, false)
		if inside {
			continue
		}
		c, at := &cells[i], corner.Add(cell.Row, cell.Col)
		opposite, _ := size.Step(cell, grid.Offset{}, true)
		e := Edit{Sheet: layout.Model, At: at, Slot: block.Slot, Time: s.time, Cell: cell, Value: c.Value()}
		formula := layout.RingFormula(corner.Add(opposite.Row, opposite.Col))
		if !c.HasFormula || !cellref.SameFormula(c.OwnFormula(), formula) {
			s.edited(c, e, keptEdits, func() string { return formula })
		}
		want := 0.0
		if s.Setup.Wraps() {
			want = board[size.Index(opposite)]
		}
		if c.Value() != want && len(s.Rings)-keptRings < editsKept {
			s.Rings = append(s.Rings, e)
		}
	}
}
