package plainbook

import (
	"fmt"
	"math"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// Pasted is another program's run, as the Compare sheet shows it.
type Pasted struct {
	Source string
	Notes  []string
	Slots  []int // of the file's variables that it has
	Times  []float64
	// Rows has the values of those variables at each time, with NaN where there is none.
	Rows [][]float64
}

const (
	// comparedCells is about the most values that the sheet has formulas for, in
	// at most comparedCols columns.
	comparedCells, comparedCols = 20_000, 60
	defaultTolerance            = 1e-5 // Vensim exports six digits
	pasteCol                    = 4
)

// compareSheet is the Compare sheet while it is laid out. From the left it has
// the results by row, the room for a pasted table, and hidden workings.
type compareSheet struct {
	*picked
	sheet     *xlsx.Sheet
	tolerance xlsx.Ref
	room      xlsx.Range // for the table, below its header
	body      xlsx.Range // the part of it that is compared
	marks     xlsx.Range // for each cell of body: agrees, differs, tooCoarse or notCompared
	// timeCol says which pasted column has the time. times are its values, and
	// modelRows the rows of MODEL_TABLE that they stand for, or 0.
	timeCol          xlsx.Ref
	times, modelRows xlsx.Range
	table            Pasted // what is pasted already, cut to the size of body
}

// comparedSize gives the rows and columns that the sheet compares, with the time's column.
func (b *book) comparedSize() (rows, cols int) {
	cols = min(len(b.listed)+3, comparedCols)
	if b.Pasted != nil {
		cols = min(max(cols, len(b.Pasted.Slots)+1), 1000)
		rows = len(b.Pasted.Times)
	}
	return min(max(rows, b.last+3), comparedCells/cols), cols
}

// pastedSteps makes room for the model's values at the times that are pasted already.
func (b *book) pastedSteps() map[int][]float64 {
	steps := map[int][]float64{}
	if rows, cols := b.comparedSize(); b.Pasted != nil {
		for _, time := range b.Pasted.Times[:min(rows, len(b.Pasted.Times))] {
			if row := b.modelRow(time); row > 0 {
				steps[row-1] = make([]float64, min(cols-1, len(b.Pasted.Slots)))
			}
		}
	}
	return steps
}

// modelRow is the formula of modelRows. A time may have been printed with two decimals.
func (b *book) modelRow(time float64) int {
	step, ok := b.model.Clock.StepAt(time)
	if !ok || math.Abs(time-b.model.Clock.Time(step)) > min(b.model.Clock.DT/4, 0.00501) {
		return 0
	}
	return step + 1
}

func (b *book) writeCompare(sheet *xlsx.Sheet, p *picked) {
	s := &compareSheet{picked: p, sheet: sheet, tolerance: at(4, 2)}
	header := 6
	rows, cols := b.comparedSize()
	if b.Pasted != nil {
		s.table = *b.Pasted
		s.table.Slots, s.table.Times = s.table.Slots[:min(cols-1, len(s.table.Slots))], s.table.Times[:min(rows, len(s.table.Times))]
		notes := append([]string{"From " + b.Pasted.Source + "."}, b.Pasted.Notes...)
		if len(s.table.Slots) < len(b.Pasted.Slots) || len(s.table.Times) < len(b.Pasted.Times) {
			notes = append(notes, fmt.Sprintf("This sheet has room for only %d of its times and %d of its variables.", len(s.table.Times), len(s.table.Slots)))
		}
		header = parts.Findings(sheet, 5, notes) + 1
	}
	s.room = at(header+1, pasteCol).Span(xlsx.MaxRows-header, min(max(cols, len(b.listed))+40, 4000))
	s.body = s.room.At.Span(rows, cols)
	s.times = at(header+1, s.room.Last().Col+2).Span(rows, 1)
	s.modelRows, s.marks, s.timeCol = s.times.At.Add(0, 1).Span(rows, 1), s.times.At.Add(0, 3).Span(rows, cols), s.times.At.Add(-1, 0)

	corner := s.room.At.Add(-1, 0)
	parts.Title(sheet, "Compare with another program", fmt.Sprintf("Copy its table, with a row for each time and the variables' names above, and paste it at %s.", corner))
	sheet.Text(s.tolerance.Add(0, -1), theme.Strong, "Tolerance")
	share := theme.Input
	share.Format = "0.0000%"
	sheet.Set(s.tolerance, share, xlsx.Number(defaultTolerance))
	sheet.Validate(s.tolerance.Span(1, 1), xlsx.Validation{Type: "decimal", From: "0", To: "1", Title: "Tolerance", Message: "Type a share from 0% to 100%."})
	sheet.Text(s.tolerance.Add(0, 1), theme.Subtitle, " A value agrees if it is this close to the model's, or is the model's rounded to two decimals or more.")
	sheet.Name(plainlayout.PasteName, corner.Span(1, 1))
	sheet.Width(2, 24)
	sheet.Width(3, 2)
	sheet.Columns(xlsx.Columns{From: pasteCol, To: s.room.Last().Col, Style: xlsx.Style{Unlocked: true}})
	sheet.Columns(xlsx.Columns{From: s.times.At.Col, To: s.marks.Last().Col, Hidden: true})
	sheet.Freeze(header, 0, corner)
	sheet.Highlight(s.body, xlsx.Highlight{When: s.marks.At.String() + "=1", Fill: palette.Red, Color: palette.Paper, Bold: true},
		xlsx.Highlight{When: fmt.Sprintf(`%s="%s"`, s.marks.At, tooCoarse), Fill: palette.Amber})
	s.writePasted()
	s.writeWorkings()
	s.writeResults()

	// An empty sheet prints one page, and a filled one the start of its table.
	page := xlsx.Page{Landscape: true, Scale: 70, Area: at(1, 1).Span(header+min(rows, emptyRows), pasteCol+10)}
	if b.Pasted != nil {
		page.Area.Rows, page.HeadRows = header+min(len(s.table.Times), 100), [2]int{header, header}
	}
	sheet.Print(page)
}

// emptyRows is how many rows show where a table goes.
const emptyRows = 20

func (s *compareSheet) writePasted() {
	head, entry := theme.Input, theme.Input
	head.Bold, head.Size, head.Shrink, entry.Size, entry.Border = true, 10, true, 10, palette.Line
	rows, cols := min(s.body.Rows, emptyRows), min(s.body.Cols, 11)
	if s.Pasted != nil {
		rows, cols = len(s.table.Times), len(s.table.Slots)+1
	}
	s.sheet.Put(xlsx.Region{Range: s.body.At.Add(-1, 0).Span(1, cols), Style: head, Value: func(_, col int) xlsx.Value { return xlsx.Text(s.header(col)) }})
	s.sheet.Put(xlsx.Region{Range: s.body.At.Span(rows, cols), Style: entry, Value: func(row, col int) xlsx.Value {
		switch {
		case s.Pasted == nil:
		case col == 0:
			return xlsx.Number(s.table.Times[row])
		case expr.Finite(s.table.Rows[row][col-1]):
			return xlsx.Number(s.table.Rows[row][col-1])
		}
		return xlsx.Value{}
	}})
}

// header gives that of a column of the table that is pasted already.
func (s *compareSheet) header(col int) string {
	switch {
	case s.Pasted == nil || col > len(s.table.Slots):
		return ""
	case col == 0:
		return "time"
	}
	return s.model.Vars[s.table.Slots[col-1]].Name
}
