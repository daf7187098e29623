package array

import (
	"maps"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
)

// Over makes the subscript *:dimension, which Vensim writes dimension!.
func Over(dimension *expr.Node) *expr.Node {
	return &expr.Node{Op: expr.Call, Name: ":", Args: []*expr.Node{star, dimension}}
}

var star = expr.Named("*")

func isStar(n *expr.Node) bool { return n.Op == expr.Name && n.Name == "*" }

func isRange(n *expr.Node) bool { return n.Op == expr.Call && n.Name == ":" && len(n.Args) == 2 }

func isOver(n *expr.Node) bool { return isRange(n) && isStar(n.Args[0]) }

// site is one subscript of a reference, or a wildcard that is used as a number.
type site struct {
	node *expr.Node
	axis int
}

// loop counts through the elements that a wildcard or a range stands for.
type loop struct{ count, step int }

// cursor is a loop as one subscript sees it.
type cursor struct {
	*loop
	dim   *dimension
	first int
}

func (c *cursor) key() string { return c.dim.keys[c.first+c.step] }

func (c *cursor) number() int { return binding{c.dim, c.first + c.step}.number() }

func reduces(n *expr.Node) bool {
	f := function.Of(n)
	return f != nil && f.Reduces != "" && len(n.Args) > 0
}

func (u *unroller) reduce(n *expr.Node) *expr.Node {
	how := function.Of(n).Reduces
	if d := u.dims[u.key(n.Args[0].Name)]; how == "SIZE" && d != nil && n.Args[0].Op == expr.Name && u.arrayOf(n.Args[0]) == nil {
		return expr.Num(float64(len(d.keys)))
	}
	if how == "RANK" {
		return u.rank(n)
	}
	if whole := u.reduceOther(n); whole != nil {
		return whole
	}
	var terms []*expr.Node
	for _, arg := range n.Args {
		// With several arguments, as in MEAN(a, b), a bare name is one element.
		if len(n.Args) > 1 && arg.Op == expr.Name && u.arrayOf(arg) != nil && len(u.bound) == 0 {
			return u.fail("lifesheet cannot run %s of a whole array beside other values; write %s[*] for it", how, arg.Name)
		}
		terms = append(terms, u.terms(arg, len(n.Args) == 1)...)
	}
	count := float64(len(terms))
	switch {
	case u.err != nil:
		return expr.Num(0)
	case how == "SIZE":
		return expr.Num(count)
	case how == "SUM":
		return chain(expr.Add, terms, 0)
	case how == "PROD":
		return chain(expr.Mul, terms, 1)
	case len(terms) == 0:
		return u.fail("it takes the %s of no elements", how)
	case how == "MIN":
		return chain(expr.Min, terms, 0)
	case how == "MAX":
		return chain(expr.Max, terms, 0)
	case how == "MEAN":
		return expr.Apply(expr.Div, chain(expr.Add, terms, 0), expr.Num(count))
	}
	var copies []*expr.Node
	for i := range terms {
		terms[i] = u.once(terms[i])
		copies = append(copies, u.clone(terms[i]))
	}
	mean := u.once(expr.Apply(expr.Div, chain(expr.Add, copies, 0), expr.Num(count)))
	for i, term := range terms {
		terms[i] = expr.Apply(expr.Pow, expr.Apply(expr.Sub, term, u.clone(mean)), expr.Num(2))
	}
	return expr.Apply(expr.Sqrt, expr.Apply(expr.Div, chain(expr.Add, terms, 0), expr.Num(count)))
}

