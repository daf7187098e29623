// Package system holds a model's stocks, flows and constants, with their
// equations and the order in which to calculate them. It knows no board, no
// clock and no file format.
package system

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
)

// System is the part of a model that every kind of model has.
type System struct {
	Name, Title, About string
	Source             string // the text of the model's file
	// Vars holds every variable at its slot, which is how trees refer to it.
	Vars []*Var
	// StartOrder and StepOrder list slots, each after those that it reads.
	// The first makes the start, and the second the auxiliaries and flows of a step.
	StartOrder, StepOrder []int
}

// Of lists the variables of some kinds, in the order of their slots, which
// within a kind is that of the file.
func (s *System) Of(kinds ...Kind) []*Var {
	return slices.DeleteFunc(slices.Clone(s.Vars), func(v *Var) bool { return !slices.Contains(kinds, v.Kind) })
}

// Find gives the variable of these kinds with this name, or nil.
func (s *System) Find(name string, kinds ...Kind) *Var {
	for _, v := range s.Of(kinds...) {
		if expr.Key(v.ID) == expr.Key(name) {
			return v
		}
	}
	return nil
}

// Names lists the names that the file gives to variables of some kinds.
func (s *System) Names(kinds ...Kind) []string {
	var names []string
	for _, v := range s.Of(kinds...) {
		if !v.Implied {
			names = append(names, v.Name)
		}
	}
	return names
}

// Needs gives the set of slots that some variables read within one
// generation, directly or through auxiliaries and flows, and their own.
func (s *System) Needs(vars ...*Var) map[int]bool {
	var slots []int
	for _, v := range vars {
		slots = append(slots, v.Slot)
	}
	return Reach(slots, func(slot int) []int {
		if v := s.Vars[slot]; v.Eq != nil && v.Kind != Stock {
			return Reads(v.Eq)
		}
		return nil
	})
}

// Add gives a variable the next slot, and an ID and a label if it has none.
func (s *System) Add(v *Var) *Var {
	v.Slot = len(s.Vars)
	if v.ID == "" {
		v.ID = v.Name
	}
	if strings.Contains(v.ID, "#") { // spelled out as expr.Key does it
		words := strings.FieldsFunc(strings.ReplaceAll(v.ID, "#", "_NUMBER_"), func(r rune) bool { return r == '_' })
		v.ID = strings.Join(words, "_")
	}
	if v.Label == "" {
		v.Label = v.Name
	}
	s.Vars = append(s.Vars, v)
	return v
}

// UnusedID gives base, with a number after it if a variable has that ID already.
func (s *System) UnusedID(base string) string {
	id := base
	for n := 2; slices.ContainsFunc(s.Vars, func(v *Var) bool { return expr.Key(v.ID) == expr.Key(id) }); n++ {
		id = base + "_" + strconv.Itoa(n)
	}
	return id
}
