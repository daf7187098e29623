// Package expr is the equation language: it parses an equation into a tree,
// evaluates the tree, and prints it as text or as a spreadsheet formula. It
// knows nothing of boards or models: names, and calls of functions that it
// does not define, are leaves whose meaning the caller supplies.
package expr

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Op says what a Node does.
type Op uint8

// The operations. Truth values are the numbers 1 and 0.
const (
	Number Op = iota
	Name
	Index // Name[Args[0]], counted from 0
	Call  // Name(Args...), a function of the caller's
	If
	Or
	And
	Not
	Eq
	Ne
	Lt
	Le
	Gt
	Ge
	Add
	Sub
	Mul
	Div
	Neg
	Pow
	Mod
	Min
	Max
	Abs
	Int
	Sqrt
	Exp
	Ln
	Sin
	Cos
	// Parse leaves the rest as Calls, since a board model does not have them.
	Tan
	Asin
	Acos
	Atan
	Log10
	Round // to a number of decimals, with halves away from zero
)

// Binding strength, weakest first.
const (
	precIf = iota
	precOr
	precAnd
	precNot
	precEqual // only in a Dialect
	precCompare
	precSum
	precLooseMod
	precProduct
	precSign
	precPower
	precAtom
)

// Functions have the same names here as in a spreadsheet.
var ops = [...]struct {
	text string
	prec int
	args int // of a function; 0 for the rest
}{
	Number: {prec: precAtom}, Name: {prec: precAtom}, Index: {prec: precAtom}, Call: {prec: precAtom},
	If: {"IF", precIf, 0}, Or: {"OR", precOr, 0}, And: {"AND", precAnd, 0}, Not: {"NOT", precNot, 0},
	Eq: {"=", precCompare, 0}, Ne: {"<>", precCompare, 0}, Lt: {"<", precCompare, 0},
	Le: {"<=", precCompare, 0}, Gt: {">", precCompare, 0}, Ge: {">=", precCompare, 0},
	Add: {"+", precSum, 0}, Sub: {"-", precSum, 0}, Mul: {"*", precProduct, 0}, Div: {"/", precProduct, 0},
	Neg: {"-", precSign, 0}, Pow: {"^", precPower, 0},
	Mod: {"MOD", precAtom, 2}, Min: {"MIN", precAtom, 2}, Max: {"MAX", precAtom, 2},
	Abs: {"ABS", precAtom, 1}, Int: {"INT", precAtom, 1}, Sqrt: {"SQRT", precAtom, 1},
	Exp: {"EXP", precAtom, 1}, Ln: {"LN", precAtom, 1}, Sin: {"SIN", precAtom, 1}, Cos: {"COS", precAtom, 1},
	Tan: {"TAN", precAtom, 1}, Asin: {"ASIN", precAtom, 1}, Acos: {"ACOS", precAtom, 1}, Atan: {"ATAN", precAtom, 1},
	Log10: {"LOG10", precAtom, 1}, Round: {"ROUND", precAtom, 2},
}

// String gives the operation's sign or name.
func (op Op) String() string { return ops[op].text }

// IsComparison reports whether op is one of = <> < <= > >=.
func (op Op) IsComparison() bool { return ops[op].prec == precCompare }

// IsTruth reports whether op gives only 1 or 0.
func (op Op) IsTruth() bool { return Or <= op && op <= Ge }

// Functions lists the functions that the language itself defines.
func Functions() []string {
	var names []string
	for _, op := range ops[Mod:Tan] {
		names = append(names, op.text)
	}
	return names
}

// Function finds the operation that a function's name stands for.
func Function(name string) (Op, bool) {
	for op := Mod; op <= Round; op++ {
		if strings.EqualFold(name, op.String()) {
			return op, true
		}
	}
	return 0, false
}

// Of applies a function to its arguments. MIN and MAX of several values become
// nested pairs, which are printed as one call again.
func (op Op) Of(pos int, args []*Node) (*Node, error) {
	want := ops[op].args
	switch takesSeveral := op == Min || op == Max; {
	case takesSeveral && len(args) < want:
		return nil, Errorf(pos, "%s takes two or more values, not %d", op, len(args))
	case !takesSeveral && len(args) != want:
		return nil, Errorf(pos, "%s takes %s, not %d", op, [...]string{1: "one value", 2: "two values"}[want], len(args))
	}
	n := &Node{Op: op, Pos: pos, Args: args[:want:want]}
	for _, arg := range args[want:] {
		n = &Node{Op: op, Pos: pos, Further: true, Args: []*Node{n, arg}}
	}
	return n, nil
}

// The most arguments that a spreadsheet's function takes.
const maxArguments = 255

