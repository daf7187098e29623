package compare_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/compare"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/testkit"
	"github.com/lifesheet/lifesheet/internal/workbook/boardbook"
)

func book(t testing.TB, r choices) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := boardbook.Write(t.Context(), &out, setupOf(t, r), boardbook.Options{}); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

var blinker = choices{Rows: 4, Cols: 5, Cells: []string{"B2", "B3", "B4"}, Generations: 4}

// address gives that of a cell in the blinker's workbook. Row or column -1 is the ring.
func address(t *testing.T, variable string, generation, row, col int) string {
	s := setupOf(t, blinker)
	v, err := s.Model.Field(variable)
	if err != nil {
		t.Fatal(err)
	}
	return "Model!" + layout.New(s.Model, s.Size).Cell(v.Slot, generation, grid.Cell{Row: row, Col: col}).String()
}

// verdict is outcome, with what was found on the Model sheet.
func verdict(t *testing.T, data []byte, o compare.Options) string {
	results, err := compareText(t, string(data), o)
	text := outcome(results, err)
	if err != nil || results[0].Workbook == nil {
		return text
	}
	w := results[0].Workbook
	if w.Address != "" {
		text += " at " + w.Address
	}
	if w.Stale {
		text += " stale"
	}
	if w.Typed+w.Rewritten > 0 {
		text += fmt.Sprintf(" typed %d rewritten %d", w.Typed, w.Rewritten)
	}
	return text
}

func TestEditedWorkbooks(t *testing.T) {
	t.Parallel()
	life := book(t, blinker)
	stock, count, flow, ring := address(t, "alive", 2, 1, 3), address(t, "crowd", 1, 3, 0), address(t, "change", 0, 0, 2), address(t, "alive", 1, -1, 0)
	generation := func(g int) string {
		return address(t, "alive", g, 0, 0) + strings.Replace(address(t, "alive", g, 3, 4), "Model!", ":", 1)
	}
	pasted := testkit.Edits{}
	population := strings.Replace(testkit.Open(t, life).Named(layout.GenerationList)[2][0].Address, "!A", "!B", 1)
	corner := testkit.Open(t, life).Named(layout.PasteName)[0][0].Address
	var row, col int
	for row = 1; row < 100 && corner != testkit.Address("Compare", row, col); {
		if col++; col > 100 {
			row, col = row+1, 1
		}
	}
	for i := range 20 {
		live := 0
		if i >= 6 && i <= 8 {
			live = 1
		}
		pasted[testkit.Address("Compare", row, col+1+i)] = grid.Size{Rows: 4, Cols: 5}.Cell(i).String()
		pasted[testkit.Address("Compare", row+1, col+1+i)], pasted[testkit.Address("Compare", row+2, col+1+i)] = live, live
	}
	pasted[corner], pasted[testkit.Address("Compare", row+1, col)], pasted[testkit.Address("Compare", row+2, col)] = "time", 0, 1

	type edit struct {
		book  []byte
		edits testkit.Edits
		want  string
	}
	cases := []edit{
		{life, testkit.Edits{"BIRTH_NUMBER": 2, "WRAP": 1, "START": 1}, "match"},
		{life, testkit.Edits{stock: 0}, "2: B4; [] at " + stock + " typed 1 rewritten 0"},
		{life, testkit.Edits{stock: nil}, "2: B4; [] at " + stock + " typed 1 rewritten 0"},
		{life, testkit.Edits{stock: "x"}, "2: B4; [] at " + stock + " typed 1 rewritten 0"},
		{life, testkit.Edits{stock: 1}, "2: B4; [] at " + stock + " typed 1 rewritten 0"},
		{life, testkit.Edits{count: 3}, "1: D1; [] at " + count + " typed 1 rewritten 0"},
		{life, testkit.Edits{flow: testkit.Formula("=2-2")}, "0: A3; [] at " + flow + " typed 0 rewritten 1"},
		{life, testkit.Edits{ring: 1}, "1: D1; [] at " + ring + " typed 1 rewritten 0"},
		{life, testkit.Edits{"Table!I4": 0}, "2: B3; [] at Table!I4 typed 1 rewritten 0"},
		{life, testkit.Edits{"Table!I4": nil}, "2: B3; [] at Table!I4 typed 1 rewritten 0"},
		{life, testkit.Edits{"Table!I4": testkit.Formula("=B4")}, "2: B3; [] at Table!I4 typed 0 rewritten 1"},
		{life, testkit.Edits{population: 3}, "constants at " + population + " typed 1 rewritten 0"},
		{life, testkit.Edits{population: testkit.Formula("=SUM(" + generation(0) + ")")}, "constants at " + population + " typed 0 rewritten 1"},
		{life, testkit.Edits{population: testkit.Formula("=1+SUM(" + generation(2) + ")")}, "constants at " + population + " typed 0 rewritten 1"},
		{life, testkit.Edits{population: testkit.Formula("=COUNTIF(" + generation(2) + ",1)")}, "match typed 0 rewritten 1"},
		{life, pasted, "match | 1: A3 B2 B4 C3; *"},
		{book(t, choices{Rule: "B2/S34/C4", Random: new(0.4), Rows: 4, Cols: 4, Generations: 3}), testkit.Edits{"BIRTH": 1}, "match"},
		{book(t, choices{Model: "ising", Random: new(0.5), Rows: 4, Cols: 4, Generations: 3}), testkit.Edits{"SEED": 5, "TEMPERATURE": 9}, "match"},
		{book(t, choices{Model: "forest-fire", Rows: 4, Cols: 4, Generations: 3}), testkit.Edits{"DENSITY": 0.9}, "match"},
		{book(t, choices{Model: save(t, "m.toml", diffusion)[0], Generations: 3}), testkit.Edits{"RATE": 0.2}, "match"},
	}
	var books [][]byte
	for _, c := range cases {
		books = append(books, testkit.Edit(t, c.book, c.edits))
	}
	for _, engine := range testkit.Engines {
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			for i, saved := range engine.Recalc(t, books...) {
				check(t, verdict(t, saved, compare.Options{}), cases[i].want)
			}
		})
	}
}

