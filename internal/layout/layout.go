// Package layout owns the geometry of the Model sheet, the workbook's defined
// names, and the formulas that follow from them. It writes nothing: the
// workbook's sheets, inspect and compare all ask it where things are.
//
// Saved workbooks are read back through it, so a change to where anything
// lies needs a new Format, and a way to read the old one.
package layout

import (
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
)

// The versions of a board model's workbook. 2 is that of a plain model's.
const (
	Format = 1
	// RandomStartFormat is for a model that draws only for a random start. Its
	// share and SEED move the starting board down, where a reader of Format 1
	// would not look.
	RandomStartFormat = 3
)

// Format gives the version of this layout.
func (l *Layout) Format() int {
	if l.Draws() && l.model.Streams == 0 {
		return RandomStartFormat
	}
	return Format
}

// The sheets.
const (
	Viewer  = "Viewer"
	Diagram = "Diagram"
	Setup   = "Setup"
	Model   = "Model"
	Chance  = "Chance"
	Summary = "Summary"
	Table   = "Table"
	Compare = "Compare"
	About   = "About"
)

// On the Model sheet, each generation has a heading, a row of column numbers,
// its boards between two rows of ring, and a blank row. Column A holds its number.
const (
	TitleRows = 3
	extraRows = 5
	boardRow  = 3 // from the heading to the board
)

// Layout places one model's fields on a board of one size.
type Layout struct {
	Blocks []Block // from left to right
	model  *automaton.Model
	size   grid.Size
	names  map[int]string
}

// Block is the columns that one field has in every generation.
type Block struct {
	*system.Var
	// Ring says that other cells read the field, so that it has a ring of
	// cells beyond its edges.
	Ring     bool
	LabelCol int // of the row letters
	Col      int // of the board's column 1
	LastCol  int
}

// New lays a model out.
func New(m *automaton.Model, size grid.Size) *Layout {
	l := &Layout{model: m, size: size, names: definedNames(m)}
	fields, col := m.Fields(), 2
	for _, v := range fields {
		b := Block{Var: v, LabelCol: col, Col: col + 1, LastCol: col + size.Cols}
		b.Ring = slices.ContainsFunc(fields, func(reader *system.Var) bool {
			source, _ := m.Stencil(reader)
			return source == v.Slot
		})
		if b.Ring {
			b.Col, b.LastCol = b.Col+1, b.LastCol+2
		}
		l.Blocks, col = append(l.Blocks, b), b.LastCol+2
	}
	return l
}

// Block gives the block of one of the model's Fields.
func (l *Layout) Block(slot int) Block {
	return l.Blocks[slices.IndexFunc(l.Blocks, func(b Block) bool { return b.Slot == slot })]
}

// Pitch gives the rows from one generation to the next.
func (l *Layout) Pitch() int { return l.size.Rows + extraRows }

// Time gives the cell that holds a generation's number, in its heading row.
func (l *Layout) Time(generation int) xlsx.Ref {
	return xlsx.Ref{Row: TitleRows + 1 + generation*l.Pitch(), Col: 1}
}

// Board gives a field's cells in one generation.
func (l *Layout) Board(slot, generation int) xlsx.Range {
	return xlsx.Ref{Row: l.Time(generation).Row + boardRow, Col: l.Block(slot).Col}.Span(l.size.Rows, l.size.Cols)
}

// Cell gives the address of one cell's value of a field.
func (l *Layout) Cell(slot, generation int, c grid.Cell) xlsx.Ref {
	return l.Board(slot, generation).At.Add(c.Row, c.Col)
}

// Column gives a field's cells from generation 0 to the last, with all that
// lies between them.
func (l *Layout) Column(slot, last int) xlsx.Range {
	return l.Board(slot, 0).At.To(l.Board(slot, last).Last())
}

// RowLetters gives the labels beside a board. The cells above and below them
// are empty down the whole sheet, except for the headings.
func (l *Layout) RowLetters(slot, generation int) xlsx.Range {
	return xlsx.Ref{Row: l.Board(slot, generation).At.Row, Col: l.Block(slot).LabelCol}.Span(l.size.Rows, 1)
}

// RowNumbers gives where a model that reads ROW finds it.
func (l *Layout) RowNumbers(generation int) xlsx.Range {
	return l.Time(generation).Add(boardRow, 0).Span(l.size.Rows, 1)
}

// ColumnNumbers gives the labels above a board, and above its ring if it has one.
func (l *Layout) ColumnNumbers(slot, generation int) xlsx.Range {
	up := -1
	if l.Block(slot).Ring {
		up = -2
	}
	return l.Board(slot, generation).At.Add(up, 0).Span(1, l.size.Cols)
}

// Last gives the bottom right corner of a Model sheet that ends with this generation.
func (l *Layout) Last(generation int) xlsx.Ref {
	return xlsx.Ref{Row: l.Time(generation).Row + boardRow + l.size.Rows, Col: l.Blocks[len(l.Blocks)-1].LastCol}
}

// MostGenerations gives the last generation that fits Excel's rows.
func (l *Layout) MostGenerations() int { return (xlsx.MaxRows - l.Last(0).Row) / l.Pitch() }
