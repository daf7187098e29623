package plain

import (
	"cmp"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

var wholeBelt = draft.Leak{End: 1}

// addFractions gives each leak's fraction, cut so that together they take no
// more than there is, and names their sum F.
func (b *belt) addFractions() (fractions []*expr.Node, zone draft.Leak) {
	zone, b.names["ROOM"] = wholeBelt, expr.Num(1)
	if b.exponential {
		b.names["ROOM"] = b.lowered("1 / DT")
	}
	var sum *expr.Node
	for i, flow := range b.leaks {
		own := *cmp.Or(b.leakOf[flow.Slot], &wholeBelt)
		own.Whole = false
		if i > 0 && own != zone || b.exponential && own != wholeBelt {
			b.fail(b.def, "lifesheet reads a leak zone only if the leak is linear and all the conveyor's leaks have that zone, which is not so of %s", flow.Name)
		}
		if !b.isSteady(flow.Eq, b.moves) && !b.exponential {
			b.changingLeaks = append(b.changingLeaks, flow.Name)
		}
		if zone, b.names["WANTED"] = own, flow.Eq; flow.Min == 0 {
			b.names["WANTED"] = flow.Eq.Args[1]
		}
		f := b.let("F", "fraction for "+flow.Name, "MAX(0, MIN(wanted, room))")
		fractions, sum, b.names["ROOM"] = append(fractions, f), plus(sum, f), minus(b.names["ROOM"], f)
	}
	if sum != nil {
		b.names["F"] = b.named("fraction for all leaks", sum)
	}
	return fractions, zone
}

// addLinearLeak, addExponentialLeak and addSlats give the exit its equation, and
// name as BASIS what a leak's fraction multiplies. The belt starts in the
// steady state of a constant inflow, BEFORE, which therefore stands for the
// inflow before the start.

// addLinearLeak has material lose 1/M of the fraction in each of the M steps
// that it spends in the zone, which it reaches after A steps and leaves with
// C to go.
func (b *belt) addLinearLeak(zone draft.Leak) {
	b.names["M"], b.names["ARRIVING"] = b.names["N"], b.names["INFLOW"]
	steps, lost := "n - f * (n - 1) / 2", "lost"
	if zone != wholeBelt {
		b.let("A", "steps before the leak", "MIN(n - 1, ROUND(n * "+expr.Format(zone.Start)+"))")
		b.let("M", "steps of leaking", "MAX(1, ROUND(n * "+expr.Format(zone.End)+") - a)")
		b.names["C"] = b.lowered("n - a - m")
		steps, lost = "n - f * ((m - 1) / 2 + c)", "(IF c = 0 THEN lost ELSE EARLIER(lost, c, INIT(f)))"
	}
	b.names["BEFORE"] = b.lowered("INIT(stock / DT / (" + steps + "))")
	if zone != wholeBelt {
		b.let("ARRIVING", "reaching the leak", "IF a = 0 THEN inflow ELSE EARLIER(inflow, a, before)")
	}
	b.let("MEAN", "mean inflow of what can leak", "EARLIER(mean, 1, before) + (arriving - EARLIER(arriving, m, before)) / m")
	b.let("LOST", "share lost over the trip", "EARLIER(lost, 1, INIT(f)) + (f - EARLIER(f, m, INIT(f))) / m")
	b.names["BASIS"], b.exit.Eq = b.lowered("EARLIER(mean, 1, before)"), b.lowered("EARLIER(inflow, n, before) * (1 - "+lost+")")
}

// decay names as KEEP the share that stays aboard for one more step.
func (b *belt) decay() {
	b.let("KEEP", "share kept in a step", "MAX(1E-15, 1 - f * DT)")
	b.names["BEFORE"] = b.lowered("INIT(stock / DT / (IF keep > 1 - 1E-9 THEN n ELSE (1 - keep ^ n) / (1 - keep)))")
	b.names["BASIS"] = b.self.Ref()
}

func (b *belt) addExponentialLeak() {
	b.decay()
	b.let("KEPT", "logarithm of the share kept over the trip", "EARLIER(kept, 1, n * LN(INIT(keep))) + LN(keep / EARLIER(keep, n, INIT(keep)))")
	b.exit.Eq = b.lowered("EARLIER(inflow, n, before) * EXP(kept)")
}

// addLeaks gives the leaks their equations. For a leak of whole units, the part
// of a unit that has left the belt waits in the stock until it is complete.
func (b *belt) addLeaks(fractions []*expr.Node) {
	mixed := b.Details[b.exit.Slot].Mixed // a linear leak's fraction is for the whole trip
	if b.exponential {
		mixed = b.self.Ref()
	}
	waiting := make([]*system.Var, len(b.leaks))
	for i, flow := range b.leaks {
		if cmp.Or(b.leakOf[flow.Slot], &wholeBelt).Whole {
			waiting[i] = b.imply(system.Stock, flow.Name+": part of a unit", flow, expr.Num(0))
			if b.exponential {
				b.names["BASIS"] = minus(b.names["BASIS"], waiting[i].Ref())
			}
		}
	}
	for i, flow := range b.leaks {
		b.names["F"] = fractions[i]
		b.Details[flow.Slot].Mixed = times(fractions[i], mixed)
		if flow.Eq = b.lowered("f * basis"); waiting[i] != nil {
			b.names["WAITING"] = waiting[i].Ref()
			b.rates[waiting[i].Slot] = minus(b.let("LEAVING", "leaving by "+flow.Name, "f * basis"), flow.Ref())
			flow.Eq = b.lowered("INT(waiting + leaving * DT) / DT")
		}
		fraction := b.Details[flow.Slot].Written
		if input := b.Details[flow.Slot].Input; input != system.None && b.Vars[input].Kind == system.Constant {
			fraction, b.Vars[input].Units = b.ref(input), ""
		}
		b.drive(flow, "CONVEYOR_LEAK", fraction)
	}
}
