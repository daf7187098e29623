package model

import (
	"fmt"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Generation is the board at one time, with the flows that lead to the next.
// It never changes.
type Generation struct {
	setup    *sim.Setup
	time     int
	fields   map[int][]float64 // by slot
	measures []float64
}

func capture(r *sim.Run) (*Generation, error) {
	g := &Generation{setup: r.Setup, time: r.Time(), fields: map[int][]float64{}}
	for _, v := range r.Setup.Model.Fields() {
		field, err := r.Field(v.Slot)
		if err != nil {
			return nil, err
		}
		g.fields[v.Slot] = slices.Clone(field)
	}
	var err error
	if g.measures, err = r.Measures(); err != nil {
		return nil, err
	}
	return g, nil
}

// Time gives the generation's number. The start is 0.
func (g *Generation) Time() int { return g.time }

// Stock gives the cell's first stock: in Life, 1 for live and 0 for dead. A
// cell off the board has 0.
func (g *Generation) Stock(c Cell) float64 { return g.at(g.setup.Model.Of(system.Stock)[0], c) }

// Flow gives the net flow into the cell's first stock, which added to Stock
// gives the next generation's. A cell off the board has 0.
func (g *Generation) Flow(c Cell) float64 {
	stock, net := g.setup.Model.Of(system.Stock)[0], 0.0
	for _, flow := range g.setup.Model.Of(system.Flow) {
		net += flow.Into(stock) * g.at(flow, c)
	}
	return net
}

func (g *Generation) at(v *system.Var, c Cell) float64 {
	if !g.setup.Size.Contains(grid.Cell(c)) {
		return 0
	}
	return g.fields[v.Slot][g.setup.Size.Index(grid.Cell(c))]
}

// Value gives a cell's value of one of the model's Variables. Names ignore case.
func (g *Generation) Value(variable string, c Cell) (float64, error) {
	v, err := g.setup.Model.Field(variable)
	if err == nil {
		err = g.setup.Size.CheckCell(grid.Cell(c))
	}
	if err != nil {
		return 0, library.Terms.Error(err)
	}
	return g.at(v, c), nil
}

// Measure gives one of the model's Measures, such as "population".
func (g *Generation) Measure(name string) (float64, error) {
	m := g.setup.Model
	i := slices.Index(m.Of(system.Measure), m.Find(name, system.Measure))
	if i < 0 {
		return 0, fmt.Errorf("the model %s has no measure %q%s", m.Name, name, message.Choices(name, m.Names(system.Measure)))
	}
	return g.measures[i], nil
}

// Explain says in a plain sentence why the cell's flow is what it is.
func (g *Generation) Explain(c Cell) (string, error) {
	if err := g.setup.Size.CheckCell(grid.Cell(c)); err != nil {
		return "", library.Terms.Error(err)
	}
	return g.setup.EnvAt(g.time, grid.Cell(c), func(slot int) []float64 { return g.fields[slot] }).Say(), nil
}
