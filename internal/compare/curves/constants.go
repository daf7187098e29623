package curves

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/lifesheet/lifesheet/internal/compare/diagnose"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/system"
)

func shorten(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return x
}

// Stated gives the inputs that the file shows with another value than the
// model's: constants, initial values and constant flows.
func (j *Judgment) Stated() map[*system.Var]float64 {
	stated := map[*system.Var]float64{}
	for _, c := range j.Columns {
		input := j.inputOf(c)
		if input == nil || c.Differing == 0 {
			continue
		}
		if x := c.Values[0].X; expr.Finite(x) && math.Abs(x-c.Want[0]) > c.slack[0]+noise(x, true) {
			stated[input] = x
		}
	}
	return stated
}

// inputOf gives the constant that a column's first row shows, or nil.
func (j *Judgment) inputOf(c *Column) *system.Var {
	if c.Var.Kind == system.Constant {
		return j.Model.Vars[c.Var.Slot]
	}
	input := j.Model.Details[c.Var.Slot].Input
	if input == system.None || j.Model.Vars[input].Kind != system.Constant || j.steps[0] != 0 {
		return nil
	}
	return j.Model.Vars[input]
}

func (s *search) tryConstants(values, old map[string]float64) bool {
	m, err := s.Model.Changed(plain.Changes{Inputs: values, AnyValue: true})
	if err != nil {
		return false
	}
	return s.try(m, nil, s.Run, otherConstants(values, old))
}

func otherConstants(values, old map[string]float64) diagnose.Finding {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		parts = append(parts, fmt.Sprintf("%s is %s, and not %s", name, expr.Format(values[name]), expr.Format(old[name])))
	}
	f := finding(diagnose.OtherRule, "The run matches if %s.", message.List(parts, "and"))
	f.Constants = values
	return f
}

func (s *search) statedConstants() bool {
	values, old := map[string]float64{}, map[string]float64{}
	for v, x := range s.Stated() {
		values[v.Name], old[v.Name] = x, v.Values[0]
	}
	if len(values) == 0 {
		return false
	}
	if !s.tryConstants(values, old) && s.fitsRounded(values) {
		f := otherConstants(values, old)
		f.Detail = message.New("%s The file may have rounded those values.", f.Detail)
		s.found = append(s.found, []diagnose.Finding{f})
	}
	return len(s.found) > 0
}

// fitsRounded reports whether the file agrees with the constants that it shows, once each
// value is allowed as much as the rounding of those constants moves it.
func (s *search) fitsRounded(constants map[string]float64) bool {
	m, err := s.Model.Changed(plain.Changes{Inputs: constants, AnyValue: true})
	if err != nil || s.Run.Exact || !s.spend((len(constants)+1)*s.work()) {
		return false
	}
	j, err := judge(s.ctx, m, s.Run, nil)
	if err != nil {
		return false
	}
	for _, shown := range s.Columns {
		input := s.inputOf(shown)
		if input == nil || constants[input.Name] != shown.Values[0].X || shown.Differing == 0 {
			continue
		}
		moved, err := m.Changed(plain.Changes{Inputs: map[string]float64{input.Name: shown.Values[0].X + shown.slack[0]}, AnyValue: true})
		if err != nil || j.each(s.ctx, moved, nil, j.widenSlack) != nil {
			return false
		}
	}
	j.First, j.Doubt = nil, nil
	j.tally(j.margins(s.ctx))
	return j.Agrees()
}

// widenSlack allows for a run with these values. More than a hundredth could hide a second mistake.
func (j *Judgment) widenSlack(row int, values []float64) error {
	for _, c := range j.Columns {
		c.slack[row] += min(math.Abs(values[c.Var.Slot]-c.Want[row]), c.largest/100)
	}
	return nil
}

