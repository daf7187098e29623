package function

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// Target is what one variable's equations are written out for: the scalar core,
// or an XMILE file. The trees that its methods get are written out already.
type Target interface {
	// Builtin gives what a built-in name such as TIME stands for, or nil.
	Builtin(key string) *expr.Node
	// Graph gives the graphical function that a variable is or has, or nil.
	// hasValue is false for a variable that is nothing else.
	Graph(variable *expr.Node) (graph *expr.Node, hasValue bool)
	// Meaning gives what to write a function out as, or nil to have it applied.
	Meaning(f *Function) *draft.Macro
	// Apply finishes a call of such a function, and Operate an operation other than IF.
	Apply(s Scope, f *Function, args []*expr.Node) (*expr.Node, error)
	Operate(s Scope, n *expr.Node) *expr.Node
	// Share gives what to repeat in a macro in place of an argument.
	Share(s Scope, arg *expr.Node) *expr.Node
	// Define adds the variables of one call of a macro, and puts them in s.Names.
	Define(s Scope, defs []*draft.Def)

	// Spend counts some terms as written. It reports whether the work may go on,
	// with room for toCome more.
	Spend(terms, toCome int) bool
	// Fail reports a mistake at a Pos in the variable's equation.
	Fail(pos int, err error)
}

// Scope is where an equation stands: in the file, or in one call of a macro.
type Scope struct {
	Target Target
	// Names has, by key, what each name stands for.
	Names map[string]*expr.Node
	// Conditional is set in a branch of an IF. A part of one cannot be given a
	// variable of its own, which would be calculated, and could fail, every time.
	Conditional bool
	// Outer is the call in the file's equation that the scope lies in, or nil.
	Outer *expr.Node

	file   *file
	inside []*draft.Macro
	calls  []int // the Pos of the call of each
}

// Site tells apart the calls of macros in one equation, the same for every Target.
func (s Scope) Site() string { return fmt.Sprint(s.calls) }

// file is what all the scopes of a model share.
type file struct {
	*draft.Draft
	clock  draft.Clock // as it has been set
	macros map[string]*draft.Macro
	terms  map[*draft.Macro]int
	shapes map[shape]*draft.Macro
}

type shape struct {
	*Function
	count int
}

// NewScope gives the scope of a resolved draft's own equations, with no names yet.
func NewScope(d *draft.Draft, clock draft.Clock) Scope {
	return Scope{
		Names: map[string]*expr.Node{},
		file: &file{
			Draft: d, clock: clock, macros: byKey(d.Macros),
			terms: map[*draft.Macro]int{}, shapes: map[shape]*draft.Macro{},
		},
	}
}

func (s Scope) fail(n *expr.Node, err error) *expr.Node {
	if s.Outer != nil {
		n, err = s.Outer, fmt.Errorf("in %s, %w", s.inside[0].Name, err)
	}
	s.Target.Fail(n.Pos, err)
	return expr.Num(0)
}

// Value writes out an equation that must give a number.
func (s Scope) Value(n *expr.Node) *expr.Node { return s.number(n, s.expand(n)) }

// number refuses a graphical function where n needs a number.
func (s Scope) number(n, expanded *expr.Node) *expr.Node {
	if _, hasValue := s.Target.Graph(expanded); !hasValue {
		return s.fail(n, fmt.Errorf("%s is a graphical function; give it a value, as in %[1]s(TIME)", expanded.Name))
	}
	return expanded
}

func (s Scope) expand(n *expr.Node) *expr.Node {
	switch {
	case !s.Target.Spend(1, 0):
		return expr.Num(0)
	case n.Op == expr.Name:
		return s.name(n)
	case n.Op == expr.Index:
		return s.fail(n, fmt.Errorf("%s is not an array, so it takes no [ ]", n.Name))
	case n.Op == expr.Call:
		return s.call(n, Of(n))
	case n.Op == expr.If:
		return s.choice(n)
	}
	return s.Target.Operate(s, n.Map(s.Value))
}

// Lookup gives what a variable's name or a built-in name stands for, or nil.
func (s Scope) Lookup(name string) *expr.Node {
	key := draft.Key(name)
	if n := s.Names[key]; n != nil {
		return n
	}
	return s.Target.Builtin(key)
}

