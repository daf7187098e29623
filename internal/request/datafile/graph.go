package datafile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// headed reads a graph from the first sheet that has both its headings, in a row or in a column.
func (r *Reader) headed(d *draft.Draft, f *input.File, q draft.Query) ([]draft.Series, error) {
	tables, err := r.tablesOf(f)
	if err != nil {
		return nil, err
	}
	var words []string
	for i, t := range tables {
		if q.Sheet != "" && !strings.EqualFold(t.Sheet, q.Sheet) {
			continue
		}
		all := slices.Concat(t.Rows...)
		isX := matcher(q.X, all)
		timeRank := func(text string) int {
			if isX(text) {
				return modelTime
			}
			return notTime
		}
		lines, err := finder{isWanted: matcher(q.Y, all), timeRank: timeRank}.lines(&tables[i])
		if err != nil {
			return nil, err
		}
		if lines = slices.DeleteFunc(lines, func(l *line) bool { return l.timeCol < 0 }); len(lines) > 0 {
			s, err := r.graphOf(d, lines)
			return []draft.Series{s}, err
		}
		words = append(words, slices.Concat(t.Rows[:min(len(t.Rows), 10)]...)...)
	}
	if words == nil {
		return nil, fmt.Errorf("%s has no sheet %q with anything on it", f.Name, q.Sheet)
	}
	wanted := q.X
	if slices.ContainsFunc(words, matcher(q.X, words)) {
		wanted = q.Y
	}
	return nil, fmt.Errorf("%s has no row or column with both the headings %q and %q%s", f.Name, q.X, q.Y, message.Hint(wanted, words))
}

// matcher knows a heading. It may be followed by units in brackets, unless some field is just that heading.
func matcher(heading string, fields []string) func(string) bool {
	key := draft.Key(heading)
	isSame := func(field string) bool { return draft.Key(field) == key }
	if slices.ContainsFunc(fields, isSame) {
		return isSame
	}
	return func(field string) bool {
		name, _ := timetable.SplitLabel(field)
		return isSame(name)
	}
}

func (r *Reader) graphOf(d *draft.Draft, lines []*line) (s draft.Series, err error) {
	timeOf, err := r.timeOfDates(d, lines)
	if err != nil {
		return s, err
	}
	var all []point
	for _, l := range lines {
		if first := lines[0]; draft.Key(l.name) != draft.Key(first.name) {
			return s, fmt.Errorf("%s: both %q and %q could be meant; write the whole heading of one as y", l.place(), first.name, l.name)
		}
		points, err := l.points(timeOf)
		if err != nil {
			return s, err
		}
		r.noteCut(l)
		all = append(all, points...)
	}
	if all == nil {
		return s, fmt.Errorf("%s: %q has no numbers", lines[0].place(), lines[0].name)
	}
	return inOrder(all)
}