func TestFreshWorkbooksMatch(t *testing.T) {
	t.Parallel()
	for _, r := range everyModel() {
		r.Generations = 3
		data := book(t, r)
		check(t, verdict(t, data, compare.Options{}), "match")
		check(t, verdict(t, data, compare.Options{Request: r}), "match")
	}
}

func TestWorkbookInputs(t *testing.T) {
	t.Parallel()
	life := book(t, blinker)
	edited := func(edits testkit.Edits) string { return verdict(t, testkit.Edit(t, life, edits), compare.Options{}) }
	check(t, edited(testkit.Edits{"NEIGHBOR_MIN": 1}), "0: B2 B4; [] at "+address(t, "change", 0, 1, 1)+" stale")
	check(t, edited(testkit.Edits{"WRAP": 1}), "1: * stale")
	check(t, edited(testkit.Edits{"WRAP": "yes"}), "error: *WRAP is empty or not a number")
	check(t, edited(testkit.Edits{layout.FormatName: 2}), "error: *newer lifesheet")
	check(t, verdict(t, testkit.Strip(t, life), compare.Options{}), "error: *no value")
	soil := testkit.Edit(t, book(t, choices{Model: "percolation", Generations: 1}), testkit.Edits{"POROSITY": 0.1})
	check(t, verdict(t, soil, compare.Options{}), "0: *stale")
	check(t, verdict(t, life, compare.Options{Request: choices{Constants: map[string]float64{"BIRTH#": 4}}}), "constants")
	check(t, verdict(t, life, compare.Options{Request: choices{Cells: []string{"B2", "B3"}}}), "0: B4; []")
	check(t, verdict(t, life, compare.Options{Request: choices{Model: "ising", Cols: 4}}), "error: *holds the model life")
}

// A typed cell that changes no board must not be called a wrong cell of the board.
func TestHeadlineOfAHarmlessEdit(t *testing.T) {
	t.Parallel()
	ring := address(t, "alive", 1, -1, 0)
	results, err := compareText(t, string(testkit.Edit(t, book(t, blinker), testkit.Edits{ring: 0})), compare.Options{})
	var out strings.Builder
	if err != nil || results.WriteText(&out, message.Option.String) != nil {
		t.Fatal(err)
	}
	check(t, out.String(), "standard input differs from the model at "+ring+".*typed over*")
}

