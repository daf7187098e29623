package boardbook

import (
	"slices"

	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// input writes cells to type in, with their name, validation and check.
func (s *setupSheet) input(name string, v *system.Var, cells xlsx.Region) {
	s.Put(cells)
	s.Name(name, cells.Range)
	s.right = max(s.right, cells.Last().Col)
	what := v.Name
	switch {
	case v.Kind == system.Table:
		what = "Each entry of " + v.Name
	case v.Kind == system.Stock && len(s.Starts()) > 1:
		what = "Each starting cell of " + v.Name
	case v.Kind == system.Stock:
		what = "Each cell of the starting board"
	}
	message, blank := what+" must be "+v.Allowed()+".", v.Kind == system.Stock && v.Allows(0)
	s.Validate(cells.Range, parts.Validation(v, cells.At, blank, message))
	// An initial equation may itself give values that could not be typed.
	if !slices.ContainsFunc(cells.Numbers, func(x float64) bool { return !v.Allows(x) }) {
		s.checks = append(s.checks, parts.Check{Wrong: parts.WrongEntries(v, name, len(cells.Numbers), blank), Message: message})
	}
}

// status writes the checks in hidden columns, and their verdict at the top.
func (s *setupSheet) status() xlsx.Ref {
	for _, c := range s.checks {
		s.right = max(s.right, columnsFor(c.Message, s.square)-4)
	}
	return parts.Status(s.Sheet, s.right+2, s.checks, parts.Text{})
}
