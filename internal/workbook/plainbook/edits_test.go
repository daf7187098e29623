package plainbook

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

// mismatch gives the first cell of the Model sheet that is not the run's
// value, over the steps that both have.
func mismatch(t *testing.T, saved *testkit.Book, m *plain.Model) string {
	l, rows := plainlayout.New(m), saved.Named(plainlayout.TableName)
	err := l.Split.Each(t.Context(), func(r *plain.Run) error {
		for i := 0; i < min(len(l.Columns), len(rows[0])) && r.Step() < len(rows); i++ {
			v, c := l.Columns[i], rows[r.Step()][i]
			if want := r.Values[v.Slot]; c.Kind != testkit.Number || math.Abs(c.Number-want) > 1e-9*math.Abs(want)+1e-11 {
				return fmt.Errorf("%s, %s, is %s and the run has %v", c.Address, v.Name, c.Value, want)
			}
		}
		return nil
	})
	if err != nil {
		return err.Error()
	}
	return ""
}

func eachEngine(t *testing.T, books [][]byte, check func(t *testing.T, i int, saved []byte)) {
	for _, engine := range testkit.Engines {
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			for i, saved := range engine.Recalc(t, books...) {
				check(t, i, saved)
			}
		})
	}
}

func TestEditsGiveTheRunWithThoseValues(t *testing.T) {
	t.Parallel()
	euler := load("features.toml")
	rk4 := clocked(euler, func(c *draft.Clock) { c.Method = draft.RK4 })
	set := func(m *plain.Model, name string, x float64) *plain.Model { return must(m.With(name, x)) }
	dt := func(m *plain.Model, x float64) *plain.Model { return clocked(m, func(c *draft.Clock) { c.DT = x }) }
	regions, conveyors := load("regions.xmile"), load("conveyors.xmile")
	cases := []struct {
		from  *plain.Model
		edits testkit.Edits
		want  *plain.Model
	}{
		{euler, testkit.Edits{"N": 1.25, "_R2": 0.75}, set(set(euler, "N", 1.25), "R2", 0.75)},
		{euler, testkit.Edits{"initial_tank": 31, "tap_value": 2}, set(set(euler, "tank", 31), "tap", 2)},
		{euler, testkit.Edits{"smooth_y": []float64{1, 0.5, 0, 2}, "beyond_x": []float64{3, 6, 8}, "stairs_x": []float64{2.5, 5, 8}, "single_y": 1},
			set(set(set(set(euler, "smooth[1]", 0.5), "beyond.x[1]", 6), "stairs.x[0]", 2.5), "single[0]", 1)},
		{euler, testkit.Edits{"wait_time": 4}, set(euler, "wait time", 4)},
		{euler, testkit.Edits{"DT": 0.1}, dt(euler, 0.1)},
		{euler, testkit.Edits{"SEED": 7}, must(euler.WithSeed(7))},
		{byName(load("features.toml")), testkit.Edits{"wait_time": 4}, set(byName(load("features.toml")), "wait time", 4)},
		{rk4, testkit.Edits{"DT": 0.5, "wait_time": 2.2}, set(dt(rk4, 0.5), "wait time", 2.2)},
		{conveyors, testkit.Edits{"making_time": 3, "scrapping_fraction": 0.5}, set(set(conveyors, "making time", 3), "scrapping", 0.5)},
		{regions, testkit.Edits{"risk_south_old": 0.5, "farm_ration": 2, "initial_people_north_young": 7},
			set(set(set(regions, "risk[south,old]", 0.5), "farm.ration", 2), "people[north,young]", 7)},
	}
	var books [][]byte
	for i, c := range cases {
		books = append(books, testkit.Edit(t, write(t, c.from, Options{}), c.edits))
		if mismatch(t, testkit.Open(t, books[i]), c.want) == "" {
			t.Errorf("%v changes nothing, so it tests nothing", c.edits)
		}
	}
	eachEngine(t, books, func(t *testing.T, i int, data []byte) {
		saved := testkit.Open(t, data)
		m, err := recovered(data)
		if err != nil {
			t.Fatalf("%v: %v", cases[i].edits, err)
		}
		if got := mismatch(t, saved, cases[i].want) + mismatch(t, saved, m); got != "" {
			t.Errorf("%v: %s", cases[i].edits, got)
		}
		if rows := len(saved.Named(plainlayout.TableName)); m.Clock.Steps()+1 != rows || testkit.Errors(saved) != nil {
			t.Errorf("%v: %d steps are recovered from %d rows; errors: %q", cases[i].edits, m.Clock.Steps(), rows, testkit.Errors(saved))
		}
		if got, want := saved.Numbers("Baseline!B2:B9"), testkit.Open(t, books[i]).Numbers("Model!B6:B13"); math.Abs(got[7]-want[7]) > 1e-9 {
			t.Errorf("%v: the baseline is %v, and was %v", cases[i].edits, got, want)
		}
	})
}

