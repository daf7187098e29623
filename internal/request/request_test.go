package request_test

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/request"
)

type (
	choices   = request.Request
	constants = map[string]float64
)

const samples = "../board/pattern/testdata/samples/"

// piped gives the request a pattern on standard input.
func piped(text string, r choices) choices {
	r.Pattern, r.Input = "-", strings.NewReader(text)
	return r
}

func build(t *testing.T, r choices) *sim.Setup {
	t.Helper()
	s, _, err := r.Build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// cellsAt lists the start stock's cells that are not 0, as in "A2 B3=2".
func cellsAt(t *testing.T, s *sim.Setup, generation int) string {
	t.Helper()
	r, err := s.At(t.Context(), generation)
	if err != nil {
		t.Fatal(err)
	}
	field, err := r.Field(s.Model.StartStock)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for i, x := range field {
		if x != 0 {
			names = append(names, strings.TrimSuffix(fmt.Sprint(s.Size.Cell(i), "=", x), "=1"))
		}
	}
	return strings.Join(names, " ")
}

type outcome struct {
	choices
	want string
}

// check compares each request's "model rule size edges: cells | notes".
func check(t *testing.T, outcomes []outcome) {
	t.Helper()
	for _, c := range outcomes {
		s, notes, err := c.Build(t.Context())
		if err != nil {
			t.Errorf("%+v: %v", c.choices, err)
			continue
		}
		got := fmt.Sprintf("%s %v %s %s: %s", s.Model.Name, s.Rule, s.Size, s.Edges, cellsAt(t, s, 0))
		for _, note := range notes {
			got += " | " + note.String()
		}
		if got != c.want {
			t.Errorf("%v\n got %s\nwant %s", s.Flags, got, c.want)
		}
	}
}

func TestChoices(t *testing.T) {
	b4 := []string{"b4"}
	check(t, []outcome{
		{choices{}, "life B3/S23 10x10 dead: A3 A6 C2 C4 C5 D5 E4 E5 E6"},
		{choices{Rows: 3, Cols: 4, Edges: "WRAP"}, "life B3/S23 3x4 wrap: A3 C2 C4"},
		{choices{Cells: []string{}}, "life B3/S23 10x10 dead: "},
		{choices{Cells: []string{"J10, a1", "B4"}}, "life B3/S23 10x10 dead: A1 B4 J10"},
		{choices{Rows: 1, Cols: 2, Random: new(1.0)}, "life B3/S23 1x2 dead: A1 A2"},
		{choices{Random: new(0.0)}, "life B3/S23 10x10 dead: "},
		{choices{Cells: b4, Constants: constants{"birth_number": 2, "neighbor-max": 5}}, "life B2/S2345 10x10 dead: B4"},
		{choices{Cells: b4, Rule: "highlife", Constants: constants{"BIRTH[7]": 1}}, "life-like B367/S23 10x10 dead: B4"},
		{choices{Cells: b4, Rule: "B1/S1V", Model: "life-like"}, "life-like B1/S1V 10x10 dead: B4"},
		{choices{Cells: []string{"B4=2"}, Model: "Generations", Constants: constants{"STATES": 3}}, "generations B2/S345/C3 10x10 dead: B4=2"},
		{choices{Cells: b4, Model: "forest-fire"}, "forest-fire <nil> 16x16 dead: B4"},
		{choices{Cells: b4, Model: "ising", Rows: 2, Cols: 4}, "ising <nil> 2x4 wrap: A1=-1 A2=-1 A3=-1 A4=-1 B1=-1 B2=-1 B3=-1 B4"},
		{
			choices{Cells: []string{"A1,L12"}, Edges: "infinite", Generations: 2},
			"life B3/S23 14x14 infinite: B2 M13 | the board grew to 14x14 to hold 2 generations; the start's A1 is now B2",
		},
	})
	for asked, want := range map[int]int{0: 40, request.StartOnly: 0, 7: 7} {
		if got := build(t, choices{Generations: asked}).Generations; got != want {
			t.Errorf("Generations %d gives %d, want %d", asked, got, want)
		}
	}
}

func TestAModelFileHasNoRuleAndItsFlagHasNoFolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.toml")
	text, _ := builtin.Text(builtin.Life)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	s := build(t, choices{Model: path, Constants: constants{"BIRTH#": 4}, Rows: 12, Pattern: samples + "rle_plain.rle", At: "B2"})
	if got, want := strings.Join(s.Flags, " "), "--model mine.toml --set BIRTH_NUMBER=4 --rows 12 --pattern rle_plain.rle --at B2"; got != want || s.Rule != nil {
		t.Errorf("got %s with the rule %v, want %s with none", got, s.Rule, want)
	}
}

