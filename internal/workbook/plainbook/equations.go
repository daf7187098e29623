package plainbook

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// graphOf reports whether a variable is a graphical function of its equation.
func (b *book) graphOf(v *system.Var) bool {
	d := b.model.Details[v.Slot]
	return !v.Implied && d.Def.Graph != nil
}

// shortEquation gives what stands above a variable's column. For a stock that
// is its change in a step.
func (b *book) shortEquation(v *system.Var) string {
	d := b.model.Details[v.Slot]
	switch {
	case v.Slot == plain.Time:
		return "start + step * DT"
	case v.Slot == plain.Step:
		return "from 0"
	case v.Eq != nil && v.Eq.Op == expr.Call && v.Eq.Name == plain.Point:
		return "the last point of the graph that " + v.Eq.Args[1].String() + " has reached"
	case v.Kind == system.Stock && v.Next.Op == expr.Name:
		return "does not change"
	case v.Kind == system.Stock && len(d.Inflows)+len(d.Outflows) > 0 && d.Def.Rate.Tree == nil:
		return b.stepChange(v)
	case v.Kind == system.Stock:
		return v.Next.String()
	case b.isNumber(v):
		return "a number on the Setup sheet"
	case b.graphOf(v):
		return "graph of " + b.written(v)
	}
	return b.written(v)
}

// written gives an equation as the file has it, with spaces in its names and around its sums. An element
// shows its array's if its own is long, as a sum over many elements is.
func (b *book) written(v *system.Var) string {
	const long = 200
	text, d := b.model.Equation(v), b.model.Details[v.Slot]
	isForeign := func(n *expr.Node) bool {
		return n.Op == expr.Name && n.Slot != system.None && b.model.Details[n.Slot].Def != nil && b.model.Details[n.Slot].Def.Module != d.Def.Module
	}
	switch {
	case v.Implied:
	case len(text) > long && d.Def.Written != nil:
		text = cmp.Or(d.Def.Written.Eq.Text, text)
	case d.Written != nil && d.Written.Has(isForeign): // the file may call that by a name that only its module knows
		text = d.Written.String()
	}
	return message.OneLine(operands.ReplaceAllStringFunc(text, func(match string) string {
		operand := strings.TrimRight(match, "+- ")
		if sign := strings.TrimSpace(match[len(operand):]); sign != "" && !slices.Contains([]string{"IF", "THEN", "ELSE"}, strings.ToUpper(operand)) {
			match = operand + " " + sign + " "
		}
		if name := b.bareNames[draft.Key(operand)]; name != "" && strings.Contains(operand, "_") {
			return name + match[len(operand):]
		}
		return match
	}))
}

// bareNames gives the variables' by their keys, without modules or subscripts.
func bareNames(m *plain.Model) map[string]string {
	names := map[string]string{}
	for _, def := range m.Scalars.Defs {
		name := cmp.Or(def.Array, def.Name)
		name = name[strings.LastIndex(name, ".")+1:]
		names[draft.Key(name)] = name
	}
	return names
}

// operands matches the end of each, with any plus or minus that follows it.
var operands = regexp.MustCompile(`("(\\.|[^"\\])*"|\[[^]]*]|\d[\d.]*[eE][-+]\d+|[\pL\pN_]+|\))( *[-+])?`)

// stepChange gives what a stock gains in a step, as in "+ DT * (births - deaths)".
func (b *book) stepChange(stock *system.Var) string {
	var text strings.Builder
	for _, slot := range b.model.Details[stock.Slot].Inflows {
		text.WriteString(" + " + b.model.Vars[slot].Name)
	}
	for _, slot := range b.model.Details[stock.Slot].Outflows {
		text.WriteString(" - " + b.model.Vars[slot].Name)
	}
	if d := b.model.Details[stock.Slot]; len(d.Inflows)+len(d.Outflows) == 1 {
		return text.String()[1:3] + "DT * " + text.String()[3:]
	}
	return "+ DT * (" + strings.TrimSpace(strings.TrimPrefix(text.String(), " + ")) + ")"
}

