package array

import (
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
)

// scalar gives the equation of the element that is being defined.
func (u *unroller) scalar(n *expr.Node) *expr.Node {
	if !u.spend(1) {
		return expr.Num(0)
	}
	switch {
	case n.Op == expr.Index, n.Op == expr.Name && u.arrayOf(n) != nil:
		return u.reference(n)
	case n.Op == expr.Name:
		return u.name(n)
	case reduces(n):
		return u.reduce(n)
	case n.Op == expr.Call && len(n.Args) == 1 && function.Of(n) == nil && u.arrayOf(n) != nil:
		if !u.arrayOf(n).hasGraph {
			return u.fail("lifesheet cannot run a subscript in round brackets; write %s[%s]", n.Name, n.Args[0])
		}
		graph := u.reference(&expr.Node{Op: expr.Name, Name: n.Name, Pos: n.Pos})
		return function.Call(function.Lookup, graph, u.scalar(n.Args[0]))
	case u.isUnknownCall(n): // Build refuses it by name, whatever its arguments
		return &expr.Node{Op: expr.Call, Name: n.Name, Pos: n.Pos}
	case isRange(n):
		if l := u.loops[site{n, 0}]; l != nil {
			return expr.Num(float64(l.number()))
		}
		return u.fail("a wildcard or a range stands outside a function such as SUM")
	}
	out := *n
	out.Args = make([]*expr.Node, len(n.Args))
	for i, arg := range n.Args {
		out.Args[i] = u.scalar(arg)
		// A test of subscripts is settled now, since the branch that is not
		// taken may name an element that does not exist, or this one.
		if n.Op == expr.If && i == 0 && !isFixed(arg) {
			if v, ok := fixedValue(out.Args[0]); ok && v != 0 {
				return u.scalar(n.Args[1])
			} else if ok {
				return u.scalar(n.Args[2])
			}
		}
	}
	return &out
}

func (u *unroller) isUnknownCall(n *expr.Node) bool {
	if n.Op != expr.Call || function.Of(n) != nil || isRange(n) || u.named[u.key(n.Name)] != nil {
		return false
	}
	return !slices.ContainsFunc(u.file.Macros, func(m *draft.Macro) bool { return u.key(m.Name) == u.key(n.Name) })
}

func isFixed(n *expr.Node) bool {
	return !n.Has(func(n *expr.Node) bool { return n.Op == expr.Name || n.Op == expr.Call || n.Op == expr.Index })
}

// fixedValue works out an equation of nothing but numbers.
func fixedValue(n *expr.Node) (float64, bool) {
	if n = function.Fold(n); !isFixed(n) {
		return 0, false
	}
	v, err := expr.Eval(n, nil)
	return v, err == nil
}

// name turns a dimension or an element into its number, and leaves any other name.
func (u *unroller) name(n *expr.Node) *expr.Node {
	key := u.key(n.Name)
	if d := u.dims[key]; d != nil && !u.scalars[key] {
		if b, ok := u.follow(d, nil); ok {
			return expr.Num(float64(b.number()))
		}
		return u.fail("it uses the dimension %s, which it does not have", n.Name)
	}
	b, ok := u.elements[key]
	if ok && u.ambiguous[key] {
		ok = false
		for _, own := range u.bound {
			if b, ok = u.elementOf(own.dim, n.Name); ok {
				break
			}
		}
		if !ok && !u.scalars[key] {
			return u.fail("%[1]s is an element of several dimensions; say which, as in Dimension.%[1]s", n.Name)
		}
	}
	if !ok {
		b, ok = u.dotted(n.Name)
	}
	if ok && !u.scalars[key] {
		return expr.Num(float64(b.number()))
	}
	out := *n
	return &out
}

// arrayOf gives the array that n names, or nil. With subscripts, SELF is the one being defined.
func (u *unroller) arrayOf(n *expr.Node) *array {
	if n.Op == expr.Index && u.isSelf(n) {
		return u.arrays[u.key(u.def.Array)]
	}
	return u.arrays[u.key(n.Name)]
}

func (u *unroller) isSelf(n *expr.Node) bool {
	return u.key(n.Name) == "SELF" && u.named["SELF"] == nil
}

// pick is what a subscript comes to: an element, or an equation for its place.
// It is neither when the place is outside the dimension.
type pick struct {
	key   string
	place *expr.Node
}

