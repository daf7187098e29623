package compare_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/compare"
)

// equations is a model file's flow, and the same flow in Go. around is the sum
// of the four neighbors, beyond dead or wrapped edges.
type equations struct {
	text string
	flow func(x, around float64) float64
}

var continuousModels = []equations{
	{"0.1 * (around - 4 * x)", func(x, around float64) float64 { return 0.1 * (around - 4*x) }},
	{"0.3 * x * (1 - x / 60)", func(x, _ float64) float64 { return 0.3 * x * (1 - x/60) }},
	{"0.002 * around * (50 - x) - 0.15 * x", func(x, around float64) float64 { return 0.002*around*(50-x) - 0.15*x }},
	{"IF around > 4 * x THEN 1.37 ELSE -0.05 * x", func(x, around float64) float64 {
		if around > 4*x {
			return 1.37
		}
		return -0.05 * x
	}},
	{"SQRT(around + 1) - 0.4 * x", func(x, around float64) float64 { return math.Sqrt(around+1) - 0.4*x }},
}

func (e equations) options(t *testing.T, edges string) compare.Options {
	text := fmt.Sprintf("format = 1\nboard = { neighbors = \"von-neumann\" }\n[stocks]\nx = 1\n[auxiliaries]\naround = \"NEIGHBORS(x)\"\n"+
		"[flows]\nf = { to = \"x\", equation = %q }\n", e.text)
	return compare.Options{Request: choices{Model: save(t, "m.toml", text)[0], Edges: edges}}
}

const steps = 12

// series is a run: for each time, the stocks and then the flows.
type series struct {
	rows, cols int
	values     [][]float64
}

// run works in the precision that keep gives.
func (e equations) run(start []float64, rows int, wrap bool, keep func(float64) float64) series {
	s, x := series{rows: rows, cols: len(start) / rows}, slices.Clone(start)
	for range steps + 1 {
		flows := make([]float64, len(x))
		for i := range x {
			around := 0.0
			for _, d := range [][2]int{{-1, 0}, {0, -1}, {0, 1}, {1, 0}} {
				if r, c := i/s.cols+d[0], i%s.cols+d[1]; wrap || r >= 0 && c >= 0 && r < rows && c < s.cols {
					around = keep(around + x[(r+rows)%rows*s.cols+(c+s.cols)%s.cols])
				}
			}
			flows[i] = keep(e.flow(x[i], around))
		}
		s.values = append(s.values, slices.Concat(x, flows))
		for i := range x {
			x[i] = keep(x[i] + flows[i])
		}
	}
	return s
}

// write gives a table with time down or across, a list, or a Vensim data file.
func (s series) write(layout int, format string, flows bool) string {
	cells := s.rows * s.cols
	table := [][]string{{"time"}}
	for time := range s.values {
		table[0] = append(table[0], strconv.Itoa(time))
	}
	for i := range cells * (1 + one(flows)) {
		line := []string{fmt.Sprintf("%s[%c,%d]", []string{"x", "f"}[i/cells], 'A'+i%cells/s.cols, i%s.cols+1)}
		for _, values := range s.values {
			line = append(line, fmt.Sprintf(format, values[i]))
		}
		table = append(table, line)
	}
	var out strings.Builder
	for col := 0; layout == 0 && col < len(table[0]); col++ {
		for _, line := range table {
			out.WriteString(line[col] + "\t")
		}
		out.WriteString("\n")
	}
	for i, line := range table {
		if layout == 1 {
			fmt.Fprintln(&out, strings.Join(line, "\t"))
		}
		if layout == 3 && i > 0 {
			fmt.Fprintln(&out, line[0])
		}
		for time := 0; layout > 1 && i > 0 && time < len(s.values); time++ {
			fmt.Fprintf(&out, "%s%d\t%s\n", strings.Repeat(line[0]+"\t", 3-layout), time, line[time+1])
		}
	}
	return out.String()
}

// A right run matches however it was rounded and laid out, and one with a
// visible fault never does.
func TestRoundingGivesNoFalseVerdict(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 5))
	formats := map[string]float64{"%.1f": 0.1, "%.2f": 0.01, "%.4f": 1e-4, "%.4g": 0.01, "%.6g": 1e-4, "%.3e": 0.01, "%v": 1e-4}
	for n := range 2 * *programs {
		e, wrap := continuousModels[n%len(continuousModels)], random.IntN(2) == 0
		format := []string{"%.1f", "%.2f", "%.4f", "%.4g", "%.6g", "%.3e", "%v"}[random.IntN(len(formats))]
		keep := []func(float64) float64{func(x float64) float64 { return x }, func(x float64) float64 { return float64(float32(x)) }}[random.IntN(2)]
		rows, layout, flows := 3+random.IntN(3), random.IntN(4), random.IntN(2) == 0
		start := make([]float64, rows*(3+random.IntN(4)))
		for i := range start {
			start[i] = keep(5 + 40*random.Float64())
		}
		o := e.options(t, []string{"dead", "wrap"}[one(wrap)])
		verdict := func(s series) string { return outcome(compareText(t, s.write(layout, format, flows), o)) }
		right := e.run(start, rows, wrap, keep)
		if got := verdict(right); got != "match" {
			t.Errorf("run %d of %s in %s: a right run gives %s", n, e.text, format, got)
		}

		faults := map[string]series{}
		faults["a flow that is a tenth too large"] = equations{flow: func(x, around float64) float64 { return 1.1 * e.flow(x, around) }}.run(start, rows, wrap, keep)
		slip, signs := e.run(start, rows, wrap, keep), e.run(start, rows, wrap, keep)
		slip.values[1+random.IntN(steps)][random.IntN(len(start))] += 5 * formats[format]
		faults["a stock that is off by 5 in its last digit"] = slip
		for i := 0; flows && i < len(start); i++ {
			signs.values[0][len(start)+i] *= -1
			faults["flows with the wrong sign"] = signs
		}
		for name, s := range faults {
			if verdict(s) == "match" {
				t.Errorf("run %d of %s in %s: %s matches", n, e.text, format, name)
			}
		}
	}
}

