package units

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Mistake is a place where units do not fit.
type Mistake struct {
	// Def is nil for the unit of time.
	Def     *draft.Def
	Message string
}

// Result is what Check has found.
type Result struct {
	Mistakes []Mistake
	// Of all the Variables, so many have Declared units, and so many more have units that are WorkedOut.
	Variables, Declared, WorkedOut int
	// Unreadable names those whose units are taken as missing, since they are no product of powers.
	Unreadable []string
}

// model is a draft whose calls are tied to their functions. Its maps are by the key of a variable.
type model struct {
	*draft.Draft
	*names
	named    map[string][]*draft.Def
	declared map[string]unit
	isMixed  map[string]bool // an array whose elements declare different units
	exits    map[*draft.Def]bool
	// order has each key once, an equation's inputs before it.
	order []string
}

// Check reads the equations as they are written, with their arrays rolled up.
func Check(built *plain.Model) (Result, error) {
	d, err := function.Resolve(built.Draft)
	if err != nil {
		return Result{}, err
	}
	m := &model{
		Draft: d, names: newNames(d), exits: draft.Exits(d.Defs),
		named: map[string][]*draft.Def{}, declared: map[string]unit{}, isMixed: map[string]bool{},
	}
	var r Result
	for _, def := range d.Defs {
		key := draft.Key(def.Name)
		m.named[key] = append(m.named[key], def)
		u, ok := m.parse(def.Units)
		if old, isDeclared := m.declared[key]; ok {
			u.declared = true
			m.declared[key], m.isMixed[key] = u, m.isMixed[key] || isDeclared && !old.equals(u)
		} else if def.Units != "" && len(m.named[key]) == 1 {
			r.Unreadable = append(r.Unreadable, def.Name)
		}
	}
	r.Variables, r.Declared = len(m.named), len(m.declared)
	if r.Declared == 0 {
		return r, nil
	}
	place := map[string]int{}
	for i, slot := range built.StepOrder {
		if def := built.Details[slot].Def; def != nil && def.Written != nil {
			place[draft.Key(def.Written.Name)] = 1 + i
		}
	}
	m.order = slices.SortedFunc(maps.Keys(m.named), func(a, b string) int { return cmp.Or(place[a]-place[b], cmp.Compare(a, b)) })
	s := m.blame(&r)
	r.Mistakes = append(r.Mistakes, s.distinct()...)
	for key, u := range s.of {
		if _, isDeclared := m.declared[key]; !isDeclared && s.resolve(u).isKnown() {
			r.WorkedOut++
		}
	}
	return r, nil
}

// blame finds the mistakes that show in several places. If setting one variable's units aside
// ends several conflicts, they are one mistake. It gives the solver that has only the others.
func (m *model) blame(r *Result) *solver {
	const mostDefsSolved = 20_000
	s, tries := m.solve(map[string]bool{}), mostDefsSolved/len(m.Defs)
	for {
		var best *solver
		culprit, fewest := "", len(s.conflicts)-1
		for _, key := range s.suspects() {
			if tries--; tries < 0 {
				break
			}
			doubted := maps.Clone(s.doubted)
			doubted[key] = true
			if without := m.solve(doubted); len(without.conflicts) < fewest {
				best, culprit, fewest = without, key, len(without.conflicts)
			}
		}
		if best == nil {
			return s
		}
		r.Mistakes = append(r.Mistakes, s.describeCulprit(culprit, best))
		s = best
	}
}

// distinct gives a mistake for each variable that has a conflict, but only one for each pair of units that are mixed up.
func (s *solver) distinct() (mistakes []Mistake) {
	mixers := map[string][]string{} // by pair
	for _, c := range s.conflicts {
		if c.pair != "" && !slices.Contains(mixers[c.pair], c.def.Name) {
			mixers[c.pair] = append(mixers[c.pair], c.def.Name)
		}
	}
	told := map[string]bool{}
	for _, c := range s.conflicts {
		names := mixers[c.pair]
		if told[c.def.Name] || names != nil && names[0] != c.def.Name {
			continue
		}
		told[c.def.Name] = true
		if len(names) > 1 {
			c.message += " (they are mixed in " + message.Some(names[1:], 3) + " too)"
		}
		mistakes = append(mistakes, Mistake{c.def, c.message})
	}
	return mistakes
}

// suspects lists the keys that are in several conflicts, those in the most first.
func (s *solver) suspects() []string {
	counts := map[string]int{}
	for _, c := range s.conflicts {
		for _, key := range slices.Compact(slices.Sorted(slices.Values(c.suspects))) {
			counts[key]++
		}
	}
	maps.DeleteFunc(counts, func(key string, count int) bool { return count < 2 || s.doubted[key] })
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], s.trust(a)-s.trust(b), cmp.Compare(a, b))
	})
}