func TestRefusals(t *testing.T) {
	cells, half := []string{"A1"}, new(0.5)
	for _, c := range []outcome{
		{choices{Cells: cells, Pattern: "glider"}, "--cells and --pattern both choose the start"},
		{choices{Cells: []string{}, Random: half}, "--cells and --random both"},
		{choices{Pattern: "glider", Random: half}, "--pattern and --random both"},
		{choices{At: "A1"}, "needs --pattern"},
		{choices{At: "A1", Cells: cells}, "needs --pattern"},
		{choices{Model: "-", Pattern: "-"}, "cannot both read standard input"},
		{choices{Pattern: "-"}, "there is none"},
		{choices{Rule: "B3/S23", Model: "ising"}, "--rule and --model both"},
		{choices{Rule: "B3/S23", Constants: constants{"neighbor_min": 1}}, "--rule cannot be mixed"},
		{choices{Rule: "B3/S23", Constants: constants{"neighbor-min": 1}}, "--rule cannot be mixed"},
		{choices{Constants: constants{"BIRTH#": 1, "birth_number": 2}}, "the same constant"},
		{choices{Constants: constants{"BIRTH#": 9}}, "from 0 to 8, not 9"},
		{choices{Constants: constants{"NEIGBOR_MIN": 1}}, "did you mean NEIGHBOR_MIN"},
		{choices{Model: "ising", Constants: constants{"BIRTH#": 3}}, "has no constant"},
		{choices{Random: new(1.5)}, "from 0 to 1, not 1.5"},
		{choices{Random: new(math.NaN())}, "from 0 to 1"},
		{choices{Rule: "B9/S"}, "--rule: "},
		{choices{Model: "isnig"}, "did you mean ising"},
		{choices{Pattern: "glidr"}, "did you mean glider"},
		{choices{Pattern: "glider", At: "4B"}, "--at: "},
		{choices{Pattern: "glider", At: "A9223372036854775807"}, "off the largest board"},
		{choices{Pattern: "glider", At: "ZZZ1"}, "does not fit"},
		{choices{Edges: "klein"}, "not an edge rule"},
		{choices{Rows: -1}, "at least 1 row"},
		{choices{Rows: 3000, Cols: 3000}, "too large"},
		{choices{Cells: []string{"K4"}}, "K4 is off the board"},
		{choices{Cells: []string{"A99999"}, Edges: "infinite"}, "too large"},
		{choices{Cells: []string{"A1=2"}}, "alive must be 0 (dead) or 1 (live)"},
		{choices{Seed: -1}, "the seed must be"},
		{choices{Generations: -2}, "generations must be"},
		{choices{Generations: 1_000_001}, "generations must be"},
		{choices{Pattern: "pulsar", Rows: 12}, "needs 13 rows"},
		{choices{Pattern: "glider", At: "I9", Cols: 10}, "fixed at 13x10"},
		{choices{Pattern: samples + "grid_plane.rle", At: "I9"}, "fixed at 10x10"},
		{choices{Pattern: samples + "rule_highlife.rle", Constants: constants{"BIRTH#": 4}}, "cannot express"},
		{choices{Pattern: samples + "rule_hex.rle", Constants: constants{"BIRTH#": 4}}, "hexagonal"},
		{choices{Pattern: samples + "grid_klein.rle", Rows: 10, Cols: 10}, "Klein bottle"},
		{choices{Pattern: samples + "gen_sbc.rle", Rule: "B3/S23"}, "has a cell in state 3"},
		{piped("x = 2, y = 1\nAB!", choices{}), "names no rule"},
		{piped("3o!", choices{Cols: 2}), "the pattern on standard input does not fit"},
	} {
		s, _, err := c.Build(t.Context())
		got := fmt.Sprint(err)
		if s != nil || !strings.Contains(got, c.want) || strings.Contains(got, "\n") || strings.Count(got, "--edges") > 1 || strings.Count(got, "--rule") > 1 {
			t.Errorf("%+v\n got %s\nwant %s", c.choices, got, c.want)
		}
	}
}

