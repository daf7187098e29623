package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
)

// Constant is a number that is fitted.
type Constant struct {
	// Name is what sets it. Label differs for an initial value or a constant flow.
	Name, Label    string
	Before, Value  float64
	Least, Most    float64 // its bounds, which may be infinite
	IsOnBound      bool
	IsUndetermined bool
	// Error is the standard error, and Low to High the 95% interval, cut at the bounds. They are NaN
	// for a constant that is on a bound or undetermined.
	Error, Low, High float64
}

func (c Constant) clip(x float64) float64 { return min(max(x, c.Least), c.Most) }

// size is that of a change which matters, for a constant that is at x.
func (c Constant) size(x float64) float64 {
	usual := math.Abs(c.clip(c.Before))
	if width := c.Most - c.Least; usual == 0 && expr.Finite(width) {
		usual = width
	} else if usual == 0 {
		usual = 1
	}
	return max(math.Abs(x), usual/1000)
}

func readConstants(m *plain.Model, vary []string) (all []Constant, err error) {
	if len(vary) > limit.Fitted {
		return nil, limit.Errorf("%d constants are too many to fit; the limit is %d", len(vary), limit.Fitted)
	}
	for _, text := range vary {
		c, err := readConstant(m, text)
		if err != nil {
			return nil, message.Errorf("%s: %w", message.Vary.Is(text), err)
		}
		if slices.ContainsFunc(all, func(other Constant) bool { return other.Name == c.Name }) {
			return nil, fmt.Errorf("%s is to be fitted twice; name it once", c.Name)
		}
		all = append(all, c)
	}
	return all, nil
}

// readConstant takes NAME or NAME=LEAST:MOST. An end that is left out is that of the constant's own range.
func readConstant(m *plain.Model, text string) (c Constant, err error) {
	name, bounds := strings.TrimSpace(text), ":"
	if last := strings.LastIndexByte(text, '='); last >= 0 && m.Named(name) == nil {
		name, bounds = strings.TrimSpace(text[:last]), text[last+1:]
	}
	c = Constant{Least: math.Inf(-1), Most: math.Inf(1), Error: math.NaN(), Low: math.NaN(), High: math.NaN()}
	if c.Label, c.Before, err = m.InputValue(name); err != nil {
		return c, err
	}
	c.Name = c.Label
	least, most := c.Least, c.Most
	if v, _ := m.Input(name); v != nil { // and not a point of a graph
		if v.Slot == m.Seed || m.Details[v.Slot].Fixed {
			return c, fmt.Errorf("%s takes only whole numbers, so it cannot be fitted; try each with %s", v.Name, message.Set)
		}
		c.Name, c.Least, c.Most = m.Vars[m.Details[v.Slot].Owner].Name, v.Min, v.Max
		least, most = m.Settable(v)
	}
	ends := strings.Split(bounds, ":")
	if len(ends) != 2 {
		return c, fmt.Errorf("write the name alone, or with its least and most, as in %s=1:10", name)
	}
	for i, end := range []*float64{&c.Least, &c.Most} {
		if strings.TrimSpace(ends[i]) == "" {
			continue
		}
		eq, _ := expr.Parse(ends[i])
		x, isNumber := expr.Literal(eq)
		if !isNumber {
			return c, fmt.Errorf("%q is not a number", ends[i])
		}
		if *end = x; x < least || x > most {
			return c, fmt.Errorf("%s lies outside the range that the model gives %s", expr.Format(x), c.Label)
		}
	}
	if c.Least >= c.Most {
		return c, fmt.Errorf("the least, %s, must be below the most, %s", expr.Format(c.Least), expr.Format(c.Most))
	}
	return c, nil
}
