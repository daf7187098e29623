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
	tables, err := f.DatedTables()
	if err != nil {
		return nil, err
	}
	var words []string
	for _, t := range tables {
		if q.Sheet != "" && !strings.EqualFold(t.Sheet, q.Sheet) || len(t.Rows) == 0 {
			continue
		}
		turned, err := t.Turned()
		if err != nil {
			return nil, err
		}
		for _, t := range []*input.Table{&t, turned} {
			for row, fields := range t.Rows {
				x, y := headedBy(fields, q.X), headedBy(fields, q.Y)
				if x >= 0 && y >= 0 {
					s, err := r.below(d, t, row, x, y)
					return []draft.Series{s}, err
				}
			}
		}
		words = append(words, slices.Concat(t.Rows[:min(len(t.Rows), 10)]...)...)
	}
	if words == nil {
		return nil, fmt.Errorf("%s has no sheet %q with anything on it", f.Name, q.Sheet)
	}
	wanted := q.X
	if headedBy(words, q.X) >= 0 {
		wanted = q.Y
	}
	return nil, fmt.Errorf("%s has no row or column with both the headings %q and %q%s", f.Name, q.X, q.Y, message.Hint(wanted, words))
}

// headedBy finds a heading, which may be followed by units in brackets.
func headedBy(fields []string, heading string) int {
	key := draft.Key(heading)
	if i := slices.IndexFunc(fields, func(field string) bool { return draft.Key(field) == key }); i >= 0 {
		return i
	}
	return slices.IndexFunc(fields, func(field string) bool {
		name, _ := timetable.SplitLabel(field)
		return draft.Key(name) == key
	})
}

// below reads the rows under a header. It passes over a remark, which has no number for either x or y.
func (r *Reader) below(d *draft.Draft, t *input.Table, header, xCol, yCol int) (s draft.Series, err error) {
	var dates []cell
	for row := header + 1; row < len(t.Rows); row++ {
		if looksLikeDate(t.At(row, xCol)) {
			dates = append(dates, cell{row, xCol})
		}
	}
	if err := r.replaceDates(d, t, dates); err != nil {
		return s, err
	}
	var points []point
	for row := header + 1; row < len(t.Rows); row++ {
		x, hasX := t.Number(t.At(row, xCol))
		y, hasY, err := valueAt(t, row, yCol)
		switch {
		case hasX && err != nil:
			return s, err
		case hasX && hasY:
			points = append(points, point{x, y, t, row, xCol})
		case hasY:
			return s, badTime(t, row, xCol)
		}
	}
	if points == nil {
		return s, fmt.Errorf("%s: %q has no numbers", t.Place(header, yCol), t.At(header, yCol))
	}
	return inOrder(points)
}

func badTime(t *input.Table, row, col int) error {
	return fmt.Errorf("%w, nor a date such as 2024-01-31", timetable.BadTime(t, row, col))
}
