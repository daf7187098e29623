package request

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lifesheet/lifesheet/internal/plain"
)

const policies = `format = 2
time = { stop = 4, dt = 1 }
constants = { k = { value = 1, min = 0, max = 9 }, "a: b" = 2, "c; d=e" = 3 }
stocks.s = 5
[scenarios]
High = { k = 8 }
`

const arrays = `{UTF-8}
region: north, south, east ~~|
coast: south, east ~~|
age: young, old ~~|
rate[region] = 1, 2, 3 ~~|
size[region, age] = 1 ~~|
"odd ~ {name}" = 1 ~~|
effect((0,0),(1,1),(2,4)) ~~|
x[region] = rate[region] * effect(Time) * size[region, old] * "odd ~ {name}" ~~|
INITIAL TIME = 0 ~~|
FINAL TIME = 4 ~~|
TIME STEP = 1 ~~|
SAVEPER = 1 ~~|
`

// chosen gives the scenarios as texts, or else the error.
func chosen(model, changes string, scenarios ...string) string {
	files := fstest.MapFS{"m": {Data: []byte(model)}, "plans/b.cin": {Data: []byte(changes)}}
	p, err := (&Request{Model: "m", Scenarios: scenarios, Files: files}).Plain()
	if err != nil {
		return err.Error()
	}
	var texts []string
	for _, s := range p.Scenarios {
		texts = append(texts, s.Name+" {"+DescribeSettings(s.Settings)+"}")
	}
	return strings.Join(texts, ", ")
}

func TestScenariosAsTheyAreTyped(t *testing.T) {
	for typed, want := range map[string]string{
		"Low: k=0.5; S = 7;":       "High {k=8}, Low {initial s=7; k=0.5}",
		"High: dt=1/8":             "High {DT=0.125}",
		"k=2":                      "High {k=8}, k=2 {k=2}",
		"none|Plan B: x=1: k=2":    "Plan B: x=1 {k=2}",
		"none|Odd: a: b=1":         "Odd {a: b=1}",
		"none|Odd: c; d=e=1; k=+3": "Odd {c; d=e=1; k=3}",
		"none|Blank:":              "Blank {}",
		"A: k=1|A: k=2":            `two scenarios are named "A"; give each a name of its own`,
		"a:|b:|c:|d:|e:|f:":        "7 scenarios are too many; the limit is 6, with any that the model has",
		"A: k=1|none|A: k=2":       "A {k=2}",
		"A: k=10":                  `the scenario "A": k must be a number from 0 to 9, not 10`,
		"A: k=1; K=2":              `the scenario "A": k is set twice; set it once`,
		"A: DT=0":                  `the scenario "A": DT must be more than 0, not 0`,
		": k=1":                    `the scenario "": it needs a name`,
		"A: k=1, s=2":              "--scenario A: k=1, s=2: put a semicolon between its settings",
		"A: k=1,5":                 `--scenario A: k=1,5: k needs a number such as 4.5 or 1/12, not "1,5"`,
		"Masks":                    "--scenario Masks: " + errScenario.Error(),
	} {
		if got := chosen(policies, "", strings.Split(typed, "|")...); got != want {
			t.Errorf("%s gives\n%s, want\n%s", typed, got, want)
		}
	}
	if got := chosen(policies+"[scenarios.Wrong]\ns = 1\nkk = 2", ""); !strings.HasPrefix(got, `m:9: the scenario "Wrong": the model model has no constant "kk"`) {
		t.Errorf("a wrong name in the file gives %s", got)
	}
}

