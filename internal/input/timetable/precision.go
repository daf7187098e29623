package timetable

import (
	"cmp"
	"math"
	"slices"
)

// Precision is how finely some numbers are printed. Programs round to a fixed
// number of decimals or of digits, and often drop trailing zeros, so one value
// alone says little.
type Precision struct {
	// Decimals and Digits are the most that any has. ScaledDigits is for those
	// with a suffix, which are rounded more.
	Decimals, Digits, ScaledDigits int16
	// Rounded says that some value has a Fraction. Double says that some value
	// is past single precision.
	Rounded, Double bool
	// Scale, if not 0, is the size of a run's stocks when they are all below 1.
	Scale float64

	// Some programs, lifesheet among them, give more decimals to small values,
	// which say nothing of larger ones. So the decimals are also kept by decade.
	byDecade [8]int16
	// shortValues counts those with decimals and just two significant digits.
	shortValues int
}

const (
	// FewestDigits is the least that a number is taken to have, since a file of
	// 0.5 and 1 has not rounded 0.75 to 1.
	FewestDigits = 3
	// SingleEpsilon is the relative error allowed to a number in single precision.
	SingleEpsilon = 1.0 / (1 << 23)
)

// With gives the precision of these numbers and one more.
func (d Precision) With(p Printed) Precision {
	const singleDigits = 9
	if p.Digits > singleDigits && math.Abs(p.X-float64(float32(p.X))) > math.Abs(p.X)*math.Pow10(1-int(min(p.Digits, 15))) {
		d.Double = true
	}
	if p.Scaled {
		d.ScaledDigits = max(d.ScaledDigits, p.Digits)
		return d
	}
	if p.Fraction && p.Digits == 2 {
		d.shortValues++
	}
	d.Decimals, d.Digits = max(d.Decimals, -p.Place), max(d.Digits, p.Digits)
	d.byDecade[d.decade(p.X)] = max(d.byDecade[d.decade(p.X)], -p.Place)
	d.Rounded = d.Rounded || p.Fraction
	return d
}

// Merge gives the precision of two files together.
func (d Precision) Merge(e Precision) Precision {
	for i := range d.byDecade {
		d.byDecade[i] = max(d.byDecade[i], e.byDecade[i])
	}
	d.Rounded, d.Double = d.Rounded || e.Rounded, d.Double || e.Double
	d.Decimals, d.Digits = max(d.Decimals, e.Decimals), max(d.Digits, e.Digits)
	d.shortValues += e.shortValues
	return d
}

// decade is 0 from 0.01 up, and one more for each tenth of that.
func (d Precision) decade(x float64) (n int) {
	for least := 0.01; math.Abs(x) < least && n < len(d.byDecade)-1; least /= 10 {
		n++
	}
	return n
}

// Noise is the error of arithmetic that is allowed even to a value of 0.
func (d Precision) Noise() float64 { return 1e-9 * cmp.Or(d.Scale, 1) }

// MayBeSingle reports whether the values may have been held in single
// precision before they were printed, as Vensim's are.
func (d Precision) MayBeSingle() bool { return d.Rounded && !d.Double }

// Slack gives how far the true value may lie from a printed one. Numbers that
// are not Rounded are taken as exact.
func (d Precision) Slack(printed float64) float64 {
	noise := max(d.Noise(), 1e-9*math.Abs(printed))
	if !d.Rounded {
		return noise
	}
	if !d.Double {
		noise += SingleEpsilon * math.Abs(printed)
	}
	unit := math.Pow10(-int(cmp.Or(slices.Max(d.byDecade[:d.decade(printed)+1]), d.Decimals)))
	if printed != 0 {
		// If many values have two digits and none has more, that is no coincidence.
		const many = 50
		fewest := FewestDigits
		if d.shortValues >= many {
			fewest = 2
		}
		unit = max(unit, math.Pow10(int(math.Floor(math.Log10(math.Abs(printed))))+1-max(int(d.Digits), fewest)))
	}
	return unit/2 + noise
}