type shows struct {
	edits testkit.Edits
	sheet string
	want  []string
}

func checkShown(t *testing.T, book []byte, cases []shows) {
	var books [][]byte
	for _, c := range cases {
		books = append(books, testkit.Edit(t, book, c.edits))
	}
	eachEngine(t, books, func(t *testing.T, i int, saved []byte) {
		text := testkit.Open(t, saved).Text(cases[i].sheet)
		for _, want := range cases[i].want {
			if !strings.Contains(text, want) {
				t.Errorf("case %d: %s lacks %q:\n%.300s", i, cases[i].sheet, want, text)
			}
		}
	})
}

func TestViewerFollowsItsCells(t *testing.T) {
	t.Parallel()
	pick := func(time any, name string) testkit.Edits {
		return testkit.Edits{"VIEW_TIME": time, "VIEW_VARIABLE": name}
	}
	const viewer = plainlayout.Viewer
	checkShown(t, write(t, clocked(load("features.toml"), func(c *draft.Clock) { c.Stop = 4.5 }), Options{}), []shows{
		{pick(2.25, "=sum"), viewer, []string{"=sum = its last value + DT * swing", "= -4 + 0.25 * 2 = -3.5", "Model!D7"}},
		{pick(2, "BASIN"), viewer, []string{"= 2 * 3.5 = 7, its initial value"}},
		{pick(2.3, "swing"), viewer, []string{"At time 2.25", "= -(-3.5) * 0.5 + DELAY("}},
		{pick(4, "smooth"), viewer, []string{"smooth = graph of TIME", "= graph(4) = 2.5"}},
		{pick(2, "spill"), viewer, []string{"never below 0 and taking no more than tank has", "Water over the rim", "MIN(3 + SIN(2), 10 / 0.25 + 0.5)"}},
		{pick(99, "wait_time"), viewer, []string{"does not have that time", "At time 4.5", "= 1.5 hours", "its cell, Setup!B15"}},
		{pick(3, "open!"), viewer, []string{"no variable of that name"}},
		{pick(3, "tank"), plainlayout.Variables, []string{"At 3", "9.00000E-12", "-1.35000E+18"}},
		{testkit.Edits{"wait_time": 9}, viewer, []string{"See Setup. Wait time must be a number from 0.5 to 5."}},
		{testkit.Edits{"DT": "x"}, viewer, []string{"DT must be a number above 0."}},
		{testkit.Edits{"STOPTIME": 3}, plainlayout.Setup, []string{"Order must stay 2"}},
		{testkit.Edits{"beyond_x": []float64{3, 9, 8}}, plainlayout.Setup, []string{"graph of beyond must be two numbers, and x must not fall", "x falls"}},
		{testkit.Edits{"N": -40}, plainlayout.Setup, []string{"a formula of the Model sheet fails"}},
	})
}

func paste(lines ...[]any) testkit.Edits {
	edits := testkit.Edits{}
	for i, line := range lines {
		for j, value := range line {
			edits[testkit.Address(plainlayout.Compare, 6+i, pasteCol+j)] = value
		}
	}
	return edits
}

