package automaton

import (
	"encoding/hex"
	"fmt"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Look is how a cell is drawn when a stock has a certain value.
type Look struct {
	system.State
	Slot int
	// AtLeast makes the look a band: it holds from Value up, unless a later
	// band does too.
	AtLeast bool
}

// Looks lists the ways to draw a cell. The first is for any cell that no
// other fits.
type Looks []Look

// Index picks a cell's look. value gives its stocks by slot. Where several
// stocks have something to show, the first in the file wins.
func (looks Looks) Index(value func(slot int) float64) int {
	found := 0
	for i := 1; i < len(looks) && (found == 0 || looks[i].AtLeast); i++ {
		if x := value(looks[i].Slot); x == looks[i].Value || looks[i].AtLeast && x > looks[i].Value {
			found = i
		}
	}
	return found
}

// Looks draws the whole model: the states of all its stocks together, or the
// first stock alone when that one has no states.
func (m *Model) Looks() Looks {
	stocks := m.Of(system.Stock)
	looks := LooksOf(stocks[0])
	for _, stock := range stocks[1:] {
		if len(stocks[0].States) > 0 && len(stock.States) > 0 {
			looks = append(looks, LooksOf(stock)[1:]...)
		}
	}
	// Every stock has the same default symbols, so give each repeat another.
	for i := range looks {
		if slices.ContainsFunc(looks[:i], func(l Look) bool { return l.Symbol == looks[i].Symbol }) {
			looks[i].Symbol = DefaultState(i).Symbol
		}
	}
	return looks
}

// LooksOf draws one field: by its states, or else in bands over its Scale.
func LooksOf(v *system.Var) Looks {
	var looks Looks
	for _, s := range v.States {
		looks = append(looks, Look{State: s, Slot: v.Slot})
	}
	if len(looks) > 0 {
		return looks
	}
	const symbols = ".,:-=+*%@#"
	colors := v.Colors
	if len(colors) < 2 {
		colors = []string{palette.Paper, palette.Ink}
	}
	low, high := v.Scale()
	for i := range len(symbols) {
		from := math.Round((low+(high-low)*float64(i)/float64(len(symbols)))*1e9) / 1e9
		color := Blend(colors, float64(i)/float64(len(symbols)-1))
		looks = append(looks, Look{system.State{Value: from, Name: expr.Format(from), Color: color, Symbol: symbols[i : i+1]}, v.Slot, true})
	}
	return looks
}

// Blend gives the color at a position from 0 to 1 along two or more colors.
func Blend(colors []string, at float64) string {
	at *= float64(len(colors) - 1)
	i := min(int(at), len(colors)-2)
	ends, _ := hex.DecodeString(colors[i] + colors[i+1])
	mix := func(channel int) int {
		from, to := float64(ends[channel]), float64(ends[3+channel])
		return int(math.Round(from + float64((at-float64(i))*(to-from))))
	}
	return fmt.Sprintf("%02X%02X%02X", mix(0), mix(1), mix(2))
}

// DefaultState gives the color and the symbol of a stock's state i, where the
// model names none.
func DefaultState(i int) system.State {
	const symbols = ".#23456789abcdefghijklmnopqrstuvwxyz+"
	colors := []string{palette.Ink, palette.Blue, palette.Amber, palette.Green, palette.Pink, palette.Rust, palette.Muted}
	state := system.State{Color: palette.Paper, Symbol: string(symbols[min(i, len(symbols)-1)])}
	if i > 0 {
		state.Color = colors[(i-1)%len(colors)]
	}
	return state
}
