// Package rounding finds where a run depends on its last digits, and so may
// change when a spreadsheet calculates it. It runs the model again with other
// arithmetic, and knows nothing of a workbook's layout.
package rounding

import (
	"context"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/system"
)

const (
	// visible is the share by which a value must change for a reader to see it.
	visible = 1e-5
	// A change below residue times the run's largest value is what rounding leaves
	// of a difference that should be 0, unless it is above largestResidue and above
	// that share of the variable's own largest value.
	residue, largestResidue = 1e-11, 1e-4
	// A change that grows by more than jump times in one step comes from a tie.
	jump = 1000
)

// Warning names the first of the author's variables that may visibly change,
// with the time and what to do about it, and gives its slot. Or it says nothing.
func Warning(ctx context.Context, m *plain.Model) (message.Text, int, error) {
	var runs []*plain.Run // ours comes first
	for _, adjust := range []plain.Adjustment{nil, keepFifteenDigits, roundOtherWay} {
		run, err := m.BeginAdjusted(adjust)
		if err != nil {
			return message.Text{}, system.None, err
		}
		runs = append(runs, run)
	}
	ours, slots := runs[0], causesFirst(m)
	largest, worst := 1.0, 0.0 // so far: the value, and the change as a share of a visible one
	sizes := make([]float64, len(m.Vars))
	for {
		for _, slot := range slots {
			sizes[slot] = max(sizes[slot], math.Abs(ours.Values[slot]))
			largest = max(largest, sizes[slot])
		}
		noise, worstBefore := min(residue*largest, largestResidue), worst
		for _, other := range runs[1:] {
			for _, slot := range slots {
				x, y := ours.Values[slot], other.Values[slot]
				change := math.Abs(x-y) / (visible*math.Abs(x) + max(noise, residue*sizes[slot]))
				if change > 1 || !expr.Finite(y) {
					return describe(ours, slot, y, change > jump*worstBefore), slot, nil
				}
				worst = max(worst, change)
			}
		}
		if ours.Step() == m.Clock.Steps() || ctx.Err() != nil {
			return message.Text{}, system.None, ctx.Err()
		}
		if err := ours.Advance(); err != nil {
			return message.Text{}, system.None, err
		}
		for _, other := range runs[1:] {
			other.Move()
		}
	}
}

// causesFirst lists the author's variables in the order in which a step calculates them.
func causesFirst(m *plain.Model) []int {
	var slots []int
	for _, stock := range m.Of(system.Stock) {
		slots = append(slots, stock.Slot)
	}
	slots = append(slots, m.StepOrder...)
	return slices.DeleteFunc(slots, func(slot int) bool { return slot == plain.Time || m.Vars[slot].Implied })
}

func describe(ours *plain.Run, slot int, other float64, sudden bool) message.Text {
	becomes := expr.Brief(other)
	advice := "the model magnifies rounding errors, as a chaotic one does, so rely on exact values only before that time"
	switch {
	case !expr.Finite(other):
		becomes = "an error"
		advice = "look for a power that comes out below 1E-307, or a division by almost 0, and avoid it with an IF"
	case sudden:
		advice = "a test or a graph is right on its edge there, so rounding decides it; give it a margin, as by writing x < 0.999999 for x < 1"
	}
	m := ours.Model
	return message.New("at time %s, %s is %s but may become %s when a spreadsheet recalculates the workbook, and later values may change too; %s",
		m.Clock.Brief(ours.Time()), m.Vars[slot].Name, expr.Brief(ours.Values[slot]), becomes, advice)
}
