package export

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/board/textboard"
	"github.com/lifesheet/lifesheet/internal/picture"
	"github.com/lifesheet/lifesheet/internal/plain/table"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/model"
)

// Text prints each generation for people to read: a heading with the
// measures, and the board with a symbol for each state. A variable without
// states is printed as numbers.
//
// A plain model is printed as a table, with as many columns as fit a terminal.
func Text(ctx context.Context, w io.Writer, m *model.Model, o Options) error {
	if p := library.Open(m).Plain; p != nil {
		return o.table(p, func(t table.Table) error { return t.Text(ctx, w, !p.EveryChosen, library.TermsOf(ctx)) })
	}
	s, v, err := o.field(m)
	if err != nil {
		return err
	}
	looks := automaton.LooksOf(v)
	if o.Variable == "" {
		looks = s.Model.Looks()
	}
	out := bufio.NewWriter(w)
	var indexes []int
	err = o.each(ctx, s, func(r *sim.Run) error {
		heading, err := textHeading(r)
		if err != nil {
			return err
		}
		if indexes, err = r.Looks(looks, indexes); err != nil {
			return err
		}
		lines := textboard.Lines(grid.Cell{}, s.Size, func(c grid.Cell) string {
			x := r.EnvAt(c).Slot(v.Slot)
			switch {
			case slices.ContainsFunc(v.States, func(state system.State) bool { return state.Value == x }):
				return looks[indexes[s.Size.Index(c)]].Symbol
			case v.Kind == system.Flow && x == 0:
				return "."
			case v.Kind == system.Flow && x > 0:
				return "+" + automaton.Brief(x)
			}
			return automaton.Brief(x)
		})
		lines[0] = strings.TrimRight(lines[0], " ")
		_, err = fmt.Fprintf(out, "%s\n%s\n", heading, strings.Join(lines, "\n"))
		return err
	})
	return cmp.Or(err, out.Flush())
}

func textHeading(r *sim.Run) (string, error) {
	measures, err := picture.Measures(r)
	heading := fmt.Sprintf("Generation %d", r.Time())
	if len(measures) > 0 {
		heading += ": " + strings.Join(measures, ", ")
	}
	if r.Time() > 0 {
		heading = "\n" + heading
	}
	return heading, err
}
