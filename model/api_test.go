package model_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lifesheet/lifesheet/export"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/model"
)

func TestAdviceNamesFieldsAndNotFlags(t *testing.T) {
	ctx, k4 := t.Context(), model.Cell{Row: 10, Col: 3}
	life := newModel(t, model.Options{})
	start, _ := life.At(ctx, 0)
	refusal := func(o model.Options) string { return fmt.Sprint(model.New(ctx, o)) }
	for _, c := range [][2]string{
		{refusal(model.Options{Cells: []string{"K4"}}), "use Options.Rows for a larger one"},
		{refusal(model.Options{Constants: map[string]float64{"WRAP": 1}}), `use Options.Edges = "wrap" or Options.Edges = "dead"`},
		{refusal(model.Options{Rule: "B3/S", Constants: map[string]float64{"BIRTH#": 1}}), "Options.Rule cannot be mixed with BIRTH#,"},
		{refusal(model.Options{Pattern: "nothing"}), "; model.Patterns lists them"},
		{refusal(model.Options{Model: "-"}), `"-" stands for Options.Input, and there is none`},
		{refusal(model.Options{Pattern: "-", Cols: 2, Input: strings.NewReader("3o!")}), "the pattern on Options.Input does not fit"},
		{fmt.Sprint(model.Compare(ctx, model.CompareOptions{}, "-")), `"-" stands for Options.Input, and there is none`},
		{fmt.Sprint(life.Inspect(ctx, k4, 0)), "use Options.Rows"},
		{fmt.Sprint(start.Explain(k4)), "use Options.Rows"},
		{fmt.Sprint(start.Value("alive", k4)), "use Options.Rows"},
		{library.Terms(message.Generations.Is("0")), "Options.Generations = model.StartOnly"},
		{fmt.Sprint(model.Compare(ctx, model.CompareOptions{})), "there is nothing to compare"},
		{
			fmt.Sprint(export.Workbook(ctx, io.Discard, newModel(t, model.Options{Rows: 200, Cols: 200, Generations: 100}), export.Options{})),
			"use export.Options.AllowLarge to write it anyway, or else the largest that fits is Options.Generations = ",
		},
	} {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("got %q, want %q in it", c[0], c[1])
		}
	}
}

func TestFilesKeepsTheDiskOut(t *testing.T) {
	const onDisk = "../examples/heat.toml"
	newModel(t, model.Options{Model: onDisk})
	if _, err := model.New(t.Context(), model.Options{Model: onDisk, Files: fstest.MapFS{}}); err == nil {
		t.Error("the model was read from the disk")
	}
}

func TestInspectHasAllThatTheCommandPrints(t *testing.T) {
	for _, name := range model.Builtins() {
		m := newModel(t, model.Options{Model: name})
		if _, plain := m.Clock(); plain {
			continue
		}
		public, err := m.Inspect(t.Context(), model.Cell{Row: 1, Col: 3}, 2)
		if err != nil {
			t.Fatal(err)
		}
		own, _ := library.Open(m).Explain(t.Context(), grid.Cell{Row: 1, Col: 3}, 2, nil)
		got, _ := json.Marshal(public)
		want, _ := json.Marshal(own)
		if string(got) != string(want) || !strings.HasPrefix(public.Text, "Cell B4 (row B, column 4), generation 2") {
			t.Errorf("%s:\n got %s\nwant %s\n%s", name, got, want, public.Text)
		}
	}
}

func TestConstantsAreCopies(t *testing.T) {
	m := newModel(t, model.Options{Rule: "B36/S23", Random: new(0.5)})
	m.Constants()[0].Entries[6] = 0
	if c := m.Constants(); len(c) != 2 || c[0].Name != "BIRTH" || fmt.Sprint(c[0].Entries) != "[0 0 0 1 0 0 1 0 0]" {
		t.Errorf("got %+v", c)
	}
}

func TestCompareNamesTheCause(t *testing.T) {
	var run bytes.Buffer
	if err := export.CSV(t.Context(), &run, newModel(t, model.Options{Random: new(0.4), Edges: "wrap", Generations: 3}), export.Options{}); err != nil {
		t.Fatal(err)
	}
	o := model.CompareOptions{Options: model.Options{Files: fstest.MapFS{"runs/a.csv": {Data: run.Bytes()}}}}
	v, err := model.Compare(t.Context(), o, "runs")
	if err != nil || len(v) != 1 || v[0].Match || !slices.Equal(v[0].Causes, []string{"wrapped-edges"}) ||
		v[0].First.Explanation.Generation != 0 || !strings.Contains(v[0].Text, "Options.Edges") {
		t.Fatalf("got %+v, %v", v, err)
	}
	if v[0].Compared != 300 || v[0].Differing == 0 || v[0].Alternatives != nil {
		t.Errorf("got %+v", v[0])
	}
	o.Edges = "wrap"
	if v, err = model.Compare(t.Context(), o, "runs/a.csv"); err != nil || !v[0].Match || v[0].First != nil {
		t.Errorf("got %+v, %v", v, err)
	}
}

