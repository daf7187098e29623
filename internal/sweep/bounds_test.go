package sweep

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/system"
)

func TestSpans(t *testing.T) {
	for equation, want := range map[string]string{
		"SUM(alive)":                           "0 +Inf false",
		"SUM(heat > 2) / (ROWS * COLUMNS)":     "0 +Inf false",
		"MEAN(alive)":                          "0 1 false",
		"1 - MEAN(alive)":                      "0 1 false",
		"100 * MEAN(EAST(alive))":              "0 100 false",
		"MEAN(spin)":                           "-1 1 false",
		"ABS(MEAN(spin))":                      "0 1 false",
		"SUM(spin)":                            "-Inf +Inf false",
		"MEAN(spin * alive)":                   "-Inf +Inf false",
		"0 * SUM(alive)":                       "-Inf +Inf false",
		"MEAN(heat)":                           "-Inf +Inf false",
		"HIGHEST(NEIGHBORS(alive))":            "0 +Inf false",
		"HIGHEST(alive * (ROW = ROWS))":        "0 1 true",
		"IF SUM(spin) > 0 THEN 1 ELSE 0":       "0 1 true",
		"MIN(SUM(alive), 1)":                   "0 1 true",
		"IF SUM(spin) > 0 THEN 1 ELSE -TIME-1": "-Inf 1 false",
	} {
		m, err := toml.ParseBoard("test", `format = 1
stocks.alive = { initial = 0, states = { no = 0, yes = 1 } }
stocks.spin = { initial = 1, states = { down = -1, up = 1 } }
stocks.heat = 0
measures.m = "`+equation+`"`)
		if err != nil {
			t.Fatal(err)
		}
		s := boundsOf(m, m.Of(system.Measure)[0])
		if got := fmt.Sprint(s.low, s.high, s.isYesNo()); got != want {
			t.Errorf("%s: got %s, want %s", equation, got, want)
		}
	}
}

func TestACountsIntervalStopsAtZero(t *testing.T) {
	c := columns(t, sweep(t, request.Request{}, vary(3, "START_DENSITY=0.25:0.75:0.25"), 1))
	if low := c["population_low"]; slices.Min(low) != 0 || c["population_high"][0] <= 2*c["population_mean"][0] {
		t.Errorf("want a wide interval that is cut off at 0, and got %v", c)
	}
}
