package datafile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/message"
)

// line is the values under one heading, in a table that is turned if its times run across.
type line struct {
	*input.Table
	heading cell
	name    string
	col     int
	rows    []int
	// timeCol is -1 if there are no times. clockCol is -1 unless it gives the hour of each date.
	timeCol, clockCol int
	// rivals are other columns that could have been the times.
	rivals []int
	// isListed says that each row has the name, or follows it, so that the times have no heading beside it.
	isListed bool
	dates    []time.Time // by row, once they are read
}

func (l *line) place() string { return l.Place(l.heading.row, l.heading.col) }

// finder looks for the lines of some headings, wherever they stand in a table.
type finder struct {
	isWanted func(heading string) bool
	// rank is 0 for a heading that is not the times', and else higher the surer that is.
	rank func(heading string) int
	// guesses says that dates, or failing all a first column of numbers, are the times under any heading.
	guesses bool
}

// The ranks of a column of times.
const (
	timeWord = 1 + iota
	someDates
	modelTime
)

// find tries times down, times across, a list, and last values that have no times.
func (f finder) find(t *input.Table) ([]*line, error) {
	if !slices.ContainsFunc(t.Rows, func(row []string) bool { return slices.ContainsFunc(row, f.isWanted) }) {
		return nil, nil
	}
	isTimed := func(l *line) bool { return l.timeCol >= 0 }
	down := f.down(t)
	if slices.ContainsFunc(down, isTimed) {
		return down, tooManyFields(down)
	}
	turned, err := t.Turned()
	if err != nil {
		return nil, err
	}
	across := f.down(turned)
	if slices.ContainsFunc(across, isTimed) || !f.guesses {
		return across, nil
	}
	for _, lines := range [][]*line{f.listed(t), down} {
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
		if !slices.ContainsFunc(fields, f.isWanted) {
			continue
		}
		h := f.newHeader(t, row)
		for _, col := range h.wanted {
			l := &line{Table: t, heading: cell{row, col}, name: fields[col], col: col, timeCol: -1, clockCol: -1}
			h.chooseTimes(l)
			if l.timeCol < 0 && !isNumber(t, row+1, col) {
				continue
			}
			if l.rows = f.rowsBelow(l); l.rows != nil {
				lines = append(lines, l)
			}
		}
	}
	return lines
}

// header is a row that has wanted headings.
type header struct {
	*input.Table
	row    int
	wanted []int
	ranks  []int // by column
	// way is -1 if the times stand before their values, and 1 if after.
	way int
}

func (f finder) newHeader(t *input.Table, row int) header {
	h := header{Table: t, row: row, ranks: make([]int, len(t.Rows[row])), way: -1}
	for col, text := range t.Rows[row] {
		switch below := h.sample(col); {
		case f.isWanted(text):
			h.wanted = append(h.wanted, col)
		case isTime(t, row, col):
		case f.guesses && looksLikeDate(below):
			h.ranks[col] = someDates
		case below != "":
			h.ranks[col] = f.rank(text)
		}
	}
	first := slices.IndexFunc(h.ranks, func(rank int) bool { return rank > 0 })
	if first > h.wanted[0] {
		h.way = 1
	}
	for col := 0; first < 0 && f.guesses && col < h.wanted[0]; col++ {
		if !isTime(t, row, col) && h.runsOneWay(col) {
			first, h.ranks[col] = col, timeWord
		}
	}
	// A model may have a variable called Year, beside a clock in years.
	if first < 0 && f.guesses && len(h.wanted) > 1 && timetable.IsTimeWord(t.At(row, h.wanted[0])) {
		h.ranks[h.wanted[0]], h.wanted = timeWord, h.wanted[1:]
	}
	return h
}

// sample gives the first field of a column that could be a time. Units or a remark may come before it.
func (h header) sample(col int) string {
	const near = 5
	for row := h.row + 1; row <= h.row+near; row++ {
		if isTime(h.Table, row, col) || clockShape.MatchString(h.At(row, col)) {
			return h.At(row, col)
		}
	}
	return ""
}

// runsOneWay reports whether the numbers of a column all rise, or all fall, as far as its next heading.
func (h header) runsOneWay(col int) bool {
	var xs []float64
	for row := h.row + 1; row < len(h.Rows); row++ {
		if x, ok := h.Number(h.At(row, col)); ok {
			xs = append(xs, x)
		} else if xs != nil && h.At(row, col) != "" {
			break
		}
	}
	count := len(xs)
	if count > 0 && xs[0] > xs[count-1] {
		slices.Reverse(xs)
	}
	return count > 0 && slices.IsSorted(xs) && len(slices.Compact(xs)) == count
}

