package vensim

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sort"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// statement is a variable whose left side has been read. The right side of an
// equation waits until the names of all lookups and macros are known.
type statement struct {
	draft.Def
	entry entry
	right *cursor // nil for a lookup, and for data
	get   *get
	// between is how data is read between its points.
	between        draft.GraphKind
	isDataEquation bool
}

// statement reads an entry that is no heading and no mark of a macro. It gives
// nil for one that defines no variable.
func (r *reader) statement(e entry) (*statement, error) {
	c := r.cursor(e.equation)
	s := &statement{entry: e}
	s.Name, s.Line, s.About, s.Kind = c.name(), e.line, e.comment, system.Auxiliary
	s.Units, s.Range = splitUnits(e.units)
	if c.accept("[") {
		s.Subscripts = c.names("]")
	}
	for more := c.accept(":EXCEPT:"); more; more = c.accept(",") {
		c.expect("[")
		s.Except = append(s.Except, c.names("]"))
	}
	if kind, ok := betweenPoints[c.peek().Text]; ok && c.accept(c.peek().Text) {
		s.between = kind
	}
	s.isDataEquation = isSign(c.peek(), ":=")
	switch {
	case c.accept("="), c.accept("=="), c.accept(":="):
		if s.get = r.get(c); s.get != nil {
			c.expectEnd()
			break
		}
		// These are refused now. The variable may be a lookup, whose calls or unfinished
		// points would otherwise be blamed first.
		s.right = c
		if key := expr.Key(c.peek().Text); (readsFile.MatchString(key) || key == "A_FUNCTION_OF") && isSign(c.ahead(1), "(") {
			c.fail("%w", unknownFunction(c.peek().Text, nil))
		}
	case isSign(c.peek(), "(") && getFunction.MatchString(expr.Key(c.ahead(1).Text)):
		c.expect("(")
		s.get = r.get(c)
		c.expect(")")
		c.expectEnd()
	case isSign(c.peek(), "("):
		s.Kind, s.Graph = system.Table, c.lookup()
	case c.accept(":"):
		r.dimension(c, s.Name, e.line)
	case c.accept("<->"):
		r.out.Dimensions = append(r.out.Dimensions, draft.Dimension{Name: s.Name, Line: e.line, Elements: []string{c.name()}, Subrange: true})
		c.expectEnd()
	case c.accept(":THE CONDITION:"), c.accept(":TEST INPUT:"):
		r.leaveOut("Reality Check equations", s.Name)
	case c.accept(":IS:"):
		r.leaveOut("strings", s.Name)
	case len(c.tokens) == 0 && c.err == nil:
		if err := r.dataVariable(s); err != nil {
			return nil, err
		}
	default:
		c.expect("=")
	}
	if c.err != nil {
		return nil, at(e.line, s.Name, c.err)
	}
	switch {
	case s.get == nil && s.right == nil && s.Graph == nil:
		return nil, nil
	case s.get == nil:
	case s.get.what == "LOOKUPS":
		s.Kind, s.between = system.Table, ""
	case s.get.what == "DATA" && s.between == raw:
		r.leaveOutData(s)
		return nil, nil
	case s.get.what == "DATA":
		r.hasPoints[expr.Key(s.Name)] = true
	}
	return s, nil
}

// lookup reads "([(0,0)-(9,9)], (0,1), (5,3))", or the older "(0,5, 1,3)",
// which has every x and then every y.
func (c *cursor) lookup() *draft.Graph {
	g := &draft.Graph{}
	if c.expect("("); c.peek().Kind == expr.Quoted {
		c.fail("%w", unknownFunction(c.peek().Text, nil))
	}
	// What is in square brackets only sets up Vensim's editor.
	if end := slices.IndexFunc(c.tokens, func(t expr.Token) bool { return isSign(t, "]") }); c.accept("[") {
		c.tokens = c.tokens[max(end, 0):]
		c.accept(",")
	}
	if isSign(c.peek(), "(") {
		for c.accept("(") {
			g.X = append(g.X, c.number())
			c.expect(",")
			g.Y = append(g.Y, c.number())
			c.expect(")")
			c.accept(",")
		}
	} else {
		numbers := c.numbers()
		g.X, g.Y = numbers[:len(numbers)/2], numbers[len(numbers)/2:]
	}
	c.expect(")")
	if c.expectEnd(); c.err == nil && len(g.X) == len(g.Y) {
		sort.Stable(byX{g})
	}
	return g
}

