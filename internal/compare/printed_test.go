package compare_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/compare"
	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/system"
)

// A style is how a student's program prints a board.
type style struct{ live, dead, between, left, right, rule string }

func (s style) print(board string) string {
	var text strings.Builder
	rule := ""
	for row := range strings.FieldsSeq(board) {
		cells := strings.NewReplacer("#", s.live, ".", s.dead, " ", s.between).Replace(strings.Join(strings.Split(row, ""), " "))
		line := s.left + cells + s.right
		if s.rule != "" {
			rule = strings.Repeat(s.rule, len(line)) + "\n"
		}
		text.WriteString(rule + line + "\n")
	}
	return text.String() + rule
}

func TestPrintingStyles(t *testing.T) {
	t.Parallel()
	styles := map[string]style{
		"dots":              {live: "#", dead: "."},
		"zeros and dots":    {live: "0", dead: "."},
		"dashes":            {live: "O", dead: "-", between: " "},
		"blanks":            {live: "*", dead: " "},
		"spaced blanks":     {live: "#", dead: " ", between: " ", right: " "},
		"wide blanks":       {live: " * ", dead: "   "},
		"doubled blocks":    {live: "██", dead: "  "},
		"blanks in a box":   {live: "O", dead: " ", left: "|", right: "|"},
		"bars and rules":    {live: "X", dead: " ", between: "|", left: "|", right: "|", rule: "-"},
		"brackets":          {live: "[X]", dead: "[ ]"},
		"lists of blanks":   {live: "'X'", dead: "' '", between: ", ", left: "[", right: "]"},
		"tuples":            {live: "1", dead: "0", between: ", ", left: "(", right: ")"},
		"X and O with bars": {live: "X", dead: "O", between: "|", left: "|", right: "|", rule: "-"},
		"double-spaced":     {live: "#", dead: ".", between: " ", right: "\n"},
	}
	stars := strings.Repeat("*", 40)
	frames := map[string]string{
		"titles":   "Generation %d:\n%s\n",
		"tight":    "--- Step %d ---\n%s",
		"captions": "%[2]sGeneration: %[1]d\n\n",
		"banners":  stars + "\nGeneration %d\n" + stars + "\n%s",
		"rulers":   "%[2]s\n" + strings.Repeat("-", 40) + "\n\n",
		"endings":  "Step %[1]d\n%[2]sEnd of step %[1]d\n",
	}
	// The margins are empty, and so in the end is the board.
	const empty = "...... ...... ...... ...... ......"
	right := []string{"...... .#.... ..#... ...#.. ......", "...... ...... ..#... ...... ......", empty, empty}
	wrong := []string{right[0], right[1], "...... ...... ...... ...... .....#", empty}
	for name, s := range styles {
		for frame, format := range frames {
			t.Run(name+" with "+frame, func(t *testing.T) {
				for want, boards := range map[string][]string{"match": right, "2: E6; *": wrong} {
					text := ""
					for time, board := range boards {
						text += fmt.Sprintf(format, time, s.print(board))
					}
					results, err := compareText(t, text, compare.Options{})
					check(t, outcome(results, err), want)
					if err == nil {
						check(t, fmt.Sprint(results[0].Rows, results[0].Columns, results[0].Times.First, results[0].Times.Last), "5 6 0 3")
					}
				}
			})
		}
	}
}

func TestBlanksGetANote(t *testing.T) {
	t.Parallel()
	results, err := compareText(t, "** \n*  \n\n** \n** \n", compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	check(t, results[0].Notes[0].String(), `Read 2 boards of 2x3. In a cell, a blank is dead and "*" is live.`)
}

func TestOversizedPrintouts(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		strings.Repeat("#.", 20*limit.Side):                       "error: *:1: the board is too large",
		strings.Repeat("#.\n", 4*limit.Side):                      "error: *:10001: the board is too large",
		strings.Repeat("#.\n\n", limit.PrintedLines):              "error: *: has too many lines for printed boards",
		strings.Repeat(strings.Repeat("#.", 200)+"\n\n", 100_000): "error: *: the run is too large",
		"[[[" + strings.Repeat("0,", limit.RunValues*5/4):         "error: *: the run is too large",
		"time,A1\n" + strings.Repeat("0,", limit.TableCells):      "error: *: has too many cells",
	} {
		check(t, outcome(compareText(t, text, compare.Options{})), want)
	}
}

