// Package loops finds a plain model's feedback loops, and gives each one's share
// of the behavior at every step, by the method Loops That Matter (Schoenberg,
// Davidsen and Eberlein 2020, as corrected in 2023). It knows no file format and
// no spreadsheet.
package loops

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Sign is the set of signs that a link or a loop has in a run.
type Sign uint8

// The signs. A Positive loop reinforces, and a Negative one balances.
const (
	NeverActs Sign = iota
	Positive
	Negative
	Changes
)

func (s Sign) String() string { return [...]string{"never acts", "+", "-", "changes"}[s] }

// Polarity is the word for a loop of this sign.
func (s Sign) Polarity() string {
	return [...]string{"never acts", "reinforcing", "balancing", "changes sign"}[s]
}

// SignOf gives the sign of a score or a share.
func SignOf(score float64) Sign {
	switch {
	case score > 0:
		return Positive
	case score < 0:
		return Negative
	}
	return NeverActs
}

// Result is the feedback in one run. Its shares are those of the steps that start at Times.
type Result struct {
	// Times has the start of every Stride-th step. Stride is 1 unless the run is very large.
	Times  []float64
	Stride int
	// Loops are in the order of their mean shares, so those that never act come last.
	Loops []*Loop
	// Groups has first those in which the most loops act.
	Groups []*Group
	// Links leaves out those from a graphical function, and to an initial value. In
	// a very large model, it also leaves out those from a variable that never changes.
	Links []Link
	// Complete is false if a loop that acts may be missing, so that the shares are
	// of those found. Exhaustive is true if none is missing that could act in any run.
	Complete, Exhaustive bool
	// Terms are the arithmetic of one step. Each reads only those before it.
	Terms []Term

	scorer *scorer
}

// Loop is a closed path through the author's variables.
type Loop struct {
	// Name is R or B, for the sign that has most of its share, or U if it never
	// acts, and then its rank. Key depends only on the path, and not on the run.
	Name, Key string
	Polarity  Sign
	// Variables starts at a stock if there is one. The last acts on the first.
	Variables []string
	// Shares are from -1 to 1, and Mean is the mean of their sizes.
	Shares []float64
	Mean   float64
	Group  *Group
	Term   int // of its share

	place  int // in its group, in the order of the Keys
	limits int // how many of its links are a stock's limit on a flow
}

// Group is the loops among stocks that all reach each other. The sizes of their
// shares add up to 1, or to 0 while none acts.
type Group struct {
	Loops  []*Loop // in the order of Result.Loops
	Phases []Phase
	Term   int // of the sum of the sizes of its loops' scores
	// Unscored says for each of the Times whether an equation fails with only one
	// of its inputs moved. The shares are then 0.
	Unscored []bool
}

// Link is the effect of one of the author's variables on another.
type Link struct {
	From, To string
	Sign     Sign
	// Delayed is true if it acts only through a smooth, a delay or a conveyor.
	Delayed bool
}

// Work estimates how many terms Find would calculate. A caller that must be quick goes
// by this and not by the time, so that every machine gives the same result.
func Work(m *plain.Model) (work int) {
	for _, v := range m.Vars {
		if v.Eq != nil && m.Details[v.Slot].Stage == 0 {
			size := v.Eq.Size() + 10 // each input is scored by a copy of the equation, and a few terms more
			work += size * size * m.Clock.Steps()
		}
	}
	return work
}

// Find runs a model and scores its loops. progress may be nil.
func Find(ctx context.Context, m *plain.Model, progress func(done, total int)) (*Result, error) {
	s, err := newScorer(ctx, m, progress)
	if err != nil {
		return nil, err
	}
	r := &Result{Times: []float64{}, scorer: s}
	groups := s.groups(true)
	var cycles []cycle
	cycles, r.Exhaustive = allCycles(s.links, groups)
	r.Complete = r.Exhaustive
	if !r.Exhaustive {
		if cycles, r.Complete, err = s.search(ctx, groups, progress); err != nil {
			return nil, err
		}
	}
	r.Complete = r.Complete && !s.missesDelayTime
	r.Exhaustive = r.Exhaustive && r.Complete && s.still == nil
	r.addLoops(cycles, s.groups(false))
	if err := r.score(ctx, progress); err != nil {
		return nil, err
	}
	r.rank()
	r.addLinks()
	return r, nil
}

