package boardbook

import (
	"math"
	"slices"
	"strconv"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// writeModel lays out the Model sheet: every generation, one under another.
func (b *book) writeModel(s *xlsx.Sheet) {
	about := "Next stock = stock + flow. Click any cell to read its formula."
	if len(b.model.Of(system.Flow)) > 1 {
		about = "Next stock = stock + inflows - outflows. Click any cell to read its formula."
	}
	if slices.ContainsFunc(b.Blocks, func(block layout.Block) bool { return block.Ring }) {
		about += " The gray ring lies beyond the edge (see WRAP)."
	}
	parts.Title(s, layout.Model, about)
	s.RowHeight(b.squareHeight())
	for _, block := range b.Blocks {
		b.highlightBlock(s, block)
	}
	blocks := b.sizeModel(s)
	b.openModel(s, blocks)
	b.printModel(s, blocks, xlsx.Points(parts.TextWidth(about)))

	fields := b.model.Fields()
	readsRow := b.model.Needs(fields...)[automaton.Row]
	s.Stream(b.Last(b.last), func(out *xlsx.Stream) error {
		return b.setup.Each(b.ctx, func(r *sim.Run) error {
			values, err := r.Fields(fields)
			if err != nil {
				return err
			}
			b.putGeneration(&out.Cells, r.Time(), values)
			if readsRow {
				out.Put(xlsx.Region{Range: b.RowNumbers(r.Time()), Style: b.ring(), Value: func(row, _ int) xlsx.Value { return xlsx.Int(row + 1) }})
			}
			if b.Progress != nil {
				b.Progress(r.Time()+1, b.last+1)
			}
			return out.Flush()
		})
	})
}

func (b *book) modelHeading(block layout.Block, generation int) string {
	if block.Slot == b.Blocks[0].Slot {
		return "Generation " + strconv.Itoa(generation) + ": " + namedHeading(block.Var)
	}
	return boardHeading(block.Var, generation)
}

func (b *book) putGeneration(out *xlsx.Cells, g int, values [][]float64) {
	out.Set(b.Time(g), theme.Label, xlsx.Int(g))
	for _, block := range b.Blocks {
		board := b.Board(block.Slot, g)
		out.Text(at(b.Time(g).Row, block.LabelCol), theme.Heading, b.modelHeading(block, g))
		out.Put(b.rowLetters(b.RowLetters(block.Slot, g)))
		out.Put(b.columnNumbers(b.ColumnNumbers(block.Slot, g)))
		out.Put(xlsx.Region{Range: board, Style: b.square(block.Var), Formula: b.Formula(block.Var, g), Numbers: values[block.Slot]})
		if block.Ring {
			b.putRing(out, block.Var, board, values[block.Slot])
		}
	}
}

func (b *book) ring() xlsx.Style {
	style := theme.Ring
	style.Size = 9
	return b.sized(style)
}

// putRing writes the four sides and four corners around a board.
func (b *book) putRing(out *xlsx.Cells, v *system.Var, board xlsx.Range, values []float64) {
	style := b.ring()
	style.Format, style.Shrink = b.numberFormat(v), b.square(v).Shrink
	// For an offset of -1, 0 or 1 along a side of some length: where the
	// ring's cells start, how many there are, and where those they show start.
	along := func(offset, length int) (first, count, opposite int) {
		switch offset {
		case -1:
			return -1, 1, length - 1
		case 1:
			return length, 1, 0
		}
		return 0, length, 0
	}
	for _, side := range grid.Moore {
		row, rows, fromRow := along(side.Rows, b.size.Rows)
		col, cols, fromCol := along(side.Cols, b.size.Cols)
		out.Put(xlsx.Region{
			Range: board.At.Add(row, col).Span(rows, cols), Style: style, Formula: layout.RingFormula(board.At.Add(fromRow, fromCol)),
			Value: func(r, c int) xlsx.Value {
				if !b.setup.Wraps() {
					return xlsx.Int(0)
				}
				return xlsx.Number(values[b.size.Index(grid.Cell{Row: fromRow + r, Col: fromCol + c})])
			},
		})
	}
}

// highlightBlock colors a block's boards, and the filled cells of its rings.
func (b *book) highlightBlock(s *xlsx.Sheet, block layout.Block) {
	// A long list of ranges is slow to open, so a long run gets one range, whose
	// rules tell the boards from what lies between them by their row letters.
	const mostListed = 500
	all := b.Column(block.Slot, b.last)
	rules := b.highlights(block.Var, all.At)
	ring := []xlsx.Range{all.At.Add(-1, -1).Span(all.Rows+2, 1), all.At.Add(-1, all.Cols).Span(all.Rows+2, 1)}
	if b.last > mostListed {
		for i, rule := range rules {
			rules[i].When = "AND(" + at(all.At.Row, block.LabelCol).FixCol() + `<>"",ISNUMBER(` + all.At.String() + ")," + rule.When + ")"
		}
		s.Highlight(all, rules...)
	} else {
		var boards []xlsx.Range
		for g := range b.last + 1 {
			board := b.Board(block.Slot, g)
			boards = append(boards, board)
			ring = append(ring, board.At.Add(-1, 0).Span(1, board.Cols), board.At.Add(board.Rows, 0).Span(1, board.Cols))
		}
		s.HighlightAll(boards, rules...)
	}
	if block.Ring && block.Whole {
		s.HighlightAll(ring, xlsx.Highlight{When: ring[0].At.String() + ">0", Fill: palette.Line, Color: palette.Ink})
	}
}

// sizeModel sets the column widths, and gives each block with what lies to its left.
func (b *book) sizeModel(s *xlsx.Sheet) []piece {
	margin := float64(max(len(strconv.Itoa(b.last)), len(strconv.Itoa(b.size.Rows))) + 2)
	s.Width(1, margin)
	var blocks []piece
	for _, block := range b.Blocks {
		square := b.squareWidth(block.Var)
		s.Columns(xlsx.Columns{From: block.LabelCol + 1, To: block.LastCol, Width: square})
		width := b.squareWidth() + square*float64(block.LastCol-block.LabelCol)
		// The gap grows until the heading of a narrow board has room.
		gap := min(250, max(2, float64(int(1.05*parts.TextWidth(b.modelHeading(block, b.last))-width+2))))
		s.Width(block.LastCol+1, gap)
		blocks, margin = append(blocks, piece{block.LabelCol, xlsx.Points(margin + width + gap)}), 0
	}
	return blocks
}

// openModel selects the picked cell's flow, whose formula is the model's rule,
// and scrolls to its board if that is beyond the screen.
func (b *book) openModel(s *xlsx.Sheet, blocks []piece) {
	flow, firstCol, left := b.Block(b.mainField().Slot), 2, 0.0
	for _, block := range blocks {
		if block.first < flow.LabelCol {
			left += block.size
		}
	}
	if left+xlsx.Points(b.squareWidth(flow.Var)*float64(b.picked.Col+3)) > xlsx.Points(screenWidth) {
		firstCol = flow.LabelCol
	}
	s.FreezeAndScroll(layout.TitleRows-1, 1, firstCol, b.Cell(flow.Slot, 0, b.picked))
}

// printModel keeps each generation on one page. When one is too wide even at
// the smallest scale, pages break between its boards.
func (b *book) printModel(s *xlsx.Sheet, blocks []piece, titleWidth float64) {
	total := 0.0
	for _, block := range blocks {
		total += block.size
	}
	const titleHeight = 62
	height := float64(b.Pitch()) * b.squareHeight()
	page := xlsx.Page{Area: at(1, 1).To(b.Last(b.last)), Landscape: true, Across: true, Scale: b.scaleToFit(max(total, titleWidth), height+titleHeight)}
	if _, tallest := room(page); height+titleHeight > tallest { // upright, a page may still hold a board whole
		page.Landscape = false
	}
	perPage := func() int {
		_, tallest := room(page)
		return max(1, int((tallest-titleHeight)/height))
	}
	// A little smaller is worth it if another generation then fits.
	smaller := xlsx.ScaleToFit(0, float64(perPage()+1)*height+titleHeight)
	if smaller*10 >= page.Scale*7 && smaller >= b.leastScale() {
		page.Scale = min(page.Scale, smaller)
	}
	for g := perPage(); g <= b.last && len(page.RowBreaks) < xlsx.MaxPageBreaks; g += perPage() {
		page.RowBreaks = append(page.RowBreaks, b.Time(g).Row)
	}
	if total < titleWidth { // the title runs on past the boards
		page.Area.Cols += 1 + int(math.Ceil((titleWidth-total)/xlsx.Points(b.squareWidth())))
	} else {
		page.Area.Cols++ // the last heading may run into the gap
	}
	width, _ := room(page)
	page.ColBreaks, page.Centered = pageBreaks(blocks, width), total <= width
	s.Print(page)
}

// modelRange spells a field's board in one generation for other sheets.
func (b *book) modelRange(slot, generation int) string {
	return on(layout.Model, b.Board(slot, generation).String())
}
