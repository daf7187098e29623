package loops

import (
	"cmp"
	"context"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/system"
)

// scorer has the links of a model, and the terms that score them. It reads the
// scalar core, in which a smooth, a delay or a limit on a flow is an equation like
// any other. Maps and slices of variables are by slot.
type scorer struct {
	model *plain.Model
	links []*link // between the author's variables
	terms []Term
	work  int // the size of all the terms

	moves   map[int]bool // whether it can change in a run
	still   []bool       // whether it does not in this run; nil unless the model is too large to score whole
	changes map[int]*expr.Node
	into    map[int][]*link
	// delayed has the calls of plain.Earlier, each with its place after the variables in a frame.
	delayed map[*expr.Node]int
	// missesDelayTime is true if a loop may pass through the length of a fixed delay, which has no score.
	missesDelayTime bool
}

// link joins two slots.
type link struct {
	from, to int
	score    *expr.Node
	delayed  bool
	isLimit  bool // whether it is there only because a non-negative stock limits a flow
	sign     Sign
}

var errTooLarge = limit.Errorf("the model is too large to find its loops; the limits are %s variables that change, "+
	"and %s terms when each equation is written once for each of its inputs",
	message.Number(limit.LoopVariables), message.Number(limit.LoopTerms))

func newScorer(ctx context.Context, m *plain.Model, progress func(done, total int)) (*scorer, error) {
	s := &scorer{model: m, changes: map[int]*expr.Node{}, into: map[int][]*link{}, delayed: map[*expr.Node]int{}}
	if !s.survey() {
		if err := s.findStill(ctx, progress); err != nil {
			return nil, err
		}
		if !s.survey() {
			return nil, errTooLarge
		}
	}
	for _, v := range m.Variables() {
		s.links = append(s.links, s.linksInto(v)...)
		if len(s.terms) > limit.LoopTerms/10 { // many inputs have passed along a chain of hidden variables
			return nil, errTooLarge
		}
	}
	return s, nil
}

// equation gives what a variable's inputs act on after the start, or nil.
func (s *scorer) equation(v *system.Var) *expr.Node {
	if v.Kind == system.Stock {
		return s.model.Details[v.Slot].Rate
	}
	return cmp.Or(s.model.Details[v.Slot].Mixed, v.Eq)
}

// survey finds what can change, and reports whether scoring it is within the limits.
func (s *scorer) survey() bool {
	m, terms := s.model, 0
	movers := []int{plain.Step}
	readers := map[int][]int{}
	following := m.FollowingStocks()
	followsStock := func(n *expr.Node) bool { return n.Op == expr.Name && following[n.Slot] }
	for _, v := range m.Vars {
		eq := s.equation(v)
		if eq == nil || m.Details[v.Slot].Stage > 0 {
			continue
		}
		if v.Kind == system.Stock {
			movers = append(movers, v.Slot)
		}
		read := s.inputs(eq)
		terms += len(read) * eq.Size()
		for _, input := range read {
			readers[sourceOf(input)] = append(readers[sourceOf(input)], v.Slot)
			if !isEarlier(input) {
				continue
			}
			movers = append(movers, v.Slot)
			s.missesDelayTime = s.missesDelayTime || input.Args[1].Has(followsStock)
			if _, seen := s.delayed[input]; !seen {
				s.delayed[input] = len(m.Vars) + len(s.delayed)
			}
		}
	}
	s.moves = system.Reach(movers, func(slot int) []int { return readers[slot] })
	return terms <= limit.LoopTerms && len(s.moves) <= limit.LoopVariables
}

// findStill runs the model, to see which variables keep their first values.
func (s *scorer) findStill(ctx context.Context, progress func(done, total int)) error {
	var first []float64
	s.still = slices.Repeat([]bool{true}, len(s.model.Vars))
	return s.model.Each(ctx, func(run *plain.Run) error {
		s.report(run, progress)
		if first == nil {
			first = slices.Clone(run.Values)
		}
		for slot, x := range run.Values {
			s.still[slot] = s.still[slot] && x == first[slot]
		}
		return nil
	})
}

// linksInto gives a link from each of the author's variables that acts on v,
// directly or through hidden ones. Of several such paths, the strongest counts.
func (s *scorer) linksInto(v *system.Var) []*link {
	if known, seen := s.into[v.Slot]; seen {
		return known
	}
	s.into[v.Slot] = nil // which leaves out a loop among hidden variables
	read := s.inputs(s.equation(v))
	if len(read) == 0 {
		return nil
	}
	var found []*link
	bySource := map[int]*link{}
	e := s.effectOn(v)
	for _, input := range read {
		for _, path := range s.pathsThrough(input, e) {
			l := bySource[path.from]
			if l == nil {
				path.to = v.Slot
				bySource[path.from] = path
				found = append(found, path)
				continue
			}
			l.score = s.add(s.model.Vars[l.from].Name+" → "+v.Name+", strongest path", stronger(l.score, path.score))
			l.delayed = l.delayed && path.delayed
			l.isLimit = l.isLimit && path.isLimit
		}
	}
	s.into[v.Slot] = found
	return found
}

// pathsThrough gives the ways in which the author's variables act through one input.
func (s *scorer) pathsThrough(input *expr.Node, e effect) (paths []*link) {
	source := s.model.Vars[sourceOf(input)]
	if !source.Implied {
		delayed := isEarlier(input) || e.Mixed != nil && source.Kind == system.Stock
		isSource := func(n *expr.Node) bool { return n.Op == expr.Name && n.Slot == source.Slot }
		isLimit := e.Mixed == nil && e.Unlimited != nil && !e.Unlimited.Has(isSource)
		return []*link{{from: source.Slot, score: s.scoreOf(input, e), delayed: delayed, isLimit: isLimit}}
	}
	before := s.linksInto(source)
	if before == nil {
		return nil
	}
	last := s.scoreOf(input, e)
	for _, l := range before {
		score := s.add(s.model.Vars[l.from].Name+" → "+source.Name+" → "+e.name, times(l.score, last))
		delayed := l.delayed || isEarlier(input) || source.Kind == system.Stock
		paths = append(paths, &link{from: l.from, score: score, delayed: delayed})
	}
	return paths
}

func (s *scorer) noteSigns(values []float64) {
	for _, l := range s.links {
		l.sign |= SignOf(values[l.score.Slot])
	}
}
