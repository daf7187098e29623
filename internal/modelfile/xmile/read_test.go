package xmile

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/stat"

	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

func TestEquations(t *testing.T) {
	for equation, want := range map[string]string{
		"-2^2 + 2^3^2":                           "508",
		"2^-1":                                   "0.5",
		"NOT 2 = 1":                              "0",
		"1 < 2 = 1":                              "1",
		"INT(-1.5) + (-7 MOD 3) / 10":            "-2.1",
		"(TIME MOD(2)) * 3":                      "0 3 0",
		"6 // TIME":                              "0 6 3",
		"if(time>1)then 5 else {or 6}.5e1 * -1":  "-5 -5 5",
		"IF_THEN_ELSE(TIME = 0, 7, 1 / TIME)":    "7 1 0.5",
		"std.MAX(1, 5, TIME * 3) + DT() + PI*0":  "6 6 7",
		"MEAN(1, 2, 6) + ROUND(2.5)":             "6",
		"PULSE(3)":                               "3 3 3",
		"PULSE(3, 1)":                            "0 3 3",
		"PULSE(3, 1, 0)":                         "0 3 0 0",
		"PULSE(3, 1, 2)":                         "0 3 0 3",
		"RAMP(2) + RAMP(10, 1, 2)":               "0 2 14 16",
		"PREVIOUS(SELF, 1) * 2":                  "2 4 8",
		"HISTORY(TIME + 10, 2)":                  "0 0 12 12",
		"HISTORY(SELF, TIME - 2) + 1":            "1 1 2 2 3",
		"DERIVN(TIME^2, 1)":                      "0 1 3 5",
		"DERIVN(TIME^3, 3) + DERIVN(TIME, 0)":    "0 1 2 9 10",
		"COUNTER(1, 3)":                          "1 2 1 2",
		"SINWAVE(2, 4) + COSWAVE(10, 2)":         "10 -8 10 -12",
		"ROOTN(-8, 3) + PERCENT(0.1) + LOGN(1)":  "8",
		"CGROWTH(10) + SWITCH(2, 1) + RUNCOUNT":  "1.1",
		"ENDVAL(TIME + 1) + ENDVAL(TIME, 5)":     "6 6",
		"PMT(0.01, 36, 10000, 0)":                "-332.1430981285",
		"FV(TIME / 10, 2, -100, -1000)":          "1200 1420 1660",
		"PV(TIME, 2, -4, -8)":                    "16 5",
		"FACTORIAL(3 * TIME)":                    "1 6 720 362880 479001600",
		"GAMMALN(0.5 + 50 * TIME)":               "0.5723649429 146.5192554907 361.4355404678",
		"MIN(INF, 3)":                            "3",
		"SMTHN(STEP(8, 1), 2, 2 + INT(TIME), 0)": "0 0 0 8",
	} {
		wantX(t, stella(aux("x", equation)), want)
	}
}

func TestAFileMeansWhatItsWriterMeans(t *testing.T) {
	from := func(vendor, equation string) string {
		return strings.Replace(stella(aux("x", equation)), "isee systems, inc.", vendor, 1)
	}
	wantX(t, from("another", "PULSE(3, 1)"), "0 3 0 0")
	const delay = "DELAYN(4, 2 + STEP(2, 1), 2)"
	wantX(t, from("isee systems", delay), "4 2")
	wantX(t, from("Ventana Systems, xmutil", delay), "4 4 1 2")
	for vendor, want := range map[string]draft.Method{"Ventana Systems, Inc.": draft.Euler, "Ventana Systems, xmutil": draft.RK4} {
		m := must(open(strings.Replace(from(vendor, "1"), "<sim_specs>", `<sim_specs method="RK4">`, 1)))
		if m.Clock.Method != want || strings.Contains(notes(m), "uses Euler") != (want == draft.Euler) {
			t.Errorf("a file from %s has the method %s and the notes %s", vendor, m.Clock.Method, notes(m))
		}
	}
}

