package boardbook

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

type choices = request.Request

type constants = map[string]float64

func setupOf(t testing.TB, r choices) *sim.Setup {
	t.Helper()
	s, _, err := r.Build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func write(t testing.TB, s *sim.Setup, o Options) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Write(t.Context(), &out, s, o); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func build(t testing.TB, r choices) []byte {
	t.Helper()
	return write(t, setupOf(t, r), Options{})
}

// samples has every model, both ways of writing formulas (plain, and shared on
// tall boards), and the extreme sizes.
var samples = map[string]choices{
	"textbook":    {},
	"wrapped":     {Rows: 7, Cols: 12, Edges: "wrap", Random: new(0.4), Generations: 6, Constants: constants{"BIRTH#": 2, "NEIGHBOR_MAX": 4}},
	"1x1":         {Rows: 1, Cols: 1, Cells: []string{"A1"}, Edges: "wrap", Generations: 2},
	"1x30":        {Rows: 1, Cols: 30, Random: new(0.6), Generations: 2},
	"30x1":        {Rows: 30, Cols: 1, Random: new(0.6), Generations: 2},
	"start only":  {Generations: request.StartOnly},
	"repeating":   {Rows: 5, Cols: 5, Cells: []string{"B2", "B3", "B4", "E5"}, Generations: 6},
	"50x150":      {Rows: 50, Cols: 150, Random: new(0.4), Edges: "wrap", Generations: 1},
	"infinite":    {Rows: 3, Cols: 3, Pattern: "glider", Edges: "infinite", Generations: 8},
	"life-like":   {Rule: "B13/S012V", Rows: 6, Cols: 6, Generations: 4},
	"generations": {Rule: "B2/S345/C4", Rows: 6, Cols: 7, Edges: "wrap", Generations: 6},
	"forest-fire": {Model: "forest-fire", Rows: 16, Cols: 5, Generations: 4},
	"random fire": {Model: "forest-fire", Rows: 4, Cols: 5, Random: new(0.2), Seed: 9999970, Generations: 3},
	"percolation": {Model: "percolation", Rows: 6, Cols: 6, Generations: 8},
	"ising":       {Model: "ising", Rows: 4, Cols: 6, Random: new(0.5), Generations: 4},
	"epidemic":    {Model: "../../../examples/epidemic.toml", Rows: 8, Cols: 8, Generations: 4},
	"heat":        {Model: "../../../examples/heat.toml", Generations: 4},
	"traffic":     {Model: "../../../examples/traffic.toml", Cols: 12, Generations: 4},
	"sandpile":    {Model: "../../../examples/sandpile.toml", Rows: 3, Cols: 4, Generations: 6},
	"large pile":  {Model: "../../../examples/sandpile.toml", Rows: 17, Cols: 60, Generations: 1},
	"format 2":    {Model: "../../../cmd/lifesheet/testdata/released/2/board.toml", Generations: 3},
	"dead edges":  {Model: "../../../cmd/lifesheet/testdata/released/2/board.toml", Edges: "dead", Generations: 3},
	"names":       {Model: "testdata/names.toml", Generations: 2},
	"extremes":    {Model: "testdata/extremes.toml", Generations: 3},
	"bare":        {Model: "testdata/bare.toml", Generations: 2},
}

// totalsAnExpression has the samples whose own equations add up an expression
// over the board, which takes arithmetic on ranges.
var totalsAnExpression = map[string]bool{"ising": true, "generations": true, "names": true, "format 2": true, "dead edges": true}

func TestEnginesAgreeWithEveryCachedValue(t *testing.T) {
	t.Parallel()
	books := map[string][]byte{}
	for name, r := range samples {
		books[name] = build(t, r)
		for _, fault := range slices.Concat(testkit.Lint(books[name]), testkit.Errors(testkit.Open(t, books[name]))) {
			if !totalsAnExpression[name] || !strings.Contains(fault, testkit.RangeArithmetic) {
				t.Errorf("%s: %s", name, fault)
			}
		}
	}
	t.Run("validator", func(t *testing.T) {
		// It takes seconds for each workbook, so it gets one of each kind, and none of the largest.
		for _, name := range []string{"textbook", "wrapped", "1x1", "start only", "life-like", "forest-fire", "ising", "heat", "traffic", "names", "extremes", "bare"} {
			testkit.Validate(t, books[name])
		}
	})
	t.Run("engines", func(t *testing.T) { testkit.Agree(t, books) })
}

func TestPlantedValueIsCaught(t *testing.T) {
	t.Parallel()
	planted := testkit.Plant(t, build(t, choices{Generations: 1}), "Model!AF8", 0)
	for _, engine := range testkit.Engines {
		got := testkit.Diff(testkit.Open(t, planted), testkit.Open(t, engine.Recalc(t, planted)[0]))
		if len(got) != 1 || !strings.HasPrefix(got[0], "Model!AF8: want 0, got 1 ") {
			t.Errorf("%s found %q, want Model!AF8 alone", engine, got)
		}
	}
}
