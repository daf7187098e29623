package boardbook

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/diagram"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/testkit"
	"github.com/lifesheet/lifesheet/internal/workbook/diagramsheet"
)

// The sheet must show what the SVG does, in a corner of the board too.
func TestDiagramFollowsTheViewer(t *testing.T) {
	t.Parallel()
	var trials []trial
	for _, r := range []choices{
		{Rows: 4, Cols: 5, Random: new(0.5), Generations: 2},
		{Model: "ising", Rows: 4, Cols: 4, Generations: 2},
		{Model: "../../../examples/traffic.toml", Cols: 9, Generations: 2},
	} {
		setup := setupOf(t, r)
		cell := grid.Cell{Col: setup.Size.Cols - 1}
		run, _ := setup.At(t.Context(), 2)
		d := diagram.OfBoard(setup.Model)
		values, err := d.AtCell(run, cell)
		if err != nil {
			t.Fatal(err)
		}
		want := []string{values.Title}
		for i, s := range d.Symbols {
			if s.Slot != system.None {
				want = append(want, s.Text(values.Symbols[i]))
			}
			for _, line := range s.Label() {
				if line.OfCell {
					line.Text += line.Before + values.Symbols[i].Cell + line.After
				}
				want = append(want, line.Text)
			}
		}
		book := testkit.Edit(t, build(t, r), testkit.Edits{"VIEW_CELL": cell.String(), "VIEW_GENERATION": 2})
		trials = append(trials, trial{setup.Model.Name, book, func(t *testing.T, got *testkit.Book) {
			t.Helper()
			missing := slices.Clone(want)
			for _, c := range got.Cells(diagramsheet.Name) {
				if i := slices.IndexFunc(missing, func(text string) bool { return c.String() == fmt.Sprintf("%q", text) }); i >= 0 && c.Formula != "" {
					missing = slices.Delete(missing, i, i+1)
				}
			}
			if text := got.Text(diagramsheet.Name); len(missing) > 0 || !strings.Contains(text, values.Caption[:30]) {
				t.Errorf("no formula gives %q, or the sentence is missing:\n%s", missing, text)
			}
		}})
	}
	try(t, trials)
}
