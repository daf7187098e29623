package plain

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/system"
)

// program calculates one step on registers, of which the first are the
// variables. It has no jumps: both branches of an IF are calculated, and a
// failure is a value that is not finite, which every other operation passes on.
// That lets operations of one kind that do not read each other run in one
// tight loop.
type program struct {
	state     *Run
	registers []float64
	once      []batch // what never changes, in the order in which it was calculated
	batches   []batch
	stocks    []instruction // from the register of each stock's next value to its own
	pasts     []*past
	// round, if set, is applied to the result of every operation but those in exact.
	round func(float64) float64
	exact map[int32]bool
	// adjust, if set, is applied to every operation.
	adjust Adjustment
}

// Adjustment gives the result that another program has for an operation on a
// and b, where ours is x.
type Adjustment func(op expr.Op, a, b, x float64) float64

type instruction struct{ to, a, b, c int32 }

// The operations of a program beyond those of package expr.
const (
	opCopy    = expr.Name
	opLookup  = expr.Index
	opEarlier = expr.Call
	opPoint   = expr.Number
)

// batch is the instructions of one operation at one level. An instruction's
// level is above the levels of those that it reads.
type batch struct {
	level        int
	op           expr.Op
	instructions []instruction
}

type compiler struct {
	*program
	levels  []int // by register; 0 for one that never changes
	numbers map[float64]int32
	batchOf map[[2]int]int
}

func compile(r *Run, adjust Adjustment) *program {
	m := r.Model
	c := &compiler{
		program: &program{state: r, registers: r.Values, exact: map[int32]bool{Time: true}, adjust: adjust},
		levels:  make([]int, len(m.Vars)), numbers: map[float64]int32{}, batchOf: map[[2]int]int{},
	}
	for _, slot := range slices.Sorted(maps.Keys(r.pasts)) {
		c.pasts = append(c.pasts, r.pasts[slot])
	}
	if adjust != nil { // nothing has a level yet, so each initial value is worked out again at once
		for _, slot := range m.StartOrder {
			c.emit(AtStart(m.Vars[slot].Eq), int32(slot))
		}
	}
	stocks := slices.DeleteFunc(m.Of(system.Stock), func(v *system.Var) bool { return v.Next.Op == expr.Name })
	c.levels[Step] = 1
	for _, stock := range stocks {
		c.levels[stock.Slot] = 1
	}
	for _, slot := range m.StepOrder {
		first := len(c.registers)
		c.emit(m.Vars[slot].Eq, int32(slot))
		for i := first; slot == Time && i < len(c.registers); i++ {
			c.exact[int32(i)] = true
		}
	}
	for _, stock := range stocks {
		c.stocks = append(c.stocks, instruction{to: int32(stock.Slot), a: c.operand(stock.Next)})
	}
	slices.SortFunc(c.batches, func(a, b batch) int { return cmp.Or(a.level-b.level, int(a.op)-int(b.op)) })
	return c.program
}

func (c *compiler) register(value float64) int32 {
	c.registers, c.levels = append(c.registers, value), append(c.levels, 0)
	return int32(len(c.registers) - 1)
}

// operand gives the register that will hold a tree's value.
func (c *compiler) operand(n *expr.Node) int32 {
	switch n.Op {
	case expr.Name:
		return int32(n.Slot)
	case expr.Number:
		if _, ok := c.numbers[n.Value]; !ok {
			c.numbers[n.Value] = c.register(n.Value)
		}
		return c.numbers[n.Value]
	}
	to := c.register(0)
	c.emit(n, to)
	return to
}

// emit has a tree's value put in a register: now, if it never changes.
func (c *compiler) emit(n *expr.Node, to int32) {
	op, args := n.Op, n.Args
	var in [3]int32
	switch {
	case len(args) == 0:
		op, args = opCopy, []*expr.Node{n}
	case isCall(n, Lookup):
		op = opLookup
	case isCall(n, Point):
		op = opPoint
	}
	level := 0
	for i, arg := range args {
		in[i] = c.operand(arg)
		level = max(level, c.levels[in[i]])
	}
	if len(args) == 1 {
		in[1] = in[0]
	}
	if op == opEarlier {
		level = max(level, 1)
	}
	next := instruction{to, in[0], in[1], in[2]}
	if level == 0 {
		c.once = append(c.once, batch{op: op, instructions: []instruction{next}})
		c.execute(op, c.once[len(c.once)-1].instructions)
		return
	}
	c.levels[to] = level + 1
	i, ok := c.batchOf[[2]int{level, int(op)}]
	if !ok {
		i, c.batches = len(c.batches), append(c.batches, batch{level: level, op: op})
		c.batchOf[[2]int{level, int(op)}] = i
	}
	c.batches[i].instructions = append(c.batches[i].instructions, next)
}

