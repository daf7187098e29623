package sweep

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/system"
)

func plainModelOf(time, body string) request.Request {
	return request.Request{Model: "-", Input: strings.NewReader("format = 2\ntime = { " + time + " }\n" + body)}
}

const growth = "constants.rate = 0.1\nstocks.s = 100\nflows.f = { to = 's', equation = 'rate * s' }"

func study(t *testing.T, r request.Request, o Options, workers int) *Sample {
	t.Helper()
	s, err := NewStudy(t.Context(), r, o)
	if err != nil {
		t.Fatal(err)
	}
	sample, err := s.Run(t.Context(), workers, nil)
	if err == nil {
		err = sample.Follow(t.Context(), workers, 2, func(int, int) {})
	}
	if err != nil {
		t.Fatal(err)
	}
	return sample
}

func near(got, want []float64, share float64) bool {
	return slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= share*math.Abs(b) })
}

// So many runs and times need the runs to be made more than once.
func TestPercentilesOfExponentialGrowthAreExact(t *testing.T) {
	o := Options{Uncertain: []string{"rate=uniform(0.05,0.15)"}, Runs: new(20_000), OverTime: "s"}
	sample := study(t, plainModelOf("stop = 20, dt = 0.125, method = 'rk4'", growth), o, 2)
	if len(sample.Times)**o.Runs <= bandValues {
		t.Fatal("one pass is enough")
	}
	for i, time := range sample.Times[1:] {
		want := []float64{100 * (math.Exp(0.15*time) - math.Exp(0.05*time)) / (0.1 * time)}
		for _, p := range []float64{0.05, 0.25, 0.5, 0.75, 0.95} {
			want = append(want, 100*math.Exp((0.05+0.1*p)*time))
		}
		if got := sample.Bands[0][i+1].Numbers(); !near(got, want, 2e-4) {
			t.Fatalf("at time %v the mean and percentiles are %v, want %v", time, got, want)
		}
	}
}

// The normal's percentiles are 1.644854 and 0.674490 deviations from its mean. That lognormal has
// a median of 1 and a logarithm whose deviation is 1. Half a normal has the 52.5th percentile for its 5th.
func TestDistributionsAgreeWithTables(t *testing.T) {
	for text, want := range map[string][]float64{
		"k=uniform(2, 4)":                  {3, 2.1, 2.5, 3, 3.5, 3.9},
		"k = Normal(10,2)":                 {10, 6.710293, 8.65102, 10, 11.34898, 13.289707},
		"k=lognormal(1.648721,2.161197)":   {1.648721, 0.193041, 0.509416, 1, 1.963031, 5.180252},
		"k=triangular(0,1,4)":              {5.0 / 3, math.Sqrt(0.2), 1, 4 - math.Sqrt(6), 4 - math.Sqrt(3), 4 - math.Sqrt(0.6)},
		"k=uniform(1000000,1000000.0001)":  {1000000.00005, 1000000.000005, 1000000.000025, 1000000.00005, 1000000.000075, 1000000.000095},
		"positive=normal(0,1)":             {0.797885, 0.062707, 0.318639, 0.67449, 1.150349, 1.959964},
		"shape[1]=triangular(-8,-8,-4e+0)": {-20.0 / 3, -4 - math.Sqrt(15.2), -4 - math.Sqrt(12), -4 - math.Sqrt(8), -6, -4 - math.Sqrt(0.8)},
	} {
		r := plainModelOf("stop = 1", "constants = { k = 0, positive = { value = 0, min = 0 } }\n"+
			"graphs.shape = { x = [0, 1], y = [0, 0] }\nauxiliaries.x = 'k + positive + shape(1)'")
		if got := study(t, r, Options{Uncertain: []string{text}, Runs: new(20_000)}, 2).Summaries[0].Numbers(); !near(got, want, 2e-3) {
			t.Errorf("%s gives %v, want %v", text, got, want)
		}
	}
}

func TestEachSliceHasOneRun(t *testing.T) {
	o := Options{Uncertain: []string{"rate=uniform(0,1)", "s=uniform(0,1)"}, Runs: new(50)}
	sample := study(t, plainModelOf("stop = 1", growth), o, 1)
	for _, values := range sample.Values {
		for i, x := range slices.Sorted(slices.Values(values)) {
			if int(50*x) != i {
				t.Fatalf("%v is not in slice %d", x, i)
			}
		}
	}
}

