package loops

import (
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Term is one number that is worked out for each step. It is a tree, so that a
// workbook can print what this package calculates. The tree reads the model at
// the start of the step, and has two more Calls than the model's own.
type Term struct {
	Title string
	Eq    *expr.Node
}

// The Calls of a Term.
const (
	// Next(x) is the value of a Name or a call of plain.Earlier at the end of the step.
	Next = "NEXT"
	// Value() is that of the term whose index is its Slot.
	Value = "VALUE"
)

// A change of no more than this part of a value is rounding, and counts as none.
// A stock is taken to rest sooner, so that all the loops through it fall silent
// together, and the last to be heard is not taken for a leader.
const (
	rounding = 1e-13
	resting  = 1e-10
)

// Tie is how near two sizes must be to count as equal, so that rounding does not choose between them.
const Tie = 0.00005

var zero = expr.Num(0)

func abs(x *expr.Node) *expr.Node          { return expr.Apply(expr.Abs, x) }
func minus(a, b *expr.Node) *expr.Node     { return expr.Apply(expr.Sub, a, b) }
func times(a, b *expr.Node) *expr.Node     { return expr.Apply(expr.Mul, a, b) }
func over(a, b *expr.Node) *expr.Node      { return expr.Apply(expr.Div, a, b) }
func isZero(x *expr.Node) *expr.Node       { return expr.Apply(expr.Eq, x, zero) }
func unless(test, x *expr.Node) *expr.Node { return expr.Apply(expr.If, test, zero, x) }

func next(x *expr.Node) *expr.Node {
	return &expr.Node{Op: expr.Call, Name: Next, Args: []*expr.Node{x}}
}

func sumOfSizes(terms []*expr.Node) *expr.Node {
	sum := abs(terms[0])
	for _, term := range terms[1:] {
		sum = expr.Apply(expr.Add, sum, abs(term))
	}
	return sum
}

// change gives after - before, or 0 if that is no more than a part of size.
func change(after, before, size *expr.Node, part float64) *expr.Node {
	difference := minus(after, before)
	return unless(expr.Apply(expr.Le, abs(difference), times(expr.Num(part), size)), difference)
}

func isEarlier(n *expr.Node) bool { return n.Op == expr.Call && n.Name == plain.Earlier }

// inputs lists what an equation reads: each variable once, and each delayed value.
func (s *scorer) inputs(eq *expr.Node) (found []*expr.Node) {
	named := map[int]bool{}
	var visit func(n *expr.Node)
	visit = func(n *expr.Node) {
		switch {
		case n.Op == expr.Name && s.still != nil && s.still[n.Slot]:
		case n.Op == expr.Name && !named[n.Slot]:
			named[n.Slot] = true
			found = append(found, n)
		case n.Op == expr.Call && n.Name == plain.Lookup:
			visit(n.Args[1])
		case !isEarlier(n):
			for _, arg := range n.Args {
				visit(arg)
			}
		case !slices.Contains(found, n):
			found = append(found, n)
		}
	}
	if eq != nil {
		visit(eq)
	}
	return found
}

// sourceOf gives the slot of the variable behind an input.
func sourceOf(input *expr.Node) int {
	if isEarlier(input) {
		return input.Args[0].Slot
	}
	return input.Slot
}

// replace gives an equation with one input replaced.
func replace(eq, input, with *expr.Node) *expr.Node {
	switch {
	case eq == input, eq.Op == expr.Name && input.Op == expr.Name && eq.Slot == input.Slot:
		return with
	case isEarlier(eq):
		return eq
	}
	return eq.Map(func(arg *expr.Node) *expr.Node { return replace(arg, input, with) })
}

// atEnd gives an equation at the end of the step.
func (s *scorer) atEnd(eq *expr.Node) *expr.Node {
	if isEarlier(eq) || eq.Op == expr.Name && s.moves[eq.Slot] {
		return next(eq)
	}
	return eq.Map(s.atEnd)
}

// add makes a term, and gives the tree that reads it.
func (s *scorer) add(title string, eq *expr.Node) *expr.Node {
	s.terms = append(s.terms, Term{title, eq})
	s.work += eq.Size()
	return &expr.Node{Op: expr.Call, Name: Value, Slot: len(s.terms) - 1}
}

// changeIn gives an input's change over the step.
func (s *scorer) changeIn(input *expr.Node) *expr.Node {
	v := s.model.Vars[sourceOf(input)]
	if isEarlier(input) {
		return s.add("change in the delayed "+v.Name, change(next(input), input, abs(input), rounding))
	}
	if s.changes[v.Slot] == nil {
		part := rounding
		if v.Kind == system.Stock {
			part = resting
		}
		s.changes[v.Slot] = s.add("change in "+v.Name, change(next(input), input, abs(input), part))
	}
	return s.changes[v.Slot]
}

// effect is what the inputs of a variable act on: its value, or a stock's net flow.
type effect struct {
	*plain.Detail
	name                     string
	eq, before, size, change *expr.Node
}

func (s *scorer) effectOn(v *system.Var) effect {
	e := effect{Detail: &s.model.Details[v.Slot], name: v.Name, eq: s.equation(v), before: v.Ref(), size: abs(v.Ref()), change: expr.Num(1)}
	switch {
	case v.Kind == system.Stock:
		// A net flow has the rounding of its flows, however small it is itself.
		var flows []*expr.Node
		for _, term := range e.eq.Terms() {
			flows = append(flows, term.Node)
		}
		e.before, e.size = e.eq, sumOfSizes(flows)
		e.change = s.add("change in the net flow of "+v.Name, change(s.atEnd(e.eq), e.before, e.size, rounding))
	case e.Mixed != nil:
		e.before, e.size = e.eq, abs(e.eq)
		e.change = s.add("change in "+v.Name+", if mixed", change(s.atEnd(e.eq), e.before, e.size, rounding))
	case s.moves[v.Slot]:
		e.change = s.changeIn(v.Ref())
	}
	return e
}

// scoreOf gives a link's score. If p is what the input's change alone would do
// to the effect, that is |p / the effect's change|, with the sign of p / the
// input's change.
func (s *scorer) scoreOf(input *expr.Node, e effect) *expr.Node {
	title := s.model.Vars[sourceOf(input)].Name + " → " + e.name
	if !isEarlier(input) && !s.moves[input.Slot] {
		// A constant is in no loop, and is nudged only for the sign of its link.
		// It goes both ways, or else any nudge would turn off IF switch = 1.
		nudge := times(expr.Num(1e-6), expr.Apply(expr.If, input, abs(input), expr.Num(1)))
		up := replace(e.eq, input, expr.Apply(expr.Add, input, nudge))
		down := replace(e.eq, input, minus(input, nudge))
		return s.add(title, change(up, down, e.size, rounding))
	}
	moved := s.changeIn(input)
	alone := change(replace(e.eq, input, next(input)), e.before, e.size, rounding)
	score := times(over(alone, abs(e.change)), over(moved, abs(moved)))
	return s.add(title, unless(expr.Apply(expr.Or, isZero(moved), isZero(e.change)), score))
}

// stronger gives whichever of two scores is the larger in size, or the first in a tie.
func stronger(a, b *expr.Node) *expr.Node {
	return expr.Apply(expr.If, expr.Apply(expr.Gt, abs(b), times(abs(a), expr.Num(1+Tie))), b, a)
}

// addShares makes the terms of a group of loops, and gives the indexes of their
// total and of their shares. A loop's score is the product of its links'.
func (s *scorer) addShares(cycles []cycle) (total int, shares []int) {
	var scores []*expr.Node
	for _, c := range cycles {
		product := c[0].score
		for _, l := range c[1:] {
			product = times(product, l.score)
		}
		scores = append(scores, s.add("score of "+s.key(c), product))
	}
	sum := s.add("sum of the sizes of the scores", sumOfSizes(scores))
	for _, score := range scores {
		shares = append(shares, s.add("share", unless(isZero(sum), over(score, sum))).Slot)
	}
	return sum.Slot, shares
}
