package plain

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
)

// conveyor builds a draft whose first stock is the conveyor c. Its flows whose
// names start with "leak" are leaks like this one.
func conveyor(t *testing.T, clock draft.Clock, c draft.Conveyor, leak draft.Leak, text string) (*Model, error) {
	t.Helper()
	d := sketch(t, clock, text)
	d.Defs[0].Conveyor = &c
	for _, def := range d.Defs {
		if strings.HasPrefix(def.Name, "leak") {
			def.Leak = &leak
		}
	}
	return Build(d)
}

func TestConveyorDeliversAfterItsTransitTime(t *testing.T) {
	m := must(conveyor(t, draft.Clock{Stop: 4, DT: 0.5}, draft.Conveyor{Transit: draft.Equation{Tree: function.Parse("transit")}}, wholeBelt, `
		stock belt = 6; enter; leave
		flow enter = PULSE(10, 1)
		flow leave = 0
		aux transit = 1.5`))
	wantSeries(t, m, "leave", 4, 4, 4, 0, 0, 20, 0, 0, 0)
	wantSeries(t, m, "belt", 6, 4, 2, 10, 10, 10, 0, 0, 0)
	wantSeries(t, must(m.With("transit", 2)), "leave", 3, 3, 3, 3, 0, 0, 20, 0, 0)
	if _, err := m.With("leave", 1); err == nil {
		t.Error("the exit's equation can be set")
	}
}

func TestMaterialKeepsTheTransitTimeThatItEnteredWith(t *testing.T) {
	m := must(conveyor(t, draft.Clock{Stop: 6, DT: 1}, draft.Conveyor{Transit: draft.Equation{Tree: function.Parse("IF TIME < 2 THEN 4 ELSE 1")}}, wholeBelt, `
		stock belt = 0; enter; leave
		flow enter = IF TIME < 4 THEN 10 ^ TIME ELSE 0
		flow leave = 0`))
	wantSeries(t, m, "leave", 0, 0, 0, 100, 1001, 10, 0)
}

func TestConveyorLimitsItsInflowsInTurn(t *testing.T) {
	const text = `
		stock belt = 0; first second; leave
		stock source = 100; ; first second
		flow first = 3
		flow second = 5
		flow leave = 0`
	m := must(conveyor(t, draft.Clock{Stop: 4, DT: 1}, draft.Conveyor{Transit: draft.Equation{Tree: expr.Num(3)}, Capacity: draft.Equation{Tree: expr.Num(10)}}, wholeBelt, text))
	wantSeries(t, m, "belt", 0, 8, 10, 10, 10)
	wantSeries(t, m, "first", 3, 2, 0, 3, 2)
	wantSeries(t, m, "source", 100, 92, 90, 90, 82)
	m = must(conveyor(t, draft.Clock{Stop: 1, DT: 1}, draft.Conveyor{Transit: draft.Equation{Tree: expr.Num(3)}, InflowLimit: draft.Equation{Tree: expr.Num(4)}}, wholeBelt, text))
	wantSeries(t, m, "second", 1, 1)
}

func TestLeakOfWholeUnits(t *testing.T) {
	m := must(conveyor(t, draft.Clock{Stop: 5, DT: 1}, draft.Conveyor{Transit: draft.Equation{Tree: expr.Num(4)}}, draft.Leak{End: 1, Whole: true}, `
		stock belt = 0; enter; leave leak
		flow enter = PULSE(10)
		flow leave = 0
		flow leak = 0.3`))
	wantSeries(t, m, "leak", 0, 0, 1, 1, 1, 0)
	wantSeries(t, m, "belt", 0, 10, 10, 9, 8, 0)
}

// A conveyor that starts with isee's published steady-state contents stays there.
func TestConveyorStartsInItsSteadyState(t *testing.T) {
	for initial, exponential := range map[string]bool{"2 * 10 - (8 - 1) * 0.2 * 10 * DT / 2": false, "10 * (1 - 0.95 ^ 8) / 0.2": true} {
		m := must(conveyor(t, draft.Clock{Stop: 5, DT: 0.25}, draft.Conveyor{Transit: draft.Equation{Tree: expr.Num(2)}, Exponential: exponential}, wholeBelt,
			"stock belt = "+initial+"; enter; leave leak\nflow enter = 10\nflow leave = 0\nflow leak = 0.2"))
		values := series(t, m, "belt")
		for _, v := range values {
			if math.Abs(v-values[0]) > 1e-9 {
				t.Fatalf("from %s, the conveyor goes %v", initial, values)
			}
		}
	}
}

