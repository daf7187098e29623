package boardbook

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// cellEnv reads one cell's fields of generation 0.
type cellEnv struct {
	sim.Env
	fields [][]float64
	index  int
}

func (e *cellEnv) Value(leaf *expr.Node) float64 { return e.fields[leaf.Slot][e.index] }

// nextStocks gives the stocks of generation 1, which the run may not have.
func (b *book) nextStocks() (map[int][]float64, error) {
	next, env := map[int][]float64{}, &cellEnv{fields: b.first}
	for _, stock := range b.model.Of(system.Stock) {
		values := make([]float64, b.size.Cells())
		for i := range values {
			var err error
			env.index = i
			if values[i], err = expr.Eval(stock.Next, env); err != nil {
				return nil, fmt.Errorf("cell %s, generation 1: %s runs into %w", b.size.Cell(i), stock.Name, err)
			}
		}
		next[stock.Slot] = values
	}
	return next, nil
}

func (v *viewer) writeBoard(s *xlsx.Sheet, b viewBoard) {
	letters, numbers := v.putLabels(s, b.cells)
	now, later := parts.Live(layout.GenerationName, "0"), parts.Live("("+layout.GenerationName+"+1)", "1")
	if b.next {
		now = later
	}
	name := timedHeading(b.field, now, later)
	s.Formula(b.cells.At.Add(-2, -1), theme.Heading, v.ifValid(name.Operand()), xlsx.Text(name.Value))
	if b.field == nil {
		v.writeCombined(s, b)
	} else {
		formula, values := v.source(b, b.field.Slot)
		s.Put(xlsx.Region{Range: b.cells, Style: v.thinSquare(b.field), Formula: v.ifValid(formula), Numbers: values})
		v.highlightPicked(s, b.cells, v.highlights(b.field, b.cells.At))
	}
	mark := func(labels xlsx.Range, position string) {
		s.Highlight(labels, xlsx.Highlight{When: "AND(" + v.valid.Abs() + "=1," + position + ")", Fill: palette.Pink, Color: palette.Paper})
	}
	mark(letters, fmt.Sprintf("ROWS(%s:%s)=%s", letters.At.Abs(), letters.At, v.row.Abs()))
	mark(numbers, numbers.At.String()+"="+v.col.Abs())
}

// source gives the formula of a field in a board's first cell, and its values. A
// next stock is worked out here, since the Model sheet has none after its last generation.
func (v *viewer) source(b viewBoard, slot int) (formula string, values []float64) {
	if !b.next {
		return v.lookUp(slot, b.cells), v.first[slot]
	}
	return expr.Formula(v.model.Vars[slot].Next, func(n *expr.Node) string {
		for _, other := range v.boards {
			if other.field != nil && other.field.Slot == n.Slot && !other.next {
				return other.cells.At.String()
			}
		}
		return v.lookUp(n.Slot, b.cells)
	}), v.next[slot]
}

// lookUp gives the formula of a board's first cell, which finds it in the
// picked generation. Counting the row letters gives the row.
func (v *viewer) lookUp(slot int, board xlsx.Range) string {
	letter := board.At.Add(0, -1)
	return v.index(slot, "ROWS("+letter.Abs()+":"+letter.FixCol()+")", board.At.Add(-1, 0).FixRow())
}

// index gives the formula of a field at a row and a column of the picked generation.
func (v *viewer) index(slot int, row, col string) string {
	return fmt.Sprintf("INDEX(%s,%s+%s,%s)", on(layout.Model, parts.Indexable(v.Column(slot, v.last)).Abs()), v.skipRows.Abs(), row, col)
}

