package sim_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/system"
)

func TestFailuresNameTheCellAndGeneration(t *testing.T) {
	flow := func(equation string) string {
		return fmt.Sprintf("stocks.x = { initial = \"1\" }\nflows.f = { to = \"x\", equation = %q }\n", equation)
	}
	for text, want := range map[string]string{
		flow("IF ROW = 2 AND COLUMN = 4 THEN 1 / (3 - TIME) ELSE 0"): "cell B4, generation 3: f runs into division by zero",
		flow("1 / (ROW - 28)"):                                    "cell AB1, generation 0: f runs into division by zero",
		flow("IF x = 1 THEN 0 ELSE 1 / (x - 1)"):                  "<nil>",
		flow("x = 1 OR 1 / (x - 1) > 0"):                          "cell A1, generation 0: f runs into division by zero",
		flow("x * 1E100"):                                         "cell A1, generation 3: f runs into a number too large for a spreadsheet",
		flow("T[x]") + "tables = { T = [1, 1, 1] }":               "cell A1, generation 2: f runs into T has entries 0 to 2, and no entry 3",
		flow("-1") + `measures = { m = "1 / SUM(x)" }`:            "generation 1: the measure m runs into division by zero",
		flow("-1") + `measures = { m = "SUM(1 / x)" }`:            "cell A1, generation 1: a measure's SUM runs into division by zero",
		flow("0") + `stocks.y = { initial = "1 / (COLUMN - 2)" }`: "cell A2, generation 0: the initial value of y runs into division by zero",
	} {
		err := build(t, file(text, choices{Rows: 30, Cols: 30})).Each(t.Context(), readMeasures)
		if fmt.Sprint(err) != want {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}

// Whole rows, memos and gathered sums must give what the tree does in one cell.
func TestFieldsEqualTheTreeCellByCell(t *testing.T) {
	rng := seeded(6)
	for range 60 {
		s := build(t, file(randomModel(rng), choices{Rows: 5, Cols: 110, Edges: pick(rng, bothEdges...)}))
		for _, stock := range s.Model.Of(system.Stock) {
			s.Start[stock.Slot] = randomStates(rng, stock, s.Size.Cells())
		}
		for r := begin(t, s); r.Time() < 3; {
			fields, err := r.Fields(s.Model.Fields())
			if err != nil {
				break
			}
			for _, v := range s.Model.Of(system.Auxiliary, system.Flow) {
				source, offsets := s.Model.Stencil(v)
				for i, got := range fields[v.Slot] {
					var want float64
					if source == system.None {
						want, _ = expr.Eval(v.Eq, r.EnvAt(s.Size.Cell(i)))
					}
					for _, by := range offsets {
						if c, ok := s.Size.Step(s.Size.Cell(i), by, s.Wraps()); ok {
							want += fields[source][s.Size.Index(c)]
						}
					}
					if got != want {
						t.Fatalf("%s is %v in %s, want %v\n%s", v.Name, got, s.Size.Cell(i), want, s.Model.Source)
					}
				}
			}
			if r.Step() != nil { // a stock has left its states
				break
			}
		}
	}
}

// A memo must not outlast what it stands on.
func TestWholeNumbersThatChangeWithTimeOrOutgrowAMemo(t *testing.T) {
	r := begin(t, build(t, file(`
stocks.x = { initial = "0", states = { low = 0, high = 1 } }
flows.f = { to = "x", equation = "1" }
auxiliaries = { timed = "(ROW > 0) * 2 * TIME", square = "x * x + 1 - 1" }`, choices{Rows: 15, Cols: 20})))
	r.Load(0, nil) // a loaded run may leave its states
	for g := 0.0; g < 40; g++ {
		if timed, square := field(t, r, "timed")[7], field(t, r, "square")[7]; timed != 2*g || square != g*g {
			t.Fatalf("generation %v has %v and %v", g, timed, square)
		}
		step(t, r, 1)
	}
	r.Load(0, map[int][]float64{r.Setup.Model.StartStock: slices.Repeat([]float64{0.5}, 300)})
	if got := field(t, r, "square")[7]; got != 0.25 {
		t.Errorf("the square of 0.5 is %v", got)
	}
}

func TestEachAndAt(t *testing.T) {
	s := build(t, choices{Generations: 3})
	var times []int
	if err := s.Each(t.Context(), func(r *sim.Run) error { times = append(times, r.Time()); return nil }); err != nil || !slices.Equal(times, []int{0, 1, 2, 3}) {
		t.Errorf("Each visited %v, %v", times, err)
	}
	if r, err := s.At(t.Context(), 2); err != nil || cellsOf(t, r, "") != cellsOf(t, step(t, begin(t, s), 2), "") || r.Setup.Generations != 3 {
		t.Errorf("At(2) is not the setup's run after two steps: %v", err)
	}
	for _, generation := range []int{-1, 4} {
		if _, err := s.At(t.Context(), generation); err == nil {
			t.Errorf("At(%d) gave no error", generation)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := s.Each(ctx, func(*sim.Run) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("a canceled run gave %v", err)
	}
}
