// Package grid names the cells of a board and says which of them touch. It
// knows nothing of what the cells hold.
package grid

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
)

// Cell is a place on the board, counted from 0. Its name puts the row first:
// B4 is row B, column 4, the reverse of a spreadsheet address.
type Cell struct{ Row, Col int }

func (c Cell) String() string { return RowName(c.Row) + strconv.Itoa(c.Col+1) }

// RowName gives the letters of a row: A to Z, then AA, AB and so on.
func RowName(row int) string { return message.Letters(row) }

// ParseRow is the inverse of RowName, for up to three letters in either case.
func ParseRow(letters string) (row int, ok bool) {
	if letters == "" || len(letters) > 3 {
		return 0, false
	}
	for _, b := range []byte(letters) {
		b |= 'a' - 'A'
		if b < 'a' || b > 'z' {
			return 0, false
		}
		row = row*26 + int(b-'a') + 1
	}
	return row - 1, true
}

// ParseCell reads a name such as B4, in either case.
func ParseCell(name string) (Cell, error) {
	trimmed := strings.TrimSpace(name)
	letters := strings.TrimRight(trimmed, "0123456789")
	row, ok := ParseRow(letters)
	col, err := strconv.Atoi(trimmed[len(letters):])
	if !ok || err != nil || col < 1 {
		return Cell{}, fmt.Errorf("%q is not a cell name; write the row's letter and then the column's number, as in B4", name)
	}
	return Cell{row, col - 1}, nil
}

// Size is the extent of a board. A board's values are kept row by row.
type Size struct{ Rows, Cols int }

func (s Size) String() string { return fmt.Sprintf("%dx%d", s.Rows, s.Cols) }

// Cells counts the board's cells.
func (s Size) Cells() int { return s.Rows * s.Cols }

// Index gives the position of c among the board's values.
func (s Size) Index(c Cell) int { return c.Row*s.Cols + c.Col }

// Cell is the inverse of Index.
func (s Size) Cell(index int) Cell { return Cell{index / s.Cols, index % s.Cols} }

// Contains reports whether c is on the board.
func (s Size) Contains(c Cell) bool {
	return c.Row >= 0 && c.Row < s.Rows && c.Col >= 0 && c.Col < s.Cols
}

// Check refuses a board that is empty or past the limits.
func (s Size) Check() error {
	switch {
	case s.Rows < 1 || s.Cols < 1:
		return fmt.Errorf("a board needs at least 1 row and 1 column, not %d by %d", s.Rows, s.Cols)
	case s.Rows > limit.Side || s.Cols > limit.Side || s.Cells() > limit.Cells:
		return fmt.Errorf("a board of %d rows by %d columns is too large; the limit is %d on a side and %d cells in all",
			s.Rows, s.Cols, limit.Side, limit.Cells)
	}
	return nil
}

// CheckCell refuses a cell that is off the board.
func (s Size) CheckCell(c Cell) error {
	if s.Contains(c) {
		return nil
	}
	if c.Row < 0 || c.Col < 0 {
		return fmt.Errorf("row %d, column %d is off the board, which has %s", c.Row, c.Col, s.Span())
	}
	option := message.Rows
	if c.Row < s.Rows {
		option = message.Cols
	}
	return message.Errorf("%s is off the board, which has %s; use %s for a larger one", c, s.Span(), option)
}

// Span describes the board as "rows A-J and columns 1-10".
func (s Size) Span() string {
	rows, cols := "row A", "column 1"
	if s.Rows > 1 {
		rows = "rows A-" + RowName(s.Rows-1)
	}
	if s.Cols > 1 {
		cols = "columns 1-" + strconv.Itoa(s.Cols)
	}
	return rows + " and " + cols
}

// Offset is a step from one cell to another.
type Offset struct{ Rows, Cols int }

// The two neighborhoods, each in reading order.
var (
	Moore      = []Offset{{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}}
	VonNeumann = []Offset{{-1, 0}, {0, -1}, {0, 1}, {1, 0}}
)

// Step finds the cell at an offset from c. It reports false for a step over
// the edge of a board that does not wrap.
func (s Size) Step(c Cell, by Offset, wrap bool) (Cell, bool) {
	to := Cell{c.Row + by.Rows, c.Col + by.Cols}
	if wrap {
		to = Cell{(to.Row%s.Rows + s.Rows) % s.Rows, (to.Col%s.Cols + s.Cols) % s.Cols}
	}
	return to, s.Contains(to)
}

// Edges says what lies beyond the last row and column.
type Edges string

// The edge rules.
const (
	Dead     Edges = "dead"
	Wrap     Edges = "wrap"
	Infinite Edges = "infinite"
)

// ParseEdges reads the name of an edge rule.
func ParseEdges(name string) (Edges, error) {
	switch e := Edges(strings.ToLower(name)); e {
	case Dead, Wrap, Infinite:
		return e, nil
	}
	return "", fmt.Errorf("%q is not an edge rule; use dead, wrap or infinite", name)
}

// CheckValues refuses a run of so many boards if it is too large to hold.
func CheckValues(name string, boards int, size Size) error {
	if err := size.Check(); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if boards > limit.RunValues/size.Cells() {
		return fmt.Errorf("%s: the run is too large; the limit is %s values, counting every cell of each variable at each time",
			name, message.Number(limit.RunValues))
	}
	return nil
}
