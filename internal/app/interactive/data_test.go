package interactive

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestAModelAndItsFilesComeInAnyOrder(t *testing.T) {
	const text = `{UTF-8}
k = GET DIRECT CONSTANTS('in/k.csv', ',', 'A1') ~~|
j = GET DIRECT CONSTANTS('j.txt', ',', 'A1') ~~|
rain ~~|
Pond = INTEG(k * j * rain, 0) ~~|
INITIAL TIME = 0 ~~| FINAL TIME = 4 ~~| TIME STEP = 1 ~~|
`
	model, k, j := file("pond.mdl", text), file("k.csv", "2"), file("j.txt", "1")
	rain, seen := file("rain.csv", "time,rain\n0,1\n"), file("seen.csv", "time,Pond\n1,3\n2,6\n")
	for _, drops := range [][][]File{
		{{seen, k, file("notes.docx", "x"), model, j, rain}},
		{{model}, {k}, {j}, {rain}, {seen}},
		{{model}, {seen}, {rain}, {j}, {k}},
		{{model, rain}, {seen, j, k}, {model}, {k}, {seen}},
	} {
		var s Session
		var c Choices
		for _, files := range drops {
			c = do[Opened](t, &s, "Open", c, files...).Choices
		}
		if got := fmt.Sprint(slices.Sorted(maps.Keys(c.Files)), slices.Sorted(slices.Values(c.Data))); got != "[j.txt k.csv rain.csv seen.csv] [rain.csv seen.csv]" {
			t.Fatalf("%d drops give %s", len(drops), got)
		}
		if !load(t, &s, c).Plain.IsObserved || fmt.Sprint(charts(t, &s)[0].Lines[0].Dots) != "[1 3 2 6]" {
			t.Errorf("the charts are %+v", charts(t, &s))
		}
		if fitted := do[Fitted](t, &s, "Fit", FitRequest{c, []string{"K"}}); fitted.Values["k"] != 3 {
			t.Errorf("got %+v", fitted)
		}
	}
}

func TestATableThatIsRefusedChangesNothing(t *testing.T) {
	var s Session
	if _, failure := try[Opened](t, &s, "Open", Choices{Model: "sir"}, file("d.csv", "day,cases\n1,2\n2,3\n")); failure == nil || !strings.Contains(failure.Message, "d.csv:1:2") {
		t.Errorf("got %+v", failure)
	}
	opened := do[Opened](t, &s, "Open", Choices{}, file("m.toml", "format = 2\ntime.stop = 1\nstocks.s = 1"), file("d.csv", "day,cases\n1,2\n"))
	if opened.Choices.Data != nil || !strings.Contains(fmt.Sprint(opened.Notes), "the data is left out: d.csv:1:2") {
		t.Errorf("got %+v", opened)
	}
}

func TestDataIsTakenBesideAKeptRun(t *testing.T) {
	var s Session
	c := Choices{Model: "sir", Kept: []string{"Masks:contacts=4"}}
	if c = do[Opened](t, &s, "Open", c, file("d.csv", "day,Infected\n1,2\n2,3\n")).Choices; !load(t, &s, c).Plain.IsObserved {
		t.Errorf("the data is %q", c.Data)
	}
}
