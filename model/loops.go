package model

import (
	"context"

	"github.com/lifesheet/lifesheet/internal/request/library"
)

// Feedback is a plain model's loops, and their shares in one run. As JSON it is
// what "lifesheet loops --json" prints.
type Feedback struct {
	Format int `json:"format"`
	// Complete is false if loops may be missing, so that the shares are of those found.
	Complete bool `json:"complete"`
	// Times has the start of each step, or of evenly spaced ones in a very large run.
	Times []float64 `json:"times"`
	Loops []Loop    `json:"loops"` // the largest mean share first
	Links []Link    `json:"links"`
	// Story says in sentences which loop leads when.
	Story []string `json:"-"`
}

// Loop is a closed path through a model's variables.
type Loop struct {
	// Name is R or B and a rank, or U and a number for a loop that never acts.
	Name string `json:"name"`
	// Polarity is "reinforcing", "balancing", "changes sign" or "never acts".
	Polarity  string   `json:"polarity"`
	Variables []string `json:"variables"`
	// Shares has one for each of the Times, from -1 to 1. It is above 0 while the loop reinforces.
	Shares []float64 `json:"shares"`
}

// Link is the effect of one variable on another.
type Link struct {
	From string `json:"from"`
	To   string `json:"to"`
	Sign string `json:"sign"` // "+", "-", "changes" or "never acts"
}

// Loops runs a plain model, and scores its feedback loops by the method Loops That Matter.
func (m *Model) Loops(ctx context.Context) (*Feedback, error) {
	r, err := library.Open(m).Loops(ctx, nil)
	if err != nil {
		return nil, library.Terms.Error(err)
	}
	f := &Feedback{Format: 1, Complete: r.Complete, Times: r.Times, Loops: []Loop{}, Links: []Link{}, Story: r.Story()}
	for _, l := range r.Loops {
		f.Loops = append(f.Loops, Loop{l.Name, l.Polarity.Polarity(), l.Variables, l.Shares})
	}
	for _, l := range r.Links {
		f.Links = append(f.Links, Link{l.From, l.To, l.Sign.String()})
	}
	return f, nil
}
