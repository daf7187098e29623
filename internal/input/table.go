package input

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/sheet/cellref"
)

// Table is a text file split into fields, or the values of one sheet.
type Table struct {
	File string
	// Sheet is the sheet's name. It is empty for a text file.
	Sheet string
	// Separator is what split a text file: a comma, semicolon, tab, bar or
	// space. It is 0 for a sheet, and for text with one field to a line.
	Separator byte
	// Rows may differ in length, and hold fields without their quotes and
	// outer spaces. A blank line is an empty row. Title rows are kept.
	Rows [][]string

	lines  []int32     // of a text file: the line on which each row starts
	offset cellref.Ref // of a sheet: the rows and columns before Rows[0][0]
	point  byte        // the decimal mark that the table's own numbers show, or 0
	turned bool
}

// Place names a field for an error, as "f.csv:3:2" (line 3, field 2) or
// "f.xlsx: Sheet1!B3". Row and col count from 0, like the indexes of Rows.
func (t *Table) Place(row, col int) string {
	if t.turned {
		row, col = col, row
	}
	if t.Sheet != "" {
		return fmt.Sprintf("%s: %s!%s", t.File, t.Sheet, t.offset.Add(row+1, col+1))
	}
	line := row + 1
	if row >= 0 && row < len(t.lines) {
		line = int(t.lines[row])
	}
	return fmt.Sprintf("%s:%d:%d", t.File, line, col+1)
}

// At gives a field, or "" where there is none.
func (t *Table) At(row, col int) string {
	if row < 0 || col < 0 || row >= len(t.Rows) || col >= len(t.Rows[row]) {
		return ""
	}
	return t.Rows[row][col]
}

// Turned gives a table that has rows, with its rows and columns swapped. Its
// places are still those in the file.
func (t *Table) Turned() (*Table, error) {
	width := len(slices.MaxFunc(t.Rows, func(a, b []string) int { return len(a) - len(b) }))
	if len(t.Rows)*width > limit.TableCells {
		return nil, limit.Errorf("%s: the table is too large; the limit is %d cells, counting the empty ones", t.File, limit.TableCells)
	}
	out := *t
	out.Rows, out.turned = make([][]string, width), true
	for col := range out.Rows {
		out.Rows[col] = make([]string, len(t.Rows))
		for row := range t.Rows {
			out.Rows[col][row] = t.At(row, col)
		}
	}
	return &out, nil
}

// Tables gives the one table of a text file, or one for each visible sheet of
// a workbook. A sheet's values are as stored, without their number formats.
func (f *File) Tables() ([]Table, error) {
	if f.IsWorkbook() {
		return f.sheets()
	}
	t, err := f.Split(0)
	if err != nil {
		return nil, err
	}
	return []Table{*t}, nil
}

// Split gives the table of a text file whose separator is expected, or unknown if that is 0. Semicolons
// or tabs overrule it, since a spreadsheet may have saved the file again with those.
func (f *File) Split(expected byte) (*Table, error) {
	t := &Table{File: f.Name}
	s := splitter{text: f.Text, line: 1}
	if sep, rest, ok := declaredSeparator(f.Text); ok {
		t.Separator, s.text, s.line = sep, rest, 2
	} else if t.Separator = guessSeparator(f.Text); expected != 0 && t.Separator != ';' && t.Separator != '\t' {
		t.Separator = expected
	}
	s.sep = t.Separator
	rows := strings.Count(s.text, "\n") + 1
	cells := rows + countSeparators(s.text, s.sep)
	if err := checkExtent(rows, cells, f.options.withDefaults().Cells); err != nil {
		return nil, named(f.Name, err)
	}
	t.Rows, t.lines = make([][]string, 0, rows), make([]int32, 0, rows)
	s.fields = make([]string, 0, cells)
	for s.text != "" {
		t.lines = append(t.lines, int32(s.line))
		row, closed := s.row()
		if !closed {
			return nil, fmt.Errorf("%s: a quotation mark opens this field and none closes it; add or remove one",
				t.Place(len(t.Rows), len(row)))
		}
		t.Rows = append(t.Rows, row)
	}
	t.point = decimalMark(t.Rows)
	return t, nil
}

