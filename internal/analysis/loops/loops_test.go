package loops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(source string) *plain.Model {
	return must(plain.Build(must(modelfile.Read("m", source, nil)).Plain))
}

// model takes the lines of a TOML file after its clock.
func model(stop int, dt float64, lines ...string) *plain.Model {
	return parse(fmt.Sprintf("format = 2\nname = 'm'\ntime = { stop = %d, dt = %v }\n%s", stop, dt, strings.Join(lines, "\n")))
}

func builtIn(name string) *plain.Model {
	text, _ := builtin.Text(name)
	return parse(text)
}

func xmile(variables string) *plain.Model {
	return parse(`<xmile version="1.0" xmlns="http://docs.oasis-open.org/xmile/ns/XMILE/v1.0"><header><name>m</name></header>
<sim_specs><start>0</start><stop>12</stop><dt>0.5</dt></sim_specs>
<dimensions><dim name="D"><elem name="a"/><elem name="b"/></dim></dimensions>
<model><variables>` + variables + `</variables></model></xmile>`)
}

func find(t testing.TB, m *plain.Model) *Result {
	t.Helper()
	return must(Find(t.Context(), m, nil))
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// term gives the value of a term at each step.
func term(t *testing.T, r *Result, title string) (values []float64) {
	t.Helper()
	i := slices.IndexFunc(r.Terms, func(term Term) bool { return term.Title == title })
	if i < 0 {
		t.Fatalf("there is no term %q", title)
	}
	if err := r.Each(t.Context(), func(_ int, all []float64) { values = append(values, all[i]) }); err != nil {
		t.Fatal(err)
	}
	return values
}

func describe(r *Result) string {
	var lines []string
	for _, l := range r.Loops {
		lines = append(lines, l.Name+" "+l.Polarity.Polarity()+": "+strings.Join(l.Variables, ", "))
	}
	return strings.Join(lines, "; ")
}

func TestPublishedBass(t *testing.T) {
	r := find(t, parse(string(must(os.ReadFile("testdata/bass.toml")))))
	balancing := term(t, r, "score of Potential → chance → useful → adopting")
	reinforcing := term(t, r, "score of Adopters → meetings → useful → adopting")
	i := slices.Index(r.Times, 9.5)
	near(t, "B's score at 9.5", balancing[i], -9.958, 0.0005)
	near(t, "B's next score", balancing[i+1], -9358, 0.5)
	near(t, "R's score at 9.5", reinforcing[i], 11.46, 0.005)
	near(t, "R's next score", reinforcing[i+1], 9806, 0.5)
	for _, r := range []*Result{r, find(t, builtIn("bass"))} {
		near(t, "B's share at 9.5", r.Loops[1].Shares[i], -0.465, 0.0005)
		near(t, "B's next share", r.Loops[1].Shares[i+1], -0.488, 0.0005)
	}
}

func TestPublishedLinks(t *testing.T) {
	r := find(t, model(1, 1, "[auxiliaries]", "w = '7 + 3 * TIME'", "x = '2 + 2 * TIME'", "y = '3 + 2 * TIME'",
		"z = '(w + x) / y'",
		"[stocks]", "s = 1", "[flows]", "fill = { to = 's', equation = '5 + 5 * TIME' }",
		"drain = { from = 's', equation = '4 + TIME' }"))
	published := map[string]float64{"w → z": 5, "x → z": 10.0 / 3, "y → z": -6, "fill → s": 1.25, "drain → s": -0.25}
	for title, want := range published {
		near(t, title, term(t, r, title)[0], want, 1e-9)
	}
}

func TestPublishedLogistic(t *testing.T) {
	r := find(t, model(60, 1, "stocks.p = 5", "auxiliaries.used = 'p / 1000'", "auxiliaries.rate = '0.12 * (1 - used)'",
		"flows.growth = { to = 'p', equation = 'p * rate' }"))
	b := r.Loops[slices.IndexFunc(r.Loops, func(l *Loop) bool { return l.Name == "B1" })]
	near(t, "the share at 1", b.Shares[1], -0.0056, 0.00005)
	near(t, "the share at 20", b.Shares[20], -0.0464, 0.00005)
	near(t, "the share at 46", b.Shares[46], -0.499, 0.0005)
}

func TestSplittingLeavesTheSharesAlone(t *testing.T) {
	const stocks = "stocks = { x = 3, y = 2 }\nflows.move = { to = 'y', equation = 'x / 5 - y / 3' }"
	const births = "flows.births = { to = 'x', equation = '%s' }"
	const deaths = "flows.deaths = { from = 'x', equation = 'y * y / 9' }"
	whole := find(t, model(10, 0.25, stocks, fmt.Sprintf(births, "SQRT(1 + x) - y * y / 9")))
	for name, m := range map[string]*plain.Model{
		"an equation": model(10, 0.25, stocks, "auxiliaries.part = '1 + x'", fmt.Sprintf(births, "SQRT(part) - y * y / 9")),
		"a flow":      model(10, 0.25, stocks, deaths, fmt.Sprintf(births, "SQRT(1 + x)")),
	} {
		split := find(t, m)
		if len(split.Loops) != 3 || len(Acting(whole.Loops)) != 3 {
			t.Fatalf("%s: %s", name, describe(split))
		}
		for k, l := range whole.Loops {
			for i, share := range l.Shares {
				near(t, "a share, after splitting "+name+",", split.Loops[k].Shares[i], share, 1e-9)
			}
		}
	}
}

// A smooth's own loop is hidden, so the others keep their proportions.
func TestASmoothScoresLikeItsStock(t *testing.T) {
	const rest = "stocks.x = 1\nflows.fill = { to = 'x', equation = '(9 - seen) / 2' }\n" +
		"flows.drain = { from = 'x', equation = 'x / 7' }"
	hidden := find(t, model(9, 0.25, rest, "auxiliaries.seen = 'SMTH1(x, 3, 0)'"))
	shown := find(t, model(9, 0.25, rest, "stocks.seen = 0", "flows.learn = { to = 'seen', equation = '(x - seen) / 3' }"))
	want := term(t, shown, "score of x → learn → seen → fill")
	for i, got := range term(t, hidden, "score of x → seen → fill") {
		near(t, "the score", got, want[i], 1e-9*math.Abs(want[i]))
	}
	if len(hidden.Loops) != 2 || want[5] == 0 {
		t.Errorf("got %s", describe(hidden))
	}
}

func TestLoopsThatAreFound(t *testing.T) {
	grows := func(equation string, more ...string) *plain.Model {
		return model(8, 0.5, append(more, "stocks.x = 1", "flows.f = { to = 'x', equation = '"+equation+"' }")...)
	}
	for _, c := range []struct {
		m           *plain.Model
		want, story string
	}{
		{builtIn("sir"), "B1 balancing: Infected, recovery; R1 reinforcing: Infected, infection; " +
			"B2 balancing: Susceptible, infection; " +
			"U1 never acts: Infected, population, infection; U2 never acts: Susceptible, population, infection; " +
			"U3 never acts: Infected, recovery, Recovered, population, infection", "From time 0 to 13, R1 leads"},
		{grows("TIME"), "", "no feedback loop"},
		{grows("1 - x"), "U1 never acts: x, f", "no loop changes any stock's net flow"},
		{grows("1 + x / 8", "flows.out = { from = 'x', equation = 'x / 8' }"),
			"U1 never acts: x, f; U2 never acts: x, out", "no loop changes any stock's net flow"},
		{grows("x * (20 - x) / 20"), "B1 changes sign: x, f", "B1 turns balancing"},
		{grows("DELAY(x, 2)"), "R1 reinforcing: x, f", "From time 0 to 2, no loop acts"},
		{grows("3 + DELAY3(-x, 2)"), "B1 balancing: x, f", "B1 leads"},
		{grows("x / x * 0.1 * 3 + TIME"), "U1 never acts: x, f", "No feedback loop acts"},
		{grows("x", "auxiliaries.a = 'PREVIOUS(a, 1) / 2'"), "R1 reinforcing: a; R2 reinforcing: x, f", "2 groups"},
		{grows("DELAY(TIME, 1 + x / 9)"), "", "may not be complete"},
		// The root has a value at every step, but none if only one of its inputs moves.
		{grows("x + SQRT(clock - x + 0.01)", "auxiliaries.clock = 'x'"),
			"U1 never acts: x, f; U2 never acts: x, clock, f", "cannot be scored"},
		{model(8, 0.5, "stocks.x = { initial = 3.3, non_negative = true }",
			"flows.in = { to = 'x', equation = 'TIME / 9', non_negative = true }",
			"flows.out = { from = 'x', equation = '1' }"), "B1 balancing: x, out", "no loop acts"},
		{xmile(`<stock name="young"><eqn>4</eqn><inflow>births</inflow><outflow>aging</outflow>
			<conveyor><len>2</len></conveyor></stock>
			<stock name="old"><eqn>9</eqn><inflow>aging</inflow></stock>
			<flow name="births"><eqn>old / 2</eqn></flow><flow name="aging"><eqn>0</eqn></flow>`),
			"R1 reinforcing: young, aging, old, births; B1 balancing: young, aging", "R1 leads"},
		{xmile(`<stock name="s"><dimensions><dim name="D"/></dimensions><eqn>1</eqn><inflow>f</inflow></stock>
			<flow name="f"><dimensions><dim name="D"/></dimensions><element subscript="a"><eqn>s[b]</eqn></element>
			<element subscript="b"><eqn>-s[a]</eqn></element></flow>`), "B1 balancing: s[a], f[b], s[b], f[a]", "B1 leads"},
	} {
		r := find(t, c.m)
		if story := strings.Join(r.Story(), "\n"); describe(r) != c.want || !strings.Contains(story, c.story) {
			t.Errorf("got %s\n%s\nwant %s\n%s", describe(r), story, c.want, c.story)
		}
	}
}

func TestLinksHaveTheirSigns(t *testing.T) {
	r := find(t, model(8, 0.5, "constants = { on = 1, lag = 2, off = 0 }", "stocks.x = 1",
		"flows.f = { to = 'x', equation = '2' }",
		"[auxiliaries]", "late = 'SMTH1(x, 2)'", "hill = 'x * (9 - x)'", "rate = 'IF on = 1 THEN x / lag + off ELSE 0'"))
	var got []string
	for _, l := range r.Links {
		got = append(got, fmt.Sprint(l))
	}
	want := "{f x + false} {x late + true} {x hill changes false} {on rate never acts false} " +
		"{x rate + false} {lag rate - false} {off rate + false}"
	if strings.Join(got, " ") != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

// The weak loop moves its flow the most in proportion, so it would be the last to be heard.
func TestTheLeaderStaysAsAModelComesToRest(t *testing.T) {
	r := find(t, model(200, 0.5, "stocks.x = 1", "auxiliaries.push = '100 - x / 2'",
		"flows.fill = { to = 'x', equation = 'push - 99' }", "flows.drain = { from = 'x', equation = 'x / 10' }"))
	if phases := r.Groups[0].Phases; len(phases) != 2 || phases[0].Leader.Key != "x → push → fill" || phases[1].Leader != nil {
		t.Errorf("got %s", r.Story())
	}
}

func TestAKeyOutlastsTheRanking(t *testing.T) {
	sir := builtIn("sir")
	before, after := find(t, sir), find(t, must(sir.With("duration", 30)))
	keys := func(r *Result) (keys []string) {
		for _, l := range r.Loops {
			keys = append(keys, l.Key)
		}
		return keys
	}
	a, b := keys(before), keys(after)
	if slices.Equal(a, b) || !slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))) {
		t.Errorf("got %q and then %q", a, b)
	}
}

