package boardbook

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// What the hidden grid of the Compare sheet says of each value.
const agrees, differs, missing = 0, 1, -1

// compareSheet is the Compare sheet while it is laid out. From the left it has
// the results by generation, the room for a pasted table, and hidden workings.
type compareSheet struct {
	*book
	*xlsx.Sheet
	tolerance xlsx.Ref
	headers   xlsx.Range // of the pasted table
	body      xlsx.Range // below them
	timeCol   xlsx.Ref   // which pasted column holds the time
	rows      xlsx.Range // which pasted row holds each generation, or 0
	cols      xlsx.Range // which pasted column holds each cell, or 0
	marks     xlsx.Range // by generation and cell

	// The values of those cells for the table that is pasted already.
	times  []int
	marked map[int][]float64
}

func (b *book) defaultTolerance() float64 {
	if b.stock().Whole {
		return 0
	}
	// A table printed with two decimals still agrees, unless they hide most of the stock.
	place := int(math.Floor(math.Log10(b.magnitude(b.stock()))))
	return min(0.005, math.Pow10(place-1)/2)
}

// markPasted compares each pasted board with the model's.
func (b *book) markPasted(visit func(generation int, pasted, model, marks []float64)) error {
	if b.Pasted == nil {
		return nil
	}
	return b.setup.Each(b.ctx, func(r *sim.Run) error {
		model, pasted := r.Stock(b.stock().Slot), b.Pasted.Boards[r.Time()]
		if pasted == nil {
			return nil
		}
		marks := make([]float64, len(model))
		for i, x := range pasted {
			if math.IsNaN(x) {
				marks[i] = missing
			} else if math.Abs(x-model[i]) > b.defaultTolerance() {
				marks[i] = differs
			}
		}
		visit(r.Time(), pasted, model, marks)
		return nil
	})
}

// writeNotes writes what compare found from a row on, and gives the next free one.
func (b *book) writeNotes(s *xlsx.Sheet, row int) int {
	if b.Pasted != nil {
		s.Open() // a report is read for its verdict
		for _, note := range append([]string{"From " + b.Pasted.Source + "."}, b.Pasted.Notes...) {
			for _, line := range message.Wrap(note, 130) {
				s.Text(at(row, 1), theme.Body, line)
				row++
			}
		}
	}
	return row
}

func (b *book) writeCompare(sheet *xlsx.Sheet) error {
	s := &compareSheet{book: b, Sheet: sheet, marked: map[int][]float64{}}
	if err := b.markPasted(func(g int, _, _, marks []float64) { s.marked[g] = marks }); err != nil {
		return err
	}
	s.times = slices.Sorted(maps.Keys(s.marked))
	header, cells := b.writeNotes(sheet, 5)+1, b.size.Cells()
	// There is room for flows and other variables, and for a step of 1/4.
	s.headers = at(header, 6).Span(1, 4*cells+40)
	s.body = s.headers.At.Add(1, 0).Span(min(4*b.last+40, xlsx.MaxRows-header), s.headers.Cols)
	s.timeCol = at(header, s.body.Last().Col+3)
	s.rows, s.cols = s.timeCol.Add(1, 0).Span(b.last+1, 1), s.timeCol.Add(0, 2).Span(1, cells)
	s.marks, s.tolerance = s.cols.At.Add(1, 0).Span(b.last+1, cells), at(4, 2)

	parts.Title(sheet, "Compare with another program", fmt.Sprintf("Copy its table, with the header row (time, A1, A2 and so on, in any order), and paste it at %s.", s.headers.At))
	s.Text(s.tolerance.Add(0, -1), theme.Strong, "Tolerance")
	s.Set(s.tolerance, theme.Input, xlsx.Number(b.defaultTolerance()))
	s.Validate(s.tolerance.Span(1, 1), xlsx.Validation{Type: "decimal", From: "0", To: "1000000", Title: "Tolerance", Message: "Type a number of at least 0."})
	s.Text(s.tolerance.Add(0, 1), theme.Subtitle, " values this close to the model's count as equal")
	s.Name(layout.PasteName, s.headers.At.Span(1, 1))
	s.Columns(xlsx.Columns{From: 1, To: 4, Width: 12})
	s.Width(5, 2)
	s.Columns(xlsx.Columns{From: 6, To: 6, Width: 8, Style: xlsx.Style{Unlocked: true}})
	s.Columns(xlsx.Columns{From: 7, To: s.body.Last().Col, Style: xlsx.Style{Unlocked: true}})
	s.Columns(xlsx.Columns{From: s.pastedTimes().At.Col, To: s.marks.Last().Col, Hidden: true})
	s.Freeze(header, 0, s.headers.At)
	s.Highlight(s.body, xlsx.Highlight{Fill: palette.Red, Color: palette.Paper, Bold: true,
		When: fmt.Sprintf("INDEX(%s,MATCH(ROW()-ROW(%s),%s,0),MATCH(COLUMN()-COLUMN(%[2]s)+1,%[4]s,0))=%d", s.marks.Abs(), s.headers.At.Abs(), s.rows.Abs(), s.cols.Abs(), differs)})
	s.writePasted()
	s.writeWorkings()
	s.writeResults()

	// An empty sheet prints one page, and a filled one its whole table.
	across := int(155 / b.tableWidth())
	page := xlsx.Page{Landscape: true, Scale: scaleFor(10), HeadRows: b.headRows(header, 40), Area: at(1, 1).To(at(header+b.last+1, 6+across))}
	if b.Pasted != nil {
		page.Area.Cols = 6 + max(across, cells)
	}
	s.Print(page)
	return nil
}

