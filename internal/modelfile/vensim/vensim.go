// Package vensim reads Vensim's text format, .mdl, as a draft of a plain model.
// Vensim's functions keep their own meanings. What cannot be read is refused
// with its variable and line, or named in a note if no value depends on it.
package vensim

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

var finalTime = regexp.MustCompile(`(?im)(^|\|)[ \t]*FINAL[ _]+TIME\s*==?[^~|]*~`)

// Is reports whether a text is a Vensim model.
func Is(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{UTF-8}") ||
		!strings.HasPrefix(text, "<") && (sketchStart.MatchString(text) || finalTime.MatchString(text))
}

// RefuseBinary says how to get a text file in place of one of Vensim's or
// Stella's binary ones, which it knows by name. It gives nil for any other.
func RefuseBinary(file string) error {
	var advice string
	switch strings.ToLower(path.Ext(file)) {
	case ".vmf", ".vmfx":
		advice = "is a binary Vensim model; open it in Vensim, choose File > Save As, and pick the text format, .mdl"
	case ".vpm", ".vpmx", ".vpa":
		advice = "is a published Vensim package; open it in Vensim and save the model as text, .mdl, or ask its author for the .mdl file"
	case ".vdf", ".vdfx":
		advice = "holds the results of a Vensim run; give the model's .mdl file"
	case ".stm", ".itm":
		advice = "is a binary model of an old Stella or iThink; open it in version 10 or later, and save it as .stmx"
	default:
		return nil
	}
	return &draft.Error{File: file, Err: errors.New(advice)}
}

// Read reads a model's text, which is UTF-8 with \n at the ends of its lines.
// from may be nil. Its error is a *draft.Error.
func Read(file, text string, from draft.Files) (*draft.Draft, error) {
	r := &reader{
		out:  &draft.Draft{File: file, Name: draft.BareName(file), Source: text, Dialect: draft.Vensim},
		from: from, macros: map[string]*macro{}, leftOut: map[string][]string{},
		texts: map[string]string{}, noValues: map[string]error{}, hasPoints: map[string]bool{},
	}
	if err := r.read(text); err != nil {
		e, ok := errors.AsType[*draft.Error](err)
		if !ok {
			e = &draft.Error{Err: err}
		}
		e.File = file
		return nil, e
	}
	return r.out, nil
}

type reader struct {
	out      *draft.Draft
	tokens   int                 // in all equations
	elements int                 // made from runs such as (a1-a5)
	macros   map[string]*macro   // by key
	leftOut  map[string][]string // names, by their kind
	draws    bool                // an equation calls a random function

	from      draft.Files
	texts     map[string]string // see findTexts
	noValues  map[string]error  // by key, why a data variable cannot be read
	hasPoints map[string]bool   // the keys of the other data variables
}

func (r *reader) read(text string) error {
	var rest string
	if start := sketchStart.FindStringIndex(text); start != nil {
		text, rest = text[:start[0]], text[start[0]:]
	}
	sketch, settings, _ := strings.Cut(rest, `///---\`)
	entries, err := splitEntries(text)
	if err != nil {
		return err
	}
	r.findTexts(entries, settings)
	statements, err := r.statements(entries)
	if err != nil {
		return err
	}
	if err := r.addDefs(statements); err != nil {
		return err
	}
	if err := r.setClock(); err != nil {
		return err
	}
	pages := parseSketch(sketch)
	r.addUnits(settings)
	r.addViews(pages)
	r.addCharts(settings, pages)
	for _, kind := range slices.Sorted(maps.Keys(r.leftOut)) {
		r.out.Notes = append(r.out.Notes, message.New("the file's %s are left out: %s", kind, message.Some(r.leftOut[kind], 9)).Under(message.LeftOut))
	}
	if r.draws {
		r.note("the random functions use lifesheet's generator and its SEED, so their draws differ from Vensim's")
	}
	return r.setMethod(settings)
}

// statements reads the left sides of all equations, and gives those outside macros.
func (r *reader) statements(entries []entry) (top []*statement, err error) {
	var open *macro
	for i, e := range r.withPipelines(entries) {
		var s *statement
		switch mark := strings.ToUpper(macroMark.FindString(e.equation)); {
		case strings.HasPrefix(e.equation, "*"):
			// The heading of a group. One that opens the file has the model's own comment.
			if i == 0 && !strings.Contains(e.equation, ".Control") {
				r.out.About = message.OneLine(e.units + " " + e.comment)
			}
		case strings.HasPrefix(mark, ":END"):
			open = nil
		case mark != "" && open != nil:
			return nil, open.notClosed()
		case mark != "":
			open, err = r.startMacro(e)
		default:
			s, err = r.statement(e)
		}
		switch {
		case err != nil:
			return nil, err
		case s != nil && open != nil:
			open.body = append(open.body, s)
		case s != nil:
			top = append(top, s)
		}
	}
	if open != nil {
		return nil, open.notClosed()
	}
	return top, nil
}

func (m *macro) notClosed() error {
	return at(m.line, m.name, errors.New("no :END OF MACRO: closes the macro"))
}

// addDefs reads the right sides.
func (r *reader) addDefs(statements []*statement) error {
	if err := r.flattenDimensions(); err != nil {
		return err
	}
	// An array's units and comment stand after the last of its equations.
	later := map[string]*statement{}
	for _, s := range slices.Backward(statements) {
		key := expr.Key(s.Name)
		if last := later[key]; last != nil && s.Units == "" && s.About == "" && s.Range == nil {
			s.Units, s.About, s.Range = last.Units, last.About, last.Range
		}
		later[key] = s
	}
	t := translator{reader: r, lookups: lookupsOf(statements)}
	for _, s := range statements {
		defs, err := []*draft.Def{&s.Def}, t.rightSide(s)
		if s.get != nil {
			defs, err = r.fromFile(s)
		}
		if err != nil {
			return at(s.Line, s.Name, err)
		}
		r.out.Defs = append(r.out.Defs, defs...)
	}
	return r.checkDataEquations(statements)
}

var synonymsSetting = regexp.MustCompile(`(?m)^[ \t]*22:(.*)$`)

// addUnits reads the settings that list the names of one unit, as in "22:Person,People".
func (r *reader) addUnits(settings string) {
	for _, m := range synonymsSetting.FindAllStringSubmatch(settings, -1) {
		names := strings.Split(m[1], ",")
		for i := range names {
			names[i] = message.OneLine(names[i])
		}
		r.out.Units = append(r.out.Units, draft.Unit{Name: names[0], Synonyms: names[1:]})
	}
}

// lookupsOf gives the lookups among some statements, by key.
func lookupsOf(statements []*statement) map[string]*statement {
	lookups := map[string]*statement{}
	for _, s := range statements {
		if s.Kind == system.Table {
			lookups[expr.Key(s.Name)] = s
		}
	}
	return lookups
}

// note tells of numbers that may differ from Vensim's.
func (r *reader) note(format string, args ...any) {
	r.out.Notes = append(r.out.Notes, message.New(format, args...).Under(message.MayDiffer))
}

func (r *reader) leaveOut(kind, name string) {
	if names := r.leftOut[kind]; len(names) == 0 || names[len(names)-1] != name {
		r.leftOut[kind] = append(names, name)
	}
}

// at places a mistake, unless it has a place already, as one in a macro has.
func at(line int, name string, err error) error {
	if _, placed := errors.AsType[*draft.Error](err); placed {
		return err
	}
	if name != "" {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return &draft.Error{Line: line, Err: err}
}
