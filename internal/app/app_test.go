package app_test

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/export"
	"github.com/lifesheet/lifesheet/internal/app"
	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/model"
)

// page is a front end like a browser's: files in memory, its own names for
// the options, and no LibreOffice.
type page struct {
	app.App
	store    files.Memory
	out      strings.Builder
	notes    []string
	progress []string
}

func newPage(t *testing.T) *page {
	t.Chdir(t.TempDir())
	t.Cleanup(func() {
		if left, _ := os.ReadDir("."); len(left) > 0 {
			t.Errorf("the disk got %v", left)
		}
	})
	p := &page{}
	p.App = app.App{
		Files: &p.store, Out: &p.out,
		Terms: func(o message.Option) string { return "<" + strings.TrimSpace(o.Name+" "+o.Value) + ">" },
		Note:  func(text string) { p.notes = append(p.notes, text) },
		Progress: func(label string) (func(int, int), func()) {
			return func(int, int) {}, func() { p.progress = append(p.progress, label) }
		},
	}
	return p
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestModelJobsRunInMemory(t *testing.T) {
	p, ctx := newPage(t), t.Context()
	must(t, p.PrintModel("life"))
	p.store.Put("in/my.toml", []byte(p.out.String()))
	p.store.Put("in/blinker.rle", []byte("x = 3, y = 1\n3o!"))
	chosen := model.Options{Model: "in/my.toml", Pattern: "in/blinker.rle", At: "B1", Generations: 2}

	must(t, p.Export(ctx, app.ExportJob{Model: chosen, Output: app.Output{Path: "life.xlsx"}}))
	must(t, p.Run(ctx, app.RunJob{Model: chosen, Output: app.Output{Path: "life.csv"}}))
	for path, report := range map[string]*string{"life.xlsx": nil, "*.csv": new("report.xlsx")} {
		if match, err := p.Compare(ctx, app.CompareJob{Model: chosen, Paths: []string{path}, Report: report}); !match || err != nil {
			t.Errorf("%s: match %t, %v\n%s", path, match, err, &p.out)
		}
	}
	p.out.Reset()
	must(t, p.Inspect(ctx, app.InspectJob{Model: chosen, Name: "A2"}))
	if !strings.Contains(p.out.String(), "A2 is dead and has 3 live neighbors") {
		t.Errorf("inspect wrote:\n%s", &p.out)
	}
	job := app.SweepJob{Model: chosen, Output: app.Output{Path: "sweep.xlsx"}}
	job.Vary, job.Runs = []string{"BIRTH#=2:3:1"}, new(2)
	must(t, app.Sweep(ctx, p.App, job))

	if got, _ := fs.Glob(&p.store, "*.*"); !slices.Equal(got, []string{"life.csv", "life.xlsx", "report.xlsx", "sweep.xlsx"}) {
		t.Errorf("the store holds %q", got)
	}
	want := []string{
		"wrote life.xlsx: life, 10x10 board, generations 0 to 2",
		"<generations> is the length of the run; to explain generation 2, use <generation 2>",
		"nothing here is left to chance, so one run at each point is exact; <random> gives each seed its own start",
	}
	if !slices.Equal(p.notes, want) {
		t.Errorf("got the notes %q, want %q", p.notes, want)
	}
	if got := slices.Compact(slices.Sorted(slices.Values(p.progress))); !slices.Equal(got, []string{"generations", "runs", "sizing the plane", "times"}) {
		t.Errorf("these steps finished: %q", got)
	}
}

func TestALabRunsInMemory(t *testing.T) {
	p := newPage(t)
	p.store.Put("roster.csv", []byte("id,name\ns1,First\ns2,Second\n"))
	must(t, p.Assign(t.Context(), app.AssignJob{Roster: "roster.csv", Output: app.Output{Path: "lab"}, Seed: new(7)}))
	if want := "(<task formulas> <seed 7>)"; !strings.Contains(p.notes[1], want) {
		t.Errorf("got %q, want %q in it", p.notes, want)
	}
	must(t, p.Grade(t.Context(), app.GradeJob{Assignment: "lab", HandIns: []string{"lab/students/s1.xlsx"}, Feedback: "feedback"}))
	rows := strings.Split(strings.TrimSpace(p.out.String()), "\n")
	if len(rows) != 3 || strings.Contains(rows[1], "missing") || !strings.Contains(rows[2], "missing") {
		t.Errorf("the marks are %q", rows)
	}
	if written, _ := fs.Glob(&p.store, "feedback/s1*"); len(written) != 1 {
		t.Errorf("the feedback is %q", written)
	}
}

// These errors pass through the public packages, which word them for Go programs first.
func TestErrorsTakeTheFrontEndsTerms(t *testing.T) {
	p := newPage(t)
	p.store.Put("old.xlsx", []byte("old"))
	export := func(o model.Options, path string) error {
		return p.Export(t.Context(), app.ExportJob{Model: o, Output: app.Output{Path: path}})
	}
	_, compareErr := p.Compare(t.Context(), app.CompareJob{Paths: []string{"old.xlsx"}, Report: new("./old.xlsx"), Force: true})
	for want, err := range map[string]error{
		"use <force> to replace it":     export(model.Options{}, "old.xlsx"),
		"so it needs <pattern>":         export(model.Options{At: "B2"}, "a.xlsx"),
		"; <patterns> lists them":       export(model.Options{Pattern: "nothing"}, "a.xlsx"),
		"use <allow-large> to write it": export(model.Options{Rows: 200, Cols: 200, Generations: 100}, "a.xlsx"),
		"use <rows> for a larger one":   p.Inspect(t.Context(), app.InspectJob{Name: "K4"}),
		"./old.xlsx is being compared":  compareErr,
	} {
		if got := fmt.Sprint(p.Terms.Error(err)); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}

// The About sheet shows a command line, whatever the front end calls the options.
func TestEveryFrontEndWritesTheSameWorkbook(t *testing.T) {
	p, chosen := newPage(t), model.Options{Pattern: "glider", Edges: "wrap", Rows: 6, Generations: 2}
	must(t, p.Export(t.Context(), app.ExportJob{Model: chosen, Output: app.Output{Path: "-"}}))
	m, err := model.New(t.Context(), chosen)
	must(t, err)
	var fromLibrary strings.Builder
	must(t, export.Workbook(t.Context(), &fromLibrary, m, export.Options{}))
	if p.out.Len() == 0 || p.out.String() != fromLibrary.String() {
		t.Errorf("the page wrote %d bytes, which differ from the library's %d", p.out.Len(), fromLibrary.Len())
	}
}
