package compare

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/pattern"
	"github.com/lifesheet/lifesheet/internal/board/rule"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/system"
)

func hasPatterns(run *runfile.Run) bool {
	return slices.ContainsFunc(run.Frames, func(f runfile.Frame) bool { return f.Pattern != nil })
}

// takePlacedStart makes the starting pattern the run's first frame, if both have
// a position on the infinite plane. Their places are then compared, and not
// only their shapes.
func (j *job) takePlacedStart(ctx context.Context) {
	onPlane := func(f runfile.Frame) bool { return f.Pattern != nil && f.Pattern.Pos != nil && f.Pattern.Grid == nil }
	first, chosenBoard := j.run.Frames[0], j.Rows != 0 || j.Cols != 0 || j.Edges != "" && j.Edges != string(grid.Infinite)
	startsFromPattern := j.Pattern != "" && j.At == "" && j.Cells == nil && j.Random == nil
	if !startsFromPattern || chosenBoard || first.Time == 0 || !onPlane(first) {
		return
	}
	// A built-in pattern has no position, and building the run reports a damaged file.
	f, err := j.open(j.Pattern)
	if err != nil {
		return
	}
	jobs, _, err := j.read(ctx, f)
	if err != nil || len(jobs) != 1 || !onPlane(jobs[0].run.Frames[0]) {
		return
	}
	start := *jobs[0].run.Frames[0].Pattern
	if first.Pattern.Rule != nil { // the start's own rule is of no account then
		start.Rule, start.RuleErr = nil, nil
	}
	j.run.Frames, j.Pattern = slices.Insert(j.run.Frames, 0, runfile.Frame{Pattern: &start}), ""
}

// adoptGolly takes the rule and the grid that the files name, where the user
// has chosen none, and puts their patterns on the board.
func (j *job) adoptGolly(ctx context.Context) error {
	j.takePlacedStart(ctx)
	var theirs *rule.Rule
	var bounded *pattern.Grid
	for _, f := range j.run.Frames {
		switch p := f.Pattern; {
		case p == nil:
		case p.RuleErr != nil && j.Rule == "" && j.Model == "":
			return message.Errorf("%w; to compare its cells under another rule, give %s", p.RuleErr, message.Rule)
		case p.GridErr != nil && j.Edges == "":
			return message.Errorf("%w; to compare it on another board, give %s", p.GridErr, message.Edges)
		case p.Rule != nil && theirs != nil && *p.Rule != *theirs, p.Grid != nil && bounded != nil && *p.Grid != *bounded:
			return fmt.Errorf("%s: the files differ in their rule or their grid, so they are not one run", j.run.Name)
		default:
			theirs, bounded = cmp.Or(theirs, p.Rule), cmp.Or(bounded, p.Grid)
		}
	}
	if theirs != nil && j.Model == "" && j.Rule == "" {
		if err := j.adoptRule(*theirs); err != nil {
			return err
		}
	}
	s, err := j.model(ctx)
	if err != nil {
		return err
	}
	if theirs != nil && s.Rule != nil && *theirs != *s.Rule {
		j.run.Note("The file's rule is %s, and the model's is %s.", theirs, s.Rule)
		j.addRuleConstants(*theirs, s.Model)
	}
	switch {
	case bounded != nil:
		j.Edges, j.run.Edges = cmp.Or(j.Edges, string(bounded.Edges)), bounded.Edges
	case j.Edges == "" && j.Rows == 0 && j.Cols == 0 && j.run.Size == grid.Size{} && s.Rule != nil:
		j.Edges = string(grid.Infinite)
	}
	return j.place(s, bounded)
}

func (j *job) adoptRule(r rule.Rule) error {
	m, err := request.ModelFor(r)
	if err != nil {
		return err
	}
	if r != rule.Life && len(j.Constants) == 0 {
		j.run.Note("The file's own rule, %s, applies.", r)
	}
	if _, _, _, ok := r.Constants(); !ok {
		j.Rule = r.String()
		return nil
	}
	constants := map[string]float64{}
	for _, v := range m.Of(system.Constant) {
		constants[v.Name] = v.Values[0]
	}
	for chosen := range j.Constants {
		maps.DeleteFunc(constants, func(name string, _ float64) bool { return expr.Key(name) == expr.Key(chosen) })
	}
	maps.Copy(constants, j.Constants)
	j.Constants = constants
	return nil
}

// addRuleConstants lists the model's constants that the file's rule gives other values.
func (j *job) addRuleConstants(r rule.Rule, m *automaton.Model) {
	theirs, err := request.ModelFor(r)
	if err != nil {
		return
	}
	for _, v := range theirs.Of(system.Constant) {
		if ours := m.Find(v.Name, system.Constant); ours != nil {
			j.run.AddConstant(runfile.Constant{Name: v.Name, File: v.Values[0], Model: ours.Values[0]})
		}
	}
}

