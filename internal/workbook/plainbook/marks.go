package plainbook

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// notInKeys are the characters that programs write differently in a name.
// MATCH would take the last three for wildcards.
const notInKeys = ` _"?*~`

func keyOf(name string) string {
	return "k" + strings.Map(func(r rune) rune {
		if strings.ContainsRune(notInKeys, r) {
			return -1
		}
		return r
	}, name)
}

// printedDecimals are the numbers of decimals that a pasted value is tried for.
var printedDecimals = []int{2, 3, 4, 6}

// slack is half of a printed value's last decimal.
func slack(decimals int) float64 { return roundTo(0.501*math.Pow10(-decimals), decimals+3) }

// differs is the formula of the marks.
func differs(pasted, model float64) bool {
	allowed := 1e-9
	for _, decimals := range slices.Backward(printedDecimals) {
		if pasted == roundTo(pasted, decimals) {
			allowed = slack(decimals)
		}
	}
	return math.Abs(pasted-model) > max(allowed, defaultTolerance*math.Abs(pasted))
}

// mark gives that of a cell that is pasted already, and whether it is compared.
func (s *compareSheet) mark(row, col int) (mark int, compared bool) {
	if row >= len(s.table.Times) || col == 0 || col > len(s.table.Slots) {
		return 0, false
	}
	x, model := s.table.Rows[row][col-1], s.pasted[s.modelRow(s.table.Times[row])-1]
	if compared = model != nil && expr.Finite(x); compared && differs(x, model[col-1]) {
		mark = 1
	}
	return mark, compared
}

func (s *compareSheet) put(r xlsx.Range, style xlsx.Style, formula string, value func(row, col int) xlsx.Value) {
	s.sheet.Put(xlsx.Region{Range: r, Style: style, Formula: formula, Value: value})
}

// above gives one of the three rows of workings above the marks: each pasted
// column's key, its place in the list of variables, and its column on the Model sheet.
func (s *compareSheet) above(rows int) xlsx.Range {
	return s.marks.At.Add(-rows, 0).Span(1, s.marks.Cols)
}

func (s *compareSheet) writeWorkings() {
	keys, places, columns := s.above(3), s.above(2), s.above(1)
	list := func(col int) string { return on(plainlayout.Picked, s.list(col).Abs()) }
	key := s.body.At.Add(-1, 0).String()
	for _, r := range notInKeys {
		key = fmt.Sprintf(`SUBSTITUTE(%s,%s,"")`, key, xlsx.Quote(string(r)))
	}
	slotOf := func(col int, of func(slot int) int) xlsx.Value {
		if col == 0 || col > len(s.table.Slots) {
			return xlsx.Int(0)
		}
		return xlsx.Int(of(s.table.Slots[col-1]))
	}
	s.put(keys, theme.Note, `"k"&`+key, func(_, col int) xlsx.Value { return xlsx.Text(keyOf(s.header(col))) })
	// Stella may put a run's number and a colon before a name.
	s.put(places, theme.Note, fmt.Sprintf(`IF(%s="k",0,IFERROR(MATCH(%[1]s,%s,0),IFERROR(MATCH("k"&MID(%[1]s,FIND(":",%[1]s)+1,250),%[2]s,0),0)))`, keys.At, list(keyCol)),
		func(_, col int) xlsx.Value { return slotOf(col, func(slot int) int { return s.rows[slot] - 1 }) })
	s.put(columns, theme.Note, fmt.Sprintf("IF(%s=0,0,INDEX(%s,%[1]s))", places.At, list(columnCol)),
		func(_, col int) xlsx.Value { return slotOf(col, s.Col) })
	s.sheet.Formula(s.timeCol, theme.Note, `IFERROR(MATCH("ktime",`+keys.Abs()+`,0),1)`, xlsx.Int(1))

	// Stella heads its last row "Final".
	time := fmt.Sprintf("INDEX(%s,1,%s)", s.body.At.Span(1, s.body.Cols).Spell(xlsx.Ref.FixCol), s.timeCol.Abs())
	s.put(s.times, theme.Note, fmt.Sprintf(`IF(ISNUMBER(%s),%[1]s,IF(TRIM(%[1]s)="Final",%s,""))`, time, s.Name(plain.Stop)), func(row, _ int) xlsx.Value {
		if row < len(s.table.Times) {
			return xlsx.Number(s.table.Times[row])
		}
		return xlsx.Text("")
	})
	nearest := fmt.Sprintf("MAX(1,ROUND((%s-%s)/%s,0)+1)", s.times.At, s.Name(plain.Start), s.Name(plain.DT))
	s.put(s.modelRows, theme.Note, fmt.Sprintf(`IF(%s="",0,IFERROR(IF(ABS(%[1]s-INDEX(%s,%s,1))>MIN(%s/4,0.00501),0,%[3]s),0))`,
		s.times.At, plainlayout.TableName, nearest, s.Name(plain.DT)), func(row, _ int) xlsx.Value {
		if row < len(s.table.Times) {
			return xlsx.Int(s.modelRow(s.table.Times[row]))
		}
		return xlsx.Int(0)
	})

	x, row, allowed := s.body.At.String(), s.modelRows.At.FixCol(), "1E-9"
	for _, decimals := range slices.Backward(printedDecimals) {
		allowed = fmt.Sprintf("IF(%s=ROUND(%[1]s,%d),%s,%s)", x, decimals, expr.Format(slack(decimals)), allowed)
	}
	model := fmt.Sprintf("IF(%s=0,INDEX(%s,%s),INDEX(%s,%s,%[1]s))", columns.At.FixRow(), list(valueCol), places.At.FixRow(), plainlayout.TableName, row)
	s.put(s.marks, theme.Note, fmt.Sprintf(`IF(%s*%s=0,"",IF(%s="","",IFERROR(IF(ABS(%[3]s-%s)>MAX(%s,%s*ABS(%[3]s)),1,0),1)))`,
		row, places.At.FixRow(), x, model, allowed, s.tolerance.Abs()), func(row, col int) xlsx.Value {
		if mark, compared := s.mark(row, col); compared {
			return xlsx.Int(mark)
		}
		return xlsx.Text("")
	})
}

