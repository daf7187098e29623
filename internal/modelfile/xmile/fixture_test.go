package xmile

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/plain"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func clinic() string { return string(must(os.ReadFile("testdata/clinic.stmx"))) }

// stella gives a file as Stella saves it, from time 0 to 4 by 1. Its variables
// start on line 2, and rest follows its main model.
func stella(variables string, rest ...string) string {
	return `<xmile><header><vendor>isee systems, inc.</vendor></header><sim_specs><start>0</start><stop>4</stop><dt>1</dt></sim_specs><model><variables>
` + variables + `</variables></model>` + strings.Join(rest, "") + `
<dimensions><dim name="D"><elem name="a"/><elem name="b"/></dim><dim name="N" size="3"/></dimensions></xmile>`
}

// aux gives an auxiliary, and over the dimensions of an array.
func aux(name, equation string, more ...string) string {
	equation = strings.NewReplacer("<", "&lt;", "&", "&amp;").Replace(equation)
	return fmt.Sprintf("<aux name='%s'><eqn>%s</eqn>%s</aux>", name, equation, strings.Join(more, ""))
}

func over(dimensions ...string) string {
	return "<dimensions><dim name='" + strings.Join(dimensions, "'/><dim name='") + "'/></dimensions>"
}

func submodel(name string, variables ...string) string {
	return "<model name='" + name + "'><variables>" + strings.Join(variables, "") + "</variables></model>"
}

func open(text string) (*plain.Model, error) {
	d, err := Read("m.stmx", text, nil)
	if err != nil {
		return nil, err
	}
	return plain.Build(d)
}

// run gives every variable's value at every step.
func run(t testing.TB, m *plain.Model) map[string][]float64 {
	t.Helper()
	values, vars := map[string][]float64{}, m.Variables()
	if err := m.Each(t.Context(), func(r *plain.Run) error {
		for _, v := range vars {
			values[v.Name] = append(values[v.Name], r.Values[v.Slot])
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return values
}

// wantX checks the first values of x, and that the model survives being written.
func wantX(t *testing.T, text, want string) {
	t.Helper()
	m, err := open(text)
	if err != nil {
		t.Errorf("%v in\n%s", err, text)
		return
	}
	got := run(t, m)["x"]
	for i, field := range strings.Fields(want) {
		if i >= len(got) || math.Abs(got[i]-must(strconv.ParseFloat(field, 64))) > 1e-9 {
			t.Errorf("x is %v, want %s, in\n%s", got, want, text)
			break
		}
	}
	roundTrip(t, m)
}

func notes(m *plain.Model) string { return fmt.Sprint(m.Notes) }
