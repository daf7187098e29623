package plainbook

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// A key is a name with these replacements, made in turn, and then single spaces.
// No two variables share one. MATCH would take the last three for wildcards.
var inKeys = []string{"_", " ", "?", "_q", "*", "_s", "~", "_t"}

// A pasted key that is no variable's is tried again with these.
var inLooseKeys = []string{`"`, "", " [", "[", "[ ", "[", " ]", "]", " ,", ",", ", ", ","}

var keyReplacer = strings.NewReplacer(inKeys...)

func keyOf(name string) string { return "k" + message.OneLine(keyReplacer.Replace(name)) }

// substitute gives the formula that makes some replacements in a text.
func substitute(text string, pairs []string) string {
	for pair := range slices.Chunk(pairs, 2) {
		text = fmt.Sprintf("SUBSTITUTE(%s,%s,%s)", text, xlsx.Quote(pair[0]), xlsx.Quote(pair[1]))
	}
	return text
}

// printedDecimals are the numbers of decimals that a pasted value is tried for.
var printedDecimals = []int{2, 3, 4, 6}

// slack is half of a printed value's last decimal.
func slack(decimals int) float64 { return roundTo(0.501*math.Pow10(-decimals), decimals+3) }

// The marks. A value is too coarse if it may be the model's, rounded, but is off
// by much of the variable's span, as 0 is for 0.001.
var agrees, differs, tooCoarse, notCompared = xlsx.Int(0), xlsx.Int(1), xlsx.Text("coarse"), xlsx.Text("")

const (
	coarseShare = 0.05
	// spanTolerance times the tolerance is the most that it allows of the span: at first a hundredth.
	spanTolerance = 1000
	residue       = 1e-12 // what rounding may leave in place of 0
)

// mark is the formula of the marks, for a cell that is pasted already.
func (s *compareSheet) mark(row, col int) xlsx.Value {
	if row >= len(s.table.Times) || col == 0 || col > len(s.table.Slots) {
		return notCompared
	}
	x, model := s.table.Rows[row][col-1], s.pasted[s.modelRow(s.table.Times[row])-1]
	if model == nil || !expr.Finite(x) {
		return notCompared
	}
	rounding := 1e-9
	for _, decimals := range slices.Backward(printedDecimals) {
		if x == roundTo(x, decimals) {
			rounding = slack(decimals)
		}
	}
	span := s.span(s.model.Vars[s.table.Slots[col-1]])
	switch off := math.Abs(x - model[col-1]); {
	case off <= max(residue, defaultTolerance*min(math.Abs(x), spanTolerance*span)):
		return agrees
	case off > max(rounding, defaultTolerance*math.Abs(x)):
		return differs
	case off > min(rounding, coarseShare*span):
		return tooCoarse
	}
	return agrees
}

