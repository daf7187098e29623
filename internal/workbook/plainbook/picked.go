package plainbook

import (
	"fmt"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// The columns of the Picked sheet, which has a row for each variable. A value
// takes three: the number, the number rounded, and that as a text.
const (
	nameCol = 1 + iota
	valueCol
	_
	_
	beforeCol // at the step before
	_
	_
	equationCol
	withValuesCol
	aboutCol
	columnCol   // on the Model sheet; 0 for a constant
	addressCol  // of a constant
	exportedCol // its value as exported
	chosenCol   // 1 for the variable that is picked
	keyCol      // the name as the Compare sheet matches it
	spanCol     // what an error is measured against
	tellsCol    // 1 if its changes say something of the stocks
	workingsCol
)

var pickedHeaders = []string{"Variable", "Value", "Rounded", "As text", "A step before", "Rounded", "As text",
	"Equation", "With values", "About", "Column", "Address", "As exported", "Picked", "Key", "Span", "Tells"}

// picked is the hidden sheet that has every variable at the time that the
// Viewer picks. The Viewer and the Diagram read it.
type picked struct {
	*book
	sheet *xlsx.Sheet
	rows  map[int]int // by slot
	room  room
	plans []chart.Chart
	// baselineSheet has room for more columns from baselineCol on.
	baselineSheet *xlsx.Sheet
	baselineCol   int
	// variable is the one that the Viewer opens on.
	variable *system.Var
	// row is VIEW_ROW. index is the picked variable's place in the list, and column
	// its column; found is 0 if VIEW_VARIABLE names none, and then the first is shown.
	row, found, index, column xlsx.Ref
	workings                  int // the last row of workingsCol in use
}

func (b *book) newPicked() *picked {
	p := &picked{book: b, rows: map[int]int{}, workings: 5, room: b.roomFor(b.listed),
		row: at(2, workingsCol), found: at(3, workingsCol), index: at(4, workingsCol), column: at(5, workingsCol)}
	for _, v := range slices.Concat(b.listed, b.model.Vars) {
		if p.rows[v.Slot] == 0 && v.Kind != system.Table {
			p.rows[v.Slot] = len(p.rows) + 2
		}
	}
	p.plans = chart.Plan(b.model, b.extents)
	// A flow that follows from the stocks shows most, unless it only repeats another variable. The clock shows nothing.
	follows := b.model.FollowingStocks()
	interest := func(v *system.Var) (score int) {
		moves := b.moves(v)
		isFlow := v.Kind == system.Flow && len(b.model.Details[v.Slot].Written.Args) > 0
		isCharted := slices.ContainsFunc(p.plans, func(c chart.Chart) bool { return c.Draws(v.Slot) && len(c.Slots) > 1 }) // alone, its chart would stand twice
		for weight, counts := range map[int]bool{16: follows[v.Slot] && moves, 8: follows[v.Slot], 4: moves, 2: isFlow && moves, 1: isCharted} {
			if counts {
				score += weight
			}
		}
		return score
	}
	p.variable = slices.MaxFunc(b.listed, func(v, w *system.Var) int { return interest(v) - interest(w) })
	return p
}

// Value gives the cell that holds a variable at the picked time, as any sheet
// can write it, and the value there.
func (p *picked) Value(slot int) (cell string, value float64) {
	return on(plainlayout.Picked, at(p.rows[slot], valueCol).Abs()), p.now[slot]
}

// Text gives a variable at the picked time, to about six digits.
func (p *picked) Text(slot int) parts.Text { return p.textAt(slot, valueCol, p.now[slot]) }

func (p *picked) textBefore(slot int) parts.Text { return p.textAt(slot, beforeCol, p.before[slot]) }

func (p *picked) textAt(slot, col int, x float64) parts.Text {
	return parts.LiveText(on(plainlayout.Picked, at(p.rows[slot], col+2).Abs()), brief(rounded(x, p.zero(slot))))
}

// list gives one column of the variables that can be picked.
func (p *picked) list(col int) xlsx.Range { return parts.Indexable(at(2, col).Span(len(p.listed), 1)) }

// chosen gives the formula for one column of the picked variable's row.
func (p *picked) chosen(col int) string {
	return fmt.Sprintf("INDEX(%s!%s,%[1]s!%[3]s)", plainlayout.Picked, p.list(col).Abs(), p.index.Abs())
}

func (p *picked) write(s *xlsx.Sheet) {
	p.sheet = s
	for i, header := range pickedHeaders {
		s.Text(at(1, i+1), theme.Header, header)
	}
	readBefore := map[int]bool{}
	for _, v := range p.listed {
		if v.Kind == system.Stock {
			for n := range v.Next.All() {
				readBefore[n.Slot] = readBefore[n.Slot] || n.Op == expr.Name
			}
		}
		p.writeListed(v)
	}
	for _, v := range p.model.Vars {
		if p.rows[v.Slot] > 0 {
			s.Text(at(p.rows[v.Slot], nameCol), theme.Body, p.name(v))
			p.writeValue(v, valueCol, plainlayout.RowName, p.now[v.Slot])
		}
		if p.rows[v.Slot] > 0 && readBefore[v.Slot] {
			p.writeValue(v, beforeCol, "MAX(1,"+plainlayout.RowName+"-1)", p.before[v.Slot])
		}
	}
	s.Name(plainlayout.VariableList, at(2, nameCol).Span(len(p.listed), 1))
	s.Name(plainlayout.RowName, p.row.Span(1, 1))
	index := slices.Index(p.listed, p.variable) + 1
	s.Text(at(1, workingsCol), theme.Header, "Workings")
	s.Formula(p.row, theme.Body, fmt.Sprintf("IFERROR(MAX(0,MIN(ROWS(%s)-1,ROUND((%s-%s)/%s,0))),0)+1",
		plainlayout.TableName, plainlayout.TimeName, p.Name(plain.Start), p.Name(plain.DT)), xlsx.Int(p.step+1))
	s.Formula(p.found, theme.Body, "IFERROR(MATCH(1,"+p.list(chosenCol).Abs()+",0),0)", xlsx.Int(index))
	s.Formula(p.index, theme.Body, "MAX(1,"+p.found.Abs()+")", xlsx.Int(index))
	s.Formula(p.column, theme.Body, p.chosen(columnCol), xlsx.Int(p.Col(p.variable.Slot)))
}

func (p *picked) writeListed(v *system.Var) {
	s, row := p.sheet, p.rows[v.Slot]
	s.Text(at(row, equationCol), theme.Body, p.shownEquation(v))
	values := p.withValues(v)
	s.Formula(at(row, withValuesCol), theme.Body, values.Operand(), xlsx.Text(values.Value))
	s.Text(at(row, aboutCol), theme.Body, clip(message.Capitalize(v.About), aboutRoom))
	s.Set(at(row, columnCol), theme.Body, xlsx.Int(p.Col(v.Slot)))
	if p.Col(v.Slot) == 0 {
		s.Text(at(row, addressCol), theme.Body, p.Address(v.Slot, 0))
		s.Set(at(row, exportedCol), theme.Body, xlsx.Number(v.Values[0]))
	}
	chosen := 0
	if v == p.variable {
		chosen = 1
	}
	s.Formula(at(row, chosenCol), theme.Body, isNamed(at(row, nameCol).String(), plainlayout.VariableName), xlsx.Int(chosen))
	s.Text(at(row, keyCol), theme.Body, keyOf(v.Name))
	cells := p.Name(v.Slot)
	if p.Col(v.Slot) > 0 {
		cells = on(plainlayout.Model, p.Series(v.Slot).Abs())
	}
	span := largestSize(cells)
	if v.Kind != system.Flow {
		span = fmt.Sprintf("IF(MAX(%s)-MIN(%[1]s)>1E-9*%s,MAX(%[1]s)-MIN(%[1]s),%[2]s)", cells, span)
	}
	s.Formula(at(row, spanCol), theme.Body, span, xlsx.Number(p.span(v)))
	tells := 0
	if p.tells[v.Slot] {
		tells = 1
	}
	s.Set(at(row, tellsCol), theme.Body, xlsx.Int(tells))
}

// isNamed gives 1 if a cell has the name that was typed, and otherwise 0. MATCH would
// take the ? of a name such as "open?" for a wildcard.
func isNamed(cell, typed string) string {
	return fmt.Sprintf(`IF(SUBSTITUTE(%s,"_"," ")=SUBSTITUTE(TRIM(%s),"_"," "),1,0)`, cell, typed)
}

// addWorking adds the two ends of a chart's line. An empty formula leaves a plain number.
func (p *picked) addWorking(formulas [2]string, first, second float64) xlsx.Data {
	cells := at(p.workings+1, workingsCol).Span(2, 1)
	p.workings += 2
	p.sheet.Formula(cells.At, theme.Body, formulas[0], xlsx.Number(first))
	p.sheet.Formula(cells.Last(), theme.Body, formulas[1], xlsx.Number(second))
	return numbers(plainlayout.Picked, cells, []float64{first, second})
}
