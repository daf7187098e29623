package datafile

import (
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/input"
)

// dat reads Vensim's .dat, where a name is followed by its times and values.
func (f finder) dat(t *input.Table) (lines []*line) {
	current, unknown := &line{}, &[]cell{}
	for row, fields := range t.Rows {
		switch name := strings.TrimSpace(strings.Join(fields, " ")); {
		case isTime(t, row, 0):
			current.rows = append(current.rows, row)
		case name == "":
		case !isTime(t, row+1, 0) || !isNumber(t, row+1, 1):
			current = &line{}
		case f.isWanted(name):
			current = &line{Table: t, timing: timing{header: -1, clockCol: -1}, heading: cell{row, 0}, name: name, col: 1, unknown: unknown}
			lines = append(lines, current)
		default:
			current, *unknown = &line{}, append(*unknown, cell{row, 0})
		}
	}
	return lines
}

// list reads a table that has a name, a time and a value in each row.
func (f finder) list(t *input.Table) (lines []*line) {
	first, ok := f.firstListed(t)
	if !ok {
		return nil
	}
	byName := map[string]*line{}
	for row := first.header + 1; row < len(t.Rows); row++ {
		name := t.At(row, first.heading.col)
		if byName[name] == nil && (isTime(t, row, first.timeCol) || isNumber(t, row, first.col)) {
			l := first
			l.name, l.heading.row, byName[name] = name, row, &l
			if f.isWanted(name) {
				lines = append(lines, &l)
			} else {
				*l.unknown = append(*l.unknown, l.heading)
			}
		}
		if l := byName[name]; l != nil {
			l.rows = append(l.rows, row)
		}
	}
	return lines
}

// firstListed finds the columns of a list in its first row that has a wanted name. The value is under the heading
// "value", or is the only number besides the time. Without any headings, the name must come again, and the time is first.
func (f finder) firstListed(t *input.Table) (l line, ok bool) {
	l = line{Table: t, timing: timing{timeCol: -1, clockCol: -1}, col: -1, unknown: &[]cell{}}
	row := slices.IndexFunc(t.Rows, func(fields []string) bool { return slices.ContainsFunc(fields, f.isWanted) })
	l.heading = cell{row, slices.IndexFunc(t.Rows[row], f.isWanted)}
	isValue := func(heading string) bool { return strings.EqualFold(heading, "value") }
	l.header = slices.IndexFunc(t.Rows[:row], func(fields []string) bool {
		return slices.ContainsFunc(fields, func(text string) bool { return f.timeRank(text) != notTime || isValue(text) })
	})
	var others []int
	for col, text := range t.Rows[row] {
		switch heading := t.At(l.header, col); {
		case isValue(heading):
			l.col = col
		case clockShape.MatchString(text):
			l.clockCol = col
		case !isTime(t, row, col):
		case f.timeRank(heading) == notTime && !looksLikeDate(text):
			others = append(others, col)
		case l.timeCol < 0:
			l.timeCol = col
		default:
			l.otherTimes = append(l.otherTimes, col)
		}
	}
	name := t.At(row, l.heading.col)
	repeats := slices.ContainsFunc(t.Rows[row+1:], func(fields []string) bool { return slices.Contains(fields, name) })
	if l.timeCol < 0 && others != nil && (repeats || l.col >= 0) {
		l.timeCol, others = others[0], others[1:]
	}
	if l.col < 0 && len(others) == 1 {
		l.col = others[0]
	}
	return l, l.timeCol >= 0 && l.col >= 0
}
