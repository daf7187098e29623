package grade

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lifesheet/lifesheet/internal/classroom/exercise"
	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
)

// A column is one column of the marks. Widths count digits.
type column struct {
	name   string
	width  float64
	isMark bool
}

var columns = []column{
	{"id", 14, false}, {"name", 26, false}, {"status", 14, false},
	{"score", 9, true}, {"neighbors", 12, true}, {"births", 9, true}, {"deaths", 9, true}, {"next", 9, true},
	{"findings", 24, false}, {"file", 30, false}, {"notes", 90, false},
}

// These columns count from 1. The first mark is the score, and its parts follow.
const (
	firstMark      = 4
	findingsColumn = 9
)

func (m Marks) all() [5]int { return [...]int{m.Score(), m.Neighbors, m.Births, m.Deaths, m.Next} }

// fields gives the result's text in each of the columns.
func (r Result) fields() []string {
	s := cmp.Or(r.Student, &exercise.Student{})
	marks := make([]string, 5)
	if m := r.Marks; m != nil {
		for i, mark := range m.all() {
			marks[i] = strconv.Itoa(mark)
		}
	}
	var names, notes []string
	for _, f := range r.Findings {
		if notes = append(notes, f.Text); f.Name != "" && !slices.Contains(names, f.Name) {
			names = append(names, f.Name)
		}
	}
	return slices.Concat([]string{s.ID, s.Name, string(r.Status)}, marks, []string{strings.Join(names, " "), r.File, strings.Join(notes, " ")})
}

// CheckMarks refuses a path at which the marks may not be written. Not even
// force replaces a worksheet, since it may be the only copy of someone's work.
func CheckMarks(store files.Store, path string, force bool) error {
	if info, err := store.Stat(path); err == nil && info.Mode().IsRegular() && IsWorksheet(store, path) {
		return fmt.Errorf("%s is a worksheet, and grading never changes one; give the marks another name", path)
	}
	return files.Check(store, path, force)
}

// Table gives the marks as text, with a row for each result.
func Table(results []Result) (header []string, rows [][]string) {
	for _, c := range columns {
		header = append(header, c.name)
	}
	for _, r := range results {
		rows = append(rows, r.fields())
	}
	return header, rows
}

// WriteCSV writes the marks. Text that a spreadsheet would run as a formula
// gets an apostrophe in front. For a file, it starts with a byte-order mark if
// there are accents, which Excel would otherwise garble.
func WriteCSV(w io.Writer, results []Result, toFile bool) error {
	header, rows := Table(results)
	accents := false
	for _, fields := range rows {
		for i, text := range fields {
			fields[i] = message.CSVText(text)
			accents = accents || strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
		}
	}
	if toFile && accents {
		if _, err := io.WriteString(w, "\ufeff"); err != nil {
			return err
		}
	}
	return csv.NewWriter(w).WriteAll(append([][]string{header}, rows...))
}

// WriteWorkbook writes the marks as a sheet in which the rows that need the
// teacher stand out.
func WriteWorkbook(ctx context.Context, w io.Writer, results []Result) error {
	book := xlsx.New("Marks")
	sheet := book.Sheet("Marks", 10)
	corner := xlsx.Ref{Row: 1, Col: 1}
	for col, c := range columns {
		header := theme.Header
		if !c.isMark {
			header.Align = "left"
		}
		sheet.Width(corner.Col+col, c.width)
		sheet.Text(corner.Add(0, col), header, c.name)
	}
	for row, r := range results {
		lines := 1
		for col, text := range r.fields() {
			style, value := theme.Entry, xlsx.Value{}
			style.Top, style.Bold = true, columns[col].name == "score"
			if mark, err := strconv.Atoi(text); err == nil && columns[col].isMark {
				value = xlsx.Int(mark)
			} else if text != "" {
				style.Align, style.Wrap, value = "left", true, xlsx.Text(text)
				lines = max(lines, 1+int(float64(len([]rune(text)))/columns[col].width))
			}
			if columns[col].name == "status" && r.NeedsTeacher() {
				style.Fill = palette.PaleRed
			}
			sheet.Set(corner.Add(1+row, col), style, value)
		}
		const lineHeight, tallest = 15, 400 // in points
		sheet.Height(corner.Row+1+row, float64(min(3+lineHeight*lines, tallest)))
	}
	sheet.Freeze(1, 2, corner.Add(1, 2))
	sheet.Print(xlsx.Page{Landscape: true, HeadRows: [2]int{1, 1}})
	putClass(book, results)
	return book.Write(ctx, w)
}
