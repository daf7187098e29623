// Package picture draws a run: as a PNG of generations side by side or as an
// animated GIF. Every cell gets at least one pixel, so no pattern is ever
// blurred away. It knows no model in particular, and nothing of files.
package picture

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/system"
)

const (
	mostWholeValues = 17 // whole values that each get a swatch of their own
	rampSteps       = 41 // odd, so that 0 has a step in a scale around it
)

// A Swatch is one way to draw a cell.
type Swatch struct {
	Name, Color string
	Symbol      string // stands in for the color on a terminal without any
	Numeral     string // is written in a cell that has room
}

// Key says how each cell is drawn: by named states, by a few whole values, or
// along a ramp.
type Key struct {
	Swatches []Swatch

	label string
	looks automaton.Looks // of named states; nil for numbers

	v                  *system.Var
	low, high          float64   // of the values seen
	wholeValues        []float64 // the values seen, in order, while they are few and whole
	ramp               bool
	from, to           float64 // the ends of the scale
	belowMin, aboveMax bool    // whether a value has passed an end of a fixed scale
}

// NewKey gives the key to a variable or, without one, to the model's states.
func NewKey(m *automaton.Model, variable string) (*Key, error) {
	v, err := m.Field(variable)
	if err != nil {
		return nil, err
	}
	k := &Key{v: v, label: v.Label, low: math.Inf(1), high: math.Inf(-1)}
	if v.Label == "Stock" || v.Kind == system.Draw { // labels that many variables share
		k.label = v.Name
	}
	if len(v.States) == 0 {
		return k, nil
	}
	if k.looks = automaton.LooksOf(v); variable == "" {
		k.looks, k.label = m.Looks(), ""
	}
	for _, look := range k.looks {
		k.Swatches = append(k.Swatches, Swatch{Name: look.Name, Color: look.Color, Symbol: look.Symbol})
	}
	return k, nil
}

// FitRun fits the scale to generations 0 to last, so that a color means the
// same in all of them. It calls visited after each.
func (k *Key) FitRun(ctx context.Context, s *sim.Setup, last int, visited func()) error {
	if k.looks != nil {
		return nil
	}
	short := *s
	short.Generations = last
	return short.Each(ctx, func(r *sim.Run) error {
		visited()
		return k.Fit(r)
	})
}

// Fit widens the scale to hold this generation.
func (k *Key) Fit(r *sim.Run) error {
	if k.looks != nil {
		return nil
	}
	field, err := r.Field(k.v.Slot)
	if err != nil {
		return err
	}
	for _, x := range field {
		k.belowMin = k.belowMin || x < k.clamp(x)
		k.aboveMax = k.aboveMax || x > k.clamp(x)
		x = k.clamp(x)
		k.low, k.high = min(k.low, x), max(k.high, x)
		if k.ramp {
			continue
		}
		if i, seen := slices.BinarySearch(k.wholeValues, x); !seen {
			k.wholeValues = slices.Insert(k.wholeValues, i, x)
			k.ramp = x != math.Floor(x) || len(k.wholeValues) > mostWholeValues
		}
	}
	k.rescale()
	return nil
}

// fixed reports whether the model file sets the scale, as it does the workbook's.
func (k *Key) fixed() bool {
	return k.v.Kind == system.Stock && expr.Finite(k.v.Min) && expr.Finite(k.v.Max)
}

// clamp draws a value beyond a fixed scale as the nearer end, so that one
// extreme cell does not make all the others look alike.
func (k *Key) clamp(x float64) float64 {
	if !k.fixed() {
		return x
	}
	return min(max(x, k.v.Min), k.v.Max)
}

