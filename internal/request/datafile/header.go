package datafile

import (
	"slices"

	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
)

// header is a row that has wanted headings.
type header struct {
	*input.Table
	row    int
	wanted []int // columns, from the left
}

// leadRows is how far below a header its values start at the latest, after units or remarks.
const leadRows = 5

// mayHaveValues tells a heading from a name in a column of names.
func (h header) mayHaveValues(col int) bool {
	for row := h.row + 1; row <= h.row+leadRows; row++ {
		if isNumber(h.Table, row, col) || isGap(h.At(row, col)) {
			return true
		}
	}
	return false
}

// firstTime gives the first field of a column that could be a time.
func (h header) firstTime(col int) string {
	for row := h.row + 1; row <= h.row+leadRows; row++ {
		if isTime(h.Table, row, col) || clockShape.MatchString(h.At(row, col)) {
			return h.At(row, col)
		}
	}
	return ""
}

// counts reports whether the numbers of a column run one way, as far as its next heading.
func (h header) counts(col int) bool {
	var xs []float64
	for row := h.row + 1; row < len(h.Rows); row++ {
		if x, ok := h.Number(h.At(row, col)); ok {
			xs = append(xs, x)
		} else if xs != nil && h.At(row, col) != "" || xs == nil && row > h.row+leadRows {
			break
		}
	}
	return runsOneWay(xs)
}

// runsOneWay reports whether some numbers all rise or all fall. It changes them.
func runsOneWay(xs []float64) bool {
	count := len(xs)
	if count > 0 && xs[0] > xs[count-1] {
		slices.Reverse(xs)
	}
	return count > 0 && slices.IsSorted(xs) && len(slices.Compact(xs)) == count
}

// timings gives each wanted column the nearest times before it, or after it if the first has none before it.
func (f finder) timings(h *header) map[int]timing {
	ranks := f.ranks(h)
	cols := make([]int, len(ranks))
	for col := range cols {
		cols[col] = col
	}
	if slices.IndexFunc(ranks, func(rank int) bool { return rank != notTime }) > h.wanted[0] {
		slices.Reverse(cols)
	}
	timings, current := map[int]timing{}, timing{header: h.row, timeCol: -1, clockCol: -1}
	var passed []int // the columns of times since the last wanted one, the nearest first
	for _, col := range cols {
		if _, isWanted := slices.BinarySearch(h.wanted, col); isWanted {
			if passed != nil {
				current, passed = h.choose(passed, ranks), nil
			}
			timings[col] = current
		} else if ranks[col] != notTime {
			passed = slices.Insert(passed, 0, col)
		}
	}
	return timings
}

// ranks gives that of each column as the times.
func (f finder) ranks(h *header) []int {
	fields := h.Rows[h.row]
	ranks, isFound := make([]int, len(fields)), false
	for col, text := range fields {
		switch first := h.firstTime(col); {
		case f.isWanted(text) || f.guessesTimes && isTime(h.Table, h.row, col):
		case f.guessesTimes && looksLikeDate(first):
			ranks[col] = someDates
		case first+h.At(h.row+1, col) != "":
			ranks[col] = f.timeRank(text)
		}
		isFound = isFound || ranks[col] != notTime
	}
	if isFound || !f.guessesTimes {
		return ranks
	}
	guess := -1
	for col := range h.wanted[0] {
		// A column without a heading may only number the rows, as R and pandas write it.
		if (guess < 0 || fields[guess] == "") && !isTime(h.Table, h.row, col) && h.counts(col) {
			guess = col
		}
	}
	for col, text := range fields {
		if guess >= 0 && text == fields[guess] && (col == guess || fields[max(col-1, 0)] == "" || text != "") && h.counts(col) {
			ranks[col] = timeWord
		}
	}
	// A model may have a variable called Year, beside a clock in years.
	if guess < 0 && len(h.wanted) > 1 && timetable.IsTimeWord(fields[h.wanted[0]]) {
		ranks[h.wanted[0]], h.wanted = timeWord, h.wanted[1:]
	}
	return ranks
}

// choose takes the best of some columns of times, and of equals the first.
func (h header) choose(cols, ranks []int) timing {
	t := timing{header: h.row, clockCol: -1}
	if i := slices.IndexFunc(cols, func(col int) bool { return clockShape.MatchString(h.firstTime(col)) }); i >= 0 && len(cols) > 1 {
		t.clockCol = cols[i]
		cols = slices.Delete(cols, i, i+1)
	}
	best := -1
	for _, col := range cols {
		rank := ranks[col]
		if rank != someDates && !h.counts(col) { // such as the day of the month
			rank = notTime
		}
		if rank > best {
			best, t.timeCol = rank, col
		}
	}
	if len(cols) > 1 {
		t.otherTimes = slices.DeleteFunc(cols, func(col int) bool { return col == t.timeCol })
	}
	return t
}
