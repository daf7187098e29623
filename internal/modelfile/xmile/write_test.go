package xmile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/lifesheet/lifesheet/internal/diagram"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/modelfile/vensim"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/plaintest"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

func write(t *testing.T, m *plain.Model) string {
	t.Helper()
	var text strings.Builder
	if err := Write(&text, m, diagram.Feedback{}); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// roundTrip checks that a model's file gives the same run under the same names,
// by the standard's rules and by Stella's. It gives the file.
func roundTrip(t *testing.T, m *plain.Model) string {
	t.Helper()
	text, want := write(t, m), run(t, m)
	for _, by := range []string{vendor, "isee systems"} {
		back, err := open(strings.Replace(text, "<vendor>"+vendor, "<vendor>"+by, 1))
		if err != nil {
			t.Fatalf("%v in\n%.3000s", err, text)
		}
		clock := m.Clock
		clock.Stop, clock.ToNearest = stopTime(clock), by != vendor
		if diff := cmp.Diff(want, run(t, back), cmpopts.EquateApprox(1e-12, 1e-12)); diff != "" || back.Clock != clock {
			t.Errorf("from %s the clock is %v, and the run differs:\n%s\nin\n%.3000s", by, back.Clock, diff, text)
		}
	}
	return text
}

func fromTOML(text string) *plain.Model {
	return must(plain.Build(must(toml.Parse("m.toml", text, nil)).Plain))
}

func fromVensim(equations string) *plain.Model {
	equations += "\nINITIAL TIME = 0\nFINAL TIME = 6\nTIME STEP = 0.25\n"
	return must(plain.Build(must(vensim.Read("m.mdl", strings.ReplaceAll(equations, "\n", " ~~|\n"), nil))))
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.NewReplacer("\n", "", "\t", "").Replace(text), part) {
			t.Errorf("no %s in\n%s", part, text)
		}
	}
}

func TestModelsReadBack(t *testing.T) {
	for _, name := range builtin.PlainNames() {
		text, _ := builtin.Text(name)
		roundTrip(t, fromTOML(text))
	}
	for seed := range uint64(100) {
		m := fromTOML(plaintest.Source(seed, false))
		if errors.Is(Write(io.Discard, m, diagram.Feedback{}), errHeld) { // it has a DELAY whose time changes
			m = must(m.Changed(plain.Changes{Method: draft.Euler}))
		}
		roundTrip(t, m)
	}
}

func TestWhatHasBeenSetIsWritten(t *testing.T) {
	m := must(open(clinic()))
	before := run(t, m)
	for name, value := range map[string]float64{"stay": 1.5, "Waiting[old]": 25, "dropping out[young]": 0.4, "Staffing.places[1]": 5} {
		m = must(m.With(name, value))
	}
	m = must(must(m.WithSeed(77)).WithClock(draft.Clock{Start: 1, Stop: 7, DT: 1.0 / 3, Every: 1, Method: draft.RK4, Units: "days"}))
	text := roundTrip(t, m)
	if slices.Equal(before["stay"], run(t, m)["stay"]) {
		t.Error("nothing was set")
	}
	wantParts(t, text, `<dt reciprocal="true">3</dt>`, `<conveyor><len>stay</len></conveyor>`, `<eqn>0.4</eqn><leak/>`,
		`<stock name="Waiting old" lifesheet:original_name="Waiting[old]">`, `<range min="1" max="6" lifesheet:slider="true"/>`)
	if diff := cmp.Diff(m.Scalars.Charts, must(open(text)).Scalars.Charts); diff != "" {
		t.Error(diff)
	}
}

func TestStandardFunctionsStay(t *testing.T) {
	wantParts(t, roundTrip(t, must(open(stella(aux("y", "TIME")+aux("x", "SMTH3(y, 2) + DELAY(y, 1) + HISTORY(y, TIME - 1) + SINWAVE(1, 4)")+
		aux("z", "PULSE(1) + MAX(1, 2, y) + TIME * 2 MOD 3")+`<gf name="g"><xpts>0,1</xpts><ypts>2,3</ypts></gf>`+aux("w", "g(y)"))))),
		"SMTH3(y, 2) + DELAY(y, 1) + HISTORY(y, TIME - 1) + SINWAVE(1, 4)", "PULSE(1, STARTTIME, DT) + MAX(MAX(1, 2), y) + ((TIME * 2) MOD 3)",
		`<aux name="g" lifesheet:table="true"><eqn>0</eqn><gf>`, "LOOKUP(g, y)")
}

func TestElementsShareTheSumOfTheirArray(t *testing.T) {
	text := roundTrip(t, must(open(stella(aux("v", "E + TIME", over("E"))+aux("x", "v / SUM(v[*])", over("E")), `<dimensions><dim name="E" size="30"/></dimensions>`))))
	if count := strings.Count(text, "v_1 + v_2 + "); count != 1 {
		t.Errorf("the sum is written %d times", count)
	}
}

