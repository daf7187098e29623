package plain

import (
	"golang.org/x/sys/cpu"

	"github.com/lifesheet/lifesheet/internal/expr"
)

// inFours applies one of the commonest operations to four runs at a time. It gives
// the number of runs that it has done, and leaves the rest to the caller.
func inFours(op expr.Op, to, a, b []float64) int {
	n := len(to) / 4 * 4
	if n == 0 || !cpu.X86.HasAVX {
		return 0
	}
	switch op {
	case expr.Add:
		addFours(&to[0], &a[0], &b[0], n)
	case expr.Sub:
		subtractFours(&to[0], &a[0], &b[0], n)
	case expr.Mul:
		multiplyFours(&to[0], &a[0], &b[0], n)
	case expr.Div:
		divideFours(&to[0], &a[0], &b[0], n)
	case expr.Min:
		lesserFours(&to[0], &a[0], &b[0], n)
	case expr.Max:
		greaterFours(&to[0], &a[0], &b[0], n)
	default:
		return 0
	}
	return n
}

func addFours(to, a, b *float64, n int)
func subtractFours(to, a, b *float64, n int)
func multiplyFours(to, a, b *float64, n int)
func divideFours(to, a, b *float64, n int)
func lesserFours(to, a, b *float64, n int)
func greaterFours(to, a, b *float64, n int)
