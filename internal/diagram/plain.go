package diagram

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/system"
)

// OfPlain draws a plain model, in its author's layout if it has one.
func OfPlain(m *plain.Model) *Diagram {
	whole := plainSymbols(m)
	if d := fromViews(m.Draft.Views, whole); d != nil {
		d.whole = whole
		return d
	}
	return fitted(func() *Diagram { return plainSymbols(m) })
}

// plainSymbols gives a symbol for each variable or array that the model's file
// has, and an arrow for each name that an equation reads.
func plainSymbols(m *plain.Model) *Diagram {
	d, symbols, arrays := &Diagram{}, map[int]*Symbol{}, map[string]*Symbol{}
	vars := slices.Concat(m.Variables(), slices.DeleteFunc(m.Of(system.Table), func(v *system.Var) bool { return v.Implied }))
	serves := map[int]bool{}
	for _, v := range m.Of(system.Stock) {
		for _, slot := range slices.Concat(m.Details[v.Slot].Inflows, m.Details[v.Slot].Outflows) {
			serves[slot] = serves[slot] || !v.Implied
		}
	}
	signs := plainSigns(m)
	for _, v := range vars {
		def := m.Details[v.Slot].Def
		if symbols[v.Slot] = arrays[def.Array]; symbols[v.Slot] != nil {
			continue
		}
		s := symbolOf(v)
		s.Graph, s.Short = def.Graph != nil, false
		if def.Array != "" {
			s.Name, s.Element = def.Array, strings.TrimPrefix(v.Name, def.Array)
		}
		if serves[v.Slot] && v.Kind != system.Stock {
			s.Kind = Flow
		}
		s.TwoWay = s.Kind == Flow && signs.of(v.Slot)
		if symbols[v.Slot] = d.Add(s); def.Array != "" {
			arrays[def.Array] = symbols[v.Slot]
		}
	}
	for _, v := range vars {
		s, detail := symbols[v.Slot], m.Details[v.Slot]
		connect := func(slot int, initial bool) {
			for _, read := range shown(m, slot, map[int]bool{}) {
				d.Connect(symbols[read], s, initial)
			}
		}
		// A flow has one pipe. An arrow shows any other stock that it changes.
		for _, slot := range detail.Inflows {
			if flow := symbols[slot]; flow != nil && flow.Kind == Flow && (flow.To == nil || flow.To == s) {
				flow.To = s
			} else {
				connect(slot, false)
			}
		}
		for _, slot := range detail.Outflows {
			if flow := symbols[slot]; flow != nil && flow.Kind == Flow && (flow.From == nil || flow.From == s) {
				flow.From = s
			} else {
				connect(slot, false)
			}
		}
		for i, eq := range []*expr.Node{detail.Def.Rate, detail.Written, detail.Def.Initial} {
			for n := range cmp.Or(eq, &expr.Node{}).All() {
				initial := i == 2 || i == 1 && v.Kind == system.Stock
				if n.Op == expr.Name && eq == detail.Written {
					connect(n.Slot, initial)
				} else if read := m.Named(n.Name); read != nil && (n.Op == expr.Name || m.Details[read.Slot].Def.Graph != nil) {
					connect(read.Slot, initial)
				}
			}
		}
	}
	return d
}

// shown gives a variable's slot or, for one that the file does not have, those of what it reads.
func shown(m *plain.Model, slot int, seen map[int]bool) []int {
	if slot == system.None || seen[slot] || m.Vars[slot].Kind == system.Builtin {
		return nil
	}
	v := m.Vars[slot]
	if seen[slot] = true; !v.Implied {
		return []int{slot}
	}
	if owner := m.Details[slot].Owner; v.Kind == system.Table {
		return shown(m, owner, seen)
	}
	var slots []int
	for _, eq := range []*expr.Node{v.Eq, v.Next} {
		for _, read := range system.Reads(cmp.Or(eq, &expr.Node{})) {
			slots = append(slots, shown(m, read, seen)...)
		}
	}
	return slots
}

// plainSigns takes stocks to be positive, as nearly all are.
func plainSigns(m *plain.Model) signs {
	return newSigns(func(slot int) (*expr.Node, bool) {
		switch v, d := m.Vars[slot], m.Details[slot]; {
		case d.Def == nil || d.Def.NonNegative || v.Kind == system.Stock:
			return nil, false
		case d.Def.Graph != nil:
			return nil, slices.Min(d.Def.Graph.Y) < 0
		default:
			return d.Written, false
		}
	})
}

// AtTime stands between a plain model's title and the time.
const AtTime = ", at time "

// AtStep gives the values of a plain model's run at its present step.
func (d *Diagram) AtStep(r *plain.Run) Values {
	m := r.Model
	values := Values{Title: PlainTitle(m) + AtTime + m.Clock.Brief(r.Time()), Symbols: make([]Value, len(d.Symbols))}
	for i, s := range d.Symbols {
		if s.Slot != system.None {
			values.Symbols[i].Now = r.Values[s.Slot]
		}
	}
	return values
}

// PlainTitle gives the words of a plain model's title that come before AtTime.
func PlainTitle(m *plain.Model) string {
	return fmt.Sprintf("%.80s", message.OneLine(cmp.Or(m.Title, m.Name)))
}
