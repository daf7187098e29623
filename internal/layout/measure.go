package layout

import (
	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/sheet/cellref"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Measure gives the formula of a measure on the Summary sheet. The measures of
// a generation follow its number, which is in the cell time.
func (l *Layout) Measure(v *system.Var, generation int, time cellref.Ref) string {
	var leaf expr.Leaf
	leaf = func(n *expr.Node) string {
		switch {
		case n.Op == expr.Call:
			return l.Total(n, func(slot int) string { return Model + "!" + l.Board(slot, generation).String() }, leaf)
		case n.Slot == automaton.Time:
			return time.String()
		case l.model.Vars[n.Slot].Kind == system.Measure:
			return time.Add(0, 1+n.Slot-l.model.Of(system.Measure)[0].Slot).String()
		}
		return l.Uniform(n.Slot)
	}
	return expr.Formula(v.Eq, leaf)
}
