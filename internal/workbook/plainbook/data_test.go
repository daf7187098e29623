package plainbook

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/lifesheet/lifesheet/internal/analysis/fit"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

const pond = `{UTF-8}
rain :LOOK FORWARD: ~~|
sun :HOLD BACKWARD: ~~|
wind ~~|
FIT ERROR = 0.3 ~~|
Pond = INTEG(rain - sun * FIT ERROR + wind, 10) ~~|
level = Pond / 4 ~~|
INITIAL TIME = 1 ~~| FINAL TIME = 4 ~~| TIME STEP = 0.1 ~~|
`

func observedPond(observed ...draft.Series) *plain.Model {
	o := draft.Outside{Observed: observed}
	for _, name := range []string{"rain", "sun", "wind"} {
		o.Inputs = append(o.Inputs, draft.Series{Name: name, Place: "d.csv:1:2", X: []float64{1.3, 2, 3.25}, Y: []float64{1, 5, 2}})
	}
	return must(plain.Build(must(modelfile.ReadPlain("pond.mdl", pond, o, false))))
}

var (
	depths = draft.Series{Name: "Pond", X: []float64{0, 1, 1.55, 2.3, 4, 4.01}, Y: []float64{5, 0, 12, 20, 25, 7}}
	levels = draft.Series{Name: "level", X: []float64{2, 3}, Y: []float64{0.1, 0.1}}
)

func TestDataRecalculates(t *testing.T) {
	t.Parallel()
	both := observedPond(depths, levels)
	fitted := beside(both, settings{"rain[1]": 9})
	fitted.Fit = must(fit.Model(t.Context(), both, []string{"Pond"}, nil))
	books := map[string][]byte{
		"inputs":  write(t, observedPond(), Options{}),
		"one":     write(t, observedPond(depths), Options{}),
		"both":    write(t, both, fitted),
		"exact":   write(t, observedPond(draft.Series{Name: "Pond", X: []float64{1}, Y: []float64{10}}), Options{}),
		"outside": write(t, observedPond(draft.Series{Name: "Pond", X: []float64{9}, Y: []float64{1}}, levels), Options{}),
		"one row": write(t, clocked(both, func(c *draft.Clock) { c.Stop = 1 }), Options{}),
	}
	for name, data := range books {
		saved := testkit.Open(t, data)
		if findings := slices.Concat(testkit.Lint(data), testkit.Errors(saved)); findings != nil {
			t.Errorf("%s: %q", name, findings)
		}
		if hasData := slices.Contains(saved.Sheets, plainlayout.Data); hasData == (name == "inputs") || hasData == saved.Protected(plainlayout.Setup) {
			t.Errorf("%s has the sheets %s, and Setup must be protected only without Data", name, saved.Sheets)
		}
	}
	if cell := testkit.Open(t, books["both"]).Names[plainlayout.FitError]; !strings.HasPrefix(cell, "Setup!") {
		t.Errorf("Solver needs FIT_ERROR on the sheet of the constants, not at %s", cell)
	}
	testkit.Agree(t, books)
	testkit.Validate(t, books["both"])
}

func TestTheFitFollowsEditsAndPastedRows(t *testing.T) {
	t.Parallel()
	edited := testkit.Edit(t, write(t, observedPond(depths, levels), Options{}), testkit.Edits{
		"FIT_ERROR_": 0.7, "rain_y": []float64{4, 0, 3}, "DT": 0.09,
		"Data!M8": "NA", "Data!L9": nil, "Data!L40": 3.333, "Data!M40": 18, "Data!Q8": 1.2, "Data!R8": 3,
	})
	for _, engine := range testkit.Engines {
		data := engine.Recalc(t, edited)[0]
		m, saved := must(recovered(data)), testkit.Open(t, data)
		if got := fmt.Sprint(m.Observed[0].X, m.Observed[1].Y); got != "[0 1 4 4.01 3.333] [0.1 0.1 3]" {
			t.Errorf("%s: the observations are %s", engine, got)
		}
		score := must(fit.Measure(t.Context(), m))
		s := score.Series[0]
		got := append(saved.Numbers("Data!B6:J6"), saved.Numbers(plainlayout.FitError)...)
		for i, want := range []float64{2, 5, s.RMSE, s.MAPE, s.R2, s.Bias, s.Variance, s.Covariance, s.SumOfSquares, score.SumOfSquares} {
			if !scalar.EqualWithinAbsOrRel(got[i], want, 1e-9, 1e-9) {
				t.Errorf("%s: figure %d is %v, want %v", engine, i, got[i], want)
			}
		}
		if errors := testkit.Errors(saved); errors != nil {
			t.Errorf("%s: %q", engine, errors)
		}
	}
}