func TestFilesOfChanges(t *testing.T) {
	for changes, want := range map[string]string{
		"RATE[North]= -5e-1\nrate[north] = 7":                  "b {rate[north]=7}",
		"rate[coast] = 8,\n  9\nsize[east, age] = 4":           "b {rate[east]=9; rate[south]=8; size[east,old]=4; size[east,young]=4}",
		"size[coast,age] = 1,2;\n3,4;\n0 <= rate[east] = 5":    "b {rate[east]=5; size[east,old]=4; size[east,young]=3; size[south,old]=2; size[south,young]=1}",
		":COMSYS After 9\n0 <= rate[east] = .5 <= 1 FRAC":      "b {rate[east]=0.5}",
		"{ two\nlines }\n\"odd ~ {name}\" = \\\n 2 ~ m\n~ a |": "b {odd ~ {name}=2}",
		"effect((0,1),\n(1,2),(3,5))":                          "b {effect.x[2]=3; effect[0]=1; effect[1]=2; effect[2]=5}",
		"effect(0,2, 6,7)":                                     "b {effect.x[1]=2; effect[0]=6; effect[1]=7; effect[2]=7}",
		"FINAL TIME = 4\nSAVEPER = TIME STEP\nTIME STEP = 0.5": "b {DT=0.5}",
		"\nFINAL TIME = 9":                                     "plans/b.cin:2: FINAL TIME is 9, and all the runs need the same times",
		"rate[east] = 1\n\nrates[east] = 2":                    `plans/b.cin:3: the scenario "b": the model m has no constant "rates[east]"`,
		"rate[region] = 1, 2":                                  "plans/b.cin:1: rate",
		"rate[east] = 1,5":                                     "plans/b.cin:1: rate",
		"x[east] = 2":                                          `plans/b.cin:1: the scenario "b": x[east] cannot be set`,
		"rate[east] = 2 * 3":                                   "plans/b.cin:1: expected the end of the equation",
		"effect(0,1,2,3, 0,0,0,0)":                             "plans/b.cin:1: effect has 4 points, and only 3 in the model",
		"rate[east] = 4 ~ m\nrate[south] = 3 ~ m |":            "b {rate[east]=4; rate[south]=3}",
		"effect(0,0.5,2, 1,1,1)\neffect(0,1,2, 3,3,3)":         "b {effect[0]=3;",
		"rate[east] = 4 <= rate[south] = 3":                    "plans/b.cin:1: expected the end of the equation",
		"rate = 4":                                             `plans/b.cin:1: the scenario "b": rate is an array; name one element, such as rate[north]`,
		"{ nothing }":                                          "plans/b.cin: it changes nothing",
	} {
		if got := chosen(arrays, changes, "plans/b.cin"); !strings.HasPrefix(got, want) {
			t.Errorf("%q gives\n%s, want\n%s", changes, got, want)
		}
	}
}

// Whatever is accepted can be written as a choice, and read back.
func FuzzScenario(f *testing.F) {
	f.Add("A: b: k=1/3; DT=0.5", "rate[coast] = 1, 2\neffect((0,1))\n0<=size[east,old]=2<=3")
	f.Fuzz(func(t *testing.T, typed, changes string) {
		for model, text := range map[string]string{policies: typed, arrays: "b.cin"} {
			r := Request{Model: "m", Scenarios: []string{text}, Files: fstest.MapFS{"m": {Data: []byte(model)}, "b.cin": {Data: []byte(changes)}}}
			p, err := r.Plain()
			if err != nil {
				continue
			}
			r.Scenarios = ScenarioChoices(p.Model, p.Scenarios)
			same := func(a, b plain.Scenario) bool { return a.Name == b.Name && maps.Equal(a.Settings, b.Settings) }
			if again, err := r.Plain(); err != nil || !slices.EqualFunc(again.Scenarios, p.Scenarios, same) {
				t.Errorf("%q is not read back: %v", r.Scenarios, err)
			}
		}
	})
}

func TestAScenarioAloneHasItsOwnFlags(t *testing.T) {
	r := Request{Model: "sir", Constants: map[string]float64{"Contacts": 9, "duration": 4}, Scenarios: []string{"A: contacts=2; DT=0.5"}}
	p, err := r.Plain()
	if err != nil {
		t.Fatal(err)
	}
	if got, want := strings.Join(p.Alone(p.Scenarios[0]).Flags, " "), "--model sir --set contacts=2 --set duration=4 --dt 0.5 --scenario none"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
