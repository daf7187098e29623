package units

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/modelfile/modeltest"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

func mistakes(t *testing.T, m *plain.Model) string {
	t.Helper()
	r, err := Check(m)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, mistake := range r.Mistakes {
		all = append(all, mistake.Message)
	}
	return strings.Join(all, "\n")
}

func TestSpellings(t *testing.T) {
	own := &draft.Draft{Dialect: draft.Lifesheet}
	xmile := &draft.Draft{Dialect: draft.XMILE, Units: []draft.Unit{
		{Name: "flow rate", Equation: "liters/min", Synonyms: []string{"lpm"}}, {Name: "a", Equation: "b"}, {Name: "b", Equation: "a"},
	}}
	vensim := &draft.Draft{Dialect: draft.Vensim, Units: []draft.Unit{{Name: "Car", Synonyms: []string{"Cars"}}}}
	for _, c := range []struct {
		file *draft.Draft
		a, b string
		same bool
	}{
		{own, "people per day", "Person/Days", true},
		{own, "per animal per year", "1/(animals*yr)", true},
		{own, "boxes/city", "box/cities", true},
		{own, "wolves*calories/buses", "wolf*calorie/bus", true},
		{own, "children a month", "child*month^(-1)", true},
		{own, "1/person-month", "1/people/month", true},
		{own, "days", "weeks", false},
		{own, "m^2/s^-1", "m*m*second", true},
		{own, "fraction", "1", true},
		{xmile, "person-months", "people*month", true},
		{xmile, "per_year", "1/years", true},
		{xmile, "lpm*minutes", "liter", true},
		{xmile, "a/a", "Dmnl", true},
		{vensim, "Cars/Month", "car/months", true},
		{vensim, "Widgets", "Widget", false},
		{vensim, "person-months", "person*months", false},
		{vensim, "$/Person/Person", "Dollars/(People*People)", true},
	} {
		n := newNames(c.file)
		a, okA := n.parse(c.a)
		b, okB := n.parse(c.b)
		if !okA || !okB || a.equals(b) != c.same {
			t.Errorf("%q is %v (%v), and %q is %v (%v)", c.a, a, okA, c.b, b, okB)
		}
	}
	for _, text := range []string{"", "people (thousands)", "1000 people/", "m^", "(a", "a**b", "m3", "month⁻¹", "100"} {
		if u, ok := newNames(own).parse(text); ok {
			t.Errorf("%q is read as %v", text, u)
		}
	}
}

// What is spelled must be read back as the same unit.
func FuzzParse(f *testing.F) {
	for _, text := range []string{"people per day", "1/(Person*Day)", "m^-2-s", "$/%", "a^(0.5)"} {
		f.Add(text, false)
		f.Add(text, true)
	}
	f.Fuzz(func(t *testing.T, text string, isVensim bool) {
		n := newNames(&draft.Draft{})
		n.isVensim = isVensim
		u, ok := n.parse(text)
		if !ok || len(u.powers) == 0 || strings.Contains(text, "^") { // a power is spelled to six digits
			return
		}
		if again, ok := n.parse(n.spell(u)); !u.isKnown() || ok && !again.equals(u) {
			t.Errorf("%q is %v, but its spelling %q is %v", text, u, n.spell(u), again)
		}
	})
}

const firm = `format = 2
time = { stop = 4, units = "months" }
[constants]
tenure = { value = 24, units = "months" }
wage = { value = 3, units = "$/person/month" }
share = 0.5
[stocks]
Staff = { initial = 10, units = "people" }
Gone = { initial = 0, units = "people" }
[flows]
leaving = { from = "Staff", to = "Gone", equation = "Staff / tenure" }
[auxiliaries]
pay = "Staff * wage"
cost = { equation = "pay * share", units = "$/month" }
total = { equation = "pay * tenure", units = "$" }
seen = { equation = "SMTH1(pay, tenure / 2)", units = "$/month" }
`

