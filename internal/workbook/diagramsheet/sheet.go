// Package diagramsheet writes the Diagram sheet of a workbook. The symbols are
// unfilled shapes over a grid of square cells, and every name and number is a
// text formula in the cell beneath, so the picture is live with no macro. It
// knows neither kind of model.
package diagramsheet

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lifesheet/lifesheet/internal/diagram"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

const (
	// Name is the sheet's.
	Name = "Diagram"
	// ColumnWidth is in digits, and makes a column as wide as a square of the diagram's grid.
	ColumnWidth = diagram.Grid / 7.0

	pointsPerPixel = 0.75
	square         = diagram.Grid * pointsPerPixel
	textSize       = 12
	headingSize    = 14
	leastColumns   = 48
)

// Source ties a diagram to the rest of its workbook.
type Source struct {
	Title   parts.Text
	Hint    string         // says where to pick what the diagram shows
	Caption []parts.Text   // by line
	Values  diagram.Values // what the symbols show as the workbook is written
	// Formulas gives where a symbol's Value comes from.
	Formulas func(*diagram.Symbol) Formulas
}

// Formulas match the fields of a diagram.Value. While the Viewer has a wrong
// entry, they give empty texts.
type Formulas struct{ Now, Next, Cell string }

type sheet struct {
	*xlsx.Sheet
	Source
	columns int // that the picture and the texts may take
	filled  map[xlsx.Ref]bool
	breaks  []int    // the rows at which the views start, but for the first
	working xlsx.Ref // the first cell of the last row of workings in use
}

// Write fills a sheet in.
func Write(to *xlsx.Sheet, d *diagram.Diagram, from Source) {
	s := &sheet{Sheet: to, Source: from, filled: map[xlsx.Ref]bool{}, columns: max(int(d.Size.X/diagram.Grid)+2, leastColumns)}
	s.working = xlsx.Ref{Col: s.columns + 2}
	s.RowHeight(square)
	s.Columns(xlsx.Columns{From: s.working.Col, To: s.working.Col + workingColumns - 1, Width: 14, Hidden: true})
	area := xlsx.Ref{Row: 1, Col: 1}.Span(s.picture(d), s.columns)
	s.Highlight(area, xlsx.Highlight{When: `A1="0"`, Color: palette.Muted})
	s.Print(s.page(area))
}

// page prints each view on a page of its own.
func (s *sheet) page(area xlsx.Range) xlsx.Page {
	start, rows := area.At.Row, 0 // of the tallest page
	for _, next := range append(s.breaks, area.Last().Row+1) {
		rows = max(rows, next-start)
		start = next
	}
	page := xlsx.Page{Landscape: area.Cols >= rows, Centered: true, OnePage: true, Area: area, RowBreaks: s.breaks}
	if s.breaks != nil { // a sheet that is fitted to the page may lose its breaks
		rows++ // the title's row is twice as tall
		page.Scale = xlsx.ScaleToFit(square*float64(max(area.Cols, rows)), square*float64(min(area.Cols, rows)))
	}
	return page
}

