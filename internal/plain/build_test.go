package plain

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/system/noise"
)

var fourSteps = draft.Clock{Stop: 2, DT: 0.5}

func TestFunctions(t *testing.T) {
	for equation, want := range map[string][]float64{
		"STEP(3, 1)":                  {0, 0, 3, 3, 3},
		"PULSE(1, 0.5)":               {0, 2, 0, 0, 0},
		"PULSE(1, 0.25, 1)":           {0, 2, 0, 2, 0},
		"PULSE(1, 1, DT)":             {0, 0, 2, 2, 2},
		"RAMP(2, 0.5)":                {0, 0, 1, 2, 3},
		"RAMP(2, 0.5, 1.5)":           {0, 0, 1, 2, 2},
		"INIT(TIME + 4)":              {4, 4, 4, 4, 4},
		"PREVIOUS(TIME, 9)":           {9, 0, 0.5, 1, 1.5},
		"PREVIOUS(SELF, 1) * 2":       {2, 4, 8, 16, 32},
		"DELAY(TIME + 1, 1)":          {1, 1, 1, 1.5, 2},
		"DELAY(TIME + 1, 1, 7)":       {7, 7, 1, 1.5, 2},
		"DELAY(TIME + 1, 0, 7)":       {7, 1.5, 2, 2.5, 3},
		"DELAY(TIME, TIME / 2, 7)":    {7, 0, 0.5, 0.5, 1},
		"SMTH1(8, 1, 0)":              {0, 4, 6, 7, 7.5},
		"SMTH3(8, 3, 0)":              {0, 0, 0, 1, 2.5},
		"DELAY3(8, 3, 0)":             {0, 0, 0, 1, 2.5},
		"DELAY1(STEP(8, 0.5) + 2, 1)": {2, 2, 6, 8, 9},
		"SMTHN(8, 2, 2, 0)":           {0, 0, 2, 4, 5.5},
		"TREND(3, 1)":                 {0, 0, 0, 0, 0},
		"SAFEDIV(1, TIME, 5)":         {5, 2, 1, 2.0 / 3, 0.5},
		"INT(200 * 0.29) + 0 * TIME":  {58, 58, 58, 58, 58},
		"MOD(TIME * 0.6, 0.1) = 0":    {1, 1, 1, 1, 1},
		"6 / (1 + 1 / TIME)":          {0, 2, 3, 3.6, 4},
		"MOD(-TIME, 2)":               {0, 1.5, 1, 0.5, 0},
		"MAX(0.7, TIME, 2 - TIME)":    {2, 1.5, 1, 1.5, 2},
		"LOG10(1000) + TRUNC(-TIME)":  {3, 3, 2, 2, 1},
	} {
		t.Run(equation, func(t *testing.T) {
			wantSeries(t, must(Build(sketch(t, fourSteps, "aux x = "+equation))), "x", want...)
		})
	}
}

func TestAStepHalfwayBetweenTwoTakesTheLater(t *testing.T) {
	for i := range 50 {
		m := must(Build(sketch(t, draft.Clock{Stop: 11, DT: 0.2}, fmt.Sprintf("aux x = STEP(1, %.1f)", 0.2*float64(i)+0.1))))
		if first := slices.Index(series(t, m, "x"), 1); first != i+1 {
			t.Errorf("a start between steps %d and %d takes step %d", i, i+1, first)
		}
	}
}

func TestARatioOfTwoInfinitiesFails(t *testing.T) {
	_, err := must(Build(sketch(t, fourSteps, "aux x = (1 / TIME) / (1 + 1 / TIME)"))).Begin()
	if !strings.Contains(fmt.Sprint(err), "x fails at time 0") {
		t.Errorf("got %v", err)
	}
}

func TestAConstantIsRoundedLikeAnyOtherEquation(t *testing.T) {
	wantSeries(t, must(Build(sketch(t, draft.Clock{DT: 1}, "aux x = INT(200 * 0.29)"))), "x", 58)
}

func TestTimesAreRound(t *testing.T) {
	got := series(t, must(Build(sketch(t, draft.Clock{Stop: 0.7, DT: 0.1}, "aux x = TIME"))), "x")
	if want := []float64{0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7}; !slices.Equal(got, want) {
		t.Errorf("the times are %v", got)
	}
}

