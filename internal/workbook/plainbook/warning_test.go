package plainbook

import (
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

func TestWarnsOfWhatTheEnginesChange(t *testing.T) {
	t.Parallel()
	cases := []struct{ model, want string }{
		{"tie-fill.toml", "fill is 1 but may become 0"},
		{"tie-empty.toml", "open is 1 but may become 0"},
		{"tie-discrete-graph.toml", "band is 2 but may become 3"},
		{"underflow.toml", "risk is 1 but may become an error"},
		{"pendulum.toml", "as a chaotic one does"},
		{"sir", ""},
	}
	var books [][]byte
	for _, c := range cases {
		warning := ""
		book := write(t, load(c.model), Options{Warn: func(text message.Text) { warning += text.String() }})
		about := testkit.Open(t, book).Text(plainlayout.About)
		if !strings.Contains(warning, c.want) || !strings.Contains(about, c.want) {
			t.Errorf("%s: the warning is %q; want %q in it and on About", c.model, warning, c.want)
		}
		if c.want == "" && (warning != "" || strings.Contains(about, "Warning")) {
			t.Errorf("%s: a false alarm: %q", c.model, warning)
		}
		books = append(books, book)
	}
	mismatches := make([][]string, len(cases))
	for _, engine := range testkit.Engines {
		for i, saved := range engine.Recalc(t, books...) {
			if got := mismatch(t, testkit.Open(t, saved), load(cases[i].model)); got != "" {
				mismatches[i] = append(mismatches[i], engine.Name+": "+got)
			}
		}
	}
	for i, c := range cases {
		if (c.want == "") != (mismatches[i] == nil) {
			t.Errorf("%s: the warning is %q, and the engines change %q", c.model, c.want, mismatches[i])
		}
	}
}
