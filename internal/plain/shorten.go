package plain

import (
	"fmt"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Saved workbooks are read back through this file, so a change to what it does needs a new format of workbook.

const (
	// readable is about how many characters a spreadsheet's formula bar shows.
	readable = 180
	// Parts are added only while the model stays within these, so that it still fits a workbook.
	mostShortVars, mostPartValues = 16_000, 250_000
)

// Point is a Call that only a Shortened model has. Given a graph and an x, it is the last point that x
// has reached, counted from 1, and at least 1. A Lookup there may have it as a third argument.
const Point = "POINT"

// Shortened gives the model with hidden auxiliaries for the parts of each equation whose formula
// is too long to read. They take new slots, and every other variable keeps its values.
func (m *Model) Shortened() *Model {
	s := &shortener{Model: new(*m), parts: map[int][]int{}}
	s.Vars, s.Details = slices.Clone(m.Vars), slices.Clone(m.Details)
	room := min(mostShortVars-len(m.Vars), mostPartValues/(m.Clock.Steps()+1))
	for _, v := range m.Of(system.Flow, system.Auxiliary) {
		if len(s.Vars)-len(m.Vars) < room && s.length(v.Eq) > readable {
			s.whole = new(*v)
			s.whole.Eq = s.fit(v.Eq, false)
			s.Vars[v.Slot] = s.whole
		}
	}
	s.StartOrder, s.StepOrder = s.withParts(m.StartOrder), s.withParts(m.StepOrder)
	return s.Model
}

type shortener struct {
	*Model
	whole  *system.Var   // that is being shortened
	parts  map[int][]int // by its slot
	points int
}

func (s *shortener) withParts(order []int) (out []int) {
	for _, slot := range order {
		out = append(append(out, s.parts[slot]...), slot)
	}
	return out
}

// length guesses that of a formula.
func (s *shortener) length(n *expr.Node) (total int) {
	const address, operator, call = 4, 1, 6
	for _, arg := range n.Args {
		total += s.length(arg)
	}
	switch {
	case n.Op == expr.Number:
		return len(expr.Format(n.Value))
	case n.Op == expr.Name && s.Vars[n.Slot].Eq != nil && !s.Draft.ByName:
		return address
	case n.Op == expr.Name:
		return len(s.Vars[n.Slot].ID)
	case isCall(n, Lookup) && len(n.Args) == 2: // its formula repeats the arguments
		return 6*total + 10*call
	case isCall(n, Earlier) && n.Args[1].Op == expr.Number && n.Args[1].Value == 1: // the cell above
		return address
	case n.Op == expr.Call:
		return 3*total + 5*call
	case expr.Add <= n.Op && n.Op <= expr.Pow:
		return total + operator
	}
	return total + call
}

// fit moves out the longest parts of a tree. In a branch of an IF it moves only
// those that cannot fail, since a part is calculated at every step.
func (s *shortener) fit(n *expr.Node, inBranch bool) *expr.Node {
	isPlainSum := !slices.ContainsFunc(n.Terms(), func(t expr.Term) bool { return len(t.Args) > 0 })
	if s.length(n) <= readable || isPlainSum || isCall(n, Earlier) {
		return n
	}
	n = new(*n)
	n.Args = slices.Clone(n.Args)
	for i, arg := range n.Args {
		n.Args[i] = s.fit(arg, inBranch || n.Op == expr.If && i > 0)
	}
	canMove := func(i int) bool {
		isBranch := inBranch || n.Op == expr.If && i > 0
		return len(n.Args[i].Args) > 0 && (!isBranch || !n.Args[i].Has(mayFail))
	}
	for s.length(n) > readable {
		longest, most := -1, readable/8 // a shorter part would gain nothing
		for i, arg := range n.Args {
			if length := s.length(arg); canMove(i) && (length > most || isCall(n, Lookup)) {
				longest, most = i, length
			}
		}
		if longest < 0 {
			break
		}
		n.Args[longest] = s.add("part", n.Args[longest])
	}
	if isCall(n, Lookup) && len(n.Args[1].Args) == 0 && s.length(n) > readable {
		if g := s.Details[n.Args[0].Slot].Graph; len(g.X) > 1 && g.Kind != draft.Forward {
			n.Args = append(n.Args, s.add("point", &expr.Node{Op: expr.Call, Name: Point, Args: slices.Clone(n.Args)}))
		}
	}
	return n
}

func mayFail(n *expr.Node) bool {
	if n.Op == expr.Div {
		divisor := n.Args[1]
		return !(divisor.Op == expr.Number && divisor.Value != 0 || divisor.Op == expr.Name && divisor.Slot == DT)
	}
	safe := []expr.Op{expr.Number, expr.Name, expr.If, expr.Add, expr.Sub, expr.Mul, expr.Neg, expr.Min, expr.Max, expr.Abs}
	return !slices.Contains(safe, n.Op) && !n.Op.IsTruth() && !isCall(n, Lookup)
}

func (s *shortener) add(role string, eq *expr.Node) *expr.Node {
	served, number := s.Details[s.whole.Slot], len(s.parts[s.whole.Slot])+1
	s.Details = append(s.Details, Detail{Def: served.Def, Owner: served.Owner, Stage: served.Stage, Input: system.None})
	part := s.Add(&system.Var{
		Kind: system.Auxiliary, Name: fmt.Sprintf("%s: %s %d", s.whole.Name, role, number), ID: fmt.Sprintf("%s_%s_%d", s.whole.ID, role, number),
		Implied: true, Eq: eq, Min: math.Inf(-1), Max: math.Inf(1), From: system.None, To: system.None,
	})
	if isCall(eq, Point) { // a formula repeats its name
		s.points++
		part.ID = fmt.Sprint("point_", s.points)
	}
	s.parts[s.whole.Slot] = append(s.parts[s.whole.Slot], part.Slot)
	return part.Ref()
}
