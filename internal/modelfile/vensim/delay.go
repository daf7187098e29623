package vensim

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/system"
)

// SettleDelays gives Vensim's meaning to the calls of DELAY_N(input, duration,
// initial, order) in a model that was converted from Vensim to another format.
func SettleDelays(d *plain.Draft) error {
	at := slices.IndexFunc(functions(), func(m *plain.Macro) bool { return m.Name == "DELAY_N" })
	d.Macros = append(d.Macros, functions()[at])
	return (&reader{draft: d}).settleDelays()
}

// settleDelays rewrites the calls whose structure depends on their delay time
// and their order.
func (r *reader) settleDelays() error {
	var calls []*expr.Node
	var probes []probe // for each call, its time and its order
	constants := map[string]bool{}
	for _, def := range r.draft.Defs {
		constants[def.Name] = def.Kind == system.Auxiliary && def.Eq != nil && def.Eq.Op == expr.Number && def.Graph == nil && def.Initial == nil
		for n := range nodesOf(def) {
			order := expr.Num(1)
			switch {
			case n.Op != expr.Call:
				continue
			case n.Name == "DELAY_N", n.Name == "SMOOTH_N":
				order = n.Args[3]
			case n.Name != "DELAY_INFORMATION" && n.Name != "DELAY_MATERIAL":
				continue
			}
			calls, probes = append(calls, n), append(probes, probe{def: def, eq: n.Args[1]}, probe{def: def, eq: order})
		}
	}
	if calls == nil {
		return nil
	}
	if err := r.measure(probes, r.draft.Clock); err != nil {
		return err
	}
	made, noted := map[int]*plain.Macro{}, map[string]bool{}
	for i, n := range calls {
		time, order, function := probes[2*i], probes[2*i+1], strings.ReplaceAll(n.Name, "_", " ")
		def := time.def
		if !strings.HasSuffix(n.Name, "_N") {
			if !time.steady {
				return at(def.Line, def.Name, fmt.Errorf("%s is read only with a delay time that does not change", function))
			}
			continue
		}
		// Vensim lowers the order until each stage lasts at least a step.
		asked := math.Floor(order.value)
		stages := max(1, min(asked, math.Floor(time.value/r.draft.Clock.DT+1e-9)))
		if stages > limit.DelayOrder {
			return at(def.Line, def.Name, limit.Errorf("the order of %s is %s; the limit is %d", function, expr.Format(stages), limit.DelayOrder))
		}
		lags := n.Name == "DELAY_N" && !time.steady
		if stages == order.value && !lags && constants[order.eq.Name] {
			continue // the order stays a constant that the user can set
		}
		if name := cmp.Or(def.Array, def.Name); !noted[name] && (stages != asked || order.eq.Op != expr.Number) {
			noted[name] = true
			r.note("%s: the order of %s is fixed at %s, from the file's order, delay time and TIME STEP at the start", def.Name, function, expr.Format(stages))
		}
		n.Args[3] = expr.Num(stages)
		if count := int(stages); lags {
			if made[count] == nil {
				made[count] = laggingDelay(count)
				r.draft.Macros = append(r.draft.Macros, made[count])
			}
			n.Name, n.Args = made[count].Name, n.Args[:3]
		}
	}
	return nil
}

var callsDelayP = regexp.MustCompile(`(?i)=\s*DELAYP\s*\(`)

// withPipelines replaces "x = DELAYP(input, time : pipeline)" with the two
// equations that Vensim's manual says it stands for.
func (r *reader) withPipelines(entries []entry) []entry {
	var out []entry
	for _, e := range entries {
		out = append(out, e)
		at := callsDelayP.FindStringIndex(e.equation)
		if at == nil {
			continue
		}
		_, args := r.cursor(e.equation[at[0]+1:]).call()
		if len(args) != 2 {
			continue
		}
		last := args[1]
		colon := slices.IndexFunc(last.tokens, func(t expr.Token) bool { return isSign(t, ":") })
		if colon < 1 {
			continue
		}
		x, input := e.equation[:at[0]], args[0].source()
		time, pipeline := message.OneLine(last.text[last.tokens[0].Pos:last.tokens[colon].Pos]), last.text[last.tokens[colon].Pos+1:last.end]
		out[len(out)-1].equation = fmt.Sprintf("%s = DELAY3(%s, %s)", x, input, time)
		out = append(out, entry{line: e.line, equation: fmt.Sprintf("%s = INTEG((%s) - %s, (%[2]s) * (%[4]s))", pipeline, input, x, time)})
	}
	return out
}

// laggingDelay is DELAY N for a delay time that changes. A change reaches each
// stage one step after the one before, and never the output of the same step.
func laggingDelay(order int) *plain.Macro {
	m := plain.Function(fmt.Sprintf("DELAY_N_%d(input, duration, initial)", order), fmt.Sprintf("out_%d", order))
	inflow := "input"
	for i := 1; i <= order; i++ {
		stage, out, time := fmt.Sprint("stage_", i), fmt.Sprint("out_", i), "duration"
		if i > 1 || order == 1 {
			time = fmt.Sprintf("EARLIER(duration, %d, INIT(duration))", max(1, i-1))
		}
		m.Defs = append(m.Defs,
			stock(stage, fmt.Sprintf("initial * duration / %d", order), inflow+" - "+out),
			auxiliary(out, fmt.Sprintf("%s * %d / %s", stage, order, time)))
		inflow = out
	}
	return m
}
