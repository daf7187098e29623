package cellref

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Pattern is a formula cut at its references, so that it can be filled
// across and down as a spreadsheet would.
type Pattern struct {
	refs []reference
	tail string
}

type reference struct {
	before         string // the text since the reference before
	at             Ref
	fixRow, fixCol bool
}

// Shift gives the formula that results from copying one down and to the right.
func Shift(formula string, rows, cols int) string {
	return string(ParsePattern(formula).Append(nil, rows, cols))
}

// Mentions reports whether a formula holds an address, with or without dollar signs.
func Mentions(formula string, at Ref) bool {
	return slices.ContainsFunc(ParsePattern(formula).refs, func(ref reference) bool { return ref.at == at })
}

// ParsePattern finds the references of a formula. Texts and the names of
// sheets and functions are none, though they may look like cells.
func ParsePattern(formula string) Pattern {
	t := Pattern{tail: formula}
	for start, i := 0, 0; i < len(formula); {
		if b := formula[i]; b == '"' || b == '\'' {
			i += 1 + strings.IndexByte(formula[i+1:], b)
		}
		if !inWord(formula[i]) {
			i++
			continue
		}
		end := i
		for end < len(formula) && inWord(formula[end]) {
			end++
		}
		isName := end < len(formula) && (formula[end] == '(' || formula[end] == '!')
		if ref, ok := parseReference(formula[i:end]); ok && ref.at.OnSheet() && !isName {
			ref.before = formula[start:i]
			t.refs = append(t.refs, ref)
			start, t.tail = end, formula[end:]
		}
		i = end
	}
	return t
}

func inWord(b byte) bool {
	return b == '$' || b == '_' || b == '.' || b >= utf8.RuneSelf ||
		'0' <= b && b <= '9' || 'A' <= b && b <= 'Z' || 'a' <= b && b <= 'z'
}

// parseReference reads letters and then digits, each after an optional $. A
// place that is too far for any sheet is kept too far, without overflow.
func parseReference(word string) (ref reference, ok bool) {
	word, ref.fixCol = strings.CutPrefix(word, "$")
	for ; word != "" && 'a' <= word[0]|0x20 && word[0]|0x20 <= 'z'; word = word[1:] {
		ref.at.Col = min(ref.at.Col*26+int(word[0]|0x20-'a')+1, MaxCols+1)
	}
	word, ref.fixRow = strings.CutPrefix(word, "$")
	for _, b := range []byte(word) {
		if b < '0' || b > '9' {
			return ref, false
		}
		ref.at.Row = min(ref.at.Row*10+int(b-'0'), MaxRows+1)
	}
	return ref, ref.at.Col > 0 && word != ""
}

// Escaped gives the pattern with all but its references passed through escape.
func (t Pattern) Escaped(escape func(string) string) Pattern {
	t.refs = slices.Clone(t.refs)
	for i, ref := range t.refs {
		t.refs[i].before = escape(ref.before)
	}
	t.tail = escape(t.tail)
	return t
}

// Append adds the formula as it reads so many cells down and to the right.
func (t Pattern) Append(buf []byte, rows, cols int) []byte {
	for _, ref := range t.refs {
		buf = append(buf, ref.before...)
		at := ref.at.Add(rows, cols)
		if ref.fixCol {
			buf, at.Col = append(buf, '$'), ref.at.Col
		}
		buf = append(buf, ColumnName(at.Col)...)
		if ref.fixRow {
			buf, at.Row = append(buf, '$'), ref.at.Row
		}
		buf = strconv.AppendInt(buf, int64(at.Row), 10)
	}
	return append(buf, t.tail...)
}

var decimal = regexp.MustCompile(`\d*\.\d+`)

// SameFormula overlooks what spreadsheet programs change when they save:
// spaces, case, quotes around a sheet's name, brackets, and digits past the 15th.
func SameFormula(a, b string) bool {
	bare := func(r rune) rune {
		if strings.ContainsRune(" \n'()", r) {
			return -1
		}
		return r
	}
	round := func(number string) string {
		x, _ := strconv.ParseFloat(number, 64)
		return strconv.FormatFloat(x, 'g', 15, 64)
	}
	plain := func(formula string) string { return strings.Map(bare, decimal.ReplaceAllStringFunc(formula, round)) }
	return a == b || strings.EqualFold(plain(a), plain(b))
}
