package sim_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/export"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/testkit"
	"github.com/lifesheet/lifesheet/model"
)

func TestRPentomino(t *testing.T) {
	r := begin(t, build(t, choices{Pattern: "r-pentomino", Edges: "infinite", Generations: 1103}))
	if got := measures(t, step(t, r, 1103))["population"]; got != 116 {
		t.Errorf("the population is %v, want 116", got)
	}
}

func TestThePlaneEqualsGollysInPlace(t *testing.T) {
	for _, c := range []struct {
		rle         string
		generations int
	}{
		{"x = 3, y = 3, rule = B3/S23\nb2o$2o$bo!", 500},
		{"#CXRLE Pos=-70,33\nx = 3, y = 3, rule = B3/S23\n3o$o$bo!", 600},
		{"#CXRLE Pos=5,-9\nx = 5, y = 4, rule = B3/S23\no2bo$4bo$o3bo$b4o!", 301},
		{"#CXRLE Pos=0,0\nx = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!", 200},
		{"#CXRLE Pos=1,1\nx = 1, y = 1, rule = B1/S\no!", 70}, // as fast as light
		{"#CXRLE Pos=1,1\nx = 2, y = 1, rule = B13/S012V\n2o!", 9},
		{"#CXRLE Pos=-3,2\nx = 4, y = 3, rule = 345/2/4\n2A.B$.3A$C.2A!", 90},
		{"#CXRLE Pos=4,4\nx = 8, y = 3, rule = B3/S23\n6bo$2o$bo3b3o!", 129},
	} {
		s := build(t, choices{Pattern: "-", Input: strings.NewReader(c.rle), Edges: "infinite", Generations: c.generations})
		start := c.rle
		if !strings.HasPrefix(start, "#CXRLE") { // a file without a position is centered
			start = "#CXRLE Pos=-1,-1\n" + start
		}
		want, got := testkit.Golly(t, start+"\n", c.generations), map[testkit.Point]int{}
		for i, x := range field(t, step(t, begin(t, s), c.generations), "") {
			if at := s.Size.Cell(i); x != 0 {
				got[testkit.Point{X: s.Origin.Col + at.Col, Y: s.Origin.Row + at.Row}] = int(x)
			}
		}
		m, err := model.New(t.Context(), model.Options{Pattern: "-", Input: strings.NewReader(c.rle), Edges: "infinite", Generations: c.generations})
		if err != nil {
			t.Fatal(err)
		}
		var written strings.Builder
		if err := export.RLE(t.Context(), &written, m, export.Options{}); err != nil {
			t.Fatal(err)
		}
		if len(want) == 0 || !maps.Equal(got, want) || !maps.Equal(testkit.Golly(t, written.String(), 0), want) {
			t.Errorf("%s\ndiffers from Golly's %d cells at generation %d:\n%s", c.rle, len(want), c.generations, &written)
		}
	}
}

// The general evaluator's plane, with a change that is felt two cells away.
func TestThePlaneEqualsALargeBoard(t *testing.T) {
	const text = `
stocks.x = { initial = "0" }
flows.f = { to = "x", equation = "WEST(WEST(x)) / 2 + SOUTH(x) / 4 - x / 2" }
measures = { total = "SUM(x)", touched = "SUM(x > 0)" }`
	plane := build(t, file(text, choices{Cells: []string{"A1"}, Edges: "infinite", Generations: 25}))
	large := build(t, file(text, choices{Cells: []string{"AZ3"}, Rows: 60, Cols: 70}))
	filled := func(s *sim.Setup) []float64 {
		return slices.DeleteFunc(field(t, step(t, begin(t, s), 25), "x"), func(x float64) bool { return x == 0 })
	}
	if got, want := filled(plane), filled(large); !slices.Equal(got, want) || len(want) != 26*27/2 {
		t.Errorf("%d cells on the plane differ from %d on a large board", len(got), len(want))
	}
}

func TestAFailureOnThePlaneNamesACellOfTheGrownBoard(t *testing.T) {
	s := build(t, file(`
stocks.x = { initial = "0" }
flows.f = { to = "x", equation = "IF x = 5 THEN 1 / (x - 5) ELSE (x > 0) + EAST(x = 1)" }`, choices{Cells: []string{"A1"}, Edges: "infinite"}))
	if got, want := fmt.Sprint(s.Each(t.Context(), readMeasures)), "cell B6, generation 4: f runs into division by zero"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWhatThePlaneRefuses(t *testing.T) {
	const stock = "stocks.x = { initial = \"0\" }\n"
	for _, c := range []struct {
		choices
		want string
	}{
		{choices{Rule: "B03/S23"}, "empty space does not stay empty, because change is 1 there"},
		{choices{Constants: constants{"BIRTH#": 0}}, "empty space does not stay empty"},
		{choices{Model: "forest-fire"}, "depend on the draw luck"},
		{choices{Model: "ising"}, "cannot run with infinite edges"},
		{choices{Model: "percolation"}, "no last row or column"},
		{file(stock+`flows.f = { to = "x", equation = "TIME = 9" }`, choices{}), "depend on the built-in name TIME"},
		{file(stock+`flows.f = { to = "x", equation = "x * NEIGHBORS(x = 0)" }`, choices{}), "x = 0 is 1 there"},
		{file2(stock+`flows.f = { to = "x", equation = "SUM(x) > 3" }`, choices{}), "depend on SUM(x), which is of the whole board"},
		{choices{Pattern: "glider", Generations: 1_000_000}, "by generation 369 the pattern needs a 101x100 board"},
		{choices{Pattern: "glider-gun", Generations: 1_000_000}, "limit of 10,000,000,000 cell-steps"},
		{file(stock+`flows.f = { to = "x", equation = "NEIGHBORS(x) / 8 - x" }`, choices{Cells: []string{"A1"}, Generations: 100_000}),
			"by generation 34 the pattern needs a 71x71 board, and 100,000 generations of that pass the infinite plane's limit of 500,000,000"},
		{choices{Pattern: "lwss", Generations: 30_000}, "outgrows the largest board"},
	} {
		c.Edges = "infinite"
		if _, _, err := c.Build(t.Context()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.choices, err, c.want)
		}
	}
}

func TestThePlaneTellsOfMeasuresThatDependOnTheBoard(t *testing.T) {
	r := file(`
stocks.x = { initial = "0" }
start.cells = "H8"
[measures]
total = "SUM(x)"
peak = "HIGHEST(x)"
share = "MEAN(x)"
percent = "100 * share"
gaps = "SUM(x = 0)"
moment = "SUM(x * ROW)"`, choices{Edges: "infinite", Rows: 2, Cols: 2, Generations: 7})
	var seen []int
	r.Progress = func(done, total int) { seen = append(seen, done, total) }
	s, notes, err := r.Build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if want := "the size of the grown board, and so -g, affects share, percent, gaps and moment"; notes[len(notes)-1].String() != want {
		t.Errorf("got the notes %q, want %q", notes, want)
	}
	if got := measures(t, begin(t, s))["total"]; got != 1 {
		t.Errorf("the total is %v: no cell of the start is off an infinite board", got)
	}
	if len(seen) != 16 || !slices.Equal(seen[14:], []int{7, 7}) {
		t.Errorf("the progress was %v, want 0 to 7 of 7", seen)
	}
}
