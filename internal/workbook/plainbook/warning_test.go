package plainbook

import (
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

func TestWarnsOfWhatTheEnginesChange(t *testing.T) {
	t.Parallel()
	tenths := func(text string) *plain.Model {
		return must(parse("m", "format = 2\ntime = { stop = 3, dt = 0.1 }\n"+text))
	}
	cases := []struct {
		model *plain.Model
		want  string
	}{
		{tenths("stocks.Jug = 0\nflows.pour = { to = 'Jug', equation = 'IF Jug < 0.8 THEN 1 ELSE 0' }"), "pour is 1 but may become 0"},
		{tenths("stocks.Jug = 1\nflows.sip = { from = 'Jug', equation = 'IF Jug > 0 THEN 1 ELSE 0' }"), "sip is 1 but may become 0"},
		{tenths("auxiliaries.gear = { equation = '3 * TIME', graph = { x = [0, 0.9], y = [1, 2], kind = 'discrete' } }"), "gear is 1 but may become 2"},
		{tenths("auxiliaries.safe = '1 - 0.5 ^ (1000 * TIME)'"), "safe is 1 but may become an error"},
		{load("pendulum.toml"), "as a chaotic one does"},
		{load("sir"), ""},
	}
	var books [][]byte
	for _, c := range cases {
		warning := ""
		book := write(t, c.model, Options{Warn: func(text message.Text) { warning += text.String() }})
		about := testkit.Open(t, book).Text(plainlayout.About)
		if !strings.Contains(warning, c.want) || !strings.Contains(about, c.want) {
			t.Errorf("%s: the warning is %q; want %q in it and on About", c.model.Variables()[0].Name, warning, c.want)
		}
		if c.want == "" && (warning != "" || strings.Contains(about, "Warning")) {
			t.Errorf("%s: a false alarm: %q", c.model.Variables()[0].Name, warning)
		}
		books = append(books, book)
	}
	mismatches := make([][]string, len(cases))
	for _, engine := range testkit.Engines {
		for i, saved := range engine.Recalc(t, books...) {
			if got := mismatch(t, testkit.Open(t, saved), cases[i].model); got != "" {
				mismatches[i] = append(mismatches[i], engine.Name+": "+got)
			}
		}
	}
	for i, c := range cases {
		if (c.want == "") != (mismatches[i] == nil) {
			t.Errorf("%s: the warning is %q, and the engines change %q", c.model.Variables()[0].Name, c.want, mismatches[i])
		}
	}
}
