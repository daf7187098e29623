package xmile

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/diagram"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

const vendor = "lifesheet"

// Write writes a plain model with its present clock, constants and graphs, so
// that Read gives the same run. Its diagram is marked with the feedback.
func Write(w io.Writer, m *plain.Model, f diagram.Feedback) error {
	return writeModel(w, m, func(r *restated) *element { return r.views(f) })
}

func writeModel(w io.Writer, m *plain.Model, views func(*restated) *element) error {
	start, err := m.Begin()
	if err != nil {
		return err
	}
	r := restate(start)
	if m.IsMidpoint() {
		r.err = message.Errorf("XMILE's RK2 is not Vensim's; export it with %s or %s", message.Method.Is("rk4"), message.Method.Is("euler"))
	}
	variables := tag("variables")
	for _, def := range r.defs {
		variables.add(r.variable(def))
	}
	if r.err != nil {
		return &draft.Error{File: m.Draft.File, Err: r.err}
	}
	root := tag("xmile", "version", "1.0", "xmlns", "http://docs.oasis-open.org/xmile/ns/XMILE/v1.0",
		"xmlns:isee", "http://iseesystems.com/XMILE", "xmlns:"+vendor, "https://github.com/lifesheet/lifesheet")
	root.add(r.header(), simSpecs(m), modelUnits(m.Draft.Units), tag("model").add(variables, views(r)))
	out := bufio.NewWriter(w)
	out.WriteString(xml.Header)
	root.write(out, 0)
	return out.Flush()
}

// modelUnits gives nil if there are none.
func modelUnits(units []draft.Unit) *element {
	if units == nil {
		return nil
	}
	all := tag("model_units")
	for _, u := range units {
		e := tag("unit", "name", u.Name).add(leaf("eqn", u.Equation))
		for _, synonym := range u.Synonyms {
			e.add(leaf("alias", synonym))
		}
		all.add(e)
	}
	return all
}

// tag makes an element from its name and pairs of an attribute and a value. A
// pair with no value is left out.
func tag(name string, pairs ...string) *element {
	e := &element{tag: name}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			e.attrs = append(e.attrs, xml.Attr{Name: xml.Name{Local: pairs[i]}, Value: pairs[i+1]})
		}
	}
	return e
}

// leaf makes an element that holds a text, or nil if the text is empty.
func leaf(name, text string, pairs ...string) *element {
	if text == "" {
		return nil
	}
	e := tag(name, pairs...)
	e.text = text
	return e
}

// mark makes an empty element, or nil if it does not apply.
func mark(name string, applies bool) *element {
	if !applies {
		return nil
	}
	return tag(name)
}

// when gives the value of an attribute that is left out unless it applies.
func when(applies bool, value string) string {
	if !applies {
		return ""
	}
	return value
}

// add appends the children that are not nil.
func (e *element) add(children ...*element) *element {
	for _, c := range children {
		if c != nil {
			e.children = append(e.children, c)
		}
	}
	return e
}

func (e *element) write(out *bufio.Writer, depth int) {
	escaped := func(text string) { _ = xml.EscapeText(out, []byte(strings.Map(allowed, text))) } // Flush reports it
	if e.tag == "" {                                                                             // XML that is written already
		out.WriteString(e.text)
		return
	}
	indent := strings.Repeat("\t", depth)
	out.WriteString(indent + "<" + e.tag)
	for _, a := range e.attrs {
		out.WriteString(" " + a.Name.Local + `="`)
		escaped(a.Value)
		out.WriteByte('"')
	}
	switch {
	case len(e.children) > 0:
		out.WriteString(">\n")
		for _, c := range e.children {
			c.write(out, depth+1)
		}
		out.WriteString(indent + "</" + e.tag + ">\n")
	case e.text != "":
		out.WriteByte('>')
		escaped(e.text)
		out.WriteString("</" + e.tag + ">\n")
	default:
		out.WriteString("/>\n")
	}
}

func (r *restated) header() *element {
	hasConveyor, hasLeak := false, false
	for _, def := range r.defs {
		hasConveyor, hasLeak = hasConveyor || def.Conveyor != nil, hasLeak || def.Leak != nil
	}
	options := tag("options", "namespace", "std, isee").add(tag("has_model_view"))
	if hasConveyor {
		options.add(tag("uses_conveyor", "leak", when(hasLeak, "true")))
	}
	return tag("header").add(leaf("name", r.model.Title), leaf("caption", r.model.About),
		leaf("vendor", vendor), leaf("product", vendor, "version", "1.0"), options)
}

func simSpecs(m *plain.Model) *element {
	c, seed := m.Clock, ""
	if m.Seed != system.None {
		seed = expr.Format(m.Vars[m.Seed].Values[0])
	}
	dt := leaf("dt", expr.Format(c.DT))
	if steps := math.Round(1 / c.DT); 1/steps == c.DT && len(dt.text) > 12 {
		dt = leaf("dt", expr.Format(steps), "reciprocal", "true")
	}
	method := map[draft.Method]string{draft.Euler: "Euler", draft.RK2: "RK2", draft.RK4: "RK4"}[c.Method]
	return tag("sim_specs", "method", method, "time_units", c.Units, "isee:save_interval", when(c.Every > 0, expr.Format(c.Every)), vendor+":seed", seed).
		add(leaf("start", expr.Format(c.Start)), leaf("stop", expr.Format(stopTime(c))), dt)
}

