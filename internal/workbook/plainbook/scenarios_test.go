package plainbook

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

type settings = map[string]float64

// beside names the scenarios with texts that a spreadsheet could mistake.
func beside(m *plain.Model, all ...settings) Options {
	var o Options
	for i, one := range all {
		s := draft.Scenario{Name: []string{"=1+1", `it's "B" <b>`, "Base", "007", "a/b: *?", strings.Repeat("long ", 80)}[i]}
		for name, value := range one {
			s.Settings = append(s.Settings, draft.Setting{Name: name, Value: value})
		}
		o.Scenarios = append(o.Scenarios, must(m.NewScenario(s)))
	}
	return o
}

func shortSIR() *plain.Model {
	return clocked(load("sir"), func(c *draft.Clock) { c.Stop, c.DT = 30, 1 })
}

var sixPolicies = []settings{{"contacts": 4.5}, {"duration": 3.5, "contacts": 7}, {"DT": 0.5}, {"Recovered": 300}, {"DT": 7}, {}}

func TestScenariosRecalculate(t *testing.T) {
	t.Parallel()
	sir, features := shortSIR(), clocked(load("features.toml"), func(c *draft.Clock) { c.Stop = 6 })
	rk4 := clocked(sir, func(c *draft.Clock) { c.Method = draft.RK4 })
	conveyors, regions := load("conveyors.xmile"), load("regions.xmile")
	clash := must(parse("m", fmt.Sprintf(lone, 3, "constants = { SCENARIO_INPUTS = 1, k = 2, k_1 = 3 }\nauxiliaries.x = 'SCENARIO_INPUTS + k * k_1'")))
	many := settings{"N": 2, "R2": 1, "tank": 4, "tap": 1, "smooth[1]": 2, "smooth.x[0]": 1, "beyond[2]": 9, "stairs[0]": 0, "single[0]": 1, "SEED": 5}
	books := map[string][]byte{
		"six":       write(t, sir, beside(sir, sixPolicies...)),
		"rk4":       write(t, rk4, beside(rk4, settings{"DT": 0.25}, settings{"contacts": 9})),
		"features":  write(t, features, beside(features, many, settings{"order": 3, "DT": 0.1})),
		"conveyors": write(t, conveyors, beside(conveyors, settings{"making time": 3}, settings{"DT": conveyors.Clock.DT / 2})),
		"regions":   write(t, regions, beside(regions, settings{"risk[south,old]": 0.5, "farm.ration": 2})),
		"clash":     write(t, clash, beside(clash, settings{"k": 5, "SCENARIO_INPUTS": 2})),
		"empty":     write(t, clash, beside(clash, settings{})),
	}
	for name, data := range books {
		if findings := slices.Concat(testkit.Lint(data), testkit.Errors(testkit.Open(t, data))); findings != nil {
			t.Errorf("%s: %q", name, findings)
		}
		if _, err := recoveredScenarios(data); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	testkit.Agree(t, books)
	testkit.Validate(t, books["six"], books["features"])
}

func recoveredScenarios(data []byte) ([]plainlayout.Copy, error) {
	return plainlayout.RecoverScenarios(must(must(input.Read("f", bytes.NewReader(data))).Workbook()), must(recovered(data)))
}

// outcomesOf works out those of a run of sir, under Euler's method, up to time 30.
func outcomesOf(t *testing.T, m *plain.Model, name string) (outcomes [4]float64) {
	for step := 0; m.Clock.Time(step) <= 30; step++ {
		r := must(m.At(t.Context(), m.Clock.Time(step)))
		x := r.Values[m.Named(name).Slot]
		if x > outcomes[0] {
			outcomes[0], outcomes[1] = x, r.Time()
		}
		if outcomes[2] = x; r.Time() < 30 {
			outcomes[3] += x * m.Clock.DT
		}
	}
	return outcomes
}

func TestAnEditChangesOnlyTheRunsThatFollowIt(t *testing.T) {
	t.Parallel()
	sir := shortSIR()
	exported := []settings{{"contacts": 4.5}, {"duration": 3.5}, {"DT": 0.5}}
	book := write(t, sir, beside(sir, exported...))
	// The rows are DT, contacts and duration, from row 4. The first outcomes are under A8.
	cases := []struct {
		edits    testkit.Edits
		variable string
		runs     []settings // the base first
	}{
		{testkit.Edits{"Scenarios!C5": 9}, "Infected", []settings{{}, {"contacts": 9}, exported[1], exported[2]}},
		{testkit.Edits{"Scenarios!C5": nil, "Scenarios!C6": 8}, "Infected", []settings{{}, {"duration": 8}, exported[1], exported[2]}},
		{testkit.Edits{"contacts": 8, "initial_Infected": 3}, "Infected", []settings{
			{"contacts": 8, "Infected": 3}, {"contacts": 4.5, "Infected": 3}, {"contacts": 8, "Infected": 3, "duration": 3.5}, {"contacts": 8, "Infected": 3, "DT": 0.5}}},
		{testkit.Edits{"Scenarios!E4": 2, "Scenarios!A8": "reproduction_number"}, "reproduction number", []settings{{}, exported[0], exported[1], {"DT": 2}}},
	}
	var books [][]byte
	for _, c := range cases {
		books = append(books, testkit.Edit(t, book, c.edits))
	}
	eachEngine(t, books, func(t *testing.T, i int, data []byte) {
		c, saved, copies := cases[i], testkit.Open(t, data), must(recoveredScenarios(data))
		rows, base := saved.Named("Scenarios!B9:E16"), outcomesOf(t, must(sir.WithSettings(c.runs[0])), c.variable)
		for run, one := range c.runs {
			for j, want := range outcomesOf(t, must(sir.WithSettings(one)), c.variable) {
				if got, change := rows[2*j][run], rows[2*j+1][run]; math.Abs(got.Number-want)+math.Abs(change.Number-(want-base[j])) > 1e-8 {
					t.Errorf("%v: %s is %s with a difference of %s, want %v and %v", c.edits, got.Address, got.Value, change.Value, want, want-base[j])
				}
			}
			if run > 0 && outcomesOf(t, copies[run-1].Model, c.variable) != outcomesOf(t, must(sir.WithSettings(one)), c.variable) {
				t.Errorf("%v: scenario %d is recovered with %v", c.edits, run, copies[run-1].Settings)
			}
		}
		if status := saved.Cell("Scenarios!A2").Text; !strings.HasPrefix(status, "Change any") {
			t.Errorf("%v: the sheet says %q", c.edits, status)
		}
	})
}

func TestScenariosSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	m := clocked(load("features.toml"), func(c *draft.Clock) { c.Stop = 4 })
	const sheet = plainlayout.Scenarios
	// The rows are DT, wait time, N, order and a point's x, from row 4.
	checkShown(t, write(t, m, beside(m, settings{"DT": 0.125, "wait time": 2, "N": 4}, settings{"order": 3, "shared.x[1]": 6})), []shows{
		{testkit.Edits{"Scenarios!D5": 9}, sheet, []string{"<b>. Wait time must be a number from 0.5 to 5."}},
		{testkit.Edits{"Scenarios!C6": "four"}, sheet, []string{"See =1+1. N must be a number"}},
		{testkit.Edits{"Scenarios!C6": -40}, sheet, []string{"See =1+1. With these entries a formula fails"}},
		{testkit.Edits{"Scenarios!C4": 0.0625}, sheet, []string{"See =1+1. It does not end when the base run does. Its DT must divide the run into at most 16 steps"}},
		{testkit.Edits{"Scenarios!D7": nil}, sheet, []string{"<b>. Order must stay 3"}},
		{testkit.Edits{"Scenarios!C8": 11}, sheet, []string{"See =1+1. Each point of the graph of shared"}},
		{testkit.Edits{"Scenarios!A10": "nothing"}, sheet, []string{"A10 names no variable"}},
		{testkit.Edits{"wait_time": 9}, sheet, []string{"See Setup. Wait time must be"}},
		{testkit.Edits{"Scenarios!C3": "Renamed"}, "Scenario1", []string{"Model, for Renamed"}},
	})
}

