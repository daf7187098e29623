package plain

import (
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/system"
)

// To SIZE, MEAN, MIN and MAX, a conveyor is an array of slats, each of which holds
// what will leave in one step.

// slatReading is a call of one of those, and the variable that is to hold its value.
type slatReading struct {
	function string
	value    *system.Var
}

func (s *scope) ofSlats(function string, conveyor int) *expr.Node {
	v := s.imply(system.Auxiliary, s.self.Name+": "+function+" of "+s.Vars[conveyor].Name, s.self, nil)
	s.slatReadings[conveyor] = append(s.slatReadings[conveyor], slatReading{function, v})
	return v.Ref()
}

func (b *belt) readSlats(r slatReading) {
	isExtreme := r.function == "MIN" || r.function == "MAX"
	b.stepwise = append(b.stepwise, r.value.Slot)
	switch {
	case r.function == "STDDEV" || r.function == "PROD" || !b.isSteady(b.transit, b.moves) || isExtreme && len(b.leaks) > 0:
		b.fail(b.Details[r.value.Slot].Def, "lifesheet cannot run %s of the conveyor %s; it has SIZE and MEAN for a fixed transit time, "+
			"and MIN and MAX if there is no leak either", r.function, b.self.Name)
	case r.function == "SIZE":
		r.value.Eq = b.names["N"]
	case r.function == "MEAN":
		r.value.Eq = b.lowered("stock / n")
	default:
		op, _ := expr.Function(r.function)
		tooMany := limit.Errorf("lifesheet takes the %s of a conveyor of at most %d slats; use a larger DT", r.function, limit.DelayOrder)
		b.ask(Question{Topic: isSound, Eq: expr.Apply(expr.Le, b.names["N"], expr.Num(limit.DelayOrder)), Value: 1, refusal: tooMany})
		count := b.askOrder(Question{Topic: Order, Eq: b.names["N"], Otherwise: "the conveyor " + b.self.Name + " has another number of slats"})
		extreme := b.lowered("EARLIER(inflow, 1, before)")
		for ago := 2.0; ago <= count; ago++ {
			extreme = expr.Apply(op, extreme, b.earlier(b.names["INFLOW"], expr.Num(ago), b.names["BEFORE"]))
			extreme.Further = ago > 2
		}
		r.value.Eq = times(b.ref(DT), extreme)
	}
}
