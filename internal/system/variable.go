package system

import (
	"fmt"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
)

// Kind says what sort of thing a variable is.
type Kind uint8

// The kinds. Those from Draw to Flow are fields: they have a value in each cell.
const (
	Builtin Kind = iota
	Constant
	Table
	Draw
	Stock
	Auxiliary
	Flow
	Measure
)

func (k Kind) String() string {
	return [...]string{"built-in name", "constant", "table", "draw", "stock", "auxiliary", "flow", "measure"}[k]
}

// None stands for a slot where there is no variable.
const None = -1

// Var is one named thing in a model.
type Var struct {
	Kind Kind
	Slot int
	// Name is as the file spells it. ID is unique whatever the case, and has
	// only letters, digits and underscores.
	Name, ID            string
	Label, About, Units string
	// Implied marks an auxiliary that stands for a part of another equation,
	// and is named by that part's text. In a cell of a board, each call such as
	// NEIGHBORS is a whole equation whose argument is a field's name, so a call
	// or an argument that the file nests becomes such an auxiliary. It also
	// marks the constant that WithRandomStart adds.
	Implied bool
	// Eq is the equation of an auxiliary, flow or measure, and the initial
	// equation of a stock. Next is a stock plus its flows.
	Eq, Next *expr.Node
	// Values holds a constant's value or a table's entries.
	Values []float64
	// Min and Max bound a constant, a table's entries or a stock's start.
	// They are infinite where there is no bound.
	Min, Max float64
	// Whole is a promise that the values are whole numbers.
	Whole    bool
	States   []State  // of a stock; the first is the empty one
	Colors   []string // of a stock without states, from Min to Max; of a measure, its line
	From, To int      // a flow's stocks, or None
	Stream   int      // of a draw
	Charted  bool     // of a measure
}

// State is a named value of a stock.
type State struct {
	Value               float64
	Name, Color, Symbol string
}

// IsField reports whether the variable has a value in each cell.
func (v *Var) IsField() bool { return Draw <= v.Kind && v.Kind <= Flow }

// Into gives 1 for a flow that fills the stock, -1 for one that drains it, and
// otherwise 0.
func (v *Var) Into(stock *Var) float64 {
	switch stock.Slot {
	case v.To:
		return 1
	case v.From:
		return -1
	}
	return 0
}

// Ref gives a tree that is the variable's name.
func (v *Var) Ref() *expr.Node { return &expr.Node{Op: expr.Name, Name: v.Name, Slot: v.Slot} }

// EntryName gives the name of a constant, or that of a table's entry, as in BIRTH[3].
func (v *Var) EntryName(entry int) string {
	if v.Kind == Table {
		return fmt.Sprintf("%s[%d]", v.Name, entry)
	}
	return v.Name
}

// Allows reports whether x may be entered for a constant, a table or a stock.
func (v *Var) Allows(x float64) bool {
	if len(v.States) > 0 {
		return slices.ContainsFunc(v.States, func(s State) bool { return s.Value == x })
	}
	return expr.Finite(x) && v.Min <= x && x <= v.Max && (!v.Whole || x == math.Floor(x))
}

// Allowed describes what Allows, as in "a whole number from 0 to 8".
func (v *Var) Allowed() string {
	if n := len(v.States); n > 0 && (n <= 4 || !v.IsInterval()) {
		names := make([]string, n)
		for i, s := range v.States {
			names[i] = expr.Format(s.Value) + " (" + s.Name + ")"
		}
		return message.List(names, "or")
	}
	what, low, high := "a number", expr.Format(v.Min), expr.Format(v.Max)
	if v.Whole {
		what = "a whole number"
	}
	switch {
	case v.Whole && v.Max-v.Min == 1:
		return low + " or " + high
	case expr.Finite(v.Min) && expr.Finite(v.Max):
		return what + " from " + low + " to " + high
	case expr.Finite(v.Min):
		return what + " of at least " + low
	case expr.Finite(v.Max):
		return what + " of at most " + high
	}
	return what
}

// IsInterval reports whether Min, Max and Whole say all that Allows does.
func (v *Var) IsInterval() bool {
	return len(v.States) == 0 || v.Whole && v.Max-v.Min == float64(len(v.States)-1)
}

// Check refuses a value that Allows does not.
func (v *Var) Check(x float64) error {
	if v.Allows(x) {
		return nil
	}
	return fmt.Errorf("%s must be %s, not %s", v.Name, v.Allowed(), expr.Format(x))
}

// StateValue gives the value of a stock's state by its number: 0 is empty,
// and 1 is what naming a cell sets. A stock without states has 0 and 1, or
// the ends of its range.
func (v *Var) StateValue(state int) (float64, bool) {
	if len(v.States) == 0 {
		low, high := v.Scale()
		if state == 0 {
			return min(max(0, low), high), true
		}
		return high, state == 1
	}
	if state >= len(v.States) {
		return 0, false
	}
	return v.States[state].Value, true
}

// Scale gives the range that colors span: Min to Max, or a width of 1 where
// one of them is missing.
func (v *Var) Scale() (low, high float64) {
	switch {
	case expr.Finite(v.Min) && expr.Finite(v.Max) && v.Min < v.Max:
		return v.Min, v.Max
	case expr.Finite(v.Min):
		return v.Min, v.Min + 1
	case expr.Finite(v.Max):
		return min(0, v.Max-1), v.Max
	}
	return 0, 1
}
