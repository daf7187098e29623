package expr

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/limit"
)

// Parse reads an equation. Its error is an *Error.
func Parse(src string) (*Node, error) { return parseOwn(src, false, limit.Nesting) }

// ParseQuoted is Parse for a plain model, which may have any name, in double quotes.
func ParseQuoted(src string) (*Node, error) { return parseOwn(src, true, limit.PlainNesting) }

func parseOwn(src string, quotes bool, deepest int) (*Node, error) {
	tokens, err := scan(src, quotes)
	if err != nil {
		return nil, err
	}
	return (&parser{tokens: tokens, deepest: deepest}).equation()
}

// Dialect is the grammar of another program's equations, whose reader finds
// the tokens. It differs from our own in these ways:
//   - Every function is left as a Call, MIN and MOD too.
//   - Comparisons may be chained, and = and <> bind more weakly than the others.
//   - a // b is the Call SAFEDIV(a, b).
//   - An Index may have several subscripts. In one, * is the Name "*", and
//     a:b is the Call ":"(a, b).
//   - name[i](x) is the Call LOOKUP(name[i], x).
type Dialect struct {
	// TightNot makes NOT bind as a minus sign does, so that NOT a = b is (NOT a) = b.
	TightNot bool
	// LooseMod makes MOD bind between + and *, so that a * b MOD c * d is (a * b) MOD (c * d).
	LooseMod bool
}

// Parse reads an equation from its tokens. Its error is an *Error.
func (d Dialect) Parse(tokens []Token) (*Node, error) {
	var end Token
	if n := len(tokens); n > 0 {
		end.Pos = tokens[n-1].Pos + len(tokens[n-1].Text)
	}
	return (&parser{tokens: append(slices.Clip(tokens), end), dialect: &d, deepest: limit.PlainNesting}).equation()
}

func (p *parser) equation() (*Node, error) {
	n := p.expression(precIf)
	if t := p.peek(); t.Kind != End {
		p.fail(t, "expected an operator or the end of the equation, but found %s%s", t, p.adviseAfterOperand(t))
	}
	if p.err != nil {
		return nil, p.err
	}
	return n, nil
}

// parser keeps its first error, and sees only the end of the equation after it.
type parser struct {
	tokens         []Token
	dialect        *Dialect // nil for our own language
	depth, deepest int
	err            *Error
}

func (p *parser) fail(at Token, format string, args ...any) *Node {
	if p.err == nil {
		p.err = Errorf(at.Pos, format, args...)
		p.tokens = p.tokens[len(p.tokens)-1:]
	}
	return &Node{}
}

func (p *parser) peek() Token { return p.tokens[0] }

func (p *parser) next() Token {
	t := p.tokens[0]
	if t.Kind != End {
		p.tokens = p.tokens[1:]
	}
	return t
}

func (p *parser) accept(text string) bool {
	ok := p.peek().is(text)
	if ok {
		p.next()
	}
	return ok
}

func (p *parser) expect(text string) {
	if t := p.peek(); !p.accept(text) {
		hint := ""
		if t.Text == "," || text == ")" || text == "]" {
			hint = p.adviseAfterOperand(t)
		} else if text == "ELSE" && (t.Kind == End || t.Text == ")") {
			hint = "; every IF needs one, if only ELSE 0"
		}
		p.fail(t, "expected %s but found %s%s", text, t, hint)
	}
}

// adviseAfterOperand guesses why a token stands where an operator belongs.
func (p *parser) adviseAfterOperand(t Token) string {
	switch {
	case p.dialect != nil: // the advice is for our own language
	case t.Text == ",":
		return "; write IF a THEN b ELSE c for a choice, and a decimal with a point"
	case t.Text == "(", t.Kind == Word && !isKeyword(t.Text):
		return "; to multiply write *, and for a space in a name _"
	}
	return ""
}

// adviseForOperand guesses why a token stands where a value belongs.
func (p *parser) adviseForOperand(t Token) string {
	switch text := strings.ToUpper(t.Text); {
	case p.dialect != nil:
	case text == "=" && t.Pos == 0:
		return "; an equation starts without it"
	case text == "AND", text == "OR":
		return "; write a " + text + " b"
	}
	return ""
}

// infix finds the operation that t spells between two operands.
func (p *parser) infix(t Token) (op Op, prec int, ok bool) {
	switch {
	case t.is("MOD") && p.dialect != nil && p.dialect.LooseMod:
		return Mod, precLooseMod, true
	case t.is("MOD"):
		return Mod, precProduct, true
	case t.is("//"):
		return Call, precProduct, true
	}
	for op := Or; op <= Pow; op++ {
		if op == Not || op == Neg || !t.is(op.String()) {
			continue
		}
		if p.dialect != nil && (op == Eq || op == Ne) {
			return op, precEqual, true
		}
		return op, ops[op].prec, true
	}
	return 0, 0, false
}

