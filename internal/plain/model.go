// Package plain is ordinary system dynamics: a model with no board, and a clock
// that steps by DT. Build lowers all that is rich in a draft to a Model of scalar
// equations, which the simulator and the workbook share. It knows no file format
// and no spreadsheet.
package plain

import (
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Model is a plain model in the scalar core. It never changes; the With
// methods give copies. By Kind, its variables are:
//
//   - Builtin: the slots below. TIME has an equation.
//   - Constant: a number that the user may set, in Values[0].
//   - Table: a graphical function, in Details[slot].Graph.
//   - Stock: Eq gives its value at step 0, from the values at step 0. Next gives
//     its value at any later step, from the values at the step before.
//   - Auxiliary and Flow: Eq gives its value from those of the same step, and
//     AtStart(Eq) does at step 0.
//
// Implied marks the variables that the file does not have. The trees hold
// numbers, Names, operations, and the two Calls Lookup and Earlier.
type Model struct {
	system.System
	Clock   draft.Clock
	Details []Detail // by slot
	// Seed is the slot of the constant that settles the random draws, or
	// system.None in a model without any.
	Seed  int
	Notes []message.Text
	// Draft is the model as its author wrote it. Scalars is the same with its
	// arrays unrolled and its calls tied to their functions. The clock and the
	// numbers of both are those of the file, whatever has been set since.
	Draft, Scalars *draft.Draft
	// Questions are the values that have decided which variables and equations there are.
	Questions []Question
	// Observed has what was measured, in the order of its files.
	Observed []Observed

	slots  map[string]int // of the file's variables, by draft.Key
	chosen [4]bool        // the times that have been set, in the order of Draft.Timing
}

// The slots of the built-in names. Step counts from 0.
const (
	Step = iota
	DT
	Start
	Stop
	Time
)

// The Calls of the core.
const (
	// Lookup(table, x) is the graphical function's value at x. The first
	// argument is the Name of a Table.
	Lookup = function.Lookup
	// Earlier(name, steps, otherwise) is the value that a Name had so many steps
	// ago, or otherwise if that is before step 0. steps is whole and at least 1.
	Earlier = function.Earlier
)

// Detail is what a plain model knows of a variable beyond system.Var.
type Detail struct {
	// Def is the definition of the variable, or of the one that it serves. It is
	// nil for the built-in names and the draws' own variables.
	Def *draft.Def
	// Owner is the slot of that variable: its own, unless it is Implied.
	Owner int
	// Written is the equation as the file has it, for people to read. The Slot
	// of a Name in it is a variable's, or system.None. It is nil if Implied.
	Written *expr.Node
	// Input is the slot of the Constant or Table that holds the variable's own
	// numbers, or system.None: a stock's initial value, a constant flow, a graph.
	Input int
	Graph *draft.Graph // of a Table
	// Inflows and Outflows are the slots of a stock's flows.
	Inflows, Outflows []int
	// Rate is what flows into a stock less what flows out, or nil if nothing does.
	Rate *expr.Node
	// Unlimited is a flow's equation without the limits of non-negative stocks, or nil if it has none.
	Unlimited *expr.Node
	// Mixed is what a conveyor's exit or leak would be if the contents were stirred. No run uses it.
	Mixed *expr.Node
	// Stage is 2, 3 or 4 for a variable of that stage of Runge-Kutta, and otherwise 0.
	Stage int
	// stages has the slots of the variable's copies for the later stages, by Stage.
	// It lacks one if the variable is the same there as at the start of the step.
	stages map[int]int
	// Fixed marks a constant that has settled which variables there are, as the
	// order of a delay does. A workbook cannot follow an edit of it.
	Fixed bool
	// settles marks a variable that one of the Questions needs.
	settles bool
}

// AtStart gives an equation as it is at step 0, when nothing is earlier.
func AtStart(eq *expr.Node) *expr.Node {
	if isCall(eq, Earlier) {
		return AtStart(eq.Args[2])
	}
	return eq.Map(AtStart)
}

func isCall(n *expr.Node, name string) bool { return n.Op == expr.Call && n.Name == name }

// Variables lists those that the file has: the stocks, then the flows, the
// auxiliaries and the constants, each in the order of the file.
func (m *Model) Variables() []*system.Var {
	var vars []*system.Var
	for _, kind := range []system.Kind{system.Stock, system.Flow, system.Auxiliary, system.Constant} {
		for _, v := range m.Of(kind) {
			if !v.Implied {
				vars = append(vars, v)
			}
		}
	}
	return vars
}

// Named gives the file's variable or graphical function of this name, or nil.
func (m *Model) Named(name string) *system.Var {
	if slot, ok := m.slots[draft.Key(name)]; ok {
		return m.Vars[slot]
	}
	return nil
}

// Variable is Named with an error, and for variables that have a value.
func (m *Model) Variable(name string) (*system.Var, error) {
	if v := m.Named(name); v != nil && v.Kind != system.Table {
		return v, nil
	}
	return nil, m.unknown("variable", name, m.Variables())
}

// Equation gives a variable's equation as the file spells it.
func (m *Model) Equation(v *system.Var) string {
	switch d := m.Details[v.Slot]; {
	case d.Written != nil && d.Def.Eq.Text != "":
		return message.OneLine(d.Def.Eq.Text)
	case d.Written != nil:
		return d.Written.String()
	case v.Eq != nil:
		return v.Eq.String()
	}
	return ""
}
