package plainbook

import (
	"fmt"
	"math"
	"strings"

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
	setupWidth = 13
	setupCols  = 1 + plainlayout.TableCols
	// mostValidations keeps a sheet well within the 65,534 that Excel allows.
	mostValidations = 30_000
)

var (
	lockedStyle = xlsx.Style{Color: palette.Ink, Align: "center", Border: palette.Line}
	remarkStyle = xlsx.Style{Size: 10, Color: palette.Muted, Align: "left", Indent: 1}
)

// setupSheet is the Setup sheet while it is laid out.
type setupSheet struct {
	*book
	sheet     *xlsx.Sheet
	checks    []parts.Check
	nameWidth float64
	bottom    int   // the last row in use
	headings  []int // their rows
}

// writeSetup lays out the inputs. It gives the address of a cell that names
// the first wrong entry, and is otherwise empty. sums are those of the Data sheet, if there is one.
func (b *book) writeSetup(sheet *xlsx.Sheet, sums xlsx.Range) string {
	s := &setupSheet{book: b, sheet: sheet, nameWidth: 16}
	parts.Title(sheet, plainlayout.Setup, "Change any yellow cell, and the whole workbook follows.")
	if b.observed != nil {
		s.fitError(sums)
	}
	s.clock()
	for _, block := range b.Blocks {
		if block.Across == nil {
			s.list(block)
		} else {
			s.array(block)
		}
	}
	for i, table := range b.Graphs {
		s.graph(table, i < mostGraphCharts)
	}
	s.keepRecord()
	s.checks = append(s.checks, b.questionChecks()...)
	s.checks = append(s.checks, parts.Check{Wrong: "IF(" + b.runFails() + ",1,0)", Message: failureWarning})
	problem := parts.Status(sheet, setupCols+2, s.checks, b.runWarning())
	sheet.Width(1, math.Ceil(s.nameWidth))
	sheet.Freeze(3, 0, b.Input(plain.DT))
	s.print()
	return on(plainlayout.Setup, problem.Abs())
}

// questionChecks warn of an edit that the Model sheet cannot follow.
func (b *book) questionChecks() (checks []parts.Check) {
	seen := map[string]bool{}
	for _, q := range b.model.Questions {
		if q.Otherwise == "" {
			continue
		}
		// An entry that is no number has a check of its own.
		wrong := fmt.Sprintf("IFERROR(IF(ROUND((%s)-(%s),9)=0,0,1),0)", b.AtStart(q.Eq), expr.Format(q.Value))
		if !seen[wrong] {
			say := "With these entries " + clip(q.Otherwise, 160) + ", which the formulas cannot follow; export the model again with them."
			checks = append(checks, parts.Check{Wrong: wrong, Message: say})
		}
		seen[wrong] = true
	}
	return checks
}

// keepRecord writes the model's Record in a hidden column, so that a saved workbook can be read back.
func (s *setupSheet) keepRecord() {
	first, record := at(2, setupCols+4), s.model.Record()
	for i, value := range record {
		s.sheet.Set(first.Add(i, 0), theme.Note, xlsx.Number(value))
	}
	s.sheet.Columns(xlsx.Columns{From: first.Col, To: first.Col, Hidden: true})
	s.sheet.Name(plainlayout.RecordName, first.Span(len(record), 1))
}

// print starts each page at a heading where it can, so that no chart is cut in two.
func (s *setupSheet) print() {
	page := xlsx.Page{Landscape: true, Area: at(1, 1).Span(s.bottom, setupCols),
		Scale: xlsx.ScaleToFit(xlsx.Points(s.nameWidth+1+plainlayout.TableCols*setupWidth), 1)}
	fits, top := xlsx.PageShort*100/page.Scale/xlsx.DefaultHeight-1, 1
	for i, row := range s.headings {
		end := s.bottom
		if i+1 < len(s.headings) {
			end = s.headings[i+1] - 2
		}
		for row-top >= fits {
			top += fits
			page.RowBreaks = append(page.RowBreaks, top)
		}
		if end-top >= fits && row > top && (end-row < fits || row-top > fits/2) {
			top, page.RowBreaks = row, append(page.RowBreaks, row)
		}
	}
	s.sheet.Print(page)
}

func (s *setupSheet) heading(row int, title string) {
	style := xlsx.Style{Size: 12, Bold: true, Color: palette.Navy, Rule: palette.Navy}
	s.sheet.Text(at(row, 1), style, title)
	s.sheet.Put(xlsx.Region{Range: at(row, 2).Span(1, setupCols-1), Style: style})
	s.headings = append(s.headings, row)
}

// label writes the name before a row of inputs.
func (s *setupSheet) label(row int, name string) {
	const widest = 44
	s.sheet.Text(at(row, 1), xlsx.Style{Color: palette.Ink, Shrink: true}, message.ClipMiddle(name, 52))
	s.nameWidth, s.bottom = max(s.nameWidth, min(widest, parts.TextWidth(name)+1)), max(s.bottom, row)
}

// remark writes some phrases from a cell to the sheet's right edge.
func (s *setupSheet) remark(cell xlsx.Ref, all ...string) {
	s.sheet.Text(cell, remarkStyle, clip(phrases(all...), (setupCols-cell.Col+1)*setupWidth*11/10))
}

