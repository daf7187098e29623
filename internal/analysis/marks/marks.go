// Package marks chooses what a diagram shows of a run's links and loops.
package marks

import (
	"context"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/analysis/loops"
	"github.com/lifesheet/lifesheet/internal/diagram"
	"github.com/lifesheet/lifesheet/internal/plain"
)

// Find gives no marks if the analysis fails, or if it would hold an export up.
func Find(ctx context.Context, m *plain.Model) diagram.Feedback {
	const mostWork = 50_000_000
	if loops.Work(m) > mostWork {
		return diagram.Feedback{}
	}
	r, err := loops.Find(ctx, m, nil)
	if err != nil {
		return diagram.Feedback{}
	}
	return Of(r)
}

// Of gives the marks of a run, or none unless all its steps were scored. A loop
// gets a marker if it keeps its sign, and leads at some time or has a tenth of the shares.
func Of(r *loops.Result) diagram.Feedback {
	if r.Stride > 1 {
		return diagram.Feedback{}
	}
	f := diagram.Feedback{Run: "the exported run"}
	for _, g := range r.Groups {
		if slices.ContainsFunc(g.Phases, func(p loops.Phase) bool { return p.Unscored }) {
			return diagram.Feedback{}
		}
		for _, l := range g.Loops {
			leads := slices.ContainsFunc(g.Phases, func(p loops.Phase) bool { return p.Leader == l })
			isOfElements := strings.Contains(l.Path(), "[") // one symbol stands for them all
			if (leads || l.Mean >= 0.1) && l.Polarity != loops.Changes && !isOfElements {
				f.Loops = append(f.Loops, diagram.Loop{Name: l.Name, Path: l.Variables})
			}
		}
	}
	// A short loop has the least room for its marker, and so chooses first.
	slices.SortStableFunc(f.Loops, func(a, b diagram.Loop) int { return len(a.Path) - len(b.Path) })
	for _, l := range r.Links {
		f.Links = append(f.Links, diagram.Link{
			From: l.From, To: l.To, Delayed: l.Delayed,
			Positive: l.Sign&loops.Positive != 0, Negative: l.Sign&loops.Negative != 0,
		})
	}
	return f
}
