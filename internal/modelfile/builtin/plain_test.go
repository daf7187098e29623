package builtin_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func plainModel(name string) *plain.Model {
	text, _ := builtin.Text(name)
	return must(plain.Build(must(toml.Parse(name, text, nil)).Plain))
}

func byRK4(m *plain.Model, stop float64) *plain.Model {
	return must(m.WithClock(draft.Clock{Stop: stop, DT: 0.125, Method: draft.RK4}))
}

// series gives a variable's value at every step.
func series(t *testing.T, m *plain.Model, name string) (values []float64) {
	t.Helper()
	slot := must(m.Variable(name)).Slot
	if err := m.Each(t.Context(), func(r *plain.Run) error { values = append(values, r.Values[slot]); return nil }); err != nil {
		t.Fatal(err)
	}
	return values
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func TestPlainModelsAreDescribedAndRunAtTheEndsOfTheirRanges(t *testing.T) {
	for _, name := range builtin.PlainNames() {
		m := plainModel(name)
		if m.Name != name || m.About == "" || m.Clock.Units == "" || len(m.Notes) > 0 {
			t.Errorf("%s: want a described model of that name, with no notes: %v", name, m.Notes)
		}
		for _, v := range m.Variables() {
			if v.About == "" || v.Units == "" && (v.Kind == system.Stock || v.Kind == system.Flow) {
				t.Errorf("%s: %s has no description or no units", name, v.Name)
			}
			if v.Kind == system.Flow && !strings.HasSuffix(v.About, ".") {
				t.Errorf("%s: %s has no sentence", name, v.Name)
			}
			if v.Kind != system.Constant {
				continue
			}
			for _, end := range []float64{v.Min, v.Max} {
				for _, stock := range m.Names(system.Stock) {
					if low := slices.Min(series(t, must(m.With(v.Name, end)), stock)); low < -1e-9 {
						t.Errorf("%s: with %s at %v, %s falls to %v", name, v.Name, end, stock, low)
					}
				}
			}
		}
	}
}

func TestPopulationIsTheLogisticCurve(t *testing.T) {
	m := byRK4(plainModel("population"), 40)
	for step, got := range series(t, m, "Population") {
		near(t, "the population", got, 1000/(1+49*math.Exp(-0.3*m.Clock.Time(step))), 1e-4)
	}
}

// With R0 = 2.4, the exact solution has S = S0 * EXP(-R0 * R / N), and its peak where S = N / R0.
func TestSIRHasKermackAndMcKendricksCurveAndPeak(t *testing.T) {
	m := byRK4(plainModel("sir"), 60)
	s, i, r := series(t, m, "Susceptible"), series(t, m, "Infected"), series(t, m, "Recovered")
	for step := range s {
		near(t, "the population", s[step]+i[step]+r[step], 1000, 1e-9)
		near(t, "Susceptible", s[step], 990*math.Exp(-2.4*r[step]/1000), 1e-4)
	}
	near(t, "the peak", slices.Max(i), 1000-1000/2.4*(1+math.Log(2.4*0.99)), 0.02)
}

func TestPredatorAndPreyKeepTheirInvariant(t *testing.T) {
	drift := func(m *plain.Model) float64 {
		hares, lynx := series(t, m, "Hares"), series(t, m, "Lynx")
		invariant := func(i int) float64 {
			return 0.001*hares[i] - 0.5*math.Log(hares[i]) + 0.004*lynx[i] - 0.6*math.Log(lynx[i])
		}
		return invariant(len(hares)-1) - invariant(0)
	}
	m := plainModel("predator-prey")
	near(t, "the drift", drift(m), 0, 1e-5)
	if euler := drift(must(m.WithClock(draft.Clock{Stop: 40, DT: 0.25}))); euler < 0.5 {
		t.Errorf("Euler's method drifts by only %v", euler)
	}
}

func TestInventorySwingsUnlessTheManagerIsAware(t *testing.T) {
	m := plainModel("inventory")
	inventory, orders := 400.0, slices.Repeat([]float64{100}, 16)
	for step, got := range series(t, m, "Inventory") {
		near(t, "the inventory", got, inventory, 1e-9)
		demand := 100.0
		if step >= 20 {
			demand = 120
		}
		orders = append(orders, demand+(400-inventory)/3)
		inventory += (orders[step] - demand) / 4
	}
	if high := slices.Max(series(t, m, "Inventory")); high < 450 {
		t.Errorf("the inventory overshoots only to %v", high)
	}
	near(t, "the most with awareness", slices.Max(series(t, must(m.With("awareness", 1)), "Inventory")), 400, 1e-9)
	near(t, "the most with a short delay", slices.Max(series(t, must(m.With("delivery delay", 1)), "Inventory")), 400, 0.1)
}
