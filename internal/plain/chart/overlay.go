package chart

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// SameEnough is the share of a value within which another counts as equal to it. Otherwise errors
// of rounding, which differ between programs, would place the peak of a line that levels off.
const SameEnough = 1e-9

// Overlay is one variable in the base run and in each scenario.
type Overlay struct {
	Var    *system.Var
	Curves [][]draft.Point // by run
}

// Overlays records some runs, the base first, as a Recorder does. Without any variables it takes those
// that the model's charts have, and then the others, and puts those first that the scenarios change most.
func Overlays(ctx context.Context, runs []plain.Scenario, vars []*system.Var, columns int) (overlays []Overlay, err error) {
	chosen := vars != nil
	if !chosen {
		if vars, err = candidates(ctx, runs[0].Model); err != nil {
			return nil, err
		}
	}
	var slots []int
	for _, v := range vars {
		slots, overlays = append(slots, v.Slot), append(overlays, Overlay{Var: v})
	}
	for _, s := range runs {
		curves, err := Curves(ctx, s.Model, slots, columns, nil)
		if err != nil {
			return nil, s.Blame(err)
		}
		for i, slot := range slots {
			overlays[i].Curves = append(overlays[i].Curves, curves[slot])
		}
	}
	if !chosen {
		SortByContrast(overlays)
	}
	return overlays, nil
}

// SortByContrast puts those first that the scenarios change most.
func SortByContrast(overlays []Overlay) {
	slices.SortStableFunc(overlays, func(a, b Overlay) int { return b.contrast() - a.contrast() })
}

func candidates(ctx context.Context, m *plain.Model) (vars []*system.Var, err error) {
	const most = 100
	extents, err := Extents(ctx, m, nil)
	if err != nil {
		return nil, err
	}
	add := func(v *system.Var) {
		if len(vars) < most && v.Kind != system.Constant && !slices.Contains(vars, v) {
			vars = append(vars, v)
		}
	}
	for _, c := range Plan(m, extents) {
		for _, slot := range c.Slots {
			add(m.Vars[slot])
		}
	}
	for _, v := range m.Variables() {
		add(v)
	}
	return vars, nil
}

// contrast counts the ways in which any scenario differs from the base: its peak,
// the time of that, and its last value. A difference of over 1% counts twice, and a stock that differs gets two more.
func (o Overlay) contrast() (count int) {
	features := func(curve []draft.Point) [3]float64 {
		peak := slices.MaxFunc(curve, func(a, b draft.Point) int { return cmp.Compare(a.Y, b.Y) })
		return [...]float64{peak.Y, peak.X, curve[len(curve)-1].Y}
	}
	base, extent := features(o.Curves[0]), o.Extent()
	if extent.High-extent.Low <= SameEnough*extent.Size() {
		return -1
	}
	for i := range base {
		for _, tolerance := range []float64{SameEnough, 0.01} {
			differs := func(curve []draft.Point) bool { return !scalar.EqualWithinRel(features(curve)[i], base[i], tolerance) }
			if slices.ContainsFunc(o.Curves, differs) {
				count++
			}
		}
	}
	if count > 0 && o.Var.Kind == system.Stock {
		count += 2
	}
	return count
}

// Extent gives that of all the curves.
func (o Overlay) Extent() Extent { return ExtentOf(o.Curves...) }

// ExtentOf gives the lowest and the highest point of some curves.
func ExtentOf(curves ...[]draft.Point) Extent {
	e := Extent{math.Inf(1), math.Inf(-1)}
	for _, curve := range curves {
		for _, p := range curve {
			e = Extent{min(e.Low, p.Y), max(e.High, p.Y)}
		}
	}
	return e
}
