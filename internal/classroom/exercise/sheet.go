package exercise

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
)

// The page is this many columns wide. Students may write to the right of it.
const (
	pageCols    = 26
	workingCols = 40
)

// Widths count digits, and heights are in points.
const (
	squareWidth  = 4.3
	squareHeight = 22.5
	lineHeight   = 15
)

// An answerGrid is one of the three grids to fill in.
type answerGrid struct {
	Field
	heading, hint string
	answer        Grid
	formula       string // of the top left cell, for the key
	format        string
	least, most   int
	colors        []xlsx.Highlight
}

func answerGrids(s Solution) []answerGrid {
	stock, count := Given.At, Neighbors.At
	return []answerGrid{{
		Field: Neighbors, heading: "1. Live neighbors", hint: "How many of the eight cells around it are live?",
		answer: s.Neighbors, most: len(grid.Moore),
		formula: fmt.Sprintf("SUM(%s)-%s", stock.Add(-1, -1).Span(3, 3), stock),
	}, {
		Field: Flow, heading: "2. Flow", hint: "+1 for a birth, -1 for a death, 0 for no change.",
		answer: s.Flow, least: -1, most: 1, format: "+General;-General;0",
		formula: fmt.Sprintf("IF(%[1]s=0,IF(%[2]s=%[3]s,1,0),IF(OR(%[2]s<%[4]s,%[2]s>%[5]s),-1,0))",
			stock, count, ConstantFields[0].Name, ConstantFields[1].Name, ConstantFields[2].Name),
		colors: []xlsx.Highlight{colored(Flow, 1, palette.Blue), colored(Flow, -1, palette.Amber)},
	}, {
		Field: Next, heading: "3. Stock at time 1", hint: "The stock at time 0 plus its flow.",
		answer: s.Next, most: 1,
		formula: fmt.Sprintf("%s+%s", stock, Flow.At),
		colors:  []xlsx.Highlight{colored(Next, 1, palette.Ink)},
	}}
}

func colored(f Field, value int, fill string) xlsx.Highlight {
	return xlsx.Highlight{When: fmt.Sprintf("%s=%d", f.At, value), Fill: fill, Color: palette.On(fill)}
}

// WriteSheet writes a student's worksheet, or its key.
func (a *Assignment) WriteSheet(ctx context.Context, w io.Writer, s Student, key bool) error {
	solution, err := a.Problem(s).Solve()
	if err != nil {
		return err
	}
	title := "One step of Life"
	if key {
		title += ": answer key"
	}
	book := xlsx.New(title)
	sheet := book.Sheet("Exercise", squareWidth)
	sheet.RowHeight(lineHeight)
	sheet.Height(1, 27)
	sheet.Text(margin(1), theme.Title, title)
	name := theme.Strong
	name.Top = true
	sheet.Height(2, squareHeight)
	sheet.Text(margin(2), name, strings.TrimSpace(s.Name+"   ID "+s.ID))
	a.putRules(sheet)
	putGiven(sheet, s.Board)
	for _, p := range answerGrids(solution) {
		a.putAnswerGrid(sheet, p, key)
	}
	putQuestion(sheet, key)
	sheet.Text(StampField.At, theme.Note, Stamp{key, Format, a.Code, s.Code}.String())
	sheet.Name(StampField.Name, StampField.Range)

	working := xlsx.Ref{Row: 1, Col: pageCols + 2}
	sheet.Text(working, theme.Note, "Room for working: helper cells may go below, or on a sheet of your own.")
	sheet.Columns(xlsx.Columns{From: working.Col, To: working.Col + workingCols, Width: squareWidth, Style: xlsx.Style{Unlocked: true, Align: "center"}})
	sheet.Freeze(ConstantFields[0].At.Row, 0, Neighbors.At)
	sheet.Protect()
	sheet.Print(xlsx.Page{OnePage: true, Area: margin(1).Span(StampField.At.Row, pageCols)})
	return book.Write(ctx, w)
}

func margin(row int) xlsx.Ref { return xlsx.Ref{Row: row, Col: 1} }

func (a *Assignment) putRules(sheet *xlsx.Sheet) {
	label := theme.Strong
	label.Align, label.Indent = "right", 1
	for i, f := range ConstantFields {
		sheet.Text(f.At.Add(0, -1), label, ConstantLabels[i])
		sheet.Set(f.At, theme.Square, xlsx.Int(a.Constants[i]))
		sheet.Name(f.Name, f.Range)
	}
	row := ConstantFields[0].At.Row
	sheet.Height(row, squareHeight)
	rules := []string{
		"A dead cell (0) with exactly BIRTH# live neighbors is born.",
		"A live cell (1) with fewer than NEIGHBOR_MIN or more than NEIGHBOR_MAX live neighbors dies.",
		"All cells change at once. Cells beyond the edge, in the gray ring, are dead.",
	}
	for i, line := range rules {
		sheet.Text(margin(row+2+i), theme.Body, line)
	}
	a.putTask(sheet, row+len(rules)+3)
}

