package plainbook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/analysis/check"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

const (
	failureWarning   = "With these entries a formula of the Model sheet fails, as by dividing by 0, or because DT is too large."
	explosionWarning = "DT is too large: a stock swings ever wider, as it did in the exported run."

	mostFindings = 100
	// The test of each stock, and what to say of it, are in two hidden columns.
	swingCol = 4
)

var warningCell = at(3, 1)

// warnings tell what makes the workbook's own numbers doubtful.
func (b *book) warnings() (all []message.Text) {
	if !b.report.Instability.IsZero() {
		all = append(all, b.report.Instability)
	}
	for _, f := range b.report.Findings {
		if f.Kind == check.Rounding {
			all = append(all, f.Message)
		}
	}
	return all
}

// runFails is true if a cell of the sheet has no number.
func (b *book) runFails() string {
	return fmt.Sprintf("COUNT(%s)<ROWS(%[1]s)*COLUMNS(%[1]s)", b.TableName)
}

// sentence names DT as Setup does, and any other option as the command's.
func sentence(t message.Text) string {
	text := clip(strings.ReplaceAll(t.String(), message.DT.String(), "DT"), 1000)
	if strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}

// runWarning gives RUN_WARNING for any sheet to show.
func (b *book) runWarning() parts.Text {
	return parts.LiveText(on(plainlayout.Checks, warningCell.Abs()), b.exportedWarning())
}

func (b *book) exportedWarning() string {
	switch {
	case b.report.Swinging != nil:
		return b.swingWarning(b.report.Swinging[0])
	case b.report.Exploding != nil:
		return explosionWarning
	}
	return ""
}

func (b *book) swingWarning(s check.Swing) string {
	warning := "DT may be too large: " + message.ClipMiddle(s.Describe(b.model), 90) + "."
	if b.Sheet != plainlayout.Model {
		return warning
	}
	return warning + " Try half of it, which also halves the run."
}

// writeChecks writes the live warning, and below it the findings.
func (b *book) writeChecks(sheet *xlsx.Sheet) {
	s := parts.NewAbout(sheet, plainlayout.Checks,
		"Of the exported run: "+b.report.Summary()+". Only the warning below, if there is one, follows your edits.")
	b.writeWarning(sheet)
	section := func(title string, findings []check.Finding) {
		if len(findings) > 0 {
			s.Section(title)
		}
		for i, f := range findings {
			if i == mostFindings {
				s.Paragraph("", "lifesheet check lists "+message.Number(len(findings)-i)+" more.")
				return
			}
			text := message.Capitalize(sentence(f.Message))
			if f.Variable != "" { // the first word may be its name, which must keep its case
				text = fmt.Sprintf("%s, line %d: %s", clip(f.Variable, 100), f.Line, sentence(f.Message))
			}
			s.Paragraph(f.Kind.Title(), text)
		}
	}
	isError := func(f check.Finding) bool { return f.Kind.IsError() }
	advice := slices.DeleteFunc(slices.Clone(b.report.Findings), isError)
	section("Errors", b.report.Findings[:len(b.report.Findings)-len(advice)])
	section("Advice", advice)
	section("Passed", b.report.Passed)
	section("Not checked", b.report.Skipped)
	s.Print(xlsx.Page{Scale: parts.AboutScale})
}

func (b *book) writeWarning(sheet *xlsx.Sheet) {
	sheet.Columns(xlsx.Columns{From: swingCol, To: swingCol + 1, Hidden: true})
	formula := fmt.Sprintf("IF(%s,%s,%s)", b.runFails(), xlsx.Quote(failureWarning), b.writeSwings(sheet, at(1, swingCol)))
	sheet.Formula(warningCell, xlsx.Style{Color: palette.Red, Bold: true}, formula, xlsx.Text(b.exportedWarning()))
	b.define(sheet, plainlayout.RunWarning, warningCell.Span(1, 1))
}

// writeSwings writes the test of each stock and what to say of it, in two columns from a cell.
// It gives a formula of that sheet for the first warning, or an empty text.
func (b *book) writeSwings(sheet *xlsx.Sheet, first xlsx.Ref) string {
	swings := b.report.Swings
	for i, s := range swings {
		holds := 0
		if slices.Contains(b.report.Swinging, s) {
			holds = 1
		}
		sheet.Formula(first.Add(i, 0), theme.Note, b.swingFormula(s), xlsx.Int(holds))
		sheet.Text(first.Add(i, 1), theme.Note, b.swingWarning(s))
	}
	// No formula can tell this from a true oscillation, so the warning lasts while the stock goes as far as it did.
	if e, cell := b.report.Exploding, first.Add(len(swings), 0); e != nil {
		formula := fmt.Sprintf("IFERROR(IF(AND(%s>=%s,%s>%s),1,0),0)",
			b.Name(plain.DT), expr.Format(0.99*b.model.Clock.DT), b.farthest(e.Stock), expr.Format(0.9*e.Peak))
		sheet.Formula(cell, theme.Note, formula, xlsx.Int(1))
		sheet.Text(cell.Add(0, 1), theme.Note, explosionWarning)
	}
	tests := first.Span(len(swings)+2, 1) // Gnumeric's INDEX needs more than one cell
	return fmt.Sprintf(`IFERROR(INDEX(%s,MATCH(1,%s,0)),"")`, tests.At.Add(0, 1).Span(tests.Rows, 1).Abs(), tests.Abs())
}

// swingFormula makes the test of a check.Swing, and gives 1 or 0. A sum of the products of two moves
// follows from three sums of squared differences, which every spreadsheet has a function for.
func (b *book) swingFormula(s check.Swing) string {
	rows := func(slot, first, count int) string {
		return on(b.Sheet, b.Cell(slot, first).Span(count, 1).Abs())
	}
	squares := func(from, to string) string { return "SUMXMY2(" + from + "," + to + ")" }
	before, middle, after := rows(s.Stock, 0, b.last-1), rows(s.Stock, 1, b.last-1), rows(s.Stock, 2, b.last-1)
	sign, least := "", squares(before, middle)
	if s.Trial != system.None {
		// The trial move leads away from the middle, and not to it.
		before, middle, after = rows(s.Trial, 0, b.last), rows(s.Stock, 0, b.last), rows(s.Stock, 1, b.last)
		sign, least = "-", "0"
	}
	first, second := squares(before, middle), squares(middle, after)
	product := fmt.Sprintf("%s(%s-%s-%s)/2", sign, squares(before, after), first, second)
	swings := fmt.Sprintf("AND(%s>%s*SUMSQ(%s),%s<-%v*MAX(%s,SQRT(%[1]s)*SQRT(%[7]s)))",
		first, expr.Format(check.Stillness), middle, product, s.Undone, least, second)
	return fmt.Sprintf("IFERROR(IF(%s>%s,1,IF(%s,1,0)),0)", b.farthest(s.Stock), expr.Format(check.Vast), swings)
}

// farthest gives the formula for how far a variable goes from 0.
func (b *book) farthest(slot int) string {
	return largestSize(on(b.Sheet, b.Series(slot).Abs()))
}
