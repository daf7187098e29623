package boardbook

import (
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
)

// ruleTable shows a variable for each state of a cell (a row) and each count
// of its neighbors (a column).
type ruleTable struct {
	v, count *system.Var
	stocks   []*system.Var
	rows     [][]system.State // a state of each of the stocks
	counts   []float64
}

const maxRuleRows, maxRuleCols = 32, 17

// findRuleTables gives a table for each flow that its cell's state and count
// determine, or failing that for the last such auxiliary.
func findRuleTables(m *automaton.Model) []ruleTable {
	count := explain.Counted(m)
	if count == nil {
		return nil
	}
	slot, offsets := m.Stencil(count)
	source := m.Vars[slot]
	low, high := min(0, source.Min), max(0, source.Max)
	if source.Kind != system.Stock && source.Eq != nil && source.Eq.Op.IsTruth() {
		low, high = 0, 1
	}
	n := float64(len(offsets))
	if automaton.Join(count) != expr.Add {
		n = 1
	}
	if !source.Whole || (high-low)*n >= maxRuleCols {
		return nil
	}
	var counts []float64
	for x := low * n; x <= high*n; x++ {
		counts = append(counts, x)
	}
	var flows, auxiliary []ruleTable
	for _, slot := range m.StepOrder {
		t := ruleTable{v: m.Vars[slot], count: count, counts: counts}
		switch {
		case t.v == count || !t.findRows(m):
		case t.v.Kind == system.Flow:
			flows = append(flows, t)
		default:
			auxiliary = []ruleTable{t}
		}
	}
	if len(flows) == 0 {
		return auxiliary
	}
	return flows
}

// findRows finds the table's rows. It reports false if the variable ignores the
// count, or reads more than the count, the constants and states.
func (t *ruleTable) findRows(m *automaton.Model) bool {
	seen := map[int]bool{}
	var determined func(slot int) bool
	determined = func(slot int) bool {
		v := m.Vars[slot]
		again := seen[slot]
		seen[slot] = true
		switch {
		case again, v == t.count, v.Kind == system.Constant, v.Kind == system.Table:
			return true
		case v.Kind == system.Stock:
			return len(v.States) > 0
		case v.Eq == nil || v.Eq.Op == expr.Call:
			return false
		}
		return !slices.ContainsFunc(system.Reads(v.Eq), func(slot int) bool { return !determined(slot) })
	}
	if !determined(t.v.Slot) || !seen[t.count.Slot] {
		return false
	}
	t.rows = [][]system.State{nil}
	for _, stock := range m.Of(system.Stock) {
		if !seen[stock.Slot] {
			continue
		}
		if len(t.rows)*len(stock.States) > maxRuleRows {
			return false
		}
		var rows [][]system.State
		for _, row := range t.rows {
			for _, state := range stock.States {
				rows = append(rows, append(slices.Clone(row), state))
			}
		}
		t.stocks, t.rows = append(t.stocks, stock), rows
	}
	return true
}

// ruleEnv evaluates one entry of a rule table.
type ruleEnv struct {
	sim.Env
	model  *automaton.Model
	known  map[int]float64
	failed bool
}

func (e *ruleEnv) Value(leaf *expr.Node) float64 {
	v := e.model.Vars[leaf.Slot]
	if !v.IsField() {
		return e.Env.Value(leaf)
	}
	if _, ok := e.known[v.Slot]; !ok {
		x, err := expr.Eval(v.Eq, e)
		e.known[v.Slot], e.failed = x, e.failed || err != nil
	}
	return e.known[v.Slot]
}

// values reports false if some entry fails.
func (t *ruleTable) values(b *book) ([]float64, bool) {
	var values []float64
	for _, row := range t.rows {
		for _, count := range t.counts {
			env := &ruleEnv{Env: b.start.EnvAt(b.picked), model: b.model, known: map[int]float64{t.count.Slot: count}}
			for i, state := range row {
				env.known[t.stocks[i].Slot] = state.Value
			}
			values = append(values, env.Value(t.v.Ref()))
			if env.failed {
				return nil, false
			}
		}
	}
	return values, true
}

// formula writes the variable's equation, with those of the auxiliaries
// that it reads put in their places, for the table's first entry.
func (t *ruleTable) formula(b *book, first xlsx.Ref) (string, error) {
	formulas := map[int]string{t.count.Slot: first.Add(-1, 0).FixRow()}
	for i, stock := range t.stocks {
		formulas[stock.Slot] = first.Add(0, i-len(t.stocks)).FixCol()
	}
	var tooLong error
	var leaf expr.Leaf
	leaf = func(n *expr.Node) string {
		v := b.model.Vars[n.Slot]
		if !v.IsField() {
			return b.Uniform(v.Slot)
		}
		if formulas[v.Slot] == "" && tooLong == nil {
			text := "(" + expr.Formula(v.Eq, leaf) + ")"
			if err := limit.CheckFormula(text); err != nil {
				text, tooLong = "0", err
			}
			formulas[v.Slot] = text
		}
		return formulas[v.Slot]
	}
	text := leaf(t.v.Ref())
	return strings.TrimSuffix(strings.TrimPrefix(text, "("), ")"), tooLong
}

// ruleTables writes the tables beside the starting board, or below the
// boards if they are wide. It gives the sheet's last row.
func (s *setupSheet) ruleTables() int {
	starts := s.Starts()
	first, bottom := s.Start(starts[0].Slot), s.Start(starts[len(starts)-1].Slot).Last().Row+1
	corner := first.At.Add(-2, max(first.Cols+2, columnsFor(namedHeading(starts[0])+" at the start", s.square)))
	if first.Cols > 20 {
		corner = at(bottom+1, first.At.Col-1)
	}
	for _, t := range findRuleTables(s.model) {
		names, margin := make([]string, len(t.rows)), 0
		for i, row := range t.rows {
			var states []string
			for _, state := range row {
				states = append(states, state.Name)
			}
			names[i] = strings.Join(states, ", ")
			margin = max(margin, columnsFor(names[i], s.square))
		}
		body := corner.Add(3, margin+len(t.stocks)).Span(len(t.rows), len(t.counts))
		values, ok := t.values(s.book)
		formula, err := t.formula(s.book, body.At)
		if !ok || err != nil {
			continue
		}
		s.caption(corner, theme.Heading, namedHeading(t.v)+" in every case")
		s.caption(body.At.Add(-2, 0), theme.Note, namedHeading(t.count))
		s.Put(xlsx.Region{Range: body.At.Add(-1, 0).Span(1, body.Cols), Style: s.label(), Numbers: t.counts})
		s.Put(xlsx.Region{Range: at(body.At.Row, corner.Col).Span(body.Rows, 1), Style: theme.Body,
			Value: func(row, _ int) xlsx.Value { return xlsx.Text(names[row]) }})
		s.Put(xlsx.Region{Range: body.At.Add(0, -len(t.stocks)).Span(body.Rows, len(t.stocks)), Style: s.label(),
			Value: func(row, col int) xlsx.Value { return xlsx.Number(t.rows[row][col].Value) }})
		s.Put(xlsx.Region{Range: body, Style: s.book.square(t.v), Formula: formula, Numbers: values})
		s.Highlight(body, s.highlights(t.v, body.At)...)
		s.right, bottom = max(s.right, body.Last().Col), max(bottom, body.Last().Row)
		corner.Row = body.Last().Row + 2
	}
	return bottom
}
