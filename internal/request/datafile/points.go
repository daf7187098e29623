package datafile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// gaps are what people and programs write where they have no value.
var gaps = []string{"", "NA", "N/A", "N.A.", "#N/A", ":NA:", "NAN", "NULL", "-", "--", "–", "—", ".", "..", "?", ":"}

func isGap(text string) bool { return slices.Contains(gaps, strings.ToUpper(text)) }

// number also takes a percentage, which a workbook would store as a fraction.
func number(t *input.Table, text string) (float64, bool) {
	digits, isPercent := strings.CutSuffix(text, "%")
	x, ok := t.Number(digits)
	if isPercent {
		x /= 100
	}
	return x, ok
}

// point is a value, with the cell of its time and its own column.
type point struct {
	x, y  float64
	table *input.Table
	time  cell
	col   int
}

// valueAt gives false for a gap.
func valueAt(t *input.Table, row, col int) (float64, bool, error) {
	text := t.At(row, col)
	y, ok := number(t, text)
	if !ok && !isGap(text) {
		return 0, false, fmt.Errorf("%s: %.20q is not a number; for a gap, leave the cell empty or write NA", t.Place(row, col), text)
	}
	return y, ok, nil
}

// inOrder sorts some points, and refuses an x that is repeated.
func inOrder(points []point) (s draft.Series, err error) {
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(a.x, b.x) })
	for i, p := range points {
		switch before, at := points[max(i-1, 0)], p.time; {
		case i == 0 || before.x != p.x:
		case before.table == p.table && before.time == at:
			return s, fmt.Errorf("%s: this value has the same heading as that at %s; keep one of the two, or head them differently",
				p.table.Place(at.row, p.col), p.table.Place(at.row, before.col))
		default:
			return s, fmt.Errorf("%s: %.30s has a value already, at %s; keep one of the two, or their mean",
				p.table.Place(at.row, at.col), p.table.At(at.row, at.col), before.table.Place(before.time.row, before.time.col))
		}
		s.X, s.Y = append(s.X, p.x), append(s.Y, p.y)
	}
	return s, nil
}
