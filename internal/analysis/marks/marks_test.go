package marks

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lifesheet/lifesheet/internal/analysis/loops"
	"github.com/lifesheet/lifesheet/internal/diagram"
	"github.com/lifesheet/lifesheet/internal/modelfile/modeltest"
	"github.com/lifesheet/lifesheet/internal/plain"
)

// pond's harvest rises with the fish at first, and then falls.
func pond(t *testing.T, stop int, report string) *plain.Model {
	t.Helper()
	return modeltest.Plain(t, fmt.Sprintf(`format = 2
name = "pond"
time = { start = 0, stop = %d, dt = 1 }
constants = { life = 8 }
stocks = { fish = 10 }
auxiliaries = { report = %q }
flows.births = { to = "fish", equation = "fish / 4" }
flows.deaths = { from = "fish", equation = "fish / life" }
flows.theft = { from = "fish", equation = "fish / 1000" }
flows.harvest = { from = "fish", equation = "MAX(0, 1 - ABS(fish - 12) / 8)" }`, stop, report))
}

func TestMarksOfARun(t *testing.T) {
	f := Find(t.Context(), pond(t, 20, "SMTH1(fish, 3)"))
	for _, want := range []diagram.Link{
		{From: "fish", To: "births", Positive: true},
		{From: "life", To: "deaths", Negative: true},
		{From: "fish", To: "harvest", Positive: true, Negative: true},
		{From: "fish", To: "report", Positive: true, Delayed: true},
	} {
		if !slices.Contains(f.Links, want) {
			t.Errorf("%v is not in %v", want, f.Links)
		}
	}
	// Theft is too small for a marker, and the harvest's loop changes its sign.
	want := []diagram.Loop{{Name: "R1", Path: []string{"fish", "births"}}, {Name: "B1", Path: []string{"fish", "deaths"}}}
	if diff := cmp.Diff(want, f.Loops); diff != "" {
		t.Error(diff)
	}
}

func TestNoMarksOfARunThatFailsOrIsLong(t *testing.T) {
	for name, m := range map[string]*plain.Model{
		"fails": pond(t, 20, "1 / (TIME - 5)"),
		"long":  pond(t, 500, "fish"+strings.Repeat(" + fish", 200)),
	} {
		if f := Find(t.Context(), m); f.Links != nil || f.Loops != nil {
			t.Errorf("%s: %v", name, f)
		}
	}
}

func TestNoMarksUnlessEveryStepIsScored(t *testing.T) {
	links := []loops.Link{{From: "a", To: "b", Sign: loops.Positive}}
	for name, r := range map[string]*loops.Result{
		"sampled":  {Stride: 2, Links: links},
		"unscored": {Stride: 1, Links: links, Groups: []*loops.Group{{Phases: []loops.Phase{{Unscored: true}}}}},
	} {
		if f := Of(r); f.Links != nil {
			t.Errorf("%s: %v", name, f)
		}
	}
}

func TestMarkersOfLeaders(t *testing.T) {
	group := func(name string, polarity loops.Sign, path ...string) *loops.Group {
		l := &loops.Loop{Name: name, Polarity: polarity, Variables: path, Key: strings.Join(path, " → "), Mean: 1}
		return &loops.Group{Loops: []*loops.Loop{l}, Phases: []loops.Phase{{Leader: l}}}
	}
	f := Of(&loops.Result{Stride: 1, Groups: []*loops.Group{
		group("R1", loops.Positive, "fish[a]", "births[a]"),
		group("R2", loops.Positive, "fish[b]", "births[b]"),
		group("R3", loops.Positive, "fish[c]", "births[d]", "fish[d]", "births[c]"),
		group("B1", loops.Changes, "weed", "growth"),
	}})
	want := []diagram.Loop{{Name: "R1", Path: []string{"fish", "births"}}, {Name: "B1", Path: []string{"weed", "growth"}}}
	if diff := cmp.Diff(want, f.Loops); diff != "" {
		t.Error(diff)
	}
}
