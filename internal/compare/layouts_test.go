package compare_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/lifesheet/lifesheet/export"
	"github.com/lifesheet/lifesheet/internal/compare"
	"github.com/lifesheet/lifesheet/internal/request"
)

// On a board of 2 by 3, A1 A2 B1 becomes the block A1 A2 B1 B2.
const (
	head   = "time,A1,A2,A3,B1,B2,B3"
	before = "1,1,0,1,0,0"
	after  = "1,1,0,1,1,0"
	body   = "\n0," + before + "\n1," + after + "\n"
	table  = head + body
)

func named(format string) string {
	text := "time"
	for i := range 6 {
		text += "," + strings.NewReplacer("R", "AB"[i/3:][:1], "C", strconv.Itoa(i%3+1), "I", strconv.Itoa(i/3), "J", strconv.Itoa(i%3)).Replace(format)
	}
	return text
}

func withFlows(format, first, second string) string {
	return head + named(format)[4:] + "\n0," + before + "," + first + "\n1," + after + "," + second + "\n"
}

const birth, still = "0,0,0,0,1,0", "0,0,0,0,0,0"

var layouts = []struct{ name, text, want string }{
	{"plain", table, "match"},
	{"wrong", head + "\n0," + before + "\n1,1,1,0,1,1,1\n", "1: B3; *"},
	{"titles and notes", "Lab B4, week 2\n\n" + table + "\nExported by me\n", "match"},
	{"units and totals", head + "\nmonths,cells,cells,cells,cells,cells,cells" + body + "Total,2,2,0,2,1,0\n", "match"},
	{"decimal commas", "Zeit;A1;A2;A3;B1;B2;B3\n0;1,00;1,00;0,00;1,00;0,00;0,00\n1;1,00;1,00;0,00;1,00;1,00;0,00\n", "match"},
	{"truth values", head + "\n0,TRUE,TRUE,FALSE,TRUE,FALSE,FALSE\n1,true,true,false,true,true,false\n", "match"},
	{"no times", head[5:] + "\n" + before + "\n" + after, "match"},
	{"times out of order", head + "\n1," + after + "\n0," + before, "match"},
	{"from time 1", head + "\n1," + before + "\n2," + after, "match"},
	{"years", head + "\n2020," + before + "\n2021," + after, "match"},
	{"initial and final", head + "\nInitial," + before + "\n1," + after + "\nFinal," + after, "match"},
	{"pages", "time,A1,A2,A3\n0,1,1,0\n1,1,1,0\n\ntime,B1,B2,B3\n0,1,0,0\n1,1,1,0\n", "match"},
	{"two runs", named("1: RC") + named("2: RC")[4:] + "\n0," + before + "," + before + "\n1," + after + "," + before, "match | 1: B2; *"},
	{"vensim run", named("RC : Current") + body, "match"},
	{"stray names", head + ",CO2,population\n0," + before + ",7,3\n1," + after + ",7,4\n", "match"},
	{"array", named("board[R,C]") + body, "match"},
	{"array in capitals", strings.ToUpper(named("x[rR,cC]")) + body, "match"},
	{"array from 0", named("g[I][J]") + body, "match"},
	{"underscores", named("cell_I_J") + body, "match"},
	{"module", named("life.RC") + body, "match"},
	{"coordinates", "t,row,col,alive\n0,0,0,1\n0,0,1,1\n1,0,0,0\n1,0,1,0\n", "match"},
	{"list with header", "time,variable,value\n0,A1,1\n0,A2,1\n1,A1,0\n1,A2,1\n", "1: A2; *"},
	{"across", "Run of lab\nTime,0,1\nA1,1,0\nA2,1,0\nBIRTH #,3,\n", "match"},
	{"json boards", "[[[1,1,0],[1,0,0]],\n [[1,1,0],[1,1,0]]]", "match"},

	{"flows", withFlows("change RC", birth, still), "match"},
	{"flows blank at the end", withFlows("RC flow", birth, ",,,,,"), "match"},
	{"wrong RC flow", withFlows("RC flow", still, still), "0: B2; *"},
	{"wrong flow_RC", withFlows("flow_RC", still, still), "0: B2; *"},
	{"wrong flow[R,C]", withFlows("flow[R,C]", still, still), "0: B2; *"},
	{"flows a step late", withFlows("flow RC", still, birth), "0: B2; [time-shift]"},
	{"one flow", head + ",B2 flow\n0," + before + ",-1\n1," + after + ",0\n", "0: B2; []"},
	{"helpers", withFlows("spare RC", "9,9,9,9,9,9", still), "match"},
	{"constant", head + ",NEIGHBOR MAX\n0," + before + ",4\n1," + after + "\n", "constants"},
	{"constant's name on other columns", head + ",BIRTH#,BIRTH#,BIRTH#\n0," + before + ",1,2,3\n1," + after + "\n", "match"},
	{"constant above", "BIRTH#,3\nneighbor_max,4\n" + table, "constants"},

	{"missing cell", "time,A1,A2,B1\n0,1,1,1\n1,1,1,1\n", "error: *B2 is missing"},
	{"a few cells", "time,A1,B4,J10\n0,0,0,0\n1,0,0,0\n", "error: *are missing"},
	{"blank", head + "\n0," + before + "\n1,1,1,,1,1,0\n", "error: *:3:4: A3 at time 1 is missing"},
	{"blank row", table + "2,,,,,,\n", "error: *:4:2: A1 at time 2 is missing"},
	{"blank flow", withFlows("flow RC", "0,0,,0,1,0", still), "error: *change A3 is missing at time 0"},
	{"cut short", table + "2,1,1,0", "error: *B1 at time 2 is missing"},
	{"not a number", table + "2,1,1,NaN,1,1,0", "error: *not a number"},
	{"gap", table + "3," + after, "error: *time 2 is missing"},
	{"every other", head + "\n0," + before + "\n2," + after + "\n4," + after, "match"},
	{"time twice", table + "1," + before, "error: *given twice"},
	{"header only", head, "error: *nothing to compare"},
	{"start only", head + "\n0," + before, "error: *nothing to compare"},
	{"measures only", "time,population\n0,3\n1,4\n", "error: *nothing to compare"},
	{"bad start", head + "\n0,2,1,0,1,0,0\n1," + after, "error: *A1 starts at 2"},
	{"almost 1", head + "\n0," + before + "\n1,1,1,0,1,0.75,0", "1: B2; *"},
	{"json null", "[[[1,1]],[[0,null]]]", "error: *A2 is missing"},
	{"json of the future", `{"format":2}`, "error: *newer lifesheet"},
	{"huge board", "time,A1,ZZ9999\n0,1,1\n", "error: *too large"},
	{"late time", table + "9999999," + after, "error: *only from 0 to"},

	{"boards", "##.\n#..\n\n##.\n##.\n", "match"},
	{"boards with titles", "My Life\n=======\nInitial board:\n1 1 0\n1 0 0\nAfter 1 step:\n1 1 0\n1 1 0\nDone.\n", "match"},
	{"boards from 1", "Gen1\n**.\n*..\nGen2\n**.\n**.\n", "match"},
	{"boards under numbers", "0:\nX X .\nX . .\n\n2:\nX X .\nX . .\n", "2: B2; *"},
	{"boards between rulers", "110\n100\n-----\n110\n110\n", "match"},
	{"boards of dashes", "t=0\n-*-\n---\nt=1\n---\n---\n", "match"},
	{"boards of X and O", "Step 0\nOXO\nOOO\nStep 1\nOOO\nOOO\n", "match"},
	{"boards in boxes", "+---+\n|## |\n|#  |\n+---+\n\n+---+\n|## |\n|## |\n+---+\n", "match"},
	{"boards from numpy", "[[1. 1. 0.]\n [1. 0. 0.]]\n\n[[1. 1. 0.]\n [1. 1. 0.]]\n", "match"},
	{"boards from numpy, run together", "[[1 1 0]\n [1 0 0]]\n[[1 1 0]\n [1 1 0]]\n", "match"},
	{"boards as lists", "[[1, 1, 0], [1, 0, 0]]\n[[1, 1, 0], [1, 1, 0]]\n", "match"},
	{"boards in color", "\x1b[2JTick 0\n\x1b[32m██\x1b[0m·\n█··\n\x1b[2JTick 1\n██·\n██·\n", "match"},
	{"boards from R", "     [,1] [,2] [,3]\n[1,] 1 1 0\n[2,] 1 0 0\n     [,1] [,2] [,3]\n[1,] 1 1 0\n[2,] 1 1 0\n", "match"},
	{"boards of O, and then X and O", "OOO\nOOO\n\nOOO\nOXO\n", "1: B2; *"},
	{"a still block among blanks", "    \n ** \n ** \n\n    \n ** \n ** \n", "match"},
	{"a full row among dots", "# # #\n. . .\n\n. # .\n. # .\n", "match"},
	{"blanks trimmed", "Step 0\n  *\n   *\n ***\nStep 1\n * *\n  **\n  *\n", "error: *edges are not known"},
	{"list cut short", "A1\t0\t1\nA1\t1\t0\nA2\t0\t1\nA2\t1", "error: *A2 at time 1 is missing"},
	{"world in another order", "export-world data\n,,,,GLOBALS\nticks,max-pycor,min-pycor,max-pxcor,min-pxcor\n3,0,0,1,0\n\n" +
		",,,PATCHES\nliving?,plabel,pycor,pxcor\ntrue,,0,0\nfalse,,0,1\n", "error: *holds only one time"},
	{"light on dark", "⬜⬜⬛⬛\n⬜⬛⬛⬛\n\n⬜⬜⬛⬛\n⬜⬜⬛⬛\n", "match"},
	{"dark on light", "■■□□\n■□□□\n\n■■□□\n■■□□\n", "match"},
	{"wrong in either shade", "■■□□\n■□□□\n\n■■□□\n■■□■\n", "1: B4; *"},
	{"short row", "##.\n#..\n\n##.\n##\n", "error: *cells are missing"},
	{"short board", "Generation 0\n##.\n#..\nGeneration 1\n##.\n", "error: *cells are missing"},
	{"no board", "Generation 0\n##.\n#..\nGeneration 1\n##.\n##.\nGeneration 2\n", "error: *time 2 is missing"},
}

