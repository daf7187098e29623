package xmile

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lifesheet/lifesheet/internal/diagram"
	"github.com/lifesheet/lifesheet/internal/plain"
)

// standard gives a file that is not from Stella.
func standard(text string) string { return strings.Replace(text, "isee systems, inc.", "another", 1) }

// wantX also holds the file that we write to the same run under both sets of rules.
func TestWhereStellaDepartsFromTheStandard(t *testing.T) {
	for _, c := range []struct{ equation, inStella, elsewhere string }{
		{"(TIME - 4) MOD 3", "-1 0 -2 -1 0", "2 0 1 2 0"},
		{"MOD(TIME + 5, -3)", "2 0 1", "-1 0 -2"},
		{"2 * TIME MOD 3 * 2", "0 2 4 0 2", "0 4 2 0 4"},
		{"1 + 7 MOD 4 + 1", "5", "5"},
		{"ROUND(TIME - 2.5)", "-3 -2 -1 1 2", "-2 -1 0 1 2"},
		{"STEP(6, 1.2)", "0 0 6", "0 6 6"},
		{"STEP(6, 1.5) + STEP(1, 3)", "0 0 6 7", "0 0 6 7"},
		{"STEP(6, 2.2 - TIME)", "0 0 6", "0 6 6"},
		{"DELAY(TIME, 0.2, 9)", "9 0 1 2", "9 1 2 3"},
		{"DELAY(TIME, -1, 9)", "9 0 1 2", "9 1 2 3"},
		{"DELAY(TIME, 1.5, 9)", "9 9 0 1", "9 9 0 1"},
		{"DELAY(10 * TIME, 1 + STEP(2, 2), 9)", "9 0 10 20 30", "9 0 9 0 10"},
		{"DELAY(TIME, INIT(ROUND(0.2)), 9)", "9 0 1 2", "9 1 2 3"},
		{"(TIME - 0.1 + 0.2) MOD 1E12", "0.1 1.1", "0.1 1.1"},
		{"RUNCOUNT", "0", "1"},
	} {
		wantX(t, stella(aux("x", c.equation)), c.inStella)
		wantX(t, standard(stella(aux("x", c.equation))), c.elsewhere)
	}
}

func TestADelayTimeIsWrittenInsideItsBranch(t *testing.T) {
	wantX(t, standard(stella(aux("x", "IF TIME > 0 THEN DELAY(TIME, 4 / TIME, 9) ELSE 7"))), "7 9 0 2 3")
}

