package compare

import (
	"fmt"
	"math"

	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
)

// resolution says whether a file's digits are fine enough for a variable: that
// is, whether a run that got it wholly wrong would have been caught.
type resolution struct {
	values  int
	largest float64 // of the changes, apart from the noise of arithmetic
	margins float64 // their sum
	visible bool    // whether some change is more than its tolerance
}

// add takes a value that the file prints, and how far the model has moved it:
// a stock from its start, and any other variable from 0. margin is what
// rounding earlier in the run adds to its tolerance.
func (r *resolution) add(change, printed, margin float64, digits timetable.Precision) {
	r.values, r.margins = r.values+1, r.margins+margin
	if math.Abs(change) > digits.Noise() {
		r.largest = max(r.largest, math.Abs(change))
	}
	r.visible = r.visible || math.Abs(change) > digits.Slack(printed)+margin
}

// hidden reports whether the model's changes are all lost in the rounding.
func (r *resolution) hidden() bool { return r.largest > 0 && !r.visible }

// swamped reports whether the usual margin has grown to the size of the changes.
func (r *resolution) swamped() bool {
	return r.largest > 0 && r.margins > float64(r.values)*r.largest/2
}

// checkResolution refuses to call a run a match if its digits are too few to
// judge it, and notes single variables of which that is true.
func (r *Result) checkResolution() error {
	var hidden []string
	judged, lost := false, false
	for _, c := range r.Variables {
		if c.hidden() || c.swamped() {
			hidden = append(hidden, c.Name)
		} else if c.kind != system.Auxiliary && c.Compared > 0 && (c.visible || c.values == 0) {
			judged = true
		}
		lost = lost || c.kind == system.Stock && c.visible && c.swamped()
	}
	switch names := message.List(hidden, "and"); {
	case len(hidden) == 0:
	case judged && !lost:
		r.evidence.Run.Note("The file is too coarse to judge %s, whose changes are within the rounding.", names)
	case r.evidence.RoundedStart:
		return message.Errorf("%s: the file is too coarse to judge, since its rounding could hide any mistake in %s; "+
			"save it with more digits, or give the exact start with %s", r.File, names, message.Cells)
	default:
		return fmt.Errorf("%s: the file is too coarse to judge, since its rounding could hide any mistake in %s; save it with more digits", r.File, names)
	}
	return nil
}
