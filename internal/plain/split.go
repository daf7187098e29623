package plain

import (
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// An equation past either of these is split. They leave room below the 8,192
// characters and 64 levels that a formula may have.
const (
	maxLength = 6000
	maxDepth  = 50
)

// size is about how long and deep a tree's formula is.
type size struct{ length, depth int }

func measure(n *expr.Node) size {
	sizes := make([]size, len(n.Args))
	for i, arg := range n.Args {
		sizes[i] = measure(arg)
	}
	return combine(n, sizes)
}

func combine(n *expr.Node, args []size) size {
	switch n.Op {
	case expr.Number:
		return size{len(expr.Format(n.Value)), 0}
	case expr.Name: // an address, or a constant's name
		return size{max(10, min(len(n.Name), 255)), 0}
	}
	total, repeats, levels := size{8, 0}, 1, 1
	if n.Op == expr.Call { // their formulas repeat the arguments
		repeats, levels = 8, 5
	} else if n.Op.IsTruth() {
		levels = 2
	}
	for i, arg := range args {
		total.length += repeats * arg.length
		if i == 0 && continues(n) {
			total.depth = arg.depth
		} else {
			total.depth = max(total.depth, arg.depth+levels)
		}
	}
	return total
}

// continues reports whether n goes on from its first operand with no brackets,
// as in a - b + c.
func continues(n *expr.Node) bool {
	isSum := func(op expr.Op) bool { return op == expr.Add || op == expr.Sub }
	first := n.Args[0]
	return isSum(n.Op) && isSum(first.Op) || n.Op == first.Op && (n.Op == expr.Mul || n.Op == expr.And || n.Op == expr.Or)
}

// split finishes the equations: it takes out the calls of held, and moves the
// longest parts of a long one into hidden auxiliaries.
func (b *builder) split() {
	for _, v := range b.Vars {
		if v.Eq != nil {
			v.Eq, _ = b.fit(v, v.Eq, always)
		}
		if v.Next != nil {
			v.Next, _ = b.fit(v, v.Next, always)
		}
	}
}

// guard gives the equation for a part that is moved out of its place. A part of
// an IF's branch must not be calculated, and fail, when the branch is not taken.
type guard func(part *expr.Node) *expr.Node

func always(part *expr.Node) *expr.Node { return part }

// branch gives the guard of one branch of an IF that stands under outer.
func (b *builder) branch(v *system.Var, outer guard, test *expr.Node, isElse bool) guard {
	var taken *expr.Node
	return func(part *expr.Node) *expr.Node {
		if taken == nil {
			if isElse {
				test = expr.Apply(expr.Not, test)
			}
			taken = b.imply(system.Auxiliary, v.Name+": test", v, outer(test)).Ref()
		}
		return expr.Apply(expr.If, taken, part, expr.Num(0))
	}
}

func (b *builder) fit(v *system.Var, n *expr.Node, outer guard) (*expr.Node, size) {
	for isCall(n, function.Held) {
		n = n.Args[0]
	}
	sizes := make([]size, 0, len(n.Args))
	guards := slices.Repeat([]guard{outer}, len(n.Args))
	n = n.Map(func(arg *expr.Node) *expr.Node {
		arg, s := b.fit(v, arg, guards[len(sizes)])
		if n.Op == expr.If && len(sizes) == 0 {
			guards[1], guards[2] = b.branch(v, outer, arg, false), b.branch(v, outer, arg, true)
		}
		sizes = append(sizes, s)
		return arg
	})
	for {
		total := combine(n, sizes)
		if total.length <= maxLength && total.depth <= maxDepth {
			return n, total
		}
		largest := 0
		for i, s := range sizes {
			if total.depth > maxDepth && s.depth > sizes[largest].depth || total.depth <= maxDepth && s.length > sizes[largest].length {
				largest = i
			}
		}
		long := n.Args[largest]
		if len(long.Args) == 0 {
			return n, total // only its names are long
		}
		part := b.imply(system.Auxiliary, v.Name+": part", v, guards[largest](long)).Ref()
		n = new(*n)
		n.Args = slices.Clone(n.Args)
		n.Args[largest], sizes[largest] = part, measure(part)
	}
}
