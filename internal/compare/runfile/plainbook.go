package runfile

import (
	"fmt"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/layout/savedbook"
)

// WorkbookLayout is the Layout of a Model sheet.
const WorkbookLayout = "a lifesheet workbook"

// PlainWorkbook is a plain model's workbook as someone has saved it.
type PlainWorkbook struct {
	ModelSheet
	// Scenarios are the copies of the Model sheet.
	Scenarios []ModelSheet
	// TypedOutcome is the address of a cell of the Scenarios sheet that has lost its formula, or empty.
	TypedOutcome string
	// Pasted are the tables on the Compare sheet and on added sheets.
	Pasted []*PlainRun
}

// ModelSheet is the Model sheet, or a scenario's copy of it.
type ModelSheet struct {
	// Copy has the Model with the inputs that the workbook now holds.
	plainlayout.Copy
	// Run has every column of the sheet, the hidden variables too.
	Run *PlainRun
	// Edits are row by row. Their Time is the step.
	Edits savedbook.Edits
}

// ReadPlainWorkbook gives nil for a file that is no workbook of a plain model.
func ReadPlainWorkbook(f *input.File) (*PlainWorkbook, error) {
	if !f.IsWorkbook() {
		return nil, nil
	}
	saved, err := f.Workbook()
	if err != nil || !plainlayout.Holds(saved) {
		return nil, err
	}
	b := &book{saved, f.Name}
	w, err := b.readModelSheets()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	names := newPlainNames(w.Model)
	for _, s := range b.otherPlainSheets(w.Scenarios) {
		runs, err := readScenarios(names, b.name+": "+s.Sheet, s)
		if err != nil {
			return nil, err
		}
		// Notes on a few variables are not a run.
		w.Pasted = append(w.Pasted, slices.DeleteFunc(runs, func(run *PlainRun) bool { return len(run.Times) < 2 })...)
	}
	return w, nil
}

func (b *book) readModelSheets() (*PlainWorkbook, error) {
	m, err := plainlayout.Recover(b.Book)
	if err != nil {
		return nil, err
	}
	copies, err := plainlayout.RecoverScenarios(b.Book, m)
	if err != nil {
		return nil, err
	}
	w := &PlainWorkbook{}
	w.Model, w.Layout = m, plainlayout.New(m)
	if err := b.readModelSheet(&w.ModelSheet, b.name); err != nil {
		return nil, err
	}
	if sheet, typed := plainlayout.TypedOutcome(b.Book, w.Layout); typed != nil {
		w.TypedOutcome = sheet + "!" + typed.At.String()
	}
	for _, c := range copies {
		sheet := ModelSheet{Copy: c}
		if err := b.readModelSheet(&sheet, scenarioRun(b.name, c.Scenario.Name)); err != nil {
			return nil, err
		}
		w.Scenarios = append(w.Scenarios, sheet)
	}
	return w, nil
}

func (b *book) readModelSheet(w *ModelSheet, name string) (err error) {
	if w.Edits, err = savedbook.PlainEdits(b.Book, w.Layout); err != nil {
		return err
	}
	l, clock := w.Layout, w.Model.Clock
	saved, area := b.Named(l.TableName)
	area.Rows = min(area.Rows, clock.Steps()+1)
	area.Cols -= len(l.Split.Vars) - len(w.Model.Vars) // a wrong part shows in the formula that it is of
	w.Run = &PlainRun{Name: name, Layout: WorkbookLayout, Exact: true}
	for step := range area.Rows {
		w.Run.Times = append(w.Run.Times, clock.Time(step))
	}
	for _, v := range l.Columns[:area.Cols] {
		w.Run.Series = append(w.Run.Series, Series{v, make([]timetable.Printed, area.Rows)})
	}
	for c := range saved.Block(area) {
		step, series := c.At.Row-area.At.Row, w.Run.Series[c.At.Col-area.At.Col]
		x := c.Value()
		if c.HasFormula && math.IsNaN(x) {
			return fmt.Errorf("%s!%s has a formula but no value; open the workbook in a spreadsheet program and save it", saved.Name, c.At)
		} else if !expr.Finite(x) {
			x = math.Inf(1)
		}
		series.Values[step].X = x
	}
	return nil
}

// otherPlainSheets gives what is pasted on the Compare sheet, and the sheets that someone has added.
func (b *book) otherPlainSheets(scenarios []ModelSheet) (sheets []*input.Table) {
	if s, filled := b.pastedSheet(); filled {
		sheets = append(sheets, s)
	}
	ours := []string{
		plainlayout.Viewer, plainlayout.Diagram, plainlayout.Setup, plainlayout.Model, plainlayout.Compare, plainlayout.About,
		plainlayout.Loops, plainlayout.Checks, plainlayout.Variables,
		plainlayout.Picked, plainlayout.Baseline, plainlayout.Scores, plainlayout.File, // Gnumeric saves them as visible
	}
	names := []string{
		plainlayout.TimeName, plainlayout.MethodName, plainlayout.TableName, plainlayout.PasteName, plainlayout.ModelFileName,
		plainlayout.OutsideName, plainlayout.ObservedName(0),
	}
	for _, s := range scenarios {
		names = append(names, s.TableName, s.Spare(plainlayout.ScenarioInputs), s.Spare(plainlayout.ScenarioKeys))
	}
	for _, name := range names {
		if renamed, _ := b.Named(name); renamed != nil {
			ours = append(ours, renamed.Name)
		}
	}
	for _, added := range b.Sheets {
		if !added.Hidden && !slices.Contains(ours, added.Name) {
			sheets = append(sheets, &input.Table{File: b.name, Sheet: added.Name, Rows: added.Rows()})
		}
	}
	return sheets
}
