package timetable

import (
	"cmp"
	"slices"
	"strings"
)

// readDown reads each header with the rows below it.
func (r *reader) readDown(headers []namedRow) error {
	r.Layout = Down
	widest := slices.MaxFunc(headers, func(a, b namedRow) int { return a.names - b.names })
	headers = slices.DeleteFunc(headers, func(h namedRow) bool { return 2*h.names < widest.names && r.isRemark(h.row) })
	for i, h := range headers {
		end := len(r.Rows)
		if i+1 < len(headers) {
			end = headers[i+1].row
		}
		if r.Pages == nil {
			r.Preamble = h.row
		}
		if err := r.readPage(h.row, end, 0, len(r.Rows[h.row])); err != nil {
			return err
		}
	}
	return nil
}

// isRemark tells a title or a note that holds a name from the header of a narrow
// page. The next row of numbers starts with a word, or has some that it gives no heading.
func (r *reader) isRemark(row int) bool {
	for i := row + 1; i < len(r.Rows); i++ {
		if cols := r.numberCols(i, len(r.Rows[i])); cols != nil {
			isSetting := r.At(i, 0) != "" && !r.holdsTime(i, 0)
			return isSetting || slices.ContainsFunc(cols, func(j int) bool { return j > 0 && r.At(row, j) == "" })
		}
	}
	return true
}

// readPage reads the rows between a header and end, from the column left up to right.
func (r *reader) readPage(header, end, left, right int) error {
	var p Page
	var variables []int
	for j := left; j < right; j++ {
		p.Columns = append(p.Columns, Column{r.At(header, j), j})
		if r.IsVariable(r.At(header, j)) {
			variables = append(variables, j)
		}
	}
	var valued []int
	for i := header + 1; i < end; i++ {
		if r.countNumbers(i, variables) > 0 {
			valued = append(valued, i)
		}
	}
	p.TimeCol = r.timeCol(p.Columns, valued)
	// A row with a time counts, even if it has lost its values. In a wide table, a
	// row with no time and only one number is a footnote.
	const wide = 8
	for i := header + 1; i < end; i++ {
		numbers := r.countNumbers(i, variables)
		if r.holdsTime(i, p.TimeCol) || numbers > 1 || numbers == 1 && (len(variables) < wide || p.TimeCol < 0) {
			p.Rows = append(p.Rows, i)
		}
	}
	p.Columns = slices.DeleteFunc(p.Columns, func(c Column) bool { return c.Col == p.TimeCol })
	return r.addPage(p)
}

// countNumbers counts up to two of a row's numbers in some columns, which rise.
func (r *reader) countNumbers(row int, cols []int) (numbers int) {
	for _, j := range cols {
		if j >= len(r.Rows[row]) || numbers == 2 {
			break
		}
		if r.isNumber(row, j) {
			numbers++
		}
	}
	return numbers
}

// timeCol prefers the heading Time, then another word for it, and then a column
// before the variables whose numbers run one way. It gives -1 if there is none.
func (r *reader) timeCol(columns []Column, rows []int) int {
	for _, isTime := range []func(Column) bool{
		func(c Column) bool {
			return strings.EqualFold(c.Heading, "time") && (c.Col == 0 || !r.IsVariable(c.Heading))
		},
		func(c Column) bool { return r.IsTime(c.Heading) },
		// The model may have a variable called Year, beside a clock in years.
		func(c Column) bool { return c.Col == 0 && IsTimeWord(c.Heading) && r.runsOneWay(rows, c.Col) },
	} {
		if i := slices.IndexFunc(columns, isTime); i >= 0 {
			return columns[i].Col
		}
	}
	for _, c := range columns {
		if r.IsVariable(c.Heading) {
			break
		}
		if r.runsOneWay(rows, c.Col) {
			return c.Col
		}
	}
	return -1
}

// runsOneWay reports whether a column could be the times of some rows.
func (r *reader) runsOneWay(rows []int, col int) bool {
	timed := slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return !r.holdsTime(row, col) })
	times, _ := r.times(timed, col)
	if len(times) < 2 {
		return len(times) == 1 && len(rows) == 1
	}
	if times[0] > times[len(times)-1] {
		slices.Reverse(times)
	}
	return slices.IsSorted(times) && times[0] < times[len(times)-1]
}

