package plain

import (
	"cmp"
	"math"
	"strconv"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// hold gives a tree's value at the start of the step, in every stage of
// Runge-Kutta. Only the tree is left of it in a Model.
func hold(n *expr.Node) *expr.Node { return function.Call(function.Held, n) }

func holdIf(isHeld bool, n *expr.Node) *expr.Node {
	if isHeld {
		return hold(n)
	}
	return n
}

// held is hold for a call of function.Held. It leaves x in its place, since x may
// stand in a branch that is not taken, and would fail in a variable of its own.
func (s *scope) held(x *expr.Node) *expr.Node {
	switch {
	case s.Draft.Legacy:
		return hold(s.named("input", x))
	case s.isConstant(x):
		return x
	}
	return hold(x)
}

// isHeld reads the last argument of a chain.
func (s *scope) isHeld(args []*expr.Node) bool { return len(args) > 4 && s.Clock.Method != draft.Euler }

// isConstant reports whether a lowered equation reads nothing but constants.
func (m *Model) isConstant(eq *expr.Node) bool {
	return !eq.Has(func(n *expr.Node) bool {
		return isCall(n, Earlier) || n.Op == expr.Name && m.Vars[n.Slot].Values == nil && m.Vars[n.Slot].Kind != system.Table
	})
}

// initial keeps a value from the start in a stock that has no flows.
func (s *scope) initial(x *expr.Node) *expr.Node {
	switch {
	case s.isConstant(x):
		return x
	case x.Op != expr.Name:
		return s.imply(system.Stock, s.self.Name+": initial value", s.self, x).Ref()
	case s.stored[x.Slot] == nil:
		s.stored[x.Slot] = s.imply(system.Stock, x.Name+" at the start", s.self, x).Ref()
	}
	return s.stored[x.Slot]
}

// earlier takes a number of steps that is whole.
func (s *scope) earlier(x, steps, otherwise *expr.Node) *expr.Node {
	if n, ok := expr.Literal(steps); !ok || n < 1 {
		steps = expr.Apply(expr.Max, expr.Num(1), steps)
	}
	return function.Call(Earlier, s.named("input", x), steps, otherwise)
}

// pipeline is earlier, but a constant delay of 0 passes its input straight on
// after the start. Any other waits at least a step, so that it can stand in a
// feedback loop.
func (s *scope) pipeline(x, steps, initial *expr.Node) *expr.Node {
	delayed := s.earlier(x, steps, initial)
	isZero := expr.Apply(expr.Lt, steps, expr.Num(1))
	if !s.isConstant(steps) || s.ask(Question{Topic: AtOnce, Eq: isZero}) == 0 {
		return delayed
	}
	atOnce := expr.Apply(expr.And, isZero, expr.Apply(expr.Gt, s.ref(Step), expr.Num(0)))
	return expr.Apply(expr.If, atOnce, delayed.Args[0], delayed)
}

// chain adds the stocks of a smooth or a delay, and gives the time spent in each.
func (s *scope) chain(role string, duration, order *expr.Node) ([]*system.Var, *expr.Node) {
	n := s.order(order)
	s.Spend(n*10, 0)
	stocks := make([]*system.Var, n)
	for i := range stocks {
		name := s.self.Name + ": " + role
		if n > 1 {
			name += " " + strconv.Itoa(i+1)
		}
		stocks[i] = s.imply(system.Stock, name, s.self, nil)
	}
	if n > 1 {
		duration = over(duration, expr.Num(float64(n)))
	}
	return stocks, duration
}

// order gives the number of stocks in a chain, which is eq's value at the start.
func (s *scope) order(eq *expr.Node) int {
	if n, ok := expr.Literal(eq); ok && checkOrder(math.Round(n)) == nil {
		return int(math.Round(n))
	}
	n := s.askOrder(Question{Topic: Order, Eq: expr.Apply(expr.Round, eq, expr.Num(0)), Fixes: eq})
	if !s.isConstant(eq) {
		s.note("%s: the order of its smooth or delay is fixed at %s, its value at the start", s.def.Name, expr.Format(n))
	}
	return int(n)
}

// stages lowers an order until each stage lasts at least a step, as Vensim does.
func (s *scope) stages(site string, order, duration *expr.Node) *expr.Node {
	whole := expr.Apply(expr.Int, order)
	room := expr.Apply(expr.Int, plus(over(duration, s.ref(DT)), expr.Num(1e-9)))
	lowered := expr.Apply(expr.Max, expr.Num(1), expr.Apply(expr.Min, whole, room))
	n := s.askOrder(Question{Topic: Stages, Eq: lowered, Site: site, Fixes: order})
	isLowered := s.ask(Question{Topic: forNote, Eq: expr.Apply(expr.Ne, whole, expr.Num(n))}) != 0
	name := cmp.Or(s.def.Array, s.def.Name)
	if _, noted := s.noted[name]; !noted && (isLowered || !s.isConstant(order)) {
		s.noted[name] = tally{}
		s.note("%s: the order of its smooth or delay is fixed at %s, from its order, delay time and TIME STEP at the start",
			s.def.Name, expr.Format(n))
	}
	return expr.Num(n)
}

// smooth has each stock close the gap to the one before.
func (s *scope) smooth(goal, duration, order, initial *expr.Node, isHeld bool) *expr.Node {
	stocks, each := s.chain("smooth", duration, order)
	for _, stock := range stocks {
		stock.Eq = initial
		s.rates[stock.Slot] = holdIf(isHeld, over(minus(goal, stock.Ref()), each))
		goal, initial = stock.Ref(), stock.Ref()
	}
	return holdIf(isHeld, goal)
}

// materialDelay has each stock drain into the next, and gives the last outflow.
func (s *scope) materialDelay(inflow, duration, order, initial *expr.Node, isHeld bool) *expr.Node {
	stocks, each := s.chain("in transit", duration, order)
	initial = times(initial, each)
	for _, stock := range stocks {
		outflow := over(stock.Ref(), each)
		stock.Eq = initial
		s.rates[stock.Slot] = holdIf(isHeld, minus(inflow, outflow))
		inflow, initial = outflow, stock.Ref()
	}
	return holdIf(isHeld, inflow)
}
