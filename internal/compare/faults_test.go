package compare_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/compare"
	"github.com/lifesheet/lifesheet/internal/message"
)

func TestSamplesOfFaults(t *testing.T) {
	t.Parallel()
	const dir = "testdata/faults/"
	heat := choices{Model: "../../examples/heat.toml"}
	requests := map[string]choices{
		"verdict-flow-sign.csv":      {Model: dir + "grow.toml", Constants: map[string]float64{"RATE": 0.1}},
		"verdict-glider-unmoved.rle": {Pattern: dir + "glider-start.rle"}, "verdict-heat-flow-sign.csv": heat, "verdict-single-precision.tab.gz": heat,
	}
	for file, want := range map[string]string{
		"cause-alias-after-first.txt":     "2: B4 B5 C5 D4 D5 D7; [in-place-update]",
		"cause-border-frozen.txt":         "1: A1 A3 A6 E7 F2 F5; [border-skipped]",
		"cause-border-zeroed.txt":         "1: *; [border-skipped]",
		"cause-count-not-reset.txt":       "1: *; [count-not-reset]",
		"cause-doubled-offset.txt":        "1: *; [wrong-neighbors]",
		"cause-first-row-col-unseen.txt":  "1: *; [edge-neighbors]",
		"cause-flat-index.txt":            "1: *; [wrapped-edges]",
		"cause-inplace-frozen.txt":        "1: *; [in-place-update border-skipped]",
		"cause-inplace-negindex.txt":      "1: *; [in-place-update wrapped-edges]",
		"cause-inplace-wrap.txt":          "1: *; [in-place-update wrapped-edges]",
		"cause-last-row-col-unseen.txt":   "1: A7 B6 B7 C7; [edge-neighbors]",
		"cause-late-commit.txt":           "2: *; [stale-board]",
		"cause-left-col-guard.txt":        "1: B1 D1; [edge-neighbors]",
		"cause-missed-offset.txt":         "1: *; [wrong-neighbors]",
		"cause-stale-buffer.txt":          "1: A2 C1 C6 D6; [stale-board]",
		"cause-three-bugs.txt":            "1: *; [in-place-update wrapped-edges border-skipped]",
		"cause-top-row-guard.txt":         "2: A4; [edge-neighbors]",
		"wrong-cause-small-board.txt":     "1: A3; []",
		"verdict-flow-sign.csv":           "0: A1 A2; []",
		"verdict-heat-flow-sign.csv":      "0: A1 A2 A3 B1 B2 B3 C1 C2 C3; []",
		"verdict-single-precision.tab.gz": "match",
		"verdict-never-changes.txt":       "1: *; [no-update]",
		"verdict-glider-unmoved.rle":      "4: *; [no-update]",
	} {
		t.Run(file, func(t *testing.T) {
			check(t, outcome(compare.Files(t.Context(), []string{dir + file}, compare.Options{Request: requests[file]})), want)
		})
	}
}

func TestGliderThatMoved(t *testing.T) {
	t.Parallel()
	o := compare.Options{Request: choices{Pattern: "testdata/faults/glider-start.rle"}}
	for header, want := range map[string]string{"Pos=1,1 Gen=4": "match", "Pos=25,25 Gen=100": "match", "Pos=1,0 Gen=4": "4: *", "Gen=4": "match"} {
		check(t, outcome(compareText(t, "#CXRLE "+header+"\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!", o)), want)
	}
}

func TestLaterGeneration(t *testing.T) {
	t.Parallel()
	boards := strings.Split(printed(randomStart(rand.New(rand.NewPCG(2, 2)), 12, 12), 12, 0), "Generation")[1:]
	for want, generations := range map[string][]int{
		"*Cause: time-shift*board at time 1 is the model's generation 9.":                                       {0, 9},
		"*Cause: time-shift*is the model's generation 3. Each step of the file takes 3 generations.":            {0, 3, 6, 9},
		"*No known mistake reproduces the whole file. The file's board at time 2 is the model's generation 7.*": {0, 1, 7, 12},
	} {
		text := ""
		for _, g := range generations {
			_, board, _ := strings.Cut(boards[g], "\n")
			text += board + "\n"
		}
		check(t, words(t, text), want)
	}
}

