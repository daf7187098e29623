package toml_test

import (
	"fmt"
	"testing"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

func TestEveryKeyOfAPlainModel(t *testing.T) {
	_, m, err := build("m", `format = 2
time = { start = 1, stop = 3, dt = "1/4", every = 1, units = "days", method = "Euler" }
constants."0-50 cm (\"wet\")" = { value = "1/2", min = 0, max = 2, step = 0.1, units = "m", about = "a layer" }
constants.IF = -3
[graphs]
held = { x = [0, 2], y = [10, 20] }
onward = { x = [0, 2], y = [10, 20], kind = "extrapolate" }
[stocks]
Tank = { initial = 3, non_negative = true }
"Pond é" = "2 * layer"
[auxiliaries]
layer = '''"0-50 cm (\"wet\")" {in m}
  * 2'''
ends = "held(TIME) + LOOKUP(onward, TIME)"
stairs = { equation = "TIME", graph = { x = [0, 2.5, 4], y = [1, 2, 3], kind = "discrete" } }
[flows]
second = { from = "tank", to = "pond_É", equation = 1 }
first = { from = "tank", equation = 2 }
backward = { to = "Pond é", equation = '"if"', non_negative = true }
[charts]
"Both stocks" = ["Tank", "Pond é"]`)
	if err != nil {
		t.Fatal(err)
	}
	r, err := m.At(t.Context(), 3)
	if err != nil {
		t.Fatal(err)
	}
	var values string
	for _, v := range m.Variables() {
		values += fmt.Sprintf("%s=%s; ", v.Name, expr.Format(r.Values[v.Slot]))
	}
	layer := m.Draft.Defs[0]
	for got, want := range map[string]string{
		values:              `Tank=0; Pond é=3; second=0; first=0; backward=0; layer=1; ends=45; stairs=2; 0-50 cm ("wet")=0.5; IF=-3; `,
		fmt.Sprint(m.Clock): fmt.Sprint(draft.Clock{Start: 1, Stop: 3, DT: 0.25, Every: 1, Units: "days", Method: draft.Euler}),
		fmt.Sprint(*layer.Range, layer.Units, layer.Line, layer.About):                                 "{0 2 0.1}m3a layer",
		fmt.Sprint(m.Draft.Charts, m.Named("tank").Name, m.Details[m.Named("tank").Slot].Def.Outflows): "[{Both stocks [Tank Pond é]}]Tank[second first]",
		m.Equation(m.Named("layer")): `"0-50 cm (\"wet\")" {in m} * 2`,
	} {
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
