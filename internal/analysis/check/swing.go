package check

import (
	"math"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Swing tests whether a stock's moves undo the moves before them. Under Euler's method those are
// its moves in one step and the next. Under Runge-Kutta, where too large a DT sends a stock the wrong
// way without any swing, they are its first trial move and its real one. A workbook makes the same test.
type Swing struct {
	Stock int
	// Trial is the slot of the trial value, or system.None.
	Trial int
	// Undone is how much of the first move the second must undo on average. Noise and pulses undo up to half.
	Undone float64
}

const (
	// FewestSteps is the shortest run in which a swing can be told from chance.
	FewestSteps = 5
	// Stillness is the part of a stock's squared values below which its squared moves are only rounding.
	Stillness = 1e-12
	// Vast is a value whose square is near the largest number. A stock that passes it counts as swinging.
	Vast = 1e150
)

// Describe says what a stock does that passes the test.
func (s Swing) Describe(m *plain.Model) string {
	if s.Trial != system.None {
		return subject(m, s.Stock) + " moves against its own flows"
	}
	return subject(m, s.Stock) + " swings from step to step"
}

func swingsOf(m *plain.Model) (tests []Swing) {
	undone := 0.8
	if m.Seed != system.None {
		undone = 0.95
	}
	following := m.FollowingStocks()
	isFeedback := func(n *expr.Node) bool { return n.Op == expr.Name && following[n.Slot] }
	for _, v := range m.Of(system.Stock) {
		trial, hasTrial := m.Trial(v.Slot)
		switch rate := m.Details[v.Slot].Rate; {
		case rate == nil || m.Clock.Steps() < FewestSteps:
		case !v.Implied && !rate.Has(isFeedback): // it swings only as its input does
		case m.Clock.Method == draft.Euler:
			tests = append(tests, Swing{v.Slot, system.None, undone})
		case hasTrial:
			tests = append(tests, Swing{v.Slot, trial, undone})
		}
	}
	return tests
}

// watch makes a test on every stride-th step of a run.
type watch struct {
	Swing
	stride       int
	before, move float64
	isVast       bool
	// These are sums: of the squares of the first moves and of the second, of their products, and of the squares of the values.
	first, second, product, values float64
}

func (w *watch) add(r *plain.Run) {
	if w.stride > 1 && r.Step()%w.stride != 0 {
		return
	}
	x := r.Values[w.Stock]
	first, second := w.move, x-w.before
	if r.Step() > w.stride || r.Step() == 1 && w.Trial != system.None {
		w.first += first * first
		w.second += second * second
		w.product += first * second
		w.values += w.before * w.before
	}
	w.isVast = w.isVast || math.Abs(x) > Vast
	w.before, w.move = x, second
	if w.Trial != system.None {
		w.move = r.Values[w.Trial] - x
	}
}

func (w *watch) swings() bool {
	scale := math.Sqrt(w.first) * math.Sqrt(w.second)
	if w.Trial == system.None {
		scale = max(scale, w.first) // a swing that dies at once does no harm
	}
	return w.isVast || w.first > Stillness*w.values && w.product < -w.Undone*scale
}
