package interactive

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/diagram"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/model"
)

const (
	// labeledCells is the largest board whose cells have room for a number.
	labeledCells  = 900
	equationWidth = 79
)

// BoardModel is what only a board model has.
type BoardModel struct {
	Rows  int    `json:"rows"`
	Cols  int    `json:"cols"`
	Edges string `json:"edges"`
	// Rule is what the constants amount to, in a model that takes Choices.Rule.
	Rule string `json:"rule,omitempty"`
	// Pens are the states that Draw can give a cell, after the empty one.
	Pens []Look `json:"pens"`
	// Flow says what the numbers on the board are.
	Flow string `json:"flow"`
}

// Board is a board, or a part of one, ready to draw.
type Board struct {
	// A cell's name is that of its row and then that of its column.
	Rows  []string `json:"rows"`
	Cols  []string `json:"cols"`
	Looks []Look   `json:"looks"`
	// Cells has each cell's index in Looks, row by row, as two bytes with the low one first.
	Cells []byte `json:"cells"`
	// Labels is empty, or has a number or nothing for each cell.
	Labels []string `json:"labels"`
	// Marked has the index of each cell that is picked, or wrong.
	Marked []int `json:"marked"`
}

// Look is how cells in one state are drawn.
type Look struct {
	Name   string `json:"name"`
	Color  string `json:"color"`
	Symbol string `json:"symbol"`
	Ink    string `json:"ink"` // the color of the symbol
}

func lookOf(s system.State) Look { return Look{s.Name, s.Color, s.Symbol, palette.On(s.Color)} }

// newBoard gives the cells of a size, from a corner on, the looks at these indexes.
func newBoard(corner grid.Cell, size grid.Size, looks automaton.Looks, indexes []int) *Board {
	b := &Board{Cells: make([]byte, 0, 2*len(indexes))}
	for row := range size.Rows {
		b.Rows = append(b.Rows, grid.RowName(corner.Row+row))
	}
	for col := range size.Cols {
		b.Cols = append(b.Cols, fmt.Sprint(corner.Col+col+1))
	}
	for _, look := range looks {
		b.Looks = append(b.Looks, lookOf(look.State))
	}
	for _, i := range indexes {
		b.Cells = binary.LittleEndian.AppendUint16(b.Cells, uint16(i))
	}
	return b
}

// boardModel keeps its run, so that the next generation costs one step.
type boardModel struct {
	*sim.Setup
	choices Choices
	diagram *diagram.Diagram
	run     *sim.Run
}

func (s *Session) loadBoard(m *model.Model, c Choices, d *Model) {
	b := &boardModel{Setup: library.Open(m).Board, choices: c}
	// Laying out a diagram takes longer than all the rest of an edit.
	if old, ok := s.shown.(*boardModel); ok && old.Model.Source == b.Model.Source {
		b.diagram = old.diagram
	} else {
		b.diagram = diagram.OfBoard(b.Model)
	}
	s.shown = b
	d.About, d.Last, d.Chance = b.Model.About, b.Generations, len(b.Model.Of(system.Draw)) > 0
	d.Board = &BoardModel{
		Rows: b.Size.Rows, Cols: b.Size.Cols, Edges: string(b.Edges), Pens: b.pens(),
		Flow: "net flow into " + b.Model.Of(system.Stock)[0].Name,
	}
	if b.Rule != nil {
		d.Board.Rule = b.Rule.String()
	}
	for _, v := range b.Model.Of(system.Constant, system.Table) {
		for i, value := range v.Values {
			constant := constantOf(v, v.Name, value)
			if v.Kind == system.Table {
				constant.Name, constant.Table = fmt.Sprintf("%s[%d]", v.Name, i), v.Name
			}
			if !v.Implied {
				d.Constants = append(d.Constants, constant)
			}
		}
	}
}

func (b *boardModel) runTo(ctx context.Context, generation int, host Host) (err error) {
	if b.run == nil || b.run.Time() > generation {
		b.run, err = b.Begin()
	}
	for err == nil && b.run.Time() < generation {
		host.Progress("generations", b.run.Time(), generation)
		err = cmp.Or(ctx.Err(), b.run.Step())
	}
	if err != nil {
		b.run = nil
	}
	return err
}

