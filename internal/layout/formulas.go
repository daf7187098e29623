package layout

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Formula gives the formula of a field's cell A1 on the Model sheet. Filled
// across and down, it gives the others.
func (l *Layout) Formula(v *system.Var, generation int) string {
	switch source, offsets := l.model.Stencil(v); {
	case v.Kind == system.Stock && generation == 0:
		return l.firstStock(v)
	case v.Kind == system.Stock:
		return expr.Formula(v.Next, l.leaf(generation-1))
	case v.Kind == system.Draw:
		return l.Draw(v, generation+1)
	case automaton.IsTotal(v):
		return l.totalInCell(v, generation)
	case source != system.None && automaton.Join(v) != expr.Add:
		return automaton.Join(v).String() + "(" + strings.Join(around(l.Board(source, generation).At, offsets), ",") + ")"
	case source != system.None:
		return sumAround(l.Board(source, generation).At, offsets, l.model.Vars[source].Whole)
	}
	return expr.Formula(v.Eq, l.leaf(generation))
}

// firstStock reads the starting board by position, in a range whose corners lie
// outside it. A plain reference would follow a cell that a student cuts and
// pastes. SUM makes 0 of an empty cell or a text.
func (l *Layout) firstStock(v *system.Var) string {
	board, letter := l.Start(v.Slot), l.RowLetters(v.Slot, 0).At
	return fmt.Sprintf("SUM(INDEX(%s!%s,ROWS(%s:%s),%s+1))", Setup, board.At.Add(-1, -1).Span(board.Rows+2, board.Cols+2).Abs(),
		letter.Add(-1, 0).Abs(), letter.FixCol(), l.ColumnNumbers(v.Slot, 0).At.FixRow())
}

func (l *Layout) leaf(generation int) expr.Leaf {
	return func(n *expr.Node) string {
		switch {
		case l.model.Vars[n.Slot].IsField():
			return l.Board(n.Slot, generation).At.String()
		case n.Slot == automaton.Row:
			return l.RowNumbers(generation).At.FixCol()
		case n.Slot == automaton.Column:
			// All blocks have the same labels, so every formula reads the first block's.
			return l.ColumnNumbers(l.Blocks[0].Slot, generation).At.FixRow()
		case n.Slot == automaton.Time:
			return l.Time(generation).Abs()
		}
		return l.Uniform(n.Slot)
	}
}

// Uniform spells a value that is the same in every cell and generation.
func (l *Layout) Uniform(slot int) string {
	switch slot {
	case automaton.Rows:
		return "ROWS(" + StartName + ")"
	case automaton.Columns:
		return "COLUMNS(" + StartName + ")"
	case automaton.Wrap:
		return WrapName
	}
	return l.Name(slot)
}

// sumAround adds the cells at some offsets from center. Taking the center
// away from a 3 by 3 sum reads best, but is exact only for whole numbers.
func sumAround(center xlsx.Ref, offsets []grid.Offset, whole bool) string {
	if len(offsets) == len(grid.Moore) && whole {
		return fmt.Sprintf("SUM(%s)-%s", center.Add(-1, -1).Span(3, 3), center)
	}
	return strings.Join(around(center, offsets), "+")
}

func around(center xlsx.Ref, offsets []grid.Offset) []string {
	terms := make([]string, len(offsets))
	for i, by := range offsets {
		terms[i] = center.Add(by.Rows, by.Cols).String()
	}
	return terms
}

// totalInCell repeats a total of the board in every cell, which takes time with
// the square of the cells. So on a large board only the first cell of a row
// calculates it: the one whose left neighbor is the row's letter.
func (l *Layout) totalInCell(v *system.Var, generation int) string {
	const mostCells = 1000
	total := l.Total(v.Eq, func(slot int) string { return l.Board(slot, generation).Abs() }, nil)
	if l.size.Cells() <= mostCells || l.Block(v.Slot).Ring {
		return total
	}
	return fmt.Sprintf("IF(ISNUMBER(%s),%[1]s,%s)", l.Board(v.Slot, generation).At.Add(0, -1), total)
}

// RingFormula gives the formula of a ring cell, which shows the cell at the
// opposite edge when the board wraps.
func RingFormula(opposite xlsx.Ref) string {
	return "IF(" + WrapName + "=1," + opposite.String() + ",0)"
}

// StartFormula gives a stock's initial equation for cell A1 of its board on
// the Setup sheet.
func (l *Layout) StartFormula(stock *system.Var) string {
	board := l.Start(stock.Slot)
	return expr.Formula(stock.Eq, func(n *expr.Node) string {
		switch v := l.model.Vars[n.Slot]; {
		case v.Kind == system.Stock:
			return l.Start(n.Slot).At.String()
		case v.Kind == system.Draw:
			return "(" + l.Draw(v, 0) + ")"
		case n.Slot == automaton.Row:
			letter := board.At.Add(0, -1)
			return "ROWS(" + letter.Abs() + ":" + letter.FixCol() + ")"
		case n.Slot == automaton.Column:
			return board.At.Add(-1, 0).FixRow()
		case n.Slot == automaton.Rows: // a cell of START that named START would be a circular reference
			return "ROWS(" + board.At.Add(0, -1).Span(board.Rows, 1).Abs() + ")"
		case n.Slot == automaton.Columns:
			return "COLUMNS(" + board.At.Add(-1, 0).Span(1, board.Cols).Abs() + ")"
		}
		return l.Uniform(n.Slot)
	})
}

// Total spells a call of SUM, MEAN, HIGHEST or LOWEST. board spells a
// field's range, and other the rest of the names.
func (l *Layout) Total(call *expr.Node, board func(slot int) string, other expr.Leaf) string {
	leaf := func(n *expr.Node) string {
		if l.model.Vars[n.Slot].IsField() {
			return board(n.Slot)
		}
		return other(n)
	}
	arg := call.Args[0]
	if arg.Op == expr.Name {
		function := map[string]string{automaton.Sum: "SUM", automaton.Mean: "AVERAGE", automaton.Highest: "MAX", automaton.Lowest: "MIN"}[call.Name]
		return function + "(" + leaf(arg) + ")"
	}
	sum := "SUMPRODUCT(" + expr.ArrayFormula(arg, leaf) + ")"
	if l.fitsCountIf(arg) {
		sum = `COUNTIF(` + leaf(arg.Args[0]) + `,"` + arg.Op.String() + strconv.Itoa(int(arg.Args[1].Value)) + `")`
	}
	if call.Name == automaton.Mean {
		return "(" + sum + "/(" + l.Uniform(automaton.Rows) + "*" + l.Uniform(automaton.Columns) + "))"
	}
	return sum
}

// fitsCountIf reports whether a test compares a whole-numbered variable with a
// whole number. COUNTIF takes its test as a text, in which a decimal point
// would depend on the reader's language.
func (l *Layout) fitsCountIf(test *expr.Node) bool {
	if !test.Op.IsComparison() || test.Args[0].Op != expr.Name || test.Args[1].Op != expr.Number {
		return false
	}
	number := test.Args[1].Value
	return l.model.Vars[test.Args[0].Slot].Whole && number == float64(int32(number))
}
