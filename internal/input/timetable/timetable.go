// Package timetable finds values over time in a table, whatever its layout: with
// time down or across, on one page or several, as a list, or as Vensim's .dat. It
// tells them apart by where the names are. It knows no model, so its caller says
// what is a name.
package timetable

import (
	"slices"

	"github.com/lifesheet/lifesheet/internal/input"
)

// Names is what the caller knows of a table's words.
type Names struct {
	IsVariable func(text string) bool
	// IsTime reports whether a heading stands for the time.
	IsTime func(text string) bool
}

// Layout says how a table is arranged, in words that can follow "Read as".
type Layout string

// The layouts.
const (
	Down   Layout = "a table with time down"
	Across Layout = "a table with time across"
	Dat    Layout = "a Vensim data file"
	List   Layout = "a list of variables, times and values"
)

// Values is what a table holds.
type Values struct {
	// Table has a row for each time, so it may be the given one turned.
	*input.Table
	Layout Layout
	Pages  []Page
	// Preamble counts the rows above the first header.
	Preamble int
}

// Page is some columns that share their times.
type Page struct {
	Columns []Column // all but the time's
	// Rows has the row of each of the Times, and there is at least one.
	Rows  []int
	Times []float64
	// TimeCol is -1 if the table gives no times. They are then counted from 0.
	TimeCol int
}

// Column is one heading of a Page.
type Column struct {
	Heading string
	Col     int
}

// namedRow is a row that names variables.
type namedRow struct{ row, names, numbers int }

type reader struct {
	Values
	Names
}

// Read gives no pages for a table that has no values of a variable.
func Read(t *input.Table, names Names) (*Values, error) {
	r := &reader{Values{Table: t}, names}
	headers, lines, nameCol := r.findNames()
	isWide := slices.ContainsFunc(headers, func(h namedRow) bool { return h.names > 1 })
	var err error
	switch {
	case isWide:
		err = r.readDown(headers)
	case r.isDat():
		err = r.readDat()
	case len(lines) > 0:
		err = r.readLines(headers, lines, nameCol)
	case len(headers) > 0:
		err = r.readDown(headers)
	}
	return &r.Values, err
}

// readLines is for a table that has names and numbers on one row.
func (r *reader) readLines(headers, lines []namedRow, nameCol int) error {
	fullest := slices.MaxFunc(lines, func(a, b namedRow) int { return a.numbers - b.numbers })
	repeats := slices.ContainsFunc(lines, func(l namedRow) bool {
		return l.row != fullest.row && r.At(l.row, nameCol) == r.At(fullest.row, nameCol)
	})
	unlabeledEnd := lines[0].row
	if repeats { // numbers above a list are its settings
		unlabeledEnd = 0
	}
	switch {
	case len(r.timeRows(nameCol, unlabeledEnd)) > 0:
	case fullest.numbers == 2, fullest.numbers == 3 && repeats:
		return r.readList(nameCol, fullest.row)
	case fullest.numbers == 1 && len(headers) > 0: // the lines are constants above the table
		return r.readDown(headers)
	}
	return r.readAcross(nameCol)
}

// findNames sorts the rows that have names into headers and lines of values. It
// also gives the column in which the lines have the most names that differ.
func (r *reader) findNames() (headers, lines []namedRow, nameCol int) {
	seen := map[int]map[string]bool{} // by column
	for i, fields := range r.Rows {
		var cols []int
		for j, field := range fields {
			if r.IsVariable(field) {
				cols = append(cols, j)
			}
		}
		if cols == nil {
			continue
		}
		row := namedRow{i, len(cols), len(r.numberCols(i, len(cols)+3))}
		if row.names > row.numbers {
			headers = append(headers, row)
			continue
		}
		lines = append(lines, row)
		for _, j := range cols {
			if seen[j] == nil {
				seen[j] = map[string]bool{}
			}
			if seen[j][fields[j]] = true; len(seen[j]) > len(seen[nameCol]) {
				nameCol = j
			}
		}
	}
	return headers, lines, nameCol
}

func (r *reader) isNumber(row, col int) bool {
	_, ok := Parse(r.Table, r.At(row, col))
	return ok
}

// numberCols gives the first few columns in which a row has a number.
func (r *reader) numberCols(row, few int) (cols []int) {
	for j := 0; j < len(r.Rows[row]) && len(cols) < few; j++ {
		if r.isNumber(row, j) {
			cols = append(cols, j)
		}
	}
	return cols
}

// addPage leaves out a page that has no rows.
func (r *reader) addPage(p Page) (err error) {
	if p.Times, err = r.times(p.Rows, p.TimeCol); len(p.Times) > 0 {
		p.Rows = p.Rows[:len(p.Times)]
		r.Pages = append(r.Pages, p)
	}
	return err
}
