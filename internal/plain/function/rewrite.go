package function

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
)

// These are the parts of the table that an equation cannot spell.

// countSums gives an equation that counts the partial sums of a series that are
// under a limit. The series starts at 1, and ratio is a format, with k and k - 1,
// for its kth term over the one before. With a mean under 5, a count past 20 has
// a chance under 1 in 10 million.
func countSums(ratio string) string {
	terms := []string{"(1 < limit)"}
	opened := "1"
	for k := 1; k < 20; k++ {
		opened += " + " + fmt.Sprintf(ratio, k, k-1) + " * (1"
		terms = append(terms, "("+opened+strings.Repeat(")", k)+" < limit)")
	}
	return strings.Join(terms, " + ")
}

// tries is how often a draw outside its bounds is made before it is moved inside them.
const tries = 8

// bounded keeps a draw between least and most. Vensim draws until one is. A
// formula cannot, so the last of some tries is moved to the nearer end.
func bounded(draw string, tries int) string {
	last := "MAX(least, MIN(most, " + draw + "))"
	return strings.Repeat("DRAW_WITHIN(least, most, "+draw+", ", tries-1) + last + strings.Repeat(")", tries-1)
}

// DrawOptions counts what XMILE lets follow a random function's own arguments:
// a seed, a least and a most value, and the time between draws.
const DrawOptions = 4

// IsLeftOut reports whether one of those is NAN, which stands for none.
func IsLeftOut(arg *expr.Node) bool { return len(arg.Args) == 0 && expr.Key(arg.Name) == "NAN" }

// withOptions drops a draw's seed, since SEED settles all draws, and applies the rest.
func withOptions(f *Function, args []*expr.Node) *expr.Node {
	var options [DrawOptions]*expr.Node
	for i, arg := range args[f.Params():] {
		if !IsLeftOut(arg) {
			options[i] = arg
		}
	}
	least, most, interval := options[1], options[2], options[3]
	draw := Call(f.Name, args[:f.Params()]...)
	result := draw
	if least != nil || most != nil {
		least, most = cmp.Or(least, expr.Num(-1e300)), cmp.Or(most, expr.Num(1e300))
		result = expr.Apply(expr.Max, least, expr.Apply(expr.Min, most, draw))
		for range tries - 1 {
			result = Call("DRAW_WITHIN", least, most, Call(Named, draw), result)
		}
	}
	if interval != nil {
		result = Call("SAMPLE_EVERY", interval, result)
	}
	return result
}

func isTime(n *expr.Node) bool { return n.Op == expr.Name && expr.Key(n.Name) == "TIME" }

// historyAgo is for a time in the past. That does not need x's present value,
// so it may close a loop.
func historyAgo(args []*expr.Node) (*expr.Node, error) {
	at := args[1]
	if at.Op != expr.Sub || !isTime(at.Args[0]) {
		return nil, nil
	}
	if ago, isNumber := expr.Literal(at.Args[1]); isNumber && ago <= 0 {
		return nil, nil
	}
	return Call("HISTORY_AGO", args[0], at.Args[1]), nil
}

func checkDerivative(args []*expr.Node) (*expr.Node, error) {
	if order, ok := expr.Literal(args[1]); !ok || !slices.Contains([]float64{0, 1, 2, 3, 4}, order) {
		return nil, errors.New("lifesheet cannot run DERIVN with an order that is not a number from 0 to 4")
	}
	return nil, nil
}

// truncateTime uses TRUNC, which does not depend on the last digits. Those of
// the time differ, since ours is rounded and Vensim's is a running sum.
func truncateTime(args []*expr.Node) (*expr.Node, error) {
	if !args[0].Has(isTime) {
		return nil, nil
	}
	return Call("TRUNC", args...), nil
}

