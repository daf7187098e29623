package compare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/compare/diagnose"
	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Result is the verdict on one run. Scripts read its JSON, so fields may be
// added and never changed.
type Result struct {
	Match bool `json:"match"`
	// First is nil if no cell differs.
	First  *First          `json:"first"`
	Causes []diagnose.Name `json:"causes"`

	File    string     `json:"file"`
	Layout  string     `json:"layout,omitempty"`
	Model   string     `json:"model,omitempty"`
	Rows    int        `json:"rows,omitempty"`
	Columns int        `json:"columns,omitempty"`
	Edges   grid.Edges `json:"edges,omitempty"`
	Times   Times      `json:"times"`
	// Variables counts over the whole run.
	Variables []*Count `json:"variables"`
	diagnose.Diagnosis
	Constants []runfile.Constant `json:"constants"`
	Workbook  *Workbook          `json:"workbook,omitempty"`
	Plain     *Plain             `json:"plain,omitempty"`
	Notes     []message.Text     `json:"notes"`
	// Error is the text of Err, which says why the run could not be compared.
	Error string `json:"error,omitempty"`
	Err   error  `json:"-"`

	evidence  *diagnose.Evidence
	pasted    bool              // whether the run is a table inside a lifesheet workbook
	startFile string            // another of the files given, if it was taken as the start
	searched  bool              // whether causes were looked for
	boards    map[int][]float64 // the first stock by generation, for the report
}

// Times describes the times of a run.
type Times struct {
	First     float64 `json:"first"`
	Last      float64 `json:"last"`
	Count     int     `json:"count"`
	Differing int     `json:"differing"`
}

func (t Times) String() string {
	if t.Count == 1 {
		return "time " + expr.Format(t.First)
	}
	return fmt.Sprintf("%s times from %s to %s", message.Number(t.Count), expr.Format(t.First), expr.Format(t.Last))
}

// Count says how many of a variable's values were compared, and how many differ.
type Count struct {
	Name      string `json:"name"`
	Compared  int    `json:"compared"`
	Differing int    `json:"differing"`

	resolution
	kind  system.Kind
	start []float64 // what changes are measured from
}

// First is the earliest difference: of the variables that differ at that
// time, the one that is worked out first.
type First struct {
	Time     float64  `json:"time"`
	Cells    []string `json:"cells"`
	Variable string   `json:"variable"`
	// Explanation is of the step that should have given the first cell its value.
	Explanation *explain.Explanation `json:"explanation,omitempty"`

	// File and Model are the two boards of Var at that time, row by row, and
	// Indexes the places of Cells in them. All are nil if no value differs.
	Var         *system.Var `json:"-"`
	Indexes     []int       `json:"-"`
	File, Model []float64   `json:"-"`
}

// Results are the verdicts on all the runs given.
type Results []*Result

// Match reports whether every run matches.
func (rs Results) Match() bool {
	return !slices.ContainsFunc(rs, func(r *Result) bool { return !r.Match })
}

// Err gives the first reason why a run could not be compared, or nil.
func (rs Results) Err() error {
	for _, r := range rs {
		if r.Err != nil {
			return r.Err
		}
	}
	return nil
}

// In gives the results with their notes, details and errors in a front end's terms.
func (rs Results) In(terms message.Terms) Results {
	rs = slices.Clone(rs)
	for i := range rs {
		r := new(*rs[i])
		rs[i], r.Notes, r.Findings, r.Alternatives = r, slices.Clone(r.Notes), worded(r.Findings, terms), slices.Clone(r.Alternatives)
		for n, note := range r.Notes {
			text := note.In(terms) // a note on the start begins in lower case
			r.Notes[n] = message.New("%s", message.Capitalize(text))
		}
		for n, a := range r.Alternatives {
			r.Alternatives[n].Findings = worded(a.Findings, terms)
		}
		if r.Err != nil {
			r.Err = terms.Error(r.Err)
			r.Error = r.Err.Error()
		}
	}
	return rs
}

func worded(findings []diagnose.Finding, terms message.Terms) []diagnose.Finding {
	findings = slices.Clone(findings)
	for i, f := range findings {
		if !f.Detail.IsZero() {
			findings[i].Detail = message.New("%s", f.Detail.In(terms))
		}
	}
	return findings
}

func newResult(name string) *Result {
	return &Result{
		File: name, Causes: []diagnose.Name{}, Variables: []*Count{},
		Diagnosis: diagnose.Diagnosis{Findings: []diagnose.Finding{}},
		Constants: []runfile.Constant{}, Notes: []message.Text{},
	}
}

func failed(name string, err error) *Result {
	r := newResult(name)
	r.Err, r.Error = err, err.Error()
	return r
}

func (j job) result(ctx context.Context) *Result {
	r, err := j.compare(ctx)
	if err != nil {
		return failed(j.run.Name, err)
	}
	return r
}

