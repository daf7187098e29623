// Package function holds the functions of plain models, in one table for all
// dialects, and writes their calls out. Resolve ties a draft's calls to the
// table, and a Scope expands them, and the file's macros, for a Target. It knows
// no file format, and runs nothing.
package function

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Function is one row of the table.
type Function struct {
	// in has the dialects whose files may call it. A helper has none.
	in draft.Dialect
	// call is its signature. A parameter with = may be left out.
	call string
	// is gives its meaning, in our own language. A call there means the first row
	// of that name, in whatever dialect. A row with no meaning, no Op and no
	// Reduces is a primitive, which each Target applies itself.
	is string
	// Units is its rule for units: those of its first arguments, and then that of its result. t is
	// the unit of time, and u and v are any. A row with an Op has the operation's rule, and any other with none is not checked.
	Units string
	// locals are variables that is can name. Each call gets its own.
	locals []local
	// Op is the operation that it spells, if it is not 0.
	Op expr.Op
	// Reduces names the function of whole arrays that it is.
	Reduces string
	// restate replaces a call before arrays are unrolled. rewrite replaces one
	// as it is written out, unless it gives nil.
	restate, rewrite func(args []*expr.Node) (*expr.Node, error)
	// shaped stands for is and locals where they depend on the last argument, a number.
	shaped func(count int) (is string, locals []local)
	// graph is how it reads the graphical function that is its first argument.
	graph draft.GraphKind

	// inXMILE is its meaning in Stella's terms, where Stella lacks it and is cannot serve.
	inXMILE string
	// ours is what to write in its place in a model file of our own.
	ours string
	// Elsewhere says that its first argument stands for a graph, or for a value
	// at another time.
	Elsewhere bool
	// Draws marks a random function.
	Draws bool

	// Name is the key of its name.
	Name           string
	slot           int
	isLegacy       bool
	macro, asXMILE func() *draft.Macro
}

// local is an auxiliary, or a stock if it has a rate.
type local struct{ name, eq, rate string }

var (
	rows   []*Function // by slot, from 1
	byName = map[string][]*Function{}
)

func init() {
	rows = slices.Concat([]*Function{nil}, common, primitives, stellas, vensims, legacy)
	for slot, f := range rows[1:] {
		f.Name, _, _ = strings.Cut(f.call, "(")
		f.slot = slot + 1
		f.macro = sync.OnceValue(func() *draft.Macro { return define(f.call, f.is, f.locals) })
		f.asXMILE = sync.OnceValue(func() *draft.Macro { return define(f.call, f.inXMILE, nil) })
		f.isLegacy = slices.Contains(legacy, f)
		byName[f.Name] = append(byName[f.Name], f)
	}
}

// Find gives the function that a name means in a dialect, or nil.
func Find(dialect draft.Dialect, name string) *Function {
	return findIn(&draft.Draft{Dialect: dialect}, name)
}

func findIn(d *draft.Draft, name string) *Function {
	for _, f := range slices.Backward(byName[expr.Key(name)]) {
		if f.in&d.Dialect != 0 && (d.Legacy || !f.isLegacy) {
			return f
		}
	}
	return nil
}

// Names lists the functions of a dialect.
func Names(dialect draft.Dialect) []string {
	names := slices.Sorted(maps.Keys(byName))
	return slices.DeleteFunc(names, func(name string) bool { return Find(dialect, name) == nil })
}

// Ours says what our own files have in place of another program's function, or gives "".
func Ours(name string) string {
	if named := byName[expr.Key(name)]; named != nil {
		return named[0].ours
	}
	return ""
}

// Of gives the function that a call is tied to, or nil for any other tree. Only
// Resolve and Call tie calls, which is why no file can reach a helper.
func Of(n *expr.Node) *Function {
	if n == nil || n.Op != expr.Call {
		return nil
	}
	return rows[n.Slot]
}

// Call makes a call of the first row that has a name.
func Call(name string, args ...*expr.Node) *expr.Node {
	return &expr.Node{Op: expr.Call, Name: name, Slot: byName[name][0].slot, Args: args}
}

// Parse reads an equation that is written in the program, and may call any row.
// It panics at a mistake.
func Parse(text string) *expr.Node {
	tree := mustParse(text)
	for n := range tree.All() {
		if n.Op == expr.Call {
			n.Slot = byName[n.Name][0].slot
		}
	}
	return tree
}

func mustParse(text string) *expr.Node {
	n, err := expr.Parse(text)
	if err != nil {
		panic(fmt.Sprintf("%s: %v", text, err))
	}
	return n
}

func define(signature, meaning string, locals []local) *draft.Macro {
	call := mustParse(signature)
	m := &draft.Macro{Name: call.Name}
	for _, param := range call.Args {
		if param.Op == expr.Eq {
			m.Defaults = append(m.Defaults, param.Args[1])
			param = param.Args[0]
		}
		m.Params = append(m.Params, param.Name)
	}
	if meaning != "" {
		m.Eq = Parse(meaning)
	}
	for _, l := range locals {
		def := &draft.Def{Name: l.name, Kind: system.Auxiliary, Eq: draft.Equation{Tree: Parse(l.eq)}}
		if l.rate != "" {
			def.Kind, def.Rate.Tree = system.Stock, Parse(l.rate)
		}
		m.Defs = append(m.Defs, def)
	}
	return m
}

// Params counts the function's parameters.
func (f *Function) Params() int { return len(f.macro().Params) }

// Meaning gives what the function is written out as, or nil if it has no such meaning.
func (f *Function) Meaning() *draft.Macro {
	if f.is == "" {
		return nil
	}
	return f.macro()
}

// MeaningInXMILE is Meaning, but gives nil for a function that Stella has too.
func (f *Function) MeaningInXMILE() *draft.Macro {
	switch {
	case f.inXMILE != "":
		return f.asXMILE()
	case f.in&draft.XMILE != 0:
		return nil
	}
	return f.Meaning()
}

// Operation gives the function's Op, applied to the arguments of a call at pos.
func (f *Function) Operation(pos int, args []*expr.Node) (*expr.Node, error) {
	if f.Op != expr.If && f.Op != expr.Pow {
		return f.Op.Of(pos, args)
	}
	return &expr.Node{Op: f.Op, Pos: pos, Args: args}, checkCount(strings.ReplaceAll(f.Name, "_", " "), f.macro(), len(args))
}

// CheckCount refuses a call that has too few or too many arguments.
func (f *Function) CheckCount(call *expr.Node) error {
	return checkCount(strings.ToUpper(call.Name), f.macro(), len(call.Args))
}

func checkCount(name string, m *draft.Macro, count int) error {
	least, most := len(m.Params)-len(m.Defaults), len(m.Params)
	if least <= count && count <= most {
		return nil
	}
	takes := message.Count(most, "value")
	if least < most {
		takes = strconv.Itoa(least) + " to " + takes
	}
	return fmt.Errorf("%s takes %s, not %d", name, takes, count)
}
