package toml

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/unicode/norm"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// source is a model file as TOML. It keeps the first mistake found in it, so
// that the code which reads it need not stop at each step.
type source struct {
	name, text string
	meta       toml.MetaData
	places     map[string]place // by whole key
	lines      []int            // where each line starts
	isBoard    bool
	err        error
}

// entry is one key of the file with its value. The zero entry is a missing one.
type entry struct {
	src   *source
	key   toml.Key
	place place
	value toml.Primitive
}

func openSource(name, text string) (entry, error) {
	if len(text) > limit.ModelBytes {
		return entry{}, fmt.Errorf("%s: too large for a model file; the limit is %d KB", name, limit.ModelBytes>>10)
	}
	// Some programs save an accent apart from its letter.
	text = norm.NFC.String(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"))
	s := &source{name: name, text: text, places: map[string]place{}, lines: []int{0}}
	for at, r := range text {
		if r == '\n' {
			s.lines = append(s.lines, at+1)
		}
	}
	if !utf8.ValidString(text) || strings.HasPrefix(text, "\uFEFF") { // the reader would skip a mark that findKeys stops at
		s.failAt(0, "the file is not plain UTF-8 text")
	}
	if s.findKeys(); s.err != nil {
		return entry{}, s.err
	}
	root := entry{src: s}
	var err error
	if s.meta, err = toml.Decode(text, &root.value); err != nil {
		parse, _ := errors.AsType[toml.ParseError](err)
		s.failAt(parse.Position.Start, "%s", adviseTOML(cmp.Or(strings.TrimSuffix(parse.Message, "."), err.Error())))
		return entry{}, s.err
	}
	return root, nil
}

func (s *source) position(offset int) (line, column int) {
	offset = min(max(offset, 0), len(s.text))
	line, _ = slices.BinarySearch(s.lines, offset+1)
	return line, utf8.RuneCountInString(s.text[s.lines[line-1]:offset]) + 1
}

func (s *source) failAt(offset int, format string, args ...any) {
	if s.err != nil {
		return
	}
	line, column := s.position(offset)
	cause := fmt.Errorf(format, args...)
	if text := cause.Error(); strings.ContainsAny(text, "\r\n") { // a key may hold a line break
		cause = errors.New(strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace(text))
	}
	s.err = &draft.Error{File: s.name, Line: line, Column: column, Err: cause}
}

func (e entry) present() bool { return e.src != nil }

func (e entry) name() string { return e.key[len(e.key)-1] }

func (e entry) fail(format string, args ...any) { e.src.failAt(e.place.key, format, args...) }

// report places an error, if there is one and the entry is present: an
// *expr.Error inside the entry's string, and any other at its key.
func (e entry) report(err error) {
	if err == nil || !e.present() || e.src.err != nil {
		return
	}
	at := e.place.key
	if mistake, ok := errors.AsType[*expr.Error](err); ok {
		at = e.inValue(mistake.Pos)
	}
	e.src.failAt(at, "%w", err)
}

// inValue gives the offset in the file of an offset in the entry's string.
func (e entry) inValue(offset int) int {
	return e.place.value + inString(e.src.text[e.place.value:], offset)
}

func (e entry) isNumber() bool {
	return e.present() && slices.Contains([]string{"Integer", "Float"}, e.src.meta.Type(e.key...))
}

func (e entry) isTable() bool {
	kind := e.src.meta.Type(e.key...)
	return kind == "Hash" || kind == ""
}

// entries lists a table's entries in the order of the file.
func (e entry) entries() []entry {
	if !e.present() {
		return nil
	}
	var values map[string]toml.Primitive
	if !e.isTable() || e.src.meta.PrimitiveDecode(e.value, &values) != nil {
		e.fail("%s must be a table, such as [%s]", e.name(), e.key)
	}
	var list []entry
	for _, name := range slices.Sorted(maps.Keys(values)) {
		key := append(slices.Clone(e.key), name)
		list = append(list, entry{e.src, key, e.src.places[key.String()], values[name]})
	}
	slices.SortStableFunc(list, func(a, b entry) int { return a.place.key - b.place.key })
	return list
}

// fields gives a table's entries by key, and refuses unknown keys.
func (e entry) fields(known ...string) map[string]entry {
	fields := map[string]entry{}
	for _, field := range e.entries() {
		if e.src.isBoard && slices.Contains(plainKeys, field.name()) {
			field.fail("the key %s is for a plain model, which has format = 2 and a time table", field.name())
		} else if !slices.Contains(known, field.name()) {
			field.fail("unknown key %q%s", field.name(), message.Choices(field.name(), known))
		}
		fields[field.name()] = field
	}
	return fields
}

// short is fields for an entry that may give its main key's value alone.
func (e entry) short(main string, others ...string) map[string]entry {
	if !e.isTable() {
		return map[string]entry{main: e}
	}
	return e.fields(append([]string{main}, others...)...)
}

// need gives a field that must be there.
func (e entry) need(fields map[string]entry, key string) entry {
	if !fields[key].present() {
		e.fail("%s needs the key %q", e.name(), key)
	}
	return fields[key]
}

type scalar interface {
	string | bool | int | float64 | []float64 | []string
}

// read gives the entry's value, or fallback for a missing entry.
func read[T scalar](e entry, what string, fallback T) T {
	var v T
	if !e.present() {
		return fallback
	}
	if e.src.meta.PrimitiveDecode(e.value, &v) != nil {
		if e.src.meta.Type(e.key...) == "String" && !strings.Contains(what, `"`) {
			what += ", without quotes"
		}
		e.fail("%s must be %s", e.name(), what)
		return fallback
	}
	return v
}

func (e entry) text() string { return read(e, "a text in quotes", "") }

func (e entry) line() string { return message.OneLine(e.text()) }

func (e entry) number(fallback float64) float64 {
	v := read(e, "a number", fallback)
	if e.present() && !expr.Finite(v) {
		e.fail("%s must be a finite number", e.name())
	}
	return v
}

func (e entry) flag(fallback bool) bool { return read(e, "true or false", fallback) }

// adviseTOML adds what to do to the TOML reader's commonest complaints.
func adviseTOML(complaint string) string {
	switch {
	case strings.Contains(complaint, `\u00a0`):
		return complaint + "; that is a no-break space, so type an ordinary one"
	case strings.Contains(complaint, "got '`'"):
		return "a line of ``` belongs to the page that the model was copied from; delete it"
	case strings.Contains(complaint, "got '/'"):
		return complaint + `; put a fraction or an equation in quotes, as in "1/4"`
	case strings.HasPrefix(complaint, "expected value but found"):
		return complaint + `; put a text or an equation in straight quotes, "like this"`
	case strings.HasPrefix(complaint, "strings cannot contain newlines"):
		return complaint + "; close the quotes, or put ''' around a text of several lines"
	case strings.HasPrefix(complaint, "expected '.' or '='"):
		return complaint + `; write NAME = VALUE, with quotes around a name that has a space, an accent or #, as in "BIRTH#" = 3`
	case strings.HasPrefix(complaint, "expected a top-level item to end"):
		return complaint + "; put one entry on a line, write a decimal with a point, and put an equation in quotes"
	}
	return complaint
}
