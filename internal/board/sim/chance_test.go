package sim_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
)

// The draws are worked out here in doubles, as a spreadsheet does.
func TestDrawsFollowTheirFormula(t *testing.T) {
	const p, seed, streams = 9999971, 9999970, 2
	cube := func(x float64) float64 { x = math.Mod(x, p); return math.Mod(math.Mod(x*x, p)*x, p) }
	mix := func(n, s float64) float64 { return cube(cube(cube(n+1234567)+s) + 7654321) }
	if mix(0, 0) != 3282567 || mix(1, 1) != 6727551 {
		t.Fatal("the test's own mix is wrong")
	}
	r := begin(t, build(t, file(`
draws = { first = "a draw", second = "another" }
stocks.x = { initial = "second" }
flows.f = { to = "x", equation = "first + second" }`, choices{Rows: 7, Cols: 9, Seed: seed})))
	check := func(name string, slot, stream int) {
		n := float64(slot*streams + stream)
		for i, got := range field(t, r, name) {
			if want := math.Mod(mix(float64(i), 0)*max(1, mix(2*n, seed))+mix(2*n+1, seed), p) / p; got != want {
				t.Fatalf("%s of cell %d at generation %d is %v, want %v", name, i, r.Time(), got, want)
			}
		}
	}
	check("x", 0, 1)
	for g := range 5 {
		check("first", g+1, 0)
		check("second", g+1, 1)
		step(t, r, 1)
	}
}

func TestARandomStartHasItsDensityAndLeavesOtherDrawsAlone(t *testing.T) {
	if got := measures(t, begin(t, build(t, choices{Rows: 200, Cols: 200, Random: new(0.4)})))["population"] / 40000; math.Abs(got-0.4) > 0.01 {
		t.Errorf("the density is %v, want 0.4", got)
	}
	plain, random := begin(t, build(t, choices{Model: "ising"})), begin(t, build(t, choices{Model: "ising", Random: new(0.5)}))
	if !slices.Equal(field(t, plain, "luck"), field(t, random, "luck")) {
		t.Error("--random changed the model's own draws")
	}
}

func TestForestFireStocksBalance(t *testing.T) {
	for _, edges := range bothEdges {
		r := begin(t, build(t, choices{Model: "forest-fire", Edges: edges, Rows: 30, Cols: 25, Constants: constants{"LIGHTNING": 0.01}}))
		for range 100 {
			fire := field(t, r, "fire")
			for i, tree := range field(t, r, "tree") {
				if state := [2]float64{tree, fire[i]}; state != [2]float64{} && state != [2]float64{1, 0} && state != [2]float64{0, 1} {
					t.Fatalf("generation %d: cell %d holds %v", r.Time(), i, state)
				}
			}
			before := measures(t, r)
			after := measures(t, step(t, r, 1))
			if after["trees"] != before["trees"]+before["grown"]-before["ignited"] || after["burning"] != before["ignited"] || before["grown"] == 0 {
				t.Fatalf("generation %d: %v follows %v", r.Time(), after, before)
			}
		}
	}
}

// beside lists a cell's four neighbors on a board with dead edges.
func beside(size grid.Size, i int) (cells []int) {
	for _, j := range []int{i - size.Cols, i - 1, i + 1, i + size.Cols} {
		if j >= 0 && j < size.Cells() && (j/size.Cols == i/size.Cols || j%size.Cols == i%size.Cols) {
			cells = append(cells, j)
		}
	}
	return cells
}

// With no growth or lightning, a tree burns at its distance from column 1 through the forest.
func TestForestFireFront(t *testing.T) {
	for seed, density := range []float64{1, 0.8, 0.65, 0.55} {
		s := build(t, choices{Model: "forest-fire", Rows: 24, Cols: 30, Seed: seed, Constants: constants{"DENSITY": density, "GROWTH": 0, "LIGHTNING": 0}})
		r := begin(t, s)
		standing := slices.Clone(field(t, r, "tree"))
		var front []int
		for row := range s.Size.Rows {
			front = append(front, row*s.Size.Cols)
		}
		for ; len(front) > 0; step(t, r, 1) {
			burning, next := make([]float64, len(standing)), []int(nil)
			for _, i := range front {
				burning[i] = 1
			}
			if !slices.Equal(field(t, r, "fire"), burning) || !slices.Equal(field(t, r, "tree"), standing) {
				t.Fatalf("density %v: the front is wrong at generation %d", density, r.Time())
			}
			for _, i := range front {
				for _, j := range beside(s.Size, i) {
					if standing[j] == 1 {
						standing[j], next = 0, append(next, j)
					}
				}
			}
			front = next
		}
		if measures(t, r)["burning"] != 0 || density == 1 && r.Time() != s.Size.Cols {
			t.Errorf("density %v: the fire should be out at generation %d, and only then", density, r.Time())
		}
	}
}

