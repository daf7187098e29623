package sweepbook

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/sweep"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

func run(t *testing.T, r request.Request, o sweep.Options) *sweep.Result {
	t.Helper()
	plan, err := sweep.New(t.Context(), r, o)
	if err != nil {
		t.Fatal(err)
	}
	result, err := plan.Run(t.Context(), 2, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func vary(runs int, ranges ...string) sweep.Options { return sweep.Options{Vary: ranges, Runs: &runs} }

func overTime(name string, ranges ...string) sweep.Options {
	return sweep.Options{Vary: ranges, Runs: new(3), OverTime: name}
}

func workbookOf(t *testing.T, r *sweep.Result) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Write(t.Context(), &out, r); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestWorkbooksAreSound(t *testing.T) {
	many := "format = 1\ntitle = \"=1+1 <b>?\"\n[constants]\nK = 1\n[stocks]\ns = { initial = \"K\" }\n[flows.f]\nto = \"s\"\nequation = \"0\"\n[measures]\n"
	for i := range 9 {
		many += fmt.Sprintf("m%d = { equation = \"MEAN(s) * 1E%d\", about = \"a?b?c?d & e\" }\n", i, 8*i-30)
	}
	books := map[string][]byte{}
	var all [][]byte
	for name, r := range map[string]*sweep.Result{
		"one":      run(t, request.Request{Model: "percolation"}, vary(5, "POROSITY=0:1:0.05")),
		"two":      run(t, request.Request{Model: "ising", Generations: 4}, vary(3, "FIELD=1:-1:-1", "TEMPERATURE=1:12:1")),
		"one run":  run(t, request.Request{Model: "forest-fire"}, vary(1, "DENSITY=0.5:0.5:1")),
		"exact":    run(t, request.Request{}, vary(9, "BIRTH#=2:4:1", "NEIGHBOR_MIN=1:2:1")),
		"plain":    run(t, request.Request{Model: "sir"}, vary(1, "contacts=2:8:2", "Infected=1,10")),
		"curves":   run(t, request.Request{Model: "ising", Generations: 4}, overTime("energy", "TEMPERATURE=1:12:1")),
		"one time": run(t, request.Request{Model: "sir", Stop: new(0.0)}, overTime("Infected", "contacts=2,3")),
		"measures": run(t, request.Request{Model: "-", Input: strings.NewReader(many)}, vary(1, "K=-1:1:1")),
	} {
		books[name] = workbookOf(t, r)
		all = append(all, books[name])
		if !bytes.Equal(books[name], workbookOf(t, r)) {
			t.Errorf("%s: writing it again gives other bytes", name)
		}
		for _, fault := range testkit.Lint(books[name]) {
			t.Errorf("%s: %s", name, fault)
		}
	}
	t.Run("validator", func(t *testing.T) { testkit.Validate(t, all...) })
	t.Run("engines", func(t *testing.T) { testkit.Agree(t, books) })
}

func TestWorkbookContents(t *testing.T) {
	r := run(t, request.Request{Model: "ising", Rows: 4, Cols: 4, Seed: 2}, sweep.Options{Vary: []string{"temperature=2:4:1", "FIELD=0:1:1"}, Runs: new(3), BurnIn: new(10.0)})
	var text bytes.Buffer
	if err := r.CSV(&text); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(&text).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	book := testkit.Open(t, workbookOf(t, r))
	for col, name := range rows[0] {
		c, top := make([]float64, len(rows)-1), xlsx.Ref{Row: 1, Col: col + 1}
		for i := range c {
			if c[i], err = strconv.ParseFloat(rows[i+1][col], 64); err != nil {
				t.Fatal(err)
			}
		}
		if got := book.Numbers("Table!" + top.Add(1, 0).Span(6, 1).String()); !slices.Equal(got, []float64{c[0], c[2], c[4], c[1], c[3], c[5]}) {
			t.Errorf("%s is %v, and in the CSV %v", name, got, c)
		}
		if got := book.Cell("Table!" + top.String()).Text; got != name {
			t.Errorf("column %d is %s, want %s", col+1, got, name)
		}
	}
	for _, text := range []string{
		"generations after 10, up to 40.", "seeds 2 to 4,",
		`lifesheet sweep --model ising --rows 4 --cols 4 --seed 2 -g 40 --vary "TEMPERATURE=2:4:1" --vary "FIELD=0:1:1" --runs 3 --burn-in 10 -o sweep.xlsx`,
	} {
		if !strings.Contains(book.Text("Charts"), text) {
			t.Errorf("the Charts sheet lacks %q", text)
		}
	}
	energy := strings.NewReplacer("<c:", "<", "</c:", "</").Replace(string(book.Parts()["xl/charts/chart1.xml"]))
	for _, part := range []string{
		"<v>FIELD = 1</v>", "<xVal><numRef><f>Table!$A$2:$A$4<", "<yVal><numRef><f>Table!$C$5:$C$7<",
		`<majorUnit val="1"/>`, `<smooth val="0"/>`,
		"<minus><numRef><f>Bars!$B$5:$B$7<", "<plus><numRef><f>Bars!$C$5:$C$7<",
	} {
		if !strings.Contains(energy, part) {
			t.Errorf("the first chart lacks %s", part)
		}
	}
}

func TestCurvesAndTheirCommand(t *testing.T) {
	model := "format = 2\ntime = { stop = 2, dt = 1 }\n[constants]\n'$ a day' = 1\n[stocks]\nSavings = 5\n[flows]\npay = { to = 'Savings', equation = '\"$ a day\"' }\n"
	book := testkit.Open(t, workbookOf(t, run(t, request.Request{Model: "-", Input: strings.NewReader(model)}, overTime("savings", "$ a day=10,1"))))
	if got := book.Numbers("Table!A2:C4"); !slices.Equal(got, []float64{0, 5, 5, 1, 6, 15, 2, 7, 25}) {
		t.Errorf("the table holds %v", got)
	}
	if want := `--vary '$ a day=10,1' --over-time Savings`; !strings.Contains(book.Text("Charts"), want) {
		t.Errorf("the command lacks %s:\n%s", want, book.Text("Charts"))
	}
	for _, part := range []string{"Table!$A$2:$A$4<", "Table!$C$2:$C$4<", ">$ a day=10<"} {
		if !bytes.Contains(book.Parts()["xl/charts/chart1.xml"], []byte(part)) {
			t.Errorf("the chart lacks %s", part)
		}
	}
}

func TestAFlatMeasureHasNoChart(t *testing.T) {
	book := testkit.Open(t, workbookOf(t, run(t, request.Request{Model: "percolation", Generations: 200}, vary(3, "POROSITY=0.4:0.8:0.2"))))
	if parts := book.Parts(); parts["xl/charts/chart2.xml"] == nil || parts["xl/charts/chart3.xml"] != nil || !strings.Contains(book.Text("Charts"), "not drawn: front = 0.") {
		t.Errorf("want two charts and a line on the third measure:\n%s", book.Text("Charts"))
	}
}

func TestRoundScale(t *testing.T) {
	for _, c := range []struct {
		least, most float64
		whole       bool
		want        xlsx.Scale
	}{
		{0.4, 0.8, false, xlsx.Scale{Min: 0.4, Max: 0.8, Step: 0.05}},
		{-1.96, -0.65, false, xlsx.Scale{Min: -2, Max: -0.6, Step: 0.2}},
		{2, 4, true, xlsx.Scale{Min: 2, Max: 4, Step: 1}},
		{0, 0, false, xlsx.Scale{Max: 1, Step: 0.1}},
		{-4, -4, true, xlsx.Scale{Min: -6, Max: -2, Step: 1}},
	} {
		if got := roundScale(c.least, c.most, c.whole); got != c.want {
			t.Errorf("%v to %v gives %+v, want %+v", c.least, c.most, got, c.want)
		}
	}
}
