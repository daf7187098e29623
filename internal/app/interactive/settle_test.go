package interactive

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type set = map[string]float64

func settled(t *testing.T, r LoadRequest) Choices {
	t.Helper()
	var s Session
	m := do[Model](t, &s, "Load", r)
	if m.Settled == nil {
		return r.Choices
	}
	if again := load(t, &s, *m.Settled).Settled; again != nil {
		t.Errorf("%+v settles a second time, to %+v", *m.Settled, *again)
	}
	return *m.Settled
}

func TestChoicesSettleToWhatTheControlsShow(t *testing.T) {
	high, maze := []byte("x = 3, y = 1, rule = B36/S23\n3o!"), []byte("x = 3, y = 1, rule = B3/S1234\n3o!")
	for _, c := range []struct{ asked, want Choices }{
		{Choices{Rule: "b3/s23"}, Choices{}},
		{Choices{Rule: "B2/S23"}, Choices{Set: set{"BIRTH#": 2}}},
		{Choices{Rule: "23/36"}, Choices{Rule: "B36/S23"}},
		{Choices{Set: set{"birth_number": 2, "neighbor-max": 4}}, Choices{Set: set{"BIRTH#": 2, "NEIGHBOR_MAX": 4}}},
		{Choices{Model: "sir", Set: set{"INFECTED": 5}}, Choices{Model: "sir", Set: set{"Infected": 5}}},
		{Choices{Pattern: "p.rle", PatternFile: high}, Choices{Rule: "B36/S23", Pattern: "p.rle", PatternFile: high}},
		{
			Choices{Pattern: "p.rle", PatternFile: maze},
			Choices{Model: "life", Set: set{"NEIGHBOR_MIN": 1, "NEIGHBOR_MAX": 4}, Pattern: "p.rle", PatternFile: maze},
		},
	} {
		if diff := cmp.Diff(c.want, settled(t, LoadRequest{Choices: c.asked})); diff != "" {
			t.Errorf("%+v:\n%s", c.asked, diff)
		}
	}
}

const tank = `format = 2
time = { stop = 4, dt = 1 }
constants = { delay = 2, tap = 3, spare = 1 }
stocks.water = 64
flows.drain = { from = "water", equation = "water / delay - tap" }
`

func TestAnEditTakesBackOnlyTheValuesThatItChanges(t *testing.T) {
	before := Choices{Model: "tank.toml", Text: new(tank), Set: set{"delay": 5, "spare": 2}, DT: new(0.5)}
	for _, c := range []struct {
		old, edited string
		set         set
		dt          *float64
	}{
		{"- tap", "- 2 * tap", before.Set, before.DT},
		{"delay = 2", "delay = 2.5", set{"spare": 2}, before.DT},
		{", spare = 1", "", set{"delay": 5}, before.DT},
		{"dt = 1", "dt = 0.25", before.Set, nil},
	} {
		edit := before
		edit.Text = new(strings.Replace(tank, c.old, c.edited, 1))
		got := settled(t, LoadRequest{edit, &before})
		if diff := cmp.Diff(c.set, got.Set) + cmp.Diff(c.dt, got.DT); diff != "" {
			t.Errorf("with %q for %q:\n%s", c.edited, c.old, diff)
		}
	}
}

func TestASliderReachesZeroOnlyIfTheRunSurvivesIt(t *testing.T) {
	var s Session
	lowest := set{}
	for _, c := range load(t, &s, Choices{Model: "tank.toml", Text: new(tank)}).Constants {
		lowest[c.Name] = c.Min
	}
	if diff := cmp.Diff(set{"delay": 0.01, "tap": 0, "spare": 0, "water": 0}, lowest); diff != "" {
		t.Error(diff)
	}
}

func TestAPatternsRuleGivesWayToTheNextPatternsButTheUsersDoesNot(t *testing.T) {
	var s Session
	open := func(old Choices, rule string) Choices {
		return do[Opened](t, &s, "Open", old, file("p.rle", "x = 3, y = 1, rule = "+rule+"\n3o!")).Choices
	}
	if got := load(t, &s, open(open(Choices{}, "B36/S23"), "B2/S")).Board.Rule; got != "B2/S" {
		t.Errorf("the second pattern runs as %s", got)
	}
	if got := load(t, &s, open(Choices{Set: set{"BIRTH#": 4}}, "B36/S23")).Board.Rule; got != "B4/S23" {
		t.Errorf("the user's rule has become %s", got)
	}
}