func (s *compareSheet) writePasted() {
	cells, head, entry := s.size.Cells(), theme.Input, theme.Input
	head.Bold, head.Size = true, 10
	entry.Size, entry.Border, entry.Shrink = 10, palette.Line, !s.stock().Whole
	if s.Pasted == nil {
		s.Put(xlsx.Region{Range: s.headers.At.Span(1, cells+1), Style: head})
	} else {
		s.Text(s.headers.At, head, "time")
		s.Put(s.cellNames(s.headers.At.Add(0, 1).Span(1, cells), head))
	}
	s.Put(xlsx.Region{Range: s.body.At.Span(s.last+1, cells+1), Style: entry, Value: func(row, col int) xlsx.Value {
		switch {
		case row >= len(s.times):
		case col == 0:
			return xlsx.Int(s.times[row])
		case s.marked[s.times[row]][col-1] != missing:
			return xlsx.Number(s.Pasted.Boards[s.times[row]][col-1])
		}
		return xlsx.Value{}
	}})
}

// pastedTimes is a copy of the pasted time column, wherever that is. Gnumeric's
// INDEX cannot give a whole column.
func (s *compareSheet) pastedTimes() xlsx.Range { return s.timeCol.Add(1, -1).Span(s.body.Rows, 1) }

func (s *compareSheet) writeWorkings() {
	headers, table := s.headers.Abs(), s.tableBody()
	s.Sheet.Formula(s.timeCol, theme.Note, `IFERROR(MATCH("time",`+headers+`,0),1)`, xlsx.Int(1))
	time := fmt.Sprintf("INDEX(%s,1,%s)", s.body.At.Span(1, s.body.Cols).Spell(xlsx.Ref.FixCol), s.timeCol.Abs())
	s.Put(xlsx.Region{Range: s.pastedTimes(), Style: theme.Note, Formula: fmt.Sprintf(`IF(%s="","",%[1]s)`, time),
		Value: func(row, _ int) xlsx.Value {
			if row < len(s.times) {
				return xlsx.Int(s.times[row])
			}
			return xlsx.Text("")
		}})
	// Stella may put a run's number before a name, and "Final" for the last time.
	name := on(layout.Table, table.At.Add(-1, 0).FixRow())
	s.Put(xlsx.Region{Range: s.cols, Style: theme.Note,
		Formula: fmt.Sprintf(`IFERROR(MATCH(%s,%s,0),IFERROR(MATCH("*: "&%[1]s,%[2]s,0),0))`, name, headers),
		Value: func(_, cell int) xlsx.Value {
			if s.Pasted == nil {
				return xlsx.Int(0)
			}
			return xlsx.Int(cell + 2)
		}})
	s.Put(xlsx.Region{Range: s.rows, Style: theme.Note,
		Formula: fmt.Sprintf(`IFERROR(MATCH(%[1]s,%[2]s,0),IF(%[1]s=MAX(%[2]s)+1,IFERROR(MATCH("Final",%[2]s,0),0),0))`, at(s.rows.At.Row, 1).FixCol(), s.pastedTimes().Abs()),
		Value: func(g, _ int) xlsx.Value {
			if i, found := slices.BinarySearch(s.times, g); found {
				return xlsx.Int(i + 1)
			}
			return xlsx.Int(0)
		}})
	row, col := s.rows.At.FixCol(), s.cols.At.FixRow()
	s.Put(xlsx.Region{Range: s.marks, Style: theme.Note,
		Formula: fmt.Sprintf(`IF(%[1]s=0,"",IF(%[2]s=0,%[6]d,IF(ISNUMBER(%[3]s),IF(ABS(%[3]s-%[4]s)>%[5]s,%[7]d,%[8]d),%[6]d)))`, row, col,
			"INDEX("+s.body.Abs()+","+row+","+col+")", on(layout.Table, table.At.String()), s.tolerance.Abs(), missing, differs, agrees),
		Value: func(g, cell int) xlsx.Value {
			if s.marked[g] == nil {
				return xlsx.Text("")
			}
			return xlsx.Number(s.marked[g][cell])
		}})
}

func (s *compareSheet) count(generation int, mark float64) int {
	n := 0
	for _, m := range s.marked[generation] {
		if m == mark {
			n++
		}
	}
	return n
}

