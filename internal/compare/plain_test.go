package compare_test

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lifesheet/lifesheet/internal/compare"
	"github.com/lifesheet/lifesheet/internal/compare/diagnose"
	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/testkit"
	"github.com/lifesheet/lifesheet/internal/workbook/plainbook"
)

const tankModel = `format = 2
name = "tank"
time = { stop = 20, dt = 0.125 }
constants = { goal = %v, "order time" = %v, "pipe[a,b]" = %v }
stocks = { Tank = %v, "In transit" = 0 }
auxiliaries = { gap = "goal - Tank" }
[flows]
orders = { to = "In transit", equation = "gap / order_time" }
arrivals = { from = "In transit", to = "Tank", equation = 'In_transit / "pipe[a,b]"' }
`

var tankNames = []string{"Tank", "In transit", "orders", "arrivals", "gap", "goal"}

// tank simulates tankModel by itself, as another program would.
type tank struct {
	goal, orderTime, pipe, start, dt, late float64
	heun, uniflow, single                  bool
}

// rows gives the time and tankNames at every half unit of time.
func (p tank) rows() (rows [][]float64) {
	r := func(x float64) float64 {
		if p.single {
			return float64(float32(x))
		}
		return x
	}
	flows := func(level, transit float64) (orders, arrivals float64) {
		if orders = r(r(r(p.goal)-level) / r(p.orderTime)); p.uniflow {
			orders = max(orders, 0)
		}
		return orders, r(transit / r(p.pipe))
	}
	level, transit := r(p.start), 0.0
	for time := 0.0; time <= 20; time += p.dt {
		orders, arrivals := flows(level, transit)
		if math.Mod(time, 0.5) == 0 {
			rows = append(rows, []float64{time + p.late, level, transit, orders, arrivals, r(r(p.goal) - level), r(p.goal)})
		}
		if p.heun {
			o, a := flows(level+p.dt*arrivals, transit+p.dt*(orders-arrivals))
			orders, arrivals = r((orders+o)/2), r((arrivals+a)/2)
		}
		level, transit = r(level+r(p.dt*arrivals)), r(transit+r(p.dt*r(orders-arrivals)))
	}
	return rows
}

var numberFormats = map[string]func(float64) string{
	"full":         func(x float64) string { return fmt.Sprint(x) },
	"six digits":   func(x float64) string { return fmt.Sprintf("%.6g", x) },
	"exponent":     func(x float64) string { return fmt.Sprintf("%.4E", x) },
	"two decimals": func(x float64) string { return fmt.Sprintf("%.2f", x) },
	"whole":        func(x float64) string { return fmt.Sprintf("%.0f", x) },
	"comma":        func(x float64) string { return strings.Replace(fmt.Sprintf("%.4f", x), ".", ",", 1) },
	"thousands": func(x float64) string {
		text := fmt.Sprintf("%.2f", x)
		if cut := len(text) - 6; cut > 0 && text[cut-1] != '-' {
			return text[:cut] + "," + text[cut:]
		}
		return text
	},
	"suffix": func(x float64) string {
		if math.Abs(x) >= 999.5 {
			return fmt.Sprintf("%.3gk", x/1000)
		}
		return fmt.Sprintf("%.3g", x)
	},
}

// tableLayouts lay out fields, whose first row has the headings and whose first column has the times.
var tableLayouts = map[string]func(fields [][]string) [][]string{
	"down": func(fields [][]string) [][]string { return append([][]string{{"A title"}, {}}, fields...) },
	"stella": func(fields [][]string) [][]string {
		for j, name := range fields[0] {
			fields[0][j] = "1: " + strings.ReplaceAll(name, " ", "_")
		}
		last := fields[len(fields)-1]
		fields[0][0], last[0], last[3], last[4] = "Months", "Final", "", ""
		return fields
	},
	"pages": func(fields [][]string) [][]string { return slices.Concat(fields[:9], fields[:1], fields[9:]) },
	"across": func(fields [][]string) (out [][]string) {
		for j, name := range fields[0] {
			out = append(out, []string{`"` + name + `" : Current`})
			for _, row := range fields[1:] {
				out[j] = append(out[j], row[j])
			}
		}
		out[0][0], out[6] = "Time (Month)", out[6][:2] // a constant has one value
		return out
	},
	"dat": func(fields [][]string) (out [][]string) {
		for j, name := range fields[0][1:] {
			out = append(out, []string{name})
			for _, row := range fields[1:] {
				out = append(out, []string{row[0], row[j+1]})
			}
		}
		return out
	},
	"list": func(fields [][]string) [][]string {
		out := [][]string{{"time", "variable", "value"}}
		for _, row := range fields[1:] {
			for j, name := range fields[0][1:] {
				out = append(out, []string{row[0], name, row[j+1]})
			}
		}
		return out
	},
}

