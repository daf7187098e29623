package model

import (
	"maps"

	"github.com/lifesheet/lifesheet/internal/request/library"
)

// Scenario is a run of a plain model with some other numbers.
type Scenario struct {
	Name string
	// Settings are the numbers that it changes, by the model's own names for them.
	Settings map[string]float64
	// Model gives its run, and has no scenarios of its own.
	Model *Model
}

// Scenarios gives those of the model's file and of Options.Scenarios. The model's
// own run is their base, and is not among them.
func (m *Model) Scenarios() []Scenario {
	base := library.Open(m).Plain
	if base == nil {
		return nil
	}
	var all []Scenario
	for _, s := range base.Scenarios {
		c := library.Contents{System: &s.Model.System, Plain: base.Alone(s)}
		all = append(all, Scenario{s.Name, maps.Clone(s.Settings), &Model{library.Hide(c)}})
	}
	return all
}
