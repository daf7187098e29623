package plain

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// belt lowers one conveyor. The stock stays an ordinary one, which only gains
// equations for its outflows, so it cannot make or lose material.
type belt struct {
	*scope
	// names has the short names that the equations below use.
	names                          map[string]*expr.Node
	transit, capacity, inflowLimit *expr.Node   // the last two may be nil
	settings                       []*expr.Node // the same as they are written
	exponential                    bool
	exit                           *system.Var
	leaks                          []*system.Var
}

// withExits gives each exit a stand-in for its equation, where Stella saves a 0
// that would otherwise become a number for users to set.
func withExits(defs []*draft.Def) []*draft.Def {
	defs, exits := slices.Clone(defs), draft.Exits(defs)
	for i, def := range defs {
		if exits[def] {
			defs[i] = new(*def)
			defs[i].Eq.Tree, defs[i].Graph = expr.Named("TIME"), nil
		}
	}
	return defs
}

// addBelt notes a conveyor, which is lowered once all its flows have equations.
func (s *scope) addBelt(stock *system.Var, c *draft.Conveyor) {
	b := &belt{scope: s.newScope(function.NewScope(&draft.Draft{}, s.Clock), stock, s.def), exponential: c.Exponential}
	setting := func(eq draft.Equation) *expr.Node {
		if eq.Tree == nil {
			return nil
		}
		b.settings = append(b.settings, s.written(eq.Tree))
		return s.value(eq)
	}
	b.transit, b.capacity, b.inflowLimit = setting(c.Transit), setting(c.Capacity), setting(c.InflowLimit)
	b.names = b.in.Names
	b.names["STOCK"], b.names["TRANSIT"] = stock.Ref(), b.transit
	s.belts = append(s.belts, b)
	if !c.Discrete {
		return
	}
	// Being discrete changes how the first contents are spread, and how the inflow is limited.
	sound := "DT = 1 OR stock = 0"
	if b.inflowLimit != nil {
		sound = "DT = 1"
	}
	const what = "a discrete conveyor that starts with contents or has an inflow limit, unless DT is 1"
	s.ask(Question{
		Topic: isSound, Eq: b.lowered(sound), Value: 1, refusal: errors.New("lifesheet cannot run " + what),
		Otherwise: "the discrete conveyor " + stock.Name + " differs from a continuous one",
	})
}

func (b *builder) lowerConveyors() {
	driven := map[int]bool{}
	for _, c := range b.belts {
		c.findFlows(driven)
	}
	for _, c := range b.belts {
		if b.err == nil {
			c.lower(driven)
		}
	}
}

func (b *belt) findFlows(driven map[int]bool) {
	detail := b.Details[b.self.Slot]
	for i, slot := range slices.Concat(detail.Outflows, detail.Inflows) {
		flow := b.Vars[slot]
		switch {
		case flow.Kind != system.Flow:
			b.fail(b.def, "it is a conveyor, so %s must be a flow", flow.Name)
		case i >= len(detail.Outflows):
			continue
		case driven[slot]:
			b.fail(b.def, "%s cannot leave two conveyors", flow.Name)
		case b.exit == nil && b.leakOf[slot] == nil:
			b.exit = flow
		default:
			b.leaks = append(b.leaks, flow)
		}
		driven[slot] = true
	}
	if b.exit == nil {
		b.fail(b.def, "a conveyor needs an outflow that is not a leak")
	}
}

func (b *belt) lowered(text string) *expr.Node { return b.in.Value(function.Parse(text)) }

// let adds a hidden auxiliary that later equations call name. Its own may read
// it through EARLIER.
func (b *belt) let(name, role, text string) *expr.Node {
	v := b.imply(system.Auxiliary, b.self.Name+": "+role, b.self, nil)
	b.names[name], b.stepwise = v.Ref(), append(b.stepwise, v.Slot)
	v.Eq = b.lowered(text)
	return v.Ref()
}

func (b *belt) lower(driven map[int]bool) {
	if steps, ok := expr.Literal(b.transit); ok && steps <= 0 {
		b.fail(b.def, "a conveyor's transit time must be more than 0")
	}
	b.let("N", "steps in transit", "MAX(1, ROUND(transit / DT))")
	b.admit(driven)
	fractions, zone := b.addFractions()
	switch {
	case !b.isSteady(b.transit, b.moves):
		b.addSlats(zone)
	case len(b.leaks) == 0:
		b.names["BEFORE"] = b.lowered("INIT(stock / DT / n)")
		b.exit.Eq = b.lowered("EARLIER(inflow, n, before)")
	case b.exponential:
		b.addExponentialLeak()
	default:
		b.addLinearLeak(zone)
	}
	b.Details[b.exit.Slot].Mixed = withoutHeld(b.lowered("stock / MAX(DT, transit)"))
	b.drive(b.exit, "CONVEYOR_EXIT", b.settings...)
	b.addLeaks(fractions)
	for _, r := range b.slatReadings[b.self.Slot] {
		b.readSlats(r)
	}
	b.self.Min = 0 // removes no more than an error of rounding
}

