package xmile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
)

// module is one use of a <model>, the main model, or the body of a macro.
type module struct {
	*file
	model   *element
	path    string // "hares" or "a.b", and empty for the main model
	inMacro bool
	parent  *module

	behaviors []*element // its own, and the file's
	inOrder   []*variable
	variables map[string]*variable
	inner     []*element // its <module> elements
	children  map[string]*module
}

// variable is a stock, a flow, an auxiliary or a graphical function of a module.
type variable struct {
	*element            // less its parts
	parts    []*element // an array's <element>s
	in       *module
	name     string // with the module's path
	// source is the variable that a connected input stands for. The input then
	// has no definition, so a stock's limit on it acts on the flow itself.
	source *variable
}

var (
	variableTags = strings.Fields("stock flow aux gf")
	modelTags    = slices.Concat(variableTags, strings.Fields(`module variables sim_specs behavior
		group views view display interface style doc placeholder dependencies extra_collection_variables`))
)

// contents lists a model's variables, which STELLA 10 puts straight into it.
func contents(model *element) []*element {
	list := slices.Clone(model.list())
	for variables := range model.all("variables") {
		list = append(list, variables.list()...)
	}
	return list
}

func (m *module) qualified(name string) string {
	if m.path == "" {
		return name
	}
	return m.path + "." + name
}

// index finds the module's variables and modules.
func (m *module) index() {
	m.variables, m.children = map[string]*variable{}, map[string]*module{}
	m.behaviors = []*element{m.model.child("behavior"), m.root.child("behavior")}
	for _, e := range contents(m.model) {
		name := displayName(e.get("name"))
		switch isVariable := slices.Contains(variableTags, e.tag); {
		case (isVariable || e.tag == "module") && expr.Key(name) == "":
			m.fail(e.line, "this <%s> has no name", e.tag)
		case e.tag == "module":
			m.inner = append(m.inner, e)
		case isVariable && m.variables[expr.Key(name)] != nil:
			m.fail(e.line, "%s: the model has that name already, on line %d; names ignore case, and a space is an underscore",
				m.qualified(name), m.variables[expr.Key(name)].line)
		case isVariable:
			v := &variable{element: new(*e), parts: slices.Collect(e.all("element")), in: m, name: m.qualified(cmp.Or(e.get(originalName), name))}
			v.children = slices.DeleteFunc(slices.Clone(e.children), func(c *element) bool { return c.tag == "element" })
			m.inOrder, m.variables[expr.Key(name)] = append(m.inOrder, v), v
		case slices.Contains(modelTags, e.tag), m.inMacro && m.model.child(e.tag) != nil:
		default:
			m.refuse(e.line, cmp.Or(name, m.path, "the model"), "a model with <"+e.tag+"> in it")
		}
	}
}

func (f *file) readModules() {
	used := map[string]bool{}
	for model := range f.root.all("model") {
		name := expr.Key(displayName(model.get("name")))
		if f.models[name] != nil {
			f.fail(model.line, "the file has two models with the name %q", model.get("name"))
		}
		f.models[name] = model
		for _, e := range contents(model) {
			if e.tag == "module" {
				used[modelName(e)] = true
			}
		}
	}
	// Some programs name the main model too. It is then the first that no other uses.
	for model := range f.root.all("model") {
		if name := expr.Key(displayName(model.get("name"))); f.models[""] == nil && !used[name] {
			f.models[""] = model
		}
	}
	if f.models[""] = cmp.Or(f.models[""], f.root.child("model")); f.models[""] == nil {
		f.fail(f.root.line, "the file has no <model>")
		return
	}
	room := limit.PlainVariables
	f.addModule(&module{file: f, model: f.models[""]}, &room)
	isRead := map[*element]bool{}
	for _, m := range f.modules {
		// A model that is used again multiplies the work, which the file's size then no longer bounds.
		if isRead[m.model] && f.err == nil {
			m.model.walk(func(e *element) { f.spend(m.model.line, 1+len(e.text)/4) })
		}
		isRead[m.model] = true
		for _, e := range m.inner {
			m.connect(e)
		}
	}
	for model := range f.root.all("model") {
		if !isRead[model] {
			f.leaveOut("unused "+model.get("name"), "line %d: no module uses the model %s, so it is left out", model.line, model.get("name"))
		}
	}
}

func modelName(e *element) string {
	return expr.Key(displayName(cmp.Or(e.get("model_name"), e.get("name"))))
}

