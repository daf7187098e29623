package links_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lifesheet/lifesheet/internal/modelfile/modeltest"
	"github.com/lifesheet/lifesheet/internal/plain/links"
)

func graphOf(t *testing.T, text string) *links.Graph {
	t.Helper()
	m := modeltest.Plain(t, text)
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

func describe(g *links.Graph) (lines []string) {
	for _, into := range g.Into {
		for _, l := range into {
			role := [...]string{"equation", "initial", "inflow", "outflow", "belt"}[l.Role]
			lines = append(lines, fmt.Sprintf("%s > %s: %s", g.Defs[l.Source].Name, g.Defs[l.Target].Name, role))
		}
	}
	return lines
}

func TestLinksJoinTheAuthorsVariables(t *testing.T) {
	want := []string{
		"sowing > grain: inflow", "loading > grain: outflow", "goal > grain: initial",
		"loading > barge: inflow", "landing > barge: outflow", "trip > barge: belt",
		"goal > sowing: equation", "grain > sowing: equation", "trip > sowing: equation",
		"effect > loading: equation", "grain > loading: equation",
		"barge > landing: belt",
		"crop[1] > goal: equation", "crop[2] > goal: equation", // also through STDDEV's hidden mean
		"record > record: equation",
	}
	if diff := cmp.Diff(want, describe(graphOf(t, mill))); diff != "" {
		t.Error(diff)
	}
}

func TestLinksSeeIntoMacrosAndFunctions(t *testing.T) {
	const text = `{UTF-8}
:MACRO: LAG(x)
LAG = SMOOTH(x, 3) ~~|
:END OF MACRO:
:MACRO: SCALED(gain, x, unused)
SCALED = gain * total ~~|
total = INTEG(x, 0) ~~|
:END OF MACRO:
a = Time ~~| b = Time ~~| c = Time ~~|
p = LAG(a) ~~|
q = SCALED(a, b, c) ~~|
r = SMOOTHI(a, 3, b) + INITIAL(c) ~~|
s = TREND(a, 3, 0) ~~|
INITIAL TIME = 0 ~~| FINAL TIME = 4 ~~| TIME STEP = 1 ~~| SAVEPER = 1 ~~|`
	want := []string{
		"a > p: equation",
		"a > q: equation", "b > q: equation", "c > q: equation",
		"a > r: equation", "b > r: equation", "c > r: equation",
		"a > s: equation",
	}
	if diff := cmp.Diff(want, describe(graphOf(t, text))); diff != "" {
		t.Error(diff)
	}
}
