// Package draft is a plain model as its author wrote it: each equation's own
// tree, text and place, with the arrays, units and diagram. The readers fill it
// in, and plain.Build makes it run. It knows no file format, and calculates nothing.
package draft

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
)

// Draft is a model as its file has it, but for its modules, which are
// flattened into names such as hares.births.
type Draft struct {
	File               string // what errors call it
	Name, Title, About string
	Source             string // the file's text
	Dialect            Dialect
	// Legacy asks for the meanings that were in force when workbooks had format 2,
	// of which some were wrong. It serves only to recognize their formulas.
	Legacy bool
	// ByName asks for formulas that call the variables by their names. Unsplit asks for
	// long ones to be left whole, as in workbooks before format 5.
	ByName, Unsplit bool

	Clock Clock
	// Timing has the equations of the start, the stop, DT and the time between
	// saved rows. Where there is none, Clock has the number.
	Timing [4]*Def
	Seed   int // of the random draws

	Dimensions []Dimension
	Defs       []*Def
	// Macros are the file's own functions, which hide those of its dialect. Of
	// two with one name the first counts.
	Macros []*Macro
	Units  []Unit

	Outside Outside
	// Opened has the paths of the files that Outside was read from.
	Opened []string
	// Links name the files from which Stella would import values. They are never opened.
	Links []string

	Scenarios []Scenario
	Controls  []Control
	Charts    []Chart
	Views     []View // the main one first
	Notes     []message.Text
}

// BareName gives a file's name without its ending, or its folder on any system.
func BareName(file string) string {
	name := path.Base(strings.ReplaceAll(file, `\`, "/"))
	return strings.TrimSuffix(name, path.Ext(name))
}

// FileName gives File without its folder, or a name for a model that came from no file.
func (d *Draft) FileName() string {
	switch {
	case filepath.Ext(d.File) != "":
		return filepath.Base(d.File)
	case d.Dialect == Lifesheet:
		return d.Name + ".toml"
	case d.Dialect == Vensim:
		return d.Name + ".mdl"
	}
	return d.Name + ".xmile"
}

// Dialect says whose functions a file's equations call.
type Dialect uint8

// The dialects. An XMILE file may also have one or both of the last two.
const (
	Lifesheet Dialect = 1 << iota
	Vensim
	XMILE
	FromStella
	FromVensim
)

// Unit is a unit that the file declares.
type Unit struct {
	Name     string
	Synonyms []string
	Equation string // in other units, as in "people/year"; often empty
}

// Control is a slider or the like, or a value that the file has saved for one.
type Control struct {
	// Target names a variable, an element, or an array, for which a subscript may be *.
	Target string
	Line   int
	// Range is set for a slider. Otherwise Value, Graph or both replace the
	// target's own.
	Range  *Range
	Value  *float64
	Graph  *Graph
	ByHand bool // the value was not imported
}

// Scenario is a run with some other numbers.
type Scenario struct {
	Name     string
	Settings []Setting
	// File is the one that states it, if any does.
	File string
}

// Setting gives a number to an input, to a point of a graph or to DT.
type Setting struct {
	Name  string
	Value float64
	Line  int
}

// Macro is a function that is written out at each call.
type Macro struct {
	Name   string
	Params []string
	// Defaults are for the last Params, and may read the ones before.
	Defaults []*expr.Node
	// Eq is the result. It and the Defs can name the Params, the Defs and the
	// built-in names. Each call gets hidden copies of the Defs.
	Eq   *expr.Node
	Defs []*Def
}

// Dimension is a list of elements. One whose elements all belong to another
// can stand for a part of that one, so a subrange or an alias needs nothing
// but its elements.
type Dimension struct {
	Name     string
	Line     int
	Elements []string
	Size     int // of a dimension with no Elements, which are then 1, 2, 3...
	Maps     []Mapping
	// Subrange says that an element's number is its place in the largest
	// dimension that holds this one, as in Vensim, and not its place in this one.
	Subrange bool
}

// Mapping lets a dimension be a subscript in an equation for another.
type Mapping struct {
	To string
	// Order has an element or a subrange of To for each element of the mapped
	// dimension. Without it, the elements pair off in order.
	Order []string
}

// Error is a mistake at a place in a model's file. Line and Column are 0 where
// they are not known.
type Error struct {
	File         string
	Line, Column int
	Err          error
}

func (e *Error) Error() string {
	switch {
	case e.Line == 0:
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	case e.Column == 0:
		return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
	}
	return fmt.Sprintf("%s:%d:%d: %v", e.File, e.Line, e.Column, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }
