package draft

import (
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Def defines a variable, or some elements of an array, which may have several
// Defs with its Name. Equations name it by anything that has the same Key, and
// may also name TIME, DT, STARTTIME, STOPTIME, PI and SELF unless a Def hides them.
type Def struct {
	// Name is what users see: "birth rate", "hares.births".
	Name string
	// Kind is Stock, Flow, Auxiliary, Constant, or Table for a Graph that has
	// no equation. Build makes a Constant of an Auxiliary that is only numbers.
	Kind system.Kind
	Line int

	// Eq is the equation, or a stock's initial value.
	Eq Equation
	// Initial, if set, replaces Eq wherever an initial value reads the variable.
	Initial Equation
	// Graph is applied to the value of Eq. Equations may also apply it to
	// another value, as name(x) or LOOKUP(name, x).
	Graph *Graph
	// From names the other file that its numbers come from, if any.
	From string
	// IsData marks a variable whose Graph gets its points from the user's data.
	IsData bool

	// Inflows and Outflows name a stock's flows, the outflows by priority. Any
	// variable can serve as one. Rate, if set, is added to them.
	Inflows, Outflows []string
	Rate              Equation
	// NonNegative makes a flow a uniflow, and a stock limit its flows.
	NonNegative bool
	Conveyor    *Conveyor // of a stock that is one
	Leak        *Leak     // of a flow that is one

	// Summing and Delaying mark Stella's summing and delay converters. Valve
	// marks a variable that Vensim's sketch draws as a flow.
	Summing, Delaying, Valve bool
	// Hidden marks a variable that the author did not make.
	Hidden bool

	Units, About string
	// Range bounds a number that the user may set: a constant, an initial
	// value or a constant flow. Build widens it to hold the file's own value.
	Range *Range
	// OnlySlider says that the Range is no more than a slider's, so a number may be set past it.
	OnlySlider bool
	// Module is the module that the variable is in, such as "hares" or "a.b".
	Module string

	// Dimensions are an array's, where the file declares them.
	Dimensions []string
	// Subscripts has a dimension or an element for each of the array's
	// dimensions. Without it, the equation is for all of Dimensions.
	Subscripts []string
	// Except lists elements to leave out, each item in the form of Subscripts.
	Except [][]string
	// Default makes the equation give way to the array's others.
	Default bool
	// Values, if set, stands for Eq with a number for each element, the last
	// subscript changing fastest.
	Values []float64
	// Array is set once an array is unrolled. It is then the Name, such as
	// "people[north,young]", less the Subscripts.
	Array string
	// Written is set in the copies that Build makes, to the definition that the file has.
	Written *Def
}

// Equation is one equation of a file. Its Tree is nil if there is none.
type Equation struct {
	Tree *expr.Node
	// Text is as the file spells it. If it is empty, Tree is shown.
	Text string
	// Locate, if set, gives the place in the file of a Pos in the Tree. The
	// column is 0 if it is not known.
	Locate func(pos int) (line, column int)
}

// Range is the least and the most that a number may be. An end that is open is
// infinite. Step is that of its slider, or 0.
type Range struct{ Min, Max, Step float64 }

// Conveyor makes a stock a belt that delivers what enters it after a transit
// time, rounded to whole steps. Its exit is the first outflow that has no Leak,
// and that flow's equation is not used. The other outflows are leaks, and each
// one's equation is its fraction.
type Conveyor struct {
	Transit Equation
	// Capacity bounds the contents, and InflowLimit the inflows' rate. The
	// transit time changes only while Sample is true. Each may be left out.
	Capacity, InflowLimit, Sample Equation
	// Exponential makes a fraction the share of the contents that is lost in a
	// unit of time, and not the share of what entered that is lost over the trip.
	Exponential bool
	Discrete    bool
}

// Leak marks an outflow of a conveyor as a leak.
type Leak struct {
	Start, End float64 // the part of the belt that leaks, from 0 at its entry to 1 at its exit
	Whole      bool    // only whole units leave
}

// Equations lists those that the definition has.
func (d *Def) Equations() []*Equation {
	all := []*Equation{&d.Eq, &d.Initial, &d.Rate}
	if c := d.Conveyor; c != nil {
		all = append(all, &c.Transit, &c.Capacity, &c.InflowLimit, &c.Sample)
	}
	return slices.DeleteFunc(all, func(eq *Equation) bool { return eq.Tree == nil })
}

// Map gives a copy of the definition with each tree replaced.
func (d *Def) Map(change func(*expr.Node) *expr.Node) *Def {
	out := new(*d)
	if d.Conveyor != nil {
		out.Conveyor = new(*d.Conveyor)
	}
	for _, eq := range out.Equations() {
		eq.Tree = change(eq.Tree)
	}
	return out
}

// Exits gives the flows among defs that are the exits of conveyors.
func Exits(defs []*Def) map[*Def]bool {
	if !slices.ContainsFunc(defs, func(def *Def) bool { return def.Conveyor != nil }) {
		return nil
	}
	exits, named := map[*Def]bool{}, map[string]*Def{}
	for _, def := range defs {
		named[Key(def.Name)] = def
	}
	for _, def := range defs {
		for _, name := range def.Outflows {
			if flow := named[Key(name)]; flow != nil && def.Conveyor != nil && flow.Leak == nil {
				exits[flow] = true
				break
			}
		}
	}
	return exits
}

// closeUp takes out the spaces around the brackets and commas of a key.
var closeUp = strings.NewReplacer("_[_", "[", "_[", "[", "[_", "[", "_]_", "]", "_]", "]", "]_", "]", "_,_", ",", "_,", ",", ",_", ",")

// Key gives the form in which two names are the same, subscripts included.
func Key(name string) string {
	k := expr.Key(name)
	// Most elements have no space to take out, and a large array has many.
	if i := strings.IndexByte(k, '['); i >= 0 && (strings.Contains(k[max(i-1, 0):], "_") || strings.ContainsAny(k[:i], ",]")) {
		return closeUp.Replace(k)
	}
	return k
}

// ArrayKey is Key, but for an element it gives the key of its array.
func ArrayKey(name string) string {
	name, _, _ = strings.Cut(name, "[")
	return Key(name)
}