// byX sorts a lookup's points, which Vensim takes in any order.
type byX struct{ *draft.Graph }

func (g byX) Len() int           { return len(g.X) }
func (g byX) Less(i, j int) bool { return g.X[i] < g.X[j] }
func (g byX) Swap(i, j int)      { g.X[i], g.X[j], g.Y[i], g.Y[j] = g.X[j], g.X[i], g.Y[j], g.Y[i] }

// numbers reads a list with commas and semicolons.
func (c *cursor) numbers() []float64 {
	numbers := []float64{c.number()}
	for (c.accept(",") || c.accept(";")) && len(c.tokens) > 0 {
		numbers = append(numbers, c.number())
	}
	return numbers
}

// isList reports whether the equation is a list of numbers.
func (c *cursor) isList() bool {
	i := 0
	if isSign(c.peek(), "-") || isSign(c.peek(), "+") {
		i++
	}
	return c.ahead(i).Kind == expr.Numeral && (isSign(c.ahead(i+1), ",") || isSign(c.ahead(i+1), ";"))
}

// wholeSide has the functions that are a kind of variable, and so must be the
// whole right side of an equation, with the number of their arguments.
var wholeSide = map[string]int{"INTEG": 2, "ACTIVE_INITIAL": 2, "WITH_LOOKUP": 2, "SAMPLE_IF_TRUE": 3, "TABBED_ARRAY": 1, "DELAYP": 2}

// rightSide completes a statement.
func (t translator) rightSide(s *statement) error {
	c := s.right
	if c == nil {
		return nil
	}
	kind, args := c.call()
	if kind == "GAME" && len(args) == 1 { // so that a number in it can be set
		c = args[0]
		kind, args = c.call()
	}
	if want, ok := wholeSide[kind]; ok && want != len(args) {
		return at(s.Line, s.Name, wrongCount(c.peek().Text, want, len(args)))
	}
	equation := func(c *cursor) draft.Equation {
		return draft.Equation{Text: c.source(), Tree: t.parse(c), Locate: s.entry.locate}
	}
	switch s.Eq = (draft.Equation{Text: c.source(), Locate: s.entry.locate}); {
	case c.isList():
		s.Values = c.numbers()
		c.expectEnd()
	case kind == "TABBED_ARRAY":
		for c = args[0]; len(c.tokens) > 0 || s.Values == nil; {
			s.Values = append(s.Values, c.number())
		}
	case kind == "INTEG":
		s.Kind, s.Rate, s.Eq = system.Stock, equation(args[0]), equation(args[1])
	case kind == "ACTIVE_INITIAL":
		s.Eq.Tree, s.Initial = t.parse(args[0]), equation(args[1])
	case kind == "WITH_LOOKUP":
		c = args[1]
		s.Eq, s.Graph = equation(args[0]), c.lookup()
	case kind == "SAMPLE_IF_TRUE":
		s.Eq.Tree = function.Call(kind, t.parse(args[0]), t.parse(args[1]), t.parse(args[2]))
	case kind == "DELAYP":
		duration, _ := args[1].cutAtColon()
		s.Eq.Tree = function.Call(kind, t.parse(args[0]), t.parse(duration))
	default:
		s.Eq = equation(c)
	}
	if err := cmp.Or(t.err, c.err); err != nil {
		return at(s.Line, s.Name, err)
	}
	return nil
}

var callsDelayP = regexp.MustCompile(`(?i)=\s*DELAYP\s*\(`)

// withPipelines follows "x = DELAYP(input, time : pipeline)" with the equation
// that Vensim's manual gives for the pipeline.
func (r *reader) withPipelines(entries []entry) []entry {
	var out []entry
	for _, e := range entries {
		out = append(out, e)
		at := callsDelayP.FindStringIndex(e.equation)
		if at == nil {
			continue
		}
		_, args := r.cursor(e.equation[at[0]+1:]).call()
		if len(args) != 2 {
			continue
		}
		if duration, pipeline := args[1].cutAtColon(); pipeline != nil {
			equation := fmt.Sprintf("%s = INTEG((%s) - %s, (%[2]s) * (%[4]s))",
				pipeline.source(), args[0].source(), e.equation[:at[0]], duration.source())
			out = append(out, entry{line: e.line, equation: equation})
		}
	}
	return out
}