func (a *Assignment) putTask(sheet *xlsx.Sheet, top int) {
	lines := []string{
		"Work out every yellow cell by hand and type its number, zeros included.",
		"Your flows are marked by your own counts, so one slip costs you only once.",
	}
	if a.Task == Formulas {
		lines = []string{
			"Write one formula in the top left cell of each yellow grid, and fill it across and down.",
			"It will be tried with other boards and constants: use BIRTH_NUMBER, NEIGHBOR_MIN and NEIGHBOR_MAX.",
		}
	}
	lines = append(lines, fmt.Sprintf("A full row shows %s if it is right and %s if it is not. Save this file as .xlsx and hand it in.", rightMark, wrongMark))
	style := xlsx.Style{Color: palette.Navy, Fill: palette.Band}
	for i, line := range lines {
		sheet.Text(margin(top+i), style, line)
		sheet.Put(xlsx.Region{Range: margin(top+i).Add(0, 1).Span(1, pageCols-1), Style: style})
	}
}

// putFrame adds a grid's heading, and its labels at a distance from it.
func putFrame(sheet *xlsx.Sheet, f Field, distance int, heading, hint string) {
	top := f.At.Row - 3
	if f.At.Row == Given.At.Row {
		top-- // above the ring
	}
	sheet.Text(xlsx.Ref{Row: top, Col: f.At.Col - distance}, theme.Heading, heading)
	sheet.Text(xlsx.Ref{Row: top + 1, Col: f.At.Col - distance}, theme.Note, hint)
	for i := range Side {
		sheet.Set(f.At.Add(-distance, i), theme.Label, xlsx.Int(i+1))
		sheet.Text(f.At.Add(i, -distance), theme.Label, grid.RowName(i))
		sheet.Height(f.At.Row+i, squareHeight)
	}
	sheet.Name(f.Name, f.Range)
}

// Ring lists the cells just beyond the edge of a grid whose top left cell is at.
func Ring(at xlsx.Ref) []xlsx.Ref {
	var ring []xlsx.Ref
	for i := -1; i < Side; i++ {
		ring = append(ring, at.Add(-1, i), at.Add(i, Side), at.Add(Side, i+1), at.Add(i+1, -1))
	}
	return ring
}

func putGiven(sheet *xlsx.Sheet, b Board) {
	example := grid.Cell{Row: 1, Col: 3}
	putFrame(sheet, Given, 2, "Given: stock at time 0",
		fmt.Sprintf("%s is row B, column 4. Its spreadsheet address is %s.", example, Given.At.Add(example.Row, example.Col)))
	sheet.Put(xlsx.Region{Range: Given.Range, Style: theme.Square, Numbers: b[:]})
	sheet.Highlight(Given.Range, colored(Given, 1, palette.Ink))
	for _, at := range Ring(Given.At) {
		sheet.Set(at, theme.Ring, xlsx.Int(0))
	}
}

func (a *Assignment) putAnswerGrid(sheet *xlsx.Sheet, p answerGrid, key bool) {
	putFrame(sheet, p.Field, 1, p.heading, p.hint)
	region := xlsx.Region{Range: p.Range, Style: theme.Input}
	region.Style.Size, region.Style.Format = theme.Square.Size, p.format
	shown := ""
	if key {
		region.Numbers, shown = p.answer[:], rightMark
	}
	if a.Task == Values {
		sheet.Validate(p.Range, xlsx.Validation{
			Type: "whole", From: fmt.Sprint(p.least), To: fmt.Sprint(p.most), AllowBlank: true,
			Title: "Not possible here", Message: fmt.Sprintf("Type a whole number from %d to %d.", p.least, p.most),
		})
	} else if key {
		region.Formula = p.formula
	}
	sheet.Put(region)
	if p.colors != nil {
		sheet.Highlight(p.Range, p.colors...)
	}
	putChecks(sheet, p.Field, p.answer, shown)
}

func putQuestion(sheet *xlsx.Sheet, key bool) {
	question := margin(Flow.Last().Row + 2)
	sheet.Text(question, theme.Heading, "To think about: why must the flow be a bi-flow? What if it could only be positive?")
	var reply xlsx.Value
	if key {
		reply = xlsx.Text("A death is a negative flow. Without one, no cell could die, and the population could only grow.")
	}
	ruled := xlsx.Style{Color: palette.Ink, Rule: palette.Line, Unlocked: true}
	sheet.Height(question.Row+1, squareHeight)
	sheet.Set(question.Add(1, 0), ruled, reply)
	sheet.Put(xlsx.Region{Range: question.Add(1, 1).Span(1, pageCols-1), Style: ruled})
}
