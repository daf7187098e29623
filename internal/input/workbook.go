package input

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/sheet/cellref"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsxread"
)

// Workbook gives the file's sheets and names, once it is sure that they are
// whole and within the limits. Only the first call reads them.
func (f *File) Workbook() (*xlsxread.Book, error) {
	if f.book != nil {
		return f.book, nil
	}
	if !f.IsWorkbook() {
		return nil, fmt.Errorf("%s: is text, not an .xlsx workbook", f.Name)
	}
	book, err := xlsxread.Open(f.archive)
	if err != nil {
		return nil, named(f.Name, damagedWorkbook(err))
	}
	if err := checkExtent(book.Rows, book.Cells, f.options.Cells); err != nil {
		return nil, named(f.Name, err)
	}
	f.book = book
	return book, nil
}

func (f *File) sheets() (tables []Table, err error) {
	book, err := f.Workbook()
	if err != nil {
		return nil, err
	}
	for _, s := range book.Sheets {
		if !s.Hidden {
			tables = append(tables, Table{Sheet: s.Name, Rows: s.Rows(), File: f.Name})
		}
	}
	return tables, nil
}

// DatedTables is Tables, with each cell that a workbook shows as a date written as 2006-01-02 15:04:05,
// and each time of day as 15:04:05. A .csv file with commas is never split at its spaces.
func (f *File) DatedTables() ([]Table, error) {
	tables, err := f.Tables()
	if err == nil && !f.IsWorkbook() && tables[0].Separator == ' ' && strings.EqualFold(filepath.Ext(f.Name), ".csv") && strings.Contains(f.Text, ",") {
		t, err := f.Split(',')
		if err != nil {
			return nil, err
		}
		return []Table{*t}, nil
	}
	if err != nil || !f.IsWorkbook() {
		return tables, err
	}
	for _, t := range tables {
		for c := range f.book.Sheet(t.Sheet).Cells() {
			if date, ok := f.book.Date(c); ok && t.At(c.At.Row-1, c.At.Col-1) != "" {
				t.Rows[c.At.Row-1][c.At.Col-1] = date
			}
		}
	}
	return tables, nil
}

// Ranges gives the cells of those defined names that a workbook has, each as a
// table with every row at full width.
func (f *File) Ranges(names ...string) (map[string]*Table, error) {
	book, err := f.Workbook()
	if err != nil {
		return nil, err
	}
	tables := map[string]*Table{}
	for _, name := range names {
		if book.Definition(name) == "" {
			continue
		}
		s, r := book.Named(name)
		if s == nil || r.Rows*r.Cols > limit.Cells {
			return nil, fmt.Errorf("%s: the name %s stands for %.40q, which is not a block of cells the size of a board", f.Name, name, book.Definition(name))
		}
		t := &Table{Sheet: s.Name, Rows: make([][]string, r.Rows), File: f.Name, offset: cellref.Ref{Row: r.At.Row - 1, Col: r.At.Col - 1}}
		for c := range s.Block(r) {
			t.Rows[c.At.Row-r.At.Row] = append(t.Rows[c.At.Row-r.At.Row], strings.TrimSpace(c.Text))
		}
		tables[name] = t
	}
	return tables, nil
}
