package plainbook

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// clip shortens a text to one line of at most so many characters.
func clip(text string, most int) string {
	runes := []rune(message.OneLine(text))
	if len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return string(runes)
}

// phrases joins those that are not empty.
func phrases(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(text string) bool { return strings.TrimSpace(text) == "" }), " · ")
}

// fitLines shortens a text until it wraps to at most so many lines, and counts them.
func fitLines(text string, width, most int) (string, int) {
	text = clip(text, width*most)
	for {
		if lines := len(message.Wrap(text, width)); lines <= most {
			return text, max(1, lines)
		}
		text = clip(text, utf8.RuneCountInString(text)-2)
	}
}

// linesOf counts the lines of a wrapped text in a column of some width.
func linesOf(text string, width float64) int {
	if parts.TextWidth(text) <= width {
		return 1
	}
	return max(2, len(message.Wrap(text, int(width)-1)))
}

// signs matches * and /, and also the quoted names and the subscripts that may hold one.
var signs = regexp.MustCompile(`"(\\.|[^"\\])*"|\[[^]]*]|//|[*/]`)

// spaced puts spaces around an equation's signs, so that its lines can break there.
func spaced(equation string) string {
	return message.OneLine(signs.ReplaceAllStringFunc(equation, func(match string) string {
		if match[0] == '"' || match[0] == '[' {
			return match
		}
		return " " + match + " "
	}))
}
