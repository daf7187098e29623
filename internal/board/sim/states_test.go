package sim_test

import (
	"fmt"
	"testing"
)

func TestAStockMustStayInItsStates(t *testing.T) {
	const change = "; a flow gives the change in a stock, not its next value"
	for _, c := range []struct{ states, initial, flow, want string }{
		{"off = 0, on = 1", "ROW = 2", "x", "cell B1, generation 1: x must be 0 (off) or 1 (on), not 2" + change},
		{"off = 0, on = 1", "0", "TIME = 3 OR TIME = 900", "cell A1, generation 901: x must be 0 (off) or 1 (on), not 2" + change},
		{"off = 0, on = 1", "0", "0.5", "cell A1, generation 1: x must be 0 (off) or 1 (on), not 0.5" + change},
		{"off = 0, on = 1", "0", "256", "cell A1, generation 1: x must be 0 (off) or 1 (on), not 256" + change},
		{"down = -1, up = 1", "1", "-x", "cell A1, generation 1: x must be -1 (down) or 1 (up), not 0" + change},
		{"off = 0, on = 1", "COLUMN - 1", "0", "cell A3, generation 0: x must be 0 (off) or 1 (on), not 2; change its initial equation"},
		{"a = 0.25, b = 0.5, c = 256", "0.25", "IF x = 0.25 THEN 0.25 ELSE 256 - x", "<nil>"},
	} {
		text := fmt.Sprintf("stocks.x = { initial = %q, states = { %s } }\nflows.f = { to = \"x\", equation = %q }", c.initial, c.states, c.flow)
		if got := fmt.Sprint(build(t, file(text, choices{Generations: 1000})).Each(t.Context(), readMeasures)); got != c.want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, c.want)
		}
	}
}