func (j job) compare(ctx context.Context) (*Result, error) {
	if err := j.trim(); err != nil {
		return nil, err
	}
	if hasPatterns(j.run) {
		if err := j.adoptGolly(ctx); err != nil {
			return nil, err
		}
	}
	plan := func(run *runfile.Run) *diagnose.Evidence {
		if e, err := j.evidenceFor(ctx, run); err == nil {
			return e
		}
		return nil
	}
	e, err := j.evidenceFor(ctx, j.run)
	if err != nil {
		// A board that is the wrong way round does not even fit the chosen size.
		swapped := transposed(j.run, plan)
		if swapped == nil || j.run.Size.Rows == j.run.Size.Cols || !swapped.Fits(ctx) {
			return nil, err
		}
		e = new(*swapped)
		if e.Run, err = j.run.Moved(e.Setup.Size, func(c grid.Cell) grid.Cell { return c }, math.Inf(1)); err != nil {
			return nil, err
		}
		e.OwnStart = false
		e.Run.Note("The file's board is %s, and the model's is %s.", j.run.Size, e.Setup.Size)
	}
	return j.judge(ctx, e, plan)
}

// planner sets another reading of a file beside its setup, or gives nil if it has none.
type planner func(*runfile.Run) *diagnose.Evidence

// judge finds the differences, and then their causes.
func (j job) judge(ctx context.Context, e *diagnose.Evidence, plan planner) (*Result, error) {
	r, err := differences(ctx, e, j.Progress)
	if err != nil {
		return nil, err
	}
	if r.First != nil {
		err = r.findCauses(ctx, rereadings(j.run, e.From, plan))
	} else if last, chosen := j.last(); chosen && r.Times.Last < float64(last) {
		err = message.Errorf("%s: time %s is missing: all agrees up to there, but %s asks for %d", r.File, expr.Format(r.Times.Last+1), message.Generations, last)
	} else {
		err = cmp.Or(checkGaps(e.Run), r.checkResolution(), j.checkRulesShown(r))
	}
	r.addNotes(j.Options)
	return r, err
}

// checkRulesShown refuses to call a board's run a match if no rule has acted in it.
func (j job) checkRulesShown(r *Result) error {
	_, chosen := j.last()
	isCalculated := func(c *Count) bool { return c.kind != system.Stock }
	switch {
	case !r.Match:
	case r.Times.Last == 0 && !chosen && !slices.ContainsFunc(r.Variables, isCalculated):
		return message.Errorf("%s: the file holds only the start, which agrees; add a later time, or compare just the start with %s",
			r.File, message.Generations.Is("0"))
	case r.Layout == runfile.ModelLayout && !j.HasStart() && !r.boardChanges():
		return fmt.Errorf("%s: no cell ever changes, so its rules cannot be judged; give it a start that changes", r.File)
	}
	return nil
}

func transposed(run *runfile.Run, plan planner) *diagnose.Evidence {
	size := grid.Size{Rows: run.Size.Cols, Cols: run.Size.Rows}
	swapped, err := run.Moved(size, func(c grid.Cell) grid.Cell { return grid.Cell{Row: c.Col, Col: c.Row} }, 0)
	if err != nil {
		return nil
	}
	return plan(swapped)
}

// rereadings are the mistakes that change which start a file stands for.
func rereadings(run *runfile.Run, from int, plan planner) map[diagnose.Name]*diagnose.Evidence {
	all := map[diagnose.Name]*diagnose.Evidence{diagnose.Transposed: transposed(run, plan)}
	if from > 0 { // which matters to a model with chance or TIME
		early := *run
		early.Frames = slices.Clone(early.Frames)
		for i := range early.Frames {
			early.Frames[i].Time -= float64(from)
		}
		all[diagnose.TimeShift] = plan(&early)
	}
	return all
}

func (r *Result) findCauses(ctx context.Context, rereadings map[diagnose.Name]*diagnose.Evidence) error {
	d, err := diagnose.Find(ctx, r.evidence, rereadings)
	d.Findings = append(r.Findings, d.Findings...) // so that JSON has a list, and not null
	r.Diagnosis, r.Causes, r.searched = d, append(r.Causes, diagnose.Names(d.Findings)...), true
	if len(d.Skipped) > 0 {
		r.evidence.Run.Note("It would take too long to try every form of %s.", message.List(d.Skipped, "and"))
	}
	return err
}

func (r *Result) boardChanges() bool {
	boards := slices.Collect(maps.Values(r.boards))
	return slices.ContainsFunc(boards, func(board []float64) bool { return !slices.Equal(board, boards[0]) })
}

// addNotes adds what helps to weigh the verdict.
func (r *Result) addNotes(o Options) {
	e := r.evidence
	s, run := e.Setup, e.Run
	if run.Edges != "" && run.Edges != s.Edges {
		run.Note("The file says that it was run with %s, and the model has %s.", message.Edges.Is(string(run.Edges)), message.Edges.Is(string(s.Edges)))
	}
	unexplained := r.First != nil && len(r.Causes) == 0
	if unexplained && s.Model.Streams > 0 && !o.SeedChosen && r.Workbook == nil {
		run.Note("The model uses chance, so a run matches only with lifesheet's own draws and the same %s.", message.Seed)
	}
	if r.First == nil && len(r.boards) > 1 && !r.boardChanges() {
		run.Note("No cell ever changes, so the match says little about the rules.")
	}
	r.Notes = append(r.Notes, run.Notes...)
}
