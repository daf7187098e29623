package plainbook

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

func byName(m *plain.Model) *plain.Model {
	m.Draft.ByName = true
	return m
}

func TestNamedFormulasAreTheSameInEveryRow(t *testing.T) {
	t.Parallel()
	const infection = "MIN(contacts*infectivity*Infected*Susceptible/population,Susceptible/DT)"
	book := testkit.Open(t, write(t, byName(load("sir")), Options{}))
	for address, want := range map[string]string{
		"Model!E6": infection, "Model!E246": infection,
		"Model!C7": "C6+DT*(E6-F6)",
	} {
		if got := book.Cell(address).Formula; got != want {
			t.Errorf("%s is =%s, want =%s", address, got, want)
		}
	}
}

func TestNamedWorkbooksRecalculate(t *testing.T) {
	t.Parallel()
	sir := byName(shortSIR())
	books := map[string][]byte{
		"scenarios": write(t, sir, beside(sir, settings{"contacts": 3})),
		"rk4":       write(t, byName(clocked(load("features.toml"), func(c *draft.Clock) { c.Method = draft.RK4 })), Options{}),
	}
	for _, name := range []string{"regions.xmile", "conveyors.xmile", "functions.stmx", "delays.mdl"} {
		books[name] = write(t, byName(load(name)), Options{})
	}
	for name, data := range books {
		if m, findings := must(recovered(data)), testkit.Lint(data); !m.Draft.ByName || findings != nil {
			t.Errorf("%s comes back with names: %t; %q", name, m.Draft.ByName, findings)
		}
	}
	testkit.Agree(t, books)
	testkit.Validate(t, books["rk4"])
}

// The root of x - 3 fails at the start, where its branch is not taken.
const longFormulas = `constants.a_constant_with_a_long_name = 2
graphs = { line = { x = [1, 3, 4], y = [5, 1, 2] }, stairs = { x = [1, 3, 4], y = [5, 1, 2], kind = "discrete" }, far = { x = [1, 3, 4], y = [5, 1, 2], kind = "extrapolate" } }
[auxiliaries]
x = "TIME"
long = "SUM"
guarded = "IF x > 3 THEN SQRT(x - 3) * (SUM) ELSE 0"
looked_up_in_three_graphs = "line(HALF) + stairs(HALF) + far(HALF)"
`

func TestLongFormulasAreSplit(t *testing.T) {
	t.Parallel()
	terms := strings.NewReplacer("SUM", strings.Repeat("a_constant_with_a_long_name * (x + 1) + ", 12)+"1", "HALF", "x * 1.5 / a_constant_with_a_long_name")
	books := map[string][]byte{}
	for _, isNamed := range []bool{false, true} {
		m := must(parse("m", fmt.Sprintf(lone, 8, terms.Replace(longFormulas))))
		m.Draft.ByName = isNamed
		data := write(t, m, Options{})
		book := testkit.Open(t, data)
		for _, c := range book.Named(plainlayout.TableName)[2] {
			if len(c.Formula) > 200 {
				t.Errorf("%s is =%s", c.Address, c.Formula)
			}
		}
		if text := book.Text(plainlayout.Model); !strings.Contains(text, "long: part 1") || strings.Contains(text, "…") {
			t.Errorf("the headers are %.900s", text)
		}
		m.Draft.Unsplit = true
		if got := mismatch(t, book, m); got != "" {
			t.Error(got)
		}
		books[fmt.Sprint("named: ", isNamed)] = data
	}
	testkit.Agree(t, books)
}

