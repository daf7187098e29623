package plainbook

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

const (
	modelRowHeight    = 14
	margin            = 1.5 // of a column
	widestColumn      = 30  // unless an equation needs more
	widestEquation    = 52
	equationLines     = 4 // unless that is not enough
	mostEquationLines = 6
	modelPages        = 6 // the most that the Model sheet prints
)

// writeModel writes a row for each step, under the names, units and equations.
func (b *book) writeModel(s *xlsx.Sheet, title parts.Text, pages int) {
	s.Formula(at(1, 1), theme.Title, title.Formula(), xlsx.Text(title.Value))
	s.Height(1, 24)
	s.RowHeight(modelRowHeight)
	widths, styles := b.columnLooks()
	nameLines, equationHeight := 1, 1
	for i, v := range b.Columns {
		head := xlsx.Style{Size: 10, Bold: true, Color: palette.Ink, Fill: palette.Band, Align: "right", Indent: 1, Wrap: true}
		if i >= b.Own {
			head.Color, head.Bold = palette.Muted, false
		}
		s.Text(at(plainlayout.HeaderRow, i+1), head, b.name(v))
		head.Size, head.Bold, head.Italic, head.Color, head.Wrap = 9, false, true, palette.Muted, false
		s.Text(at(plainlayout.UnitsRow, i+1), head, clip(b.units(v), int((widths[i]-1)*1.25)))
		equation, lines := fitLines(b.headEquation(v), smallCharacters(widths[i]), mostEquationLines)
		s.Text(at(plainlayout.EquationRow, i+1), xlsx.Style{Size: 8, Color: palette.Muted, Align: "right", Indent: 1, Wrap: true, Top: true}, equation)
		nameLines, equationHeight = max(nameLines, linesOf(b.name(v), widths[i]-1)), max(equationHeight, lines)
		s.Width(i+1, widths[i])
	}
	b.writeGroups(s, widths)
	s.Height(plainlayout.EquationRow, float64(equationHeight)*11+4)
	s.Height(plainlayout.HeaderRow, float64(min(nameLines, 5))*13.5+3)
	s.Freeze(plainlayout.HeaderRow, 1, b.Cell(b.Columns[1].Slot, min(1, b.last)))
	s.Name(b.TableName, b.Table())
	note := b.printModel(s, widths, pages)
	if b.Sheet == plainlayout.Model { // a scenario's name needs the whole row
		s.Text(at(1, 2), theme.Note, note)
		s.Highlight(b.Table().At.Span(b.last+1, b.Own), xlsx.Highlight{
			When: fmt.Sprintf("ROW()-ROW(%s)=%s", at(plainlayout.HeaderRow, 1).Abs(), plainlayout.RowName), Fill: palette.PaleBlue})
	}
	s.Stream(b.Table().Last(), func(out *xlsx.Stream) error { return b.streamRows(out, styles) })
}

// columnLooks gives each column's width, and the style of its numbers. The
// elements of an array look alike.
func (b *book) columnLooks() (widths []float64, styles []xlsx.Style) {
	for _, g := range b.Groups {
		vars := b.Columns[g.Col-1:][:g.Cols]
		alike := 1
		if def := b.model.Details[vars[0].Slot].Def; g.Col <= b.Own && def != nil && def.Array != "" {
			alike = g.Cols
		}
		for same := range slices.Chunk(vars, alike) {
			format, digits := b.format(same)
			style := xlsx.Style{Size: 10, Color: palette.Ink, Align: "right", Rule: palette.Band, Indent: 1}
			// A number that an edit makes too wide shrinks, and does not turn into ####.
			// The format then leaves the margin, since LibreOffice drops the indent.
			if format != "" {
				style.Format, style.Shrink, style.Indent = format+"_)_)", true, 0
			}
			if g.Col == 1 {
				style.Bold, style.Fill = true, palette.Faint
			} else if g.Col > b.Own {
				style.Color = palette.Muted
			}
			for _, v := range same {
				width := max(columnWidth(b.name(v), b.units(v), b.headEquation(v), digits), min(widestColumn, parts.TextWidth(g.Title)/float64(g.Cols)))
				widths, styles = append(widths, math.Ceil(width)), append(styles, style)
			}
		}
	}
	return widths, styles
}

// headEquation is shortEquation with spaces at which its lines can break. It
// names the stocks that may hold a flow below its equation.
func (b *book) headEquation(v *system.Var) string {
	text := b.shortEquation(v)
	if stocks := b.limitingStocks(v); stocks != nil {
		text += ", limited by " + message.List(stocks, "and")
	}
	text = spaced(strings.ReplaceAll(text, "_", " "))
	switch {
	case len(message.Wrap(clip(text, 2000), smallCharacters(widestEquation))) <= mostEquationLines:
		return text
	case v.Implied:
		return "a long working; see its formula"
	}
	return "a long equation; see the Variables sheet"
}