func TestRanksShareTies(t *testing.T) {
	if got, want := ranks([]float64{7, -1, 7, 3, 7, 9}), []float64{4, 1, 4, 2, 4, 6}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEverySampledRunCanBeRepeated(t *testing.T) {
	const body = "constants = { wait = 2, gain = 1 }\nstocks.s = { initial = 5, non_negative = true }\n" +
		"flows.f = { to = 's', equation = 'gain * NORMAL(0, 1) - DELAY(s, wait) / 4' }"
	for _, inputs := range [][]string{{"gain=normal(1,0.3)", "s=uniform(1,9)"}, {"wait=uniform(0.1,3)"}, {"seed"}} {
		o := Options{Uncertain: inputs, Runs: new(40), Variables: []string{"s", "peak(s)", "PEAK TIME( s )", "least(f)", "total(f)"}}
		r := plainModelOf("stop = 9, dt = 0.5", body)
		r.Seed, r.SeedChosen = 3, true
		sample := study(t, r, o, 2)
		for run := range *o.Runs {
			r := plainModelOf("stop = 9, dt = 0.5", body)
			r.Seed, r.Constants = 3+run, map[string]float64{}
			for i, name := range sample.Inputs {
				r.Constants[name] = sample.Values[i][run]
			}
			m, err := r.Plain()
			if err != nil {
				t.Fatal(err)
			}
			var s, f []float64
			if err := m.Each(t.Context(), func(r *plain.Run) error {
				s, f = append(s, r.Values[m.Named("s").Slot]), append(f, r.Values[m.Named("f").Slot])
				return nil
			}); err != nil {
				t.Fatal(err)
			}
			got, last := column(sample.Results, run), s[len(s)-1]
			want := []float64{last, slices.Max(s), 0.5 * float64(slices.Index(s, slices.Max(s))), slices.Min(f)}
			if !slices.Equal(got[:4], want) || math.Abs(got[4]-(last-s[0])) > 1e-12 {
				t.Fatalf("%v, run %d: got %v, want %v and %v", inputs, run, got, want, last-s[0])
			}
		}
	}
}

func TestSummariesAfterABurnIn(t *testing.T) {
	o := Options{Vary: []string{"k=1,2"}, BurnIn: new(2.0), Variables: []string{"x", "peak(x)", "peak_time(x)", "least(x)", "total(x)"}}
	for method, want := range map[string]string{"euler": "2,5,8,2,4,14", "rk4": "2,5,8,2,4,12"} {
		r := plainModelOf("stop = 4, method = '"+method+"'", "constants.k = 1\nauxiliaries.x = 'k * (6 - TIME)'")
		if got := csvOf(t, sweep(t, r, o, 1)); !strings.HasSuffix(got, "\n"+want+"\n") {
			t.Errorf("%s gives %s, want %s", method, got, want)
		}
	}
}

func TestFailedRunsAreCountedAndLeftOut(t *testing.T) {
	const body = "constants.k = 1\nauxiliaries = { x = 'k', unread = 'IF TIME = 2 THEN SQRT(k) ELSE 0' }"
	o := Options{Uncertain: []string{"k=uniform(-1,3)"}, Runs: new(400), Variables: []string{"x"}}
	sample := study(t, plainModelOf("stop = 4", body), o, 2)
	for run, err := range sample.Failures {
		if k := sample.Values[0][run]; (err != nil) != (k < 0) {
			t.Errorf("with k = %v the run gives %v", k, err)
		}
	}
	notes := fmt.Sprint(sample.Warnings, sample.Details)
	if !strings.Contains(notes, "100 of 400 runs failed") || !strings.Contains(notes, "with k=-0.") || !strings.Contains(notes, "unread fails at time 2") {
		t.Errorf("the notes are %s", notes)
	}
	if want := []float64{1.5, 0.15, 0.75, 1.5, 2.25, 2.85}; !near(sample.Summaries[0].Numbers(), want, 0.06) || !near(sample.Bands[0][0].Numbers(), want, 0.06) {
		t.Errorf("got %v, and at the start %v", sample.Summaries[0], sample.Bands[0][0])
	}
}

func TestChartsShowNoNoise(t *testing.T) {
	const body = `constants = { u = 1, unread = 1 }
		auxiliaries = { drained = "(1000 + u - 1000 - u) + 1000 * (TIME < 1)", beds = "INT(u)", level = "(0.1 * TIME + u) - 0.1 * TIME" }`
	o := Options{Uncertain: []string{"unread=uniform(0,1)", "u=uniform(0,16)"}, Runs: new(1600), Variables: []string{"drained", "peak_time(level)", "beds"}}
	charts, leftOut := study(t, plainModelOf("stop = 9", body), o, 2).Charts()
	if want := "The same in every run: drained at time 9 and Time of the peak of level."; leftOut != want || len(charts) != 1 || charts[0].Bands == nil {
		t.Fatalf("there are %d charts, and %q", len(charts), leftOut)
	}
	if h := charts[0].Histogram; !slices.Equal(h.Counts, slices.Repeat([]float64{100}, 16)) || h.Edges[0] != -0.5 {
		t.Errorf("the histogram has %v between %v", h.Counts, h.Edges)
	}
	if bars := charts[0].Tornado.Bars; bars[0].Name != "u" || bars[0].Effect != chart.Raises || bars[1].Effect != chart.Unclear {
		t.Errorf("the tornado is %v", bars)
	}
}

func TestAnInputMustNotMoveTheClock(t *testing.T) {
	const text = "{UTF-8}\nk = 10 ~~|\nx = Time ~~|\nINITIAL TIME = %s ~~|\nFINAL TIME = %s ~~|\nTIME STEP = %s ~~|\n"
	for _, model := range []string{fmt.Sprintf(text, "k - 10", "20", "1"), fmt.Sprintf(text, "0", "k", "1"), fmt.Sprintf(text, "0", "20", "k / 10")} {
		_, err := NewStudy(t.Context(), request.Request{Model: "-", Input: strings.NewReader(model)}, Options{Uncertain: []string{"k=uniform(5,15)"}})
		if err == nil || !strings.Contains(err.Error(), "k moves the clock") {
			t.Errorf("got %v for\n%s", err, model)
		}
	}
}

func TestAStudyIsTheSameOnAnyNumberOfWorkers(t *testing.T) {
	printed := func(seed, workers int) string {
		o := Options{Uncertain: []string{"contacts=normal(6,1)", "duration=triangular(3,5,9)"}, Runs: new(601)}
		sample := study(t, request.Request{Model: "sir", Seed: seed, SeedChosen: true}, o, workers)
		return fmt.Sprint(sample.Values, sample.Results, sample.Summaries, sample.Bands, sample.Correlations)
	}
	if one := printed(1, 1); one != printed(1, 3) || one != printed(1, 100) || one == printed(2, 1) {
		t.Error("the result should go by the seed alone")
	}
}

func TestPercentilesOverSeedsLeaveTheIntervalAlone(t *testing.T) {
	const body = "constants.k = 1\nauxiliaries.x = 'RANDOM(0, 100 * k)'"
	o := Options{Vary: []string{"k=1,2"}, Runs: new(4000)}
	without := columns(t, sweep(t, plainModelOf("stop = 1", body), o, 2))
	o.Percentiles = true
	c := columns(t, sweep(t, plainModelOf("stop = 1", body), o, 2))
	if got := []float64{c["x_p5"][1], c["x_p25"][1], c["x_p50"][1], c["x_p95"][1]}; !near(got, []float64{10, 50, 100, 190}, 0.12) {
		t.Errorf("the percentiles are %v", got)
	}
	if !slices.Equal(c["x_low"], without["x_low"]) || c["x_high"][1]-c["x_low"][1] > 4 {
		t.Errorf("the interval is %v to %v", c["x_low"], c["x_high"])
	}
}

func TestAStudyReportsProgressAndCanBeCanceled(t *testing.T) {
	s, err := NewStudy(t.Context(), request.Request{Model: "sir"}, Options{Uncertain: []string{"contacts=uniform(4,8)"}, Runs: new(50_000)})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	last := 0
	if _, err := s.Run(ctx, 2, func(done, _ int) { last = done; cancel() }); !errors.Is(err, context.Canceled) || last == 0 || last > 1000 {
		t.Errorf("got %v after %d runs", err, last)
	}
}

func FuzzDistribution(f *testing.F) {
	for _, seed := range []string{"a=uniform(4,8)", "a=b=normal(0,1e-320)", "a=lognormal(1e-300,1e-295)", "a=triangular(-1e99,0,5e-324)"} {
		f.Add(seed, 0.3)
	}
	f.Fuzz(func(t *testing.T, text string, share float64) {
		_, d, err := parseDistribution(text)
		if err != nil || !(share >= 0 && share <= 1) || d.keepWithin(&system.Var{Min: math.Inf(-1), Max: math.Inf(1)}) != nil {
			return
		}
		if x := d.sampler()(share); !(d.least <= x && x <= d.most) || math.IsInf(x, 0) {
			t.Errorf("%s gives %v at %v", text, x, share)
		}
	})
}
