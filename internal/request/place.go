package request

import (
	"fmt"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
)

// place puts the pattern on the board, which grows to hold it unless its size is fixed.
func (b *builder) place(stock *system.Var) ([]automaton.Seed, error) {
	p, old := b.pattern, b.setup.Size
	if _, ok := stock.StateValue(p.MaxState()); !ok {
		return nil, fmt.Errorf("%s has a cell in state %d, which the stock %s does not have; a rule such as B2/S/C%d has it",
			b.patternName(), p.MaxState(), stock.Name, p.MaxState()+1)
	}
	at := grid.Cell{Row: -1, Col: -1}
	if p.At != nil {
		at = *p.At
	}
	if b.At != "" {
		var err error
		if at, err = grid.ParseCell(b.At); err != nil {
			return nil, message.Errorf("%s: %w", message.At, err)
		}
		if at.Col >= limit.Side {
			return nil, message.Errorf("%s: %s is off the largest board, which has %s columns", message.At, at, message.Number(limit.Side))
		}
	}
	const margin = 2 // room for a pattern's first moves on a board that had to grow
	corner, size := b.fit(at, margin)
	if size.Check() != nil {
		corner, size = b.fit(at, 0)
	}
	if need := (grid.Size{Rows: corner.Row + p.Size.Rows, Cols: corner.Col + p.Size.Cols}); need.Rows > size.Rows || need.Cols > size.Cols {
		return nil, message.Errorf("%s does not fit: it needs %s and %s, and the board is fixed at %s; use larger %s and %s",
			b.patternName(), message.Count(need.Rows, "row"), message.Count(need.Cols, "column"), size, message.Rows, message.Cols)
	}
	if err := size.Check(); err != nil {
		return nil, fmt.Errorf("%s does not fit: %w", b.patternName(), err)
	}
	if size != old && b.setup.Edges != grid.Infinite {
		b.noteGrowth("the board grew from %s to %s to hold the pattern", old, size)
	}
	b.setup.Size, b.setup.Origin = size, centered(size)
	if p.Pos != nil {
		if own, ok := b.ownPlace(); ok && size == old && b.At == "" {
			corner = own
		} else if b.At == "" && b.setup.Edges != grid.Infinite && size == old && len(p.Cells) > 0 {
			b.note("the coordinates of %s lie off the board, whose middle is (0, 0), so the pattern is centered", b.patternName())
		}
		b.setup.Origin = grid.Cell{Row: p.Pos.Row - corner.Row, Col: p.Pos.Col - corner.Col}
	}
	seeds := make([]automaton.Seed, len(p.Cells))
	for i, c := range p.Cells {
		seeds[i].Cell = grid.Cell{Row: corner.Row + c.Row, Col: corner.Col + c.Col}
		seeds[i].Value, _ = stock.StateValue(c.State)
	}
	return seeds, nil
}

// centered gives Golly's coordinates of A1 on a bounded grid.
func centered(size grid.Size) grid.Cell { return grid.Cell{Row: -size.Rows / 2, Col: -size.Cols / 2} }

// ownPlace gives the corner at the file's coordinates, and reports whether the
// pattern lies on the board there.
func (b *builder) ownPlace() (grid.Cell, bool) {
	p, size := b.pattern, b.setup.Size
	corner := grid.Cell{Row: p.Pos.Row - centered(size).Row, Col: p.Pos.Col - centered(size).Col}
	far := grid.Cell{Row: corner.Row + p.Size.Rows - 1, Col: corner.Col + p.Size.Cols - 1}
	return corner, size.Contains(corner) && size.Contains(far)
}

// fit gives the corner of the live cells, and the board.
func (b *builder) fit(at grid.Cell, margin int) (corner grid.Cell, size grid.Size) {
	p, old := b.pattern, b.setup.Size
	bounded, infinite := p.Grid != nil, b.setup.Edges == grid.Infinite
	down := axis{board: old.Rows, cells: p.Size.Rows, frame: p.Frame.Rows, inside: p.Corner.Row, at: at.Row}
	across := axis{board: old.Cols, cells: p.Size.Cols, frame: p.Frame.Cols, inside: p.Corner.Col, at: at.Col}
	if !infinite {
		down.fixed, across.fixed = bounded || b.Rows != 0, bounded || b.Cols != 0
	}
	// A built-in pattern's box only asks for a larger board, so it is ignored
	// where the board cannot grow or has no edges.
	if b.builtinPattern && (infinite || down.fixed) {
		down.frame = 0
	}
	if b.builtinPattern && (infinite || across.fixed) {
		across.frame = 0
	}
	corner.Row, size.Rows = down.fit(margin)
	corner.Col, size.Cols = across.fit(margin)
	return corner, size
}

// axis is the placing of a pattern in one direction.
type axis struct {
	board, cells  int // the lengths of the board and of the live cells' box
	frame, inside int // the length of the file's own box, and where the cells start in it
	at            int // where the user wants the cells, or -1
	fixed         bool
}

// fit gives where the cells start, and the board's length. It centers as
// Golly does.
func (a axis) fit(margin int) (start, board int) {
	board = a.board
	switch {
	case a.fixed:
	case a.frame > board && a.frame > a.cells:
		board = a.frame
	case a.cells > board && a.at < 0:
		board = a.cells + 2*margin
	}
	switch {
	case a.at >= 0 && a.at+a.cells > board && !a.fixed:
		return a.at, a.at + a.cells + margin
	case a.at >= 0:
		return a.at, board
	case a.cells <= a.frame && a.frame <= board:
		return board/2 - a.frame/2 + a.inside, board
	}
	return max(0, board/2-a.cells/2), board
}
