package array

import (
	"fmt"
	"strconv"

	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

type dimension struct {
	draft.Dimension
	keys   []string
	places map[string]int // by key, counted from 0
	family *dimension     // in which its elements are numbered
	maps   []mapping
}

type mapping struct {
	to     *dimension
	places map[string]int // in the mapped dimension, by the key of an element of to
}

// holds reports whether every element of other is one of d's.
func (d *dimension) holds(other *dimension) bool {
	for _, key := range other.keys {
		if _, ok := d.places[key]; !ok {
			return false
		}
	}
	return true
}

// binding is a dimension at one of its elements.
type binding struct {
	dim   *dimension
	place int
}

func (b binding) key() string { return b.dim.keys[b.place] }

func (b binding) label() string { return b.dim.Elements[b.place] }

// number is the element's value in an equation.
func (b binding) number() int { return b.dim.family.places[b.key()] + 1 }

func (u *unroller) addDimensions(dims []draft.Dimension) error {
	room := limit.PlainVariables
	for _, given := range dims {
		if room -= max(given.Size, len(given.Elements)); room < 0 {
			return at(given.Line, given.Name, ErrTooManyElements)
		}
		if err := u.addDimension(given); err != nil {
			return at(given.Line, given.Name, err)
		}
	}
	for _, given := range dims {
		d := u.dims[u.key(given.Name)]
		if largest := u.elements[d.keys[0]].dim; d.Subrange && largest.holds(d) {
			d.family = largest
		}
		for _, m := range given.Maps {
			if err := u.addMapping(d, m); err != nil {
				return at(given.Line, given.Name, err)
			}
		}
	}
	return nil
}

func (u *unroller) addDimension(given draft.Dimension) error {
	d := &dimension{Dimension: given, places: map[string]int{}}
	d.family = d
	if len(d.Elements) == 0 {
		for i := range d.Size {
			d.Elements = append(d.Elements, strconv.Itoa(i+1))
		}
	}
	switch {
	case len(d.Elements) == 0:
		return fmt.Errorf("the dimension has no elements")
	case u.dims[u.key(d.Name)] != nil:
		return fmt.Errorf("the dimension is defined twice")
	}
	u.dims[u.key(d.Name)] = d
	for place, label := range d.Elements {
		key := u.key(label)
		if _, ok := d.places[key]; ok {
			return fmt.Errorf("the dimension has the element %s twice", label)
		}
		d.keys, d.places[key] = append(d.keys, key), place
		known, ok := u.elements[key]
		if ok && known.place != place && !d.Subrange {
			u.ambiguous[key] = true
		}
		if !ok || len(known.dim.Elements) < len(d.Elements) {
			u.elements[key] = binding{d, place}
		}
	}
	return nil
}

func (u *unroller) addMapping(d *dimension, given draft.Mapping) error {
	m := mapping{u.dims[u.key(given.To)], map[string]int{}}
	if m.to == nil {
		return fmt.Errorf("it is mapped to %s, which is not a dimension", given.To)
	}
	order := given.Order
	if len(order) == 0 {
		order = m.to.Elements
	}
	// Subranges may also stand for their elements, one for each of d's.
	var listed []string
	for _, name := range order {
		choices, err := u.choices(name, m.to)
		if err != nil {
			return err
		}
		if !u.spend(len(choices.keys)) {
			return u.err
		}
		listed = append(listed, choices.keys...)
	}
	switch len(d.keys) {
	case len(listed):
		for place, key := range listed {
			m.places[key] = place
		}
	case len(order):
		for place, name := range order {
			choices, _ := u.choices(name, m.to)
			for _, key := range choices.keys {
				m.places[key] = place
			}
		}
	default:
		return fmt.Errorf("its %d elements cannot be mapped to the %d of %s", len(d.keys), len(order), given.To)
	}
	d.maps = append(d.maps, m)
	return nil
}

// choices gives the elements that a name stands for on the left of an
// equation: those of a dimension, or a single one as a dimension with no name.
// The axis is nil where the array's dimensions are not declared.
func (u *unroller) choices(name string, axis *dimension) (*dimension, error) {
	b, ok := u.elementOf(axis, name)
	if d := u.dims[u.key(name)]; !ok && d != nil {
		if axis != nil && !axis.holds(d) {
			return nil, fmt.Errorf("%s is not a part of %s", name, axis.Name)
		}
		return d, nil
	}
	if place, err := strconv.Atoi(name); !ok && err == nil && axis != nil {
		b, ok = binding{axis, place - 1}, 1 <= place && place <= len(axis.keys)
	}
	switch {
	case !ok && axis != nil:
		return nil, fmt.Errorf("%s is not an element of %s", name, axis.Name)
	case !ok:
		if b, ok = u.elements[u.key(name)]; !ok {
			return nil, fmt.Errorf("%s is neither a dimension nor an element of one", name)
		}
	}
	return &dimension{Dimension: draft.Dimension{Elements: []string{b.label()}}, keys: []string{b.key()}, places: map[string]int{b.key(): 0}, family: b.dim.family}, nil
}

// elementOf finds an element of d by its name, which may be written after the
// name of a dimension and a dot.
func (u *unroller) elementOf(d *dimension, name string) (binding, bool) {
	if d == nil {
		return binding{}, false
	}
	place, ok := d.places[u.key(name)]
	if b, dotted := u.dotted(name); !ok && dotted {
		place, ok = d.places[b.key()]
	}
	return binding{d, place}, ok
}

// dotted reads a name such as Region.north.
func (u *unroller) dotted(name string) (binding, bool) {
	for i, r := range name {
		if r != '.' {
			continue
		}
		if d := u.dims[u.key(name[:i])]; d != nil {
			place, ok := d.places[u.key(name[i+1:])]
			return binding{d, place}, ok
		}
	}
	return binding{}, false
}

// follow gives the element of d that goes with the elements being defined. It
// tries d itself, then a dimension that d is mapped to, and then an alias or a
// part of d. Bindings in taken are the last choice, so that m[D,D] and a bare
// name on two like dimensions use each binding once.
func (u *unroller) follow(d *dimension, taken map[int]bool) (binding, bool) {
	rules := []func(binding) (int, bool){
		func(b binding) (int, bool) { return b.place, b.dim == d },
		func(b binding) (int, bool) {
			return d.mapped(b, func(to *dimension) bool { return to == b.dim })
		},
		func(b binding) (int, bool) {
			return d.mapped(b, func(to *dimension) bool { return u.holds(to, b.dim) })
		},
		func(b binding) (int, bool) { return d.places[b.key()], u.holds(d, b.dim) },
		// An equation with exceptions may name the subrange that is left.
		func(b binding) (int, bool) {
			place, ok := d.places[b.key()]
			return place, ok && u.holds(b.dim, d)
		},
	}
	for _, rule := range rules {
		for _, again := range []bool{false, true} {
			for i, b := range u.bound {
				if place, ok := rule(b); ok && taken[i] == again {
					if taken != nil {
						taken[i] = true
					}
					return binding{d, place}, true
				}
			}
		}
	}
	return binding{}, false
}

func (d *dimension) mapped(b binding, applies func(to *dimension) bool) (int, bool) {
	for _, m := range d.maps {
		if place, ok := m.places[b.key()]; ok && applies(m.to) {
			return place, true
		}
	}
	return 0, false
}

// holds is dimension.holds, worked out once for each pair.
func (u *unroller) holds(whole, part *dimension) bool {
	pair := [2]*dimension{whole, part}
	held, ok := u.held[pair]
	if !ok {
		held = whole.holds(part)
		u.held[pair] = held
	}
	return held
}
