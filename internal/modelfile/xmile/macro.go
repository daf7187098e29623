package xmile

import (
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

func (f *file) readMacros() {
	for e := range f.root.all("macro") {
		f.macroNames[expr.Key(displayName(e.get("name")))] = true
	}
	for e := range f.root.all("macro") {
		f.Macros = append(f.Macros, f.macro(e))
	}
}

func (f *file) macro(e *element) *draft.Macro {
	m := &draft.Macro{Name: displayName(e.get("name"))}
	body := &module{file: f, model: e, inMacro: true}
	body.index()
	f.noteUnknown(e, strings.Fields("parm eqn variables sim_specs behavior format doc view views style units"))
	if specs := e.child("sim_specs"); specs != nil {
		f.refuse(specs.line, m.Name, "a macro with times of its own")
	}
	params := map[string]bool{}
	for parm := range e.all("parm") {
		name := displayName(parm.content())
		m.Params, params[expr.Key(name)] = append(m.Params, name), true
		if text := parm.get("default"); text != "" {
			m.Defaults = append(m.Defaults, body.equation(m.Name, &element{text: text, line: parm.line}).Tree)
		} else if len(m.Defaults) > 0 {
			f.fail(parm.line, "%s: %s needs a default, since the parameter before it has one", m.Name, name)
		}
	}
	// Converters from Vensim write the result's name with its spaces.
	if v := body.variables[expr.Key(e.child("eqn").content())]; v != nil {
		m.Eq = expr.Named(v.name)
	} else if m.Eq = body.equation(m.Name, e.child("eqn")).Tree; m.Eq == nil {
		f.fail(e.line, "%s: the macro has no equation", m.Name)
	}
	for _, v := range body.inOrder {
		// A parameter may also stand as a variable, with a value for trying the macro alone.
		if params[expr.Key(v.name)] {
			continue
		}
		for _, part := range v.read() {
			if len(part.Dimensions) > 0 {
				f.refuse(v.line, m.Name, "an array inside a macro, as "+v.name+" is")
			}
			m.Defs = append(m.Defs, part)
		}
	}
	if len(body.inner) > 0 {
		f.refuse(body.inner[0].line, m.Name, "a module inside a macro")
	}
	return m
}