// laggingDelay is DELAY N for a delay time that changes. The last stage, which
// gives the output, drains by the delay time of the step before.
func laggingDelay(order int) (is string, locals []local) {
	inflow := "input"
	for i := 1; i <= order; i++ {
		stage, out, time := fmt.Sprint("stage_", i), fmt.Sprint("out_", i), "duration"
		if i == order {
			time = "EARLIER(duration, 1, INIT(duration))"
		}
		outflow := "HELD(" + out + ")"
		locals = append(locals,
			local{name: stage, eq: "initial * duration / order", rate: inflow + " - " + outflow},
			local{name: out, eq: stage + " * order / " + time})
		inflow = outflow
	}
	return inflow, locals
}

func refuseWindow(args []*expr.Node) (*expr.Node, error) {
	if len(args) > 1 {
		return nil, errors.New("lifesheet cannot run RUNMAX or RUNMIN over a part of the run")
	}
	return nil, nil
}

// falling gives an equation for n * (n - 1) * ... with r factors, for an r up to most.
func falling(most int) string {
	factors := make([]string, most)
	for i := range factors {
		factors[i] = fmt.Sprintf("(IF r > %d THEN n - %[1]d ELSE 1)", i)
	}
	return strings.Join(factors, " * ")
}

// erfc gives an equation for the complementary error function of an x from 0 to
// 26, with 13 right digits. It is the trapezoid rule of Chiarella and Reichel, with
// a step of 1/2. Near 0, where that cancels, it is the Taylor series.
func erfc() string {
	sum := "0.5 / x^2"
	for k := 0.5; k <= 6; k += 0.5 {
		sum += fmt.Sprintf(" + %.15g / (%v + x^2)", math.Exp(-k*k), k*k)
	}
	return "IF x < 0.01 THEN 1 - 2 / SQRT(PI) * (x - x^3 / 3 + x^5 / 10) " +
		"ELSE x / PI * EXP(-(x^2)) * (" + sum + ") + (IF x < 6 THEN 2 / (1 - EXP(4 * PI * x)) ELSE 0)"
}

func elementAt(args []*expr.Node) (*expr.Node, error) {
	first := args[0]
	if first.Op != expr.Index || len(first.Args) != 1 {
		return nil, errors.New("VECTOR ELM MAP is read only for an array with one subscript")
	}
	return &expr.Node{Op: expr.Index, Name: first.Name, Args: []*expr.Node{expr.Apply(expr.Add, first.Args[0], args[1])}}, nil
}

// vectorSelect takes the sum, product, least, greatest or mean of the values
// whose selector is not 0. Actions 0 to 4 multiply them by it, 5 raises them to
// it for a product, and 6 to 10 take them as they are.
func vectorSelect(args []*expr.Node) (*expr.Node, error) {
	selector, value, missing, action := args[0], args[1], args[2], args[3]
	over := func(function string, value *expr.Node, otherwise float64) *expr.Node {
		return Call(function, expr.Apply(expr.If, expr.Apply(expr.Ne, selector, expr.Num(0)), value, expr.Num(otherwise)))
	}
	// The count names the value only to run over its elements. Unroll sees that
	// SIZE(1) is 1, and drops it.
	count := over("SUM", expr.Apply(expr.If, Call("SIZE", expr.Num(1)), expr.Num(1), value), 0)
	five := func(x *expr.Node) []*expr.Node {
		mean := expr.Apply(expr.Div, over("SUM", x, 0), count)
		return []*expr.Node{over("SUM", x, 0), over("PROD", x, 1), over("MIN", x, 1e300), over("MAX", x, -1e300), mean}
	}
	powers := over("PROD", expr.Apply(expr.Pow, value, selector), 1)
	results := slices.Concat(five(expr.Apply(expr.Mul, selector, value)), []*expr.Node{powers}, five(value))
	result := missing
	for code, r := range slices.Backward(results) {
		if action.Op != expr.Number {
			result = expr.Apply(expr.If, expr.Apply(expr.Eq, action, expr.Num(float64(code))), r, result)
		} else if action.Value == float64(code) {
			result = r
		}
	}
	return expr.Apply(expr.If, expr.Apply(expr.Gt, count, expr.Num(0)), result, missing), nil
}