// reference gives the element that an array's name and subscripts stand for.
func (u *unroller) reference(n *expr.Node) *expr.Node {
	a := u.arrayOf(n)
	switch {
	case a == nil && u.scalars[u.key(n.Name)] && u.isConveyor(n), a != nil && len(n.Args) > len(a.axes) && u.isConveyor(n):
		return u.fail("lifesheet cannot run a subscript for one slat of the conveyor %s", n.Name)
	case a == nil && u.scalars[u.key(n.Name)]:
		return u.fail("%s is not an array, and takes no subscripts", n.Name)
	case a == nil:
		return u.fail("unknown name %q%s", n.Name, u.hint(n.Name))
	case n.Op == expr.Index && len(n.Args) != len(a.axes):
		return u.fail("%s takes %s, not %d", a.name, subscripts(len(a.axes)), len(n.Args))
	}
	picks, taken := make([]pick, len(a.axes)), map[int]bool{}
	// The equation's own dimensions go first, so that an alias takes what is left.
	for _, own := range []bool{true, false} {
		for i, axis := range a.axes {
			d := u.followed(n, i, axis)
			if u.isBound(d) != own {
				continue
			}
			if l := u.loops[site{n, i}]; l != nil {
				picks[i].key = l.key()
			} else if d == nil && u.def.Conveyor != nil && isRange(n.Args[i]) {
				return u.fail("lifesheet cannot run a conveyor that starts from a list of values; give their total")
			} else if d == nil {
				picks[i] = u.subscript(n.Args[i], axis)
			} else if b, ok := u.follow(d, taken); ok {
				picks[i].key = b.key()
			} else {
				return u.fail("it reads %s along %s, a dimension that it does not have; name an element, or add them up with SUM", a.name, d.Name)
			}
		}
	}
	return u.choose(a, picks, n.Pos)
}

// followed gives the dimension that a subscript names, or that a wildcard or a
// missing subscript stands for. It gives nil for any other subscript.
func (u *unroller) followed(ref *expr.Node, i int, axis *dimension) *dimension {
	if ref.Op == expr.Name {
		return axis
	}
	switch sub := ref.Args[i]; {
	case isStar(sub):
		return axis
	case sub.Op == expr.Name:
		if _, isElement := axis.places[u.key(sub.Name)]; !isElement {
			return u.dims[u.key(sub.Name)]
		}
	}
	return nil
}

func (u *unroller) isBound(d *dimension) bool {
	return slices.ContainsFunc(u.bound, func(b binding) bool { return b.dim == d })
}

// subscript reads an element's name, or an equation for its place.
func (u *unroller) subscript(sub *expr.Node, axis *dimension) pick {
	if sub.Op == expr.Name {
		key := u.key(sub.Name)
		if b, ok := u.elementOf(axis, sub.Name); ok {
			return pick{key: b.key()}
		}
		if _, ok := u.elements[key]; ok && !u.scalars[key] && u.arrays[key] == nil {
			return pick{key: key}
		}
	}
	place := u.scalar(sub)
	v, fixed := fixedValue(place)
	switch {
	case !fixed:
		return pick{place: u.once(place)}
	case v >= 1 && math.Floor(v) <= float64(len(axis.keys)):
		return pick{key: axis.keys[int(v)-1]}
	case isFixed(sub):
		u.fail("%s has no element %s", axis.Name, expr.Format(v))
	}
	return pick{}
}

// choose gives the element that some picks name. A computed subscript becomes
// a choice among the elements, and gives 0 outside the dimension, as XMILE says.
func (u *unroller) choose(a *array, picks []pick, pos int) *expr.Node {
	if !u.spend(1) || slices.Contains(picks, pick{}) {
		return expr.Num(0)
	}
	i := slices.IndexFunc(picks, func(p pick) bool { return p.place != nil })
	if i < 0 {
		keys := make([]string, len(picks))
		for i, p := range picks {
			keys[i] = p.key
		}
		if name, ok := a.names[id(keys)]; ok {
			return &expr.Node{Op: expr.Name, Name: name, Pos: pos}
		}
		for i, key := range keys {
			keys[i] = u.elements[key].label()
		}
		return u.fail("it reads %s, which has no equation", Name(a.name, keys))
	}
	keys := a.axes[i].keys
	// Halving keeps the IFs within a spreadsheet's limit on nesting.
	var between func(first, last int) *expr.Node
	between = func(first, last int) *expr.Node {
		if first < last && u.spend(4) {
			middle := (first + last + 1) / 2
			below := expr.Apply(expr.Lt, u.clone(picks[i].place), expr.Num(float64(middle)))
			return expr.Apply(expr.If, below, between(first, middle-1), between(middle, last))
		}
		one := slices.Clone(picks)
		if one[i] = (pick{}); 1 <= first && first <= len(keys) {
			one[i].key = keys[first-1]
		}
		return u.choose(a, one, pos)
	}
	return between(0, len(keys)+1)
}

// clone copies a scalar equation, so that no two places share a node.
func (u *unroller) clone(n *expr.Node) *expr.Node {
	if !u.spend(1) {
		return expr.Num(0)
	}
	out := *n
	out.Args = make([]*expr.Node, len(n.Args))
	for i, arg := range n.Args {
		out.Args[i] = u.clone(arg)
	}
	return &out
}