func (s Scope) name(n *expr.Node) *expr.Node {
	if ref := s.Lookup(n.Name); ref != nil {
		if len(ref.Args) > 0 { // a macro's argument, written out once more
			s.Target.Spend(ref.Size(), 0)
		}
		return ref
	}
	// A call may leave out its empty brackets.
	if m := s.file.macros[draft.Key(n.Name)]; m != nil && len(m.Params) == len(m.Defaults) {
		return s.writeOut(m, n, nil)
	}
	if f := findIn(s.file.Draft, n.Name); f != nil && f.CheckCount(n) == nil {
		return s.call(n, f)
	}
	if slices.Contains(lackingWithoutBrackets, expr.Key(n.Name)) && s.file.Dialect&xmile != 0 {
		return s.unknownFunction(n)
	}
	var known []string
	for _, key := range slices.Sorted(maps.Keys(s.Names)) {
		known = append(known, s.Names[key].Name)
	}
	return s.fail(n, fmt.Errorf("unknown name %q%s", n.Name, message.Hint(n.Name, known)))
}

// choice drops the branch of an IF that a macro's arguments rule out.
func (s Scope) choice(n *expr.Node) *expr.Node {
	test := s.Value(n.Args[0])
	if known, ok := expr.Literal(test); ok && s.Outer != nil {
		if known != 0 {
			return s.Value(n.Args[1])
		}
		return s.Value(n.Args[2])
	}
	s.Conditional = true
	return expr.Apply(expr.If, test, s.Value(n.Args[1]), s.Value(n.Args[2]))
}

// call writes out a call of a function, or if f is nil of a graph or a macro.
func (s Scope) call(n *expr.Node, f *Function) *expr.Node {
	var meaning *draft.Macro
	if f != nil {
		meaning = s.Target.Meaning(f)
	}
	if meaning != nil || s.repeatsDraws(n) {
		if other, err := s.rewritten(n, f); err != nil {
			return s.fail(n, err)
		} else if other != nil {
			return s.expand(other)
		}
	}
	args := n.Map(s.expand).Args
	switch {
	case meaning != nil:
		return s.writeOut(meaning, n, args)
	case f != nil && f.shaped != nil:
		return s.writeOut(s.file.shaped(f, int(args[len(args)-1].Value)), n, args)
	case f != nil:
		return s.apply(n, f, args)
	}
	variable, macro := s.Names[draft.Key(n.Name)], s.file.macros[draft.Key(n.Name)]
	if variable != nil && len(args) == 1 {
		if graph, _ := s.Target.Graph(variable); graph != nil {
			return s.apply(n, byName[Lookup][0], []*expr.Node{variable, args[0]})
		}
	}
	switch {
	case macro != nil:
		return s.writeOut(macro, n, args)
	case variable != nil:
		return s.fail(n, fmt.Errorf("%s is not a graphical function; to multiply, write *", n.Name))
	}
	return s.unknownFunction(n)
}

func (s Scope) unknownFunction(n *expr.Node) *expr.Node {
	hint := ""
	if !slices.Contains(lacking, expr.Key(n.Name)) {
		hint = message.Hint(n.Name, Names(draft.Lifesheet)) // Stella's rarer names are too like those that we lack
	}
	return s.fail(n, fmt.Errorf("lifesheet does not have the function %s%s", strings.ToUpper(n.Name), hint))
}

// repeatsDraws reports whether n is a draw with options, and may have another in
// its arguments, which is then made anew for each try.
func (s Scope) repeatsDraws(n *expr.Node) bool {
	mayDraw := func(part *expr.Node) bool {
		return part != n && (Of(part) != nil && Of(part).Draws || s.file.macros[draft.Key(part.Name)] != nil)
	}
	return Of(n) != nil && Of(n).Draws && len(n.Args) > Of(n).Params()+1 && n.Has(mayDraw)
}

// rewritten gives what to write out in place of a call, or nil.
func (s Scope) rewritten(n *expr.Node, f *Function) (*expr.Node, error) {
	options := len(n.Args) - f.Params()
	if f.Draws && s.file.Dialect&xmile != 0 && 0 < options && options <= DrawOptions {
		return withOptions(f, n.Args), nil
	}
	if err := f.CheckCount(n); err != nil || f.rewrite == nil {
		return nil, err
	}
	return f.rewrite(n.Args)
}