func TestCompareListsAlternatives(t *testing.T) {
	// Fluid that fills a column in one step was updated in place, or is shown too late.
	run := strings.NewReader("time,A1,B1,C1,D1\n0,1,0,0,0\n1,1,1,1,1\n2,1,1,1,1\n")
	o := model.Options{Model: "percolation", Constants: map[string]float64{"POROSITY": 1}, Input: run}
	v, err := model.Compare(t.Context(), model.CompareOptions{Options: o}, "-")
	if err != nil || fmt.Sprint(v[0].Causes, v[0].Alternatives) != "[] [[in-place-update] [time-shift]]" {
		t.Errorf("got %+v, %v", v, err)
	}
}

func TestCompareExplainsAPlainModel(t *testing.T) {
	o := model.CompareOptions{Options: model.Options{Model: "sir", Input: strings.NewReader("time,Infected\n0,10\n1,99.125\n2,120.125\n")}}
	v, err := model.Compare(t.Context(), o, "-")
	if err != nil || v[0].First == nil || v[0].First.VariableExplanation == nil {
		t.Fatalf("got %+v, %v", v, err)
	}
	if e := v[0].First.VariableExplanation; e.Name != "Infected" || e.Time != 1 || v[0].Differing != 2 {
		t.Errorf("got %+v in %+v", e, v[0])
	}
}

func TestCompareRunsAModelFile(t *testing.T) {
	const key = "format = 2\ntime = { stop = 2 }\nstocks.x = 1\nflows.f = { to = 'x', equation = '2 * x' }\n"
	handIn := strings.NewReader(strings.Replace(key, "2 * x", "1 + x", 1))
	o := model.Options{Model: "key.toml", Files: fstest.MapFS{"key.toml": {Data: []byte(key)}}, Input: handIn}
	v, err := model.Compare(t.Context(), model.CompareOptions{Options: o}, "-")
	if err != nil || v[0].First == nil || v[0].First.Variable != "f" || v[0].First.Time == 0 {
		t.Errorf("got %+v, %v; want f to depart after the start", v, err)
	}
}

func TestWorkbookWarnsOfRounding(t *testing.T) {
	const file = "format = 2\n[stocks]\nx = 200\n[flows]\nf = { to = 'x', equation = 'INT(x * 0.29)' }\n"
	for m, want := range map[*model.Model]int{
		newModel(t, model.Options{Model: "-", Input: strings.NewReader(file), Generations: 1}): 1,
		newModel(t, model.Options{Generations: 1}):                                             0,
	} {
		var warnings []string
		err := export.Workbook(t.Context(), io.Discard, m, export.Options{Warn: func(text string) { warnings = append(warnings, text) }})
		if err != nil || len(warnings) != want || want == 1 && !strings.Contains(warnings[0], "f is 57 in generation 0, but may become 58") {
			t.Errorf("%s: got %q, %v", m.Name(), warnings, err)
		}
	}
}

func TestAModelThatNewDidNotMakeIsRefused(t *testing.T) {
	ctx := t.Context()
	for _, m := range []*model.Model{nil, {}} {
		_, errAt := m.At(ctx, 0)
		_, errTime := m.AtTime(ctx, 0)
		_, errInspect := m.Inspect(ctx, model.Cell{}, 0)
		errs := []error{errAt, errTime, errInspect}
		for _, write := range []func(context.Context, io.Writer, *model.Model, export.Options) error{
			export.Workbook, export.XMILE, export.SVG, export.Text, export.CSV, export.Measures, export.JSON, export.RLE, export.PNG, export.GIF,
		} {
			errs = append(errs, write(ctx, io.Discard, m, export.Options{}))
		}
		for i, err := range errs {
			if !errors.Is(err, library.ErrEmpty) {
				t.Errorf("call %d gave %v", i, err)
			}
		}
		if got := fmt.Sprint(m.Name(), m.Constants(), m.Variables(), m.Measures(), m.Notes()); got != "[] [] [] []" {
			t.Errorf("got %s", got)
		}
	}
}
