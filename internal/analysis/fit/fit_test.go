package fit_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/lifesheet/lifesheet/internal/analysis/fit"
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

func observe(text string, series ...draft.Series) *plain.Model {
	return must(plain.Build(must(modelfile.ReadPlain("m", text, draft.Outside{Observed: series}, false))))
}

// curve is a model of y against the time.
func curve(constants, equation string) string {
	return fmt.Sprintf("format = 2\ntime = { stop = 20, dt = 1 }\nconstants = { %s }\nauxiliaries.y = '%s'\n", constants, equation)
}

// along samples a function at the times 1 to 20.
func along(name string, f func(t float64) float64) draft.Series {
	s := draft.Series{Name: name}
	for t := 1.0; t <= 20; t++ {
		s.X, s.Y = append(s.X, t), append(s.Y, f(t))
	}
	return s
}

func wobble(t float64) float64 { return 0.1 * math.Cos(2.5*t) }

// The data and the certified results are those of BoxBOD, in NIST's Statistical Reference Datasets.
func TestNISTsCertifiedResults(t *testing.T) {
	const oxygen = `format = 2
time = { stop = 10, dt = "1/64", method = "rk4" }
constants = { limit = %v, rate = %v }
stocks.Demand = 0
flows.rising = { to = "Demand", equation = "rate * (limit - Demand)" }`
	data := draft.Series{Name: "Demand", X: []float64{1, 2, 3, 5, 7, 10}, Y: []float64{109, 149, 149, 191, 213, 224}}
	for _, start := range [][2]float64{{100, 0.75}, {1, 1}, {0, 0}} {
		r := must(fit.Model(t.Context(), observe(fmt.Sprintf(oxygen, start[0], start[1]), data), []string{"limit", "rate"}, nil))
		limit, rate := r.Constants[0], r.Constants[1]
		got := []float64{limit.Value, rate.Value, limit.Error, rate.Error, r.After.SumOfSquares}
		for i, want := range []float64{213.80940889, 0.54723748542, 12.354515176, 0.10455993237, 1168.0088766} {
			if !scalar.EqualWithinRel(got[i], want, 2e-7) || !r.Converged || r.Warnings != nil {
				t.Errorf("from %v: got %v, want %v; %q", start, got[i], want, r.Warnings)
			}
		}
	}
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	const model = "format = 2\ntime = { stop = 20, dt = 1 }\nconstants = { a = 8, b = 0.3 }\nauxiliaries = { y = 'a * EXP(-b * TIME)', z = 'a + b * TIME' }"
	const fits, a, b = 400, 10, 0.2
	random := rand.New(rand.NewPCG(2, 3))
	// The second variable is far noisier for its spread than the first, so one variance for both would be wrong.
	for _, count := range []int{1, 2} {
		var covered [2]int
		falseAlarms := 0
		for range fits {
			series := []draft.Series{
				along("y", func(t float64) float64 { return a*math.Exp(-b*t) + 0.1*random.NormFloat64() }),
				along("z", func(t float64) float64 { return a + b*t + random.NormFloat64() }),
			}
			r := must(fit.Model(t.Context(), observe(model, series[:count]...), []string{"a", "b"}, nil))
			for i, truth := range []float64{a, b} {
				if c := r.Constants[i]; c.Low <= truth && truth <= c.High {
					covered[i]++
				}
			}
			falseAlarms += len(r.Warnings)
		}
		t.Logf("with %d variables, %v of %d are covered, with %d warnings", count, covered, fits, falseAlarms)
		if min(covered[0], covered[1]) < fits*92/100 || max(covered[0], covered[1]) > fits*98/100 || falseAlarms > fits/40 {
			t.Error("want about 95%, and few warnings")
		}
	}
}

func TestItSaysWhatCannotBeTrusted(t *testing.T) {
	line := along("y", func(t float64) float64 { return 6*t + wobble(t) })
	for _, c := range []struct {
		constants, equation, vary string
		data                      draft.Series
		want                      string
	}{
		{"a = 1, b = 1, c = 1", "a * b * TIME + c", "a b c", line, "cannot tell a and b apart"},
		{"a = 1, b = 1", "a * TIME", "a b", line, "A small change of b does not change"},
		{"a = 1", "a * TIME", "a=0:5", line, "a sits on its bound, 5,"},
		{"a = { value = 8, min = 7 }", "a * TIME", "a", line, "a sits on its bound, 7,"},
		{"a = 1", "a * a * TIME", "a=-9:9", line, "Other values fit as well: a = -2.449"},
		{"a = 1, b = 1", "a * TIME + b * TIME ^ 1.001", "a b", line, "can hardly tell a from b"},
		{"a = 1", "a * TIME + RANDOM(0, 1)", "a", line, "for that seed alone"},
		{"a = 1", "a * TIME ^ 2", "a", line, "run in streaks"},
		{"a = 1", "6 * TIME + 1 + ABS(a - 2)", "a", line, "at a corner"},
		{"a = 1, b = 1", "IF TIME > 10 THEN a ELSE 10000 * (b - a ^ 2 - SIN(9 * a))", "a b", along("y", func(t float64) float64 { return 90 * math.Floor(t/11) }), "has not converged"},
	} {
		r := must(fit.Model(t.Context(), observe(curve(c.constants, c.equation), c.data), strings.Fields(c.vary), nil))
		if got := strings.Join(r.Warnings, " "); !strings.Contains(got, c.want) || r.Converged == strings.Contains(got, "not converged") {
			t.Errorf("%s gives %+v and %q, want %q", c.equation, r.Constants, got, c.want)
		}
	}
}

