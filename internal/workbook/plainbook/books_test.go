package plainbook

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/plaintest"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(name, source string) (*plain.Model, error) {
	file, err := modelfile.Read(name, source, nil)
	if err != nil {
		return nil, err
	}
	return plain.Build(file.Plain)
}

// load gives a built-in model, or one in testdata.
func load(name string) *plain.Model {
	if strings.Contains(name, ".") {
		return must(parse(name, string(must(os.ReadFile("testdata/"+name)))))
	}
	text, _ := builtin.Text(name)
	return must(parse(name, text))
}

func clocked(m *plain.Model, change func(*draft.Clock)) *plain.Model {
	clock := m.Clock
	change(&clock)
	return must(m.WithClock(clock))
}

func write(t testing.TB, m *plain.Model, o Options) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Write(t.Context(), &out, m, o); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func recovered(data []byte) (*plain.Model, error) {
	return plainlayout.Recover(must(must(input.Read("f", bytes.NewReader(data))).Workbook()))
}

const lone = "format = 2\nname = 'lone'\ntime = { start = 0, stop = %d, dt = 1 }\n%s"

func TestEveryFeatureRecalculates(t *testing.T) {
	t.Parallel()
	features, choices := load("features.toml"), ""
	for i := range 130 {
		choices += fmt.Sprintf("IF TIME * 40 < %d THEN %[1]d ELSE ", i)
	}
	books := map[string][]byte{
		"features":      write(t, features, Options{}),
		"at a time":     write(t, features, Options{Time: new(7.25)}),
		"rk2":           write(t, clocked(features, func(c *draft.Clock) { c.Method = draft.RK2 }), Options{Time: new(12.0)}),
		"rk4 by tenths": write(t, clocked(features, func(c *draft.Clock) { c.Method, c.DT, c.Stop = draft.RK4, 0.1, 5 }), Options{}),
		"regions":       write(t, load("regions.xmile"), Options{}),
		"conveyors":     write(t, load("conveyors.xmile"), Options{}),
		"stella's":      write(t, load("functions.stmx"), Options{}),
		"vensim's rk2":  write(t, clocked(load("delays.mdl"), func(c *draft.Clock) { c.Method = draft.RK2 }), Options{}),
		"many choices":  write(t, must(parse("m", fmt.Sprintf(lone, 3, "auxiliaries.x = '"+choices+"0'"))), Options{}),
		"one row":       write(t, must(parse("m", fmt.Sprintf(lone, 0, "stocks.s = 1"))), Options{}),
		"one constant":  write(t, must(parse("m", fmt.Sprintf(lone, 1, "constants.k = 1"))), Options{}),
	}
	for _, name := range builtin.PlainNames() {
		books[name] = write(t, clocked(load(name), func(c *draft.Clock) { c.Stop = 10 }), Options{Time: new(9.0)})
	}
	for name, data := range books {
		if findings := slices.Concat(testkit.Lint(data), testkit.Errors(testkit.Open(t, data))); findings != nil {
			t.Errorf("%s: %q", name, findings)
		}
	}
	testkit.Agree(t, books)
	testkit.Validate(t, books["features"], books["regions"], books["one row"], books["inventory"])
}

func TestLongRunHasAThinnerBaseline(t *testing.T) {
	t.Parallel()
	data := write(t, must(parse("m", fmt.Sprintf(lone, chartPoints+1, "auxiliaries.x = '2 * TIME'"))), Options{})
	saved := testkit.Open(t, testkit.Gnumeric.Recalc(t, data)[0])
	// The columns are the time and x as exported, the step, and then the time, x and its baseline for the chart.
	got := fmt.Sprint(saved.Numbers("Baseline!A3:F3"), saved.Numbers("Baseline!A2003:F2003"))
	if want := "[2 4 2 2 4 4] [4001 8002 4001 4001 8002 8002]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNamesThatOtherProgramsWouldMisreadAreAvoided(t *testing.T) {
	t.Parallel()
	names := string(testkit.Open(t, write(t, load("functions.stmx"), Options{})).Parts()["xl/workbook.xml"])
	for _, want := range []string{"_true_weight", "_Database", "size_X0041_b"} {
		if !strings.Contains(names, `name="`+want+`"`) {
			t.Errorf("there is no name %s", want)
		}
	}
}