func TestVensimModelsReadBack(t *testing.T) {
	m := fromVensim(`dt = 3
		level = INTEG(gain - level * 0.1 + PULSE(1, 2) * dt, 5)
		other = INTEG(gain + level, 0)
		gain = SMOOTH(level, 2) / 9 + PULSE TRAIN(1, 0.5, 2, 5) + INTEGER(-Time) + MODULO(-Time, 2) + XIDZ(1, Time, 2)
		late = DELAY FIXED(level, 1, 0) + RAMP(2, 1, 3) + NPV(level, 0.1, 0, 1)
		peak = SAMPLE IF TRUE(gain > peak, gain, 0)
		"noise.a" = RANDOM NORMAL(0, 2, 1, 1, 0) + RANDOM UNIFORM(0, 1, 0)
		luck = RANDOM 0 1()`)
	roundTrip(t, fromVensim("x = DELAY N(Time, 2 + STEP(1, 2), 0, 3) + RAMP(Time, 1, 3)"))
	text := write(t, m)
	wantParts(t, text, "SMTH1(level, 2)", `<aux name="dt value">`, "<eqn>RANDOM(0, 1)</eqn>", `<flow name="other net flow"`)
	for _, method := range []draft.Method{draft.Euler, draft.RK4} {
		m := must(m.WithClock(draft.Clock{Stop: 6, DT: 0.25, Method: method}))
		want, got := run(t, m), run(t, must(open(write(t, m))))
		got["dt"] = got["dt value"] // it would hide the DT that its PULSE needs
		delete(got, "dt value")
		if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-12, 1e-12)); diff != "" {
			t.Errorf("under %s:\n%s", method, diff)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const about = `</doc> & "so" <eqn>1</eqn>`
	d := must(Read("m", stella(aux("x", "1")), nil))
	d.Title, d.Defs[0].About, d.Defs[0].Name = "a <b>", about+"\x01", `x" y='<&\n`
	back := must(open(roundTrip(t, must(plain.Build(d)))))
	if back.Title != d.Title || back.Variables()[0].About != about {
		t.Errorf("got %q and %q", back.Title, back.Variables()[0].About)
	}
}

// unnested gives each IF, smooth, delay and graph a variable of its own, since
// SDEverywhere cannot read them inside one another, nor a graph with an equation.
func unnested(d *draft.Draft) *plain.Model {
	out := &draft.Draft{Clock: d.Clock, Dialect: d.Dialect}
	var lift func(n *expr.Node) *expr.Node
	lift = func(n *expr.Node) *expr.Node {
		if n = n.Map(lift); n.Op != expr.If && !strings.HasPrefix(n.Name, "SMTH") && !strings.HasPrefix(n.Name, "DELAY") {
			return n
		}
		out.Defs = append(out.Defs, &draft.Def{Name: fmt.Sprint("part_", len(out.Defs)), Kind: kinds["aux"], Eq: draft.Equation{Tree: n}})
		return expr.Named(out.Defs[len(out.Defs)-1].Name)
	}
	for _, def := range d.Defs {
		lifted := *def
		if lifted.Eq.Tree = lift(def.Eq.Tree); def.Graph != nil {
			out.Defs = append(out.Defs, &draft.Def{Name: def.Name + "_graph", Kind: kinds["gf"], Graph: def.Graph})
			lifted.Eq.Tree = &expr.Node{Op: expr.Call, Name: def.Name + "_graph", Args: []*expr.Node{lifted.Eq.Tree}}
			lifted.Graph = nil
		}
		out.Defs = append(out.Defs, &lifted)
	}
	return must(plain.Build(out))
}

// The models of a clock are joined into one file, since SDEverywhere is slow to start.
func TestSDEverywhereAgreesOnRandomModels(t *testing.T) {
	for i, clock := range []draft.Clock{{Stop: 8, DT: 0.25}, {Start: 5, Stop: 15, DT: 0.5}} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			all := &draft.Draft{Dialect: draft.Lifesheet, Clock: clock}
			for seed := 20 * i; seed < 20*i+20; seed++ {
				source := strings.NewReplacer("rate_", fmt.Sprint("r", seed, "_"), "level_", fmt.Sprint("l", seed, "_"), "effect_", fmt.Sprint("e", seed, "_"),
					"fill_", fmt.Sprint("f", seed, "_"), "drain_", fmt.Sprint("d", seed, "_")).Replace(plaintest.Source(uint64(seed), true))
				all.Defs = append(all.Defs, fromTOML(source).Draft.Defs...)
			}
			m := must(plain.Build(all))
			lines := strings.Split(strings.TrimSpace(string(testkit.SDEverywhere(t, []byte(write(t, unnested(all)))))), "\n")
			header, got := strings.Split(lines[0], "\t"), map[string][]float64{}
			for _, line := range lines[1:] {
				for column, text := range strings.Split(line, "\t") {
					got[expr.Key(header[column])] = append(got[expr.Key(header[column])], must(strconv.ParseFloat(text, 64)))
				}
			}
			for name, want := range run(t, m) {
				if diff := cmp.Diff(want, got[expr.Key(name)], cmpopts.EquateApprox(1e-9, 1e-9)); diff != "" {
					t.Fatalf("%s = %s:\n%s", name, m.Equation(m.Named(name)), diff)
				}
			}
		})
	}
}
