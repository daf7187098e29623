// Package xmile reads and writes plain models as XMILE, the format of Stella's
// .stmx and .itmx files. It knows no board: package boardfile writes those.
//
// Whatever would change a run is either read or refused by name. An element or
// an attribute that the package does not know is never passed over in silence.
package xmile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// Read reads the text of a file, which errors call name. from may be nil. Its
// error is a *draft.Error.
func Read(name, text string, from draft.Files) (*draft.Draft, error) {
	return read(name, text, from, false)
}

// ReadLegacy reads a file as the releases that wrote workbooks of format 2 did.
func ReadLegacy(name, text string) (*draft.Draft, error) { return read(name, text, nil, true) }

func read(name, text string, from draft.Files, legacy bool) (*draft.Draft, error) {
	f := readFile(name, text, from, legacy)
	if f.err != nil {
		return nil, f.err
	}
	return f.Draft, nil
}

func readFile(name, text string, from draft.Files, legacy bool) *file {
	f := &file{
		Draft: &draft.Draft{File: name, Name: cmp.Or(draft.BareName(name), "model"), Source: text, Legacy: legacy},
		from:  from, noted: map[string]bool{}, subscriptNames: map[string]bool{}, macroNames: map[string]bool{}, models: map[string]*element{},
	}
	f.root = f.parseXML(text)
	for _, stage := range []func(){
		f.readHeader, f.includeModules, f.readUnits, f.readDimensions, f.readModules,
		f.readClock, f.readMacros, f.readVariables, f.readControls, f.readViews,
	} {
		if f.err == nil {
			stage()
		}
	}
	return f
}

// origin is where a definition's numbers are written. Either element may be nil.
type origin struct {
	def             *draft.Def
	equation, graph *element
}

// file is the state of Read. It keeps its first error.
type file struct {
	*draft.Draft
	from  draft.Files
	err   error
	noted map[string]bool

	root           *element
	subscriptNames map[string]bool     // of the dimensions and their elements; all names are by expr.Key
	models         map[string]*element // the main one has the empty name
	modules        []*module           // the main model first
	macroNames     map[string]bool
	origins        []origin
	work           int // terms read so far, which modules can multiply
}

func (f *file) fail(line int, format string, args ...any) {
	if f.err == nil {
		f.err = &draft.Error{File: f.File, Line: line, Err: fmt.Errorf(format, args...)}
	}
}

// refuse reports something that XMILE allows, and lifesheet cannot run.
func (f *file) refuse(line int, owner, what string) {
	f.fail(line, "%s: lifesheet cannot run %s", owner, what)
}

func (f *file) tooLarge(line int, format string, most int) {
	f.fail(line, "%w", limit.Errorf(format, message.Number(most)))
}

func (f *file) spend(line, terms int) {
	if f.work += terms; f.work > limit.PlainTerms {
		f.tooLarge(line, "the model is too large once its modules and arrays are written out; the limit is %s terms in all", limit.PlainTerms)
	}
}

// note tells of numbers that may differ from those of the author's program, once for each key.
func (f *file) note(key, format string, args ...any) {
	f.noteOnce(key, message.New(format, args...).Under(message.MayDiffer))
}

func (f *file) leaveOut(key, format string, args ...any) {
	f.noteOnce(key, message.New(format, args...).Under(message.LeftOut))
}

func (f *file) noteOnce(key string, note message.Text) {
	if !f.noted[key] {
		f.noted[key], f.Notes = true, append(f.Notes, note)
	}
}

// noteUnknown names the parts of e that are not in a list of known ones.
func (f *file) noteUnknown(e *element, tags []string) {
	for _, c := range e.list() {
		if !slices.Contains(tags, c.tag) {
			f.leaveOut("<"+c.tag, "line %d: lifesheet does not know <%s>, and has left it out", c.line, c.tag)
		}
	}
}

func (f *file) noteUnknownAttributes(e *element, owner string, names []string) {
	for _, a := range e.attrs {
		if name := a.Name.Local; !slices.Contains(names, name) && name != "xmlns" && a.Name.Space != "xmlns" && a.Value != "false" && a.Value != "" {
			f.leaveOut(name+"=", "line %d: lifesheet does not know the setting %s of %s, and has left it out", e.line, name, owner)
		}
	}
}

