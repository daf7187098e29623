package request_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/export"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/pattern"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/model"
)

func TestPlacing(t *testing.T) {
	const life, grew = "life B3/S23 ", " | the board grew from 10x10 to "
	sample := func(name string) choices { return choices{Pattern: samples + name} }
	check(t, []outcome{
		{choices{Pattern: "glider"}, life + "10x10 dead: E6 F7 G5 G6 G7"},
		{choices{Pattern: "glider", Rows: 3, Cols: 3}, life + "3x3 dead: A2 B3 C1 C2 C3"},
		{choices{Pattern: "glider", At: "h8"}, life + "10x10 dead: H9 I10 J8 J9 J10"},
		{choices{Pattern: "glider", At: "I8"}, life + "13x10 dead: I9 J10 K8 K9 K10" + grew + "13x10 to hold the pattern"},
		{piped("o10bo!", choices{}), life + "10x16 dead: F3 F14" + grew + "10x16 to hold the pattern"},
		{piped("o10bo!", choices{Rows: 1, Cols: 12}), life + "1x12 dead: A1 A12"},
		{piped("o9998bo!", choices{}), life + "10x10000 dead: F1 F10000" + grew + "10x10000 to hold the pattern"},
		{piped("x = 14, y = 12\n$bo!", choices{}), life + "12x14 dead: B2" + grew + "12x14 to hold the pattern"},
		{piped("x = 14, y = 12\n$bo!", choices{At: "A1"}), life + "12x14 dead: A1" + grew + "12x14 to hold the pattern"},
		{piped("x = 14, y = 12\n$bo!", choices{Rows: 5, Cols: 5}), life + "5x5 dead: C3"},
		{piped("0 0 0\n0 0 1\n", choices{Rows: 2, Cols: 3}), life + "2x3 dead: B3"},
		{piped("#CXRLE Pos=-5,2\nx = 2, y = 1\n2o!", choices{}), life + "10x10 dead: H1 H2"},
		{piped("#CXRLE Pos=-5,2\nx = 2, y = 1\n2o!", choices{At: "A1"}), life + "10x10 dead: A1 A2"},
		{piped("#CXRLE Pos=4,2\nx = 2, y = 1\n2o!", choices{}), life + "10x10 dead: F5 F6 | the coordinates of the pattern on standard input lie off the board, whose middle is (0, 0), so the pattern is centered"},
		{sample("rle_margin.rle"), life + "10x10 dead: D6 E7 F5 F6 F7"},
		{sample("grid_plane.rle"), life + "10x10 dead: E6 F7 G5 G6 G7"},
		{sample("grid_plane_A1.rle"), life + "10x10 dead: A2 B3 C1 C2 C3"},
		{sample("grid_plane_full.rle"), life + "10x10 dead: A2 B3 C1 C2 C3"},
		{sample("grid_torus_oblong.rle"), life + "7x12 wrap: C7 D8 E6 E7 E8"},
		// A built-in's margins do not move it on a board of the user's.
		{choices{Pattern: "lwss", Rows: 10, Cols: 31}, life + "10x31 dead: D14 D17 E18 F14 F18 G15 G16 G17 G18"},
	})
}

func TestNothingIsClipped(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	sometimes := func() int { return rng.IntN(2) * rng.IntN(45) }
	for _, classic := range pattern.Builtins() {
		p, err := classic.Pattern()
		if err != nil {
			t.Fatal(err)
		}
		for i := range 30 {
			r, at := choices{Pattern: classic.Name, Rows: sometimes(), Cols: sometimes()}, grid.Cell{}
			switch {
			case i == 0:
				r.Rows, r.Cols = p.Size.Rows, p.Size.Cols
			case i%2 == 0:
				at = grid.Cell{Row: rng.IntN(20), Col: rng.IntN(20)}
				r.At = at.String()
			}
			s, _, err := r.Build(t.Context())
			fits := (r.Rows == 0 || at.Row+p.Size.Rows <= r.Rows) && (r.Cols == 0 || at.Col+p.Size.Cols <= r.Cols)
			if fits != (err == nil) || fits && len(strings.Fields(cellsAt(t, s, 0))) != len(p.Cells) {
				t.Errorf("%+v: fits is %t, and the error %v", r, fits, err)
			}
		}
	}
}

