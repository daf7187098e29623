package boardbook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// viewer is the Viewer sheet: one generation, and one cell's step in it.
type viewer struct {
	*book
	plan
	workings
	values    map[int]float64      // of the picked cell, by slot
	next      map[int][]float64    // the stocks of generation 1, by slot
	sentences [][][]automaton.Part // by sentence and line
	said      []parts.Text         // the picked cell's sentence by line, for other sheets
}

func newViewer(b *book) (*viewer, error) {
	values, err := explain.Values(b.start, b.picked)
	if err != nil {
		return nil, err
	}
	v := &viewer{book: b, values: values}
	if v.next, err = b.nextStocks(); err != nil {
		return nil, err
	}
	lines := 1
	for _, s := range b.model.Sentences {
		wrapped := explain.Wrap(b.model, s.Parts, screenWidth-15)
		v.sentences, lines = append(v.sentences, wrapped), max(lines, len(wrapped))
	}
	v.makePlan(lines)
	v.columnsOver(1, screenWidth-viewWidth)                       // the charts may be wider than the boards
	v.workings = newWorkings(b.model, at(v.top, len(v.widths)+3)) // LibreOffice prints a hidden column next to the print area
	return v, nil
}

func (v *viewer) write(s *xlsx.Sheet, problem string, summary *summary) {
	for from, col := 1, 1; col <= len(v.widths); col++ {
		if col == len(v.widths) || v.widths[col] != v.widths[col-1] {
			s.Columns(xlsx.Columns{From: from, To: col, Width: v.widths[col-1]})
			from = col + 1
		}
	}
	s.RowHeight(viewHeight)
	v.writeTitle(s)
	if summary.border != nil {
		s.Formula(at(2, 1), warning, summary.borderWarning(), xlsx.Text(""))
	} else {
		gapRow(s, 2)
	}
	gapRow(s, v.top-1)
	v.writeTexts(s)
	v.writeEntries(s)
	v.writeSentence(s, problem)
	v.writeWorkings(s, problem)
	for _, board := range v.boards {
		v.writeBoard(s, board)
	}
	v.writeEquations(s)
	bottom := v.writeKey(s)
	if gap := v.equations.At.Row - 1; v.equationsAreBelow() && gap > bottom {
		gapRow(s, gap)
	}
	if counted := explain.Counted(v.model); counted != nil {
		bottom = v.writeNeighborhood(s, at(max(bottom+2, v.equations.At.Row), 1), counted)
	}
	bottom = max(bottom, v.boards[0].cells.Last().Row, v.writeCharts(s, summary))

	frozenCols := 0
	if v.across(1, len(v.widths)-1) > screenWidth { // the entries stay beside boards that are scrolled to
		frozenCols = viewerLeft - 1
	}
	s.Freeze(v.top-2, frozenCols, generationCell)
	v.print(s, bottom)
}

func gapRow(s *xlsx.Sheet, row int) {
	s.Text(at(row, 1), theme.Body, "")
	s.Height(row, gapHeight)
}

// writeTitle puts the title and the instructions in one row, since height is scarce.
func (v *viewer) writeTitle(s *xlsx.Sheet) {
	s.Text(at(1, 1), theme.Title, v.model.Title)
	s.Height(1, titleHeight)
	hint := fmt.Sprintf("Pick a generation and a cell in the yellow boxes. %s is row %s, column %d. The start and the rules are on Setup.",
		v.picked, grid.RowName(v.picked.Row), v.picked.Col+1)
	if slices.ContainsFunc(v.boards, func(b viewBoard) bool { return v.across(1, b.cells.At.Col) > screenWidth }) {
		hint += " More boards lie to the right."
	}
	title := min(1.5*parts.TextWidth(v.model.Title), screenWidth/2)
	s.Text(at(1, max(viewerLeft, 1+v.columnsOver(1, title))), theme.Subtitle, hint)
}

// print breaks pages between the boards that lie beyond the screen.
func (v *viewer) print(s *xlsx.Sheet, bottom int) {
	page := v.fitPage(at(1, 1).To(at(bottom, len(v.widths))), xlsx.Points(v.across(1, len(v.widths))), v.heightTo(bottom))
	pieces := []piece{{first: 1}}
	for _, board := range v.boards {
		if label := board.cells.At.Col - 1; label > max(viewerLeft, pieces[len(pieces)-1].first) {
			pieces = append(pieces, piece{first: label})
		}
	}
	end := len(v.widths) + 1
	for i, p := range slices.Backward(pieces) {
		pieces[i].size, end = xlsx.Points(v.across(p.first, end-p.first)), p.first
	}
	width, _ := room(page)
	page.ColBreaks = pageBreaks(pieces, width)
	s.Print(page)
}

func (v *viewer) writeEntries(s *xlsx.Sheet) {
	input := theme.Input
	input.Bold = true
	s.Text(at(generationCell.Row, 1), theme.Strong, "Generation")
	s.Set(generationCell, input, xlsx.Int(0))
	s.Name(layout.GenerationName, generationCell.Span(1, 1))
	s.Validate(generationCell.Span(1, 1), xlsx.Validation{Type: "list", From: layout.GenerationList,
		Title: "Generation", Message: fmt.Sprintf("Type a whole generation from 0 to %d.", v.last)})

	s.Text(at(cellCell.Row, 1), theme.Strong, "Cell")
	input.Format = "@" // or a spreadsheet would make a date of MAR1
	s.Text(cellCell, input, v.picked.String())
	s.Name(layout.CellName, cellCell.Span(1, 1))
	rule := xlsx.Validation{Type: "textLength", From: "2", To: "8", Title: "Cell", Message: "Type a cell of the board, which has " + v.size.Span() + "."}
	if v.hasTable() {
		rule.Type, rule.From, rule.To = "list", layout.CellList, ""
	}
	s.Validate(cellCell.Span(1, 1), rule)
	s.Height(generationCell.Row, entryHeight)
	s.Height(cellCell.Row, entryHeight)
}

