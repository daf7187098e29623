package boardbook

import (
	"fmt"
	"strconv"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// workings are the Viewer's hidden cells, which turn the two entries into
// positions and values. Every other formula on the Viewer tests valid, so that a
// wrong entry gives one message and no error cells.
type workings struct {
	typed, row, number, col, generationFound, valid, name, pitch, skipRows, sentence xlsx.Ref
	valueCells                                                                       map[int]xlsx.Ref // by slot
	textCells                                                                        map[int]xlsx.Ref // fractions as sentences show them, by slot
	bottom                                                                           xlsx.Ref
}

func newWorkings(m *automaton.Model, first xlsx.Ref) workings {
	w := workings{valueCells: map[int]xlsx.Ref{}, textCells: map[int]xlsx.Ref{}, bottom: first.Add(-1, 0)}
	next := func() xlsx.Ref { w.bottom.Row++; return w.bottom }
	for _, cell := range []*xlsx.Ref{&w.typed, &w.row, &w.number, &w.col, &w.generationFound, &w.valid, &w.name, &w.pitch, &w.skipRows, &w.sentence} {
		*cell = next()
	}
	for _, v := range m.Of(system.Stock) {
		w.valueCells[v.Slot] = next()
	}
	for _, step := range explain.Steps(m) {
		w.valueCells[step.Result] = next()
	}
	return w
}

// addWorking adds a hidden cell that needs no label.
func (v *viewer) addWorking(s *xlsx.Sheet, formula string, value xlsx.Value) xlsx.Ref {
	v.bottom.Row++
	s.Formula(v.bottom, theme.Note, formula, value)
	return v.bottom
}

// ifValid makes a formula give an empty text while an entry is wrong.
func (v *viewer) ifValid(formula string) string {
	return "IF(" + v.valid.Abs() + "=1," + formula + `,"")`
}

// reference gives the picked cell's value of a variable in a formula.
func (v *viewer) reference(slot int) string {
	if cell, ok := v.valueCells[slot]; ok {
		return cell.Abs()
	}
	switch slot {
	case automaton.Row:
		return v.row.Abs()
	case automaton.Column:
		return v.col.Abs()
	case automaton.Time:
		return layout.GenerationName
	}
	return v.Uniform(slot)
}

func (v *viewer) leaf(n *expr.Node) string { return v.reference(n.Slot) }

// pickedName gives the picked cell's name for a formula on another sheet.
func (v *viewer) pickedName() parts.Text {
	name := on(layout.Viewer, v.name.Abs())
	return parts.Live(`IF(`+name+`="","the cell",`+name+`)`, v.picked.String())
}

// pickedValue gives the picked cell's value in one generation, for another sheet.
func (v *viewer) pickedValue(field *system.Var, generation int) string {
	return fmt.Sprintf(`IF(%s=1,INDEX(%s,%s,%s),"")`, on(layout.Viewer, v.valid.Abs()), on(layout.Model, parts.Indexable(v.Board(field.Slot, generation)).String()),
		on(layout.Viewer, v.row.Abs()), on(layout.Viewer, v.col.Abs()))
}

func (v *viewer) writeWorkings(s *xlsx.Sheet, problem string) {
	s.Columns(xlsx.Columns{From: v.typed.Col - 1, To: v.typed.Col, Width: 18, Hidden: true})
	put := func(cell xlsx.Ref, name, formula string, value xlsx.Value) {
		s.Text(cell.Add(0, -1), theme.Note, name)
		s.Formula(cell, theme.Note, formula, value)
	}
	first, name := v.Blocks[0].Slot, xlsx.Text(v.picked.String())
	letters := on(layout.Model, parts.Indexable(v.RowLetters(first, 0)).Abs())
	put(v.typed, "Typed cell", `IFERROR(UPPER(TRIM(`+layout.CellName+`)),"")`, name)
	// Digits sort before letters, which tells where the row's letters end.
	put(v.row, "Board row", fmt.Sprintf(`IFERROR(MATCH(LEFT(%[1]s,IF(MID(%[1]s,2,1)<"A",1,IF(MID(%[1]s,3,1)<"A",2,3))),%s,0),0)`,
		v.typed.Abs(), letters), xlsx.Int(v.picked.Row+1))
	letter := "INDEX(" + letters + "," + v.row.Abs() + ")"
	put(v.number, "Typed number", fmt.Sprintf(`IF(%s=0,0,IFERROR(INT(VALUE(MID(%s,LEN(%s)+1,5))),0))`, v.row.Abs(), v.typed.Abs(), letter), xlsx.Int(v.picked.Col+1))
	put(v.col, "Board column", fmt.Sprintf(`IF(AND(%s>0,%[1]s<=%s),IF(%s&%[1]s=%[4]s,%[1]s,0),0)`,
		v.number.Abs(), v.Uniform(automaton.Columns), letter, v.typed.Abs()), xlsx.Int(v.picked.Col+1))
	put(v.generationFound, "Generation found", fmt.Sprintf("IF(ISNUMBER(%s),COUNTIF(%s,%[1]s),0)", layout.GenerationName, layout.GenerationList), xlsx.Int(1))
	put(v.valid, "Entries valid", fmt.Sprintf(`IF(AND(%s>0,%s=1,%s=""),1,0)`, v.col.Abs(), v.generationFound.Abs(), problem), xlsx.Int(1))
	put(v.name, "Cell", v.ifValid(v.typed.Abs()), name)
	put(v.pitch, "Rows a generation", "", xlsx.Int(v.Pitch()))
	put(v.skipRows, "Rows to skip", v.ifValid(layout.GenerationName+"*"+v.pitch.Abs()), xlsx.Int(0))
	put(v.sentence, "Sentence", v.ifValid(v.sentenceNumber()), xlsx.Int(v.start.EnvAt(v.picked).Sentence()+1))

	for _, stock := range v.model.Of(system.Stock) {
		put(v.valueCells[stock.Slot], stock.Name, v.ifValid(v.index(stock.Slot, v.row.Abs(), v.col.Abs())), xlsx.Number(v.values[stock.Slot]))
	}
	for _, step := range explain.Steps(v.model) {
		formula := v.index(step.Var.Slot, v.row.Abs(), v.col.Abs())
		if step.Var.Kind == system.Stock { // the last generation has no next one to look up
			formula = expr.Formula(step.Eq, v.leaf)
		}
		put(v.valueCells[step.Result], step.Name, v.ifValid(formula), xlsx.Number(v.values[step.Result]))
	}
}

// mayFail is true of a table, a division, a power and every function of numbers.
func mayFail(n *expr.Node) bool { return n.Op == expr.Index || n.Op == expr.Div || n.Op >= expr.Pow }

// sentenceNumber gives the formula that finds the first sentence whose condition holds.
func (v *viewer) sentenceNumber() string {
	formula, closing := "", ""
	for i, s := range v.model.Sentences {
		if s.When.Op == expr.Number && s.When.Value != 0 {
			return formula + strconv.Itoa(i+1) + closing
		}
		test := expr.Condition(s.When, v.leaf)
		if s.When.Has(mayFail) {
			test = "IFERROR(" + test + ",FALSE)"
		}
		formula, closing = formula+"IF("+test+","+strconv.Itoa(i+1)+",", closing+")"
	}
	return formula + "1" + closing
}

// entryError says which entry is wrong.
func (v *viewer) entryError(problem string) string {
	cell := fmt.Sprintf("Type a cell from A1 to %s: the row's letter, then the column's number.", grid.Cell{Row: v.size.Rows - 1, Col: v.size.Cols - 1})
	generation := fmt.Sprintf("Type a whole generation from 0 to %d.", v.last)
	return fmt.Sprintf(`IF(%s<>"","On the Setup sheet: "&%[1]s,IF(%s=0,%s,%s))`, problem, v.generationFound.Abs(), xlsx.Quote(generation), xlsx.Quote(cell))
}
