package boardbook

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

// trial is an edited workbook and a check of what an engine makes of it.
type trial struct {
	name  string
	book  []byte
	check func(t *testing.T, got *testkit.Book)
}

// try gives all the trials to each engine at once, since starting one is slow.
func try(t *testing.T, trials []trial) {
	t.Helper()
	var books [][]byte
	for _, trial := range trials {
		books = append(books, trial.book)
	}
	for _, engine := range testkit.Engines {
		t.Run(engine.Name, func(t *testing.T) {
			for i, saved := range engine.Recalc(t, books...) {
				t.Run(trials[i].name, func(t *testing.T) {
					got := testkit.Open(t, saved)
					if faults := testkit.Errors(got); len(faults) > 0 {
						t.Errorf("error cells: %q", faults[:min(5, len(faults))])
					}
					trials[i].check(t, got)
				})
			}
		})
	}
}

func shows(sheet string, texts ...string) func(*testing.T, *testkit.Book) {
	return func(t *testing.T, got *testkit.Book) {
		t.Helper()
		for _, text := range texts {
			if n := strings.Count(got.Text(sheet), text); n != 1 {
				t.Errorf("%s shows %q %d times, want once:\n%.1500s", sheet, text, n, got.Text(sheet))
			}
		}
	}
}

// After an edit, every cell of every sheet but About must be what the command
// writes when it is given the same values.
func TestEditedWorkbookEqualsAFreshOne(t *testing.T) {
	t.Parallel()
	var trials []trial
	edit := func(name string, before, after choices, edits testkit.Edits) {
		want := testkit.Open(t, build(t, after))
		if edits["START"] == "as after" {
			edits["START"] = want.Numbers("START")
		}
		trials = append(trials, trial{name, testkit.Edit(t, build(t, before), edits), func(t *testing.T, got *testkit.Book) {
			t.Helper()
			diffs := slices.DeleteFunc(testkit.Diff(want, got), func(d string) bool { return strings.HasPrefix(d, layout.About) })
			if len(diffs) > 0 {
				t.Errorf("%d cells differ: %q", len(diffs), diffs[:min(5, len(diffs))])
			}
		}})
	}
	with := func(r choices, seed int, c constants) choices {
		r.Seed, r.Constants = seed, c
		return r
	}
	edit("life", choices{}, choices{Cells: []string{"A1", "A2", "B1", "C7", "D7", "J1", "J10"}, Edges: "wrap", Constants: constants{"BIRTH#": 2, "NEIGHBOR_MIN": 3, "NEIGHBOR_MAX": 5}},
		testkit.Edits{"START": "as after", "WRAP": 1, "BIRTH_NUMBER": 2, "NEIGHBOR_MIN": 3, "NEIGHBOR_MAX": 5})
	drawn := samples["wrapped"]
	drawn.Random, drawn.Seed = new(0.25), 4321
	edit("a new random board", samples["wrapped"], drawn, testkit.Edits{"START_DENSITY": 0.25, "SEED": 4321})
	edit("into a cycle", choices{Generations: 9}, choices{Generations: 9, Cells: []string{"A1", "B3", "B4", "B5", "C4", "J10"}}, testkit.Edits{"START": "as after"})
	edit("life-like", samples["life-like"], with(samples["life-like"], 0, constants{"BIRTH[1]": 0, "BIRTH[2]": 1}), testkit.Edits{"BIRTH": []int{0, 0, 1, 1, 0}})
	edit("generations", samples["generations"], with(samples["generations"], 0, constants{"STATES": 3, "SURVIVAL[2]": 1}),
		testkit.Edits{"STATES": 3, "SURVIVAL": []int{0, 0, 1, 1, 1, 1, 0, 0, 0}})
	edit("forest-fire", samples["forest-fire"], with(samples["forest-fire"], 77, constants{"DENSITY": 0.8, "GROWTH": 0.3, "LIGHTNING": 0.1}),
		testkit.Edits{"SEED": 77, "DENSITY": 0.8, "GROWTH": 0.3, "LIGHTNING": 0.1})
	edit("percolation", samples["percolation"], with(samples["percolation"], 123456, constants{"POROSITY": 0.75}), testkit.Edits{"SEED": 123456, "POROSITY": 0.75})
	edit("ising", samples["ising"], with(samples["ising"], 5, constants{"TEMPERATURE": 1.5, "FIELD": -0.25}),
		testkit.Edits{"SEED": 5, "TEMPERATURE": 1.5, "FIELD": -0.25})
	edit("epidemic", samples["epidemic"], with(samples["epidemic"], 3, nil), testkit.Edits{"SEED": 3})
	try(t, trials)
}

func TestBoardTypedOverARandomOne(t *testing.T) {
	t.Parallel()
	book := build(t, choices{Random: new(0.4), Generations: 3})
	edits := testkit.Edits{"START_DENSITY": 0}
	for _, cell := range testkit.Open(t, book).Named("START")[1][2:5] {
		edits[cell.Address] = 1
	}
	try(t, []trial{{"a blinker", testkit.Edit(t, book, edits), shows(layout.Summary, "Repeats from generation 0, period 2.")}})
}

