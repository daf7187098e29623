package compare

import (
	"context"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/compare/diagnose"
	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
)

// evidenceFor chooses the setup that should give a run, and settles those things about
// the run's precision that its digits alone do not show.
func (j job) evidenceFor(ctx context.Context, run *runfile.Run) (*diagnose.Evidence, error) {
	e, err := j.plan(ctx, run)
	if err != nil {
		return nil, err
	}
	scaled, rounded := scaleDigits(run, e.Setup.Model.Of(system.Stock)), roundedToWhole(ctx, e)
	if !scaled && rounded == nil {
		return e, nil
	}
	var names []string
	for _, v := range rounded {
		digits := run.Digits[v.Slot]
		digits.Rounded = true
		run.Digits[v.Slot], names = digits, append(names, v.Name)
	}
	if names != nil {
		run.Note("The file has only whole numbers for %s, where the model has fractions, so they are taken as rounded.", message.List(names, "and"))
	}
	return j.plan(ctx, run) // since the start depends on the digits
}

// scaleDigits keeps a run of very small values from being lost in the allowance
// for noise. It reports whether the run is one.
func scaleDigits(run *runfile.Run, stocks []*system.Var) bool {
	const small = 1e-3
	largest := 0.0
	for _, f := range run.Frames {
		for _, stock := range stocks {
			for _, x := range f.Boards[stock.Slot] {
				if math.Abs(x) >= small {
					return false
				} else if math.Abs(x) > largest {
					largest = math.Abs(x)
				}
			}
		}
	}
	for slot, digits := range run.Digits {
		digits.Scale = largest
		run.Digits[slot] = digits
	}
	return largest > 0
}

// roundedToWhole lists the variables that have fractions in the model and none
// in the file. A file of single digits is left exact, since 0.75 is not 1.
func roundedToWhole(ctx context.Context, e *diagnose.Evidence) (rounded []*system.Var) {
	candidates := slices.DeleteFunc(slices.Clone(e.Setup.Model.Fields()), func(v *system.Var) bool {
		return v.Whole || len(v.States) > 0 || e.Run.Digits[v.Slot].Rounded
	})
	if !slices.ContainsFunc(candidates, func(v *system.Var) bool { return e.Run.Digits[v.Slot].Digits > 1 }) {
		return nil
	}
	// If the model fails, the comparison will say so.
	_ = e.Walk(ctx, func(b diagnose.Board) {
		fraction := func(i int) bool { return b.Model[i] != math.Round(b.Model[i]) }
		if slices.Contains(candidates, b.Var) && !slices.Contains(rounded, b.Var) && slices.ContainsFunc(b.Wrong, fraction) {
			rounded = append(rounded, b.Var)
		}
	})
	return rounded
}
