package interactive

import (
	"cmp"
	"context"
	"maps"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/rule"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/system"
)

// A run can be chosen in many ways: its rule by a pattern, by name or by three constants, and a
// constant under any spelling. This file brings choices to the one form that the controls show,
// so that changing one control never changes what another stands for.

// settleRule makes a pattern's rule a choice of its own, and any rule that Life's constants can express those constants.
func (s *Session) settleRule(ctx context.Context, c Choices) Choices {
	fromPattern := c.PatternFile != nil && c.Rule == ""
	byName := c.Rule != "" && len(c.Set) == 0
	if c.Model != "" || !fromPattern && !byName {
		return c
	}
	r := s.ruleOf(ctx, c)
	if r == nil {
		return c
	}
	c.Rule, c.Set = r.String(), nil
	m, err := request.ModelFor(*r)
	if err != nil || m.Name != builtin.Life {
		return c
	}
	c.Rule = ""
	if c.PatternFile != nil {
		c.Model = builtin.Life
	}
	textbook, _ := request.ModelFor(rule.Life) // it is the same model as m
	own := boardConstants(textbook)
	c.Set = boardConstants(m)
	maps.DeleteFunc(c.Set, func(name string, value float64) bool { return value == own[name] })
	return c
}

// ruleOf gives nil if the choices give no model, or one with no rule.
func (s *Session) ruleOf(ctx context.Context, c Choices) *rule.Rule {
	c.Generations = new(0)
	m, _ := s.peek(ctx, c)
	if m.Board == nil {
		return nil
	}
	return m.Board.Rule
}

// settleNames spells each constant that is set as its slider does.
func settleNames(m library.Contents, c Choices) Choices {
	if len(c.Set) == 0 {
		return c
	}
	set := map[string]float64{}
	for name, value := range c.Set {
		set[cmp.Or(sliderName(m, name), name)] = value
	}
	c.Set = set
	return c
}

func sliderName(m library.Contents, spelling string) string {
	if m.Board != nil {
		if v, entry, err := m.Board.Model.Input(spelling); err == nil {
			return v.EntryName(entry)
		}
	} else if input, err := m.Plain.Input(spelling); err == nil {
		for v, constant := range m.Plain.Inputs() {
			if constant == input {
				return v.Name
			}
		}
	}
	return ""
}

func boardConstants(m *automaton.Model) map[string]float64 {
	values := map[string]float64{}
	for _, v := range m.Of(system.Constant, system.Table) {
		for i, value := range v.Values {
			values[v.EntryName(i)] = value
		}
	}
	return values
}

// settleEdit lets the later word win. A control's value stands while the text is
// edited, until the edit changes that same value.
func (s *Session) settleEdit(ctx context.Context, c, before Choices) Choices {
	was, errWas := s.ownValues(ctx, before)
	now, errNow := s.ownValues(ctx, c)
	if errWas != nil || errNow != nil {
		return c
	}
	if wasPlain, isPlain := was.DT != nil, now.DT != nil; wasPlain != isPlain {
		return Choices{Model: c.Model, Text: c.Text, Seed: c.Seed}
	}
	c.Set = maps.Clone(c.Set)
	for name, old := range was.Set {
		if value, kept := now.Set[name]; !kept || value != old {
			delete(c.Set, name)
		}
	}
	for i, f := range c.overrides() {
		if old := was.overrides()[i].text(); old != nil && *old != *now.overrides()[i].text() {
			f.clear()
		}
	}
	return c
}

// ownValues spells out as choices all that the model's text says and a control can override.
func (s *Session) ownValues(ctx context.Context, c Choices) (Choices, error) {
	m, err := s.peek(ctx, Choices{Model: c.Model, Text: c.Text, Rule: c.Rule})
	if err != nil {
		return Choices{}, err
	}
	if m.Board != nil {
		b := m.Board.Model
		return Choices{Set: boardConstants(b), Rows: b.Size.Rows, Cols: b.Size.Cols, Edges: string(b.Edges)}, nil
	}
	clock := m.Plain.Clock
	own := Choices{Set: map[string]float64{}, Start: &clock.Start, Stop: &clock.Stop, DT: &clock.DT}
	own.Method = string(cmp.Or(clock.Method, draft.Euler))
	for v, constant := range m.Plain.Inputs() {
		own.Set[v.Name] = constant.Values[0]
	}
	return own, nil
}
