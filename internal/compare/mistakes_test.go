package compare_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/export"
	"github.com/lifesheet/lifesheet/internal/compare"
)

// student is a Life program as a student writes it. It shares no code with
// the product, and each field plants a mistake.
type student struct {
	inPlace, wrap, minusOne, self, four, noDeaths bool
	swapped, stepsFirst, flows                    bool
	firstTime, parts                              int // parts of a generation that a step takes
	born, survives                                string
}

const rows, cols = 8, 11

func (s student) flow(b []float64, r, c int) float64 {
	n := 0.0
	for dr := -1; dr <= 1; dr++ {
		for dc := -1; dc <= 1; dc++ {
			y, x := r+dr, c+dc
			if s.wrap || s.minusOne && y < rows && x < cols {
				y, x = (y+rows)%rows, (x+cols)%cols
			}
			if y >= 0 && y < rows && x >= 0 && x < cols && (s.self || dr != 0 || dc != 0) && (!s.four || dr*dc == 0) {
				n += b[y*cols+x]
			}
		}
	}
	born, dies := n == 3, n < 2 || n > 3
	if s.born != "" {
		born, dies = strings.Contains(s.born, fmt.Sprint(n)), !strings.Contains(s.survives, fmt.Sprint(n))
	}
	switch live := b[r*cols+c] != 0; {
	case !live && born:
		return 1
	case live && dies && !s.noDeaths:
		return -1
	}
	return 0
}

func (s student) step(b []float64) (next, flows []float64) {
	next, flows = slices.Clone(b), make([]float64, len(b))
	for range max(1, s.parts) {
		read := slices.Clone(next)
		if s.inPlace {
			read = next
		}
		for i := range next {
			flows[i] = s.flow(read, i/cols, i%cols)
			next[i] += flows[i] / float64(max(1, s.parts))
		}
	}
	return next, flows
}

// run gives the student's CSV from a random start, and that start's cells.
func (s student) run(seed uint64) (csv string, cells []string) {
	random, board := rand.New(rand.NewPCG(seed, 1)), make([]float64, rows*cols)
	var names []string
	for i := range board {
		name := fmt.Sprintf("%c%d", 'A'+i/cols, i%cols+1)
		if random.Float64() < 0.4 {
			board[i], cells = 1, append(cells, name)
		}
		if s.swapped {
			name = fmt.Sprintf("%c%d", 'A'+i%cols, i/cols+1)
		}
		names = append(names, name)
	}
	csv = "time " + strings.Join(names, " ")
	if s.flows {
		csv += " flow_" + strings.Join(names, " flow_")
	}
	if s.stepsFirst {
		board, _ = s.step(board)
	}
	for time := range 7 {
		next, flows := s.step(board)
		if !s.flows {
			flows = nil
		}
		csv += fmt.Sprintf("\n%d %s", s.firstTime+time, strings.Trim(fmt.Sprint(slices.Concat(board, flows)), "[]"))
		board = next
	}
	return csv, cells
}

func TestEachMistakeIsNamedAndNoOther(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		student
		edges               string
		fromFile, fromFlags string // by where the start comes from
	}{
		{student{}, "", "match", "match"},
		{student{inPlace: true}, "", "*[in-place-update]", ""},
		{student{inPlace: true, wrap: true}, "wrap", "*[in-place-update]", ""},
		{student{wrap: true}, "", "*[wrapped-edges]", ""},
		{student{minusOne: true}, "", "*[wrapped-edges]", ""},
		{student{}, "wrap", "*[dead-edges]", ""},
		{student{self: true}, "", "*[counts-self]", ""},
		{student{four: true}, "", "*[four-neighbors]", ""},
		{student{noDeaths: true}, "", "*[uniflow]", ""},
		{student{swapped: true}, "", "match", "*[transposed]"},
		{student{firstTime: 1}, "", "match", "*[time-shift]"},
		{student{firstTime: 2020}, "", "match", "*[time-shift]"},
		{student{stepsFirst: true}, "", "match", "*[time-shift]"},
		{student{parts: 4}, "", "*[fractional-dt]", ""},
		{student{born: "3", survives: "234"}, "", "*[other-rule]", ""},
		{student{born: "24", survives: "13"}, "", "*[other-rule]", ""},
		{student{inPlace: true, self: true}, "", "*[in-place-update counts-self]", ""},
	} {
		t.Run(fmt.Sprintf("%+v", c.student), func(t *testing.T) {
			if c.fromFlags == "" {
				c.fromFlags = c.fromFile
			}
			for seed := range uint64(4) {
				c.flows = seed%2 == 1 && c.parts == 0
				csv, cells := c.run(seed)
				check(t, outcome(compareText(t, csv, compare.Options{Request: choices{Edges: c.edges}})), c.fromFile)
				flags := choices{Edges: c.edges, Cells: cells, Rows: rows, Cols: cols}
				check(t, outcome(compareText(t, csv, compare.Options{Request: flags})), c.fromFlags)
			}
		})
	}
}

