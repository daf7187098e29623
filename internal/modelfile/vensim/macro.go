package vensim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// macro is one of the file's own functions. It is translated at its first
// call, so that a library of macros may hold some that cannot be read.
type macro struct {
	name    string
	line    int
	params  []string
	outputs bool // it has more results than the one with its name
	body    []*statement
	made    *draft.Macro
}

// startMacro reads ":MACRO: name(a, b : output)".
func (r *reader) startMacro(e entry) (*macro, error) {
	c := r.cursor(e.equation[len(":MACRO:"):])
	m := &macro{name: c.name(), line: e.line}
	c.expect("(")
	for more := !isSign(c.peek(), ")"); more; more = c.accept(",") {
		m.params = append(m.params, c.name())
	}
	if m.outputs = c.accept(":"); !m.outputs {
		c.expect(")")
	}
	if r.macros[expr.Key(m.name)] != nil {
		c.fail("the macro is defined twice")
	}
	if c.err != nil {
		return nil, at(e.line, m.name, c.err)
	}
	r.macros[expr.Key(m.name)] = m
	return m, nil
}

func (t *translator) callMacro(m *macro, call *expr.Node) *expr.Node {
	switch {
	case m.outputs:
		return t.fail(fmt.Errorf("the macro %s has several outputs, which lifesheet does not read", m.name))
	case slices.Contains(t.calling, m):
		return t.fail(fmt.Errorf("the macro %s calls itself, which lifesheet cannot write out", m.name))
	case len(t.calling) == limit.Nesting:
		return t.fail(limit.Errorf("macros are nested too deep; the limit is %d levels", limit.Nesting))
	case len(call.Args) != len(m.params):
		return t.fail(wrongCount(m.name, len(m.params), len(call.Args)))
	}
	if m.made == nil {
		if err := t.makeMacro(m); err != nil {
			return t.fail(err)
		}
	}
	return call
}

func (t *translator) makeMacro(m *macro) error {
	inner := translator{reader: t.reader, lookups: lookupsOf(m.body), calling: append(slices.Clip(t.calling), m)}
	for _, param := range m.params {
		inner.lookups[expr.Key(param)] = &statement{}
	}
	m.made = &draft.Macro{Name: m.name, Params: m.params}
	for _, s := range m.body {
		if err := inner.rightSide(s); err != nil {
			return err
		}
		if s.Subscripts != nil || s.Values != nil || s.get != nil || s.IsData {
			return at(s.Line, s.Name, errors.New("subscripts and data are not read inside a macro"))
		}
		if expr.Key(s.Name) == expr.Key(m.name) {
			m.made.Eq = expr.Named(s.Name)
		}
		m.made.Defs = append(m.made.Defs, &s.Def)
	}
	if m.made.Eq == nil {
		return at(m.line, m.name, errors.New("the macro has no equation with its own name"))
	}
	t.out.Macros = append(t.out.Macros, m.made)
	return nil
}