func TestSavedSteps(t *testing.T) {
	var saved []int
	c := draft.Clock{Stop: 3, DT: 0.3, Every: 1}
	for step := range c.Steps() + 1 {
		if c.Saves(step) {
			saved = append(saved, step)
		}
	}
	if !slices.Equal(saved, []int{0, 3, 7, 10}) {
		t.Errorf("saved steps %v", saved)
	}
}

func TestGraphs(t *testing.T) {
	for kind, want := range map[draft.GraphKind][]float64{
		draft.Continuous: {10, 10, 15, 20, 20}, draft.Extrapolate: {5, 10, 15, 20, 25}, draft.Discrete: {10, 10, 10, 20, 20},
	} {
		d := sketch(t, fourSteps, "aux x = TIME\naux y = x(TIME)\naux z = LOOKUP(x, TIME)")
		d.Defs[0].Graph = &draft.Graph{X: []float64{0.5, 1.5}, Y: []float64{10, 20}, Kind: kind}
		for _, name := range []string{"x", "y", "z"} {
			wantSeries(t, must(Build(d)), name, want...)
		}
	}
}

func TestInputsSurviveANewClock(t *testing.T) {
	d := sketch(t, draft.Clock{Stop: 9, DT: 1}, `
		stock s = 1; f
		flow f = 2
		aux n = 1
		aux g = 1
		aux x = SMTHN(g, 2, n, 0)`)
	d.Defs[3].Graph = &draft.Graph{X: []float64{0, 1}, Y: []float64{0, 1}}
	first := must(Build(d))
	m := first
	for name, value := range map[string]float64{"s": 5, "F": 4, "n": 2, "g[1]": 16, "g.x[1]": 2} {
		m = must(m.With(name, value))
	}
	m = must(m.WithClock(fourSteps))
	wantSeries(t, m, "s", 5, 7, 9, 11, 13)
	wantSeries(t, m, "x", 0, 0, 2, 4, 5.5)
	wantSeries(t, must(first.WithClock(fourSteps)), "s", 1, 2, 3, 4, 5)
}

func TestInitialEquationsBreakACycle(t *testing.T) {
	d := sketch(t, fourSteps, "stock s = 2 * goal\naux goal = wanted + 1\naux wanted = s")
	d.Defs[2].Initial.Tree = expr.Num(4)
	m := must(Build(d))
	wantSeries(t, m, "s", 10, 10, 10, 10, 10)
	wantSeries(t, m, "goal", 11, 11, 11, 11, 11)
}

func TestEachCallOfAMacroHasItsOwnStocks(t *testing.T) {
	d := sketch(t, fourSteps, "aux x = TOTAL(2) + TOTAL(4, 1) + STEP(1, 1)")
	total := macro("TOTAL(rate, first = 0)", "level")
	total.Defs = sketch(t, fourSteps, "stock level = first; fill\nflow fill = rate").Defs
	d.Macros = []*draft.Macro{total, macro("STEP(a, b)", "100 * STEP(a, b)")}
	wantSeries(t, must(Build(d)), "x", 1, 4, 107, 110, 113)
}

func TestDrawsAreThoseOfPackageNoise(t *testing.T) {
	m := must(must(Build(sketch(t, draft.Clock{Stop: 50, DT: 1}, "aux a = RANDOM(0, 1)\naux b = RANDOM(0, 1)"))).WithSeed(77))
	for step, got := range series(t, m, "b") {
		if want := noise.NewRound(step, 77).Draw(noise.Key(1)); got != want {
			t.Fatalf("step %d draws %v, want %v", step, got, want)
		}
	}
}

func TestDistributions(t *testing.T) {
	for equation, want := range map[string][2]float64{
		"UNIFORM(2, 8)": {5, 3}, "NORMAL(10, 2)": {10, 4}, "POISSON(0.3)": {0.3, 0.3}, "POISSON(4.9)": {4.9, 4.9}, "POISSON(5)": {5, 5}, "POISSON(900)": {900, 900},
	} {
		values := series(t, must(Build(sketch(t, draft.Clock{Stop: 40_000, DT: 1}, "aux x = "+equation))), "x")
		var mean, variance float64
		for _, x := range values {
			mean += x / float64(len(values))
			variance += (x - want[0]) * (x - want[0]) / float64(len(values))
		}
		if math.Abs(mean-want[0]) > 0.02*math.Sqrt(want[1]) || math.Abs(variance/want[1]-1) > 0.04 {
			t.Errorf("%s has mean %v and variance %v, want %v", equation, mean, variance, want)
		}
	}
}

