package curves_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/compare/curves"
	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/modelfile/modeltest"
)

// The tank loses 0.3 of its water in each step: 100, 70, 49, 34.3, 24.01, 16.807.
const tank = `format = 2
name = "tank"
time = { stop = 4, dt = 1 }
constants.rate = 0.3
stocks.water = 100
flows.drain = { from = "water", equation = "rate * water" }
`

func judge(t *testing.T, source, table string) *curves.Judgment {
	t.Helper()
	m := modeltest.Plain(t, source)
	runs, err := runfile.ReadPlain(t.Context(), m, &input.File{Name: "f", Text: strings.ReplaceAll(table, " ", "\n")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	j, err := curves.Judge(t.Context(), m, runs[0], nil)
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func TestFirstDifference(t *testing.T) {
	for _, c := range []struct{ name, table, want string }{
		{"exact", "time,water 0,100 1,70 4,24.01", "agrees"},
		{"past the stop time", "time,water 0,100 5,16.807", "agrees"},
		{"rounded", "time,water 3,34.30 5,16.81", "agrees"},
		{"cut, and not rounded", "time,water 3,34.30 5,16.80", "water in row 1, of 1 that differ"},
		{"a dropped zero", "time,water 4,24 5,16.81", "water in row 0, of 1 that differ"},
		{"a blank", "time,water,drain 0,100, 1,70,21", "agrees"},
		{"a stock before its flow", "time,drain,water 0,30,100 1,24,80 2,18,60", "water in row 1, of 2 that differ"},
		{"a flow before the next stock", "time,water,drain 0,100,20 1,80,21", "drain in row 0, of 2 that differ"},
		{"a constant before all", "time,water,rate 0,90,0.4", "rate in row 0, of 1 that differ"},
		{"between two steps", "time,water 0,100 1,70 1.5,60", "row 2 is stray"},
	} {
		j := judge(t, tank, c.table)
		got := "in doubt"
		switch {
		case j.Agrees():
			got = "agrees"
		case j.First != nil:
			got = fmt.Sprintf("%s in row %d, of %d that differ", j.First.Var.Name, j.First.Row, j.DifferingRows)
		case j.Stray >= 0:
			got = fmt.Sprintf("row %d is stray", j.Stray)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

// tabulate gives the water from time 1 to 8, in six digits.
func tabulate(water func(time float64) float64) string {
	table := "time,water"
	for time := 1.0; time <= 8; time++ {
		table += fmt.Sprintf(" %g,%.6g", time, water(time))
	}
	return table
}

// causes lists the mistakes that are found, each with its constants.
func causes(t *testing.T, j *curves.Judgment) string {
	t.Helper()
	d, err := j.Diagnose(t.Context())
	if err != nil || j.Agrees() {
		t.Fatalf("the run agrees, or has the error %v", err)
	}
	findings := d.Findings
	for _, a := range d.Alternatives {
		findings = append(findings, a.Findings...)
	}
	var list []string
	for _, f := range findings {
		text := string(f.Name)
		for name, x := range f.Constants {
			text += fmt.Sprintf(" %s=%g", name, x)
		}
		list = append(list, text)
	}
	slices.Sort(list)
	return strings.Join(list, "; ")
}

// The runs come from closed forms, and not from the simulator.
func TestCauses(t *testing.T) {
	const rk4 = 1 - 0.3 + 0.09/2 - 0.027/6 + 0.0081/24
	for want, water := range map[string]func(float64) float64{
		"other-dt DT=0.25":     func(time float64) float64 { return 100 * math.Pow(1-0.3/4, 4*time) },
		"other-method":         func(time float64) float64 { return 100 * math.Pow(rk4, time) },
		"other-rule rate=0.37": func(time float64) float64 { return 100 * math.Pow(1-0.37, time) },
		"":                     func(time float64) float64 { return 100 - time*time },
		"time-shift":           func(time float64) float64 { return 100 * math.Pow(0.7, time-1) },
	} {
		if got := causes(t, judge(t, tank, tabulate(water))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// tabulateMeans gives a Runge-Kutta run of the tank as Stella does. The mean of its
// only flow over a step is what the stock has lost. kept is the share left after a step.
func tabulateMeans(rate, kept float64) string {
	table := fmt.Sprintf("time,water,drain 0,100,%g", 100*rate)
	for time := 1.0; time <= 4; time++ {
		water := 100 * math.Pow(kept, time)
		table += fmt.Sprintf(" %g,%.8g,%.8g", time, water, water/kept-water)
	}
	return table
}

func TestMeanFlows(t *testing.T) {
	rk2 := func(r float64) float64 { return 1 - r + r*r/2 }
	rk4 := func(r float64) float64 { return rk2(r) - r*r*r/6 + r*r*r*r/24 }
	for method, kept := range map[string]func(float64) float64{"rk2": rk2, "rk4": rk4} {
		model := strings.Replace(tank, "dt = 1", "dt = 1, method = '"+method+"'", 1)
		right := tabulateMeans(0.3, kept(0.3))
		if j := judge(t, model, right); !j.Agrees() || !j.Run.MeanFlows {
			t.Errorf("%s: the right run differs at %+v", method, j.First)
		}
		if j := judge(t, model, right+"9e1"); j.First == nil || j.First.Row != 4 {
			t.Errorf("%s: a wrong last flow is found at %+v", method, j.First)
		}
		if got := causes(t, judge(t, model, tabulateMeans(0.37, kept(0.37)))); got != "other-rule rate=0.37" {
			t.Errorf("%s: another rate has the causes %q", method, got)
		}
		if got := causes(t, judge(t, tank, right)); got != "other-method" {
			t.Errorf("%s: against Euler's method the causes are %q", method, got)
		}
	}
}

func TestRoundedConstants(t *testing.T) {
	model := strings.NewReplacer("rate * water", "rate * a * b * water", "stocks.", "constants.a = 1\nconstants.b = 1\nstocks.").Replace(tank)
	const rate, a, b = 0.1234549, 1.111149, 2.222249
	for leak, want := range map[float64]int{0: 3, 0.002: 0} {
		table := "time,water,rate,a,b"
		for time := range 30 {
			table += fmt.Sprintf(" %d,%.5g,%.5g,%.5g,%.5g", time, 100*math.Pow(1-rate*a*b-leak, float64(time)), rate, a, b)
		}
		if got := causes(t, judge(t, model, table)); strings.Count(got, "=") != want {
			t.Errorf("with a leak of %g: got %q, want %d constants", leak, got, want)
		}
	}
}

func TestStockThatStopsAtZero(t *testing.T) {
	steady := strings.Replace(tank, "rate * water", "rate * 100", 1)
	j := judge(t, steady, tabulate(func(time float64) float64 { return max(0, 100-30*time) }))
	if got := causes(t, j); got != "uniflow" {
		t.Errorf("got %q, want uniflow", got)
	}
}

// The logistic map at 3.9 magnifies an error about 1.6 times in each step.
func TestChaosInSinglePrecisionIsInDoubt(t *testing.T) {
	chaos := strings.NewReplacer("100", "0.3", "rate * water", "water - 3.9 * water * (1 - water)").Replace(tank)
	table := "time,water"
	water := float32(0.3)
	for time := range 60 {
		table += fmt.Sprintf(" %d,%.6f", time, water)
		water = 3.9 * water * (1 - water)
	}
	if j := judge(t, chaos, table); j.First != nil || j.Doubt == nil || j.Agrees() {
		t.Errorf("the first difference is %v and the first doubt %v, want only a doubt", j.First, j.Doubt)
	}
}

func TestDigitsThatHideTheChange(t *testing.T) {
	slow := strings.Replace(tank, "0.3", "0.001", 1)
	for table, want := range map[string][]string{
		"time,water 0,100 1,100 2,100 3,100":          {"water"},
		"time,water 0,100 1,99.9 2,99.8001 3,99.7003": nil,
	} {
		j := judge(t, slow, table)
		if got, tooCoarse := j.Coarse(); !j.Agrees() || !slices.Equal(got, want) || tooCoarse != (want != nil) {
			t.Errorf("%s: agrees %t, coarse %q, too coarse %t; want coarse %q", table, j.Agrees(), got, tooCoarse, want)
		}
	}
}