// reduceOther is for an argument that is no array, and yet more than one value. It gives nil for any other.
func (u *unroller) reduceOther(n *expr.Node) *expr.Node {
	how, arg := function.Of(n).Reduces, n.Args[0]
	if len(n.Args) > 1 || u.file.Legacy {
		return nil
	}
	def, a := u.named[u.key(arg.Name)], u.arrayOf(arg)
	isElement := arg.Op == expr.Index && !arg.Has(func(n *expr.Node) bool { return isStar(n) || isRange(n) })
	switch {
	case how == "SIZE" && arg.Op == expr.Name && u.isSelf(arg) && u.def.Array != "":
		return expr.Num(float64(len(u.arrays[u.key(u.def.Array)].names)))
	case how != "SUM" && u.isConveyor(arg) && (a == nil || isElement):
		if terms := u.terms(arg, true); len(terms) == 1 {
			slats := new(*n)
			slats.Args = terms
			return slats
		}
	case (how == "MIN" || how == "MAX") && arg.Op == expr.Name && a == nil && def != nil && def.Graph != nil && u.file.Dialect&draft.XMILE != 0:
		return u.fail("lifesheet cannot run %s of all the points of the graphical function %s", how, arg.Name)
	case how == "SIZE" && arg.Op == expr.Name && def == nil && !u.isSelf(arg):
		return u.fail("SIZE needs an array, a dimension or a conveyor, and the model has no %q%s", arg.Name, u.hint(arg.Name))
	case how == "SIZE" && len(arg.Args) > 0 && !arg.Has(func(n *expr.Node) bool { return u.arrayOf(n) != nil }):
		return u.fail("SIZE needs an array, a dimension or a conveyor, and %s is none", arg)
	}
	return nil
}

func (u *unroller) isConveyor(n *expr.Node) bool {
	def := u.named[u.key(n.Name)]
	return def != nil && def.Conveyor != nil && n.Op != expr.Call
}

// rank gives the place of the nth smallest element. Equal ones go by a second
// array if there is one, and then by their places.
func (u *unroller) rank(n *expr.Node) *expr.Node {
	if err := function.Of(n).CheckCount(n); err != nil {
		return u.fail("%w", err)
	}
	terms, wanted := u.terms(n.Args[0], true), u.once(u.scalar(n.Args[1]))
	var ties []*expr.Node
	if len(n.Args) == 3 {
		if ties = u.terms(n.Args[2], true); len(ties) != len(terms) {
			return u.fail("RANK's arrays have %d and %d elements", len(terms), len(ties))
		}
	}
	if !u.afford(len(terms), 4*len(terms)) {
		return expr.Num(0)
	}
	for _, list := range [][]*expr.Node{terms, ties} {
		for i := range list {
			list[i] = u.once(list[i])
		}
	}
	isBefore := func(j, i int) *expr.Node {
		compare := func(op expr.Op, list []*expr.Node) *expr.Node {
			return expr.Apply(op, u.clone(list[j]), u.clone(list[i]))
		}
		op := expr.Lt
		if j < i {
			op = expr.Le
		}
		if ties == nil {
			return compare(op, terms)
		}
		return expr.Apply(expr.If, compare(expr.Eq, terms), compare(op, ties), compare(expr.Lt, terms))
	}
	var places []*expr.Node
	for i := range terms {
		rank := []*expr.Node{expr.Num(1)}
		for j := range terms {
			if j != i {
				rank = append(rank, isBefore(j, i))
			}
		}
		u.spend(2 * len(rank))
		isWanted := expr.Apply(expr.Eq, chain(expr.Add, rank, 0), expr.Apply(expr.Int, u.clone(wanted)))
		places = append(places, expr.Apply(expr.If, isWanted, expr.Num(float64(i+1)), expr.Num(0)))
	}
	return chain(expr.Add, places, 0)
}

// chain joins terms from the left, as a person would write them.
func chain(op expr.Op, terms []*expr.Node, ifNone float64) *expr.Node {
	if len(terms) == 0 {
		return expr.Num(ifNone)
	}
	n := terms[0]
	for i, term := range terms[1:] {
		n = expr.Apply(op, n, term)
		n.Further = i > 0 && (op == expr.Min || op == expr.Max)
	}
	return n
}

// terms gives the value of arg for each combination of its wildcards.
func (u *unroller) terms(arg *expr.Node, wholeArrays bool) []*expr.Node {
	outer := u.loops
	defer func() { u.loops = outer }()
	f := finder{u: u, wholeArrays: wholeArrays, shared: map[loopName]*loop{}, cursors: map[site]*cursor{}}
	f.find(arg)
	if len(f.unnamed) > f.most {
		u.fail("its wildcards stand for different dimensions, which cannot be paired")
	}
	if f.hasWildcard && f.doubtful != nil {
		u.fail("%[1]s stands beside a wildcard, and could mean one element or all of them; give it subscripts, such as %[1]s[*] or %[1]s[%[2]s]",
			f.doubtful.name, f.doubtful.axes[0].Name)
	}
	u.loops = f.cursors
	count := 1
	for _, l := range f.loops {
		if !u.afford(count, l.count) {
			return nil
		}
		count *= l.count
	}
	var terms []*expr.Node
	for i := range count {
		rest := i
		for _, l := range slices.Backward(f.loops) {
			l.step, rest = rest%l.count, rest/l.count
		}
		before := u.room
		terms = append(terms, u.scalar(arg))
		if !u.spend(1) || i == 0 && !u.afford(count-1, before-u.room) {
			return nil
		}
	}
	return terms
}

