package interactive

import (
	"context"
	"slices"

	"github.com/lifesheet/lifesheet/internal/analysis/check"
)

// mostFindings is the length of the page's list.
const mostFindings = 50

// Checks is what the quick checks find in a plain model.
type Checks struct {
	Summary  string    `json:"summary"`
	Findings []Finding `json:"findings"`
	// Others tell what has passed, and what was not checked.
	Others []string `json:"others"`
}

// Finding is a fault, or advice. Its Line is 0 if it is about the whole model.
type Finding struct {
	IsError bool   `json:"isError"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// Check looks for faults in the loaded model, with the present constants.
func (s *Session) Check(ctx context.Context, _ None) (Checks, error) {
	p, isPlain := s.shown.(*plainModel)
	if !isPlain {
		return Checks{}, errNotLoaded
	}
	r, err := check.Model(ctx, p.Model, check.Quick)
	if err != nil {
		return Checks{}, err
	}
	c := Checks{Summary: r.Summary()}
	for _, f := range r.Findings[:min(len(r.Findings), mostFindings)] {
		c.Findings = append(c.Findings, Finding{f.Kind.IsError(), f.Line, f.Message.In(s.host.Terms)})
	}
	for _, f := range slices.Concat(r.Passed, r.Skipped) {
		c.Others = append(c.Others, f.Kind.Title()+": "+f.Message.In(s.host.Terms))
	}
	return c, nil
}
