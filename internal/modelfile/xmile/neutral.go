package xmile

import (
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Stella and the standard disagree on STEP, DELAY, MOD and the length of a run.
// This file writes each in a form on which they agree, and leaves it as it is
// where that makes no difference.

var errHeld = message.Errorf("XMILE cannot hold a value through the stages of Runge-Kutta; export it with %s", message.Method.Is("euler"))

func isStellas(f *function.Function, name string) bool {
	return f.Name == name && f == function.Find(draft.FromStella, name)
}

// step moves a start that lies between two steps to the one that it takes.
func (s *scope) step(f *function.Function, height, start *expr.Node) *expr.Node {
	clock := s.model.Clock
	if steps := (s.steadyValue(start) - clock.Start) / clock.DT; math.Abs(steps-math.Round(steps)) < 1e-9 {
		return function.Call("STEP", height, start)
	}
	up := 0.500001
	if isStellas(f, "STEP") {
		up = 0.999
	}
	first := s.builtin("STARTTIME")
	return function.Call("STEP", height, expr.Apply(expr.Add, first, s.wholeSteps(expr.Apply(expr.Sub, start, first), up)))
}

// wholeSteps rounds a span of time down to whole steps, after adding a share of one.
func (s *scope) wholeSteps(span *expr.Node, share float64) *expr.Node {
	steps := expr.Apply(expr.Add, expr.Apply(expr.Div, span, s.builtin("DT")), expr.Num(share))
	return expr.Apply(expr.Mul, s.builtin("DT"), expr.Apply(expr.Int, steps))
}

// stellasDelay spells out that Stella's DELAY reads its time only once, and always waits a step.
func (s *scope) stellasDelay(args []*expr.Node) *expr.Node {
	if isLongEnough := s.steadyValue(args[1]) >= s.model.Clock.DT; !isLongEnough {
		args[1] = function.Call(function.Init, expr.Apply(expr.Max, s.builtin("DT"), args[1]))
	}
	return function.Call("DELAY", args...)
}

// delay writes our own DELAY, which follows a time that changes, and may wait no step at all.
func (s *scope) delay(in function.Scope, args []*expr.Node) (*expr.Node, error) {
	input, duration, initial := args[0], args[1], args[0]
	if len(args) > 2 {
		initial = args[2]
	}
	isKnownToWait := s.steadyValue(duration) >= s.model.Clock.DT/2
	switch {
	case s.isSteady(duration) && s.passesAtOnce[s.written] && !isKnownToWait:
		isShort := expr.Apply(expr.Lt, duration, expr.Apply(expr.Div, s.builtin("DT"), expr.Num(2)))
		hasBegun := expr.Apply(expr.Gt, function.Call("PREVIOUS", expr.Num(1), expr.Num(0)), expr.Num(0))
		return expr.Apply(expr.If, expr.Apply(expr.And, isShort, hasBegun), input, function.Call("DELAY", args...)), nil
	case s.isSteady(duration):
		return function.Call("DELAY", args...), nil
	case s.model.Clock.Method != draft.Euler:
		return nil, errHeld
	}
	if input.Op != expr.Name {
		input = s.helper(system.Auxiliary, "input", input)
	}
	wait := expr.Apply(expr.Max, s.builtin("DT"), s.wholeSteps(s.Share(in, duration), 0.5))
	then := expr.Apply(expr.Sub, s.builtin("TIME"), wait)
	isEarly := expr.Apply(expr.Lt, expr.Apply(expr.Add, then, expr.Apply(expr.Div, s.builtin("DT"), expr.Num(2))), s.builtin("STARTTIME"))
	return expr.Apply(expr.If, isEarly, function.Call(function.Init, initial), function.Call("HISTORY", input, then)), nil
}

// modulo gives the result the sign of the divisor, where Stella's has that of the number divided.
func (s *scope) modulo(in function.Scope, a, b *expr.Node) *expr.Node {
	mod := expr.Apply(expr.Mod, a, b)
	if in.IsUnsigned(a) && in.IsUnsigned(b) {
		return mod
	}
	b = s.Share(in, b)
	mod = expr.Apply(expr.Mod, s.Share(in, a), b)
	hasOtherSign := expr.Apply(expr.Lt, expr.Apply(expr.Mul, mod, b), expr.Num(0))
	return expr.Apply(expr.If, hasOtherSign, expr.Apply(expr.Add, mod, b), mod)
}

// stopTime is the model's, or its last time where programs round the length of the run differently.
func stopTime(c draft.Clock) float64 {
	other := c
	if other.ToNearest = !c.ToNearest; other.Steps() == c.Steps() {
		return c.Stop
	}
	return c.Time(c.Steps())
}

// isSteady reports whether a restated tree is sure to keep one value through the run.
func (r *restated) isSteady(n *expr.Node) bool {
	switch {
	case n.Op == expr.Name:
		v := r.modelVar(n.Name)
		return n.Name == "PI" || v != nil && r.model.IsSteady(v.Ref())
	case n.Op == expr.Call && n.Name == function.Init:
		return true
	case n.Op == expr.Call && n.Name != function.Lookup && n.Name != "SAFEDIV":
		return false
	}
	return !slices.ContainsFunc(n.Args, func(arg *expr.Node) bool { return !r.isSteady(arg) })
}

// steadyValue gives the value of such a tree, if it is plain arithmetic, and otherwise NaN.
func (r *restated) steadyValue(n *expr.Node) float64 {
	var withValues func(n *expr.Node) *expr.Node
	withValues = func(n *expr.Node) *expr.Node {
		if v := r.modelVar(n.Name); n.Op == expr.Name && v != nil {
			return expr.Num(r.start.Values[v.Slot])
		}
		return n.Map(withValues)
	}
	if value, isNumber := expr.Literal(withValues(n)); isNumber && r.isSteady(n) {
		return value
	}
	return math.NaN()
}

// modelVar gives the model's variable for a restated name, or nil if only this file has it.
func (r *restated) modelVar(name string) *system.Var {
	if slot, isBuiltin := map[string]int{"DT": plain.DT, "STARTTIME": plain.Start, "STOPTIME": plain.Stop}[name]; isBuiltin {
		return r.model.Vars[slot]
	}
	return r.vars[name]
}