// box gives a pattern's live cells in Golly's coordinates, centered if it has no place.
func box(p *pattern.Pattern) image.Rectangle {
	corner := image.Pt(-p.Size.Cols/2, -p.Size.Rows/2)
	switch {
	case p.Frame != grid.Size{} && (p.Grid != nil || p.Pos == nil):
		corner = image.Pt(p.Corner.Col-p.Frame.Cols/2, p.Corner.Row-p.Frame.Rows/2)
	case p.Pos != nil:
		corner = image.Pt(p.Pos.Col, p.Pos.Row)
	}
	return image.Rectangle{corner, corner.Add(image.Pt(p.Size.Cols, p.Size.Rows))}
}

// place turns each pattern into a board.
func (j *job) place(s *sim.Setup, bounded *pattern.Grid) error {
	infinite := bounded == nil && j.Edges == string(grid.Infinite)
	start := j.run.Frames[0].Pattern
	// On a plane, a place means something only beside a start that has one.
	unplaced := infinite && (j.HasStart() || start == nil || start.Pos == nil)
	area, size := image.Rectangle{}, j.run.Size
	for i := range j.run.Frames {
		f := &j.run.Frames[i]
		p := f.Pattern
		if p == nil {
			continue
		}
		isStart, hasPlace := i == 0 && !j.HasStart(), p.Placed && (p.Pos != nil || !infinite)
		f.ShapeOnly = !isStart && (unplaced || !hasPlace)
		centered := box(p).Min == image.Pt(p.Corner.Col-p.Frame.Cols/2, p.Corner.Row-p.Frame.Rows/2)
		if bounded == nil && p.Pos != nil && centered {
			size = cmp.Or(size, p.Frame) // the declared box is a whole board, as lifesheet writes it
		}
	}
	switch {
	case bounded != nil:
		size = cmp.Or(j.run.Size, bounded.Size)
	case infinite && j.run.Size == grid.Size{}:
		area = j.planeArea()
		size = grid.Size{Rows: area.Dy(), Cols: area.Dx()}
	default:
		size = cmp.Or(size, s.Size)
		size = grid.Size{Rows: cmp.Or(j.Rows, size.Rows), Cols: cmp.Or(j.Cols, size.Cols)}
	}
	if !infinite || j.run.Size != (grid.Size{}) {
		area = image.Rect(0, 0, size.Cols, size.Rows).Sub(image.Pt(size.Cols/2, size.Rows/2))
	}
	if err := grid.CheckValues(j.run.Name, len(j.run.Frames), size); err != nil {
		return err
	}
	j.run.Size = size
	for i := range j.run.Frames {
		if err := j.fillBoard(&j.run.Frames[i], s.Model.Vars[s.Model.StartStock], area); err != nil {
			return err
		}
	}
	return nil
}

// planeArea gives a part of the plane that holds every pattern.
func (j *job) planeArea() image.Rectangle {
	var area image.Rectangle
	for _, f := range j.run.Frames {
		if !f.ShapeOnly {
			area = area.Union(box(f.Pattern))
		}
	}
	for _, f := range j.run.Frames {
		area = area.Union(image.Rect(0, 0, max(1, f.Pattern.Size.Cols), max(1, f.Pattern.Size.Rows)).Add(area.Min))
	}
	return area
}

func (j *job) fillBoard(f *runfile.Frame, stock *system.Var, area image.Rectangle) error {
	p, size := f.Pattern, j.run.Size
	if p == nil {
		return nil
	}
	at := box(p).Sub(area.Min)
	if f.ShapeOnly {
		at = at.Sub(at.Min)
		j.run.Note("Only the shape at time %s is compared, since its place on the board is not known.", expr.Format(f.Time))
	}
	if !at.In(area.Sub(area.Min)) {
		return message.Errorf("%s: the pattern of time %s does not fit a board of %s; use larger %s and %s",
			j.run.Name, expr.Format(f.Time), size, message.Rows, message.Cols)
	}
	board := slices.Repeat([]float64{emptyValue(stock)}, size.Cells())
	for _, c := range p.Cells {
		x, ok := stock.StateValue(c.State)
		if !ok {
			return message.Errorf("%s: a cell is in state %d, which the stock %s does not have; give the run's %s", j.run.Name, c.State, stock.Name, message.Rule)
		}
		board[size.Index(grid.Cell{Row: at.Min.Y + c.Row, Col: at.Min.X + c.Col})] = x
	}
	f.Boards = map[int][]float64{stock.Slot: board}
	return nil
}
