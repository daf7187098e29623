package function

import (
	"fmt"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Resolve gives a copy of a draft in which each call of a function is tied to
// its row, and the kinds of variable that only one program has are restated as
// ordinary ones. Its error is a *draft.Error.
func Resolve(d *draft.Draft) (*draft.Draft, error) {
	out := *d
	r := &resolver{file: d, macros: byKey(d.Macros)}
	r.enter(d.Defs)
	for i, def := range d.Timing {
		if def != nil {
			out.Timing[i] = r.def(def)
		}
	}
	out.Defs = r.defs(d.Defs)
	out.Macros = make([]*draft.Macro, len(d.Macros))
	for i, m := range d.Macros {
		out.Macros[i] = r.macro(m)
	}
	return &out, r.err
}

func byKey(macros []*draft.Macro) map[string]*draft.Macro {
	named := map[string]*draft.Macro{}
	for _, m := range slices.Backward(macros) {
		named[draft.Key(m.Name)] = m
	}
	return named
}

// resolver keeps its first error.
type resolver struct {
	file   *draft.Draft
	macros map[string]*draft.Macro
	err    error

	inside  *draft.Macro // or nil
	current *draft.Def
	// graphs has, by key, the graphical functions in reach, and how Vensim's calls read each.
	graphs map[string]draft.GraphKind
}

func (r *resolver) fail(err error) {
	if r.err == nil {
		r.err = &draft.Error{File: r.file.File, Line: r.current.Line, Err: fmt.Errorf("%s: %w", r.current.Name, err)}
	}
}

func (r *resolver) enter(defs []*draft.Def) {
	r.graphs = map[string]draft.GraphKind{}
	for _, def := range defs {
		if def.Graph != nil {
			r.graphs[draft.Key(def.Name)] = ""
		}
	}
}

func (r *resolver) macro(m *draft.Macro) *draft.Macro {
	r.inside, r.current = m, &draft.Def{Name: m.Name}
	r.enter(m.Defs)
	out := &draft.Macro{Name: m.Name, Params: m.Params, Eq: r.tree(m.Eq)}
	for _, eq := range m.Defaults {
		out.Defaults = append(out.Defaults, r.tree(eq))
	}
	out.Defs = r.defs(m.Defs)
	// Vensim's macro of one plain equation needs no variable of its own.
	if r.file.Dialect == vensim && len(out.Defs) == 1 {
		def := out.Defs[0]
		isSelf := func(n *expr.Node) bool { return n.Op == expr.Name && expr.Key(n.Name) == expr.Key(def.Name) }
		if def.Kind == system.Auxiliary && def.Graph == nil && def.Initial.Tree == nil && !def.Eq.Tree.Has(isSelf) {
			out.Eq, out.Defs = def.Eq.Tree, nil
		}
	}
	return out
}

func (r *resolver) defs(defs []*draft.Def) []*draft.Def {
	out := make([]*draft.Def, len(defs))
	for i, def := range defs {
		out[i] = r.def(def)
	}
	for _, def := range out {
		if def.Kind != system.Table || def.Graph == nil {
			continue
		}
		if kind := r.graphs[draft.Key(def.Name)]; kind != "" {
			def.Graph = &draft.Graph{X: def.Graph.X, Y: def.Graph.Y, Kind: kind}
		}
	}
	return out
}

func (r *resolver) def(written *draft.Def) *draft.Def {
	r.current = written
	def := written.Map(r.tree)
	def.Written = written
	eq, f := def.Eq.Tree, Of(def.Eq.Tree)
	switch {
	case f != nil && f.Name == "SAMPLE_IF_TRUE":
		def.Initial = draft.Equation{Tree: eq.Args[2], Locate: def.Eq.Locate}
		def.Eq.Tree = sample(def, eq.Args[0], eq.Args[1])
	case def.Delaying && f != nil && f.Name == "DELAY" && len(eq.Args) > 1:
		// A delay converter stands in feedback loops, so it waits at least a step.
		if duration, ok := expr.Literal(eq.Args[1]); !ok || duration <= 0 {
			def.Eq.Tree = new(*eq)
			def.Eq.Tree.Args = slices.Clone(eq.Args)
			def.Eq.Tree.Args[1] = expr.Apply(expr.Max, expr.Named("DT"), eq.Args[1])
		}
	case def.Summing:
		def.Eq.Tree = summed(eq)
	}
	if c := def.Conveyor; c != nil && c.Sample.Tree != nil {
		_, isFixed := expr.Literal(c.Transit.Tree)
		if always, _ := expr.Literal(c.Sample.Tree); !isFixed && always != 1 {
			c.Transit.Tree = Call("SAMPLE_WHEN", c.Sample.Tree, c.Transit.Tree)
		}
		c.Sample = draft.Equation{}
	}
	return def
}

func (r *resolver) tree(n *expr.Node) *expr.Node {
	n = n.Map(r.tree)
	if n.Op == expr.Mod && r.file.Dialect&stella != 0 && !r.file.Legacy {
		return &expr.Node{Op: expr.Call, Pos: n.Pos, Name: "MOD", Slot: findIn(r.file, "MOD").slot, Args: n.Args}
	}
	if n.Op != expr.Call || Of(n) != nil {
		return n
	}
	key := draft.Key(n.Name)
	if _, isGraph := r.graphs[key]; isGraph && len(n.Args) == 1 {
		r.readGraph(n, draft.Continuous)
		return n
	}
	isParam := func(param string) bool { return draft.Key(param) == key }
	if r.file.Dialect == vensim && r.inside != nil && len(n.Args) == 1 && slices.ContainsFunc(r.inside.Params, isParam) {
		return n // it stands for a lookup
	}
	// A macro that calls its own name gets the function of that name.
	f := findIn(r.file, key)
	if m := r.macros[key]; f == nil || m != nil && m != r.inside {
		return n
	}
	if f.graph != "" && len(n.Args) > 0 {
		r.readGraph(n.Args[0], f.graph)
	}
	tied := new(*n)
	tied.Slot = f.slot
	if f.restate == nil || len(n.Args) != f.Params() {
		return tied
	}
	restated, err := f.restate(n.Args)
	if err != nil {
		r.fail(err)
		return tied
	}
	return restated
}

// readGraph notes how a call reads a lookup. In Vensim the call says what happens
// between and beyond the points, and here the lookup does, so its calls must agree.
func (r *resolver) readGraph(name *expr.Node, kind draft.GraphKind) {
	key := draft.Key(name.Name)
	old, isGraph := r.graphs[key]
	switch {
	case r.file.Dialect != vensim:
	case !isGraph && kind != draft.Continuous:
		r.fail(fmt.Errorf("%s is not a lookup of this model", name))
	case old != "" && old != kind:
		r.fail(fmt.Errorf("the lookup %s is read in two ways, such as with and without LOOKUP EXTRAPOLATE; make a copy for each", name.Name))
	case isGraph:
		r.graphs[key] = kind
	}
}

// sample gives the equation of SAMPLE IF TRUE. The variable is a stock to
// Vensim, so the equation may read it, and then gets the value that it holds.
func sample(def *draft.Def, condition, input *expr.Node) *expr.Node {
	self := expr.Named(def.Name)
	for _, sub := range def.Subscripts {
		self.Op, self.Args = expr.Index, append(self.Args, expr.Named(sub))
	}
	sameName := func(a, b *expr.Node) bool { return a.Op == b.Op && expr.Key(a.Name) == expr.Key(b.Name) }
	var held func(n *expr.Node) *expr.Node
	held = func(n *expr.Node) *expr.Node {
		if sameName(n, self) && slices.EqualFunc(n.Args, self.Args, sameName) {
			return Call("PREVIOUS", self, def.Initial.Tree)
		}
		return n.Map(held)
	}
	return held(expr.Apply(expr.If, condition, input, self))
}

// summed makes a summing converter add up the arrays that it lists with wildcards.
func summed(n *expr.Node) *expr.Node {
	switch {
	case n == nil:
		return expr.Num(0)
	case n.Op == expr.Add:
		return n.Map(summed)
	case n.Op == expr.Index && slices.ContainsFunc(n.Args, func(arg *expr.Node) bool { return arg.Name == "*" }):
		return Call("SUM", n)
	}
	return n
}

// Fold works out Stella's MOD of two numbers, so that it can choose an element
// of an array, as the operator of any other dialect can.
func Fold(n *expr.Node) *expr.Node {
	n = n.Map(Fold)
	if f := Of(n); f == nil || f.Name != "MOD" || f.Op != 0 || len(n.Args) != 2 {
		return n
	}
	a, isNumber := expr.Literal(n.Args[0])
	if b, _ := expr.Literal(n.Args[1]); isNumber && b != 0 {
		return expr.Num(math.Copysign(expr.Compute(expr.Mod, math.Abs(a), math.Abs(b)), a))
	}
	return n
}
