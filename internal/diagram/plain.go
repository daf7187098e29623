package diagram

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/plain/links"
	"github.com/lifesheet/lifesheet/internal/system"
)

// OfPlain draws a plain model, with its author's layout and marks if it has any.
func OfPlain(m *plain.Model) *Diagram {
	g := links.New(m.Scalars)
	work := &budget{viewsWork}
	d := fromViews(m.Draft.Views, linked(m, g), work)
	if d == nil {
		work.left = min(work.left, layoutWork)
		d = fitted(work, func() *Diagram { return linked(m, g) })
	}
	d.keepMarks(m.Draft.Views, func(marker draft.Marker) { d.addMarker(marker, 4*Grid) })
	return d
}

// linked gives a symbol for each variable or array that the model's file has,
// with the pipes and arrows between them.
func linked(m *plain.Model, g *links.Graph) *Diagram {
	vars, nodes, isFlow := make([]*system.Var, len(g.Defs)), make([]int, len(g.Defs)), map[int]bool{}
	for node, def := range g.Defs {
		vars[node], nodes[node] = m.Named(def.Name), node
		for _, l := range g.Into[node] {
			isFlow[l.Source] = isFlow[l.Source] || l.Role == links.Inflow || l.Role == links.Outflow
		}
	}
	slices.SortStableFunc(nodes, func(a, b int) int { return cmp.Compare(KindOf(vars[a].Kind), KindOf(vars[b].Kind)) })

	d, symbols, arrays, signs := &Diagram{}, make([]*Symbol, len(nodes)), map[string]*Symbol{}, plainSigns(m)
	for _, node := range nodes {
		v, def := vars[node], g.Defs[node]
		if symbols[node] = arrays[def.Array]; symbols[node] != nil {
			continue
		}
		s := symbolOf(v)
		s.Graph, s.Short = def.Graph != nil, false
		s.Conveyor = def.Conveyor != nil
		if def.Array != "" {
			s.Name, s.Element = def.Array, strings.TrimPrefix(v.Name, def.Array)
		}
		if isFlow[node] && v.Kind != system.Stock {
			s.Kind = Flow
		}
		s.TwoWay = s.Kind == Flow && signs.of(v.Slot)
		if symbols[node] = d.Add(s); def.Array != "" {
			arrays[def.Array] = symbols[node]
		}
	}
	d.AddLinks(g, nodes, symbols, func(links.Link) bool { return true })
	return d
}

// AddLinks draws the links into some nodes in turn, as pipes or as those arrows
// that are wanted. symbols has the symbol of each node of the graph.
func (d *Diagram) AddLinks(g *links.Graph, nodes []int, symbols []*Symbol, wanted func(links.Link) bool) {
	for _, node := range nodes {
		for _, l := range g.Into[node] {
			// A flow has one pipe. An arrow shows any other stock that it changes.
			switch from, to := symbols[l.Source], symbols[l.Target]; {
			case l.Role == links.Inflow && from.Kind == Flow && cmp.Or(from.To, to) == to:
				from.To = to
			case l.Role == links.Outflow && from.Kind == Flow && cmp.Or(from.From, to) == to:
				from.From = to
			case wanted(l):
				d.Connect(from, to, l.Role == links.Initial)
			}
		}
	}
}

// plainSigns takes stocks to be positive, as nearly all are.
func plainSigns(m *plain.Model) signs {
	var graphsAlone func(n *expr.Node) *expr.Node // a graph's input has no bearing on its sign
	graphsAlone = func(n *expr.Node) *expr.Node {
		if n.Op == expr.Call && function.Of(n) == nil && m.Named(n.Name) != nil {
			return m.Named(n.Name).Ref()
		}
		return n.Map(graphsAlone)
	}
	return newSigns(func(slot int) (*expr.Node, bool) {
		switch v, d := m.Vars[slot], m.Details[slot]; {
		case d.Def == nil || d.Def.NonNegative || v.Kind == system.Stock:
			return nil, false
		case d.Def.Graph != nil:
			return nil, slices.Min(d.Def.Graph.Y) < 0
		case d.Written != nil:
			return graphsAlone(d.Written), false
		}
		return nil, false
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
