package loops

import (
	"fmt"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// Phase is a span of time in which one loop of a group leads, with one sign.
type Phase struct {
	From, To float64
	// Leader is nil while no loop acts, and while the loops are Unscored because
	// an equation fails with only one of its inputs moved.
	Leader   *Loop
	Sign     Sign
	Unscored bool
}

// NoScores ends the sentence on a Phase that is Unscored.
const NoScores = "the loops cannot be scored: an equation fails when one input moves alone."

// Leader gives the loop of a group with the largest share at one of the Times, or nil if none acts.
func Leader(loops []*Loop, i int) *Loop {
	claims := Claims(loops, i)
	if len(loops) == 0 || slices.Max(claims) == 0 {
		return nil
	}
	return loops[slices.Index(claims, slices.Max(claims))]
}

// Claims gives the Precedence of each loop whose share ties with the largest, and 0 for the others.
func Claims(loops []*Loop, i int) []float64 {
	largest, claims := 0.0, make([]float64, len(loops))
	for _, l := range loops {
		largest = max(largest, math.Abs(l.Shares[i]))
	}
	for k, l := range loops {
		if share := l.Shares[i]; share != 0 && math.Abs(share) >= largest-Tie {
			claims[k] = float64(l.Precedence(SignOf(share)))
		}
	}
	return claims
}

// Precedence settles a tie, whatever the run: a balancing loop's is above a reinforcing one's, and then the Keys decide.
func (l *Loop) Precedence(sign Sign) int { return int(sign)*len(l.Group.Loops) - l.place }

// phases takes a single step in which no loop acts, between two with one leader, as part of the phase before it.
func (r *Result) phases(g *Group) (phases []Phase) {
	clock := r.scorer.model.Clock
	for i, time := range r.Times {
		p := Phase{From: time, Leader: Leader(g.Loops, i), Unscored: g.Unscored[i]}
		if p.Leader != nil {
			p.Sign = SignOf(p.Leader.Shares[i])
		}
		last := len(phases) - 1
		isNew := last < 0 || phases[last].Leader != p.Leader || phases[last].Sign != p.Sign || phases[last].Unscored != p.Unscored
		isIdle := p.Leader == nil && !p.Unscored
		isPause := isIdle && i > 0 && i+1 < len(r.Times) && phases[last].Leader != nil && phases[last].Leader == Leader(g.Loops, i+1)
		if isNew && !isPause {
			phases = append(phases, p)
		}
		phases[len(phases)-1].To = clock.Time(min((i+1)*r.Stride, clock.Steps()))
	}
	return phases
}

// Summary says in a sentence or two what loops there are.
func (r *Result) Summary() string {
	acting := Acting(r.Loops)
	idle := len(r.Idle())
	switch {
	case len(acting)+idle == 0 && r.Exhaustive && !slices.ContainsFunc(r.Groups, (*Group).hasUnscored):
		return "The model has no feedback loop: nothing in it acts back on itself."
	case len(r.Times) == 0:
		return "The run has no steps, so no loop acts."
	case len(acting) == 0 && (!r.Complete || slices.ContainsFunc(r.Groups, (*Group).hasUnscored)):
		return "No feedback loop was found to act in this run."
	case len(acting) == 0:
		return "No feedback loop acts in this run: no loop changes any stock's net flow."
	}
	text := message.Count(len(acting), "feedback loop") + verb(len(acting), " act") + " in this run."
	if !r.Complete {
		text = "At least " + text
	}
	if idle > 0 {
		text += " " + message.Number(idle) + " more" + verb(idle, " never act") + "."
	}
	return text
}

func (g *Group) hasUnscored() bool { return slices.Contains(g.Unscored, true) }

func verb(count int, plural string) string {
	if count == 1 {
		return plural + "s"
	}
	return plural
}

// Cautions are sentences on what the result leaves out, or how it may be misread.
func (r *Result) Cautions() (sentences []string) {
	switch {
	case r.scorer.missesDelayTime:
		sentences = []string{"The list may not be complete: it has no loop that acts by changing the length of a fixed delay."}
	case !r.Complete:
		sentences = []string{"The list is not complete: there are too many loops, so the shares are among the strongest found."}
	}
	if r.Stride > 1 {
		sentences = append(sentences, fmt.Sprintf("The run is large, so one step in %s is scored.", message.Number(r.Stride)))
	}
	if len(r.Loops) > 0 && slices.ContainsFunc(r.scorer.model.Draft.Views, func(v draft.View) bool { return v.Markers != nil }) {
		sentences = append(sentences, "The author's numbers for the loops may differ from these.")
	}
	return sentences
}

// Story tells which loop leads when, a sentence at a time. It is kept short, and says what it skips.
func (r *Result) Story() []string {
	const mostGroups = 4
	story := append([]string{r.Summary()}, r.Cautions()...)
	isSilent := func(g *Group) bool { return len(Acting(g.Loops)) == 0 && !g.hasUnscored() }
	groups := slices.DeleteFunc(slices.Clone(r.Groups), isSilent)
	if len(groups) > 1 {
		story = append(story, fmt.Sprintf("They form %s groups with no feedback between them, and each has its own leader.",
			message.Number(len(groups))))
	}
	for i, g := range groups {
		if i == mostGroups {
			return append(story, "That leaves "+message.Count(len(groups)-i, "more group")+".")
		}
		if len(groups) > 1 {
			story = append(story, "Around "+g.Name()+":")
		}
		story = slices.Concat(story, r.tell(g), r.outweighed(g))
	}
	return story
}

// Name gives the variable at which a group's strongest loop starts.
func (g *Group) Name() string { return g.Loops[0].Variables[0] }

func (r *Result) tell(g *Group) (sentences []string) {
	const mostPhases = 8
	for i, p := range g.Phases {
		if i == mostPhases {
			return append(sentences, "The rest of the run has "+message.Count(len(g.Phases)-i, "more phase")+".")
		}
		sentences = append(sentences, r.Tell(p, g.Phases[:i]))
	}
	return sentences
}

// outweighed tells of the first time, if any, at which the loops of one sign have over half and the leader has the other.
func (r *Result) outweighed(g *Group) []string {
	for i, time := range r.Times {
		net := 0.0
		for _, l := range g.Loops {
			net += l.Shares[i]
		}
		if leader := Leader(g.Loops, i); math.Abs(net) > 2*Tie && net*leader.Shares[i] < 0 {
			return []string{fmt.Sprintf("At time %s, the %s loops together pass half, while %s still leads.",
				r.scorer.model.Clock.Brief(time), SignOf(net).Polarity(), leader.Name)}
		}
	}
	return nil
}

// Tell says what leads in a phase. It gives the leader's path, unless it led in a phase told before.
func (r *Result) Tell(p Phase, before []Phase) string {
	clock := r.scorer.model.Clock
	span := fmt.Sprintf("From time %s to %s, ", clock.Brief(p.From), clock.Brief(p.To))
	switch {
	case p.Unscored:
		return span + NoScores
	case p.Leader == nil:
		return span + "no loop acts."
	case len(before) > 0 && before[len(before)-1].Leader == p.Leader:
		return span + fmt.Sprintf("%s turns %s, and still leads.", p.Leader.Name, p.Sign.Polarity())
	case slices.ContainsFunc(before, func(other Phase) bool { return other.Leader == p.Leader }):
		return span + fmt.Sprintf("%s leads again, and is %s.", p.Leader.Name, p.Sign.Polarity())
	}
	return span + fmt.Sprintf("%s leads, and is %s: %s.", p.Leader.Name, p.Sign.Polarity(), p.Leader.Path())
}