// arguments gives those of a function as they are printed.
func (n *Node) arguments() []*Node {
	var later []*Node // last first
	for n.Further && n.Args[0].Op == n.Op && len(later)+2 < maxArguments {
		later, n = append(later, n.Args[1]), n.Args[0]
	}
	slices.Reverse(later)
	return slices.Concat(n.Args, later)
}

// Node is an equation or a part of one.
type Node struct {
	Op Op
	// Further marks a MIN or MAX that adds one more value to the call in Args[0].
	Further bool
	Pos     int     // byte offset in the equation's text
	Value   float64 // of a Number; of an Index, the length of its table if that is known
	Name    string  // a Number or its Neg may have one too, which String prints in its place
	Slot    int     // the caller's number for a Name, Index or Call
	Args    []*Node
}

// Num makes a number. A negative one is the negation of a positive one, as in
// a parsed tree.
func Num(v float64) *Node {
	if v < 0 {
		return Apply(Neg, Num(-v))
	}
	return &Node{Op: Number, Value: v}
}

// Named makes a Name that refers to nothing yet.
func Named(name string) *Node { return &Node{Op: Name, Name: name} }

// Apply makes an operation.
func Apply(op Op, args ...*Node) *Node { return &Node{Op: op, Args: args} }

// All yields n and everything in it, parents first.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, arg := range n.Args {
		if !arg.walk(yield) {
			return false
		}
	}
	return true
}

// Map gives n with each argument replaced by what change makes of it. It gives
// n itself if none has changed.
func (n *Node) Map(change func(*Node) *Node) *Node {
	out := n
	for i, arg := range n.Args {
		changed := change(arg)
		if changed == arg {
			continue
		}
		if out == n {
			out = new(*n)
			out.Args = slices.Clone(n.Args)
		}
		out.Args[i] = changed
	}
	return out
}

// Has reports whether any part of n passes a test.
func (n *Node) Has(test func(*Node) bool) bool {
	return !n.walk(func(n *Node) bool { return !test(n) })
}

// Size counts the names, numbers and operations in n.
func (n *Node) Size() int {
	size := 1
	for _, arg := range n.Args {
		size += arg.Size()
	}
	return size
}

// Term is one of the things that a sum adds or subtracts.
type Term struct {
	*Node
	Subtracted bool
}

// Terms takes a sum apart.
func (n *Node) Terms() []Term { return n.appendTerms(nil, false) }

func (n *Node) appendTerms(terms []Term, subtracted bool) []Term {
	switch n.Op {
	case Add, Sub:
		terms = n.Args[0].appendTerms(terms, subtracted)
		return n.Args[1].appendTerms(terms, subtracted != (n.Op == Sub))
	case Neg:
		return n.Args[0].appendTerms(terms, !subtracted)
	}
	return append(terms, Term{n, subtracted})
}

// Error is a mistake at a byte offset in an equation.
type Error struct {
	Pos int
	Msg string
}

func (e *Error) Error() string { return e.Msg }

// Errorf makes an Error.
func Errorf(pos int, format string, args ...any) *Error {
	return &Error{pos, fmt.Sprintf(format, args...)}
}

// Key gives the form in which two names are the same name. Case is ignored, a
// space is an underscore, and # is the word NUMBER, so BIRTH#, Birth # and
// BIRTH_NUMBER are one.
func Key(name string) string {
	key, afterGap := make([]byte, 0, 64), false
	for _, r := range strings.ReplaceAll(name, "#", "_NUMBER_") {
		isGap := r == '_' || unicode.IsSpace(r)
		if !isGap && afterGap && len(key) > 0 {
			key = append(key, '_')
		}
		if !isGap {
			key = utf8.AppendRune(key, unicode.ToUpper(r))
		}
		afterGap = isGap
	}
	return string(key)
}

// Format writes a number in the fewest digits that read back the same.
func Format(v float64) string { return string(AppendFormat(nil, v)) }

// AppendFormat is Format into a buffer.
func AppendFormat(buf []byte, v float64) []byte {
	switch size := max(v, -v); {
	case size < 1e15 && float64(int64(v)) == v: // minus zero too
		return strconv.AppendInt(buf, int64(v), 10)
	case size < 1e-7 || size >= 1e15:
		return strconv.AppendFloat(buf, v, 'E', -1, 64)
	}
	return strconv.AppendFloat(buf, v, 'f', -1, 64)
}

// Brief writes a value for people to read, to six digits or as a whole number.
func Brief(v float64) string {
	if size := math.Abs(v); size >= 1e5 && size < 1e15 {
		return Format(math.Round(v))
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', 5, 64), 64)
	return Format(rounded)
}
