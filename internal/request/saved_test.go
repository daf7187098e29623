package request_test

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lifesheet/lifesheet/export"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/testkit"
	"github.com/lifesheet/lifesheet/model"
)

type format func(context.Context, io.Writer, *model.Model, export.Options) error

func newModel(t *testing.T, o model.Options) *model.Model {
	t.Helper()
	m, err := model.New(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func openFile(t *testing.T, name string, data []byte) *model.Model {
	t.Helper()
	return newModel(t, model.Options{Model: name, Files: fstest.MapFS{name: {Data: data}}})
}

func written(t *testing.T, write format, m *model.Model) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := write(t.Context(), &out, m, export.Options{}); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func wantSameRun(t *testing.T, got, want *model.Model) {
	t.Helper()
	if a, b := written(t, export.JSON, got), written(t, export.JSON, want); !bytes.Equal(a, b) {
		t.Errorf("got the run\n%.600s\nwant\n%.600s", a, b)
	}
}

// seededOptions changes something of every kind that a model has.
func seededOptions(t *testing.T, name string, random *rand.Rand) model.Options {
	o := model.Options{Model: name, Constants: map[string]float64{}}
	m := newModel(t, o)
	for _, c := range m.Constants() {
		switch {
		case c.Entries != nil:
			o.Constants[c.Name+"[2]"] = 1 - c.Entries[2]
		case c.Name == "STATES":
		case name == builtin.Life:
			o.Constants[c.Name] = float64(1 + random.IntN(4))
		default:
			o.Constants[c.Name] = c.Value * (1 - random.Float64()/10)
		}
	}
	if clock, isPlain := m.Clock(); isPlain {
		o.Start, o.Stop, o.DT, o.Method = new(clock.Start+1), new(clock.Start+4), new(clock.DT/2), "rk2"
		return o
	}
	o.Rows, o.Cols, o.Generations = 4+2*random.IntN(2), 8, 1+random.IntN(3)
	if name != "percolation" { // it refuses to wrap
		o.Edges = []string{"dead", "wrap"}[random.IntN(2)]
	}
	return o
}

// starts gives a board model each kind of start.
func starts(o model.Options) []model.Options {
	if o.Rows == 0 {
		return []model.Options{o}
	}
	cells, empty, random := o, o, o
	cells.Cells, empty.Cells = []string{"A2", "B3", "D8"}, []string{}
	random.Random, random.Seed = new(0.4), 7
	return []model.Options{o, cells, empty, random}
}

func TestEveryBuiltinComesBackFromItsWorkbook(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range slices.Concat(builtin.Names(), builtin.PlainNames()) {
		t.Run(name, func(t *testing.T) {
			for _, o := range starts(seededOptions(t, name, random)) {
				want := newModel(t, o)
				book := written(t, export.Workbook, want)
				got := openFile(t, "x.xlsx", book)
				wantSameRun(t, got, want)
				wantSameRun(t, openFile(t, "again.xlsx", written(t, export.Workbook, got)), want)

				file, _ := input.Read("x.xlsx", bytes.NewReader(book))
				saved, err := request.ReadWorkbook(file)
				if err != nil || saved.Text != "" || saved.Notes != nil {
					t.Fatalf("got %+v and %v, want a built-in model and no notes", saved, err)
				}
				wantSameRun(t, newModel(t, model.Options(saved.Choices)), want)
			}
		})
	}
}

func TestEditsSavedBySpreadsheets(t *testing.T) {
	cases := []struct {
		exported model.Options
		edits    testkit.Edits
		want     model.Options
	}{{
		model.Options{Rows: 4, Cols: 4, Cells: []string{}, Generations: 2},
		testkit.Edits{"BIRTH_NUMBER": 1, "WRAP": 1, "Setup!D12": 1},
		model.Options{
			Rows: 4, Cols: 4, Cells: []string{"A1"}, Generations: 2, Edges: "wrap", Constants: map[string]float64{"BIRTH#": 1},
		},
	}, {
		model.Options{Model: "ising", Rows: 4, Cols: 4, Generations: 2},
		testkit.Edits{"SHARE_UP": 0.3, "SEED": 5},
		model.Options{Model: "ising", Rows: 4, Cols: 4, Generations: 2, Seed: 5, Constants: map[string]float64{"SHARE_UP": 0.3}},
	}, {
		model.Options{Model: "sir", Stop: new(4.0), DT: new(0.25)},
		testkit.Edits{"DT": 0.5, "duration": 3.5, "initial_Infected": 20},
		model.Options{Model: "sir", Stop: new(8.0), DT: new(0.5), Constants: map[string]float64{"duration": 3.5, "Infected": 20}},
	}}
	var books [][]byte
	for _, c := range cases {
		books = append(books, testkit.Edit(t, written(t, export.Workbook, newModel(t, c.exported)), c.edits))
	}
	for _, engine := range testkit.Engines {
		t.Run(engine.String(), func(t *testing.T) {
			for i, book := range engine.Recalc(t, books...) {
				got, want := openFile(t, "x.xlsx", book), newModel(t, cases[i].want)
				wantSameRun(t, got, want)
				if got.Source() != want.Source() || got.Notes() != nil {
					t.Errorf("%s has the notes %q, and the text\n%s", got.Name(), got.Notes(), got.Source())
				}
			}
		})
	}
}

func TestAnotherStocksTypedCellsAreKept(t *testing.T) {
	fire := written(t, export.Workbook, newModel(t, model.Options{Model: "forest-fire", Rows: 8, Cols: 8, Generations: 1}))
	trees := func(book []byte) []float64 { return testkit.Open(t, book).Numbers("START_tree") }
	flip := func(count int) []byte {
		edits, was := testkit.Edits{}, trees(fire)
		for i, cell := range slices.Concat(testkit.Open(t, fire).Named("START_tree")...)[:count] {
			edits[cell.Address] = 1 - was[i]
		}
		return testkit.Edit(t, fire, edits)
	}
	again := written(t, export.Workbook, openFile(t, "x.xlsx", flip(50)))
	if got, want := trees(again), trees(flip(50)); !slices.Equal(got, want) {
		t.Errorf("the trees start as %v, want %v", got, want)
	}
	if faults := testkit.Lint(again); len(faults) > 0 {
		t.Error(faults)
	}
	if notes := openFile(t, "x.xlsx", flip(51)).Notes(); len(notes) != 1 || !strings.Contains(notes[0], "51 cells") {
		t.Errorf("got the notes %q", notes)
	}
}

func TestAGraphsPointsAreKept(t *testing.T) {
	const text = "format = 2\ntime = { stop = 3 }\nauxiliaries.rain = { equation = 'TIME', graph = { x = [0, 2], y = [1, 5] } }\n"
	o := model.Options{Model: "rain.toml", Files: fstest.MapFS{"rain.toml": {Data: []byte(text)}}}
	book := written(t, export.Workbook, newModel(t, o))
	book = testkit.Edit(t, book, testkit.Edits{testkit.Open(t, book).Named("rain_x")[1][0].Address: 4})
	o.Constants = map[string]float64{"rain.x[1]": 4}
	wantSameRun(t, openFile(t, "x.xlsx", book), newModel(t, o))
}

func TestAboutNamesTheWorkbookAndTheFlagsBesideIt(t *testing.T) {
	m := newModel(t, model.Options{Rule: "B36/S23", Rows: 3, Cells: []string{"A1"}, Generations: 1})
	first := written(t, export.Workbook, m)
	o := model.Options{Model: "class/x.xlsx", Files: fstest.MapFS{"class/x.xlsx": {Data: first}}, Cols: 4}
	const want = "lifesheet export --model x.xlsx --cols 4 --seed 0 -g 1\n"
	if about := testkit.Open(t, written(t, export.Workbook, newModel(t, o))).Text("About"); !strings.Contains(about, want) {
		t.Errorf("About lacks %q:\n%s", want, about)
	}
}

func TestAChangedFormulaIsNamed(t *testing.T) {
	for _, o := range []model.Options{{Generations: 1}, {Model: "sir", Stop: new(9.0)}} {
		for _, value := range []any{7, testkit.Formula("1+A1")} {
			book := testkit.Edit(t, written(t, export.Workbook, newModel(t, o)), testkit.Edits{"Model!E10": value})
			got := openFile(t, "x.xlsx", book)
			wantSameRun(t, got, newModel(t, o))
			if notes := strings.Join(got.Notes(), "\n"); !strings.HasSuffix(notes, "typed or changed in Model!E10") {
				t.Errorf("%s with %v has the notes %q", got.Name(), value, notes)
			}
		}
	}
}