// expression reads operators that bind at least as tightly as weakest.
func (p *parser) expression(weakest int) *Node {
	if p.depth++; p.depth > p.deepest {
		return p.fail(p.peek(), "the equation is nested too deep: the limit is %d levels; move a part into an auxiliary", p.deepest)
	}
	defer func() { p.depth-- }()
	left, compared := p.operand(), false
	for {
		op, prec, ok := p.infix(p.peek())
		if !ok || prec < weakest {
			return left
		}
		t := p.next()
		if p.dialect == nil && compared && op.IsComparison() {
			return p.fail(t, "comparisons cannot be chained; write a < b AND b < c")
		}
		compared = op.IsComparison()
		if op != Pow { // only powers group from the right
			prec++
		}
		left = &Node{Op: op, Pos: t.Pos, Args: []*Node{left, p.expression(prec)}}
		if op == Call {
			left.Name = "SAFEDIV"
		}
	}
}

func (p *parser) operand() *Node {
	t := p.next()
	node := func(op Op, args ...*Node) *Node { return &Node{Op: op, Pos: t.Pos, Args: args} }
	switch text := strings.ToUpper(t.Text); {
	case t.Kind == Quoted:
		return p.named(t)
	case t.Kind == Numeral:
		v, err := strconv.ParseFloat(t.Text, 64)
		digits, _, _ := strings.Cut(text, "E")
		if err != nil || v > 1e300 || v < 1e-300 && strings.Trim(digits, "0.") != "" {
			return p.fail(t, "%s is too large or too small for a spreadsheet", t.Text)
		}
		return &Node{Op: Number, Pos: t.Pos, Value: v}
	case text == "(":
		n := p.expression(precIf)
		p.expect(")")
		return n
	case text == "-":
		return node(Neg, p.expression(precSign))
	case text == "+":
		return p.expression(precSign)
	case text == "NOT" && p.dialect != nil && p.dialect.TightNot:
		return node(Not, p.expression(precSign))
	case text == "NOT":
		return node(Not, p.expression(precNot))
	case text == "IF":
		test := p.expression(precIf)
		p.expect("THEN")
		yes := p.expression(precIf)
		p.expect("ELSE")
		return node(If, test, yes, p.expression(precIf))
	case t.Kind != Word || isKeyword(text):
		return p.fail(t, "expected a number, a name or ( but found %s%s", t, p.adviseForOperand(t))
	}
	return p.named(t)
}

// named reads what follows a name: arguments, subscripts or nothing.
func (p *parser) named(t Token) *Node {
	switch {
	case p.accept("("):
		return p.call(t)
	case p.dialect != nil && p.accept("["):
		return p.subscripts(t)
	case p.accept("["):
		n := &Node{Op: Index, Pos: t.Pos, Name: t.Text, Args: []*Node{p.expression(precIf)}}
		p.expect("]")
		return n
	}
	return &Node{Op: Name, Pos: t.Pos, Name: t.Text}
}

func (p *parser) subscripts(name Token) *Node {
	subscript := func() *Node {
		if t := p.peek(); p.accept("*") {
			return &Node{Op: Name, Pos: t.Pos, Name: "*"}
		}
		return p.expression(precIf)
	}
	n := &Node{Op: Index, Pos: name.Pos, Name: name.Text}
	for more := true; more; more = p.accept(",") {
		arg := subscript()
		if p.accept(":") {
			arg = &Node{Op: Call, Pos: arg.Pos, Name: ":", Args: []*Node{arg, subscript()}}
		}
		n.Args = append(n.Args, arg)
	}
	p.expect("]")
	if p.accept("(") {
		n = &Node{Op: Call, Pos: name.Pos, Name: "LOOKUP", Args: []*Node{n, p.expression(precIf)}}
		p.expect(")")
	}
	return n
}

// call reads the arguments after a name and its bracket. Only a bracket makes
// a name a function, so a model may call a variable MIN or SUM.
func (p *parser) call(name Token) *Node {
	n := &Node{Op: Call, Pos: name.Pos, Name: name.Text}
	if !p.accept(")") {
		for more := true; more; more = p.accept(",") {
			n.Args = append(n.Args, p.expression(precIf))
		}
		p.expect(")")
	}
	if op, ok := Function(name.Text); ok && op <= Cos && p.dialect == nil && name.Kind == Word {
		applied, err := op.Of(n.Pos, n.Args)
		if err != nil {
			return p.fail(name, "%v", err)
		}
		return applied
	}
	return n
}
