package main

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Each mistake gets one line, exit status 2, no output and no file.
func TestMistakes(t *testing.T) {
	for args, want := range map[string]string{
		"inspect K4":                          "K4 is off the board, which has rows A-J and columns 1-10; use --rows for a larger one",
		"inspect 4B":                          `"4B" is not a cell name`,
		"inspect":                             "an argument is missing; write lifesheet inspect CELL",
		"inspect B4 --generation -1":          "there is no generation -1",
		"export life.xlsx":                    "put -o before it",
		"inspect B4 C5":                       `"C5" is one argument too many`,
		"export --cells A1,B11":               "B11 is off the board",
		"export --birth 9":                    "BIRTH# must be a whole number from 0 to 8, not 9",
		"export --birth 3,7":                  "--birth takes one count; for several, give a rule, as in --rule B37/S23",
		"export --birth three":                `--birth needs a whole number, not "three"`,
		"export --birth 2 --set BIRTH#=3":     "BIRTH# is set twice",
		"export --set NEIGBOR_MIN=1":          "did you mean NEIGHBOR_MIN?",
		"export --set NEIGHBOR_MIN":           "write a constant's name, = and a number",
		"export --set NEIGHBOR_MIN=NaN":       "write a constant's name, = and a number",
		"export --cells A1 --random 0.4":      "--cells and --random both choose the start",
		"export --set WRAP=1":                 "use --edges wrap",
		"export --random 40":                  "from 0 to 1, not 40",
		"export --rows 0":                     "--rows must be at least 1",
		"export --rows 99999999999999999999":  "is too large",
		"export --rows 9999 --cols 9999":      "is too large",
		"export -g -1":                        "generations must be from 0 to 1,000,000, not -1",
		"export --seed -1":                    "the seed must be from 0 to 9999970",
		"export --edges torus":                "use dead, wrap or infinite",
		"export --pattern glidr":              "did you mean glider?",
		"export --model forestfire":           "did you mean forest-fire?",
		"export --colums 3":                   "unknown flag: --colums; did you mean --cols?",
		"export -o nowhere/life.xlsx":         "there is no folder nowhere",
		"export -o .":                         "it is a folder",
		"export -o life.xls":                  "export writes .xlsx, .svg, .xmile and .stmx",
		"exprot":                              "Did you mean this? export",
		"help exprot":                         "exprot",
		"run --format xml":                    `"xml" is not a format`,
		"run --format json -o life.csv":       "does not fit the file name",
		"run --measures --variable crowd":     "use only one",
		"run --variable crwd":                 "did you mean crowd?",
		"run -o life.xlsx":                    "use lifesheet export",
		"sweep --over-time a --over-time b":   `--over-time takes one value, but is given both "a" and "b"; give it once`,
		"run --variable a --variable b":       "--variable takes one value",
		"compare x --variable a --variable b": "--variable takes one value",
		"models lif":                          "did you mean life?",
		"patterns nothing":                    `"lifesheet patterns" lists them`,
		"run --model ising --rows 5 --cols 4": "even number of rows",
	} {
		var stdout, stderr bytes.Buffer
		cmd := exec.CommandContext(t.Context(), "lifesheet", strings.Fields(args)...)
		cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), &stdout, &stderr
		err := cmd.Run()
		line, files := stderr.String(), must(os.ReadDir(cmd.Dir))
		if cmd.ProcessState.ExitCode() != 2 || stdout.Len() > 0 || len(files) > 0 ||
			!strings.HasPrefix(line, "lifesheet: ") || strings.Count(line, "\n") != 1 || !strings.Contains(line, want) {
			t.Errorf("%s: %v, output %q, files %v, message %q; want %q", args, err, stdout.String(), files, line, want)
		}
	}
}

func must[T []os.DirEntry | []byte](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
