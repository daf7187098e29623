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

// Of gives the marks of a run, or none unless all its steps were scored. A loop gets a
// marker if it leads at some time, or keeps its sign and has a tenth of the shares.
// The elements of an array share their symbols, and so their first leader's marker.
func Of(r *loops.Result) diagram.Feedback {
	if r.Stride > 1 {
		return diagram.Feedback{}
	}
	f := diagram.Feedback{Run: "the exported run"}
	marked := map[string]bool{}
	for _, g := range r.Groups {
		if slices.ContainsFunc(g.Phases, func(p loops.Phase) bool { return p.Unscored }) {
			return diagram.Feedback{}
		}
		for _, l := range g.Loops {
			leads := slices.ContainsFunc(g.Phases, func(p loops.Phase) bool { return p.Leader == l })
			isLarge := l.Mean >= 0.1 && l.Polarity != loops.Changes && !strings.Contains(l.Key, "[")
			var path []string
			for _, name := range l.Variables {
				symbol, _, _ := strings.Cut(name, "[")
				path = append(path, symbol)
			}
			symbols := strings.Join(slices.Compact(slices.Sorted(slices.Values(path))), " → ")
			if (leads || isLarge) && !marked[symbols] {
				marked[symbols] = true
				f.Loops = append(f.Loops, diagram.Loop{Name: l.Name, Path: slices.Compact(path)})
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