func (p *program) run() {
	for _, b := range p.batches {
		p.execute(b.op, b.instructions)
		if p.round == nil {
			continue
		}
		for _, in := range b.instructions {
			if !p.exact[in.to] {
				p.registers[in.to] = p.round(p.registers[in.to])
			}
		}
	}
}

// An operation adds x*0, which is NaN unless x is finite, wherever it could hide
// the failure of its operand x.

func divide(a, b float64) float64              { return a/b + b*0 }
func lesser(a, b float64) float64              { return min(a, b) + (a*0 + b*0) }
func greater(a, b float64) float64             { return max(a, b) + (a*0 + b*0) }
func compute(op expr.Op, a, b float64) float64 { return expr.Compute(op, a, b) + (a*0 + b*0) }

func (p *program) execute(op expr.Op, instructions []instruction) {
	r := p.registers
	switch op {
	case opCopy:
		each(r, instructions, func(a, _ float64) float64 { return a })
	case expr.Add:
		each(r, instructions, func(a, b float64) float64 { return a + b })
	case expr.Sub:
		each(r, instructions, func(a, b float64) float64 { return a - b })
	case expr.Mul:
		each(r, instructions, func(a, b float64) float64 { return a * b })
	case expr.Div:
		each(r, instructions, divide)
	case expr.Min:
		each(r, instructions, lesser)
	case expr.Max:
		each(r, instructions, greater)
	case expr.If:
		for _, in := range instructions {
			chosen := in.b
			if r[in.a] == 0 {
				chosen = in.c
			}
			r[in.to] = r[chosen] + r[in.a]*0
		}
	case opLookup:
		for _, in := range instructions {
			r[in.to] = p.state.Model.Details[in.a].Graph.At(r[in.b]) + r[in.b]*0
		}
	case opPoint:
		for _, in := range instructions {
			r[in.to] = float64(1+max(0, p.state.Model.Details[in.a].Graph.Reached(r[in.b]))) + r[in.b]*0
		}
	case opEarlier:
		for _, in := range instructions {
			r[in.to] = p.state.pasts[int(in.a)].earlier(p.state.step, r[in.b], r[in.c])
		}
	default:
		each(r, instructions, func(a, b float64) float64 { return compute(op, a, b) })
	}
	if p.adjust != nil {
		p.adjustResults(op, instructions)
	}
}

func (p *program) adjustResults(op expr.Op, instructions []instruction) {
	r := p.registers
	switch op {
	case opCopy, opEarlier, expr.If: // these only pass a value on
	case opLookup: // a graph may jump at a point that the other program takes x to have reached
		for _, in := range instructions {
			graph, x := p.state.Model.Details[in.a].Graph, r[in.b]
			next, reached := slices.BinarySearch(graph.X, x)
			if !reached && next < len(graph.X) && p.adjust(expr.Ge, x, graph.X[next], 0) == 1 {
				r[in.to] = graph.At(graph.X[next])
			}
		}
	default:
		for _, in := range instructions {
			r[in.to] = p.adjust(op, r[in.a], r[in.b], r[in.to])
		}
	}
}

// each is small enough for the compiler to inline, and f with it.
func each(r []float64, instructions []instruction, f func(a, b float64) float64) {
	for i := range instructions {
		in := &instructions[i]
		r[in.to] = f(r[in.a], r[in.b])
	}
}

// failedStock gives the first stock whose next value is not finite, or system.None.
func (p *program) failedStock() int {
	for _, in := range p.stocks {
		if !expr.Finite(p.registers[in.a]) {
			return int(in.to)
		}
	}
	return system.None
}

func (p *program) moveStocks() {
	for _, in := range p.stocks {
		p.registers[in.to] = p.registers[in.a]
	}
}

// sum is not finite if any of the values is not, which is quicker to find than
// by testing each. Its four parts let the additions overlap.
func sum(values []float64) float64 {
	var a, b, c, d float64
	for ; len(values) >= 4; values = values[4:] {
		a, b, c, d = a+values[0], b+values[1], c+values[2], d+values[3]
	}
	for _, x := range values {
		a += x
	}
	return a + b + c + d
}