// constants looks for a value of one input, or of one point of a graph, that reproduces the file.
func (s *search) constants() {
	if s.Stray >= 0 {
		return
	}
	// With enough digits, a constant can imitate some of the other mistakes.
	digits := 12
	if len(s.found) > 0 {
		digits = 2
	}
	for _, v := range s.Model.Of(system.Constant) {
		shownRight := slices.ContainsFunc(s.Columns, func(c *Column) bool {
			return c.Var.Slot == v.Slot && c.Differing == 0 && c.Values[0].Digits > 5
		})
		if v.Slot != s.Model.Seed && !shownRight {
			s.constant(v.Name, v.Values[0], digits)
		}
	}
	for _, table := range s.Model.Of(system.Table) {
		detail := s.Model.Details[table.Slot]
		for i, y := range detail.Graph.Y {
			if len(s.found) == 0 {
				s.constant(fmt.Sprintf("%s[%d]", s.Model.Vars[detail.Owner].Name, i), y, digits)
			}
		}
	}
}

func (s *search) constant(name string, old float64, digits int) {
	var candidates []float64
	if x, ok := s.fit(name, old); ok {
		for n := range digits {
			candidates = append(candidates, shorten(x, n+1))
		}
	}
	// A time, a threshold or a switch changes the run by jumps, which give no slope to follow.
	candidates = append(candidates, 0, -old, old*2, old/2, old*10, old/10)
	for n := 1.0; n <= 5; n++ {
		candidates = append(candidates, old+n, old-n, old+5*n, old-5*n, old+n*s.Model.Clock.DT, old-n*s.Model.Clock.DT)
	}
	for i, x := range candidates {
		if x != old && !slices.Contains(candidates[:i], x) && s.tryConstants(map[string]float64{name: shorten(x, 12)}, map[string]float64{name: old}) {
			return
		}
	}
}

// fit finds the value that brings the run nearest to the file, by least squares.
// It starts with the rows up to the first difference and takes in more by
// stages, since a run that oscillates has many false minima over its whole length.
func (s *search) fit(name string, x float64) (float64, bool) {
	first := len(s.steps) - 1
	if s.First != nil {
		first = s.First.Row
	}
	moved := false
	for rows := first + 2; ; rows *= 4 {
		for range 12 {
			h := 1e-6 * max(math.Abs(x), 1e-3)
			here, there := s.residuals(name, x, rows), s.residuals(name, x+h, rows)
			if here == nil || there == nil {
				return x, moved
			}
			var along, squared, misfit float64
			for i, r := range here {
				slope := (there[i] - r) / h
				along, squared, misfit = along+float64(slope*r), squared+float64(slope*slope), misfit+float64(r*r)
			}
			if squared == 0 {
				break
			}
			step := -along / squared
			if math.Abs(step) <= 1e-10*math.Abs(x) {
				if misfit > 1e6*float64(len(here)) { // the best is still far off
					return x, false
				}
				break
			}
			if x > 0 && x+step <= 0 && !moved { // many constants are times, which divide
				step = -x * 0.9
			}
			x, moved = x+step, true
		}
		if rows >= len(s.steps) {
			return x, moved
		}
	}
}

// residuals gives the differences in the first rows, each in units of its
// tolerance, or nil if the model cannot run.
func (s *search) residuals(name string, x float64, rows int) (residuals []float64) {
	m, err := s.Model.Changed(plain.Changes{Inputs: map[string]float64{name: x}, AnyValue: true})
	part := *s.Judgment
	part.steps = part.steps[:min(rows, len(part.steps))]
	if err != nil || !s.spend(part.work()+setUpSteps*len(m.Vars)) {
		return nil
	}
	if part.each(s.ctx, m, nil, func(row int, values []float64) error {
		for _, c := range s.Columns {
			if p := c.Values[row]; expr.Finite(p.X) {
				residuals = append(residuals, (values[c.Var.Slot]-p.X)/(c.slack[row]+1e-7*c.largest+1e-12))
			}
		}
		return nil
	}) != nil {
		return nil
	}
	return residuals
}