func (k *Key) rescale() {
	colors := []string{palette.Paper, palette.Navy}
	k.from, k.to = min(k.low, 0), k.high
	farFromZero := k.low > k.high/2 && k.low < k.high // starting at 0 would waste half the scale
	switch v := k.v; {
	case v.Kind == system.Stock:
		if colors = v.Colors; len(colors) < 2 {
			colors = []string{palette.Paper, palette.Ink}
		}
		if k.fixed() {
			k.from, k.to = v.Min, v.Max
		} else if farFromZero {
			k.from = k.low
		}
	case k.low < 0:
		colors, k.to = []string{palette.Amber, palette.Paper, palette.Blue}, max(-k.low, k.high)
		k.from = -k.to
	case v.Kind == system.Flow:
		colors = []string{palette.Paper, palette.Blue}
	case farFromZero:
		k.from = k.low
	}
	if k.ramp && !k.fixed() {
		k.from, k.to = roundOut(k.from, k.to)
	}
	k.Swatches = k.Swatches[:0]
	if !k.ramp {
		for _, x := range k.wholeValues {
			s := Swatch{Name: k.number(x), Color: automaton.Blend(colors, k.position(x)), Symbol: "."}
			if s.Name != "0" {
				s.Symbol, s.Numeral = s.Name, s.Name
			}
			k.Swatches = append(k.Swatches, s)
		}
		return
	}
	for i := range rampSteps {
		const symbols = ".,:-=+*%@#"
		at := float64(i) / (rampSteps - 1)
		k.Swatches = append(k.Swatches, Swatch{Color: automaton.Blend(colors, at), Symbol: string(symbols[i*len(symbols)/rampSteps])})
	}
}

// roundOut moves the ends of a scale outward to round numbers.
func roundOut(from, to float64) (float64, float64) {
	unit := math.Pow10(int(math.Floor(math.Log10(to/2-from/2)))) / 2
	low, high := math.Floor(from/unit+1e-9)*unit, math.Ceil(to/unit-1e-9)*unit
	if to <= from || !expr.Finite(low) || !expr.Finite(high) {
		return from, to
	}
	return low, high
}

// position gives where x lies on the scale, from 0 to 1.
func (k *Key) position(x float64) float64 {
	span := k.to/2 - k.from/2 // halved, so that it cannot overflow
	if span <= 0 {
		return 0
	}
	return min(max((x/2-k.from/2)/span, 0), 1)
}

func (k *Key) number(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64)
	sign := ""
	switch {
	case k.v.Kind == system.Flow && x > 0:
		sign = "+"
	case k.belowMin && x == k.from:
		sign = "≤"
	case k.aboveMax && x == k.to:
		sign = "≥"
	}
	return sign + expr.Format(rounded)
}

// Cells gives each cell's index among the swatches.
func (k *Key) Cells(r *sim.Run, out []int) ([]int, error) {
	if k.looks != nil {
		return r.Looks(k.looks, out)
	}
	field, err := r.Field(k.v.Slot)
	if err != nil {
		return nil, err
	}
	out = slices.Grow(out[:0], len(field))[:len(field)]
	for i, x := range field {
		if k.ramp {
			out[i] = int(math.Round(k.position(x) * (rampSteps - 1)))
		} else {
			out[i], _ = slices.BinarySearch(k.wholeValues, k.clamp(x))
		}
	}
	return out, nil
}

// ZeroSwatch gives the index of the swatch that an empty cell has.
func (k *Key) ZeroSwatch() int { return max(0, slices.Index(k.wholeValues, 0)) }

// An Entry of a legend is one swatch and its name, or a strip of them
// between the names of its ends.
type Entry struct {
	Before, After string
	Swatches      []Swatch
}

// Legend lists what the colors mean.
func (k *Key) Legend() []Entry {
	const mostNames = 12
	var entries []Entry
	if k.label != "" {
		entries = append(entries, Entry{Before: k.label + ":"})
	}
	if k.ramp {
		return append(entries, Entry{k.number(k.from), k.number(k.to), k.Swatches})
	}
	named, rest := k.Swatches, []Swatch(nil)
	if k.looks != nil && len(named) > mostNames { // the fading states of a Generations rule, most likely
		named, rest = named[:2], named[2:]
	}
	for i, s := range named {
		entries = append(entries, Entry{After: s.Name, Swatches: named[i : i+1]})
	}
	if len(rest) > 0 {
		entries = append(entries, Entry{rest[0].Name, rest[len(rest)-1].Name, rest})
	}
	return entries
}

// At gives the swatch at place i of n along the entry's strip.
func (e Entry) At(i, n int) Swatch {
	return e.Swatches[i*(len(e.Swatches)-1)/max(1, n-1)]
}