func tagOf(def *draft.Def) string {
	switch {
	case def.Kind == system.Stock:
		return "stock"
	case def.Kind == system.Flow || def.NonNegative:
		return "flow"
	}
	return "aux"
}

// variable writes a graphical function that stands alone as Stella does: as an
// auxiliary that holds it, which other equations read with LOOKUP.
func (r *restated) variable(def *draft.Def) *element {
	leak := cmp.Or(def.Leak, &draft.Leak{End: 1})
	e := tag(tagOf(def), "name", def.Name,
		"leak_start", when(leak.Start != 0, expr.Format(leak.Start)), "leak_end", when(leak.End != 1, expr.Format(leak.End)),
		vendor+":"+originalName, r.originals[def], vendor+":"+helperMark, when(def.Hidden, "true"), vendor+":"+tableMark, when(def.Kind == system.Table, "true"))
	equation := func(name string, eq draft.Equation) *element {
		if eq.Tree == nil {
			return nil
		}
		text := spell(eq.Tree, def).String()
		if len(text) > limit.PlainNesting && r.err == nil { // a shorter text cannot be too deep or too long to read back
			if _, err := parse(text, false); err != nil {
				r.err = fmt.Errorf("%s: as XMILE, %w", def.Name, err)
			}
		}
		return leaf(name, text)
	}
	e.add(leaf("doc", def.About), cmp.Or(equation("eqn", def.Eq), leaf("eqn", "0")), equation("init_eqn", def.Initial))
	for _, flow := range def.Inflows {
		e.add(leaf("inflow", spellName(flow)))
	}
	for _, flow := range def.Outflows {
		e.add(leaf("outflow", spellName(flow)))
	}
	if g := def.Graph; g != nil {
		e.add(tag("gf", "type", when(g.Kind != draft.Continuous, string(g.Kind))).add(scale("yscale", g.Y), list("xpts", g.X), list("ypts", g.Y)))
	}
	if c := def.Conveyor; c != nil {
		e.add(tag("conveyor", "exponential_leak", when(c.Exponential, "true")).
			add(equation("len", c.Transit), equation("capacity", c.Capacity), equation("in_limit", c.InflowLimit)))
	}
	e.add(mark("non_negative", def.NonNegative && def.Conveyor == nil), mark("leak", def.Leak != nil), mark("leak_integers", leak.Whole))
	if bounds := def.Range; bounds != nil {
		e.add(tag("range", "min", when(expr.Finite(bounds.Min), expr.Format(bounds.Min)),
			"max", when(expr.Finite(bounds.Max), expr.Format(bounds.Max)), vendor+":"+sliderMark, when(def.OnlySlider, "true")))
	}
	return e.add(leaf("units", def.Units))
}

func scale(name string, values []float64) *element {
	least, most := slices.Min(values), slices.Max(values)
	if least == most {
		most++
	}
	return tag(name, "min", expr.Format(least), "max", expr.Format(most))
}

func list(name string, values []float64) *element {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = expr.Format(v)
	}
	return leaf(name, strings.Join(texts, ","))
}

var needsNoQuotes = regexp.MustCompile(`^\pL[\pL\pN_]*$`)

// spellName gives a name as an equation must have it.
func spellName(name string) string {
	if name = strings.ReplaceAll(name, " ", "_"); needsNoQuotes.MatchString(name) {
		return name
	}
	return `"` + name + `"`
}

// spell gives a tree that prints as XMILE. Where that differs from our own
// language, a part becomes a Name that holds its text.
func spell(n *expr.Node, self *draft.Def) *expr.Node {
	if n.Op == expr.Name && n.Name == self.Name {
		return expr.Named("SELF")
	} else if n.Op == expr.Name {
		return expr.Named(spellName(n.Name))
	}
	if n.Op == expr.Min || n.Op == expr.Max {
		return spellChain(n, self)
	}
	out := expr.Apply(n.Op, slices.Clone(n.Args)...)
	out.Name, out.Value = n.Name, n.Value
	for i, arg := range n.Args {
		// Programs differ on how tightly MOD binds, and some need brackets after ELSE.
		if out.Args[i] = spell(arg, self); n.Op == expr.Mod && len(arg.Args) > 0 && arg.Op != expr.Mod || n.Op == expr.If && arg.Op == expr.If {
			out.Args[i] = expr.Named("(" + out.Args[i].String() + ")")
		}
	}
	if n.Op == expr.Mod {
		return expr.Named("(" + out.Args[0].String() + " MOD " + out.Args[1].String() + ")")
	}
	return out
}

// spellChain writes a MIN or a MAX of many values in pairs. A long one is halved,
// so that it is not nested deep.
func spellChain(n *expr.Node, self *draft.Def) *expr.Node {
	op, terms := n.Op, []*expr.Node(nil)
	for ; n.Op == op; n = n.Args[0] {
		terms = append(terms, spell(n.Args[1], self))
	}
	terms = append(terms, spell(n, self))
	slices.Reverse(terms)
	var pair func(terms []*expr.Node) *expr.Node
	pair = func(terms []*expr.Node) *expr.Node {
		const long = 16
		cut := len(terms) - 1
		if cut == 0 {
			return terms[0]
		} else if cut >= long {
			cut = len(terms) / 2
		}
		return function.Call(op.String(), pair(terms[:cut]), pair(terms[cut:]))
	}
	return pair(terms)
}
