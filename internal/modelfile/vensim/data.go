package vensim

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/array"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// raw marks data that is :NA: between its points.
const raw draft.GraphKind = "raw"

// betweenPoints has the words that say how a data variable is read.
var betweenPoints = map[string]draft.GraphKind{
	":INTERPOLATE:": draft.Continuous, ":HOLD BACKWARD:": draft.Discrete, ":LOOK FORWARD:": draft.Forward, ":RAW:": raw,
}

var (
	getFunction = regexp.MustCompile(`^GET_(?:XLS|DIRECT)_(DATA|LOOKUPS|CONSTANTS|SUBSCRIPT)$`)
	getArgs     = map[string]int{"DATA": 4, "LOOKUPS": 4, "CONSTANTS": 3, "SUBSCRIPT": 5}
	// A setting says which file '?Tag' stands for.
	fileSetting = regexp.MustCompile(`(?m)^[ \t]*30:(\?[^=\n]*)=(.*)$`)
	stringEntry = regexp.MustCompile(`(?is)^(.*?):IS:\s*'([^']*)'\s*$`)
)

// get is a call of GET DIRECT or GET XLS.
type get struct {
	what string // the last word of the function's name
	args []string
}

// findTexts keeps the file's string variables and its tags of files, which a get may name.
func (r *reader) findTexts(entries []entry, settings string) {
	for _, e := range entries {
		if m := stringEntry.FindStringSubmatch(e.equation); m != nil {
			r.texts[expr.Key(cleanName(m[1]))] = m[2]
		}
	}
	for _, m := range fileSetting.FindAllStringSubmatch(settings, -1) {
		r.texts[strings.ToLower(m[1])] = strings.TrimSpace(m[2])
	}
}

// get reads such a call, if the cursor is at one.
func (r *reader) get(c *cursor) *get {
	function := c.peek().Text
	m := getFunction.FindStringSubmatch(expr.Key(function))
	if m == nil || !isSign(c.ahead(1), "(") {
		return nil
	}
	g := &get{what: m[1]}
	c.tokens = c.tokens[2:]
	for more := true; more; more = c.accept(",") {
		t := c.peek()
		text, isKnown := r.texts[expr.Key(t.Text)]
		if c.accept(t.Text) && strings.HasPrefix(t.Text, "'") {
			text = strings.Trim(t.Text, "'")
		} else if c.name(); !isKnown {
			c.fail("%s takes texts in single quotes, and %s is not one", function, t)
		}
		g.args = append(g.args, text)
	}
	if c.expect(")"); len(g.args) != getArgs[g.what] {
		c.fail("%w", wrongCount(function, getArgs[g.what], len(g.args)))
		return nil
	}
	g.args[0] = cmp.Or(r.texts[strings.ToLower(g.args[0])], strings.TrimPrefix(g.args[0], "?"))
	return g
}

func (g *get) query(kind draft.QueryKind) draft.Query {
	q := draft.Query{Kind: kind, File: g.args[0], Sheet: g.args[1], X: strings.TrimSpace(g.args[2])}
	if len(g.args) > 3 {
		q.Y = strings.TrimSpace(g.args[3])
	}
	return q
}

// elementsFromFile reads those of a dimension.
func (r *reader) elementsFromFile(g *get) (elements []string, err error) {
	if g.what != "SUBSCRIPT" {
		return nil, errors.New("a dimension takes its elements from a file with GET DIRECT SUBSCRIPT")
	}
	a, err := r.out.Ask(r.from, g.query(draft.Labels))
	for _, name := range a.Names {
		elements = append(elements, cleanName(g.args[4]+name))
	}
	return elements, err
}

// dataVariable gives a Graph to a statement that has no equation, if the user has data for it.
func (r *reader) dataVariable(s *statement) (err error) {
	isGiven := false
	if r.from != nil && s.between != raw {
		isGiven, err = r.from.HasSeries(s.Name)
	}
	if !isGiven {
		r.leaveOutData(s)
		return err
	}
	s.IsData, s.Eq, s.Graph = true, s.ofTime(), &draft.Graph{Kind: s.between}
	r.hasPoints[expr.Key(s.Name)] = true
	return nil
}

