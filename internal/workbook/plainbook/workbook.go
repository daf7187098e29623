// Package plainbook writes a plain model as a workbook of live formulas, with
// a file for each sheet. Every formula is written together with the value
// that it gives. Addresses and the Model sheet's formulas come from plainlayout.
package plainbook

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/analysis/check"
	"github.com/lifesheet/lifesheet/internal/analysis/fit"
	"github.com/lifesheet/lifesheet/internal/diagram"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/diagramsheet"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// Options adjusts a workbook.
type Options struct {
	AllowLarge bool                  // lifts limit.Formulas
	Progress   func(done, total int) // counts steps; may be nil
	// Arguments are those of the export command that makes the workbook again.
	Arguments []string
	Time      *float64 // that the Viewer opens on; nil for the start
	Scenarios []plain.Scenario
	Fit       *fit.Result // that gave the model its constants; may be nil
	Pasted    *Pasted     // fills in the Compare sheet; may be nil
	// Warn, unless nil, is told if the run is unstable, or may change when a spreadsheet recalculates it.
	Warn func(message.Text)
}

// book is what all the sheets have in common.
type book struct {
	*plainlayout.Layout
	Options
	*recording
	ctx context.Context
	// model is the layout's Split one. Checks, loops and the diagram are of the whole one.
	model, whole *plain.Model
	last         int // step
	// listed are the variables that can be picked: the file's columns, and then its constants.
	listed    []*system.Var
	bareNames map[string]string
	tells     map[int]bool // by slot; see telling
	report    *check.Report

	observed     []*observations
	sumOfSquares float64
}

// Write writes the workbook. It refuses one past the limits before anything is written.
func Write(ctx context.Context, w io.Writer, m *plain.Model, o Options) (err error) {
	layout := plainlayout.New(m)
	b := &book{Layout: layout, Options: o, ctx: ctx, model: layout.Split, whole: m, last: m.Clock.Steps(), bareNames: bareNames(m)}
	b.listed = append(b.listed, b.Columns[1:b.Own]...)
	for _, v := range m.Variables() {
		if v.Kind == system.Constant {
			b.listed = append(b.listed, v)
		}
	}
	if err := b.checkLimits(); err != nil {
		return err
	}
	drawn := make(chan *diagram.Diagram, 1) // laid out while the model runs
	go func() { drawn <- diagram.OfPlain(m) }()
	if b.report, err = check.Model(ctx, m, check.ForExport); err != nil {
		return err
	}
	for _, warning := range b.warnings() {
		b.warn(warning)
	}
	if b.recording, err = b.record(); err != nil {
		return err
	}
	b.tells = b.telling()
	if err := b.observe(); err != nil {
		return err
	}
	compared, err := b.newComparison()
	if err != nil {
		return err
	}

	file := xlsx.New(m.Title)
	add := func(name, tab string, width float64) *xlsx.Sheet {
		sheet := file.Sheet(name, width)
		sheet.Tab(tab)
		// Solver refuses a protected sheet.
		if isForSolver := name == plainlayout.Setup || name == plainlayout.Data; !isForSolver || b.observed == nil {
			sheet.Protect()
		}
		return sheet
	}
	hidden := func(name string) *xlsx.Sheet {
		sheet := add(name, palette.Muted, 14)
		sheet.Hide()
		return sheet
	}
	picked := b.newPicked()
	var scenarios *xlsx.Sheet
	if compared != nil {
		scenarios = add(plainlayout.Scenarios, palette.Amber, 12)
	}
	viewer := add(plainlayout.Viewer, palette.Amber, 12)
	var sums xlsx.Range
	if b.observed != nil {
		sums = b.writeData(add(plainlayout.Data, palette.Amber, dataWidth))
	}
	diagramSheet := add(plainlayout.Diagram, palette.Navy, diagramsheet.ColumnWidth)
	problem := b.writeSetup(add(plainlayout.Setup, palette.Amber, setupWidth), sums)
	b.writeModel(add(plainlayout.Model, palette.Navy, 12), parts.Words(plainlayout.Model), modelPages)
	dictionary := add(plainlayout.Variables, palette.Navy, 20)
	loopsSheet := add(plainlayout.Loops, palette.Navy, loopWidth)
	b.writeChecks(add(plainlayout.Checks, palette.Navy, 20))
	b.writeCompare(add(plainlayout.Compare, palette.Amber, 13), picked)
	b.writeAbout(add(plainlayout.About, palette.Muted, 20), hidden)
	if compared != nil {
		compared.writeCopies(func(name string) *xlsx.Sheet { return add(name, palette.Muted, 12) })
		compared.write(scenarios, hidden(plainlayout.Outcomes), problem)
	}
	picked.write(hidden(plainlayout.Picked))
	picked.writeBaseline(hidden(plainlayout.Baseline))
	picked.writeDictionary(dictionary)
	for _, v := range b.Columns {
		if name := b.NameInRow(v.Slot); name != "" {
			file.Name(name, on(plainlayout.Model, at(1, b.Col(v.Slot)).FixCol()))
		}
	}
	picked.writeViewer(viewer, problem)
	feedback, err := picked.writeLoops(loopsSheet, hidden)
	if err != nil {
		return err
	}
	picked.writeDiagram(diagramSheet, (<-drawn).Marked(feedback))
	return file.Write(ctx, w)
}