func TestViewerFollowsItsEntries(t *testing.T) {
	t.Parallel()
	var trials []trial
	for _, pick := range []struct {
		choices
		typed      string
		generation int
	}{
		{choices{Generations: 7}, " c5 ", 7},
		{samples["wrapped"], "G12", 3},
		{samples["30x1"], "AB1", 1},
		{samples["ising"], "A1", 2},
		{samples["forest-fire"], "P2", 1},
		{samples["heat"], "E6", 3},
	} {
		s := setupOf(t, pick.choices)
		cell, _ := grid.ParseCell(pick.typed)
		run, err := s.At(t.Context(), pick.generation)
		if err != nil {
			t.Fatal(err)
		}
		want, err := explain.Cell(run, cell)
		if err != nil {
			t.Fatal(err)
		}
		values, _ := explain.Values(run, cell)
		longer := pick.choices
		longer.Generations++
		after, err := setupOf(t, longer).At(t.Context(), pick.generation+1)
		if err != nil {
			t.Fatal(err)
		}
		boards := viewerOf(t, pick.choices).boards
		book := testkit.Edit(t, write(t, s, Options{}), testkit.Edits{"VIEW_CELL": pick.typed, "VIEW_GENERATION": pick.generation})
		trials = append(trials, trial{s.Model.Name + " " + want.Cell, book, func(t *testing.T, got *testkit.Book) {
			t.Helper()
			text := strings.Join(strings.Fields(got.Text(layout.Viewer)), " ")
			wanted := []string{want.Sentence, want.Flow.Address}
			for _, step := range explain.Steps(s.Model) {
				wanted = append(wanted, "= "+automaton.Brief(values[step.Result]))
			}
			for _, w := range wanted {
				if !strings.Contains(text, w) {
					t.Errorf("the Viewer lacks %q:\n%s", w, text)
				}
			}
			for _, board := range boards {
				if board.field == nil {
					continue
				}
				from := run
				if board.next {
					from = after
				}
				values, _ := from.Field(board.field.Slot)
				shown := got.Numbers(on(layout.Viewer, board.cells.String()))
				if !slices.EqualFunc(shown, values, func(x, y float64) bool { return math.Abs(x-y) < 1e-9 }) {
					t.Errorf("%s, next %t, shows %v, want %v", board.field.Name, board.next, shown, values)
				}
			}
		}})
	}
	try(t, trials)
}

func TestWrongEntryGivesOneMessageAndNoErrors(t *testing.T) {
	t.Parallel()
	life := build(t, choices{Generations: 2})
	var trials []trial
	wrong := func(book []byte, message string, edits testkit.Edits) {
		trials = append(trials, trial{message, testkit.Edit(t, book, edits), shows(layout.Viewer, message)})
	}
	for _, typed := range []testkit.Value{
		{Kind: testkit.Text, Text: "K4"}, {Kind: testkit.Text, Text: "B11"}, {Kind: testkit.Text, Text: "4B"}, {Kind: testkit.Text, Text: "*4"},
		{Kind: testkit.Text, Text: "B4.0"}, {Kind: testkit.Number, Number: 4}, {},
	} {
		wrong(life, "Type a cell from A1 to J10", testkit.Edits{"VIEW_CELL": typed})
	}
	for _, typed := range []testkit.Value{{Kind: testkit.Number, Number: 3}, {Kind: testkit.Number, Number: -1}, {Kind: testkit.Number, Number: 0.5}, {Kind: testkit.Text, Text: "x"}, {}} {
		wrong(life, "Type a whole generation from 0 to 2.", testkit.Edits{"VIEW_GENERATION": typed})
	}
	wrong(life, "BIRTH# must be a whole number from 0 to 8.", testkit.Edits{"BIRTH_NUMBER": "three"})
	wrong(life, "NEIGHBOR_MIN must be a whole number from 0 to 8.", testkit.Edits{"NEIGHBOR_MIN": 2.5})
	wrong(life, "NEIGHBOR_MAX must be a whole number from 0 to 8.", testkit.Edits{"NEIGHBOR_MAX": nil})
	wrong(life, "WRAP must be 0 or 1.", testkit.Edits{"WRAP": "yes"})
	wrong(life, "starting board must be 0 (dead) or 1 (live).", testkit.Edits{"Setup!G13": "X"})
	wrong(life, "starting board must be 0 (dead) or 1 (live).", testkit.Edits{"Setup!G13": 2})
	wrong(life, "B4 is dead and has 3 live neighbors", testkit.Edits{"Setup!G13": nil}) // an empty cell is simply dead
	odd := build(t, choices{Model: "ising", Rows: 3, Cols: 4, Edges: "dead", Generations: 1})
	wrong(odd, "A wrapped board needs an even number of rows", testkit.Edits{"WRAP": 1})
	wrong(odd, "must be -1 (down) or 1 (up).", testkit.Edits{"Setup!D13": 0})

	glider := setupOf(t, samples["infinite"])
	blinker := make([]int, glider.Size.Cells()) // it lies next to the top row, and turns into it
	copy(blinker[glider.Size.Cols+1:], []int{1, 1, 1})
	wrong(write(t, glider, Options{}), "reaches the border in generation 1,", testkit.Edits{"START": blinker})

	trials = append(trials, trial{"typed over", testkit.Edit(t, life, testkit.Edits{"Model!M31": 1}), shows(layout.Summary, "do not balance")})
	try(t, trials)
}
