package xmile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// The built-in names of XMILE, and those that Stella or SDEverywhere add.
var reserved = strings.Fields(`
	ABS ARCCOS ARCSIN ARCTAN COS EXP INF INT LN LOG10 MAX MIN MOD PI SIN SQRT TAN
	EXPRND LOGNORMAL NORMAL POISSON RANDOM DELAY DELAY1 DELAY3 DELAYN FORCST SMTH1 SMTH3 SMTHN TREND
	PULSE RAMP STEP DT STARTTIME STOPTIME TIME IF_THEN_ELSE INIT PREVIOUS SELF STD
	MEAN RANK SIZE STDDEV SUM PROD ROUND LOOKUP LOOKUPINV SAFEDIV GAMMALN FACTORIAL NAN NPV PV FV PMT IRR
	COUNTER HISTORY BETA GAMMA UNIFORM BINOMIAL PERCENT SINWAVE COSWAVE DERIVN ENDVAL SWITCH
	INITIAL_TIME FINAL_TIME TIME_STEP SAVEPER INITIAL INTEG INTEGER MODULO POW POWER QUANTUM GAME
	SMOOTH SMOOTHI SMOOTH3I DELAY1I DELAY3I VMAX VMIN XIDZ ZIDZ ELMCOUNT`)

// IsReserved reports whether other programs have a use of their own for a name.
func IsReserved(name string) bool { return slices.Contains(reserved, expr.Key(name)) }