func (s *setupSheet) clock() {
	m, sheet := s.model, s.sheet
	units := s.units(m.Vars[plain.Time])
	s.heading(plainlayout.ClockRow, "Time")
	for slot, words := range [][2]string{
		plain.DT:    {"DT", "the step; the number of rows is fixed, so a change moves the last time"},
		plain.Start: {"start time"},
		plain.Stop:  {"stop time", "as exported; the charts end here"},
	} {
		if cell := s.Input(slot); words[0] != "" {
			style := lockedStyle
			if slot == plain.DT {
				style = theme.Input
			}
			s.label(cell.Row, words[0])
			sheet.Set(cell, style, xlsx.Number(m.Vars[slot].Values[0]))
			sheet.Name(s.Name(slot), cell.Span(1, 1))
			s.remark(cell.Add(0, 1), units, words[1])
		}
	}
	sheet.Validate(s.Input(plain.DT).Span(1, 1), dtValidation)
	s.checks = append(s.checks, s.dtCheck())

	last, method := at(plainlayout.LastTimeRow, 2), at(plainlayout.MethodRow, 2)
	s.label(last.Row, "last time")
	sheet.Formula(last, lockedStyle, s.Address(plain.Time, s.last), xlsx.Number(m.Clock.Time(s.last)))
	sheet.Name(plainlayout.LastTimeName, last.Span(1, 1))
	s.remark(last.Add(0, 1), units, "after "+message.Number(s.last)+" steps of DT")
	s.label(method.Row, "method")
	sheet.Text(method, lockedStyle, string(m.Clock.Method))
	sheet.Name(plainlayout.MethodName, method.Span(1, 1))
	s.remark(method.Add(0, 1), m.Clock.Method.Title())
	if m.Seed != system.None {
		s.label(s.Input(m.Seed).Row, "SEED")
		s.input(m.Vars[m.Seed])
		s.remark(s.Input(m.Seed).Add(0, 1), "another whole number gives other random draws")
	}
}

func (s *setupSheet) list(block *plainlayout.Block) {
	s.heading(block.Row, block.Title)
	for _, v := range block.Vars {
		cell, owner := s.Input(v.Slot), s.model.Vars[s.model.Details[v.Slot].Owner]
		s.label(cell.Row, owner.Name)
		var allowed, inFormulas string
		switch {
		case v.Kind == system.Stock:
			allowed = "worked out as " + s.model.Equation(v)
		case s.model.Details[v.Slot].Fixed:
			allowed = "fixed, since it sets the number of rows or columns"
		case expr.Finite(v.Min) || expr.Finite(v.Max):
			allowed = strings.TrimPrefix(strings.TrimPrefix(v.Allowed(), "a number "), "of ")
		}
		if name := s.Name(v.Slot); name != "" && name != owner.ID {
			inFormulas = name + " in formulas"
		}
		s.input(v)
		s.remark(cell.Add(0, 1), s.units(v), allowed, inFormulas, v.About)
	}
}

func (s *setupSheet) array(block *plainlayout.Block) {
	s.heading(block.Row, block.Title)
	label := theme.Label
	label.Shrink = true
	for i, element := range block.Across {
		s.sheet.Text(at(block.Row+1, 2+i), label, element)
	}
	for i, element := range block.Down {
		s.label(block.Row+2+i, element)
	}
	for _, v := range block.Vars {
		s.input(v)
	}
	if first, col := block.Vars[0], 2+len(block.Across); col < setupCols {
		s.remark(at(block.Row+2, col), s.units(first), first.About)
	}
}

// input writes a constant's cell, with its name, validation and check. For a
// stock it shows the initial value that the Model sheet works out.
func (s *setupSheet) input(v *system.Var) {
	cell := s.Input(v.Slot)
	if v.Kind == system.Stock {
		s.sheet.Formula(cell, lockedStyle, s.Address(v.Slot, 0), xlsx.Number(s.start[v.Slot]))
		return
	}
	s.sheet.Name(s.Name(v.Slot), cell.Span(1, 1))
	style, check := theme.Input, s.inputCheck(v)
	if s.model.Details[v.Slot].Fixed {
		style = lockedStyle
	} else if len(s.checks) < mostValidations {
		s.sheet.Validate(cell.Span(1, 1), parts.Validation(v, cell, false, check.Message))
	}
	s.sheet.Set(cell, style, xlsx.Number(v.Values[0]))
	s.checks = append(s.checks, check)
}

func (b *book) inputCheck(v *system.Var) parts.Check {
	name, value := message.Capitalize(clip(v.Name, 120)), expr.Format(v.Values[0])
	if b.model.Details[v.Slot].Fixed {
		return parts.Check{
			Wrong:   fmt.Sprintf("IF(%s=%s,0,1)", b.Name(v.Slot), value),
			Message: name + " must stay " + value + "; export the model again to change it.",
		}
	}
	return parts.Check{Wrong: parts.WrongEntries(v, b.Name(v.Slot), 1, false), Message: name + " must be " + v.Allowed() + "."}
}

var dtValidation = xlsx.Validation{Type: "decimal", From: "1E-300", To: "1E+300", Title: "DT", Message: "DT must be a number above 0."}

func (b *book) dtCheck() parts.Check {
	return parts.Check{Wrong: fmt.Sprintf("IF(AND(COUNT(%s)=1,%[1]s>0),0,1)", b.Name(plain.DT)), Message: dtValidation.Message}
}