func TestOneWrongValueHasNoCause(t *testing.T) {
	t.Parallel()
	csv, _ := student{}.run(1)
	lines := strings.Split(csv, "\n")
	line := []byte(lines[4])
	line[len(line)-1] ^= 1
	lines[4] = string(line)
	check(t, outcome(compareText(t, strings.Join(lines, "\n"), compare.Options{})), "3: H11; []")
}

func TestInferredRule(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		made, compared choices
		want           string
	}{
		{choices{Rule: "B3/S234", Random: new(0.4)}, choices{}, "The changes follow BIRTH# = 3, NEIGHBOR_MIN = 2 and NEIGHBOR_MAX = 4, *"},
		{choices{Rule: "B36/S23", Random: new(0.5)}, choices{}, "The changes follow the rule B36/S23.*"},
		{choices{Rule: "B13/S012V", Random: new(0.5)}, choices{}, "The changes follow the rule B13/S012V.*"},
		{choices{Rule: "B2/S34/C5", Random: new(0.3)}, choices{Rule: "B2/S345/C4"}, "The changes follow the rule B2/S34/C5.*"},
		{choices{Rule: "B3/S3", Random: new(0.4)}, choices{}, "*The file never shows a dead cell with *, or a live cell with * live neighbors*"},
		{choices{Rule: "B/S23", Random: new(0.4)}, choices{}, "No cell is ever born, so the changes follow the rule B/S23.*"},
		{choices{Model: "ising", Constants: map[string]float64{"TEMPERATURE": 4}}, choices{Model: "ising"}, "The run follows TEMPERATURE = 4.*"},
	} {
		results, err := compareText(t, exported(t, export.CSV, c.made, ""), compare.Options{Request: c.compared})
		if err != nil || len(results[0].Findings) == 0 {
			t.Fatalf("%+v: %s", c.made, outcome(results, err))
		}
		check(t, results[0].Findings[len(results[0].Findings)-1].Detail.String(), c.want)
	}
}

func TestNoConstantIsInventedWhenNothingLives(t *testing.T) {
	t.Parallel()
	for rule, want := range map[string]string{"B3/S": "*No cell ever survives*", "B/S": "*No cell is born and none survives*"} {
		check(t, words(t, exported(t, export.CSV, choices{Rule: rule, Random: new(0.4), Generations: 3}, "")), want)
	}
}

func TestMistakesInOtherModels(t *testing.T) {
	t.Parallel()
	fire := choices{Model: "forest-fire", Generations: 9}
	wrapped := fire
	wrapped.Edges = "wrap"
	check(t, outcome(compareText(t, exported(t, export.JSON, wrapped, ""), compare.Options{Request: fire})), "*[wrapped-edges]")

	lines := strings.Fields(exported(t, export.CSV, choices{Model: "ising", Generations: 5}, ""))
	ising := compare.Options{Request: choices{Model: "ising"}}
	check(t, outcome(compareText(t, strings.Join(slices.Concat(lines[:1], lines[3:]), "\n"), ising)), "match")
	for i := 1; i < len(lines); i++ {
		lines[i] = fmt.Sprint(i) + lines[i][1:]
	}
	check(t, outcome(compareText(t, strings.Join(lines, "\n"), ising)), "*[time-shift]")

	// Updated in place, fluid runs down a column in one step.
	o := compare.Options{Request: choices{Model: "percolation", Constants: map[string]float64{"POROSITY": 1}}}
	results, err := compareText(t, "time,A1,B1,C1,D1\n0,1,0,0,0\n1,1,1,1,1\n2,1,1,1,1\n", o)
	if check(t, outcome(results, err), "1: C1 D1; []"); err == nil { // which is also how it ends
		check(t, fmt.Sprint(results[0].Alternatives), "[{[in-place-update] *} {[time-shift] *}]")
	}
}
