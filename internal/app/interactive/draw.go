package interactive

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
)

// Stroke is some cells of the start, by index, to be given one of
// BoardModel.Pens. If the first has that state already, they are emptied.
type Stroke struct {
	Cells []int `json:"cells"`
	Pen   int   `json:"pen"`
}

// area is a part of a board.
type area struct {
	corner grid.Cell
	size   grid.Size
}

// startArea gives the part that the start was laid on. It is the whole board, unless that has grown around it.
func startArea(s *sim.Setup) area { return area{s.Corner, cmp.Or(s.StartSize, s.Size)} }

// cell gives the board's cell at an index of the area.
func (a area) cell(index int) grid.Cell {
	c := a.size.Cell(index)
	return grid.Cell{Row: a.corner.Row + c.Row, Col: a.corner.Col + c.Col}
}

// inside counts a cell of the board from the area's corner.
func (a area) inside(c grid.Cell) grid.Cell {
	return grid.Cell{Row: c.Row - a.corner.Row, Col: c.Col - a.corner.Col}
}

// crop copies the values of an area from those of a whole board.
func crop[T int | float64](values []T, board grid.Size, a area) []T {
	part := make([]T, 0, a.size.Cells())
	for row := range a.size.Rows {
		first := board.Index(a.cell(row * a.size.Cols))
		part = append(part, values[first:first+a.size.Cols]...)
	}
	return part
}

func (b *boardModel) pens() []Look {
	looks := automaton.LooksOf(b.Model.Vars[b.Model.StartStock])
	if looks[0].AtLeast { // a stock without states is set to the top of its range
		full := looks[len(looks)-1].State
		full.Name = "full"
		return []Look{lookOf(full)}
	}
	var pens []Look
	for _, look := range looks[1:] {
		pens = append(pens, lookOf(look.State))
	}
	return pens
}

// Draw gives the loaded choices with their start changed by a stroke.
func (s *Session) Draw(_ context.Context, stroke Stroke) (Choices, error) {
	b, isBoard := s.shown.(*boardModel)
	if !isBoard {
		return Choices{}, errors.New("only a board can be drawn on")
	}
	start, err := startOf(b.Setup)
	if err != nil {
		return Choices{}, err
	}
	stock := b.Model.Vars[b.Model.StartStock]
	value, ok := stock.StateValue(max(stroke.Pen, 0) + 1)
	if !ok || len(stroke.Cells) == 0 || slices.Min(stroke.Cells) < 0 || slices.Max(stroke.Cells) >= len(start) {
		return Choices{}, errors.New("the board has changed; draw again")
	}
	if start[stroke.Cells[0]] == value {
		value, _ = stock.StateValue(0)
	}
	for _, i := range stroke.Cells {
		start[i] = value
	}
	return withStart(b.choices, b.Setup, start), nil
}

// startOf gives the values in the startArea of the stock that a start sets.
func startOf(s *sim.Setup) ([]float64, error) {
	run, err := s.Begin()
	if err != nil {
		return nil, err
	}
	return crop(run.Stock(s.Model.StartStock), s.Size, startArea(s)), nil
}

// withStart lists a start's cells in the choices of a setup, with the size and the edges that a pattern has settled.
func withStart(c Choices, s *sim.Setup, start []float64) Choices {
	size := startArea(s).size
	seeds := make([]automaton.Seed, len(start))
	for i, x := range start {
		seeds[i] = automaton.Seed{Cell: size.Cell(i), Value: x}
	}
	if size != s.Model.Size {
		c.Rows, c.Cols = size.Rows, size.Cols
	}
	if s.Edges != s.Model.Edges {
		c.Edges = string(s.Edges)
	}
	c = c.withoutStart()
	c.Cells = new(strings.Join(s.Model.SpellCells(seeds), ","))
	return c
}

func (c Choices) withoutStart() Choices {
	c.Cells, c.Random, c.Pattern, c.PatternFile = nil, nil, "", nil
	c.Live, c.Dead = "", ""
	return c
}
