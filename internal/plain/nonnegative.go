package plain

import (
	"maps"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
)

// A non-negative stock serves its flows one at a time: the inflows that only
// fill it, then those that can run backward, then the outflows by priority.
// Each flow that can drain it takes at most what the ones before have left:
//
//	outflow = MIN(wanted, stock/DT + inflows - earlier outflows)
//
// Both ends of a flow see the limited value, so material is conserved.

// served is one flow of one stock.
type served struct {
	flow        *system.Var
	out, drains bool
}

func (b *builder) flowsOf(stock int) []served {
	var fills, drains []served
	for _, slot := range b.Details[stock].Inflows {
		if flow := b.Vars[slot]; flow.Min >= 0 || !isLimitable(flow) {
			fills = append(fills, served{flow: flow})
		} else {
			drains = append(drains, served{flow: flow, drains: true})
		}
	}
	for _, slot := range b.Details[stock].Outflows {
		drains = append(drains, served{flow: b.Vars[slot], out: true, drains: true})
	}
	return append(fills, drains...)
}

func isLimitable(flow *system.Var) bool {
	return flow.Kind == system.Flow || flow.Kind == system.Auxiliary
}

func (b *builder) limitFlows() {
	position := b.servingOrder()
	var reordered []string
	for _, stock := range b.limited {
		flows := b.flowsOf(stock)
		for i, f := range flows {
			if !f.drains {
				continue
			}
			if !isLimitable(f.flow) {
				b.fail(b.Details[stock].Def, "it is non-negative, so its outflow %s must be a flow, and not a %s", f.flow.Name, f.flow.Kind)
				return
			}
			// Every stage of Runge-Kutta may take what the stock held at the start
			// of the step, so their average takes no more than that.
			available := over(hold(b.ref(stock)), b.ref(DT))
			for j, other := range flows {
				switch counted := position[other.flow.Slot] < position[f.flow.Slot]; {
				case counted && other.out:
					available = minus(available, other.flow.Ref())
				case counted:
					available = plus(available, other.flow.Ref())
				case j < i && other.flow != f.flow:
					reordered = append(reordered, b.Vars[stock].Name)
				}
			}
			if b.Details[f.flow.Slot].Unlimited == nil {
				b.Details[f.flow.Slot].Unlimited = f.flow.Eq
			}
			f.flow.Eq = f.limit(available)
			if !b.spendOn(b.Details[stock].Def, len(flows)) {
				return
			}
		}
	}
	// A limit must not make a cycle of initial values that the file does not have.
	if _, cycle := b.sortStart(); cycle != nil {
		for slot, detail := range b.Details {
			if detail.Unlimited != nil && b.initials[slot] == nil {
				b.initials[slot] = detail.Unlimited
			}
		}
	}
	if reordered != nil {
		b.note("while %s is empty, what flows out of it may differ from Stella's figures, since its flows depend on one another "+
			"and are served in another order", orList(slices.Compact(reordered)))
	}
}

func (f served) limit(available *expr.Node) *expr.Node {
	eq := f.flow.Eq
	switch {
	case !f.out:
		return expr.Apply(expr.Max, eq, expr.Apply(expr.Neg, available))
	case f.flow.Min == 0: // inside a uniflow's MAX(0, ...), which then also catches rounding
		return expr.Apply(expr.Max, eq.Args[0], expr.Apply(expr.Min, eq.Args[1], available))
	}
	return expr.Apply(expr.Min, eq, available)
}

// servingOrder gives each variable a position, after those that it reads. A
// flow also comes after the flows that are served before it, unless that would
// make a cycle, as it does in a ring of stocks.
func (b *builder) servingOrder() []int {
	waits := map[int][]int{} // by flow
	for _, stock := range b.limited {
		var before []int
		for _, f := range b.flowsOf(stock) {
			if f.drains {
				waits[f.flow.Slot] = append(waits[f.flow.Slot], before...)
			}
			before = append(before, f.flow.Slot)
			if !b.spendOn(b.Details[stock].Def, len(before)) {
				return make([]int, len(b.Vars))
			}
		}
	}
	after := make([][]int, len(b.Vars)) // by slot, the variables that each must come after
	next := func(slot int) []int { return after[slot] }
	for _, slot := range b.StepOrder {
		after[slot] = reads(b.Vars[slot].Eq)
	}
	// Going backward leaves a ring open at its first flow.
	for _, flow := range slices.Backward(slices.Sorted(maps.Keys(waits))) {
		for _, other := range waits[flow] {
			if !system.Finds([]int{other}, next, func(slot int) bool { return slot == flow }) {
				after[flow] = append(after[flow], other)
			}
		}
	}
	order, _ := b.sort(false, next) // no cycle was let in
	position := make([]int, len(b.Vars))
	for i, slot := range order {
		position[slot] = i + 1
	}
	return position
}

// orList names the first few.
func orList(names []string) string {
	const few = 8
	if len(names) > few {
		names = append(names[:few-1], "one of "+message.Count(len(names)-few+1, "other stock"))
	}
	return message.List(names, "or")
}
