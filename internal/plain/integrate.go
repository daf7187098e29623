package plain

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// copier rewrites equations for a moment at which some variables have other
// values. An auxiliary or a flow that reads one of them gets a hidden copy.
type copier struct {
	*builder
	suffix    string
	stage     int
	equations map[int]*expr.Node // by slot, what replaces a variable's equation
	copies    map[int]*expr.Node // by slot: the Name of its copy, or nil if it needs none
}

func (c *copier) rewrite(n *expr.Node) *expr.Node {
	if isCall(n, function.Held) && c.stage > 0 || isCall(n, Earlier) || c.err != nil {
		return n
	}
	if n.Op != expr.Name {
		return n.Map(c.rewrite)
	}
	if _, seen := c.copies[n.Slot]; !seen {
		c.copy(c.Vars[n.Slot])
	}
	if c.copies[n.Slot] == nil {
		return n
	}
	return c.copies[n.Slot]
}

func (c *copier) copy(v *system.Var) {
	c.copies[v.Slot] = nil
	if eq := c.equations[v.Slot]; eq != nil {
		c.add(v, eq)
	} else if v.Kind == system.Auxiliary || v.Kind == system.Flow {
		if eq := c.rewrite(v.Eq); eq != v.Eq {
			c.add(v, eq)
		}
	}
}

func (c *copier) add(v *system.Var, eq *expr.Node) {
	copied := c.imply(system.Auxiliary, v.Name+c.suffix, v, eq)
	c.Details[copied.Slot].Stage, c.copies[v.Slot], copied.Units = c.stage, copied.Ref(), v.Units
	if c.stage > 0 {
		if c.Details[v.Slot].stages == nil {
			c.Details[v.Slot].stages = map[int]int{}
		}
		c.Details[v.Slot].stages[c.stage] = copied.Slot
	}
}

// Trial gives the slot of a stock's first trial value in a step of Runge-Kutta, if it has one.
func (m *Model) Trial(stock int) (slot int, ok bool) {
	slot, ok = m.Details[stock].stages[2]
	return slot, ok
}

// MeanOverStep gives a flow's mean over the step that the run is about to take,
// which is what moves its stocks.
func (r *Run) MeanOverStep(flow int) float64 {
	later, weight := r.Model.laterStages()
	sum := float64(weight * r.Values[flow])
	for i, stage := range later {
		sum += float64(stage.weight * r.Values[cmp.Or(r.Model.Details[flow].stages[i+2], flow)])
		weight += stage.weight
	}
	return sum / weight
}

// copyForStart has the initial values read each Def's Initial in place of its Eq.
func (b *builder) copyForStart() {
	if len(b.initials) == 0 {
		return
	}
	c := &copier{builder: b, suffix: ", for initial values", copies: map[int]*expr.Node{}}
	// The copies come before their equations, which may read one another.
	slots := slices.Sorted(maps.Keys(b.initials))
	for _, slot := range slots {
		c.add(b.Vars[slot], nil)
	}
	for _, slot := range slots {
		b.Vars[c.copies[slot].Slot].Eq = c.rewrite(b.initials[slot])
	}
	for _, stock := range b.Of(system.Stock) {
		stock.Eq = c.rewrite(stock.Eq)
	}
}

// stage says how far into the step it lies, as a divisor of DT, and the weight of
// its rates. Each stage goes by the rates of the one before.
type stage struct{ divisor, weight float64 }

// laterStages gives the stages of a step after the first, and the weight of that.
func (m *Model) laterStages() (later []stage, first float64) {
	switch {
	case m.IsMidpoint():
		return []stage{{2, 1}}, 0
	case m.Clock.Method == draft.RK2:
		return []stage{{1, 1}}, 1
	case m.Clock.Method == draft.RK4:
		return []stage{{2, 2}, {2, 2}, {1, 1}}, 1
	}
	return nil, 1
}

// IsMidpoint reports whether the method is Vensim's RK2, in which only the rates
// in the middle of the step count.
func (m *Model) IsMidpoint() bool {
	return m.Clock.Method == draft.RK2 && m.Draft.Dialect == draft.Vensim && !m.Draft.Legacy
}

// integrate gives each stock its Next. The stages of Runge-Kutta become hidden
// auxiliaries, so whatever runs the model needs only one way to step.
func (b *builder) integrate() {
	moving := slices.DeleteFunc(b.Of(system.Stock), func(v *system.Var) bool { return b.rates[v.Slot] == nil })
	rates, sums, before := maps.Clone(b.rates), maps.Clone(b.rates), b.used()
	for _, stock := range moving {
		b.Details[stock.Slot].Rate = withoutHeld(rates[stock.Slot])
	}
	later, total := b.laterStages()
	if total == 0 {
		clear(sums)
	}
	for i, stage := range later {
		if i > 0 {
			b.affordRest(nil, before, i, len(later)-i)
		}
		if b.err != nil {
			return
		}
		span := part(b.ref(DT), stage.divisor)
		c := &copier{
			builder: b, suffix: " (stage " + strconv.Itoa(i+2) + ")", stage: i + 2,
			equations: map[int]*expr.Node{Time: plus(b.ref(Time), span)}, copies: map[int]*expr.Node{},
		}
		for _, slot := range b.stepwise {
			c.copies[slot] = nil
		}
		for _, stock := range moving {
			c.equations[stock.Slot] = advance(stock, span, rates[stock.Slot])
		}
		for _, stock := range moving {
			rates[stock.Slot] = c.rewrite(b.rates[stock.Slot])
			weighted := rates[stock.Slot]
			if stage.weight != 1 {
				weighted = times(expr.Num(stage.weight), weighted)
			}
			sums[stock.Slot] = plus(sums[stock.Slot], weighted)
		}
		total += stage.weight
	}
	for _, stock := range b.Of(system.Stock) {
		if stock.Next = stock.Ref(); sums[stock.Slot] != nil {
			stock.Next = advance(stock, part(b.ref(DT), total), sums[stock.Slot])
		}
	}
}

func part(n *expr.Node, divisor float64) *expr.Node {
	if divisor == 1 {
		return n
	}
	return over(n, expr.Num(divisor))
}

// advance gives stock + span * rate. The flows of a non-negative stock are
// limited already, so its MAX removes no more than an error of rounding.
func advance(stock *system.Var, span, rate *expr.Node) *expr.Node {
	next := plus(stock.Ref(), times(span, rate))
	if rate.Op == expr.Neg {
		next = minus(stock.Ref(), times(span, rate.Args[0]))
	}
	if stock.Min == 0 {
		return expr.Apply(expr.Max, expr.Num(0), next)
	}
	return next
}
