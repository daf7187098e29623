package plain

import (
	"cmp"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Define adds the variables of the file, or of one call of a macro.
func (s *scope) Define(in function.Scope, defs []*draft.Def) {
	defs = withExits(defs)
	vars := make([]*system.Var, 0, len(defs))
	for _, def := range defs {
		if old := in.Names[draft.Key(def.Name)]; old != nil {
			s.fail(def, "the model has %s already; names ignore case, and a space is an underscore", old.Name)
		}
		if s.err != nil {
			return
		}
		v := s.declare(def)
		vars = append(vars, v)
		in.Names[draft.Key(def.Name)] = v.Ref()
	}
	// Numbers come first, since the order of a delay may read them.
	for i, def := range defs {
		s.addInput(vars[i], def)
	}
	in.Conditional = false
	for len(defs) > 0 && s.err == nil {
		count, before := alike(defs), s.used()
		for i, def := range defs[:count] {
			if i == sampleSize {
				s.affordRest(def, before, i, count-i)
			}
			if s.err == nil && vars[i].Kind != system.Table {
				inner := s.newScope(in, vars[i], cmp.Or(s.def, def))
				inner.eq = s.eq
				inner.define(vars[i], def)
			}
		}
		defs, vars = defs[count:], vars[count:]
	}
}

func (s *scope) declare(def *draft.Def) *system.Var {
	kind := def.Kind
	if kind == system.Constant {
		kind = system.Auxiliary
	}
	_, isLiteral := expr.Literal(def.Eq.Tree)
	isOneNumber, isShown := isLiteral && def.Graph == nil && def.Initial.Tree == nil, s.self == nil && !def.Hidden
	if kind == system.Auxiliary && isOneNumber && isShown {
		kind = system.Constant
	}
	if s.self != nil {
		return s.imply(kind, s.self.Name+": "+def.Name, s.self, nil)
	}
	v := s.add(kind, def.Name, Detail{Def: def, Owner: len(s.Vars)})
	v.Units, v.About, v.Implied = def.Units, def.About, def.Hidden
	return v
}

// addInput finds a place for the numbers of a definition that users may set.
func (s *scope) addInput(v *system.Var, def *draft.Def) {
	value, isNumber := expr.Literal(def.Eq.Tree)
	input := v
	switch {
	case def.Eq.Tree == nil && (v.Kind != system.Table || def.Graph == nil):
		s.fail(def, "it has no equation")
		return
	case def.Graph != nil:
		if err := def.Graph.Check(); err != nil {
			s.fail(def, "%w", err)
		}
		if v.Kind != system.Table {
			input = s.imply(system.Table, v.Name+" graph", v, nil)
		}
		s.Details[input.Slot].Graph = def.Graph
	case !isNumber || v.Implied || v.Kind == system.Auxiliary:
		return
	case v.Kind == system.Stock:
		input = s.imply(system.Constant, "initial "+v.Name, v, nil)
	case def.Leak != nil:
		input = s.imply(system.Constant, v.Name+" fraction", v, nil)
	case v.Kind == system.Flow:
		input = s.imply(system.Constant, v.Name+" value", v, nil)
	}
	s.Details[v.Slot].Input, input.Units, input.About = input.Slot, v.Units, v.About
	if def.Graph == nil {
		input.Values = []float64{value}
		if r := def.Range; r != nil {
			input.Min, input.Max = min(r.Min, value), max(r.Max, value)
		}
		if startsUnsigned(def) {
			input.Min = max(input.Min, min(0, value))
		}
	}
	// The file's own variables and their inputs have the same slots in every build.
	if old := s.previous; old.Vars != nil && s.self == nil {
		was := old.Vars[input.Slot]
		input.Values, input.Min, input.Max = was.Values, was.Min, was.Max
		s.Details[input.Slot].Graph = old.Details[input.Slot].Graph
	}
}

func startsUnsigned(def *draft.Def) bool {
	return def.Kind == system.Stock && (def.NonNegative || def.Conveyor != nil)
}

// define gives a variable its lowered equations.
func (s *scope) define(v *system.Var, def *draft.Def) {
	input := s.Details[v.Slot].Input
	if !v.Implied {
		s.Details[v.Slot].Written = s.written(def.Eq.Tree)
	}
	switch {
	case v.Kind == system.Constant:
		return
	case def.Graph != nil:
		v.Eq = s.lookUp(s.in, s.ref(input), s.value(def.Eq))
	case input != system.None:
		v.Eq = s.ref(input)
	default:
		v.Eq = s.value(def.Eq)
	}
	if def.Initial.Tree != nil {
		s.initials[v.Slot] = s.value(def.Initial)
	}
	if def.Leak != nil {
		s.leakOf[v.Slot] = def.Leak
	}
	if v.Kind == system.Stock {
		s.connect(v, def)
	} else if def.NonNegative {
		v.Min, v.Eq = 0, expr.Apply(expr.Max, expr.Num(0), v.Eq)
	}
}

// connect ties a stock to its flows.
func (s *scope) connect(stock *system.Var, def *draft.Def) {
	var rate *expr.Node
	var slots [2][]int
	for side, names := range [][]string{def.Inflows, def.Outflows} {
		for _, name := range names {
			ref := s.in.Value(expr.Named(name))
			isVariable := ref.Op == expr.Name && s.Vars[ref.Slot].Kind != system.Builtin
			if !isVariable && s.in.Outer != nil { // it is a macro's argument
				ref = s.imply(system.Flow, stock.Name+": "+name, stock, ref).Ref()
			} else if !isVariable {
				s.fail(s.def, "%s cannot be a flow", name)
				return
			}
			slots[side] = append(slots[side], ref.Slot)
			if flow := s.Vars[ref.Slot]; side == 0 {
				flow.To, rate = stock.Slot, plus(rate, ref)
			} else {
				flow.From, rate = stock.Slot, minus(rate, ref)
			}
		}
	}
	if def.Rate.Tree != nil {
		rate = plus(rate, s.value(def.Rate))
	}
	s.rates[stock.Slot], s.Details[stock.Slot].Inflows, s.Details[stock.Slot].Outflows = rate, slots[0], slots[1]
	if def.Conveyor != nil {
		s.addBelt(stock, def.Conveyor)
	} else if def.NonNegative {
		stock.Min, s.limited = 0, append(s.limited, stock.Slot)
	}
}

// plus and minus take a nil first operand as the start of a sum.
func plus(a, b *expr.Node) *expr.Node {
	if a == nil {
		return b
	}
	return expr.Apply(expr.Add, a, b)
}

func minus(a, b *expr.Node) *expr.Node {
	if a == nil {
		return expr.Apply(expr.Neg, b)
	}
	return expr.Apply(expr.Sub, a, b)
}

func times(a, b *expr.Node) *expr.Node { return expr.Apply(expr.Mul, a, b) }

func over(a, b *expr.Node) *expr.Node { return expr.Apply(expr.Div, a, b) }