// trust decides between suspects that explain as much. An equation is likelier to be wrong than a declaration.
func (m *model) trust(key string) int {
	switch _, isDeclared := m.declared[key]; {
	case key == clock:
		return 2
	case isDeclared:
		return 1
	}
	return 0
}

// describeCulprit takes the solver in which its units are set aside.
func (s *solver) describeCulprit(key string, without *solver) Mistake {
	have, want, def := s.time, without.time, (*draft.Def)(nil)
	if key != clock {
		have, want, def = s.resolve(s.of[key]), without.of[key], s.named[key][0]
	}
	want = without.resolve(want)
	needs := "other units"
	if want.isKnown() {
		needs = s.spell(want)
	}
	_, isDeclared := s.declared[key]
	switch {
	case def == nil:
		return Mistake{nil, fmt.Sprintf("time is in %s, but the flows need %s; change the unit of time", s.spell(have), needs)}
	case !have.isKnown():
		return Mistake{def, fmt.Sprintf("the equations that use %s do not agree on its units; declare them", def.Name)}
	case isDeclared:
		return Mistake{def, fmt.Sprintf("%s is declared in %s, but the rest of the model needs %s; change its units",
			def.Name, s.spell(have), needs)}
	}
	return Mistake{def, fmt.Sprintf("%s %s, but the rest of the model needs %s%s",
		def.Name, s.describe(have), needs, s.hint(def.Eq.Tree, have, want))}
}

func (s *solver) describeUnlike(n, first, second *expr.Node, a, b unit) string {
	verb := "cannot be alternatives in " + operationName(n)
	switch {
	case n.Op == expr.Add:
		verb = "cannot be added"
	case n.Op == expr.Sub:
		verb = "cannot be subtracted"
	case n.Op.IsComparison():
		verb = "cannot be compared"
	case n.Op == expr.Call && function.Of(n).Op == 0:
		verb = "do not go together in " + operationName(n)
	}
	return fmt.Sprintf("%s %s and %s %s, so they %s%s", brief(first), s.describe(a), brief(second), s.describe(b), verb,
		cmp.Or(s.swap(second, b, a), s.swap(first, a, b), s.hint(nil, a, b)))
}

// hint says how an equation that has some units might get those that are wanted.
func (s *solver) hint(eq *expr.Node, have, want unit) string {
	ratio, time := want.times(have, -1), s.resolve(s.time)
	switch swap := s.swap(eq, have, want); {
	case swap != "":
		return swap
	case ratio.equals(time.to(-1)) && eq != nil:
		return "; is a division by a time missing?"
	case s.pair(ratio) != "":
		return fmt.Sprintf("; %s are different units, so use one of them throughout, or convert with a constant", s.pair(ratio))
	}
	return "; check the equation, and the units of all that it names"
}

// pair names the units of a ratio such as days/month or cars/truck, and gives "" for any other.
func (n *names) pair(ratio unit) string {
	keys := ratio.keys()
	if len(keys) != 2 || !ratio.isKnown() || ratio.powers[keys[0]] != -ratio.powers[keys[1]] {
		return ""
	}
	if isTime := n.singular[keys[0]] != ""; isTime != (n.singular[keys[1]] != "") {
		return ""
	}
	return n.spelling[keys[0]] + " and " + n.spelling[keys[1]]
}

// swap looks for a * that should be a /, or the reverse. It takes a stock only if nothing else would do.
func (s *solver) swap(eq *expr.Node, have, want unit) (advice string) {
	if eq == nil {
		return ""
	}
	for n := range eq.All() {
		if n.Op != expr.Mul && n.Op != expr.Div {
			continue
		}
		for i, arg := range slices.Backward(n.Args) {
			verb, power := "divide", -2.0
			if n.Op == expr.Div && i == 1 {
				verb, power = "multiply", 2
			}
			key := draft.Key(arg.Name)
			if s.named[key] == nil || !have.times(s.resolve(s.of[key]), power).equals(want) {
				continue
			}
			advice = fmt.Sprintf("; did you mean to %s by %s?", verb, s.named[key][0].Name)
			if s.named[key][0].Kind != system.Stock {
				return advice
			}
		}
	}
	return advice
}

func operationName(n *expr.Node) string {
	return cmp.Or(strings.ToUpper(strings.ReplaceAll(n.Name, "_", " ")), n.Op.String())
}

// brief writes a part of an equation, and cuts a long one short.
func brief(n *expr.Node) string {
	lines := message.Wrap(n.String(), 60)
	if len(lines) > 1 {
		return lines[0] + " …"
	}
	return n.String()
}
