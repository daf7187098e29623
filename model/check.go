package model

import (
	"context"

	"github.com/lifesheet/lifesheet/internal/request/library"
)

// Finding is a fault in a model, or advice on it.
type Finding struct {
	// Kind is "units", "unstable" or "fails", whose Level is "error", or else "dt",
	// "rounding", "extreme", "graph-range", "sign" or "unused", whose Level is "advice".
	Kind  string `json:"kind"`
	Level string `json:"level"`
	// Variable is empty, and Line is 0, for the model as a whole.
	Variable string `json:"variable"`
	Line     int    `json:"line"`
	Message  string `json:"message"`
}

// Check looks for faults in a plain model's units, DT and equations, and gives the errors
// first. It runs the model many times. A board model has no findings.
func (m *Model) Check(ctx context.Context) ([]Finding, error) {
	r, err := library.Open(m).Check(ctx)
	if err != nil {
		return nil, library.Terms.Error(err)
	}
	var findings []Finding
	for _, f := range r.Findings {
		findings = append(findings, Finding{string(f.Kind), f.Kind.Level(), f.Variable, f.Line, f.Message.In(library.Terms)})
	}
	return findings, nil
}