func TestVariables(t *testing.T) {
	const drained = `<stock name="x"><eqn>3</eqn><outflow>out</outflow>%s</stock><flow name="out"><eqn>2 - STEP(4, 3)</eqn>%s</flow>`
	graph := func(gf string) string { return stella(aux("x", "TIME - 0.5", gf)) }
	for _, c := range [][2]string{
		{stella(aux(`birth_\nrate`, "2") + aux(`0-5 "cm"`, "3") + aux("a.b", "4") + aux("größe?", "5") + aux("if", "6") +
			aux("x", `BIRTH__rate * "0-5_\"cm\"" + "a.b" + Größe? + "if"`)), "21"},
		{stella(aux("time", "7") + aux("step", "1") + aux("x", "time + step + STEP(1, 1)")), "8 9"},
		{stella(fmt.Sprintf(drained, "", "")), "3 1 -1 -3 -1"},
		{stella(fmt.Sprintf(drained, "<non_negative/>", "")), "3 1 0 0 2"},
		{stella(fmt.Sprintf(drained, "", ""), "<behavior><non_negative/></behavior>"), "3 1 0 0 0"},
		{stella(fmt.Sprintf(drained, "<non_negative>false</non_negative>", ""), "<behavior><non_negative/></behavior>"), "3 1 -1 -3 -3"},
		{stella(`<stock name="x"><eqn>y</eqn></stock>` + aux("y", "x + 1", "<init_eqn>5</init_eqn>")), "5 5"},
		{stella(aux("x", "DELAY(TIME, 0, 9)", "<isee:delay_aux/>")), "9 0 1"},

		{graph(`<gf><xscale min="0" max="2"/><ypts>0,10,30</ypts></gf>`), "0 5 20 30"},
		{graph(`<gf type="extrapolate"><xpts sep=";">0;1;2</xpts><ypts>0, 10, 30</ypts></gf>`), "-5 5 20 40"},
		{graph(`<gf discrete="true"><xpts>0,1,2</xpts><ypts>0,10,30</ypts></gf>`), "0 0 10 30"},
		{stella(aux("x", "0.3", `<gf type="discrete"><xscale min="0" max="0.9"/><ypts>0,1,2,3,4,5,6,7,8,9</ypts></gf>`)), "3"},
		{stella(`<gf name="size"><xpts>0,4</xpts><ypts>0,8</ypts></gf>` + aux("x", "size(TIME)")), "0 2 4"},
		{stella(`<gf name="g"><xpts>0,4</xpts><ypts>0,8</ypts></gf>` + aux("y", "1", `<gf name="g"/>`) + aux("x", "g(TIME) + LOOKUP(y, 3) + y")), "8 10"},

		{stella(aux("v", "1, 2, 3; 4, 5, 6", over("D", "N")) + aux("x", "v[b, 1] + SUM(v[a, *]) * 10 + v[1, TIME] * 100")), "64 164 264 364 64"},
		{stella(aux("v", "N * 2", over("N"), `<element subscript="2"><eqn>9</eqn></element>`) + aux("x", "SUM(v) + RANK(v, 3) / 10")), "17.2"},
		{stella(aux("v", "TIME", "<eqn>5</eqn>", over("D")) + aux("x", "v[a] * v[b]")), "0 5 10"},
		{stella(aux("v", "TIME", over("D"), `<element subscript="a"><gf><xpts>0,4</xpts><ypts>0,4</ypts></gf></element>`,
			`<element subscript="b"><gf><xpts>0,4</xpts><ypts>0,40</ypts></gf></element>`) + aux("x", "v[a] + LOOKUP(v[b], 1)")), "10 11"},
		{stella(aux("v", "2", over("N")) + aux("y", "1") + aux("x", "v[*] + y {SUMMING CONVERTER}", "<isee:summing/>")), "7"},

		{stella(`<stock name="c"><eqn>0</eqn><inflow>in</inflow><outflow>lost</outflow><outflow>x</outflow><conveyor discrete="true"><len>2</len><capacity>INF</capacity></conveyor></stock>
			<flow name="in"><eqn>10</eqn></flow><flow name="x"/><flow name="lost"><leak>0.2</leak></flow>`), "0 0 8 8"},
		{stella(`<stock name="c"><eqn>0</eqn><inflow>in</inflow><outflow>x</outflow><conveyor><len>1 + TIME</len><sample>TIME = 2</sample></conveyor></stock>
			<flow name="in"><eqn>10</eqn></flow><flow name="x"/>`), "0 10 10 0 0"},
	} {
		wantX(t, c[0], c[1])
	}
}