func (b *book) warn(warning message.Text) {
	if b.Warn != nil {
		b.Warn(warning)
	}
}

// checkLimits refuses a workbook that is too large.
func (b *book) checkLimits() error {
	cols := len(b.Columns)
	switch stages := b.model.Clock.Method != draft.Euler; {
	case len(b.listed) == 0:
		return errors.New("the model has only graphical functions, so a workbook would have nothing to show")
	case b.Own == 1 && b.Scenarios != nil:
		return errors.New("the model has only constants, so its scenarios would have nothing to show")
	case max(cols, b.Own+baselineRoom) > xlsx.MaxCols && stages && b.Own < xlsx.MaxCols:
		return message.Errorf("the workbook would need %s columns and Excel has %s; %s needs fewer",
			message.Number(cols), message.Number(xlsx.MaxCols), message.Method.Is(string(draft.Euler)))
	case max(cols, b.Own+baselineRoom) > xlsx.MaxCols:
		return message.Errorf("the workbook would need %s columns and Excel has %s, so no %s fits",
			message.Number(cols), message.Number(xlsx.MaxCols), message.Stop)
	}
	const cellBytes, perVariable = 90, 12 // generous
	size := parts.Size{
		Last: b.last, LastByRows: xlsx.MaxRows - plainlayout.HeaderRow - 1,
		Fixed: int64(perVariable*len(b.model.Vars) + 2*comparedCells + baselineExtra*2*chartPoints), Each: int64(cols), Bytes: int64(cols * cellBytes),
	}
	for _, o := range b.model.Observed {
		size.Fixed += int64((len(o.X) + spareRows) * (observedCols - modelCol))
	}
	for _, s := range b.Scenarios {
		finer := b.model.Clock.DT / s.Model.Clock.DT
		size.LastByRows = min(size.LastByRows, int(float64(xlsx.MaxRows-plainlayout.HeaderRow-1)/finer))
		size.Each += int64(math.Ceil(finer * float64(cols+2*outcomeCols)))
		size.Bytes = max(size.Bytes, int64(finer*float64(cols*cellBytes)))
	}
	return size.Check(b.AllowLarge, func(last int, needsAllowLarge bool) message.Text {
		advice := message.New("the largest that fits is %s", message.Stop.Is(expr.Format(b.model.Clock.Time(max(last, 0)))))
		if needsAllowLarge {
			advice = message.New("%s, with %s", advice, message.AllowLarge)
		}
		for _, s := range b.Scenarios {
			if dt := s.Model.Clock.DT; dt < b.model.Clock.DT {
				return message.New("give the scenario %.60q a DT larger than %s; with DT as it is, %s", s.Name, expr.Brief(dt), advice)
			}
		}
		// A larger DT had better not need AllowLarge either.
		if dt := check.FittingDT(b.ctx, b.whole, min(last, size.LastByCount())); !dt.IsZero() {
			return message.New("%s; with DT as it is, %s", dt, advice)
		}
		return advice
	})
}

// define names some cells, unless a constant has that name.
func (b *book) define(sheet *xlsx.Sheet, name string, cells xlsx.Range) {
	if !slices.ContainsFunc(b.model.Vars, func(v *system.Var) bool { return strings.EqualFold(b.Name(v.Slot), name) }) {
		sheet.Name(name, cells)
	}
}

// name gives what a variable is called on the sheets.
func (b *book) name(v *system.Var) string {
	if v.Slot == plain.Time {
		return "time"
	}
	return v.Name
}

func (b *book) units(v *system.Var) string {
	if v.Slot == plain.Time || v.Slot == plain.DT || v.Slot == plain.Start || v.Slot == plain.Stop {
		if strings.EqualFold(b.model.Clock.Units, "time") { // Stella's default
			return ""
		}
		return message.OneLine(b.model.Clock.Units)
	}
	return message.OneLine(v.Units)
}

func at(row, col int) xlsx.Ref { return xlsx.Ref{Row: row, Col: col} }

// on gives a cell or a range as other sheets write it.
func on(sheet, address string) string { return sheet + "!" + address }