// A match alone proves little, since boards that are read as empty, or turned over, also follow the rule.
// So the first board must also begin with the rows that the file shows.
func TestSamplesOfPrintedBoards(t *testing.T) {
	t.Parallel()
	source, _ := builtin.Text(builtin.Life)
	life, err := toml.ParseBoard("life.toml", source)
	if err != nil {
		t.Fatal(err)
	}
	const usual = "6x7, 4 times: match"
	for _, c := range []struct{ name, topRows, want string }{
		{"ansi-background", "#..####", usual},
		{"ansi-clear", "#.###..", usual},
		{"count-of-zero", ".... .##.", "3x4, 2 times: match"},
		{"counts-between-boards", "....#..", usual},
		{"ending-balances", "..#..#....", "10x10, 7 times: match"},
		{"final-board-titled", "#.#..##.##", "10x10, 7 times: match"},
		{"final-board-twice", "..##..#", usual},
		{"guard-frame", "#.#..##", usual},
		{"half-blocks", "..##...", usual},
		{"iterations-trailer", "#...#.#", usual},
		{"labels-with-spaces", ".####..", usual},
		{"list-of-strings", "##.#.#.", usual},
		{"numpy-dtype", "##....#", usual},
		{"plus-cells", "#.#.#..", usual},
		{"prompt-on-row", "##.#.##", usual},
		{"size-line", ".######", usual},
		{"start-and-end-only", "#..#.##", "6x7, 2 times: 1: *; [time-shift]"},
		{"two-char-cells", "..#....", usual},
		{"zero-on-dashes", "....##.", usual},
	} {
		t.Run(c.name, func(t *testing.T) {
			text, err := os.ReadFile("testdata/faults/read-" + c.name + ".txt")
			if err != nil {
				t.Fatal(err)
			}
			results, err := compareText(t, string(text), compare.Options{})
			if err != nil {
				t.Fatal(err)
			}
			r := results[0]
			check(t, fmt.Sprintf("%dx%d, %d times: %s", r.Rows, r.Columns, r.Times.Count, outcome(results, nil)), c.want)

			runs, err := runfile.Reader{Model: life}.Read(t.Context(), &input.File{Name: c.name, Text: string(text)})
			if err != nil {
				t.Fatal(err)
			}
			start := runs[0].Frames[0].Boards[life.Of(system.Stock)[0].Slot]
			symbols := strings.NewReplacer("1", "#", "0", ".", " ", "", "[", "", "]", "")
			check(t, symbols.Replace(fmt.Sprint(start)), strings.ReplaceAll(c.topRows, " ", "")+"*")
		})
	}
}

// The symbols come from the flags or from custom, and never from what would match.
func TestLiveAndDeadSymbols(t *testing.T) {
	t.Parallel()
	const run = "LLDD\nLDDD\n\nLLDD\nLLDD\n"
	for _, c := range []struct{ live, dead, flagLive, flagDead, want string }{
		{"T", "F", "", "", "match"}, {"A", "D", "", "", "match"}, {"+", "-", "", "", "match"}, {"7", " ", "", "", "match"},
		{"255 ", "0 ", "", "", "match"},
		{"o", "x", "", "", "1: *"}, {"o", "x", "o", "", "match"}, {"0", "1", "", "", "1: *"}, {"0", "1", "", "1", "match"},
		{"p", "q", "", "", "error: *name the symbols with --live and --dead"}, {"p", "q", "p", "q", "match"},
		{"p", "q", "z", "", "error: *cannot tell"}, {"up ", "down ", "up", "down", "match"}, {"■", "□", "□", "", "1: *"},
	} {
		text := strings.NewReplacer("L", c.live, "D", c.dead).Replace(run)
		t.Run(c.live+c.dead+c.flagLive+c.flagDead, func(t *testing.T) {
			check(t, outcome(compareText(t, text, compare.Options{Request: choices{Live: c.flagLive, Dead: c.flagDead}})), c.want)
		})
	}
}

func TestPrintoutsThatMustNotMatch(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"[[1, 1, 0],\n [1, 1, 0]]\n[[1, 1, 0],\n [1, 1, 0],\n":                     "error: *cut short",
		"##...\n##...\n\n##...\n##...\n\n..#":                                      "error: *does not fit the others",
		"1 1     \n1 1     \n\n    1 1 \n    1 1 \n":                               "1: *",
		"1 1\n1 1\n\n    1 1\n    1 1\n":                                           "error: *edges are not known",
		"##...\n##...\n\n##...\n##...\n\n##..#.\n##....\n":                         "error: *does not fit the others",
		"1 1 0\n1 1 0\n\n1 1 0\n1 1 0\n\n1 2 0\n1 1 0\n":                           "2: A2; *",
		"1 1 0\n1 1 0\n\n1 1 0\n1 1 0\n\n1 1 0\n1 1 0\n\n1 2 0\n1 1 0\n":           "3: A2; *",
		"Columns 1 through 2\n\n 1 1\n 1 1\n\nColumns 3 through 4\n\n 1 1\n 1 1\n": "error: *printed in parts",
		"...\n###\n...\n\n.#.\n.#.\n.#.\n\n.#.\n.#.\n.#.\n":                        "2: *",
	} {
		check(t, outcome(compareText(t, text, compare.Options{})), want)
	}
}
