package units

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Units multiply, so each demand that two be the same is a linear equation in
// their powers. The solver takes the demands in turn, and settles an unknown with
// each. One that has no unknown left, and does not hold, is a conflict.
type solver struct {
	*model
	// doubted has the keys of the variables whose own units are set aside, and clock for the unit of time.
	doubted map[string]bool

	time      unit
	of        map[string]unit     // by the key of a variable
	settled   map[string]unit     // by unknown
	behind    map[string][]string // by the key of a variable with no declared units, those that it gets them from
	unknowns  int
	conflicts []conflict
	// def is the one whose demands are being made, and read has the keys that they have named.
	def  *draft.Def
	read []string
}

const clock = "?clock"

// conflict is a demand that does not hold.
type conflict struct {
	def      *draft.Def
	message  string
	suspects []string // keys
	// pair names the two units, if the sides differ only in having one for the other.
	pair string
}

func (m *model) solve(doubted map[string]bool) *solver {
	s := &solver{model: m, doubted: doubted, of: map[string]unit{}, settled: map[string]unit{}, behind: map[string][]string{}}
	var ok bool
	if s.time, ok = m.parse(m.Clock.Units); !ok || doubted[clock] || strings.EqualFold(m.Clock.Units, "time") { // Stella's default
		s.time = s.unknown()
	}
	s.settled[m.key("time")] = s.time // as in people/time
	for _, key := range m.order {
		if s.of[key], ok = m.declared[key]; !ok || doubted[key] {
			s.of[key] = s.unknown()
		}
	}
	for _, key := range m.order {
		s.variable(key)
	}
	// Stocks come last, so that a flow has the units of its equation by then.
	for _, def := range m.Defs {
		if def.Kind == system.Stock && !m.isMixed[draft.Key(def.Name)] {
			s.def, s.read = def, []string{draft.Key(def.Name)}
			s.stock(def)
		}
	}
	return s
}

// unknown gives a unit that can become whatever its place needs.
func (s *solver) unknown() unit {
	s.unknowns++
	return base(fmt.Sprintf("?%08d", s.unknowns))
}

func (s *solver) resolve(u unit) unit {
	resolved := unit{declared: u.declared}
	for key, power := range u.powers {
		part := base(key)
		if settled, ok := s.settled[key]; ok {
			part = s.resolve(settled)
			s.settled[key] = part
		}
		resolved = resolved.times(part, power)
	}
	return resolved
}

// demand makes two units the same. If they cannot be, it records a conflict in the words of
// describe, unless nothing that the author has declared is behind it.
func (s *solver) demand(have, want unit, describe func(have, want unit) string) bool {
	have, want = s.resolve(have), s.resolve(want)
	ratio := have.times(want, -1)
	if keys := slices.DeleteFunc(ratio.keys(), func(key string) bool { return !isUnknown(key) }); len(keys) > 0 {
		newest := keys[len(keys)-1] // which keeps the chains in settled short
		power := ratio.powers[newest]
		delete(ratio.powers, newest)
		s.settled[newest] = ratio.to(-1 / power)
		return true
	}
	holds := len(ratio.powers) == 0 || !ratio.declared || !have.isKnown()
	if !holds {
		s.conflicts = append(s.conflicts, conflict{s.def, describe(have, want), append(slices.Clone(s.read), clock), s.pair(ratio)})
	}
	return holds
}

// variable makes the demands of a variable's equations, unless it is a stock.
func (s *solver) variable(key string) {
	const mostBehind = 20
	_, isDeclared := s.declared[key]
	for _, def := range s.named[key] {
		s.def, s.read = def, []string{key}
		target := s.of[key]
		if def.Graph != nil || def.Leak != nil || s.isMixed[key] || s.doubted[key] && !isDeclared {
			target = s.unknown()
		}
		if def.Kind != system.Stock && !s.exits[def] {
			s.equation(def.Eq.Tree, target, "equation")
			s.equation(def.Initial.Tree, target, "initial value")
		}
	}
	if !isDeclared {
		s.behind[key] = s.read[:min(len(s.read), mostBehind)]
	}
}

func (s *solver) equation(eq *expr.Node, want unit, what string) {
	if eq == nil {
		return
	}
	s.demand(s.value(eq), want, func(have, want unit) string {
		return fmt.Sprintf("the %s of %s gives %s, and should give %s%s", what, s.def.Name, s.spell(have), s.spell(want), s.hint(eq, have, want))
	})
}

func (s *solver) stock(def *draft.Def) {
	own := s.of[draft.Key(def.Name)]
	rate := own.times(s.time, -1)
	s.equation(def.Eq.Tree, own, "initial value")
	s.equation(def.Rate.Tree, rate, "rate of change")
	if c := def.Conveyor; c != nil {
		s.equation(c.Transit.Tree, s.time, "transit time")
		s.equation(c.Capacity.Tree, own, "capacity")
		s.equation(c.InflowLimit.Tree, rate, "inflow limit")
	}
	for _, name := range slices.Concat(def.Inflows, def.Outflows) {
		key := draft.ArrayKey(name)
		if s.named[key] == nil || s.isMixed[key] {
			continue
		}
		flow := s.named[key][0]
		s.def, s.read = flow, append([]string{key, draft.Key(def.Name)}, s.behind[key]...)
		s.demand(s.of[key], rate, func(have, want unit) string {
			return fmt.Sprintf("%s %s, but %s needs %s%s", flow.Name, s.describe(have), def.Name, s.spell(want), s.hint(flow.Eq.Tree, have, want))
		})
	}
}

