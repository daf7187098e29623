package boardbook

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/diagramsheet"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

func (b *book) writeAbout(sheet *xlsx.Sheet) {
	s := parts.NewAbout(sheet, b.model.Title, fmt.Sprintf("A board of %s, over generations 0 to %d.", b.size.Span(), b.last))
	s.Section("How to read it")
	if b.model.About != "" {
		s.Paragraph("The model", b.model.About)
	}
	s.Paragraph("One step", "Every cell works out its flows from the board as it stands. Then all cells change at once: next stock = stock + flow. DT is 1.")
	s.Paragraph("Cell names", fmt.Sprintf("A cell's name puts the row first: %s is row %s, column %d. A spreadsheet address puts the column first, "+
		"so the stock of %[1]s in generation 0 is at %[4]s.", b.picked, grid.RowName(b.picked.Row), b.picked.Col+1,
		on(layout.Model, b.Cell(b.stock().Slot, 0, b.picked).String())))
	s.Editing()
	if b.setup.Edges == grid.Infinite {
		s.Paragraph(layout.PlaneTerm, "The board is the part of the plane that this run uses. "+
			"If an edit takes the pattern to its border, the Viewer and the Summary warn of it.")
	}
	b.aboutSheets(s)

	s.Section("Equations")
	for _, step := range explain.Steps(b.model) {
		if step.Eq == nil {
			s.Paragraph(step.Name, strings.TrimSuffix("A random draw from 0 to 1, for each cell and generation; "+step.Var.About, "; "))
		} else if !step.Var.Implied {
			s.Code(step.Name, "= "+step.Eq.String())
		}
	}
	for _, v := range b.model.Of(system.Measure) {
		s.Code(v.Name, "= "+v.Eq.String())
	}

	s.Section("Making it again")
	s.Command(b.arguments())
	s.Fact("Seed", xlsx.Int(b.setup.Seed))
	s.Name(layout.FormatName, s.Fact("Workbook format", xlsx.Int(b.Format())))
	s.Name(layout.ModelFileName, s.ModelFile(strings.Split(strings.TrimRight(b.model.Source, "\n"), "\n")))
}

func (b *book) aboutSheets(s *parts.About) {
	s.Section("The sheets")
	for _, sheet := range []struct {
		name, holds string
		present     bool
	}{
		{layout.Viewer, "Pick a generation and a cell, and see why the cell's flow is what it is.", true},
		{diagramsheet.Name, "That cell's stocks and flows as a diagram, with their values.", true},
		{layout.Setup, "The constants and the starting board.", true},
		{layout.Model, "Every generation, one under another. All the other sheets read from this one.", true},
		{layout.Chance, "The random numbers, which follow from SEED and so stay put when anything else is edited.", b.Draws()},
		{layout.Summary, "The measures of each generation, and a check that stocks and flows balance.", true},
		{layout.Table, "The stock " + b.stock().Name + " with a column for each cell and a row for each generation, as a simulator shows it.", b.hasTable()},
		{layout.Compare, "Another program's table, checked against the model.", b.hasTable() || b.Pasted != nil},
	} {
		if sheet.present {
			s.SheetLink(sheet.name, sheet.holds)
		}
	}
}

// arguments gives those of the command that makes the workbook again.
func (b *book) arguments() []string {
	words := slices.Concat(b.setup.Flags,
		[]string{message.Seed.String(), strconv.Itoa(b.setup.Seed), message.Generations.String(), strconv.Itoa(b.last)})
	if b.AllowLarge {
		words = append(words, message.AllowLarge.String())
	}
	return words
}
