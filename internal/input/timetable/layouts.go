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
	// A title or a footnote may hold a name too. A last page may be narrow, but it starts as the others do.
	headers = slices.DeleteFunc(headers, func(h namedRow) bool {
		isLaterPage := h.row > widest.row && (h.names > 1 || r.At(h.row, 0) == r.At(widest.row, 0))
		return 2*h.names < widest.names && !isLaterPage && !slices.ContainsFunc(r.Rows[h.row], r.IsTime)
	})
	r.Preamble = headers[0].row
	for i, h := range headers {
		end := len(r.Rows)
		if i+1 < len(headers) {
			end = headers[i+1].row
		}
		if err := r.readPage(h.row, end, 0, len(r.Rows[h.row])); err != nil {
			return err
		}
	}
	return nil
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
	for i := header + 1; i < end; i++ {
		if r.hasValues(i, variables) {
			p.Rows = append(p.Rows, i)
		}
	}
	p.TimeCol = r.timeCol(p)
	// A row that has lost its values is no footnote, and the caller should hear of it.
	for i, valued := header+1, p.Rows; i < end; i++ {
		if _, found := slices.BinarySearch(valued, i); !found && r.isNumber(i, p.TimeCol) {
			p.Rows = append(slices.Clip(p.Rows), i)
		}
	}
	slices.Sort(p.Rows)
	p.Columns = slices.DeleteFunc(p.Columns, func(c Column) bool { return c.Col == p.TimeCol })
	return r.addPage(p)
}

// hasValues tells a row of data from units and footnotes. In a wide table, one
// number alone is taken for part of a footnote.
func (r *reader) hasValues(row int, variables []int) bool {
	const wide = 8
	numbers := 0
	for _, j := range variables {
		if j >= len(r.Rows[row]) {
			break
		}
		if r.isNumber(row, j) {
			numbers++
		}
		if numbers > 1 {
			return true
		}
	}
	return numbers > 0 && len(variables) < wide
}

// timeCol prefers the heading Time, then another word for it, and then a column
// before the variables whose numbers rise. It gives -1 if there is none.
func (r *reader) timeCol(p Page) int {
	for _, isTime := range []func(Column) bool{
		func(c Column) bool {
			return strings.EqualFold(c.Heading, "time") && (c.Col == 0 || !r.IsVariable(c.Heading))
		},
		func(c Column) bool { return r.IsTime(c.Heading) },
		// The model may have a variable called Year, beside a clock in years.
		func(c Column) bool { return c.Col == 0 && IsTimeWord(c.Heading) && r.rises(p.Rows, c.Col) },
	} {
		if i := slices.IndexFunc(p.Columns, isTime); i >= 0 {
			return p.Columns[i].Col
		}
	}
	for _, c := range p.Columns {
		if r.IsVariable(c.Heading) {
			break
		}
		if r.rises(p.Rows, c.Col) || len(p.Rows) == 1 && c.Heading == "" && r.isNumber(p.Rows[0], c.Col) {
			return c.Col
		}
	}
	return -1
}

func (r *reader) rises(rows []int, col int) bool {
	times, _ := r.times(rows, col)
	return len(times) > 1 && times[len(times)-1] > times[0]
}

// timeRows finds the rows that hold the times of a table with time across:
// those labeled so, or else one of numbers above the first name.
func (r *reader) timeRows(nameCol, firstName int) (rows []int) {
	for i := range r.Rows {
		label := r.At(i, nameCol)
		isLabeled := label != "" && r.IsTime(label)
		if !isLabeled && (label != "" || i > firstName || rows != nil) {
			continue
		}
		// A list may have the line "Time, 2, 2".
		cols := r.numberCols(i, 3)
		isPair := len(cols) == 2 && r.At(i, cols[0]) == r.At(i, cols[1])
		if !isPair && (len(cols) > 1 || len(cols) == 1 && isLabeled) {
			rows = append(rows, i)
		}
	}
	return rows
}

// readAcross reads each row of times with the rows below it.
func (r *reader) readAcross(nameCol, firstName int) (err error) {
	r.Layout = Across
	starts := append(r.timeRows(nameCol, firstName), len(r.Rows))
	if len(starts) == 1 {
		starts = append(starts, len(r.Rows))
	}
	starts[0] = 0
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
		err := r.addPage(Page{Columns: []Column{{heading, valueCol}}, Rows: rows[heading], TimeCol: timeCol})
		if err != nil && r.IsVariable(heading) {
			return err
		}
	}
	return nil
}