func (s Scope) apply(n *expr.Node, f *Function, args []*expr.Node) *expr.Node {
	args = slices.Clone(args)
	for i, arg := range args {
		if f.Name != Lookup || i > 0 {
			args[i] = s.number(n, arg)
		}
	}
	var err error
	switch {
	case f.Op != 0 && (f.Reduces == "" || len(args) != 1 || s.Outer != nil):
		applied, err := f.Operation(n.Pos, args)
		if err != nil {
			return s.fail(n, err)
		}
		return s.Target.Operate(s, applied)
	case f.Name == unsigned:
		return truth(s.IsUnsigned(args[0]))
	case f.Name == isEuler:
		return truth(s.file.clock.Method == draft.Euler)
	case f.Name == Held && s.file.clock.Method == draft.Euler && !s.file.Legacy:
		return args[0]
	case f.Reduces != "" && s.Outer != nil:
		err = fmt.Errorf("lifesheet cannot run %s in a macro", f.Name)
	case f.Name == Lookup && len(args) != 2:
		err = errors.New("LOOKUP takes a graphical function and a value")
	case f.Name == Lookup:
		if args[0], _ = s.Target.Graph(args[0]); args[0] == nil {
			err = fmt.Errorf("LOOKUP needs a graphical function, and %s is not one", n.Args[0])
		}
	case f.is == "" && (f.Reduces == "" || len(args) == 0):
		err = f.CheckCount(n)
	}
	var applied *expr.Node
	if err == nil && s.Target.Spend(0, 0) {
		applied, err = s.Target.Apply(s, f, args)
	}
	if err != nil {
		return s.fail(n, err)
	}
	return cmp.Or(applied, expr.Num(0))
}

func truth(is bool) *expr.Node {
	if is {
		return expr.Num(1)
	}
	return expr.Num(0)
}

// IsUnsigned reports whether a tree that is written out can be seen never to be negative.
func (s Scope) IsUnsigned(n *expr.Node) bool {
	switch n.Op {
	case expr.Number:
		return n.Value >= 0
	case expr.Abs:
		return true
	case expr.Name:
		return n.Name == "TIME" && n.Slot == s.Target.Builtin("TIME").Slot && s.file.clock.Start >= 0
	case expr.Add, expr.Mul, expr.Div, expr.Int, expr.Round, expr.Mod:
		return !slices.ContainsFunc(n.Args, func(arg *expr.Node) bool { return !s.IsUnsigned(arg) })
	}
	return false
}

// writeOut gives one call of a macro.
func (s Scope) writeOut(m *draft.Macro, call *expr.Node, args []*expr.Node) *expr.Node {
	switch err := checkCount(m.Name, m, len(args)); {
	case slices.Contains(s.inside, m):
		return s.fail(call, fmt.Errorf("the macro %s calls itself, which lifesheet cannot write out", m.Name))
	case len(s.inside) == limit.Nesting:
		return s.fail(call, limit.Errorf("macros are nested too deep; the limit is %d levels", limit.Nesting))
	case err != nil:
		return s.fail(call, err)
	case !s.Target.Spend(0, s.file.termsIn(m)):
		return expr.Num(0)
	}
	inner := s
	inner.Names = map[string]*expr.Node{}
	inner.Outer = cmp.Or(s.Outer, call)
	inner.inside = append(slices.Clip(s.inside), m)
	inner.calls = append(slices.Clip(s.calls), call.Pos)
	args = slices.Clip(args)
	for i, param := range m.Params {
		if i >= len(args) {
			args = append(args, inner.expand(m.Defaults[i-len(m.Params)+len(m.Defaults)]))
		}
		inner.Names[draft.Key(param)] = s.Target.Share(s, args[i])
	}
	if m.Defs != nil {
		s.Target.Define(inner, m.Defs)
	}
	return inner.Value(m.Eq)
}

// IsWrittenOut reports whether a name or a call stands for a macro, or for a
// function that the target does not apply itself.
func (s Scope) IsWrittenOut(n *expr.Node) bool {
	f, key := Of(n), draft.Key(n.Name)
	if n.Op == expr.Name && s.Names[key] == nil {
		f = findIn(s.file.Draft, key)
	}
	if f != nil {
		return s.Target.Meaning(f) != nil || s.repeatsDraws(n)
	}
	return s.file.macros[key] != nil && (n.Op == expr.Call || s.Names[key] == nil)
}

func (file *file) shaped(f *Function, count int) *draft.Macro {
	key := shape{f, count}
	if file.shapes[key] == nil {
		is, locals := f.shaped(count)
		file.shapes[key] = define(f.call, is, locals)
	}
	return file.shapes[key]
}

// termsIn counts the terms of a macro and of the file's macros that it calls, as
// often as it calls them. It stops counting past the limit.
func (file *file) termsIn(m *draft.Macro) int {
	total, known := file.terms[m]
	if known {
		return total
	}
	file.terms[m] = 0 // for a macro that calls itself, which is refused when it does
	trees := []*expr.Node{m.Eq}
	for _, def := range m.Defs {
		for _, eq := range def.Equations() {
			trees = append(trees, eq.Tree)
		}
	}
	for _, tree := range trees {
		for n := range tree.All() {
			if inner := file.macros[draft.Key(n.Name)]; n.Op == expr.Call && Of(n) == nil && inner != nil {
				total += file.termsIn(inner)
			}
			total = min(total, limit.PlainTerms) + 1
		}
	}
	file.terms[m] = total
	return total
}
