package draft

import (
	"errors"
	"fmt"
	"sort"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
)

// GraphKind says what a graphical function gives between and beyond its points.
type GraphKind string

// The kinds, as XMILE names them, though it lacks Forward. The empty kind is Continuous.
const (
	Continuous  GraphKind = "continuous"  // straight lines, and the end values beyond the ends
	Extrapolate GraphKind = "extrapolate" // straight lines, which go on beyond the ends
	Discrete    GraphKind = "discrete"    // the y of the last x that has been reached
	Forward     GraphKind = "forward"     // the y of the first x that has not been passed
)

// IsStepped reports whether the function jumps from each point's y to the next.
func (k GraphKind) IsStepped() bool { return k == Discrete || k == Forward }

// Graph is a graphical function. X never falls; where it repeats, the graph
// jumps, and has the later y there.
type Graph struct {
	X, Y []float64
	Kind GraphKind
}

// Check refuses points that make no function.
func (g *Graph) Check() error {
	switch {
	case len(g.X) != len(g.Y):
		return fmt.Errorf("its graph has %d x values and %d y values", len(g.X), len(g.Y))
	case len(g.X) == 0:
		return errors.New("its graph has no points")
	case len(g.X) > limit.GraphPoints:
		return limit.Errorf("its graph has %d points; the limit is %d", len(g.X), limit.GraphPoints)
	}
	for i, x := range g.X {
		if !expr.Finite(x) || !expr.Finite(g.Y[i]) {
			return fmt.Errorf("point %d of its graph is not a number", i+1)
		}
		if i > 0 && x < g.X[i-1] {
			return fmt.Errorf("the x values of its graph must rise, but %s follows %s", expr.Format(x), expr.Format(g.X[i-1]))
		}
	}
	return nil
}

// Reached gives the index of the last point that is not past x, or -1.
func (g *Graph) Reached(x float64) int {
	return sort.Search(len(g.X), func(i int) bool { return g.X[i] > x }) - 1
}

// At gives the function's value.
func (g *Graph) At(x float64) float64 {
	last := len(g.X) - 1
	if g.Kind == Forward {
		return g.Y[min(last, sort.SearchFloat64s(g.X, x))]
	}
	i := g.Reached(x)
	if beyond := i < 0 || i == last; g.Kind == Discrete || last == 0 || beyond && g.Kind != Extrapolate {
		return g.Y[max(i, 0)]
	}
	i = min(max(i, 0), last-1)
	return g.Y[i] + (x-g.X[i])*(g.Y[i+1]-g.Y[i])/(g.X[i+1]-g.X[i])
}
