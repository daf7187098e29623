package runfile

import (
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
)

// readCoordinates reads a list whose header has a time, a row, a column and
// one or more variables. It reports false for any other table.
func (r Reader) readCoordinates(name string, s *input.Table) (runs []*Run, ok bool, err error) {
	for i, header := range s.Rows[:min(len(s.Rows), 20)] {
		if len(header) > 50 {
			continue
		}
		find := func(keys ...string) int {
			return slices.IndexFunc(header, func(h string) bool { return len(h) <= longestName && slices.Contains(keys, expr.Key(h)) })
		}
		time, row, col := slices.IndexFunc(header, timetable.IsTimeWord), find("ROW", "Y", "I"), find("COL", "COLUMN", "X", "J")
		if min(time, row, col) >= 0 {
			runs, err = r.readCoordinateLines(name, s, i, time, row, col)
			return runs, true, err
		}
	}
	return nil, false, nil
}

func (r Reader) readCoordinateLines(name string, s *input.Table, header, timeCol, rowCol, colCol int) ([]*Run, error) {
	var values []int
	for j, heading := range s.Rows[header] {
		if heading != "" && j != timeCol && j != rowCol && j != colCol {
			values = append(values, j)
		}
	}
	heading := func(i, j int) string { return s.At(header, j) + "[" + s.At(i, rowCol) + "," + s.At(i, colCol) + "]" }
	isLine := func(i int) bool { return s.At(i, rowCol) != "" && s.At(i, rowCol) != s.At(header, rowCol) }
	headings := map[string]bool{}
	var inOrder []string
	for i := header + 1; i < len(s.Rows); i++ {
		for _, j := range values {
			if isLine(i) && j < len(s.Rows[i]) && !headings[heading(i, j)] {
				headings[heading(i, j)], inOrder = true, append(inOrder, heading(i, j))
			}
		}
	}
	b, err := r.newBuilder(name, "a list of times, rows, columns and values", s, inOrder)
	if err != nil {
		return nil, err
	}
	for i := header + 1; i < len(s.Rows); i++ {
		if !isLine(i) {
			continue
		}
		time, ok := s.Number(s.At(i, timeCol))
		if !ok {
			return nil, timetable.BadTime(s, i, timeCol)
		}
		for _, j := range values {
			if c, known := b.byHeading[heading(i, j)]; known {
				if err := b.add(c, time, i, j); err != nil {
					return nil, err
				}
			}
		}
	}
	return b.finish()
}