func TestTableOnAnAddedSheet(t *testing.T) {
	t.Parallel()
	life := book(t, choices{Rows: 2, Cols: 3, Cells: []string{"A1", "A2", "B1"}, Generations: 1})
	for text, want := range map[string]string{
		table:                                    "match | match",
		head + "\n0," + before + "\n1," + before: "match | 1: B2; *",
		"time,A1,A2,B1\n0,1,1,1":                 "error: *B2 is missing",
		"My notes,B2,is born":                    "match",
	} {
		file, err := excelize.OpenReader(bytes.NewReader(life))
		if err != nil {
			t.Fatal(err)
		}
		_, _ = file.NewSheet("Stella")
		for i, line := range strings.Split(text, "\n") {
			_ = file.SetSheetRow("Stella", fmt.Sprint("A", i+1), new(strings.Split(line, ",")))
		}
		data, err := file.WriteToBuffer()
		if err != nil {
			t.Fatal(err)
		}
		check(t, verdict(t, data.Bytes(), compare.Options{}), want)
	}
}

// A workbook given as a pattern brings its rule, size and edges.
func TestWorkbookAsAPattern(t *testing.T) {
	t.Parallel()
	read := func(data []byte, r choices) string {
		r.Pattern = save(t, "start.xlsx", string(data))[0]
		s, _, err := r.Build(t.Context())
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(s.Rule, " ", s.Size, " ", s.Edges)
	}
	life := testkit.Edit(t, book(t, blinker), testkit.Edits{"NEIGHBOR_MAX": 4, "WRAP": 1})
	check(t, read(life, choices{}), "B3/S234 4x5 wrap")
	check(t, read(life, choices{Rule: "B3/S23", Rows: 9, Edges: "dead"}), "B3/S23 9x5 dead")
	check(t, read(testkit.Edit(t, life, testkit.Edits{"BIRTH_NUMBER": "x"}), choices{}), "*BIRTH_NUMBER must be a whole number from 0 to 8, *")
	for _, rule := range []string{"B36/S23", "B13/S012V", "B2/S345/C4"} {
		check(t, read(book(t, choices{Rule: rule, Generations: 1}), choices{}), rule+" *dead")
	}
}

func TestReport(t *testing.T) {
	t.Parallel()
	results, err := compare.Files(t.Context(), []string{"testdata/runs/wrong_in_place.csv"}, compare.Options{})
	var out bytes.Buffer
	if err == nil {
		err = results.WriteReport(t.Context(), &out, boardbook.Options{})
	}
	if err != nil {
		t.Fatal(err)
	}
	if text := testkit.Open(t, out.Bytes()).Text(layout.Compare); !strings.Contains(text, "in-place-update") {
		t.Errorf("the Compare sheet does not name the cause:\n%.600s", text)
	}
	check(t, verdict(t, out.Bytes(), compare.Options{}), "match | 1: B1 D2; [in-place-update]")
}

func BenchmarkWorkbook(b *testing.B) {
	for _, generations := range []int{10, 100} {
		b.Run(fmt.Sprint(generations), func(b *testing.B) {
			data := string(book(b, choices{Rows: 50, Cols: 150, Random: new(0.4), Generations: generations}))
			b.ReportAllocs()
			for b.Loop() {
				if got := outcome(compareText(b, data, compare.Options{})); got != "match" {
					b.Fatal(got)
				}
			}
		})
	}
}

// A copy of a tab gets a local twin of each name that points into the tab.
func TestCopiedSetupMisleadsNobody(t *testing.T) {
	t.Parallel()
	file, err := excelize.OpenReader(bytes.NewReader(book(t, blinker)))
	if err != nil {
		t.Fatal(err)
	}
	_, err = file.NewSheet("Setup (2)")
	err = errors.Join(err, file.SetCellInt("Setup (2)", "A1", 2),
		file.SetDefinedName(&excelize.DefinedName{Name: "BIRTH_NUMBER", RefersTo: "'Setup (2)'!$A$1", Scope: "Setup (2)"}))
	var data bytes.Buffer
	if err := errors.Join(err, file.Write(&data)); err != nil {
		t.Fatal(err)
	}
	// Each program lists the two names in its own order.
	for _, saved := range append(testkit.Gnumeric.Recalc(t, data.Bytes()), data.Bytes()) {
		check(t, verdict(t, saved, compare.Options{}), "match")
		s, _, err := choices{Pattern: save(t, "start.xlsx", string(saved))[0]}.Build(t.Context())
		if err != nil || s.Rule.String() != "B3/S23" {
			t.Errorf("as a pattern: %v, %v", s, err)
		}
	}
}
