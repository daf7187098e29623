// Package sim runs a model on a board, one generation at a time. It knows no
// model in particular, and nothing of files.
package sim

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/rule"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/system/noise"
)

// Setup is everything that settles a run. Running does not change it, so it
// can be copied, varied, and run by several goroutines.
type Setup struct {
	Model *automaton.Model
	Size  grid.Size
	// Edges are Infinite only once Grow has made room for the whole run,
	// after which they act as dead ones.
	Edges       grid.Edges
	Seed        int
	Generations int // the last one
	// Start holds, by slot, the boards that replace initial equations.
	Start map[int][]float64

	// The rest does not affect the run.

	// Rule is what the constants amount to, in a model that Golly can run.
	Rule *rule.Rule
	// Origin is Golly's coordinates of cell A1 on an infinite plane.
	Origin grid.Cell
	// Corner is where the start's A1 lies on a board that has grown around it, and StartSize is the board before that.
	Corner    grid.Cell
	StartSize grid.Size
	// Flags are the command-line flags that give this setup.
	Flags []string
}

// Wraps reports whether opposite edges of the board are joined.
func (s *Setup) Wraps() bool { return s.Edges == grid.Wrap }

// StartCells spells the board that has been chosen for the start stock, as
// automaton.Seeds reads it. It is nil if the initial equation gives the board.
func (s *Setup) StartCells() []string {
	var seeds []automaton.Seed
	for i, x := range s.Start[s.Model.StartStock] {
		seeds = append(seeds, automaton.Seed{Cell: s.Size.Cell(i), Value: x})
	}
	return s.Model.SpellCells(seeds)
}

// Ignores reports whether no equation of the run reads a constant or a table,
// as when the chosen start has replaced the initial equation that did.
func (s *Setup) Ignores(constant *system.Var) bool {
	explains := func(sentence automaton.Sentence) bool {
		return slices.Contains(system.Reads(sentence.When), constant.Slot)
	}
	return !slices.ContainsFunc(s.Model.Sentences, explains) && !slices.ContainsFunc(s.Model.Vars, func(v *system.Var) bool {
		// A grown plane's Start also holds what the initial equations gave.
		replaced := s.Start[v.Slot] != nil && s.Edges != grid.Infinite
		return v.Eq != nil && !replaced && slices.Contains(system.Reads(v.Eq), constant.Slot)
	})
}

// Check refuses a setup past the limits, or one that the model rules out.
func (s *Setup) Check() error {
	if err := s.Size.Check(); err != nil {
		return err
	}
	switch fields := len(s.Model.Fields()); {
	case s.Generations < 0 || s.Generations > limit.Generations:
		return fmt.Errorf("generations must be from 0 to %s, not %d", message.Number(limit.Generations), s.Generations)
	case s.Seed < 0 || s.Seed >= noise.P:
		return fmt.Errorf("the seed must be from 0 to %d, not %d", noise.P-1, s.Seed)
	case fields*s.Size.Cells() > limit.Values:
		return fmt.Errorf("%d variables on a %s board would take too much memory; the limit is %s values in a generation",
			fields, s.Size, message.Number(limit.Values))
	}
	for _, check := range s.Model.Checks {
		if ok, err := expr.Eval(check.Require, Env{setup: s}); err != nil || ok == 0 {
			return errors.New(check.Say)
		}
	}
	return nil
}

// Each calls visit for generations 0 to s.Generations.
func (s *Setup) Each(ctx context.Context, visit func(*Run) error) error {
	r, err := s.Begin()
	for err == nil {
		if err = ctx.Err(); err == nil {
			err = visit(r)
		}
		if err != nil || r.time == s.Generations {
			break
		}
		err = r.Step()
	}
	return err
}

// At runs to one generation.
func (s *Setup) At(ctx context.Context, generation int) (*Run, error) {
	return s.AtWithProgress(ctx, generation, nil)
}

// AtWithProgress is At, and tells progress, which may be nil, how far it has come.
func (s *Setup) AtWithProgress(ctx context.Context, generation int, progress func(done, total int)) (*Run, error) {
	if generation < 0 || generation > s.Generations {
		return nil, fmt.Errorf("there is no generation %d; the run has generations 0 to %d", generation, s.Generations)
	}
	var last *Run
	short := *s
	short.Generations = generation
	err := short.Each(ctx, func(r *Run) error {
		if last = r; progress != nil {
			progress(r.time, generation)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	last.Setup = s
	return last, nil
}
