// Package message words notes and errors: lists, spelling hints, and advice
// that each front end gives in its own terms.
package message

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Hint gives "; did you mean X?" for the known name nearest to a wrong one,
// or nothing when none is near. A poor guess would mislead.
func Hint(wrong string, known []string) string {
	const mostLeftOut = 3 // letters of a short form, such as cols for columns
	a := strings.ToLower(wrong)
	mostTypos := min((len(a)+1)/3, (len(a)-1)/2)
	best, bestDistance := "", math.MaxInt
	for _, name := range known {
		b := strings.ToLower(name)
		gap := max(len(a)-len(b), len(b)-len(a))
		if gap > max(mostTypos, mostLeftOut) || a == "" || b == "" {
			continue
		}
		d := distance(a, b)
		shorter := min(len(a), len(b))
		onlyLeavesOut := d == gap && gap <= min(mostLeftOut, shorter)
		shortForm := onlyLeavesOut && shorter > 1 && a[0] == b[0]
		if (d <= mostTypos || shortForm) && d < bestDistance {
			best, bestDistance = name, d
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + best + "?"
}

// Choices is Hint, but lists the known names when none is near.
func Choices(wrong string, known []string) string {
	if hint := Hint(wrong, known); hint != "" || len(known) == 0 {
		return hint
	}
	return "; use " + List(known, "or")
}

// distance counts the insertions, deletions, replacements and swaps of two
// letters from a to b.
func distance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = min(old[j], old[j+1], row[j]) + 1
			if a[i] == b[j] {
				row[j+1] = old[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

// List joins items as "a, b and c".
func List(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// Number writes n with commas between its thousands.
func Number[T int | int64](n T) string {
	s := strconv.FormatInt(int64(n), 10)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Count gives "1 row" or "2 rows".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Wrap breaks text into lines of at most width characters, at spaces where it can.
func Wrap(text string, width int) []string {
	var lines []string
	var line []rune
	for word := range strings.FieldsSeq(text) {
		runes := []rune(word)
		if len(line) > 0 && len(line)+1+len(runes) > width {
			lines, line = append(lines, string(line)), nil
		} else if len(line) > 0 {
			line = append(line, ' ')
		}
		for line = append(line, runes...); len(line) > width; line = line[width:] {
			lines = append(lines, string(line[:width]))
		}
	}
	if len(line) > 0 {
		lines = append(lines, string(line))
	}
	return lines
}

// CSVText puts an apostrophe before a text that a spreadsheet would run as a formula.
func CSVText(text string) string {
	if text != "" && strings.ContainsRune("=+-@\t\r\n", rune(text[0])) {
		return "'" + text
	}
	return text
}

// Capitalize gives a text with a capital first letter.
func Capitalize(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// OneLine makes each run of spaces and line breaks one space, and trims the ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Letters counts A to Z and then AA, from 0, as a board's rows and a sheet's columns do.
func Letters(n int) string {
	var letters [14]byte
	i := len(letters)
	for ; n >= 0; n = n/26 - 1 {
		i--
		letters[i] = byte('A' + n%26)
	}
	return string(letters[i:])
}

// Some lists the first few items, and counts the rest.
func Some(items []string, few int) string {
	if len(items) > few+1 {
		items = append(items[:few:few], Number(len(items)-few)+" more")
	}
	return cmp.Or(List(items, "and"), "none")
}

// ClipMiddle shortens a name, whose end may hold its subscripts, to at most so many characters.
func ClipMiddle(name string, most int) string {
	if runes := []rune(name); len(runes) > most {
		return string(runes[:most/2-1]) + "…" + string(runes[len(runes)-most/2:])
	}
	return name
}
