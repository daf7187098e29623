package interactive

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/app"
	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/compare"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/layout/savedbook"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// windowSide is the most rows and columns that are shown around a difference.
const windowSide = 16

// OwnStart names CompareRequest.OwnStart in messages.
var OwnStart = message.Option{Name: "own-start"}

// CompareRequest compares the user's files with a model.
type CompareRequest struct {
	Choices Choices `json:"choices"`
	// OwnStart takes the board's size and start from Choices, and not from the files.
	OwnStart bool   `json:"ownStart"`
	Variable string `json:"variable"`
	// Generations is the last one to compare. If it is nil, the files say how far to go.
	Generations *int `json:"generations,omitempty"`
	// Live and Dead are the symbols of printed boards.
	Live string `json:"live"`
	Dead string `json:"dead"`
	// Report also delivers a workbook with the differences marked.
	Report bool `json:"report"`
}

// Comparison has a verdict on each run, after a table of them if there are several.
type Comparison struct {
	Header   []string   `json:"header"`
	Rows     [][]string `json:"rows"`
	Verdicts []Verdict  `json:"verdicts"`
}

// Verdict is the account of one run, in the order for showing it.
type Verdict struct {
	Text   string    `json:"text"`
	Match  bool      `json:"match"`
	Causes []Passage `json:"causes"`
	// Start is a board that would tell the possible causes apart.
	Start      *Board      `json:"start,omitempty"`
	Difference *Difference `json:"difference,omitempty"`
	Details    []Passage   `json:"details"`
}

// Passage is some paragraphs, under a heading that may be empty.
type Passage struct {
	Heading    string   `json:"heading"`
	Paragraphs []string `json:"paragraphs"`
}

// Difference is the first one.
type Difference struct {
	Caption  string  `json:"caption"`
	Sentence string  `json:"sentence"`
	Time     float64 `json:"time"`
	// Boards are the file's and then the model's. A plain model has a Chart instead.
	Boards      []*Board     `json:"boards"`
	Chart       *Chart       `json:"chart,omitempty"`
	Explanation *Explanation `json:"explanation,omitempty"`
}

// Compare judges each run in the user's files.
func (s *Session) Compare(ctx context.Context, r CompareRequest) (c Comparison, err error) {
	const report = outputs + "differences.xlsx"
	choices, err := s.comparedChoices(ctx, r)
	if err != nil {
		return c, err
	}
	job := app.CompareJob{Paths: tops(s.store.paths), Variable: r.Variable}
	if job.Model, err = s.options(ctx, choices); err != nil {
		return c, err
	}
	job.Model.Scenarios = nil // a file is compared with the present run
	job.Model.Live, job.Model.Dead = r.Live, r.Dead
	job.Model.SeedChosen = job.Model.SeedChosen || r.OwnStart
	job.Show = func(results compare.Results) {
		results = results.In(s.host.Terms)
		c.Header, c.Rows = results.Table()
		for _, result := range results {
			c.Verdicts = append(c.Verdicts, verdictOf(result))
		}
	}
	if r.Report {
		job.Report = new(report)
	}
	_, err = s.app.Compare(ctx, job)
	switch {
	case r.Report && err == nil:
		return c, s.deliver(report)
	case !r.Report && c.Verdicts != nil: // a run that could not be compared has a verdict that says so
		return c, nil
	case !r.OwnStart && namesAny(err, []message.Option{message.Pattern, message.Cells, message.Rows, message.Cols}):
		return c, message.Errorf("%w, and tick %s", err, OwnStart)
	}
	return c, err
}

// comparedChoices spells out the board that is on screen, or leaves its size and start to the files.
func (s *Session) comparedChoices(ctx context.Context, r CompareRequest) (Choices, error) {
	c := s.settleRule(ctx, s.apartFromFiles(r.Choices))
	if r.OwnStart || c.PatternFile != nil {
		c.Generations = new(0)
		m, err := s.peek(ctx, c)
		if err != nil {
			return c, err
		}
		if err := m.NeedBoard("a start"); err != nil {
			return c, err
		}
		start, err := startOf(m.Board)
		if err != nil {
			return c, err
		}
		c = withStart(c, m.Board, start)
		size := startArea(m.Board).size
		c.Rows, c.Cols = size.Rows, size.Cols
	}
	if !r.OwnStart {
		c = c.withoutStart()
		c.Rows, c.Cols = 0, 0
	}
	c.Generations = r.Generations
	if slices.ContainsFunc(s.store.paths, s.holdsModel) {
		return s.spelledOut(ctx, c)
	}
	return c, nil
}

func (s *Session) holdsModel(name string) bool {
	file, err := input.Open(s.store, name)
	if err != nil {
		return false
	}
	book, err := file.Workbook()
	return err == nil && savedbook.Holds(book)
}

