package compare_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifesheet/lifesheet/export"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/compare"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/model"
)

type choices = request.Request

// outcome spells a comparison in a few words: "match", "1: B1 D2; uniflow",
// "constants" or "error: ...".
func outcome(results compare.Results, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	var all []string
	for _, r := range results {
		switch {
		case r.Err != nil:
			all = append(all, "error: "+r.Error)
		case r.Match:
			all = append(all, "match")
		case r.First == nil:
			all = append(all, "constants")
		default:
			all = append(all, fmt.Sprintf("%g: %s; %v", r.First.Time, strings.Join(r.First.Cells, " "), r.Causes))
		}
	}
	return strings.Join(all, " | ")
}

// check passes if got is want, in which a * stands for any text. The end of an
// error may be left out.
func check(t *testing.T, got, want string) {
	t.Helper()
	pattern := strings.ReplaceAll(regexp.QuoteMeta(want), `\*`, ".*")
	if strings.Contains(want, "error: ") {
		pattern += `\b[^|]*`
	}
	if !regexp.MustCompile("(?s)^" + pattern + "$").MatchString(got) {
		t.Errorf("got  %.400s\nwant %s", got, want)
	}
}

func compareText(t testing.TB, text string, o compare.Options) (compare.Results, error) {
	o.Input = strings.NewReader(text)
	results, err := compare.Files(t.Context(), []string{"-"}, o)
	if err == nil {
		err = cmp.Or(results.WriteText(io.Discard, message.Option.String), results.WriteJSON(io.Discard, message.Option.String))
	}
	return results, err
}