func TestTheDictionaryLinksBothWays(t *testing.T) {
	t.Parallel()
	book := testkit.Open(t, write(t, load("sir"), Options{}))
	cells, xml := book.Cells(plainlayout.Variables), book.XML(plainlayout.Variables)
	find := func(col, text string) string {
		i := slices.IndexFunc(cells, func(c testkit.Cell) bool { return strings.HasPrefix(c.Address, "Variables!"+col) && c.Text == text })
		if i < 0 {
			t.Fatalf("column %s lacks %s", col, text)
		}
		return strings.TrimPrefix(cells[i].Address, "Variables!"+col)
	}
	recovery, duration := find("A", "recovery"), find("A", "duration")
	if find("D", "Infected / duration") != recovery || book.Cell("Variables!C"+recovery).Text != "people per day" {
		t.Errorf("the entry of recovery is wrong:\n%s", book.Text(plainlayout.Variables))
	}
	for _, want := range []string{
		`ref="A` + recovery + `" location="Model!F6"`, `ref="E` + find("E", "duration") + `" location="Variables!A` + duration + `"`,
		`ref="F` + find("F", "population") + `" location="Variables!A` + find("A", "population") + `"`,
	} {
		if !strings.Contains(xml, want) {
			t.Errorf("there is no link %s", want)
		}
	}
}

func TestWhatRoundingLeavesIsShownAsZero(t *testing.T) {
	t.Parallel()
	m := must(parse("m", fmt.Sprintf(lone, 3, `stocks.Tank = 0
flows = { filling = { to = "Tank", equation = "0.1 + 0.2" }, draining = { from = "Tank", equation = "0.3" } }
auxiliaries = { tiny = "1e-17 * TIME", vast = "IF TIME < 3 THEN 1e15 ELSE 0.125" }`)))
	text := testkit.Open(t, write(t, m, Options{Time: new(3.0)})).Text(plainlayout.Variables)
	if strings.Count(text, "E-1") != 1 || !strings.Contains(text, "3.00000E-17") || strings.Count(text, "0.125") != 2 {
		t.Errorf("only tiny should be so small:\n%s", text)
	}
}

func TestARangeFollowsItsElements(t *testing.T) {
	t.Parallel()
	m := must(parse("m", `<xmile><sim_specs><start>0</start><stop>3</stop><dt>1</dt></sim_specs><dimensions><dim name="d" size="9"/></dimensions><model><variables>
		<stock name="s"><dimensions><dim name="d"/></dimensions><eqn>d</eqn><inflow>f</inflow></stock>
		<flow name="f"><dimensions><dim name="d"/></dimensions><eqn>s * k</eqn></flow><aux name="k"><eqn>1</eqn></aux></variables></model></xmile>`))
	edited := testkit.Edit(t, write(t, m, Options{}), testkit.Edits{"k": 2})
	eachEngine(t, [][]byte{edited}, func(t *testing.T, _ int, saved []byte) {
		// These are the highest, the mean and the lowest at time 3, each now and as exported.
		if got := fmt.Sprint(testkit.Open(t, saved).Numbers("Baseline!X5:AC5")); got != "[243 72 135 40 27 8]" {
			t.Errorf("got %s", got)
		}
	})
}

func TestTheWeightiestNotesComeFirst(t *testing.T) {
	t.Parallel()
	m := must(parse("m", `<xmile><novelty/><sim_specs><start>0</start><stop>3</stop><dt>1</dt></sim_specs><model><variables>
		<aux name="a"><eqn>1</eqn></aux><aux name="b"><eqn>RANDOM(0, 1)</eqn></aux></variables></model></xmile>`))
	text := testkit.Open(t, write(t, m, Options{})).Text(plainlayout.About)
	if differ, left := strings.Index(text, "May differ"), strings.Index(text, "Left out"); differ < 0 || left < differ || left > strings.Index(text, "How to read it") {
		t.Errorf("About is\n%s", text)
	}
}

func TestEquationsHaveSpacesInNamesAndSums(t *testing.T) {
	m := must(parse("m", fmt.Sprintf(lone, 1, `constants."birth rate" = 1
auxiliaries.x = "-birth_rate-1e-3+(2-birth_rate)*-1"`)))
	if got, want := (&book{model: m, bareNames: bareNames(m)}).written(m.Named("x")), "-birth rate - 1e-3 + (2 - birth rate)*-1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
