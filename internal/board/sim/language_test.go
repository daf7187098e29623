package sim_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
)

// file2 is file for format 2.
func file2(text string, r choices) choices {
	r.Model, r.Input = "-", strings.NewReader("format = 2\n"+text)
	return r
}

func TestFunctionsOfOtherCells(t *testing.T) {
	rng := seeded(9)
	for range 100 {
		cells := 1 + rng.IntN(7)
		s := build(t, file2(fmt.Sprintf(`board.neighbors = %q
stocks.x = 0
[auxiliaries]
east = "EAST(x + 1, %d) + 0"
west = "WEST(x + 1, %[2]d)"
north = "NORTH(x + 1, %[2]d)"
south = "SOUTH(x + 1, %[2]d)"
high = "HIGHEST_NEIGHBOR(x + 1)"
low = "LOWEST_NEIGHBOR(x + 1)"
totals = "SUM(x) + 100 * HIGHEST(x) + 10000 * LOWEST(x * 2) + MEAN(x)"`, pick(rng, "moore", "von-neumann"), cells),
			choices{Rows: 1 + rng.IntN(5), Cols: 1 + rng.IntN(5), Edges: pick(rng, bothEdges...)}))
		x := make([]float64, s.Size.Cells())
		for i := range x {
			x[i] = float64(rng.IntN(19) - 9)
		}
		s.Start[s.Model.StartStock] = x
		r := begin(t, s)
		for i := range x {
			at := func(rows, cols int) float64 {
				if c, ok := s.Size.Step(s.Size.Cell(i), grid.Offset{Rows: rows, Cols: cols}, s.Wraps()); ok {
					return x[s.Size.Index(c)] + 1
				}
				return 0
			}
			var around []float64
			for _, by := range s.Model.Neighborhood {
				around = append(around, at(by.Rows, by.Cols))
			}
			for name, want := range map[string]float64{
				"east": at(0, cells), "west": at(0, -cells), "north": at(-cells, 0), "south": at(cells, 0),
				"high": slices.Max(around), "low": slices.Min(around),
				"totals": sim.Sum(x) + 100*slices.Max(x) + 20000*slices.Min(x) + sim.Sum(x)/float64(len(x)),
			} {
				if got := field(t, r, name)[i]; got != want {
					t.Fatalf("%s %s, distance %d, %v: %s is %v in %s, want %v", s.Size, s.Edges, cells, x, name, got, s.Size.Cell(i), want)
				}
			}
		}
	}
}

func twoStates(next string) string {
	return `stocks.x = { initial = 0, states = { off = 0, on = 1 } }
flows.f = { to = "x", equation = "(` + next + `) - x" }
measures = { on = "SUM(x = on)", above = "SUM(x > MEAN(x))" }`
}

func TestKernelTakesOrDeclinesFormat2(t *testing.T) {
	rng := seeded(10)
	for next, want := range map[string]bool{
		"IF MIN(NEIGHBORS(x = on), 3, 4) = 2 THEN on ELSE off": true, "EAST(x, 1)": true,
		"EAST(x, 2)": false, "1 - HIGHEST_NEIGHBOR(x)": false, "LOWEST_NEIGHBOR(x)": false, "MOD(SUM(x) + x, 2)": false,
	} {
		if used := race(t, rng, build(t, file2(twoStates(next), choices{Rows: 3, Cols: 70}))); used != want {
			t.Errorf("%s: the kernel's use is %t", next, used)
		}
	}
}

func TestFormat2OnTheInfinitePlane(t *testing.T) {
	for next, want := range map[string]float64{"MAX(x, WEST(x, 3))": 11, "MAX(x, HIGHEST_NEIGHBOR(x))": 21 * 21, "LOWEST_NEIGHBOR(x)": 0} {
		s := build(t, file2(twoStates(next), choices{Rows: 1, Cols: 1, Cells: []string{"A1"}, Edges: "infinite", Generations: 10}))
		if got := measures(t, step(t, begin(t, s), 10))["on"]; got != want || !slices.Equal(s.MeasuresOfBoard(), []string{"above"}) {
			t.Errorf("%s: %v cells are on, want %v; the measures of the board are %v", next, got, want, s.MeasuresOfBoard())
		}
	}
}

func TestRoundingWarning(t *testing.T) {
	const x = "stocks.x = 200\n"
	for text, want := range map[string]string{
		x + `auxiliaries.a = "INT(x * 0.29)"`:                                         "A1's a is 57 in generation 0, but may become 58",
		x + `auxiliaries.a = "INT(x * 0.29 + 1E-9)"`:                                  "",
		x + `auxiliaries.a = "IF x > 0 THEN 1 ELSE INT(x * 0.29)"`:                    "",
		x + `auxiliaries.a = "x * 0.29 <= 58"`:                                        "",
		x + `auxiliaries.a = "MOD(x * 0.29, 2)"`:                                      "A1's a is 2 in generation 0, but may become 0",
		x + "tables.T = [5, 6]\nauxiliaries.a = 'T[0.3 / 0.1 / 3]'":                   "A1's a is 5 in generation 0, but may become 6",
		x + `measures.m = "MEAN(x) * 0.29 = 58"`:                                      "m is 0 in generation 0, but may become 1",
		x + `measures.m = "SUM(x * 0.29 < 58)"`:                                       "m is 100 in generation 0, but may become 0",
		`stocks.x = "INT(COLUMN * 100 * 0.29)"`:                                       "A1's x is 28 in generation 0, but may become 29",
		"stocks.x = 0.3\nflows.f = { from = 'x', equation = 'IF x THEN 0.1 ELSE 0' }": "A1's f is 0.1 in generation 3, but may become 0",
		x + `auxiliaries.a = "1 / (x * 0.29 - 58) > 0"`:                               "a spreadsheet rounds to 15 digits, and may then meet this when it recalculates: cell A1",
	} {
		warning, err := build(t, file(text, choices{})).RoundingWarning(t.Context())
		if got := warning.String(); err != nil || !strings.HasPrefix(got, want) || (got == "") != (want == "") {
			t.Errorf("%s\n got %s, %v\nwant %s", text, got, err, want)
		}
	}
}
