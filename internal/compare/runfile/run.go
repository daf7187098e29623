// Package runfile reads the runs that other programs save: tables, lists,
// printed boards, NetLogo and Golly files, and lifesheet's own formats. It
// tells them apart by content, and asks the model only for its names and
// symbols. It runs a file that is itself a model, and judges no values.
package runfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/pattern"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Run is what a file says about one run.
type Run struct {
	Name   string
	Layout string    // as in "a table with time down"
	Size   grid.Size // zero while the frames are patterns
	Frames []Frame   // in order of time, and at least one
	Digits map[int]timetable.Precision
	// Constants are those that the file gives another value than the model does.
	Constants []Constant
	// Edges, Seed and DT are what the file says of itself, or zero.
	Edges grid.Edges
	Seed  int
	DT    float64
	Notes []message.Text
}

// Frame is the boards of one time.
type Frame struct {
	Time    float64
	Untimed bool // the file holds one board and does not say when
	// Boards are by slot. NaN is a value that the file does not claim to hold,
	// and +Inf is something other than a number.
	Boards map[int][]float64
	// Pattern stands in for Boards until a Golly file has been put on a board.
	Pattern *pattern.Pattern
	// ShapeOnly says that the shape is known, but not its place.
	ShapeOnly bool
}

// Constant is an input that a file and the model disagree on.
type Constant struct {
	Name  string  `json:"name"`
	File  float64 `json:"file"`
	Model float64 `json:"model"`
}

// Reader reads runs of one model.
type Reader struct {
	Model *automaton.Model
	// Variable is what a bare cell name or a printed board holds. Nil stands
	// for the first stock.
	Variable *system.Var
	// Rows, if not 0, cuts up boards that are printed with nothing between them.
	Rows int
	// Live and Dead are the symbols of printed boards, if the user names them.
	Live, Dead string
}

func (r Reader) main() *system.Var { return cmp.Or(r.Variable, r.Model.Of(system.Stock)[0]) }

var markup = regexp.MustCompile(`(?i)^<([?!]|html|xmile|table)`)

// errNoRun means that a text or a sheet is in no layout that we know.
var errNoRun = errors.New("nothing to compare: found no cell names such as B4 or cell[B,4], and no boards printed in 1 and 0, # and . or the like")

// Read gives the runs in a file: one, or more if it has several sheets or
// numbered runs. A missing or unreadable value is an error.
func (r Reader) Read(ctx context.Context, f *input.File) ([]*Run, error) {
	if isModel(f) {
		return r.readModel(ctx, f)
	}
	runs, err := r.read(f)
	if errors.Is(err, errNoRun) {
		err = fmt.Errorf("%s: %w", f.Name, errNoRun)
	}
	return runs, err
}

func (r Reader) read(f *input.File) ([]*Run, error) {
	switch head := strings.TrimSpace(f.Text[:min(len(f.Text), 200)]); {
	case f.IsWorkbook():
		return r.readSheets(f)
	case markup.MatchString(head):
		return nil, fmt.Errorf("%s: is a web page or XML, not a run; run the model and export its table", f.Name)
	case isJSON(head):
		// Nearly every comma follows a value.
		if err := grid.CheckValues(f.Name, strings.Count(f.Text, ",")*9/10, grid.Size{Rows: 1, Cols: 1}); err != nil {
			return nil, err
		}
		return one(r.readJSON(f))
	case strings.Contains(head, "export-world data"):
		return one(r.readNetLogo(f))
	case pattern.Detect(f) != pattern.Drawn:
		return one(readGolly(f))
	}
	// A stray quotation mark in a title stops a table but not printed boards.
	tables, tableErr := f.Tables()
	if _, oversized := errors.AsType[limit.Error](tableErr); oversized {
		return nil, tableErr
	}
	if tableErr == nil {
		if runs, err := r.readTable(f.Name, &tables[0]); !errors.Is(err, errNoRun) {
			return runs, err
		}
	}
	run, err := r.readPrinted(f.Name, f.Text)
	if err != nil && tableErr != nil {
		err = tableErr
	} else if err != nil && namesVariables(&tables[0]) {
		err = message.Errorf("%s: nothing to compare: it has variables over time, and no cells of a board; for a plain model's run, give %s", f.Name, message.Model)
	}
	return one(run, err)
}

func one(run *Run, err error) ([]*Run, error) {
	if err != nil {
		return nil, err
	}
	return []*Run{run}, nil
}