// writeSentence writes why the cell's flow is what it is, and the link to its formula.
func (v *viewer) writeSentence(s *xlsx.Sheet, problem string) {
	first, chosen := at(generationCell.Row, viewerLeft), v.start.EnvAt(v.picked).Sentence()
	lines := v.top - 2 - first.Row
	for line := range lines {
		choices, value, otherwise := make([]string, len(v.sentences)), "", `""`
		for i, sentence := range v.sentences {
			var t parts.Text
			if line < len(sentence) {
				t = v.fill(sentence[line])
			}
			if choices[i] = t.Operand(); i == chosen {
				value = t.Value
			}
		}
		if line == 0 {
			otherwise = v.entryError(problem)
		}
		if limit.CheckFormula(strings.Join(choices, ",")+otherwise+strings.Repeat(" ", 50)) != nil { // too long for one cell
			for i := range choices {
				shown := ""
				if i == chosen {
					shown = value
				}
				choices[i] = v.addWorking(s, fmt.Sprintf(`IF(%s=%d,%s,"")`, v.sentence.Abs(), i+1, choices[i]), xlsx.Text(shown)).Abs()
			}
		}
		s.Formula(first.Add(line, 0), theme.Strong,
			fmt.Sprintf("IF(%s=1,CHOOSE(%s,%s),%s)", v.valid.Abs(), v.sentence.Abs(), strings.Join(choices, ","), otherwise), xlsx.Text(value))
		v.said = append(v.said, parts.LiveText(onViewer(first.Add(line, 0))+`&""`, value))
	}
	s.Highlight(first.Span(1, 1), xlsx.Highlight{When: v.valid.Abs() + "=0", Color: palette.Red})

	target, what := v.mainField(), "flow"
	if target.Kind == system.Stock {
		what = "stock"
	} else if len(v.model.Of(system.Flow)) > 1 {
		what = "flow (" + target.Name + ")"
	}
	corner := on(layout.Model, v.Board(target.Slot, 0).At.Abs())
	address := parts.Live(fmt.Sprintf("ADDRESS(ROW(%[1]s)+%s+%s-1,COLUMN(%[1]s)+%[4]s-1,4)", corner, v.skipRows.Abs(), v.row.Abs(), v.col.Abs()),
		v.Cell(target.Slot, 0, v.picked).String())
	label := parts.Words("Go to the formula of ").Then(parts.Live(v.name.Abs(), v.picked.String()), parts.Words("'s "+what+": "+layout.Model+"!"), address)
	s.Formula(first.Add(lines, 0), theme.Link,
		v.ifValid("HYPERLINK("+parts.Words("#"+layout.Model+"!").Then(address).Operand()+","+label.Operand()+")"), xlsx.Text(label.Value))
}

// writeNeighborhood gives its last row.
func (v *viewer) writeNeighborhood(s *xlsx.Sheet, corner xlsx.Ref, counted *system.Var) int {
	slot, _ := v.model.Stencil(counted)
	source, first := v.model.Vars[slot], corner.Add(2, 1)
	s.Text(corner, theme.Heading, "Neighborhood")
	// With its ring, the block starts one row up and one column left.
	all := v.Column(slot, v.last)
	all = all.At.Add(-1, -1).Span(all.Rows+2, all.Cols+2)
	plus := [...]string{"", "+1", "+2"}
	for i, values := range explain.Around(v.start, counted, v.picked) {
		var letter, number xlsx.Value
		if row := v.picked.Row + i - 1; row >= 0 && row < v.size.Rows {
			letter = xlsx.Text(grid.RowName(row))
		}
		if col := v.picked.Col + i; col > 0 && col <= v.size.Cols {
			number = xlsx.Int(col)
		}
		letters := at(all.At.Row, v.Block(slot).LabelCol).Span(v.size.Rows+2, 1)
		s.Formula(first.Add(i, -1), v.label(), v.ifValid("INDEX("+on(layout.Model, letters.Abs())+","+v.row.Abs()+plus[i]+`)&""`), letter)
		col := v.col.Abs() + [...]string{"-1", "", "+1"}[i]
		s.Formula(first.Add(-1, i), v.label(), v.ifValid(fmt.Sprintf(`IF(AND(%s>0,%[1]s<=%s),%[1]s,"")`, col, v.Uniform(automaton.Columns))), number)
		for j, value := range values {
			if value != nil {
				s.Formula(first.Add(i, j), v.thinSquare(source), v.ifValid(fmt.Sprintf("INDEX(%s,%s+%s,%s)",
					on(layout.Model, all.Abs()), v.skipRows.Abs(), v.row.Abs()+plus[i], v.col.Abs()+plus[j])), xlsx.Number(*value))
			}
		}
	}
	v.highlightPicked(s, first.Span(3, 3), v.highlights(source, first))

	last := corner.Add(4, 0)
	note := func(text string) {
		last.Row++
		s.Text(last, theme.Note, text)
	}
	if source.Kind != system.Stock || len(v.model.Of(system.Stock)) > 1 {
		note("This shows " + source.Name + ".")
	}
	if reach := explain.Reach(v.model); max(reach.Rows, reach.Cols) > 1 {
		note("Farther cells count too.")
	}
	return last.Row
}
