package boardbook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

func TestTextbookWorkbook(t *testing.T) {
	book := testkit.Open(t, build(t, choices{}))
	if want := []string{"Viewer", "Diagram", "Setup", "Model", "Summary", "Table", "Compare", "About"}; !slices.Equal(book.Sheets, want) {
		t.Errorf("sheets %q, want %q", book.Sheets, want)
	}
	for name, want := range map[string]string{
		"BIRTH_NUMBER": "3", "NEIGHBOR_MIN": "2", "NEIGHBOR_MAX": "3", "WRAP": "0", "VIEW_GENERATION": "0", "VIEW_CELL": `"B4"`,
	} {
		if cell := book.Cell(name); cell.String() != want || cell.Locked || cell.Formula != "" {
			t.Errorf("%s is %+v, want an input that holds %s", name, cell, want)
		}
	}
	if start := book.Named("START"); len(start) != 10 || len(start[0]) != 10 || start[1][3].Locked {
		t.Errorf("START is %s, want 10 by 10 inputs", book.Names["START"])
	}
	for address, want := range map[string]string{
		"Model!T8":  "SUM(F7:H9)-G8",
		"Model!AF8": "IF(G8=0,IF(T8=BIRTH_NUMBER,1,0),IF(OR(T8<NEIGHBOR_MIN,T8>NEIGHBOR_MAX),-1,0))",
		"Model!G23": "G8+AF8",
		"Model!C8":  "IF(WRAP=1,M8,0)",
	} {
		if got := book.Cell(address).Formula; got != want {
			t.Errorf("%s is =%s, want =%s", address, got, want)
		}
	}
	for _, sheet := range book.Sheets {
		xml := book.XML(sheet)
		if !book.Protected(sheet) || strings.Contains(xml, "password") || sheet != "Diagram" && !strings.Contains(xml, `state="frozen"`) {
			t.Errorf("%s must be frozen, and protected without a password", sheet)
		}
		for _, cell := range book.Cells(sheet) {
			if cell.Formula != "" && !cell.Locked {
				t.Errorf("the formula in %s is not locked", cell.Address)
			}
		}
	}
	if n := strings.Count(book.XML("Setup")+book.XML("Viewer"), "<dataValidation "); n != 7 {
		t.Errorf("%d inputs are validated, want all 7", n)
	}
	shows("Viewer", "B4 is dead and has 3 live neighbors, exactly BIRTH#, so it is born: its flow is +1.", "Model!AF8", "Live neighbors (crowd) at 0", "Stock (alive) at 1", "= IF 0 = 0 THEN (IF 3 = 3 THEN 1 ELSE 0)")(t, book)
	shows("Summary", "No board repeats up to generation 40.")(t, book)
	shows("About", "lifesheet export --seed 0 -g 40")(t, book)
	if chart := string(book.Parts()["xl/charts/chart1.xml"]); !strings.Contains(chart, `<c:pt idx="40"><c:v>22</c:v>`) {
		t.Errorf("the chart does not hold the last population:\n%s", chart)
	}
}

func TestSheetsThatComeAndGo(t *testing.T) {
	for name, want := range map[string]string{
		"50x150": "Viewer Diagram Setup Model Chance Summary About", "ising": "Viewer Diagram Setup Model Chance Summary Table Compare About",
	} {
		if got := strings.Join(testkit.Open(t, build(t, samples[name])).Sheets, " "); got != want {
			t.Errorf("%s has %s, want %s", name, got, want)
		}
	}
}

func TestRepeat(t *testing.T) {
	shows("Summary", "Repeats from generation 1, period 2.")(t, testkit.Open(t, build(t, samples["repeating"])))
}

func TestModelFileIsKept(t *testing.T) {
	s := setupOf(t, samples["names"])
	var lines []string
	for _, row := range testkit.Open(t, write(t, s, Options{})).Named(layout.ModelFileName) {
		lines = append(lines, row[0].Text)
	}
	if got := strings.Join(lines, "\n") + "\n"; got != s.Model.Source {
		t.Errorf("the workbook holds:\n%s", got)
	}
}

