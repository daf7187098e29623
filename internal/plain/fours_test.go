package plain

import (
	"math"
	"slices"
	"testing"

	"github.com/lifesheet/lifesheet/internal/expr"
)

func TestFoursAgreeAtTheEdgesOfArithmetic(t *testing.T) {
	edges := []float64{0, math.Copysign(0, -1), 1, -3, 5e-324, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, op := range []expr.Op{expr.Add, expr.Sub, expr.Mul, expr.Div, expr.Min, expr.Max} {
		for _, a := range edges {
			for _, b := range edges {
				single := &program{registers: []float64{0, a, b}}
				single.execute(op, []instruction{{0, 1, 2, 0}})
				r := &laneRun{registers: [][]float64{make([]float64, 5), slices.Repeat([]float64{a}, 5), slices.Repeat([]float64{b}, 5)}}
				r.execute(op, instruction{0, 1, 2, 0})
				for run, got := range r.registers[0] {
					want := single.registers[0]
					if bothFail := math.IsNaN(got) && math.IsNaN(want); !bothFail && math.Float64bits(got) != math.Float64bits(want) {
						t.Errorf("operation %v on %v and %v gives %v in run %d, and %v alone", op, a, b, got, run, want)
					}
				}
			}
		}
	}
}