// columnWidth leaves room for the numbers, the name in two lines, short units
// and a short equation, with no word broken.
func columnWidth(name, units, equation string, digits int) float64 {
	const smallText = 0.72
	width := max(9, float64(digits), parts.TextWidth(name)*0.55, min(16, parts.TextWidth(units)*0.8))
	for word := range strings.FieldsSeq(name) {
		width = max(width, parts.TextWidth(word)*0.95)
	}
	for word := range strings.FieldsSeq(equation) {
		width = max(width, min(18, parts.TextWidth(word)*smallText))
	}
	width = math.Ceil(width + margin)
	for width < 22 && len(message.Wrap(clip(equation, 200), smallCharacters(width))) >= equationLines {
		width++
	}
	width = min(width, widestColumn)
	for width < widestEquation && len(message.Wrap(equation, smallCharacters(width))) > mostEquationLines {
		width++
	}
	return width
}

// smallCharacters counts those of an equation that fit across a column.
func smallCharacters(width float64) int { return int((width - margin) * 1.42) }

// writeGroups heads each group of columns with a band, in two colors by turns.
func (b *book) writeGroups(s *xlsx.Sheet, widths []float64) {
	for i, g := range b.Groups[1:] {
		style := xlsx.Style{Size: 10, Bold: true, Color: palette.Paper, Fill: []string{palette.Navy, palette.Blue}[i%2], Align: "left"}
		if g.Col > b.Own {
			style.Fill, style.Color = []string{palette.Muted, palette.Line}[i%2], []string{palette.Paper, palette.Ink}[i%2]
		}
		s.Put(xlsx.Region{Range: at(plainlayout.GroupRow, g.Col+1).Span(1, g.Cols-1), Style: style})
		s.Text(at(plainlayout.GroupRow, g.Col), style, clip(g.Title, int(1.1*sum(widths[g.Col-1:][:g.Cols]))))
	}
	s.Height(plainlayout.GroupRow, 16)
}

func sum(values []float64) (total float64) {
	for _, x := range values {
		total += x
	}
	return total
}

// printModel prints the file's own columns. A large model prints its first
// rows and columns. It gives a note on the sheet, which says so.
func (b *book) printModel(s *xlsx.Sheet, widths []float64, pages int) (note string) {
	const leastScale = 75 // at which the equations have 6 points
	page := xlsx.Page{Scale: leastScale, HeadRows: [2]int{plainlayout.UnitsRow, plainlayout.HeaderRow}, HeadCols: 1}
	across, down := float64(xlsx.PageShort), float64(xlsx.PageLong)
	if page.Landscape = xlsx.Points(sum(widths[:b.Own]))*leastScale/100 > across; page.Landscape {
		across, down = down, across
	}
	cols, used := b.Own, widths[0]
	for i := 1; i < cols; i++ {
		if used += widths[i]; xlsx.Points(used)*leastScale/100 <= across {
			continue
		}
		if used = widths[0] + widths[i]; len(page.ColBreaks)+1 == pages {
			cols = i
		} else {
			page.ColBreaks = append(page.ColBreaks, i+1)
		}
	}
	const headHeight, titleHeight = 90, 90 // in points, at most
	pagesDown := pages / (len(page.ColBreaks) + 1)
	rows := min(b.last+1, int((float64(pagesDown)*(down*100/leastScale-headHeight)-titleHeight)/modelRowHeight))
	page.Area = at(1, 1).Span(plainlayout.HeaderRow+rows, max(cols, 8))
	note = "A row for each DT. Each stock comes from the row above, and the rest from their own row."
	if b.model.Clock.Method != draft.Euler {
		note = "A row for each DT. A stock moves by the mean of its flows in the stages at the right, and not by those shown."
	}
	if rows <= b.last || cols < b.Own {
		note += " Only the first part prints."
	}
	s.Print(page)
	return note
}

// streamRows runs the model again, and writes some rows at a time.
func (b *book) streamRows(out *xlsx.Stream, styles []xlsx.Style) error {
	batch := min(1024, max(32, 500_000/len(b.Columns)))
	columns, first := make([][]float64, len(b.Columns)), 0
	return b.model.Each(b.ctx, func(r *plain.Run) error {
		for i, v := range b.Columns {
			columns[i] = append(columns[i], r.Values[v.Slot])
		}
		step := r.Step()
		if step >= plainlayout.FirstFilled && step < b.last && step-first+1 < batch {
			return nil
		}
		for i, v := range b.Columns {
			out.Put(xlsx.Region{Range: b.Cell(v.Slot, first).Span(step-first+1, 1), Style: styles[i], Formula: b.Formula(v.Slot, first), Numbers: columns[i]})
			columns[i] = columns[i][:0]
		}
		if first = step + 1; b.Progress != nil {
			b.Progress(first, b.last+1)
		}
		return out.Flush()
	})
}
