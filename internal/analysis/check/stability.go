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
	// A stock explodes if it swings out so many times as far as in a sound run. Other draws alone may make a great difference.
	explosion, explosionWithDraws = 10, 100
	halvings                      = 10
)

// observed is what one run shows of its soundness.
type observed struct {
	failure  error
	swinging []Swing
	stocks   []course // the author's
}

// course is how a stock has moved.
type course struct {
	slot      int
	low, peak float64 // its least value or 0, and its farthest from 0
	turns     int
	// The rest is of the step before.
	before, move float64
}

func (c *course) add(r *plain.Run) {
	x := r.Values[c.slot]
	if move := x - c.before; move != 0 && r.Step() > 0 {
		if move*c.move < 0 {
			c.turns++
		}
		c.move = move
	}
	c.before, c.low, c.peak = x, min(c.low, x), max(c.peak, math.Abs(x))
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
	o := &observed{}
	for _, slot := range authorsStocks(m) {
		o.stocks = append(o.stocks, course{slot: slot})
	}
	o.failure = m.Each(c.ctx, func(r *plain.Run) error {
		for i := range o.stocks {
			o.stocks[i].add(r)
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

// outgrowing gives the index of a stock that oscillates, and goes over so many times as far as in another run, or -1.
// Too large a DT makes growth that does not oscillate slower, and never faster.
func (o *observed) outgrowing(other *observed, times float64) int {
	for i, own := range o.stocks {
		if peak := other.stocks[i].peak; own.turns >= 4 && own.peak > times*peak && peak > 1e-9 {
			return i
		}
	}
	return -1
}

func authorsStocks(m *plain.Model) (slots []int) {
	for _, v := range m.Of(system.Stock) {
		if !v.Implied {
			slots = append(slots, v.Slot)
		}
	}
	return slots
}

// withDT gives nil if the model cannot have a DT, or if a run with it would take too long.
func (c *checker) withDT(dt float64) *plain.Model {
	if !c.afford(c.cost(dt)) {
		return nil
	}
	m, _ := c.model.Changed(plain.Changes{DT: &dt})
	return m
}

// stability blames DT for a run that swings, fails or explodes only if a smaller one changes that.
func (c *checker) stability() {
	m := c.model
	c.Swings = swingsOf(m)
	if !c.afford(c.cost(m.Clock.DT)) {
		c.tooLong(Unstable)
		return
	}
	base := c.observe(m)
	c.base = base
	isWild := base.failure != nil || base.swinging != nil
	if isWild {
		c.left += max(ForExport.Terms, 6*c.cost(m.Clock.DT)) // so grave a fault is worth the wait
	}
	runs, isSound := c.findSound()
	last, dt := runs[len(runs)-1], math.Ldexp(m.Clock.DT, 1-len(runs))
	times := float64(explosion)
	if m.Seed != system.None {
		times = explosionWithDraws
	}
	// If no DT that was tried is small enough, each gives other nonsense.
	isStiff := !isSound && base.swinging != nil && len(runs) > 1 &&
		(runs[1].failure != nil && base.failure == nil || base.outgrowing(runs[1], times) >= 0 || runs[1].outgrowing(base, times) >= 0)
	switch exploding := base.outgrowing(last, times); {
	case isSound && (isWild || exploding >= 0):
		c.findUnstable(exploding, last, dt)
		return
	case isStiff:
		c.findUnstable(-1, nil, dt)
		return
	case base.failure != nil:
		c.Findings = append(c.Findings, FailureOf(Fails, base.failure))
	case m.Clock.Steps() < FewestSteps:
		c.skip(Unstable, "not checked, since the run has too few steps")
	case !isSound && len(runs) <= halvings:
		c.tooLong(Unstable)
	case base.swinging != nil:
		c.pass(Unstable, "%s swings from step to step with any DT, so that is the model's own doing", subject(m, base.swinging[0].Stock))
	default:
		c.pass(Unstable, "no stock explodes, or keeps swinging, because of DT")
	}
	c.Swings = slices.DeleteFunc(c.Swings, func(s Swing) bool { return slices.Contains(base.swinging, s) })
}

// findSound halves DT until a run neither fails nor swings, and is about the size of the
// next. It gives the runs from the model's own up to that one, or all that it could make.
func (c *checker) findSound() (runs []*observed, isSound bool) {
	runs = []*observed{c.base}
	for len(runs) <= halvings {
		m := c.withDT(math.Ldexp(c.model.Clock.DT, -len(runs)))
		if m == nil {
			break
		}
		last, next := runs[len(runs)-1], c.observe(m)
		// A stock that swings at any DT, as under a thermostat, does not stand in the way.
		swings := len(last.swinging)
		isCalm := swings == 0 || swings < len(c.base.swinging) && swings == len(next.swinging)
		if last.failure == nil && isCalm && last.outgrowing(next, 1.5) < 0 {
			return runs, true
		}
		runs = append(runs, next)
	}
	return runs, false
}

// findUnstable takes the index of a stock that explodes, or -1, and the run with a DT that is sound, or nil.
func (c *checker) findUnstable(exploding int, sound *observed, dt float64) {
	m, base := c.model, c.base
	c.Swinging = base.swinging
	var def *draft.Def
	var what string
	switch {
	case base.swinging != nil:
		first := base.swinging[0]
		def, what = m.Details[first.Stock].Def, first.Describe(m)
	case exploding >= 0:
		stock := base.stocks[exploding]
		c.Exploding = &Explosion{stock.slot, stock.peak}
		def, what = m.Details[stock.slot].Def, m.Vars[stock.slot].Name+" swings ever wider"
	default:
		failure := FailureOf(Fails, base.failure)
		def, what = &draft.Def{Line: failure.Line}, failure.Message.String()
	}
	if exploding >= 0 {
		what += fmt.Sprintf(", and %s reaches %.3G where a smaller DT gives %.3G",
			m.Vars[base.stocks[exploding].slot].Name, base.stocks[exploding].peak, sound.stocks[exploding].peak)
	}
	advice := message.New("use %s or less", message.DT.Is(expr.Format(dt)))
	if sound == nil {
		advice = message.New("even %s is too large, so look for a time constant that is far too short", expr.Brief(dt))
	} else if c.Exploding != nil && m.Clock.Method == draft.Euler {
		advice = message.New("try %s, or %s", message.Method.Is(string(draft.RK4)), advice)
	}
	if m.Clock.DT == 1 {
		advice = message.New("%s, unless the model is meant to move in whole steps", advice)
	}
	c.find(Unstable, def, "DT %s is too large: %s; %s", expr.Brief(m.Clock.DT), what, advice)
	c.Instability = c.Findings[len(c.Findings)-1].Message
}

// subject names a stock as its author knows it.
func subject(m *plain.Model, stock int) string {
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
