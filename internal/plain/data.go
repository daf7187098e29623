package plain

import (
	"fmt"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Observed is what was measured of one variable. Its X are times, in any order.
type Observed struct {
	Slot int
	draft.Series
}

// StepDecimals is where the place of a time among the steps is rounded, so that every
// program finds the last time within the run.
const StepDecimals = 9

// StepOf gives the place of a time among the steps, with its fraction, and whether the run reaches it.
func (m *Model) StepOf(time float64) (step float64, within bool) {
	step = expr.Compute(expr.Round, (time-m.Clock.Start)/m.Clock.DT, StepDecimals)
	return step, step >= 0 && step <= float64(m.Clock.Steps())
}

// Dots gives a variable's observations within the run.
func (m *Model) Dots(slot int) (dots []draft.Point) {
	for _, o := range m.Observed {
		if o.Slot != slot {
			continue
		}
		for i, time := range o.X {
			if _, within := m.StepOf(time); within {
				dots = append(dots, draft.Point{X: time, Y: o.Y[i]})
			}
		}
	}
	return dots
}

// addObserved ties the observations to their variables.
func (b *builder) addObserved() {
	for _, s := range b.Draft.Outside.Observed {
		v, err := b.Variable(s.Name)
		switch {
		case err != nil:
			b.noteUnder(message.LeftOut, "%s is left out, since %v", s.Place, err)
			continue
		case len(s.X) != len(s.Y):
			b.fail(nil, "the observations of %s are damaged", v.Name)
			return
		case v.Kind == system.Constant:
			b.noteUnder(message.LeftOut, "%s: %s is a constant, so its values there are left out; to set it, use %s", s.Place, v.Name, message.Set)
			continue
		}
		b.Observed = append(b.Observed, Observed{v.Slot, s})
		if outside := len(s.X) - len(b.Dots(v.Slot)); outside > 0 {
			b.noteUnder(message.LeftOut, "the run, from time %s to %s, leaves out %s of the %s of %s", expr.Format(b.Clock.Start),
				expr.Format(b.Clock.Time(b.Clock.Steps())), message.Number(outside), message.Count(len(s.X), "observation"), v.Name)
		}
	}
}

// applyInputs gives the user's data to the variables that it drives.
func applyInputs(d *draft.Draft, named defsByName) error {
	for _, s := range d.Outside.Inputs {
		defs := named.find(s.Name)
		if len(defs) != 1 {
			return fmt.Errorf("%s: the model has no variable or element %s; give each element of an array its own heading, as in sales[north]", s.Place, s.Name)
		}
		def := defs[0]
		switch {
		case s.X != nil:
			g := &draft.Graph{X: s.X, Y: s.Y}
			if def.Graph != nil {
				g.Kind = def.Graph.Kind
			}
			if def.Graph == nil || def.IsData {
				def.Eq = draft.Equation{Tree: expr.Named("TIME")}
			}
			def.Graph = g
		case def.Graph != nil && len(def.Graph.X) > 0:
			def.Graph = withYs(def.Graph, s.Y)
		case len(s.Y) == 1:
			def.Eq = draft.Equation{Tree: expr.Num(s.Y[0])}
		default:
			return fmt.Errorf("%s: %s has %d values and no times; add a column of times, or give one value", s.Place, s.Name, len(s.Y))
		}
		def.From = s.Place
	}
	for _, def := range d.Defs {
		if def.IsData && len(def.Graph.X) == 0 {
			return &draft.Error{File: d.File, Line: def.Line,
				Err: message.Errorf("%s is a data variable, and has no values; %w", def.Name, draft.ErrNoData)}
		}
	}
	return nil
}

// withYs gives a graph other y values. If they are more or fewer, they are spread evenly over its x.
func withYs(g *draft.Graph, ys []float64) *draft.Graph {
	out := &draft.Graph{X: g.X, Y: ys, Kind: g.Kind}
	if len(ys) != len(g.X) {
		first, last := slices.Min(g.X), slices.Max(g.X)
		out.X = nil
		for i := range ys {
			out.X = append(out.X, first+(last-first)*float64(i)/math.Max(1, float64(len(ys)-1)))
		}
	}
	return out
}
