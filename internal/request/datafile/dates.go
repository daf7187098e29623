package datafile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

var (
	dateShape = regexp.MustCompile(`(?i)^(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{4}[-/]\d{1,2}$|\d{1,2}/\d{4}$|` +
		`(\d{1,2}[-. ]+)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-. ]+\d)`)
	dateLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "2006-1", "2006/1", "1/2006", "2.1.2006", "2.1.06",
		"2/1/2006", "1/2/2006", "2/1/06", "1/2/06", "2-1-2006", "1-2-2006",
		"2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "Jan 2, 2006", "January 2, 2006", "Jan 2006", "January 2006", "Jan-2006",
	}
	clockLayouts = []string{"", " 15:04", " 15:04:05", "T15:04", "T15:04:05", "T15:04:05Z07:00", " 15:04:05Z07:00", " 3:04 PM", " 3:04:05 PM"}

	fixedUnits = map[string]time.Duration{
		"second": time.Second, "sec": time.Second, "minute": time.Minute, "min": time.Minute, "hour": time.Hour, "hr": time.Hour,
		"day": 24 * time.Hour, "week": 7 * 24 * time.Hour, "wk": 7 * 24 * time.Hour,
	}
	monthsIn = map[string]float64{"month": 1, "mo": 1, "quarter": 3, "qtr": 3, "year": 12, "yr": 12}
)

func looksLikeDate(text string) bool { return len(text) >= 6 && dateShape.MatchString(text) }

// unitKey gives a unit of time as the tables above have it.
func unitKey(units string) string { return strings.TrimSuffix(strings.ToLower(units), "s") }

// dateLine gives the dates of the row or column that has the most, unless that has more numbers.
func dateLine(t *input.Table) (most []cell) {
	lines, numbers := map[cell][]cell{}, map[cell]int{}
	var best cell
	for row, fields := range t.Rows {
		for col, text := range fields {
			isDate := looksLikeDate(text)
			_, isNumber := t.Number(text)
			for _, key := range []cell{{-1, col}, {row, -1}} {
				switch {
				case isDate:
					lines[key] = append(lines[key], cell{row, col})
				case isNumber:
					numbers[key]++
				}
				if len(lines[key]) > len(most) {
					best, most = key, lines[key]
				}
			}
		}
	}
	if numbers[best] >= len(most) {
		return nil
	}
	return most
}

// parseDates finds the one layout that all the cells have.
func parseDates(t *input.Table, cells []cell) (dates []time.Time, err error) {
	furthest := 0
	for _, layout := range dateLayouts {
		var read []time.Time
		for _, c := range cells {
			date, ok := parseDate(layout, t.At(c.row, c.col))
			if !ok {
				break
			}
			read = append(read, date)
		}
		if furthest = max(furthest, len(read)); len(read) < len(cells) {
			continue
		}
		for i, other := range dates {
			if c := cells[i]; !other.Equal(read[i]) {
				return nil, fmt.Errorf("%s: the date %s may be %s or %s; write the dates with the year first, as in %s", t.Place(c.row, c.col),
					t.At(c.row, c.col), other.Format("2 January"), read[i].Format("2 January"), other.Format(time.DateOnly))
			}
		}
		dates = read
	}
	if dates == nil {
		c := cells[furthest]
		return nil, fmt.Errorf("%s: %.30q is not a date, or is not written like the others; write each as in 2024-01-31", t.Place(c.row, c.col), t.At(c.row, c.col))
	}
	return dates, nil
}

func parseDate(layout, text string) (time.Time, bool) {
	for _, clock := range clockLayouts {
		if date, err := time.Parse(layout+clock, text); err == nil {
			return date.UTC(), true
		}
	}
	return time.Time{}, false
}

// replaceDates puts the model's time in place of each date. All of a model's files share one first date.
func (r *Reader) replaceDates(d *draft.Draft, t *input.Table, cells []cell) error {
	if cells == nil {
		return nil
	}
	dates, err := parseDates(t, cells)
	if err != nil {
		return err
	}
	clock, unit, place := d.Clock, unitKey(d.Clock.Units), t.Place(cells[0].row, cells[0].col)
	if fixedUnits[unit] == 0 && monthsIn[unit] == 0 {
		return fmt.Errorf("%s: dates need a model whose time is in days, weeks, months or the like, and this one's units are %q; set them, or give numbers for the times",
			place, clock.Units)
	}
	earliest := slices.MinFunc(dates, time.Time.Compare)
	first, err := time.Parse(time.DateTime, d.Outside.FirstDate)
	if err != nil {
		first = earliest
		const firstCalendarYear = 1000
		if monthsIn[unit] == 12 && clock.Start >= firstCalendarYear {
			first = addMonths(time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC), int(12*clock.Start))
		}
		d.Outside.FirstDate = first.Format(time.DateTime)
	}
	timeOf := func(date time.Time) float64 {
		if monthsIn[unit] > 0 {
			return clock.Start + monthsSince(first, date)/monthsIn[unit]
		}
		return clock.Start + float64(date.Unix()-first.Unix())/fixedUnits[unit].Seconds()
	}
	for i, c := range cells {
		t.Rows[c.row][c.col] = strconv.FormatFloat(timeOf(dates[i]), 'e', -1, 64) // so that no mark is taken for that of thousands
	}
	r.note("the dates in %s are read as times in %ss, and the first, %s, is time %s",
		t.File, unit, strings.TrimSuffix(earliest.Format(time.DateTime), " 00:00:00"), expr.Brief(timeOf(earliest)))
	return nil
}

// monthsSince counts by the calendar, so that monthly dates are whole months apart.
func monthsSince(first, date time.Time) float64 {
	months := 12*(date.Year()-first.Year()) + int(date.Month()-first.Month())
	if addMonths(first, months).After(date) {
		months--
	}
	from, to := addMonths(first, months), addMonths(first, months+1)
	return float64(months) + float64(date.Sub(from))/float64(to.Sub(from))
}

// addMonths takes the last day of a month to the last day of another.
func addMonths(date time.Time, months int) time.Time {
	monthStart := date.AddDate(0, 0, 1-date.Day()).AddDate(0, months, 0)
	lastDay := monthStart.AddDate(0, 1, -1)
	if date.AddDate(0, 0, 1).Day() == 1 || date.Day() > lastDay.Day() {
		return lastDay
	}
	return monthStart.AddDate(0, 0, date.Day()-1)
}
