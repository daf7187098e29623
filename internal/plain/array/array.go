// Package array unrolls arrays into scalar definitions, named as
// people[north,young]. It knows no file format.
//
// An equation reads an array by its bare name or through an expr.Index. A
// subscript is an element, a dimension, an equation for a place counted from 1,
// the wildcard * or *:dimension, or a range a:b, as expr.Dialect parses them.
// Wildcards and ranges stand inside SUM, PROD, MEAN, MIN, MAX, SIZE, STDDEV and RANK.
package array

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Name gives the name of an element.
func Name(array string, subscripts []string) string {
	return array + "[" + strings.Join(subscripts, ",") + "]"
}

// Unroll gives a copy of a resolved draft with a definition for each element of
// its arrays. An array's elements stand together, in the order of its
// dimensions. An error is a *draft.Error.
func Unroll(d *draft.Draft) (*draft.Draft, error) {
	u := &unroller{
		dims: map[string]*dimension{}, elements: map[string]binding{}, ambiguous: map[string]bool{},
		arrays: map[string]*array{}, scalars: map[string]bool{}, keys: map[string]string{},
		held: map[[2]*dimension]bool{}, room: limit.PlainTerms, file: d, named: map[string]*draft.Def{},
	}
	for _, def := range d.Defs {
		u.named[u.key(def.Name)] = def
	}
	out := *d
	err := u.unroll(&out)
	if e, ok := errors.AsType[*draft.Error](err); ok {
		e.File = d.File
	}
	return &out, err
}

type unroller struct {
	file      *draft.Draft
	named     map[string]*draft.Def // one of the definitions of each name
	dims      map[string]*dimension // all maps of names are by expr.Key
	elements  map[string]binding    // each in the largest dimension that has it
	ambiguous map[string]bool       // elements with different places in two dimensions
	arrays    map[string]*array
	scalars   map[string]bool
	keys      map[string]string
	held      map[[2]*dimension]bool
	count     int // of elements, in all arrays
	room      int // for more terms
	err       error

	// The element that is being defined.
	def   *draft.Def
	bound []binding
	loops map[site]*cursor
	parts []*draft.Def // made by once
}

type array struct {
	name     string
	axes     []*dimension
	elements []element
	names    map[string]string // by the id of an element
	hasGraph bool
}

// element is a scalar to be defined. A variable that is no array is one too.
type element struct {
	*draft.Def
	labels []string
	places []int // along the array's axes
	bound  []binding
	// Its place among the elements of its Def, and their number.
	nth, of int
}

func id(keys []string) string { return strings.Join(keys, "\x00") }

func (u *unroller) unroll(d *draft.Draft) error {
	if err := u.addDimensions(d.Dimensions); err != nil {
		return err
	}
	written := d.Defs
	for _, defaults := range []bool{false, true} {
		for _, v := range written {
			if v.Default != defaults {
				continue
			}
			if err := u.declare(v); err != nil {
				return at(v.Line, v.Name, err)
			}
		}
	}
	d.Defs = nil
	for _, v := range written {
		elements := []element{{Def: v}}
		if a := u.arrays[u.key(v.Name)]; a != nil {
			elements, a.elements = a.elements, nil
			slices.SortStableFunc(elements, func(a, b element) int { return slices.Compare(a.places, b.places) })
		}
		for _, e := range elements {
			before := u.room
			d.Defs = append(d.Defs, u.define(e))
			d.Defs = append(d.Defs, u.parts...)
			// The first element shows whether there is room for the rest.
			if e.nth == 0 {
				u.afford(e.of-1, before-u.room)
			}
			if u.err != nil {
				return at(e.Line, u.def.Name, u.err)
			}
		}
	}
	for i, v := range d.Timing {
		if v == nil {
			continue
		}
		d.Timing[i] = u.define(element{Def: v})
		d.Defs = append(d.Defs, u.parts...)
		if u.err != nil {
			return at(v.Line, v.Name, u.err)
		}
	}
	return nil
}

