package plainlayout

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/sheet/cellref"
	"github.com/lifesheet/lifesheet/internal/system"
)

// The Setup sheet starts with the clock. Column A holds names, and B values.
const (
	ClockRow = 5 + iota // its heading
	dtRow
	startRow
	stopRow
	LastTimeRow
	MethodRow
	seedRow
)

const (
	// TableCols is the most columns that an array's table has.
	TableCols = 10
	// ChartRows is the height of a graphical function's chart.
	ChartRows  = 12
	longSeries = 40
)

// Block is a list of inputs under a heading, or the table of one array.
type Block struct {
	Title string
	Row   int // of the heading
	// Vars are constants, and stocks whose initial value is worked out.
	Vars []*system.Var
	// Down and Across label the rows and columns of an array. Across has a row
	// of its own below the heading. Both are nil for a list.
	Down, Across []string
}

// Input gives the cell on Setup of a constant, of DT, STARTTIME or STOPTIME,
// or of a stock whose initial value is worked out.
func (l *Layout) Input(slot int) cellref.Ref { return l.inputs[slot] }

// Points gives the x and y columns of a Table on Setup. Its heading is three
// rows above.
func (l *Layout) Points(slot int) cellref.Range {
	return l.inputs[slot].Span(len(l.model.Details[slot].Graph.X), 2)
}

func (l *Layout) placeInputs() {
	m, row := l.model, MethodRow+2
	for slot, at := range map[int]int{plain.DT: dtRow, plain.Start: startRow, plain.Stop: stopRow} {
		l.inputs[slot] = cellref.Ref{Row: at, Col: 2}
	}
	if m.Seed != system.None {
		l.inputs[m.Seed], row = cellref.Ref{Row: seedRow, Col: 2}, row+1
	}
	var constants, initials []*system.Var
	for _, v := range m.Variables() {
		input := m.Details[v.Slot].Input
		switch isNumber := input != system.None && isConstant(m.Vars[input]); {
		case v.Kind == system.Stock && isNumber:
			initials = append(initials, m.Vars[input])
		case v.Kind == system.Stock:
			initials = append(initials, v)
		case isNumber:
			constants = append(constants, m.Vars[input])
		}
	}
	l.addBlocks(constants, "constants", "")
	l.addBlocks(initials, "initial values", "Initial ")
	for _, b := range l.Blocks {
		b.Row = row
		row = l.place(b) + 2
	}
	l.Graphs = m.Of(system.Table)
	// A long series from a file would bury the graphs below it.
	lengthOf := func(table *system.Var) int {
		if d := m.Details[table.Slot]; d.Def.From != "" && len(d.Graph.X) > longSeries {
			return len(d.Graph.X)
		}
		return 0
	}
	slices.SortStableFunc(l.Graphs, func(a, b *system.Var) int { return lengthOf(a) - lengthOf(b) })
	for _, table := range l.Graphs {
		l.inputs[table.Slot] = cellref.Ref{Row: row + 3, Col: 2}
		row += max(len(m.Details[table.Slot].Graph.X)+1, ChartRows) + 3
	}
}

// addBlocks gives each module a list, and each array a table after the lists.
func (l *Layout) addBlocks(vars []*system.Var, what, beforeArray string) {
	var lists, tables []*Block
	for _, v := range l.together(vars) {
		def := l.model.Details[v.Slot].Def
		blocks, title := &lists, within(def.Module, what)
		if def.Array != "" && len(def.Subscripts) > 0 {
			blocks, title = &tables, beforeArray+def.Array
		}
		if n := len(*blocks); n == 0 || (*blocks)[n-1].Title != title {
			*blocks = append(*blocks, &Block{Title: title})
		}
		last := (*blocks)[len(*blocks)-1]
		last.Vars = append(last.Vars, v)
	}
	for _, b := range tables {
		b.Across = l.across(b.Vars)
	}
	l.Blocks = slices.Concat(l.Blocks, lists, tables)
}

// across gives the elements of an array's last dimension, or one empty label if
// they are too many to stand side by side.
func (l *Layout) across(vars []*system.Var) (labels []string) {
	for _, v := range vars {
		subscripts := l.model.Details[v.Slot].Def.Subscripts
		if last := subscripts[len(subscripts)-1]; !slices.Contains(labels, last) {
			labels = append(labels, last)
		}
		if len(labels) > TableCols {
			return []string{""}
		}
	}
	return labels
}

// place gives a block's inputs their cells, and returns its last row.
func (l *Layout) place(b *Block) int {
	if b.Across == nil {
		for i, v := range b.Vars {
			l.inputs[v.Slot] = cellref.Ref{Row: b.Row + 1 + i, Col: 2}
		}
		return b.Row + len(b.Vars)
	}
	rows := map[string]int{}
	for _, v := range b.Vars {
		subscripts := l.model.Details[v.Slot].Def.Subscripts
		col := slices.Index(b.Across, subscripts[len(subscripts)-1])
		if col >= 0 {
			subscripts = subscripts[:len(subscripts)-1]
		}
		label := strings.Join(subscripts, ", ")
		if rows[label] = cmp.Or(rows[label], len(rows)+1); len(rows) > len(b.Down) {
			b.Down = append(b.Down, label)
		}
		l.inputs[v.Slot] = cellref.Ref{Row: b.Row + 1 + rows[label], Col: 2 + max(col, 0)}
	}
	return b.Row + 1 + len(b.Down)
}