func (r Reader) readSheets(f *input.File) ([]*Run, error) {
	tables, err := f.Tables()
	if err != nil {
		return nil, err
	}
	var all []*Run
	// Boards are looked for only if no sheet has a table, since any block of
	// numbers looks like one.
	for _, read := range []func(string, *input.Table) ([]*Run, error){r.readTable, r.readAsText} {
		for i := range tables {
			runs, err := read(f.Name+": "+tables[i].Sheet, &tables[i])
			if err != nil && !errors.Is(err, errNoRun) {
				return nil, err
			}
			all = append(all, runs...)
		}
		if len(all) > 0 {
			return all, nil
		}
	}
	return nil, errNoRun
}

// readAsText reads a sheet of boards, or one whose rows were pasted whole
// into single cells.
func (r Reader) readAsText(name string, s *input.Table) ([]*Run, error) {
	var text strings.Builder
	for _, row := range s.Rows {
		text.WriteString(strings.Trim(strings.Join(row, "\t"), "\t") + "\n")
	}
	if strings.TrimSpace(text.String()) == "" {
		return nil, errNoRun
	}
	return r.read(&input.File{Name: name, Text: text.String()})
}

// readGolly leaves the pattern for the caller to place, since the board may
// depend on other files.
func readGolly(f *input.File) (*Run, error) {
	p, err := pattern.Read(f)
	if err != nil {
		return nil, err
	}
	frame := Frame{Time: float64(p.Generation), Untimed: !p.HasGeneration, Pattern: p}
	return &Run{Name: f.Name, Layout: string(p.Format), Frames: []Frame{frame}}, nil
}

// Note adds a remark, once.
func (run *Run) Note(format string, args ...any) {
	note := message.New(format, args...)
	if !slices.ContainsFunc(run.Notes, func(old message.Text) bool { return reflect.DeepEqual(old, note) }) {
		run.Notes = append(run.Notes, note)
	}
}

// Sort puts the frames in order, and refuses a time that comes twice.
func (run *Run) Sort() error {
	slices.SortStableFunc(run.Frames, func(a, b Frame) int { return cmp.Compare(a.Time, b.Time) })
	for i, f := range run.Frames[1:] {
		if f.Time == run.Frames[i].Time {
			return fmt.Errorf("%s: time %s comes twice; give each run by itself", run.Name, expr.Format(f.Time))
		}
	}
	return nil
}

// Moved gives the run on a board of another size. to says where each cell
// goes. The new cells hold fill, and those that fall off are dropped.
func (run *Run) Moved(size grid.Size, to func(grid.Cell) grid.Cell, fill float64) (*Run, error) {
	boards := 0
	for _, f := range run.Frames {
		boards += len(f.Boards)
	}
	if err := grid.CheckValues(run.Name, boards, size); err != nil {
		return nil, err
	}
	out := *run
	out.Size, out.Frames, out.Notes = size, slices.Clone(run.Frames), slices.Clone(run.Notes)
	for i := range out.Frames {
		f := &out.Frames[i]
		f.Boards = maps.Clone(f.Boards)
		for slot, old := range f.Boards {
			board := slices.Repeat([]float64{fill}, size.Cells())
			for j, x := range old {
				if c := to(run.Size.Cell(j)); size.Contains(c) {
					board[size.Index(c)] = x
				}
			}
			f.Boards[slot] = board
		}
	}
	return &out, nil
}

// AddConstant lists a constant that differs, once.
func (run *Run) AddConstant(c Constant) {
	if c.File != c.Model && !slices.Contains(run.Constants, c) {
		run.Constants = append(run.Constants, c)
	}
}

func unknown(size grid.Size) []float64 { return slices.Repeat([]float64{math.NaN()}, size.Cells()) }

func newRun(name, layout string, size grid.Size) *Run {
	return &Run{Name: name, Layout: layout, Size: size, Digits: map[int]timetable.Precision{}}
}

// bare reads numbers that have no table around them.
var bare = &input.Table{}

// value reads a number or a truth value, and notes the digits shown.
func (run *Run) value(t *input.Table, slot int, text string) (float64, bool) {
	if len(text) == 1 {
		return t.Number(text)
	}
	p, ok := timetable.Parse(t, text)
	if ok {
		run.Digits[slot] = run.Digits[slot].With(p)
	}
	return p.X, ok && !p.Scaled
}
