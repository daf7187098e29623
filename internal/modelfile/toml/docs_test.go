package toml_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
)

func TestTheBoardManual(t *testing.T) {
	checkManual(t, "model-files.md", head, automaton.Functions(),
		"", "board.", "start.", "constants.a.", "tables.a.", "draws.a.", "stocks.a.", "auxiliaries.a.", "flows.a.",
		"measures.a.", "sentences.a.", "checks.a.", "stocks.a.initial = 0\nstocks.a.states.b = 0\nstocks.a.states.c.")
}

func TestThePlainManual(t *testing.T) {
	checkManual(t, "plain-models.md", "format = 2\ntime.stop = 1\n", function.Names(draft.Lifesheet),
		"", "time.", "constants.a.", "graphs.a.", "stocks.a.", "auxiliaries.a.", "flows.a.", "flows.a.graph.")
}

// checkManual runs a page's examples, and looks in it for some words and the keys of some tables.
func checkManual(t *testing.T, name, head string, words []string, tables ...string) {
	data, err := os.ReadFile("../../../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	page := string(data)
	examples := regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllStringSubmatch(page, -1)
	if len(examples) == 0 {
		t.Fatal("the page has no examples")
	}
	for _, example := range examples {
		board, m, err := build(name, example[1])
		if m != nil {
			_, err = m.At(t.Context(), m.Clock.Stop)
		} else if board != nil {
			s := sim.Setup{Model: board, Size: board.Size, Edges: board.Edges, Generations: 10}
			err = s.Each(t.Context(), func(r *sim.Run) error {
				_, err := r.Measures()
				return err
			})
		}
		if err != nil {
			t.Error(err)
		}
	}
	// The message for an unknown key lists those that the page must have.
	for _, table := range tables {
		_, err := toml.Parse("m", head+table+"qqqqqqqqqqqq = 1", nil)
		if err == nil || !strings.Contains(err.Error(), "; use ") {
			t.Fatalf("%s: got %v", table, err)
		}
		_, keys, _ := strings.Cut(err.Error(), "; use ")
		words = append(words, strings.Split(strings.ReplaceAll(keys, " or ", ", "), ", ")...)
	}
	for _, word := range words {
		if !regexp.MustCompile("[`.]" + word + "[`.(]").MatchString(page) {
			t.Errorf("the page does not describe %s", word)
		}
	}
}
