package plainbook

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/analysis/loops"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

// wakes rests while push is 0. One loop acts only if on is 1, and the root
// fails with one input moved only if margin is small.
const wakes = `constants = { push = 0, on = 0, margin = 99 }
stocks.x = 4
auxiliaries.same = 'x'
auxiliaries.root = 'SQRT(margin + same - x) + TIME'
auxiliaries.late = { equation = 'DELAY(x, 2) + SMTH1(x, 3)', graph = { x = [0, 8, 40], y = [0, 4, 9] } }
flows.fill = { to = 'x', equation = 'push + on * x / 2 + 0 * root' }
flows.drain = { from = 'x', equation = '(late - 4) / 5' }`

// sharesMismatch holds a saved Loops sheet, which was exported from one model, to the run of another.
func sharesMismatch(t *testing.T, saved *testkit.Book, from, now *plain.Model) string {
	exported, want := must(loops.Find(t.Context(), from, nil)), must(loops.Find(t.Context(), now, nil))
	names := map[string]string{} // by key
	rows := saved.Named(plainlayout.LoopShares)
	if len(rows) != from.Clock.Steps() || len(rows[0]) != len(want.Loops) {
		return fmt.Sprintf("there are %d rows of %d shares", len(rows), len(rows[0]))
	}
	for col, name := range saved.Named(plainlayout.LoopNames)[0] {
		column := exported.Loops[slices.IndexFunc(exported.Loops, func(l *loops.Loop) bool { return l.Name == name.Text })]
		names[column.Key] = column.Name
		l := want.Loops[slices.IndexFunc(want.Loops, func(l *loops.Loop) bool { return l.Key == column.Key })]
		for step, row := range rows {
			if c := row[col]; c.Kind != testkit.Number || math.Abs(c.Number-l.Shares[step]) > 1e-5 {
				return fmt.Sprintf("%s is %s, and the run has %v", c.Address, c.Value, l.Shares[step])
			}
		}
	}
	for step := range rows {
		name := "none"
		phases := want.Groups[0].Phases
		if p := phases[slices.IndexFunc(phases, func(p loops.Phase) bool { return want.Times[step] < p.To })]; p.Leader != nil {
			name = names[p.Leader.Key]
		} else if want.Groups[0].Unscored[step] {
			name = failed
		}
		if c := saved.Cell(on(plainlayout.Loops, at(sharesRow+step, leaderCol).String())); c.Text != name {
			return fmt.Sprintf("%s is %s, and the run has %s", c.Address, c.Value, name)
		}
	}
	return ""
}

func TestLoopsFollowEdits(t *testing.T) {
	t.Parallel()
	sir, resting := load("sir"), must(parse("m", fmt.Sprintf(lone, 12, wakes)))
	settling := must(parse("m", fmt.Sprintf(lone, 90, "constants.k = 0.1\nstocks.x = 1\n"+
		"flows.fill = { to = 'x', equation = '9 - x / 2' }\nflows.drain = { from = 'x', equation = 'k * x' }")))
	inventory, herd := load("inventory"), clocked(load("population"), func(c *draft.Clock) { c.Stop = 100 })
	// The loop pauses at time 3, and changes its sign after it if k is below 0.
	pausing := must(parse("m", fmt.Sprintf(lone, 8, "constants.k = 1\nstocks.x = 1\n"+
		"flows.f = { to = 'x', equation = 'IF TIME < 3 THEN x / 2 ELSE IF TIME < 3.1 THEN 1 ELSE k * x / 2' }")))
	chain := must(parse("m", fmt.Sprintf(lone, 20, "constants.k = 5\nstocks = { a = 100, b = { initial = 0, non_negative = true } }\n"+
		"flows.move = { from = 'a', to = 'b', equation = 'a / k' }\nflows.leave = { from = 'b', equation = 'b / 2' }")))
	set := func(m *plain.Model, inputs map[string]float64) *plain.Model {
		return must(m.Changed(plain.Changes{Inputs: inputs}))
	}
	cases := []struct {
		from  *plain.Model
		edits testkit.Edits
		want  *plain.Model
		says  string
	}{
		{sir, testkit.Edits{"VIEW_TIME": 60}, sir, "The picked time is 60. From time 20.25 to 60, B1 leads, and is balancing."},
		{sir, testkit.Edits{"contacts": 4}, must(sir.With("contacts", 4)),
			"The picked time is 0. From time 0 to 23.5, R1 leads"},
		{sir, testkit.Edits{"DT": 0.125}, clocked(sir, func(c *draft.Clock) { c.DT = 0.125 }), "to 30, B1 leads"},
		{resting, testkit.Edits{"push": 0}, resting, "From time 0 to 12, no loop acts."},
		{resting, testkit.Edits{"push": 1, "on": 1}, set(resting, map[string]float64{"push": 1, "on": 1}),
			"U1 leads, and is reinforcing"},
		{resting, testkit.Edits{"push": 1, "margin": 0.5}, set(resting, map[string]float64{"push": 1, "margin": 0.5}),
			loops.NoScores},
		{settling, testkit.Edits{"k": 0.2}, must(settling.With("k", 0.2)), "to 90, no loop acts."},
		{inventory, testkit.Edits{"awareness": 0}, inventory, "From time 8.75 to 60, B1 leads"},
		{inventory, testkit.Edits{"awareness": 1}, must(inventory.With("awareness", 1)), "From time 9 to 60, B1 leads"},
		{herd, testkit.Edits{"capacity": 1000}, herd, "From time 41.25 to 79, B1 leads"},
		{pausing, testkit.Edits{"k": -1}, must(pausing.With("k", -1)), "to 8, R1 leads, and is balancing"},
		{chain, testkit.Edits{"k": 4}, must(chain.With("k", 4)), "From time 0 to 20, B"},
	}
	var books [][]byte
	for _, c := range cases {
		books = append(books, testkit.Edit(t, write(t, c.from, Options{}), c.edits))
	}
	eachEngine(t, books, func(t *testing.T, i int, data []byte) {
		c, saved := cases[i], testkit.Open(t, data)
		if got := sharesMismatch(t, saved, c.from, c.want); got != "" || testkit.Errors(saved) != nil {
			t.Errorf("%v: %s; errors: %q", c.edits, got, testkit.Errors(saved))
		}
		if text := saved.Text(plainlayout.Loops); !strings.Contains(text, c.says) {
			t.Errorf("%v: want %q in\n%.500s", c.edits, c.says, text)
		}
	})
}

