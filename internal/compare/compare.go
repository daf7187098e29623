// Package compare checks other programs' runs against a model: it chooses the
// board and the start, finds the first difference, has its cause named, and
// words the verdict. It leaves the layouts of files to package runfile.
package compare

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/modelfile/vensim"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Options are the user's choices. What they leave open comes from the files.
type Options struct {
	// Request's Files holds the files to compare too, and its Input the one named "-".
	request.Request
	// Variable is what a bare cell name or a printed board holds, if not the
	// first stock.
	Variable string
	// Progress counts the times compared. It may be nil.
	Progress func(done, total int)
}

// job is one run and the choices that apply to it.
type job struct {
	Options
	// hasScenario says that the user has given one, and not only the model.
	hasScenario bool
	run         *runfile.Run
	plain       *request.Plain // the chosen model, if it has no board
}

// Files compares the runs in some files. Files that hold one time each make
// one run together. With several runs, one that cannot be compared has its
// Err set, and the others go on.
func Files(ctx context.Context, paths []string, o Options) (Results, error) {
	base, err := newJob(paths, o)
	if err != nil {
		return nil, err
	}
	var results Results
	var boards, whole []job
	for _, path := range paths {
		var jobs []job
		var book *runfile.Workbook
		var plain Results
		f, err := base.open(path)
		if err == nil {
			plain, err = base.plainFile(ctx, f)
		}
		if results = append(results, plain...); err == nil && plain == nil {
			jobs, book, err = base.read(ctx, f)
		}
		if f != nil && !f.Note.IsZero() {
			err = addNote(f.Note, plain, jobs, err)
		}
		switch {
		case err != nil:
			results = append(results, failed(path, err))
		case book != nil:
			results = append(results, base.workbook(ctx, book)...)
		}
		for _, j := range jobs {
			if len(j.run.Frames) == 1 && j.run.Layout != runfile.ModelLayout {
				boards = append(boards, j)
			} else {
				whole = append(whole, j)
			}
		}
	}
	if len(boards) > 0 && len(whole) < 2 && results.Err() != nil {
		return nil, results.Err() // the run would lack a time
	}
	if len(boards) == 1 && len(whole) > 0 && !base.HasStart() && boards[0].isStart(paths, whole) {
		base.Pattern, boards = boards[0].run.Name, nil
	}
	startFile := ""
	for _, j := range whole {
		j.Pattern = base.Pattern
		if base.Pattern != o.Pattern {
			j.run.Note("The start is that of %s, which holds a single board.", base.Pattern)
			startFile = base.Pattern
		}
		r := j.result(ctx)
		r.startFile, results = startFile, append(results, r)
	}
	if len(whole) > 1 && !slices.ContainsFunc(boards, job.mayBeInSeries) {
		// These are the output of programs that stopped early, and no run together.
		for _, j := range boards {
			results = append(results, compareSeries(ctx, []job{j})...)
		}
		boards = nil
	}
	results = append(results, compareSeries(ctx, boards)...)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	place := func(r *Result) int { // a sheet or a numbered run has more after the file's name
		return slices.IndexFunc(paths, func(path string) bool {
			rest, ok := strings.CutPrefix(r.File, path)
			return ok && (rest == "" || rest[0] == ':' || rest[0] == ' ')
		})
	}
	slices.SortStableFunc(results, func(a, b *Result) int { return place(a) - place(b) })
	// A class of plain runs keeps its summary, even if none gets a verdict.
	isClass := base.plain != nil && len(paths) > 1
	if !isClass && !slices.ContainsFunc(results, func(r *Result) bool { return r.Err == nil }) {
		return nil, results.Err()
	}
	return results, nil
}

// addNote adds a file's note to whatever has come of reading it.
func addNote(note message.Text, results Results, jobs []job, err error) error {
	sentence := message.New("%s.", note)
	for _, r := range results {
		r.Notes = append(r.Notes, sentence)
	}
	for _, j := range jobs {
		j.run.Notes = append(j.run.Notes, sentence)
	}
	if err != nil {
		return message.Errorf("%w; %s", err, note)
	}
	return nil
}

