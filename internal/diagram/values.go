package diagram

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Values fills a diagram in, for one moment.
type Values struct {
	Title, Caption string
	Symbols        []Value // in the order of the diagram's
	// Lit is the Path of a loop that the SVG lights up, or nil.
	Lit []string
}

// Value is what one symbol shows.
type Value struct {
	Now, Next float64
	Cell      string // the name of its cell, or Outside
}

// Text writes a symbol's value as the picture shows it.
func (s *Symbol) Text(v Value) string {
	if s.Slot == system.None {
		return ""
	}
	text := s.Round(v.Now).String()
	if s.ShowsNext() {
		return text + NextSign + s.Round(v.Next).String()
	}
	if s.Signed && text != "0" && v.Now > 0 {
		return "+" + text
	}
	return text
}

// NextSign stands between a stock's value and its next one.
const NextSign = " → "

// Rounded is a number short enough for a symbol: Digits times 10 to the Power.
type Rounded struct {
	Digits float64
	Power  int
}

// The bounds in Round, which a sheet's formulas repeat.
const (
	LeastPlain = 1e-4      // values from this
	MostPlain  = 9999999.5 // up to this have no power of ten
	// TieBreak pushes a value that ends in 5 away from 0, so that every program rounds it alike.
	TieBreak = 1.00000000001
)

// Noise is the size below which a value is shown as 0. A computed value so
// small is most often what rounding has left of a difference.
func (s *Symbol) Noise() float64 {
	if s.Kind == Constant {
		return 1e-290
	}
	return 1e-9
}

// Round keeps four digits of a value, or all of a whole number of up to seven.
func (s *Symbol) Round(x float64) Rounded {
	size, r, decimals := math.Abs(x), Rounded{}, 0
	if size < s.Noise() || math.IsNaN(x) || math.IsInf(x, 0) {
		return r
	}
	if size >= MostPlain || size < LeastPlain {
		r.Power, decimals = int(math.Floor(math.Log10(size/9.995)))+1, 2
	} else {
		decimals = max(0, min(6, 3-int(math.Floor(math.Log10(size*TieBreak)))))
	}
	r.Digits = math.Round(x/math.Pow10(r.Power)*TieBreak*math.Pow10(decimals)) / math.Pow10(decimals)
	return r
}

func (r Rounded) String() string {
	text := strconv.FormatFloat(r.Digits, 'f', -1, 64)
	if r.Power != 0 {
		text += "E" + strconv.Itoa(r.Power)
	}
	return text
}

// Key explains the kinds of symbol that the diagram has.
func (d *Diagram) Key() string {
	var key []string
	add := func(text string, has func(*Symbol) bool) {
		if slices.ContainsFunc(d.Symbols, has) {
			key = append(key, text)
		}
	}
	add("A box is a stock.", func(s *Symbol) bool { return s.Kind == Stock && !s.OfCell })
	add("A box is a stock, with its value now and next.", (*Symbol).ShowsNext)
	add("A box with slats is a conveyor, whose contents leave after a transit time.", func(s *Symbol) bool { return s.Conveyor })
	add("A pipe is a flow.", func(s *Symbol) bool { return s.Pipe != nil && !s.TwoWay })
	add("A pipe with two heads is a bi-flow, and the dark head is its negative way.", func(s *Symbol) bool { return s.Pipe != nil && s.TwoWay })
	add("A gold ring is a constant.", func(s *Symbol) bool { return s.Kind == Constant })
	add("A small curve marks a table or a graph.", func(s *Symbol) bool { return s.Kind == Table || s.Graph })
	add("A dashed shape belongs to another cell.", func(s *Symbol) bool { return s.Ghost && s.Offset != grid.Offset{} })
	add("A dashed shape repeats one that stands elsewhere.", func(s *Symbol) bool { return s.Ghost && s.Offset == grid.Offset{} })
	add("A double line marks an array, of which the first element is shown.", func(s *Symbol) bool { return s.Element != "" })
	addArrow := func(text string, has func(*Arrow) bool) {
		if slices.ContainsFunc(d.Arrows, has) {
			key = append(key, text)
		}
	}
	addArrow(`An arrow means "is read by".`, func(*Arrow) bool { return true })
	addArrow("A dashed arrow gives an initial value.", func(a *Arrow) bool { return a.Initial })
	addArrow(`At a head, + means "more gives more" and − means "more gives less".`, func(a *Arrow) bool { return a.Sign != "" })
	addArrow("Two strokes across an arrow mark a delay.", func(a *Arrow) bool { return a.Delayed })
	if d.Markers != nil {
		key = append(key, "R marks a reinforcing loop, and B a balancing one.")
	}
	if d.Markers != nil && !d.MarkersFound {
		key = append(key, "The author named them, so their numbers may differ from lifesheet's.")
	}
	addArrow("Signs are those of "+d.run+", unless the author drew them.", func(a *Arrow) bool { return a.SignFound })
	return strings.Join(key, " ")
}