// tally is what the marks of some rows come to.
type tally struct {
	compared, different int
	row, col            int // of the first difference
}

func (s *compareSheet) tally(from, to int) (t tally) {
	for row := from; row < to; row++ {
		for col := range len(s.table.Slots) + 1 {
			mark, compared := s.mark(row, col)
			if compared {
				t.compared++
			}
			if t.different += mark; mark == 1 && t.different == 1 {
				t.row, t.col = row, col
			}
		}
	}
	return t
}

func (s *compareSheet) writeResults() {
	top, rows := s.body.At.Row, s.body.Rows
	counts, names, flags := at(top, 1).Span(rows, 1), at(top, 2).Span(rows, 1), s.modelRows.At.Add(0, 1).Span(rows, 1)
	s.sheet.Text(counts.At.Add(-1, 0), theme.Header, "Differences")
	s.sheet.Text(names.At.Add(-1, 0), theme.Header, "First variable")
	marks, entry := s.marks.At.Span(1, s.marks.Cols).Spell(xlsx.Ref.FixCol), xlsx.Style{Color: palette.Ink, Align: "center", Shrink: true}
	s.put(counts, entry, fmt.Sprintf(`IF(COUNT(%s)=0,"",SUM(%[1]s))`, marks), func(row, _ int) xlsx.Value {
		if t := s.tally(row, row+1); t.compared > 0 {
			return xlsx.Int(t.different)
		}
		return xlsx.Text("")
	})
	s.sheet.Highlight(counts, xlsx.Highlight{When: counts.At.String() + `=""`}, xlsx.Highlight{When: counts.At.String() + ">0", Fill: palette.PaleRed, Color: palette.Red, Bold: true})
	s.put(names, entry, fmt.Sprintf(`IF(SUM(%s)=0,"",INDEX(%s,1,MATCH(1,%[1]s,0))&"")`, marks, s.body.At.Add(-1, 0).Span(1, s.body.Cols).Abs()),
		func(row, _ int) xlsx.Value {
			if t := s.tally(row, row+1); t.different > 0 {
				return xlsx.Text(s.header(t.col))
			}
			return xlsx.Text("")
		})
	s.put(flags, theme.Note, "MIN(1,SUM("+marks+"))", func(row, _ int) xlsx.Value { return xlsx.Int(min(1, s.tally(row, row+1).different)) })
	s.writeVerdict(names, "MATCH(1,"+flags.Abs()+",0)")
}

// writeVerdict also counts the numbers that were not compared, so that a
// column with a wrong name, or a table too long for the sheet, is no match.
func (s *compareSheet) writeVerdict(names xlsx.Range, firstRow string) {
	t, numbers := s.tally(0, len(s.table.Times)), 0
	for _, row := range s.table.Rows[:len(s.table.Times)] {
		for _, x := range row[:len(s.table.Slots)] {
			if expr.Finite(x) {
				numbers++
			}
		}
	}
	number := func(formula string, value int) parts.Text { return parts.Live(formula, strconv.Itoa(value)) }
	compared, different := "COUNT("+s.marks.Abs()+")", "SUM("+s.marks.Abs()+")"
	times := fmt.Sprintf(`COUNT(%s)-COUNTIF(%s,"Final")`, s.times.Abs(), s.body.Abs())
	left := fmt.Sprintf("(COUNT(%s)-(%s)-%s)", s.room.Abs(), times, compared)
	verdict := parts.First(
		parts.Case{When: "COUNTA(" + s.body.Abs() + ")=0", Holds: len(s.table.Times) == 0, Say: parts.Words("Nothing is pasted yet.")},
		parts.Case{When: compared + "=0", Holds: t.compared == 0,
			Say: parts.Words("Nothing to compare: the table needs the model's times in its first column, or one headed time, and its names in the first row.")},
		parts.Case{When: different + ">0", Holds: t.different > 0, Say: parts.Words("The first difference is in row ").Then(
			number(fmt.Sprintf("(%s+ROW(%s))", firstRow, names.At.Add(-1, 0).Abs()), names.At.Row+t.row), parts.Words(", at "),
			parts.LiveText("INDEX("+names.Abs()+","+firstRow+")", s.header(t.col)), parts.Words(". Values that differ in all: "), number(different, t.different), parts.Words("."))},
		parts.Case{When: left + ">0", Holds: numbers > t.compared, Say: parts.Words("Values that agree: ").Then(number(compared, t.compared),
			parts.Words(". Not compared: "), number(left, numbers-t.compared),
			parts.Words(fmt.Sprintf(", which have other names or times, or lie beyond the first %d rows and %d columns.", s.body.Rows, s.body.Cols)))},
		parts.Case{Say: parts.Words("No differences. Values compared: ").Then(number(compared, t.compared), parts.Words("."))})
	s.sheet.Formula(at(3, 1), theme.Strong, verdict.Operand(), xlsx.Text(verdict.Value))
	s.sheet.Highlight(at(3, 1).Span(1, 1), xlsx.Highlight{When: different + ">0", Color: palette.Red},
		xlsx.Highlight{When: `LEFT(A3,7)="No diff"`, Color: palette.Green})
}
