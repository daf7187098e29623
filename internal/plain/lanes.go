package plain

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/system"
)

const (
	// FewestLanes is about where runs side by side become quicker than runs in turn.
	FewestLanes = 8
	mostLanes   = 256
	// laneValues bounds the numbers that the runs hold together.
	laneValues = 1 << 18
)

// Lanes makes many runs of a model side by side. They differ in some constants,
// and each register of the program holds a value for each. Every value is that of
// the single run, bit for bit. It is safe for concurrent use.
type Lanes struct {
	// Most is how many runs to make at once.
	Most int
	// MayReshape says that an input could give the model other equations, or another clock.
	MayReshape bool

	model   *Model
	inputs  []int
	program *program
	steps   []batch // the program's, without those of the time
	// initial has what the stocks' initial values need, if an input is among that.
	initial map[int]bool
	// reaches says how many earlier steps are kept, by slot.
	reaches map[int]int
	// ends are the variables whose failure no other would pass on.
	ends []int
}

// NewLanes takes the slots of the constants that differ. It gives nil if the runs
// have to be made in turn: they are too large, or the model itself does not start.
func (m *Model) NewLanes(inputs []int) *Lanes {
	r, err := m.Begin()
	if err != nil {
		return nil
	}
	l := &Lanes{model: m, inputs: inputs, program: r.program, ends: m.unpassed(), reaches: map[int]int{}}
	l.MayReshape = slices.ContainsFunc(inputs, func(slot int) bool { return m.Details[slot].settles })
	values, reachesDiffer := len(r.program.registers), l.hasInput(m.behind(m.stepsBack()))
	for slot, p := range r.pasts {
		l.reaches[slot] = p.reach
		if reachesDiffer {
			l.reaches[slot] = m.Clock.Steps() + 1
		}
		values += l.reaches[slot]
	}
	if l.Most = min(mostLanes, laneValues/values); l.Most < FewestLanes {
		return nil
	}
	for _, b := range r.program.batches {
		b.instructions = slices.DeleteFunc(b.instructions, func(in instruction) bool { return r.program.exact[in.to] })
		l.steps = append(l.steps, b)
	}
	var stocks []*expr.Node
	for _, stock := range m.Of(system.Stock) {
		stocks = append(stocks, stock.Ref())
	}
	if needed := m.behind(stocks); l.hasInput(needed) {
		l.initial = needed
	}
	return l
}

func (l *Lanes) hasInput(slots map[int]bool) bool {
	return slices.ContainsFunc(l.inputs, func(slot int) bool { return slots[slot] })
}

// stepsBack gives the second argument of every call of Earlier.
func (m *Model) stepsBack() (steps []*expr.Node) {
	for _, call := range m.earlierCalls() {
		steps = append(steps, call.Args[1])
	}
	return steps
}

// unpassed lists the variables that change, and that no equation is sure to read.
func (m *Model) unpassed() (slots []int) {
	passed := map[int]bool{Step: true, Time: true}
	var mark func(n *expr.Node)
	mark = func(n *expr.Node) {
		switch {
		case n.Op == expr.Name:
			passed[n.Slot] = true
		case n.Op == expr.If:
			mark(n.Args[0])
		case !isCall(n, Earlier):
			for _, arg := range n.Args {
				mark(arg)
			}
		}
	}
	changing := slices.Clone(m.StepOrder)
	for _, slot := range m.StepOrder {
		mark(m.Vars[slot].Eq)
	}
	for _, stock := range m.Of(system.Stock) {
		mark(stock.Next)
		changing = append(changing, stock.Slot)
	}
	return slices.DeleteFunc(changing, func(slot int) bool { return passed[slot] })
}

// laneRun is some runs at one step.
type laneRun struct {
	*Lanes
	step      int
	registers [][]float64         // by register, then by run
	pasts     map[int][][]float64 // by slot, a ring of the values at earlier steps
	health    []float64           // 0 for a run until it fails
}

// Each is Model.Each up to a last step, for runs that have these values, by input and then by run.
// visit gets the values by slot and then by run. A run that fails, or that needs
// other equations, goes on with values that mean nothing. The result says which did.
func (l *Lanes) Each(ctx context.Context, values [][]float64, last int, visit func(step int, values [][]float64)) (failed []bool, err error) {
	r := l.begin(values)
	for ; ctx.Err() == nil; r.move() {
		fill(r.registers[Step], float64(r.step))
		fill(r.registers[Time], l.model.Clock.Time(r.step)+0) // not minus zero
		r.run(l.steps)
		for _, slot := range l.ends {
			r.check(slot)
		}
		if r.step == 0 || r.step == last {
			for slot := range l.model.Vars {
				r.check(slot)
			}
		}
		visit(r.step, r.registers)
		if r.step == last {
			break
		}
	}
	for _, x := range r.health {
		failed = append(failed, x != 0)
	}
	return failed, ctx.Err()
}

