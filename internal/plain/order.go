package plain

import (
	"cmp"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
)

// reads lists the slots whose values at the same step an equation needs. A
// slot may be there more than once.
func reads(eq *expr.Node) []int { return appendReads(nil, eq) }

func appendReads(slots []int, n *expr.Node) []int {
	args := n.Args
	if n.Op == expr.Name {
		return append(slots, n.Slot)
	} else if isCall(n, Earlier) {
		args = args[1:]
	}
	for _, arg := range args {
		slots = appendReads(slots, arg)
	}
	return slots
}

// sort orders the variables that have an equation, with or without the stocks.
func (b *builder) sort(stocks bool, needs func(slot int) []int) (order, cycle []int) {
	excluded := func(slot int) bool { return b.Vars[slot].Eq == nil || !stocks && b.Vars[slot].Kind == system.Stock }
	var slots []int
	for slot := range b.Vars {
		if !excluded(slot) {
			slots = append(slots, slot)
		}
	}
	return system.Order(slots, func(slot int) []int { return slices.DeleteFunc(needs(slot), excluded) })
}

// readsAtStart is reads at step 0, for an equation that may be nil.
func readsAtStart(eq *expr.Node) []int {
	if eq == nil {
		return nil
	}
	return reads(AtStart(eq))
}

func (b *builder) sortStart() (order, cycle []int) {
	return b.sort(true, func(slot int) []int { return readsAtStart(b.Vars[slot].Eq) })
}

func (b *builder) orderStep() {
	var cycle []int
	b.StepOrder, cycle = b.sort(false, func(slot int) []int { return reads(b.Vars[slot].Eq) })
	b.refuseCycle(cycle, "a cycle", "a loop must pass through a stock or a delay")
}

func (b *builder) orderStart() {
	var cycle []int
	b.StartOrder, cycle = b.sortStart()
	b.refuseCycle(cycle, "a cycle at the start", "give a stock, a smooth or a delay in the loop an initial value of its own")
}

func (b *builder) refuseCycle(cycle []int, what, remedy string) {
	if len(cycle) == 0 {
		return
	}
	var names []string
	for _, slot := range cycle {
		if name := b.Vars[b.Details[slot].Owner].Name; len(names) <= 8 && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	need := "need each other"
	if len(names) == 1 {
		need = "needs itself"
	} else if len(names) > 8 {
		names[8] = "others"
	}
	b.fail(b.Details[cycle[0]].Def, "%s: %s %s; %s", what, message.List(names, "and"), need, remedy)
}

// FollowingStocks gives the slots of the file's stocks that have flows, and of all
// that reads one of them, directly or not, after the start.
func (m *Model) FollowingStocks() map[int]bool {
	var stocks []int
	readers := map[int][]int{}
	for _, v := range m.Vars {
		eq := v.Eq
		if v.Kind == system.Stock {
			eq = v.Next
		}
		if v.Kind == system.Stock && !v.Implied && eq.Op != expr.Name {
			stocks = append(stocks, v.Slot)
		}
		for n := range cmp.Or(eq, &expr.Node{}).All() {
			if n.Op == expr.Name {
				readers[n.Slot] = append(readers[n.Slot], v.Slot)
			}
		}
	}
	return system.Reach(stocks, func(slot int) []int { return readers[slot] })
}
