package boardbook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/system/noise"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// setupSheet is the Setup sheet while it is laid out.
type setupSheet struct {
	*book
	*xlsx.Sheet
	square float64 // the width of the columns from C on
	right  int     // the last column that anything shows in
	checks []parts.Check
}

// writeSetup lays out the inputs. It gives the address of a cell that names
// the first wrong entry, and is otherwise empty.
func (b *book) writeSetup(sheet *xlsx.Sheet) string {
	s := &setupSheet{book: b, Sheet: sheet, square: b.squareWidth(b.model.Of(system.Stock)...)}
	parts.Title(sheet, layout.Setup, "Change any yellow cell, and the whole workbook follows.")
	s.RowHeight(max(b.squareHeight(), 16))

	wrap := &system.Var{Name: layout.WrapName, Max: 1, Whole: true, Values: []float64{b.start.EnvAt(b.picked).Slot(automaton.Wrap)},
		About: "0: cells beyond the edge count as 0;  1: opposite edges are joined"}
	inputs := append(b.Constants(), wrap)
	if b.Draws() {
		seed := &system.Var{Name: layout.SeedName, Max: noise.P - 1, Whole: true, Values: []float64{float64(b.setup.Seed)},
			About: "another number gives other random draws"}
		if b.model.Streams == 0 { // it serves the random start alone
			seed.About, seed.Implied = "another number draws another starting board", true
		}
		inputs = append(inputs, seed)
	}
	nameWidth := 14.0
	for i, v := range inputs {
		name, cell := v.Name, b.Input(i)
		if v.Kind == system.Constant {
			name = b.Name(v.Slot)
		}
		about := v.About
		if v.Implied && !b.liveStart(b.Starts()[0]) { // as on the infinite plane, where the board has grown around it
			about = "this drew the starting board, which no longer follows it"
		}
		if name != v.Name {
			about = strings.TrimSpace(about + " (" + name + " in formulas)")
		}
		s.Text(cell.Add(0, -1), theme.Strong, v.Name)
		s.caption(at(cell.Row, layout.SetupGridCol), theme.Body, about)
		s.Height(cell.Row, xlsx.DefaultHeight)
		s.input(name, v, xlsx.Region{Range: cell.Span(1, 1), Style: theme.Input, Numbers: v.Values})
		nameWidth = max(nameWidth, 1.05*parts.TextWidth(v.Name)+1)
	}
	s.Width(1, float64(int(nameWidth)))
	s.Width(2, 10)
	for i, v := range b.model.Of(system.Table) {
		s.table(v, b.TableRow(i).Span(1, len(v.Values)))
	}
	for _, stock := range b.Starts() {
		s.startBoard(stock)
	}
	bottom := s.ruleTables()
	for _, c := range b.model.Checks {
		condition := expr.Condition(c.Require, func(n *expr.Node) string { return b.Uniform(n.Slot) })
		s.checks = append(s.checks, parts.Check{Wrong: "IF(" + condition + ",0,1)", Message: message.Capitalize(strings.TrimSuffix(c.Say, ".")) + "."})
	}
	problem := s.status()
	s.Freeze(3, 0, b.Input(0))
	s.print(bottom, nameWidth+10)
	return on(layout.Setup, problem.Abs())
}

// print keeps each starting board on one page if it can. left is the width of columns A and B.
func (s *setupSheet) print(bottom int, left float64) {
	rowHeight := max(s.squareHeight(), 16)
	const taller = 3 // the rows that the title and the inputs are taller by, in all
	page := s.fitPage(at(1, 1).To(at(bottom, s.right)), xlsx.Points(left+s.square*float64(s.right-2)), rowHeight*float64(bottom+taller))
	var pieces []piece
	for i, stock := range s.Starts() {
		board := s.Start(stock.Slot)
		rows := board.Rows + 3
		if i == 0 {
			rows = board.Last().Row + taller
		}
		pieces = append(pieces, piece{board.At.Row - 2, rowHeight * float64(rows)})
	}
	_, height := room(page)
	page.RowBreaks = pageBreaks(pieces, height)
	s.Print(page)
}

// caption writes a text that runs on over the empty cells to its right.
func (s *setupSheet) caption(cell xlsx.Ref, style xlsx.Style, text string) {
	s.Text(cell, style, text)
	s.right = max(s.right, cell.Col+columnsFor(text, s.square))
}

func (s *setupSheet) table(v *system.Var, row xlsx.Range) {
	s.Text(at(row.At.Row, 1), theme.Strong, v.Name)
	s.caption(row.At.Add(-2, 0), theme.Body, cmp.Or(v.About, "a table of constants"))
	s.Put(xlsx.Region{Range: row.At.Add(-1, 0).Span(1, row.Cols), Style: s.label(), Value: func(_, col int) xlsx.Value { return xlsx.Int(col) }})
	style := s.sized(theme.Input)
	style.Shrink = !v.Whole || v.Max > 99 || v.Min < -9
	s.input(s.Layout.Name(v.Slot), v, xlsx.Region{Range: row, Style: style, Numbers: v.Values})
	if v.Whole && v.Min == 0 && v.Max == 1 {
		s.Highlight(row, xlsx.Highlight{When: row.At.String() + "=1", Fill: palette.Blue, Color: palette.Paper, Bold: true})
	}
}

func (s *setupSheet) startBoard(stock *system.Var) {
	board, look := s.Start(stock.Slot), s.book.square(stock)
	cells := xlsx.Region{Range: board, Style: theme.Input, Numbers: s.first[stock.Slot]}
	cells.Style.Size, cells.Style.Format, cells.Style.Shrink = look.Size, look.Format, look.Shrink
	name, hints := "Starting board", []string{"Type " + stock.Allowed() + "."}
	if len(s.Starts()) > 1 {
		name = namedHeading(stock) + " at the start"
	}
	if s.liveStart(stock) {
		cells.Formula = s.StartFormula(stock)
		hints = []string{"Formulas fill this board.", "To fix a cell, type " + stock.Allowed() + " over it."}
		if share := s.randomShare(); share != nil && stock.Slot == s.model.StartStock {
			hints = append(hints, "For a board all your own, set "+share.Name+" to 0 first.")
		}
	}
	s.caption(board.At.Add(-2, -1), theme.Heading, name)
	s.putLabels(s.Sheet, board)
	s.input(s.Layout.Name(stock.Slot), stock, cells)
	s.Highlight(board, s.highlights(stock, board.At)...)
	s.hint(board, strings.Join(hints, " "))
}

// randomShare gives the constant of a random start, or nil.
func (b *book) randomShare() *system.Var {
	constants := b.Constants()
	if last := len(constants) - 1; last >= 0 && constants[last].Implied {
		return constants[last]
	}
	return nil
}

// liveStart reports whether a stock's starting board follows from other inputs.
func (b *book) liveStart(stock *system.Var) bool {
	isInput := func(slot int) bool { return b.model.Vars[slot].Kind != system.Builtin || slot == automaton.Wrap }
	return slices.ContainsFunc(system.Reads(stock.Eq), isInput) && b.setup.Start[stock.Slot] == nil
}

// hint writes a few short lines in the margin beside a board.
func (s *setupSheet) hint(board xlsx.Range, text string) {
	lines := message.Wrap(text, 27)
	top := board.At.Row - min(2, max(0, len(lines)-board.Rows)) // higher beside a short board
	for i, line := range lines[:min(len(lines), board.Rows+3)] {
		s.Text(at(top+i, 1), theme.Note, line)
	}
}
