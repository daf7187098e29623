package xmile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/diagram"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/modelfile/xmile/drawing"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/links"
	"github.com/lifesheet/lifesheet/internal/system"
)

// views has the diagram, with a connector for every input of an equation, and
// the model's charts to its right.
func (r *restated) views(f diagram.Feedback) *element {
	written := map[string][]string{} // by the key of a variable's or an array's original name
	for _, def := range r.defs {
		if !def.Hidden {
			key := draft.Key(cmp.Or(r.originals[def], def.Name))
			written[key], written[draft.Key(def.Array)] = []string{def.Name}, append(written[draft.Key(def.Array)], def.Name)
		}
	}
	views := slices.Clone(r.model.Draft.Views)
	for i := range views {
		views[i].Items = slices.Clone(views[i].Items)
		for j, item := range views[i].Items {
			if names := written[draft.Key(item.Name)]; len(names) == 1 {
				views[i].Items[j].Name = names[0]
			}
		}
	}
	d := diagram.Complete(r.symbols(), views)
	for _, s := range d.Symbols { // the feedback has the model's names
		s.Name = cmp.Or(r.originals[r.defs[s.Slot]], s.Name)
	}
	names := func(s *diagram.Symbol) (string, string) { return r.defs[s.Slot].Name, spellName(r.defs[s.Slot].Name) }
	var symbols strings.Builder
	(&drawing.View{Out: &symbols}).Draw(d.Marked(f), diagram.Point{}, names)
	view := tag("view", "type", "stock_flow", "page_width", drawing.PageWidth, "page_height", drawing.PageHeight).add(&element{text: symbols.String()})
	for i, chart := range r.model.Scalars.Charts {
		graph := tag("graph", "type", "time_series", "title", chart.Title)
		for _, variable := range chart.Variables {
			for _, name := range written[draft.Key(variable)] {
				graph.add(tag("plot", "index", strconv.Itoa(len(graph.children))).add(tag("entity", "name", spellName(name))))
			}
		}
		view.add(tag("stacked_container", "x", strconv.Itoa(drawing.Pixels(d.Size.X)+20), "y", strconv.Itoa(20+270*i), "width", "350", "height", "250").add(graph))
	}
	return tag("views").add(view)
}

// symbols gives each variable as written its symbol, and a connector from each
// input of its equation. Stella takes none into a stock, or out of a conveyor.
func (r *restated) symbols() *diagram.Diagram {
	d, shown := &diagram.Diagram{}, &draft.Draft{}
	var nodes []int
	for i, def := range r.defs {
		kind := map[string]diagram.Kind{"stock": diagram.Stock, "flow": diagram.Flow, "aux": diagram.Auxiliary}[tagOf(def)]
		if kind == diagram.Auxiliary && (def.Eq.Tree == nil || def.Eq.Tree.Op == expr.Number) {
			kind = diagram.Constant
		}
		d.Add(diagram.Symbol{Kind: kind, Name: def.Name, Slot: i})
		visible := *def
		visible.Hidden = false
		shown.Defs, nodes = append(shown.Defs, &visible), append(nodes, i)
	}
	d.AddLinks(links.New(shown), nodes, d.Symbols, func(l links.Link) bool {
		return l.Role != links.Belt && r.defs[l.Target].Kind != system.Stock
	})
	return d
}