// declare notes a scalar's name, or the elements that an equation defines.
func (u *unroller) declare(v *draft.Def) error {
	key, subs := u.key(v.Name), v.Subscripts
	if len(subs) == 0 {
		subs = v.Dimensions
	}
	a := u.arrays[key]
	switch {
	case len(subs) == 0 && a == nil && len(v.Values) > 1:
		return fmt.Errorf("it has %d values, and no subscripts", len(v.Values))
	case len(subs) == 0 && a == nil:
		u.scalars[key] = true
		return nil
	case u.scalars[key], a != nil && len(a.axes) != len(subs), len(v.Dimensions) > 0 && len(v.Dimensions) != len(subs):
		return errors.New("it does not have the same number of subscripts everywhere")
	}
	declared := make([]*dimension, len(subs))
	for i, name := range v.Dimensions {
		if declared[i] = u.dims[u.key(name)]; declared[i] == nil {
			return fmt.Errorf("%s is not a dimension", name)
		}
	}
	lists, count, err := u.lists(subs, declared, len(v.Subscripts) == 0)
	if err != nil {
		return err
	}
	if u.count += count; u.count > limit.PlainVariables {
		return ErrTooManyElements
	}
	if v.Values != nil && len(v.Values) != count {
		return fmt.Errorf("it has %d values for %d elements", len(v.Values), count)
	}
	if a == nil {
		a = &array{name: v.Name, axes: slices.Clone(declared), names: map[string]string{}}
		for i, list := range lists {
			if a.axes[i] == nil {
				a.axes[i] = list.family
			}
		}
		u.arrays[key] = a
	}
	a.hasGraph = a.hasGraph || v.Graph != nil
	var except [][]*dimension
	for _, subs := range v.Except {
		if len(subs) != len(lists) {
			return fmt.Errorf("an exception has %s, and the array %d", subscripts(len(subs)), len(lists))
		}
		out, _, err := u.lists(subs, declared, false)
		if err != nil {
			return err
		}
		except = append(except, out)
	}
	if !u.spend(count * len(lists) * (1 + len(except))) {
		return u.err
	}
	return u.addElements(a, v, count, lists, declared, except)
}

// lists gives the elements that each subscript on the left of an equation
// stands for, and the number of their combinations.
func (u *unroller) lists(subs []string, declared []*dimension, whole bool) (lists []*dimension, count int, err error) {
	count = 1
	for i, sub := range subs {
		list := declared[i]
		if !whole {
			if list, err = u.choices(sub, declared[i]); err != nil {
				return nil, 0, err
			}
		}
		if len(list.keys) > limit.PlainVariables/count {
			return nil, 0, ErrTooManyElements
		}
		lists, count = append(lists, list), count*len(list.keys)
	}
	return lists, count, nil
}

func (u *unroller) addElements(a *array, v *draft.Def, count int, lists, declared []*dimension, except [][]*dimension) error {
	for nth := range count {
		e := element{Def: v, nth: nth, of: count}
		var keys []string
		stride := count
		for i, list := range lists {
			stride /= len(list.keys)
			b := binding{list, nth / stride % len(list.keys)}
			keys, e.labels, e.places = append(keys, b.key()), append(e.labels, b.label()), append(e.places, a.axes[i].places[b.key()])
			if list.Name != "" {
				e.bound = append(e.bound, b)
			} else if declared[i] != nil {
				e.bound = append(e.bound, binding{declared[i], declared[i].places[b.key()]})
			}
		}
		isLeftOut := slices.ContainsFunc(except, func(out []*dimension) bool {
			return slices.EqualFunc(out, keys, func(d *dimension, key string) bool { _, ok := d.places[key]; return ok })
		})
		name, taken := a.names[id(keys)]
		if isLeftOut || taken && v.Default {
			continue
		}
		if taken {
			return fmt.Errorf("%s has two equations", name)
		}
		a.names[id(keys)], a.elements = Name(a.name, e.labels), append(a.elements, e)
	}
	return nil
}

