package runfile

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
)

// plainBuilder gathers the values of a table, in whatever order they come.
type plainBuilder struct {
	*plainNames
	*timetable.Values
	name         string
	headings     []heading
	points       map[heading][]point
	unplaced     []string
	isUnplaced   map[string]bool
	dt, timeUnit float64
	notes        []message.Text
}

type point struct {
	time  float64
	value timetable.Printed
}

// notAvailable is what programs print where they have no value.
var notAvailable = []string{"", ":NA:", "NA", "N/A", "--", "-"}

// readPlainSheet gives no run for a sheet that has no values of the model's variables.
func readPlainSheet(names *plainNames, name string, t *input.Table) ([]*PlainRun, error) {
	isVariable := func(text string) bool { return names.find(text).variable != nil }
	found, err := timetable.Read(t, timetable.Names{IsVariable: isVariable, IsTime: names.isTime})
	if err != nil {
		return nil, err
	}
	b := &plainBuilder{plainNames: names, Values: found, name: name, points: map[heading][]point{}, isUnplaced: map[string]bool{}}
	for _, p := range found.Pages {
		if p.TimeCol < 0 && found.Layout != timetable.Down { // it may as well be a list of constants
			continue
		}
		if clock := names.model.Clock; p.TimeCol < 0 {
			b.notes = []message.Text{message.New("The file gives no times, so its rows are taken for the model's saved times.")}
			for i := range p.Times {
				p.Times[i] = clock.Start + float64(float64(i)*max(clock.Every, clock.DT))
			}
		}
		times := b.evenOut(p.Times, p.Rows, p.TimeCol)
		for _, c := range p.Columns {
			if found.Layout == timetable.Across && c.Col < p.TimeCol && !isVariable(c.Heading) { // a title
				continue
			}
			if err := b.add(c.Heading, times, p.Rows, c.Col); err != nil {
				return nil, err
			}
		}
	}
	return b.finish()
}

// add takes the fields of a column, on some lines, as a heading's values at some times.
func (b *plainBuilder) add(text string, times []float64, lines []int, col int) error {
	h := b.find(text)
	switch {
	case IsBookkeeping(text) && (h.variable == nil || text[0] != '#'):
		return nil
	case h.variable == nil && isDT(text):
		b.dt, _ = b.Number(b.At(lines[0], col))
		return nil
	case h.variable == nil:
		hasNumber := func(row int) bool { _, ok := timetable.Parse(b.Table, b.At(row, col)); return ok }
		if text != "" && slices.ContainsFunc(lines, hasNumber) && !timetable.IsTimeWord(text) && !b.isUnplaced[text] {
			b.isUnplaced[text], b.unplaced = true, append(b.unplaced, fmt.Sprintf("%.80s", text))
		}
		return nil
	}
	points := b.points[h]
	if points == nil {
		b.headings = append(b.headings, h)
	}
	for n, time := range times {
		field := b.At(lines[n], col)
		value, ok := timetable.Parse(b.Table, field)
		if !ok && !slices.Contains(notAvailable, strings.ToUpper(field)) {
			return fmt.Errorf("%s: %s at time %s is %.20q, which is not a number", b.Place(lines[n], col), h.variable.Name, expr.Format(time), field)
		} else if !ok {
			value.X = math.NaN()
		}
		points = append(points, point{time, value})
	}
	b.points[h] = points
	return nil
}

