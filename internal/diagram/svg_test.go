package diagram

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// texts gives what each symbol of an SVG shows, by its variable and cell.
func texts(t *testing.T, svg string) map[string]string {
	t.Helper()
	var picture struct {
		Symbols []struct {
			Variable string   `xml:"data-variable,attr"`
			Cell     string   `xml:"data-cell,attr"`
			Texts    []string `xml:"text"`
		} `xml:"g>g"`
	}
	if err := xml.Unmarshal([]byte(svg), &picture); err != nil || strings.Contains(svg, "style") {
		t.Fatalf("%v in\n%s", err, svg)
	}
	shown := map[string]string{}
	for _, s := range picture.Symbols {
		shown[strings.TrimSpace(s.Variable+" "+s.Cell)] = strings.Join(s.Texts, "|")
	}
	return shown
}

func TestCellShowsItsStep(t *testing.T) {
	constants := map[string]string{"BIRTH#": "3|BIRTH#", "NEIGHBOR_MIN": "2|NEIGHBOR_MIN", "NEIGHBOR_MAX": "3|NEIGHBOR_MAX"}
	for cell, want := range map[grid.Cell]map[string]string{
		{Row: 1, Col: 3}: {
			"alive B4": "0 → 1|B4", "crowd": "3|crowd", "change": "+1|change", "alive A3": "1|A3", "alive A4": "0|A4", "alive A5": "0|A5",
			"alive B3": "0|B3", "alive B5": "0|B5", "alive C3": "0|C3", "alive C4": "1|C4", "alive C5": "1|C5",
		},
		{Row: 0, Col: 2}: {
			"alive A3": "1 → 0|A3", "crowd": "0|crowd", "change": "-1|change", "alive": "0|outside",
			"alive A2": "0|A2", "alive A4": "0|A4", "alive B2": "0|B2", "alive B3": "0|B3", "alive B4": "0|B4",
		},
	} {
		m := parse(t, ownModels(t)["life"]).Board
		start := make([]float64, m.Size.Cells())
		for _, seed := range m.StartCells {
			start[m.Size.Index(seed.Cell)] = seed.Value
		}
		setup := &sim.Setup{Model: m, Size: m.Size, Edges: m.Edges, Start: map[int][]float64{m.StartStock: start}}
		run, _ := setup.Begin()
		d := OfBoard(setup.Model)
		values, err := d.AtCell(run, cell)
		for name, text := range constants {
			want[name] = text
		}
		if diff := cmp.Diff(want, texts(t, d.SVG(values))); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}

func TestPlainModelShowsItsValuesAndItsNamesAsText(t *testing.T) {
	written := parse(t, bathtub).Plain
	const name = `<script>"&`
	written.Title, written.Defs = "</title>", append(written.Defs, &draft.Def{Name: name, Kind: system.Auxiliary, Eq: draft.Equation{Tree: expr.Num(-7)}})
	for _, element := range []string{"a", "b"} {
		written.Defs = append(written.Defs, &draft.Def{Name: "size[" + element + "]", Array: "size", Kind: system.Auxiliary, Eq: draft.Equation{Tree: expr.Num(float64(element[0]))}})
	}
	m := build(t, written)
	run, _ := m.At(t.Context(), 2)
	d := OfPlain(m)
	want := map[string]string{
		"water": "4.5|water", "drain": "1.125|drain", "spare": "1|spare", name: "-7|" + name, "size": "97|size[a]",
		"a_very_long_name_for_the_opening": "0.25|a_very_long_name_|for_the_opening",
	}
	if diff := cmp.Diff(want, texts(t, d.SVG(d.AtStep(run)))); diff != "" {
		t.Error(diff)
	}
}

func TestValuesAreShort(t *testing.T) {
	for x, want := range map[float64]string{
		0: "0", 1000: "1000", 999.96: "1000", 12345.6: "12346", 9999999: "9999999", 1e7: "1E7", -1.2345e12: "-1.23E12", 9.996e8: "1E9",
		0.12345: "0.1235", 2.0 / 3: "0.6667", 0.001: "0.001", 0.00012345: "0.000123", 1e-5: "1E-5", 1e-17: "0",
	} {
		if got := (&Symbol{Kind: Auxiliary}).Text(Value{Now: x}); got != want {
			t.Errorf("%v is shown as %s, want %s", x, got, want)
		}
	}
	if got := (&Symbol{Kind: Constant}).Text(Value{Now: 6.674e-11}); got != "6.67E-11" {
		t.Errorf("a small constant is shown as %s", got)
	}
}

func BenchmarkFillIn(b *testing.B) {
	m := build(b, parse(b, ownModels(b)["inventory"]).Plain)
	run, _ := m.Begin()
	d := OfPlain(m)
	for b.Loop() {
		d.SVG(d.AtStep(run))
	}
}
