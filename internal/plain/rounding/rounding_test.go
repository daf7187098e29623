package rounding

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/modelfile/modeltest"
	"github.com/lifesheet/lifesheet/internal/plain/plaintest"
)

const tenths = "format = 2\ntime = { stop = 20, dt = 0.1 }\n"

func filled(equation string) string {
	return tenths + "stocks.S = 0\nflows.f = { to = 'S', equation = '" + equation + "' }\n"
}

func TestWarning(t *testing.T) {
	const tie, failure, chaos = "a margin", "a power", "chaotic"
	for _, c := range []struct{ source, start, advice string }{
		{filled("IF S < 1 THEN 1 ELSE 0"), "at time 1, f is 1 but may become 0", tie},
		{filled("IF S < 1 THEN 1 ELSE 0") + "auxiliaries.first = 'f * 2'", "at time 1, f is", tie},
		{filled("DELAY(IF TIME * 3 < 0.9 THEN 1 ELSE 0, 2)"), "at time 2.3, f is 1 but may become 0", tie},
		{filled("1") + "auxiliaries.g = { equation = 'S', graph = { x = [0, 0.8], y = [0, 1], kind = 'discrete' } }", "at time 0.8, g is 0 but may become 1", tie},
		{tenths + "stocks.S = 'IF TIME + 0.1 + 0.2 > 0.3 THEN 5 ELSE 7'", "at time 0, S is 5 but may become 7", tie},
		{tenths + "auxiliaries.a = 'IF TIME + 1 + 1E-15 > 1 THEN 1 ELSE 0'", "at time 0, a is 1 but may become 0", tie},
		{tenths + "stocks.S = 1E14\nauxiliaries.a = 'IF TIME * 3 < 0.9 THEN 1 ELSE 0'", "at time 0.3, a is 1", tie},
		{tenths + "auxiliaries.a = '1 / (0.1 * 3 - 0.3 + TIME)'", "at time 0, a is 1.80144E+16 but may become an error", failure},
		{tenths + "auxiliaries.a = '1 + 0.5 ^ (1000 + 10 * TIME)'", "at time 2.3, a is 1 but may become an error", failure},
		{tenths + "stocks.x = 0.3\nflows.f = { to = 'x', equation = '(3.9 * x * (1 - x) - x) / DT' }", "at time 4.", chaos},
	} {
		warning, _, err := Warning(t.Context(), modeltest.Plain(t, c.source))
		if got := warning.String(); err != nil || !strings.HasPrefix(got, c.start) || !strings.Contains(got, c.advice) {
			t.Errorf("%s\n got %s, %v\nwant %s ... %s", c.source, got, err, c.start, c.advice)
		}
	}
}

func TestNoFalseAlarm(t *testing.T) {
	sources := []string{
		filled("IF S < 0.999999 THEN 1 ELSE 0"), // as the warning advises
		filled("IF S < 1 THEN 2.5 ELSE 0"),      // quarters are exact
		filled("IF TIME >= 0.3 THEN STEP(1, 0.7) + PULSE(1, 0.9, 0.3) ELSE INT(200 * 0.29)"),
		filled("IF TIME < 0 THEN 0.5 ^ 2000 ELSE 0 ^ 2"),
		filled("1 + 5 * S * (1 - S / 1E12) - S / 1E12"),
		filled("1E9 / 7") + "auxiliaries.balance = 'S - TIME * 1E9 / 7'",
	}
	for _, name := range builtin.PlainNames() {
		source, _ := builtin.Text(name)
		sources = append(sources, source)
	}
	for seed := range uint64(50) {
		sources = append(sources, plaintest.Source(seed, false))
	}
	for _, source := range sources {
		if warning, _, err := Warning(t.Context(), modeltest.Plain(t, source)); err != nil || !warning.IsZero() {
			t.Errorf("%s\ngot %s, %v", source, warning, err)
		}
	}
}

func TestStopsWhenCanceled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Warning(ctx, modeltest.Plain(t, filled("IF S < 1 THEN 1 ELSE 0"))); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