// addLoops makes the terms of the loops' scores and shares. It leaves out a
// cycle through the stocks of two groups, which only a limit on a flow can close.
func (r *Result) addLoops(cycles []cycle, groups []int) {
	s := r.scorer
	members := map[int][]cycle{}
	for _, c := range cycles {
		c = s.fromStock(c)
		id := groups[c[0].from]
		crosses := func(l *link) bool { return s.model.Vars[l.from].Kind == system.Stock && groups[l.from] != id }
		if !slices.ContainsFunc(c, crosses) {
			members[id] = append(members[id], c)
		}
	}
	for id := range groups {
		if members[id] == nil {
			continue
		}
		slices.SortFunc(members[id], func(a, b cycle) int { return strings.Compare(s.key(a), s.key(b)) })
		total, shares := s.addShares(members[id])
		group := &Group{Term: total}
		r.Groups = append(r.Groups, group)
		for i, c := range members[id] {
			l := &Loop{Key: s.key(c), Variables: s.path(c), Shares: []float64{}, Group: group, Term: shares[i], place: i}
			l.limits = len(slices.DeleteFunc(slices.Clone(c), func(l *link) bool { return !l.isLimit }))
			r.Loops = append(r.Loops, l)
		}
	}
	r.Terms = s.terms
}

func (r *Result) score(ctx context.Context, progress func(done, total int)) error {
	s := r.scorer
	r.Stride = s.stride(len(r.Loops))
	for step := 0; step < s.model.Clock.Steps(); step += r.Stride {
		r.Times = append(r.Times, s.model.Clock.Time(step))
	}
	return s.each(ctx, r.Stride, progress, func(_ int, values []float64) {
		s.noteSigns(values)
		for _, g := range r.Groups {
			g.Unscored = append(g.Unscored, math.IsNaN(values[g.Term]))
		}
		for _, l := range r.Loops {
			share := values[l.Term]
			if math.IsNaN(share) {
				share = 0
			}
			l.Shares = append(l.Shares, share)
			l.Polarity |= SignOf(share)
		}
	})
}

// Each runs the model again, and gives the values of the Terms at each of the
// Times. That of a term that fails is NaN.
func (r *Result) Each(ctx context.Context, visit func(step int, values []float64)) error {
	return r.scorer.each(ctx, r.Stride, nil, visit)
}

// rank sorts and names the loops, and finds the phases.
func (r *Result) rank() {
	for _, l := range r.Loops {
		net := 0.0
		for _, share := range l.Shares {
			net += share
			l.Mean += math.Abs(share) / float64(len(l.Shares))
		}
		switch {
		case l.Polarity == NeverActs:
			l.Name = "U"
		case net > 0:
			l.Name = "R"
		default:
			l.Name = "B"
		}
	}
	slices.SortStableFunc(r.Loops, func(a, b *Loop) int {
		return cmp.Or(cmp.Compare(b.Mean, a.Mean), a.limits-b.limits, len(a.Variables)-len(b.Variables))
	})
	counts := map[string]int{}
	for _, l := range r.Loops {
		counts[l.Name]++
		l.Name += strconv.Itoa(counts[l.Name])
		l.Group.Loops = append(l.Group.Loops, l)
	}
	slices.SortStableFunc(r.Groups, func(a, b *Group) int {
		return cmp.Or(len(Acting(b.Loops))-len(Acting(a.Loops)), len(b.Loops)-len(a.Loops))
	})
	for _, g := range r.Groups {
		g.Phases = r.phases(g)
	}
}

// Idle gives the loops that never act, except those of a stock's limit on a flow.
func (r *Result) Idle() []*Loop {
	return slices.DeleteFunc(slices.Clone(r.Loops), func(l *Loop) bool { return l.Polarity != NeverActs || l.limits > 0 })
}

// Acting gives those of some loops, in the order of a Result, that act at some time.
func Acting(loops []*Loop) []*Loop {
	if i := slices.IndexFunc(loops, func(l *Loop) bool { return l.Polarity == NeverActs }); i >= 0 {
		return loops[:i]
	}
	return loops
}

// addLinks gives a flow's link to its stock a sign, even if the flow never changes.
func (r *Result) addLinks() {
	m := r.scorer.model
	for _, l := range r.scorer.links {
		switch {
		case slices.Contains(m.Details[l.to].Inflows, l.from):
			l.sign |= Positive
		case slices.Contains(m.Details[l.to].Outflows, l.from):
			l.sign |= Negative
		}
		r.Links = append(r.Links, Link{From: m.Vars[l.from].Name, To: m.Vars[l.to].Name, Sign: l.sign, Delayed: l.delayed})
	}
}

// Path writes a loop from its first variable back to that.
func (l *Loop) Path() string { return strings.Join(l.Variables, " → ") + " → " + l.Variables[0] }
