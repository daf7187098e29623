package layout

import (
	"fmt"
	"slices"

	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
)

// On the Setup sheet, column A holds names and column B their values. Tables
// and boards have their labels in column C and their cells from column D.
// Programs find all of them by their defined names.
const (
	firstInputRow = 5
	SetupGridCol  = 4
)

// Draws reports whether the model uses chance, if only for a random start, and
// so has SEED and a Chance sheet.
func (l *Layout) Draws() bool { return len(l.model.Of(system.Draw)) > 0 }

// Constants lists those that are inputs on the Setup sheet.
func (l *Layout) Constants() []*system.Var { return l.model.Of(system.Constant) }

// Input gives the cell of an input, counted from 0: the Constants, then
// WRAP, then SEED.
func (l *Layout) Input(i int) xlsx.Ref { return xlsx.Ref{Row: firstInputRow + i, Col: 2} }

// TableRow gives the entries of a table, counted from 0. Their indexes are
// in the row above.
func (l *Layout) TableRow(i int) xlsx.Ref {
	inputs := len(l.Constants()) + 1
	if l.Draws() {
		inputs++
	}
	return xlsx.Ref{Row: firstInputRow + inputs + 3 + 4*i, Col: SetupGridCol}
}

// Start gives a stock's starting board. Its heading is two rows above. The
// board that START names comes first.
func (l *Layout) Start(slot int) xlsx.Range {
	i := slices.IndexFunc(l.Starts(), func(v *system.Var) bool { return v.Slot == slot })
	first := l.TableRow(len(l.model.Of(system.Table)))
	return first.Add(i*(l.size.Rows+3), 0).Span(l.size.Rows, l.size.Cols)
}

// Starts lists the stocks in the order of their starting boards.
func (l *Layout) Starts() []*system.Var {
	others := slices.DeleteFunc(l.model.Of(system.Stock), func(v *system.Var) bool { return v.Slot == l.model.StartStock })
	return append([]*system.Var{l.model.Vars[l.model.StartStock]}, others...)
}

// The Chance sheet has a row for each round of draws, and the keys to their right.
const (
	firstRoundRow = 7
	MultCol       = 7
	ShiftCol      = 11
	keyCol        = 14
)

// Keys gives the cells' fixed numbers on the Chance sheet.
func (l *Layout) Keys() xlsx.Range {
	return xlsx.Ref{Row: firstRoundRow, Col: keyCol}.Span(l.size.Rows, l.size.Cols)
}

// RoundRow gives the row on the Chance sheet of a draw. step is 0 for the
// start, and g+1 for the step from generation g.
func (l *Layout) RoundRow(draw *system.Var, step int) int {
	first := firstRoundRow
	if slices.ContainsFunc(l.model.Of(system.Draw), func(v *system.Var) bool { return v.Stream < 0 }) { // a random start is round -1
		first++
	}
	return first + l.model.Round(draw, step)
}

// Draw gives the formula of a draw for cell A1, with step as in RoundRow.
func (l *Layout) Draw(draw *system.Var, step int) string {
	row := l.RoundRow(draw, step)
	return fmt.Sprintf("MOD(%[1]s!%[2]s*%[1]s!%[3]s+%[1]s!%[4]s,%[5]s)/%[5]s", Chance, l.Keys().At,
		xlsx.Ref{Row: row, Col: MultCol}.Abs(), xlsx.Ref{Row: row, Col: ShiftCol}.Abs(), ModulusName)
}
