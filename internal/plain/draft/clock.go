package draft

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
)

// Method is a way to move the stocks on by one step.
type Method string

// The methods. RK2 is Heun's, which averages the rates at both ends of the step,
// or in a Vensim model the midpoint method.
const (
	Euler Method = "euler"
	RK2   Method = "rk2"
	RK4   Method = "rk4"
)

// ParseMethod reads a method's name, in either case.
func ParseMethod(name string) (Method, error) {
	switch method := Method(strings.ToLower(strings.TrimSpace(name))); method {
	case Euler, RK2, RK4:
		return method, nil
	}
	return "", fmt.Errorf("%q is not a method of integration; use euler, rk2 or rk4", name)
}

// Title names a method as a sentence would.
func (m Method) Title() string {
	return cmp.Or(map[Method]string{RK2: "Runge-Kutta 2", RK4: "Runge-Kutta 4"}[m], "Euler's method")
}

// Clock says which times a run has.
type Clock struct {
	Start, Stop, DT float64
	Every           float64 // between the times that tables show; 0 for every DT
	Units           string
	Method          Method // empty for Euler
	// ToNearest ends the run at the step nearest to Stop, as Stella does, even if that is past it.
	ToNearest bool
}

// Times gives the clock's numbers in the order of Draft.Timing.
func (c *Clock) Times() [4]*float64 { return [...]*float64{&c.Start, &c.Stop, &c.DT, &c.Every} }

// Check refuses a clock that cannot run.
func (c Clock) Check() error {
	switch {
	case !expr.Finite(c.Start) || !expr.Finite(c.Stop):
		return fmt.Errorf("the start and stop times must be numbers, not %v and %v", c.Start, c.Stop)
	case !expr.Finite(c.DT) || c.DT <= 0:
		return fmt.Errorf("DT must be more than 0, not %s", expr.Format(c.DT))
	case !expr.Finite(c.Every) || c.Every < 0:
		return fmt.Errorf("the time between saved rows must be more than 0, not %s", expr.Format(c.Every))
	case c.Stop < c.Start:
		return fmt.Errorf("the stop time, %s, is before the start time, %s", expr.Format(c.Stop), expr.Format(c.Start))
	case (c.Stop-c.Start)/c.DT > limit.Steps:
		return limit.Errorf("from %s to %s by %s is too many steps; the limit is %s",
			expr.Format(c.Start), expr.Format(c.Stop), expr.Format(c.DT), message.Number(limit.Steps))
	case c.DT < 100*math.Pow10(-c.Decimals()):
		return fmt.Errorf("DT %s is too small to tell times near %s apart", expr.Format(c.DT), expr.Format(c.Stop))
	}
	return nil
}

// Steps gives the number of the last step. The start is step 0. A DT that the
// file has rounded up, such as 0.1667, still reaches the stop time.
func (c Clock) Steps() int {
	steps := (c.Stop - c.Start) / c.DT
	if c.ToNearest {
		return int(steps + 0.5 + 1e-9)
	}
	return int(steps + min(0.49, 0.001*steps))
}

// Decimals is where times are rounded, so that 3 * 0.1 is 0.3 in every program.
func (c Clock) Decimals() int {
	return 13 - int(math.Ceil(math.Log10(max(math.Abs(c.Start), math.Abs(c.Stop), c.DT))))
}

// Time gives the time of a step.
func (c Clock) Time(step int) float64 {
	return expr.Compute(expr.Round, c.Start+float64(float64(step)*c.DT), float64(c.Decimals()))
}

// StepAt gives the step nearest to a time, and whether the run has it.
func (c Clock) StepAt(time float64) (int, bool) {
	step := math.Round((time - c.Start) / c.DT)
	return int(step), step >= 0 && step <= float64(c.Steps())
}

// Saves reports whether tables show a step: the one nearest each multiple of Every.
func (c Clock) Saves(step int) bool {
	intervals := func(steps float64) float64 { return math.Floor(steps * c.DT / c.Every) }
	return c.Every <= c.DT || intervals(float64(step)+0.5) > intervals(float64(step)-0.5)
}

// String describes the run, as in "time 0 to 60 days, DT 0.25, Euler's method".
func (c Clock) String() string {
	span := strings.TrimSpace(fmt.Sprintf("time %s to %s %s", expr.Format(c.Start), expr.Format(c.Time(c.Steps())), c.Units))
	return fmt.Sprintf("%s, DT %s, %s", span, expr.Brief(c.DT), c.Method.Title())
}

// Brief writes a time for people to read, with enough digits to tell it from the next step's.
func (c Clock) Brief(time float64) string {
	places := 2 - math.Floor(math.Log10(c.DT))
	if math.Abs(time) < math.Pow(10, 6-places) {
		return expr.Brief(time)
	}
	return expr.Format(expr.Compute(expr.Round, time, max(0, places)))
}

// Axis gives the title of a chart's axis of time.
func (c Clock) Axis() string {
	if c.Units == "" || strings.EqualFold(c.Units, "time") {
		return "time"
	}
	return "time (" + c.Units + ")"
}

// Weight gives the share of DT for which a step counts in a total from first to last.
// Under Euler's method a flow's total is then just what it has moved. Otherwise this
// is the trapezoid rule.
func (c Clock) Weight(step, first, last int) float64 {
	atEnd := 0.5
	if c.Method == Euler {
		atEnd = 0
	}
	switch {
	case first == last:
		return 0
	case step == first:
		return 1 - atEnd
	case step == last:
		return atEnd
	}
	return 1
}