// chooseTimes takes the best of the nearest columns of times that stand together, with no wanted heading between them.
func (h header) chooseTimes(l *line) {
	var near []int
	for col := l.col + h.way; col >= 0 && col < len(h.ranks) && (near == nil || !slices.Contains(h.wanted, col)); col += h.way {
		switch {
		case h.ranks[col] == 0:
		case clockShape.MatchString(h.sample(col)):
			l.clockCol = col
		default:
			near = append(near, col)
		}
	}
	if near == nil {
		l.timeCol, l.clockCol = l.clockCol, -1
		return
	}
	merit := func(col int) int {
		if len(near) > 1 && !looksLikeDate(h.sample(col)) && !h.runsOneWay(col) { // such as the day of the month
			return 0
		}
		return h.ranks[col]
	}
	l.timeCol = slices.MaxFunc(near, func(a, b int) int { return merit(a) - merit(b) })
	if len(near) > 1 {
		l.rivals = slices.DeleteFunc(near, func(col int) bool { return col == l.timeCol })
	}
}

var summaryWords = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?|sum|mean|average|median|min|max|count)\b`)

// rowsBelow gives those that have a time or a value, as far as the next header.
func (f finder) rowsBelow(l *line) (rows []int) {
	for row := l.heading.row + 1; row < len(l.Rows); row++ {
		when, text := l.At(row, l.timeCol), l.At(row, l.col)
		switch hasTime := isTime(l.Table, row, l.timeCol); {
		case !hasTime && (f.isWanted(text) || f.rank(when) > 0 && !isNumber(l.Table, row, l.col)):
			return rows
		case summaryWords.MatchString(when):
		case hasTime || isNumber(l.Table, row, l.col):
			rows = append(rows, row)
		case rows != nil && when != "" && !isGap(text) && isNumber(l.Table, row+1, l.col): // heads something else
			return rows
		}
	}
	return rows
}

// tooManyFields refuses a text whose row has a number past its header, as an unquoted 1,200 makes.
func tooManyFields(lines []*line) error {
	for _, l := range lines {
		width := len(l.Rows[l.heading.row])
		for _, row := range l.rows {
			if l.Sheet == "" && isNumber(l.Table, row, width) {
				return fmt.Errorf("%s: this number has no heading; if it is part of one such as 1,200, write that as 1200", l.Place(row, width))
			}
		}
	}
	return nil
}

// listed reads Vensim's .dat, where a name is followed by its times and values, or a list with a name on each row.
func (f finder) listed(t *input.Table) (lines []*line) {
	var current *line
	byName := map[string]*line{}
	for row, fields := range t.Rows {
		name := strings.TrimSpace(strings.Join(fields, " "))
		switch col := slices.IndexFunc(fields, f.isWanted); {
		case f.isWanted(name) && isTime(t, row+1, 0) && isNumber(t, row+1, 1):
			current = &line{Table: t, heading: cell{row, 0}, name: name, col: 1, clockCol: -1, isListed: true}
			lines = append(lines, current)
		case col >= 0 && byName[fields[col]] != nil:
			byName[fields[col]].rows = append(byName[fields[col]].rows, row)
		case col >= 0:
			if l := f.listLine(t, cell{row, col}); l != nil {
				byName[l.name], lines = l, append(lines, l)
			}
			current = nil
		case current != nil && isTime(t, row, 0):
			current.rows = append(current.rows, row)
		case name != "":
			current = nil
		}
	}
	return lines
}

// listLine gives nil unless the row has just a time and a value, or a header says which they are.
func (f finder) listLine(t *input.Table, name cell) *line {
	l := &line{Table: t, heading: name, name: t.At(name.row, name.col), col: -1, rows: []int{name.row}, timeCol: -1, clockCol: -1, isListed: true}
	header := slices.IndexFunc(t.Rows[:name.row], func(row []string) bool {
		return slices.ContainsFunc(row, func(text string) bool { return f.rank(text) > 0 })
	})
	var others []int
	for col := range t.Rows[name.row] {
		switch heading := t.At(header, col); {
		case l.timeCol < 0 && f.rank(heading) > 0 && isTime(t, name.row, col):
			l.timeCol = col
		case strings.EqualFold(heading, "value"):
			l.col = col
		case isTime(t, name.row, col):
			others = append(others, col)
		}
	}
	repeats := slices.ContainsFunc(t.Rows[name.row+1:], func(row []string) bool { return slices.Contains(row, l.name) })
	if l.timeCol < 0 && repeats && others != nil {
		l.timeCol, others = others[0], others[1:]
	}
	if l.col < 0 && len(others) == 1 {
		l.col = others[0]
	}
	if l.timeCol < 0 || l.col < 0 {
		return nil
	}
	return l
}

// points gives the values with their times. The dates must have been read.
func (l *line) points(timeOf func(time.Time) float64) (points []point, err error) {
	var times []float64
	if l.dates == nil {
		if times, err = timetable.Times(l.Table, l.rows, l.timeCol); err != nil {
			return nil, fmt.Errorf("%w, nor a date such as 2024-01-31", err)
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
	if _, err := inOrder(slices.Clone(points)); err != nil && l.rivals != nil {
		return nil, fmt.Errorf("%w; if the time is in %s together, join them in one column of dates such as 2024-01", err, message.List(l.timeHeadings(), "and"))
	}
	return points, nil
}

func (l *line) timeHeadings() (headings []string) {
	for _, col := range append([]int{l.timeCol}, l.rivals...) {
		headings = append(headings, fmt.Sprintf("%.40q", l.At(l.heading.row, col)))
	}
	return headings
}