func (s *compareSheet) firstCell(generation int) string {
	if i := slices.Index(s.marked[generation], differs); i >= 0 {
		return s.size.Cell(i).String()
	}
	return ""
}

func (s *compareSheet) writeResults() {
	column := func(col int) xlsx.Range { return at(s.rows.At.Row, col).Span(s.last+1, 1) }
	writeHeaders(s.Sheet, s.headers.At.Row, "Generation", "Differences", "Missing", "First cell")
	s.Put(xlsx.Region{Range: column(1), Style: theme.Entry, Value: func(g, _ int) xlsx.Value { return xlsx.Int(g) }})
	marks := s.marks.At.Span(1, s.marks.Cols).Spell(xlsx.Ref.FixCol)
	for i, mark := range []float64{differs, missing} {
		counts := column(2 + i)
		s.Put(xlsx.Region{Range: counts, Style: theme.Entry, Formula: fmt.Sprintf(`IF(%s=0,"",COUNTIF(%s,%g))`, s.rows.At.FixCol(), marks, mark),
			Value: func(g, _ int) xlsx.Value {
				if s.marked[g] == nil {
					return xlsx.Text("")
				}
				return xlsx.Int(s.count(g, mark))
			}})
		s.Highlight(counts, unlessEmpty(counts.At, alarm(counts.At.String()+">0"))...)
	}
	names := on(layout.Table, parts.Indexable(s.tableBody().At.Add(-1, 0).Span(1, s.marks.Cols)).Abs())
	s.Put(xlsx.Region{Range: column(4), Style: theme.Entry,
		Formula: fmt.Sprintf(`IF(SUM(%s)>0,INDEX(%s,1,MATCH(%d,%s,0)),"")`, column(2).At, names, differs, marks),
		Value:   func(g, _ int) xlsx.Value { return xlsx.Text(s.firstCell(g)) }})
	flags := s.rows.At.Add(0, 1).Span(s.rows.Rows, 1)
	s.Put(xlsx.Region{Range: flags, Style: theme.Note, Formula: "IF(SUM(" + column(2).At.String() + ")>0,1,0)",
		Value: func(g, _ int) xlsx.Value { return xlsx.Int(min(1, s.count(g, differs))) }})
	s.writeVerdict(column(2).Abs(), column(3).Abs(), parts.Indexable(column(4)).Abs(), "MATCH(1,"+flags.Abs()+",0)")
}

func (s *compareSheet) writeVerdict(differences, absent, cells, firstRow string) {
	first, different, lacking := 0, 0, 0
	for _, g := range slices.Backward(s.times) {
		if n := s.count(g, differs); n > 0 {
			first, different = g, different+n
		}
		lacking += s.count(g, missing)
	}
	number := func(formula string, value int) parts.Text { return parts.Live(formula, strconv.Itoa(value)) }
	compared := "COUNT(" + differences + ")"
	others := "(COUNT(" + s.pastedTimes().Abs() + ")-" + compared + ")"
	verdict := parts.First([]parts.Case{
		{When: "COUNTA(" + s.body.Abs() + ")=0", Holds: len(s.times) == 0, Say: parts.Words("Nothing is pasted yet.")},
		{When: compared + "=0", Say: parts.Words(fmt.Sprintf("Nothing to compare: the table needs a first column, or one headed time, with times from 0 to %d.", s.last))},
		{When: "SUM(" + differences + ")>0", Holds: different > 0, Say: parts.Words("The first difference is in generation ").Then(
			number("("+firstRow+"-1)", first), parts.Words(", at cell "), parts.Live("INDEX("+cells+","+firstRow+")", s.firstCell(first)),
			parts.Words(". Values that differ in all: "), number("SUM("+differences+")", different), parts.Words("."))},
		{When: "SUM(" + absent + ")>0", Holds: lacking > 0, Say: parts.Words("Not a match: values are missing, or their headers are not cell names. Missing in all: ").Then(
			number("SUM("+absent+")", lacking), parts.Words("."))},
		{When: compared + "=COUNT(" + at(s.rows.At.Row, 2).Abs() + ")", Holds: slices.Equal(s.times, []int{0}),
			Say: parts.Words("No verdict: only the starting board was compared. Paste some later generations too.")},
		{Say: parts.Words("No differences. Generations compared: ").Then(number(compared, len(s.times)), parts.Words("."),
			parts.Live("IF("+others+`>0," Rows with other times, not compared: "&`+others+`&".","")`, ""))},
	}...)
	s.Sheet.Formula(at(3, 1), theme.Strong, verdict.Formula(), xlsx.Text(verdict.Value))
	s.Highlight(at(3, 1).Span(1, 1), xlsx.Highlight{When: "SUM(" + differences + "," + absent + ")>0", Color: palette.Red},
		xlsx.Highlight{When: `LEFT(A3,7)="No diff"`, Color: palette.Green})
}