func TestLayouts(t *testing.T) {
	t.Parallel()
	for _, c := range layouts {
		t.Run(c.name, func(t *testing.T) { check(t, outcome(compareText(t, c.text, compare.Options{})), c.want) })
	}
}

func TestTableInASheet(t *testing.T) {
	t.Parallel()
	for _, separator := range []string{",", "never"} { // in cells, or a whole line to a cell
		book := excelize.NewFile()
		_, _ = book.NewSheet("Data")
		_ = book.SetCellValue("Sheet1", "A1", "My notes")
		for i, line := range strings.Split(head+"\n0,"+before+"\n1,"+before, "\n") {
			_ = book.SetSheetRow("Data", "C"+strconv.Itoa(i+3), new(strings.Split(line, separator)))
		}
		data, err := book.WriteToBuffer()
		if err != nil {
			t.Fatal(err)
		}
		check(t, outcome(compareText(t, data.String(), compare.Options{})), "1: B2; *")
	}
}

func TestBoardsInSeveralFiles(t *testing.T) {
	t.Parallel()
	const flat, upright = "...\n###\n...\n", ".#.\n.#.\n.#.\n"
	paths := save(t, "gen10.txt", flat, "gen11.txt", upright, "gen9.txt", upright)
	check(t, outcome(compare.Files(t.Context(), paths, compare.Options{})), "match")
	paths = save(t, "before.txt", flat, "after.txt", flat)
	check(t, outcome(compare.Files(t.Context(), paths, compare.Options{})), "1: A2 B1 B3 C2; *")
	check(t, outcome(compare.Files(t.Context(), paths, compare.Options{Request: choices{Generations: 2}})), "match")
}

