package timetable_test

import (
	"math"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]timetable.Printed{
		"0.00":                {Place: -2, Fraction: true},
		"1200":                {X: 1200, Place: 2, Digits: 2},
		"1,200.0":             {X: 1200, Place: -1, Digits: 5, Fraction: true},
		"-0.0250":             {X: -0.025, Place: -4, Digits: 3, Fraction: true},
		"1.23457e+06":         {X: 1234570, Place: 1, Digits: 6, Fraction: true},
		"0.10000000000000001": {X: 0.1, Place: -1, Digits: 1, Fraction: true},
		"1,250k":              {X: 1250, Place: 0, Digits: 4, Fraction: true, Scaled: true},
		"3.5 M":               {X: 3500000, Place: 5, Digits: 2, Fraction: true, Scaled: true},
		"25%":                 {X: 0.25, Place: -2, Digits: 2, Scaled: true},
		"TRUE":                {X: 1, Digits: 1},
		"False":               {},
	} {
		if got, ok := timetable.Parse(&input.Table{}, text); !ok || got != want {
			t.Errorf("%s: got %+v, %t; want %+v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "k", "NaN", "12kg", "1e308k"} {
		if got, ok := timetable.Parse(&input.Table{}, text); ok {
			t.Errorf("%q is read as %+v", text, got)
		}
	}
}

func precisionOf(numbers string) (d timetable.Precision) {
	for text := range strings.FieldsSeq(numbers) {
		p, _ := timetable.Parse(&input.Table{}, text)
		d = d.With(p)
	}
	return d
}

func TestSlack(t *testing.T) {
	for _, c := range []struct {
		name, file, otherFile string
		printed, want         float64
	}{
		{"whole numbers are exact", "1 20", "300", 0, 1e-9},
		{"two decimals", "123.45", "0.5", 0.5, 0.005},
		{"four digits", "0.5", "1.234 1234", 1234, 0.5},
		{"at least three digits", "0.15 25", "", 25, 0.05},
		{"many values of two digits", strings.Repeat("0.15 ", 25), strings.Repeat("2.5 ", 25), 25, 0.5},
		{"small values say nothing of large ones", "123.45", "0.00012", 0.5, 0.005},
		{"small values have their own decimals", "123.45", "0.00012", 0.00012, 0.000005},
		{"single precision", "1024.00000000", "", 1024, 1.0/8192 + 1024e-9},
		{"double precision", "1024.00000000", "0.12345678901", 1024, 1024e-9},
	} {
		got := precisionOf(c.file).Merge(precisionOf(c.otherFile)).Slack(c.printed)
		if math.Abs(got-c.want) > c.want/100 {
			t.Errorf("%s: the slack of %g is %g, want %g", c.name, c.printed, got, c.want)
		}
	}
}
