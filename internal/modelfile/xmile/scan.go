package xmile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
)

const signs = "+-*/^=<>()[],:;"

var (
	numeral  = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)
	unescape = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `_\n_`, "_", `_\n`, "_", `\n_`, "_", `\n`, " ")
)

// displayName gives the name that an attribute spells, on one line.
func displayName(text string) string {
	if len(text) > 2 && text[0] == '"' {
		if name, size, _ := scanName(text); size == len(text) {
			return name
		}
	}
	return message.OneLine(unescape.Replace(text))
}

// identifier reads a name that stands alone, as in <inflow>. Some programs
// leave out the quotes and underscores that an equation would need.
func identifier(text string) string {
	if name, size, _ := scanName(text); size == len(text) {
		return name
	}
	return displayName(text)
}

// scanName reads the name at the start of text, with its module's if it has
// one. Any part may be in quotes. size is -1 if they are not closed.
func scanName(text string) (name string, size int, quoted bool) {
	var out strings.Builder
	inQuotes := false
	for size < len(text) {
		r, n := utf8.DecodeRuneInString(text[size:])
		isBreak := unicode.IsSpace(r) && r != '\u00a0' || r == '{' || r == '}' || strings.ContainsRune(signs, r)
		// A quote opens only a whole part, so that THEN"a b" is two words.
		isNewWord := size > 0 && text[size-1] != '.' && (r == '"' || text[size-1] == '"' && r != '.')
		if !inQuotes && (isBreak || isNewWord) {
			break
		}
		if r == '\\' && size+1 < len(text) && text[size+1] < utf8.RuneSelf {
			n++
		}
		if r == '"' {
			inQuotes, quoted = !inQuotes, true
		} else {
			out.WriteString(text[size : size+n])
		}
		size += n
	}
	if inQuotes {
		return "", -1, true
	}
	return message.OneLine(unescape.Replace(out.String())), size, quoted
}

// scan splits an equation into tokens. Its error is an *expr.Error.
func scan(text string) ([]expr.Token, error) {
	var tokens []expr.Token
	for pos := 0; pos < len(text); {
		rest := text[pos:]
		r, size := utf8.DecodeRuneInString(rest)
		t := expr.Token{Pos: pos}
		switch {
		case unicode.IsSpace(r):
		case r == '{':
			if size = strings.IndexByte(rest, '}') + 1; size == 0 {
				return nil, expr.Errorf(pos, "this comment has no closing }")
			}
		case r == '\'' && pos > 0 && strings.ContainsRune(")]", rune(text[pos-1])):
			return nil, expr.Errorf(pos, "lifesheet cannot run a transposed array")
		case r == '}':
			return nil, expr.Errorf(pos, "this } closes no comment")
		case strings.ContainsRune(signs, r):
			if slices.Contains([]string{"<=", ">=", "<>", "//"}, rest[:min(2, len(rest))]) {
				size = 2
			}
			t.Kind, t.Text = expr.Sign, rest[:size]
		case (r == '.' || '0' <= r && r <= '9') && numeral.MatchString(rest):
			t.Kind, t.Text = expr.Numeral, numeral.FindString(rest)
			size = len(t.Text)
		default:
			var quoted bool
			if t.Text, size, quoted = scanName(rest); size < 0 {
				return nil, expr.Errorf(pos, "this name has no closing quote")
			}
			if t.Kind = expr.Word; quoted {
				t.Kind = expr.Quoted
			}
		}
		pos += size
		if t.Kind == expr.End {
			continue
		}
		// Stella takes an argument that is left empty as NAN.
		if n := len(tokens); n > 0 && isComma(t) && isComma(tokens[n-1]) {
			tokens = append(tokens, expr.Token{Kind: expr.Word, Text: "NAN", Pos: t.Pos})
		}
		if tokens = append(tokens, t); len(tokens) > limit.XMILETokens {
			return nil, expr.Errorf(t.Pos, "the equation is too long: the limit is %s names, numbers and signs", message.Number(limit.XMILETokens))
		}
	}
	return tokens, nil
}

func isComma(t expr.Token) bool { return t.Kind == expr.Sign && t.Text == "," }

// parse gives nil for an equation that is empty, or only a comment.
func parse(text string, looseMod bool) (*expr.Node, error) {
	tokens, err := scan(text)
	if len(tokens) == 0 {
		return nil, err
	}
	return expr.Dialect{TightNot: true, LooseMod: looseMod}.Parse(tokens)
}

// numberIn gives the value of a text that is only numbers and arithmetic.
func numberIn(text string) (float64, bool) {
	eq, _ := parse(text, false)
	return expr.Literal(eq)
}

// numbersIn reads a list such as "1, 2; 3, 4". It gives nil for any other text.
func numbersIn(text string) []float64 {
	var values []float64
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' }) {
		value, err := strconv.ParseFloat(strings.TrimSpace(item), 64)
		if err != nil || !expr.Finite(value) {
			return nil
		}
		values = append(values, value)
	}
	return values
}

var subscript = regexp.MustCompile(`("(\\.|[^"\\])*"|[^,])+`)

// subscriptsIn reads a list of elements such as "north, young".
func subscriptsIn(text string) []string {
	labels := subscript.FindAllString(text, -1)
	for i, label := range labels {
		labels[i] = displayName(strings.TrimSpace(label))
	}
	return labels
}
