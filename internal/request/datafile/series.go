package datafile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// readTables opens the user's files once.
func (r *Reader) readTables() error {
	if r.tables != nil {
		return nil
	}
	for _, name := range r.Data {
		f, err := r.openFile(r.Store, name, r.Input)
		if err != nil {
			return err
		}
		if book, _ := f.Workbook(); f.IsWorkbook() && book != nil && plainlayout.Holds(book) {
			return message.Errorf("%s is a model's workbook; open it with %s, which also takes the observations on its Data sheet", f.Name, message.Model)
		}
		tables, err := r.tablesOf(f)
		if err != nil {
			return err
		}
		r.tables = append(r.tables, tables...)
	}
	return nil
}

// tablesOf settles whether 1.200 between semicolons is 1200, where no other number does.
func (r *Reader) tablesOf(f *input.File) ([]input.Table, error) {
	tables, err := f.DatedTables()
	for i := range tables {
		if text := tables[i].TakePointsForThousands(); text != "" {
			r.note("%s has semicolons, so %s is read as %s; for decimals, write a comma", f.Name, text, strings.ReplaceAll(text, ".", ""))
		}
	}
	return tables, err
}

// HasSeries implements draft.Files.
func (r *Reader) HasSeries(name string) (bool, error) {
	if err := r.readTables(); err != nil {
		return false, err
	}
	if r.mentioned == nil {
		r.mentioned = map[string]bool{}
		for _, t := range r.tables {
			for _, text := range slices.Concat(t.Rows...) {
				if _, isNumber := t.Number(text); !isNumber {
					bare, _ := timetable.SplitLabel(text)
					r.mentioned[draft.ArrayKey(text)], r.mentioned[draft.ArrayKey(bare)] = true, true
				}
			}
		}
	}
	isSaved, _ := r.Saved.HasSeries(name)
	return isSaved || r.mentioned[draft.Key(name)], nil
}

// AddSeries implements draft.Files. Any observations that the user gives replace all that are saved.
func (r *Reader) AddSeries(d *draft.Draft) error {
	defer r.tell(d)
	if err := cmp.Or(r.Saved.AddSeries(d), r.readTables()); err != nil {
		return err
	}
	if r.Data != nil && len(d.Outside.Answers)+len(d.Outside.Inputs) == 0 {
		d.Outside.FirstDate = "" // was only that of the observations which are replaced
	}
	all, err := r.columns(d)
	if err != nil {
		return err
	}
	var observed []draft.Series
	for _, c := range all {
		s, err := inOrder(c.points)
		if err := cmp.Or(err, r.count(c.place, s)); err != nil {
			return err
		}
		s.Name, s.Place = c.name, c.place
		if !c.isTimed {
			s.X = nil
		}
		if !c.drives {
			observed = append(observed, s)
			continue
		}
		if c.isSteady() {
			s.X, s.Y = nil, s.Y[:1]
		}
		isSame := func(old draft.Series) bool { return draft.Key(old.Name) == draft.Key(s.Name) }
		d.Outside.Inputs = append(slices.DeleteFunc(d.Outside.Inputs, isSame), s)
	}
	if len(observed) > limit.Observed {
		return limit.Errorf("the data has %d variables; the limit is %s", len(observed), message.Number(limit.Observed))
	}
	if observed != nil {
		d.Outside.Observed = observed
	}
	d.Outside.FirstDate = cmp.Or(d.Outside.FirstDate, r.Saved.FirstDate)
	return nil
}

// column is all the points of one variable or element.
type column struct {
	name, place     string
	def             *draft.Def
	points          []point
	isTimed, drives bool
}

// isSteady reports whether the data leaves a constant a constant.
func (c *column) isSteady() bool {
	return c.def.Graph == nil && !slices.ContainsFunc(c.points, func(p point) bool { return p.y != c.points[0].y })
}

// gatherer sorts the values of some tables by their variables.
type gatherer struct {
	*Reader
	draft     *draft.Draft
	defs      map[string]*draft.Def // by key
	names     []string
	columns   []*column
	byKey     map[string]*column
	unknown   []string        // the place and heading of each that names nothing
	isUnknown map[string]bool // by place
}

