package export

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/pattern"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/model"
)

// RLE writes the last generation as a pattern that Golly reads back in the
// same place, with the rule and the bounded grid if Golly can run the model.
// It writes one stock, which must have states: by default the one that a pattern would set.
func RLE(ctx context.Context, w io.Writer, m *model.Model, o Options) error {
	s, err := boardOf(m, "RLE")
	if err != nil {
		return err
	}
	stock := s.Model.Vars[s.Model.StartStock]
	if o.Variable != "" {
		if stock = s.Model.Find(o.Variable, system.Stock); stock == nil {
			return fmt.Errorf("RLE holds a stock, and %q is not one%s", o.Variable, message.Choices(o.Variable, s.Model.Names(system.Stock)))
		}
	}
	values := []float64{0, 1}
	if len(stock.States) > 0 {
		values = nil
		for _, state := range stock.States {
			values = append(values, state.Value)
		}
	}
	return o.each(ctx, s, func(r *sim.Run) error {
		if r.Time() < s.Generations {
			return nil
		}
		field, err := r.Field(stock.Slot)
		if err != nil {
			return err
		}
		board := pattern.Board{Size: s.Size, States: make([]uint8, len(field))}
		for i, x := range field {
			state := slices.Index(values, x)
			if state < 0 {
				return fmt.Errorf("RLE holds only named states, and %s is %s in cell %s; use CSV", stock.Name, automaton.Brief(x), s.Size.Cell(i))
			}
			board.States[i] = uint8(state)
		}
		return pattern.WriteRLE(w, board, pattern.Header{Edges: s.Edges, Rule: s.Rule, Generation: r.Time(), Origin: s.Origin})
	})
}