// loopName tells which subscripts move together: those on one dimension, and
// the first range of each reference, the second, and so on.
type loopName struct {
	dim *dimension // nil for a range
	nth int        // among the reference's unnamed subscripts on that dimension
}

// finder finds the loops in the argument of a function of whole arrays.
type finder struct {
	u           *unroller
	wholeArrays bool
	loops       []*loop
	shared      map[loopName]*loop
	cursors     map[site]*cursor
	unnamed     map[loopName]bool // the loops of plain wildcards and ranges
	most        int               // of those in one reference
	hasWildcard bool              // one is written out
	doubtful    *array            // named with no subscripts, in an equation that has all its dimensions
}

func (f *finder) find(n *expr.Node) {
	u := f.u
	if !u.spend(1) || reduces(n) {
		return
	}
	if isOver(n) {
		f.addNamed(site{n, 0}, n.Args[1].Name)
		return
	}
	a := u.arrayOf(n)
	isReference := a != nil && (n.Op == expr.Name && f.wholeArrays || n.Op == expr.Index && len(n.Args) == len(a.axes))
	if !isReference {
		for _, arg := range n.Args {
			f.find(arg)
		}
		return
	}
	if n.Op == expr.Index {
		f.hasWildcard = f.hasWildcard || slices.ContainsFunc(n.Args, isStar) || slices.ContainsFunc(n.Args, isRange)
	} else if !slices.ContainsFunc(a.axes, func(d *dimension) bool { return !u.isBound(d) }) {
		f.doubtful = a
	}
	seen, unnamed := map[*dimension]int{}, map[loopName]bool{}
	for i, axis := range a.axes {
		at, sub := site{n, i}, star
		if n.Op == expr.Index {
			sub = n.Args[i]
		}
		switch d := u.followed(n, i, axis); {
		case isOver(sub):
			f.addNamed(at, sub.Args[1].Name)
		case isRange(sub):
			first, last := f.end(sub.Args[0], axis), f.end(sub.Args[1], axis)
			name := loopName{nil, seen[nil]}
			f.add(at, name, axis, first, max(0, last-first+1))
			unnamed[name] = true
			seen[nil]++
		case isStar(sub):
			name := loopName{axis, seen[axis]}
			f.add(at, name, axis, 0, len(axis.keys))
			unnamed[name] = true
			seen[axis]++
		case d == nil:
			f.find(sub)
		default:
			// A dimension that the equation does not have is run over too.
			if _, ok := u.follow(d, nil); !ok {
				f.addNamed(at, d.Name)
			}
		}
	}
	f.most = max(f.most, len(unnamed))
	maps.Copy(unnamed, f.unnamed)
	f.unnamed = unnamed
}

func (f *finder) addNamed(at site, name string) {
	if d := f.u.dims[f.u.key(name)]; d != nil {
		f.add(at, loopName{d, 0}, d, 0, len(d.keys))
	} else {
		f.u.fail("%s is not a dimension", name)
	}
}

func (f *finder) add(at site, name loopName, d *dimension, first, count int) {
	l := f.shared[name]
	if l == nil {
		l = &loop{count: count}
		f.shared[name], f.loops = l, append(f.loops, l)
	}
	if l.count != count {
		f.u.fail("its ranges have %d and %d elements, and cannot be paired", l.count, count)
	}
	f.cursors[at] = &cursor{l, d, first}
}

// end gives the place of one end of a range, counted from 0.
func (f *finder) end(n *expr.Node, axis *dimension) int {
	place, ok := axis.places[f.u.subscript(n, axis).key]
	if !ok {
		f.u.fail("each end of a range must be a fixed element of %s", axis.Name)
	}
	return place
}