// writeCombined draws the states of several stocks as one board of symbols.
func (v *viewer) writeCombined(s *xlsx.Sheet, b viewBoard) {
	looks, board, values := v.model.Looks(), b.cells, map[int][]float64{}
	formula := xlsx.Quote(symbol(looks[0]))
	var rules []xlsx.Highlight
	for _, look := range slices.Backward(looks[1:]) {
		var stock string
		stock, values[look.Slot] = v.source(b, look.Slot)
		formula = fmt.Sprintf("IF(%s=%s,%s,%s)", stock, expr.Format(look.Value), xlsx.Quote(symbol(look)), formula)
		when := board.At.String() + "=" + xlsx.Quote(symbol(look))
		if slices.ContainsFunc(looks, func(other automaton.Look) bool {
			return other.Symbol != look.Symbol && strings.EqualFold(other.Symbol, look.Symbol)
		}) {
			when = "EXACT(" + board.At.String() + "," + xlsx.Quote(symbol(look)) + ")" // = ignores case
		}
		rules = append(rules, xlsx.Highlight{When: when, Fill: look.Color, Color: palette.On(look.Color)})
	}
	s.Put(xlsx.Region{Range: board, Style: v.thinSquare(v.stock()), Formula: v.ifValid(formula), Value: func(row, col int) xlsx.Value {
		return xlsx.Text(symbol(looks[looks.Index(func(slot int) float64 { return values[slot][row*board.Cols+col] })]))
	}})
	v.highlightPicked(s, board, rules)
}

func symbol(look automaton.Look) string {
	if look.Symbol == "." {
		return "·"
	}
	return look.Symbol
}

// thinSquare is square with hairlines, so that the picked cell's frame shows over them.
func (v *viewer) thinSquare(field *system.Var) xlsx.Style {
	s := v.square(field)
	s.Border, s.Hairline = palette.Edge, true
	return s
}

// highlightPicked colors a labeled board, and frames the picked cell. Only
// one rule can apply to a cell, so each comes with the frame and without.
func (v *viewer) highlightPicked(s *xlsx.Sheet, board xlsx.Range, rules []xlsx.Highlight) {
	picked := fmt.Sprintf(`%s=1,%s&%s=%s`, v.valid.Abs(), board.At.Add(0, -1).FixCol(), board.At.Add(-1, 0).FixRow(), v.name.Abs())
	var framed []xlsx.Highlight
	for _, rule := range rules {
		rule.When, rule.Border, rule.Bold, rule.Underline = "AND("+picked+","+rule.When+")", palette.Pink, true, true
		framed = append(framed, rule)
	}
	framed = append(framed, xlsx.Highlight{When: "AND(" + picked + ")", Border: palette.Pink, Fill: palette.PalePink, Color: palette.Ink, Bold: true, Underline: true})
	if len(rules) > mostKeyLines {
		framed = nil
	}
	s.Highlight(board, append(framed, unlessEmpty(board.At, rules...)...)...)
}

const mostKeyLines = 12

// keyLine is one color with its meaning.
type keyLine struct{ name, sample, fill string }

func (v *viewer) key() []keyLine {
	var lines []keyLine
	looks := v.looks(v.stock())
	if v.boards[0].field == nil {
		looks = v.model.Looks()
	}
	for i, look := range looks {
		line := keyLine{look.Name, expr.Format(look.Value), look.Color}
		// A long key shows every third band of a scale, or the first states and the last.
		leftOut := len(looks) > mostKeyLines && i >= mostKeyLines/2 && i < len(looks)-1
		switch {
		case v.boards[0].field == nil:
			line.sample = symbol(look)
		case look.AtLeast && i%3 != 0, leftOut:
			continue
		case look.AtLeast:
			line.name, line.sample = v.stock().Name+" from "+line.sample, ""
		}
		lines = append(lines, line)
	}
	up, down := keyLine{"flow above 0", "+", palette.FlowBlue}, keyLine{"flow below 0", "-", palette.PaleAmber}
	if v.wholeFlows() {
		up.fill, down.fill = palette.Blue, palette.Amber
	}
	return append(lines, up, down, keyLine{"no flow", "·", palette.Paper})
}

// writeKey gives its last row.
func (v *viewer) writeKey(s *xlsx.Sheet) int {
	s.Text(at(v.top, 1), theme.Heading, "Key")
	key := v.key()
	for i, line := range key {
		sample := theme.Square
		sample.Fill, sample.Color, sample.Shrink = line.fill, palette.On(line.fill), true
		s.Text(at(v.top+1+i, 2), xlsx.Style{Size: 10, Color: palette.Ink}, " "+line.name)
		value := xlsx.Text(line.sample)
		if x, err := strconv.ParseFloat(line.sample, 64); err == nil { // a number kept as text gets a warning mark
			value = xlsx.Number(x)
		}
		s.Set(at(v.top+1+i, 1), sample, value)
	}
	return v.top + len(key)
}
