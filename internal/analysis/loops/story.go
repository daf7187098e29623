package loops

import (
	"fmt"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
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

// Leader gives the loop with the largest share at one of the Times, or nil if none acts.
func (g *Group) Leader(i int) (leader *Loop) {
	largest := 0.0
	for _, l := range g.Loops {
		if size := l.Size(i); size > largest {
			leader, largest = l, size
		}
	}
	return leader
}

// Size gives the size of a loop's share at one of the Times, as leaders are chosen by it.
func (l *Loop) Size(i int) float64 { return expr.Compute(expr.Round, math.Abs(l.Shares[i]), Decimals) }

func (r *Result) phases(g *Group) (phases []Phase) {
	clock := r.scorer.model.Clock
	for i, time := range r.Times {
		p := Phase{From: time, Leader: g.Leader(i), Unscored: g.Unscored[i]}
		if p.Leader != nil {
			p.Sign = SignOf(p.Leader.Shares[i])
		}
		last := len(phases) - 1
		if last < 0 || phases[last].Leader != p.Leader || phases[last].Sign != p.Sign || phases[last].Unscored != p.Unscored {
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
	case len(r.Loops) == 0 && r.Exhaustive:
		return "The model has no feedback loop: nothing in it acts back on itself."
	case len(r.Times) == 0:
		return "The run has no steps, so no loop acts."
	case len(acting) == 0 && (!r.Complete || slices.ContainsFunc(r.Groups, (*Group).hasUnscored)):
		return "No feedback loop was found to act in this run."
	case len(acting)+idle == 0 && r.Exhaustive:
		return "The model has no feedback loop, other than limits that keep its stocks from going below 0."
	case len(acting) == 0:
		return "No feedback loop acts in this run: the model is at equilibrium, or each loop has a part that never changes."
	}
	text := message.Count(len(acting), "feedback loop") + verb(len(acting), " act") + " in this run."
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

// Cautions are sentences on what the result leaves out.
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
		story = append(story, r.tell(g)...)
	}
	return story
}

// Name gives the variable at which a group's strongest loop starts.
func (g *Group) Name() string { return g.Loops[0].Variables[0] }

func (r *Result) tell(g *Group) (sentences []string) {
	const mostPhases = 8
	told := map[*Loop]bool{}
	for i, p := range g.Phases {
		if i == mostPhases {
			return append(sentences, "The rest of the run has "+message.Count(len(g.Phases)-i, "more phase")+".")
		}
		sentences = append(sentences, r.Tell(p, told[p.Leader]))
		told[p.Leader] = true
	}
	return sentences
}

// Tell says what leads in a phase. It gives the leader's path, unless that is known already.
func (r *Result) Tell(p Phase, isKnown bool) string {
	clock := r.scorer.model.Clock
	span := fmt.Sprintf("From time %s to %s, ", clock.Brief(p.From), clock.Brief(p.To))
	switch {
	case p.Unscored:
		return span + NoScores
	case p.Leader == nil:
		return span + "no loop acts."
	case isKnown:
		return span + fmt.Sprintf("%s leads again, and is %s.", p.Leader.Name, p.Sign.Polarity())
	}
	return span + fmt.Sprintf("%s leads, and is %s: %s.", p.Leader.Name, p.Sign.Polarity(), p.Leader.Path())
}
