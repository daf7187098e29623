package xlsx

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/lifesheet/lifesheet/internal/sheet/cellref"
)

// DefaultHeight is the height of a row, in points, unless a sheet sets another.
const DefaultHeight = 18

// Sheet is one sheet of a Book. It shows no grid lines.
type Sheet struct {
	Cells
	book    *Book
	name    string
	width   float64
	columns []Columns
	heights map[int]float64
	charts  []Place
	// shapes is the XML of those drawn so far.
	shapes     []byte
	shapeCount int
	last       Ref
	fill       func(*Stream) error
}

// Stream leaves the rows below those already put to fill, which runs while
// the book is written. last is the bottom right corner of the whole sheet.
func (s *Sheet) Stream(last Ref, fill func(*Stream) error) { s.last, s.fill = last, fill }

// Name defines a name for a range of this sheet.
func (s *Sheet) Name(name string, r Range) { s.book.Name(name, s.name+"!"+r.Abs()) }

// Columns describes a run of columns. Width counts digits; see Points.
type Columns struct {
	From, To int
	Width    float64
	Hidden   bool
	Style    Style // of the cells that no region covers
}

// Points gives the width on paper of a column so many digits wide.
func Points(width float64) float64 { return width * 7 * 72 / 96 }

// Columns sets up a run of columns. Runs must not overlap.
func (s *Sheet) Columns(c Columns) {
	if c.From <= c.To {
		s.columns = append(s.columns, c)
	}
}

// Width sets the width of one column.
func (s *Sheet) Width(col int, width float64) { s.Columns(Columns{From: col, To: col, Width: width}) }

// Widen raises the width that a column has been given, if that is less.
func (s *Sheet) Widen(col int, width float64) {
	for i, c := range s.columns {
		if c.From == col && c.To == col {
			s.columns[i].Width = max(c.Width, width)
		}
	}
}

// Height sets the height in points of a row that has cells.
func (s *Sheet) Height(row int, height float64) { s.heights[row] = min(height, 409) }

// RowHeight sets the height of all other rows.
func (s *Sheet) RowHeight(height float64) {
	s.book.fail(s.book.file.SetSheetProps(s.name, &excelize.SheetPropsOptions{
		DefaultRowHeight: &height, CustomHeight: new(true), DefaultColWidth: &s.width,
	}))
}

// Tab colors the sheet's tab.
func (s *Sheet) Tab(color string) {
	s.book.fail(s.book.file.SetSheetProps(s.name, &excelize.SheetPropsOptions{TabColorRGB: new("FF" + color)}))
}

// Freeze keeps the first rows and columns in view, and selects a cell.
func (s *Sheet) Freeze(rows, cols int, selected Ref) { s.FreezeAndScroll(rows, cols, cols+1, selected) }

// FreezeAndScroll is Freeze with the rest of the sheet scrolled to a column.
func (s *Sheet) FreezeAndScroll(rows, cols, firstCol int, selected Ref) {
	pane := "bottomRight"
	if cols == 0 {
		pane = "bottomLeft"
	} else if rows == 0 {
		pane = "topRight"
	}
	s.book.fail(s.book.file.SetPanes(s.name, &excelize.Panes{
		Freeze: true, XSplit: cols, YSplit: rows, TopLeftCell: Ref{Row: rows + 1, Col: firstCol}.String(), ActivePane: pane,
		Selection: []excelize.Selection{{SQRef: selected.String(), ActiveCell: selected.String(), Pane: pane}},
	}))
}

// Protect guards the locked cells against slips. There is no password.
func (s *Sheet) Protect() {
	s.book.fail(s.book.file.ProtectSheet(s.name, &excelize.SheetProtectionOptions{
		SelectLockedCells: true, SelectUnlockedCells: true, FormatColumns: true, FormatRows: true,
		EditObjects: true, EditScenarios: true,
	}))
}

// Validation says what may be typed into a cell.
type Validation struct {
	// Type is "whole", "decimal" or "textLength", between From and To; or
	// "list" or "custom", whose formula is From.
	Type       string
	From, To   string
	AllowBlank bool
	Title      string
	Message    string // shown on a wrong entry
}

// Validate restricts what may be typed into a range.
func (s *Sheet) Validate(r Range, v Validation) {
	dv := excelize.NewDataValidation(v.AllowBlank)
	// excelize writes the two formulas as raw XML.
	dv.Sqref, dv.Type, dv.Formula1, dv.Formula2 = r.String(), v.Type, escape(v.From), escape(v.To)
	dv.SetError(excelize.DataValidationErrorStyleStop, clip(v.Title, 32), clip(v.Message, 225))
	s.book.fail(s.book.file.AddDataValidation(s.name, dv))
}

// Link makes a cell that has its text already lead to an address in the
// workbook, such as Setup!A1. Without the text as the link's own, Google Sheets
// would show a #gid in its place.
func (s *Sheet) Link(at Ref, to string) {
	display := to
	for _, r := range slices.Backward(s.regions) {
		if r.Contains(at) {
			display = cmp.Or(r.value(at.Row-r.At.Row, at.Col-r.At.Col).text, to)
			break
		}
	}
	s.book.fail(s.book.file.SetCellHyperLink(s.name, at.String(), to, "Location", excelize.HyperlinkOpts{Display: &display}))
}

// Hide takes the sheet out of the tabs, and out of what is printed.
func (s *Sheet) Hide() { s.book.fail(s.book.file.SetSheetVisible(s.name, false)) }

// measure finds the sheet's last row and column.
func (s *Sheet) measure() error {
	s.last = Ref{Row: max(s.last.Row, 1), Col: max(s.last.Col, 1)}
	for _, r := range s.regions {
		s.last = Ref{Row: max(s.last.Row, r.Last().Row), Col: max(s.last.Col, r.Last().Col)}
	}
	if s.last.Row > MaxRows || s.last.Col > MaxCols {
		return fmt.Errorf("the sheet %s would have %d rows and %d columns; Excel has %d and %d",
			s.name, s.last.Row, s.last.Col, MaxRows, MaxCols)
	}
	return s.book.file.SetSheetDimension(s.name, Ref{Row: 1, Col: 1}.To(s.last).String())
}

// appendColumns gives every used column a width, because programs differ on
// what a sheet's default width means.
func (s *Sheet) appendColumns(buf []byte) []byte {
	slices.SortFunc(s.columns, func(a, b Columns) int { return cmp.Compare(a.From, b.From) })
	next := 1
	add := func(c Columns) {
		if c.From > c.To {
			return
		}
		buf = fmt.Appendf(buf, `<col min="%d" max="%d" width="%g" customWidth="1" style="%d"`,
			c.From, c.To, cmp.Or(c.Width, s.width), s.book.styleID(c.Style))
		if c.Hidden {
			buf = append(buf, ` hidden="1"`...)
		}
		buf, next = append(buf, `/>`...), c.To+1
	}
	buf = append(buf, `<cols>`...)
	for _, c := range s.columns {
		if c.From < next {
			s.book.fail(fmt.Errorf("column %s of %s is set up twice", cellref.ColumnName(c.From), s.name))
		}
		add(Columns{From: next, To: c.From - 1})
		add(c)
	}
	add(Columns{From: next, To: s.last.Col})
	return append(buf, `</cols>`...)
}

// Open makes this the sheet that the workbook opens on.
func (s *Sheet) Open() { s.book.file.SetActiveSheet(slices.Index(s.book.sheets, s)) }
