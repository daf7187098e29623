package runfile

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/system"
)

// section is a part of a NetLogo world: a title, a header, and rows up to a blank one.
type section struct {
	*input.Table
	header, end int
}

func sectionOf(s *input.Table, title string) (section, bool) {
	text := func(row int) string { return strings.Join(s.Rows[row], "") }
	i := slices.IndexFunc(s.Rows, func(row []string) bool { return strings.EqualFold(strings.Join(row, ""), title) })
	header := i + 1
	for header < len(s.Rows) && text(header) == "" {
		header++
	}
	end := header + 1
	for end < len(s.Rows) && text(end) != "" && !slices.Contains(s.Rows[end], text(end)) { // a title is one field
		end++
	}
	return section{s, header, end}, i >= 0 && header < len(s.Rows)
}

func (s section) column(name string) int {
	return slices.IndexFunc(s.Rows[s.header], func(h string) bool { return strings.EqualFold(h, name) })
}

func (s section) whole(row int, name string) (int, error) {
	x, ok := s.Number(s.At(row, s.column(name)))
	if !ok || x != math.Trunc(x) || math.Abs(x) > 1e9 {
		return 0, fmt.Errorf("%s: %s is missing or not a whole number; export the world again", s.Place(row, max(0, s.column(name))), name)
	}
	return int(x), nil
}

// readNetLogo reads one tick, as export-world writes it. Row A is the highest pycor.
func (r Reader) readNetLogo(f *input.File) (*Run, error) {
	tables, err := f.Tables()
	if err != nil {
		return nil, err
	}
	globals, hasGlobals := sectionOf(&tables[0], "GLOBALS")
	patches, hasPatches := sectionOf(&tables[0], "PATCHES")
	if !hasGlobals || !hasPatches {
		return nil, fmt.Errorf("%s: the NetLogo world lacks its GLOBALS or its PATCHES; export it again", f.Name)
	}
	var bounds [4]int
	for i, name := range []string{"min-pxcor", "max-pxcor", "min-pycor", "max-pycor"} {
		if bounds[i], err = globals.whole(globals.header+1, name); err != nil {
			return nil, err
		}
	}
	run := newRun(f.Name, "a NetLogo world", grid.Size{Rows: bounds[3] - bounds[2] + 1, Cols: bounds[1] - bounds[0] + 1})
	for j, name := range globals.Rows[globals.header] {
		if s, ok := settingOf(r.Model, name); ok {
			run.set(s, globals.Table, globals.At(globals.header+1, j))
		}
	}
	// Ticks are -1 in a model that never calls reset-ticks.
	ticks, timed := globals.Number(globals.At(globals.header+1, globals.column("ticks")))
	frame := Frame{Time: max(ticks, 0), Untimed: !timed || ticks < 0, Boards: map[int][]float64{}}
	columns := r.patchColumns(patches)
	if err := grid.CheckValues(f.Name, len(columns), run.Size); err != nil {
		return nil, err
	}
	for _, v := range r.Model.Fields() {
		if col, ok := columns[v]; ok {
			if frame.Boards[v.Slot], err = run.patchBoard(patches, v.Slot, col, bounds[0], bounds[3]); err != nil {
				return nil, err
			}
		}
	}
	if columns[r.main()] == patches.column("pcolor") {
		err = run.fromColors(frame.Boards[r.main().Slot], r.main())
	}
	run.Frames = []Frame{frame}
	return run, err
}

// patchColumns finds the stocks among the patches' own variables, or else
// takes their color. Counts of neighbors are left out: at the end of a
// tick they are those of the board before.
func (r Reader) patchColumns(patches section) map[*system.Var]int {
	columns, ranks := map[*system.Var]int{}, map[*system.Var]int{}
	var flags []int
	for j, name := range patches.Rows[patches.header] {
		key := expr.Key(strings.NewReplacer("?", "", "-", "_").Replace(strings.TrimPrefix(name, "is-")))
		v, rank := r.variableNamed(key)
		wanted := key != "" && v != nil && (v.Kind == system.Stock || v == r.Variable)
		if _, taken := columns[v]; wanted && (!taken || rank < ranks[v]) {
			columns[v], ranks[v] = j, rank
		} else if strings.HasSuffix(name, "?") {
			flags = append(flags, j)
		}
	}
	switch {
	case len(columns) > 0:
	case len(flags) == 1:
		columns[r.main()] = flags[0]
	default:
		columns[r.main()] = patches.column("pcolor")
	}
	return columns
}

func (run *Run) patchBoard(patches section, slot, col, left, top int) ([]float64, error) {
	board := unknown(run.Size)
	for i := patches.header + 1; i < patches.end; i++ {
		x, err := patches.whole(i, "pxcor")
		if err != nil {
			return nil, err
		}
		y, err := patches.whole(i, "pycor")
		if err != nil {
			return nil, err
		}
		cell := grid.Cell{Row: top - y, Col: x - left}
		value, ok := run.value(patches.Table, slot, patches.At(i, col))
		switch {
		case !run.Size.Contains(cell) || !math.IsNaN(board[run.Size.Index(cell)]):
			return nil, fmt.Errorf("%s: patch %d %d lies outside the world or comes twice", patches.Place(i, 0), x, y)
		case !ok:
			return nil, fmt.Errorf("%s: patch %d %d holds %.20q, which is not a number, true or false",
				patches.Place(i, max(col, 0)), x, y, patches.At(i, col))
		}
		board[run.Size.Index(cell)] = value
	}
	if i := slices.IndexFunc(board, math.IsNaN); i >= 0 {
		c := run.Size.Cell(i)
		return nil, fmt.Errorf("%s: %s (patch %d %d) is missing; export the world again", run.Name, c, left+c.Col, top-c.Row)
	}
	return board, nil
}

// fromColors takes black, NetLogo's default, for empty, and one other color for set.
func (run *Run) fromColors(board []float64, v *system.Var) error {
	other := 0.0
	for i, color := range board {
		if color != 0 && other != 0 && color != other {
			return fmt.Errorf("%s: cannot tell which patches are live; give them a variable named %s or living?", run.Name, v.Name)
		}
		state := 0
		if color != 0 {
			other, state = color, 1
		}
		board[i], _ = v.StateValue(state)
	}
	clear(run.Digits)
	run.Note("The patches have no variable for %s, so black ones are taken as empty.", v.Name)
	return nil
}
