package plain

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// scope is the function.Target for the equations of one variable.
type scope struct {
	*builder
	in   function.Scope
	self *system.Var // nil outside any variable
	// def and eq are the file's definition and equation that errors name.
	def *draft.Def
	eq  draft.Equation
}

func (b *builder) newScope(in function.Scope, self *system.Var, def *draft.Def) *scope {
	s := &scope{builder: b, in: in, self: self, def: def}
	s.in.Target = s
	return s
}

// value lowers an equation.
func (s *scope) value(eq draft.Equation) *expr.Node {
	if s.in.Outer == nil {
		s.eq = eq
	}
	return s.in.Value(eq.Tree)
}

// written gives a tree unchanged, but for the slots and spelling of its names.
func (s *scope) written(n *expr.Node) *expr.Node {
	if n.Op != expr.Name {
		return n.Map(s.written)
	}
	if ref := s.in.Lookup(n.Name); ref != nil && ref.Op == expr.Name {
		return new(*ref)
	}
	return &expr.Node{Op: expr.Name, Name: n.Name, Slot: system.None}
}

func (s *scope) Fail(pos int, err error) {
	if s.err == nil {
		s.err = s.errorAt(s.def, s.eq, pos, err)
	}
}

func (s *scope) Spend(terms, toCome int) bool {
	s.terms += terms
	return s.afford(s.def, usage{terms: toCome})
}

func (s *scope) Builtin(key string) *expr.Node {
	switch key {
	case "TIME":
		return s.ref(Time)
	case "DT":
		return s.ref(DT)
	case "STARTTIME":
		return s.ref(Start)
	case "STOPTIME":
		s.readsStop = true
		return s.ref(Stop)
	case "SELF":
		return s.self.Ref()
	case "PI":
		return expr.Num(math.Pi)
	}
	return nil
}

func (s *scope) Graph(n *expr.Node) (graph *expr.Node, hasValue bool) {
	if n.Op != expr.Name {
		return nil, true
	}
	if input := s.Details[n.Slot].Input; input != system.None && s.Vars[input].Kind == system.Table {
		graph = s.ref(input)
	}
	return graph, s.Vars[n.Slot].Kind != system.Table
}

func (s *scope) Meaning(f *function.Function) *draft.Macro { return f.Meaning() }

func (s *scope) Apply(in function.Scope, f *function.Function, args []*expr.Node) (*expr.Node, error) {
	switch f.Name {
	case function.Lookup:
		return s.lookUp(in, args[0], args[1]), nil
	case function.Init:
		return s.initial(args[0]), nil
	case function.Earlier:
		return s.earlier(args[0], args[1], args[2]), nil
	case function.Held:
		return s.held(args[0]), nil
	case function.Named:
		return s.named("part", args[0]), nil
	case function.Draw:
		return s.draw(), nil
	case function.Pipeline:
		return s.pipeline(args[0], args[1], args[2]), nil
	case function.SmoothChain:
		return s.smooth(args[0], args[1], args[2], args[3], s.isHeld(args)), nil
	case function.DelayChain:
		return s.materialDelay(args[0], args[1], args[2], args[3], s.isHeld(args)), nil
	case function.Stages:
		return s.stages(in.Site(), args[0], args[1]), nil
	case function.Steady:
		return s.steady(in.Site(), args[0]), nil
	case function.Unchanging:
		s.mustBeSteady(args[0], fmt.Errorf("%s is read only with a delay time that does not change", strings.ToUpper(in.Outer.Name)))
		return args[0], nil
	case function.SaveInterval:
		return s.saveInterval(), nil
	}
	if f.Reduces != "" { // Unroll leaves only those of a conveyor
		return s.ofSlats(f.Name, args[0].Slot), nil
	}
	return nil, fmt.Errorf("%s must be the whole right side of its equation", f.Name)
}

// Operate rewrites the operations on which spreadsheets and doubles disagree.
// INT and MOD must not depend on the 16th digit: INT(200 * 0.29) is 58, and not 57.
func (s *scope) Operate(in function.Scope, n *expr.Node) *expr.Node {
	floor := func(x *expr.Node) *expr.Node { return expr.Apply(expr.Int, expr.Apply(expr.Round, x, expr.Num(9))) }
	switch n.Op {
	case expr.Div:
		// 1 / (1 + k / x) is 0 where x is, as it is in arithmetic that has infinity.
		if term := s.unboundedTerm(n.Args[1], false); term != nil {
			s.Spend(term.Size(), 0)
			byZero := expr.Apply(expr.Eq, term.Args[1], expr.Num(0))
			infinite := expr.Apply(expr.And, byZero, expr.Apply(expr.Ne, term.Args[0], expr.Num(0)))
			zero := expr.Num(0)
			if n.Args[0].Has(canBeInfinite) && !s.Draft.Legacy { // if it is, the ratio has no value, and this fails
				s.Spend(n.Args[0].Size(), 0)
				zero = times(zero, n.Args[0])
			}
			return expr.Apply(expr.If, infinite, zero, n)
		}
	case expr.Int:
		return floor(n.Args[0])
	case expr.Mod:
		a, b := s.Share(in, n.Args[0]), s.Share(in, n.Args[1])
		divisor, isNumber := expr.Literal(b)
		if isNumber && divisor == math.Floor(divisor) && a.Op == expr.Name && a.Slot == Time {
			return n // the time is rounded already
		}
		s.Spend(a.Size()+b.Size(), 0)
		return expr.Apply(expr.Round, minus(a, times(b, floor(over(a, b)))), expr.Num(12))
	}
	return n
}

func canBeInfinite(n *expr.Node) bool {
	return n.Op == expr.Div || n.Op == expr.Pow || n.Op == expr.Ln || n.Op == expr.Log10
}

// unboundedTerm finds a term of a sum that divides by something that changes, or gives nil.
func (s *scope) unboundedTerm(n *expr.Node, inSum bool) *expr.Node {
	switch {
	case n.Op == expr.Add || n.Op == expr.Sub:
		return cmp.Or(s.unboundedTerm(n.Args[0], true), s.unboundedTerm(n.Args[1], true))
	case n.Op == expr.Div && inSum && !s.isConstant(n.Args[1]):
		return n
	}
	return nil
}

// lookUp gives x a variable where it can, since a formula repeats x many times.
func (s *scope) lookUp(in function.Scope, table, x *expr.Node) *expr.Node {
	if len(x.Args) > 0 && !in.Conditional {
		x = s.named("graph input", x)
	}
	return function.Call(Lookup, table, x)
}

// named gives a Name for n, adding a hidden auxiliary unless it is one already.
func (s *scope) named(role string, n *expr.Node) *expr.Node {
	if n.Op == expr.Name {
		return n
	}
	return s.imply(system.Auxiliary, s.self.Name+": "+role, s.self, n).Ref()
}

// Share gives n a variable if it is too long to be repeated. In a branch, that
// is left to split.
func (s *scope) Share(in function.Scope, n *expr.Node) *expr.Node {
	if !in.Conditional && measure(n).length > maxLength/4 {
		return s.named("part", n)
	}
	return n
}