func TestCompareSheet(t *testing.T) {
	t.Parallel()
	// The stock goes 8, 7, 6.125, 5.359375 and 4.689453125.
	m := must(parse("m", "format = 2\nname = 'm'\ntime = { start = 0, stop = 0.5, dt = 0.125 }\nconstants.k = 1\n"+
		"stocks.'warm water' = 8\nflows.'lost?' = { from = 'warm water', equation = 'k * warm_water' }"))
	const compare = plainlayout.Compare
	checkShown(t, write(t, m, Options{}), []shows{
		{paste([]any{"Hours", "Run 1: Warm_Water", "lost?"}, []any{0, 8, 8}, []any{0.13, 7, 7}, []any{0.38, 5.36, 5.359}, []any{"Final", 4.69}),
			compare, []string{"No differences. Values compared: 7."}},
		{paste([]any{"k", "Time", "warm water"}, []any{1, 0.25, 6.125}, []any{1, 0.375, 5.3597}, []any{2, 0.5, "NaN"}),
			compare, []string{"The first difference is in row 8, at warm water. Values that differ in all: 3."}},
		{paste([]any{"time", "warm water", "cold water"}, []any{0, 8, 1}, []any{0.06, 7.5, 1}, []any{9, 1, 1}),
			compare, []string{"Values that agree: 1. Not compared: 5,"}},
		{paste([]any{"time", 0, 0.125}, []any{"warm water", 8, 7}), compare, []string{"Nothing to compare"}},
	})

	slots := []int{m.Named("lost?").Slot, m.Named("k").Slot}
	books := map[string][]byte{}
	for want, pasted := range map[string]*Pasted{
		"No differences. Values compared: 3.": {Slots: slots, Times: []float64{0, 0.25}, Rows: [][]float64{{8, 1}, {6.13, math.NaN()}}},
		"in row 9, at lost?. Values that":     {Slots: slots, Times: []float64{0, 0.25}, Rows: [][]float64{{8, 1}, {6.2, 1}}},
		"Not compared: 2,":                    {Slots: slots, Times: []float64{0, 0.3}, Rows: [][]float64{{8, 1}, {6.2, 1}}},
	} {
		books[want] = write(t, m, Options{Pasted: pasted})
		if text := testkit.Open(t, books[want]).Text(compare); !strings.Contains(text, want) || testkit.Lint(books[want]) != nil {
			t.Errorf("want %q and no findings, got %q:\n%.600s", want, testkit.Lint(books[want]), text)
		}
	}
	testkit.Agree(t, books)
}

func TestCompareSheetTellsNamesApart(t *testing.T) {
	t.Parallel()
	names := []string{"q1_12", "q11_2", "q112", "a", "a?", "a*", "a~", "a q", `12" pipe`, "12 pipe", "b,c", "b, c"}
	source, header, first, second := "", []any{"time"}, []any{1}, []any{2}
	for i, name := range names {
		source += fmt.Sprintf("auxiliaries.'%s' = 'TIME + %d'\n", name, i)
		header, first, second = append(header, name), append(first, 1+i), append(second, 2+i)
	}
	const compare = plainlayout.Compare
	checkShown(t, write(t, must(parse("m", fmt.Sprintf(lone, 3, source))), Options{}), []shows{
		{paste(header, first, second), compare, []string{"No differences. Values compared: 24."}},
		{paste([]any{"time", "q11_2"}, []any{1, 1}, []any{2, 2}), compare, []string{"in row 7, at q11_2"}},
		{paste([]any{"time", " Q11  2", `"a?"`, `Run 1: "a*"`, "b , c"}, []any{1, 2, 5, 6, 11}, []any{2, 3, 6, 7, 12}),
			compare, []string{"No differences. Values compared: 8."}},
	})
}

func TestCompareSheetWithholdsItsVerdict(t *testing.T) {
	t.Parallel()
	m := must(parse("m", fmt.Sprintf(lone, 3, "constants.k = 1\nstocks.idle = 7\n"+
		"auxiliaries = { share = '0.001 * (1 + TIME)', trace = '1E-10 * TIME', large = '100 + TIME' }")))
	const compare, coarse, level = plainlayout.Compare, "marked in amber: 2.", "no change in a stock"
	checkShown(t, write(t, m, Options{}), []shows{
		{paste([]any{"time", "share"}, []any{0, 0}, []any{1, 0}), compare, []string{coarse}},
		{paste([]any{"time", "large", "trace"}, []any{1, 101, 0}, []any{2, 102, 0}), compare, []string{coarse}},
		{paste([]any{"time", "share", "trace"}, []any{0, 0.001, 0}, []any{1, 0.002, 1e-10}), compare, []string{"No differences"}},
		{paste([]any{"time", "k", "idle"}, []any{0, 1, 7}, []any{1, 1, 7}), compare, []string{level}},
		{paste([]any{"time", "large"}, []any{0, 100}), compare, []string{level}},
	})

	books := map[string][]byte{}
	for want, name := range map[string]string{coarse: "share", level: "idle"} {
		x := math.Floor(must(m.Begin()).Values[m.Named(name).Slot])
		pasted := &Pasted{Slots: []int{m.Named(name).Slot}, Times: []float64{0, 1}, Rows: [][]float64{{x}, {x}}}
		books[want] = write(t, m, Options{Pasted: pasted})
		if text := testkit.Open(t, books[want]).Text(compare); !strings.Contains(text, want) {
			t.Errorf("want %q, got:\n%.600s", want, text)
		}
	}
	testkit.Agree(t, books)
}