func checkExtent(rows, cells, mostCells int) error {
	switch {
	case rows > limit.TableRows:
		return limit.Errorf("has too many rows; the limit is %s", message.Number(limit.TableRows))
	case cells > mostCells:
		return limit.Errorf("has too many cells, counting the empty ones within its rows; the limit is %s", message.Number(mostCells))
	}
	return nil
}

func countSeparators(text string, sep byte) int {
	if sep != ' ' {
		return strings.Count(text, string(sep))
	}
	runs := 0
	for i := 1; i < len(text); i++ {
		if isBlank(text[i]) && !isBlank(text[i-1]) {
			runs++
		}
	}
	return runs
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' }

// A splitter cuts text into fields that share its memory. Package csv would
// drop blank lines, which are dead rows in a drawn board, and knows neither
// runs of spaces nor subscripts.
type splitter struct {
	text   string // what is left
	sep    byte
	line   int
	fields []string
}

// row takes the next row. It reports false if a quotation is never closed.
func (s *splitter) row() (fields []string, closed bool) {
	start := len(s.fields)
	for {
		s.text = s.skipPadding(s.text)
		if s.atLineEnd() && (len(s.fields) == start || s.sep == ' ') {
			break
		}
		field, closed := s.field()
		if !closed {
			return s.fields[start:], false
		}
		s.fields = append(s.fields, field)
		if s.atLineEnd() {
			break
		}
		s.text = s.text[1:]
	}
	s.text = strings.TrimPrefix(s.text, "\n")
	s.line++
	return s.fields[start:len(s.fields):len(s.fields)], true
}

func (s *splitter) atLineEnd() bool { return s.text == "" || s.text[0] == '\n' }

func (s *splitter) ends(b byte) bool { return b == s.sep || b == '\n' || s.sep == ' ' && b == '\t' }

func (s *splitter) skipPadding(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t' && s.sep != '\t') {
		text = text[1:]
	}
	return text
}

func (s *splitter) field() (field string, closed bool) {
	if strings.HasPrefix(s.text, `"`) {
		end := closingQuote(s.text)
		if end < 0 {
			return "", false
		}
		rest := s.text[end+1:]
		if s.sep != ' ' {
			rest = s.skipPadding(rest)
		}
		// With more after the closing mark, as in `"Life" run`, the marks are text.
		if rest == "" || s.ends(rest[0]) {
			field, s.text = s.text[1:end], rest
			s.line += strings.Count(field, "\n")
			return strings.TrimSpace(strings.ReplaceAll(field, `""`, `"`)), true
		}
	}
	i := 0
	for ; i < len(s.text) && !s.ends(s.text[i]); i++ {
		if s.text[i] == '[' {
			i += subscript(s.text, i)
		}
	}
	field, s.text = s.text[:i], s.text[i:]
	return strings.TrimSpace(field), true
}

func closingQuote(text string) int {
	for i := 1; ; i += 2 {
		n := strings.IndexByte(text[i:], '"')
		if n < 0 {
			return -1
		}
		if i += n; !strings.HasPrefix(text[i:], `""`) {
			return i
		}
	}
}

// subscript gives the distance from the bracket at text[i] to its partner if
// they follow a name, as in cell[A, 1], and otherwise 0. Simulators leave such
// names unquoted whatever the separator.
func subscript(text string, i int) int {
	if i == 0 || strings.IndexByte(" \t\n,;|[(=:", text[i-1]) >= 0 {
		return 0
	}
	near := text[i+1 : min(len(text), i+48)]
	if n := strings.IndexAny(near, "[]\t\n\""); n >= 0 && near[n] == ']' {
		return n + 1
	}
	return 0
}
