package interactive

import (
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The addresses in the file are in people's bookmarks. Never rewrite it: add another for a later format.
func TestAddressesOfFormat1StillOpen(t *testing.T) {
	text, err := os.ReadFile("testdata/address-1.txt")
	if err != nil {
		t.Fatal(err)
	}
	const tank = "format = 2\nname = \"tank\"\ntime = { start = 0, stop = 4, dt = 1 }\n[stocks]\n\"água fria\" = 5\n"
	want := []Choices{
		{},
		{Set: map[string]float64{"BIRTH#": 2, "NEIGHBOR_MAX": 4}, Rows: 12, Cols: 8, Edges: "wrap", Generations: new(0), Cells: new("A1,B2=1")},
		{Cells: new("")},
		{Rule: "B36/S23", Random: new(0.4), Seed: new(7)},
		{Model: "forest-fire", Pattern: "glider"},
		{Pattern: "my & your.rle", PatternFile: []byte("x = 3, y = 1\r\n3o!")},
		{Model: "tank.toml", Text: new(tank), Set: map[string]float64{"água fria": 1e21}, Start: new(-1.0), Stop: new(2.5), DT: new(0.25), Method: "rk4"},
		{Pattern: "grid.txt", PatternFile: []byte("qpq\nqpq\nqpq\n"), Live: "p", Dead: "q"},
	}
	addresses := strings.Fields(string(text))
	if len(addresses) != len(want) {
		t.Fatalf("there are %d addresses, not %d", len(addresses), len(want))
	}
	used := make([]bool, reflect.TypeFor[Choices]().NumField())
	for i, address := range addresses {
		var s Session
		got := do[Link](t, &s, "ReadAddress", address).Choices
		again := do[Link](t, &s, "ReadAddress", do[string](t, &s, "Address", Link{Choices: got})).Choices
		if diff := cmp.Diff(want[i], got) + cmp.Diff(want[i], again); diff != "" {
			t.Errorf("%s:\n%s", address, diff)
		}
		load(t, &s, got)
		for n := range used {
			used[n] = used[n] || !reflect.ValueOf(got).Field(n).IsZero()
		}
	}
	for n := range used {
		if !used[n] && !slices.Contains([]string{"Scenarios", "Kept", "Files", "Data", "Saved", "Named"}, reflect.TypeFor[Choices]().Field(n).Name) { // which came later
			t.Errorf("no address has the choice %s", reflect.TypeFor[Choices]().Field(n).Name)
		}
	}
}

func TestAddressesOfLaterFormatsStillOpen(t *testing.T) {
	scenarios, kept := []string{"Masks: contacts=4.5"}, []string{"A & B: DT=0.125; initial Recovered=300"}
	for file, want := range map[string]Link{
		"address-2.txt": {Choices{Model: "sir"}, new(10.25), "Infected"},
		"address-3.txt": {Choices: Choices{Model: "sir", Set: map[string]float64{"duration": 3}, Scenarios: scenarios, Kept: kept}},
		"address-4.txt": {Choices: Choices{
			Model: "sir", Files: map[string][]byte{"a=b.csv": []byte("time,Infected\n1,9\n")}, Data: []string{"a=b.csv"},
			Saved: `{"observed":[{"name":"Recovered","x":[1,2],"y":[3,4]}]}`,
		}},
	} {
		text, err := os.ReadFile("testdata/" + file)
		if err != nil {
			t.Fatal(err)
		}
		var s Session
		address := strings.TrimSpace(string(text))
		if diff := cmp.Diff(want, do[Link](t, &s, "ReadAddress", address)) + cmp.Diff(address, do[string](t, &s, "Address", want)); diff != "" {
			t.Error(diff)
		}
		load(t, &s, want.Choices)
	}
}

func TestBadAddressesAreRefused(t *testing.T) {
	var s Session
	whole := do[string](t, &s, "Address", Link{Choices: Choices{Model: "m", Text: new("some text")}})
	for _, address := range []string{
		"top", "rows=3", "v=0", "v=5", "v=4&file=a.csv", "v=1&seed=9007199254740993", "v=1&rows=2.5", "v=1&rows=1&rows=2", "v=1&set=3", "v=1&set=a=NaN", "v=1&color=red", "v=1&%zz", whole[:len(whole)-4],
	} {
		if c, failure := try[Link](t, &s, "ReadAddress", address); failure == nil {
			t.Errorf("%s gives %+v", address, c)
		}
	}
	noise := make([]byte, 400_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	if _, failure := try[string](t, &s, "Address", Link{Choices: Choices{Pattern: "p", PatternFile: noise}}); failure == nil {
		t.Error("an address that no browser keeps was written")
	}
}

func FuzzAddress(f *testing.F) {
	f.Add("v=1&set=a%3Db=1&model=m&cells=&dt=1e-9&model-file=" + pack("x"))
	f.Fuzz(func(t *testing.T, address string) {
		var s Session
		c, err := s.ReadAddress(t.Context(), address)
		if err != nil {
			return
		}
		if address, err = s.Address(t.Context(), c); err != nil {
			return
		}
		if again, err := s.ReadAddress(t.Context(), address); err != nil || !reflect.DeepEqual(again, c) {
			t.Errorf("%s gives %+v and %v, not %+v", address, again, err, c)
		}
	})
}
