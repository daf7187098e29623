package boardbook

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/expr/exprtest"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

const randomModel = `format = 1
board = { rows = 3, columns = 4, edges = "wrap" }
constants = { R = 2, T1 = -0.5 }
tables.row_of = [3, -1, 0.25, 0]
stocks = { a = "ROW - 2", B4 = "(COLUMN - 2) / 4" }
flows.rise = { to = "a", equation = "1" }
[auxiliaries]
near = "NEIGHBORS(B4)"
%s
[measures]
%s`

// Random equations go through the whole path, from a model file to formulas,
// and both engines must get Go's values. Equations that fail somewhere are
// left out, since they make no workbook.
func TestRandomEquationsAgreeWithEngines(t *testing.T) {
	t.Parallel()
	trees := exprtest.Trees([]string{"a", "B4", "near", "R", "T1", "ROW", "COLUMN", "TIME"}, "row_of", 4)
	model := func(auxiliaries, measures string) choices {
		return choices{Model: "-", Input: strings.NewReader(fmt.Sprintf(randomModel, auxiliaries, measures)), Generations: 1}
	}
	books, seed := map[string][]byte{}, 0
	for len(books) < 5 {
		var auxiliaries, measures strings.Builder
		for n := 0; n < 80; seed++ {
			tree := trees.Example(seed)
			if !tree.Has(func(n *expr.Node) bool { return n.Op == expr.Name }) || !runs(t, model(fmt.Sprintf("x = %q", tree), "")) {
				continue
			}
			fmt.Fprintf(&auxiliaries, "x%d = %q\n", n, tree)
			if expr.Elementwise(tree) {
				fmt.Fprintf(&measures, "m%d = \"SUM(%s)\"\n", n, tree)
			}
			n++
		}
		books[fmt.Sprint("up to seed ", seed)] = build(t, model(auxiliaries.String(), measures.String()))
	}
	testkit.Agree(t, books)
}

func runs(t *testing.T, r choices) bool {
	t.Helper()
	s := setupOf(t, r)
	return s.Each(t.Context(), func(r *sim.Run) error {
		_, err := r.Fields(s.Model.Fields())
		return err
	}) == nil
}
