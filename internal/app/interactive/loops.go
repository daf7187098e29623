package interactive

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/analysis/loops"
	"github.com/lifesheet/lifesheet/internal/analysis/marks"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
)

const (
	// quickLoops is the most loops.Work that is done at each move of a slider.
	quickLoops = 10_000_000
	mostLoops  = 12
)

// Feedback is the loops at one time.
type Feedback struct {
	// Slow says that the loops have not been looked for, since that takes a while. FindLoops does it.
	Slow     bool   `json:"slow"`
	Sentence string `json:"sentence"`
	Remarks  string `json:"remarks"`
	Loops    []Loop `json:"loops"`
}

// Loop is one that acts in the run.
type Loop struct {
	// Key stays the same while constants are moved, and the Name may not.
	Key   string `json:"key"`
	Name  string `json:"name"`
	Share string `json:"share"`
	About string `json:"about"`
}

// FindLoops scores the loops of the loaded model, however long that takes.
func (s *Session) FindLoops(ctx context.Context, _ None) (None, error) {
	p, isPlain := s.shown.(*plainModel)
	if !isPlain {
		return None{}, errNotLoaded
	}
	return None{}, p.findLoops(ctx, func(done, total int) { s.host.Progress("steps", done, total) })
}

func (p *plainModel) findLoops(ctx context.Context, progress func(done, total int)) (err error) {
	if p.loops, err = loops.Find(ctx, p.Model, progress); err != nil {
		return err
	}
	f := marks.Of(p.loops)
	f.Run = "this run"
	p.diagram = p.first.diagram.Marked(f)
	return nil
}

// feedbackAt gives nil if the run fails. It also gives the path of the loop that has a key.
func (p *plainModel) feedbackAt(step int, key string) (f *Feedback, lit []string) {
	r := p.loops
	if r == nil && p.loopsAreSlow {
		return &Feedback{Slow: true}, nil
	} else if r == nil {
		return nil, nil
	}
	f = &Feedback{Sentence: r.Summary(), Remarks: strings.Join(r.Cautions(), " ")}
	acting := loops.Acting(r.Loops)
	if len(acting) == 0 {
		return f, nil
	}
	now, group := min(step/r.Stride, len(r.Times)-1), r.Groups[0]
	leader := loops.Leader(group.Loops, now)
	var listed []*loops.Loop
	for _, g := range r.Groups {
		listed = append(listed, loops.Acting(g.Loops)...)
	}
	for i, l := range listed {
		if l.Key == key {
			lit, group = l.Variables, l.Group
		}
		if i < mostLoops || l.Key == key || l == leader {
			about := fmt.Sprintf("%s, %s: %s", l.Name, l.Polarity.Polarity(), l.Path())
			f.Loops = append(f.Loops, Loop{l.Key, l.Name, fmt.Sprintf("%.0f%%", 100*math.Abs(l.Shares[now])), about})
		}
	}
	phase := slices.IndexFunc(group.Phases, func(p loops.Phase) bool { return r.Times[now] < p.To })
	f.Sentence = r.Tell(group.Phases[phase], nil)
	if len(loops.Acting(group.Loops)) < len(acting) {
		f.Remarks += fmt.Sprintf(" That is of the loops around %s; the others have leaders of their own.", group.Name())
	}
	if len(f.Loops) < len(acting) {
		f.Remarks += " " + r.Summary()
	}
	return f, lit
}

// sharesChart draws the strongest loops of the first group, if several act. Each keeps its color while constants are moved.
func (p *plainModel) sharesChart(time Axis) []Chart {
	if p.loops == nil || len(p.loops.Groups) == 0 {
		return nil
	}
	acting := loops.Acting(p.loops.Groups[0].Loops)
	if len(acting) < 2 {
		return nil
	}
	acting = slices.Clone(acting[:min(len(acting), chart.MaxSeries)])
	slices.SortFunc(acting, func(a, b *loops.Loop) int { return strings.Compare(a.Key, b.Key) })
	c := Chart{Title: "Each loop's share", X: time, Y: valueAxis("reinforcing above 0", chart.Extent{Low: -1, High: 1})}
	for i, l := range acting {
		line := Line{Name: l.Name, Color: palette.Loops[i]}
		for n := 0; n < len(l.Shares); n += stride(len(l.Shares)) {
			line.Points = append(line.Points, p.loops.Times[n], l.Shares[n])
		}
		c.Lines = append(c.Lines, line)
	}
	return []Chart{c}
}