func TestSIRsContactsAndInfectivity(t *testing.T) {
	sir, _ := builtin.Text("sir")
	truth := must(observe(sir).With("contacts", 7))
	data := along("Infected", func(time float64) float64 {
		return must(truth.At(t.Context(), time)).Values[truth.Named("Infected").Slot] + wobble(time)
	})
	r := must(fit.Model(t.Context(), observe(sir, data), []string{"contacts", "duration", "infectivity"}, nil))
	contacts, duration, infectivity := r.Constants[0], r.Constants[1], r.Constants[2]
	if !contacts.IsUndetermined || !infectivity.IsUndetermined || !math.IsNaN(contacts.Error) || !(duration.Low < duration.Before && duration.Before < duration.High) {
		t.Errorf("got %+v", r.Constants)
	}
	if got, want := contacts.Value*infectivity.Value, 7*infectivity.Before; !scalar.EqualWithinRel(got, want, 1e-3) {
		t.Errorf("their product is %v, want %v", got, want)
	}
}

func TestHardSearches(t *testing.T) {
	for _, c := range []struct {
		constants, equation, vary string
		truth                     func(t float64) float64
		want, within              float64
	}{
		{"a = 1", "SQRT(a - 3) * TIME", "a", func(t float64) float64 { return t / 10 }, 3.01, 1e-8}, // its own value fails
		{"a = 0.2", "SIN(a * TIME)", "a=0:3", func(t float64) float64 { return math.Sin(2.1 * t) }, 2.1, 1e-8},
		{"a = 3", "STEP(1, a)", "a=0:20", func(t float64) float64 { return math.Floor(t / 13) }, 13, 0.5},
		{"a = 1e-9", "a * TIME", "a", func(t float64) float64 { return -4e-6 * t }, -4e-6, 1e-14},
	} {
		r := must(fit.Model(t.Context(), observe(curve(c.constants, c.equation), along("y", c.truth)), []string{c.vary}, nil))
		if got := r.Constants[0].Value; math.Abs(got-c.want) > c.within || !r.Converged {
			t.Errorf("%s gives %v, want %v; %q", c.equation, got, c.want, r.Warnings)
		}
	}
}

func TestTheResultIsTheSameOnAnyNumberOfCores(t *testing.T) {
	m := observe(curve("a = 1, b = 1", "a * EXP(-b * TIME)"), along("y", func(t float64) float64 { return 9*math.Exp(-t/4) + wobble(t) }))
	first := must(fit.Model(t.Context(), m, []string{"a", "b"}, nil))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		if again := must(fit.Model(t.Context(), m, []string{"a", "b"}, nil)); !reflect.DeepEqual(first, again) {
			t.Errorf("got %+v, and then %+v", first, again)
		}
	}
}

func TestStatisticsByHand(t *testing.T) {
	// The model has 1, 3 and 5 at these times, so the errors are 1, 1 and -2.
	m := observe(curve("a = 2", "a * TIME"), draft.Series{Name: "y", X: []float64{2.5, 0.5, 1.5, 21}, Y: []float64{7, 0, 2, 99}})
	s := must(fit.Measure(t.Context(), m)).Series[0]
	variance := math.Pow(math.Sqrt(8.0/3)-math.Sqrt(26.0/3), 2) / 2
	got := fmt.Sprintf("%d %.9f", s.Points, []float64{s.SumOfSquares, s.RMSE, s.MAPE, s.R2, s.Bias, s.Variance, s.Covariance})
	if want := fmt.Sprintf("3 %.9f", []float64{6, math.Sqrt2, (0.5 + 2.0/7) / 2, 1 - 6.0/26, 0, variance, 1 - variance}); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRefusals(t *testing.T) {
	m := observe(curve("a = { value = 2, min = 0 }, b = 1", "a * TIME / (b - b)"), draft.Series{Name: "y", X: []float64{1, 2}, Y: []float64{1, 2}})
	for vary, want := range map[string]string{
		"a b": "more observations than constants", "a A": "twice", "c": `no constant "c"`, "y": "its equation is not a number",
		"a=1": "as in a=1:10", "a=1:2:3": "as in a=1:10", "a=x:1": `"x" is not a number`, "a=3:1": "must be below", "a=-1:": "outside the range",
		"a": "the run fails with all the values",
	} {
		if _, err := fit.Model(t.Context(), m, strings.Fields(vary), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", vary, err, want)
		}
	}
}

func TestAFitCanBeCanceled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m := observe(curve("a = 1", "a * TIME"), along("y", math.Sqrt))
	_, err := fit.Model(ctx, m, []string{"a"}, func(done, _ int) {
		if done == 1 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
