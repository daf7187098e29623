package sim_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/board/rule"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

// plainStep is the textbook's step, written with nothing from the product.
// flow gives a cell's flow from its stock and its count of live neighbors.
func plainStep(board []int, cols int, wrap, diagonals bool, flow func(stock, live int) int) (next, flows []int) {
	rows := len(board) / cols
	for i, stock := range board {
		live := 0
		for _, dy := range []int{-1, 0, 1} {
			for _, dx := range []int{-1, 0, 1} {
				y, x := i/cols+dy, i%cols+dx
				if wrap {
					y, x = (y+rows)%rows, (x+cols)%cols
				}
				if (dy != 0 || dx != 0) && (diagonals || dy*dx == 0) && y >= 0 && y < rows && x >= 0 && x < cols && board[y*cols+x] == 1 {
					live++
				}
			}
		}
		flows = append(flows, flow(stock, live))
		next = append(next, stock+flows[i])
	}
	return next, flows
}

func textbookFlow(birth, least, most int) func(stock, live int) int {
	return func(stock, live int) int {
		switch {
		case stock == 0 && live == birth:
			return +1
		case stock == 1 && (live < least || live > most):
			return -1
		}
		return 0
	}
}

func countOf(values []int, x int) float64 {
	return float64(len(slices.DeleteFunc(slices.Clone(values), func(v int) bool { return v != x })))
}

// equalsPlain compares the stocks, flows and measures of generations 0 to 3.
func equalsPlain(t *testing.T, s *sim.Setup, start []int, flow func(stock, live int) int) {
	t.Helper()
	bothWays(t, s, func(r *sim.Run) {
		board := start
		for range 4 {
			next, flows := plainStep(board, s.Size.Cols, s.Wraps(), !s.Rule.VonNeumann, flow)
			got := measures(t, r)
			if !slices.Equal(field(t, r, "alive"), convert[float64](board)) || !slices.Equal(field(t, r, "change"), convert[float64](flows)) ||
				got["population"] != countOf(board, 1) || got["births"] != countOf(flows, 1) || got["deaths"] != countOf(flows, -1) {
				t.Fatalf("%v as %v from %v differs at generation %d", s.Flags, s.Rule, start, r.Time())
			}
			board = next
			step(t, r, 1)
		}
	})
}

func TestAll729TriplesEqualThePlainRules(t *testing.T) {
	rng := seeded(3)
	for _, edges := range bothEdges {
		base := build(t, choices{Rows: 9, Cols: 11, Edges: edges})
		for triple := range 729 {
			s, birth, least, most := *base, triple/81, triple/9%9, triple%9
			for name, value := range map[string]int{"BIRTH#": birth, "NEIGHBOR_MIN": least, "NEIGHBOR_MAX": most} {
				var err error
				if s.Model, err = s.Model.With(name, float64(value)); err != nil {
					t.Fatal(err)
				}
			}
			s.Rule = new(rule.FromConstants(birth, least, most))
			equalsPlain(t, &s, scatter(rng, &s, 2), textbookFlow(birth, least, most))
		}
	}
}

// On these a cell is its own neighbor, or has the same one twice.
func TestEveryTinyBoard(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {1, 2}, {2, 1}, {1, 3}, {1, 5}, {5, 1}, {2, 2}, {2, 3}} {
		for _, edges := range bothEdges {
			for _, most := range []int{3, 5, 8} {
				s := build(t, choices{Rows: size[0], Cols: size[1], Edges: edges, Constants: constants{"NEIGHBOR_MAX": float64(most)}})
				for bits := range 1 << s.Size.Cells() {
					board := make([]int, s.Size.Cells())
					for i := range board {
						board[i] = bits >> i & 1
					}
					s.Start[s.Model.StartStock] = convert[float64](board)
					equalsPlain(t, s, board, textbookFlow(3, 2, most))
				}
			}
		}
	}
	alone := begin(t, build(t, choices{Rows: 1, Cols: 1, Edges: "wrap", Cells: []string{"A1"}}))
	if got := field(t, alone, "crowd")[0]; got != 8 {
		t.Errorf("a lone wrapped cell has %v neighbors, want 8", got)
	}
}

func TestTheLecturesStep(t *testing.T) {
	bothWays(t, build(t, choices{Rows: 5, Cols: 6, Cells: strings.Fields("B2 B3 B4 B5 C4 C5 D2 D3")}), func(r *sim.Run) {
		if got, want := cellsOf(t, step(t, r, 1), ""), "A3 A4 B3 B5 C5 D3 D4"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

// Golly only emulates B0, so it is no judge of these.
func TestB0RulesEqualThePlainRules(t *testing.T) {
	rng := seeded(4)
	for i := range 40 {
		r := randomRule(rng, 2, i%4 == 0)
		r.Birth[0] = true
		s := build(t, choices{Rule: r.String(), Rows: 17, Cols: 19, Edges: pick(rng, bothEdges...)})
		equalsPlain(t, s, scatter(rng, s, 2), func(stock, live int) int {
			if stock == 0 && r.Birth[live] || stock == 1 && r.Survival[live] {
				return 1 - stock
			}
			return -stock
		})
	}
}

func TestRandomBoardsEqualGolly(t *testing.T) {
	rng := seeded(5)
	rules := []rule.Rule{rule.Life, rule.Life, rule.Life}
	for i, states := range []int{2, 2, 2, 2, 2, 2, 3, 4, 4, 7, 30, 256} {
		rules = append(rules, randomRule(rng, states, i%3 == 2))
	}
	for _, r := range rules {
		for _, edges := range bothEdges {
			asked := choices{Rows: 3 + rng.IntN(25), Cols: pick(rng, 5, 10, 33, 64, 70), Edges: edges}
			if r != rule.Life { // Life is the textbook's model, not the one with tables
				asked.Rule = r.String()
			}
			s, generations := build(t, asked), 1+rng.IntN(30)
			want := testkit.GollyBoard(t, r.Golly(), s.Size.Rows, s.Size.Cols, s.Wraps(), scatter(rng, s, r.States), generations)
			bothWays(t, s, func(run *sim.Run) {
				if got := convert[int](field(t, step(t, run, generations), "")); !slices.Equal(got, want) {
					t.Errorf("%v at generation %d:\n got %v\nwant %v", s.Flags, generations, got, want)
				}
			})
		}
	}
}
