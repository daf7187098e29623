package compare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/compare/curves"
	"github.com/lifesheet/lifesheet/internal/compare/diagnose"
	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Plain is what only the verdict on a plain model has.
type Plain struct {
	DT     float64      `json:"dt"`
	Method draft.Method `json:"method"`
	// Unplaced are the file's headings that name nothing in the model. Absent are
	// the model's stocks, flows and auxiliaries that the file does not have.
	Unplaced []string `json:"unplaced"`
	Absent   []string `json:"absent"`
	// Coarse are the variables that the file has too few digits to judge.
	Coarse []string `json:"coarse"`
	// Difference is nil unless a value differs.
	Difference *PlainDifference `json:"difference,omitempty"`

	judgment *curves.Judgment
	flags    []string
}

// PlainDifference is the first value that differs.
type PlainDifference struct {
	// File is nil if the file holds something other than a number there.
	File        *float64                     `json:"file"`
	Model       float64                      `json:"model"`
	Explanation *explain.VariableExplanation `json:"explanation,omitempty"`
	// FileCurve and ModelCurve are the variable at all of the file's times.
	FileCurve, ModelCurve []draft.Point `json:"-"`
}

// plainFile compares a file with a plain model. It gives no result if the model has a board.
func (j job) plainFile(ctx context.Context, f *input.File) (Results, error) {
	if book, err := runfile.ReadPlainWorkbook(f); err != nil {
		return nil, err
	} else if book != nil {
		return j.plainWorkbook(ctx, book), nil
	}
	if j.Model == "" && runfile.IsPlainJSON(f) {
		if j.Model = runfile.ModelName(f); !slices.Contains(builtin.PlainNames(), j.Model) {
			return nil, message.Errorf("%s: is a run of a plain model that is not built in; give the model's file with %s", f.Name, message.Model)
		}
		var err error
		if j.plain, err = j.Plain(); err != nil {
			return nil, err
		}
	}
	if j.plain == nil {
		return nil, nil
	}
	if f.IsWorkbook() {
		if book, _ := runfile.ReadWorkbook(f); book != nil {
			return nil, message.Errorf("%s: the workbook holds the model %s, not %s; choose its own with %s",
				f.Name, book.Setup.Model.Name, j.plain.Name, message.Model)
		}
	}
	runs, err := runfile.ReadPlain(ctx, j.plain.Model, f, j.FilesOf(f.Name))
	return j.plainRuns(ctx, j.plain, runs), err
}

func (j job) plainRuns(ctx context.Context, p *request.Plain, runs []*runfile.PlainRun) (results Results) {
	for _, run := range runs {
		r, err := j.plainRun(ctx, p, run)
		if err != nil {
			r = failed(run.Name, err)
		}
		results = append(results, r)
	}
	return results
}

func (j job) plainRun(ctx context.Context, p *request.Plain, run *runfile.PlainRun) (*Result, error) {
	m, err := j.scenarioOf(p, run)
	if err == nil {
		err = j.trimPlain(m, run)
	}
	if err == nil && run.Seed != nil && !j.SeedChosen {
		m, err = m.WithSeed(int(*run.Seed))
	}
	if err != nil {
		return nil, err
	}
	r, err := j.judgePlain(ctx, m, run)
	if err != nil {
		return nil, err
	}
	if found := r.Plain.judgment; !found.Agrees() || found.Drift != nil {
		if err := r.findPlainCauses(ctx); err != nil {
			return nil, err
		}
	} else if found.MayBeExact() {
		exact := *run
		exact.Exact = true
		if other, err := j.judgePlain(ctx, m, &exact); err == nil && other.First != nil && other.findPlainCauses(ctx) == nil && len(other.Causes) > 0 {
			r = other
		}
	}
	r.Plain.flags, r.Notes = p.Flags, append(r.Notes, p.Notes...)
	if stated := run.DT; stated != 0 && math.Abs(stated-m.Clock.DT) > 0.01*stated {
		r.Constants = append(r.Constants, runfile.Constant{Name: "DT", File: stated, Model: m.Clock.DT})
	}
	if r.Match = r.First == nil && len(r.Constants) == 0; r.Match {
		if err := cmp.Or(j.checkPlainMatch(r), j.checkWholeModel(m, r), j.checkChangeShown(ctx, r)); err != nil {
			return nil, err
		}
	}
	r.addPlainNotes(m, j.Options)
	return r, nil
}