func newJob(paths []string, o Options) (job, error) {
	j, readers := job{Options: o, hasScenario: slices.ContainsFunc(o.Scenarios, func(s string) bool { return s != request.NoScenarios })}, 0
	for _, path := range slices.Concat(paths, []string{o.Model, o.Pattern}) {
		if path == "-" {
			readers++
		}
	}
	if readers > 1 {
		return j, errors.New(`"-" stands for ` + input.AsStream(o.Input).Name + ", which can be read only once")
	}
	var err error
	j.plain, err = j.Plain()
	return j, err
}

// mayBeInSeries reports whether a file of one board is a snapshot, as Golly and NetLogo save.
func (j job) mayBeInSeries() bool { return j.run.Frames[0].Pattern != nil || j.run.Frames[0].Time != 0 }

// isStart reports whether a file of one board is the start of the other runs.
// Among several programs' runs, a drawn board that none of them starts from is
// rather the output of one that stopped early.
func (j job) isStart(paths []string, others []job) bool {
	f := j.run.Frames[0]
	if f.Time != 0 || !slices.Contains(paths, j.run.Name) {
		return false
	}
	startsFromIt := func(other job) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(f.Boards)), func(slot int) bool { return slices.Equal(f.Boards[slot], other.run.Frames[0].Boards[slot]) })
	}
	return f.Pattern != nil || f.Untimed && (len(others) == 1 || slices.ContainsFunc(others, startsFromIt))
}

// model gives the setup of the model and its constants, on its own board.
func (j job) model(ctx context.Context) (*sim.Setup, error) {
	r := request.Request{
		Model: j.Model, Rule: j.Rule, Constants: j.Constants, Live: j.Live, Dead: j.Dead, Files: j.Files, Input: j.Input,
		Encoding: j.Encoding,
	}
	if r.Model == "" && r.Rule == "" && j.Pattern != "" { // the pattern may bring a rule
		r.Pattern, r.Edges = j.Pattern, string(grid.Dead)
	}
	s, _, err := r.Build(ctx)
	return s, err
}

func (j job) open(path string) (*input.File, error) {
	f, err := input.Options{Encoding: j.Encoding}.OpenOrRead(j.Files, path, j.Input)
	if err != nil {
		return nil, cmp.Or(vensim.RefuseBinary(path), err)
	}
	return f, nil
}

func (j job) read(ctx context.Context, f *input.File) ([]job, *runfile.Workbook, error) {
	if book, err := runfile.ReadWorkbook(f); book != nil || err != nil {
		return nil, book, err
	}
	// A rule is a matter of constants, which are compared and not adopted.
	name := runfile.ModelName(f)
	_, ours := builtin.Text(name)
	isRule := name == builtin.Life || name == builtin.LifeLike || name == builtin.Generations
	if ours && !isRule && j.Model == "" && j.Rule == "" {
		j.Model = name
	}
	s, err := j.model(ctx)
	if err != nil {
		return nil, nil, err
	}
	reader := runfile.Reader{Model: s.Model, Rows: j.Rows, Live: j.Live, Dead: j.Dead}
	if j.Variable != "" {
		if reader.Variable, err = s.Model.Field(j.Variable); err != nil {
			return nil, nil, err
		}
	}
	runs, err := reader.Read(ctx, f)
	jobs := make([]job, len(runs))
	for i, run := range runs {
		jobs[i] = j
		jobs[i].run = run
	}
	return jobs, nil, err
}

// last gives the generation that the user chose.
func (j job) last() (generation int, chosen bool) { return max(j.Generations, 0), j.Generations != 0 }

func emptyValue(stock *system.Var) float64 {
	x, _ := stock.StateValue(0)
	return x
}
