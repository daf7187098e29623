package model

import (
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/pattern"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Builtins lists the names that Options.Model takes in place of a path.
func Builtins() []string { return append(builtin.Names(), builtin.PlainNames()...) }

// Patterns lists the names that Options.Pattern takes in place of a path.
func Patterns() []string {
	var names []string
	for _, p := range pattern.Builtins() {
		names = append(names, p.Name)
	}
	return names
}

// Name gives the model's short name, such as "life".
func (m *Model) Name() string { return library.Open(m).System.Name }

// Title gives the model's name for people to read.
func (m *Model) Title() string { return library.Open(m).System.Title }

// Source gives the text of the model's file. Options.Constants does not change it.
func (m *Model) Source() string { return library.Open(m).System.Source }

// Constant is a number, or a table of numbers, that Options.Constants can set.
type Constant struct {
	Name, About, Units string
	// Value is the one that the run uses. A table has Entries instead.
	Value   float64
	Entries []float64
	// Min and Max are infinite where the model sets no bound.
	Min, Max float64
	// Whole says that only whole numbers are allowed.
	Whole bool
}

// Constants lists the model's constants and tables. A plain model's initial
// values are among them, and so are its graphs, with each point's y.
func (m *Model) Constants() []Constant {
	var all []Constant
	contents := library.Open(m)
	for _, v := range contents.System.Of(system.Constant, system.Table) {
		c := Constant{Name: v.Name, About: v.About, Units: v.Units, Min: v.Min, Max: v.Max, Whole: v.Whole}
		if p := contents.Plain; p != nil && v.Kind == system.Table {
			c.Name, c.Entries = p.Vars[p.Details[v.Slot].Owner].Name, slices.Clone(p.Details[v.Slot].Graph.Y)
		} else if v.Kind == system.Table {
			c.Entries = slices.Clone(v.Values)
		} else {
			c.Value = v.Values[0]
		}
		if !v.Implied || contents.Plain != nil {
			all = append(all, c)
		}
	}
	return all
}
