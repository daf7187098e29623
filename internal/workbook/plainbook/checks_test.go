package plainbook

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

func TestRunWarningFollowsEdits(t *testing.T) {
	t.Parallel()
	const swings, against = "DT may be too large: x swings", "x moves against its own flows"
	book := func(method, inflow string) []byte {
		const text = "format = 2\ntime = { stop = 60, method = %q }\nconstants.k = 0.2\nstocks = { x = 1, v = 0 }\n" +
			"flows.f = { to = 'x', equation = %q }\nflows.pull = { to = 'v', equation = '-x / 1000' }"
		return write(t, must(parse("m", fmt.Sprintf(text, method, inflow))), Options{})
	}
	decay := book("euler", "-k * x")
	cases := []struct {
		book  []byte
		edits testkit.Edits
		want  string
	}{
		{decay, testkit.Edits{"k": 1.2}, ""},
		{decay, testkit.Edits{"k": 1.9}, swings},
		{decay, testkit.Edits{"DT": 12}, swings},
		{decay, testkit.Edits{"k": 1000}, swings}, // too large to square
		{decay, testkit.Edits{"k": -2}, ""},
		{book("euler", "1 / k"), testkit.Edits{"k": 0}, failureWarning},
		{book("euler", "-10 * k * x"), testkit.Edits{"k": 0.2}, swings},
		{book("euler", "-10 * k * x"), testkit.Edits{"k": 0.02}, ""},
		{book("euler", "SMTH1(STEP(1, 2), 10 * k)"), testkit.Edits{"k": 0.045}, "swings"},
		{book("euler", "2000 * k * v"), testkit.Edits{"k": 0.2}, explosionWarning},
		{book("euler", "2000 * k * v"), testkit.Edits{"DT": 0.1}, ""},
		{book("rk4", "-k * x"), testkit.Edits{"k": 2.5}, ""},
		{book("rk4", "-k * x"), testkit.Edits{"k": 3}, against},
		{book("rk4", "1000 * k * v"), testkit.Edits{"k": 1}, ""},
		{book("euler", "k * (PULSE(5, 2, 2) - PULSE(5, 3, 2))"), testkit.Edits{"k": 3}, ""},
		{book("euler", "NORMAL(0, 1) - k * x"), testkit.Edits{"k": 1, "SEED": 5}, ""},
	}
	var books [][]byte
	for _, c := range cases {
		books = append(books, testkit.Edit(t, c.book, c.edits))
	}
	eachEngine(t, books, func(t *testing.T, i int, data []byte) {
		c, saved := cases[i], testkit.Open(t, data)
		warning := saved.Named(plainlayout.RunWarning)[0][0].Text
		if !strings.Contains(warning, c.want) || c.want == "" && warning != "" {
			t.Errorf("case %d: got %q, want %q", i, warning, c.want)
		}
		for _, cell := range []string{"Viewer!A2", "Setup!A3"} {
			if text := saved.Cell(cell).Text; !strings.Contains(text, warning) {
				t.Errorf("case %d: %s says %q", i, cell, text)
			}
		}
	})
}

func TestChecksSheetOfAFaultyModel(t *testing.T) {
	t.Parallel()
	const text = "format = 2\ntime = { stop = 30, units = 'days' }\nconstants.spare = 1\nconstants.lag = { value = 0.4, units = 'days' }\n" +
		"stocks.x = { initial = 1, units = 'kg' }\nflows.f = { from = 'x', equation = 'x / lag' }\nauxiliaries.y = 'x + lag'"
	data := write(t, must(parse("m", text)), Options{})
	got := testkit.Open(t, data).Text(plainlayout.Checks)
	for _, want := range []string{
		"Of the exported run: 2 errors, 1 piece of advice", "y, line 7: x is in kg and lag is in days", "DT 1 is too large",
		"no equation reads spare", "Not checked until the errors are mended",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
	testkit.Agree(t, map[string][]byte{"faulty": data})
	if faults := testkit.Lint(data); faults != nil {
		t.Error(faults)
	}
}
