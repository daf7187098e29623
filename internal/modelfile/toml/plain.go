package toml

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// plainKeys are the keys that a board model does not have.
var plainKeys = []string{"graphs", "charts", "scenarios", "graph", "units", "non_negative"}

var graphKeys = []string{"x", "y", "kind", "file", "sheet"}

type plainParser struct {
	*draft.Draft
	defs map[string]*draft.Def // by expr.Key
	from draft.Files
}

func readPlain(root entry, from draft.Files) *draft.Draft {
	p := &plainParser{&draft.Draft{File: root.src.name, Dialect: draft.Lifesheet}, map[string]*draft.Def{}, from}
	top := root.fields("format", "name", "title", "about", "time", "constants", "graphs", "stocks", "auxiliaries", "flows", "charts", "scenarios")
	p.Name, p.Title, p.About = heading(top)
	p.Clock = clock(top["time"])
	sections := []struct {
		key  string
		kind system.Kind
		keys []string // the main one first
	}{
		{"constants", system.Constant, []string{"value", "min", "max", "step"}},
		{"graphs", system.Table, graphKeys},
		{"stocks", system.Stock, []string{"initial", "non_negative", "min", "max", "step"}},
		{"auxiliaries", system.Auxiliary, []string{"equation", "graph"}},
		{"flows", system.Flow, []string{"equation", "from", "to", "non_negative", "graph", "min", "max", "step"}},
	}
	var entries []entry
	var keys [][]string
	for _, section := range sections {
		for _, e := range top[section.key].entries() {
			p.declare(e, section.kind)
			entries, keys = append(entries, e), append(keys, section.keys)
		}
	}
	for i := 0; i < len(entries) && root.src.err == nil; i++ {
		p.define(p.Defs[i], entries[i], keys[i])
	}
	if len(p.Defs) == 0 {
		root.fail("the model has no variables; add one under [stocks]")
	}
	for _, e := range top["charts"].entries() {
		p.chart(e)
	}
	for _, e := range top["scenarios"].entries() {
		p.scenario(e)
	}
	return p.Draft
}

func clock(e entry) draft.Clock {
	fields := e.fields("start", "stop", "dt", "every", "units", "method")
	method, err := draft.ParseMethod(cmp.Or(fields["method"].text(), string(draft.Euler)))
	fields["method"].report(err)
	c := draft.Clock{
		Start: fields["start"].number(0), Stop: e.need(fields, "stop").number(0),
		DT: fraction(fields["dt"], 1, ""), Every: fraction(fields["every"], 0, ""), Units: fields["units"].line(), Method: method,
	}
	e.report(c.Check())
	return c
}

// fraction reads a number, or a text such as "1/12" for one that decimals cannot spell.
func fraction(e entry, fallback float64, advice string) float64 {
	if !e.present() || e.isNumber() {
		return e.number(fallback)
	}
	const want = `a number, or a fraction in quotes such as "1/12"`
	if eq, err := expr.Parse(read(e, want, "")); err == nil {
		if x, ok := expr.Literal(eq); ok {
			return x
		}
	}
	e.fail("%s must be %s%s", e.name(), want, advice)
	return fallback
}

func (p *plainParser) declare(e entry, kind system.Kind) {
	def := &draft.Def{Name: message.OneLine(e.name()), Kind: kind}
	def.Eq.Locate = func(int) (line, column int) { return e.src.position(e.place.key) }
	def.Line, _ = def.Eq.Locate(0)
	key := expr.Key(def.Name)
	switch old := p.defs[key]; {
	case key == "" || strings.ContainsFunc(def.Name, unicode.IsControl):
		e.fail("%q cannot be a name", e.name())
	case slices.Contains([]string{"TIME", "DT", "STARTTIME", "STOPTIME"}, key):
		e.fail("%s is a built-in name, whose value comes from the time table", def.Name)
	case old != nil:
		e.fail("%s is already the name of the %s %s; names ignore case, and a space is an underscore", def.Name, old.Kind, old.Name)
	}
	p.Defs, p.defs[key] = append(p.Defs, def), def
}

func (p *plainParser) define(def *draft.Def, e entry, keys []string) {
	if def.Kind == system.Table && !e.isTable() {
		e.fail("a graph has the keys x and y, as in { x = [0, 10], y = [1, 0] }")
	}
	fields := e.short(keys[0], slices.Concat(keys[1:], []string{"units", "about"})...)
	def.Units, def.About, def.NonNegative = fields["units"].line(), fields["about"].line(), fields["non_negative"].flag(false)
	if def.Kind == system.Table {
		p.graph(def, e, fields)
		return
	}
	if g := fields["graph"]; g.present() {
		p.graph(def, g, g.fields(graphKeys...))
	}
	switch value := e.need(fields, keys[0]); {
	case def.Kind == system.Constant:
		def.Eq.Tree = expr.Num(fraction(value, 0, "; one that is calculated belongs under [auxiliaries]"))
	case value.isNumber():
		def.Eq.Tree = expr.Num(value.number(0))
	default:
		p.equation(def, value)
	}
	if e.src.err != nil {
		return
	}
	limits(def, e, fields)
	if def.Kind == system.Flow {
		from, to := p.stock(fields["from"]), p.stock(fields["to"])
		if from == to {
			e.fail(needsStock, def.Name)
		}
		if from != nil {
			from.Outflows = append(from.Outflows, def.Name)
		}
		if to != nil {
			to.Inflows = append(to.Inflows, def.Name)
		}
	}
}

