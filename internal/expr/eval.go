package expr

import (
	"errors"
	"fmt"
	"math"
)

// Env gives the leaves of a tree their values.
type Env interface {
	// Value gives the value of a Name or a Call.
	Value(leaf *Node) float64
	// Table gives the entries of an Index's table.
	Table(index *Node) []float64
}

// Eval gives the value of n. It fails where a spreadsheet would show an
// error: IF looks only at the branch it takes, while AND and OR look at both
// sides.
func Eval(n *Node, env Env) (float64, error) {
	switch n.Op {
	case Number:
		return n.Value, nil
	case Name, Call:
		return env.Value(n), nil
	}
	a, err := Eval(n.Args[0], env)
	if err != nil {
		return 0, err
	}
	var b float64
	switch {
	case n.Op == If && a != 0:
		return Eval(n.Args[1], env)
	case n.Op == If:
		return Eval(n.Args[2], env)
	case n.Op == Index:
		table := env.Table(n)
		if v := lookUp(table, a); Finite(v) {
			return v, nil
		}
		return 0, fmt.Errorf("%s has entries 0 to %d, and no entry %s", n.Name, len(table)-1, Format(a))
	case len(n.Args) == 2:
		if b, err = Eval(n.Args[1], env); err != nil {
			return 0, err
		}
	}
	v := Compute(n.Op, a, b)
	if !Finite(v) {
		return 0, failure(n.Op, a, b)
	}
	return v, nil
}

// Literal gives the value of an equation that is only numbers and signs, such as -1/3.
func Literal(eq *Node) (float64, bool) {
	if eq == nil || eq.Has(func(n *Node) bool { return n.Op != Number && (n.Op < If || n.Op > Pow) }) {
		return 0, false
	}
	value, err := Eval(eq, nil)
	return value, err == nil
}

// Finite reports whether a spreadsheet can hold v.
func Finite(v float64) bool { return v*0 == 0 }

// ErrOverflow is the failure of a result that is not Finite for its size alone.
var ErrOverflow = errors.New("a number too large for a spreadsheet")

func failure(op Op, a, b float64) error {
	switch {
	case (op == Div || op == Mod) && b == 0, op == Pow && a == 0 && b < 0:
		return errors.New("division by zero")
	case op == Mod:
		return fmt.Errorf("MOD(%s, %s), whose quotient is too large for Excel", Format(a), Format(b))
	case op >= Sqrt && op != Exp:
		return fmt.Errorf("%s(%s), which has no value in a spreadsheet", op, Format(a))
	case op == Pow && math.IsNaN(Compute(op, a, b)):
		return fmt.Errorf("%s to the power %s, which has no value", Format(a), Format(b))
	}
	return ErrOverflow
}

func lookUp(table []float64, i float64) float64 {
	if i >= 0 && i < float64(len(table)) {
		return table[int(i)]
	}
	return math.NaN()
}

func truth(b bool) float64 {
	var i int // this form compiles without a branch
	if b {
		i = 1
	}
	return float64(i)
}

// Excel's MOD refuses a quotient, and its SIN and COS an angle, this large.
const excelRange = 1 << 27

// Compute does one operation on finite operands. A result that is not finite
// stands for a spreadsheet error.
func Compute(op Op, a, b float64) float64 {
	switch op {
	case Or:
		return truth(a != 0 || b != 0)
	case And:
		return truth(a != 0 && b != 0)
	case Not:
		return truth(a == 0)
	case Eq:
		return truth(a == b)
	case Ne:
		return truth(a != b)
	case Lt:
		return truth(a < b)
	case Le:
		return truth(a <= b)
	case Gt:
		return truth(a > b)
	case Ge:
		return truth(a >= b)
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case Div:
		return a / b
	case Neg:
		return -a
	case Min:
		return min(a, b)
	case Max:
		return max(a, b)
	case Abs:
		return math.Abs(a)
	case Int:
		return math.Floor(a)
	case Sqrt:
		return math.Sqrt(a)
	case Exp:
		return exp(a)
	case Ln:
		return math.Log(a)
	case Log10:
		return log10(a)
	case Asin:
		return math.Asin(a)
	case Acos:
		return math.Acos(a)
	case Atan:
		return math.Atan(a)
	case Round:
		return round(a, int(b))
	case Tan:
		if math.Abs(a) < excelRange {
			return math.Tan(a)
		}
	case Pow:
		if a != 0 || b != 0 {
			return pow(a, b)
		}
	case Mod:
		if q := math.Floor(a / b); math.Abs(q) < excelRange {
			return a - float64(b*q) // the conversion stops arm64 from fusing the two
		}
	case Sin:
		if math.Abs(a) < excelRange {
			return math.Sin(a)
		}
	case Cos:
		if math.Abs(a) < excelRange {
			return math.Cos(a)
		}
	}
	return math.NaN()
}

// log10 is exact for a power of ten, as it is in a spreadsheet.
func log10(a float64) float64 {
	log := math.Log10(a)
	if whole := math.Round(log); Finite(log) && math.Pow10(int(whole)) == a {
		return whole
	}
	return log
}

func round(a float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	if scaled := a * scale; math.Abs(scaled) < 1<<52 {
		return math.Round(scaled) / scale
	}
	return a // it has no digits that far down
}