// scenarioOf gives the model that a run is of: the scenario that its file names, or the one that the user has given.
func (j job) scenarioOf(p *request.Plain, run *runfile.PlainRun) (*plain.Model, error) {
	switch {
	case run.Scenario != "":
		for _, s := range p.Beside(p.Scenarios) {
			if s.Name == run.Scenario || message.CSVText(s.Name) == run.Scenario {
				return s.Model, nil
			}
		}
		return nil, message.Errorf("%s: the model has no such scenario; give it with %s", run.Name, message.Scenario)
	case run.IsBase || !j.hasScenario:
		return p.Model, nil
	case len(p.Scenarios) != 1:
		return nil, message.Errorf("%s: does not say which of the scenarios it is; give %s, and then only the one",
			run.Name, message.Scenario.Is(request.NoScenarios))
	}
	run.Notes = append(run.Notes, message.New("It is compared with the scenario %.60q.", p.Scenarios[0].Name))
	return p.Scenarios[0].Model, nil
}

// trimPlain leaves out what the user has not asked to compare.
func (j job) trimPlain(m *plain.Model, run *runfile.PlainRun) error {
	if j.Variable != "" {
		v, err := m.Variable(j.Variable)
		if err != nil {
			return err
		}
		if run.Series = slices.DeleteFunc(run.Series, func(s runfile.Series) bool { return s.Var.Slot != v.Slot }); len(run.Series) == 0 {
			return fmt.Errorf("%s: has no values of %s", run.Name, v.Name)
		}
	}
	if j.Stop == nil {
		return nil
	}
	rows, _ := slices.BinarySearch(run.Times, m.Clock.Time(m.Clock.Steps())+m.Clock.DT/4)
	if rows == 0 {
		return message.Errorf("%s: its first time, %s, is after %s", run.Name, expr.Format(run.Times[0]), message.Stop.Is(expr.Format(*j.Stop)))
	}
	run.Times = run.Times[:rows]
	for i := range run.Series {
		run.Series[i].Values = run.Series[i].Values[:rows]
	}
	return nil
}

// judgePlain counts the differences, and finds the first.
func (j job) judgePlain(ctx context.Context, m *plain.Model, run *runfile.PlainRun) (*Result, error) {
	found, err := curves.Judge(ctx, m, run, j.Progress)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", run.Name, err)
	}
	r := newResult(run.Name)
	r.Layout, r.Model, r.Notes = run.Layout, m.Name, append(r.Notes, run.Notes...)
	r.Times = Times{First: run.Times[0], Last: run.Times[len(run.Times)-1], Count: len(run.Times), Differing: found.DifferingRows}
	r.Plain = &Plain{DT: m.Clock.DT, Method: m.Clock.Method, Unplaced: append([]string{}, run.Unplaced...), Absent: []string{}, Coarse: []string{}, judgment: found}
	present := map[int]bool{}
	for _, c := range found.Columns {
		if present[c.Var.Slot] = true; !c.Var.Implied {
			r.Variables = append(r.Variables, &Count{Name: c.Var.Name, Compared: c.Compared, Differing: c.Differing})
		}
	}
	for _, v := range m.Variables() {
		if !present[v.Slot] && v.Kind != system.Constant && !runfile.IsBookkeeping(v.Name) && j.Variable == "" {
			r.Plain.Absent = append(r.Plain.Absent, v.Name)
		}
	}
	for v, x := range found.Stated() {
		if !v.Implied && run.Layout != runfile.WorkbookLayout {
			r.Constants = append(r.Constants, runfile.Constant{Name: v.Name, File: x, Model: v.Values[0]})
		}
	}
	slices.SortFunc(r.Constants, func(a, b runfile.Constant) int { return cmp.Compare(a.Name, b.Name) })
	switch {
	case found.Stray >= 0 && (found.First == nil || found.Stray < found.First.Row):
		r.First = &First{Time: run.Times[found.Stray], Cells: []string{}}
	case found.First != nil:
		err = r.setPlainFirst(ctx, *found.First)
	}
	return r, err
}

func (r *Result) setPlainFirst(ctx context.Context, at curves.Spot) (err error) {
	found := r.Plain.judgment
	step, _ := found.Model.Clock.StepAt(found.Run.Times[at.Row])
	r.First = &First{Time: found.Model.Clock.Time(step), Cells: []string{}, Variable: at.Var.Name, Var: at.Var}
	d := &PlainDifference{Model: at.Want[at.Row]}
	if x := at.Values[at.Row].X; expr.Finite(x) {
		d.File = &x
	}
	for row, time := range found.Run.Times {
		if x := at.Values[row].X; expr.Finite(x) {
			d.FileCurve = append(d.FileCurve, draft.Point{X: time, Y: x})
		}
		if x := at.Want[row]; expr.Finite(x) {
			d.ModelCurve = append(d.ModelCurve, draft.Point{X: time, Y: x})
		}
	}
	if r.Plain.Difference = d; !at.Var.Implied {
		d.Explanation, err = explain.Variable(ctx, found.Model, at.Var.Name, r.First.Time)
	}
	return err
}

