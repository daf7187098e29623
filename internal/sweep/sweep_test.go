package sweep

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/request"
)

func sweep(t *testing.T, r request.Request, o Options, workers int) *Result {
	t.Helper()
	plan, err := New(t.Context(), r, o)
	if err != nil {
		t.Fatal(err)
	}
	result, err := plan.Run(t.Context(), workers, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func vary(runs int, ranges ...string) Options { return Options{Vary: ranges, Runs: &runs} }

func csvOf(t *testing.T, r *Result) string {
	t.Helper()
	var out strings.Builder
	if err := r.CSV(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// columns reads the CSV back, by header.
func columns(t *testing.T, r *Result) map[string][]float64 {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(csvOf(t, r))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	found := map[string][]float64{}
	for _, row := range rows[1:] {
		for i, text := range row {
			x, err := strconv.ParseFloat(text, 64)
			if err != nil {
				t.Fatal(err)
			}
			found[rows[0][i]] = append(found[rows[0][i]], x)
		}
	}
	return found
}

func custom(body string) request.Request {
	return request.Request{Model: "-", Input: strings.NewReader("format = 1\nname = \"test\"\n" + body)}
}

func TestStepsDoNotDrift(t *testing.T) {
	for text, want := range map[string][]float64{
		"A=0:1:0.1":          {0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1},
		"A=0.55:0.65:0.05":   {0.55, 0.6, 0.65},
		"A = -0.3 : 0 : .1":  {-0.3, -0.2, -0.1, 0},
		"A=3:1:-1":           {3, 2, 1},
		"A=2:2:1":            {2},
		"A=0:1:0.4":          {0, 0.4, 0.8},
		"A=1e-9:3e-9:1.0e-9": {1e-9, 2e-9, 3e-9},
	} {
		if a, err := parseAxis(text); err != nil || !slices.Equal(a.Values, want) {
			t.Errorf("%s gives %v, %v; want %v", text, a.Values, err, want)
		}
	}
}

func FuzzAxis(f *testing.F) {
	for _, seed := range []string{"A=0:1:0.1", "A=1e308:-1e308:-1e305", "A=0:0x1p-4:5e-324", "=::"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		a, err := parseAxis(text)
		if err != nil {
			return
		}
		if again, err := parseAxis("A=" + a.steps); err != nil || len(a.Values) == 0 || !slices.Equal(a.Values, again.Values) {
			t.Errorf("%q gives %v, but its span %s gives %v, %v", text, a.Values, a.steps, again.Values, err)
		}
	})
}

// The expected ends come from tables: t is 2.776445 for 4 degrees of freedom,
// and z is 1.959964.
func TestIntervals(t *testing.T) {
	yesNo := bounds{0, 1, true}
	for _, c := range []struct {
		sample          []float64
		possible        bounds
		mean, low, high float64
	}{
		{[]float64{1, 2, 3, 4, 5}, unbounded, 3, 1.036757, 4.963243},
		{[]float64{1, 1, 1}, unbounded, 1, 1, 1},
		{make([]float64, 10), yesNo, 0, 0, 0.277533},
		{slices.Repeat([]float64{1}, 10), yesNo, 1, 0.722467, 1},
		{slices.Repeat([]float64{0, 1}, 5), yesNo, 0.5, 0.236593, 0.763407},
		{[]float64{0.1, 0.9}, yesNo, 0.5, 0, 1},
		{[]float64{1, 2, 3, 4, 5}, bounds{1, 4, false}, 3, 1.036757, 4.963243},
		{[]float64{0, 0, 0, 0, 5}, bounds{0, math.Inf(1), true}, 1, 0, 3.776445},
	} {
		e := estimateMean(c.sample, c.possible)
		if !e.Bounded || !(math.Abs(e.Mean-c.mean)+math.Abs(e.Low-c.low)+math.Abs(e.High-c.high) < 2e-6) {
			t.Errorf("%v gives %+v, want %v from %v to %v", c.sample, e, c.mean, c.low, c.high)
		}
	}
}

func TestPercolationThreshold(t *testing.T) {
	r := sweep(t, request.Request{Model: "percolation", Rows: 32, Cols: 32, Generations: 1000}, vary(400, "POROSITY=0.45:0.75:0.03"), 2)
	c := columns(t, r)
	p, spans := c["POROSITY"], c["spans_mean"]
	i := slices.IndexFunc(spans, func(x float64) bool { return x >= 0.5 })
	if i < 1 || spans[0] > 0.02 || spans[len(spans)-1] < 0.98 {
		t.Fatalf("spans is %v", spans)
	}
	if half := p[i-1] + (p[i]-p[i-1])*(0.5-spans[i-1])/(spans[i]-spans[i-1]); math.Abs(half-0.5927) > 0.01 {
		t.Errorf("half the runs span at %.4f, want 0.5927", half)
	}
	for i := range p {
		if low, high := c["spans_low"][i], c["spans_high"][i]; low < 0 || low >= high || high > 1 {
			t.Errorf("at %v the interval is %v to %v", p[i], low, high)
		}
	}
	if len(r.Notes) > 0 {
		t.Errorf("all runs settle, yet: %v", r.Notes)
	}
}

func TestIsingEnergies(t *testing.T) {
	for _, c := range []struct {
		side, generations int
		span              string
		want              []float64
	}{
		{4, 40_000, "2.5:2.5:1", []float64{-1.37912}},
		{32, 1500, "2:3:1", []float64{-1.74556, -0.81731}},
	} {
		o := vary(8, "TEMPERATURE="+c.span)
		o.BurnIn = new(300.0)
		got := columns(t, sweep(t, request.Request{Model: "ising", Rows: c.side, Cols: c.side, Generations: c.generations}, o, 2))
		for i, want := range c.want {
			if mean := got["energy_mean"][i]; math.Abs(mean-want) > 0.01 {
				t.Errorf("side %d at %v: energy %v, want %v", c.side, got["TEMPERATURE"][i], mean, want)
			}
		}
	}
}

// Each case is also run plainly: built anew for every seed, and never cut short.
func TestAgreesWithSeparateRuns(t *testing.T) {
	const timed = "[constants]\nK = 1\n[draws]\nd = \"\"\n[stocks]\ns = { initial = \"d < 0.5\" }\n[flows.f]\nto = \"s\"\nequation = \"-s\"\n[measures]\n"
	for name, c := range map[string]struct {
		request func() request.Request
		vary    string
		burnIn  *float64
	}{
		"settles": {func() request.Request { return request.Request{Model: "percolation", Seed: 5} }, "POROSITY=0.3:0.9:0.2", nil},
		"average": {func() request.Request { return request.Request{Model: "percolation", Generations: 90} }, "POROSITY=0.3:0.9:0.2", new(20.0)},
		"chance":  {func() request.Request { return request.Request{Model: "forest-fire"} }, "GROWTH=0:0.1:0.05", new(0.0)},
		"density": {func() request.Request { return request.Request{} }, "START_DENSITY=0:0.6:0.3", nil},
		"plane":   {func() request.Request { return request.Request{Edges: "infinite"} }, "START_DENSITY=0.2:0.4:0.2", nil},
		"table":   {func() request.Request { return request.Request{Rule: "B36/S23", Random: new(0.4)} }, "BIRTH[6]=0:1:1", nil},
		"time":    {func() request.Request { return custom(timed + "m = \"SUM(s) + K * TIME\"") }, "K=1:2:1", nil},
		"draw":    {func() request.Request { return custom(timed + "m = \"K * SUM(d)\"") }, "K=1:2:1", new(3.0)},
		"input": {func() request.Request {
			return request.Request{Edges: "infinite", Pattern: "-", Input: strings.NewReader("b2o$2o$bo!")}
		}, "NEIGHBOR_MAX=3:4:1", nil},
	} {
		t.Run(name, func(t *testing.T) {
			const runs = 4
			result := sweep(t, c.request(), Options{Vary: []string{c.vary}, Runs: new(runs), BurnIn: c.burnIn}, 3)
			got, a := columns(t, result), result.Axes[0]
			for point, x := range a.Values {
				samples := make([][]float64, len(result.Measures))
				for run := range runs {
					r := c.request()
					if r.Seed += run; a.Name == startDensity {
						r.Random = &x
					} else {
						r.Constants = map[string]float64{a.Name: x}
					}
					s, _, err := r.Build(t.Context())
					if err != nil {
						t.Fatal(err)
					}
					err = s.Each(t.Context(), func(r *sim.Run) error {
						values, err := r.Measures()
						for m, value := range values {
							if c.burnIn != nil && float64(r.Time()) > *c.burnIn || r.Time() == s.Generations {
								samples[m] = append(samples[m], value)
							}
						}
						return err
					})
					if err != nil {
						t.Fatal(err)
					}
				}
				for m, v := range result.Measures {
					if got, want := got[v.Name+"_mean"][point], stat.Mean(samples[m], nil); math.Abs(got-want) > 1e-9 {
						t.Errorf("%s at %v is %v, want %v", v.Name, x, got, want)
					}
				}
			}
		})
	}
}

func TestSameBytesOnAnyNumberOfWorkers(t *testing.T) {
	var want string
	for _, workers := range []int{1, 2, 7} { // over more than one batch
		r := sweep(t, request.Request{Model: "ising", Rows: 4, Cols: 6, Generations: 3}, vary(900, "TEMPERATURE=2:4:1", "FIELD=0:0.1:0.1"), workers)
		if got := csvOf(t, r) + fmt.Sprint(r.Notes); want == "" {
			want = got
		} else if got != want {
			t.Errorf("%d workers give other bytes than 1", workers)
		}
	}
}

func TestTheEarliestErrorIsReported(t *testing.T) {
	for _, workers := range []int{1, 8} {
		r := custom("[constants]\nK = 9\n[draws]\nd = \"\"\n[stocks]\ns = { initial = \"d\" }\n" +
			"[flows.f]\nto = \"s\"\nequation = \"1 / (K - TIME)\"\n[measures]\nm = \"SUM(s)\"")
		r.Seed = 3
		plan, err := New(t.Context(), r, vary(5, "K=50:0:-20"))
		if err != nil {
			t.Fatal(err)
		}
		const want = "at K=30, seed 3: cell A1, generation 30: f runs into"
		if _, err := plan.Run(t.Context(), workers, nil); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestChecksSeeTheVariedValues(t *testing.T) {
	const model = "[constants]\nA = 1\nB = 2\n[stocks]\ns = { initial = \"A\" }\n[flows.f]\nto = \"s\"\nequation = \"0\"\n" +
		"[measures]\nm = \"MEAN(s) + B\"\n[checks.order]\nrequire = \"A < B\"\nsay = \"A must be below B\""
	r := custom(model)
	r.Constants = map[string]float64{"A": 10}
	result := sweep(t, r, vary(1, "B=11:12:1"), 1)
	if got, want := csvOf(t, result), "B,m_mean,m_low,m_high\n11,21,21,21\n12,22,22,22\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := strings.Join(result.Arguments(), " "); strings.Contains(got, "--set B") {
		t.Errorf("the command both sets and varies B: %s", got)
	}
	if _, err := New(t.Context(), custom(model), vary(1, "A=0:2:1")); err == nil || err.Error() != "at A=2: A must be below B" {
		t.Errorf("got %v", err)
	}
}

func TestCancel(t *testing.T) {
	plan, err := New(t.Context(), request.Request{Model: "ising"}, vary(1000, "TEMPERATURE=1:3:0.1"))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	last := 0
	if _, err := plan.Run(ctx, 2, func(done, _ int) { last = done; cancel() }); !errors.Is(err, context.Canceled) || last > 2 {
		t.Errorf("got %v after %d runs", err, last)
	}
}
