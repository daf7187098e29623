package timetable

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
)

// Printed is a number and how finely a file shows it.
type Printed struct {
	// X is NaN where the file gives no value, and +Inf for something other than a number.
	X float64
	// Place is the power of ten of the last digit, and Digits counts the
	// significant ones. Zero has none.
	Place, Digits int16
	Scaled        bool // it has a suffix such as k
	// Fraction says that it has decimals, or has lost them to an exponent, as 1.23457e+06 has.
	Fraction bool
}

// Decade gives the power of ten of the first digit.
func (p Printed) Decade() int16 { return p.Place + p.Digits - 1 }

var (
	scales      = map[string]int{"k": 3, "K": 3, "M": 6, "B": 9, "G": 9, "T": 12, "m": -3, "u": -6, "µ": -6, "n": -9, "p": -12, "%": -2}
	scaleSuffix = regexp.MustCompile(`^(.*\d)\s?([kKMBGTmuµnp%])$`)
)

// Parse reads a truth value, or a number as programs show it, such as 1,250.5 or 1.25k.
func Parse(t *input.Table, text string) (p Printed, ok bool) {
	if x, ok := t.Number(text); ok {
		return digitsOf(text, x), true
	}
	if strings.EqualFold(text, "true") {
		return Printed{X: 1, Digits: 1}, true
	}
	m := scaleSuffix.FindStringSubmatch(text)
	if m == nil {
		return p, strings.EqualFold(text, "false")
	}
	// Before a suffix, a mark is a decimal one, however many digits follow.
	if p, ok = Parse(&input.Table{}, strings.Replace(m[1], ",", ".", 1)); !ok {
		return p, false
	}
	p.X *= math.Pow10(scales[m[2]])
	p.Place += int16(scales[m[2]])
	p.Scaled = true
	return p, expr.Finite(p.X)
}

func digitsOf(text string, x float64) Printed {
	mantissa, exponent := text, 0
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		mantissa = text[:i]
		exponent, _ = strconv.Atoi(text[i+1:])
	}
	shown, zeros := 0, 0 // the significant digits, and how many of the last are 0
	for _, b := range []byte(mantissa) {
		switch {
		case '1' <= b && b <= '9':
			shown, zeros = shown+1, 0
		case b == '0' && shown > 0:
			shown, zeros = shown+1, zeros+1
		}
	}
	if x == 0 {
		_, decimals, _ := strings.Cut(strings.Replace(mantissa, ",", ".", 1), ".")
		return Printed{Place: -int16(min(len(decimals), 300)), Fraction: decimals != ""}
	}
	// A spreadsheet stores 17 digits for any number, of which only those count that tell it from the next.
	if shown >= 16 {
		shortest, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'e', -1, 64), "e")
		shown, zeros = max(1, len(shortest)-1), 0
	}
	power := int(math.Floor(math.Log10(math.Abs(x))))
	if math.Abs(x) >= math.Pow10(power+1) { // the logarithm is not exact
		power++
	} else if math.Abs(x) < math.Pow10(power) {
		power--
	}
	p := Printed{X: x, Fraction: shown > power+1-exponent || exponent < 0}
	// Zeros count only if some are after the decimal mark.
	if shown <= power+1 {
		shown -= zeros
	}
	p.Place, p.Digits = int16(power+1-shown), int16(shown)
	return p
}