// addModule adds a module and all those in it, with room for so many variables.
func (f *file) addModule(m *module, room *int) {
	f.modules = append(f.modules, m)
	m.index()
	if *room -= len(m.inOrder); *room < 0 {
		f.tooLarge(m.model.line, "the model has too many variables; the limit is %s", limit.PlainVariables)
	}
	f.spend(m.model.line, len(contents(m.model)))
	for _, e := range m.inner {
		name := displayName(e.get("name"))
		child := &module{file: f, model: f.models[modelName(e)], path: m.qualified(name), parent: m}
		depth := 0
		for outer := m; outer != nil; outer, depth = outer.parent, depth+1 {
			if outer.model == child.model {
				f.fail(e.line, "%s: the module contains itself", child.path)
			}
		}
		switch {
		case child.model == nil:
			f.fail(e.line, "%s: the file has no <model> for this module", child.path)
		case m.children[expr.Key(name)] != nil:
			f.fail(e.line, "%s: the model has two modules of that name", child.path)
		case len(e.child("dimensions").list()) > 0:
			f.refuse(e.line, child.path, "an array of modules")
		case depth > limit.Nesting:
			f.tooLarge(e.line, "modules are nested more than %s deep", limit.Nesting)
		case len(f.modules) > limit.Modules:
			f.tooLarge(e.line, "the model has too many modules; the limit is %s", limit.Modules)
		}
		if f.err != nil {
			return
		}
		f.noteUnknown(e, strings.Fields("connect connect2 dimensions display doc format"))
		m.children[expr.Key(name)] = child
		f.addModule(child, room)
	}
}

// connect ties inputs to their sources. In a <connect>, a bare input is the inner
// module's. Later versions of Stella repeat each as a <connect2>, whose names
// are all as the outer module sees them.
func (m *module) connect(e *element) {
	child := m.children[expr.Key(displayName(e.get("name")))]
	links, home := slices.Collect(e.all("connect")), child
	if repeats := slices.Collect(e.all("connect2")); len(repeats) >= len(links) {
		links, home = repeats, m
	}
	for _, c := range links {
		if m.spend(c.line, 1); m.err != nil {
			return
		}
		to, from := home.find(identifier(c.get("to"))), m.find(identifier(c.get("from")))
		if from == nil {
			from = child.find(identifier(c.get("from")))
		}
		if to == nil || from == nil {
			m.fail(c.line, "%s: it connects %s to %s, and the model does not have both", child.path, c.get("from"), c.get("to"))
			return
		}
		switch {
		case from.target() == to:
			m.fail(c.line, "%s: it is connected to itself", to.name)
		case to.source == nil:
			to.source = from.target()
		case to.target() != from.target():
			m.fail(c.line, "%s: it is connected to both %s and %s", to.name, to.target().name, from.name)
		}
	}
}

// target gives the variable that v stands for, which is v unless it is connected.
func (v *variable) target() *variable {
	end := v
	for end.source != nil {
		end = end.source
	}
	if end != v {
		v.source = end // keeps a long chain from being walked again
	}
	return end
}

// find gives the variable that a name means in this module, or nil. A name with
// a path is sought from here outward, and a leading dot means the main model.
func (m *module) find(name string) *variable {
	if v := m.variables[expr.Key(name)]; v != nil || m.inMacro || !strings.Contains(name, ".") {
		return v
	}
	if rest, ok := strings.CutPrefix(name, "."); ok {
		return cmp.Or(m.modules[0].below(rest), m.below(rest))
	}
	for outer := m; outer != nil; outer = outer.parent {
		if v := outer.below(name); v != nil {
			return v
		}
	}
	// Stella's modules have names that no other has, and it gives only the last.
	if m.spend(m.model.line, len(m.modules)/10); m.err != nil {
		return nil
	}
	var found *variable
	for _, other := range m.modules {
		if v := other.below(name); v != nil && other.variables[expr.Key(name)] == nil {
			if found != nil {
				return nil
			}
			found = v
		}
	}
	return found
}

// below follows a path down from this module. A name may have dots of its own.
func (m *module) below(path string) *variable {
	if v := m.variables[expr.Key(path)]; v != nil || len(m.children) == 0 {
		return v
	}
	for i, r := range path {
		if r != '.' {
			continue
		}
		if child := m.children[expr.Key(path[:i])]; child != nil {
			return child.below(path[i+1:])
		}
	}
	return nil
}

// isNonNegative looks at a variable, and then at the behavior that its model
// and the file give to its kind and to all kinds.
func (m *module) isNonNegative(kind string, own ...*element) bool {
	if kind != "stock" && kind != "flow" {
		return false
	}
	for _, behavior := range m.behaviors {
		own = append(own, behavior.child(kind), behavior)
	}
	for _, e := range own {
		if mark := e.child("non_negative"); mark != nil {
			return !strings.EqualFold(mark.content(), "false")
		}
	}
	return false
}
