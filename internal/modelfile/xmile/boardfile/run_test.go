package boardfile

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/expr/exprtest"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/modelfile/xmile"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

const everything = "testdata/everything.toml"

func build(t *testing.T, r request.Request) *sim.Setup {
	t.Helper()
	s, _, err := r.Build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func write(t *testing.T, s *sim.Setup) string {
	t.Helper()
	var out bytes.Buffer
	if err := Write(t.Context(), &out, s, nil); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// results holds another program's run, by the expr.Key of each name.
type results map[string][]float64

func simulate(t *testing.T, file string) results {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(string(testkit.SDEverywhere(t, []byte(file)))), "\n")
	header, got := strings.Split(lines[0], "\t"), results{}
	for _, line := range lines[1:] {
		for i, text := range strings.Split(line, "\t") {
			value, err := strconv.ParseFloat(text, 64)
			if err != nil {
				t.Fatal(err)
			}
			got[expr.Key(header[i])] = append(got[expr.Key(header[i])], value)
		}
	}
	return got
}

func runAsPlainModel(t *testing.T, file string) results {
	t.Helper()
	draft, err := xmile.Read("life.xmile", file, nil)
	if err != nil {
		t.Fatal(err)
	}
	m, err := plain.Build(draft)
	if err != nil {
		t.Fatal(err)
	}
	got, vars := results{}, m.Variables()
	if err := m.Each(t.Context(), func(r *plain.Run) error {
		for _, v := range vars {
			got[expr.Key(v.Name)] = append(got[expr.Key(v.Name)], r.Values[v.Slot])
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return got
}

// difference describes the first value, of any field or of the measures
// named, in which the results depart from our own run.
func (got results) difference(t *testing.T, s *sim.Setup, measures map[string]string) string {
	t.Helper()
	first := ""
	check := func(name string, time int, want float64, v *system.Var) {
		values := got[expr.Key(name)]
		switch {
		case first != "":
		case len(values) != s.Generations+1:
			first = fmt.Sprintf("%s has %d values", name, len(values))
		case !(math.Abs(values[time]-want) <= 1e-11*max(1, math.Abs(want))):
			first = fmt.Sprintf("%s at time %d is %v, not %v; its equation is %v", name, time, values[time], want, v.Eq)
		}
	}
	err := s.Each(t.Context(), func(r *sim.Run) error {
		for i, v := range s.Model.Fields() {
			field, err := r.Field(v.Slot)
			if err != nil {
				return err
			}
			for at, want := range field {
				name := s.Size.Cell(at).String()
				if i > 0 {
					name = v.ID + " " + name
				}
				check(name, r.Time(), want, v)
			}
		}
		values, err := r.Measures()
		for i, want := range values {
			if v := s.Model.Of(system.Measure)[i]; measures[v.ID] != "" {
				check(measures[v.ID], r.Time(), want, v)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return first
}

func TestOurReaderAndSDEverywhereGiveOurRun(t *testing.T) {
	const format2 = "../../../../cmd/lifesheet/testdata/released/2/board.toml"
	population := map[string]string{"population": "population"}
	for name, c := range map[string]struct {
		asked    request.Request
		measures map[string]string // the names that the file gives them
	}{
		"life":         {request.Request{}, population},
		"life wrapped": {request.Request{Edges: "wrap"}, population},
		"life random":  {request.Request{Rows: 5, Cols: 7, Random: new(0.4), Seed: 9999970}, population},
		"one cell":     {request.Request{Rows: 1, Cols: 1, Cells: []string{"A1"}, Generations: request.StartOnly}, population},
		"life-like":    {request.Request{Model: "life-like", Rows: 6, Cols: 6, Edges: "wrap"}, population},
		"generations":  {request.Request{Model: "generations", Rows: 6, Cols: 6}, population},
		"forest-fire":  {request.Request{Model: "forest-fire", Rows: 4, Cols: 5, Random: new(0.2)}, map[string]string{"trees": "trees"}},
		"percolation":  {request.Request{Model: "percolation", Rows: 5, Cols: 5, Seed: 3}, map[string]string{"spans": "spans"}},
		"ising":        {request.Request{Model: "ising", Rows: 4, Cols: 4}, map[string]string{"energy": "energy", "alignment": "alignment"}},
		"epidemic":     {request.Request{Model: "../../../../examples/epidemic.toml", Rows: 4, Cols: 4, Random: new(0.2)}, map[string]string{"sick": "sick"}},
		"heat":         {request.Request{Model: "../../../../examples/heat.toml", Rows: 4, Cols: 7}, map[string]string{"coldest": "coldest"}},
		"traffic":      {request.Request{Model: "../../../../examples/traffic.toml", Cols: 9, Generations: 10}, map[string]string{"cars": "cars"}},
		"sandpile":     {request.Request{Model: "../../../../examples/sandpile.toml", Rows: 3, Cols: 4}, map[string]string{"sand": "sand"}},
		"format 2":     {request.Request{Model: format2, Generations: 5}, map[string]string{"spread": "spread"}},
		"dead edges":   {request.Request{Model: format2, Edges: "dead", Generations: 5}, nil},
		"everything":   {request.Request{Model: everything, Generations: 5}, map[string]string{"sum": "sum value", "span": "span", "rising": "rising"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := build(t, c.asked)
			if d := runAsPlainModel(t, write(t, s)).difference(t, s, c.measures); d != "" {
				t.Errorf("as a plain model, %s", d)
			}
			if d := simulate(t, write(t, s)).difference(t, s, c.measures); d != "" {
				t.Error(d)
			}
		})
	}
}

func TestEditedConstantsStayLive(t *testing.T) {
	t.Parallel()
	asked := request.Request{Model: "forest-fire", Rows: 4, Cols: 5, Generations: 20}
	before := build(t, asked)
	file := write(t, before)
	for name, value := range map[string]string{"SEED": "42", "DENSITY": "0.9", "GROWTH": "0.3"} {
		file = regexp.MustCompile(`(<aux name="`+name+`">\s*<eqn>)[^<]*`).ReplaceAllString(file, "${1}"+value)
	}
	asked.Seed, asked.Constants = 42, map[string]float64{"DENSITY": 0.9, "GROWTH": 0.3}
	got := simulate(t, file)
	if d := got.difference(t, build(t, asked), nil); d != "" {
		t.Error(d)
	}
	if got.difference(t, before, nil) == "" {
		t.Error("the edited file still gives the old run")
	}
}

func TestRandomEquations(t *testing.T) {
	t.Parallel()
	const head = `format = 1
board = { rows = 1, columns = 3 }
constants.K = -1.5
tables.T = [2, -1, 0.5, 0]
stocks.x = "COLUMN - 2.5"
flows.f = { to = "x", equation = "0.5" }
[auxiliaries]
`
	setup := func(text string) (*sim.Setup, error) {
		m, err := toml.ParseBoard("random", text)
		if err != nil {
			return nil, err
		}
		s := &sim.Setup{Model: m, Size: m.Size, Generations: 3}
		return s, s.Each(t.Context(), func(r *sim.Run) error {
			_, err := r.Fields(m.Fields())
			return err
		})
	}
	text, trees := head, exprtest.Trees([]string{"x", "K", "TIME", "COLUMN"}, "T", 4)
	for seed, kept := 0, 0; kept < 150; seed++ {
		line := fmt.Sprintf("v%d_ = %q\n", seed, trees.Example(seed).String())
		if _, err := setup(head + line); err == nil {
			text += line
			kept++
		}
	}
	s, err := setup(text)
	if err != nil {
		t.Fatal(err)
	}
	if d := simulate(t, write(t, s)).difference(t, s, nil); d != "" {
		t.Error(d)
	}
}
