package sim_test

import (
	"cmp"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/rule"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/system"
)

type (
	choices   = request.Request
	constants = map[string]float64
)

var bothEdges = []string{"dead", "wrap"}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func build(t testing.TB, r choices) *sim.Setup {
	t.Helper()
	s, _, err := r.Build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// file asks for the model in this text.
func file(text string, r choices) choices {
	r.Model, r.Input = "-", strings.NewReader("format = 1\n"+text)
	return r
}

func begin(t testing.TB, s *sim.Setup) *sim.Run {
	t.Helper()
	r, err := s.Begin()
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func step(t testing.TB, r *sim.Run, generations int) *sim.Run {
	t.Helper()
	for range generations {
		if err := r.Step(); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

// field gives a variable by name, or the first stock.
func field(t testing.TB, r *sim.Run, name string) []float64 {
	t.Helper()
	v, err := r.Setup.Model.Field(name)
	if err != nil {
		t.Fatal(err)
	}
	values, err := r.Field(v.Slot)
	if err != nil {
		t.Fatal(err)
	}
	return values
}

func measures(t testing.TB, r *sim.Run) map[string]float64 {
	t.Helper()
	values, err := r.Measures()
	if err != nil {
		t.Fatal(err)
	}
	named := map[string]float64{}
	for i, name := range r.Setup.Model.Names(system.Measure) {
		named[name] = values[i]
	}
	return named
}

// cellsOf names the cells in which a field is not 0.
func cellsOf(t testing.TB, r *sim.Run, name string) string {
	t.Helper()
	var names []string
	for i, x := range field(t, r, name) {
		if x != 0 {
			names = append(names, r.Setup.Size.Cell(i).String())
		}
	}
	return strings.Join(names, " ")
}

func convert[To, From int | float64](values []From) []To {
	out := make([]To, len(values))
	for i, x := range values {
		out[i] = To(x)
	}
	return out
}

// scatter starts the first stock with states from 0 to states-1, and gives them.
func scatter(rng *rand.Rand, s *sim.Setup, states int) []int {
	board, density := make([]int, s.Size.Cells()), 0.15+0.6*rng.Float64()
	for i := range board {
		if rng.Float64() < density {
			board[i] = cmp.Or(rng.IntN(2)*rng.IntN(states), 1)
		}
	}
	s.Start[s.Model.StartStock] = convert[float64](board)
	return board
}

// randomRule has no B0.
func randomRule(rng *rand.Rand, states int, vonNeumann bool) rule.Rule {
	r, most := rule.Rule{States: states, VonNeumann: vonNeumann}, len(grid.Moore)
	if vonNeumann {
		most = len(grid.VonNeumann)
	}
	for n := range most + 1 {
		r.Birth[n], r.Survival[n] = n > 0 && rng.IntN(3) == 0, rng.IntN(2) == 0
	}
	return r
}

// bothWays runs a check on the general evaluator and on the kernel.
func bothWays(t *testing.T, s *sim.Setup, check func(r *sim.Run)) {
	t.Helper()
	for _, kernel := range []bool{false, true} {
		r := begin(t, s)
		r.UseKernel(kernel)
		if check(r); r.OnKernel() != kernel {
			t.Fatalf("%v: the kernel's use is %t, want %t", s.Flags, r.OnKernel(), kernel)
		}
	}
}