func setupOf(t testing.TB, r choices) *sim.Setup {
	t.Helper()
	s, _, err := r.Build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

type format = func(context.Context, io.Writer, *model.Model, export.Options) error

func exported(t testing.TB, write format, r choices, variable string) string {
	t.Helper()
	var out bytes.Buffer
	m, err := model.New(t.Context(), model.Options(r))
	if err != nil {
		t.Fatal(err)
	}
	if err := write(t.Context(), &out, m, export.Options{Variable: variable}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// save writes files, given as a name and then a text, and lists their paths.
func save(t testing.TB, namesAndTexts ...string) (paths []string) {
	t.Helper()
	dir := t.TempDir()
	for pair := range slices.Chunk(namesAndTexts, 2) {
		paths = append(paths, filepath.Join(dir, pair[0]))
		if err := os.WriteFile(paths[len(paths)-1], []byte(pair[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

func TestSamples(t *testing.T) {
	t.Parallel()
	const start = "testdata/runs/start.rle"
	for _, c := range []struct {
		files string
		r     choices
		want  string
	}{
		{"stella_[vh]* stella_array.csv stella_table_final.tab", choices{}, "match" + strings.Repeat(" | match", 4)},
		{"vensim* pysd* sde* student*", choices{}, "match" + strings.Repeat(" | match", 6)},
		{"netlogo_world/*", choices{}, "match"},
		{"netlogo_world/tick[^3].csv", choices{}, "error: *time 3 is missing"},
		{"netlogo_world/tick5.csv", choices{Pattern: start}, "match"},
		{"netlogo_world/tick5.csv", choices{}, "error: *nothing to compare"},
		{"start.rle golly_gen8.mc", choices{}, "match"},
		{"golly_gen8.mc start.rle", choices{}, "match"},
		{"start.rle golly_gen8.mc", choices{Constants: map[string]float64{"birth#": 4}}, "8: *[other-rule]"},
		{"start.rle golly_gen8.rle", choices{Generations: 8}, "match"},
		{"start.rle golly_gen8.rle", choices{Generations: 7}, "7: *[time-shift]"},
		{"start.rle golly_gen8.rle", choices{}, "error: *give -g"},
		{"golly_gen8.mc", choices{Pattern: start}, "match"},
		{"golly_gen8.mc", choices{Pattern: start, At: "B1"}, "8: *[]"},
		{"start.rle vensim.dat wrong_in_place.csv", choices{}, "match | 1: B1 D2; [in-place-update]"},
		{"stella_dt_quarter.csv", choices{}, "0.25: A2 B1 C1 D2; [fractional-dt]"},
		{"wrong_missing_cell.csv", choices{}, "error: *J10 is missing"},
		{"wrong_missing_cell.csv vensim.dat", choices{}, "error: *every cell | match"},
		{"sdeverywhere.tsv", choices{Constants: map[string]float64{"NEIGHBOR_MAX": 4}}, "*[other-rule]"},
		{"vensim.dat", choices{Rows: 11}, "error: *K10 is missing"},
		{"vensim.dat", choices{Rows: 9}, "error: *more than a board of 9x10"},
		{"vensim.dat", choices{Generations: 9}, "error: *time 9 is missing"},
		{"wrong_in_place.csv", choices{Pattern: start, Generations: request.StartOnly}, "match"},
	} {
		t.Run(c.files, func(t *testing.T) {
			var paths []string
			for glob := range strings.FieldsSeq(c.files) {
				found, _ := filepath.Glob("testdata/runs/" + glob)
				paths = append(paths, found...)
			}
			check(t, outcome(compare.Files(t.Context(), paths, compare.Options{Request: c.r})), c.want)
		})
	}
}

func everyModel() []choices {
	all := []choices{
		{Rule: "B36/S23", Random: new(0.4), Edges: "wrap"}, {Rule: "B2/S345/C40", Random: new(0.3), Rows: 30, Cols: 31},
		{Rule: "B1/S012V", Rows: 1, Cols: 7, Cells: []string{"A3"}}, {Rows: 1, Cols: 1, Cells: []string{"A1"}},
		{Rows: 6, Cols: 1, Random: new(0.9)}, {Pattern: "r-pentomino", Edges: "infinite"},
	}
	for _, name := range builtin.Names() {
		all = append(all, choices{Model: name, Seed: 3})
	}
	examples, _ := filepath.Glob("../../examples/*/*.toml")
	top, _ := filepath.Glob("../../examples/*.toml")
	top = slices.DeleteFunc(top, func(path string) bool { return filepath.Base(path) == "flu.toml" }) // has no board
	for _, path := range append(examples, top...) {
		all = append(all, choices{Model: path})
	}
	return all
}

func TestOwnFormatsMatch(t *testing.T) {
	t.Parallel()
	for _, r := range everyModel() {
		r.Generations, r.SeedChosen = 12, true
		fromFile := choices{Model: r.Model, Rule: r.Rule, Edges: r.Edges, Seed: r.Seed, SeedChosen: true}
		for name, write := range map[string]format{"csv": export.CSV, "json": export.JSON, "text": export.Text} {
			t.Run(filepath.Base(r.Model)+r.Rule+r.Pattern+" "+name, func(t *testing.T) {
				text := exported(t, write, r, "")
				for _, flags := range []choices{r, fromFile} {
					check(t, outcome(compareText(t, text, compare.Options{Request: flags})), "match")
				}
				fields := setupOf(t, r).Model.Fields()
				flow := fields[len(fields)-1].Name
				text = exported(t, write, r, flow)
				check(t, outcome(compareText(t, text, compare.Options{Request: r, Variable: flow})), "match")
			})
		}
		if s := setupOf(t, r); len(s.Model.Vars[s.Model.StartStock].States) > 0 {
			t.Run(r.Model+r.Rule+r.Pattern+" rle", func(t *testing.T) {
				first := r
				first.Generations = request.StartOnly
				paths := save(t, "a.rle", exported(t, export.RLE, first, ""), "b.rle", exported(t, export.RLE, r, ""))
				o := compare.Options{Request: choices{Model: r.Model, Seed: r.Seed, SeedChosen: true}}
				check(t, outcome(compare.Files(t.Context(), paths, o)), "match")
				if r.Pattern != "" {
					check(t, outcome(compare.Files(t.Context(), paths[1:], compare.Options{Request: r})), "match")
				}
			})
		}
	}
}

func TestJSONBringsItsModelButNotItsConstants(t *testing.T) {
	t.Parallel()
	for want, r := range map[string]choices{
		"match":                {Model: "forest-fire", Seed: 9, Cells: []string{"C3"}},
		"*[other-rule]":        {Model: "ising", Constants: map[string]float64{"TEMPERATURE": 2.345}},
		"constants":            {Pattern: "block", Constants: map[string]float64{"BIRTH#": 4}},
		"*[wrapped-edges]":     {Random: new(0.4), Edges: "wrap"},
		"error: *give --model": {Rule: "B2/S/C3"},
	} {
		check(t, outcome(compareText(t, exported(t, export.JSON, r, ""), compare.Options{})), want)
	}
}

func FuzzFiles(f *testing.F) {
	samples, _ := filepath.Glob("testdata/runs/*.*")
	for _, path := range append(samples, "testdata/runs/netlogo_world/tick1.csv") {
		if data, err := os.ReadFile(path); err == nil && (len(data) < 800 || strings.Contains(path, "tick")) {
			f.Add(string(data), uint8(0))
		}
	}
	for _, c := range layouts {
		f.Add(c.text, uint8(0))
	}
	small := choices{Model: "forest-fire", Rows: 2, Cols: 3, Generations: 2}
	f.Add(exported(f, export.JSON, small, ""), uint8(2))
	f.Add(exported(f, export.Text, small, ""), uint8(2))
	f.Fuzz(func(t *testing.T, text string, flags uint8) {
		choices := []choices{{}, {Cells: []string{"A1"}}, {Model: "forest-fire"}, {Edges: "infinite"}}
		r := choices[int(flags)%len(choices)]
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		r.Input = strings.NewReader(text)
		results, err := compare.Files(ctx, []string{"-"}, compare.Options{Request: r})
		if err != nil {
			return
		}
		if err := cmp.Or(results.WriteText(io.Discard, message.Option.String), results.WriteJSON(io.Discard, message.Option.String)); err != nil {
			t.Fatal(err)
		}
		for _, r := range results {
			if r.Match && (r.First != nil || !slices.ContainsFunc(r.Variables, func(c *compare.Count) bool { return c.Compared > 0 })) {
				t.Fatalf("a match with nothing behind it: %+v", r)
			}
		}
	})
}

// The usual size is 50x150 over 100 generations.
func BenchmarkFiles(b *testing.B) {
	for _, r := range []choices{
		{Rows: 50, Cols: 150, Generations: 100}, {Rows: 50, Cols: 150, Generations: 1000}, {Rows: 150, Cols: 500, Generations: 100},
	} {
		r.Random = new(0.4)
		other := r
		other.Rule = "B36/S23"
		for _, c := range []struct {
			name  string
			write format
			r     choices
		}{{"csv", export.CSV, r}, {"csv-other-rule", export.CSV, other}, {"json", export.JSON, r}, {"text", export.Text, r}} {
			b.Run(fmt.Sprintf("%s/%dx%dx%d", c.name, r.Rows, r.Cols, r.Generations), func(b *testing.B) {
				text := exported(b, c.write, c.r, "")
				b.ReportAllocs()
				for b.Loop() {
					if results, err := compareText(b, text, compare.Options{}); err != nil || results.Match() != (c.r.Rule == "") {
						b.Fatal(outcome(results, err))
					}
				}
			})
		}
	}
}
