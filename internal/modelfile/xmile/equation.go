package xmile

import (
	"errors"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
)

func (e *element) lineAt(offset int) int {
	return e.line + strings.Count(e.text[:min(max(offset, 0), len(e.text))], "\n")
}

// equation reads the equation in an element, which may be nil or empty, and gives
// its names their modules' paths.
func (m *module) equation(owner string, e *element) draft.Equation {
	if e == nil || m.err != nil {
		return draft.Equation{}
	}
	tree, err := parse(e.text, m.followsStella())
	if mistake, ok := errors.AsType[*expr.Error](err); ok {
		m.fail(e.lineAt(mistake.Pos), "%s: %w", owner, err)
	} else if len(e.children) > 0 {
		m.fail(e.line, "%s: its equation has <%s> in it; write < as &lt;", owner, e.children[0].tag)
	}
	if tree == nil {
		return draft.Equation{}
	}
	(&binder{m, owner, e}).bind(tree)
	return draft.Equation{Tree: tree, Text: e.text, Locate: func(pos int) (int, int) { return e.lineAt(pos), 0 }}
}

// binder finds what the names of one equation mean in its module.
type binder struct {
	*module
	owner string
	eqn   *element
}

func (b *binder) bind(n *expr.Node) {
	if b.spend(b.eqn.line, 1); b.err != nil {
		return
	}
	firstOption := len(n.Args)
	switch n.Op {
	case expr.Name, expr.Index:
		n.Name = b.reference(n)
	case expr.Call:
		if f := b.bindCall(n); f != nil && f.Draws {
			firstOption = f.Params()
		}
	}
	for i, arg := range n.Args {
		isSubscript := n.Op == expr.Index && b.isSubscript(arg)
		if isLeftOut := i >= firstOption && function.IsLeftOut(arg); !isSubscript && !isLeftOut {
			b.bind(arg)
		}
	}
}

func (v *variable) hasGraph() bool {
	return v.tag == "gf" || v.child("gf") != nil || len(v.parts) > 0 && v.parts[0].child("gf") != nil
}

// isSubscript reports whether n names an element or a dimension, or a range of
// them, which there hides any variable of that name.
func (b *binder) isSubscript(n *expr.Node) bool {
	if n.Op == expr.Call && n.Name == ":" {
		return b.isSubscript(n.Args[0]) && b.isSubscript(n.Args[1])
	}
	return n.Op == expr.Name && (n.Name == "*" || b.subscriptNames[expr.Key(n.Name)])
}

func (b *binder) reference(n *expr.Node) string {
	if v := b.find(n.Name); v != nil {
		return v.target().name
	}
	switch key := expr.Key(n.Name); {
	case key == "NAN":
		b.refuse(b.eqn.lineAt(n.Pos), b.owner, "an equation with NAN, since a spreadsheet has no such number")
	case strings.HasSuffix(key, "'"):
		b.refuse(b.eqn.lineAt(n.Pos), b.owner, "a transposed array")
	case strings.HasPrefix(key, "@"):
		b.refuse(b.eqn.lineAt(n.Pos), b.owner, "a subscript with @")
	case key == "INF":
		b.note(key, "%s uses INF, which lifesheet takes as 1E300, since a spreadsheet has no infinity", b.owner)
	case b.path != "" && b.modules[0].variables[key] != nil && !b.subscriptNames[key]:
		// Once the modules are flattened, the name would mean the main model's variable.
		b.fail(b.eqn.lineAt(n.Pos), "%s: unknown name %q; a module reads the main model's variables through its inputs", b.owner, n.Name)
	}
	return n.Name
}

// bindCall gives the function that is called, or nil for anything else.
func (b *binder) bindCall(n *expr.Node) *function.Function {
	if v := b.find(n.Name); v != nil && len(n.Args) == 1 && v.target().hasGraph() {
		n.Name = v.target().name
		return nil
	}
	key := expr.Key(n.Name)
	if space, rest, ok := strings.Cut(key, "."); ok && slices.Contains([]string{"STD", "ISEE", "USER"}, space) {
		key, n.Name = rest, rest
	}
	f := function.Find(b.Dialect, key)
	switch {
	case b.macroNames[key]:
		return nil
	case len(n.Args) == 0 && slices.Contains(builtinNames, key):
		n.Op = expr.Name
	case f == nil:
	case f.Op == expr.If && len(n.Args) == 3:
		n.Op, n.Name = expr.If, ""
	case f.Draws && !b.isFrom(vendor):
		b.note("random", "the random draws are lifesheet's own, settled by SEED, so they differ from those of the program that wrote the model")
	}
	return f
}

var builtinNames = strings.Fields("TIME DT STARTTIME STOPTIME PI SELF")