// byBatches follows each batch of material by itself, and gives the rate at the
// exit. The belt starts as a long constant inflow would leave it.
func byBatches(dt, initial float64, exponential bool, zone draft.Leak, enter, transit, fraction []float64) []float64 {
	type batch struct{ entered, left, age, steps float64 }
	var belt []*batch
	step := func(i int, inflow float64) (out float64) {
		var kept []*batch
		for _, b := range belt {
			first, last := math.Round(b.steps*zone.Start), math.Round(b.steps*zone.End)
			if b.age++; exponential {
				b.left *= 1 - fraction[i]*dt
			} else if first < b.age && b.age <= last {
				b.left -= b.entered * fraction[i] / (last - first)
			}
			if b.age == b.steps {
				out += b.left / dt
			} else {
				kept = append(kept, b)
			}
		}
		kept = append(kept, &batch{inflow * dt, inflow * dt, 0, math.Round(transit[i] / dt)})
		belt = kept
		return out
	}
	total := 0.0
	for range 100 {
		step(0, 1)
	}
	for _, b := range belt {
		total += b.left
	}
	for _, b := range belt {
		b.entered, b.left = b.entered*initial/total, b.left*initial/total
	}
	out := make([]float64, len(enter))
	for i := range out {
		out[i] = step(i, enter[i])
	}
	return out
}

func TestRandomConveyorsConserveMaterialAndMatchTheirBatches(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	for i := range 120 {
		clock := draft.Clock{Stop: 20, DT: 0.5, Method: []draft.Method{draft.Euler, draft.RK2, draft.RK4}[r.IntN(3)]}
		transit, leaks := pick("2", "3.5", "4 + 2 * SIN(TIME)", "5 - STEP(3, 6)", "30"), pick("", "leak", "leak leak2")
		c, zone := draft.Conveyor{Transit: draft.Equation{Tree: function.Parse("transit")}, Exponential: r.IntN(2) == 0}, wholeBelt
		if len(transit) < 4 && !c.Exponential {
			zone = []draft.Leak{wholeBelt, {End: 0.5}, {Start: 0.25, End: 0.75}, {Start: 0.5, End: 1}}[r.IntN(4)]
		}
		text := fmt.Sprintf(`stock belt = 40; enter; leave %s
			stock source = 1000; ; enter
			stock sink = 0; leave %[1]s
			flow enter = IF TIME < 9 THEN source / 100 * (1 + SIN(TIME)) ELSE 0
			flow leave = 0
			flow leak = fraction
			flow leak2 = fraction / 2
			aux fraction = %s
			aux transit = %s
			aux all = belt + source + sink`, leaks, pick("0.2", "0.3 + 0.2 * COS(TIME)"), transit)
		m := must(conveyor(t, clock, c, zone, text))
		fraction := series(t, m, "fraction")
		for step := range fraction {
			fraction[step] *= map[string]float64{"leak": 1, "leak leak2": 1.5}[leaks]
		}
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			wantSeries(t, m, "leave", byBatches(clock.DT, 40, c.Exponential, zone, series(t, m, "enter"), series(t, m, "transit"), fraction)...)
			for _, all := range series(t, m, "all") {
				if math.Abs(all-1040) > 1e-9 {
					t.Fatalf("the total is %v in\n%s", all, text)
				}
			}
			if belt := series(t, m, "belt"); transit != "30" && belt[len(belt)-1] > 1e-9 {
				t.Errorf("%v is left aboard in\n%s", belt[len(belt)-1], text)
			}
		})
	}
}

func TestConveyorsThatAreRefused(t *testing.T) {
	const leaky = "stock belt = 0; ; leave leak\nflow leave = 0\nflow leak = 0.1"
	half := draft.Leak{End: 0.5}
	for _, c := range []struct {
		draft.Conveyor
		leak       draft.Leak
		text, want string
	}{
		{draft.Conveyor{Transit: draft.Equation{Tree: expr.Num(1)}}, wholeBelt, "stock belt = 0; ; leak\nflow leak = 0.1", "needs an outflow that is not a leak"},
		{draft.Conveyor{Transit: draft.Equation{Tree: expr.Num(1)}}, wholeBelt, "stock belt = 0; ; leave\naux leave = 0", "leave must be a flow"},
		{draft.Conveyor{Transit: draft.Equation{Tree: expr.Num(0)}}, wholeBelt, leaky, "must be more than 0"},
		{draft.Conveyor{Transit: draft.Equation{Tree: expr.Num(1)}, Exponential: true}, half, leaky, "reads a leak zone only if"},
		{draft.Conveyor{Transit: draft.Equation{Tree: function.Parse("TIME")}}, half, leaky, "whose transit time changes"},
		{draft.Conveyor{Transit: draft.Equation{Tree: function.Parse("TIME")}}, wholeBelt, leaky, "at most 5,000 steps"},
	} {
		if _, err := conveyor(t, draft.Clock{Stop: 6000, DT: 1}, c.Conveyor, c.leak, c.text); err == nil || !strings.HasPrefix(err.Error(), "m:1: belt: ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
