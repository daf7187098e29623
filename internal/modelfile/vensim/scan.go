package vensim

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
)

var (
	numeral = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)
	keyword = regexp.MustCompile(`(?i)^:(AND|OR|NOT|NA|EXCEPT|IS|RAW|INTERPOLATE|IMPLIES|(HOLD[ _]BACKWARD|LOOK[ _]FORWARD|TEST[ _]INPUT|THE[ _]CONDITION)):`)
	sign    = regexp.MustCompile(`^(<->|->|<=|>=|<>|==|:=|[-+*/^=<>()\[\],;:!])`)
	// A name has spaces in it, and runs up to the next sign.
	bareName = regexp.MustCompile(`^[^-+*/^=<>()\[\],;:!{}"\\]+`)
	unescape = strings.NewReplacer(`\"`, `"`, `\n`, " ")
)

// notAvailable is 2^110. Vensim's :NA: is that number with a minus sign.
const notAvailable = "1.298074214633707e33"

// scan gives the tokens of an equation. Every name is Quoted, since Vensim has
// no bare keywords.
func (r *reader) scan(text string) ([]expr.Token, error) {
	var tokens []expr.Token
	for pos := blankPrefix(text); pos < len(text); pos += blankPrefix(text[pos:]) {
		t, size := nextToken(text[pos:])
		if size <= 0 || t.Text == "" {
			return nil, fmt.Errorf("%.1q cannot be part of an equation", text[pos:])
		}
		if r.tokens++; r.tokens > limit.PlainTerms {
			return nil, limit.Errorf("the equations are too long; the limit is %s names, numbers and signs in all", message.Number(limit.PlainTerms))
		}
		t.Pos, pos = pos, pos+size
		if isSign(t, ":NA:") {
			tokens = append(tokens, expr.Token{Kind: expr.Sign, Text: "-", Pos: t.Pos})
			t.Kind, t.Text = expr.Numeral, notAvailable
		}
		tokens = append(tokens, t)
	}
	return tokens, nil
}

func nextToken(text string) (t expr.Token, size int) {
	if found := numeral.FindString(text); found != "" {
		return expr.Token{Kind: expr.Numeral, Text: found}, len(found)
	}
	if found := keyword.FindString(text); found != "" {
		word := strings.ToUpper(strings.ReplaceAll(found, "_", " "))
		if word == ":AND:" || word == ":OR:" || word == ":NOT:" {
			return expr.Token{Kind: expr.Word, Text: strings.Trim(word, ":")}, len(found)
		}
		return expr.Token{Kind: expr.Sign, Text: word}, len(found)
	}
	if found := sign.FindString(text); found != "" {
		return expr.Token{Kind: expr.Sign, Text: found}, len(found)
	}
	switch text[0] {
	case '"':
		if size = quotedSize(text); size < 0 {
			return t, size
		}
		return expr.Token{Kind: expr.Quoted, Text: cleanName(text[:size])}, size
	case '\'': // a string, as in the arguments of GET XLS DATA
		size = strings.IndexByte(text[1:], '\'') + 2
		return expr.Token{Kind: expr.Sign, Text: text[:size]}, size
	}
	found := strings.TrimRightFunc(bareName.FindString(text), unicode.IsSpace)
	return expr.Token{Kind: expr.Quoted, Text: message.OneLine(found)}, len(found)
}

// cleanName gives a name without its quotes and line breaks.
func cleanName(name string) string {
	if name = strings.TrimSpace(name); len(name) > 1 && name[0] == '"' && name[len(name)-1] == '"' {
		name = unescape.Replace(name[1 : len(name)-1])
	}
	return message.OneLine(name)
}

// cursor reads the tokens of an equation. It keeps its first mistake, and sees
// only the end after it.
type cursor struct {
	text   string
	tokens []expr.Token
	end    int // in text, of the last token
	err    error
}

func (r *reader) cursor(text string) *cursor {
	tokens, err := r.scan(text)
	return &cursor{text: text, tokens: tokens, end: len(text), err: err}
}

func (c *cursor) fail(format string, args ...any) {
	if c.tokens = nil; c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
}

func (c *cursor) peek() expr.Token { return c.ahead(0) }

func (c *cursor) ahead(n int) expr.Token {
	if n >= len(c.tokens) {
		return expr.Token{}
	}
	return c.tokens[n]
}

func isSign(t expr.Token, text string) bool { return t.Kind == expr.Sign && t.Text == text }

func (c *cursor) accept(text string) bool {
	ok := isSign(c.peek(), text)
	if ok {
		c.tokens = c.tokens[1:]
	}
	return ok
}

func (c *cursor) expect(text string) {
	if !c.accept(text) {
		c.fail("expected %s but found %s", text, c.peek())
	}
}

func (c *cursor) expectEnd() {
	if len(c.tokens) > 0 {
		c.fail("expected the end of the equation but found %s", c.peek())
	}
}

func (c *cursor) take(kind expr.TokenKind, what string) string {
	t := c.peek()
	if t.Kind != kind {
		c.fail("expected %s but found %s", what, t)
		return ""
	}
	c.tokens = c.tokens[1:]
	return t.Text
}

func (c *cursor) name() string { return c.take(expr.Quoted, "a name") }

// names reads "a, b, c" and the sign that closes the list.
func (c *cursor) names(closer string) []string {
	var names []string
	for more := true; more; more = c.accept(",") {
		names = append(names, c.name())
	}
	c.expect(closer)
	return names
}

func (c *cursor) number() float64 {
	factor := 1.0
	if !c.accept("+") && c.accept("-") {
		factor = -1
	}
	text := c.take(expr.Numeral, "a number")
	v, err := strconv.ParseFloat(text, 64)
	if err != nil {
		c.fail("%s is too large for a spreadsheet", text)
	}
	return factor * v
}

// source gives the text of the tokens that are left.
func (c *cursor) source() string {
	if len(c.tokens) == 0 {
		return ""
	}
	return strings.TrimSpace(c.text[c.tokens[0].Pos:c.end])
}

// call splits an equation that is one call into its function's key and its
// arguments. It gives "" for any other equation.
func (c *cursor) call() (function string, args []*cursor) {
	if c.peek().Kind != expr.Quoted || !isSign(c.ahead(1), "(") {
		return "", nil
	}
	depth, first := 0, 2
	for i := first; i < len(c.tokens); i++ {
		t := c.tokens[i]
		if depth == 0 && (isSign(t, ",") || isSign(t, ")")) {
			args, first = append(args, &cursor{text: c.text, tokens: c.tokens[first:i], end: t.Pos}), i+1
		}
		if isSign(t, "(") || isSign(t, "[") {
			depth++
		} else if isSign(t, ")") || isSign(t, "]") {
			depth--
		}
		if depth < 0 && i == len(c.tokens)-1 && isSign(t, ")") {
			return expr.Key(c.peek().Text), args
		} else if depth < 0 {
			break
		}
	}
	return "", nil
}

// cutAtColon gives the tokens before and after a colon. after is nil if there is none.
func (c *cursor) cutAtColon() (before, after *cursor) {
	i := slices.IndexFunc(c.tokens, func(t expr.Token) bool { return isSign(t, ":") })
	if i < 0 {
		return c, nil
	}
	return &cursor{text: c.text, tokens: c.tokens[:i], end: c.tokens[i].Pos}, &cursor{text: c.text, tokens: c.tokens[i+1:], end: c.end}
}