func TestLongEquationsAreSplitToFitAFormula(t *testing.T) {
	d := sketch(t, fourSteps, "aux long = TIME"+strings.Repeat(" + TIME", 2999)+
		"\naux deep = "+strings.Repeat("ABS(", 90)+"TIME"+strings.Repeat(")", 90))
	m := must(Build(d))
	for _, v := range m.Of(system.Auxiliary) {
		if err := limit.CheckFormula(expr.Formula(v.Eq, func(*expr.Node) string { return "XFD1048576" })); err != nil {
			t.Errorf("%s: %v", v.Name, err)
		}
	}
	wantSeries(t, m, "long", 0, 1500, 3000, 4500, 6000)
	wantSeries(t, m, "deep", 0, 0.5, 1, 1.5, 2)
}

func TestALongBranchIsCalculatedOnlyWhenItIsTaken(t *testing.T) {
	long := "1 / TIME" + strings.Repeat(" + 1 / TIME", 1199)
	m := must(Build(sketch(t, fourSteps, "aux x = IF TIME = 0 THEN -1 ELSE IF 1 / TIME > 0.6 THEN SAFEDIV("+long+", 1) ELSE 0")))
	wantSeries(t, m, "x", -1, 2400, 1200, 800, 0)
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"aux rate = 1\naux x = rtae":              `m:2: x: unknown name "rtae"; did you mean rate?`,
		"aux x = ALLOCATE(1)":                     "m:1: x: lifesheet does not have the function ALLOCATE",
		"aux x = SMTH1(1)":                        "m:1: x: SMTH1 takes 2 to 3 values, not 1",
		"aux a b = 1\naux A_B = 2":                "m:2: A_B: the model has a b already; names ignore case, and a space is an underscore",
		"aux a = b\naux b = a":                    "m:1: a: a cycle: a and b need each other; a loop must pass through a stock or a delay",
		"aux a = SMTH1(a, 2)":                     "m:1: a: a cycle at the start: a needs itself; give a stock, a smooth or a delay in the loop an initial value of its own",
		"aux x = SMTHN(1, 2, TIME)":               "m:1: x: the order of a smooth or a delay must be from 1 to 1000, not 0",
		"aux x = LOOP(1)":                         "m:1: x: in LOOP, the macro LOOP calls itself, which lifesheet cannot write out",
		"aux x = DOUBLE40(TIME)":                  "m:1: x: the equations are too long once they are written out; the limit is 1,500,000 terms in all",
		"stock+ s = -5; ; f\nflow f = 1":          "m:1: s fails at time 0: it is non-negative, and starts at -5; raise its initial value, or let it be negative",
		"aux x = MIN(1 / (1 - TIME), 3)":          "m:1: x fails at time 1: division by zero",
		"aux x = (SQRT(0.7 - TIME) > 1)":          "m:1: x fails at time 1: SQRT(-0.30000000000000004), which has no value in a spreadsheet",
		"stock s = 1E300; f\nflow f = s*99999999": "m:2: f fails at time 0.5: a number too large for a spreadsheet",
	} {
		d := sketch(t, fourSteps, text)
		d.Macros = []*draft.Macro{macro("LOOP(x)", "LOOP(x)"), macro("DOUBLE0(x)", "x")}
		for n := range 40 {
			d.Macros = append(d.Macros, macro(fmt.Sprintf("DOUBLE%d(x)", n+1), fmt.Sprintf("DOUBLE%d(x) + DOUBLE%[1]d(x)", n)))
		}
		m, err := Build(d)
		if err == nil {
			err = m.Each(t.Context(), func(*Run) error { return nil })
		}
		if fmt.Sprint(err) != want {
			t.Errorf("%q gives %v\nwant %s", text, err, want)
		}
	}
}
