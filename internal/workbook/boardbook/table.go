package boardbook

import (
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
)

// tableBody gives the Table sheet's values. The header is in row 1 and the
// time in column A, with nothing else, so that programs can read the sheet.
func (b *book) tableBody() xlsx.Range { return at(2, 2).Span(b.last+1, b.size.Cells()) }

// tableWidth gives the width of a column headed by a cell's name.
func (b *book) tableWidth() float64 {
	width := 1.5 + 1.3*float64(len(b.size.Cell(b.size.Cells()-1).String()))
	if !b.stock().Whole {
		width = max(width, 7.4)
	}
	return max(width, b.digitsWidth(b.stock()))
}

func (b *book) cellNames(row xlsx.Range, style xlsx.Style) xlsx.Region {
	return xlsx.Region{Range: row, Style: style, Value: func(_, i int) xlsx.Value { return xlsx.Text(b.size.Cell(i).String()) }}
}

// The Table's sizes.
const (
	timeColumn, narrowColumn = 6, 2.1
	tableRow                 = 15
)

func (b *book) tableScale() int { return scaleFor(b.square(b.stock()).Size) }

// tableIsNarrow reports whether the Table fits across one page only with columns
// of one digit. That spares it a repeated time column, for which LibreOffice
// would draw false page breaks on the other sheets.
func (b *book) tableIsNarrow() bool {
	fits := func(column float64) bool {
		return xlsx.ScaleToFit(xlsx.Points(timeColumn+column*float64(b.size.Cells())), 0) >= b.tableScale()
	}
	oneDigit := b.stock().Whole && b.stock().Min >= 0 && b.stock().Max <= 9
	return oneDigit && !fits(b.tableWidth()) && fits(narrowColumn)
}

// tablePage gives every page the time column and the cells' names.
func (b *book) tablePage() xlsx.Page {
	body := b.tableBody()
	page, column := xlsx.Page{Landscape: true, Scale: b.tableScale(), Area: at(1, 1).To(body.Last())}, b.tableWidth()
	if b.tableIsNarrow() {
		column = narrowColumn
	}
	width, height := room(page)
	page.HeadRows = b.headRows(1, int(height/tableRow)-4)
	across := int((width - xlsx.Points(timeColumn)) / xlsx.Points(column))
	if across > b.size.Cols { // keep the board's rows whole
		across -= across % b.size.Cols
	}
	for col := across; col < body.Cols; col += across {
		page.ColBreaks, page.HeadCols = append(page.ColBreaks, body.At.Col+col), 1
	}
	return page
}

// writeTable lays out the first stock as a simulator's table shows it.
func (b *book) writeTable(s *xlsx.Sheet) {
	body, stock := b.tableBody(), b.stock()
	names := body.At.Add(-1, 0).Span(1, body.Cols)
	head := theme.Label
	if b.tableIsNarrow() {
		head.Upward = true
		s.Columns(xlsx.Columns{From: body.At.Col, To: body.Last().Col, Width: narrowColumn})
		s.Height(1, 30)
	}
	s.Text(at(1, 1), theme.Label, "time")
	s.Put(b.cellNames(names, head))
	s.Name(layout.CellList, names)
	s.Width(1, timeColumn)
	s.RowHeight(tableRow)
	s.Freeze(1, 1, body.At)
	s.Highlight(body, b.highlights(stock, body.At)...)
	s.Print(b.tablePage())

	style := b.square(stock)
	s.Stream(body.Last(), func(out *xlsx.Stream) error {
		return b.setup.Each(b.ctx, func(r *sim.Run) error {
			values := r.Stock(stock.Slot)
			first, board := body.At.Add(r.Time(), 0), b.Board(stock.Slot, r.Time())
			out.Set(first.Add(0, -1), theme.Label, xlsx.Int(r.Time()))
			for row := range board.Rows {
				out.Put(xlsx.Region{
					Range: first.Add(0, row*board.Cols).Span(1, board.Cols), Style: style,
					Formula: on(layout.Model, board.At.Add(row, 0).String()), Numbers: values[row*board.Cols:][:board.Cols],
				})
			}
			return out.Flush()
		})
	})
}
