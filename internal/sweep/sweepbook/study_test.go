package sweepbook

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/sweep"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

func studyOf(t *testing.T, r request.Request, o sweep.Options) []byte {
	t.Helper()
	study, err := sweep.NewStudy(t.Context(), r, o)
	if err != nil {
		t.Fatal(err)
	}
	sample, err := study.Run(t.Context(), 2, nil)
	if err == nil {
		err = sample.Follow(t.Context(), 2, 9, func(int, int) {})
	}
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := WriteStudy(t.Context(), &out, sample); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func inline(text string) request.Request {
	return request.Request{Model: "-", Input: strings.NewReader("format = 2\ntitle = '=1+1 <b>'\n" + text)}
}

func TestStudiesAreSound(t *testing.T) {
	const chance = "time.stop = 5\nconstants.'=k' = 1\nauxiliaries = { x = '-SQRT(\"=k\") * RANDOM(1, 2)', flat = '2 + 0 * TIME' }"
	uncertain := func(texts ...string) sweep.Options { return sweep.Options{Uncertain: texts, Runs: new(30)} }
	percentiles := func(over string) sweep.Options {
		return sweep.Options{Vary: []string{"k=1,2"}, Runs: new(9), Percentiles: true, OverTime: over}
	}
	random := strings.ReplaceAll(chance, "=k", "k")
	books := map[string][]byte{
		"failures":    studyOf(t, inline(chance), uncertain("=k=normal(1,1)")),
		"seeds":       studyOf(t, inline(chance), uncertain("SEED")),
		"one time":    studyOf(t, request.Request{Model: "sir", Stop: new(0.0)}, uncertain("contacts=uniform(1,2)", "Infected=uniform(1,2)")),
		"no effect":   studyOf(t, request.Request{Model: "sir", Stop: new(0.0)}, uncertain("contacts=uniform(1,2)")),
		"bars":        workbookOf(t, run(t, inline(random), percentiles(""))),
		"their table": workbookOf(t, run(t, inline(random), percentiles("x"))),
	}
	var all [][]byte
	for name, data := range books {
		all = append(all, data)
		for _, fault := range testkit.Lint(data) {
			t.Errorf("%s: %s", name, fault)
		}
	}
	book := testkit.Open(t, books["failures"])
	if !strings.Contains(book.Text("Charts"), "runs failed") || !strings.Contains(book.Text("Runs"), "x fails at time 0: SQRT(-") {
		t.Errorf("the failures are not reported:\n%s", book.Text("Charts"))
	}
	t.Run("validator", func(t *testing.T) { testkit.Validate(t, all...) })
	t.Run("engines", func(t *testing.T) { testkit.Agree(t, books) })
}

func TestSpreadsheetsFindTheSameStatisticsInTheRuns(t *testing.T) {
	data := studyOf(t, request.Request{Model: "sir"}, sweep.Options{
		Uncertain: []string{"contacts=uniform(4,8)", "duration=normal(5,1)"}, Runs: new(60), Variables: []string{"peak(Infected)"}})
	type formula = testkit.Formula
	edited := testkit.Edit(t, data, testkit.Edits{
		"Runs!F2:H61": formula("RANK(B2,B$2:B$61,1)"),
		"Table!B3:I3": []formula{
			"AVERAGE(Runs!D2:D61)", "PERCENTILE(Runs!D2:D61,0.05)", "PERCENTILE(Runs!D2:D61,0.25)", "MEDIAN(Runs!D2:D61)",
			"PERCENTILE(Runs!D2:D61,0.75)", "PERCENTILE(Runs!D2:D61,0.95)", "CORREL(Runs!F2:F61,Runs!H2:H61)", "CORREL(Runs!G2:G61,Runs!H2:H61)",
		},
	})
	for _, engine := range testkit.Engines {
		t.Run(engine.Name, func(t *testing.T) {
			book := testkit.Open(t, engine.Recalc(t, edited)[0])
			theirs := book.Numbers("Table!B3:I3")
			for i, ours := range book.Numbers("Table!B2:I2") {
				if math.Abs(ours-theirs[i]) > 1e-10*math.Abs(ours) {
					t.Errorf("%s is %v, and by its formula %v", book.Named("Table!B1:I1")[0][i].Text, ours, theirs[i])
				}
			}
		})
	}
}