// findPlainCauses also settles a run that rounding might have explained: if a
// mistake reproduces it, it differs.
func (r *Result) findPlainCauses(ctx context.Context) (err error) {
	found := r.Plain.judgment
	if r.Diagnosis, err = found.Diagnose(ctx); err != nil {
		return err
	}
	r.Causes = append(r.Causes, diagnose.Names(r.Findings)...)
	if r.First == nil && len(r.Findings)+len(r.Alternatives) > 0 {
		err = r.setPlainFirst(ctx, *cmp.Or(found.Doubt, found.Drift))
	}
	r.searched = r.First != nil
	return err
}

// checkPlainMatch refuses to call a run a match if it cannot show one.
func (j job) checkPlainMatch(r *Result) error {
	found := r.Plain.judgment
	coarse, hopeless := found.Coarse()
	r.Plain.Coarse = append(r.Plain.Coarse, coarse...)
	clock, times := found.Model.Clock, found.Run.Times
	switch doubt := found.Doubt; {
	case doubt != nil && doubt.Row > 1:
		return message.Errorf("%s: the file is too coarse to judge from time %s on, where %s departs: errors of rounding can grow that large in this model. "+
			"All agrees before that; to compare only that part, use %s", r.File, expr.Format(times[doubt.Row]), doubt.Var.Name, message.Stop.Is(expr.Format(times[doubt.Row-1])))
	case doubt != nil:
		return fmt.Errorf("%s: the file is too coarse to judge, since rounding alone can move %s as far as it departs", r.File, doubt.Var.Name)
	case hopeless:
		return fmt.Errorf("%s: the file is too coarse to judge, since its rounding could hide a mistake; save it with more digits", r.File)
	case !slices.ContainsFunc(found.Columns, func(c *curves.Column) bool { return c.Compared > 0 }):
		return fmt.Errorf("%s: has no values to compare", r.File)
	case j.Stop != nil && r.Times.Last < clock.Stop-max(clock.DT, clock.Every)*0.99:
		return message.Errorf("%s: the file ends at time %s: all agrees up to there, but %s asks for more", r.File, expr.Format(r.Times.Last), message.Stop.Is(expr.Format(*j.Stop)))
	}
	for _, c := range found.Columns {
		if row := slices.IndexFunc(c.Values, func(p timetable.Printed) bool { return math.IsNaN(p.X) }); row >= 0 && c.Var.Kind == system.Stock && c.Moves() {
			return fmt.Errorf("%s: %s is missing at time %s; export the run again with every value", r.File, c.Var.Name, expr.Format(times[row]))
		}
	}
	return nil
}

// checkWholeModel refuses to call a model's file a match if part of it went unseen.
// A table may leave out a stock or stop early, since its author chose what to save.
func (j job) checkWholeModel(m *plain.Model, r *Result) error {
	if r.Layout != runfile.ModelLayout {
		return nil
	}
	for _, name := range r.Plain.Absent {
		if m.Named(name).Kind == system.Stock {
			return fmt.Errorf("%s: has no stock named %s; what could be compared agrees, so give its stocks the model's names", r.File, name)
		}
	}
	if len(m.FollowingStocks()) > 0 && !slices.ContainsFunc(r.Plain.judgment.Columns, (*curves.Column).Moves) {
		return fmt.Errorf("%s: nothing that changes was compared; give both models a start that is out of balance", r.File)
	}
	if last := expr.Format(r.Times.Last); r.Times.Last < m.Clock.Time(m.Clock.Steps())-m.Clock.DT/2 {
		return message.Errorf("%s: stops early, at time %s; all agrees up to there, and to compare only that part, use %s", r.File, last, message.Stop.Is(last))
	}
	return nil
}

// checkChangeShown refuses to call a run a match if nothing that changes was compared.
func (j job) checkChangeShown(ctx context.Context, r *Result) error {
	found := r.Plain.judgment
	among := found.Model.Variables()
	if j.Variable != "" {
		among = []*system.Var{found.Columns[0].Var}
	}
	if v := found.Unseen(ctx, among); v != nil {
		return fmt.Errorf("%s: nothing that changes was compared; the file needs %s, by that name, with values that show its changes", r.File, v.Name)
	}
	return ctx.Err()
}
