package plain

import (
	"errors"
	"fmt"
	"runtime"
	"testing"

	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Building up to a limit allocates hundreds of MB.
func TestAModelThatWillPassALimitIsRefusedEarly(t *testing.T) {
	arrayOf := func(equation string) *draft.Draft {
		d, eq := &draft.Draft{Clock: fourSteps, Dialect: draft.Lifesheet}, function.Parse(equation)
		for i := range 2000 {
			d.Defs = append(d.Defs, &draft.Def{Name: fmt.Sprintf("x[%d]", i), Array: "x", Kind: system.Auxiliary, Eq: draft.Equation{Tree: eq}})
		}
		return d
	}
	doubling := sketch(t, fourSteps, "aux x = F40(TIME)")
	doubling.Macros = []*draft.Macro{macro("F0(x)", "SMTH1(x, 2)")}
	for n := range 40 {
		doubling.Macros = append(doubling.Macros, macro(fmt.Sprintf("F%d(x)", n+1), fmt.Sprintf("F%d(x) + F%[1]d(x)", n)))
	}
	for what, d := range map[string]*draft.Draft{"variables": arrayOf("SMTHN(TIME, 2, 100)"), "terms": arrayOf("POISSON(TIME)"), "macros": doubling} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Build(d)
		runtime.ReadMemStats(&after)
		if mb := (after.TotalAlloc - before.TotalAlloc) >> 20; !errors.As(err, new(limit.Error)) || mb > 20 {
			t.Errorf("%s: got %v after %d MB", what, err, mb)
		}
	}
}