func TestInspectNamesTheWorkbooksOwnFormulas(t *testing.T) {
	for name, r := range samples {
		s := setupOf(t, r)
		book := testkit.Open(t, write(t, s, Options{}))
		for generation := range min(2, s.Generations) {
			run, err := s.At(t.Context(), generation)
			if err != nil {
				t.Fatal(err)
			}
			e, err := explain.Cell(run, s.Size.Cell(s.Size.Cells()*2/3))
			if err != nil {
				t.Fatal(err)
			}
			for _, v := range e.Variables {
				if cell := book.Cell(v.Address); "="+cell.Formula != v.Formula || cell.Number != v.Value {
					t.Errorf("%s: inspect says %+v, and the workbook %+v", name, v, cell)
				}
			}
		}
	}
}

func TestBytesDoNotDependOnCores(t *testing.T) {
	r := choices{Rows: 50, Cols: 150, Random: new(0.4), Generations: 8}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := build(t, r)
	for _, cores := range []int{2, 3, 16} {
		runtime.GOMAXPROCS(cores)
		if !bytes.Equal(build(t, r), want) {
			t.Errorf("%d cores give other bytes than one", cores)
		}
	}
}

func TestNoBoardIsSplitAcrossPages(t *testing.T) {
	t.Parallel()
	for name, r := range map[string]choices{
		"textbook": {Generations: 6}, "tall": {Rows: 40, Cols: 6, Generations: 3}, "forest": {Model: "forest-fire", Generations: 2},
	} {
		s := setupOf(t, r)
		found, lastRow := 0, grid.RowName(s.Size.Rows-1)
		for _, page := range testkit.Pages(t, write(t, s, Options{})) {
			if strings.Contains(page, "##") {
				t.Errorf("%s: a number is too wide for its column:\n%.2000s", name, page)
			}
			if !regexp.MustCompile(`Model +page`).MatchString(page) {
				continue
			}
			// A page has the heading, the last column and the last row of each of its boards.
			count := func(shape string) int { return len(regexp.MustCompile(shape).FindAllString(page, -1)) }
			headings := count(`Generation \d+:| at \d+| from \d+`)
			cols, rows := count(fmt.Sprintf(`%d +%d +%d\b`, s.Size.Cols-2, s.Size.Cols-1, s.Size.Cols)), count(`\b`+lastRow+`\b`)
			if headings == 0 || cols != headings || rows != headings {
				t.Errorf("%s: a page has %d headings, %d last columns and %d last rows:\n%s", name, headings, cols, rows, page)
			}
			found += headings
		}
		if want := (s.Generations + 1) * len(s.Model.Fields()); found != want {
			t.Errorf("%s: %d boards are printed, want %d", name, found, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		choices
		allow bool
		want  string
	}{
		{choices{Rows: 100, Cols: 1, Generations: 20000}, true, "Excel's 1,048,576 rows; the largest that fits is -g 9985"},
		{choices{Rows: 1, Cols: 6000}, true, "the largest --cols that fits is 5458"},
		{choices{Rows: 50, Cols: 150, Generations: 300}, false, "use --allow-large"},
		{choices{Rows: 500, Cols: 500, Generations: 300}, true, "4 GB"},
		{choices{Model: "ising", Rows: 2000, Cols: 2000, Generations: 1}, false, "use a smaller board"},
	} {
		s := setupOf(t, c.choices)
		err := Write(t.Context(), io.Discard, s, Options{AllowLarge: c.allow})
		if err == nil || !regexp.MustCompile(regexp.QuoteMeta(c.want)+`\b`).MatchString(err.Error()) {
			t.Errorf("%s: got %v, want %q", s.Size, err, c.want)
			continue
		}
		// The advice is exact: that many generations pass, and one more does not.
		if advice := regexp.MustCompile(`-g (\d+)`).FindStringSubmatch(err.Error()); advice != nil {
			most, _ := strconv.Atoi(advice[1])
			for _, last := range []int{most, most + 1} {
				b := &book{Layout: layout.New(s.Model, s.Size), Options: Options{AllowLarge: c.allow}, setup: s, model: s.Model, size: s.Size, last: last}
				if err := b.checkLimits(); (err == nil) != (last == most) {
					t.Errorf("%s with -g %d: %v", s.Size, last, err)
				}
			}
		}
	}
}

func TestEstimateCoversTheRealWorkbook(t *testing.T) {
	for _, r := range []choices{{}, {Rows: 30, Cols: 60, Random: new(0.4)}, {Model: "ising"}, {Model: "../../../examples/heat.toml"}} {
		s := setupOf(t, r)
		got, formulas := testkit.Open(t, write(t, s, Options{})), int64(0)
		for _, sheet := range got.Sheets {
			formulas += int64(strings.Count(got.XML(sheet), "<f"))
		}
		fixed, each, size := (&book{Layout: layout.New(s.Model, s.Size), model: s.Model, size: s.Size}).estimate()
		if guess := fixed + 41*each; guess < formulas*95/100 || guess > formulas*105/100 {
			t.Errorf("%s: estimated %d formulas of %d", s.Model.Name, guess, formulas)
		}
		if actual := int64(len(got.XML("Model"))); 41*size < actual {
			t.Errorf("%s: estimated %d bytes of %d", s.Model.Name, 41*size, actual)
		}
	}
}

func TestFailureNamesCellAndGeneration(t *testing.T) {
	const file = "format = 1\nstocks.a = '0'\nauxiliaries.unread = '1 / (TIME + ROW + COLUMN - 22)'\n"
	err := Write(t.Context(), io.Discard, setupOf(t, choices{Model: "-", Input: strings.NewReader(file)}), Options{})
	if want := "cell J10, generation 2: unread runs into division by zero"; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	seen := 0
	err := Write(ctx, io.Discard, setupOf(t, choices{}), Options{Progress: func(done, _ int) {
		if seen = done; done == 5 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || seen != 5 {
		t.Errorf("got %v after %d generations", err, seen)
	}
}

func TestRuleTable(t *testing.T) {
	for name, want := range map[string]string{"life": "change", "percolation": "seep", "forest-fire": "exposed", "ising": "chance_up"} {
		m := setupOf(t, choices{Model: name}).Model
		if tables := findRuleTables(m); len(tables) != 1 || tables[0].v != m.Find(want, system.Auxiliary, system.Flow) {
			t.Errorf("%s has the tables %+v, want one of %s", name, tables, want)
		}
	}
	got := testkit.Open(t, build(t, choices{})).Numbers("Setup!S13:AA14")
	if want := []float64{0, 0, 0, 1, 0, 0, 0, 0, 0, -1, -1, 0, 0, -1, -1, -1, -1, -1}; !slices.Equal(got, want) {
		t.Errorf("the textbook's table is %v", got)
	}
}

func BenchmarkClassroom(b *testing.B) {
	s := setupOf(b, choices{Rows: 50, Cols: 150, Random: new(0.4), Generations: 100})
	for b.Loop() {
		if err := Write(b.Context(), io.Discard, s, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestColorsAndFormatsFollowTheRun(t *testing.T) {
	b := viewerOf(t, samples["extremes"])
	for name, want := range map[string]string{"people": "0.0", "growth": `+0.0;-0.0;"·"`, "trace": "0.000000", "vast": "0.0E+0"} {
		if v, _ := b.model.Field(name); b.numberFormat(v) != want {
			t.Errorf("%s has the format %s, want %s", name, b.numberFormat(v), want)
		}
	}
	if looks := b.looks(b.stock()); looks[len(looks)-1].Value != 4500 {
		t.Errorf("the darkest color starts at %v, want 4500", looks[len(looks)-1].Value)
	}
}

func TestLongestSentencesFit(t *testing.T) {
	file := "format = 1\nstocks.a = '0'\n"
	for i := range limit.Sentences {
		file += fmt.Sprintf("sentences.s%d = { when = 'TIME = %[1]d', say = '%s' }\n", i, strings.Repeat("{a|x|yy} ", limit.SentenceBytes/9))
	}
	data := build(t, choices{Model: "-", Input: strings.NewReader(file), Rows: 2, Cols: 2, Generations: 1})
	testkit.Agree(t, map[string][]byte{"sentences": data})
}

// A reference to one input cell would follow it when it is cut and pasted.
func TestNothingRefersToOneCellOfTheStart(t *testing.T) {
	book := testkit.Open(t, build(t, choices{Generations: 1}))
	for _, sheet := range book.Sheets {
		for _, cell := range book.Cells(sheet) {
			if formula := strings.ReplaceAll(cell.Formula, "Setup!$C$11:$N$22", ""); regexp.MustCompile(`Setup!\$?[D-M]\$?\d`).MatchString(formula) {
				t.Fatalf("%s is =%s", cell.Address, cell.Formula)
			}
		}
	}
}
