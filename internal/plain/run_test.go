package plain

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// The error against the exact solution falls by 2, 4 and 16 when DT is halved.
func TestOrderOfConvergence(t *testing.T) {
	for text, exact := range map[string]float64{
		"stock x = 1; grow\nflow grow = x * room\naux room = 1 - x / 10": 10 / (1 + 9*math.Exp(-2)),
		"stock x = 1; dx\nstock v = 0; ; dv\nflow dx = v\nflow dv = x":   math.Cos(2),
		"stock x = 1; dx\nflow dx = x * COS(TIME)":                       math.Exp(math.Sin(2)),
		"aux x = SMTH1(1, 0.7, 0)":                                       1 - math.Exp(-2/0.7),
		"stock+ x = 1; ; leak\nflow+ leak = x * x":                       1.0 / 3,
	} {
		for method, order := range map[draft.Method]float64{draft.Euler: 1, draft.RK2: 2, draft.RK4: 4} {
			miss := func(dt float64) float64 {
				x := series(t, must(Build(sketch(t, draft.Clock{Stop: 2, DT: dt, Method: method}, text))), "x")
				return math.Abs(x[len(x)-1] - exact)
			}
			if got := math.Log2(miss(1.0/32) / miss(1.0/64)); math.Abs(got-order) > 0.2 {
				t.Errorf("%s has order %.2f on\n%s", method, got, text)
			}
		}
	}
}

func TestAPulseKeepsItsVolumeUnderEveryMethod(t *testing.T) {
	for _, method := range []draft.Method{draft.Euler, draft.RK2, draft.RK4} {
		m := must(Build(sketch(t, draft.Clock{Stop: 2, DT: 0.5, Method: method}, "stock x = 0; f\nflow f = PULSE(6, 0.5) + STEP(2, 1.5)")))
		wantSeries(t, m, "x", 0, 0, 6, 6, 7)
	}
}

func TestOutflowsAreServedByPriority(t *testing.T) {
	m := must(Build(sketch(t, fourSteps, `
		stock+ tank = 7; fill; first second
		stock spent = 0; second
		flow+ second = 6
		flow+ first = 4
		flow+ fill = 2
		aux seen = second`)))
	wantSeries(t, m, "tank", 7, 3, 0, 0, 0)
	wantSeries(t, m, "first", 4, 4, 2, 2, 2)
	wantSeries(t, m, "seen", 6, 4, 0, 0, 0)
	wantSeries(t, m, "spent", 0, 3, 5, 5, 5)
}

func TestARingLeavesOneInflowOutOfItsLimit(t *testing.T) {
	m := must(Build(sketch(t, fourSteps, "stock+ a = 1; back; forth\nstock+ b = 0; forth; back\nflow+ forth = 8\nflow+ back = 1")))
	if got := fmt.Sprint(m.Notes); !strings.HasPrefix(got, "[while a is empty, what flows out of it may differ") {
		t.Errorf("the notes are %s", got)
	}
	wantSeries(t, m, "b", 0, 0.5, 0.5, 0.5, 0.5)
}

func TestManyNotesOfOneKindAreCounted(t *testing.T) {
	text := ""
	for i := range 50 {
		text += fmt.Sprintf("stock+ a%d = 1; g%[1]d; f%[1]d\nstock+ b%[1]d = 0; f%[1]d; g%[1]d\nflow+ f%[1]d = 8\nflow+ g%[1]d = 1\n", i)
	}
	notes := must(Build(sketch(t, fourSteps, text))).Notes
	if len(notes) != 1 || !strings.HasPrefix(notes[0].String(), "while a0, a1, a2, a3, a4, a5, a6 or one of 43 other stocks is empty") {
		t.Errorf("the notes are %s", notes)
	}
}

func TestALimitMakesNoCycleOfInitialValues(t *testing.T) {
	m := must(Build(sketch(t, fourSteps, "stock+ store = sales; ; sales\nflow+ sales = 4")))
	wantSeries(t, m, "store", 4, 2, 0, 0, 0)
}

// Closed networks with rings, bi-flows and flows that read each other keep
// their material, and the program agrees with the trees.
func TestLimitsConserveMaterial(t *testing.T) {
	bound := 0
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		stocks, text := 2+random.IntN(4), ""
		in, out := make([]string, stocks), make([]string, stocks)
		for f := range 1 + random.IntN(8) {
			from := random.IntN(stocks)
			to := (from + 1 + random.IntN(stocks-1)) % stocks
			out[from], in[to] = fmt.Sprintf("f%d %s", f, out[from]), fmt.Sprintf("%s f%d", in[to], f)
			text += fmt.Sprintf("flow%s f%d = %d * SIN(TIME + %d)", []string{"", "+"}[random.IntN(2)], f, random.IntN(30), f)
			if f > 0 && random.IntN(3) == 0 {
				text += fmt.Sprintf(" + f%d", random.IntN(f))
			}
			text += "\n"
		}
		for s := range stocks {
			text += fmt.Sprintf("stock+ s%d = 3; %s; %s\n", s, in[s], out[s])
		}
		m := must(Build(sketch(t, draft.Clock{Stop: 9, DT: 0.3, Method: []draft.Method{draft.Euler, draft.RK2, draft.RK4}[seed%3]}, text)))
		if err := m.Each(t.Context(), func(r *Run) error {
			total := 0.0
			for _, v := range m.Of(system.Stock) {
				total += r.Values[v.Slot]
				if r.Values[v.Slot] < 1e-12 {
					bound++
				}
			}
			if math.Abs(total-3*float64(stocks)) > 1e-9 || slices.ContainsFunc(m.StepOrder, func(slot int) bool { return must(r.Eval(m.Vars[slot].Eq)) != r.Values[slot] }) {
				return fmt.Errorf("at time %v the total is %v, or a tree disagrees", r.Time(), total)
			}
			return nil
		}); err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
	}
	if bound < 1000 {
		t.Errorf("a stock was empty only %d times, so the limits were hardly tried", bound)
	}
}

func TestADelayKeepsOnlyWhatItNeeds(t *testing.T) {
	m := must(Build(sketch(t, draft.Clock{Stop: 1000, DT: 0.5}, "aux wait = 1 + half\naux half = 2\naux x = DELAY(TIME, wait)")))
	if r := must(m.At(t.Context(), 1000)); len(r.pasts[Time].values) != 6 || r.Values[m.Named("x").Slot] != 997 {
		t.Errorf("the run keeps %d values, and gives %v", len(r.pasts[Time].values), r.Values[m.Named("x").Slot])
	}
}

func BenchmarkRing(b *testing.B) {
	var text strings.Builder
	for i := range 300 {
		fmt.Fprintf(&text, "stock s%d = %d; f%d; f%[1]d\naux a%[1]d = s%[1]d / (1 + s%[4]d)\nflow f%[1]d = a%[1]d * k\n", i, 1+i%7, (i+299)%300, (i+1)%300)
	}
	m := must(Build(sketch(b, draft.Clock{Stop: 1000, DT: 0.01}, text.String()+"aux k = 0.1")))
	for b.Loop() {
		must(m.At(b.Context(), 1000))
	}
}