// evenOut restores times that were evenly spaced before they were rounded, as
// 0.13, 0.25 and 0.38 were. With a small DT, some may even be printed alike.
func (b *plainBuilder) evenOut(times []float64, lines []int, col int) []float64 {
	place, digits := int16(0), int16(0)
	for _, i := range lines {
		if p, ok := timetable.Parse(b.Table, b.At(i, col)); ok {
			place, digits = min(place, p.Place), max(digits, p.Digits)
		}
	}
	if place == 0 || len(times) < 3 {
		return times
	}
	last := len(times) - 1
	size := max(math.Abs(times[0]), math.Abs(times[last]))
	unit := max(math.Pow10(int(place)), math.Pow10(int(math.Ceil(math.Log10(size)))-int(max(digits, 3))))
	b.timeUnit = max(b.timeUnit, unit)
	dt := b.model.Clock.DT
	gap := math.Round((times[last]-times[0])/float64(last)/dt) * dt
	even := make([]float64, len(times))
	for i, time := range times {
		even[i], _ = strconv.ParseFloat(strconv.FormatFloat(times[0]+float64(float64(i)*gap), 'g', 13, 64), 64)
		if gap == 0 || math.Abs(even[i]-time) > unit*0.51 {
			return times
		}
	}
	return even
}

// finish makes a run for each label, unless the labels only number the columns.
func (b *plainBuilder) finish() (runs []*PlainRun, err error) {
	byRun, variables := map[string][]heading{}, map[*system.Var]bool{}
	for _, h := range b.headings {
		if slices.ContainsFunc(b.points[h], func(p point) bool { return !math.IsNaN(p.value.X) }) {
			byRun[h.run], variables[h.variable] = append(byRun[h.run], h), true
		}
	}
	if all := slices.Concat(slices.Collect(maps.Values(byRun))...); len(all) == len(variables) && len(all) > 0 {
		byRun = map[string][]heading{"": all}
	} else if shared := byRun[""]; !slices.ContainsFunc(shared, func(h heading) bool { return h.variable.Kind != system.Constant }) {
		delete(byRun, "") // constants with no label hold for every run
		for label, own := range byRun {
			byRun[label] = append(own, shared...)
		}
	}
	for _, label := range slices.SortedFunc(maps.Keys(byRun), byNumber) {
		run := &PlainRun{Name: b.name, Layout: string(b.Layout), TimeUnit: b.timeUnit, Unplaced: b.unplaced, DT: b.dt, Notes: slices.Clone(b.notes)}
		if label != "" {
			run.Name += " (" + label + ")"
		}
		if err := b.fill(run, byRun[label]); err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}

func (b *plainBuilder) fill(run *PlainRun, headings []heading) error {
	times := map[float64]bool{}
	for _, h := range headings {
		for _, p := range b.points[h] {
			times[p.time] = true
		}
	}
	if len(times) > limit.RunValues/len(headings) {
		return tooManyValues(run.Name)
	}
	run.Times = slices.Sorted(maps.Keys(times))
	slices.SortFunc(headings, func(x, y heading) int { return cmp.Compare(x.variable.Slot, y.variable.Slot) })
	for _, h := range headings {
		values := blanks(len(run.Times))
		for _, p := range b.points[h] {
			i, _ := slices.BinarySearch(run.Times, p.time)
			switch old := values[i].X; {
			case math.IsNaN(old):
				values[i] = p.value
			case old != p.value.X && !math.IsNaN(p.value.X):
				return fmt.Errorf("%s: %s at time %s is given twice, as %s and %s; give each run by itself",
					run.Name, h.variable.Name, expr.Format(p.time), expr.Format(old), expr.Format(p.value.X))
			}
		}
		run.Series = append(run.Series, Series{h.variable, values})
	}
	for _, fields := range b.Rows[:b.Preamble] { // such as "contacts,6" above the table
		fields = slices.DeleteFunc(slices.Clone(fields), func(field string) bool { return field == "" || field == "=" })
		if len(fields) < 2 {
			continue
		}
		v, values := b.find(fields[0]).variable, blanks(len(run.Times))
		value, isNumber := timetable.Parse(b.Table, fields[1])
		if isNumber && v != nil && v.Kind == system.Constant && !slices.ContainsFunc(run.Series, func(s Series) bool { return s.Var == v }) {
			values[0] = value
			run.Series = append(run.Series, Series{v, values})
		}
	}
	return nil
}