// picture writes a diagram with the texts above and below it, and gives its last row.
func (s *sheet) picture(d *diagram.Diagram) int {
	s.put(xlsx.Ref{Row: 1, Col: 1}, theme.Title, s.Title)
	s.Height(1, 2*square)
	s.Text(xlsx.Ref{Row: 2, Col: 1}, style(diagram.Ink{Color: palette.Muted}, 1), s.Hint)

	// The diagram's corner is the center of this cell.
	corner := xlsx.Ref{Row: 3, Col: (s.columns-int(d.Size.X/diagram.Grid))/2 + 1}
	cell := func(p diagram.Point) xlsx.Ref { return corner.Add(int(p.Y/diagram.Grid), int(p.X/diagram.Grid)) }
	for i, view := range d.Views {
		heading := style(diagram.ViewInk, 1)
		heading.Size = headingSize
		s.put(cell(view.NameAt()), heading, parts.Words(view.Name))
		s.draw(corner, view.Name, d.Rule(view))
		if i > 0 {
			s.breaks = append(s.breaks, cell(view.NameAt()).Row-1)
		}
	}
	for _, a := range d.Arrows {
		s.draw(corner, "Arrow to "+a.To.Name, a.Strokes())
	}
	for i, symbol := range d.Symbols {
		s.draw(corner, symbol.Name, symbol.Strokes())
		name, value, formulas := s.addName(symbol), s.Values.Symbols[i], Formulas{}
		if symbol.Slot != system.None {
			formulas = s.Formulas(symbol)
			s.put(cell(symbol.At), style(symbol.ValueInk(), 0), s.value(symbol, value, formulas))
		}
		for _, line := range symbol.Label() {
			text := partOf(name, line.Text)
			if line.OfCell {
				text = text.Then(parts.Words(line.Before), parts.LiveText(formulas.Cell, value.Cell), parts.Words(line.After))
			}
			s.put(cell(line.At), style(symbol.LabelInk(), line.Align), text)
		}
	}
	for _, m := range d.Markers {
		s.draw(corner, "Loop "+m.Name, diagram.MarkerStrokes(m))
		s.put(cell(diagram.Point(m.At)), style(diagram.MarkerInk, 0), parts.Words(m.Name))
	}

	row := cell(d.Size).Row
	note := func(ink diagram.Ink, text parts.Text) {
		row++
		s.put(xlsx.Ref{Row: row, Col: 1}, style(ink, 1), text)
	}
	strong, muted := diagram.Ink{Color: palette.Ink, Bold: true}, diagram.Ink{Color: palette.Muted}
	for _, line := range s.Caption {
		note(strong, line)
	}
	for i, text := range []string{d.Note, d.Key()} {
		for _, line := range diagram.Wrap(text, float64(s.columns-2)*diagram.Grid) {
			if line != "" {
				note([...]diagram.Ink{strong, muted}[i], parts.Words(line))
			}
		}
	}
	return row
}

func style(ink diagram.Ink, align int) xlsx.Style {
	return xlsx.Style{Size: textSize, Color: ink.Color, Bold: ink.Bold, Align: [...]string{"right", "center", "left"}[align+1]}
}

// put writes a text, which spills over the empty cells beside it.
func (s *sheet) put(at xlsx.Ref, style xlsx.Style, text parts.Text) {
	if !s.filled[at] { // a cell written twice would spoil the file, if a layout ever had an overlap
		s.Formula(at, style, text.Formula(), xlsx.Text(text.Value))
	}
	s.filled[at] = true
}

// partOf gives one line of a name.
func partOf(name parts.Text, line string) parts.Text {
	before, _, found := strings.Cut(name.Value, line)
	// Programs count the characters beyond 16 bits differently.
	if line == "" || !found || slices.ContainsFunc([]rune(name.Value), func(r rune) bool { return r > 0xFFFF }) {
		return parts.Words(line)
	}
	if line == name.Value {
		return name
	}
	return parts.LiveText(fmt.Sprintf("MID(%s,%d,%d)", name.Operand(), utf8.RuneCountInString(before)+1, utf8.RuneCountInString(line)), line)
}

func (s *sheet) draw(corner xlsx.Ref, name string, strokes []diagram.Stroke) {
	spot := func(p diagram.Point) xlsx.Spot {
		return xlsx.Spot{X: float64(corner.Col) - 0.5 + p.X/diagram.Grid, Y: float64(corner.Row) - 0.5 + p.Y/diagram.Grid}
	}
	for _, stroke := range strokes {
		shape := xlsx.Shape{
			Name: fmt.Sprintf("%.60s", name), Start: spot(stroke.Start), Color: stroke.Color, Width: stroke.Width * pointsPerPixel,
			Closed: stroke.Closed, Dashed: stroke.Dashed, Filled: stroke.Filled,
		}
		from := stroke.Start
		for _, step := range stroke.Steps {
			// A quadratic curve is the cubic one whose controls lie two thirds of the way to its own.
			control := func(end diagram.Point) xlsx.Spot {
				way := step.Via.Sub(end)
				return spot(end.Add(diagram.Point{X: way.X / 1.5, Y: way.Y / 1.5}))
			}
			shape.Curves, from = append(shape.Curves, [3]xlsx.Spot{control(from), control(step.To), spot(step.To)}), step.To
		}
		s.Draw(shape, square, square)
	}
}
