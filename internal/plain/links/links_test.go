package links_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/links"
)

func graphOf(t *testing.T, text string) *links.Graph {
	t.Helper()
	file, err := modelfile.Read("m", text)
	if err != nil {
		t.Fatal(err)
	}
	m, err := plain.Build(file.Plain)
	if err != nil {
		t.Fatal(err)
	}
	return links.New(m.Scalars)
}

const mill = `<xmile><sim_specs><stop>4</stop></sim_specs><dimensions><dim name="D" size="2"/></dimensions><model><variables>
	<stock name="grain"><eqn>goal</eqn><inflow>sowing</inflow><outflow>loading</outflow></stock>
	<stock name="barge"><eqn>0</eqn><inflow>loading</inflow><outflow>landing</outflow><conveyor><len>trip</len></conveyor></stock>
	<flow name="sowing"><eqn>SMTH1(goal - grain, trip) + goal</eqn></flow>
	<flow name="loading"><eqn>effect(grain)</eqn></flow>
	<flow name="landing"><eqn>goal</eqn></flow>
	<gf name="effect"><xpts>0,1</xpts><ypts>0,1</ypts></gf>
	<aux name="goal"><eqn>STDDEV(crop)</eqn></aux>
	<aux name="trip"><eqn>2</eqn></aux>
	<aux name="crop"><dimensions><dim name="D"/></dimensions><eqn>3, 5</eqn></aux>
	<aux name="record"><eqn>MAX(PREVIOUS(SELF), TIME)</eqn></aux>
</variables></model></xmile>`

func TestLinksJoinTheAuthorsVariables(t *testing.T) {
	g := graphOf(t, mill)
	var got []string
	for _, into := range g.Into {
		for _, l := range into {
			role := [...]string{"equation", "initial", "inflow", "outflow", "belt"}[l.Role]
			got = append(got, fmt.Sprintf("%s > %s: %s %t", g.Defs[l.Source].Name, g.Defs[l.Target].Name, role, l.Delayed))
		}
	}
	want := []string{
		"sowing > grain: inflow false", "loading > grain: outflow false", "goal > grain: initial false",
		"loading > barge: inflow false", "landing > barge: outflow false",
		"goal > sowing: equation false", "grain > sowing: equation true", "trip > sowing: equation false",
		"effect > loading: equation false", "grain > loading: equation false",
		"barge > landing: belt true", "trip > landing: belt false",
		"crop[1] > goal: equation false", "crop[2] > goal: equation false", // also through STDDEV's hidden mean
		"record > record: equation true",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestGonumFindsTheLoops(t *testing.T) {
	text, _ := builtin.Text("predator-prey")
	g := graphOf(t, text)
	var got []string
	for _, cycle := range topo.DirectedCyclesIn(g) {
		var names []string
		for _, node := range cycle[1:] {
			names = append(names, g.Defs[node.ID()].Name)
		}
		slices.Sort(names)
		got = append(got, strings.Join(names, ", "))
	}
	slices.Sort(got)
	if diff := cmp.Diff([]string{"Hares, hare births", "Hares, predation", "Lynx, lynx births, predation", "Lynx, lynx deaths"}, got); diff != "" {
		t.Error(diff)
	}
}
