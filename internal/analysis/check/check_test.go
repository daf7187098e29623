package check

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/modelfile/modeltest"
	"github.com/lifesheet/lifesheet/internal/plain"
)

// fed has one stock x, which starts at 1, with a clock and an inflow.
func fed(t *testing.T, clock, inflow string, more ...string) *plain.Model {
	t.Helper()
	const text = "format = 2\ntime = { %s }\nstocks.x = 1\nflows.f = { to = 'x', equation = '%s' }\n%s"
	return modeltest.Plain(t, fmt.Sprintf(text, clock, inflow, strings.Join(more, "\n")))
}

func report(t *testing.T, m *plain.Model, effort Effort) *Report {
	t.Helper()
	r, err := Model(t.Context(), m, effort)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// expect holds the one finding of a kind to some words, or for "" wants none.
func expect(t *testing.T, m *plain.Model, kind Kind, want string) {
	t.Helper()
	var got []string
	for _, f := range report(t, m, Thorough).Findings {
		if f.Kind == kind {
			got = append(got, f.Message.String())
		}
	}
	if len(got) != min(len(want), 1) || want != "" && !strings.Contains(got[0], want) {
		t.Errorf("%s\ngot  %q\nwant %q", m.Source, got, want)
	}
}

func TestUnstableOnlyIfASmallerDTCuresIt(t *testing.T) {
	const spring = "stocks.v = 0\nflows.pull = { to = 'v', equation = '-x' }"
	for m, want := range map[*plain.Model]string{
		fed(t, "stop = 40", "-2.5 * x"):                                 "x swings from step to step, and x reaches 1.11E+07",
		fed(t, "stop = 40", "-1.9 * x"):                                 "use --dt 0.5 or less",
		fed(t, "stop = 900", "-9 * x"):                                  "use --dt 0.125 or less",
		fed(t, "stop = 40, method = 'rk4'", "-3 * x"):                   "x moves against its own flows",
		fed(t, "stop = 40", "v", spring):                                "x swings ever wider",
		fed(t, "stop = 40", "v", spring, "stocks.money = 1e12"):         "try --method rk4",
		fed(t, "stop = 40", "v + NORMAL(0, 0.01)", spring):              "x swings ever wider",
		fed(t, "stop = 30", "-x / 0.0003"):                              "is too large, so look for a time constant",
		fed(t, "stop = 7", "-x / 0.45"):                                 "x swings",
		fed(t, "stop = 40", "IF MOD(TIME, 2) = 0 THEN 1 ELSE -1"):       "",
		fed(t, "stop = 40", "PULSE(5, 2, 2) - PULSE(5, 3, 2) - x / 99"): "",
		fed(t, "stop = 40", "SMTH1(STEP(1, 2), 0.45) / 1e9"):            "the smooth or delay in f swings",
		fed(t, "stop = 40", "NORMAL(0, 1) - 2.2 * x"):                   "x swings",
		fed(t, "stop = 40", "-1.2 * x"):                                 "", // one small overshoot
		fed(t, "stop = 400", "x"):                                       "", // true growth, which a smaller DT makes faster
		fed(t, "stop = 40, method = 'rk4'", "v", spring):                "",
		fed(t, "stop = 40", "IF x > 0.5 THEN -1 ELSE 1"):                "", // it chatters at any DT
		fed(t, "stop = 40", "-2 * x / DT"):                              "",
		fed(t, "stop = 40", "PULSE(5, 2, 2) - PULSE(5, 3, 2)"):          "",
		fed(t, "stop = 40", "(NORMAL(0, 1) - x) / DT"):                  "",
		fed(t, "stop = 40", "1 / (TIME - 5)"):                           "",
	} {
		expect(t, m, Unstable, want)
	}
	expect(t, fed(t, "stop = 40", "1 / (TIME - 5)"), Fails, "f fails at time 5")
}

// x is 1, -0.6, 0.36 and so on, and with half the DT 1, 0.04, 0.0016.
func TestASwingThatDiesAwayGetsAdviceOnDT(t *testing.T) {
	m := fed(t, "stop = 40", "-1.6 * x")
	expect(t, m, Unstable, "")
	expect(t, m, DT, "moves x by 64% of its size")
}

// With Euler's method, x' = x gives (1 + DT)^(1/DT) at time 1.
func TestHalvingDTMovesGrowthAsItsClosedFormDoes(t *testing.T) {
	final := func(dt float64) float64 { return math.Pow(1+dt, 1/dt) }
	moved := func(dt float64) float64 { return 1 - final(dt)/final(dt/2) }
	enough := 0.25
	for moved(enough) > tolerance {
		enough /= 2
	}
	m := fed(t, "stop = 1, dt = 0.25", "x")
	expect(t, m, DT, fmt.Sprintf("moves x by %.2g%% of its size", 100*moved(0.25)))
	expect(t, m, DT, fmt.Sprintf("--dt %v would do", enough))
	expect(t, fed(t, fmt.Sprintf("stop = 1, dt = %v", enough), "x"), DT, "")
}

func TestALargerDTIsAdvised(t *testing.T) {
	// From 0 to 10, Euler's method with DT 0.02 falls 0.85% short of this run, and with 0.03125 1.4%.
	m := fed(t, "stop = 10, dt = 0.001", "0.3 * x")
	expect(t, m, DT, "--dt 0.02 takes 500 steps in place of 10,000, and moves the stocks by 0.85%")
	if got := FittingDT(t.Context(), m, 300).String(); got != "--dt 0.05 fits, and moves the stocks by 2.2% of their size at most" {
		t.Error(got)
	}
	quick := fed(t, "stop = 100, dt = 0.01", "0.01", "auxiliaries.fast = 'SMTH1(STEP(1, 10), 0.05)'")
	expect(t, quick, DT, "--dt 0.0625 takes")
	if got := FittingDT(t.Context(), quick, 300); !got.IsZero() {
		t.Error(got)
	}
}

func TestAdviceOnEquations(t *testing.T) {
	const clock, graph = "stop = 8", "graphs.g = { x = [0, 5], y = [0, 1] }"
	for _, c := range []struct {
		m    *plain.Model
		kind Kind
		want string
	}{
		{fed(t, clock, "g(TIME)", graph), GraphRange, "at time 6 the graph of g is read at 6, outside its points from 0 to 5"},
		{fed(t, clock, "IF TIME > 5 THEN 1 ELSE g(TIME)", graph), GraphRange, ""},
		{fed(t, clock, "g(TIME)", graph), Unused, ""},
		{fed(t, clock, "1", graph), Unused, "no equation reads g"},
		{fed(t, clock, "1 / k", "constants.k = { value = 2, min = 0, max = 5 }"), Extreme, "with k at 0, the run stops: f fails"},
		{fed(t, clock, "1 / k", "constants.k = { value = 2, min = 1, max = 5 }"), Extreme, ""},
		{fed(t, clock, "0", "flows.out = { from = 'x', equation = '0.1' }"), Extreme, "with x at 0, x is drained below 0"},
		{fed(t, clock, "0", "flows.out = { from = 'x', equation = '0.1 * x' }"), Extreme, ""},
		{fed(t, clock, "0", "flows.out = { from = 'x', equation = '1' }"), Extreme, ""}, // it goes below 0 anyway
		{fed(t, "stop = 2, dt = 0.1", "IF x < 2 THEN 1 ELSE 0", "auxiliaries.y = 'IF x - 1 > 0.3 THEN 1 ELSE 0'"), Rounding, "may become"},
	} {
		expect(t, c.m, c.kind, c.want)
	}
}

func TestASignThatTheRunContradicts(t *testing.T) {
	const tank = `<xmile><sim_specs><start>0</start><stop>4</stop></sim_specs><model><variables>
	<stock name="water"><eqn>8</eqn><outflow>drain</outflow></stock>
	<flow name="drain"><eqn>water / lag</eqn></flow><aux name="lag"><eqn>4</eqn></aux></variables><views><view>
	<stock name="water" x="100" y="100"/><flow name="drain" x="200" y="100"/><aux name="lag" x="260" y="200"/>
	<connector polarity="+"><from>water</from><to>drain</to></connector>
	<connector polarity="%s"><from>lag</from><to>drain</to></connector></view></views></model></xmile>`
	expect(t, modeltest.Plain(t, fmt.Sprintf(tank, "+")), Sign, "the arrow from lag to drain is marked +, but in this run more lag gives less drain")
	expect(t, modeltest.Plain(t, fmt.Sprintf(tank, "-")), Sign, "")
}

func TestWhatFollowsFromWrongUnitsIsNoFinding(t *testing.T) {
	r := report(t, modeltest.Plain(t, "format = 2\ntime = { stop = 9, units = 'days' }\nconstants.lag = { value = 24, units = 'days' }\n"+
		"stocks.x = { initial = 1, units = 'kg' }\n[flows.f]\nfrom = 'x'\nequation = 'x * lag'"), Thorough)
	if len(r.Findings) != 1 || r.Findings[0].Kind != Units || r.Findings[0].Line != 7 || r.Instability.IsZero() {
		t.Errorf("got %+v", r)
	}
}

func TestWhatDoesNotFitIsSaidToBeLeftOut(t *testing.T) {
	r := report(t, fed(t, "stop = 2000000", "1"), Quick)
	if len(r.Findings) > 0 || len(r.Passed) != 1 || !strings.Contains(fmt.Sprint(r.Skipped), "lifesheet check") {
		t.Errorf("got %+v", r)
	}
}

func TestTheBuiltinModelsHaveNoErrors(t *testing.T) {
	for _, name := range builtin.PlainNames() {
		text, _ := builtin.Text(name)
		if r := report(t, modeltest.Plain(t, text), ForExport); !strings.HasPrefix(r.Summary(), "no errors") || r.Skipped != nil {
			t.Errorf("%s: %v, and skipped %v", name, r.Findings, r.Skipped)
		}
	}
}

func TestInstabilityTestsTheFirstPartOfALargeRun(t *testing.T) {
	for inflow, warns := range map[string]bool{"-1.9 * x": true, "IF TIME > 3900000 THEN 1 - 1.9 * x ELSE 0": false} {
		if got := Instability(t.Context(), fed(t, "stop = 4000000", inflow)); got.IsZero() == warns {
			t.Errorf("%s: got %q", inflow, got)
		}
	}
}