func TestLoopsTakeNewNamesAndOutlastAFailedRun(t *testing.T) {
	t.Parallel()
	book := write(t, load("bass"), Options{})
	renamed := testkit.Edit(t, book, testkit.Edits{"Loops!F11": "Word of mouth"})
	eachEngine(t, [][]byte{renamed, testkit.Edit(t, book, testkit.Edits{"market": 0})}, func(t *testing.T, i int, data []byte) {
		text := testkit.Open(t, data).Text(plainlayout.Loops)
		want := []string{"0 to 9.625, Word of mouth leads", loops.NoScores}[i]
		if !strings.Contains(text, want) || strings.Contains(text, "#") {
			t.Errorf("want %q and no error in\n%.500s", want, text)
		}
	})
}

// LibreOffice uses threads only for a long column. See gapCol.
func TestLoopsOfALongRunRecalculate(t *testing.T) {
	t.Parallel()
	const goal = "stocks.x = 0\nauxiliaries.gap = '100 - x'\nflows.f = { to = 'x', equation = 'gap / 40' }"
	testkit.Agree(t, map[string][]byte{"goal": write(t, must(parse("m", fmt.Sprintf(lone, 160, goal))), Options{})})
}

func TestLoopsOfALargeModelAreFrozen(t *testing.T) {
	t.Parallel()
	text := ""
	for i := range 6 {
		text += fmt.Sprintf("stocks.s%d = %[1]d\n", i)
		text += fmt.Sprintf("flows.f%d = { to = 's%[1]d', equation = 'SIN(s0 + s1 + s2 + s3 + s4 + s%[1]d * s5) / 9' }\n", i)
	}
	resting := must(parse("m", fmt.Sprintf(lone, 12, wakes)))
	unscored := must(resting.Changed(plain.Changes{Inputs: map[string]float64{"push": 1, "margin": 0.5}}))
	books := map[string][]byte{
		"frozen":   write(t, must(parse("m", fmt.Sprintf(lone, 40, text))), Options{Time: new(20.0)}),
		"unscored": write(t, unscored, Options{}),
		"taken": write(t, must(parse("m", fmt.Sprintf(lone, 1,
			"constants.loop_names = 2\nstocks.x = 1\nflows.f = { to = 'x', equation = 'x * loop_names' }"))), Options{}),
	}
	for name, data := range books {
		saved := testkit.Open(t, data)
		saysSo := strings.HasPrefix(saved.Cell("Loops!A2").Text, "Not live")
		isLive := saved.Named(plainlayout.LoopShares)[0][0].Formula != ""
		if saysSo != (name == "frozen") || saysSo == isLive || testkit.Lint(data) != nil {
			t.Errorf("%s: %s %q", name, saved.Cell("Loops!A2").Text, testkit.Lint(data))
		}
	}
	testkit.Agree(t, books)
}

func TestLoopsOfAConveyorRecalculate(t *testing.T) {
	t.Parallel()
	const belt = `<xmile version="1.0" xmlns="http://docs.oasis-open.org/xmile/ns/XMILE/v1.0"><header><name>m</name></header>
<sim_specs method="RK4"><start>0</start><stop>8</stop><dt>0.5</dt></sim_specs><model><variables>
<stock name="belt"><eqn>10</eqn><inflow>load</inflow><outflow>exit</outflow><outflow>spill</outflow><conveyor><len>%s</len></conveyor></stock>
<flow name="load"><eqn>(50 - belt) / 4</eqn></flow><flow name="exit"/><flow name="spill"><eqn>0.2</eqn><leak/></flow>
</variables></model></xmile>`
	books := map[string][]byte{}
	for name, transit := range map[string]string{"fixed": "3", "changing": "DELAY(1 + belt / 10, 1)"} {
		m := must(plain.Build(must(modelfile.ReadPlain("m", fmt.Sprintf(belt, transit), nil, false))))
		books[name] = write(t, m, Options{})
		if testkit.Open(t, books[name]).Named(plainlayout.LoopShares)[0][0].Formula == "" {
			t.Errorf("%s: the sheet is not live", name)
		}
	}
	testkit.Agree(t, books)
}

func TestLoopsThatAnEditMayWakeHaveColors(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]int{"sir": 3, "inventory": 5} {
		book := write(t, load(name), Options{})
		archive := must(zip.NewReader(bytes.NewReader(book), int64(len(book))))
		var shares string
		for _, path := range must(fs.Glob(archive, "xl/charts/*.xml")) {
			if text := string(must(fs.ReadFile(archive, path))); strings.Contains(text, "Loops!$F$11") {
				shares = text
			}
		}
		for i, color := range palette.Loops {
			if strings.Contains(shares, color) != (i < want) || slices.Contains(palette.Variables[:], color) {
				t.Errorf("%s: color %d is wrong; want the first %d, and none of a stock's", name, i, want)
			}
		}
	}
}
