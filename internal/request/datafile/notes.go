package datafile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
)

var bracketed = regexp.MustCompile(`[(\[{](?:in )?(\w+)[)\]}]$`)

// noteTimes tells of times that may not be the model's.
func (g *gatherer) noteTimes(l *line) {
	if l.header < 0 || l.timeCol < 0 {
		return
	}
	heading, place := l.At(l.header, l.timeCol), l.Place(l.header, l.timeCol)
	unit, own := unitKey(heading), unitKey(g.draft.Clock.Units)
	if m := bracketed.FindStringSubmatch(heading); m != nil {
		unit = unitKey(m[1])
	}
	isUnit := func(key string) bool { return fixedUnits[key] != 0 || monthsIn[key] != 0 }
	unused := l.otherTimes
	if l.dates == nil && l.clockCol >= 0 {
		unused = append(slices.Clip(unused), l.clockCol)
	}
	switch {
	case l.dates == nil && isUnit(unit) && isUnit(own) && (fixedUnits[unit] != fixedUnits[own] || monthsIn[unit] != monthsIn[own]):
		g.note("%s: the times are headed %q, and are taken as they stand for the model's %ss", place, heading, own)
	case unused != nil:
		g.note("%s: the times are taken from %q, and not from %s", place, heading, l.headings(unused))
	case l.dates == nil && g.timeRank(heading) == notTime:
		g.note("%s: the numbers that follow this cell are taken for the times", place)
	}
}

func (r *Reader) noteCut(l *line) {
	if l.cutAt > 0 {
		r.note("%s: another table seems to start here, so %s ends before it", l.Place(l.cutAt, max(l.timeCol, 0)), l.name)
	}
}

// addUnknownBeside gathers the series of a line's table that name nothing.
func (g *gatherer) addUnknownBeside(l *line) {
	if l.unknown != nil {
		for _, name := range *l.unknown {
			g.addUnknown(l.Table, name.row, name.col)
		}
		*l.unknown = nil
		return
	}
	// Each line answers for the columns as far as its neighbors.
	fields := l.Rows[l.heading.row]
	for _, step := range []int{-1, 1} {
		for col := l.col + step; l.timeCol >= 0 && col >= 0 && col < len(fields) && !g.isVariable(fields[col]); col += step {
			hasNumber := func(row int) bool { return isNumber(l.Table, row, col) }
			isTimes := fields[col] == fields[l.timeCol] || g.timeRank(fields[col]) != notTime || col == 0 && fields[col] == ""
			if !isTimes && slices.ContainsFunc(l.rows, hasNumber) {
				g.addUnknown(l.Table, l.heading.row, col)
			}
		}
	}
}

func (g *gatherer) addUnknown(t *input.Table, row, col int) {
	const hinted = 5 // as many as the note shows
	place, name := t.Place(row, col), t.At(row, col)
	if g.isUnknown[place] {
		return
	}
	text := fmt.Sprintf("%.40q at %s", name, place)
	if len(g.unknown) < hinted {
		text += inBrackets(message.Hint(name, g.names))
	}
	g.isUnknown[place], g.unknown = true, append(g.unknown, text)
}

func inBrackets(hint string) string {
	if hint == "" {
		return ""
	}
	return " (" + strings.TrimPrefix(hint, "; ") + ")"
}

// firstUnknown finds the first heading above or before a number that is neither the times' nor a variable's.
func (g *gatherer) firstUnknown(t *input.Table) (row, col int, ok bool) {
	for row, fields := range t.Rows {
		for col, text := range fields {
			isHeading := text != "" && !isTime(t, row, col) && (isNumber(t, row+1, col) || isNumber(t, row, col+1))
			if isHeading && g.timeRank(text) == notTime && !g.isVariable(text) {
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
