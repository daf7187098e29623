package vensim

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/stat"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// file makes a model of equations, one on each line. It runs from 0 to 5 by 1
// unless they say otherwise.
func file(equations string) string {
	var b strings.Builder
	for line := range strings.Lines(equations) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, ":") {
			line += " ~~|"
		}
		b.WriteString(line + "\n")
	}
	for _, control := range [][2]string{{"INITIAL TIME", "0"}, {"FINAL TIME", "5"}, {"TIME STEP", "1"}} {
		if !strings.Contains(equations, control[0]+" =") {
			fmt.Fprintf(&b, "%s = %s ~ day ~|\n", control[0], control[1])
		}
	}
	return b.String()
}

// run gives the values of x, or of an array x at the last step.
func run(t *testing.T, text string) ([]float64, *draft.Draft, error) {
	d, err := Read("m.mdl", text, nil)
	if err != nil {
		return nil, nil, err
	}
	m, err := plain.Build(d)
	if err != nil {
		return nil, d, err
	}
	d = new(*m.Scalars)
	d.Notes, d.Clock = m.Notes, m.Clock
	var values []float64
	err = m.Each(t.Context(), func(r *plain.Run) error {
		for _, def := range d.Defs {
			if def.Name == "x" || def.Array == "x" && r.Step() == m.Clock.Steps() {
				values = append(values, r.Values[m.Named(def.Name).Slot])
			}
		}
		return nil
	})
	return values, d, err
}