func TestModules(t *testing.T) {
	input := `<aux name="in" access="input"><eqn>100</eqn></aux>`
	double := submodel("m", input, aux("out", "in * 2"))
	for _, c := range [][2]string{
		{stella(`<module name="m"/>`+aux("x", "m.out"), double), "200"},
		{stella(`<module name="m"><connect to="in" from=".y"/></module>`+aux("y", "TIME")+aux("x", "m.out"), double), "0 2 4"},
		{stella(`<module name="m"><connect to=".back" from="m.out"/><connect2 to="back" from="m.out"/></module><aux name="back" access="input"/>`+aux("x", "back"), double), "200"},
		// Each use of a model has its own variables.
		{stella(`<module name="p" model_name="m"/><module name="q" model_name="m"><connect to="in" from="p.out"/></module>`+aux("x", "q.out"), double), "400"},
		// Stella names a nested module without those around it.
		{stella(`<module name="outer"/>`+aux("x", "m.out + outer.m.out"), double,
			submodel("outer", aux("y", "3"), `<module name="m"><connect to="m.in" from="outer.y"/></module>`)), "12"},
		// An element hides a variable of its name.
		{stella(`<module name="m"/>`+aux("x", "m.out"), submodel("m", aux("v", "1, 2", over("D")), aux("b", "1"), aux("out", "v[b] + b"))), "3"},
		// A limit on a connected flow reaches the module that it comes from.
		{stella(`<module name="m"><connect to="out" from=".x"/></module><flow name="x"><eqn>2</eqn></flow>`,
			submodel("m", `<stock name="s"><eqn>3</eqn><outflow>out</outflow><non_negative/></stock><flow name="out" access="input"/>`)), "2 1 0"},
	} {
		wantX(t, c[0], c[1])
	}
}

func TestMacros(t *testing.T) {
	const total = `<macro name="running total"><parm>rate</parm><parm default="rate * 10">first</parm><eqn>running total</eqn><variables>
		<aux name="rate" access="input"><eqn>99</eqn></aux><stock name="running total"><eqn>first</eqn><inflow>rate</inflow></stock></variables></macro>`
	wantX(t, stella(aux("x", "RUNNING_TOTAL(1) + running_total(2 * TIME, 0)"), total), "10 11 14")
	wantX(t, stella(aux("x", "NORMAL(1, 2, 3)"), `<macro name="NORMAL"><parm>a</parm><parm>b</parm><parm>c</parm><eqn>a + b + c</eqn></macro>`), "6")
	wantX(t, stella(aux("x", "GAP(RANDOM(0, 1)) + GAP(NORMAL(0, 1))")+aux("y", "RANDOM(0, 1)"), `<macro name="GAP"><parm>a</parm><eqn>a - a</eqn></macro>`), "0 0")
}

func TestFilesAsProgramsSaveThem(t *testing.T) {
	file := stella(aux("x", "TIME", "<doc>a&nbsp;b</doc>"))
	for _, text := range []string{
		`<?xml version="1.1" encoding="ISO-8859-1"?><!-- saved --><!DOCTYPE xmile>` + file,
		strings.Replace(file, "<model>", "<style font_family='A\x01\x1f&#2;&#x1B;\uffff'/><model>", 1),
		strings.NewReplacer("<variables>", "", "</variables>", "", "<dt>1</dt>", "<method>RK4</method>").Replace(file),
		strings.NewReplacer("</", "</x:", "<", "<x:").Replace(file),
		strings.Replace(file, "<model>", `<model name="default">`, 1),
	} {
		if !Is(text) {
			t.Errorf("not known as XMILE: %s", text)
		}
		wantX(t, text, "0 1 2 3 4")
	}
	for _, text := range []string{"# <xmile>\nformat = 2", "<html><xmile/></html>", "<xmilestone/>"} {
		if Is(text) {
			t.Errorf("taken for XMILE: %s", text)
		}
	}
}

func TestRandomFunctions(t *testing.T) {
	for equation, want := range map[string][2]float64{ // the mean and the deviation
		"RANDOM(2, 8, 1234)":              {5, math.Sqrt(3)},
		"NORMAL(3, 2, NAN)":               {3, 2},
		"NORMAL(0, 1, , -2, 2)":           {0, 0.8796},
		"NORMAL(0, 1, 5, 0)":              {0.7979, 0.6028},
		"LOGNORMAL(10, 3)":                {10, 3},
		"EXPRND(4)":                       {4, 4},
		"POISSON(3)":                      {3, math.Sqrt(3)},
		"MONTECARLO(40)":                  {0.2, 0.4},
		"TRIANGULAR(0, 3, 3)":             {2, math.Sqrt(0.5)},
		"BINOMIAL(10, 0.8)":               {8, math.Sqrt(1.6)},
		"WEIBULL(2, 1)":                   {0.8862, 0.4633},
		"UNIFORM(0, 1, NAN, NAN, NAN, 1)": {0.5, 0.2887},
	} {
		m := must(open(stella(aux("x", equation))))
		roundTrip(t, m)
		x := run(t, must(m.WithClock(draft.Clock{Stop: 10_000, DT: 0.5})))["x"]
		if mean, deviation := stat.MeanStdDev(x, nil); math.Abs(mean-want[0]) > 0.04*want[1] || math.Abs(deviation-want[1]) > 0.04*want[1] {
			t.Errorf("%s has a mean of %v and a deviation of %v, want %v", equation, mean, deviation, want)
		}
		if isHeld := x[0] == x[1] && x[2] == x[3] && x[1] != x[2]; strings.HasPrefix(equation, "UNIFORM") && !isHeld {
			t.Errorf("%s starts %v", equation, x[:4])
		}
		if !strings.Contains(notes(m), "differ from those of the program") {
			t.Errorf("%s has the notes %s", equation, notes(m))
		}
	}
}

