package builtin_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/board/rule"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/request"
)

func TestEveryFileIsListedUnderItsName(t *testing.T) {
	if files, err := filepath.Glob("*.toml"); err != nil || len(files) != len(builtin.Names())+len(builtin.PlainNames()) {
		t.Errorf("the files are %v and the names %v", files, builtin.Names())
	}
	for _, name := range builtin.Names() {
		text, _ := builtin.Text(strings.ToUpper(name))
		if m, err := toml.ParseBoard(name, text); err != nil || m.Name != name || m.About == "" {
			t.Errorf("%s: want a described model of that name; the error is %v", name, err)
		}
	}
	if _, ok := builtin.Text("life.toml"); ok {
		t.Error("a file's name was taken for a model's")
	}
}

func TestForRuleHoldsTheRule(t *testing.T) {
	for _, name := range []string{"B3/S23", "B/S", "B012345678/S012345678", "B13/S012V", "B2/S/C3", "B24/S04/C5V", "B2/S345/C256"} {
		want, err := rule.Parse(name)
		if err != nil {
			t.Fatal(err)
		}
		m, err := toml.ParseBoard(name, builtin.ForRule(want))
		if err != nil {
			t.Fatal(err)
		}
		if got := request.RuleOf(m); got == nil || *got != want || len(m.Vars[m.StartStock].States) != want.States {
			t.Errorf("the model of %s holds %v", name, got)
		}
	}
}

func TestEverySentenceIsSaidOfSomeCell(t *testing.T) {
	for _, name := range builtin.Names() {
		s, _, err := request.Request{Model: name, Random: new(0.3), Rows: 30, Cols: 30}.Build(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		said := map[int]bool{}
		err = s.Each(t.Context(), func(r *sim.Run) error {
			for i := range s.Size.Cells() {
				said[r.EnvAt(s.Size.Cell(i)).Sentence()] = true
			}
			return nil
		})
		own := strings.Count(s.Model.Source, "[sentences.") // any after these is a fallback
		if err != nil || said[-1] || said[own] || len(said) != own {
			t.Errorf("%s has %d sentences and said %v; the error is %v", name, own, said, err)
		}
	}
}

// The first workbook opens on B4 at generation 0, and runs for 40.
func TestTheDefaultStartChangesB4AndNeverRepeats(t *testing.T) {
	s, _, err := request.Request{}.Build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	const b4 = 13
	var boards [][100]float64
	seen := map[[100]float64]bool{}
	err = s.Each(t.Context(), func(r *sim.Run) error {
		field, err := r.Field(s.Model.StartStock)
		boards, seen[[100]float64(field)] = append(boards, [100]float64(field)), true
		return err
	})
	if err != nil || boards[0][b4] == boards[1][b4] || len(seen) != 41 {
		t.Errorf("B4 goes from %v to %v, and %d of 41 boards differ; the error is %v", boards[0][b4], boards[1][b4], len(seen), err)
	}
}