var (
	keywords = strings.Fields("IF THEN ELSE AND OR NOT RUNCOUNT")
	// In XMILE these mark a module's variable, an array's element, or an escape.
	notInName = strings.NewReplacer(".", " ", "[", " ", "]", " ", ",", " ", `"`, " ", `\`, " ", "{", " ", "}", " ")
)

// restated is a model with only what XMILE has: standard functions, flows that
// are flows, and names that Stella can take. Its numbers are the model's
// present ones.
type restated struct {
	model     *plain.Model
	start     *plain.Run
	vars      map[string]*system.Var // the model's, by their names here
	defs      []*draft.Def
	originals map[*draft.Def]string // the name that a variable had, if that differs
	taken     map[string]int        // by key, how often a name has been asked for
	builtins  map[string]bool       // the built-in names that the equations use
	byName    map[string]*draft.Def // those of the file and its macros
	sums      map[string]*expr.Node // by its text, the variable of a long sum
	attached  map[attachment]bool
	// questions has those that function.Stages and function.Steady ask.
	questions    map[site][]plain.Question
	passesAtOnce map[*draft.Def]bool // it has a DELAY that waits no step
	err          error
}

// site is one call in a definition's equations.
type site struct {
	def  *draft.Def
	call string
}

// attachment is one end of a flow.
type attachment struct {
	flow string
	out  bool
}

func restate(start *plain.Run) *restated {
	m := start.Model
	r := &restated{
		model: m, start: start, vars: map[string]*system.Var{}, passesAtOnce: map[*draft.Def]bool{},
		originals: map[*draft.Def]string{}, taken: map[string]int{},
		byName: map[string]*draft.Def{}, builtins: map[string]bool{}, attached: map[attachment]bool{},
		sums: map[string]*expr.Node{}, questions: map[site][]plain.Question{},
	}
	for _, q := range m.Questions {
		if q.Topic == plain.Stages || q.Topic == plain.Steady {
			at := site{q.Def, q.Site}
			r.questions[at] = append(r.questions[at], q)
		}
		if q.Topic == plain.AtOnce && q.Value != 0 {
			r.passesAtOnce[q.Def] = true
		}
	}
	(&scope{restated: r}).Define(function.NewScope(m.Scalars, m.Clock), m.Scalars.Defs)
	for def, original := range r.originals {
		if r.builtins[expr.Key(original)] { // read back, the name would hide the built-in one
			delete(r.originals, def)
		}
	}
	return r
}

func safeName(name string) string {
	safe := message.OneLine(strings.Map(allowed, notInName.Replace(name)))
	if key := expr.Key(safe); key == "" || IsReserved(key) || slices.Contains(keywords, key) {
		return message.OneLine(safe + " value")
	}
	return safe
}

// unused takes a name that no other variable has.
func (r *restated) unused(base string) string {
	name := base
	for r.taken[expr.Key(name)] > 0 {
		r.taken[expr.Key(base)]++
		name = base + " " + strconv.Itoa(r.taken[expr.Key(base)])
	}
	r.taken[expr.Key(name)] = 1
	return name
}

// helper adds a variable that serves the one being restated.
func (s *scope) helper(kind system.Kind, role string, eq *expr.Node) *expr.Node {
	def := &draft.Def{Name: s.unused(s.self.Name + " " + role), Kind: kind, Eq: draft.Equation{Tree: eq}, Hidden: true}
	s.defs = append(s.defs, def)
	return expr.Named(def.Name)
}

// Define adds the variables of the file, or of one call of a macro.
func (s *scope) Define(in function.Scope, defs []*draft.Def) {
	outs, exits := make([]*draft.Def, len(defs)), draft.Exits(defs)
	// The names that need no change go first, so that no other takes one of them.
	for _, changed := range []bool{false, true} {
		for i, def := range defs {
			safe := safeName(def.Name)
			if s.self != nil {
				safe = s.self.Name + " " + safe
			}
			if changed != (safe != def.Name) {
				continue
			}
			out := *def
			out.Name, out.Hidden = s.unused(safe), def.Hidden || s.self != nil
			if outs[i] = &out; !out.Hidden && out.Name != def.Name {
				s.originals[&out] = def.Name
			}
			if exits[def] {
				out.Eq.Tree, out.Graph = expr.Num(0), nil
			} else if s.self == nil {
				s.update(def.Name, &out)
				s.vars[out.Name] = s.model.Named(def.Name)
			}
			in.Names[draft.Key(def.Name)], s.byName[out.Name] = expr.Named(out.Name), &out
		}
	}
	for i, out := range outs {
		inner := &scope{restated: s.restated, in: in, self: out, written: cmp.Or(s.written, defs[i])}
		inner.in.Target = inner
		inner.define(out)
	}
}

// update puts in a number or a graph that has been set since the file was read.
func (r *restated) update(name string, out *draft.Def) {
	m := r.model
	switch input := m.Details[m.Named(name).Slot].Input; {
	case input == system.None:
	case out.Graph != nil && out.Graph.Kind == draft.Forward:
		out.Eq.Tree, out.Graph = expr.Apply(expr.Neg, out.Eq.Tree), mirrored(m.Details[input].Graph)
	case out.Graph != nil:
		out.Graph = m.Details[input].Graph
	default:
		if old, _ := expr.Literal(out.Eq.Tree); old != m.Vars[input].Values[0] {
			out.Eq.Tree = expr.Num(m.Vars[input].Values[0])
		}
	}
}

// mirrored gives the discrete graph that has at -x what a Forward one has at x.
func mirrored(g *draft.Graph) *draft.Graph {
	out := &draft.Graph{Kind: draft.Discrete}
	for i, x := range slices.Backward(g.X) {
		out.X, out.Y = append(out.X, 0-x), append(out.Y, g.Y[i])
	}
	return out
}

// define restates a definition's equations in the order in which package plain
// reads them, which settles the random draws.
func (s *scope) define(def *draft.Def) {
	if def.Conveyor != nil {
		def.Conveyor = new(*def.Conveyor)
	}
	eqs := def.Equations()
	s.hoistsDraws = slices.ContainsFunc(eqs, func(eq *draft.Equation) bool { return eq.Tree.Has(s.mayRepeat) })
	if def.Eq.Tree != nil {
		before := len(s.defs)
		def.Eq.Tree, eqs = s.in.Value(def.Eq.Tree), eqs[1:]
		// An equation that has become just one draw needs no helper for it.
		if last := len(s.defs) - 1; last >= before && def.Eq.Tree.Name == s.defs[last].Name && s.byName[def.Eq.Tree.Name] == nil {
			if f := function.Of(s.defs[last].Eq.Tree); f != nil && f.Draws {
				def.Eq, s.defs = s.defs[last].Eq, s.defs[:last]
			}
		}
	}
	s.defs = append(s.defs, def)
	def.Inflows, def.Outflows = s.flows(def.Inflows, false), s.flows(def.Outflows, true)
	for _, eq := range eqs {
		eq.Tree = s.in.Value(eq.Tree)
	}
	if def.Rate.Tree != nil {
		def.Inflows = append(def.Inflows, s.helper(system.Flow, "net flow", def.Rate.Tree).Name)
		def.Rate = draft.Equation{}
	}
}

// mayRepeat reports whether restating an operation may write an argument twice.
func (s *scope) mayRepeat(n *expr.Node) bool {
	f := function.Of(n)
	return s.in.IsWrittenOut(n) || n.Op == expr.Mod || f != nil && (f.Name == "MOD" || f.Name == "DELAY")
}

// flows gives a stock a flow of its own in place of any other kind of variable,
// or of a flow whose end is taken. A stock that limits its flows keeps them,
// since all who read one must see the limit.
func (s *scope) flows(names []string, out bool) []string {
	var flows []string
	for _, given := range names {
		flow := s.in.Value(expr.Named(given))
		isFree := s.byName[flow.Name] != nil && s.byName[flow.Name].Kind == system.Flow && !s.attached[attachment{flow.Name, out}]
		if flow.Op != expr.Name || !isFree && !s.self.NonNegative && s.self.Conveyor == nil {
			flow = s.helper(system.Flow, map[bool]string{false: "inflow", true: "outflow"}[out], flow)
		}
		flows, s.attached[attachment{flow.Name, out}] = append(flows, flow.Name), true
	}
	return flows
}
