package plainlayout_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/testkit"
	"github.com/lifesheet/lifesheet/internal/workbook/plainbook"
)

func TestFileRows(t *testing.T) {
	full := strings.Repeat("é", 8000)
	for source, want := range map[string][]string{
		"a\r\n\r\nb\n\n": {"a", "", "b"},
		full:             {full},
		full + "x\ny":    {full + "↩", "x", "y"},
		"a↩\nb":          {"a↩↩", "", "b"},
	} {
		if got := plainlayout.FileRows(source); !slices.Equal(got, want) {
			t.Errorf("%.20q: got %.20q, want %.20q", source, got, want)
		}
	}
}

func TestRecoverTakesTheNumbersOnSetup(t *testing.T) {
	exported, _ := layOutTank(t, "continuous")
	var data bytes.Buffer
	if err := plainbook.Write(t.Context(), &data, exported, plainbook.Options{}); err != nil {
		t.Fatal(err)
	}
	for want, edits := range map[string]testkit.Edits{
		"rate [0.75], y [3 9 0], stop 8":                              {"Setup!B13": 0.75, "Setup!C23": 9, "Setup!B6": 2},
		"Setup!B13: drain_rate is empty or not a number; type one in": {"Setup!B13": "half"},
		"the values of effect_x must rise":                            {"Setup!B23": 30},
	} {
		f, err := input.Read("tank.xlsx", bytes.NewReader(testkit.Edit(t, data.Bytes(), edits)))
		if err != nil {
			t.Fatal(err)
		}
		book, err := f.Workbook()
		if err != nil {
			t.Fatal(err)
		}
		m, err := plainlayout.Recover(book)
		got := fmt.Sprint(err)
		if err == nil {
			graph := m.Details[plainlayout.New(m).Graphs[0].Slot].Graph
			got = fmt.Sprintf("rate %v, y %v, stop %g", m.Named("drain rate").Values, graph.Y, m.Clock.Stop)
		}
		check(t, fmt.Sprint(edits), got, want)
	}
}