// equation gives the whole of a variable's equation after its name, with the
// limits that the formula adds to it.
func (b *book) equation(v *system.Var) string {
	text, d := b.shortEquation(v), b.model.Details[v.Slot]
	switch {
	case v.Kind == system.Constant:
		return "a constant, on the Setup sheet"
	case v.Kind == system.Stock && len(d.Inflows)+len(d.Outflows) > 0 && d.Def.Rate.Tree == nil:
		if text = "its last value " + text; b.model.Clock.Method != draft.Euler {
			text += ", averaged over the stages of the step"
		}
	case v.Kind == system.Stock && v.Next.Op == expr.Name:
		return message.OneLine(b.model.Equation(v)) + " at the start, and no flow changes it"
	}
	if limits := b.limits(v); limits != nil {
		text += ", " + message.List(limits, "and")
	}
	return text
}

// isNumber reports whether Setup has the number that stands for a flow's
// equation, or for a stock's initial one.
func (b *book) isNumber(v *system.Var) bool {
	input := b.model.Details[v.Slot].Input
	return input != system.None && b.model.Vars[input].Kind == system.Constant
}

func (b *book) limits(v *system.Var) (limits []string) {
	if v.Min == 0 {
		limits = append(limits, "never below 0")
	}
	for _, stock := range b.limitingStocks(v) {
		limits = append(limits, "taking no more than "+stock+" has")
	}
	return limits
}

// limitingStocks names the non-negative stocks that a flow can drain.
func (b *book) limitingStocks(v *system.Var) (names []string) {
	for _, stock := range []int{v.From, v.To} {
		if stock != system.None && b.model.Vars[stock].Min == 0 && (stock == v.From || v.Min != 0) {
			names = append(names, b.model.Vars[stock].Name)
		}
	}
	return names
}

// withValues gives a variable's equation with the values of the picked time in
// place of its names, and then its result.
func (p *picked) withValues(v *system.Var) parts.Text {
	result := parts.Words("= ").Then(p.Text(v.Slot), parts.Words(strings.TrimRight(" "+p.units(v), " ")))
	if v.Kind == system.Constant {
		return result
	}
	// The lowered equation shows the limits too, but not what a function such as SMTH1 is.
	eq, note := v.Eq, ""
	isFunction := func(n *expr.Node) bool { return n.Op == expr.Call || n.Op == expr.Int || n.Op == expr.Mod }
	if written := p.model.Details[v.Slot].Written; written != nil && (written.Has(isFunction) || p.graphOf(v)) {
		if eq = written; p.graphOf(v) {
			eq = &expr.Node{Op: expr.Call, Name: "graph", Args: []*expr.Node{written}}
		}
		if v.Kind != system.Stock && p.limits(v) != nil {
			note = ", within its limits,"
		}
	}
	now := result
	if eq.Op != expr.Name && eq.Op != expr.Number {
		now = p.fill(eq, p.Text).Then(parts.Words(note+" "), result)
	}
	if v.Kind != system.Stock || v.Next.Op == expr.Name {
		return now
	}
	return parts.First(
		parts.Case{When: p.row.Abs() + "=1", Holds: p.step == 0, Say: now.Then(parts.Words(", its initial value"))},
		parts.Case{Say: p.fill(v.Next, p.textBefore).Then(parts.Words(" "), result)})
}

// fill writes as much of an equation as the Viewer has room for.
func (p *picked) fill(eq *expr.Node, text func(slot int) parts.Text) parts.Text {
	const perValue, forResult = 8, 35
	out, used := parts.Words("= "), 0
	valued := explain.Valued(p.model, eq)
	for _, piece := range eq.Pieces() {
		next := parts.Words(piece.Text)
		if valued[piece.Leaf] {
			next, used = text(piece.Leaf.Slot), used+perValue
			if piece.Tight {
				cell := next.Operand()
				next = parts.First(parts.Case{When: "LEFT(" + cell + `)="-"`, Holds: strings.HasPrefix(next.Value, "-"),
					Say: parts.Words("(").Then(next, parts.Words(")"))}, parts.Case{Say: next})
			}
		} else {
			used += utf8.RuneCountInString(piece.Text)
		}
		if used > p.room.width*p.room.lines-forResult {
			return out.Then(parts.Words("…"))
		}
		out = out.Then(next)
	}
	return out
}
