package function

import (
	"fmt"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// legacy has the meanings that the table has since corrected. Workbooks of format
// 2 hold formulas made from them, so a Legacy draft calls these rows first.
var legacy = []*Function{
	{in: every, call: "STEP(height, start)", is: "IF HELD(TIME) + DT / 2 > start THEN height ELSE 0"},
	{in: stella, call: "DELAY(input, duration, initial = input)", Elsewhere: true, is: "DELAY(input, duration, initial)"},
	{in: stella, call: "MOD(a, b)", Op: expr.Mod},
	{in: stella, call: "ROUND(x)", is: "ROUND(x)"},
	{in: stella, call: "RUNCOUNT()", is: "1"},
	{in: vensim, call: "MODULO(a, b)", is: "IF a < 0 THEN -MOD(-a, ABS(b)) ELSE MOD(a, ABS(b))"},
	{in: vensim, call: "RAMP(slope, start, end)", is: "RAMP(slope, start, end)"},
	{in: vensim, call: "SMOOTH_N(input, duration, initial, order)", is: "SMTHN(input, duration, STAGES(order, duration), initial)"},
	{in: vensim, call: "DELAY_N(input, duration, initial, order)", is: legacyDelay},
	{in: draft.FromVensim, call: "DELAYN(input, duration, order, initial = input)", is: legacyDelay},
	{call: "LEGACY_LAGGING_DELAY(input, duration, initial, order)", shaped: legacyLaggingDelay},
}

const legacyDelay = `IF STEADY(duration) THEN DELAYN(input, duration, STAGES(order, duration), initial)
	ELSE LEGACY_LAGGING_DELAY(input, duration, initial, STAGES(order + 0, duration))`

// legacyLaggingDelay has a change of the delay time reach each stage a step after the one before.
func legacyLaggingDelay(order int) (is string, locals []local) {
	inflow := "input"
	for i := 1; i <= order; i++ {
		stage, out, time := fmt.Sprint("stage_", i), fmt.Sprint("out_", i), "duration"
		if i > 1 || order == 1 {
			time = fmt.Sprintf("EARLIER(duration, %d, INIT(duration))", max(1, i-1))
		}
		locals = append(locals,
			local{name: stage, eq: "initial * duration / order", rate: inflow + " - " + out},
			local{name: out, eq: stage + " * order / " + time})
		inflow = out
	}
	return inflow, locals
}
