package vensim

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/array"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
)

// translator parses the equations of one variable. It keeps
// its first mistake.
type translator struct {
	*reader
	lookups map[string]*statement // that it can call, by key
	calling []*macro              // the macros that it is inside
	err     error
}

func (t *translator) fail(err error) *expr.Node {
	t.err = cmp.Or(t.err, err)
	return expr.Num(0)
}

func (t *translator) parse(c *cursor) *expr.Node {
	if len(c.tokens) > limit.Tokens {
		return t.fail(limit.Errorf("the equation is too long: the limit is %d names, numbers and signs", limit.Tokens))
	}
	var tokens []expr.Token
	for i, token := range c.tokens {
		switch last := len(tokens) - 1; {
		// An unknown function is named first, since its arguments may have a grammar of their own.
		case token.Kind == expr.Quoted && isSign(c.ahead(i+1), "(") && !t.canCall(expr.Key(token.Text)):
			return t.fail(t.cannotCall(token.Text))
		// The parser has no "dimension!", so it gets the call !(dimension).
		case isSign(token, "!") && last >= 0 && tokens[last].Kind == expr.Quoted:
			tokens = append(tokens[:last], expr.Token{Kind: expr.Quoted, Text: "!"}, expr.Token{Kind: expr.Sign, Text: "("},
				tokens[last], expr.Token{Kind: expr.Sign, Text: ")"})
		case isSign(token, "<->"), isSign(token, "->"), isSign(token, ":"):
			return t.fail(fmt.Errorf("%s cannot be part of an equation", token))
		default:
			tokens = append(tokens, token)
		}
	}
	n, err := expr.Dialect{}.Parse(tokens)
	if err != nil {
		return t.fail(err)
	}
	return t.translate(n)
}

func (t *translator) canCall(key string) bool {
	return function.Find(draft.Vensim, key) != nil || t.lookups[key] != nil || t.macros[key] != nil
}

func (t *translator) cannotCall(name string) error {
	var own []string
	for s := range maps.Values(t.lookups) {
		own = append(own, s.Name)
	}
	return unknownFunction(name, own)
}

func (t *translator) translate(n *expr.Node) *expr.Node {
	n = n.Map(t.translate)
	key := expr.Key(n.Name)
	switch {
	case n.Op == expr.Call:
		return t.call(n, key)
	case n.Op != expr.Name && n.Op != expr.Index:
	case t.noValues[key] != nil:
		return t.fail(t.noValues[key])
	case t.calling != nil && strings.HasSuffix(key, "$"):
		if key = strings.TrimSuffix(key, "$"); key != "TIME" && !slices.Contains(controls[:], key) {
			return t.fail(fmt.Errorf("the macro reads %s from outside itself; pass it as an argument instead", n.Name))
		}
		return expr.Named(key)
	}
	return n
}

func (t *translator) call(n *expr.Node, key string) *expr.Node {
	f := function.Find(draft.Vensim, key)
	switch {
	case key == "!" && len(n.Args) == 1:
		return array.Over(n.Args[0])
	case t.lookups[key] != nil && len(n.Args) == 1:
		return n
	case t.macros[key] != nil:
		return t.callMacro(t.macros[key], n)
	case f == nil:
		return t.fail(wrongCount(n.Name, 1, len(n.Args)))
	case len(n.Args) != f.Params():
		return t.fail(wrongCount(n.Name, f.Params(), len(n.Args)))
	case f.Op != 0: // Vensim spells IF, ^ and the like as calls
		return &expr.Node{Op: f.Op, Pos: n.Pos, Args: n.Args}
	}
	t.draws = t.draws || f.Draws
	return n
}

var readsFile = regexp.MustCompile(`^GET_(123|VDF)_`)

// unknownFunction says why a function is not read. Others are the file's own
// lookups and macros.
func unknownFunction(name string, others []string) error {
	key := expr.Key(name)
	shown := strings.ReplaceAll(key, "_", " ")
	switch _, isKind := wholeSide[key]; {
	case key == "A_FUNCTION_OF":
		return errors.New("it has no working equation yet (A FUNCTION OF); finish it in Vensim")
	case isKind, getFunction.MatchString(key):
		return fmt.Errorf("%s must be the whole right side of its equation", shown)
	case readsFile.MatchString(key):
		return fmt.Errorf("lifesheet cannot read the file of %s; export its values to CSV or .xlsx, and read that with GET DIRECT", shown)
	}
	for _, key := range function.Names(draft.Vensim) {
		others = append(others, strings.ReplaceAll(key, "_", " "))
	}
	slices.Sort(others)
	return fmt.Errorf("lifesheet does not have the function %s, and the model has no lookup of that name%s", name, message.Hint(name, others))
}

func wrongCount(function string, want, got int) error {
	return fmt.Errorf("%s takes %s, not %d", function, message.Count(want, "value"), got)
}
