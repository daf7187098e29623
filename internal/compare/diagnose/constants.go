package diagnose

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/system"
)

// declaredConstants tries the values that the file gives for the constants.
func (s *search) declaredConstants() (Finding, bool) {
	setup, f := *s.Setup, newFinding(OtherRule, message.Text{})
	f.Constants = map[string]float64{}
	var settings []string
	for _, c := range s.Run.Constants {
		var err error
		if setup.Model, err = setup.Model.With(c.Name, c.File); err != nil {
			return f, false
		}
		f.Constants[c.Name], settings = c.File, append(settings, c.Name+" = "+expr.Format(c.File))
	}
	if setup.Rule != nil {
		setup.Rule = request.RuleOf(setup.Model)
		f.Rule = setup.Rule.String()
	}
	f.Detail = say("The run follows the file's own %s.", message.List(settings, "and"))
	return f, len(settings) > 0 && s.fitsSetup(&setup)
}

// oneConstant tries round values of each constant in turn. Where there is
// chance, a range of values may give the same run.
func (s *search) oneConstant() (Finding, bool) {
	m := s.Setup.Model
	if s.tooLong(OtherRule, limit.SearchSteps/100) {
		return Finding{}, false
	}
	work, most := 0, limit.SearchSteps+20*s.Setup.Size.Cells()*len(s.Run.Frames)
	for _, v := range m.Of(system.Constant) {
		var fitting []float64
		for _, x := range candidates(v) {
			if work > most {
				s.skipped = append(s.skipped, string(OtherRule))
				return Finding{}, false
			}
			setup := *s.Setup
			setup.Model, _ = m.With(v.Name, x) // candidates are allowed values
			fits, steps := s.reproduces(s.ctx, s.beginWith(&setup), s.every(1), m.Fields())
			if work += (steps + 1) * s.stepCost(); fits {
				fitting = append(fitting, x)
			} else if len(fitting) > 0 {
				break
			}
		}
		if len(fitting) > 0 {
			return constantFinding(v, fitting), true
		}
	}
	return Finding{}, false
}

func constantFinding(v *system.Var, fitting []float64) Finding {
	roundest := slices.MinFunc(fitting, func(a, b float64) int { return len(expr.Format(a)) - len(expr.Format(b)) })
	f := newFinding(OtherRule, say("The run follows %s = %s.", v.Name, expr.Format(roundest)))
	f.Constants = map[string]float64{v.Name: roundest}
	if len(fitting) > 1 {
		f.Detail = say("%s Other values from %s to %s give the same run.", f.Detail, expr.Format(fitting[0]), expr.Format(fitting[len(fitting)-1]))
	}
	return f
}

// candidates lists, in order, 0 and the allowed numbers of two digits that
// are of about the constant's own size.
func candidates(v *system.Var) []float64 {
	scale := 0
	if x := math.Abs(v.Values[0]); x > 0 {
		scale = int(math.Floor(math.Log10(x)))
	}
	values := []float64{0}
	for power := scale - 3; power <= scale+1; power++ {
		for digits := 10; digits < 100; digits++ {
			x, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", digits, power), 64)
			values = append(values, x, -x)
		}
	}
	slices.Sort(values)
	return slices.DeleteFunc(values, func(x float64) bool { return !v.Allows(x) || x == v.Values[0] })
}
