package explain

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/analysis/loops"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
)

// mostLoops is the length of a printed list. JSON has them all.
const mostLoops = 20

// Loops writes the story of a run's feedback, and then lists the loops.
func Loops(w io.Writer, m *plain.Model, r *loops.Result) error {
	lines := append([]string{m.Title + ": " + m.Clock.String(), ""}, r.Story()...)
	lines = append(lines, listLoops(loops.Acting(r.Loops), func(l *loops.Loop) string {
		var spans []string
		sameLeader := func(a, b loops.Phase) bool { return a.Leader == b.Leader }
		turns := slices.CompactFunc(slices.Clone(l.Group.Phases), sameLeader)
		turns = append(turns, loops.Phase{From: m.Clock.Time(m.Clock.Steps())})
		for i, p := range turns {
			if p.Leader == l {
				spans = append(spans, m.Clock.Brief(p.From)+" to "+m.Clock.Brief(turns[i+1].From))
			}
		}
		leads := "never leads"
		if spans != nil {
			leads = "leads from " + message.Some(spans, 4)
		}
		return fmt.Sprintf("%s, mean share %.1f%%, %s", l.Polarity.Polarity(), 100*l.Mean, leads)
	})...)
	var idle []string
	for _, l := range r.Idle() {
		idle = append(idle, l.Name+" ("+l.Path()+")")
	}
	if len(idle) > 3 {
		idle = []string{"U1 to " + r.Idle()[len(idle)-1].Name + ", whose paths are in the JSON"}
	}
	if idle != nil {
		lines = append(lines, "", "Never acting: "+strings.Join(idle, ", ")+".")
	}
	return writeLines(w, lines)
}

// LoopsAt ranks the loops in the step that starts nearest a time. The stop time has the last step.
func LoopsAt(w io.Writer, m *plain.Model, r *loops.Result, time float64) error {
	clock := m.Clock
	step, ok := clock.StepAt(time)
	if !ok || len(r.Times) == 0 {
		return fmt.Errorf("there is no step at time %s; the run goes from %s to %s",
			clock.Brief(time), clock.Brief(clock.Start), clock.Brief(clock.Time(clock.Steps())))
	}
	i := min(step/r.Stride, len(r.Times)-1)
	var ranked []*loops.Loop
	for _, g := range r.Groups {
		rest := slices.Clone(g.Loops)
		for l := loops.Leader(rest, i); l != nil; l = loops.Leader(rest, i) {
			ranked = append(ranked, l)
			rest = slices.DeleteFunc(rest, func(other *loops.Loop) bool { return other == l })
		}
	}
	span := loops.Phase{From: r.Times[i], To: r.Times[i] + clock.DT}
	heading := fmt.Sprintf("The loops' shares from time %s to %s:", clock.Brief(span.From), clock.Brief(span.To))
	if ranked == nil {
		span.Unscored = slices.ContainsFunc(r.Groups, func(g *loops.Group) bool { return g.Unscored[i] })
		heading = r.Tell(span, nil)
	}
	lines := append([]string{heading}, r.Cautions()...)
	lines = append(lines, listLoops(ranked, func(l *loops.Loop) string {
		text := fmt.Sprintf("%.1f%%, %s", 100*math.Abs(l.Shares[i]), loops.SignOf(l.Shares[i]).Polarity())
		if l.Group != ranked[0].Group || l.Group != ranked[len(ranked)-1].Group {
			text += ", among the loops around " + l.Group.Name()
		}
		return text
	})...)
	return writeLines(w, lines)
}

func listLoops(all []*loops.Loop, describe func(*loops.Loop) string) (lines []string) {
	for i, l := range all {
		if i == mostLoops {
			return append(lines, "", "JSON has the other "+message.Count(len(all)-i, "loop")+".")
		}
		lines = append(lines, "", fmt.Sprintf("%-4s %s", l.Name, describe(l)), "     "+l.Path())
	}
	return lines
}

func writeLines(w io.Writer, lines []string) error {
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}