// timeRows finds the rows that hold the times of a table with time across: those
// labeled so, or else one with several times above the row unlabeledEnd.
func (r *reader) timeRows(nameCol, unlabeledEnd int) (rows []int) {
	for i, fields := range r.Rows {
		isLabeled := r.IsTime(r.At(i, nameCol))
		if !isLabeled && (i >= unlabeledEnd || rows != nil) {
			continue
		}
		var times []string
		for j := 0; j < len(fields) && len(times) < 3; j++ {
			if r.holdsTime(i, j) {
				times = append(times, fields[j])
			}
		}
		isPair := len(times) == 2 && times[0] == times[1] // as in a list's line "Time, 2, 2"
		if !isPair && (len(times) > 1 || len(times) == 1 && isLabeled) {
			rows = append(rows, i)
		}
	}
	return rows
}

// readAcross reads each labeled row of times with the rows below it.
func (r *reader) readAcross(nameCol int) (err error) {
	r.Layout = Across
	starts := []int{0}
	if labeled := r.timeRows(nameCol, 0); len(labeled) > 1 {
		starts = append(starts, labeled[1:]...)
	}
	starts = append(starts, len(r.Rows))
	r.Table, err = r.Turned()
	for i := 0; i+1 < len(starts) && err == nil; i++ {
		err = r.readPage(nameCol, len(r.Rows), starts[i], starts[i+1])
	}
	return err
}

// datName gives the text of a row that is no pair of a time and a value.
func (r *reader) datName(row int) string {
	if r.isNumber(row, 0) {
		return ""
	}
	return strings.TrimSpace(strings.Join(r.Rows[row], " "))
}

func (r *reader) isDat() bool {
	for i, fields := range r.Rows {
		if r.isNumber(i+1, 0) && r.isNumber(i+1, 1) && r.IsVariable(r.datName(i)) && !slices.ContainsFunc(fields, r.IsTime) {
			return true
		}
	}
	return false
}

// readDat reads a name on a line, then a line for each time and value.
func (r *reader) readDat() error {
	r.Layout = Dat
	current := ""
	return r.readByName(0, 1, func(row int) string {
		if current = cmp.Or(r.datName(row), current); r.isNumber(row, 0) {
			return current
		}
		return ""
	})
}

// readList reads a line for each variable, time and value. The time comes
// before the value on the row sample, unless a header says otherwise.
func (r *reader) readList(nameCol, sample int) error {
	r.Layout = List
	cols := r.numberCols(sample, 3)
	timeCol, valueCol := cols[len(cols)-2], cols[len(cols)-1]
	for i := range sample {
		if IsTimeWord(r.At(i, valueCol)) {
			timeCol, valueCol = valueCol, timeCol
		}
	}
	return r.readByName(timeCol, valueCol, func(row int) string {
		if r.isNumber(row, timeCol) || r.isNumber(row, valueCol) {
			return r.At(row, nameCol)
		}
		return ""
	})
}

// readByName makes a page of the rows of each heading. A row that has none is left out.
func (r *reader) readByName(timeCol, valueCol int, headingOf func(row int) string) error {
	var headings []string
	rows := map[string][]int{}
	for i := range r.Rows {
		heading := headingOf(i)
		if heading != "" && rows[heading] == nil {
			headings = append(headings, heading)
		}
		rows[heading] = append(rows[heading], i)
	}
	for _, heading := range headings {
		p := Page{Columns: []Column{{heading, valueCol}}, Rows: rows[heading], TimeCol: timeCol}
		isUntimed := func(row int) bool { return !r.holdsTime(row, timeCol) }
		if !r.IsVariable(heading) && slices.ContainsFunc(p.Rows, isUntimed) { // a setting needs no time
			p.TimeCol = -1
		}
		if err := r.addPage(p); err != nil && r.IsVariable(heading) {
			return err
		}
	}
	return nil
}