func TestStellasRunEndsAtTheNearestStep(t *testing.T) {
	text := strings.Replace(stella(aux("x", "TIME + STOPTIME")), "<stop>4", "<stop>3.6", 1)
	for text, want := range map[string]string{text: "[3.6 4.6 5.6 6.6 7.6]", standard(text): "[3.6 4.6 5.6 6.6]"} {
		m := must(open(text))
		if got := fmt.Sprint(run(t, m)["x"]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		roundTrip(t, m)
	}
}

func TestFunctionsOfARun(t *testing.T) {
	for equation, want := range map[string]string{
		"RUNCUM(TIME + 1)":                           "1 3 6 10 15",
		"RUNCUM(TIME + 1, TIME - 1, TIME)":           "1 3 5 7 9",
		"RUNCUM(TIME + 1, 1, 3)":                     "0 2 5 9 9",
		"RUNMEAN(2 * TIME)":                          "0 1 2 3 4",
		"RUNMEAN(2 * TIME, TIME - 1, TIME)":          "0 1 3 5 7",
		"RUNMEAN(TIME, 2, 3)":                        "0 0 2 2.5 2.5",
		"COMBINATIONS(1E6, 2 + 999996 * (TIME > 0))": "499999500000 499999500000",
		"1E12 * NORMALCDF(7, 8)":                     "1.2791904478",
		"RUNMAX(-ABS(TIME - 2))":                     "-2 -1 0 0 0",
		"RUNMIN(ABS(TIME - 2) + 1)":                  "3 2 1 1 1",
		"COMBINATIONS(2.5, TIME)":                    "1 3 3 1 0",
		"PERMUTATIONS(4, 2 * TIME - 2.5)":            "1 1 12 24 0",
		"NORMALCDF(-INF, 10, 10, TIME + .5)":         "0.5 0.5",
	} {
		wantX(t, stella(aux("x", equation)), want)
	}
}

func TestCountsAndAreasAgreeWithGonum(t *testing.T) {
	text := stella(aux("area", "NORMALCDF(-INF, z)") + aux("z", "(TIME / 100 - 2) ^ 3") + aux("ways", "COMBINATIONS(30, TIME MOD 31)"))
	got := run(t, must(open(strings.Replace(text, "<stop>4", "<stop>400", 1))))
	for i, z := range got["z"] {
		if want := distuv.UnitNormal.CDF(z); math.Abs(got["area"][i]-want) > 1e-12*want {
			t.Errorf("the area below %v is %v, want %v", z, got["area"][i], want)
		}
		if want := float64(combin.Binomial(30, i%31)); got["ways"][i] != want {
			t.Errorf("30 choose %d is %v, want %v", i%31, got["ways"][i], want)
		}
	}
}

const belt = `<stock name="belt"><eqn>6</eqn><inflow>on</inflow><outflow>off</outflow><conveyor><len>3</len></conveyor></stock>
	<flow name="on"><eqn>5 * TIME</eqn></flow><flow name="off"/>`

func TestArraysAndConveyors(t *testing.T) {
	for variables, want := range map[string]string{
		aux("v", "SIZE(SELF) + 10 * SIZE(SELF[*, 1])", over("D", "N")) + aux("x", "v[b, 2]"):           "26",
		aux("v", "IF N = 1 THEN TIME ELSE 2 * SELF[N - 1]", over("N")) + aux("x", "v[3]"):              "0 4 8",
		aux("v", "IF N MOD 2 = 0 THEN v[N - 1] ELSE N", over("N")) + aux("x", "v[2] + v[5 MOD 2 + 2]"): "4",

		aux("v", "4, 1, 4", over("N")) + aux("w", "9, 9, 2", over("N")) + aux("x", "RANK(v, TIME + 1, w)"): "2 3 1",

		belt + aux("x", "SIZE(belt)"): "3 3",
		belt + aux("x", "MEAN(belt)"): "2 1.3333333333 2.3333333333 5 10",
		belt + aux("x", "MAX(belt)"):  "2 2 5 10 15",
		belt + aux("x", "MIN(belt)"):  "2 0 0 0 5",
		belt + aux("x", "SUM(belt)"):  "6 4 7",
	} {
		wantX(t, stella(variables), want)
	}
}

func TestWhatChangesNoNumberIsOpened(t *testing.T) {
	wantX(t, stella(aux("x", "2", "<label>Two</label><non_negative/>")+`<isee:placeholder name="y"><eqn>.x</eqn></isee:placeholder>`), "2")
	chain := ""
	for i := range 300 {
		chain += fmt.Sprintf("IF 100 * TIME < %d THEN %[1]d ELSE ", i)
	}
	wantX(t, stella(aux("x", chain+"-1")), "1 101 201 -1")
	wantX(t, stella(aux("v", "E * TIME", over("E"))+aux("x", "MAX(v[*])"), `<dimensions><dim name="E" size="2500"/></dimensions>`), "0 2500")
}

func TestARefusalSaysWhatLifesheetLacks(t *testing.T) {
	array := aux("v", "N", over("N"))
	for text, want := range map[string]string{
		stella(array + aux("x", "INTERPOLATE(v, 0.5)")):                                 "x: lifesheet does not have the function INTERPOLATE",
		stella(aux("x", "CLOCKTIME")):                                                   "x: lifesheet does not have the function CLOCKTIME",
		stella(aux("x", "LOOKUPINV(x, 1)")):                                             "x: lifesheet does not have the function LOOKUPINV",
		stella(aux("x", "RUNMAX(TIME, 0, 1)")):                                          "x: lifesheet cannot run RUNMAX or RUNMIN over a part of the run",
		stella(array + aux("x", "v'", over("N"))):                                       "x: lifesheet cannot run a transposed array",
		stella(array + aux("x", "v[@1]", over("N"))):                                    "x: lifesheet cannot run a subscript with @",
		stella(array + aux("x", "v(2)")):                                                "x: lifesheet cannot run a subscript in round brackets; write v[2]",
		stella(array + aux("x", "MAX(v, 0)")):                                           "x: lifesheet cannot run MAX of a whole array beside other values; write v[*] for it",
		stella(belt + aux("x", "belt[1]")):                                              "x: lifesheet cannot run a subscript for one slat of the conveyor belt",
		stella(aux("x", "SIZE(nonsense)")):                                              `and the model has no "nonsense"`,
		stella(aux("x", "SIZE(foo(1))")):                                                "and foo(1) is none",
		stella(aux("betta", "1") + aux("x", "beta")):                                    `x: unknown name "beta"; did you mean betta?`,
		stella(strings.Replace(belt, "<len>3", "<len>2000", 1) + aux("x", "MAX(belt)")): "at most 1000 slats; use a larger DT",
		stella("", "<macro name='m'><eqn>1</eqn></macro>"):                              "the file has only macros, and no model to run; copy them into a model that calls them",
	} {
		if _, err := open(text); !strings.HasSuffix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestARunThatXMILECannotHoldIsRefused(t *testing.T) {
	vensim := fromVensim("x = INTEG(DELAY N(x, 2, 0, 2), 1)")
	own := must(open(standard(stella(aux("x", "DELAY(TIME, 1 + TIME / 2)")))))
	for want, m := range map[string]*plain.Model{
		"XMILE's RK2 is not Vensim's": must(vensim.Changed(plain.Changes{Method: "rk2"})),
		"x: in DELAY_N, XMILE cannot": must(vensim.Changed(plain.Changes{Method: "rk4"})),
		"x: XMILE cannot hold":        must(own.Changed(plain.Changes{Method: "rk4"})),
	} {
		if err := Write(&strings.Builder{}, m, diagram.Feedback{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCallsThatBuildLeavesOutOrRepeatsAreWrittenAlike(t *testing.T) {
	roundTrip(t, must(open(stella(aux("x", "NORMAL(RANDOM(0, 1), 1, 5, -1, 1) + TRUNC(1)")))))
	roundTrip(t, fromVensim(":MACRO: M(x, on) M = IF THEN ELSE(on, x, SMOOTH N(x, 3, 0, 2))\n"+
		":END OF MACRO: y = M(Time, INITIAL(1)) + SMOOTH N(Time, 3, 0, 3)"))
}