func TestMeanings(t *testing.T) {
	const ab = "d: a, b\nv[d] = 3, 5\n"
	for _, c := range [][2]string{
		{"x = INTEG(in - out, 10)\nin = 3\nout = x / 2", "10 8 7 6.5 6.25 6.125"},
		{"x = INTEG(-(a - b) + a + a + 2 * Time, 0)\na = 1\nb = 5", "0 6 14 24 36 50"},
		{"x = -2^2 + 2^-1 + POWER(2, 3) + LOG(8, 2) {a {nested} comment}", "7.5"},
		{"x = IF THEN ELSE(:NOT: Time = 1 :AND: Time < 3 :OR: Time >= 5, 1, 0)", "1 0 1 0 0 1"},
		{"x = INTEGER(y)\ny = Time - 2.5", "-2 -1 0 0 1 2"},
		{"x = INTEGER(y * 200)\ny = 0.29", "57"},
		{"x = INTEGER(Time / 0.1)\nTIME STEP = 0.1\nFINAL TIME = 0.3", "0 1 2 3"},
		{"x = COSWAVE(3, 2) + SINWAVE(1, 4)", "3 -2 3 -4 3 -2"},
		{"x = DELAY N(6, 3 + STEP(3, 1), 6, 3)", "6 6 1.5 2.25 3 3.75"},
		{"x = MODULO(2 * Time - 5, 3)", "-2 0 -1 1 0 2"},
		{"x = QUANTUM(Time - 3, 2) + QUANTUM(0.5, 0)", "-1.5 -1.5 0.5 0.5 0.5 2.5"},
		{"x = XIDZ(6, Time - 1e-7, 9) + ZIDZ(1, 0)\nFINAL TIME = 2", "9 6 3"},
		{"x = 1 / (1 + 1 / (2 - Time))\nFINAL TIME = 2", "0.666667 0.5 0"},
		{"x = IF THEN ELSE(y = :NA:, 1, 0)\ny = :NA:", "1"},
		{"x = STEP(4, 2) + RAMP(1, 1, 3)", "0 0 5 6 6 6"},
		{"x = PULSE(1, 2) + 10 * PULSE(4, 0) + 100 * PULSE(0, 0.5)", "0 1 1 0 10 0"},
		{"x = PULSE TRAIN(1, 2, 3, 7)\nFINAL TIME = 9", "0 1 1 0 1 1 0 1 0 0"},
		{"x = SMOOTH(STEP(8, 1), 2)", "0 0 4 6 7 7.5"},
		{"x = SMOOTHI(0, 2, 8) + GAME(1)", "9 5 3 2 1.5 1.25"},
		{"x = SMOOTH3I(8, 6, 0)", "0 0 0 1 2.5 4"},
		{"x = SMOOTH N(8, 4, 0, 2 + STEP(1, 1))", "0 0 2 4 5.5 6.5"},
		{"x = DELAY1I(0, 2 + STEP(2, 1), 8)", "8 2 1.5 1.125 0.84375 0.632812"},
		{"x = DELAY3(STEP(1, 1), 3)", "0 0 0 0 1 1"},
		{"y = DELAYP(2 + STEP(1, 1), 3 : pipe)\nx = 10 * pipe + y", "62 62 72 82 93 93"},
		{ab + "y[d] = DELAYP(v[d], 2 : x[d])", "6 10"},
		{"x = EXP(GAMMA LN(Time + 1))", "1 1 2 6 24 120"},
		{"x = DELAY N(8, 2, 0, 6)", "0 0 8 8 8 8"},
		{"x = DELAY N(0, 2 + STEP(2, 1), 8, 1)", "8 4 1 0.75 0.5625 0.421875"},
		{"x = DELAY N(8, 4 + STEP(4, 1), 8, 2)\nFINAL TIME = 3", "8 8 3 3.5"},
		{"x = DELAY FIXED(Time, 1.5 + Time, 9)", "9 9 0 1 2 3"},
		{"x = DELAY FIXED(x + 1, 0, 0)", "0 1 2 3 4 5"},
		{"x = DELAY MATERIAL(Time, 2, 9, 0) - DELAY INFORMATION(Time, 2, 9)", "0"},
		{"x = TREND(1.1^Time, 2, 0.1)", "0.1"},
		{"x = FORECAST(10 + Time, 1, 10)\nFINAL TIME = 1", "10 22"},
		{"x = NPV(10, 1, 0, 1)\nFINAL TIME = 2", "10 15 17.5"},
		{"x = INITIAL(Time + 1) + TIME BASE(10, 2)\nFINAL TIME = 1", "11 13"},
		{"x = INTEG(y, y)\ny = ACTIVE INITIAL(x, 3)\nFINAL TIME = 2", "3 6 12"},
		{"x = SAMPLE IF TRUE(MODULO(Time, 3) = 1, Time, 9)", "9 1 1 1 4 4"},
		{"x = SAMPLE IF TRUE(y > x, y, y)\ny = 1 + MODULO(2 * Time, 5)", "1 3 5 5 5 5"},
		{"x = t(Time)\nt([(0,0)-(9,9),(1,1)],(3,6),(1,2))", "2 2 4 6 6 6"},
		{"x = LOOKUP EXTRAPOLATE(t, Time)\nt(1,3, 2,6)", "0 2 4 6 8 10"},
		{"x = LOOKUP BACKWARD(t, Time)\nt((1,2),(3,6))", "2 2 2 6 6 6"},
		{"x = WITH LOOKUP(Time - 1, ([(0,0)-(2,4)],(0,0),(2,4)))", "0 0 2 4 4 4"},
		{`x = "a|b ~ \"c\"" + It's_ MINE$` + "\n" + `"A|B ~ \"c\"" == 1` + "\nit's mine$ := 2", "3"},
		{"x = dt + TIME STEP + SAVEPER + FINAL TIME\ndt = 0.5\nTIME STEP = dt\nSAVEPER = 2 * dt\nFINAL TIME = INTEGER(1.5)", "3"},

		{ab + "x[d] = v[d] / SUM(v[d!]) * ELMCOUNT(d)", "0.75 1.25"},
		{ab + "x = VMAX(v[d!]) - VMIN(v[d!]) + PROD(v[d!]) + SUM(v[d!] * d!)", "30"},
		{ab + "e <-> d\nx[d,e] :EXCEPT: [a,a] = v[e] * d\nx[a,a] = -1", "-1 5 6 10"},
		{ab + "n: (n08-n10)\nx[d,n] = 1,2,3; -4,5,+6;", "1 2 3 -4 5 6"},
		{ab + "x[d] = TABBED ARRAY(1\t-2)", "1 -2"},
		{ab + "e: p, q -> (d: b, a)\nw[e] = 7, 8\nx[d] = w[e]", "8 7"},
		{"all: first, rest\nrest: (s1-s2)\nx[rest] = rest\nx[first] = 9", "9 2 3"},
		{ab + "t[a]((0,0),(9,9))\nt[b]((0,0),(9,18))\nx[d] = t[d](v[d])", "3 10"},
		{ab + "x[d] = SAMPLE IF TRUE(Time < v[d], x[d] + 1, 0)", "3 5"},
		{ab + "x = VECTOR ELM MAP(v[a], MIN(Time, 1))\nFINAL TIME = 1", "3 5"},
		{ab + "s[d] = 2, 0\nx = VECTOR SELECT(s[d!], v[d!], 9, 0, 0) + 10 * VECTOR SELECT(1, v[d!], 9, 10, 0)", "46"},
		{ab + "x = VECTOR SELECT(2, v[d!], 9, Time, 0)\nFINAL TIME = 10", "16 60 6 10 8 225 8 15 3 5 4"},
		{ab + "x = VECTOR SELECT(0 * v[d!], v[d!], 9, 3, 0)", "9"},

		{"x = INIT(2, t)\nt((0,0),(1,3))\n:MACRO: INIT(rate, f)\nINIT = INTEG(twice(rate) * TIME STEP$, f(1))\n:END OF MACRO:\n" +
			":MACRO: twice(a)\ntwice = a + b\nb = INITIAL(a)\n:END OF MACRO:\n:MACRO: unused(a : b)\nunused = SINTEG(a)\n:END OF MACRO:", "3 7 11 15 19 23"},
	} {
		values, _, err := run(t, file(c[0]))
		var got []string
		for _, v := range values {
			got = append(got, fmt.Sprintf("%.6g", v+0))
		}
		// One number stands for itself at every step.
		want := c[1]
		if !strings.Contains(want, " ") {
			want = strings.TrimSpace(strings.Repeat(want+" ", max(1, len(got))))
		}
		if got := strings.Join(got, " "); err != nil || strings.ReplaceAll(got+" ", "-0 ", "0 ") != want+" " {
			t.Errorf("%s\ngives %s, %v\nwant  %s", c[0], got, err, want)
		}
	}
}

