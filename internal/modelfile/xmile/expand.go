package xmile

import (
	"fmt"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// scope is the function.Target for the equations of one variable that is being restated.
type scope struct {
	*restated
	in   function.Scope
	self *draft.Def // nil outside any variable
	// written is the definition in the file that self is, or serves.
	written *draft.Def
	// hoistsDraws gives each random draw a variable, in the order of the draws,
	// since writing out a macro could repeat one or move it.
	hoistsDraws bool
}

// The model has been built, so its equations are sound and within the limits.

func (s *scope) Spend(_, _ int) bool { return s.err == nil }

func (s *scope) Fail(_ int, err error) {
	if s.err == nil {
		s.err = fmt.Errorf("%s: %w", s.self.Name, err)
	}
}

func (s *scope) Builtin(key string) *expr.Node {
	switch {
	case key == "SELF":
		return expr.Named(s.self.Name)
	case key == "STOPTIME" && stopTime(s.model.Clock) != s.model.Clock.Stop:
		return expr.Num(s.model.Clock.Stop)
	case key == "NAN", slices.Contains(builtinNames, key):
		return s.builtin(key)
	}
	return nil
}

func (s *scope) builtin(key string) *expr.Node {
	s.builtins[key] = true
	return expr.Named(key)
}

func (s *scope) Graph(n *expr.Node) (graph *expr.Node, hasValue bool) {
	if def := s.byName[n.Name]; n.Op == expr.Name && def != nil && def.Graph != nil {
		return n, true
	}
	return nil, true
}

func (s *scope) Meaning(f *function.Function) *draft.Macro {
	if isStellas(f, "STEP") || isStellas(f, "DELAY") {
		return nil
	}
	return f.MeaningInXMILE()
}

// Apply spells out the arguments whose defaults programs disagree on, and puts
// in what the model has settled.
func (s *scope) Apply(in function.Scope, f *function.Function, args []*expr.Node) (*expr.Node, error) {
	switch clock := s.model.Clock; {
	case f.Name == function.SaveInterval && clock.Every > clock.DT:
		return expr.Num(clock.Every), nil
	case f.Name == function.SaveInterval:
		return s.builtin("DT"), nil
	case f.Name == function.Stages, f.Name == function.Steady:
		return s.answer(site{s.written, in.Site()}, args[0]), nil
	case len(args) == 0:
		return s.builtin(f.Name), nil
	case f.Name == "PULSE" && len(args) == 1:
		args = append(args, s.builtin("STARTTIME"), expr.Num(0))
	case f.Name == "RAMP" && len(args) == 1:
		args = append(args, s.builtin("STARTTIME"))
	case f.Name == "PULSE" && len(args) == 2, f.Name == "PREVIOUS" && len(args) == 1:
		args = append(args, expr.Num(0))
	case f.Name == "STEP":
		return s.step(f, args[0], args[1]), nil
	case isStellas(f, "DELAY"):
		return s.stellasDelay(args), nil
	case f.Name == "DELAY":
		return s.delay(in, args)
	case f.Name == function.Held && s.isSteady(args[0]):
		return args[0], nil
	case f.Name == function.Held && args[0].Op == expr.Name && args[0].Name == "TIME":
		return function.Call("PREVIOUS", expr.Apply(expr.Add, args[0], s.builtin("DT")), s.builtin("STARTTIME")), nil
	case f.Name == function.Held:
		return nil, errHeld
	}
	call := function.Call(f.Name, args...)
	if s.hoistsDraws && f.Draws {
		return s.helper(system.Auxiliary, "draw", call), nil
	}
	return call, nil
}

// answer gives the next of the answers that the model has for a call. An
// order that is a constant stays one, unless the model has lowered it.
func (s *scope) answer(at site, arg *expr.Node) *expr.Node {
	if len(s.questions[at]) == 0 { // the call is in a branch that is never taken
		return expr.Num(1)
	}
	q := s.questions[at][0]
	s.questions[at] = s.questions[at][1:]
	if def := s.byName[arg.Name]; q.Topic == plain.Stages && arg.Op == expr.Name && def != nil && def.Graph == nil {
		if own, isNumber := expr.Literal(def.Eq.Tree); isNumber && own == q.Value {
			return arg
		}
	}
	return expr.Num(q.Value)
}

// Operate gives a long sum of names one variable for all who use it. Each
// element of an array may divide by its SUM, and would otherwise need a
// connector from every other element.
func (s *scope) Operate(in function.Scope, n *expr.Node) *expr.Node {
	switch n.Op {
	case expr.Add:
		return n
	case expr.Mod:
		return s.modulo(in, n.Args[0], n.Args[1])
	}
	const longSum = 40 // terms
	isOther := func(n *expr.Node) bool { return n.Op != expr.Add && (n.Op != expr.Name || n.Name == s.self.Name) }
	return n.Map(func(arg *expr.Node) *expr.Node {
		if arg.Op != expr.Add || arg.Has(isOther) || arg.Size() < longSum {
			return arg
		}
		text := spell(arg, s.self).String()
		if s.sums[text] == nil {
			s.sums[text] = s.helper(system.Auxiliary, "sum", arg)
		}
		return s.sums[text]
	})
}

func (s *scope) Share(_ function.Scope, arg *expr.Node) *expr.Node {
	const longest = 200 // terms that a macro may repeat
	if arg.Size() > longest {
		return s.helper(system.Auxiliary, "part", arg)
	}
	return arg
}
