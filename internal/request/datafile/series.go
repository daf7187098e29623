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
		f, err := r.openFile(r.Store, name)
		if err != nil {
			return err
		}
		tables, err := f.DatedTables()
		if err != nil {
			return err
		}
		r.tables = append(r.tables, tables...)
	}
	return nil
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
	defer r.passNotes(d)
	if err := cmp.Or(r.Saved.AddSeries(d), r.readTables()); err != nil {
		return err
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
	draft   *draft.Draft
	defs    map[string]*draft.Def // by key
	names   []string
	columns []*column
	byKey   map[string]*column
	unknown []string // the place and heading of each that names nothing
}

func (r *Reader) columns(d *draft.Draft) ([]*column, error) {
	g := &gatherer{Reader: r, draft: d, defs: map[string]*draft.Def{}, byKey: map[string]*column{}}
	for _, def := range d.Defs {
		if !def.Hidden && (def.Kind != system.Table || d.Links != nil) {
			g.defs[draft.Key(def.Name)], g.names = def, append(g.names, def.Name)
		}
	}
	isUsed := map[string]bool{} // by file
	for i := range r.tables {
		t := &r.tables[i]
		added, err := g.read(t)
		if err != nil {
			return nil, err
		}
		isUsed[t.File] = isUsed[t.File] || added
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

func (g *gatherer) isTime(heading string) bool {
	name, _ := timetable.SplitLabel(heading)
	isWord := timetable.IsTimeWord(heading) || unitKey(name) == "date" || name != "" && unitKey(name) == unitKey(g.draft.Clock.Units)
	return isWord && !g.isVariable(heading)
}

// read reports whether a table has any values of the model's variables.
func (g *gatherer) read(t *input.Table) (added bool, err error) {
	if !slices.ContainsFunc(t.Rows, func(row []string) bool { return slices.ContainsFunc(row, g.isVariable) }) {
		return false, nil
	}
	dates := dateLine(t)
	if err := g.replaceDates(g.draft, t, dates); err != nil {
		return false, err
	}
	// The dates are the times, whatever their heading and whatever else counts the rows.
	if n := len(dates); n > 1 && dates[0].col == dates[1].col && t.At(dates[0].row-1, dates[0].col) != "" {
		t.Rows[dates[0].row-1][dates[0].col] = "time"
	}
	found, err := timetable.Read(t, timetable.Names{IsVariable: g.isVariable, IsTime: g.isTime})
	if err != nil {
		return false, err
	}
	for _, p := range found.Pages {
		header := p.Rows[0] - 1
		for header > 0 && !slices.ContainsFunc(found.Rows[header], g.isVariable) {
			header--
		}
		if found.Layout == timetable.Down {
			g.noteOddTimes(found.Table, max(header, 0), p.TimeCol)
		}
		for _, c := range p.Columns {
			place := found.Place(max(header, 0), c.Col)
			if found.Layout == timetable.List || found.Layout == timetable.Dat {
				place = found.Place(p.Rows[0], c.Col)
			}
			count, err := g.add(found.Table, p, c, place)
			if err != nil {
				return false, err
			}
			added = added || count > 0
		}
	}
	return added, nil
}

// noteOddTimes tells of a heading that is no word for time, or is another unit than the model's.
func (g *gatherer) noteOddTimes(t *input.Table, row, col int) {
	isUnit := func(key string) bool { return fixedUnits[key] != 0 || monthsIn[key] != 0 }
	heading, own := t.At(row, col), unitKey(g.draft.Clock.Units)
	switch unit := unitKey(heading); {
	case heading == "":
	case isUnit(unit) && isUnit(own) && (fixedUnits[unit] != fixedUnits[own] || monthsIn[unit] != monthsIn[own]):
		g.note("%s: the times are headed %q, and are taken as they stand for the model's %ss", t.Place(row, col), heading, own)
	case !g.isTime(heading) && !timetable.IsTimeWord(heading):
		g.note("%s: the column %q is taken for the times", t.Place(row, col), heading)
	}
}

// add takes the values of one heading on a page, and counts them.
func (g *gatherer) add(t *input.Table, p timetable.Page, heading timetable.Column, place string) (count int, err error) {
	name, def := g.find(heading.Heading)
	if def == nil {
		hasNumber := func(row int) bool { _, ok := number(t, t.At(row, heading.Col)); return ok }
		if !g.isTime(name) && slices.ContainsFunc(p.Rows, hasNumber) {
			g.unknown = append(g.unknown, fmt.Sprintf("%.40q at %s%s", name, place, inBrackets(message.Hint(name, g.names))))
		}
		return 0, nil
	}
	if def.From != "" && draft.BareName(def.From) == draft.BareName(t.File) { // the model reads this column itself
		return 0, nil
	}
	c := g.byKey[draft.Key(name)]
	if c == nil {
		c = &column{name: name, place: strings.Replace(place, t.File, filepath.Base(t.File), 1), def: def, isTimed: p.TimeCol >= 0}
		c.drives = def.IsData || g.draft.Links != nil && isImported(def, c.isTimed)
	}
	if p.TimeCol < 0 && (c.isTimed || !c.drives || def.IsData) {
		return 0, fmt.Errorf("%s: the values of %s have no times; add a column headed time", place, name)
	}
	for i, row := range p.Rows {
		y, ok, err := valueAt(t, row, heading.Col)
		if err != nil {
			return 0, err
		}
		if ok {
			c.points = append(c.points, point{p.Times[i], y, t, row, max(p.TimeCol, 0)})
			count++
		}
	}
	switch {
	case count == 0:
		g.note("%s: %s has no values", place, name)
	case g.byKey[draft.Key(name)] == nil:
		g.byKey[draft.Key(name)], g.columns = c, append(g.columns, c)
	}
	return count, nil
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

// nothingFound points to the first heading above a number that is not the times'.
func (g *gatherer) nothingFound(t *input.Table) error {
	for row, fields := range t.Rows {
		for col, text := range fields {
			_, isNumber := number(t, text)
			_, isAbove := number(t, t.At(row+1, col))
			_, isBefore := number(t, t.At(row, col+1))
			if text != "" && !isNumber && (isAbove || isBefore) && !g.isTime(text) && !g.isVariable(text) && !looksLikeDate(text) {
				return fmt.Errorf("%s: %.40q names nothing in the model; head each column with the name of its variable%s",
					t.Place(row, col), text, g.choices(text))
			}
		}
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
