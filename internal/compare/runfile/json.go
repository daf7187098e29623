package runfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
)

// jsonFormat is the newest format of "lifesheet run" that we read.
const jsonFormat = 1

var (
	jsonStart = regexp.MustCompile(`^(\{\s*"|\[\s*\[\s*\[[^ ]*\s*[-\w.]*\s*,)`)
	jsonModel = regexp.MustCompile(`"model"\s*:\s*"([\w-]+)"`)
)

func isJSON(head string) bool { return jsonStart.MatchString(head) }

// ModelName gives the model that a JSON file says it is a run of, or "".
func ModelName(f *input.File) string {
	head := strings.TrimSpace(f.Text[:min(len(f.Text), 1000)])
	if m := jsonModel.FindStringSubmatch(head); m != nil && isJSON(head) {
		return m[1]
	}
	return ""
}

type jsonRun struct {
	Format, Rows, Columns, Seed int
	Model                       string
	Edges                       grid.Edges
	Constants                   map[string]json.Number
	Tables                      map[string][]json.Number
	Generations                 []jsonGeneration
}

type jsonGeneration struct {
	Time *float64
	// Boards stay as text, which is smaller than any decoded form, and in which
	// a null cannot pass for 0.
	Variables map[string]json.RawMessage
}

// readJSON reads what "lifesheet run" writes, or a bare list of boards.
func (r Reader) readJSON(f *input.File) (*Run, error) {
	var in jsonRun
	var err error
	if strings.HasPrefix(strings.TrimSpace(f.Text), "[") {
		var boards []json.RawMessage
		err = json.Unmarshal([]byte(f.Text), &boards)
		for i, board := range boards {
			in.Generations = append(in.Generations, jsonGeneration{new(float64(i)), map[string]json.RawMessage{"": board}})
		}
	} else {
		err = json.Unmarshal([]byte(f.Text), &in)
	}
	switch syntax, isSyntax := errors.AsType[*json.SyntaxError](err); {
	case isSyntax:
		line := 1 + strings.Count(f.Text[:min(int(syntax.Offset), len(f.Text))], "\n")
		return nil, fmt.Errorf("%s:%d: the JSON is damaged or cut short: %w", f.Name, line, err)
	case in.Format > jsonFormat:
		return nil, fmt.Errorf("%s: has format %d, and this release reads format %d; use a newer lifesheet", f.Name, in.Format, jsonFormat)
	case err != nil || len(in.Generations) == 0:
		return nil, fmt.Errorf("%s: nothing to compare: the JSON is neither from \"lifesheet run\" nor a list of boards", f.Name)
	}
	run := newRun(f.Name, "JSON", grid.Size{Rows: in.Rows, Cols: in.Columns})
	run.Edges, run.Seed = in.Edges, in.Seed
	constants := map[string]json.Number{}
	maps.Copy(constants, in.Constants)
	for name, values := range in.Tables {
		for i, value := range values {
			constants[fmt.Sprintf("%s[%d]", name, i)] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(constants)) {
		if s, ok := settingOf(r.Model, name); ok {
			run.set(s, bare, constants[name].String())
		}
	}
	return run, r.jsonFrames(run, in)
}

func (r Reader) jsonFrames(run *Run, in jsonRun) error {
	names := map[*system.Var]string{}
	for _, name := range slices.Sorted(maps.Keys(in.Generations[0].Variables)) {
		if v, rank := r.variableNamed(variableKey(name)); v != nil && rank < 2 {
			names[v] = name
		}
	}
	fields := slices.DeleteFunc(r.Model.Fields(), func(v *system.Var) bool { _, ok := names[v]; return !ok })
	if len(fields) == 0 || in.Model != r.Model.Name && len(fields) < len(in.Generations[0].Variables) {
		return message.Errorf("%s: is a run of the model %.40q, whose variables %s does not have; give %s or %s",
			run.Name, in.Model, r.Model.Name, message.Model, message.Rule)
	}
	for i, g := range in.Generations {
		if g.Time == nil {
			return fmt.Errorf("%s: entry %d of the generations has no time", run.Name, i+1)
		}
		frame := Frame{Time: *g.Time, Boards: map[int][]float64{}}
		for _, v := range fields {
			board, err := run.jsonBoard(v.Slot, string(g.Variables[names[v]]))
			if err != nil {
				return fmt.Errorf("%s: %s at time %g: %w", run.Name, v.Name, frame.Time, err)
			}
			if err := grid.CheckValues(run.Name, len(fields)*len(in.Generations), run.Size); err != nil {
				return err
			}
			frame.Boards[v.Slot] = board
		}
		run.Frames = append(run.Frames, frame)
	}
	return run.Sort()
}

// jsonBoard reads a list of rows, which is known to be valid JSON. The first
// board gives the size if the file has not.
func (run *Run) jsonBoard(slot int, text string) ([]float64, error) {
	var board []float64
	rows := 0
	for row := range strings.SplitSeq(strings.TrimRight(text, "] \t\n"), "]") {
		cols := 0
		for field := range strings.SplitSeq(strings.TrimLeft(row, "[, \t\n"), ",") {
			x, ok := run.value(bare, slot, strings.TrimSpace(field))
			if !ok {
				return nil, fmt.Errorf("%s is missing or not a number", grid.Cell{Row: rows, Col: cols})
			}
			board, cols = append(board, x), cols+1
		}
		if run.Size.Cols == 0 {
			run.Size.Cols = cols
		}
		if cols != run.Size.Cols {
			return nil, fmt.Errorf("row %s has %d values, not %d", grid.RowName(rows), cols, run.Size.Cols)
		}
		rows++
	}
	if run.Size.Rows == 0 {
		run.Size.Rows = rows
	}
	if rows != run.Size.Rows {
		return nil, fmt.Errorf("the board has %d rows, not %d", rows, run.Size.Rows)
	}
	return slices.Clone(board), nil
}
