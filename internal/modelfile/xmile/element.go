package xmile

import (
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/limit"
)

// element is a part of an XML file. Its tag and its attributes' names are in
// lower case and have no prefix: writers differ on which names are isee:'s,
// and many do not declare that prefix.
type element struct {
	tag      string
	attrs    []xml.Attr
	children []*element
	text     string
	line     int // where the opening tag ends, and so where text begins

	outer, inner span // with its tags and without them, in the wellFormed text
}

type span struct{ start, end int }

var (
	rootTag = regexp.MustCompile(`(?is)^\s*((<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(\[.*?\])?\s*>)\s*)*<(\w+:)?xmile[\s>/]`)
	// The declaration is dropped, as the text is UTF-8 by now whatever it says.
	declaration = regexp.MustCompile(`^\s*<\?xml[^>]*>`)
	// A reference to a control character other than a tab or a line end.
	forbiddenReference = regexp.MustCompile(`&#(0*([0-8]|1[124-9]|2\d|3[01])|[xX]0*([0-8bcefBCEF]|1[[:xdigit:]]));`)
)

// Is reports whether text is an XMILE file.
func Is(text string) bool { return rootTag.MatchString(text[:min(len(text), 64<<10)]) }

// allowed puts a space for a character that XML forbids, which Stella can save
// in a font's name.
func allowed(r rune) rune {
	if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
		return ' '
	}
	return r
}

func lineEnds(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) }

// wellFormed gives a file without what the decoder would refuse. Its lines keep their numbers.
func wellFormed(text string) string {
	head := declaration.FindString(text)
	return lineEnds(head) + forbiddenReference.ReplaceAllString(strings.Map(allowed, text[len(head):]), " ")
}

// parseXML gives the root of a file. Entities are never expanded from a
// document type, so a small file cannot grow.
func (f *file) parseXML(text string) *element {
	d := xml.NewDecoder(strings.NewReader(wellFormed(text)))
	d.Entity = xml.HTMLEntity
	top := &element{}
	open, chars := []*element{top}, []byte(nil)
	for count := 0; f.err == nil; {
		before := int(d.InputOffset())
		token, err := d.RawToken()
		line, _ := d.InputPos()
		last := open[len(open)-1]
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok && !strings.Contains(syntax.Msg, "EOF") {
			f.fail(syntax.Line, "the XML is damaged: %s", syntax.Msg)
		} else if errors.Is(err, io.EOF) && last == top && count > 0 {
			return top.children[0]
		} else if err != nil {
			f.fail(line, "the XML is damaged or cut short; save or fetch the file again")
		}
		switch t := token.(type) {
		case xml.StartElement:
			e := &element{tag: strings.ToLower(t.Name.Local), attrs: t.Attr, line: line}
			e.outer.start, e.inner.start = before, int(d.InputOffset())
			for i := range e.attrs {
				e.attrs[i].Name.Local = strings.ToLower(e.attrs[i].Name.Local)
			}
			last.children, open, chars = append(last.children, e), append(open, e), chars[:0]
			switch count++; {
			case len(top.children) > 1:
				f.fail(line, "<%s> follows the end of the model; a file holds one <xmile>", e.tag)
			case count > limit.XMLElements:
				f.tooLarge(line, "the file has more than %s XML elements", limit.XMLElements)
			case len(open) > limit.XMLDepth+1:
				f.tooLarge(line, "the XML is nested more than %s deep", limit.XMLDepth)
			}
		case xml.CharData:
			chars = append(chars, t...)
		case xml.EndElement:
			if last == top || !strings.EqualFold(t.Name.Local, last.tag) {
				f.fail(line, "the XML is damaged: </%s> closes nothing that is open here", t.Name.Local)
				break
			}
			if len(last.children) == 0 && last.tag != "image" {
				last.text = string(chars)
			}
			last.inner.end, last.outer.end = before, int(d.InputOffset())
			open = open[:len(open)-1]
		}
	}
	return nil
}

// The methods below take a nil element for one that is absent and empty.

// all yields the children with a tag.
func (e *element) all(tag string) iter.Seq[*element] {
	return func(yield func(*element) bool) {
		for _, c := range e.list() {
			if c.tag == tag && !yield(c) {
				return
			}
		}
	}
}

func (e *element) list() []*element {
	if e == nil {
		return nil
	}
	return e.children
}

// child gives the first child with a tag, or nil.
func (e *element) child(tag string) *element {
	for c := range e.all(tag) {
		return c
	}
	return nil
}

// walk visits everything inside e, apart from styles, whose sliders, graphs
// and stocks are only defaults for the real ones.
func (e *element) walk(visit func(*element)) {
	for _, c := range e.list() {
		if c.tag != "style" {
			visit(c)
			c.walk(visit)
		}
	}
}

func (e *element) content() string {
	if e == nil {
		return ""
	}
	return strings.TrimSpace(e.text)
}

// get gives an attribute, or else the text of a child of that name, which is
// how STELLA 10 writes many of them.
func (e *element) get(name string) string {
	if e == nil {
		return ""
	}
	for _, a := range e.attrs {
		if a.Name.Local == name {
			return strings.TrimSpace(a.Value)
		}
	}
	return e.child(name).content()
}

func (e *element) isTrue(name string) bool { return strings.EqualFold(e.get(name), "true") }

// float is get for a number that does not change the run, such as a position.
func (e *element) float(name string) (v float64, ok bool) {
	v, err := strconv.ParseFloat(e.get(name), 64)
	if err != nil || v-v != 0 {
		return 0, false
	}
	return v, true
}