func TestControlsChartsAndViews(t *testing.T) {
	m := must(open(clinic()))
	if stay, young := m.Named("stay"), m.Named("referrals per week[young]"); stay.Values[0] != 3 || stay.Min != 1 || stay.Max != 6 || young.Values[0] != 4 {
		t.Errorf("stay is %+v, and the referrals %+v", stay, young)
	}
	for _, want := range []string{"referrals.csv", "uses its position for stay"} {
		if !strings.Contains(fmt.Sprint(m.Draft.Links, notes(m)), want) {
			t.Errorf("the notes are %s, want %s", notes(m), want)
		}
	}
	if diff := cmp.Diff([]draft.Chart{{Title: "The list", Variables: []string{"Waiting[young]", "Waiting[old]", "Staffing.places"}}}, m.Scalars.Charts); diff != "" {
		t.Error(diff)
	}
	at := func(x, y float64) draft.Point { return draft.Point{X: x, Y: y} }
	want := []draft.View{{
		Items: []draft.Item{
			{Name: "Waiting", At: at(130, 100), Width: 60, Height: 40, LabelSide: "top"},
			{Name: "joining", At: at(50, 100), Pipe: []draft.Point{at(10, 100), at(100, 100)}},
			{Name: "all waiting", At: at(300, 200)},
			{Name: "Waiting", At: at(200, 200), Ghost: true},
			{Name: "Staffing", At: at(400, 200)},
		},
		Arrows: []draft.Arrow{{From: 3, To: 2, Through: new(at(250, 150))}, {From: 2, To: 4}},
	}}
	if diff := cmp.Diff(want, m.Draft.Views, cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Error(diff)
	}

	old := must(Read("m", `<xmile><sim_specs><stop>1</stop></sim_specs><model>
		<aux name="p"><eqn>1</eqn><display x="0" y="50"><label_side>left</label_side></display></aux>
		<aux name="q"><eqn>p</eqn><display x="100" y="50"/></aux>
		<display><connector x="0" y="59"><from>p</from><to>q</to></connector></display></model></xmile>`, nil))
	want = []draft.View{{
		Items:  []draft.Item{{Name: "p", At: at(0, 50), LabelSide: "left"}, {Name: "q", At: at(100, 50)}},
		Arrows: []draft.Arrow{{From: 0, To: 1, Through: new(at(50, 100))}},
	}}
	if diff := cmp.Diff(want, old.Views, cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Error(diff)
	}
}

func TestWhatIsUnknownIsNoted(t *testing.T) {
	m := must(open(`<?xml version="1.0" encoding="Shift_JIS"?>` + stella(`<aux name="x" isee:novel="é"><eqn>1</eqn></aux>`, "<isee:gadgets/>", submodel("spare"),
		`<isee:controls><isee:control name="gone" value="1"/></isee:controls>`)))
	for _, want := range []string{"the setting novel of x", "<gadgets>", "the model spare", "saved value for gone"} {
		if !strings.Contains(notes(m), want) {
			t.Errorf("the notes are %s, want %s", notes(m), want)
		}
	}
}