func (p *plainParser) equation(def *draft.Def, e entry) {
	eq, err := expr.ParseQuoted(e.text())
	if e.report(err); err != nil {
		return
	}
	def.Eq.Tree, def.Eq.Text = eq, e.text()
	def.Eq.Locate = func(offset int) (line, column int) { return e.src.position(e.inValue(offset)) }
	for n := range eq.All() {
		if name := expr.Key(n.Name); n.Op == expr.Call && p.defs[name] == nil && function.Find(draft.Lifesheet, name) == nil {
			hint := message.Hint(name, slices.Concat(function.Names(draft.Lifesheet), p.names(system.Table)))
			if ours := function.Ours(name); ours != "" {
				hint = "; use " + ours
			}
			e.report(expr.Errorf(n.Pos, "a plain model has no function %s%s", name, hint))
		}
	}
}

// limits reads the range of a number that users may set.
func limits(def *draft.Def, e entry, fields map[string]entry) {
	if !fields["min"].present() && !fields["max"].present() && !fields["step"].present() {
		return
	}
	value, ok := expr.Literal(def.Eq.Tree)
	if !ok || def.Graph != nil {
		e.fail("min, max and step are for a number that users set, and %s is calculated; to bound it, use MIN and MAX, or non_negative", def.Name)
	}
	v := &system.Var{Name: def.Name, Values: []float64{value}, Min: math.Inf(-1), Max: math.Inf(1)}
	bound(v, e, fields)
	if def.Range = (&draft.Range{Min: v.Min, Max: v.Max, Step: fields["step"].number(0)}); def.Range.Step < 0 {
		fields["step"].fail("step must be more than 0")
	}
}

func (p *plainParser) graph(def *draft.Def, e entry, fields map[string]entry) {
	g := &draft.Graph{Kind: draft.GraphKind(cmp.Or(strings.ToLower(fields["kind"].text()), string(draft.Continuous)))}
	def.Graph, def.From = g, fields["file"].text()
	if !slices.Contains([]draft.GraphKind{draft.Continuous, draft.Extrapolate, draft.Discrete}, g.Kind) {
		fields["kind"].fail("%q is not a kind of graph; use continuous, extrapolate or discrete", g.Kind)
	}
	x, y := e.need(fields, "x"), e.need(fields, "y")
	if def.From == "" {
		const numbers = "a list of numbers, such as [0, 0.5, 1]"
		g.X, g.Y = read[[]float64](x, numbers, nil), read[[]float64](y, numbers, nil)
		return
	}
	const heading = `a heading in the file, such as "day"`
	q := draft.Query{Kind: draft.Headed, File: def.From, Sheet: fields["sheet"].text(), X: read(x, heading, ""), Y: read(y, heading, "")}
	if e.src.err != nil {
		return
	}
	a, err := p.Ask(p.from, q)
	if fields["file"].report(err); err == nil {
		g.X, g.Y = a.Graphs[0].X, a.Graphs[0].Y
	}
}

// stock gives the stock that an entry names, or nil.
func (p *plainParser) stock(e entry) *draft.Def {
	if !e.present() {
		return nil
	}
	if def := p.defs[expr.Key(e.text())]; def != nil && def.Kind == system.Stock {
		return def
	}
	e.report(notAStock(e.text(), p.names(system.Stock)))
	return nil
}

func (p *plainParser) chart(e entry) {
	shown := []system.Kind{system.Stock, system.Flow, system.Auxiliary, system.Constant}
	names := read[[]string](e, `a list of names, such as ["Infected", "Recovered"]`, nil)
	if len(names) == 0 {
		e.fail("a chart needs at least one variable")
	}
	for _, name := range names {
		if def := p.defs[expr.Key(name)]; e.src.err == nil && (def == nil || def.Kind == system.Table) {
			e.fail("%q is not a stock, flow, auxiliary or constant%s", name, message.Hint(name, p.names(shown...)))
		}
	}
	p.Charts = append(p.Charts, draft.Chart{Title: message.OneLine(e.name()), Variables: names})
}

func (p *plainParser) scenario(e entry) {
	if !e.isTable() {
		e.fail("a scenario is a table of the numbers that it changes, as in Masks = { contacts = 4.5 }")
		return
	}
	s := draft.Scenario{Name: e.name(), File: p.File}
	for _, setting := range e.entries() {
		line, _ := e.src.position(setting.place.key)
		s.Settings = append(s.Settings, draft.Setting{Name: setting.name(), Value: fraction(setting, 0, ""), Line: line})
	}
	if p.Scenarios = append(p.Scenarios, s); len(p.Scenarios) > limit.Scenarios {
		e.fail("a model has up to %d scenarios", limit.Scenarios)
	}
}

func (p *plainParser) names(kinds ...system.Kind) []string {
	var names []string
	for _, def := range p.Defs {
		if slices.Contains(kinds, def.Kind) {
			names = append(names, def.Name)
		}
	}
	return names
}