// moves counts every flow, since one may yet be limited.
func (b *builder) moves(v *system.Var) bool { return v.Kind == system.Flow || b.rates[v.Slot] != nil }

// drive finishes a flow that the conveyor decides. People see it as a function
// of the conveyor and its settings, and not as the equation in the file.
func (b *belt) drive(flow *system.Var, shown string, args ...*expr.Node) {
	flow.Min, flow.Eq = 0, expr.Apply(expr.Max, expr.Num(0), flow.Eq)
	b.stepwise = append(b.stepwise, flow.Slot)
	if detail := &b.Details[flow.Slot]; detail.Written != nil {
		def := *detail.Def
		def.Eq.Text = ""
		detail.Def, detail.Written = &def, &expr.Node{Op: expr.Call, Name: shown, Args: append([]*expr.Node{b.self.Ref()}, args...)}
	}
}

// admit makes the inflows uniflows, and limits them in turn. Nothing can hold
// back what comes off another conveyor, so that goes first.
func (b *belt) admit(driven map[int]bool) {
	var total, own *expr.Node
	inflows := b.Details[b.self.Slot].Inflows
	for _, slot := range inflows {
		if driven[slot] {
			total = plus(total, b.ref(slot))
		}
	}
	for _, slot := range inflows {
		flow := b.Vars[slot]
		if driven[slot] {
			continue
		}
		wanted := flow.Eq
		if flow.Min == 0 {
			wanted = wanted.Args[1]
		}
		within := func(room, taken *expr.Node) {
			if taken != nil {
				room = minus(room, taken)
			}
			wanted = expr.Apply(expr.Min, wanted, room)
		}
		if b.capacity != nil {
			within(plus(over(minus(b.capacity, b.self.Ref()), b.ref(DT)), b.exit.Ref()), total)
		}
		if b.inflowLimit != nil {
			within(b.inflowLimit, own)
		}
		flow.Min, flow.Eq = 0, expr.Apply(expr.Max, expr.Num(0), wanted)
		total, own, b.stepwise = plus(total, flow.Ref()), plus(own, flow.Ref()), append(b.stepwise, slot)
		b.Spend(len(inflows), 0)
	}
	b.names["INFLOW"] = b.named("inflow", cmp.Or(total, expr.Num(0)))
}

// addSlats is for a transit time that changes, so that material may overtake
// what entered before it. Slat J holds what will leave J steps later, and no
// slat is needed for what will leave after the run.
func (b *belt) addSlats(zone draft.Leak) {
	switch {
	case zone != wholeBelt:
		b.fail(b.def, "lifesheet does not read a leak zone on a conveyor whose transit time changes")
	case b.Clock.Steps() > limit.ConveyorSteps:
		b.fail(b.def, "%w", limit.Errorf("its transit time changes, which lifesheet follows for at most %s steps; use a shorter run or a larger DT", message.Number(limit.ConveyorSteps)))
	}
	linear := len(b.leaks) > 0 && !b.exponential
	ahead := "EARLIER(slat, 1, IF j <= INIT(n) THEN before ELSE 0)" // what moves on from slat J
	share := "EARLIER(share, 1, IF j <= INIT(n) THEN before / INIT(n) ELSE 0)"
	switch {
	case linear:
		b.names["BEFORE"] = b.lowered("INIT(stock / DT / (n - f * (n - 1) / 2))")
		ahead = "EARLIER(slat, 1, IF j <= INIT(n) THEN before * (1 - INIT(f) * (1 - j / INIT(n))) ELSE 0) - f * " + share
	case len(b.leaks) > 0:
		b.decay()
		ahead = "EARLIER(slat, 1, IF j <= INIT(n) THEN before * INIT(keep) ^ (INIT(n) - j) ELSE 0) * keep"
	default:
		b.names["BEFORE"] = b.lowered("INIT(stock / DT / n)")
	}
	b.names["AHEAD"], b.names["LEAVING"] = expr.Num(0), expr.Num(0)
	for j := b.Clock.Steps() + 1; j > 0 && b.err == nil; j-- {
		b.names["J"] = expr.Num(float64(j))
		b.let("SLAT", "slat "+strconv.Itoa(j), "ahead + (IF n = j THEN inflow ELSE 0)")
		if linear {
			b.let("SHARE", "leak basis of slat "+strconv.Itoa(j), "leaving + (IF n = j THEN inflow / n ELSE 0)")
			b.names["LEAVING"] = b.lowered(share)
		}
		b.names["AHEAD"] = b.lowered(ahead)
	}
	if b.exit.Eq = b.names["AHEAD"]; linear {
		b.let("TOTAL", "leak basis", "EARLIER(total, 1, before) + inflow / n - leaving")
		b.names["BASIS"] = b.lowered("EARLIER(total, 1, before)")
	}
}
