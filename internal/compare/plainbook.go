package compare

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/compare/curves"
	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout/savedbook"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/boardbook"
	"github.com/lifesheet/lifesheet/internal/workbook/plainbook"
)

// plainWorkbook checks the Model sheet and its copies against the workbook's own inputs, and
// then any table that has been pasted in.
func (j job) plainWorkbook(ctx context.Context, book *runfile.PlainWorkbook) Results {
	r, err := j.plainModelSheet(ctx, &book.ModelSheet)
	if err != nil {
		r = failed(book.Run.Name, err)
	}
	m, err := corrected(book.Model)
	if err == nil && r.Match && book.Model.Draft.Legacy {
		err = checkLegacy(ctx, book.Model, m)
	}
	if err != nil && r.Match {
		r = failed(book.Run.Name, fmt.Errorf("%s: %w", book.Run.Name, err))
	}
	if r = j.withScenarios(ctx, r, book.Scenarios); r.Match && book.TypedOutcome != "" {
		r.Match, r.Workbook.Address = false, book.TypedOutcome
		r.Workbook.verdict = book.TypedOutcome + " was typed over, so it no longer follows its run."
		r.Workbook.Typed++
	}
	if m == nil {
		return Results{r}
	}
	var scenarios []plain.Scenario
	for _, sheet := range book.Scenarios {
		scenarios = append(scenarios, sheet.Scenario)
	}
	pasted := j.plainRuns(ctx, &request.Plain{Model: m, Scenarios: scenarios}, book.Pasted)
	for _, r := range pasted {
		r.pasted = true
	}
	return append(Results{r}, pasted...)
}

// withScenarios gives the verdict on the first sheet that is wrong, or else on the Model
// sheet. A note says how all the runs stand.
func (j job) withScenarios(ctx context.Context, verdict *Result, sheets []runfile.ModelSheet) *Result {
	if sheets == nil {
		return verdict
	}
	j = job{Options: Options{Progress: j.Progress}} // the user's choices are of the base run
	names := map[bool][]string{verdict.Match: {"the base"}}
	for _, sheet := range sheets {
		r, err := j.plainModelSheet(ctx, &sheet)
		if err != nil {
			r = failed(sheet.Run.Name, err)
		} else if r.Plain.Difference != nil {
			r.Plain.Difference.Explanation = nil // it is of the Model sheet's cell
		}
		names[r.Match] = append(names[r.Match], fmt.Sprintf("%.60q", sheet.Scenario.Name))
		if verdict.Match && !r.Match {
			verdict = r
		}
	}
	if names[true] != nil {
		verdict.Notes = append(verdict.Notes, message.New("Runs that match their own inputs: %s.", message.List(names[true], "and")))
	}
	if len(names[false]) > 1 {
		verdict.Notes = append(verdict.Notes, message.New("Runs that differ from their own inputs: %s.", message.List(names[false], "and")))
	}
	return verdict
}

// corrected gives the model that a workbook would have if it were exported again with its entries.
func corrected(m *plain.Model) (*plain.Model, error) {
	if !m.Draft.Legacy && m.Outgrown() == "" {
		return m, nil
	}
	written, err := modelfile.ReadPlain(m.Draft.File, m.Draft.Source, m.Draft.Outside, false)
	if err != nil {
		return nil, err
	}
	return m.Rebuilt(written)
}

// checkLegacy refuses a workbook whose formulas have a fault that has since been corrected.
func checkLegacy(ctx context.Context, old, right *plain.Model) error {
	d, err := old.FirstDeparture(ctx, right)
	if d == nil {
		return err
	}
	return fmt.Errorf("an earlier release wrote its formulas, which give %s for %s at time %s, where the model has %s; export the model again",
		expr.Brief(d.Own), d.Variable, expr.Format(d.Time), expr.Brief(d.Other))
}

func (j job) plainModelSheet(ctx context.Context, book *runfile.ModelSheet) (*Result, error) {
	m := book.Model
	if cause := m.Outgrown(); cause != "" {
		entries := "the entries on Setup"
		if book.Settings != nil {
			entries = "its entries"
		}
		return nil, fmt.Errorf("%s: with %s %s, which the formulas cannot follow; export the model again with them", book.Run.Name, entries, cause)
	}
	constants, err := j.plainInputs(m)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", book.Run.Name, err)
	}
	r, err := j.judgePlain(ctx, m, book.Run)
	if err != nil {
		return nil, err
	}
	found, edits := r.Plain.judgment, book.Edits
	w := &Workbook{Typed: edits.Typed, Rewritten: edits.Rewritten, Edits: []Edit{}}
	r.Workbook, r.Constants = w, append(r.Constants, constants...)
	for _, e := range edits.List[:min(len(edits.List), editsListed)] {
		w.Edits = append(w.Edits, describePlain(m, e))
	}
	// A sheet with every formula intact may still part from us by its rounding.
	if r.First == nil && found.Doubt != nil {
		if len(edits.List) == 0 {
			return nil, j.checkPlainMatch(r)
		} else if err := r.setPlainFirst(ctx, *found.Doubt); err != nil {
			return nil, err
		}
	}
	r.findFirstPlainEdit(book)
	r.Match = r.First == nil && len(r.Constants) == 0
	if len(edits.List) > 1 && r.Times.Differing > 0 && !w.Stale { // a single edited cell is a slip, and has no cause to look for
		// Another method has other hidden columns.
		found.DropHidden()
		err = r.findPlainCauses(ctx)
	}
	return r, err
}

