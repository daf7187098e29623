package savedbook

import (
	"fmt"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/sheet/cellref"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
)

// setup recovers a workbook's model, with the inputs as they now stand.
func (b *book) setup() (*sim.Setup, error) {
	m, err := b.model()
	if err != nil {
		return nil, err
	}
	_, start, err := b.locate(layout.StartName)
	if err != nil {
		return nil, err
	}
	_, list, err := b.locate(layout.GenerationList)
	if err != nil {
		return nil, err
	}
	s := &sim.Setup{
		Model: m, Size: grid.Size{Rows: start.Rows, Cols: start.Cols}, Edges: grid.Dead,
		Generations: max(list.Rows, list.Cols) - 1, Start: map[int][]float64{},
	}
	if err := grid.CheckValues(layout.Model, (s.Generations+1)*len(m.Fields()), s.Size); err != nil {
		return nil, err
	}
	l := layout.New(m, s.Size)
	for _, v := range slices.Concat(l.Constants(), m.Of(system.Table)) {
		changed := *v
		if changed.Values, err = b.input(l.Name(v.Slot), len(v.Values)); err != nil {
			return nil, err
		}
		// An input that was pasted past its validation still drives the formulas.
		m.Vars[v.Slot] = &changed
	}
	wrap, err := b.input(layout.WrapName, 1)
	if err != nil {
		return nil, err
	}
	if wrap[0] == 1 {
		s.Edges = grid.Wrap
	}
	if l.Draws() {
		seed, err := b.input(layout.SeedName, 1)
		if err != nil {
			return nil, err
		}
		s.Seed = int(seed[0])
	}
	for _, slot := range m.StartOrder {
		if err := b.start(s, l, m.Vars[slot]); err != nil {
			return nil, err
		}
	}
	return s, s.Check()
}

func (b *book) input(name string, entries int) ([]float64, error) {
	cells, sheet, err := b.cells(name)
	if err != nil {
		return nil, err
	}
	if len(cells) != entries {
		return nil, fmt.Errorf("%s has %d cells, and the model needs %d; undo the rows or columns that were added or removed", name, len(cells), entries)
	}
	values := make([]float64, entries)
	for i, c := range cells {
		if values[i] = c.Value(); !expr.Finite(c.Value()) {
			return nil, fmt.Errorf("%s!%s: %s is empty or not a number; type one in", sheet, c.At, name)
		}
	}
	return values, nil
}

// start reads a stock's starting board. A cell that still has the stock's
// initial equation gets the model's value, which is never stale.
func (b *book) start(s *sim.Setup, l *layout.Layout, stock *system.Var) error {
	cells, _, err := b.cells(l.Name(stock.Slot))
	if err != nil {
		return err
	}
	if len(cells) != s.Size.Cells() {
		return fmt.Errorf("%s and %s differ in size; undo the rows or columns that were added or removed", l.Name(stock.Slot), layout.StartName)
	}
	var initial []float64
	board, corner, formula := make([]float64, len(cells)), l.Start(stock.Slot).At, l.StartFormula(stock)
	for i, c := range cells {
		if c.HasFormula && cellref.SameFormula(c.Formula, xlsx.Shift(formula, c.Origin.Row-corner.Row, c.Origin.Col-corner.Col)) {
			if initial == nil {
				run, err := s.Begin()
				if err != nil {
					return err
				}
				initial = run.Stock(stock.Slot)
			}
			board[i] = initial[i]
		} else if expr.Finite(c.Value()) { // the Model sheet takes anything else for 0
			board[i] = c.Value()
		}
	}
	s.Start[stock.Slot] = board
	return nil
}
