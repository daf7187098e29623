package xmile

import (
	"cmp"
	"encoding/xml"
	"path"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// includeModules copies each module that is kept in another file into this one's tree,
// with its dimensions, units and macros. Their line is that of the module in this file.
func (f *file) includeModules() {
	byName, folders := map[string]*element{}, map[*element]string{}
	queue := slices.Collect(f.root.all("model"))
	for _, model := range queue {
		byName[expr.Key(displayName(model.get("name")))] = model
	}
	for ; len(queue) > 0 && f.err == nil; queue = queue[1:] {
		for _, e := range contents(queue[0]) {
			stub := byName[modelName(e)]
			resource := cmp.Or(stub.get("resource"), e.get("resource"), e.get("url"))
			if e.tag != "module" || resource == "" || len(contents(stub)) > 0 || f.err != nil {
				continue
			}
			// Stella's r../ stands for the folder of the file that has it.
			resource = strings.TrimPrefix(strings.ReplaceAll(resource, `\`, "/"), "r../")
			if !path.IsAbs(resource) {
				resource = path.Join(folders[queue[0]], resource)
			}
			f.root.children = slices.DeleteFunc(f.root.children, func(c *element) bool { return c == stub })
			delete(byName, modelName(e))
			for _, model := range f.include(e, resource) {
				name := expr.Key(displayName(model.get("name")))
				if len(contents(byName[name])) > 0 {
					f.fail(e.line, "%s: the model has another module named %s; rename one of them", resource, model.get("name"))
				}
				f.root.children = append(f.root.children, model)
				byName[name], folders[model] = model, path.Dir(resource)
				queue = append(queue, model)
			}
			if len(byName) > limit.Modules {
				f.tooLarge(e.line, "the model has too many modules; the limit is %s", limit.Modules)
			}
		}
	}
}

// include reads the file of a module, and gives its models. The main one has the module's name.
func (f *file) include(module *element, resource string) []*element {
	name := displayName(module.get("name"))
	a, err := f.Ask(f.from, draft.Query{Kind: draft.WholeText, File: resource})
	if err != nil {
		f.fail(module.line, "%s: %w", name, err)
		return nil
	}
	other := &file{Draft: &draft.Draft{File: resource}}
	root := other.parseXML(a.Text)
	if other.err != nil {
		f.fail(module.line, "%s: %s", name, other.err.Error())
		return nil
	}
	root.walk(func(e *element) {
		e.line, e.outer, e.inner = module.line, span{}, span{}
		f.spend(module.line, 1)
	})
	models := slices.Collect(root.all("model"))
	if len(models) == 0 || len(contents(models[0])) == 0 {
		f.fail(module.line, "%s: %s holds no model", name, resource)
		return nil
	}
	if root.child("controls").child("control") != nil {
		f.leaveOut("controls "+resource, "the values saved for the sliders of %s are left out, since it is a module here", resource)
	}
	main := models[max(0, slices.IndexFunc(models, func(m *element) bool { return m.get("name") == "" }))]
	main.attrs = []xml.Attr{{Name: xml.Name{Local: "name"}, Value: cmp.Or(module.get("model_name"), module.get("name"))}}
	for _, model := range models {
		model.children = append(model.children, slices.Collect(root.all("behavior"))...)
	}
	for list := range root.all("dimensions") {
		list.children = slices.DeleteFunc(list.children, func(dim *element) bool { return f.hasDimension(dim, resource) })
		f.root.children = append(f.root.children, list)
	}
	f.root.children = slices.AppendSeq(f.root.children, root.all("macro"))
	f.root.children = slices.AppendSeq(f.root.children, root.all("model_units"))
	return models
}

// hasDimension also refuses one that has the same name and other elements.
func (f *file) hasDimension(dim *element, resource string) bool {
	sameName := func(a, b *element) bool { return expr.Key(a.get("name")) == expr.Key(b.get("name")) }
	for list := range f.root.all("dimensions") {
		for own := range list.all("dim") {
			if !sameName(own, dim) {
				continue
			}
			if !slices.EqualFunc(own.list(), dim.list(), sameName) || len(own.list()) == 0 && own.get("size") != dim.get("size") {
				f.fail(dim.line, "%s: its dimension %s has other elements than the model's", resource, dim.get("name"))
			}
			return true
		}
	}
	return false
}
