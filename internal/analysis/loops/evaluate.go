package loops

import (
	"context"
	"math"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/plain"
)

// stride gives how far apart the scored steps must be to keep within the limits.
func (s *scorer) stride(loops int) int {
	most := max(1, min(limit.LoopWork/(s.work+1), limit.LoopShares/(loops+1)))
	return max(1, (s.model.Clock.Steps()+most-1)/most)
}

// each runs the model, and works out the terms for every stride-th step.
func (s *scorer) each(ctx context.Context, stride int, progress func(done, total int), visit func(int, []float64)) error {
	if s.still != nil && s.links == nil { // a large run has been made already, and has nothing to score
		return nil
	}
	size := len(s.model.Vars) + len(s.delayed)
	e := &env{scorer: s, start: make([]float64, size), end: make([]float64, size), values: make([]float64, len(s.terms))}
	return s.model.Each(ctx, func(run *plain.Run) error {
		step := run.Step()
		s.report(run, progress)
		endsScored := step > 0 && (step-1)%stride == 0
		if !endsScored && step%stride != 0 {
			return nil
		}
		e.start, e.end = e.end, e.start
		copy(e.end, run.Values)
		for call, place := range s.delayed {
			e.end[place] = orNaN(run.Eval(call))
		}
		if endsScored {
			e.calculate()
			visit(step-1, e.values)
		}
		return nil
	})
}

func (s *scorer) report(run *plain.Run, progress func(done, total int)) {
	if progress != nil && run.Step()%32 == 0 {
		progress(run.Step(), s.model.Clock.Steps())
	}
}

func orNaN(x float64, err error) float64 {
	if err != nil {
		return math.NaN()
	}
	return x
}

// env gives the leaves of the terms their values for one step.
type env struct {
	*scorer
	start, end []float64 // frames: the variables, and then the delayed values
	values     []float64 // of the terms
	failed     bool      // whether a leaf of this term has, which a comparison could hide
}

func (e *env) calculate() {
	for i, term := range e.terms {
		e.failed = false
		e.values[i] = orNaN(expr.Eval(term.Eq, e))
		if e.failed {
			e.values[i] = math.NaN()
		}
	}
}

func (e *env) Table(*expr.Node) []float64 { return nil }

func (e *env) Value(n *expr.Node) float64 {
	switch {
	case n.Op == expr.Name:
		return e.start[n.Slot]
	case n.Name == Value:
		return e.values[n.Slot]
	case n.Name == Next && n.Args[0].Op == expr.Name:
		return e.end[n.Args[0].Slot]
	case n.Name == Next:
		return e.checked(e.end[e.delayed[n.Args[0]]])
	case n.Name == plain.Earlier:
		return e.checked(e.start[e.delayed[n]])
	}
	x := e.checked(orNaN(expr.Eval(n.Args[1], e)))
	return e.checked(e.model.Details[n.Args[0].Slot].Graph.At(x))
}

func (e *env) checked(x float64) float64 {
	if !expr.Finite(x) {
		e.failed = true
		return 0
	}
	return x
}