func (b *boardModel) frame(ctx context.Context, r FrameRequest, host Host) (Frame, error) {
	cell, err := grid.ParseCell(r.Pick)
	if err != nil || !b.Size.Contains(cell) {
		cell = grid.Cell{Row: min(1, b.Size.Rows-1), Col: min(3, b.Size.Cols-1)}
	}
	f := Frame{Step: min(max(r.Step, 0), b.Generations), Pick: cell.String()}
	if err := b.runTo(ctx, f.Step, host); err != nil {
		return f, err
	}
	looks := b.Model.Looks()
	indexes, err := b.run.Looks(looks, make([]int, 0, b.Size.Cells()))
	if err != nil {
		return f, err
	}
	f.Time, f.Board = float64(f.Step), newBoard(grid.Cell{}, b.Size, looks, indexes)
	f.Board.Marked = []int{b.Size.Index(cell)}
	if f.Board.Labels, err = b.flows(); err != nil {
		return f, err
	}
	values, err := b.diagram.AtCell(b.run, cell)
	if err != nil {
		return f, err
	}
	e, err := explain.Cell(b.run, cell)
	if err != nil {
		return f, err
	}
	f.Diagram, f.Explanation = b.diagram.Picture(values), explanationOf(e)
	return f, nil
}

// flows writes the net flow of the first stock, where it is whole and not 0.
func (b *boardModel) flows() ([]string, error) {
	stock := b.Model.Of(system.Stock)[0]
	if b.Size.Cells() > labeledCells || !stock.Whole {
		return nil, nil
	}
	flows := b.Model.Of(system.Flow)
	fields, err := b.run.Fields(flows)
	if err != nil {
		return nil, err
	}
	labels := make([]string, b.Size.Cells())
	for i := range labels {
		net := 0.0
		for _, flow := range flows {
			net += flow.Into(stock) * fields[flow.Slot][i]
		}
		if net != 0 {
			labels[i] = fmt.Sprintf("%+.3g", net)
		}
	}
	return labels, nil
}

func explanationOf(e *explain.Explanation) Explanation {
	out := Explanation{
		Heading: fmt.Sprintf("Cell %s, generation %d", e.Cell, e.Generation), Sentence: e.Sentence, Equations: e.Steps(equationWidth),
	}
	for _, v := range e.Variables {
		at := len(out.Formulas)
		if v == e.Flow {
			at = 0
		}
		out.Formulas = slices.Insert(out.Formulas, at, Formula{v.Name, v.Address, v.Formula})
	}
	return out
}

func (b *boardModel) charts(ctx context.Context, host Host) ([]Chart, error) {
	var c Chart
	var names []string
	var charted []int // of the measures
	for i, v := range b.Model.Of(system.Measure) {
		if n := len(charted); v.Charted && n < chart.MaxSeries {
			line := Line{Name: strings.ReplaceAll(v.Label, "_", " "), Color: slices.Concat(v.Colors, palette.Measures[n:])[0]}
			charted, c.Lines, names = append(charted, i), append(c.Lines, line), append(names, line.Name)
		}
	}
	if len(charted) == 0 {
		return nil, nil
	}
	var extent chart.Extent
	err := b.Each(ctx, func(r *sim.Run) error {
		if r.Time()%stride(b.Generations) != 0 && r.Time() != b.Generations {
			return nil
		}
		host.Progress("generations", r.Time(), b.Generations)
		measures, err := r.Measures()
		if err != nil {
			return err
		}
		for n, i := range charted {
			extent = reach(extent, measures[i])
			c.Lines[n].Points = append(c.Lines[n].Points, float64(r.Time()), measures[i])
		}
		return nil
	})
	c.Title = message.Capitalize(message.List(names, "and"))
	c.X, c.Y = timeAxis("generation", 0, float64(b.Generations)), valueAxis("", extent)
	return []Chart{c}, err
}
