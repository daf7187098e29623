package plain

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Run is a simulation at one step. It keeps earlier steps only as far back as
// the model's delays reach.
type Run struct {
	Model *Model
	// Values has every variable's value by slot. It is the run's own, and
	// changes with each step.
	Values []float64

	step    int
	program *program
	pasts   map[int]*past // by slot
}

// past is a ring of a variable's values at the steps before this one.
type past struct {
	slot   int
	reach  int
	values []float64
}

// Step gives the number of the step, from 0.
func (r *Run) Step() int { return r.step }

// Time gives the time of the step.
func (r *Run) Time() float64 { return r.Values[Time] }

// Each calls visit at every step from the start to the stop.
func (m *Model) Each(ctx context.Context, visit func(*Run) error) error {
	r, err := m.Begin()
	for last := m.Clock.Steps(); err == nil; err = r.Advance() {
		if err := cmp.Or(ctx.Err(), visit(r)); err != nil || r.step == last {
			return err
		}
	}
	return err
}

// At runs to the step nearest a time.
func (m *Model) At(ctx context.Context, time float64) (*Run, error) {
	step, ok := m.Clock.StepAt(time)
	if !ok {
		return nil, fmt.Errorf("there is no time %s; the run goes from %s to %s",
			expr.Format(time), expr.Format(m.Clock.Start), expr.Format(m.Clock.Time(m.Clock.Steps())))
	}
	r, err := m.Begin()
	for err == nil && r.step < step {
		err = cmp.Or(ctx.Err(), r.Advance())
	}
	return r, err
}

// Begin gives the run at step 0.
func (m *Model) Begin() (*Run, error) { return m.BeginRounded(nil) }

// BeginRounded gives a run like that of a program with less precision: round,
// unless nil, is applied to each constant and to the result of each operation
// of a step. The clock stays exact.
func (m *Model) BeginRounded(round func(float64) float64) (*Run, error) { return m.begin(round, nil) }

// BeginAdjusted gives a run like that of a program with other arithmetic.
func (m *Model) BeginAdjusted(adjust Adjustment) (*Run, error) { return m.begin(nil, adjust) }

func (m *Model) begin(round func(float64) float64, adjust Adjustment) (*Run, error) {
	r, err := m.start(round, func(int) bool { return true })
	if err != nil {
		return nil, err
	}
	if err := r.keepPasts(); err != nil {
		return nil, err
	}
	r.program = compile(r, adjust)
	r.Values, r.program.round = r.program.registers[:len(m.Vars)], round
	r.program.run()
	return r, nil
}

// start works out the wanted variables at step 0.
func (m *Model) start(round func(float64) float64, wanted func(slot int) bool) (*Run, error) {
	r := &Run{Model: m, Values: make([]float64, len(m.Vars))}
	for _, v := range m.Vars {
		if v.Values != nil {
			r.Values[v.Slot] = v.Values[0]
		}
		if round != nil && v.Kind == system.Constant && v.Slot != m.Seed {
			r.Values[v.Slot] = round(v.Values[0])
		}
	}
	for _, slot := range m.StartOrder {
		if !wanted(slot) {
			continue
		}
		var err error
		if r.Values[slot], err = r.Eval(AtStart(m.Vars[slot].Eq)); err != nil {
			return nil, r.failure(slot, err)
		}
		// Its outflows would run backward to fill it. A rounded run may start a little lower.
		const roundingError = 1e-9
		if v := m.Vars[slot]; v.Kind == system.Stock && r.Values[slot] < v.Min-roundingError && round == nil {
			return nil, r.failure(slot, fmt.Errorf("it is non-negative, and starts at %s; raise its initial value, or let it be negative", expr.Brief(r.Values[slot])))
		}
	}
	return r, nil
}

func (m *Model) earlierCalls() (calls []*expr.Node) {
	for _, v := range m.Vars {
		for _, eq := range []*expr.Node{v.Eq, v.Next} {
			for n := range cmp.Or(eq, &expr.Node{}).All() {
				if isCall(n, Earlier) {
					calls = append(calls, n)
				}
			}
		}
	}
	return calls
}

// keepPasts finds how far back each variable is read.
func (r *Run) keepPasts() error {
	m, total := r.Model, 0
	r.pasts = map[int]*past{}
	for _, n := range m.earlierCalls() {
		reach := float64(m.Clock.Steps() + 1)
		if steps, err := r.Eval(n.Args[1]); err == nil && m.IsSteady(n.Args[1]) {
			reach = min(reach, steps)
		}
		slot := n.Args[0].Slot
		p := cmp.Or(r.pasts[slot], &past{slot: slot})
		total += max(0, int(reach)-p.reach)
		p.reach, r.pasts[slot] = max(p.reach, int(reach)), p
	}
	if total > limit.Values {
		return limit.Errorf("the delays of %s would keep %s values; the limit is %s, so use a shorter run or a larger DT",
			m.Name, message.Number(total), message.Number(limit.Values))
	}
	return nil
}

