package boardfile

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

type element struct {
	XMLName     xml.Name
	Name        string    `xml:"name,attr"`
	Eqn         string    `xml:"eqn"`
	Doc         string    `xml:"doc"`
	Inflows     []string  `xml:"inflow"`
	Outflows    []string  `xml:"outflow"`
	NonNegative *struct{} `xml:"non_negative"`
}

type elements struct {
	All []element `xml:",any"`
}

type document struct {
	Title     string   `xml:"header>name"`
	Variables elements `xml:"model>variables"`
}

func decode(t *testing.T, r request.Request) (d document, byName map[string]element) {
	t.Helper()
	if err := xml.Unmarshal([]byte(write(t, build(t, r))), &d); err != nil {
		t.Fatal(err)
	}
	byName = map[string]element{}
	keys := map[string]bool{}
	for _, e := range d.Variables.All {
		if keys[expr.Key(e.Name)] {
			t.Errorf("two variables are called %s", e.Name)
		}
		byName[e.Name], keys[expr.Key(e.Name)] = e, true
	}
	return d, byName
}

func TestLifeHasTheTextbooksForm(t *testing.T) {
	d, byName := decode(t, request.Request{})
	counts := map[string]int{}
	for _, e := range d.Variables.All {
		counts[e.XMLName.Local]++
		if e.XMLName.Local == "stock" && (!slices.Equal(e.Inflows, []string{"change_" + e.Name}) || e.Outflows != nil) || e.NonNegative != nil {
			t.Errorf("%s does not have one bi-flow", e.Name)
		}
	}
	// The auxiliaries are the neighbor counts, the constants and the population.
	if diff := cmp.Diff(map[string]int{"stock": 100, "flow": 100, "aux": 104}, counts); diff != "" {
		t.Error(diff)
	}
	for name, want := range map[string]string{
		"BIRTH NUMBER": "3", "NEIGHBOR MIN": "2", "NEIGHBOR MAX": "3", "A1": "0", "A3": "1", "J10": "0",
		"crowd A1": "A2 + B1 + B2",
		"crowd B4": "A3 + A4 + A5 + B3 + B5 + C3 + C4 + C5",
		"change B4": "IF B4 = 0 THEN (IF crowd_B4 = BIRTH_NUMBER THEN 1 ELSE 0) " +
			"ELSE (IF crowd_B4 < NEIGHBOR_MIN OR crowd_B4 > NEIGHBOR_MAX THEN -1 ELSE 0)",
	} {
		if got := byName[name].Eqn; got != want {
			t.Errorf("%s = %s, want %s", name, got, want)
		}
	}
}

func TestNamesGiveWayAndTextStaysText(t *testing.T) {
	d, byName := decode(t, request.Request{Model: everything})
	for name, want := range map[string]string{
		"PI value": "3", "DT value": "0.5", "B2 value 2": "7", "B2 value": "13", "Z99 value": "1", "other B2 value": "11",
		"SEED": "17", "SEED 2": "0", "A1 B2": "TIME", "mods_part B2": "1",
	} {
		if got := byName[name].Eqn; got != want {
			t.Errorf("%s = %q, want %s", name, got, want)
		}
	}
	if doc := byName["größe NUMBER"].Doc; d.Title != `Less < more & "so" on` || doc != "</doc> & more" {
		t.Errorf("the title is %q and the note is %q", d.Title, doc)
	}
	for _, name := range []string{"positive", "share", "unused A1", "start_only A1"} {
		if _, ok := byName[name]; ok {
			t.Errorf("%s is in the file", name)
		}
	}
}

func TestViewHasEverySymbolAndConnector(t *testing.T) {
	examples, _ := filepath.Glob("../../../../examples/*.toml")
	requests := []request.Request{{}, {Rows: 2, Cols: 1, Edges: "wrap", Cells: []string{"A1"}}, {Model: everything}}
	for _, model := range append(builtin.Names(), examples...) {
		if r := (request.Request{Model: model, Rows: 4, Cols: 4, Random: new(0.5)}); isBoard(r) {
			requests = append(requests, r)
		}
	}
	for i, r := range requests {
		file := write(t, build(t, r))
		faults, connectors := testkit.ViewFaults(t, file)
		if len(faults) > 0 {
			t.Errorf("%+v: %q", r, faults)
		}
		// Life has 684 from neighbors, 5 into each flow, and 100 into the population.
		if i == 0 && connectors != 684+500+100 {
			t.Errorf("Life has %d connectors", connectors)
		}
		if faults, _ := testkit.ViewFaults(t, strings.Replace(file, "<to>", "<to>x", 1)); len(faults) == 0 {
			t.Errorf("%+v: a lost connector goes unnoticed", r)
		}
	}
}

func isBoard(r request.Request) bool {
	m, err := (&request.Request{Model: r.Model}).Plain()
	return m == nil && err == nil
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("the disk is full") }

func TestRefusals(t *testing.T) {
	model := func(text string) request.Request {
		return request.Request{Model: "-", Input: strings.NewReader("format = 1\n" + text), Rows: 100, Cols: 100}
	}
	for want, r := range map[string]request.Request{
		"the limit is 10,000 cells":        {Rows: 100, Cols: 101},
		"the limit for XMILE is 5,000,000": model(`stocks.x = "ROW` + strings.Repeat("+ROW", 300) + `"`),
		"division by zero":                 model(`stocks.x = "1 / (ROW - 2)"`),
		"the disk is full":                 {},
	} {
		if err := Write(t.Context(), fullDisk{}, build(t, r), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestProgressAndCanceling(t *testing.T) {
	s := build(t, request.Request{Rows: 2})
	var seen [][2]int
	err := Write(t.Context(), io.Discard, s, func(done, total int) { seen = append(seen, [2]int{done, total}) })
	if err != nil || !slices.Equal(seen, [][2]int{{1, 4}, {2, 4}, {3, 4}, {4, 4}}) {
		t.Errorf("got %v, %v", seen, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := Write(ctx, io.Discard, s, func(int, int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
