package function

import (
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// When is the set of ways in which a value acts on an equation that names it. It
// is empty if the value is never used.
type When uint8

// The ways.
const (
	Now     When = 1 << iota // in the same step
	Later                    // through a smooth, a delay or a macro's stock
	AtStart                  // through an initial value
)

// Through gives how a value acts, if it acts as inner on a part that acts as w.
func (w When) Through(inner When) When {
	if w == 0 || inner == 0 {
		return 0
	}
	if w == AtStart || inner == AtStart {
		return AtStart
	}
	return w&inner&Now | (w|inner)&(Later|AtStart)
}

// Reads calls visit with each name in a resolved tree that acts as w, and with
// how the name does. The name of a graph that is called counts too.
func (s Scope) Reads(n *expr.Node, w When, visit func(name *expr.Node, w When)) {
	if n == nil {
		return
	}
	var acts []When
	macro := s.file.macros[draft.Key(n.Name)]
	switch f := Of(n); {
	case f != nil && f.acts != nil:
		acts = f.acts
	case f != nil && f.is != "":
		acts = s.actsOfParams(f.Meaning())
	case f == nil && n.Op == expr.Call && macro != nil:
		acts = s.actsOfParams(macro)
	case f == nil && n.Op == expr.Call, n.Op == expr.Name:
		visit(n, w)
	}
	for i, arg := range n.Args {
		if i < len(acts) {
			s.Reads(arg, w.Through(acts[i]), visit)
		} else {
			s.Reads(arg, w, visit)
		}
	}
}

func (s Scope) actsOfParams(m *draft.Macro) []When {
	if acts, known := s.file.acts[m]; known {
		return acts
	}
	s.file.acts[m] = nil // for a macro that calls itself
	found := map[string]When{}
	var visit func(name *expr.Node, w When)
	visit = func(name *expr.Node, w When) {
		key := draft.Key(name.Name)
		isNew := w&^found[key] != 0
		found[key] |= w
		i := slices.IndexFunc(m.Defs, func(def *draft.Def) bool { return draft.Key(def.Name) == key })
		if !isNew || i < 0 {
			return
		}
		def := m.Defs[i]
		for _, flow := range slices.Concat(def.Inflows, def.Outflows) {
			visit(expr.Named(flow), w.Through(Later))
		}
		for _, eq := range def.Equations() {
			switch {
			case eq == &def.Initial, eq == &def.Eq && def.Kind == system.Stock:
				s.Reads(eq.Tree, w.Through(AtStart), visit)
			case eq == &def.Eq:
				s.Reads(eq.Tree, w, visit)
			default:
				s.Reads(eq.Tree, w.Through(Later), visit)
			}
		}
	}
	s.Reads(m.Eq, Now, visit)
	acts := make([]When, len(m.Params))
	for i, param := range m.Params {
		acts[i] = found[draft.Key(param)]
	}
	s.file.acts[m] = acts
	return acts
}