// plainInputs lists a workbook's inputs that differ from those that the user named.
func (j job) plainInputs(m *plain.Model) (differing []runfile.Constant, err error) {
	same := func(a, b *system.Var) bool {
		return a.Name == b.Name && a.Kind == b.Kind && (m.Details[a.Slot].Input != system.None || m.Equation(a) == j.plain.Equation(b))
	}
	switch {
	case j.Rule != "" || j.Model != "" && (j.plain == nil || !slices.EqualFunc(m.Variables(), j.plain.Variables(), same)):
		return nil, message.Errorf("the workbook brings its own model, whose equations are not those of %s; "+
			"to check it against its own, open it with %s", cmp.Or(j.Rule, j.Model), message.Model)
	case j.hasScenario:
		return nil, message.Errorf("the workbook brings its own scenarios; leave out %s", message.Scenario)
	case j.Method != "":
		if method, err := draft.ParseMethod(j.Method); err != nil || method != m.Clock.Method {
			return nil, cmp.Or(err, message.Errorf("the workbook was exported with %s; leave out %s", message.Method.Is(string(m.Clock.Method)), message.Method))
		}
	}
	differ := func(name string, file float64, asked *float64) {
		if asked != nil && math.Abs(file-*asked) > 1e-12*math.Abs(file) {
			differing = append(differing, runfile.Constant{Name: name, File: file, Model: *asked})
		}
	}
	differ("DT", m.Clock.DT, j.DT)
	differ("STARTTIME", m.Clock.Start, j.Start)
	differ("STOPTIME", m.Clock.Stop, j.Stop)
	if j.SeedChosen && m.Seed != system.None {
		differ("SEED", m.Vars[m.Seed].Values[0], new(float64(j.Seed)))
	}
	for _, given := range slices.Sorted(maps.Keys(j.Constants)) {
		name, x, err := m.InputValue(given)
		if err != nil {
			return nil, err
		}
		differ(name, x, new(j.Constants[given]))
	}
	return differing, nil
}

// findFirstPlainEdit names the cell at which the sheet first goes wrong, and says why.
func (r *Result) findFirstPlainEdit(book *runfile.ModelSheet) {
	m, w, edits := book.Model, r.Workbook, book.Edits.List
	var wrong savedbook.Edit
	var should string
	if first := r.First; first != nil {
		step, _ := m.Clock.StepAt(first.Time)
		wrong = savedbook.Edit{Sheet: book.Sheet, At: book.Cell(first.Var.Slot, step), Slot: first.Var.Slot, Time: step}
		wrong.Value = *cmp.Or(r.Plain.Difference.File, new(math.Inf(1)))
		should = "The model has " + beside(r.Plain.Difference.Model, wrong.Value) + "."
	} else if i := slices.IndexFunc(edits, func(e savedbook.Edit) bool { return e.Formula == "" }); i >= 0 {
		wrong, should = edits[i], "That happens to be right, but it will not follow the inputs."
		r.First = &First{Time: m.Clock.Time(wrong.Time), Cells: []string{}, Variable: m.Vars[wrong.Slot].Name}
	} else {
		return
	}
	i := slices.IndexFunc(edits, func(e savedbook.Edit) bool { return e.At == wrong.At })
	if i < 0 {
		i = slices.IndexFunc(edits, func(e savedbook.Edit) bool { return e.Slot == wrong.Slot && e.Time == wrong.Time })
		if i >= 0 {
			should = "It is a part of a long formula, for which " + strings.Replace(should, "The", "the", 1)
		}
	}
	if i >= 0 {
		wrong = edits[i]
	}
	w.blame(describePlain(m, wrong), wrong, i >= 0, book.Edits, should)
	if w.Stale && len(m.Of(system.Table)) > 0 {
		w.verdict += " If that does not help, the slopes of a graph on Setup have been edited."
	}
}

func describePlain(m *plain.Model, e savedbook.Edit) Edit {
	out := newEdit(m.Vars[e.Slot], e)
	out.Time, out.plain = m.Clock.Time(e.Time), true
	return out
}

// writePlainReport writes the model's workbook with the run on its Compare sheet.
func (r *Result) writePlainReport(ctx context.Context, w io.Writer, o boardbook.Options) error {
	found := r.Plain.judgment
	pasted := &plainbook.Pasted{Source: filepath.Base(r.File), Notes: r.reportNotes(), Times: found.Run.Times, Rows: make([][]float64, len(found.Run.Times))}
	options := plainbook.Options{AllowLarge: o.AllowLarge, Progress: o.Progress, Arguments: r.Plain.flags, Pasted: pasted}
	columns := slices.Clone(found.Columns)
	if r.Plain.Difference != nil {
		options.Time = &r.First.Time
		// The sheet may not have room for all, so the first to differ goes first.
		if i := slices.IndexFunc(columns, func(c *curves.Column) bool { return c.Var == r.First.Var }); i > 0 {
			columns = slices.Concat(columns[i:i+1], columns[:i], columns[i+1:])
		}
	}
	for _, c := range columns {
		if c.Var.Implied {
			continue
		}
		pasted.Slots = append(pasted.Slots, c.Var.Slot)
		for row, p := range c.Values {
			pasted.Rows[row] = append(pasted.Rows[row], p.X)
		}
	}
	return plainbook.Write(ctx, w, found.Model, options)
}
