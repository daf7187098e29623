package check

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

const (
	// A run explodes if its largest stock is so many times that of a sound run.
	explosion = 10
	halvings  = 10
)

// observed is what one run shows of its soundness.
type observed struct {
	failure  error
	swinging []Swing
	// low has by slot the least value of each of the author's stocks, or 0. largest is the one that goes farthest from 0, to peak.
	low     []float64
	largest int
	peak    float64
}

func (c *checker) observe(m *plain.Model) *observed {
	// With a smaller DT, a stock is also watched at the model's own steps. If it
	// still swings from one of those to the next, as under pulses, DT is not the cause.
	stride := int(math.Round(c.model.Clock.DT / m.Clock.DT))
	var watches []*watch
	for _, test := range swingsOf(m) {
		watches = append(watches, &watch{Swing: test, stride: 1})
		if stride > 1 && test.Trial == system.None {
			watches = append(watches, &watch{Swing: test, stride: stride})
		}
	}
	o, stocks := &observed{low: make([]float64, len(m.Vars))}, authorsStocks(m)
	o.failure = m.Each(c.ctx, func(r *plain.Run) error {
		for _, slot := range stocks {
			x := r.Values[slot]
			o.low[slot] = min(o.low[slot], x)
			if math.Abs(x) > o.peak {
				o.largest, o.peak = slot, math.Abs(x)
			}
		}
		for _, w := range watches {
			w.add(r)
		}
		return nil
	})
	for _, w := range watches {
		if w.swings() && !slices.Contains(o.swinging, w.Swing) {
			o.swinging = append(o.swinging, w.Swing)
		}
	}
	return o
}

func authorsStocks(m *plain.Model) (slots []int) {
	for _, v := range m.Of(system.Stock) {
		if !v.Implied {
			slots = append(slots, v.Slot)
		}
	}
	return slots
}

// withDT gives nil if the model cannot have a DT, or if so many runs with it would take too long.
func (c *checker) withDT(dt float64, runs int) *plain.Model {
	if !c.afford(runs * c.cost(dt)) {
		return nil
	}
	m, _ := c.model.Changed(plain.Changes{DT: &dt})
	return m
}

// stability blames DT for a run that swings, fails or explodes only if a smaller one cures that.
func (c *checker) stability() {
	m := c.model
	c.Swings = swingsOf(m)
	if !c.afford(c.cost(m.Clock.DT)) {
		c.tooLong(Unstable)
		return
	}
	c.base = c.observe(m)
	isWild := c.base.failure != nil || c.base.swinging != nil
	if isWild {
		c.left += max(ForExport.Terms, 6*c.cost(m.Clock.DT)) // so grave a fault is worth the wait
	}
	sound, dt, isDone := c.findSound(isWild)
	explodes := sound != nil && c.base.peak > explosion*sound.peak && sound.peak > 0
	switch {
	case sound != nil && (isWild || explodes):
		c.Swinging = c.base.swinging
		c.findUnstable(sound, dt)
		return
	case c.base.failure != nil:
		c.Findings = append(c.Findings, FailureOf(Fails, c.base.failure))
	case !isDone:
		c.tooLong(Unstable)
	default:
		c.pass(Unstable, "no stock swings or explodes because of DT")
	}
	c.Swings = slices.DeleteFunc(c.Swings, func(s Swing) bool { return slices.Contains(c.base.swinging, s) })
}

// findSound halves DT until a run neither fails nor swings, and is about the size of the next.
// It gives nil if none is, or if that is the model's own. It reports false if the effort ran out first.
func (c *checker) findSound(isWild bool) (sound *observed, dt float64, isDone bool) {
	last, dt := c.base, c.model.Clock.DT
	for range halvings {
		m := c.withDT(dt/2, 1)
		if m == nil {
			return nil, 0, false
		}
		next := c.observe(m)
		// A stock that swings at any DT, as under a thermostat, does not stand in the way.
		swings := len(last.swinging)
		isCalm := last.failure == nil && (swings == 0 || swings < len(c.base.swinging) && swings == len(next.swinging))
		isSettled := next.failure == nil && last.peak < 1.5*next.peak || last.peak == 0
		switch {
		case isCalm && isSettled && len(next.swinging) <= swings:
			return last, dt, true
		case !isWild && last == c.base && (next.failure != nil || c.model.Seed != system.None):
			return nil, 0, true // other draws would give other sizes anyway
		}
		last, dt = next, dt/2
	}
	return nil, 0, true
}

func (c *checker) findUnstable(sound *observed, dt float64) {
	m, slot := c.model, c.base.largest
	what := "grows without bound"
	if c.base.swinging != nil {
		slot, what = c.base.swinging[0].Stock, "swings up and down from step to step"
		if c.base.swinging[0].Trial != system.None {
			what = "moves against its own flows"
		}
	}
	switch {
	case c.base.peak > explosion*sound.peak:
		what += fmt.Sprintf(", and the stocks reach %.3G where they should stay within %s", c.base.peak, expr.Brief(sound.peak))
	case c.base.failure != nil:
		what, slot = "", system.None
	}
	if slot == system.None {
		c.find(Unstable, nil, "the run fails with DT %s, and does not with a smaller one; use %s or less", expr.Brief(m.Clock.DT), message.DT.Is(expr.Format(dt)))
		return
	}
	c.find(Unstable, m.Details[slot].Def, "DT %s is too large: %s %s; that comes from the steps and not from the model, so use %s or less",
		expr.Brief(m.Clock.DT), Subject(m, slot), what, message.DT.Is(expr.Format(dt)))
}

// Subject names a stock as its author knows it.
func Subject(m *plain.Model, stock int) string {
	if m.Vars[stock].Implied {
		return "the smooth or delay in " + m.Vars[m.Details[stock].Owner].Name
	}
	return m.Vars[stock].Name
}

// FailureOf makes a finding of the error of a model that cannot be read or run.
func FailureOf(kind Kind, err error) Finding {
	if placed, ok := errors.AsType[*draft.Error](err); ok {
		return Finding{Kind: kind, Line: placed.Line, Message: message.New("%v", placed.Err)}
	}
	return Finding{Kind: kind, Message: message.New("%v", err)}
}