func TestOneMistakeGivesOneMessage(t *testing.T) {
	for _, c := range []struct{ old, edited, want string }{
		{"", "", ""},
		{`"$/month" }`, `"$/time" }`, ""},
		{"Staff / tenure", "Staff * 0.1 + 2", ""},
		{"Staff / tenure", "IF TIME > tenure THEN PULSE(Staff, 1) ELSE RAMP(Staff / tenure ^ 2, 1) + SQRT(Staff ^ 2) / DT", ""},
		{"Staff / tenure", "Staff * tenure", "leaving is in people*months, but the rest of the model needs people/month; did you mean to divide by tenure?"},
		{`to = "Gone", equation = "Staff / tenure"`, `equation = "Staff"`,
			"leaving is in people, but Staff needs people/month; is a division by a time missing?"},
		{"Staff / tenure", "Staff / tenure + wage", "Staff / tenure is in people/month and wage is in $/people/month, so they cannot be added"},
		{"Staff / tenure", "IF Staff > tenure THEN 1 ELSE 0", "Staff is in people and tenure is in months, so they cannot be compared"},
		{"Staff * wage", "Staff / wage", "pay is in people^2*months/$, but the rest of the model needs $/month; did you mean to multiply by wage?"},
		{`24, units = "months"`, `24, units = "people"`, "tenure is declared in people, but the rest of the model needs months"},
		{"tenure / 2)", "Staff)", "Staff is in people, but SMTH1 takes a value there that is in months"},
		{"pay * tenure", "EXP(tenure)", "tenure is in months, but EXP takes a value there that has no units"},
		{"initial = 10", `initial = "wage"`, "the initial value of Staff gives $/people/month, and should give people"},
		{`4, units = "months"`, `4, units = "years"`, "leaving is in people/month, but the rest of the model needs people/year"},
	} {
		got := mistakes(t, modeltest.Plain(t, strings.Replace(firm, c.old, c.edited, 1)))
		if !strings.HasPrefix(got, c.want) || strings.Contains(got, "\n") || c.want == "" && got != "" {
			t.Errorf("with %s:\ngot  %s\nwant %s", c.edited, got, c.want)
		}
	}
}

func TestAWrongUnitOfTimeIsOneMistake(t *testing.T) {
	text, _ := builtin.Text("sir")
	got := mistakes(t, modeltest.Plain(t, strings.Replace(text, `units = "days"`, `units = "weeks"`, 1)))
	if want := "time is in weeks, but the flows need days; change the unit of time"; got != want {
		t.Error(got)
	}
}

func TestVensimsFunctions(t *testing.T) {
	for equation, fits := range map[string]bool{
		"x * PULSE(t, t)": true, "PULSE(x, t)": false, "RAMP(x / t, t, t)": true, "RAMP(x, t, t)": false,
		"DELAY FIXED(x, t, x)": true, "SMOOTH(t, x)": false, "XIDZ(x * t, t, x)": true, "ZIDZ(x, t)": false,
		"x * TREND(x, t, 0) * TIME STEP": true, "IF THEN ELSE(t > Time, x, t)": false, "table(t)": true, "SUM(a[D!])": false,
	} {
		text := fmt.Sprintf("{UTF-8}\nD: a1, a2 ~~|\nx = 1 ~ Car ~|\nt = 1 ~ Day ~|\na[D] = 1 ~ Day ~|\ntable((0,0),(9,9)) ~ Car ~|\n"+
			"y = %s ~ Car ~|\nINITIAL TIME = 0 ~ Day ~|\nFINAL TIME = 1 ~ Day ~|\nTIME STEP = 1 ~ Day ~|\nSAVEPER = 1 ~ Day ~|\n", equation)
		if got := mistakes(t, modeltest.Plain(t, text)); (got == "") != fits {
			t.Errorf("%s: got %q", equation, got)
		}
	}
}

func TestMissingUnitsAreNeverAMistake(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range builtin.PlainNames() {
		text, _ := builtin.Text(name)
		for round := range 20 {
			m := modeltest.Plain(t, text)
			for _, def := range m.Draft.Defs {
				if random.IntN(20) < round {
					def.Units = ""
				}
			}
			if got := mistakes(t, m); got != "" {
				t.Errorf("%s, round %d: %s", name, round, got)
			}
		}
	}
	const bare = "format = 2\ntime = { stop = 2, units = 'days' }\nconstants.k = { value = 1, units = 'm' }\n" +
		"stocks.x = 1\nflows.f = { to = 'x', equation = 'x * SIN(TIME)' }"
	if got := mistakes(t, modeltest.Plain(t, bare)); got != "" {
		t.Error(got)
	}
}
