package modelfile_test

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// In these texts, «old→new» marks what must change. All else must stay.
const (
	tomlText = `format = 2 # 1 comment
[time]«→
method = "rk4"»«→
dt = 0.5»
start = «0→30»
stop = «20→40» # days
[constants]
rate = «"1/3"→0.25»
"same size" = { value = 1.50, about = "2 of them" }
cap = { max = 90, value = «80→-7» }
[graphs]
effect = { x = [0, «1→2», 3.0], y = [
  1, # at 0
  «2→5», 4e0] }
[stocks.people]
initial = "«100→12»"
[auxiliaries]
shape = { equation = "TIME", graph = { x = [0, 1], y = [«3→4», 3] } }
`
	xmileText = `<?xml version="1.0"
  encoding="utf-8"?>
<xmile><!-- 1 comment -->
<sim_specs«→ method="rk4"»>«→<start>30</start>»<stop>«20→40»</stop>«<dt reciprocal="true">4→<dt>0.5»</dt></sim_specs>
<dimensions><dim name="D"><elem name="a"/><elem name="b"/></dim></dimensions>
<model><variables>
<aux name="rate"><eqn>«1/3→0.25»</eqn></aux><aux name="same"><eqn>1.50</eqn></aux>
<aux name="cap"><eqn>1</eqn></aux>
<stock name="people"><eqn> «100→12» {2 towns}</eqn></stock>
<aux name="all"><dimensions><dim name="D"/></dimensions><eqn>«1→1, 6»</eqn></aux>
<aux name="each"><dimensions><dim name="D"/></dimensions>
  <element subscript="a"><eqn>1</eqn></element><element subscript="b"><eqn>«1→7»</eqn></element></aux>
<gf name="effect">«<xscale min="0" max="2"/>→<xpts>0, 2, 2</xpts>»<ypts sep=";">1;«2→5»;4e0</ypts></gf>
<aux name="shape"><eqn>TIME</eqn><gf><xpts>0,1</xpts><ypts>«3→4»,3</ypts></gf></aux>
</variables></model>
<controls><control name="cap" value="«80→-7»"/></controls>
</xmile>
`
	vensimText = `{UTF-8}
D: a, b ~~|
rate= «1/3→0.25» ~ 1/day ~ 1 comment |
same= 1.50 ~~|
cap= GAME(«80→-7») ~~|
people= INTEG (100 * rate,
	«100→12») ~~|
all[D]= «1→1, 6» ~~|
each[D]= 1, \
	«1→7» ~~|
effect([(0,0)-(9,9)],(0,1),(«1→2»,«2→5»),(3.0,4e0)) ~~|
shape= WITH LOOKUP(Time * 2, (0, 1, «3→4», 3)) ~~|
INITIAL TIME = «0→30» ~~|
FINAL TIME = «20→40» ~~|
TIME STEP = «1→0.5» ~~|
SAVEPER = TIME STEP ~~|
\\\---/// Sketch
///---\\\
15:0,0,0,«0→5»,0,0
`
)

var marked = regexp.MustCompile(`«([^→]*)→([^»]*)»`)

func build(t *testing.T, text string, c plain.Changes) *plain.Model {
	t.Helper()
	d, err := modelfile.ReadPlain("town", text, nil, false)
	if err != nil {
		t.Fatal(err)
	}
	m, err := plain.BuildWith(d, c)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestOnlyTheNumbersChange(t *testing.T) {
	for name, text := range map[string]string{"toml": tomlText, "xmile": xmileText, "vensim": vensimText} {
		c := plain.Changes{
			Start: new(30.0), Stop: new(40.0), DT: new(0.5), Method: draft.RK4,
			Inputs: map[string]float64{"rate": 0.25, "cap": -7, "people": 12, "effect.x[1]": 2, "effect[1]": 5, "shape[0]": 4},
		}
		if name != "toml" {
			c.Inputs["all[b]"], c.Inputs["each[b]"] = 6, 7
		}
		got, leftOut, err := modelfile.PlainText(build(t, marked.ReplaceAllString(text, "$1"), c))
		if want := marked.ReplaceAllString(text, "$2"); got != want || leftOut != nil || err != nil {
			t.Errorf("%s: left out %q, error %v, and got\n%s\nwant\n%s", name, leftOut, err, got, want)
		}
	}
}

func TestSeededValuesAreReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := []string{"rate", "cap", "people", "effect[0]", "effect[2]", "shape[1]"}
	for _, text := range slices.Repeat([]string{tomlText, xmileText, vensimText}, 20) {
		c := plain.Changes{DT: new(0.1 + random.Float64()), Inputs: map[string]float64{}}
		for _, name := range names {
			c.Inputs[name] = -random.Float64() * math.Pow10(random.IntN(60)-30)
		}
		got, leftOut, err := modelfile.PlainText(build(t, marked.ReplaceAllString(text, "$1"), c))
		if leftOut != nil || err != nil {
			t.Fatalf("left out %q, error %v", leftOut, err)
		}
		m := build(t, got, plain.Changes{})
		for name, want := range c.Inputs {
			if _, value, _ := m.InputValue(name); value != want || m.Clock.DT != *c.DT {
				t.Fatalf("%s is %v and DT %v, want %v and %v, in\n%s", name, value, m.Clock.DT, want, *c.DT, got)
			}
		}
	}
}

func TestWhatHasNoPlaceIsNamed(t *testing.T) {
	const text = `<xmile><sim_specs><stop>2</stop></sim_specs>
<model><variables><module name="a" model_name="m"/><module name="b" model_name="m"/>
<aux name="k"><eqn>«1→2»</eqn></aux><aux name="luck"><eqn>RANDOM(0, 1)</eqn></aux></variables></model>
<model name="m"><variables><aux name="size"><eqn>1</eqn></aux></variables></model></xmile>`
	m := build(t, marked.ReplaceAllString(text, "$1"), plain.Changes{Inputs: map[string]float64{"a.size": 5, "k": 2}})
	m, err := m.WithSeed(3)
	if err != nil {
		t.Fatal(err)
	}
	got, leftOut, err := modelfile.PlainText(m)
	if got != marked.ReplaceAllString(text, "$2") || strings.Join(leftOut, ", ") != "a.size, the seed" || err != nil {
		t.Errorf("left out %q, error %v, and got\n%s", leftOut, err, got)
	}
}
