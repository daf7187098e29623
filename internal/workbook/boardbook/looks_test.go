package boardbook

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

func viewerOf(t *testing.T, r choices) *viewer {
	t.Helper()
	b, err := newBook(t.Context(), setupOf(t, r), Options{})
	if err != nil {
		t.Fatal(err)
	}
	v, err := newViewer(b)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestViewerFitsASmallScreen(t *testing.T) {
	for _, c := range []struct {
		choices
		boards int // that must be whole in sight
	}{
		{choices{}, 4}, {choices{Random: new(0.4)}, 4}, {choices{Rule: "B36/S23"}, 2}, {choices{Model: "ising"}, 2},
		{choices{Model: "forest-fire"}, 2}, {choices{Model: "percolation"}, 2}, {samples["heat"], 1},
	} {
		v := viewerOf(t, c.choices)
		last := v.boards[c.boards-1].cells.Last()
		if width := v.across(1, max(last.Col, v.equations.Last().Col)); width > screenWidth {
			t.Errorf("%s: %d boards and the equations take %.0f digits, and the screen has %d", v.model.Name, c.boards, width, screenWidth)
		}
		if height := v.heightTo(max(last.Row, v.equations.Last().Row)); height > screenHeight {
			t.Errorf("%s: they take %.0f points, and the screen has %d", v.model.Name, height, screenHeight)
		}
	}
}

func TestViewerShowsARoadAndItsNextOneAboveTheEquations(t *testing.T) {
	v := viewerOf(t, choices{Model: "../../../examples/traffic.toml"})
	now, next := v.boards[0], v.boards[slices.IndexFunc(v.boards, func(b viewBoard) bool { return b.next })]
	if last := next.cells.Last(); next.cells.At.Col != now.cells.At.Col || v.across(1, last.Col) > screenWidth || last.Row >= v.equations.At.Row {
		t.Errorf("the road is at %v, the next one at %v and the equations at %v", now.cells, next.cells, v.equations)
	}
}

func TestNeighborhoodSaysWhatItShows(t *testing.T) {
	notes := regexp.MustCompile(`This shows \w+|Farther cells`)
	for name, want := range map[string]string{"wrapped": "", "sandpile": "This shows topples", "traffic": "This shows car,Farther cells"} {
		text := testkit.Open(t, build(t, samples[name])).Text(layout.Viewer)
		if got := strings.Join(notes.FindAllString(text, -1), ","); got != want {
			t.Errorf("%s has the notes %q, want %q", name, got, want)
		}
	}
}

// The widths are those of Carlito, which has Calibri's, as ImageMagick sets it.
func TestLineWidthFollowsTheFont(t *testing.T) {
	for line, want := range map[string]float64{
		" = (avalanche = 0 AND ROW = INT((ROWS + 1) / 2) AND":                     43.7,
		"    ELSE IF crowd < NEIGHBOR_MIN OR crowd > NEIGHBOR_MAX THEN -1 ELSE 0": 63.8,
		" = IF exposed = 1 OR luck < LIGHTNING THEN tree ELSE 0":                  44.9,
		" = 1 / (1 + EXP(-2 * (pull + FIELD) / TEMPERATURE))":                     40.5,
	} {
		if got := lineWidth(line); got < want || got > 1.06*want {
			t.Errorf("%q is taken to be %.1f digits wide, and is %.1f", line, got, want)
		}
	}
}

func TestNothingPrintsBelowSixPoints(t *testing.T) {
	t.Parallel()
	requests := []choices{{Rows: 50, Cols: 150, Random: new(0.4)}, {Model: "../../../examples/heat.toml"}}
	for _, name := range builtin.Names() {
		requests = append(requests, choices{Model: name})
	}
	var books [][]byte
	for _, r := range requests {
		r.Generations = request.StartOnly
		books = append(books, build(t, r))
	}
	small := testkit.Smallest(t, append(books, shrunk(t))...)
	for i, r := range requests {
		if small[i].Points < 6 {
			t.Errorf("%+v prints %+v", r, small[i])
		}
	}
	if got := small[len(books)]; got.Points != 5 {
		t.Errorf("10 points at half size were found to be %+v", got)
	}
}

func shrunk(t *testing.T) []byte {
	t.Helper()
	var out bytes.Buffer
	file := xlsx.New("small")
	s := file.Sheet("Small", 10)
	s.Text(at(1, 1), xlsx.Style{Size: 10}, "small")
	s.Print(xlsx.Page{Scale: 50})
	if err := file.Write(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestEveryPageOfTheTableHasTheTime(t *testing.T) {
	t.Parallel()
	for wantPages, r := range map[int]choices{1: {Generations: 1}, 4: {Rows: 12, Cols: 12, Generations: 1}} {
		pages := slices.DeleteFunc(testkit.Pages(t, build(t, r)), func(page string) bool { return !regexp.MustCompile(`Table +page`).MatchString(page) })
		if len(pages) != wantPages || slices.ContainsFunc(pages, func(page string) bool { return !strings.Contains(page, "time") }) {
			t.Errorf("want %d pages, each with the time; got %q", wantPages, pages)
		}
	}
}

func TestTheTablesHeadersStayOnOneLine(t *testing.T) {
	t.Parallel()
	pages := testkit.Pages(t, build(t, choices{Generations: 1}))
	i := slices.IndexFunc(pages, regexp.MustCompile(`Table +page`).MatchString)
	if i < 0 || !strings.Contains(pages[i], "A10") {
		t.Errorf("no page of the Table has the header A10 in one piece: %q", pages)
	}
}

func TestModelSheetOpensOnTheFlow(t *testing.T) {
	for _, c := range []struct {
		choices
		selected, corner string
	}{{choices{Generations: 1}, "AF8", "B3"}, {choices{Model: "ising", Generations: 1}, "CB8", "BX3"}} {
		xml := testkit.Open(t, build(t, c.choices)).XML(layout.Model)
		if !strings.Contains(xml, `activeCell="`+c.selected+`"`) || !strings.Contains(xml, `topLeftCell="`+c.corner+`"`) {
			t.Errorf("want %s selected and %s in the corner: %s", c.selected, c.corner, regexp.MustCompile(`<pane.*</sheetView>`).FindString(xml))
		}
		if strings.Contains(xml, `type="expression"`) {
			t.Error("Numbers would drop the Model sheet's colors")
		}
	}
}

// A reader who adds the flows as shown to the stock as shown gets the next stock,
// to within the rounding of the last digit, and a flow is not rounded away.
func TestRowsAddUp(t *testing.T) {
	for _, c := range []struct{ initial, in, out float64 }{{1, 0.4, 0.1}, {2e6, 1e-7, 3e-7}, {0.003, 0.1, 0.2}, {990, 1e-4, 0.5}} {
		file := fmt.Sprintf("format = 1\nboard = { rows = 1, columns = 1 }\nstocks.s = '%v'\n"+
			"flows.a = { to = 's', equation = 's * %v' }\nflows.b = { from = 's', equation = 's * %v' }", c.initial, c.in, c.out)
		v := viewerOf(t, choices{Model: "-", Input: strings.NewReader(file)})
		shown := func(name string, x float64) float64 {
			field, _ := v.model.Field(name)
			format, _, _ := strings.Cut(v.numberFormat(field), ";")
			_, decimals, _ := strings.Cut(format, ".")
			x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'f', len(decimals), 64), 64)
			return x
		}
		in, out := c.initial*c.in, c.initial*c.out
		gap := shown("s", c.initial) + shown("a", in) - shown("b", out) - shown("s", c.initial+in-out)
		if math.Abs(gap) > min(in, out)/5 || shown("a", in) == 0 || shown("b", out) == 0 {
			t.Errorf("%+v reads %v + %v - %v = %v", c, shown("s", c.initial), shown("a", in), shown("b", out), shown("s", c.initial+in-out))
		}
	}
}
