package xmile

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// editor changes a file from its end backward, so that the places of its elements stay true.
type editor struct {
	*file
	text    string
	splices []splice
}

type splice struct {
	span
	text string
}

// Rewrite gives a model's text with a change made. The caller checks the result.
func Rewrite(text string, from draft.Files, c draft.Change) string {
	f := readFile("", text, from, false)
	ed := &editor{file: f, text: wellFormed(text)}
	if c.Def == nil {
		ed.setClock(c)
	} else if !ed.setSavedValue(c) {
		ed.setVariable(c)
	}
	slices.SortFunc(ed.splices, func(a, b splice) int { return b.start - a.start })
	for _, s := range slices.Compact(ed.splices) {
		ed.text = ed.text[:s.start] + s.text + ed.text[s.end:]
	}
	head := declaration.FindString(text)
	return head + ed.text[len(lineEnds(head)):]
}

// put leaves alone what is in a module's own file, and so has no span.
func (ed *editor) put(at span, text string) {
	if at != (span{}) {
		ed.splices = append(ed.splices, splice{at, text})
	}
}

// set changes what e.get gives, and reports whether e has it.
func (ed *editor) set(e *element, name, value string) bool {
	attribute := regexp.MustCompile(`(?i)[\s:]` + name + `\s*=\s*["']([^"']*)`)
	if at := attribute.FindStringSubmatchIndex(ed.text[e.outer.start:e.inner.start]); at != nil {
		ed.put(span{e.outer.start + at[2], e.outer.start + at[3]}, value)
	} else if child := e.child(name); child != nil {
		ed.put(child.inner, value)
	} else {
		return false
	}
	return true
}

func (ed *editor) setClock(c draft.Change) {
	specs := cmp.Or(ed.models[""].child("sim_specs"), ed.root.child("sim_specs"))
	at, whole := specs.inner.start, "<"+c.Setting+">"+c.Text+"</"+c.Setting+">"
	switch {
	case c.Setting == "every":
		ed.set(specs, "save_interval", c.Text)
	case c.Setting == "dt" && specs.child("dt").isTrue("reciprocal"):
		ed.put(specs.child("dt").outer, whole)
	case ed.set(specs, c.Setting, c.Text):
	case c.Setting == "method":
		ed.put(span{at - len(">"), at - len(">")}, ` method="`+c.Text+`"`)
	default:
		ed.put(span{at, at}, whole)
	}
}

// setSavedValue reports whether the file has saved a value that overrides the equation.
func (ed *editor) setSavedValue(c draft.Change) bool {
	for e := range ed.root.child("controls").all("control") {
		switch {
		case draft.Key(ed.modules[0].entity(e.get("name"))) != draft.Key(c.Def.Name):
		case c.Graph != nil:
			ed.setGraph(e.child("gf"), c)
		default:
			ed.set(e, "value", c.Text)
		}
	}
	return ed.splices != nil
}

func (ed *editor) setVariable(c draft.Change) {
	for _, from := range ed.origins {
		if from.def.Name != c.Def.Written.Name || !slices.Equal(from.def.Subscripts, c.Def.Written.Subscripts) {
			continue
		}
		if c.Graph != nil {
			ed.setGraph(from.graph, c)
		} else {
			ed.setNumbers(from.equation, c.Values)
		}
	}
}

func (ed *editor) setNumbers(e *element, values []float64) {
	if e != nil {
		ed.put(e.inner, draft.Respell(ed.text[e.inner.start:e.inner.end], values))
	}
}

func (ed *editor) setGraph(gf *element, c draft.Change) {
	ed.setNumbers(gf.child("ypts"), c.Graph.Y)
	ed.setNumbers(gf.child("xpts"), c.Graph.X)
	if scale := gf.child("xscale"); scale != nil && gf.child("xpts") == nil && !slices.Equal(c.Graph.X, c.Def.Graph.X) {
		ed.put(scale.outer, "<xpts>"+draft.Respell("", c.Graph.X)+"</xpts>")
	}
}