func TestALongRunKeepsEvenlySpacedSteps(t *testing.T) {
	r := find(t, model(limit.LoopShares/2+1, 1, "stocks.x = 1", "flows.f = { to = 'x', equation = 'x / 1e6' }"))
	last := len(r.Times) - 1
	if r.Stride != 2 || r.Times[last] != float64(2*last) || r.Loops[0].Shares[last] != 1 || r.Cautions() == nil {
		t.Errorf("got a stride of %d for %d times", r.Stride, len(r.Times))
	}
}

func TestCanceling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Find(ctx, builtIn("sir"), func(int, int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAConveyorCountsAsMixed(t *testing.T) {
	const belt = `<stock name="belt"><eqn>10</eqn><inflow>in</inflow><outflow>exit</outflow>%s<conveyor%s><len>%s</len></conveyor></stock>
		<flow name="in"><eqn>%s</eqn></flow><flow name="exit"/>`
	const outflow, leak = "<outflow>leak</outflow>", `<flow name="leak"><eqn>0.2</eqn><leak/></flow>`
	const pool = `<stock name="pool"><eqn>50</eqn><inflow>leak</inflow></stock>`
	for _, c := range []struct {
		variables string
		want      map[string]Sign
	}{
		{fmt.Sprintf(belt, "", "", "3", "(50 - belt) / 4"), map[string]Sign{"belt → in": Negative, "belt → exit": Negative}},
		{fmt.Sprintf(belt, outflow, "", "6", "0") + leak, map[string]Sign{"belt → leak": Negative, "belt → exit": Negative}},
		{fmt.Sprintf(belt, outflow, ` exponential_leak="true"`, "6", "0") + leak,
			map[string]Sign{"belt → leak": Negative, "belt → exit": Negative}},
		{fmt.Sprintf(belt, outflow, "", "3", "pool / 4") + leak + pool,
			map[string]Sign{"belt → leak → pool → in": Positive, "belt → leak": Negative, "belt → exit": Negative}},
		{fmt.Sprintf(belt, "", "", "DELAY(1 + belt / 10, 1)", "9"), map[string]Sign{"belt → exit": Negative}},
		// The longer the queue, the slower the belt.
		{fmt.Sprintf(belt, "", "", "wait", "9") + `<aux name="wait"><eqn>1 + belt / 10</eqn></aux>`,
			map[string]Sign{"belt → wait → exit": Positive, "belt → exit": Negative}},
	} {
		r := find(t, xmile(c.variables))
		got := map[string]Sign{}
		for _, l := range r.Loops {
			got[l.Key] = l.Polarity
		}
		if !maps.Equal(got, c.want) || !slices.Contains(r.Links, Link{"belt", "exit", Positive, true}) {
			t.Errorf("got %s and %v, want %v", describe(r), r.Links, c.want)
		}
		if slices.ContainsFunc(r.Terms, func(term Term) bool { return strings.Contains(term.Title, "slat") }) {
			t.Errorf("%s: a slat is scored", describe(r))
		}
	}
}

func TestALimitDoesNotJoinGroups(t *testing.T) {
	chain := func(flow string) *Result {
		return find(t, model(20, 0.25, "stocks = { a = 100, b = { initial = 0, non_negative = true } }",
			"flows.move = { from = 'a', to = 'b', equation = '"+flow+"' }", "flows.leave = { from = 'b', equation = 'b / 2' }"))
	}
	r := chain("a / 5")
	if len(r.Groups) != 2 || r.Summary() != "2 feedback loops act in this run." {
		t.Fatalf("got %s: %s", describe(r), r.Story())
	}
	for _, g := range r.Groups {
		if len(g.Phases) != 1 || g.Loops[0].Shares[9] != -1 {
			t.Errorf("got %s", r.Story())
		}
	}
	// The author's own link does, even through a smooth.
	for _, flow := range []string{"(a - b) / 5", "(a - SMTH1(b, 2)) / 5"} {
		if r := chain(flow); len(r.Groups) != 1 {
			t.Errorf("%s: got %s", flow, r.Story())
		}
	}
}

func TestLimitsThatNeverBindAreNoFeedback(t *testing.T) {
	r := find(t, model(4, 1, "stocks = { a = { initial = 50, non_negative = true }, b = { initial = 50, non_negative = true } }",
		"flows.there = { from = 'a', to = 'b', equation = '2', non_negative = true }",
		"flows.back = { from = 'b', to = 'a', equation = '1', non_negative = true }"))
	if !strings.HasPrefix(r.Summary(), "The model has no feedback loop") || len(r.Groups) != 2 ||
		describe(r) != "U1 never acts: a, there; U2 never acts: b, back; U3 never acts: a, there, back" {
		t.Errorf("got %s: %s", describe(r), r.Story())
	}
}

// phasesOf writes each phase of the first group as its start and its leader's key.
func phasesOf(r *Result) string {
	var phases []string
	for _, p := range r.Groups[0].Phases {
		phases = append(phases, fmt.Sprint(p.From, " ", cmp.Or(p.Leader, &Loop{Key: "none"}).Key))
	}
	return strings.Join(phases, "; ")
}

func TestATieGoesToABalancingLoopAndThenByPath(t *testing.T) {
	for want, flows := range map[string][3]string{
		"0 x → out": {"x * 0.300001", "x * 0.1", "x * 0.3"},
		"0 x → in":  {"x * 0.3", "x * 0.300001", "x * 0.1"},
		"0 x → new": {"x * 0.3", "x * 0.301", "x * 0.1"},
	} {
		r := find(t, model(5, 0.5, "stocks.x = 1", fmt.Sprintf("flows.new = { to = 'x', equation = %q }\n"+
			"flows.in = { to = 'x', equation = %q }\nflows.out = { from = 'x', equation = %q }", flows[1], flows[0], flows[2])))
		if got := phasesOf(r); got != want {
			t.Errorf("%v: got %s, want %s", flows, got, want)
		}
	}
}

func TestAPauseOfOneStepIsNoPhase(t *testing.T) {
	for pause, want := range map[string]string{
		"TIME = 3":             "0 x → f",
		"TIME = 3 OR TIME = 4": "0 x → f; 3 none; 5 x → f",
		"TIME = 0 OR TIME = 7": "0 none; 1 x → f; 7 none",
	} {
		r := find(t, model(8, 1, "stocks.x = 1", "flows.f = { to = 'x', equation = 'IF "+pause+" THEN 1 ELSE x / 2' }"))
		if got := phasesOf(r); got != want {
			t.Errorf("%s: got %s, want %s", pause, got, want)
		}
	}
}

func TestAnOutweighedLeaderIsToldOnce(t *testing.T) {
	for _, c := range [][3]string{
		{"to", "from", "At time 0, the balancing loops together pass half, while R1 still leads."},
		{"from", "to", "At time 0, the reinforcing loops together pass half, while B1 still leads."},
	} {
		const flows = "flows.a = { %s = 'x', equation = 'x / 3' }\nflows.b = { %s = 'x', equation = 'x / 4' }\n" +
			"flows.c = { %[2]s = 'x', equation = 'x / 5' }"
		story := find(t, model(5, 0.5, "stocks.x = 1", fmt.Sprintf(flows, c[0], c[1]))).Story()
		if len(story) != 3 || story[2] != c[2] {
			t.Errorf("got %q", story)
		}
	}
}

func TestTheAuthorsNumbersMayDiffer(t *testing.T) {
	m := builtIn("bass")
	before := find(t, m).Cautions()
	m.Draft.Views = []draft.View{{Markers: []draft.Marker{{Name: "R2"}}}}
	if after := find(t, m).Cautions(); before != nil || len(after) != 1 || !strings.Contains(after[0], "author's numbers") {
		t.Errorf("got %q and then %q", before, after)
	}
}