// A glider on Golly's unbounded plane moves one cell in four generations.
func TestGollyPlane(t *testing.T) {
	t.Parallel()
	glider := func(place string) string { return place + "\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n" }
	for _, c := range [][3]string{
		{"#CXRLE Pos=100,7", "#CXRLE Pos=110,17 Gen=40", "match"},
		{"#CXRLE Pos=100,7", "#CXRLE Pos=110,27 Gen=40", "40: *[]"},
		{"#C no place", "#CXRLE Pos=110,27 Gen=40", "match"},
	} {
		paths := save(t, "a.rle", glider(c[0]), "b.rle", glider(c[1]))
		check(t, outcome(compare.Files(t.Context(), paths, compare.Options{})), c[2])
	}
}

const diffusion = `format = 1
name = "diffusion"
board = { rows = 5, columns = 6, neighbors = "von-neumann", edges = "wrap" }
[constants]
RATE = { value = 0.1, min = 0, max = 0.25 }
[stocks]
heat = { initial = "MOD(ROW * COLUMN, 7) / 3" }
[flows.spread]
to = "heat"
equation = "RATE * (NEIGHBORS(heat) - 4 * heat)"
`

func TestSmallValuesMayShowMoreDecimals(t *testing.T) {
	t.Parallel()
	o := compare.Options{Request: choices{Model: save(t, "m.toml", diffusion)[0], Cells: []string{"A1=1.23456", "A5=0.0012345"}, Generations: request.StartOnly}}
	const start = "time,A1,A2,A3,A4,A5,A6,A7,A8\n0,1.23,0,0,0,0.00123,0,0,0\n"
	check(t, outcome(compareText(t, start, o)), "match")
	check(t, outcome(compareText(t, strings.Replace(start, "0.00123", "0.00125", 1), o)), "0: A5; *")
}

