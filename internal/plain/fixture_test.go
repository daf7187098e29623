package plain

import (
	"math"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// sketch reads lines such as "stock+ tank = 10; fill; drain leak", which gives
// the kind, the name, the equation, and a stock's inflows and outflows. A plus
// makes it non-negative.
func sketch(t testing.TB, clock draft.Clock, text string) *draft.Draft {
	t.Helper()
	d := &draft.Draft{File: "m", Name: "m", Clock: clock, Dialect: draft.Lifesheet}
	kinds := map[string]system.Kind{"stock": system.Stock, "flow": system.Flow, "aux": system.Auxiliary}
	for line := range strings.Lines(strings.TrimSpace(text)) {
		head, rest, _ := strings.Cut(line, "=")
		kind, name, _ := strings.Cut(strings.TrimSpace(head), " ")
		parts := strings.Split(rest+";;", ";")
		eq, err := expr.ParseQuoted(parts[0])
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		kind, nonNegative := strings.CutSuffix(kind, "+")
		d.Defs = append(d.Defs, &draft.Def{
			Name: name, Kind: kinds[kind], Eq: draft.Equation{Tree: eq}, NonNegative: nonNegative, Line: len(d.Defs) + 1,
			Inflows: strings.Fields(parts[1]), Outflows: strings.Fields(parts[2]),
		})
	}
	return d
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// series gives a variable's value at every step.
func series(t testing.TB, m *Model, name string) []float64 {
	t.Helper()
	var values []float64
	v := must(m.Variable(name))
	if err := m.Each(t.Context(), func(r *Run) error {
		values = append(values, r.Values[v.Slot])
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return values
}

func wantSeries(t *testing.T, m *Model, name string, want ...float64) {
	t.Helper()
	got := series(t, m, name)
	for i := range max(len(got), len(want)) {
		if len(got) != len(want) || math.Abs(got[i]-want[i]) > 1e-9 {
			t.Fatalf("%s is %v, want %v", name, got, want)
		}
	}
}

// macro makes one of the file's own from texts such as "F(a, b = 0)" and "a + b".
func macro(signature, equation string) *draft.Macro {
	call := must(expr.Parse(signature))
	m := &draft.Macro{Name: call.Name, Eq: must(expr.Parse(equation))}
	for _, param := range call.Args {
		if param.Op == expr.Eq {
			m.Defaults = append(m.Defaults, param.Args[1])
			param = param.Args[0]
		}
		m.Params = append(m.Params, param.Name)
	}
	return m
}
