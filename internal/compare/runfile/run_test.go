package runfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/modelfile/modeltest"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
)

// readBoards gives the runs of Life in a text as size, boards by time and constants, or the error.
func readBoards(t *testing.T, text string) string {
	t.Helper()
	source, _ := builtin.Text(builtin.Life)
	m, err := toml.ParseBoard("life.toml", source)
	if err != nil {
		t.Fatal(err)
	}
	runs, err := runfile.Reader{Model: m}.Read(t.Context(), &input.File{Name: "f", Text: text})
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, run := range runs {
		parts = append(parts, fmt.Sprintf("%dx%d", run.Size.Rows, run.Size.Cols))
		for _, frame := range run.Frames {
			for _, v := range m.Vars {
				if board, ok := frame.Boards[v.Slot]; ok {
					parts = append(parts, fmt.Sprintf("%s@%g%v", v.Name, frame.Time, board))
				}
			}
		}
		for _, c := range run.Constants {
			parts = append(parts, fmt.Sprintf("%s=%g, not %g", c.Name, c.File, c.Model))
		}
	}
	return strings.Join(parts, " ")
}

// The board is not square and has no symmetry, so any cell out of place shows.
func TestNamesOfCells(t *testing.T) {
	const want = "2x3 alive@4[1 1 0 0 0 1]"
	for _, text := range []string{
		"Time,B3,A1,A2,A3,B1,B2\n4,1,1,1,0,0,0",
		"Time,alive[A,1],alive[A,2],alive[A,3],alive[B,1],alive[B,2],alive[B,3]\n4,1,1,0,0,0,1",
		"Time,cell[1,A],cell[2,A],cell[3,A],cell[1,B],cell[2,B],cell[3,B]\n4,1,1,0,0,0,1",
		"Time,cell[rA,c1],cell[rA,c2],cell[rA,c3],cell[rB,c1],cell[rB,c2],cell[rB,c3]\n4,1,1,0,0,0,1",
		"Time,cell_0_0,cell_0_1,cell_0_2,cell_1_0,cell_1_1,cell_1_2\n4,True,True,False,False,False,True",
		"Time,r1c1,r1c2,r1c3,r2c1,r2c2,r2c3\n4,1,1,0,0,0,1",
		"step,x,y,alive\n4,0,0,1\n4,1,0,1\n4,2,0,0\n4,0,1,0\n4,1,1,0\n4,2,1,1",
		"Generation 4\n##.\n..#\n",
		`{"format":1,"rows":2,"columns":3,"generations":[{"time":4,"variables":{"alive":[[1,1,0],[0,0,1]]}}]}`,
	} {
		if got := readBoards(t, text); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestRunsOfBoards(t *testing.T) {
	for text, want := range map[string]string{
		"Time,A1,A2\n1,0,1\n0,1,0":                    "1x2 alive@0[1 0] alive@1[0 1]",
		"Time,A1,A2,change A1,change A2\n0,1,0,-1,0":  "1x2 alive@0[1 0] change@0[-1 0]",
		"Time,1: A1,1: A2,2: A1,2: A2\n0,1,0,0,1":     "1x2 alive@0[1 0] 1x2 alive@0[0 1]",
		"BIRTH#,4\nNEIGHBOR_MIN,2\nTime,A1,A2\n0,1,0": "1x2 alive@0[1 0] BIRTH#=4, not 3",
		"Time,A1,A2\n0,1,0\n1,1,":                     "f:3:3: A2 at time 1 is missing; export the run again with every value",
		"Step 1\n##.\n..#\nStep 1\n#..\n..#\n":        "f: time 1 comes twice; give each run by itself",
		"<html><table>":                               "f: is a web page or XML, not a run; run the model and export its table",
	} {
		if got := readBoards(t, text); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

const tank = `format = 2
name = "tank"
time = { start = 10, stop = 11, dt = 0.125 }
constants.rate = 0.5
stocks."Hot water" = 64
flows.drain = { from = "Hot water", equation = "rate * Hot_water" }
`

// readPlain gives the runs of the tank in a text as name, times and series, or the error.
func readPlain(t *testing.T, text string) string {
	t.Helper()
	m := modeltest.Plain(t, tank)
	runs, err := runfile.ReadPlain(t.Context(), m, &input.File{Name: "f", Text: text}, nil)
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, run := range runs {
		parts = append(parts, fmt.Sprint(run.Name, run.Times))
		for _, s := range run.Series {
			var values []float64
			for _, p := range s.Values {
				values = append(values, p.X)
			}
			parts = append(parts, fmt.Sprint(s.Var.Name, values))
		}
		if run.DT != 0 {
			parts = append(parts, fmt.Sprintf("DT=%g", run.DT))
		}
		for _, heading := range run.Unplaced {
			parts = append(parts, heading+"?")
		}
	}
	return strings.Join(parts, " ")
}

func TestRunsOfAPlainModel(t *testing.T) {
	for text, want := range map[string]string{
		"Time,HOT_WATER (liters)\n11,2k\n10,5":           "f[10 11] Hot water[5 2000]",
		"Time,drain\n10,1\n10.13,2\n10.25,3\n10.38,4":    "f[10 10.125 10.25 10.375] drain[1 2 3 4]",
		"Time,drain\n10,1\n10.16,2\n10.25,3":             "f[10 10.16 10.25] drain[1 2 3]",
		"drain\n5\n6":                                    "f[10 10.125] drain[5 6]",
		"Hot water,10,5\ndrain,11,6":                     "f[10 11] Hot water[5 NaN] drain[NaN 6]",
		"Time,drain\n10,:NA:\n11,6":                      "f[10 11] drain[NaN 6]",
		"rate,0.7\nTime,drain\n10,5\n11,6":               "f[10 11] drain[5 6] rate[0.7 NaN]",
		"Time,drain,TIME STEP,SAVEPER,ice\n10,5,0.5,1,9": "f[10] drain[5] DT=0.5 ice?",
		"Time,Run 10: drain,Run 2: drain\n10,5,6":        "f (Run 2)[10] drain[6] f (Run 10)[10] drain[5]",
		"Time,drain : a,drain : b,rate\n10,5,6,7":        "f (a)[10] rate[7] drain[5] f (b)[10] rate[7] drain[6]",
		"Time,1: Hot water,2: drain\n10,5,6":             "f[10] Hot water[5] drain[6]",
		"Time,drain\n10,5\n10,6":                         "f: drain at time 10 is given twice, as 5 and 6; give each run by itself",
		"Time,drain\n10,5\n11,#REF!":                     `f:3:2: drain at time 11 is "#REF!", which is not a number`,
	} {
		if got := readPlain(t, text); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}