func TestCompareSheetJudgesAStockByItsChange(t *testing.T) {
	t.Parallel()
	m := must(parse("m", fmt.Sprintf(lone, 3, "stocks.P = 1e6\nflows.gain = { to = 'P', equation = 2 }\nauxiliaries.wave = 'TIME'")))
	checkShown(t, write(t, m, Options{}), []shows{
		{paste([]any{"time", "P"}, []any{0, 1e6}, []any{2, 1e6 + 4}), plainlayout.Compare, []string{"No differences"}},
		{paste([]any{"time", "P"}, []any{0, 1e6}, []any{2, 1e6 + 4.4}), plainlayout.Compare, []string{"No verdict", "amber: 1."}},
		{paste([]any{"time", "wave"}, []any{0, 0}, []any{2, 2}), plainlayout.Compare, []string{"No verdict: no change in a stock"}},
	})
}

func TestRecoveryRefusals(t *testing.T) {
	t.Parallel()
	book := write(t, load("features.toml"), Options{})
	for want, edits := range map[string]testkit.Edits{
		"use a newer lifesheet":            {plainlayout.FormatName: 7},
		"wait_time is empty or not a numb": {"wait_time": "soon"},
		"DT must be more than 0":           {"DT": 0},
		"beyond_x must rise":               {"beyond_x": []float64{3, 9, 8}},
		"undo the rows or columns":         {"STOPTIME": 3},
		"MODEL_FILE: features.toml":        {plainlayout.ModelFileName: "x"},
	} {
		if _, err := recovered(testkit.Edit(t, book, edits)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSetupRefusesANegativeStartOfANonNegativeStock(t *testing.T) {
	t.Parallel()
	checkShown(t, write(t, load("functions.stmx"), Options{}), []shows{
		{testkit.Edits{"initial_Shelf": -1}, plainlayout.Setup, []string{"Initial Shelf must be a number of at least 0."}},
	})
}

func TestLongModelFileComesBackWhole(t *testing.T) {
	t.Parallel()
	source := fmt.Sprintf(lone, 1, "\t# _x0041_ ↩\n\n#"+strings.Repeat("é <&> ", 7000)+"\n  constants.k = 1\n")
	eachEngine(t, [][]byte{write(t, must(parse("dir/m.toml", source)), Options{})}, func(t *testing.T, _ int, saved []byte) {
		if m, err := recovered(saved); err != nil || m.Source != source || m.Draft.File != "m.toml" {
			t.Errorf("%v; got %.200q", err, cmp.Or(m, &plain.Model{}).Source)
		}
	})
}

func TestSetupSaysWhenTheFormulasCannotFollow(t *testing.T) {
	t.Parallel()
	const fine, stages, atOnce = "All entries are valid.", "the smooth or delay in out has another number of stages", "shorter than half of DT"
	delays := load("delays.mdl")
	shortened := must(delays.With("wait", 2))
	pipeline := must(parse("m", fmt.Sprintf(lone, 8, "constants.wait = 1\nauxiliaries.late = 'DELAY(TIME, wait)'")))
	cases := []struct {
		from  *plain.Model
		edits testkit.Edits
		want  string
	}{
		{delays, testkit.Edits{"wait": 3, "rate": 2}, fine},
		{delays, testkit.Edits{"wait": 2.9}, stages},
		{delays, testkit.Edits{"DT": 3}, stages},
		{delays, testkit.Edits{"DT": 0.5}, "SAVEPER has another value"},
		{shortened, testkit.Edits{"wait": 2.5}, fine},
		{shortened, testkit.Edits{"wait": 6}, stages},
		{load("functions.stmx"), testkit.Edits{"bake_time": 2}, "the conveyor Oven has another number of slats"},
		{pipeline, testkit.Edits{"wait": 0.5}, fine},
		{pipeline, testkit.Edits{"wait": 0}, atOnce},
		{pipeline, testkit.Edits{"DT": 4}, atOnce},
		{must(pipeline.With("wait", 0)), testkit.Edits{"wait": 3}, fine},
	}
	var books [][]byte
	for _, c := range cases {
		books = append(books, testkit.Edit(t, write(t, c.from, Options{}), c.edits))
	}
	eachEngine(t, books, func(t *testing.T, i int, data []byte) {
		c, saved, m := cases[i], testkit.Open(t, data), must(recovered(data))
		if got := saved.Cell("Setup!A3").String(); !strings.Contains(got, c.want) {
			t.Errorf("case %d: Setup says %q, want %q", i, got, c.want)
		}
		if got := cmp.Or(m.Outgrown(), fine); !strings.Contains(got, c.want) {
			t.Errorf("case %d: the recovered model says %q, want %q", i, got, c.want)
		}
		if got := mismatch(t, saved, must(m.WithClock(m.Clock))); c.want == fine && got != "" {
			t.Errorf("case %d: %s", i, got)
		}
	})
}
