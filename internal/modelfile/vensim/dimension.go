package vensim

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/plain/array"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// dimension reads what follows the colon of "age: young, (a1-a5) -> other".
func (r *reader) dimension(c *cursor, name string, line int) {
	d := draft.Dimension{Name: name, Line: line, Subrange: true}
	g := r.get(c)
	if g != nil && c.err == nil {
		var err error
		if d.Elements, err = r.elementsFromFile(g); err != nil {
			c.fail("%w", err)
		}
	}
	if c.peek().Kind == expr.Quoted && isSign(c.ahead(1), "(") {
		c.fail("%w", unknownFunction(c.peek().Text, nil))
	}
	for more := g == nil; more; more = c.accept(",") {
		if c.accept("(") {
			d.Elements = append(d.Elements, r.numbered(c)...)
		} else {
			d.Elements = append(d.Elements, c.name())
		}
	}
	for more := c.accept("->"); more; more = c.accept(",") {
		var m draft.Mapping
		if c.accept("(") {
			m.To = c.name()
			c.expect(":")
			m.Order = c.names(")")
		} else {
			m.To = c.name()
		}
		d.Maps = append(d.Maps, m)
	}
	c.expectEnd()
	r.out.Dimensions = append(r.out.Dimensions, d)
}

// numbered reads what follows the bracket of "(a1-a5)".
func (r *reader) numbered(c *cursor) []string {
	const digits = "0123456789"
	first := c.name()
	c.expect("-")
	last := c.name()
	c.expect(")")
	stem, lastStem := strings.TrimRight(first, digits), strings.TrimRight(last, digits)
	from, err1 := strconv.Atoi(first[len(stem):])
	to, err2 := strconv.Atoi(last[len(lastStem):])
	if err1 != nil || err2 != nil || expr.Key(stem) != expr.Key(lastStem) || from > to {
		c.fail("(%s-%s) is not a run of numbered elements, such as (a1-a5)", first, last)
		return nil
	}
	if to-from >= limit.PlainVariables-r.elements {
		c.fail("%w", array.ErrTooManyElements)
		return nil
	}
	r.elements += to - from + 1
	var elements []string
	for i := range to - from + 1 {
		elements = append(elements, fmt.Sprintf("%s%0*d", stem, len(first)-len(stem), from+i))
	}
	return elements
}

// flattenDimensions replaces each dimension that is listed in another with its
// elements.
func (r *reader) flattenDimensions() error {
	byKey := map[string]*draft.Dimension{}
	for i, d := range r.out.Dimensions {
		byKey[expr.Key(d.Name)] = &r.out.Dimensions[i]
	}
	room, done := limit.PlainVariables, map[*draft.Dimension]bool{}
	var flatten func(d *draft.Dimension, depth int) error
	flatten = func(d *draft.Dimension, depth int) error {
		if done[d] {
			return nil
		}
		if depth > limit.Nesting {
			return errors.New("the dimension is defined by itself")
		}
		var elements []string
		for _, name := range d.Elements {
			part := []string{name}
			if inner := byKey[expr.Key(name)]; inner != nil {
				if err := flatten(inner, depth+1); err != nil {
					return err
				}
				part = inner.Elements
			}
			if room -= len(part); room < 0 {
				return array.ErrTooManyElements
			}
			elements = append(elements, part...)
		}
		d.Elements, done[d] = elements, true
		return nil
	}
	for i, d := range r.out.Dimensions {
		if err := flatten(&r.out.Dimensions[i], 0); err != nil {
			return at(d.Line, d.Name, err)
		}
	}
	return nil
}
