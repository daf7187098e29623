package sim_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/system"
)

var widths = []int{1, 2, 3, 31, 63, 64, 65, 127, 128, 129, 200}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func randomBoard(rng *rand.Rand) choices {
	r := choices{Rows: pick(rng, 1, 2, 3, 7), Cols: pick(rng, widths...), Edges: pick(rng, bothEdges...)}
	if rng.IntN(20) == 0 {
		r.Rows = 140 // more words than go through the gates at once
	}
	return r
}

func randomStates(rng *rand.Rand, stock *system.Var, cells int) []float64 {
	values := make([]float64, cells)
	for i := range values {
		if len(stock.States) == 0 {
			values[i] = float64(rng.IntN(2))
			continue
		}
		values[i] = stock.States[rng.IntN(2)*rng.IntN(len(stock.States))].Value
	}
	return values
}

// race holds the kernel to the general evaluator, errors included, while a
// reader asks for things at random. It reports whether the kernel took part.
func race(t *testing.T, rng *rand.Rand, s *sim.Setup) (used bool) {
	t.Helper()
	stocks := s.Model.Of(system.Stock)
	for _, stock := range stocks {
		s.Start[stock.Slot] = randomStates(rng, stock, s.Size.Cells())
	}
	slow, fast := begin(t, s), begin(t, s)
	slow.UseKernel(false)
	fast.UseKernel(true)
	same := func(what string, read func(*sim.Run) ([]float64, error)) bool {
		t.Helper()
		want, wantErr := read(slow)
		got, err := read(fast)
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && !slices.Equal(got, want) {
			t.Fatalf("%v, generation %d, %s:\nkernel  %v, %v\ngeneral %v, %v\n%s", s.Flags, slow.Time(), what, got, err, want, wantErr, s.Model.Source)
		}
		return err == nil
	}
	sameField := func(v *system.Var) { same(v.Name, func(r *sim.Run) ([]float64, error) { return r.Field(v.Slot) }) }
	for range 10 {
		switch rng.IntN(6) {
		case 0:
			sameField(pick(rng, s.Model.Fields()...))
		case 1:
			same("measures", (*sim.Run).Measures) // so that Load has something to forget
			stock, time := pick(rng, stocks...), rng.IntN(100)
			loaded := map[int][]float64{stock.Slot: randomStates(rng, stock, s.Size.Cells())}
			if rng.IntN(4) == 0 {
				loaded[stock.Slot][rng.IntN(s.Size.Cells())] = 0.25 // no state
			}
			slow.Load(time, loaded)
			fast.Load(time, loaded)
		}
		if rng.IntN(3) > 0 {
			same("measures", (*sim.Run).Measures)
		}
		if !same("the step", func(r *sim.Run) ([]float64, error) { return nil, r.Step() }) {
			break
		}
		used = used || fast.OnKernel()
	}
	for _, v := range s.Model.Fields() {
		sameField(v)
	}
	return used
}

func TestKernelEqualsGeneralOnRandomRules(t *testing.T) {
	rng, used := seeded(1), 0
	for range 300 {
		r, board := randomRule(rng, pick(rng, 2, 2, 2, 3, 4, 5, 9, 17), rng.IntN(3) == 0), randomBoard(rng)
		if rng.IntN(50) == 0 {
			r.States = 256
		}
		r.Birth[0] = rng.IntN(4) == 0
		board.Rule = r.String()
		if race(t, rng, build(t, board)) {
			used++
		}
	}
	if used < 280 {
		t.Errorf("the kernel took only %d of 300 runs", used)
	}
}

// randomEquation builds on some leaves. Now and then it can fail, or reads what no table holds.
func randomEquation(rng *rand.Rand, depth int, leaves ...string) string {
	sub := func() string { return "(" + randomEquation(rng, depth-1, leaves...) + ")" }
	switch n := rng.IntN(100); {
	case n == 0:
		return pick(rng, "TIME", "ROW", "luck", "1 / "+pick(rng, leaves...), "T["+pick(rng, leaves...)+"]", "1 / (ROW - 2) > 0")
	case n < 4:
		return pick(rng, "ROW = ROWS", "MOD(ROW + COLUMN, 2) = 0", "COLUMN > 64", "WRAP", "K", "0.1")
	case depth == 0:
		return pick(rng, append([]string{"1", "2"}, leaves...)...)
	case n < 20:
		return "IF " + sub() + " THEN " + sub() + " ELSE " + sub()
	case n < 30:
		return pick(rng, "MIN", "MAX") + "(" + sub() + ", " + sub() + ")"
	}
	return sub() + pick(rng, " + ", " - ", " * ", " = ", " < ", " >= ", " <> ", " AND ", " OR ") + sub()
}

