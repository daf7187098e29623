package vensim

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// entry is one "equation ~ units ~ comment |" of the file.
type entry struct {
	line     int    // of the equation's first word
	equation string // unfolded
	raw      string
	units    string
	comment  string
}

var (
	// Vensim folds a long line with a backslash, even inside a name.
	fold        = regexp.MustCompile(`\\[ \t]*\n[ \t]*`)
	sketchStart = regexp.MustCompile(`(?m)^[ \t]*\\+---///`)
	macroMark   = regexp.MustCompile(`(?i)^:(MACRO:[^)~|]*\)|END OF MACRO:)`)
	unitRange   = regexp.MustCompile(`\[([^\[\],]*),([^\[\],]*)(?:,([^\[\],]*))?\]\s*$`)
)

// splitEntries reads the part of a file before its sketch. The line that
// starts or ends a macro has no bar, and is given as an entry of its own.
func splitEntries(text string) ([]entry, error) {
	var entries []entry
	line := 1
	take := func(n int) string {
		taken := text[:n]
		text, line = text[n:], line+strings.Count(taken, "\n")
		return fold.ReplaceAllString(taken, "")
	}
	for {
		if take(blankPrefix(text)); text == "" {
			return entries, nil
		}
		if len(entries) == limit.PlainVariables {
			return nil, at(line, "", limit.Errorf("the file has too many equations; the limit is %s", message.Number(limit.PlainVariables)))
		}
		e := entry{line: line}
		if mark := macroMark.FindString(text); mark != "" {
			e.equation = take(len(mark))
			entries = append(entries, e)
			continue
		}
		end, err := equationEnd(text)
		if err != nil {
			return nil, at(line, "", err)
		}
		e.raw = text[:end]
		e.equation = take(end)
		bar := strings.IndexByte(text, '|')
		if bar < 0 {
			return nil, at(e.line, "", errCutShort)
		}
		fields := append(strings.SplitN(take(bar), "~", 5), "", "")
		take(1)
		e.units, e.comment = message.OneLine(fields[1]), message.OneLine(fields[2])
		// A bar that was left out would hide the next equation in a comment.
		if len(fields) > 6 && strings.ContainsAny(fields[2]+fields[3], "=(:") {
			return nil, at(e.line, "", errors.New("the equation has too many ~; a | is missing at its end"))
		}
		if e.equation != "" {
			entries = append(entries, e)
		}
	}
}

var errCutShort = errors.New(`the equation does not end with "~ units ~ comment |"; the file may be cut short`)

// blankPrefix measures the spaces and {comments} at the start of text.
func blankPrefix(text string) int {
	rest := text
	for {
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		size := commentSize(rest)
		if size <= 0 {
			return len(text) - len(rest)
		}
		rest = rest[size:]
	}
}

// commentSize measures the {comment} at the start of text, which may hold
// others. It gives 0 if there is none, and -1 if it is not closed.
func commentSize(text string) int {
	if !strings.HasPrefix(text, "{") {
		return 0
	}
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

// quotedSize measures the quoted name at the start of text, or gives -1 if it
// is not closed.
func quotedSize(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return -1
}

// equationEnd finds the first ~ or | outside quotes and braces.
func equationEnd(text string) (int, error) {
	isGroup := strings.HasPrefix(text, "*")
	for i := 0; i < len(text); {
		size := 1
		switch c := text[i]; {
		case c == '~' || c == '|':
			return i, nil
		case isGroup:
		case c == '"':
			size = quotedSize(text[i:])
		case c == '{':
			size = commentSize(text[i:])
		}
		if size < 0 {
			return 0, errors.New("a " + text[i:i+1] + " in the equation is never closed")
		}
		i += size
	}
	return 0, errCutShort
}

// splitUnits takes the range off "people [0,100,5]".
func splitUnits(field string) (string, *draft.Range) {
	m := unitRange.FindStringSubmatch(field)
	if m == nil {
		return field, nil
	}
	return strings.TrimSpace(strings.TrimSuffix(field, m[0])), parseRange(m[1], m[2], m[3])
}

// parseRange reads the ends and the step of a range. An end that is a question
// mark is open. It gives nil for a range that bounds nothing.
func parseRange(least, most, step string) *draft.Range {
	number := func(text string, otherwise float64) float64 {
		if v, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil && expr.Finite(v) {
			return v
		}
		return otherwise
	}
	r := draft.Range{Min: number(least, math.Inf(-1)), Max: number(most, math.Inf(1)), Step: max(0, number(step, 0))}
	if r.Min >= r.Max || !expr.Finite(r.Min) && !expr.Finite(r.Max) {
		return nil
	}
	return &r
}

// locate gives the line of a byte offset in the equation.
func (e entry) locate(offset int) (line, column int) {
	for _, span := range fold.FindAllStringIndex(e.raw, -1) {
		if span[0] <= offset {
			offset += span[1] - span[0]
		}
	}
	return e.line + strings.Count(e.raw[:min(offset, len(e.raw))], "\n"), 0
}
