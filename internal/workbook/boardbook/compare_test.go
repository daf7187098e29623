package boardbook

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

var blinker = choices{Rows: 3, Cols: 3, Cells: []string{"B1", "B2", "B3"}, Generations: 3}

// paste types a table into the Compare sheet. Words that are numbers become numbers.
func paste(t *testing.T, book []byte, table ...[]string) []byte {
	t.Helper()
	edits := testkit.Edits{}
	for r, row := range table {
		for c, word := range row {
			address := testkit.Address(layout.Compare, 6+r, 6+c)
			if x, err := strconv.ParseFloat(word, 64); err == nil {
				edits[address] = x
			} else if word != "" {
				edits[address] = word
			}
		}
	}
	return testkit.Edit(t, book, edits)
}

func TestPastedTable(t *testing.T) {
	t.Parallel()
	book := build(t, blinker)
	if got := testkit.Open(t, book).Names[layout.PasteName]; got != "Compare!$F$6" {
		t.Fatalf("the table goes at %s", got)
	}
	// The columns are in another order, and among others.
	header := []string{"C3", "C2", "C1", "flow B2", "B3", "B2", "B1", "A3", "A2", "A1", "Time"}
	flat := func(time string) []string { return []string{"0", "0", "0", "9", "1", "1", "1", "0", "0", "0", time} }
	upright := func(time string) []string { return []string{"0", "1", "0", "9", "0", "1", "0", "0", "1", "0", time} }
	stella := []string{"Months", "1: A1", "1: A2", "1: A3", "1: B1", "1: B2", "1: B3", "1: C1", "1: C2", "1: C3"}
	gap := upright("1")
	gap[0] = ""
	try(t, []trial{
		{"same", paste(t, book, header, flat("0"), upright("1"), flat("2")), shows(layout.Compare, "No differences. Generations compared: 3.")},
		{"longer", paste(t, book, header, flat("2"), flat("8")), shows(layout.Compare, "Generations compared: 1. Rows with other times, not compared: 1.")},
		{"start alone", paste(t, book, header, flat("0"), flat("8")), shows(layout.Compare, "No verdict: only the starting board")},
		{"stuck", paste(t, book, header, flat("0"), upright("1"), upright("2")),
			shows(layout.Compare, "The first difference is in generation 2, at cell A2. Values that differ in all: 4.")},
		{"blank value", paste(t, book, header, flat("0"), gap), shows(layout.Compare, "Not a match", "Missing in all: 1.")},
		{"no such column", paste(t, book, header[1:], flat("0")[1:], upright("1")[1:]), shows(layout.Compare, "Missing in all: 2.")},
		{"no times", paste(t, book, header, flat("x")), shows(layout.Compare, "Nothing to compare")},
		{"stella", paste(t, book, stella, []string{"0", "0", "0", "0", "1", "1", "1", "0", "0", "0"}, []string{"Final", "0", "1", "0", "0", "1", "0", "0", "1", "0"}),
			shows(layout.Compare, "No differences. Generations compared: 2.")},
	})
}

func TestPastedZerosDifferFromSmallValues(t *testing.T) {
	t.Parallel()
	const file = "format = 2\nstocks.s = 0.001\nflows.f = { to = 's', equation = 's / 2' }"
	book := build(t, choices{Model: "-", Input: strings.NewReader(file), Rows: 1, Cols: 2, Generations: 1})
	header := []string{"time", "A1", "A2"}
	try(t, []trial{
		{"zeros", paste(t, book, header, []string{"1", "0", "0"}), shows(layout.Compare, "Values that differ in all: 2.")},
		{"right", paste(t, book, header, []string{"1", "0.0015", "0.0015"}), shows(layout.Compare, "No differences")},
	})
}

func TestReport(t *testing.T) {
	t.Parallel()
	flat := []float64{0, 0, 0, 1, 1, 1, 0, 0, 0}
	gap := slices.Clone(flat)
	gap[8] = math.NaN()
	small := write(t, setupOf(t, blinker), Options{Pasted: &Pasted{"=mine.csv", []string{"Cause: uniflow."}, map[int][]float64{0: flat, 2: gap, 3: flat}}})
	shows(layout.Compare, "From =mine.csv.", "Cause: uniflow.", "in generation 3, at cell A2. Values that differ in all: 4.")(t, testkit.Open(t, small))

	if workbook := string(testkit.Open(t, small).Parts()["xl/workbook.xml"]); !strings.Contains(workbook, `activeTab="6"`) {
		t.Errorf("a report should open on Compare:\n%s", workbook)
	}

	board := make([]float64, 40*40)
	board[41] = 1
	large := write(t, setupOf(t, choices{Rows: 40, Cols: 40, Cells: []string{}, Generations: 1}), Options{Pasted: &Pasted{Source: "x", Boards: map[int][]float64{1: board}}})
	shows(layout.Compare, "Values that differ or are missing: 1.", "B2\n", "Model!E53")(t, testkit.Open(t, large))

	for _, fault := range slices.Concat(testkit.Lint(small), testkit.Lint(large)) {
		t.Error(fault)
	}
	testkit.Agree(t, map[string][]byte{"small": small, "large": large})
	testkit.Validate(t, small, large)
}