// leaveOutData has any equation refused that reads the variable.
func (r *reader) leaveOutData(s *statement) {
	r.leaveOut("unused data variables", s.Name)
	err := message.Errorf("it reads the data variable %s; %w", s.Name, draft.ErrNoData)
	if s.between == raw {
		err = fmt.Errorf("it reads %s, whose :RAW: data has no value between its points; use :INTERPOLATE:, :HOLD BACKWARD: or :LOOK FORWARD: instead", s.Name)
	}
	r.noValues[expr.Key(s.Name)] = err
}

func (s *statement) ofTime() draft.Equation {
	return draft.Equation{Tree: expr.Named("Time"), Text: "Time", Locate: s.entry.locate}
}

// fromFile gives the definitions of a statement that has a get.
func (r *reader) fromFile(s *statement) ([]*draft.Def, error) {
	lists, count := make([][]string, len(s.Subscripts)), 1
	last := 1 // the size of the last subscript that is a dimension
	for i, name := range s.Subscripts {
		lists[i] = []string{name}
		if d := slices.IndexFunc(r.out.Dimensions, func(d draft.Dimension) bool { return expr.Key(d.Name) == expr.Key(name) }); d >= 0 {
			lists[i] = r.out.Dimensions[d].Elements
			last = len(lists[i])
		}
		if count *= len(lists[i]); count == 0 || count > limit.PlainVariables-r.elements {
			return nil, array.ErrTooManyElements
		}
	}
	r.elements += count
	s.From = s.get.args[0]
	switch s.get.what {
	case "SUBSCRIPT":
		return nil, errors.New("GET DIRECT SUBSCRIPT defines a dimension, so it follows a colon")
	case "CONSTANTS":
		return []*draft.Def{&s.Def}, r.constantsFromFile(s, count/last, last)
	}
	q := s.get.query(draft.Lines)
	q.Rows = count
	a, err := r.out.Ask(r.from, q)
	var defs []*draft.Def
	for n, points := range a.Graphs {
		def := new(s.Def)
		def.Graph, def.Subscripts = &draft.Graph{X: points.X, Y: points.Y, Kind: s.between}, nil
		if def.Kind != system.Table {
			def.Eq = s.ofTime()
		}
		stride := count
		for _, list := range lists {
			stride /= len(list)
			def.Subscripts = append(def.Subscripts, list[n/stride%len(list)])
		}
		defs = append(defs, def)
	}
	return defs, err
}

// constantsFromFile reads the last subscript to the right, or down if the cell ends in *.
func (r *reader) constantsFromFile(s *statement, rows, cols int) error {
	q := s.get.query(draft.Block)
	cell, isTurned := strings.CutSuffix(q.X, "*")
	q.X, q.Rows, q.Cols = cell, rows, cols
	if isTurned {
		q.Rows, q.Cols = cols, rows
	}
	a, err := r.out.Ask(r.from, q)
	s.Eq = draft.Equation{Locate: s.entry.locate}
	for i, value := range a.Numbers {
		if isTurned {
			value = a.Numbers[i%cols*rows+i/cols]
		}
		s.Values = append(s.Values, value)
	}
	return err
}

// checkDataEquations looks at those with := that read data. Vensim calculates them only
// at the data's times, and fills in between.
func (r *reader) checkDataEquations(statements []*statement) error {
	var names []string
	readsData := func(n *expr.Node) bool { return r.hasPoints[expr.Key(n.Name)] && n.Op != expr.Call }
	for before := -1; before < len(names); {
		before = len(names)
		for _, s := range statements {
			if !s.isDataEquation || s.Eq.Tree == nil || !s.Eq.Tree.Has(readsData) {
				continue
			}
			if cmp.Or(s.between, draft.Continuous) != draft.Continuous {
				return at(s.Line, s.Name, errors.New("lifesheet holds values between points only for data that is read, and not for data that is calculated"))
			}
			s.isDataEquation, r.hasPoints[expr.Key(s.Name)] = false, true
			names = append(names, s.Name)
		}
	}
	if names != nil {
		r.note("%s may differ from Vensim between the data's times, where Vensim draws a straight line and lifesheet uses the equation", message.Some(names, 5))
	}
	return nil
}