func TestRandomFunctions(t *testing.T) {
	for _, c := range []struct {
		call                         string
		mean, deviation, least, most float64
	}{
		{"RANDOM 0 1()", 0.5, 0.2887, 0, 1},
		{"RANDOM UNIFORM(2, 8, 0)", 5, 1.732, 2, 8},
		{"RANDOM NORMAL(-99, 99, 10, 2, 0)", 10, 2, -99, 99},
		{"RANDOM NORMAL(-1, 1, 0, 1, 0)", 0, 0.5396, -1, 1}, // 0.72 if the draws were only clamped
		{"RANDOM NORMAL(0, 99, 0, 1, 0)", 0.7979, 0.6028, 0, 99},
		{"RANDOM BINOMIAL(0, 99, 0.25, 12, 1, 2, 0)", 7, 3, 1, 25},
		{"RANDOM POISSON(0, 99, 4, 1, 2, 0)", 9, 4, 1, 99},
		{"RANDOM EXPONENTIAL(0, 99, 1, 2, 0)", 3, 2, 1, 99},
		{"RANDOM TRIANGULAR(0, 9, 0, 3, 9, 0)", 4, 1.871, 0, 9},
		{"RANDOM PINK NOISE(10, 2, 2, 0)", 10, 2, -99, 99},
	} {
		values, _, err := run(t, file("FINAL TIME = 20000\nx = "+c.call))
		if err != nil {
			t.Fatal(err)
		}
		mean, deviation := stat.MeanStdDev(values, nil)
		if math.Abs(mean-c.mean) > 0.05*c.deviation || math.Abs(deviation/c.deviation-1) > 0.05 || slices.Min(values) < c.least || slices.Max(values) > c.most {
			t.Errorf("%s has mean %g and deviation %g, from %g to %g", c.call, mean, deviation, slices.Min(values), slices.Max(values))
		}
	}
}

func TestANumberInGameCanBeSet(t *testing.T) {
	_, d, err := run(t, file("x = GAME(4)"))
	if err != nil {
		t.Fatal(err)
	}
	if value, ok := expr.Literal(d.Defs[0].Eq.Tree); !ok || value != 4 {
		t.Errorf("x is %v", d.Defs[0].Eq)
	}
}

