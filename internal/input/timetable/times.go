package timetable

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
)

var summaryWords = strings.Fields("TOTAL TOTALS SUM MEAN AVERAGE MIN MAX COUNT")

// holdsTime reports whether a field is a number, or one of Stella's words for a time.
func (r *reader) holdsTime(row, col int) bool {
	text := strings.TrimSuffix(strings.ToLower(r.At(row, col)), ": end")
	_, isNumber := r.Number(text)
	word := strings.TrimSuffix(text, ":")
	return isNumber || word == "initial" || word == "final"
}

// times reads the time of each row, and stops at a row of totals. Stella
// writes Initial and Final for the first and last, and "0: end" for time 1.
func (r *reader) times(rows []int, col int) ([]float64, error) {
	times, initial := make([]float64, 0, len(rows)), false
	step := func(after int) float64 {
		if after < 0 || after+1 >= len(times) {
			return 1
		}
		return times[after+1] - times[after]
	}
	for n, i := range rows {
		text := r.At(i, col)
		time, ok := r.Number(text)
		if step, isEnd := strings.CutSuffix(strings.ToLower(text), ": end"); isEnd {
			time, ok = r.Number(step)
			time++
		}
		switch word := expr.Key(strings.TrimSuffix(text, ":")); {
		case col < 0:
			time = float64(n)
		case ok:
		case word == "INITIAL" && n == 0:
			initial = true
		case word == "FINAL" && n > 0:
			time = times[n-1] + step(n-2)
		case n > 0 && n >= len(rows)-len(summaryWords) && slices.Contains(summaryWords, word):
			return times, nil
		default:
			return nil, BadTime(r.Table, i, col)
		}
		times = append(times, time)
	}
	if initial && len(times) > 1 {
		dt := step(1)
		if times[0] = times[1] - dt; times[0] < 0 { // each row is named for the step that it ends
			for n := range times {
				times[n] += dt
			}
		}
	}
	return times, nil
}

// BadTime is the error for a field that should be a time.
func BadTime(t *input.Table, row, col int) error {
	return fmt.Errorf("%s: the time is %.20q, which is not a number", t.Place(row, col), t.At(row, col))
}

var timeWords = strings.Fields(`T TIME GEN GENERATION STEP TIMESTEP TICK ITERATION ITER TURN ROUND FRAME CYCLE EPOCH PERIOD
	SECOND MINUTE HOUR DAY WEEK MONTH QUARTER YEAR`)

// IsTimeWord reports whether a heading is one of the usual words for time.
func IsTimeWord(text string) bool {
	name, _ := SplitLabel(text[:min(len(text), 200)])
	name = strings.ToUpper(strings.Trim(name, "[]#: "))
	return slices.Contains(timeWords, name) || slices.Contains(timeWords, strings.TrimSuffix(name, "S"))
}

var (
	runPrefix  = regexp.MustCompile(`(?i)^((?:run[ _]*)?\d+)\s*:\s*`)
	runSuffix  = regexp.MustCompile(`\s+:\s+(.*)$`)
	unitSuffix = regexp.MustCompile(`\s+(\([^(),]*\)|\{[^{}]*\})$`)
)

// SplitLabel takes the run's label, and any units, off a heading.
func SplitLabel(text string) (name, run string) {
	if strings.Contains(text, ":") {
		if m := runPrefix.FindStringSubmatch(text); m != nil {
			text, run = text[len(m[0]):], m[1]
		} else if m := runSuffix.FindStringSubmatch(text); m != nil {
			text, run = text[:len(text)-len(m[0])], m[1]
		}
	}
	if strings.ContainsAny(text, "({") {
		text = unitSuffix.ReplaceAllString(text, "")
	}
	return strings.Trim(text, `"'= `), run
}

// Times reads a column as Read does, in some rows that are not totals. Without a column, the times count from 0.
func Times(t *input.Table, rows []int, col int) ([]float64, error) {
	return (&reader{Values: Values{Table: t}}).times(rows, col)
}