func TestRefusals(t *testing.T) {
	stock := func(inside string) string { return stella(`<stock name="s"><eqn>0</eqn>` + inside + `</stock>`) }
	one, limited := stella(aux("x", "1")), stella("<stock name='s'><eqn>0</eqn><outflow>f</outflow>"+
		"<conveyor discrete='true'><len>1</len><in_limit>1</in_limit></conveyor></stock><flow name='f'/>")
	for text, want := range map[string]string{
		stock("\n<queue/>"):                                          "3: s: lifesheet cannot run a queue",
		stock("<isee:oven/>"):                                        "2: s: lifesheet cannot run an oven",
		stock("<isee:novel/>"):                                       "2: s: lifesheet cannot run a variable with <novel> in it",
		stock("<inflow>f</inflow>"):                                  "2: s: its inflow f is not in the model",
		stock("<conveyor/>"):                                         "2: s: the conveyor has no transit time",
		strings.Replace(limited, "<dt>1", "<dt>0.5", 1):              "2: s: lifesheet cannot run a discrete conveyor",
		stock("<conveyor><len>1</len><arrest>1</arrest></conveyor>"): "2: s: lifesheet cannot run a conveyor that can be arrested",
		stock("<event_poster><threshold><event sim_action='stop'/></threshold></event_poster>"):                "2: s: lifesheet cannot run an event that stops the run",
		stella(`<stock name="s"><eqn>1, 2</eqn><conveyor><len>2</len></conveyor></stock>`):                     "2: s: lifesheet cannot run a conveyor that starts from a list",
		stella(`<flow name="f"><eqn>1</eqn><multiplier>2</multiplier></flow>`):                                 "2: f: lifesheet cannot run a flow that converts its units",
		stella(`<flow name="f" isee:spreadflow="even"><eqn>1</eqn></flow>`):                                    "2: f: lifesheet cannot run an inflow that is spread",
		stella(`<isee:gadget name="g"/>`):                                                                      "2: g: lifesheet cannot run a model with <gadget>",
		stella(aux("x", "1 +\n\nQELEM(1, 2)")):                                                                 "4: x: lifesheet does not have the function QELEM",
		stella(aux("x", "1 +\n* 2")):                                                                           "3: x: expected a number",
		stella(aux("x", `"open`)):                                                                              "2: x: this name has no closing quote",
		stella(aux("v", "1", over("D")) + aux("x", "SUM(v[*] * v)", over("D"))):                                "2: x[a]: v stands beside a wildcard",
		stella(aux("x", "NAN")):                                                                                "2: x: lifesheet cannot run an equation with NAN",
		stella(aux("x", "DERIVN(TIME, 5)")):                                                                    "2: x: lifesheet cannot run DERIVN with an order",
		stella(aux("x", "{to do}")):                                                                            "2: x: it has no equation",
		stella(aux("x", "1", "<eqn>2</eqn>")):                                                                  "2: x: it has 2 equations",
		stella(aux("x", "1", "<gf><xpts>0,1</xpts><ypts>1,one</ypts></gf>")):                                   `2: x: "one" in its graph is not a number`,
		stella(aux("x", "1", "<gf type='spline'><xpts>0</xpts><ypts>1</ypts></gf>")):                           "2: x: lifesheet cannot run a graphical function of the type spline",
		stella(aux("x", "1") + "\n" + aux("X", "2")):                                                           "3: X: the model has that name already, on line 2",
		stella(`<module name="m"/>`):                                                                           "2: m: the file has no <model> for this module",
		stella(`<module name="m" resource="m.stmx"/>`):                                                         "2: m: the file m.stmx is missing",
		stella(`<module name="m">`+over("D")+`</module>`, submodel("m")):                                       "2: m: lifesheet cannot run an array of modules",
		stella(`<module name="m"/>`+aux("y", "1"), submodel("m", aux("x", "y"))):                               `2: m.x: unknown name "y"`,
		stella(`<module name="m"><connect to="x" from="m.x"/></module>`, submodel("m", aux("x", "1"))):         "2: m.x: it is connected to itself",
		stella(`<module name="m"/>`, submodel("m", `<module name="n"/>`), submodel("n", `<module name="m"/>`)): "2: m.n.m: the module contains itself",
		stella(aux("x", "F(1)"), `<macro name="F"><parm>a</parm><eqn>F(a) + F(a)</eqn></macro>`):               "2: x: in F, the macro F calls itself",
		strings.Replace(one, "<sim_specs>", `<sim_specs method="gear">`, 1):                                    "1: the run: lifesheet cannot run the method gear",
		strings.Replace(one, "<dt>1", "<dt>0,5", 1):                                                            `1: dt must be a number, not "0,5"`,
		strings.Replace(one, "<dt>1", "<dt reciprocal='true'>0", 1):                                            "1: DT must be more than 0",
		strings.Replace(one, "</header>", `<includes><include resource="lib.xml"/></includes></header>`, 1):    "1: lib.xml: lifesheet cannot run a model that includes another file",
		strings.Replace(one, "</aux>", "</flow>", 1):                                                           "2: the XML is damaged: </flow> closes nothing",
		strings.TrimSuffix(one, "</xmile>"):                                                                    "3: the XML is damaged or cut short",
		one + one:                                                                                              "3: <xmile> follows the end of the model",
		`<!DOCTYPE xmile [<!ENTITY e "1">]>` + strings.Replace(one, "<eqn>1", "<eqn>&e;", 1):                   "2: the XML is damaged: invalid character entity &e;",
	} {
		if _, err := open(text); err == nil || !strings.HasPrefix(err.Error(), "m.stmx:"+want) {
			t.Errorf("got %v\nwant m.stmx:%s", err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	var doubling []string
	for i := range 40 {
		doubling = append(doubling, submodel(fmt.Sprint("m", i), fmt.Sprintf(`<module name="p" model_name="m%d"/><module name="q" model_name="m%[1]d"/>`, i+1)))
	}
	for what, text := range map[string]string{
		"nesting":               stella(strings.Repeat("<group>", 1000)),
		"a long dimension":      stella(aux("x", "1", over("E")), `<dimensions><dim name="E" size="1000000000"/></dimensions>`),
		"a product of sizes":    stella(aux("x", "1", over("E", "E", "E")), `<dimensions><dim name="E" size="1000"/></dimensions>`),
		"modules that double":   stella(`<module name="m0"/>`, append(doubling, submodel("m40"))...),
		"draws inside draws":    stella(aux("x", strings.Repeat("NORMAL(", 30)+"0"+strings.Repeat(", 1, 1, 0, 1)", 30))),
		"the points of a graph": stella(aux("x", "1", "<gf><xscale max='1'/><ypts>"+strings.Repeat("1,", limit.GraphPoints+1)+"</ypts></gf>")),
	} {
		if _, err := open(text); !errors.As(err, new(limit.Error)) {
			t.Errorf("%s: got %v", what, err)
		}
	}
}

// fuzz also holds every model that starts to the start of its written form.
func fuzz(t *testing.T, text string) {
	m, err := open(text)
	if err != nil {
		if !strings.HasPrefix(err.Error(), "m.stmx:") {
			t.Errorf("the error does not name the file: %v", err)
		}
		return
	}
	var written strings.Builder
	// Laying out a diagram would take nearly all of the fuzzer's time.
	if writeModel(&written, m, func(*restated) *element { return nil }) != nil {
		return
	}
	back, err := open(written.String())
	if err == nil {
		_, err = back.Begin()
	}
	if err != nil {
		t.Errorf("%v in\n%s", err, &written)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(clinic())
	f.Add(markedTank)
	f.Fuzz(fuzz)
}

// FuzzEquation keeps the XML whole, which few changes to a file's bytes do.
func FuzzEquation(f *testing.F) {
	f.Add(`IF "v"[a] MOD 2 THEN HISTORY(SELF, TIME - 1) ELSE DELAYN(v[b] // 2, 3, 2) {note}`)
	f.Add(`NORMAL(m.y, SUM(v[*]), , 0) + DERIVN(g(-TIME), 2) ^ PULSE(1) + RANK(v[a:b], 1)`)
	f.Fuzz(func(t *testing.T, equation string) {
		fuzz(t, stella(aux("x", equation)+aux("v", "1, 2", over("D"))+`<module name="m"/><gf name="g"><xpts>0,1</xpts><ypts>2,3</ypts></gf>`, submodel("m", aux("y", "1"))))
	})
}

func TestTheDraftIsAsItsAuthorWroteIt(t *testing.T) {
	const units = `<model_units><unit name="People"><eqn/><alias>person</alias></unit><unit name="kph"><eqn>km/hour</eqn></unit></model_units>`
	m := must(open(stella(aux("x", "NORMAL(D,\n 1, NAN, 0, 9)", over("D")), units)))
	eq := m.Draft.Defs[0].Eq
	line, _ := eq.Locate(eq.Tree.Args[1].Pos)
	got := fmt.Sprintf("%d %s %q %d %v %s", len(m.Draft.Defs), eq.Tree, eq.Text, line, m.Draft.Units, m.Equation(m.Named("x[b]")))
	want := `1 NORMAL(D, 1, NAN, 0, 9) "NORMAL(D,\n 1, NAN, 0, 9)" 3 [{People [person] } {kph [] km/hour}] NORMAL(2, 1, NAN, 0, 9)`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