func TestThinBaselineKeepsAPulse(t *testing.T) {
	t.Parallel()
	m := must(parse("m", fmt.Sprintf(lone, 3*chartPoints, "auxiliaries.x = 'TIME + PULSE(9000, 5002)'")))
	b := &book{Layout: plainlayout.New(m), ctx: t.Context(), model: m, last: m.Clock.Steps()}
	r := must(b.record())
	i := slices.Index(r.sampled, 5000)
	if got, want := fmt.Sprint(r.sampled[i:i+6], r.samples[1][i+2]), "[5000 5001 5002 5003 5004 5008] 14002"; got != want || len(r.sampled) > chartPoints {
		t.Errorf("got %s of %d steps, want %s", got, len(r.sampled), want)
	}
}

func TestRandomModelsRecalculate(t *testing.T) {
	t.Parallel()
	books := map[string][]byte{}
	for seed := range uint64(*randomModels) {
		source := plaintest.Source(seed, false)
		m, err := parse("random", source)
		if err != nil {
			t.Fatalf("%v\n%s", err, source)
		}
		m.Draft.ByName = seed%2 == 1
		books[m.Name] = write(t, m, Options{Time: new(m.Clock.Start + float64(seed%8))})
	}
	testkit.Agree(t, books)
}

var randomModels = flag.Int("models", 6, "how many random models to recalculate")

func TestSameBytesEachTime(t *testing.T) {
	t.Parallel()
	if m := load("regions.xmile"); !bytes.Equal(write(t, m, Options{}), write(t, m, Options{})) {
		t.Error("two exports differ")
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	ring := func(stocks int, c draft.Clock) *plain.Model {
		text := fmt.Sprintf(lone, 1, "")
		for i := range stocks {
			text += fmt.Sprintf("stocks.s%d = 1\nflows.f%[1]d = { from = 's%[1]d', equation = 's%[1]d' }\n", i)
		}
		return must(must(parse("m", text)).WithClock(c))
	}
	refusal := func(m *plain.Model, o Options) string {
		ctx, cancel := context.WithCancel(t.Context())
		cancel() // a workbook that is not refused then stops at once
		return Write(ctx, io.Discard, m, o).Error()
	}
	long := draft.Clock{Stop: 1e6, DT: 0.5}
	for got, want := range map[string]string{
		refusal(ring(1, long), Options{}):                                          "Excel's 1,048,576 rows; the largest that fits is --stop 524285",
		refusal(ring(100, draft.Clock{Stop: 1e6, DT: 1}), Options{}):               "4 GB",
		refusal(ring(2100, draft.Clock{Stop: 1, DT: 1, Method: "rk4"}), Options{}): "--method euler needs fewer",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	// The stop that is advised is the last that is let through.
	long.Stop = 50_000
	var stop float64
	_, advice, _ := strings.Cut(refusal(ring(50, long), Options{}), "--stop ")
	must(fmt.Sscanf(advice, "%g", &stop))
	for _, c := range []struct {
		stop  float64
		allow bool
		want  string
	}{{stop, false, "canceled"}, {stop + 0.5, false, "use --allow-large"}, {stop + 0.5, true, "canceled"}} {
		if long.Stop = c.stop; !strings.Contains(refusal(ring(50, long), Options{AllowLarge: c.allow}), c.want) {
			t.Errorf("%+v: %s", c, refusal(ring(50, long), Options{AllowLarge: c.allow}))
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	m := clocked(load("sir"), func(c *draft.Clock) { c.DT = 0.0005 })
	b.ReportAllocs()
	for b.Loop() {
		if err := Write(b.Context(), io.Discard, m, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

// The formulas of a released workbook are what compare holds an edited copy to.
func TestReleasedWorkbooksOpenWhole(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"2/inventory.xlsx", "2/regions.xlsx", "4/functions.xlsx", "5/long.xlsx", "6/named.xlsx"} {
		data := must(os.ReadFile("../../../cmd/lifesheet/testdata/released/" + name))
		saved, m := testkit.Open(t, data), must(recovered(data))
		if got := mismatch(t, saved, m); got != "" {
			t.Errorf("%s: %s", name, got)
		}
		l := plainlayout.New(m)
		for step, row := range saved.Named(plainlayout.TableName) {
			for i, c := range row {
				if want := l.Formula(l.Columns[i].Slot, step); c.Formula != want {
					t.Fatalf("%s: %s is =%s, and would now be =%s", name, c.Address, c.Formula, want)
				}
			}
		}
	}
}