func TestAGraphThatWasNeverNamedHasNoTitle(t *testing.T) {
	d, err := Read("m.mdl", file("x = 1")+`\\\---///`+"\n"+`///---\\\`+"\n:GRAPH GRAPH_0\n:TITLE GRAPH_0\n:VAR x\n", nil)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]draft.Chart{{Variables: []string{"x"}}}, d.Charts); diff != "" {
		t.Error(diff)
	}
}

func TestRungeKutta(t *testing.T) {
	for _, c := range []struct {
		method draft.Method
		rate   string
		want   float64 // at time 2
	}{
		{draft.RK2, "Time * Time", 0.25 + 2.25}, // the middle of each step, and not the mean of its ends
		{draft.RK4, "RAMP(1, 0, 9)", 1},
		{draft.RK4, "STEP(Time, 0)", 1},
		{draft.RK4, "STEP(3 / Time, 1)", 3}, // the height is not worked out before its start
		{draft.RK4, "SMOOTH N(Time + 4, 2, 0, 1)", 2},
		{draft.RK4, "DELAY N(Time + 4, 2, 0, 1)", 2},
		{draft.RK4, "DELAY N(Time + 4, 2 + Time, 0, 1)", 2},
	} {
		d, err := Read("m.mdl", file("x = INTEG("+c.rate+", 0)"), nil)
		if err != nil {
			t.Fatal(err)
		}
		m, err := plain.BuildWith(d, plain.Changes{Method: c.method})
		if err != nil {
			t.Fatal(err)
		}
		if r, err := m.At(t.Context(), 2); err != nil || math.Abs(r.Values[m.Named("x").Slot]-c.want) > 1e-12 {
			t.Errorf("%s of %s: got %v, %v, want %v", c.method, c.rate, r.Values[m.Named("x").Slot], err, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range [][2]string{
		{"a = 1\nx = FIND ZERO(a)", "m.mdl:2: x: lifesheet does not have the function FIND ZERO"},
		{"x = SMOTH(1, 2)", "did you mean SMOOTH?"},
		{"x = 2 * DELAYP(1, 2 : y)", "DELAYP must be the whole right side"},
		{"x = GET XLS DATA('a.xls', 'b', '1', 'B2')", "m.mdl:1: x: the file a.xls is missing"},
		{"x := GET VDF DATA('a.vdf', '', '')", "x: lifesheet cannot read the file of GET VDF DATA; export its values"},
		{"x = 2 * GET XLS CONSTANTS('a.xls', 'b', 'B2')", "x: GET XLS CONSTANTS must be the whole right side"},
		{"x = GET XLS CONSTANTS('a.xls', 'b')", "x: GET XLS CONSTANTS takes 3 values, not 2"},
		{"x = GET XLS CONSTANTS(book, 'b', 'B2')", "x: GET XLS CONSTANTS takes texts in single quotes"},
		{"x = sales\nsales:RAW::= GET XLS DATA('a.xls', 'b', '1', 'B2')", "x: it reads sales, whose :RAW: data"},
		{"d: GET DIRECT SUBSCRIPT('a.csv', ',', 'A2', 'A', '')", "d: the file a.csv is missing"},
		{"x = sales\nsales:INTERPOLATE:", "x: it reads the data variable sales"},
		{"x = A FUNCTION OF(x)\nx()", "x: it has no working equation yet"},
		{"x = A FUNCTION OF(-y)", "x: it has no working equation yet"},
		{"x = 2 * INTEG(1, 0)", "INTEG must be the whole right side"},
		{"x = INTEG(1)", "INTEG takes 2 values, not 1"},
		{"x = PULSE(1, 2, 3)", "PULSE takes 2 values, not 3"},
		{"x = (1 + 2", "x: expected ) but found the end of the equation"},
		{"x = y", `unknown name "y"`},
		{"x = 1\nX = 2", "m.mdl:2:"},
		{"x = 1, 2", "it has 2 values, and no subscripts"},
		{"d: a, b\nx[d] = 1, 2, 3", "it has 3 values for 2 elements"},
		{"x = t(1) + LOOKUP EXTRAPOLATE(t, 1)\nt((0,0),(1,1))", "read in two ways"},
		{"x = DELAY MATERIAL(1, 1 + Time, 0, 0)", "only with a delay time that does not change"},
		{"x = DELAY N(1, 1e9, 0, 1e9)", "must be from 1 to 1000"},
		{"FINAL TIME = IF THEN ELSE(Time > 2, Time, 9)\nx = 1", "m.mdl:1: FINAL TIME: it changes during the run"},
		{"TIME STEP = 0", "m.mdl:1: DT must be more than 0"},
		{"x = f(1)\n:MACRO: f(a)\nf = g(a)\n:END OF MACRO:\n:MACRO: g(a)\ng = f(a)\n:END OF MACRO:", "m.mdl:6: g: the macro f calls itself"},
		{"x = f(1)\n:MACRO: f(a)\nf = x$\n:END OF MACRO:", "reads x$ from outside itself"},
		{":MACRO: f(a)\nf = a", "no :END OF MACRO: closes the macro"},
		{"d: a, e\ne: d", "the dimension is defined by itself"},
		{"d: (a1-a1000000000)", "too many elements"},
		{"d: (a1-a1000)\ne <-> d\nf <-> d\nx[d,e,f] = 1", "m.mdl:4: x: the arrays have too many elements"},
		{"x = 1 ~ kg ~ no bar\ty = 2", "a | is missing"},
		{`x = "y`, `a " in the equation is never closed`},
	} {
		if _, _, err := run(t, file(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s\ngives %v\nwant  %s", c[0], err, c[1])
		}
	}
}

func TestMacrosThatDoubleAreRefused(t *testing.T) {
	text := "x = m0(1)\n:MACRO: m60(a)\nm60 = a\n:END OF MACRO:\n"
	for i := range 60 {
		text += fmt.Sprintf(":MACRO: m%[1]d(a)\nm%[1]d = m%[2]d(a) + m%[2]d(a)\n:END OF MACRO:\n", i, i+1)
	}
	if _, _, err := run(t, file(text)); !errors.As(err, new(limit.Error)) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkRead(b *testing.B) {
	var text strings.Builder
	text.WriteString("d: (d1-d10)\n")
	for i := range 1000 {
		fmt.Fprintf(&text, "stock %[1]d[d] = INTEG(-flow %[1]d[d], 1)\nflow %[1]d[d] = MAX(0, stock %[1]d[d] / SUM(stock %[1]d[d!]))\n", i)
	}
	model := file(text.String())
	for b.Loop() {
		if _, err := Read("m.mdl", model, nil); err != nil {
			b.Fatal(err)
		}
	}
}

func TestNotes(t *testing.T) {
	const settings = "\\\\\\---///\n///---\\\\\\\n15:0,0,0,%d,0,0\n"
	for _, c := range [][2]string{
		{file("x = 1"), ""},
		{file("x = 1") + fmt.Sprintf(settings, 5), ""},
		{file("x = 1") + fmt.Sprintf(settings, 1), "RK4 Auto"},
		{file("x = 1") + fmt.Sprintf(settings, 2), "Difference"},
		{file("x = 1\nFINAL TIME = 2 * x"), ""},
		{file("x = DELAY N(1, 9, 0, n)\nn = 3"), ""},
		{file("x = DELAY N(1, 2, 0, 3)"), "x: the order of its smooth or delay is fixed at 2"},
		{file("x = 1\nsales"), "unused data variables are left out: sales"},
		{file("x = 1\nc :THE CONDITION: x = 0 :IMPLIES: x = 0"), "Reality Check"},
		{file("x = 1\nlabel :IS: 'a'"), "strings are left out: label"},
		{file("x = RANDOM 0 1()"), "differ"},
	} {
		_, d, err := run(t, c[0])
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(d.Notes); !strings.Contains(got, c[1]) || c[1] == "" && d.Notes != nil {
			t.Errorf("%s has the notes %s, want %q", c[0], got, c[1])
		}
	}
}

func sample(t testing.TB) string {
	text, err := os.ReadFile("testdata/pond.mdl")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestWholeFile(t *testing.T) {
	d, err := Read("models/pond.mdl", sample(t), nil)
	if err != nil {
		t.Fatal(err)
	}
	m, err := plain.Build(d)
	if err != nil {
		t.Fatal(err)
	}
	d = m.Scalars
	got := []string{fmt.Sprint(d.Name, " ", d.About, " ", d.Clock), fmt.Sprint(d.Charts), fmt.Sprint(d.Notes)}
	for _, def := range d.Defs {
		got = append(got, fmt.Sprintf("%d %s %s = %s +%v -%v ~ %s %v ~ %s", def.Line, def.Kind, def.Name, def.Eq.Text, def.Inflows, def.Outflows, def.Units, def.Range, def.About))
	}
	for _, view := range d.Views {
		for _, item := range view.Items {
			got = append(got, fmt.Sprint(view.Name, ": ", item))
		}
		for _, a := range view.Arrows {
			got = append(got, fmt.Sprint(view.Items[a.From].Name, " > ", view.Items[a.To].Name, " ", a.Through))
		}
	}
	want, err := os.ReadFile("testdata/pond.txt")
	if diff := cmp.Diff(string(want), strings.Join(got, "\n")+"\n"); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestFileCutShortIsRefused(t *testing.T) {
	text := sample(t)
	for end := range strings.Index(text, "TIME STEP  =") + 20 {
		if _, err := Read("m.mdl", text[:end], nil); err == nil {
			t.Fatalf("the first %d bytes were read", end)
		}
	}
}

func TestKnownByContent(t *testing.T) {
	for text, want := range map[string]bool{
		sample(t): true, file("x = 1"): true, "name = \"a ~ b |\"\n[stocks]\n": false,
		"<xmile><doc>\nFINAL TIME = 1 ~~|</doc></xmile>": false,
	} {
		if Is(text) != want {
			t.Errorf("Is(%q) is not %v", text, want)
		}
	}
	for name, want := range map[string]string{"a.VMF": ".mdl", "a.vpmx": ".mdl", "a.stm": ".stmx", "a.toml": "<nil>"} {
		if got := fmt.Sprint(RefuseBinary(name)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample(f))
	f.Add(markedSketch())
	f.Add(file("d: a, (b1-b2) -> (e: p, q, r)\ne: p, q, r\nv[d] = 1, 2, 3\nx[e] :EXCEPT: [p] = SUM(v[d!] * d!) + VECTOR ELM MAP(v[d], Time)"))
	f.Add(file(":MACRO: f(a)\nf = INTEG(a, Time$)\n:END OF MACRO:\nx = DELAY N(f(1), 2 + Time, 0, 2)\ny = SAMPLE IF TRUE(:NOT: x, t(x), :NA:)\nt(0,1,2,3)"))
	f.Fuzz(func(t *testing.T, text string) {
		d, err := Read("m.mdl", text, nil)
		if err == nil {
			var m *plain.Model
			if m, err = plain.Build(d); err == nil {
				_, _ = m.Begin()
			}
		}
		if err != nil && !strings.HasPrefix(err.Error(), "m.mdl:") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}

func TestTheDraftIsAsItsAuthorWroteIt(t *testing.T) {
	const text = "d: a, b ~~|\nv[d] = 3, 5 ~~|\nx = DELAY N(VMAX(v[d!]),\n long \\\n\t\tname, 0, 3) ~ people/day ~|\nlong name = 2 ~~|\n"
	const settings = "\\\\\\---///\n///---\\\\\\\n22:Person,People, Folk\n"
	d, err := Read("m.mdl", text+file("")+settings, nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := plain.Build(d); err != nil { // which must leave the draft alone
		t.Fatal(err)
	}
	eq := d.Defs[1].Eq
	line, _ := eq.Locate(eq.Tree.Args[2].Pos)
	got := fmt.Sprintf("%d %s %q %d %v", len(d.Defs), eq.Tree, eq.Text, line, d.Units)
	want := `3 DELAY N(VMAX(v[:(*, d)]), long name, 0, 3) "DELAY N(VMAX(v[d!]),\n long name, 0, 3)" 5 [{Person [People Folk] }]`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTheClockFollowsItsEquations(t *testing.T) {
	for _, c := range [][2]string{
		{"x = Time\nINITIAL TIME = n\nFINAL TIME = INITIAL TIME + 2 * TIME STEP\nTIME STEP = SAVEPER\nSAVEPER = n / 4\nn = 2", "[2 2.5 3]"},
		{"x = SAVEPER\nSAVEPER = 2 * TIME STEP\nFINAL TIME = 1", "[2 2]"},
		{"x = 1\nTIME STEP = SAVEPER\nSAVEPER = TIME STEP", "m.mdl:2: TIME STEP: a cycle: its equation needs its own value; give it a number"},
		{"x = 0\nTIME STEP = 1 / x", "m.mdl:2: TIME STEP: division by zero"},
		{"x = 0\nTIME STEP = x", "m.mdl:2: TIME STEP: DT must be more than 0, not 0"},
	} {
		values, _, err := run(t, file(c[0]))
		if got := fmt.Sprint(values); got != c[1] && fmt.Sprint(err) != c[1] {
			t.Errorf("%q gives %s and %v, want %s", c[0], got, err, c[1])
		}
	}
}
