package boardbook

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// compact says that the board is drawn in small squares, so that a screen
// and a page show more of it.
func (b *book) compact() bool { return b.size.Cols > 40 }

// squareWidth gives the width of a column that can show any of these fields.
func (b *book) squareWidth(vars ...*system.Var) float64 {
	width := 3.7
	switch {
	case b.size.Cols > 999:
		width = 4.2
	case b.size.Cols > 99:
		width = 3.15
	case b.compact():
		width = 2.75
	}
	for _, v := range vars {
		width = max(width, b.digitsWidth(v))
	}
	return width
}

func (b *book) squareHeight() float64 {
	if b.compact() || b.size.Rows > 12 {
		return 15
	}
	return xlsx.DefaultHeight
}

// sized gives a style the type size of the squares.
func (b *book) sized(s xlsx.Style) xlsx.Style {
	if b.compact() {
		s.Size = 8
	}
	return s
}

// square gives the style of a field's cells, before any highlight.
func (b *book) square(v *system.Var) xlsx.Style {
	s := b.sized(theme.Square)
	s.Format = b.numberFormat(v)
	changesState := v.Kind == system.Flow && v.Whole && len(b.stock().States) > 0
	alwaysShort := len(v.States) > 0 || b.isCount(v) || changesState
	s.Shrink = !alwaysShort
	if !v.Whole {
		s.Size = min(s.Size, 9)
	}
	if v.Kind == system.Stock {
		if color := automaton.LooksOf(v)[0].Color; color != palette.Paper {
			s.Fill, s.Color = color, palette.On(color)
		}
	}
	return s
}

// isCount reports whether v adds up the states of other cells, or is a truth value.
func (b *book) isCount(v *system.Var) bool {
	source, _ := b.model.Stencil(v)
	return source != system.None && len(b.model.Vars[source].States) > 0 || v.Kind == system.Auxiliary && v.Eq.Op.IsTruth()
}

// highlights colors a field whose range has this top left cell. The rules test
// only a cell's own value, since Numbers keeps no others.
func (b *book) highlights(v *system.Var, cell xlsx.Ref) []xlsx.Highlight {
	var rules []xlsx.Highlight
	add := func(test, fill string) {
		rules = append(rules, xlsx.Highlight{When: cell.String() + test, Fill: fill, Color: palette.On(fill), Bold: v.Kind == system.Flow && v.Whole})
	}
	switch {
	case v.Kind == system.Stock:
		for _, look := range slices.Backward(b.looks(v)[1:]) {
			if look.AtLeast {
				add(">="+expr.Format(look.Value), look.Color)
			} else {
				add("="+expr.Format(look.Value), look.Color)
			}
		}
	case v.Kind == system.Flow && v.Whole:
		add(">0", palette.Blue)
		add("<0", palette.Amber)
	case v.Kind == system.Flow: // most cells have some flow, so pale colors keep the numbers legible
		add(">0", palette.FlowBlue)
		add("<0", palette.PaleAmber)
	case v.Kind == system.Auxiliary && v.Eq.Op.IsTruth():
		add("=1", palette.Line)
	}
	return rules
}

// unlessEmpty keeps rules off a cell whose formula gives an empty text, which
// counts as greater than any number.
func unlessEmpty(cell xlsx.Ref, rules ...xlsx.Highlight) []xlsx.Highlight {
	if len(rules) == 0 {
		return nil
	}
	return append([]xlsx.Highlight{{When: cell.String() + `=""`, Fill: palette.Paper}}, rules...)
}

// alarm marks a cell in red.
func alarm(when string) xlsx.Highlight {
	return xlsx.Highlight{When: when, Fill: palette.PaleRed, Color: palette.Red, Bold: true}
}

// rowLetters and columnNumbers label a board.
func (b *book) rowLetters(r xlsx.Range) xlsx.Region {
	return xlsx.Region{Range: r, Style: b.label(), Value: func(row, _ int) xlsx.Value { return xlsx.Text(grid.RowName(row)) }}
}

func (b *book) columnNumbers(r xlsx.Range) xlsx.Region {
	return xlsx.Region{Range: r, Style: b.label(), Value: func(_, col int) xlsx.Value { return xlsx.Int(col + 1) }}
}

func (b *book) label() xlsx.Style {
	s := b.sized(theme.Label)
	if b.size.Cols > 12 { // or numbers of two digits would run together over narrow columns
		s.Size = min(s.Size, 9)
	}
	s.Shrink = b.size.Rows > 26*27
	return s
}

// putLabels labels a board that has no ring.
func (b *book) putLabels(s *xlsx.Sheet, board xlsx.Range) (letters, numbers xlsx.Range) {
	letters, numbers = board.At.Add(0, -1).Span(board.Rows, 1), board.At.Add(-1, 0).Span(1, board.Cols)
	s.Put(b.rowLetters(letters))
	s.Put(b.columnNumbers(numbers))
	return letters, numbers
}

// columnsFor counts the columns of some width that a text runs over.
func columnsFor(text string, width float64) int { return int(math.Ceil(parts.TextWidth(text) / width)) }

// heading gives a variable's label with a capital letter, unless it is an equation.
func heading(v *system.Var) string {
	if v.Implied {
		return v.Label
	}
	label := v.Label
	if label == v.Name {
		label = strings.ReplaceAll(label, "_", " ")
	}
	return message.Capitalize(label)
}

// namedHeading is heading with the name that equations use, where that is another word.
func namedHeading(v *system.Var) string {
	if v.Implied || expr.Key(strings.ReplaceAll(v.Label, " ", "_")) == expr.Key(v.Name) {
		return heading(v)
	}
	return heading(v) + " (" + v.Name + ")"
}

// timedHeading says which field a board shows, and when. nil stands for all the stocks.
func timedHeading(v *system.Var, now, later parts.Text) parts.Text {
	switch {
	case v == nil:
		return parts.Words("Board at ").Then(now)
	case v.Kind == system.Flow:
		return parts.Words(namedHeading(v)+" from ").Then(now, parts.Words(" to "), later)
	}
	return parts.Words(namedHeading(v) + " at ").Then(now)
}

func boardHeading(v *system.Var, generation int) string {
	return timedHeading(v, parts.Words(strconv.Itoa(generation)), parts.Words(strconv.Itoa(generation+1))).Value
}