// randomModel has two stocks with odd states, which its flows mostly keep to.
func randomModel(rng *rand.Rand) string {
	var text strings.Builder
	eq := func(depth int) string { return randomEquation(rng, depth, "a", "b", "near", "side", "mixed") }
	fmt.Fprintf(&text, "board = { neighbors = %q }\nconstants = { K = 3 }\ntables = { T = [1, 0, 2] }\ndraws = { luck = \"a draw\" }\n", pick(rng, "moore", "von-neumann"))
	for _, stock := range []string{"a", "b"} {
		states := pick(rng, []string{"0", "1"}, []string{"1", "0"}, []string{"-1", "1"}, []string{"0", "0.5", "-2"}, []string{"0", "1", "2", "3", "4"})
		fmt.Fprintf(&text, "[stocks.%s]\ninitial = %q\n", stock, states[0])
		next, named := states[0], rng.IntN(8) > 0
		for i, state := range states {
			if named {
				fmt.Fprintf(&text, "states.s%d = %s\n", i, state)
			}
			if i > 0 {
				next = "IF " + "(" + eq(2) + ") > 0 THEN " + state + " ELSE " + next
			}
		}
		if rng.IntN(30) == 0 {
			next = eq(1)
		}
		fmt.Fprintf(&text, "[flows.%s_in]\nto = %[1]q\nequation = %q\n[flows.%[1]s_out]\nfrom = %[1]q\nequation = %[1]q\n", stock, next)
	}
	local := func() string { return "(" + randomEquation(rng, 1, "a", "b") + ") > 0" }
	fmt.Fprintf(&text, "[auxiliaries]\nnear = \"NEIGHBORS(%s)\"\nside = \"%s(%s)\"\nmixed = %q\n",
		local(), pick(rng, "NORTH", "SOUTH", "EAST", "WEST"), pick(rng, local(), local(), local(), local(), local(), "a", "near > 1"),
		randomEquation(rng, 2, "a", "b", "near"))
	text.WriteString("[measures]\n")
	for i, total := range []string{"SUM", "MEAN", "HIGHEST", "LOWEST"} {
		fmt.Fprintf(&text, "m%d = \"%s(%s)\"\n", i, total, eq(rng.IntN(3)))
	}
	return text.String()
}

func TestKernelEqualsGeneralOnRandomModels(t *testing.T) {
	rng, used := seeded(2), 0
	for range 400 {
		if race(t, rng, build(t, file(randomModel(rng), randomBoard(rng)))) {
			used++
		}
	}
	if used < 150 || used > 380 {
		t.Errorf("the kernel took %d of 400 models; the test needs plenty both taken and declined", used)
	}
}

func TestWhichModelsTakeTheKernel(t *testing.T) {
	for _, c := range []struct {
		choices
		want bool
	}{
		{choices{Random: new(0.4)}, true},
		{choices{Rule: "B36/S23"}, true},
		{choices{Rule: "B013/S2V"}, true},
		{choices{Rule: "B2/S345/C4"}, true},
		{choices{Rule: "B2/S345/C256"}, true},
		{choices{Model: "percolation"}, true},
		{file("stocks.x = 0\nflows.f = { to = \"x\", equation = \"(NEIGHBORS(x) = 1) - x\" }", choices{}), true},
		{file("stocks.x = 0\nflows.f = { to = \"x\", equation = \"NEIGHBORS(x) = 1\" }", choices{}), false},
		{file("stocks.x = 0.5", choices{}), false},
		{choices{Model: "forest-fire"}, false},
		{choices{Model: "ising"}, false},
	} {
		c.Rows, c.Cols = 512, 512
		r := step(t, begin(t, build(t, c.choices)), 1)
		// Nothing is unpacked only if the kernel gave every measure too.
		if measures(t, r); r.OnKernel() != c.want || r.Unpacked() == c.want {
			t.Errorf("%v: on the kernel %t, unpacked %t", r.Setup.Flags, r.OnKernel(), r.Unpacked())
		}
	}
}

func TestASmallBoardTakesTheKernelOnlyInALongRun(t *testing.T) {
	r := begin(t, build(t, choices{}))
	if step(t, r, 10).OnKernel() || !step(t, r, 100).OnKernel() {
		t.Error("want the general evaluator at generation 10, and the kernel at 110")
	}
}

func TestEnvAtAndFieldsSeeThePackedStocks(t *testing.T) {
	s := build(t, choices{Cells: []string{"B1,B2,B3"}})
	bothWays(t, s, func(r *sim.Run) {
		if got := step(t, r, 1).EnvAt(s.Size.Cell(1)).Say(); !strings.HasPrefix(got, "A2 is live and has 1 live neighbor,") {
			t.Error(got)
		}
		if fields, err := step(t, r, 1).Fields(nil); err != nil || fields[s.Model.StartStock][1] != 0 {
			t.Errorf("A2 is not dead at generation 2: %v", err)
		}
	})
}
