package xmile

import (
	"cmp"
	"strings"

	"github.com/lifesheet/lifesheet/internal/plain/array"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// entity gives the name that the draft has for what a slider, a plot or a saved
// value names: a variable, or an array's elements. It gives "" for any other.
func (m *module) entity(text string) string {
	if v := m.find(identifier(text)); v != nil {
		return v.target().name
	}
	open := strings.LastIndexByte(text, '[')
	if open <= 0 || !strings.HasSuffix(text, "]") {
		return ""
	}
	if v := m.find(identifier(text[:open])); v != nil {
		return array.Name(v.target().name, subscriptsIn(text[open+1:len(text)-1]))
	}
	return ""
}

// readControls reads the sliders, and the values that were imported or set by hand.
func (f *file) readControls() {
	for _, m := range f.modules {
		m.model.walk(func(e *element) {
			var r *draft.Range
			switch e.tag {
			case "switch":
				r = &draft.Range{Max: 1, Step: 1}
			case "slider", "knob", "numeric_input":
				r = rangeOf(e)
			}
			if r == nil {
				return
			}
			for entity := range e.all("entity") {
				f.Controls = append(f.Controls, draft.Control{Target: m.entity(entity.get("name")), Line: e.line, Range: r})
			}
		})
	}
	// What was set by hand comes last, and so counts.
	for _, byHand := range []bool{false, true} {
		for e := range f.root.child("controls").all("control") {
			if (e.get("priority") == "interactive") == byHand {
				f.addSavedValue(e, byHand)
			}
		}
	}
}

func (f *file) addSavedValue(e *element, byHand bool) {
	main, name := f.modules[0], e.get("name")
	c := draft.Control{Target: cmp.Or(main.entity(name), name), Line: e.line, ByHand: byHand}
	if value, isNumber := numberIn(e.get("value")); isNumber {
		c.Value = &value
	}
	if gf := e.child("gf"); gf != nil {
		c.Graph = (&variable{element: e, in: main, name: c.Target}).graph(gf)
	}
	f.Controls = append(f.Controls, c)
}
