package curves

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/system"
)

// The bits of a number in single precision, and those that we trust of one in
// double precision, which a spreadsheet may have cut to 15 digits.
const singleBits, doubleBits = 24, 44

func precisionOf(run *runfile.PlainRun) timetable.Precision {
	d := timetable.Precision{Digits: timetable.FewestDigits, ScaledDigits: timetable.FewestDigits, Double: run.Exact}
	for _, s := range run.Series {
		for _, p := range s.Values {
			d = d.With(p)
		}
	}
	return d
}

// slack gives how far rounding can have moved a value. Unlike a board, a plain
// run has no whole numbers that are sure to be exact.
func (j *Judgment) slack(p timetable.Printed, d timetable.Precision) float64 {
	switch {
	case j.Run.Exact:
		return noise(p.X, false)
	case p.Scaled:
		return halfUnit(p.Decade()+1-d.ScaledDigits) + noise(p.X, j.Single)
	case p.Digits == 0:
		return halfUnit(-d.Decimals)
	}
	return halfUnit(max(-d.Decimals, p.Decade()+1-d.Digits)) + noise(p.X, j.Single)
}

func halfUnit(place int16) float64 { return math.Pow10(int(place)) / 2 }

// noise is the error of storing one number.
func noise(x float64, single bool) float64 {
	switch {
	case math.IsInf(x, 0):
		return 0
	case single:
		return math.Abs(x) / (1 << (singleBits - 1))
	}
	return math.Abs(x) * 1e-12
}

// useOwnDigits lets a column have a format of its own, as Stella's can, if
// that accounts for all its differences and they look like rounding.
func (c *Column) useOwnDigits(single bool) {
	places, finest := map[int16]int16{}, int16(0) // by decade, and over all
	for _, p := range c.Values {
		if old, seen := places[p.Decade()]; p.Digits > 0 && (!seen || p.Place < old) {
			places[p.Decade()], finest = p.Place, min(finest, p.Place)
		}
	}
	slack := slices.Clone(c.slack)
	for row, p := range c.Values {
		place := finest
		if p.Digits > 0 {
			place = min(places[p.Decade()], max(finest, p.Decade()+1-timetable.FewestDigits))
		}
		slack[row] = max(slack[row], halfUnit(place)+noise(p.X, single))
	}
	if !c.exceeds(slack) && c.looksRounded(slack) {
		c.slack, c.FewerDigits = slack, true
	}
}

// looksRounded reports whether the file has several values, some well above the
// model's and some well below. A small mistake moves them all one way.
func (c *Column) looksRounded(slack []float64) bool {
	above, below := map[float64]bool{}, map[float64]bool{}
	for row, p := range c.Values {
		if off := p.X - c.Want[row]; off > slack[row]/4 {
			above[p.X] = true
		} else if off < -slack[row]/4 {
			below[p.X] = true
		}
		if len(above) >= 2 && len(below) >= 2 {
			return true
		}
	}
	return false
}

// margins says, by column and row, how far errors of arithmetic can have taken
// a right run. It measures that, by making runs that round every operation.
func (j *Judgment) margins(ctx context.Context) [][]float64 {
	const runs, safety = 4, 4
	bits := doubleBits
	if j.Single {
		bits = singleBits
	}
	margins := make([][]float64, len(j.Columns))
	for i := range margins {
		margins[i] = make([]float64, len(j.steps))
	}
	for n := range runs {
		// A run that fails says nothing of the rows after that.
		_ = j.each(ctx, j.Model, rounder(bits, n, j.Model.Seed != system.None), func(row int, values []float64) error {
			for i, c := range j.Columns {
				margins[i][row] = max(margins[i][row], safety*math.Abs(values[c.Var.Slot]-c.Want[row]))
			}
			return nil
		})
	}
	// An error may pass through 0, so a margin never shrinks. Nor is it below the
	// last digits of the variable's largest value, which other programs' functions lose.
	for i, c := range j.Columns {
		most := 0.0
		for row, want := range c.Want {
			if !math.IsNaN(want) {
				most = max(most, margins[i][row], math.Ldexp(safety*math.Abs(want), -bits), math.Ldexp(j.largest, -52))
			}
			margins[i][row] = most
		}
	}
	return margins
}

// rounder keeps so many bits of a number: the nearest for seed 0, and otherwise
// one of the two neighbors at random. A number that fits stays as it is.
func rounder(bits, seed int, draws bool) func(float64) float64 {
	dropped := uint64(1)<<(53-bits) - 1
	random := rand.NewPCG(uint64(seed), 0)
	return func(x float64) float64 {
		push := dropped / 2
		if seed > 0 {
			push = random.Uint64() >> 63 * dropped
		}
		// Random draws are made from large whole numbers, which must stay exact.
		if draws && x == math.Trunc(x) || math.IsNaN(x) {
			return x
		}
		return math.Float64frombits((math.Float64bits(x) + push) &^ dropped)
	}
}

// Coarse lists the variables that agree only because the file has too few
// digits to show them. hopeless says that the agreement as a whole means nothing.
func (j *Judgment) Coarse() (names []string, hopeless bool) {
	var judged, shownRounded, leansOnRounding bool
	for _, c := range j.Columns {
		var slack, furthest float64
		for row, want := range c.Want {
			x := c.Values[row].X
			if math.Abs(x-want) > noise(x, j.Single)+1e-12*j.largest {
				slack = max(slack, c.slack[row])
			}
			if math.Abs(x-want) > 1e-12*j.largest {
				furthest = max(furthest, math.Abs(x-want))
			}
		}
		// The digits must show a twentieth of the span, and single precision a hundredth.
		if slack > c.span()/20 || slack == 0 && furthest > c.span()/100 {
			names = append(names, c.Var.Name)
		} else if c.Moves() {
			judged = true
		}
		shownRounded = shownRounded || c.looksRounded(c.slack)
		low, high := c.extent()
		leansOnRounding = leansOnRounding || slack > max(-low, high)/1000
	}
	// Short numbers may be exact, so much rounding is allowed only if the file shows that it rounds.
	return names, len(names) > 0 && !judged || leansOnRounding && !shownRounded
}

// fitsSingle reports whether each of the file's values is one that single precision can hold.
func (j *Judgment) fitsSingle() bool {
	for _, c := range j.Columns {
		for _, p := range c.Values {
			if math.Abs(p.X-float64(float32(p.X))) > 2*halfUnit(p.Place) {
				return false
			}
		}
	}
	return j.Single
}

// MayBeExact reports whether a file that is too coarse, if it was rounded, may
// as well hold short numbers in full. One that stands still while the model
// moves has more likely lost its changes.
func (j *Judgment) MayBeExact() bool {
	moves := func(c *Column) bool {
		return slices.ContainsFunc(c.Values, func(p timetable.Printed) bool { return math.Abs(p.X-c.Values[0].X) > 0 })
	}
	_, hopeless := j.Coarse()
	return hopeless && (slices.ContainsFunc(j.Columns, moves) || !slices.ContainsFunc(j.Columns, (*Column).Moves))
}