func (l *Lanes) begin(values [][]float64) *laneRun {
	runs := len(values[0])
	r := &laneRun{Lanes: l, health: make([]float64, runs), pasts: map[int][][]float64{}}
	r.registers = NewTable(len(l.program.registers), runs)
	for i, x := range l.program.registers {
		fill(r.registers[i], x)
	}
	for i, slot := range l.inputs {
		copy(r.registers[slot], values[i])
	}
	for slot, reach := range l.reaches {
		r.pasts[slot] = NewTable(reach, runs)
	}
	if l.initial != nil {
		r.startStocks()
	}
	if l.MayReshape {
		r.checkAnswers()
	}
	r.run(l.program.once)
	return r
}

// eachModel calls visit with the model of each run in turn. It is valid only during the call.
func (r *laneRun) eachModel(visit func(run int, m *Model)) {
	m := *r.model
	m.Vars = slices.Clone(m.Vars)
	for run := range r.health {
		for _, slot := range r.inputs {
			m.setValue(slot, r.registers[slot][run])
		}
		visit(run, &m)
	}
}

// startStocks works out each run's initial values as a single run does.
func (r *laneRun) startStocks() {
	stocks := r.model.Of(system.Stock)
	r.eachModel(func(run int, m *Model) {
		single, err := m.start(nil, func(slot int) bool { return r.initial[slot] })
		if err != nil {
			r.health[run] = math.NaN()
			return
		}
		for _, stock := range stocks {
			r.registers[stock.Slot][run] = single.Values[stock.Slot]
		}
	})
}

// checkAnswers gives up the runs that would answer one of the Questions otherwise.
func (r *laneRun) checkAnswers() {
	built := r.model.answers()
	r.eachModel(func(run int, m *Model) {
		if answers, err := m.answer(m.Questions); err != nil || !slices.Equal(answers, built) {
			r.health[run] = math.NaN()
		}
	})
}

func (r *laneRun) check(slot int) {
	floats.AddScaled(r.health, 0, r.registers[slot])
}

func (r *laneRun) move() {
	for slot, past := range r.pasts {
		copy(past[r.step%len(past)], r.registers[slot])
	}
	for _, in := range r.program.stocks {
		copy(r.registers[in.to], r.registers[in.a])
	}
	r.step++
}

func (r *laneRun) run(batches []batch) {
	for _, b := range batches {
		for _, in := range b.instructions {
			r.execute(b.op, in)
		}
	}
}

// execute is program.execute for one instruction, in every run.
func (r *laneRun) execute(op expr.Op, in instruction) {
	to, a, b, c := r.registers[in.to], r.registers[in.a], r.registers[in.b], r.registers[in.c]
	done := inFours(op, to, a, b)
	to, a, b = to[done:], a[done:], b[done:]
	switch op {
	case opCopy:
		copy(to, a)
	case expr.Add:
		across(to, a, b, func(a, b float64) float64 { return a + b })
	case expr.Sub:
		across(to, a, b, func(a, b float64) float64 { return a - b })
	case expr.Mul:
		across(to, a, b, func(a, b float64) float64 { return a * b })
	case expr.Div:
		across(to, a, b, divide)
	case expr.Min:
		across(to, a, b, lesser)
	case expr.Max:
		across(to, a, b, greater)
	case expr.If:
		for i, test := range a {
			chosen := b[i]
			if test == 0 {
				chosen = c[i]
			}
			to[i] = chosen + test*0
		}
	case opLookup:
		graph := r.model.Details[in.a].Graph
		across(to, b, b, func(x, _ float64) float64 { return graph.At(x) + x*0 })
	case opEarlier:
		r.earlier(to, b, c, r.pasts[int(in.a)])
	default:
		across(to, a, b, func(a, b float64) float64 { return compute(op, a, b) })
	}
}

func (r *laneRun) earlier(to, steps, otherwise []float64, past [][]float64) {
	for i, back := range steps {
		switch {
		case !expr.Finite(back) || back < 1:
			to[i] = math.NaN()
		case back > float64(r.step):
			to[i] = otherwise[i]
		default:
			to[i] = past[(r.step-int(back))%len(past)][i]
		}
	}
}

// across is small enough for the compiler to inline, and f with it.
func across(to, a, b []float64, f func(a, b float64) float64) {
	a, b = a[:len(to)], b[:len(to)]
	for i := range to {
		to[i] = f(a[i], b[i])
	}
}

// fill copies ever longer parts, which is quicker than a store for each value.
func fill(values []float64, x float64) {
	values[0] = x
	for done := 1; done < len(values); done *= 2 {
		copy(values[done:], values[:done])
	}
}

// NewTable gives some rows, each with a value for so many runs.
func NewTable(rows, runs int) [][]float64 {
	table, cells := make([][]float64, rows), make([]float64, rows*runs)
	for i := range table {
		table[i] = cells[i*runs:][:runs:runs]
	}
	return table
}
