package plain

import (
	"fmt"
	"testing"
)

func TestOnlyAnotherAnswerBuildsTheModelAgain(t *testing.T) {
	m := must(Build(sketch(t, fourSteps, "aux gain = 1\naux wait = 1\naux n = 2\naux x = DELAY(gain * TIME, wait) + SMTHN(TIME, 4, n)")))
	for _, c := range []struct {
		name    string
		value   float64
		rebuilt bool
	}{{"gain", 5, false}, {"wait", 2, false}, {"n", 2.2, false}, {"wait", 0, true}, {"n", 3, true}} {
		if got := must(m.With(c.name, c.value)).Named("x") != m.Named("x"); got != c.rebuilt {
			t.Errorf("%s = %v: built again is %t", c.name, c.value, got)
		}
	}
}

func TestAChangeCanMendTheFile(t *testing.T) {
	d := sketch(t, fourSteps, "aux n = 0\naux wait = 0\naux x = SMTHN(8, 2, n, 0)\naux y = DELAY(y + 1, wait, 0)")
	m := must(BuildWith(d, Changes{Inputs: map[string]float64{"n": 2, "wait": 0.5}}))
	wantSeries(t, m, "x", 0, 0, 2, 4, 5.5)
	wantSeries(t, m, "y", 0, 1, 2, 3, 4)
}

func BenchmarkChangingAConstant(b *testing.B) {
	text := "aux gain = 1\naux wait = 1\naux late = DELAY(TIME, wait)\n"
	for i := range 300 {
		text += fmt.Sprintf("aux x%d = gain * late\n", i)
	}
	m := must(Build(sketch(b, fourSteps, text)))
	for _, name := range []string{"gain", "wait"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(m.With(name, 2))
			}
		})
	}
}
