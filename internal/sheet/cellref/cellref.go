// Package cellref writes and reads the addresses of a sheet's cells, alone
// and inside formulas. It knows no file format.
package cellref

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/message"
)

// The size of a sheet.
const (
	MaxRows = 1 << 20
	MaxCols = 1 << 14
)

// ErrOffSheet is the error for an address that no sheet has.
var ErrOffSheet = errors.New("a cell lies beyond the last row or column of a sheet")

// Ref is the address of a cell. Rows and columns count from 1.
type Ref struct{ Row, Col int }

// Add moves r down and to the right.
func (r Ref) Add(rows, cols int) Ref { return Ref{r.Row + rows, r.Col + cols} }

// String gives the relative form, G8.
func (r Ref) String() string { return r.marked("", "") }

// Abs gives $G$8.
func (r Ref) Abs() string { return r.marked("$", "$") }

// FixRow gives G$8.
func (r Ref) FixRow() string { return r.marked("", "$") }

// FixCol gives $G8.
func (r Ref) FixCol() string { return r.marked("$", "") }

func (r Ref) marked(beforeCol, beforeRow string) string {
	return beforeCol + ColumnName(r.Col) + beforeRow + strconv.Itoa(r.Row)
}

// Span gives the range of this size whose top left cell is r.
func (r Ref) Span(rows, cols int) Range { return Range{r, rows, cols} }

// To gives the range from r to last.
func (r Ref) To(last Ref) Range { return r.Span(last.Row-r.Row+1, last.Col-r.Col+1) }

// ColumnName gives the letters of a column.
func ColumnName(col int) string { return message.Letters(col - 1) }

// Range is a rectangle of cells.
type Range struct {
	At         Ref
	Rows, Cols int
}

// Last gives the bottom right cell.
func (r Range) Last() Ref { return r.At.Add(r.Rows-1, r.Cols-1) }

// String gives the relative form, D7:M16.
func (r Range) String() string { return r.Spell(Ref.String) }

// Abs gives $D$7:$M$16.
func (r Range) Abs() string { return r.Spell(Ref.Abs) }

// Spell writes both corners in one form, such as Ref.FixRow.
func (r Range) Spell(form func(Ref) string) string {
	if r.Rows == 1 && r.Cols == 1 {
		return form(r.At)
	}
	return form(r.At) + ":" + form(r.Last())
}

// Contains reports whether a cell is in the range.
func (r Range) Contains(at Ref) bool {
	row, col := at.Row-r.At.Row, at.Col-r.At.Col
	return 0 <= row && row < r.Rows && 0 <= col && col < r.Cols
}

// OnSheet reports whether a sheet has this cell.
func (r Ref) OnSheet() bool { return Range{Ref{1, 1}, MaxRows, MaxCols}.Contains(r) }

// Parse reads an address such as G8 or $g$8.
func Parse(text string) (Ref, error) {
	ref, ok := parseReference(text)
	if !ok {
		return Ref{}, fmt.Errorf("%.20q is not an address", text)
	} else if !ref.at.OnSheet() {
		return Ref{}, ErrOffSheet
	}
	return ref.at, nil
}

// ParseRange reads an address, or two opposite corners as in $B$2:$K$11.
func ParseRange(text string) (Range, bool) {
	from, to, isBlock := strings.Cut(text, ":")
	if !isBlock {
		to = from
	}
	a, errFrom := Parse(from)
	b, errTo := Parse(to)
	return Ref{min(a.Row, b.Row), min(a.Col, b.Col)}.To(Ref{max(a.Row, b.Row), max(a.Col, b.Col)}), errFrom == nil && errTo == nil
}

// CutSheet takes the sheet's name, if there is one, off a reference such as 'My sheet'!B2.
func CutSheet(text string) (sheet, rest string) {
	bang := strings.LastIndex(text, "!")
	return strings.ReplaceAll(strings.Trim(text[:max(bang, 0)], "'"), "''", "'"), text[bang+1:]
}
