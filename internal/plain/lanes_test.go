package plain_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/modelfile/modeltest"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/plaintest"
	"github.com/lifesheet/lifesheet/internal/system"
)

// holdToSingleRuns gives how many of the runs failed or needed other equations, or -1 if the model has no lanes.
func holdToSingleRuns(t *testing.T, m *plain.Model, slots []int, values [][]float64) (failures int) {
	t.Helper()
	lanes := m.NewLanes(slots)
	if lanes == nil {
		return -1
	}
	var steps [][][]float64
	failed, err := lanes.Each(t.Context(), values, m.Clock.Steps(), func(_ int, values [][]float64) {
		var kept [][]float64
		for _, runs := range values[:len(m.Vars)] {
			kept = append(kept, slices.Clone(runs))
		}
		steps = append(steps, kept)
	})
	if err != nil {
		t.Fatal(err)
	}
	for run := range failed {
		changes := plain.Changes{Inputs: map[string]float64{}, AnyValue: true}
		for i, slot := range slots {
			changes.Inputs[m.Vars[slot].Name] = values[i][run]
		}
		single, err := m.Changed(changes)
		if err != nil {
			t.Fatal(err)
		}
		sameAnswer := func(a, b plain.Question) bool { return a.Value == b.Value }
		if failed[run] && !slices.EqualFunc(single.Questions, m.Questions, sameAnswer) {
			failures++
			continue
		}
		err = single.Each(t.Context(), func(r *plain.Run) error {
			for slot, want := range r.Values {
				if got := steps[r.Step()][slot][run]; math.Float64bits(got) != math.Float64bits(want) {
					t.Fatalf("%s with %v: %s is %v at step %d, and %v in a single run", m.Name, changes.Inputs, m.Vars[slot].Name, got, r.Step(), want)
				}
			}
			return nil
		})
		if failed[run] != (err != nil) {
			t.Fatalf("%s with %v: failed is %t, and the single run gives %v", m.Name, changes.Inputs, failed[run], err)
		} else if err != nil {
			failures++
		}
	}
	return failures
}

func TestLanesEqualSingleRuns(t *testing.T) {
	held := 0
	for seed := range uint64(150) {
		m, random := modeltest.Plain(t, plaintest.Source(seed, false)), rand.New(rand.NewPCG(seed, 2))
		var slots []int
		var values [][]float64
		for _, v := range m.Of(system.Constant) {
			if m.NewLanes([]int{v.Slot}).MayReshape || slots != nil && random.IntN(3) == 0 {
				continue
			}
			runs := make([]float64, 9)
			for i := range runs {
				if runs[i] = v.Values[0] * (2.2*random.Float64() - 0.2); v.Slot == m.Seed {
					runs[i] = float64(i)
				}
			}
			slots, values = append(slots, v.Slot), append(values, runs)
		}
		if slots != nil && holdToSingleRuns(t, m, slots, values) >= 0 {
			held++
		}
	}
	if held < 140 {
		t.Errorf("only %d models were run side by side", held)
	}
}

// Each model fails for one step alone, and only where k is 2.
func TestLanesMissNoFailure(t *testing.T) {
	const bad = `bad = "1 / (TIME - k)"` + "\n"
	for _, body := range []string{
		"[auxiliaries]\n" + bad,
		"[auxiliaries]\n" + bad + `skipped = "IF TIME > 9 THEN bad ELSE 0"`,
		"[auxiliaries]\n" + bad + `hidden = "MIN(1 / bad, 5) > 0"`,
		"[auxiliaries]\n" + bad + `late = "DELAY(bad, 9, 0)"`,
		"[auxiliaries]\n" + `start = "1 / (2 - k)"` + "\n" + `first = "INIT(start)"`,
		"[auxiliaries]\n" + `last = "1 / (TIME - 2 * k)"` + "\n[stocks]\ns = 0\n[flows]\n" + `f = { to = "s", equation = "last" }`,
		"[stocks]\n" + `s = { initial = "ABS(k - 2) - 0.1", non_negative = true }`,
	} {
		m := modeltest.Plain(t, "format = 2\ntime = { stop = 4, dt = 1 }\n[constants]\nk = 0.7\n"+body)
		if got := holdToSingleRuns(t, m, []int{m.Named("k").Slot}, [][]float64{{1.3, 2, 2.7}}); got != 1 {
			t.Errorf("%d runs fail, and one should, in:\n%s", got, body)
		}
	}
}

func TestLanesGiveUpOnlyTheRunsThatNeedOtherEquations(t *testing.T) {
	for equation, want := range map[string]int{"DELAY(k * TIME, k)": 1, "SMTHN(TIME, 9, 1 + k)": 4} {
		m := modeltest.Plain(t, "format = 2\ntime = { stop = 12, dt = 1 }\nconstants.k = 2\nauxiliaries.x = '"+equation+"'")
		if got := holdToSingleRuns(t, m, []int{m.Named("k").Slot}, [][]float64{{0.2, 2, 2.1, 5, 9, 30}}); got != want {
			t.Errorf("%s gives up %d runs, want %d", equation, got, want)
		}
	}
}

func BenchmarkLanes(b *testing.B) {
	text, _ := builtin.Text("sir")
	m := modeltest.Plain(b, text)
	lanes := m.NewLanes([]int{m.Named("contacts").Slot})
	values := [][]float64{slices.Repeat([]float64{6}, lanes.Most)}
	for b.Loop() {
		_, _ = lanes.Each(b.Context(), values, m.Clock.Steps(), func(int, [][]float64) {})
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*lanes.Most), "ns/run")
}
