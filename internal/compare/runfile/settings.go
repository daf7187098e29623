package runfile

import (
	"math"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
)

// setting is a name in a file that stands for one number about the run.
type setting struct {
	key   string // WRAP, SEED or DT, or else the model's name of the constant
	model float64
	input bool
}

func settingOf(m *automaton.Model, name string) (setting, bool) {
	name = american(name[:min(len(name), longestName)])
	for _, spelling := range []string{name, name + "#"} {
		if v, entry, err := m.Input(spelling); err == nil && !v.Implied {
			return setting{v.EntryName(entry), v.Values[entry], true}, true
		}
	}
	key := strings.Replace(expr.Key(name), "TIME_STEP", "DT", 1)
	return setting{key: key}, key == "WRAP" || key == "SEED" || key == "DT"
}

func american(name string) string {
	return strings.ReplaceAll(strings.ToUpper(name), "NEIGHBOUR", "NEIGHBOR") //nolint:misspell // as others spell it
}

// set takes in a setting's value. A constant is taken as typed, unless
// trailing zeros show that it was printed to a fixed width.
func (run *Run) set(s setting, t *input.Table, text string) {
	p, ok := timetable.Parse(t, text)
	x := p.X
	slack := 1e-5 * math.Abs(x)
	if strings.HasSuffix(text, "0") {
		slack = max(slack, timetable.Precision{}.With(p).Slack(x))
	}
	switch {
	case !ok:
	case s.input:
		listed := slices.ContainsFunc(run.Constants, func(c Constant) bool { return c.Name == s.key })
		if !listed && math.Abs(x-s.model) > slack {
			run.Constants = append(run.Constants, Constant{s.key, x, s.model})
		}
	case s.key == "DT":
		run.DT = x
	case s.key == "SEED":
		run.Seed = int(x)
	case x == 1:
		run.Edges = grid.Wrap
	default:
		run.Edges = grid.Dead
	}
}