func TestToleranceFollowsTheDigitsShown(t *testing.T) {
	t.Parallel()
	o := compare.Options{Request: choices{Model: save(t, "m.toml", diffusion)[0]}}
	printed := func(r choices, format string, nudge float64) string {
		r.Model, r.Generations = o.Model, 6
		lines := strings.Fields(exported(t, export.CSV, r, ""))
		for i := 1; i < len(lines); i++ {
			fields := strings.Split(lines[i], ",")
			for j := 1; j < len(fields); j++ {
				x, _ := strconv.ParseFloat(fields[j], 64)
				if i == 4 && j == 2 {
					x += nudge
				}
				fields[j] = fmt.Sprintf(format, x)
			}
			lines[i] = strings.Join(fields, ",")
		}
		return strings.Join(lines, "\n")
	}
	for format, unit := range map[string]float64{"%.2f": 0.01, "%.6g": 1e-5, "%.3e": 1e-3, "%v": 1e-8} {
		check(t, outcome(compareText(t, printed(choices{}, format, 0), o)), "match")
		check(t, outcome(compareText(t, printed(choices{Cells: []string{"A1=0.123456789", "C3=7.654321"}}, format, 0), o)), "match")
		check(t, outcome(compareText(t, printed(choices{}, format, 1.5*unit), o)), "3: A2; []")
	}
	results, err := compareText(t, printed(choices{Constants: map[string]float64{"RATE": 0.15}}, "%.4f", 0), o)
	if check(t, outcome(results, err), "1: *[other-rule]"); !t.Failed() && results[0].Findings[0].Constants["RATE"] != 0.15 {
		t.Errorf("found %+v", results[0].Findings)
	}
}