// spelledOut names the model and every constant, since a workbook would fill in those that are left open with its own.
func (s *Session) spelledOut(ctx context.Context, c Choices) (Choices, error) {
	own, err := s.ownValues(ctx, c)
	if err != nil {
		return c, err
	}
	maps.Copy(own.Set, c.Set)
	c.Set, c.DT, c.Method = own.Set, cmp.Or(c.DT, own.DT), cmp.Or(c.Method, own.Method)
	if c.Model == "" && c.Rule == "" {
		c.Model = builtin.Life
	}
	return c, nil
}

func passages(from []compare.Passage) (to []Passage) {
	for _, p := range from {
		to = append(to, Passage{p.Heading, p.Paragraphs})
	}
	return to
}

func verdictOf(r *compare.Result) Verdict {
	a := r.Account()
	v := Verdict{Text: a.Verdict, Match: r.Match, Causes: passages(a.Diagnosis), Details: passages(a.Details)}
	if start := r.Start; start != nil {
		size := grid.Size{Rows: start.Rows, Cols: start.Columns}
		states := make([]int, size.Cells())
		for i := range states {
			if slices.Contains(start.Cells, size.Cell(i).String()) {
				states[i] = 1
			}
		}
		v.Start = newBoard(grid.Cell{}, size, automaton.Looks{{State: automaton.DefaultState(0)}, {State: automaton.DefaultState(1)}}, states)
	}
	if a.Caption == "" {
		return v
	}
	first, size := r.First, grid.Size{Rows: r.Rows, Cols: r.Columns}
	d := &Difference{Caption: a.Caption, Sentence: a.Sentence, Time: first.Time}
	v.Difference, v.Details = d, append(v.Details, Passage{Paragraphs: []string{a.Counts}})
	if r.Plain != nil {
		d.Chart = curvesOf(r.Plain.Difference, first.Var.Units)
		if account := r.Plain.Difference.Explanation; account != nil {
			d.Explanation = new(variableExplanation(account))
		}
		return v
	}
	d.Boards = []*Board{window(first, size, first.File), window(first, size, first.Model)}
	if first.Explanation != nil {
		d.Explanation = new(explanationOf(first.Explanation))
	}
	return v
}

// curvesOf gives nil if there are too few points for a line.
func curvesOf(d *compare.PlainDifference, units string) *Chart {
	var c Chart
	times, values := chart.Extent{Low: math.Inf(1), High: math.Inf(-1)}, chart.Extent{}
	for n, curve := range [][]draft.Point{d.ModelCurve, d.FileCurve} {
		line := Line{Name: [...]string{"the model", "the file"}[n], Color: [...]string{palette.Ink, palette.Rust}[n]}
		for i, p := range curve {
			if expr.Finite(p.Y) && i%stride(len(curve)) == 0 {
				line.Points, times, values = append(line.Points, p.X, p.Y), reach(times, p.X), reach(values, p.Y)
			}
		}
		c.Lines = append(c.Lines, line)
	}
	if times.Low >= times.High {
		return nil
	}
	c.X, c.Y = timeAxis("time", times.Low, times.High), valueAxis(units, values)
	return &c
}

// window draws the cells around the first difference. A value that is not one of the
// variable's states is written out.
func window(first *compare.First, size grid.Size, values []float64) *Board {
	shown, at := grid.Size{Rows: min(size.Rows, windowSide), Cols: min(size.Cols, windowSide)}, size.Cell(first.Indexes[0])
	corner := grid.Cell{Row: max(0, min(at.Row-shown.Rows/2, size.Rows-shown.Rows)), Col: max(0, min(at.Col-shown.Cols/2, size.Cols-shown.Cols))}
	looks := automaton.Looks{{State: system.State{Color: palette.Paper}}}
	if len(first.Var.States) > 0 {
		looks = automaton.LooksOf(first.Var)
	}
	states, labels := make([]int, shown.Cells()), make([]string, shown.Cells())
	var marked []int
	for i := range states {
		cell := shown.Cell(i)
		index := size.Index(grid.Cell{Row: corner.Row + cell.Row, Col: corner.Col + cell.Col})
		x := values[index]
		switch states[i] = looks.Index(func(int) float64 { return x }); {
		case math.IsNaN(x) || math.IsInf(x, 0):
			labels[i] = "?"
		case looks[states[i]].Value != x:
			labels[i] = automaton.Brief(x)
		}
		if _, wrong := slices.BinarySearch(first.Indexes, index); wrong {
			marked = append(marked, i)
		}
	}
	b := newBoard(corner, shown, looks, states)
	b.Labels, b.Marked = labels, marked
	return b
}