func printRun(rows [][]float64, layout, format string) string {
	fields := [][]string{append([]string{"Time"}, tankNames...)}
	for _, row := range rows {
		line := []string{strconv.FormatFloat(row[0], 'f', -1, 64)}
		for _, x := range row[1:] {
			line = append(line, numberFormats[format](x))
		}
		fields = append(fields, line)
	}
	var text strings.Builder
	for _, line := range tableLayouts[layout](fields) {
		text.WriteString(strings.Join(line, "\t") + "\n")
	}
	return text.String()
}

func comparePlain(t *testing.T, model string, file []byte) (*compare.Result, error) {
	t.Helper()
	choices := request.Request{Files: fstest.MapFS{"m.toml": {Data: []byte(model)}, "run": {Data: file}}}
	if model != "" {
		choices.Model = "m.toml"
	}
	results, err := compare.Files(t.Context(), []string{"run"}, compare.Options{Request: choices})
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

func TestRightPlainRunsMatchAndWrongOnesNever(t *testing.T) {
	faults := []struct {
		cause diagnose.Name
		plant func(*tank)
	}{
		{diagnose.OtherDT, func(p *tank) { p.dt = 0.25 }},
		{diagnose.OtherMethod, func(p *tank) { p.heun = true }},
		{diagnose.OtherRule, func(p *tank) { p.pipe += 0.13 }},
		{diagnose.OtherRule, func(p *tank) { p.start += 70 }},
		{diagnose.TimeShift, func(p *tank) { p.late = 1 }},
		{diagnose.Uniflow, func(p *tank) { p.uniflow = true }},
	}
	random, n := rand.New(rand.NewPCG(1, 2)), 0
	for _, layout := range slices.Sorted(maps.Keys(tableLayouts)) {
		for _, format := range slices.Sorted(maps.Keys(numberFormats)) {
			n++
			between := func(low, high int) float64 { return float64(10*low+random.IntN(10*(high-low))) / 10 }
			right := tank{goal: between(2000, 9000), orderTime: between(1, 3), pipe: between(2, 5), start: between(10, 900), dt: 0.125, single: random.IntN(2) == 0}
			model := fmt.Sprintf(tankModel, right.goal, right.orderTime, right.pipe, right.start)
			check := func(what string, rows [][]float64, match bool, causes ...diagnose.Name) {
				r, err := comparePlain(t, model, []byte(printRun(rows, layout, format)))
				if err == nil && format == "suffix" && len(r.Causes) == 0 && slices.Contains(causes, diagnose.OtherRule) {
					causes = nil // three digits may not fix a constant closely enough to reproduce every value
				}
				if err != nil || r.Match != match || !slices.Equal(r.Causes, causes) || len(r.Variables) != len(tankNames) {
					t.Errorf("%s, %s, %s, %+v: got %+v, %v", what, layout, format, right, r, err)
				}
			}
			check("right", right.rows(), true)

			wrong, fault := right, faults[n%len(faults)]
			fault.plant(&wrong)
			check(string(fault.cause), wrong.rows(), false, fault.cause)

			if n%3 != 0 { // a search that finds no cause takes the longest
				continue
			}
			rows := right.rows()
			x := &rows[1+random.IntN(len(rows)-2)][1+random.IntN(5)]
			*x += 2 + math.Abs(*x)/50
			check("one wrong value", rows, false)
		}
	}
}

func TestPrecisionIsNoExcuse(t *testing.T) {
	growth := func(equation string, stop int) string {
		return fmt.Sprintf("format = 2\ntime = { stop = %d, dt = 1 }\nstocks = { x = 0.3 }\nflows = { f = { to = 'x', equation = '%s' } }\n", stop, equation)
	}
	run := func(stop int, format string, next func(x float32) float32) []byte {
		text := []byte("time,x\n")
		for time, x := 0, float32(0.3); time <= stop; time, x = time+1, next(x) {
			text = fmt.Appendf(text, "%d,"+format+"\n", time, x)
		}
		return text
	}
	chaos := func(x float32) float32 { return float32(3.9*x) * (1 - x) }
	for _, c := range []struct {
		name, model string
		file        []byte
		want        string
	}{
		{"drift in single precision", growth("0.1", 3000), run(3000, "%.6g", func(x float32) float32 { return x + 0.1 }), "match"},
		{"a mistake a little larger", growth("0.1", 3000), run(3000, "%.6g", func(x float32) float32 { return x + 0.1001 }), "differ"},
		{"chaos, before it grows", growth("3.9*x*(1-x) - x", 8), run(8, "%.6g", chaos), "match"},
		{"chaos, after", growth("3.9*x*(1-x) - x", 90), run(90, "%.6g", chaos), "too coarse"},
		{"other chaos", growth("3.901*x*(1-x) - x", 90), run(90, "%.6g", chaos), "differ"},
		{"short numbers that may be exact", growth("1.001 + 0 * x", 20), run(20, "%.1f", func(x float32) float32 { return x + 1 }), "too coarse"},
		{"short numbers that another constant gives exactly", strings.Replace(growth("1 + 0", 20), "0.3", "0.04", 1), []byte("time,x\n0,0\n1,1\n2,2\n"), "differ"},
		{"a small variable beside a huge one", growth("0", 1) + "constants = { huge = 1E30 }", []byte("time,x,huge\n0,0.303,1e30\n1,0.303,1e30\n"), "differ"},
		{"changes lost in the rounding", growth("0.0001", 20), run(20, "%.2f", func(x float32) float32 { return x }), "too coarse"},
	} {
		r, err := comparePlain(t, c.model, c.file)
		got := fmt.Sprint(err)
		if err == nil {
			got = map[bool]string{true: "match", false: "differ"}[r.Match]
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestLargeSlowStock(t *testing.T) {
	const model = "format = 2\ntime = { stop = 10, dt = 0.01 }\nconstants.r = %g\nstocks.P = 1e6\nauxiliaries.total = 'P + 5'\n" +
		"flows.growth = { to = 'P', equation = 'r * P' }\n"
	double := func(x float64) float64 { return x }
	single := func(x float64) float64 { return float64(float32(x)) }
	for _, c := range []struct {
		name, heading       string
		rate, factor, added float64
		round               func(float64) float64
		want                string
	}{
		{"right", "P", 1e-4, 1, 0, double, "match"},
		{"a tenth too fast", "P", 1e-4, 1.1, 0, double, "differ"},
		{"a tenth too fast, in an auxiliary", "total", 1e-4, 1.1, 5, double, "differ"},
		{"too fast by less than single precision holds", "P", 5e-8, 1.1, 0, double, "too coarse"},
		{"right, but rounded to the rate 0.0001", "P", 1.02e-4, 1, 0, single, "too coarse"},
	} {
		table := []byte("time," + c.heading + "\n")
		stock := 1e6
		for time := range 11 {
			table = fmt.Appendf(table, "%d,%.2f\n", time, stock+c.added)
			for range 100 {
				stock = c.round(stock + 0.01*c.rate*c.factor*stock)
			}
		}
		r, err := comparePlain(t, fmt.Sprintf(model, c.rate), table)
		got := fmt.Sprint(err)
		if err == nil {
			got = map[bool]string{true: "match", false: "differ"}[r.Match]
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestAMatchNeedsAChange(t *testing.T) {
	const model = `format = 2
time = { stop = 2, dt = 1 }
constants.rate = %g
stocks.P = 1000
auxiliaries = { season = "%s", felt = "SMTH1(season, 1)", twice = "2 * P" }
flows.births = { to = "P", equation = "rate * P" }`
	for _, c := range []struct {
		name          string
		rate          float64
		season, table string
		unseen        string
	}{
		{"a constant", 0.1, "TIME", "time,Pop,rate 0,7,0.1 1,900,0.1", "P"},
		{"an input of time", 0.1, "TIME", "time,season 0,0 1,1 2,2", "P"},
		{"its smooth", 0.1, "TIME", "time,felt 0,0 1,0 2,1", "P"},
		{"the first row", 0.1, "TIME", "time,P,births 0,1000,100", "P"},
		{"a flow in the first row", 0.1, "TIME", "time,season,births 0,0,100 1,1, 2,2,", "P"},
		{"a stock with too few digits", 1e-6, "TIME", "time,season,P 0,0,1000.00 1,1,1000.00 2,2,1000.00", "P"},
		{"only an auxiliary changes, and is absent", 0, "TIME", "time,P 0,1000 2,1000", "season"},
		{"only an auxiliary changes", 0, "TIME", "time,season 0,0 2,2", ""},
		{"the last row", 0.1, "TIME", "time,P 2,1210", ""},
		{"what follows from a stock", 0.1, "TIME", "time,twice 0,2000 1,2200", ""},
		{"nothing ever changes", 0, "3", "time,P 0,1000 2,1000", ""},
	} {
		r, err := comparePlain(t, fmt.Sprintf(model, c.rate, c.season), []byte(strings.ReplaceAll(c.table, " ", "\n")))
		if c.unseen == "" && (err != nil || !r.Match) {
			t.Errorf("%s: got %+v, %v; want a match", c.name, r, err)
		}
		if c.unseen != "" && !strings.Contains(fmt.Sprint(err), "nothing that changes was compared; the file needs "+c.unseen+",") {
			t.Errorf("%s: got the error %v, want %s unseen", c.name, err, c.unseen)
		}
	}
}

func FuzzPlainTable(f *testing.F) {
	rows := tank{goal: 5000, orderTime: 2, pipe: 3, start: 10, dt: 0.125}.rows()
	for layout := range tableLayouts {
		f.Add(printRun(rows[:10], layout, "suffix"))
	}
	f.Add(`{"format":2,"time":{"dt":1},"constants":{"goal":1},"columns":["time","Tank"],"rows":[[0,10]]}`)
	choices := request.Request{Model: "-", Input: strings.NewReader(fmt.Sprintf(tankModel, 5000, 2, 3, 10))}
	m, err := choices.Plain()
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := input.Read("run", strings.NewReader(text))
		if err != nil {
			return
		}
		runs, _ := runfile.ReadPlain(t.Context(), m.Model, file, nil)
		for _, run := range runs {
			if len(run.Times) == 0 || len(run.Series) == 0 || !slices.IsSorted(run.Times) {
				t.Errorf("read %+v", run)
			}
		}
	})
}

func TestEditedScenarios(t *testing.T) {
	m, err := (&request.Request{Model: "sir", Stop: new(5.0), Scenarios: []string{"A: contacts=4", "B: DT=0.125"}}).Plain()
	var book bytes.Buffer
	if err == nil {
		err = plainbook.Write(t.Context(), &book, m.Model, plainbook.Options{Scenarios: m.Scenarios})
	}
	if err != nil {
		t.Fatal(err)
	}
	// The inputs are DT and contacts, in C4:D5.
	for _, c := range []struct {
		edits  testkit.Edits
		recalc bool
		want   string
	}{
		{testkit.Edits{"duration": 3, "Scenarios!D4": 0.5, "Scenarios!C5": nil, "Scenarios!D5": 9, "Scenarios!C3": "B"}, true, "true  stale false"},
		{testkit.Edits{"Scenarios!C5": 5}, false, "false Scenario1!H6 stale true"},
		{testkit.Edits{"Scenario2!C30": 12}, true, "false Scenario2!C30 stale false"},
		{testkit.Edits{"Scenarios!C8": 90}, true, "false Scenarios!C8 stale false"},
	} {
		t.Run(c.want, func(t *testing.T) {
			edited := testkit.Edit(t, book.Bytes(), c.edits)
			if c.recalc {
				edited = testkit.Gnumeric.Recalc(t, edited)[0]
			}
			r, err := comparePlain(t, "", edited)
			if err != nil {
				t.Fatal(err)
			}
			if got := fmt.Sprintf("%v %s stale %v", r.Match, r.Workbook.Address, r.Workbook.Stale); got != c.want {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestEditedPlainWorkbook(t *testing.T) {
	choices := request.Request{Model: "sir", Stop: new(5.0), Method: "rk2"}
	m, err := choices.Plain()
	var book bytes.Buffer
	if err == nil {
		err = plainbook.Write(t.Context(), &book, m.Model, plainbook.Options{})
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		edits  testkit.Edits
		recalc bool
		want   string
	}{
		{testkit.Edits{"duration": 3, "DT": 0.1}, true, "true  typed 0 rewritten 0 stale false"},
		{testkit.Edits{"duration": 3}, false, "false Model!H6 typed 0 rewritten 0 stale true"},
		{testkit.Edits{"Model!C9": 12}, true, "false Model!C9 typed 1 rewritten 0 stale false"},
		{testkit.Edits{"Model!B6": 990}, false, "false Model!B6 typed 1 rewritten 0 stale false"},
		{testkit.Edits{"Model!A8": nil}, false, "false Model!A8 typed 1 rewritten 0 stale false"},
		{testkit.Edits{"Model!F8": testkit.Formula("C8/5.001")}, true, "false Model!F8 typed 0 rewritten 1 stale false"},
	} {
		t.Run(c.want, func(t *testing.T) {
			edited := testkit.Edit(t, book.Bytes(), c.edits)
			if c.recalc {
				edited = testkit.Gnumeric.Recalc(t, edited)[0]
			}
			r, err := comparePlain(t, "", edited)
			if err != nil {
				t.Fatal(err)
			}
			w := r.Workbook
			if got := fmt.Sprintf("%v %s typed %d rewritten %d stale %v", r.Match, w.Address, w.Typed, w.Rewritten, w.Stale); got != c.want {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestAPartThatIsTypedOverIsBlamed(t *testing.T) {
	book, err := os.ReadFile("../../cmd/lifesheet/testdata/released/6/named.xlsx")
	if err != nil {
		t.Fatal(err)
	}
	const part = "Model!G8"
	r, err := comparePlain(t, "", testkit.Gnumeric.Recalc(t, testkit.Edit(t, book, testkit.Edits{part: 1}))[0])
	if err != nil || r.Match || r.Workbook.Address != part || r.Workbook.Stale {
		t.Errorf("got %+v, %v", r, err)
	}
}