// The parts of a file that are read, and then those that only set up Stella's
// windows or its other kinds of run.
var fileTags = strings.Fields(`header sim_specs dimensions behavior data model macro controls model_units
	style prefs equation_prefs default_format time_formats number_format_extenders ai_information data_manager
	multiplayer_settings sensi_specs sensi_specs_list optimizer_specs_list payoff_specs_list`)

func (f *file) readHeader() {
	if f.root.tag != "xmile" {
		f.fail(f.root.line, "this is XML, but not XMILE: it starts with <%s>", f.root.tag)
	}
	f.noteUnknown(f.root, fileTags)
	f.Dialect = draft.XMILE
	if f.isFrom("isee", "stella", "ithink") {
		f.Dialect |= draft.FromStella
	}
	if f.isFrom("ventana") {
		f.Dialect |= draft.FromVensim
	}
	header := f.root.child("header")
	f.Title, f.About = displayName(header.get("name")), plainText(header.get("caption"))
	for _, e := range []*element{header.child("includes").child("include"), f.root.child("includes").child("include")} {
		if e != nil {
			f.refuse(e.line, e.get("resource"), "a model that includes another file; copy that file's contents into it")
		}
	}
	for data := range f.root.all("data") {
		for link := range data.all("import") {
			if resource := link.get("resource"); link.get("enabled") != "false" {
				f.Links = append(f.Links, strings.TrimPrefix(resource, "r../"))
			}
		}
	}
}

// followsStella reports whether Stella's rules hold where they differ from the standard's.
func (f *file) followsStella() bool { return f.Dialect&draft.FromStella != 0 && !f.Legacy }

// isFrom reports whether the file's vendor or product has one of these words in its name.
func (f *file) isFrom(names ...string) bool {
	header := f.root.child("header")
	words := strings.Fields(strings.ToLower(header.get("vendor") + " " + header.get("product")))
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(names, word) })
}

func (f *file) readDimensions() {
	for list := range f.root.all("dimensions") {
		f.noteUnknown(list, []string{"dim"})
		for e := range list.all("dim") {
			d := draft.Dimension{Name: displayName(e.get("name")), Line: e.line}
			f.noteUnknown(e, []string{"elem"})
			for elem := range e.all("elem") {
				d.Elements = append(d.Elements, displayName(elem.get("name")))
			}
			if size := e.get("size"); len(d.Elements) == 0 {
				n, err := strconv.ParseFloat(size, 64)
				if err != nil || !(n >= 1) {
					f.fail(e.line, "%s: a dimension needs elements or a size, and %q is not a size", d.Name, size)
				}
				d.Size = int(min(n, limit.PlainVariables+1))
			}
			for _, name := range append([]string{d.Name}, d.Elements...) {
				f.subscriptNames[expr.Key(name)] = true
			}
			f.Dimensions = append(f.Dimensions, d)
		}
	}
}

// number reads a setting that the run depends on. It may be arithmetic, as 1/4 is.
func (f *file) number(e *element, name string, otherwise float64) float64 {
	text := e.get(name)
	if text == "" {
		return otherwise
	}
	v, ok := numberIn(text)
	if !ok {
		f.fail(cmp.Or(e.child(name), e).line, "%s must be a number, not %q", name, text)
	}
	return v
}

func (f *file) readVariables() {
	for _, m := range f.modules {
		for _, v := range m.inOrder {
			if v.source == nil && f.err == nil {
				f.Defs = append(f.Defs, v.read()...)
			}
			if len(f.Defs) > limit.PlainVariables {
				f.tooLarge(v.line, "the model has too many variables; the limit is %s", limit.PlainVariables)
			}
		}
	}
}

func (f *file) readUnits() {
	var units []*element
	for list := range f.root.all("model_units") {
		units = slices.AppendSeq(units, list.all("unit"))
	}
	for _, e := range units {
		unit := draft.Unit{Name: displayName(e.get("name")), Equation: e.get("eqn")}
		for alias := range e.all("alias") {
			unit.Synonyms = append(unit.Synonyms, displayName(alias.content()))
		}
		if !e.isTrue("disabled") {
			f.Units = append(f.Units, unit)
		}
	}
}
