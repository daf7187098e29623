package plain

import (
	"fmt"
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// pointShape is a graph's point, counted from 0: caution[1] is its y, and
// caution.x[1] its x.
var pointShape = regexp.MustCompile(`^(.*?)(\.[xXyY])?\[\s*(\d{1,6})\s*\]\s*$`)

// Input finds a number that users may set: a constant, or by the name of its
// stock or flow an initial value or a constant flow.
func (m *Model) Input(name string) (*system.Var, error) {
	v := m.Named(name)
	if v == nil {
		inputs := m.Of(system.Constant)
		if i := slices.IndexFunc(inputs, func(v *system.Var) bool {
			return draft.Key(v.Name) == draft.Key(name) || draft.Key(v.ID) == draft.Key(name)
		}); i >= 0 {
			return inputs[i], nil
		}
		if i := slices.IndexFunc(inputs, func(v *system.Var) bool { return draft.ArrayKey(v.Name) == draft.Key(name) }); i >= 0 {
			return nil, fmt.Errorf("%s is an array; name one element, such as %s", name, inputs[i].Name)
		}
		if draft.Key(name) == "DT" {
			return nil, message.Errorf("DT is not a constant of the model; use %s", message.DT)
		}
		return nil, m.unknown("constant", name, inputs)
	}
	switch input := m.Details[v.Slot].Input; {
	case input == system.None:
		return nil, fmt.Errorf("%s cannot be set, since its equation is not a number: %.80s", v.Name, m.Equation(v))
	case m.Vars[input].Kind == system.Table:
		return nil, fmt.Errorf("%s is a graphical function; name one point, from %[1]s[0] to %[1]s[%d]", v.Name, len(m.Details[input].Graph.X)-1)
	default:
		return m.Vars[input], nil
	}
}

// Inputs gives each variable that is a number, or starts at one, with the Constant that holds the number.
func (m *Model) Inputs() iter.Seq2[*system.Var, *system.Var] {
	return func(yield func(v, constant *system.Var) bool) {
		for _, v := range m.Variables() {
			slot := m.Details[v.Slot].Input
			if slot != system.None && m.Vars[slot].Kind == system.Constant && !yield(v, m.Vars[slot]) {
				return
			}
		}
	}
}

func (m *Model) unknown(what, name string, among []*system.Var) error {
	var names []string
	for _, v := range among {
		names = append(names, v.Name)
	}
	hint := message.Hint(name, names)
	if len(names) <= 12 {
		hint = message.Choices(name, names)
	}
	return fmt.Errorf("the model %s has no %s %q%s", m.Name, what, name, hint)
}

// point finds the variable whose graph has a point of this name, or gives nil.
func (m *Model) point(name string) (v *system.Var, point int, x bool) {
	if m.Named(name) != nil {
		return nil, 0, false
	}
	if match := pointShape.FindStringSubmatch(name); match != nil {
		if v := m.Named(match[1]); v != nil && m.Details[v.Slot].Def.Graph != nil {
			point, _ := strconv.Atoi(match[3])
			return v, point, draft.Key(match[2]) == ".X"
		}
	}
	return nil, 0, false
}

// InputValue gives the model's own name for what With can set, and its value.
func (m *Model) InputValue(name string) (string, float64, error) {
	if v, point, x := m.point(name); v != nil {
		switch g := m.Details[m.Details[v.Slot].Input].Graph; {
		case point >= len(g.X):
			return "", 0, fmt.Errorf("the graph of %s has points 0 to %d, and no point %d", v.Name, len(g.X)-1, point)
		case x:
			return fmt.Sprintf("%s.x[%d]", v.Name, point), g.X[point], nil
		default:
			return fmt.Sprintf("%s[%d]", v.Name, point), g.Y[point], nil
		}
	}
	v, err := m.Input(name)
	if err != nil {
		return "", 0, err
	}
	return v.Name, v.Values[0], nil
}

// Settable gives the least and the most that an Input may be set to, which may lie past its slider.
func (m *Model) Settable(input *system.Var) (least, most float64) {
	switch def := m.Details[input.Slot].Def; {
	case def == nil || !def.OnlySlider:
		return input.Min, input.Max
	case startsUnsigned(def):
		return 0, math.Inf(1)
	}
	return math.Inf(-1), math.Inf(1)
}

// DTName is what a setting calls DT. A Vensim model may have a variable named DT.
func (m *Model) DTName() string {
	if m.Named("DT") != nil {
		return "TIME STEP"
	}
	return "DT"
}

// IsDT reports whether a name is that of DT, and of no variable.
func (m *Model) IsDT(name string) bool {
	key := draft.Key(name)
	return m.Named(name) == nil && (key == "DT" || key == "TIME_STEP")
}

// Setting is InputValue for what WithSettings can set.
func (m *Model) Setting(name string) (string, float64, error) {
	if m.IsDT(name) {
		return m.DTName(), m.Clock.DT, nil
	}
	return m.InputValue(name)
}