// define gives an element's definition, and leaves in parts any hidden ones that it needs.
func (u *unroller) define(e element) *draft.Def {
	named := *e.Def
	named.Dimensions, named.Except, named.Default, named.Values = nil, nil, false, nil
	if e.labels != nil {
		named.Array, named.Subscripts = u.arrays[u.key(e.Name)].name, e.labels
		named.Name = Name(named.Array, e.labels)
	}
	u.def, u.bound, u.parts = &named, e.bound, nil
	def := named.Map(u.scalar)
	if e.Values != nil {
		def.Eq.Tree = expr.Num(e.Values[e.nth])
	}
	// An equation for many elements is shown as it is for this one.
	if len(e.bound) > 0 || e.Values != nil {
		def.Eq.Text = ""
	}
	def.Inflows, def.Outflows = u.flows(e.Inflows), u.flows(e.Outflows)
	return def
}

// flows names the elements of some flows that belong to the stock's element.
// A flow with a dimension that the stock lacks gives all its elements along it.
func (u *unroller) flows(names []string) []string {
	var flows []string
	for _, name := range names {
		a := u.arrays[u.key(name)]
		if a == nil {
			flows = append(flows, name)
			continue
		}
		ref := &expr.Node{Op: expr.Index, Name: name}
		for _, axis := range a.axes {
			ref.Args = append(ref.Args, expr.Named(axis.Name))
		}
		for _, term := range u.terms(ref, false) {
			flows = append(flows, term.Name)
		}
	}
	return flows
}

// once moves a part of an equation that will be repeated into a hidden
// variable, so that it is worked out, or drawn at random, a single time.
func (u *unroller) once(n *expr.Node) *expr.Node {
	isSelf := func(n *expr.Node) bool { return n.Op == expr.Name && u.key(n.Name) == "SELF" }
	if n.Op == expr.Name || n.Op == expr.Number || n.Has(isSelf) {
		return n
	}
	if u.count++; u.count > limit.PlainVariables && u.err == nil {
		u.err = ErrTooManyElements
	}
	part := &draft.Def{
		Name: fmt.Sprintf("%s (part %d)", u.def.Name, len(u.parts)+1), Kind: system.Auxiliary,
		Eq: draft.Equation{Tree: n, Locate: u.def.Eq.Locate}, Module: u.def.Module, Hidden: true, Line: u.def.Line,
	}
	u.parts = append(u.parts, part)
	return expr.Named(part.Name)
}

// key is expr.Key, worked out once for each spelling.
func (u *unroller) key(name string) string {
	key, ok := u.keys[name]
	if !ok {
		key = expr.Key(name)
		u.keys[name] = key
	}
	return key
}

func (u *unroller) hint(name string) string {
	var names []string
	for _, key := range slices.Sorted(maps.Keys(u.arrays)) {
		names = append(names, u.arrays[key].name)
	}
	return message.Hint(name, names)
}

// The refusals of arrays for their size.
var (
	ErrTooManyElements = limit.Errorf("the arrays have too many elements: the limit is %s in all", message.Number(limit.PlainVariables))
	errTooManyTerms    = limit.Errorf("the equations are too long once their arrays are written out: the limit is %s terms in all", message.Number(limit.PlainTerms))
)

// afford reports whether there is room for count pieces of some size, and
// fails if there is not.
func (u *unroller) afford(count, size int) bool {
	if u.err == nil && size > 0 && count > u.room/size {
		u.err = errTooManyTerms
	}
	return u.err == nil
}

// spend takes room for some terms, and reports whether the work may go on.
func (u *unroller) spend(terms int) bool {
	ok := u.afford(terms, 1)
	u.room -= terms
	return ok
}

// fail keeps the first mistake, and gives a node to go on with.
func (u *unroller) fail(format string, args ...any) *expr.Node {
	if u.err == nil {
		u.err = fmt.Errorf(format, args...)
	}
	return expr.Num(0)
}

func at(line int, name string, err error) error {
	return &draft.Error{Line: line, Err: fmt.Errorf("%s: %w", name, err)}
}

func subscripts(n int) string { return message.Count(n, "subscript") }
