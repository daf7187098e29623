package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// VariableExplanation is what "lifesheet inspect" knows of a variable.
// model.VariableExplanation has the same fields, and documents them.
type VariableExplanation struct {
	Name     string             `json:"name"`
	Kind     string             `json:"kind"`
	Time     float64            `json:"time"`
	Value    float64            `json:"value"`
	Units    string             `json:"units"`
	About    string             `json:"about"`
	Equation string             `json:"equation"`
	Filled   string             `json:"filled"`
	Inputs   map[string]float64 `json:"inputs"`
	Remarks  []string           `json:"remarks"`
	Address  string             `json:"address"`
	Formula  string             `json:"formula"`
	Text     string             `json:"-"`
}

// Variable runs to the step nearest a time, and explains a variable there.
func Variable(ctx context.Context, m *plain.Model, name string, time float64) (*VariableExplanation, error) {
	v, err := m.Variable(name)
	if elements := chart.Named(m, name); err != nil && len(elements) > 0 {
		return nil, fmt.Errorf("%s is an array; name one element, such as %s", name, elements[0].Name)
	} else if err != nil {
		return nil, err
	}
	step, ok := m.Clock.StepAt(time)
	if ok && step > 0 {
		time = m.Clock.Time(step - 1)
	}
	r, err := m.At(ctx, time)
	if err != nil {
		return nil, err
	}
	before := slices.Clone(r.Values)
	if step > 0 {
		if err := r.Advance(); err != nil {
			return nil, err
		}
	}
	return VariableAt(v, r, before), nil
}

// VariableAt explains a variable at the step that a run has reached. before has the
// values of the step before, from which a stock is calculated.
func VariableAt(v *system.Var, r *plain.Run, before []float64) *VariableExplanation {
	m, d := r.Model, r.Model.Details[v.Slot]
	sheet := plainlayout.New(m)
	a := &VariableExplanation{
		Name: v.Name, Kind: v.Kind.String(), Time: r.Time(), Value: r.Values[v.Slot], Units: v.Units, About: v.About,
		Equation: m.Equation(v), Inputs: map[string]float64{}, Remarks: []string{}, Address: sheet.Address(v.Slot, r.Step()),
	}
	if formula := sheet.Formula(v.Slot, r.Step()); formula != "" {
		a.Formula = "=" + formula
	}
	eq, values := d.Written, r.Values
	switch {
	case v.Kind == system.Stock && r.Step() > 0:
		eq, values, a.Equation = v.Next, before, v.Next.String()
		a.remark("The values on the right are those of the step before, at time %s.", m.Clock.Brief(before[plain.Time]))
	case d.Input != system.None && d.Def.Graph == nil && d.Written.Op != expr.Call: // the user may have set another number
		eq = expr.Num(r.Values[d.Input])
		a.Equation = eq.String()
	}
	if a.Filled = a.fill(m, eq, values); d.Def.Graph != nil {
		a.Equation, a.Filled = "its graph at "+a.Equation, "its graph at "+a.Filled
	}
	a.addRemarks(v, r)
	for _, part := range sheet.Parts(v.Slot) {
		a.remark("Its formula has a part in %s: =%s", sheet.Address(part.Slot, r.Step()), sheet.Formula(part.Slot, r.Step()))
	}
	a.Text = a.text(m.Clock)
	return a
}

func (a *VariableExplanation) remark(format string, args ...any) {
	a.Remarks = append(a.Remarks, fmt.Sprintf(format, args...))
}

// Valued gives the names in an equation that stand for their present values.
// Putting that in place of any other, as in INIT(x), would mislead.
func Valued(m *plain.Model, eq *expr.Node) map[*expr.Node]bool {
	valued := map[*expr.Node]bool{}
	var visit func(n *expr.Node)
	visit = func(n *expr.Node) {
		valued[n] = n.Op == expr.Name && n.Slot != system.None && m.Vars[n.Slot].Kind != system.Table
		for i, arg := range n.Args {
			if f := function.Of(n); i > 0 || f == nil || !f.Elsewhere {
				visit(arg)
			}
		}
	}
	visit(eq)
	return valued
}

// fill writes an equation with values for its names, and keeps those as the inputs.
func (a *VariableExplanation) fill(m *plain.Model, eq *expr.Node, values []float64) string {
	valued := Valued(m, eq)
	var text strings.Builder
	for _, piece := range eq.Pieces() {
		if !valued[piece.Leaf] {
			text.WriteString(piece.Text)
			continue
		}
		value := values[piece.Leaf.Slot]
		if a.Inputs[piece.Text] = value; value < 0 && piece.Tight {
			text.WriteString("(" + expr.Brief(value) + ")")
		} else {
			text.WriteString(expr.Brief(value))
		}
	}
	return text.String()
}

func (a *VariableExplanation) addRemarks(v *system.Var, r *plain.Run) {
	m := r.Model
	switch {
	case v.Kind == system.Stock && r.Step() == 0:
		a.remark("This is its initial value.")
	case v.Kind != system.Stock && m.Details[v.Slot].Def.NonNegative:
		a.remark("It is a uniflow, so it is never below 0.")
	}
	remembers := func(n *expr.Node) bool {
		return n.Op == expr.Call && n.Name == plain.Earlier || n.Op == expr.Name && m.Vars[n.Slot].Kind == system.Stock && m.Vars[n.Slot].Implied
	}
	if v.Kind != system.Stock && v.Eq != nil && v.Eq.Has(remembers) {
		a.remark("It also depends on earlier steps, whose values are not shown here.")
	}
	for _, stock := range []int{v.From, v.To} {
		if stock == system.None || !m.Details[stock].Def.NonNegative {
			continue
		}
		if next, err := r.Eval(m.Vars[stock].Next); err == nil && next < 1e-12 && (stock == v.From || a.Value < 0) {
			a.remark("%s is non-negative and runs out in this step, so the flow takes no more than is left.", m.Vars[stock].Name)
		}
	}
	if v.Kind == system.Stock && r.Step() > 0 && m.Clock.Method != draft.Euler {
		a.remark("A stage is a trial step of Runge-Kutta; the workbook has a column for each.")
	}
}

func (a *VariableExplanation) text(clock draft.Clock) string {
	const width = 79
	var out strings.Builder
	paragraph := func(text string) {
		if text != "" {
			fmt.Fprintf(&out, "%s\n\n", strings.Join(message.Wrap(text, width), "\n"))
		}
	}
	paragraph(strings.TrimSpace(fmt.Sprintf("The %s %s, at time %s %s", a.Kind, a.Name, clock.Brief(a.Time), clock.Units)))
	paragraph(message.Capitalize(a.About))
	lead, margin := a.Name, min(len([]rune(a.Name)), 30)
	sides := slices.Compact([]string{a.Equation, a.Filled, expr.Brief(a.Value)})
	sides[len(sides)-1] += " " + a.Units
	for _, side := range sides {
		for i, line := range message.Wrap(side, width-margin-3) {
			sign := "="
			if i > 0 {
				sign = " "
			}
			fmt.Fprintf(&out, "%*s %s %s\n", margin, lead, sign, line)
			lead = ""
		}
	}
	out.WriteString("\n")
	paragraph(strings.Join(a.Remarks, " "))
	fmt.Fprintf(&out, "In the workbook:\n  %s  %s\n", a.Address, cmp.Or(a.Formula, "(an input)"))
	return out.String()
}
