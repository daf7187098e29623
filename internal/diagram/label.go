package diagram

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/lifesheet/lifesheet/internal/message"
)

// Side is where a label stands, as seen from its symbol. In X and in Y, 0 is
// centered, 1 is just off the center line, 2 is clear of the symbol, and 3 is a square further.
type Side struct{ X, Y int }

var above, below, left, right = Side{0, -2}, Side{0, 2}, Side{-2, 0}, Side{2, 0}

// sides lists them all, the plainest first.
var sides = []Side{
	below, above, right, left, {1, 2}, {-1, 2}, {1, -2}, {-1, -2},
	{2, 1}, {-2, 1}, {2, -1}, {-2, -1}, {2, 2}, {-2, 2}, {2, -2}, {-2, -2}, {3, 1}, {-3, 1},
}

// oddness says how much less readily a reader ties a label on this side to its symbol.
func (s Side) oddness() int {
	switch {
	case s.X == 0:
		return 1
	case s.Y == 0:
		return 2
	case abs(s.X)+abs(s.Y) == 3: // just off a center line
		return 3
	}
	return 5
}

// Outside stands for the name of a cell that is beyond the edge of the board.
const Outside = "outside"

// Line is one line of a label.
type Line struct {
	// At is the center of its square of the grid. With Align 0 the text is
	// centered there. With 1 it starts at the square's left edge, and with -1 it
	// ends at its right edge.
	At    Point
	Align int
	// Text is a part of the symbol's Name. With OfCell set, Before, the name
	// of the symbol's cell and After follow it.
	Text          string
	OfCell        bool
	Before, After string
}

// Label gives the lines of the symbol's label.
func (s *Symbol) Label() []Line {
	first, align := s.labelStart()
	lines := make([]Line, len(s.label))
	for i, text := range s.label {
		lines[i] = Line{At: first.Add(Point{0, float64(i * Grid)}), Align: align, Text: text}
	}
	if last := &lines[len(lines)-1]; s.OfCell {
		if last.OfCell = true; last.Text != "" {
			last.Before, last.After = " (", ")"
		}
	}
	return lines
}

func (s *Symbol) labelStart() (first Point, align int) {
	// squares gives the distance to the first square that is off the center
	// line, or that a symbol of this size leaves free.
	squares := func(side int, size float64) float64 {
		if abs(side) >= 2 {
			return float64(side/abs(side)) * Grid * (math.Ceil((size/2+Grid/2+2)/Grid) + float64(abs(side)-2))
		}
		return float64(side) * Grid
	}
	first = s.At.Add(Point{squares(s.Side.X, s.Size.X), squares(s.Side.Y, s.Size.Y)})
	if more := len(s.label) - 1; s.Side.Y < 0 {
		first.Y -= float64(more * Grid)
	} else if s.Side.Y == 0 {
		first.Y -= float64(more / 2 * Grid)
	}
	return first, max(-1, min(1, s.Side.X))
}

func (s *Symbol) labelBox() box {
	first, align := s.labelStart()
	width := s.labelWidth()
	center := first.Add(Point{float64(align) * (width - Grid) / 2, float64(len(s.label)-1) * Grid / 2})
	return around(center, Point{width, float64(len(s.label)*Grid) - 2})
}

// gap gives the distance from a box to the symbol. It takes a ring for a box with half circles at its ends.
func (s *Symbol) gap(b box) float64 {
	radius := 0.0
	if s.isRound() {
		radius = s.Size.Y / 2
	}
	core := s.body().grow(-radius)
	near := b.nearest(s.At)
	return core.nearest(near).Sub(near).length() - radius
}

// strays counts which of two symbols have a label that is not clearly nearer to its own
// symbol than to the other. The odder its side, the nearer it has to be.
func strays(a, b *Symbol) (count int) {
	for _, pair := range [][2]*Symbol{{a, b}, {b, a}} {
		label := pair[0].labelBox()
		margin := 4 * float64(pair[0].Side.oddness())
		if pair[1].gap(label) < pair[0].gap(label)+margin {
			count++
		}
	}
	return count
}

func (s *Symbol) labelWidth() float64 {
	if s.width > 0 {
		return s.width
	}
	s.width = Grid
	for i, text := range s.label {
		if s.OfCell && i == len(s.label)-1 {
			if text != "" {
				text += " ()"
			}
			text += Outside
		}
		s.width = max(s.width, textWidth(text))
	}
	if s.isBold() {
		s.width = math.Ceil(s.width * 1.0625)
	}
	return s.width
}

// textWidth gives the width in pixels of a text in the labels' size. It holds
// for the sheet's Calibri and for the SVG's Arial, and errs on the wide side.
func textWidth(text string) float64 {
	width := 2.0
	for _, r := range text {
		switch {
		case strings.ContainsRune(" .,:;'|!iljI", r):
			width += 4
		case strings.ContainsRune("()[]tfr-/", r):
			width += 5.5
		case strings.ContainsRune("mwMW%@", r):
			width += 13.5
		case r > unicode.MaxLatin1 && !unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic):
			width += 16
		case unicode.IsUpper(r):
			width += 10
		default:
			width += 8
		}
	}
	return math.Ceil(width)
}

// wrapName breaks a long name into at most four lines, and cuts short one that
// is longer than those can hold.
func wrapName(name string) []string {
	const oneLine, widest, mostLines = 136, 240, 4
	name = message.OneLine(name)
	total := textWidth(name)
	count := int(min(mostLines, math.Ceil(total/oneLine)))
	// The narrowest width that gives no more lines makes them even.
	lines := []string{name}
	for width := min(total/float64(count), widest); count > 1; width += 8 {
		if lines = Wrap(name, width); len(lines) <= count || width >= widest {
			break
		}
	}
	if len(lines) > mostLines {
		lines = append(lines[:mostLines-1], lines[mostLines-1]+"…")
	}
	for i, line := range lines {
		if runes := []rune(line); textWidth(line) > widest+Grid {
			for runes = runes[:min(len(runes), widest/4)]; textWidth(string(runes)) > widest; {
				runes = runes[:len(runes)-1]
			}
			lines[i] = string(runes) + "…"
		}
	}
	return lines
}

// Wrap breaks a text into lines of a width in pixels, after spaces and after
// the signs that join the words of a name. A longer word stays whole.
func Wrap(text string, width float64) []string {
	lines, start := []string{""}, 0
	for i, r := range text {
		end := i + 1
		if r != ' ' && r != '_' && (r != '.' || end == len(text) || !unicode.IsLetter(rune(text[end]))) {
			continue
		}
		lines, start = addWord(lines, text[start:end], width), end
	}
	lines = addWord(lines, text[start:], width)
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return slices.Clip(lines)
}

func addWord(lines []string, word string, width float64) []string {
	last := &lines[len(lines)-1]
	if *last != "" && word != "" && textWidth(strings.TrimSpace(*last+word)) > width {
		return append(lines, word)
	}
	*last += word
	return lines
}
