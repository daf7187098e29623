package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/analysis/loops"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// unused goes by the equations as they are written, so that an array counts as one.
func (c *checker) unused() {
	m, d := c.model, c.model.Draft
	read := map[string]bool{}
	for _, def := range slices.Concat(d.Defs, d.Timing[:]) {
		if def == nil {
			continue
		}
		for _, eq := range def.Equations() {
			for n := range eq.Tree.All() {
				read[draft.ArrayKey(n.Name)] = true
			}
		}
		for _, flow := range slices.Concat(def.Inflows, def.Outflows) {
			read[draft.ArrayKey(flow)] = true
		}
	}
	for _, chart := range d.Charts {
		for _, name := range chart.Variables {
			read[draft.ArrayKey(name)] = true
		}
	}
	for _, v := range m.Of(system.Constant, system.Table) {
		if def := m.Details[v.Slot].Def; !v.Implied && def != nil && !read[draft.ArrayKey(v.Name)] {
			read[draft.ArrayKey(v.Name)] = true
			c.find(Unused, def.Written, "no equation reads %s, so changing it changes nothing; use it, or delete it", def.Written.Name)
		}
	}
	c.pass(Unused, "every constant and graphical function is read")
}

// graphRanges watches the values at which each graphical function is read.
func (c *checker) graphRanges() {
	m, work := c.model, c.cost(c.model.Clock.DT)
	isLookup := func(n *expr.Node) bool { return n.Op == expr.Call && n.Name == plain.Lookup }
	var readers []*expr.Node
	for _, slot := range m.StepOrder {
		if eq := m.Vars[slot].Eq; m.Details[slot].Stage == 0 && eq.Has(isLookup) {
			readers = append(readers, eq)
			work += 5 * eq.Size() * m.Clock.Steps() // a tree is slower than the run's own program
		}
	}
	if readers == nil {
		return
	}
	if !c.afford(work) {
		c.tooLong(GraphRange)
		return
	}
	found := map[string]bool{}
	var visit func(r *plain.Run, n *expr.Node)
	visit = func(r *plain.Run, n *expr.Node) {
		args := n.Args
		if n.Op == expr.If { // only the branch that is taken is read
			args = []*expr.Node{args[0], args[1]}
			if test, _ := r.Eval(args[0]); test == 0 {
				args[1] = n.Args[2]
			}
		}
		for _, arg := range args {
			visit(r, arg)
		}
		if !isLookup(n) {
			return
		}
		table := m.Details[args[0].Slot]
		x, err := r.Eval(args[1])
		first, last := table.Graph.X[0], table.Graph.X[len(table.Graph.X)-1]
		key, margin := draft.ArrayKey(table.Def.Name), 1e-6*(last-first)
		if err != nil || first-margin <= x && x <= last+margin || found[key] {
			return
		}
		found[key] = true
		beyond := "keeps its end value"
		if table.Graph.Kind == draft.Extrapolate {
			beyond = "goes on in a straight line"
		}
		c.find(GraphRange, table.Def,
			"at time %s the graph of %s is read at %s, outside its points from %s to %s, where it %s; add points if that is not meant",
			m.Clock.Brief(r.Time()), table.Def.Name, expr.Brief(x), expr.Brief(first), expr.Brief(last), beyond)
	}
	_ = m.Each(c.ctx, func(r *plain.Run) error { // the run is known not to fail
		for _, eq := range readers {
			visit(r, eq)
		}
		return nil
	})
	c.pass(GraphRange, "no graphical function is read beyond its points")
}

// signs finds an arrow whose link has only the other sign.
func (c *checker) signs() {
	m := c.model
	drawn := map[[2]string]draft.Sign{}
	for _, view := range m.Draft.Views {
		for _, a := range view.Arrows {
			if a.Sign != "" {
				drawn[[2]string{draft.ArrayKey(view.Items[a.From].Name), draft.ArrayKey(view.Items[a.To].Name)}] = a.Sign
			}
		}
	}
	if len(drawn) == 0 {
		return
	}
	var r *loops.Result
	if c.afford(loops.Work(m)) {
		r, _ = loops.Find(c.ctx, m, nil) // it fails only for a model that is too large
	}
	if r == nil || r.Stride > 1 {
		c.tooLong(Sign)
		return
	}
	inRun := map[[2]string]loops.Sign{}
	for _, l := range r.Links {
		inRun[[2]string{draft.ArrayKey(l.From), draft.ArrayKey(l.To)}] |= l.Sign
	}
	for _, l := range r.Links {
		ends := [2]string{draft.ArrayKey(l.From), draft.ArrayKey(l.To)}
		effect := map[draft.Sign]map[loops.Sign]string{draft.Positive: {loops.Negative: "less"}, draft.Negative: {loops.Positive: "more"}}
		if gives := effect[drawn[ends]][inRun[ends]]; gives != "" {
			c.find(Sign, m.Details[m.Named(l.To).Slot].Def,
				"the arrow from %s to %s is marked %s, but in this run more %[1]s gives %[4]s %[2]s; mend the sign or the equation",
				l.From, l.To, drawn[ends], gives)
			delete(drawn, ends)
		}
	}
	c.pass(Sign, "the run contradicts no sign that is drawn on an arrow")
}

// extremes tries each input at both ends of its range, and each stock from 0. Trials that do the same harm are one finding.
func (c *checker) extremes() {
	m := c.model
	causes, first := map[string][]string{}, map[string]*draft.Def{}
	tried, isCut := 0, false
	for v, input := range m.Inputs() {
		def := m.Details[v.Slot].Def
		var ends []float64
		if def.Range != nil {
			ends = []float64{def.Range.Min, def.Range.Max}
		}
		if v.Kind == system.Stock && !slices.Contains(ends, 0) {
			ends = append(ends, 0)
		}
		for _, end := range ends {
			if !expr.Finite(end) || end == input.Values[0] || input.Check(end) != nil {
				continue
			}
			if !c.afford(c.cost(m.Clock.DT)) {
				isCut = true
				break
			}
			tried++
			if harm := c.harmOf(v.Name, end); harm != "" {
				causes[harm] = append(causes[harm], fmt.Sprintf("%s at %s", v.Name, expr.Brief(end)))
				first[harm] = cmp.Or(first[harm], def)
			}
		}
	}
	for _, harm := range slices.Sorted(maps.Keys(causes)) {
		c.find(Extreme, first[harm], "with %s, %s", strings.Replace(message.Some(causes[harm], 3), " and ", " or ", 1), harm)
	}
	if isCut {
		c.tooLong(Extreme)
	} else if tried > 0 {
		c.pass(Extreme, "the run stays sound in %s, each with one input at an end of its range or one stock started at 0",
			message.Count(tried, "trial"))
	}
}

func (c *checker) harmOf(name string, value float64) string {
	changed, err := c.model.With(name, value)
	if err != nil {
		return fmt.Sprintf("the model cannot run: %s; narrow the range", FailureOf(Fails, err).Message)
	}
	o := c.observe(changed)
	if o.failure != nil {
		return fmt.Sprintf("the run stops: %s; guard that equation, or rule the value out", FailureOf(Fails, o.failure).Message)
	}
	for i, stock := range o.stocks {
		own := c.base.stocks[i]
		if own.low == 0 && stock.low < -1e-9*max(stock.peak, own.peak) && value >= 0 && changed.Details[stock.slot].Outflows != nil {
			return changed.Vars[stock.slot].Name + " is drained below 0; if it cannot be, make its outflows depend on it, or make it non-negative"
		}
	}
	return ""
}