func TestAFilesRuleAndGrid(t *testing.T) {
	const highLife, torus = "x = 1, y = 1, rule = B36/S23\no!", "#CXRLE Pos=-6,-3\nx = 1, y = 1, rule = B3/S23:T12,7\no!"
	check(t, []outcome{
		{piped(highLife, choices{}), "life-like B36/S23 10x10 dead: F6 | running the pattern's own rule, B36/S23"},
		{piped(highLife, choices{Rule: "B2/S"}), "life-like B2/S 10x10 dead: F6"},
		{piped(highLife, choices{Model: "life"}), "life B3/S23 10x10 dead: F6 | --model runs the rule B3/S23, not the pattern's own B36/S23"},
		{piped(highLife, choices{Constants: constants{"BIRTH#": 4, "NEIGHBOR_MIN": 1, "NEIGHBOR_MAX": 2}}), "life B4/S12 10x10 dead: F6"},
		{piped("x = 1, y = 1, rule = B2/S345\no!", choices{}), "life B2/S345 10x10 dead: F6 | running the pattern's own rule, B2/S345"},
		{piped("x = 1, y = 1, rule = B2/S345\no!", choices{Constants: constants{"BIRTH#": 4}}), "life B4/S345 10x10 dead: F6"},
		{piped("x = 1, y = 1, rule = B245/S3H\no!", choices{Rule: "Life"}), "life-like B3/S23 10x10 dead: F6"},
		{piped("x = 1, y = 1, rule = B3/S23:K10*,10\no!", choices{Edges: "wrap"}), "life B3/S23 10x10 wrap: F6"},
		{piped(torus, choices{}), "life B3/S23 7x12 wrap: A1"},
		{piped(torus, choices{Edges: "dead"}), "life B3/S23 7x12 dead: A1"},
		{piped(torus, choices{Rows: 9}), "life B3/S23 9x12 wrap: B1"},
		{piped(torus, choices{Rule: "B2/S"}), "life-like B2/S 7x12 wrap: A1"},
	})
}

// The index gives each sample's cells from the corner of their box, and its rule and grid.
func TestEverySample(t *testing.T) {
	index, err := os.ReadFile(samples + "index.tsv")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(index), "\r", "")), "\n")[1:]
	if len(lines) < 60 {
		t.Fatalf("only %d samples", len(lines))
	}
	for _, line := range lines {
		columns := strings.Split(line, "\t")
		name, want := columns[0], columns[2]
		s, _, err := choices{Pattern: samples + name, At: "A1"}.Build(t.Context())
		if refused := strings.HasPrefix(want, "refuse"); refused || err != nil {
			if !refused || err == nil || !strings.Contains(err.Error(), name) {
				t.Errorf("%s: got the error %v, want %s", name, err, want)
			}
			continue
		}
		got := cmp.Or(cellsAt(t, s, 0), "no cells") + "; " + s.Rule.String()
		if strings.Contains(want, ":") || s.Wraps() {
			got += fmt.Sprintf(":%s%d,%d", map[bool]string{false: "P", true: "T"}[s.Wraps()], s.Size.Cols, s.Size.Rows)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
		if placed := cellsAt(t, build(t, choices{Pattern: samples + name}), 0); len(strings.Fields(placed)) != len(strings.Fields(cellsAt(t, s, 0))) {
			t.Errorf("%s lost cells without --at: %s", name, placed)
		}
	}
}

func TestCellsLeftOutOfAModelsStartAreNoted(t *testing.T) {
	r := choices{Model: "-", Rows: 3, Input: strings.NewReader("format = 1\nstocks.x = 0\nstart.cells = \"A1 H8 J2\"")}
	_, notes, err := r.Build(t.Context())
	if want := "the 3x10 board leaves out 2 cells of the model's start"; err != nil || len(notes) != 1 || notes[0].String() != want {
		t.Errorf("got %q, %v; want %q", notes, err, want)
	}
}
