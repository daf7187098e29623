package diagram

import (
	"fmt"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/system"
)

// OfBoard draws one cell's step: its stocks and flows, and all that they read.
func OfBoard(m *automaton.Model) *Diagram {
	needs := m.Needs(m.Of(system.Flow)...)
	fields := slices.DeleteFunc(m.Fields(), func(v *system.Var) bool { return v.Kind != system.Stock && !needs[v.Slot] })
	return fitted(&budget{layoutWork}, func() *Diagram { return cellSymbols(m, fields) })
}

func cellSymbols(m *automaton.Model, fields []*system.Var) *Diagram {
	d, symbols := &Diagram{}, map[int]*Symbol{}
	signs := newSigns(func(slot int) (*expr.Node, bool) {
		v := m.Vars[slot]
		if v.Kind == system.Auxiliary || v.Kind == system.Flow {
			return v.Eq, false
		}
		return nil, v.Min < 0 && v.Kind != system.Builtin && v.Kind != system.Draw
	})
	onlyStock := len(m.Of(system.Stock)) == 1
	inCell := func(v *system.Var, offset grid.Offset, ghost bool) Symbol {
		s := symbolOf(v)
		s.OfCell, s.Offset, s.Ghost = true, offset, ghost
		if onlyStock && v.Kind == system.Stock {
			s.label = []string{""}
		}
		return s
	}
	isRead := map[int]bool{} // other than from another cell
	for _, v := range fields {
		if source, _ := m.Stencil(v); source == system.None && v.Eq != nil {
			for _, slot := range system.Reads(v.Eq) {
				isRead[slot] = true
			}
		}
	}
	fields = slices.DeleteFunc(slices.Clone(fields), func(v *system.Var) bool { return isOneCell(m, v) && !isRead[v.Slot] })
	for _, v := range fields {
		s := symbolOf(v)
		switch source, offsets := stencil(m, v); {
		case v.Kind == system.Stock:
			s = inCell(v, grid.Offset{}, false)
		case isOneCell(m, v):
			s = inCell(m.Vars[source], offsets[0], true)
		case v.Kind == system.Flow:
			s.TwoWay = signs.of(v.Slot)
			s.Signed = s.TwoWay
		}
		symbols[v.Slot] = d.Add(s)
	}
	for _, v := range fields {
		s := symbols[v.Slot]
		if v.Kind == system.Flow {
			s.From, s.To = symbols[v.From], symbols[v.To]
		}
		if source, offsets := stencil(m, v); source != system.None && !s.Ghost {
			if v.Kind == system.Flow && len(offsets) > 1 { // a valve on a pipe has no room around it for the neighbors
				flow := s
				s = d.Add(Symbol{Kind: Auxiliary, Name: v.Eq.String(), Slot: v.Slot, Short: flow.Short})
				d.Connect(s, flow, false)
			}
			for _, offset := range offsets {
				d.AddNeighbor(s, inCell(m.Vars[source], offset, true))
			}
		} else if v.Kind != system.Stock && v.Eq != nil && !s.Ghost {
			for _, slot := range system.Reads(v.Eq) {
				if read := m.Vars[slot]; symbols[slot] == nil && read.Kind != system.Builtin {
					symbols[slot] = d.Add(symbolOf(read))
				}
				if symbols[slot] != nil {
					d.Connect(symbols[slot], s, false)
				}
			}
		}
	}
	widest := 0.0 // constants in a row look best evenly spaced
	constants := slices.DeleteFunc(slices.Clone(d.Symbols), func(s *Symbol) bool { return s.Kind != Constant })
	for _, s := range constants {
		widest = max(widest, s.labelWidth())
	}
	for _, s := range constants {
		s.width = widest
	}
	return d
}

// isOneCell is true of a call such as EAST(x), which is drawn as that cell's x.
func isOneCell(m *automaton.Model, v *system.Var) bool {
	_, offsets := m.Stencil(v)
	return v.Implied && len(offsets) == 1
}

// stencil is Model.Stencil, but makes one long step of EAST(EAST(x)). Steps
// that turn back are left apart, since they may have been over an edge.
func stencil(m *automaton.Model, v *system.Var) (source int, offsets []grid.Offset) {
	source, offsets = m.Stencil(v)
	for len(offsets) == 1 && isOneCell(m, m.Vars[source]) {
		next, more := m.Stencil(m.Vars[source])
		a, b := offsets[0], more[0]
		if a.Rows*b.Rows < 0 || a.Cols*b.Cols < 0 {
			break
		}
		source, offsets = next, []grid.Offset{{Rows: a.Rows + b.Rows, Cols: a.Cols + b.Cols}}
	}
	return source, offsets
}

func symbolOf(v *system.Var) Symbol {
	s := Symbol{Kind: KindOf(v.Kind), Name: v.Name, Slot: v.Slot}
	s.Short = v.Whole && (v.Kind != system.Constant || max(-v.Min, v.Max) < 1000)
	if v.Kind == system.Table {
		s.Slot = system.None
	}
	return s
}

// AddNeighbor adds the ghost of another cell's variable, with its arrow to a
// symbol that reads it. An auxiliary has its neighbors around it as they lie on
// the board.
func (d *Diagram) AddNeighbor(reader *Symbol, ghost Symbol) *Symbol {
	s := d.Add(ghost)
	d.Connect(s, reader, false)
	if reader.Kind == Flow {
		return s
	}
	// The reader's label has to fit between two of the arrows, and nearer to it than to a neighbor.
	across := Grid * math.Ceil(max(7*Grid, reader.labelWidth()+reader.Size.X/2+3.5*Grid+s.Size.X/2, s.labelWidth()+Grid)/Grid)
	sign := func(n int) float64 { return float64(max(-1, min(1, n))) }
	s.At, s.anchor = reader.At.Add(Point{sign(s.Offset.Cols) * across, sign(s.Offset.Rows) * tier}), reader
	if reader.Side = (Side{3, 1}); s.Offset.Rows < 0 || s.Offset.Rows == 0 && s.Offset.Cols < 0 {
		s.Side = above
	}
	return s
}

// AtCell gives the values of one cell's step from the run's present generation.
func (d *Diagram) AtCell(r *sim.Run, c grid.Cell) (Values, error) {
	m, size, env := r.Setup.Model, r.Setup.Size, r.EnvAt(c)
	if err := size.CheckCell(c); err != nil {
		return Values{}, err
	}
	if _, err := r.Fields(m.Fields()); err != nil {
		return Values{}, err
	}
	values := Values{Title: fmt.Sprintf("%s%s%s%d", CellTitle(m), c, InGeneration, r.Time()), Caption: env.Say()}
	for _, s := range d.Symbols {
		v := Value{Cell: Outside}
		if at, ok := size.Step(c, s.Offset, r.Setup.Wraps()); ok && s.Slot != system.None {
			v = Value{Now: r.EnvAt(at).Slot(s.Slot), Cell: at.String()}
		}
		if s.ShowsNext() {
			var err error
			if v.Next, err = expr.Eval(m.Vars[s.Slot].Next, env); err != nil {
				return Values{}, fmt.Errorf("the next %s of %s: %w", s.Name, c, err)
			}
		}
		values.Symbols = append(values.Symbols, v)
	}
	return values, nil
}

// CellTitle gives the words of a board's title that come before the cell's name.
func CellTitle(m *automaton.Model) string {
	if len(m.Of(system.Flow)) == 1 {
		return "The flow of "
	}
	return "The flows of "
}

// InGeneration stands between the cell's name and the generation in a title.
const InGeneration = " in generation "