func soak(t *testing.T, r *sim.Run) (spans float64) {
	t.Helper()
	for measures(t, r)["front"] > 0 {
		step(t, r, 1)
	}
	return measures(t, r)["spans"]
}

func TestPercolationFillsTheComponentsOfTheTopRow(t *testing.T) {
	outcomes := map[float64]int{}
	for seed := range 20 {
		s := build(t, choices{Model: "percolation", Rows: 20, Cols: 20 + 3*seed, Seed: seed, Constants: constants{"POROSITY": 0.56}})
		rock, open := field(t, begin(t, s), "rock"), simple.NewUndirectedGraph()
		for i := range rock {
			if rock[i] == 0 {
				open.AddNode(simple.Node(i))
			}
			for _, j := range beside(s.Size, i) {
				if j < i && rock[i]+rock[j] == 0 {
					open.SetEdge(simple.Edge{F: simple.Node(i), T: simple.Node(j)})
				}
			}
		}
		wet := make([]float64, len(rock))
		for _, component := range topo.ConnectedComponents(open) {
			if slices.ContainsFunc(component, func(n graph.Node) bool { return int(n.ID()) < s.Size.Cols }) {
				for _, n := range component {
					wet[n.ID()] = 1
				}
			}
		}
		spans := slices.Max(wet[len(wet)-s.Size.Cols:])
		outcomes[spans]++
		bothWays(t, s, func(r *sim.Run) {
			if soak(t, r) != spans || !slices.Equal(field(t, r, "fluid"), wet) {
				t.Errorf("seed %d: the wet sites or spans differ from the components", seed)
			}
		})
	}
	if len(outcomes) != 2 {
		t.Errorf("spans was %v; the test needs both outcomes", outcomes)
	}
}

// At the threshold half of all square boards span. The standard error is 0.025.
func TestPercolationThreshold(t *testing.T) {
	const threshold, runs = 0.5927, 400
	for _, c := range []struct{ porosity, low, high float64 }{{threshold - 0.04, 0, 0.1}, {threshold, 0.43, 0.57}, {threshold + 0.04, 0.9, 1}} {
		s, share := build(t, choices{Model: "percolation", Rows: 64, Cols: 64, Constants: constants{"POROSITY": c.porosity}}), 0.0
		for s.Seed = range runs {
			share += soak(t, begin(t, s)) / runs
		}
		if share < c.low || share > c.high+1e-9 {
			t.Errorf("at porosity %v, %.3f of the boards span; want %v to %v", c.porosity, share, c.low, c.high)
		}
	}
}

// The energies are exact: a sum over all 65,536 states of 4x4, and Onsager's
// for a large board.
func TestIsingEnergies(t *testing.T) {
	const burnIn = 400
	for _, c := range []struct {
		side, generations            int
		temperature, energy, allowed float64
	}{{4, 200_000, 2.5, -1.37912, 0.016}, {48, 4000, 2, -1.74556, 0.007}, {48, 4000, 3, -0.81731, 0.005}} {
		s := build(t, choices{Model: "ising", Rows: c.side, Cols: c.side, Constants: constants{"TEMPERATURE": c.temperature}})
		r, mean := step(t, begin(t, s), burnIn), 0.0
		for range c.generations / 2 {
			values, err := step(t, r, 2).Measures()
			if err != nil {
				t.Fatal(err)
			}
			mean += values[0] / float64(c.generations/2)
		}
		t.Logf("side %d at T=%v: %.5f, exactly %v", c.side, c.temperature, mean, c.energy)
		if math.Abs(mean-c.energy) > c.allowed {
			t.Errorf("the energy is off by more than %v", c.allowed)
		}
	}
}

func TestModelsCheckTheirBoards(t *testing.T) {
	for _, c := range []struct {
		choices
		want string
	}{
		{choices{Model: "ising", Rows: 5}, "even number"},
		{choices{Model: "ising", Cols: 7}, "even number"},
		{choices{Model: "ising", Rows: 5, Cols: 7, Edges: "dead"}, ""},
		{choices{Model: "percolation", Edges: "wrap"}, "needs dead edges"},
	} {
		if _, _, err := c.Build(t.Context()); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.choices, err, c.want)
		}
	}
}
