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
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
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
	// Rows and Cols are those of the start, around which an infinite board grows.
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
	// These two last as long as the model's text. Making them takes longer than all the rest of a stroke.
	diagram *diagram.Diagram
	sliders []Constant

	run *sim.Run
	// charting is the run behind the chart.
	charting *sim.Run
	chart    Chart
	extent   chart.Extent
	failure  error
}

func (s *Session) loadBoard(ctx context.Context, m *model.Model, c Choices, d *Model) error {
	b := &boardModel{Setup: library.Open(m).Board, choices: c}
	if old, ok := s.shown.(*boardModel); ok && old.Model.Source == b.Model.Source {
		b.diagram, b.sliders = old.diagram, old.sliders
	} else {
		own, err := toml.ParseBoard(m.Name(), m.Source())
		if err != nil {
			return err
		}
		b.diagram = diagram.OfBoard(b.Model)
		b.sliders = boardSliders(ctx, sim.Setup{Model: own, Size: b.Size, Edges: b.Edges, Generations: b.Generations, Start: b.Start})
	}
	s.shown = b
	d.About, d.Constants, d.Last, d.Chance = b.Model.About, b.sliders, b.Generations, len(b.Model.Of(system.Draw)) > 0
	d.Seed = b.Seed
	size := startArea(b.Setup).size
	d.Board = &BoardModel{
		Rows: size.Rows, Cols: size.Cols, Edges: string(b.Edges), Pens: b.pens(),
		Flow: "net flow into " + b.Model.Of(system.Stock)[0].Name,
	}
	if b.Rule != nil {
		d.Board.Rule = b.Rule.String()
	}
	return nil
}

func (b *boardModel) runTo(ctx context.Context, generation int, host Host) (err error) {
	if b.run == nil || b.run.Time() > generation {
		b.run, err = b.Begin()
	}
	for err == nil && b.run.Time() < generation {
		err = cmp.Or(ctx.Err(), b.run.Step())
		if host.TimeUp() {
			break
		}
	}
	if err != nil {
		b.run = nil
	}
	return err
}

func (b *boardModel) frame(ctx context.Context, r FrameRequest, host Host) (Frame, error) {
	shown := area{size: b.Size}
	if r.Drawing {
		shown = startArea(b.Setup)
	}
	cell, err := grid.ParseCell(r.Pick)
	switch {
	case r.Pen != nil && *r.Pen >= 0 && *r.Pen < shown.size.Cells():
		cell = shown.cell(*r.Pen)
	case err != nil || !shown.size.Contains(shown.inside(cell)):
		cell = shown.cell(shown.size.Index(grid.Cell{Row: min(1, shown.size.Rows-1), Col: min(3, shown.size.Cols-1)}))
	}
	generation := r.step(0, 1, b.Generations)
	if err := b.runTo(ctx, generation, host); err != nil {
		return Frame{}, err
	}
	f := Frame{Step: b.run.Time(), Time: float64(b.run.Time()), Paused: b.run.Time() < generation, Pick: cell.String()}
	looks := b.Model.Looks()
	indexes, err := b.run.Looks(looks, make([]int, 0, b.Size.Cells()))
	if err != nil {
		return f, err
	}
	f.Board = newBoard(shown.corner, shown.size, looks, crop(indexes, b.Size, shown))
	f.Board.Marked = []int{shown.size.Index(shown.inside(cell))}
	if f.Board.Labels, err = b.flows(shown); err != nil {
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
func (b *boardModel) flows(shown area) ([]string, error) {
	stock := b.Model.Of(system.Stock)[0]
	if shown.size.Cells() > labeledCells || !stock.Whole {
		return nil, nil
	}
	flows := b.Model.Of(system.Flow)
	fields, err := b.run.Fields(flows)
	if err != nil {
		return nil, err
	}
	labels := make([]string, shown.size.Cells())
	for i := range labels {
		net := 0.0
		for _, flow := range flows {
			net += flow.Into(stock) * fields[flow.Slot][b.Size.Index(shown.cell(i))]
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

func (b *boardModel) charts(ctx context.Context, _ string, host Host) Charts {
	var charted []int // of the measures
	var names []string
	for i, v := range b.Model.Of(system.Measure) {
		if n := len(charted); v.Charted && n < chart.MaxSeries {
			charted, names = append(charted, i), append(names, strings.ReplaceAll(v.Label, "_", " "))
			if n == len(b.chart.Lines) {
				b.chart.Lines = append(b.chart.Lines, Line{Name: names[n], Color: slices.Concat(v.Colors, palette.Measures[n:])[0]})
			}
		}
	}
	if len(charted) == 0 {
		return Charts{}
	}
	unfinished := func() bool { return b.failure == nil && (b.charting == nil || b.charting.Time() < b.Generations) }
	for unfinished() {
		b.failure = cmp.Or(ctx.Err(), b.chartNext(charted))
		if host.TimeUp() {
			break
		}
	}
	result := Charts{Paused: unfinished(), Failure: host.failure(b.failure)}
	if b.charting != nil {
		b.chart.Title = message.Capitalize(message.List(names, "and"))
		b.chart.X, b.chart.Y = timeAxis("generation", 0, float64(b.Generations)), valueAxis("", b.extent)
		result.Charts, result.Done = []Chart{b.chart}, b.charting.Time()
	}
	return result
}

// chartNext adds a generation to the lines of some measures.
func (b *boardModel) chartNext(charted []int) (err error) {
	if b.charting == nil {
		b.charting, err = b.Begin()
	} else {
		err = b.charting.Step()
	}
	if err != nil {
		return err
	}
	time := b.charting.Time()
	if time%stride(b.Generations) != 0 && time != b.Generations {
		return nil
	}
	measures, err := b.charting.Measures()
	if err != nil {
		return err
	}
	for n, i := range charted {
		b.extent = reach(b.extent, measures[i])
		b.chart.Lines[n].Points = append(b.chart.Lines[n].Points, float64(time), measures[i])
	}
	return nil
}
