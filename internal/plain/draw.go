package plain

import (
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/system/noise"
)

// draws is package noise written as equations, so that the simulator and a
// workbook need nothing more to repeat it. Step n has round n.
type draws struct {
	multiplier, shift *expr.Node
	count             int
}

func modulo(x *expr.Node) *expr.Node { return expr.Apply(expr.Mod, x, expr.Num(noise.P)) }

// draw gives a new number from 0 up to 1 at each step.
func (s *scope) draw() *expr.Node {
	if s.Seed == system.None {
		s.addSeed()
	}
	mixed := plus(times(expr.Num(float64(noise.Key(s.draws.count))), s.draws.multiplier), s.draws.shift)
	s.draws.count++
	return s.named("random draw", over(modulo(mixed), expr.Num(noise.P)))
}

func (b *builder) addSeed() {
	seed := b.add(system.Constant, "SEED", Detail{Owner: len(b.Vars)})
	seed.ID, seed.Implied, seed.Whole, seed.Values, seed.Min, seed.Max = "SEED", true, true, []float64{float64(b.Draft.Seed)}, 0, noise.P-1
	seed.About = "settles every random draw"
	if b.previous.Vars != nil {
		seed.Values = b.previous.Vars[b.previous.Seed].Values
	}
	b.Seed = seed.Slot
	mix := func(name string, n *expr.Node) *expr.Node {
		for _, salt := range []*expr.Node{expr.Num(noise.FirstSalt), seed.Ref(), expr.Num(noise.LastSalt)} {
			x := modulo(plus(n, salt))
			n = b.imply(system.Auxiliary, name, seed, modulo(times(modulo(times(x, x)), x))).Ref()
		}
		return n
	}
	even := times(expr.Num(2), b.ref(Step))
	b.draws.multiplier = expr.Apply(expr.Max, expr.Num(1), mix("shuffle of the step, for random draws", even))
	b.draws.shift = mix("second shuffle of the step, for random draws", plus(even, expr.Num(1)))
}
