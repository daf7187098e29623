package datafile

import (
	"cmp"
	"fmt"
	"path/filepath"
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

// tablesOf tells of a mark that is taken for that of thousands, where no other number settles it.
func (r *Reader) tablesOf(f *input.File) ([]input.Table, error) {
	tables, err := f.DatedTables()
	for i := range tables {
		if text := tables[i].SettleThousands(); text != "" {
			x, _ := tables[i].Number(text)
			r.note("in %s, %s is read as %s; if it has decimals, write them with the other mark", f.Name, text, expr.Format(x))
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
		found, err := finder{isWanted: g.isVariable, timeRank: g.timeRank, guessesTimes: true}.lines(t)
		if err != nil {
			return nil, err
		}
		if row, col, ok := g.firstUnknown(t); ok && found == nil {
			g.addUnknown(t, row, col)
		}
		lines = append(lines, found...)
	}
	timeOf, err := r.timeOfDates(d, lines)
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
		g.noteTimes(l)
		g.noteCut(l)
		g.addUnknownBeside(l)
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

func (g *gatherer) timeRank(heading string) int {
	name, _ := timetable.SplitLabel(heading)
	switch key := unitKey(name); {
	case key == "time", key != "" && key == unitKey(g.draft.Clock.Units):
		return modelTime
	case key == "date", timetable.IsTimeWord(heading):
		return timeWord
	}
	return notTime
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
