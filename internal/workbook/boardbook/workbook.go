// Package boardbook writes a run as a teaching workbook of live formulas, with
// a file for each sheet. Every formula is written together with the value
// that it gives. The package knows no model in particular, and takes the
// Model sheet's addresses from package layout.
package boardbook

import (
	"cmp"
	"context"
	"io"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/diagramsheet"
)

// Options adjusts a workbook.
type Options struct {
	AllowLarge bool                  // lifts limit.Formulas
	Progress   func(done, total int) // counts generations; may be nil
	Pasted     *Pasted               // fills in the Compare sheet; may be nil
}

// Pasted is another program's run.
type Pasted struct {
	Source string
	Notes  []string
	// Boards holds the first stock by generation, with NaN for a missing cell.
	Boards map[int][]float64
}

// mostTableCells is the largest board that gets the sheets Table and Compare,
// which have a column for each cell.
const mostTableCells = 1000

// book is what all the sheets have in common.
type book struct {
	*layout.Layout
	Options
	ctx     context.Context
	setup   *sim.Setup
	model   *automaton.Model
	size    grid.Size
	last    int            // generation
	start   *sim.Run       // at generation 0
	first   [][]float64    // the fields of generation 0, by slot
	extents map[int]extent // by slot
	formats map[int]shown  // by slot
	// picked is the cell that the Viewer opens on.
	picked grid.Cell
}

func newBook(ctx context.Context, s *sim.Setup, o Options) (*book, error) {
	b := &book{
		Layout: layout.New(s.Model, s.Size), Options: o, ctx: ctx, setup: s, model: s.Model, size: s.Size, last: s.Generations,
		picked: grid.Cell{Row: min(1, s.Size.Rows-1), Col: min(3, s.Size.Cols-1)}, formats: map[int]shown{},
	}
	err := b.checkLimits()
	if err != nil {
		return nil, err
	}
	if b.start, err = s.Begin(); err != nil {
		return nil, err
	}
	if err := b.findExtents(); err != nil {
		return nil, err
	}
	b.first, err = b.start.Fields(s.Model.Fields())
	return b, err
}

// Write writes the workbook. It refuses one past the limits before any work.
func Write(ctx context.Context, w io.Writer, s *sim.Setup, o Options) error {
	b, err := newBook(ctx, s, o)
	if err != nil {
		return err
	}
	viewer, err := newViewer(b)
	if err != nil {
		return err
	}
	summary := newSummary(b, viewer)
	if err := summary.collectValues(); err != nil {
		return err
	}

	file := xlsx.New(s.Model.Title)
	add := func(name, tab string, width float64) *xlsx.Sheet {
		sheet := file.Sheet(name, width)
		sheet.Tab(tab)
		sheet.Protect()
		return sheet
	}
	viewerSheet := add(layout.Viewer, palette.Amber, viewWidth)
	diagramSheet := add(diagramsheet.Name, palette.Navy, diagramsheet.ColumnWidth)
	problem := b.writeSetup(add(layout.Setup, palette.Amber, b.squareWidth(b.model.Of(system.Stock)...)))
	viewer.write(viewerSheet, problem, summary)
	if err := viewer.writeDiagram(diagramSheet); err != nil {
		return err
	}
	b.writeModel(add(layout.Model, palette.Navy, b.squareWidth()))
	if b.Draws() {
		b.writeChance(add(layout.Chance, palette.Navy, 11))
	}
	summary.write(add(layout.Summary, palette.Navy, summaryWidth))
	if b.hasTable() {
		b.writeTable(add(layout.Table, palette.Navy, b.tableWidth()))
		err = b.writeCompare(add(layout.Compare, palette.Amber, b.tableWidth()))
	} else if o.Pasted != nil {
		err = b.writeDifferences(add(layout.Compare, palette.Navy, 13))
	}
	if err != nil {
		return err
	}
	b.writeAbout(add(layout.About, palette.Muted, 20))
	return file.Write(ctx, w)
}

func (b *book) hasTable() bool { return b.size.Cells() <= mostTableCells }

// stock gives the first stock, which tables and charts show.
func (b *book) stock() *system.Var { return b.model.Of(system.Stock)[0] }

// mainField gives the first stock's flow, or that stock if it has none.
func (b *book) mainField() *system.Var { return cmp.Or(explain.MainFlow(b.model), b.stock()) }

// writeHeaders writes the names of a table's columns, from column A.
func writeHeaders(s *xlsx.Sheet, row int, names ...string) {
	for i, name := range names {
		s.Text(at(row, i+1), theme.Header, name)
	}
}

func at(row, col int) xlsx.Ref { return xlsx.Ref{Row: row, Col: col} }

// on gives a reference or a range as other sheets spell it.
func on(sheet, address string) string { return sheet + "!" + address }
