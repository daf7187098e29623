package rounding

import (
	"math"

	"github.com/lifesheet/lifesheet/internal/expr"
)

// keepFifteenDigits is LibreOffice's arithmetic: numbers that agree in about 15
// digits are equal, and a power too small to have that many is an error.
func keepFifteenDigits(op expr.Op, a, b, x float64) float64 {
	const smallestNormal = 0x1p-1022
	switch {
	case op == expr.Add && nearlyEqual(a, -b):
		return 0
	case (op == expr.Sub || op.IsComparison()) && nearlyEqual(a, b):
		return expr.Compute(op, a, a)
	case op == expr.Pow && a != 0 && math.Abs(x) < smallestNormal:
		return math.NaN()
	}
	return x
}

func nearlyEqual(a, b float64) bool {
	return math.Abs(a-b) < 0x1p-48*math.Abs(a) && !(isWhole(a) && isWhole(b))
}

func isWhole(x float64) bool { return x == math.Trunc(x) && math.Abs(x) < 1<<53 }

// roundOtherWay stands for a program with more digits, as Gnumeric has, or with
// other functions. It moves an inexact result to the other side of the true one.
func roundOtherWay(op expr.Op, a, b, x float64) float64 {
	var lost float64 // has the sign of the true result less x
	switch op {
	case expr.Add:
		lost = lostInSum(a, b, x)
	case expr.Sub:
		lost = lostInSum(a, -b, x)
	case expr.Mul:
		lost = math.FMA(a, b, -x)
	case expr.Div:
		lost = math.FMA(-x, b, a) * b
	case expr.Pow, expr.Sqrt, expr.Exp, expr.Ln, expr.Log10, expr.Sin, expr.Cos, expr.Tan, expr.Asin, expr.Acos, expr.Atan:
		lost = x - float64(float32(x)) // either side will do, and a short result is taken for exact
	}
	if lost == 0 || !expr.Finite(lost) {
		return x
	}
	return math.Nextafter(x, math.Copysign(math.MaxFloat64, lost))
}

// lostInSum is Knuth's two-sum.
func lostInSum(a, b, sum float64) float64 {
	ofB := sum - a
	return (a - (sum - ofB)) + (b - ofB)
}