// words gives the verdict on a run as one line.
func words(t *testing.T, run string) string {
	t.Helper()
	results, err := compareText(t, run, compare.Options{})
	var out strings.Builder
	if err != nil || results.WriteText(&out, message.Option.String) != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

func TestWhatWrongCellsHaveInCommon(t *testing.T) {
	t.Parallel()
	start := randomStart(rand.New(rand.NewPCG(4, 4)), 12, 12)
	for want, plant := range map[string]func(*life){
		"*Each of them is in row F*": func(l *life) { l.store = func(r, _, next int) int { return next * one(r != 5) } },
		"*should have died and had 4 live neighbors.": func(l *life) {
			l.rule = func(live, n int) int { return one(n == 3 || live == 1 && (n == 2 || n == 4 && l.generation > 0)) }
		},
		"*Each of them is at time 3*": func(l *life) {
			l.rule = func(live, n int) int { return one(n == 3 || n == 2 && (live == 1) != (l.generation == 2)) }
		},
		"*only C2 at time 2 is wrong, so it may be a slip.": func(l *life) { unknownBugs[4].plant(l, 0) },
		"*At time 1 every row is the same*": func(l *life) {
			l.step = func() {
				next, row := make([][]int, l.rows), make([]int, l.cols)
				for r := range next {
					next[r] = row
				}
				l.board = l.fill(next, nil)
			}
		},
	} {
		l := newLife(start)
		plant(l)
		check(t, words(t, l.print(4)), want)
	}
}

func TestRightValuesInWrongPlaces(t *testing.T) {
	t.Parallel()
	const side = 12
	start := randomStart(rand.New(rand.NewPCG(4, 4)), side, side)
	boards := strings.Split(printed(start, 1, 0), "Generation")[1:]
	_, first, _ := strings.Cut(boards[0], "\n")
	_, second, _ := strings.Cut(boards[1], "\n")
	lines := strings.Split(second, "\n")[:side]
	check(t, words(t, first+"\n"+strings.Join(slices.Concat(lines[1:], lines[:1]), "\n")), "*time 1 is the model's, moved one cell to the north.")
	check(t, words(t, first+"\n"+second+"\n"+strings.ReplaceAll(second, "#", ".")), "*The file's board at time 2 is empty.*")
	slices.Reverse(lines)
	check(t, words(t, first+"\n"+strings.Join(lines, "\n")), "*time 1 is the model's, upside down.")
}

func TestFolderBeginsWithATable(t *testing.T) {
	t.Parallel()
	start := randomStart(rand.New(rand.NewPCG(6, 6)), 8, 8)
	paths := save(t, "a.txt", printed(start, 4, 0), "b.txt", printed(start, 4, 0, bugs[0], bugs[5]), "c.txt", "Traceback", "d.txt", "##\n#.\n")
	results, err := compare.Files(t.Context(), paths, compare.Options{})
	var out strings.Builder
	if err != nil || results.WriteText(&out, message.Option.String) != nil {
		t.Fatal(err)
	}
	check(t, out.String(), `File   Verdict       From time  Cause
a.txt  matches
b.txt  differs       1          in-place-update + wrapped-edges
c.txt  not compared
d.txt  not compared

4 runs: 1 matching, 1 differing, 2 not compared.
*`)
}

func TestProgramsThatStoppedEarlyKeepTheirLines(t *testing.T) {
	t.Parallel()
	const start, run = "##.\n#..\n", "##.\n#..\n\n##.\n##.\n"
	for want, paths := range map[string][]string{
		"*c.txt  only a start\n\n2 runs: 2 matching*":            save(t, "a.txt", run, "b.txt", run, "c.txt", start),
		"*c.txt  not compared\nd.txt  not compared\n\n4 runs: *": save(t, "a.txt", run, "b.txt", run, "c.txt", start, "d.txt", start),
	} {
		results, err := compare.Files(t.Context(), paths, compare.Options{})
		var out strings.Builder
		if err != nil || results.WriteText(&out, message.Option.String) != nil {
			t.Fatal(err)
		}
		check(t, out.String(), want)
	}
}

func BenchmarkUnknownMistake(b *testing.B) {
	for _, size := range [][2]int{{10, 10}, {50, 150}} {
		text := printed(randomStart(rand.New(rand.NewPCG(1, 1)), size[0], size[1]), 10, 0, unknownBugs[0])
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			for b.Loop() {
				if results, err := compareText(b, text, compare.Options{}); err != nil || len(results[0].Causes) > 0 {
					b.Fatal(outcome(results, err))
				}
			}
		})
	}
}
