// Package explain works through one cell's step on a board, or one variable of
// a plain model at one time: the equations with their values, and each value's
// place and formula in the workbook. It knows no model in particular.
package explain

import (
	"maps"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Explanation is the account of one cell in one generation. Its JSON is what
// the inspect command prints.
type Explanation struct {
	Cell       string `json:"cell"`
	Generation int    `json:"generation"`
	Sentence   string `json:"sentence"`
	// Stock and Next are the first stock. Neighbors is the first variable that reads
	// other cells, and Flow the first flow of that stock; a model may lack them.
	Stock     *Value `json:"stock"`
	Neighbors *Value `json:"neighbors"`
	Flow      *Value `json:"flow"`
	Next      *Value `json:"next"`
	// Neighborhood is the 3 by 3 cells of the variable behind Neighbors, with
	// null for those that no equation reads.
	Neighborhood [][]*float64 `json:"neighborhood"`
	// Variables has every stock, and then every step.
	Variables []*Value `json:"variables"`

	setup  *sim.Setup
	at     grid.Cell
	values map[int]float64 // by slot
	window [][]*float64    // Neighborhood, widened to every cell that is read
}

// Value is one variable of the cell.
type Value struct {
	Name     string  `json:"name"`
	Value    float64 `json:"value"`
	Equation string  `json:"equation,omitempty"`
	Filled   string  `json:"filled,omitempty"` // the equation with its values
	Address  string  `json:"address"`
	Formula  string  `json:"formula"`
}

// Counted gives a model's first sum of neighbors or, failing that, its first
// variable that reads another cell. It is nil if there is neither.
func Counted(m *automaton.Model) *system.Var {
	var first *system.Var
	for _, v := range m.Fields() {
		if source, _ := m.Stencil(v); source != system.None && v.Eq.Name == automaton.Neighbors {
			return v
		} else if source != system.None && first == nil {
			first = v
		}
	}
	return first
}

// MainFlow gives the first flow of a model's first stock, or nil.
func MainFlow(m *automaton.Model) *system.Var {
	for _, flow := range m.Of(system.Flow) {
		if flow.Into(m.Of(system.Stock)[0]) != 0 {
			return flow
		}
	}
	return nil
}

// Values gives all that a cell's sentences and Steps can show, by slot.
func Values(r *sim.Run, c grid.Cell) (map[int]float64, error) {
	m := r.Setup.Model
	if err := r.Setup.Size.CheckCell(c); err != nil {
		return nil, err
	}
	if _, err := r.Fields(m.Fields()); err != nil {
		return nil, err
	}
	env, values := r.EnvAt(c), map[int]float64{}
	for _, v := range append(m.Fields(), m.Of(system.Builtin, system.Constant)...) {
		if v.IsField() || !v.Implied { // no step reads the density of a random start
			values[v.Slot] = env.Slot(v.Slot)
		}
	}
	for _, step := range Steps(m) {
		if step.Var.Kind == system.Stock {
			var err error
			if values[step.Result], err = expr.Eval(step.Eq, env); err != nil {
				return nil, err
			}
		}
	}
	return values, nil
}

// Around gives the 3 by 3 values of the field that v reads, with nil for the
// cells that no equation reads. Cells beyond a dead edge are 0.
func Around(r *sim.Run, v *system.Var, c grid.Cell) [][]*float64 {
	return window(r, v, c, grid.Offset{Rows: 1, Cols: 1})
}

// window is Around for any number of rows and columns on each side of c.
func window(r *sim.Run, v *system.Var, c grid.Cell, reach grid.Offset) [][]*float64 {
	source, _ := r.Setup.Model.Stencil(v)
	read, rows := cellsRead(r.Setup.Model), make([][]*float64, 2*reach.Rows+1)
	for i := range rows {
		rows[i] = make([]*float64, 2*reach.Cols+1)
		for j := range rows[i] {
			by := grid.Offset{Rows: i - reach.Rows, Cols: j - reach.Cols}
			if to, ok := r.Setup.Size.Step(c, by, r.Setup.Wraps()); read[by] && ok {
				rows[i][j] = new(r.EnvAt(to).Slot(source))
			} else if read[by] {
				rows[i][j] = new(0.0)
			}
		}
	}
	return rows
}

// Reach gives how many rows and columns away the farthest cells are that a cell's step reads.
func Reach(m *automaton.Model) (reach grid.Offset) {
	for by := range cellsRead(m) {
		reach = grid.Offset{Rows: max(reach.Rows, by.Rows, -by.Rows), Cols: max(reach.Cols, by.Cols, -by.Cols)}
	}
	return reach
}

// cellsRead gives the offsets of the cells that a cell's equations read, directly
// or through the equations of other cells, up to limit.Distance away.
func cellsRead(m *automaton.Model) map[grid.Offset]bool {
	all, bySlot := map[grid.Offset]bool{{}: true}, map[int]map[grid.Offset]bool{}
	for _, v := range m.Fields() {
		read := map[grid.Offset]bool{}
		if source, offsets := m.Stencil(v); source != system.None {
			for from := range bySlot[source] {
				for _, by := range offsets {
					to := grid.Offset{Rows: from.Rows + by.Rows, Cols: from.Cols + by.Cols}
					if max(to.Rows, -to.Rows, to.Cols, -to.Cols) <= limit.Distance {
						read[to], all[to] = true, true
					}
				}
			}
		} else if read[grid.Offset{}] = true; v.Kind != system.Stock && v.Eq != nil && !automaton.IsTotal(v) {
			for _, slot := range system.Reads(v.Eq) {
				maps.Copy(read, bySlot[slot])
			}
		}
		bySlot[v.Slot] = read
	}
	return all
}

// Cell explains a cell at the run's present generation.
func Cell(r *sim.Run, c grid.Cell) (*Explanation, error) {
	values, err := Values(r, c)
	if err != nil {
		return nil, err
	}
	m, env := r.Setup.Model, r.EnvAt(c)
	e := &Explanation{Cell: c.String(), Generation: r.Time(), Sentence: env.Say(), setup: r.Setup, at: c, values: values}
	sheet, bySlot := layout.New(m, r.Setup.Size), map[int]*Value{}
	add := func(s Step, generation int) {
		v := &Value{
			Name: s.Name, Value: values[s.Result],
			Address: layout.Model + "!" + sheet.Cell(s.Var.Slot, generation, c).String(),
			Formula: "=" + xlsx.Shift(sheet.Formula(s.Var, generation), c.Row, c.Col),
		}
		if v.Value == 0 {
			v.Value = 0 // not minus zero
		}
		if s.Eq != nil {
			v.Equation = s.Eq.String()
			if s.Eq.Op != expr.Call {
				v.Filled = env.Fill(automaton.Parts(s.Eq))
			}
		}
		e.Variables, bySlot[s.Result] = append(e.Variables, v), v
	}
	for _, v := range m.Of(system.Stock) {
		add(Step{Var: v, Name: v.Name, Result: v.Slot}, r.Time())
	}
	for _, s := range Steps(m) {
		if s.Var.Kind == system.Stock {
			add(s, r.Time()+1)
		} else {
			add(s, r.Time())
		}
	}
	first := m.Of(system.Stock)[0].Slot
	e.Stock, e.Next = bySlot[first], bySlot[len(m.Vars)+first]
	if v := MainFlow(m); v != nil {
		e.Flow = bySlot[v.Slot]
	}
	if v := Counted(m); v != nil {
		e.Neighbors, e.Neighborhood = bySlot[v.Slot], Around(r, v, c)
		e.window = window(r, v, c, Reach(m))
	}
	return e, nil
}
