package xmile

import (
	"cmp"
	"html"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Attributes in our own namespace, with which a file that we wrote gives back
// the same variables under the same names.
const (
	originalName = "original_name" // a name that other programs would not take
	helperMark   = "helper"        // the model's author did not make the variable
	sliderMark   = "slider"        // the range is only a slider's
	tableMark    = "table"         // the auxiliary is there only to hold its graph
)

var (
	kinds = map[string]system.Kind{"stock": system.Stock, "flow": system.Flow, "aux": system.Auxiliary, "gf": system.Table}

	// What each kind of variable may hold, besides commonTags.
	ownTags = map[string][]string{
		"stock": strings.Fields("inflow outflow non_negative conveyor"),
		"flow":  strings.Fields("init_eqn gf non_negative leak leak_integers"),
		"aux":   strings.Fields("init_eqn gf summing delay_aux non_negative"),
		"gf":    graphTags,
	}
	commonTags = strings.Fields("eqn dimensions element units doc documentation range scale format display label mathml event_poster")
	graphTags  = strings.Fields("xpts ypts xscale yscale")

	variableAttributes = append(strings.Fields("name access autocreated flow_concept subscript leak_start leak_end type discrete spreadflow label"),
		originalName, helperMark, tableMark)

	// Plain words for what is refused most often.
	features = map[string]string{
		"queue": "a queue", "oven": "an oven", "overflow": "a queue's overflow", "purge": "a queue's purge",
		"multiplier": "a flow that converts its units", "arrest": "a conveyor that can be arrested",
	}
)

// refuseUnknown refuses every child of e that is in none of the lists.
func (v *variable) refuseUnknown(e *element, known ...[]string) {
	for _, c := range e.list() {
		if !slices.ContainsFunc(known, func(tags []string) bool { return slices.Contains(tags, c.tag) }) {
			v.in.refuse(c.line, v.name, cmp.Or(features[c.tag], "a variable with <"+c.tag+"> in it"))
		}
	}
}

// read gives the variable's definition, or one for each of its equations if it is an array.
func (v *variable) read() []*draft.Def {
	for _, e := range append([]*element{v.element}, v.parts...) {
		v.refuseUnknown(e, commonTags, ownTags[v.tag])
		v.in.noteUnknownAttributes(e, v.name, variableAttributes)
		v.refuseEvents(e)
	}
	var parts []*draft.Def
	for _, e := range v.parts {
		part := v.define(e)
		part.Subscripts = subscriptsIn(e.get("subscript"))
		parts = append(parts, part)
	}
	if eqns := slices.Collect(v.all("eqn")); len(eqns) > 1 {
		v.children = slices.DeleteFunc(v.children, func(c *element) bool { return c.tag == "eqn" })
		return append(parts, v.inTurn(eqns)...)
	}
	whole := v.define(v.element)
	if whole.Default = len(parts) > 0; !whole.Default || whole.Eq.Tree != nil || whole.Values != nil || whole.Summing {
		parts = append(parts, whole)
	}
	return parts
}

// inTurn reads the form that converters from Vensim write: an equation for each
// element in turn, the last subscript changing fastest.
func (v *variable) inTurn(eqns []*element) []*draft.Def {
	parts, stride := make([]*draft.Def, len(eqns)), len(eqns)
	for i, eqn := range eqns {
		parts[i] = v.define(&element{line: eqn.line, children: []*element{eqn}})
	}
	for _, name := range parts[0].Dimensions {
		at := slices.IndexFunc(v.in.Dimensions, func(d draft.Dimension) bool { return expr.Key(d.Name) == expr.Key(name) })
		if at < 0 {
			break
		}
		d := v.in.Dimensions[at]
		size := max(d.Size, len(d.Elements))
		if stride%size != 0 {
			stride = 0
			break
		}
		stride /= size
		for i := range parts {
			label := strconv.Itoa(i/stride%size + 1)
			if d.Elements != nil {
				label = d.Elements[i/stride%size]
			}
			parts[i].Subscripts = append(parts[i].Subscripts, label)
		}
	}
	if stride != 1 {
		v.in.fail(eqns[1].line, "%s: it has %d equations, and not that many elements", v.name, len(eqns))
	}
	return parts
}

// define reads the variable itself, or an element, which has from the variable
// whatever it does not have of its own.
func (v *variable) define(e *element) *draft.Def {
	m := v.in
	part := func(tag string) *element { return cmp.Or(e.child(tag), v.child(tag)) }
	eqn := part("eqn")
	if part("conveyor") != nil && len(numbersIn(eqn.content())) > 1 {
		m.refuse(eqn.line, v.name, "a conveyor that starts from a list of values; give their total")
	}
	if leak := part("leak"); leak.content() != "" {
		eqn = leak
	}
	def := &draft.Def{
		Name: v.name, Kind: kinds[v.tag], Module: m.path, Line: e.line, Hidden: v.isTrue(helperMark),
		Initial: m.equation(v.name, part("init_eqn")), Summing: part("summing") != nil, Delaying: part("delay_aux") != nil,
		Units: message.OneLine(part("units").content()), About: plainText(part("doc").content()), Range: rangeOf(part("range")),
		NonNegative: m.isNonNegative(v.tag, e, v.element),
		Inflows:     v.flows(e, "inflow"), Outflows: v.flows(e, "outflow"),
		Conveyor: v.conveyor(part("conveyor")),
	}
	def.OnlySlider = def.Range != nil && part("range").isTrue(sliderMark)
	for dim := range v.child("dimensions").all("dim") {
		def.Dimensions = append(def.Dimensions, displayName(dim.get("name")))
	}
	if values := numbersIn(eqn.content()); len(values) > 1 && def.Dimensions != nil && e == v.element {
		def.Values, def.Eq.Text = values, eqn.text
	} else {
		def.Eq = m.equation(v.name, eqn)
	}
	hasEquation := def.Eq.Tree != nil || def.Values != nil
	if v.tag == "aux" && part("non_negative") != nil {
		m.note("<non_negative", "%s is marked as non-negative, which XMILE allows only stocks and flows; lifesheet leaves its values as they are", v.name)
	}
	if part("leak") != nil {
		def.Leak = v.leak(part("leak_integers") != nil)
	}
	if spread := v.get("spreadflow"); spread != "" && spread != "beginning" {
		m.refuse(v.line, v.name, "an inflow that is spread along a conveyor")
	}
	gf := part("gf")
	switch {
	case v.tag == "gf" && (e.child("ypts") != nil || len(v.parts) == 0):
		gf = e
		def.Graph = v.graph(gf)
	case gf != nil:
		v.refuseUnknown(gf, graphTags, strings.Fields("units doc"))
		def.Graph = v.graph(gf)
	}
	if !m.inMacro {
		m.origins = append(m.origins, origin{def, eqn, gf})
	}
	switch {
	case def.Graph != nil && v.tag != "flow" && (!hasEquation || v.isTrue(tableMark)):
		def.Kind, def.Eq, def.Summing = system.Table, draft.Equation{}, false
	case def.Graph != nil && def.Kind == system.Table:
		def.Kind = system.Auxiliary
	case !hasEquation && def.Leak != nil && (e != v.element || len(v.parts) == 0):
		def.Eq.Tree = expr.Num(0)
	}
	return def
}

// refuseEvents lets messages and pauses through, which do not change the values.
func (v *variable) refuseEvents(e *element) {
	e.child("event_poster").walk(func(event *element) {
		if strings.EqualFold(event.get("sim_action"), "stop") {
			v.in.refuse(event.line, v.name, "an event that stops the run")
		}
	})
}

func (v *variable) flows(e *element, tag string) []string {
	if e.child(tag) == nil {
		e = v.element
	}
	var names []string
	for c := range e.all(tag) {
		name := identifier(c.content())
		if flow := v.in.find(name); flow != nil {
			name = flow.target().name
		} else if !v.in.inMacro { // there it may be a parameter
			v.in.fail(c.line, "%s: its %s %s is not in the model", v.name, tag, c.content())
		}
		names = append(names, name)
	}
	return names
}

// conveyor passes over the settings that matter only behind a queue, or with
// leak zones that differ, since both are refused.
func (v *variable) conveyor(e *element) *draft.Conveyor {
	if e == nil {
		return nil
	}
	m := v.in
	v.refuseUnknown(e, strings.Fields("len capacity in_limit sample"))
	m.noteUnknownAttributes(e, v.name, strings.Fields("exponential_leak discrete fifo batch_integrity one_at_a_time force_leak_fraction"))
	bound := func(tag string) draft.Equation {
		if strings.EqualFold(e.get(tag), "INF") {
			return draft.Equation{}
		}
		return m.equation(v.name, e.child(tag))
	}
	c := &draft.Conveyor{
		Transit: m.equation(v.name, e.child("len")), Capacity: bound("capacity"), InflowLimit: bound("in_limit"),
		Sample: m.equation(v.name, e.child("sample")), Exponential: e.isTrue("exponential_leak"), Discrete: e.isTrue("discrete"),
	}
	_, isFixed := numberIn(e.get("len"))
	switch {
	case c.Transit.Tree == nil:
		m.fail(e.line, "%s: the conveyor has no transit time", v.name)
	case e.isTrue("fifo") && !isFixed:
		m.refuse(e.line, v.name, "a first-in, first-out conveyor whose transit time is not a number")
	}
	return c
}

func (v *variable) leak(whole bool) *draft.Leak {
	leak := &draft.Leak{Start: v.in.number(v.element, "leak_start", 0), End: v.in.number(v.element, "leak_end", 1), Whole: whole}
	if leak.Start < 0 || leak.End < leak.Start || leak.End > 1 {
		v.in.fail(v.line, "%s: a leak's zone must run forward between 0 and 1", v.name)
	}
	return leak
}

// rangeOf reads a <range> or a slider. It gives nil if that has no width.
func rangeOf(e *element) *draft.Range {
	r := &draft.Range{Min: math.Inf(-1), Max: math.Inf(1)}
	least, hasMin := e.float("min")
	most, hasMax := e.float("max")
	if hasMin {
		r.Min = least
	}
	if hasMax {
		r.Max = most
	}
	if r.Step, _ = e.float("increment"); !hasMin && !hasMax || r.Min >= r.Max {
		return nil
	}
	return r
}

var (
	isHTML = regexp.MustCompile(`(?i)<(!doctype|html|body|p|br|span|div)\b`)
	markup = regexp.MustCompile(`(?is)<head.*?</head>|<style.*?</style>|</?p\b[^>]*>|<br[^>]*>`)
	anyTag = regexp.MustCompile(`<[^>]*>`)
)

// plainText gives documentation, which Stella may save as HTML, as one line.
func plainText(text string) string {
	if isHTML.MatchString(text) {
		text = html.UnescapeString(anyTag.ReplaceAllString(markup.ReplaceAllString(text, " "), ""))
	}
	return message.OneLine(text)
}
