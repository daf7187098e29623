package loops

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// reference is a model made of Go functions, and the method as its papers give it.
// It shares nothing with the package, or with the simulator.
type reference struct {
	stocks, others []string // the others in the order of calculation
	inputs         map[string][]string
	equation       map[string]func(values map[string]float64) float64
	direction      map[[2]string]float64 // of a flow into a stock
	lines          []string              // the same model in TOML
	run            []map[string]float64
}

const referenceDT, referenceStop = 0.25, 5

func newReference(seed uint64) *reference {
	random := rand.New(rand.NewPCG(seed, 2))
	r := &reference{inputs: map[string][]string{}, equation: map[string]func(map[string]float64) float64{},
		direction: map[[2]string]float64{}}
	now := map[string]float64{}
	for i := range 1 + random.IntN(4) {
		name := fmt.Sprint("s", i)
		now[name] = 1 + random.Float64()
		r.stocks = append(r.stocks, name)
		r.lines = append(r.lines, fmt.Sprintf("stocks.%s = %v", name, now[name]))
	}
	readable := slices.Clone(r.stocks)
	for i := range random.IntN(5) {
		name := fmt.Sprint("a", i)
		r.lines = append(r.lines, fmt.Sprintf("auxiliaries.%s = %q", name, r.define(random, name, readable)))
		readable = append(readable, name)
	}
	for i, stock := range slices.Concat(r.stocks, r.stocks) {
		name, side, direction := fmt.Sprint("f", i), "to", 1.0
		if i >= len(r.stocks) {
			side, direction = "from", -1
		}
		r.direction[[2]string{name, stock}] = direction
		r.inputs[stock] = append(r.inputs[stock], name)
		equation := r.define(random, name, readable)
		r.lines = append(r.lines, fmt.Sprintf("flows.%s = { %s = %q, equation = %q }", name, side, stock, equation))
	}
	r.simulate(now)
	return r
}

func (r *reference) define(random *rand.Rand, name string, readable []string) (text string) {
	a, b, k := readable[random.IntN(len(readable))], readable[random.IntN(len(readable))], 0.1+random.Float64()/2
	forms := []struct {
		text  string
		value func(a, b float64) float64
	}{
		{"%v * %s - %s / 4", func(a, b float64) float64 { return k*a - b/4 }},
		{"%v * %s / (1 + %s^2)", func(a, b float64) float64 { return k * a / (1 + b*b) }},
		{"%v * %s * SIN(%s)", func(a, b float64) float64 { return k * a * math.Sin(b) }},
		{"MAX(%v * %s, %s / 3)", func(a, b float64) float64 { return max(k*a, b/3) }},
	}
	form := forms[random.IntN(len(forms))]
	r.others = append(r.others, name)
	r.inputs[name] = slices.Compact([]string{a, b})
	r.equation[name] = func(v map[string]float64) float64 { return form.value(v[a], v[b]) }
	return fmt.Sprintf(form.text, k, a, b)
}

func (r *reference) simulate(now map[string]float64) {
	for range int(referenceStop/referenceDT) + 1 {
		for _, name := range r.others {
			now[name] = r.equation[name](now)
		}
		r.run = append(r.run, maps.Clone(now))
		for _, stock := range r.stocks {
			now[stock] += referenceDT * r.net(stock, now)
		}
	}
}

func (r *reference) net(stock string, values map[string]float64) (net float64) {
	for _, flow := range r.inputs[stock] {
		net += r.direction[[2]string{flow, stock}] * values[flow]
	}
	return net
}

func (r *reference) link(x, z string, step int) float64 {
	before, after := r.run[step], r.run[step+1]
	dx, dz := after[x]-before[x], after[z]-before[z]
	if direction := r.direction[[2]string{x, z}]; direction != 0 && dx != 0 {
		return direction * math.Abs(dx/(r.net(z, after)-r.net(z, before)))
	}
	if dx == 0 || dz == 0 {
		return 0
	}
	mixed := maps.Clone(before)
	mixed[x] = after[x]
	p := r.equation[z](mixed) - before[z]
	return math.Copysign(p/dz, p/dx)
}

// cycles tries every path backward from each stock, through no earlier stock.
func (r *reference) cycles() (found [][]string) {
	var extend func(path, barred []string)
	extend = func(path, barred []string) {
		for _, source := range r.inputs[path[0]] {
			if last := len(path) - 1; source == path[last] {
				found = append(found, slices.Concat(path[last:], path[:last]))
			} else if !slices.Contains(path, source) && !slices.Contains(barred, source) {
				extend(append([]string{source}, path...), barred)
			}
		}
	}
	for i, stock := range r.stocks {
		extend([]string{stock}, r.stocks[:i])
	}
	return found
}

func (r *reference) reaches(from, to string) bool {
	seen := []string{to}
	for i := 0; i < len(seen); i++ {
		for _, source := range r.inputs[seen[i]] {
			if !slices.Contains(seen, source) {
				seen = append(seen, source)
			}
		}
	}
	return slices.Contains(seen, from)
}

// shares gives those of one step, by path.
func (r *reference) shares(step int) map[string]float64 {
	cycles := r.cycles()
	scores := slices.Repeat([]float64{1}, len(cycles))
	for k, c := range cycles {
		for i, name := range c {
			scores[k] *= r.link(name, c[(i+1)%len(c)], step)
		}
	}
	shares := map[string]float64{}
	for k, c := range cycles {
		total := 1e-300
		for j, other := range cycles {
			if r.reaches(c[0], other[0]) && r.reaches(other[0], c[0]) {
				total += math.Abs(scores[j])
			}
		}
		shares[strings.Join(c, " → ")] = scores[k] / total
	}
	return shares
}

func TestRandomModelsAgreeWithTheReference(t *testing.T) {
	acting := 0
	for seed := range uint64(80) {
		want := newReference(seed)
		got := find(t, model(referenceStop, referenceDT, want.lines...))
		acting += len(Acting(got.Loops))
		if len(got.Loops) != len(want.cycles()) || !got.Complete {
			t.Fatalf("seed %d: got %s\nwant %v", seed, describe(got), want.cycles())
		}
		for step := range got.Times {
			shares := want.shares(step)
			for _, l := range got.Loops {
				if share, ok := shares[l.Key]; !ok || !(math.Abs(l.Shares[step]-share) < 1e-7) {
					t.Fatalf("seed %d, step %d: %s has %v, want %v", seed, step, l.Key, l.Shares[step], share)
				}
			}
		}
	}
	if acting < 400 {
		t.Errorf("only %d loops act, which tests little", acting)
	}
}
