package datafile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

var (
	dateShape = regexp.MustCompile(`(?i)^(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{4}[-/]\d{1,2}$|\d{1,2}/\d{4}$|\d{4}[- ]?Q[1-4]$|` +
		`(\d{1,2}[-. ]+)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-. ]+\d)`)
	quarterShape = regexp.MustCompile(`(?i)^(\d{4})[- ]?Q([1-4])$`)
	clockShape   = regexp.MustCompile(`^\d{1,2}:\d\d(:\d\d)?( [AP]M)?$`)
	dateLayouts  = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "2006-1", "2006/1", "1/2006", "2.1.2006", "2.1.06",
		"2/1/2006", "1/2/2006", "2/1/06", "1/2/06", "2-1-2006", "1-2-2006",
		"2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "Jan 2, 2006", "January 2, 2006", "Jan 2006", "January 2006", "Jan-2006", "Jan-06",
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

// readDates finds the one layout that all the times of a line have, if any is a date.
func (l *line) readDates() error {
	if !slices.ContainsFunc(l.rows, func(row int) bool { return looksLikeDate(l.At(row, l.timeCol)) }) {
		return nil
	}
	if l.hasPeriods() {
		return fmt.Errorf("%s: %s is not a month here; write the date on which each period starts, or a number",
			l.Place(l.rows[0], l.timeCol), l.At(l.rows[0], l.timeCol))
	}
	furthest := 0
	for _, layout := range dateLayouts {
		read := l.datesIn(layout)
		if furthest = max(furthest, len(read)); len(read) < len(l.rows) {
			continue
		}
		for i, other := range l.dates {
			if row := l.rows[i]; !other.Equal(read[i]) {
				return fmt.Errorf("%s: the date %s may be %s or %s; write the dates with the year first, as in %s", l.Place(row, l.timeCol),
					l.At(row, l.timeCol), other.Format("2 January"), read[i].Format("2 January"), other.Format(time.DateOnly))
			}
		}
		l.dates = read
	}
	if l.dates == nil {
		row := l.rows[furthest]
		return fmt.Errorf("%s: %.30q is not a date, or is not written like the others; write each as in 2024-01-31", l.Place(row, l.timeCol), l.At(row, l.timeCol))
	}
	return nil
}

// hasPeriods reports whether what looks like months is weeks, or years such as 2001/02.
func (l *line) hasPeriods() bool {
	isWeeks := unitKey(l.At(l.header, l.timeCol)) == "week"
	return !slices.ContainsFunc(l.rows, func(row int) bool {
		date, err := time.Parse("2006-1", strings.ReplaceAll(l.At(row, l.timeCol), "/", "-"))
		return err != nil || !isWeeks && (len(l.rows) == 1 || (date.Year()+1)%100 != int(date.Month()))
	})
}

// datesIn gives the dates as far as they have a layout.
func (l *line) datesIn(layout string) (dates []time.Time) {
	for i, row := range l.rows {
		text := strings.Replace(l.At(row, l.timeCol), "Sept ", "Sep ", 1)
		if m := quarterShape.FindStringSubmatch(text); m != nil {
			text = fmt.Sprintf("%s-%d", m[1], 3*(m[2][0]-'0')-2)
		}
		if clock := l.At(row, l.clockCol); clock != "" {
			text = strings.TrimSuffix(text, " 00:00:00") + " " + clock
		}
		date, ok := parseDate(layout, text)
		const firstShortYear = 1930 // as in Excel
		if !strings.Contains(layout, "2006") && date.Year() >= firstShortYear+100 {
			date = date.AddDate(-100, 0, 0)
		}
		// Jan-23 is a month only if the dates go on month by month, since it may be a day.
		if !ok || layout == "Jan-06" && i > 0 && (date.Month() == dates[i-1].Month() || date.Sub(dates[i-1]).Abs() > 200*fixedUnits["day"]) {
			break
		}
		dates = append(dates, date)
	}
	return dates
}

func parseDate(layout, text string) (time.Time, bool) {
	for _, clock := range clockLayouts {
		if date, err := time.Parse(layout+clock, text); err == nil {
			return date.UTC(), true
		}
	}
	return time.Time{}, false
}

// timeOfDates reads those of some lines, and gives the model's time for one. All of a model's files share one first date.
func (r *Reader) timeOfDates(d *draft.Draft, lines []*line) (timeOf func(time.Time) float64, err error) {
	var dates []time.Time
	var dated *line // that has the earliest
	var earliest time.Time
	for _, l := range lines {
		if err := l.readDates(); err != nil {
			return nil, err
		}
		for _, date := range l.dates {
			if dates = append(dates, date); dated == nil || date.Before(earliest) {
				dated, earliest = l, date
			}
		}
	}
	if dated == nil {
		return nil, nil
	}
	clock, unit := d.Clock, unitKey(d.Clock.Units)
	if fixedUnits[unit] == 0 && monthsIn[unit] == 0 {
		return nil, fmt.Errorf("%s: dates need a model whose time is in days, weeks, months or the like, and this one's units are %q; set them, or give numbers for the times",
			dated.Place(dated.rows[0], dated.timeCol), clock.Units)
	}
	first, err := time.Parse(time.DateTime, d.Outside.FirstDate)
	if err != nil {
		first = earliest
		const firstCalendarYear = 1000
		if monthsIn[unit] == 12 && clock.Start >= firstCalendarYear {
			first = time.Date(0, time.Month(1+12*clock.Start), 1, 0, 0, 0, 0, time.UTC)
		}
		d.Outside.FirstDate = first.Format(time.DateTime)
	}
	shift := 1 // takes the ends of months to their starts, which are whole months apart
	if slices.ContainsFunc(append(dates, first), func(date time.Time) bool { return date.AddDate(0, 0, 1).Day() != 1 }) {
		shift = 0
	}
	timeOf = func(date time.Time) float64 {
		if monthsIn[unit] > 0 {
			return clock.Start + monthsSince(first.AddDate(0, 0, shift), date.AddDate(0, 0, shift))/monthsIn[unit]
		}
		return clock.Start + float64(date.Unix()-first.Unix())/fixedUnits[unit].Seconds()
	}
	r.note("dates are read as times in %ss, and the first in %s, %s, is time %s",
		unit, dated.File, strings.TrimSuffix(earliest.Format(time.DateTime), " 00:00:00"), expr.Brief(timeOf(earliest)))
	return timeOf, nil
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

// addMonths stops at the last day of a shorter month.
func addMonths(date time.Time, months int) time.Time {
	monthStart := date.AddDate(0, 0, 1-date.Day()).AddDate(0, months, 0)
	lastDay := monthStart.AddDate(0, 1, -1)
	if date.Day() > lastDay.Day() {
		return lastDay
	}
	return monthStart.AddDate(0, 0, date.Day()-1)
}
