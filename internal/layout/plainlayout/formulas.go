package plainlayout

import (
	"fmt"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// FirstFilled is the step from which each formula is that of the row above, filled down.
const FirstFilled = 2

// Formula gives a variable's formula at a step, without its =. It is empty for
// a variable that has no column.
func (l *Layout) Formula(slot, step int) string {
	switch v := l.Split.Vars[slot]; {
	case l.cols[slot] == 0:
		return ""
	case slot == plain.Step:
		return "ROW()-ROW(" + l.Cell(plain.Time, -1).Abs() + ")-1"
	case v.Kind == system.Stock && step > 0:
		byAddress := *l // no name can stand for the row above
		byAddress.rowNames = nil
		return byAddress.write(v.Next, step-1)
	default:
		return l.write(v.Eq, step)
	}
}

// write gives an equation that reads the row of a step.
func (l *Layout) write(eq *expr.Node, step int) string {
	if step == 0 {
		eq = plain.AtStart(eq)
	}
	return expr.Formula(eq, func(n *expr.Node) string {
		switch {
		case n.Op == expr.Call && n.Name == plain.Point:
			return fmt.Sprintf("IFERROR(MATCH(%s,%s,1),1)", l.write(n.Args[1], step), l.graphs[n.Args[0].Slot].X)
		case n.Op == expr.Call && n.Name == plain.Lookup && len(n.Args) == 3:
			return l.fromPoint(n.Args[0].Slot, l.operand(n.Args[1], step), l.write(n.Args[2], step))
		case n.Op == expr.Call && n.Name == plain.Lookup:
			return l.LookUp(n.Args[0].Slot, l.operand(n.Args[1], step))
		case n.Op == expr.Call:
			return l.earlier(n, step)
		case l.cols[n.Slot] > 0:
			return l.sameRow(n.Slot, step)
		}
		return l.names[n.Slot]
	})
}

func (l *Layout) sameRow(slot, step int) string {
	if name := l.rowNames[slot]; name != "" && l.prefix == "" {
		return name
	}
	return l.prefix + l.Cell(slot, step).String()
}

// operand is write for a part that stands beside an operator.
func (l *Layout) operand(eq *expr.Node, step int) string {
	if expr.Add <= eq.Op && eq.Op <= expr.Pow {
		return "(" + l.write(eq, step) + ")"
	}
	return l.write(eq, step)
}

// earlier reads only the rows above, so that it can stand in a feedback loop.
// Its range starts at the header, because Gnumeric's INDEX refuses a single cell.
func (l *Layout) earlier(call *expr.Node, step int) string {
	slot, steps := call.Args[0].Slot, call.Args[1]
	above := l.prefix + l.Cell(slot, step-1).String()
	if l.cols[slot] == 0 {
		above = l.names[slot]
	}
	if steps.Op == expr.Number && steps.Value == 1 {
		return above
	}
	now, back := l.sameRow(plain.Step, step), l.operand(steps, step)
	if l.cols[slot] > 0 {
		above = fmt.Sprintf("INDEX(%s%s:%s,%s-%s+2)", l.prefix, l.Cell(slot, -1).FixRow(), l.Cell(slot, step-1), now, back)
	}
	return fmt.Sprintf("IF(%s>%s,%s,%s)", back, now, l.write(call.Args[2], step), above)
}

// LookUp gives the formula for a Table's value at x, which must need no brackets.
// It goes on from the last point that x has reached, along that point's slope.
func (l *Layout) LookUp(table int, x string) string {
	g, names := l.model.Details[table].Graph, l.graphs[table]
	if len(g.X) == 1 {
		return names.Y
	}
	first := "INDEX(" + names.X + ",1)"
	if g.Kind == draft.Forward {
		return fmt.Sprintf("INDEX(%s,IF(%s<%s,1,MIN(%d,MATCH(%[2]s,%[5]s,1)+IF(%[2]s>LOOKUP(%[2]s,%[5]s),1,0))))", names.Y, x, first, len(g.X), names.X)
	}
	before, from := "INDEX("+names.Y+",1)", fmt.Sprintf("LOOKUP(%s,%s,%s)", x, names.X, names.Y)
	if g.Kind != draft.Discrete {
		from += fmt.Sprintf("+(%s-LOOKUP(%[1]s,%s))*LOOKUP(%[1]s,%[2]s,%s)", x, names.X, names.Slope)
	}
	if g.Kind == draft.Extrapolate {
		before += fmt.Sprintf("+(%s-%s)*INDEX(%s,1)", x, first, names.Slope)
	}
	return fmt.Sprintf("IF(%s<%s,%s,%s)", x, first, before, from)
}

// fromPoint is LookUp for an x whose point has a column.
func (l *Layout) fromPoint(table int, x, point string) string {
	names := l.graphs[table]
	y, beyond := fmt.Sprintf("INDEX(%s,%s)", names.Y, point), fmt.Sprintf("%s-INDEX(%s,%s)", x, names.X, point)
	switch l.model.Details[table].Graph.Kind {
	case draft.Discrete:
		return y
	case draft.Extrapolate:
		return fmt.Sprintf("(%s+(%s)*INDEX(%s,%s))", y, beyond, names.Slope, point)
	}
	return fmt.Sprintf("(%s+MAX(0,%s)*INDEX(%s,%s))", y, beyond, names.Slope, point)
}

// AtStart gives the formula, for any sheet, of an equation's value at step 0.
func (l *Layout) AtStart(eq *expr.Node) string {
	elsewhere := *l
	elsewhere.prefix = l.Sheet + "!"
	return elsewhere.write(eq, 0)
}

// Operand gives the formula, for any sheet, of an equation's value at a step. It needs no brackets.
func (l *Layout) Operand(eq *expr.Node, step int) string {
	elsewhere := *l
	elsewhere.prefix = l.Sheet + "!"
	if step == 0 {
		eq = plain.AtStart(eq)
	}
	return elsewhere.operand(eq, step)
}