// IsSteady is isConstant, but also looks through auxiliaries, flows and kept initial values.
func (m *Model) IsSteady(eq *expr.Node) bool {
	return m.isSteady(eq, func(v *system.Var) bool { return v.Kind == system.Stock && v.Next.Op != expr.Name })
}

// isSteady takes it from moves whether a stock or a flow changes by itself.
func (m *Model) isSteady(eq *expr.Node, moves func(v *system.Var) bool) bool {
	looksBack := func(eq *expr.Node) bool { return eq.Has(func(n *expr.Node) bool { return isCall(n, Earlier) }) }
	calculated := func(slot int) bool { return m.Vars[slot].Eq != nil && m.Vars[slot].Kind != system.Stock }
	next := func(slot int) []int {
		if !calculated(slot) {
			return nil
		}
		return reads(m.Vars[slot].Eq)
	}
	return !looksBack(eq) && !system.Finds(reads(eq), next, func(slot int) bool {
		return slot == Step || moves(m.Vars[slot]) || calculated(slot) && looksBack(m.Vars[slot].Eq)
	})
}

// Advance moves to the next step. It fails where a spreadsheet would show an error.
func (r *Run) Advance() error {
	if slot := r.program.failedStock(); slot != system.None {
		_, err := r.Eval(r.Model.Vars[slot].Next)
		return r.failure(slot, err)
	}
	r.Move()
	if expr.Finite(sum(r.Values)) {
		return nil
	}
	for _, slot := range r.Model.StepOrder {
		if !expr.Finite(r.Values[slot]) {
			_, err := r.Eval(r.Model.Vars[slot].Eq)
			return r.failure(slot, err)
		}
	}
	return nil
}

// Move is Advance that goes on past a failure, which leaves values that are not finite.
func (r *Run) Move() {
	for _, p := range r.program.pasts {
		if len(p.values) < p.reach {
			p.values = append(p.values, 0)
		}
		p.values[r.step%p.reach] = r.Values[p.slot]
	}
	r.step++
	r.Values[Step] = float64(r.step)
	r.program.moveStocks()
	r.program.run()
}

func (r *Run) failure(slot int, cause error) error {
	m := r.Model
	err := &draft.Error{File: m.Draft.File, Err: fmt.Errorf("%s fails at time %s: %w",
		m.Vars[slot].Name, expr.Format(m.Clock.Time(r.step)), cmp.Or(cause, expr.ErrOverflow))}
	if def := m.Details[slot].Def; def != nil {
		err.Line = def.Line
	}
	return err
}

// earlier is the Call of that name.
func (p *past) earlier(step int, steps, otherwise float64) float64 {
	switch {
	case !expr.Finite(steps):
		return math.NaN()
	case steps > float64(step):
		return otherwise
	}
	return p.values[(step-int(steps))%p.reach]
}

// Eval gives the value of one of the model's trees at this step.
func (r *Run) Eval(eq *expr.Node) (float64, error) {
	e := &env{model: r.Model, run: r}
	value, err := expr.Eval(eq, e)
	return value, cmp.Or(e.err, err)
}

// env gives the leaves of a tree their values. Without a run it has only the constants.
type env struct {
	model *Model
	run   *Run
	err   error
}

func (e *env) Table(*expr.Node) []float64 { return nil }

func (e *env) Value(n *expr.Node) float64 {
	arg := func(i int) float64 {
		value, err := expr.Eval(n.Args[i], e)
		e.err = cmp.Or(e.err, err)
		return value
	}
	switch {
	case isCall(n, Lookup):
		value := e.model.Details[n.Args[0].Slot].Graph.At(arg(1))
		if !expr.Finite(value) {
			e.err = cmp.Or(e.err, fmt.Errorf("%s has no slope to go on with, or gives too large a number", n.Args[0].Name))
		}
		return value
	case isCall(n, Point):
		return float64(1 + max(0, e.model.Details[n.Args[0].Slot].Graph.Reached(arg(1))))
	case isCall(n, Earlier):
		if steps := arg(1); steps <= float64(e.run.step) && e.err == nil {
			return e.run.pasts[n.Args[0].Slot].earlier(e.run.step, steps, 0)
		}
		return arg(2)
	case n.Op == expr.Call: // held
		return arg(0)
	case e.run == nil:
		return e.model.Vars[n.Slot].Values[0]
	}
	return e.run.Values[n.Slot]
}