func (r *Reader) columns(d *draft.Draft) ([]*column, error) {
	g := &gatherer{Reader: r, draft: d, defs: map[string]*draft.Def{}, byKey: map[string]*column{}, isUnknown: map[string]bool{}}
	for _, def := range d.Defs {
		if !def.Hidden && (def.Kind != system.Table || d.Links != nil) {
			g.defs[draft.Key(def.Name)], g.names = def, append(g.names, def.Name)
		}
	}
	var lines []*line
	for i := range r.tables {
		t := &r.tables[i]
		found, err := finder{isWanted: g.isVariable, rank: g.rank, guesses: true}.find(t)
		if err != nil {
			return nil, err
		}
		if row, col, ok := g.firstUnknown(t); ok && found == nil {
			g.addUnknown(t, row, col)
		}
		lines = append(lines, found...)
	}
	timeOf, err := r.readDates(d, lines)
	if err != nil {
		return nil, err
	}
	isUsed := map[string]bool{} // by file
	for _, l := range lines {
		points, err := l.points(timeOf)
		if err != nil {
			return nil, err
		}
		added, err := g.add(l, points)
		if err != nil {
			return nil, err
		}
		isUsed[l.File] = isUsed[l.File] || added
		g.noteHeader(l)
	}
	for i, t := range r.tables {
		if !isUsed[t.File] {
			return nil, g.nothingFound(&r.tables[i])
		}
	}
	if g.unknown != nil {
		r.note("the model has no variable for some of the data, which is left out: %s", message.Some(g.unknown, 5))
	}
	return g.columns, nil
}

// find gives the name in a heading, and its variable or nil.
func (g *gatherer) find(heading string) (string, *draft.Def) {
	if _, isNumber := new(input.Table).Number(heading); isNumber {
		return heading, nil
	}
	bare, _ := timetable.SplitLabel(heading)
	for _, name := range []string{heading, bare} {
		if def := cmp.Or(g.defs[draft.Key(name)], g.defs[draft.ArrayKey(name)]); def != nil {
			return name, def
		}
	}
	return heading, nil
}

func (g *gatherer) isVariable(heading string) bool {
	_, def := g.find(heading)
	return def != nil
}

// rank is that of a finder.
func (g *gatherer) rank(heading string) int {
	name, _ := timetable.SplitLabel(heading)
	switch key := unitKey(name); {
	case key == "time", key != "" && key == unitKey(g.draft.Clock.Units):
		return modelTime
	case key == "date", timetable.IsTimeWord(heading):
		return timeWord
	}
	return 0
}

var bracketed = regexp.MustCompile(`[(\[{](?:in )?(\w+)[)\]}]$`)

// noteHeader tells of times that may not be the model's, and gathers the headings that name nothing.
func (g *gatherer) noteHeader(l *line) {
	if l.isListed || l.timeCol < 0 {
		return
	}
	row := l.heading.row
	heading, place := l.At(row, l.timeCol), l.Place(row, l.timeCol)
	unit, own := unitKey(heading), unitKey(g.draft.Clock.Units)
	if m := bracketed.FindStringSubmatch(heading); m != nil {
		unit = unitKey(m[1])
	}
	isUnit := func(key string) bool { return fixedUnits[key] != 0 || monthsIn[key] != 0 }
	switch {
	case l.dates == nil && isUnit(unit) && isUnit(own) && (fixedUnits[unit] != fixedUnits[own] || monthsIn[unit] != monthsIn[own]):
		g.note("%s: the times are headed %q, and are taken as they stand for the model's %ss", place, heading, own)
	case l.rivals != nil:
		g.note("%s: the times are taken from %q, and not from %s", place, heading, message.List(l.timeHeadings()[1:], "or"))
	case l.dates == nil && heading != "" && g.rank(heading) == 0:
		g.note("%s: %q is taken for the times", place, heading)
	}
	for col, text := range l.Rows[row] {
		hasNumber := func(row int) bool { return isNumber(l.Table, row, col) }
		if col != l.timeCol && text != "" && g.rank(text) == 0 && !g.isVariable(text) && slices.ContainsFunc(l.rows, hasNumber) {
			g.addUnknown(l.Table, row, col)
		}
	}
}