// These formats leave so little that some runs are too coarse to judge.
func TestCoarseFormatsGiveNoFalseVerdict(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(6, 6))
	for n := range 12 {
		e, format, flows := continuousModels[0], []string{"%.0f", "%.2g", "%.3g"}[n%3], n%2 == 0
		start := make([]float64, 20)
		for i := range start {
			start[i] = []float64{100, 9, 900}[n%3] * random.Float64()
		}
		verdict := func(model equations) string {
			run := model.run(start, 4, true, func(x float64) float64 { return x })
			return outcome(compareText(t, run.write(n%4, format, flows), e.options(t, "wrap")))
		}
		check(t, verdict(e), "match")
		check(t, verdict(equations{flow: func(x, around float64) float64 { return 1.3 * e.flow(x, around) }}), "*: A*")
	}
	quarter := equations{text: "-0.25 * x"}.options(t, "")
	check(t, outcome(compareText(t, "time,A1,A2\n0,1,0\n1,1,0\n", quarter)), "1: A1; *")
}

func TestVerySmallValues(t *testing.T) {
	t.Parallel()
	o := equations{text: "0.1 * x"}.options(t, "")
	check(t, outcome(compareText(t, "time,A1,A2\n0,2.00e-11,1.00e-11\n1,2.20e-11,1.10e-11\n", o)), "match")
	check(t, outcome(compareText(t, "time,A1,A2\n0,2.00e-11,1.00e-11\n1,1.80e-11,1.10e-11\n", o)), "1: A1; *")
}

func TestFaultsInAContinuousModel(t *testing.T) {
	t.Parallel()
	e, random, start := continuousModels[0], rand.New(rand.NewPCG(7, 7)), make([]float64, 20)
	for i := range start {
		start[i] = 100 * random.Float64()
	}
	exact := func(x float64) float64 { return x }
	backward := equations{flow: func(x, around float64) float64 { return -e.flow(x, around) }}.run(start, 4, false, exact)
	results, err := compareText(t, backward.write(0, "%.2f", false), e.options(t, "dead"))
	if check(t, outcome(results, err), "1: *; []"); err == nil {
		check(t, fmt.Sprint(results[0].Clues), "*changes by about -1 times as much as in the model*")
	}

	cell := 0
	inner := equations{flow: func(x, around float64) float64 {
		row, col := cell%20/5, cell%5
		cell++
		return e.flow(x, around) * float64(one(row%3 != 0 && col%4 != 0))
	}}.run(start, 4, false, exact)
	for _, flows := range []bool{false, true} {
		check(t, outcome(compareText(t, inner.write(0, "%.2f", flows), e.options(t, "dead"))), "*[border-skipped]")
	}
}

func TestTooCoarse(t *testing.T) {
	t.Parallel()
	slow := equations{text: "0.001 * x"}.options(t, "")
	check(t, outcome(compareText(t, "time,A1,A2\n0,2.5,1.5\n1,2.5,1.5\n2,2.5,1.5\n", slow)), "error: *too coarse to judge")
	results, err := compareText(t, "time,A1,A2,f A1,f A2\n0,2.5,1.5,0.0025,0.0015\n1,2.5,1.5,0.0025,0.0015\n", slow)
	if check(t, outcome(results, err), "match"); err == nil {
		check(t, fmt.Sprint(results[0].Notes), "[The file is too coarse to judge x, whose changes are within the rounding.*]")
	}

	// Chaos doubles the rounding of the start at each of the steps that the file leaves out.
	chaos := equations{text: "4 * x * (1 - x) - x"}.options(t, "")
	check(t, outcome(compareText(t, "time,A1,A2\n0,0.31,0.62\n7,0.50,0.50\n", chaos)), "error: *too coarse to judge")
}

// A total of the board carries the rounding of every cell into each.
func TestRoundingThroughATotal(t *testing.T) {
	t.Parallel()
	model := "format = 2\nboard = { rows = 1, columns = 4 }\n[stocks]\nx = 1\n[auxiliaries]\nmean = \"MEAN(x)\"\n" +
		"[flows]\nf = { to = \"x\", equation = \"mean - x\" }\n"
	o := compare.Options{Request: choices{Model: save(t, "m.toml", model)[0]}}
	// The start was 0.951, 2.049, 3.049 and 4.049.
	const file = "time,A1,A2,A3,A4,f A1,f A2,f A3,f A4\n0,1.0,2.0,3.0,4.0,%s,0.4755,-0.5245,-1.5245\n1,2.5,2.5,2.5,2.5,0,0,0,0\n"
	check(t, outcome(compareText(t, fmt.Sprintf(file, "1.5735"), o)), "match")
	check(t, outcome(compareText(t, fmt.Sprintf(file, "1.5800"), o)), "0: A1; []")
}
