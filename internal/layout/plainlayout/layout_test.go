package plainlayout_test

import (
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/modelfile/vensim"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// On the Model sheet, A is the time, B to F are the variables in this order, and G is the step.
const tank = `format = 2
name = "tank"
time = { stop = 2, dt = 0.5 }
[constants]
"drain rate" = 0.5
T1 = 1
[stocks]
water = 64
[flows]
fill = { to = "water", equation = "T1 * effect" }
drain = { from = "water", equation = "drain_rate * water" }
[auxiliaries]
effect = { equation = "water", graph = { x = [0, 10, 20], y = [3, 2, 0], kind = "KIND" } }
before = "PREVIOUS(water, 7)"
`

func build(t *testing.T, d *draft.Draft, err error) (*plain.Model, *plainlayout.Layout) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	m, err := plain.Build(d)
	if err != nil {
		t.Fatal(err)
	}
	return m, plainlayout.New(m)
}

func layOutTank(t *testing.T, graphKind string) (*plain.Model, *plainlayout.Layout) {
	t.Helper()
	file, err := toml.Parse("tank.toml", strings.Replace(tank, "KIND", graphKind, 1), nil)
	return build(t, file.Plain, err)
}

func check(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\ngot  %s\nwant %s", what, got, want)
	}
}

// Saved workbooks are read back by these places, so a change to the Model sheet's needs a new Format.
func TestPlaces(t *testing.T) {
	m, l := layOutTank(t, "continuous")
	for name, want := range map[string]string{
		"water":      "Model!B8",
		"drain":      "Model!D8",
		"before":     "Model!F8",
		"drain rate": "Setup!B13",
		"T1":         "Setup!B14",
	} {
		check(t, name+" at step 2", l.Address(m.Named(name).Slot, 2), want)
	}
	water := m.Named("water").Slot
	check(t, "DT", l.Address(plain.DT, 0), "Setup!B6")
	check(t, "the initial water", l.Address(m.Details[water].Input, 0), "Setup!B17")
	check(t, "the graph", l.Address(l.Graphs[0].Slot, 0), "Setup!B22:C24")
	check(t, "the series", l.Series(water).String(), "B6:B10")
	check(t, "the table", l.Table().String(), "A6:G10")
}

func TestFormulas(t *testing.T) {
	m, l := layOutTank(t, "continuous")
	for _, c := range []struct {
		name string
		step int
		want string
	}{
		{"water", 0, "initial_water"},
		{"water", 2, "B7+DT*(C7-D7)"},
		{"fill", 2, "T1_*E8"},
		{"drain", 0, "drain_rate*B6"},
		{"before", 0, "7"},
		{"before", 2, "B7"},
		{"T1", 2, ""},
	} {
		check(t, c.name, l.Formula(m.Named(c.name).Slot, c.step), c.want)
	}
	check(t, "the step", l.Formula(plain.Step, 2), "ROW()-ROW($A$5)-1")
	check(t, "drain on another sheet", l.AtStart(m.Named("drain").Eq), "drain_rate*Model!B6")
}

func TestFormulasOfGraphs(t *testing.T) {
	const (
		firstY  = "IF(B7<INDEX(effect_x,1),INDEX(effect_y,1)"
		reached = ",LOOKUP(B7,effect_x,effect_y)"
		onward  = "+(B7-LOOKUP(B7,effect_x))*LOOKUP(B7,effect_x,effect_slope)"
		back    = "+(B7-INDEX(effect_x,1))*INDEX(effect_slope,1)"
	)
	for kind, want := range map[string]string{
		"discrete":    firstY + reached + ")",
		"continuous":  firstY + reached + onward + ")",
		"extrapolate": firstY + back + reached + onward + ")",
	} {
		m, l := layOutTank(t, kind)
		check(t, kind, l.Formula(m.Named("effect").Slot, 1), want)
	}
}

func TestArrayIsATable(t *testing.T) {
	d, err := vensim.Read("risk.mdl", `{UTF-8}
place: north, south ~~|
age: young, grown, old ~~|
risk[place, age] = 1, 2, 3; 4, 5, 6; ~~|
INITIAL TIME = 0 ~~| FINAL TIME = 1 ~~| TIME STEP = 1 ~~| SAVEPER = 1 ~~|
`, nil)
	m, l := build(t, d, err)
	b := l.Blocks[len(l.Blocks)-1]
	check(t, "the rows", strings.Join(b.Down, " "), "north south")
	check(t, "the columns", strings.Join(b.Across, " "), "young grown old")
	slot := m.Named("risk[south,old]").Slot
	if at := l.Input(slot); at.Row != b.Row+3 || at.Col != 4 {
		t.Errorf("the last element is at %s, under a heading in row %d", at, b.Row)
	}
	check(t, "its name", l.Name(slot), "risk_south_old")
}