func TestAScenarioIsJudgedUpToTheStopTime(t *testing.T) {
	t.Parallel()
	m := must(parse("m", fmt.Sprintf(lone, 10, "constants.k = 1\nstocks.s = 9\nflows.f = { from = 's', equation = 'k * s / (12 - TIME)' }")))
	book := write(t, m, beside(m, settings{"DT": 0.5, "k": 2}))
	checkShown(t, book, []shows{
		{testkit.Edits{"Scenarios!C4": nil}, plainlayout.Scenarios, []string{"Change any yellow cell"}},
		{testkit.Edits{"Scenarios!C5": 60}, plainlayout.Scenarios, []string{"See =1+1. DT may be too large: s swings"}},
	})
	if copies := must(recoveredScenarios(testkit.Edit(t, book, testkit.Edits{"Scenarios!C4": 0.7}))); copies[0].Model.Clock.Steps() != 14 {
		t.Errorf("it is recovered with %s", copies[0].Model.Clock)
	}
}

func TestScenariosFitOneScreen(t *testing.T) {
	t.Parallel()
	sir := shortSIR()
	for _, all := range [][]settings{sixPolicies[:1], sixPolicies[:3], sixPolicies} {
		book := testkit.Open(t, write(t, sir, beside(sir, all...)))
		total := func(pattern, text string) (sum float64) {
			for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
				sum += must(strconv.ParseFloat(match[1], 64))
			}
			return sum
		}
		xml := book.XML(plainlayout.Scenarios)
		width, head := 7*total(`<col [^>]*width="([\d.]+)"`, xml), total(`<row r="[123]" ht="([\d.]+)"`, xml)
		secondChart := regexp.MustCompile(`<xdr:to>.*?</xdr:to>`).FindAllString(string(book.Parts()["xl/drawings/drawing1.xml"]), 2)[1]
		height := (head + scenarioRowHeight*(total(`<xdr:row>(\d+)<`, secondChart)-3)) * 96 / 72
		if width < 1100 || width > 1260 || height < 400 || height > 495 {
			t.Errorf("with %d scenarios the first charts end at %.0f by %.0f pixels", len(all), width, height)
		}
	}
}
