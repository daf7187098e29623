package boardbook

import (
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// What a screen of 1366 by 768 pixels shows of a sheet: across in LibreOffice,
// whose columns are the wider, and down in Excel, whose ribbon is the taller.
const (
	screenWidth  = 167 // digits
	screenHeight = 330 // points
)

// The Viewer's sizes: heights in points, and widths in digits.
const (
	titleHeight = 21
	viewHeight  = 13.5 // of most rows
	entryHeight = 15
	gapHeight   = 3
	viewWidth   = 3.15 // of most columns
	gapWidth    = 1.45
	// The room for the equations, when they are below the boards and beside them.
	wideEquations, narrowEquations = 78.4, 56.5
)

// The Viewer has a margin for the entries, the key and the neighborhood.
const viewerLeft = 7

// mostFlatRows is the height of the tallest board that has its next one under it.
const mostFlatRows = 4

var generationCell, cellCell = at(3, 5), at(4, 5)

// viewBoard is one of the Viewer's boards.
type viewBoard struct {
	field *system.Var // nil stands for the stocks drawn as one board
	next  bool        // of the generation after the picked one
	cells xlsx.Range
}

// plan is where the Viewer's parts lie. The boards stand in one row. The
// equations go below them if both then fit the screen, and else to their left.
// Long, flat boards such as a road always have the equations below.
type plan struct {
	widths    []float64 // of the columns, from A
	top       int       // the first row below the frozen ones
	boards    []viewBoard
	stacked   bool // the next generation's boards stand under the present one's
	equations xlsx.Range
	leadCols  int                  // of the equations, for their names
	lines     [][][]automaton.Part // by step
}

// addColumns adds columns at the right, and gives the first.
func (p *plan) addColumns(count int, width float64) int {
	p.widths = append(p.widths, slices.Repeat([]float64{width}, count)...)
	return len(p.widths) - count + 1
}

// across gives the width of so many columns from col on.
func (p *plan) across(col, count int) (width float64) {
	for _, w := range p.widths[col-1:][:count] {
		width += w
	}
	return width
}

// columnsOver counts the columns from col that a width takes, and adds any that are missing.
func (p *plan) columnsOver(col int, width float64) (count int) {
	for ; width > 0; count++ {
		if col+count > len(p.widths) {
			p.addColumns(1, viewWidth)
		}
		width -= p.widths[col+count-1]
	}
	return count
}

func (p *plan) equationsAreBelow() bool { return p.equations.At.Row > p.top }

// makePlan lays the Viewer out for a sentence of so many lines.
func (v *viewer) makePlan(sentenceLines int) {
	v.top = generationCell.Row + sentenceLines + 2
	v.addColumns(1, viewWidth)
	if counted := explain.Counted(v.model); counted != nil {
		source, _ := v.model.Stencil(counted)
		v.addColumns(3, max(viewWidth, v.digitsWidth(v.model.Vars[source])))
	} else {
		v.addColumns(3, viewWidth)
	}
	v.addColumns(1, 7.2)
	v.addColumns(1, 2.2) // room for the button of an entry's list

	stocks, others := viewerBoards(v.model)
	next := v.nextBoards(stocks)
	v.setEquations(wideEquations)
	board := viewWidth + v.boardWidth(stocks[0].field)*float64(v.size.Cols) + gapWidth
	inSight := func(taken float64) int { // counts the whole boards
		return int((screenWidth + gapWidth - v.across(1, viewerLeft-1) - taken) / board)
	}
	if v.stacked = v.size.Rows <= mostFlatRows && inSight(0) < 2 && next != nil; v.stacked {
		v.placeBoards(slices.Concat(stocks, others))
		for i, board := range next {
			board.cells = v.boards[i].cells.At.Add(v.size.Rows+2, 0).Span(v.size.Rows, v.size.Cols)
			v.boards = append(v.boards, board)
		}
		v.placeEquations(v.top+2*(v.size.Rows+2)+1, wideEquations)
		return
	}
	if v.heightTo(v.top+v.size.Rows+1+v.equations.Rows)+gapHeight > screenHeight {
		// The equations get less room if that brings a whole board more into sight.
		width := wideEquations
		if inSight(narrowEquations) > inSight(wideEquations) {
			width = narrowEquations
		}
		v.setEquations(width)
		v.placeEquations(v.top, width)
		v.placeBoards(slices.Concat(stocks, next, others))
		return
	}
	// The boards read as the step does, unless that takes the next one off the screen.
	v.placeBoards(slices.Concat(stocks, others, next))
	if v.across(1, len(v.widths)-1) > screenWidth {
		v.widths = v.widths[:viewerLeft-1]
		v.placeBoards(slices.Concat(stocks, next, others))
	}
	v.placeEquations(v.top+v.size.Rows+3, wideEquations)
}

// heightTo gives the height of the rows up to this one.
func (v *viewer) heightTo(row int) float64 {
	gaps := 2
	if v.equationsAreBelow() && row >= v.equations.At.Row {
		gaps++
	}
	return titleHeight + 2*entryHeight + float64(gaps)*gapHeight + float64(row-3-gaps)*viewHeight
}

func (v *viewer) placeEquations(row int, width float64) {
	v.leadCols = v.columnsOver(viewerLeft, v.leadWidth())
	v.equations = at(row, viewerLeft).Span(v.equations.Rows, v.columnsOver(viewerLeft, width))
}

func (v *viewer) placeBoards(boards []viewBoard) {
	for i, board := range boards {
		label := v.addColumns(1, viewWidth)
		v.addColumns(v.size.Cols, v.boardWidth(board.field))
		boards[i].cells = at(v.top+2, label+1).Span(v.size.Rows, v.size.Cols)
		// The gap grows until the heading of a narrow board has room.
		heading := parts.TextWidth(boardHeading(board.field, v.last+1))
		v.addColumns(1, min(250, max(gapWidth, float64(int(heading-v.across(label, v.size.Cols+1)+1)))))
	}
	v.boards = boards
}

// boardWidth gives the width of a board's columns. One of states is narrow
// where that lets the next generation's stand beside it.
func (v *viewer) boardWidth(field *system.Var) float64 {
	switch {
	case v.compact() && field == nil:
		return v.squareWidth()
	case v.compact():
		return v.squareWidth(field)
	case v.size.Cols > 12 && (field == nil || len(field.States) > 0 && v.digitsWidth(field) == 0):
		return 2.45
	case field == nil:
		return viewWidth
	}
	return max(viewWidth, v.digitsWidth(field))
}

// viewerBoards picks the boards of the stocks, and the others in the order in which
// a step is explained: the neighbors, the flows, and then the rest. Draws get no board.
func viewerBoards(m *automaton.Model) (stocks, others []viewBoard) {
	fields := m.Of(system.Stock)
	stateless := slices.DeleteFunc(slices.Clone(fields), func(v *system.Var) bool { return len(v.States) > 0 })
	severalHaveStates := len(fields[0].States) > 0 && len(fields)-len(stateless) > 1
	if severalHaveStates && len(m.Looks()) <= mostKeyLines {
		fields = append([]*system.Var{nil}, stateless...)
	}
	for _, v := range fields {
		stocks = append(stocks, viewBoard{field: v})
	}
	counted := explain.Counted(m)
	if counted != nil {
		others = append(others, viewBoard{field: counted})
	}
	for _, v := range append(m.Of(system.Flow), m.Of(system.Auxiliary)...) {
		if v != counted {
			others = append(others, viewBoard{field: v})
		}
	}
	return stocks, others
}

// nextBoards gives the stocks' boards one generation later. There are none where
// a stock has so many flows that the formula might not fit a cell.
func (v *viewer) nextBoards(stocks []viewBoard) []viewBoard {
	const mostTerms = 80
	terms := 0
	for _, stock := range v.model.Of(system.Stock) {
		terms = max(terms, len(system.Reads(stock.Next)))
	}
	if stocks[0].field == nil {
		terms *= len(v.model.Looks())
	}
	if terms > mostTerms {
		return nil
	}
	next := slices.Clone(stocks)
	for i := range next {
		next[i].next = true
	}
	return next
}
