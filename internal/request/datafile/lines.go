package datafile

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/message"
)

// line is the values under one heading, in a table that is turned if its times run across.
type line struct {
	*input.Table
	timing
	heading cell
	name    string
	col     int
	rows    []int
	// cutAt is the row of some other table that ends it, or 0.
	cutAt int
	// unknown is set in a list, and has the first cell of each name there that is not wanted.
	unknown *[]cell
	dates   []time.Time // one for each of the rows, once they are read
}

// timing says where the times of a line are.
type timing struct {
	// header is the row of their heading, or -1.
	header int
	// timeCol is -1 if there are none. clockCol is -1 unless it has the hour of each.
	timeCol, clockCol int
	// otherTimes are more columns that could have been the times.
	otherTimes []int
}

func (l *line) place() string { return l.Place(l.heading.row, l.heading.col) }

// finder looks for the lines of some headings, wherever they stand in a table. Package
// timetable does that for a simulator's output, which has no dates and one clock to a page.
type finder struct {
	isWanted func(heading string) bool
	// timeRank is notTime, timeWord or modelTime.
	timeRank func(heading string) int
	// guessesTimes lets dates, or failing all else rising numbers, be the times under any heading.
	guessesTimes bool
}

// The higher its rank, the surer it is that a column has the times.
const (
	notTime = iota
	timeWord
	someDates
	modelTime
)

// lines tries times down, times across, a list, and last values that have no times.
func (f finder) lines(t *input.Table) ([]*line, error) {
	if !slices.ContainsFunc(t.Rows, func(row []string) bool { return slices.ContainsFunc(row, f.isWanted) }) {
		return nil, nil
	}
	isTimed := func(l *line) bool { return l.timeCol >= 0 }
	down := f.down(t)
	if slices.ContainsFunc(down, isTimed) {
		return down, checkWidths(down)
	}
	turned, err := t.Turned()
	if err != nil {
		return nil, err
	}
	across := f.down(turned)
	if slices.ContainsFunc(across, isTimed) || !f.guessesTimes {
		return across, nil
	}
	for _, lines := range [][]*line{f.dat(t), f.list(t), down} {
		if lines != nil {
			return lines, nil
		}
	}
	return across, nil
}

func isNumber(t *input.Table, row, col int) bool {
	_, ok := number(t, t.At(row, col))
	return ok
}

func isTime(t *input.Table, row, col int) bool {
	return isNumber(t, row, col) || looksLikeDate(t.At(row, col))
}

func (f finder) down(t *input.Table) (lines []*line) {
	for row, fields := range t.Rows {
		h := header{Table: t, row: row}
		for col, text := range fields {
			if f.isWanted(text) && h.mayHaveValues(col) {
				h.wanted = append(h.wanted, col)
			}
		}
		if h.wanted == nil {
			continue
		}
		timings := f.timings(&h)
		for _, col := range h.wanted {
			l := &line{Table: t, timing: timings[col], heading: cell{row, col}, name: fields[col], col: col}
			if l.timeCol >= 0 || isNumber(t, row+1, col) {
				f.addRows(l)
			}
			if l.rows != nil {
				lines = append(lines, l)
			}
		}
	}
	return lines
}

var summaryWords = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?|sum|mean|average|median|min|max|count)\b`)

// addRows takes those that have a time or a value, as far as the next table. Words in place of both
// are units at the top and a remark at the bottom. Between values they are kept, and so refused.
func (f finder) addRows(l *line) {
	words := 0 // a row of them since the last value
	for row := l.heading.row + 1; row < len(l.Rows); row++ {
		when, text := l.At(row, l.timeCol), l.At(row, l.col)
		switch {
		case summaryWords.MatchString(when):
		case isTime(l.Table, row, l.timeCol) || isNumber(l.Table, row, l.col):
			if words > 0 && f.startsTable(l, words) {
				l.cutAt = words
				return
			}
			if words > 0 && !isGap(l.At(words, l.col)) {
				l.rows = append(l.rows, words)
			}
			l.rows, words = append(l.rows, row), 0
		case f.isWanted(text) && (l.rows != nil || when == l.At(l.header, l.timeCol)):
			return
		case l.rows != nil && words == 0 && when+text != "":
			words = row
		}
	}
}

// startsTable reports whether a row of words follows a blank one, or has the times' heading again.
func (f finder) startsTable(l *line, row int) bool {
	followsBlank := l.At(row-1, l.timeCol)+l.At(row-1, l.col) == ""
	return followsBlank || l.At(row, l.timeCol) == l.At(l.header, l.timeCol)
}

// checkWidths refuses a text whose values may have slipped under the wrong headings.
func checkWidths(lines []*line) error {
	for _, l := range lines {
		width := len(l.Rows[l.heading.row])
		for _, row := range l.rows {
			switch {
			case l.Sheet == "" && isNumber(l.Table, row, width):
				return fmt.Errorf("%s: this number has no heading; give every column one, and write a number such as 1,200 as 1200", l.Place(row, width))
			case l.Separator == ' ' && len(l.Rows[row]) < width && len(lines) > 1:
				return fmt.Errorf("%s: this row has too few values; between spaces, write NA for a gap", l.Place(row, 0))
			}
		}
	}
	return nil
}

// points gives the values with their times. The dates must have been read.
func (l *line) points(timeOf func(time.Time) float64) (points []point, err error) {
	var times []float64
	if l.dates == nil {
		if times, err = timetable.Times(l.Table, l.rows, l.timeCol); err != nil {
			return nil, fmt.Errorf("%w, nor a date such as 2024-01-31", err)
		}
		if l.otherTimes != nil && !runsOneWay(slices.Clone(times)) {
			return nil, fmt.Errorf("%s: neither this nor %s keeps rising; if they make up the time together, join them in one column of dates such as 2024-01",
				l.Place(l.header, l.timeCol), l.headings(l.otherTimes))
		}
	}
	for _, date := range l.dates {
		times = append(times, timeOf(date))
	}
	for i, row := range l.rows {
		y, ok, err := valueAt(l.Table, row, l.col)
		if err != nil {
			return nil, err
		}
		if ok {
			points = append(points, point{times[i], y, l.Table, cell{row, max(l.timeCol, 0)}, l.col})
		}
	}
	return points, nil
}

func (l *line) headings(cols []int) string {
	var quoted []string
	for _, col := range cols {
		quoted = append(quoted, fmt.Sprintf("%.40q", l.At(l.header, col)))
	}
	return message.List(quoted, "or")
}