func (g *gatherer) addUnknown(t *input.Table, row, col int) {
	if place := t.Place(row, col); !g.isUnknown[place] {
		name := t.At(row, col)
		g.isUnknown[place], g.unknown = true, append(g.unknown, fmt.Sprintf("%.40q at %s%s", name, place, inBrackets(message.Hint(name, g.names))))
	}
}

// add gives a line's points to its variable, and reports whether there were any.
func (g *gatherer) add(l *line, points []point) (added bool, err error) {
	name, def := g.find(l.name)
	if def.From != "" && draft.BareName(def.From) == draft.BareName(l.File) { // the model reads this column itself
		return false, nil
	}
	c := g.byKey[draft.Key(name)]
	if c == nil {
		c = &column{name: name, place: strings.Replace(l.place(), l.File, filepath.Base(l.File), 1), def: def, isTimed: l.timeCol >= 0}
		c.drives = def.IsData || g.draft.Links != nil && isImported(def, c.isTimed)
	}
	c.points = append(c.points, points...)
	switch {
	case l.timeCol < 0 && def.Kind == system.Constant && !c.drives:
		g.note("%s: %s is a constant, so its value there is left out; to set it, use %s", l.place(), name, message.Set)
		return false, nil
	case l.timeCol < 0 && (c.isTimed || !c.drives || def.IsData):
		return false, fmt.Errorf("%s: the values of %s have no times; add a column headed time", l.place(), name)
	case points == nil:
		g.note("%s: %s has no values", l.place(), name)
	case g.byKey[draft.Key(name)] == nil:
		g.byKey[draft.Key(name)], g.columns = c, append(g.columns, c)
	}
	return points != nil, nil
}

func inBrackets(hint string) string {
	if hint == "" {
		return ""
	}
	return " (" + strings.TrimPrefix(hint, "; ") + ")"
}

// isImported reports whether a column sets a variable of a Stella model with a link. With times it sets a
// constant or a graph of TIME. Without any, it sets a constant, an initial value or the y values of any graph.
func isImported(def *draft.Def, isTimed bool) bool {
	_, isNumber := expr.Literal(def.Eq.Tree)
	if !isTimed {
		return isNumber || def.Graph != nil
	}
	if def.Graph != nil {
		return def.Eq.Tree != nil && def.Eq.Tree.Op == expr.Name && expr.Key(def.Eq.Tree.Name) == "TIME"
	}
	return isNumber && def.Kind != system.Stock
}

// firstUnknown finds the first heading above or before a number that is neither the times' nor a variable's.
func (g *gatherer) firstUnknown(t *input.Table) (row, col int, ok bool) {
	for row, fields := range t.Rows {
		for col, text := range fields {
			isHeading := text != "" && !isTime(t, row, col) && (isNumber(t, row+1, col) || isNumber(t, row, col+1))
			if isHeading && g.rank(text) == 0 && !g.isVariable(text) {
				return row, col, true
			}
		}
	}
	return 0, 0, false
}

func (g *gatherer) nothingFound(t *input.Table) error {
	if row, col, ok := g.firstUnknown(t); ok {
		return fmt.Errorf("%s: %.40q names nothing in the model; head each column with the name of its variable%s",
			t.Place(row, col), t.At(row, col), g.choices(t.At(row, col)))
	}
	return fmt.Errorf("%s: found no values of the model's variables; it needs a column of times, and one headed with the name of each variable", t.File)
}

func (g *gatherer) choices(wrong string) string {
	if hint := message.Hint(wrong, g.names); hint != "" {
		return hint
	}
	var stocks []string
	for _, def := range g.draft.Defs {
		if def.Kind == system.Stock || def.IsData {
			stocks = append(stocks, def.Name)
		}
	}
	if stocks == nil {
		return ""
	}
	return ", such as " + message.List(stocks[:min(len(stocks), 4)], "or")
}