// changes reports whether a column that is pasted already has two values, and tells of the stocks.
func (s *compareSheet) changes(col int) bool {
	if col == 0 || col > len(s.table.Slots) || !s.tells[s.table.Slots[col-1]] {
		return false
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, row := range s.table.Rows[:len(s.table.Times)] {
		if x := row[col-1]; expr.Finite(x) {
			low, high = min(low, x), max(high, x)
		}
	}
	return low < high
}

func (s *compareSheet) put(r xlsx.Range, style xlsx.Style, formula string, value func(row, col int) xlsx.Value) {
	s.sheet.Put(xlsx.Region{Range: r, Style: style, Formula: formula, Value: value})
}

// The rows of workings above the marks, from the nearest, which say of each pasted column:
const (
	columnRow  = 1 + iota // its column on the Model sheet
	placeRow              // its place in the list of variables
	keyRow                // its key
	changesRow            // 1 if it has two values, and tells of the stocks
)

func (s *compareSheet) above(rows int) xlsx.Range {
	return s.marks.At.Add(-rows, 0).Span(1, s.marks.Cols)
}

func (s *compareSheet) writeWorkings() {
	keys, places, columns := s.above(keyRow), s.above(placeRow), s.above(columnRow)
	list := func(col int) string { return on(plainlayout.Picked, s.list(col).Abs()) }
	key := `"k"&TRIM(` + substitute(s.body.At.Add(-1, 0).String(), inKeys) + ")"
	slotOf := func(col int, of func(slot int) int) xlsx.Value {
		if col == 0 || col > len(s.table.Slots) {
			return xlsx.Int(0)
		}
		return xlsx.Int(of(s.table.Slots[col-1]))
	}
	s.put(keys, theme.Note, key, func(_, col int) xlsx.Value { return xlsx.Text(keyOf(s.header(col))) })
	// Stella may put a run's number and a colon before a name.
	loose := substitute(keys.At.String(), inLooseKeys)
	afterColon := fmt.Sprintf(`"k"&TRIM(MID(%s,FIND(":",%[1]s)+1,250))`, loose)
	s.put(places, theme.Note, fmt.Sprintf(`IF(%s="k",0,IFERROR(MATCH(%[1]s,%s,0),IFERROR(MATCH(%s,%[2]s,0),IFERROR(MATCH(%[4]s,%[2]s,0),0))))`,
		keys.At, list(keyCol), loose, afterColon),
		func(_, col int) xlsx.Value { return slotOf(col, func(slot int) int { return s.rows[slot] - 1 }) })
	s.put(columns, theme.Note, fmt.Sprintf("IF(%s=0,0,INDEX(%s,%[1]s))", places.At, list(columnCol)),
		func(_, col int) xlsx.Value { return slotOf(col, s.Col) })
	s.sheet.Formula(s.timeCol, theme.Note, `IFERROR(MATCH("ktime",`+keys.Abs()+`,0),1)`, xlsx.Int(1))
	changes := fmt.Sprintf("IF(%s=0,0,IF(MAX(%s)>MIN(%[2]s),INDEX(%s,%[1]s),0))", places.At, s.body.At.Span(s.body.Rows, 1), list(tellsCol))
	s.put(s.above(changesRow), theme.Note, changes, func(_, col int) xlsx.Value {
		if s.changes(col) {
			return xlsx.Int(1)
		}
		return xlsx.Int(0)
	})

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

	x, row, rounding := s.body.At.String(), s.modelRows.At.FixCol(), "1E-9"
	for _, decimals := range slices.Backward(printedDecimals) {
		rounding = fmt.Sprintf("IF(%s=ROUND(%[1]s,%d),%s,%s)", x, decimals, expr.Format(slack(decimals)), rounding)
	}
	model := fmt.Sprintf("IF(%s=0,INDEX(%s,%s),INDEX(%s,%s,%[1]s))", columns.At.FixRow(), list(valueCol), places.At.FixRow(), plainlayout.TableName, row)
	off := fmt.Sprintf("ABS(%s-%s)", x, model)
	span := fmt.Sprintf("INDEX(%s,%s)", list(spanCol), places.At.FixRow())
	tolerated := fmt.Sprintf("MAX(%s,%s*MIN(ABS(%s),%d*%s))", expr.Format(residue), s.tolerance.Abs(), x, spanTolerance, span)
	wrong := fmt.Sprintf("MAX(%s,%s*ABS(%s))", rounding, s.tolerance.Abs(), x)
	coarse := fmt.Sprintf("MIN(%s,%g*%s)", rounding, coarseShare, span)
	mark := fmt.Sprintf(`IF(%s<=%s,0,IF(%[1]s>%[3]s,1,IF(%[1]s>%[4]s,"%s",0)))`, off, tolerated, wrong, coarse, tooCoarse)
	s.put(s.marks, theme.Note, fmt.Sprintf(`IF(%s*%s=0,"",IF(%s="","",IFERROR(%s,1)))`, row, places.At.FixRow(), x, mark), s.mark)
}

// tally is what the marks of some rows come to.
type tally struct {
	compared, different, coarse int
	row, col                    int // of the first difference
}

func (s *compareSheet) tally(from, to int) (t tally) {
	for row := from; row < to; row++ {
		for col := range len(s.table.Slots) + 1 {
			switch s.mark(row, col) {
			case agrees:
				t.compared++
			case tooCoarse:
				t.coarse++
			case differs:
				if t.different == 0 {
					t.row, t.col = row, col
				}
				t.compared++
				t.different++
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
	changing := false
	for col := range s.body.Cols {
		changing = changing || s.changes(col)
	}
	number := func(formula string, value int) parts.Text { return parts.Live(formula, strconv.Itoa(value)) }
	compared, different := "COUNT("+s.marks.Abs()+")", "SUM("+s.marks.Abs()+")"
	times := fmt.Sprintf(`COUNT(%s)-COUNTIF(%s,"Final")`, s.times.Abs(), s.body.Abs())
	left := fmt.Sprintf("(COUNT(%s)-(%s)-%s)", s.room.Abs(), times, compared)
	coarse := fmt.Sprintf(`COUNTIF(%s,"%s")`, s.marks.Abs(), tooCoarse)
	verdict := parts.First(
		parts.Case{When: "COUNTA(" + s.body.Abs() + ")=0", Holds: len(s.table.Times) == 0, Say: parts.Words("Nothing is pasted yet.")},
		parts.Case{When: compared + "+" + coarse + "=0", Holds: t.compared+t.coarse == 0,
			Say: parts.Words("Nothing to compare: the table needs the model's times in its first column, or one headed time, and its names in the first row.")},
		parts.Case{When: different + ">0", Holds: t.different > 0, Say: parts.Words("The first difference is in row ").Then(
			number(fmt.Sprintf("(%s+ROW(%s))", firstRow, names.At.Add(-1, 0).Abs()), names.At.Row+t.row), parts.Words(", at "),
			parts.LiveText("INDEX("+names.Abs()+","+firstRow+")", s.header(t.col)), parts.Words(". Values that differ in all: "), number(different, t.different), parts.Words("."))},
		parts.Case{When: coarse + ">0", Holds: t.coarse > 0,
			Say: parts.Words("No verdict: paste more digits, or lower the tolerance. Values in doubt, marked in amber: ").Then(number(coarse, t.coarse), parts.Words("."))},
		parts.Case{When: left + ">0", Holds: numbers > t.compared, Say: parts.Words("Values that agree: ").Then(number(compared, t.compared),
			parts.Words(". Not compared: "), number(left, numbers-t.compared),
			parts.Words(fmt.Sprintf(", which have other names or times, or lie beyond the first %d rows and %d columns.", s.body.Rows, s.body.Cols)))},
		parts.Case{When: "SUM(" + s.above(changesRow).Abs() + ")=0", Holds: !changing,
			Say: parts.Words("No verdict: no change in a stock, or in what follows from one, was compared. Paste one at several times.")},
		parts.Case{Say: parts.Words("No differences. Values compared: ").Then(number(compared, t.compared), parts.Words("."))})
	s.sheet.Formula(at(3, 1), theme.Strong, verdict.Operand(), xlsx.Text(verdict.Value))
	s.sheet.Highlight(at(3, 1).Span(1, 1), xlsx.Highlight{When: different + ">0", Color: palette.Red},
		xlsx.Highlight{When: `LEFT(A3,7)="No diff"`, Color: palette.Green})
}