func population(t *testing.T, s *sim.Setup, generation int) int {
	t.Helper()
	return len(strings.Fields(cellsAt(t, s, generation)))
}

func TestBuiltinsBehaveWithNoOtherFlag(t *testing.T) {
	// For this many generations, the board is as good as the plane.
	for name, generations := range map[string]int{
		"block": 40, "beehive": 40, "loaf": 40, "boat": 40, "tub": 40, "blinker": 40, "toad": 40, "beacon": 40,
		"pulsar": 40, "pentadecathlon": 40, "glider": 12, "lwss": 40, "diehard": 130, "glider-gun": 60,
	} {
		board := build(t, choices{Pattern: name, Generations: generations})
		plane := build(t, choices{Pattern: name, Generations: generations, Edges: "infinite"})
		for g := range generations + 1 {
			if got, want := population(t, board, g), population(t, plane, g); got != want {
				t.Errorf("%s has %d cells at generation %d, and %d on the plane", name, got, g, want)
				break
			}
		}
	}
	gun := build(t, choices{Pattern: "glider-gun", Generations: 1000})
	if cellsAt(t, gun, 1000) != cellsAt(t, gun, 100) || cellsAt(t, gun, 1000) == cellsAt(t, gun, 990) || population(t, gun, 990) < 36+5 {
		t.Error("the gun does not keep firing")
	}
	if glider := build(t, choices{Pattern: "glider"}); cellsAt(t, glider, 40) != "I9 I10 J9 J10" {
		t.Errorf("the glider ends as %s", cellsAt(t, glider, 40))
	}
}

func TestRLEComesBackInPlace(t *testing.T) {
	written := func(r choices) string {
		m, err := model.New(t.Context(), model.Options(r))
		if err != nil {
			t.Fatal(err)
		}
		var text strings.Builder
		if err := export.RLE(t.Context(), &text, m, export.Options{}); err != nil {
			t.Fatal(err)
		}
		return text.String()
	}
	for _, r := range []choices{
		{Pattern: "glider", At: "A1"},
		{Cells: []string{}},
		{Random: new(0.4), Rows: 7, Cols: 13, Edges: "wrap"},
		{Random: new(0.4), Rows: 30, Cols: 4, Rule: "B2/S345/C4"},
		{Random: new(0.4), Rows: 1, Cols: 1, Rule: "B01/S1V"},
		{Random: new(0.4), Constants: constants{"NEIGHBOR_MAX": 5}},
		{Model: "forest-fire"},
	} {
		r.Generations = 5
		s := build(t, r)
		back := build(t, piped(written(r), choices{Model: r.Model}))
		if cellsAt(t, back, 0) != cellsAt(t, s, 5) || back.Size != s.Size || back.Edges != s.Edges || (s.Rule != nil && *back.Rule != *s.Rule) {
			t.Errorf("%v came back as %s %s %v: %s", s.Flags, back.Size, back.Edges, back.Rule, cellsAt(t, back, 0))
		}
	}
	// On the plane, two runs of 50 generations end where one of 100 does.
	plane := choices{Pattern: "r-pentomino", Edges: "infinite", Generations: 50}
	halves := build(t, piped(written(plane), plane))
	plane.Generations = 100
	place := func(s *sim.Setup) (at grid.Cell) {
		first, err := grid.ParseCell(strings.Fields(cellsAt(t, s, s.Generations))[0])
		if err != nil {
			t.Fatal(err)
		}
		return grid.Cell{Row: s.Origin.Row + first.Row, Col: s.Origin.Col + first.Col}
	}
	if whole := build(t, plane); place(halves) != place(whole) || population(t, halves, 50) != population(t, whole, 100) {
		t.Errorf("the first cell is at %#v after two halves, and at %#v in one run", place(halves), place(whole))
	}
}