// value gives the units of a part of an equation. A number takes whatever its place needs.
func (s *solver) value(n *expr.Node) unit {
	f, key := function.Of(n), draft.Key(n.Name)
	op := n.Op
	if f != nil && f.Op != 0 {
		op = f.Op
	}
	switch {
	case f == nil && s.named[key] != nil:
		return s.reference(n, key)
	case op == expr.Name && slices.Contains([]string{"TIME", "DT", "STARTTIME", "STOPTIME"}, key):
		return s.time
	case op == expr.Name && key == "SELF":
		return s.of[draft.Key(s.def.Name)]
	case op == expr.Name:
		f = function.Find(s.Dialect, key)
	case op == expr.Pow && len(n.Args) == 2:
		return s.power(n.Args[0], n.Args[1])
	case f != nil && f.Name == function.Lookup && len(n.Args) == 2:
		s.value(n.Args[1])
		return s.value(n.Args[0])
	case op == expr.Min || op == expr.Max:
		return s.apply(n, strings.Repeat("u, ", len(n.Args))+"u -> u")
	}
	if f != nil && f.Op == 0 {
		return s.apply(n, f.Units)
	}
	return s.apply(n, operations[op])
}

func (s *solver) reference(n *expr.Node, key string) unit {
	s.read = append(append(s.read, key), s.behind[key]...)
	if n.Op == expr.Call { // of a graphical function, which takes any units
		s.apply(n, "")
	}
	if _, isDeclared := s.declared[key]; s.isMixed[key] || n.Op == expr.Index && !isDeclared && s.isNumbers(key) {
		return s.unknown() // a list of numbers may hold several kinds
	}
	return s.of[key]
}

func (s *solver) isNumbers(key string) bool {
	return !slices.ContainsFunc(s.named[key], func(def *draft.Def) bool {
		return def.Eq.Tree != nil && def.Eq.Tree.Has(func(n *expr.Node) bool { return n.Name != "" })
	})
}

func (s *solver) power(x, exponent *expr.Node) unit {
	u := s.value(x)
	if power, isNumber := expr.Literal(exponent); isNumber && power*power < 1e4 {
		return u.to(power)
	}
	s.demand(s.value(exponent), unit{}, func(have, _ unit) string {
		return fmt.Sprintf("the exponent %s is in %s, but must have no units", brief(exponent), s.spell(have))
	})
	return s.unknown()
}

// operations has their rules, in the form of function.Function.Units.
var operations = map[expr.Op]string{
	expr.Add: "u, u -> u", expr.Sub: "u, u -> u", expr.Mod: "u, u -> u", expr.If: "1, u, u -> u",
	expr.Mul: "u, v -> u*v", expr.Div: "u, v -> u/v", expr.Sqrt: "u*u -> u",
	expr.Neg: "u -> u", expr.Abs: "u -> u", expr.Int: "u -> u", expr.Round: "u -> u",
	expr.Eq: "u, u -> v", expr.Ne: "u, u -> v", expr.Lt: "u, u -> v", expr.Le: "u, u -> v", expr.Gt: "u, u -> v", expr.Ge: "u, u -> v",
	expr.Exp: "1 -> 1", expr.Ln: "1 -> 1", expr.Log10: "1 -> 1", expr.Sin: "1 -> 1", expr.Cos: "1 -> 1", expr.Tan: "1 -> 1",
	expr.Asin: "1 -> 1", expr.Acos: "1 -> 1", expr.Atan: "1 -> 1",
}

// apply holds the arguments of an operation or a call to a rule, and gives its result.
// That is unknown after a conflict, so that the mistake is not found again further out.
func (s *solver) apply(n *expr.Node, rule string) unit {
	takes, gives, _ := strings.Cut(rule, "->")
	params := strings.Fields(strings.ReplaceAll(takes, ",", " "))
	symbols := map[rune]unit{'t': s.time, 'u': s.unknown(), 'v': s.unknown()}
	read := func(text string) (u unit) {
		power := 1.0
		for _, r := range text {
			if r == '/' {
				power = -1
			}
			u = u.times(symbols[r], power)
		}
		return u
	}
	holds := rule != ""
	for i, arg := range n.Args {
		have := s.value(arg)
		if i >= len(params) || !holds {
			continue
		}
		holds = s.demand(have, read(params[i]), func(have, want unit) string {
			if first := slices.Index(params, "u"); params[i] == "u" && first < i {
				return s.describeUnlike(n, n.Args[first], arg, want, have)
			}
			return fmt.Sprintf("%s %s, but %s takes a value there that %s%s",
				brief(arg), s.describe(have), operationName(n), s.describe(want), s.hint(arg, have, want))
		})
	}
	if !holds {
		return s.unknown()
	}
	return read(gives)
}
