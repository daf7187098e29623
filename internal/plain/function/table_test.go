package function

import (
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

func TestEveryRowIsSound(t *testing.T) {
	for _, f := range rows[1:] {
		for _, m := range []*draft.Macro{f.Meaning(), f.MeaningInXMILE()} {
			if m == nil {
				continue
			}
			known := slices.Concat(m.Params, strings.Fields("TIME DT STARTTIME STOPTIME PI"))
			for _, def := range m.Defs {
				known = append(known, def.Name)
			}
			for n := range m.Eq.All() {
				if n.Op == expr.Name && !slices.Contains(known, n.Name) {
					t.Errorf("%s names %s", f.call, n.Name)
				}
				if called := Of(n); called != nil && called.CheckCount(n) != nil {
					t.Errorf("%s: %v", f.call, called.CheckCount(n))
				}
			}
		}
	}
}

func TestNoFileCanCallAHelper(t *testing.T) {
	helpers := 0
	for name, named := range byName {
		if slices.ContainsFunc(named, func(f *Function) bool { return f.in != 0 }) {
			continue
		}
		helpers++
		call := &expr.Node{Op: expr.Call, Name: name}
		d, err := Resolve(&draft.Draft{Dialect: ^draft.Dialect(0), Defs: []*draft.Def{{Name: "x", Eq: draft.Equation{Tree: call}}}})
		if err != nil || Of(d.Defs[0].Eq.Tree) != nil {
			t.Errorf("a file can call %s (%v)", name, err)
		}
	}
	if helpers < 20 {
		t.Errorf("only %d helpers were tried", helpers)
	}
}
