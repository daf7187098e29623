package check

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/system"
)

const (
	// tolerance is the part of its largest value by which a change of DT may move a stock.
	tolerance = 0.01
	// A larger DT is advised only for a run of more than manySteps, and leaves it at least enoughSteps.
	manySteps, enoughSteps = 2000, 100
)

// gap is how far apart two runs are: in the stock that differs most, as a part of its largest value.
type gap struct {
	stock int
	part  float64
}

func (g gap) String() string {
	switch percent := 100 * g.part; {
	case percent < 0.001:
		return "less than 0.001%"
	case percent < 10:
		return fmt.Sprintf("%.2g%%", percent)
	}
	return fmt.Sprintf("%.0f%%", 100*g.part)
}

// apart compares two runs at the times of the coarser. If one fails, the gap is infinite.
func (c *checker) apart(coarse, fine *plain.Model) gap {
	stocks := authorsStocks(c.model)
	farthest, size, before := make([]float64, len(stocks)), make([]float64, len(stocks)), make([]float64, len(stocks))
	run, err := fine.Begin()
	if err == nil {
		err = coarse.Each(c.ctx, func(r *plain.Run) error {
			for run.Time() < r.Time() && run.Step() < fine.Clock.Steps() {
				for i, slot := range stocks {
					before[i] = run.Values[slot]
				}
				if err := run.Advance(); err != nil {
					return err
				}
			}
			past := (run.Time() - r.Time()) / fine.Clock.DT
			for i, slot := range stocks {
				if x := run.Values[slot] - past*(run.Values[slot]-before[i]); past >= 0 {
					farthest[i], size[i] = max(farthest[i], math.Abs(x-r.Values[slot])), max(size[i], math.Abs(x), math.Abs(r.Values[slot]))
				}
			}
			return nil
		})
	}
	widest := gap{stock: stocks[0]}
	if err != nil {
		return gap{stocks[0], math.Inf(1)}
	}
	residue := 1e-9 * slices.Max(size) // what rounding leaves of a stock that should be 0
	for i, slot := range stocks {
		if part := farthest[i] / max(size[i], residue); part > widest.part && farthest[i] > residue {
			widest = gap{slot, part}
		}
	}
	return widest
}

// halved measures what halving a DT does. It reports false if it cannot.
func (c *checker) halved(dt float64) (gap, bool) {
	coarse := c.withDT(dt)
	if coarse == nil {
		return gap{}, false
	}
	fine := c.withDT(dt / 2)
	if fine == nil {
		return gap{}, false
	}
	return c.apart(coarse, fine), true
}

func (c *checker) dt() {
	const mostHalvings = 7
	m, dt := c.model, c.model.Clock.DT
	switch {
	case len(authorsStocks(m)) == 0:
		c.skip(DT, "not checked, since the model has no stocks")
		return
	case m.Seed != system.None:
		c.skip(DT, "not checked, since another DT would draw other random numbers")
		return
	}
	own, ok := c.halved(dt)
	switch {
	case !ok:
		c.tooLong(DT)
		return
	case math.IsInf(own.part, 0):
		c.find(DT, nil, "the run fails if DT is halved; look for an equation that relies on the value of DT or on exact times")
		return
	case own.part <= tolerance:
		c.largerDT()
		c.pass(DT, "halving DT from %s moves the stocks by %s of their size at most", expr.Brief(dt), own)
		return
	}
	stock, tried := m.Vars[own.stock], dt
	moves := fmt.Sprintf("halving DT from %s moves %s by %s of its size, so it may be off by that much or more",
		expr.Brief(dt), stock.Name, own)
	for range mostHalvings {
		g, ok := c.halved(tried / 2)
		if !ok {
			break
		}
		if tried /= 2; g.part <= tolerance {
			c.find(DT, m.Details[stock.Slot].Def, "%s; %s would do, since halving that moves no stock by over 1%%",
				moves, message.DT.Is(expr.Format(tried)))
			return
		}
	}
	c.find(DT, m.Details[stock.Slot].Def, "%s; to stay within 1%% DT must be below %s, unless the model is meant to move in whole steps",
		moves, expr.Brief(tried))
}

// largerDT advises one if it makes a long run at least four times shorter.
func (c *checker) largerDT() {
	m := c.model
	steps := m.Clock.Steps()
	if steps <= manySteps {
		return
	}
	larger := roundDTs(m, 4*m.Clock.DT, m.Clock.DT*float64(steps)/enoughSteps)
	gaps := map[int]gap{}
	tooLarge := sort.Search(len(larger), func(i int) bool {
		coarse := c.withDT(larger[i])
		if coarse == nil || !c.afford(c.cost(m.Clock.DT)) || c.observe(coarse).swinging != nil {
			return true
		}
		gaps[i] = c.apart(coarse, m)
		return gaps[i].part > tolerance
	})
	if i := tooLarge - 1; i >= 0 {
		fewer := int(math.Round((m.Clock.Stop - m.Clock.Start) / larger[i]))
		c.find(DT, nil, "DT is smaller than it need be: %s takes %s steps in place of %s, and moves the stocks by %s of their size at most",
			message.DT.Is(expr.Format(larger[i])), message.Number(fewer), message.Number(steps), gaps[i])
	}
}

// roundDTs lists in order the round numbers in a range that divide a model's run.
func roundDTs(m *plain.Model, least, most float64) (all []float64) {
	for power := -12; power <= 12; power++ {
		for _, digit := range []float64{1, 2, 5} {
			all = append(all, expr.Compute(expr.Round, digit*math.Pow10(power), 12))
		}
		if power < -1 {
			all = append(all, math.Ldexp(1, power))
		}
	}
	slices.Sort(all)
	return slices.DeleteFunc(all, func(dt float64) bool {
		steps := (m.Clock.Stop - m.Clock.Start) / dt
		return dt < least || dt > most || math.Abs(steps-math.Round(steps)) > 1e-9*steps
	})
}

// FittingDT advises the least round DT with which a run has at most so many steps, and says how far it
// moves the stocks. It says nothing if that is unstable, or moves them by over a tenth.
func FittingDT(ctx context.Context, m *plain.Model, steps int) message.Text {
	c, span := newChecker(ctx, m, Effort{Terms: Thorough.Terms, Runs: 2}), m.Clock.Stop-m.Clock.Start
	fitting := roundDTs(m, span/float64(max(steps, 1)), span/FewestSteps)
	if len(fitting) == 0 {
		return message.Text{}
	}
	option, coarse := message.DT.Is(expr.Format(fitting[0])), c.withDT(fitting[0])
	switch {
	case coarse == nil || c.observe(coarse).swinging != nil:
		return message.Text{}
	case m.Seed != system.None:
		return message.New("%s fits, with other random draws", option)
	case len(authorsStocks(m)) == 0:
		return message.New("%s fits", option)
	}
	g := c.apart(coarse, m)
	if g.part > 10*tolerance {
		return message.Text{}
	}
	return message.New("%s fits, and moves the stocks by %s of their size at most", option, g)
}
