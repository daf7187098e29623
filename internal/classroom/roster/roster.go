// Package roster reads a class list as school systems export it, and accounts
// for every row. It knows nothing of exercises.
package roster

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsxread"
)

// Student is one line of a roster. The id is text, so 007 is not 7.
type Student struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Fold gives the form in which two ids, or two file names, are the same to a
// person and to a file system that ignores case.
func Fold(id string) string { return cases.Fold().String(norm.NFC.String(id)) }

// Options overrule what Read would work out. A column is given by its header,
// its number or its letter.
type Options struct {
	IDColumn    string
	NameColumns []string
	Sheet       string
}

// Roster is a class, with an account of how it was read.
type Roster struct {
	Students []Student
	Lists    []List
	Skipped  []Skipped
	// Encoding is the file's Note.
	Encoding message.Text
}

// List is one table of students. A file may have several: on different sheets,
// side by side, or one below another.
type List struct {
	// Place is where its first id is.
	Place    string
	Students int
	// Columns names all of its columns: by header, or else by number.
	Columns     []string
	IDColumn    string
	NameColumns []string
}

// Skipped is a row, or a sheet, that holds no student.
type Skipped struct {
	Place, Text string
	Reason      Reason
}

// Reason says why something was skipped.
type Reason string

// The reasons.
const (
	AboveHeader Reason = "above the header"
	NoStudent   Reason = "not a student"
	TestAccount Reason = "a test account"
	Staff       Reason = "not in a student's role"
	Repeated    Reason = "in an earlier list too"
	MaybeList   Reason = "a column that may hold more students; if so, move them below the others"
	NoList      Reason = "a sheet with no column of ids"
	HiddenSheet Reason = "a hidden sheet"
)

// Read gives the students of every list in a file.
func Read(file *input.File, opts Options) (*Roster, error) {
	r := &reader{Options: opts, byID: map[string]entry{}, byName: map[string]entry{}}
	tables, err := r.tables(file)
	if err != nil {
		return nil, err
	}
	lists := make([][]*list, len(tables))
	// Each later way of finding a list is less sure, so it is tried only if the
	// file has none so far. A title such as "ID" must not pass for a header.
	for _, find := range []func(*input.Table) []*list{r.listsWithNames, r.listOfIDs, r.listByValues} {
		if !slices.ContainsFunc(lists, func(found []*list) bool { return found != nil }) {
			for i := range tables {
				lists[i] = find(&tables[i])
			}
		}
	}
	for i := range tables {
		if err := r.readTable(&tables[i], lists[i]); err != nil {
			return nil, err
		}
	}
	switch {
	case r.Students != nil:
		return &r.Roster, nil
	case r.firstHeader != "":
		return nil, fmt.Errorf("%s: no students below this header", r.firstHeader)
	case opts.IDColumn != "":
		return nil, message.Errorf("%s: no column fits %s; give its header, number or letter", file.Name, message.IDColumn.Is(opts.IDColumn))
	}
	return nil, message.Errorf(`%s: no column of student ids; put the headers "id" and "name" above the list, or name the column with %s`, file.Name, message.IDColumn)
}

// tables gives the table of a text, or the sheets that are to be read.
func (r *reader) tables(file *input.File) (tables []input.Table, err error) {
	r.Encoding = file.Note
	if tables, err = file.Tables(); err != nil || !file.IsWorkbook() {
		if err == nil && r.Sheet != "" {
			err = message.Errorf("%s is text, and has no sheets; leave out %s", file.Name, message.Sheet)
		}
		return tables, err
	}
	book, err := file.Workbook()
	if err != nil {
		return nil, err
	}
	formats := book.Formats()
	var names []string
	for _, table := range tables {
		names = append(names, table.Sheet)
		restoreZeros(table, book.Sheet(table.Sheet), formats)
	}
	if r.Sheet != "" {
		if tables = slices.DeleteFunc(tables, func(t input.Table) bool { return Fold(t.Sheet) != Fold(r.Sheet) }); len(tables) == 0 {
			return nil, fmt.Errorf("%s: no visible sheet is called %q%s", file.Name, r.Sheet, message.Choices(r.Sheet, names))
		}
		return tables, nil
	}
	for _, sheet := range book.Sheets {
		if sheet.Hidden {
			r.Skipped = append(r.Skipped, Skipped{file.Name, sheet.Name, HiddenSheet})
		}
	}
	return tables, nil
}

// restoreZeros puts back the leading zeros that a sheet shows through a number format.
func restoreZeros(table input.Table, sheet *xlsxread.Sheet, formats []string) {
	for c := range sheet.Cells() {
		if c.Kind == xlsxread.Number && c.Text != "" && c.Style() < len(formats) {
			if parts := zerosFormat.FindStringSubmatch(formats[c.Style()]); parts != nil && strings.Trim(c.Text, "0123456789") == "" {
				zeros := strings.Count(parts[1], "0") + max(0, len(parts[2])-len(c.Text))
				table.Rows[c.At.Row-1][c.At.Col-1] = strings.Repeat("0", min(zeros, limit.StudentText)) + c.Text
			}
		}
	}
}

// zerosFormat matches a number format that only adds zeros: 00000, or "00"0.
var zerosFormat = regexp.MustCompile(`^(?:\[[^]]*])*((?:"0+"|\\0)*)#*(0*)#*(?:;|$)`)

// Notes words the account. Rows that follow one another and were skipped for
// the same reason share a note.
func (r *Roster) Notes() (notes []message.Text) {
	if !r.Encoding.IsZero() {
		notes = append(notes, r.Encoding)
	}
	for _, l := range r.Lists {
		names := "no names"
		if l.NameColumns != nil {
			names = "names from " + quoted(l.NameColumns...)
		}
		notes = append(notes, message.New("%s: %s, with ids from %s and %s", l.Place, message.Count(l.Students, "student"), quoted(l.IDColumn), names))
	}
	for rest := r.Skipped; len(rest) > 0; {
		const mostShown = 5
		var texts []string
		for _, s := range rest {
			if s.Reason != rest[0].Reason {
				break
			}
			texts = append(texts, fmt.Sprintf("%.40q", s.Text))
		}
		count := len(texts)
		if count > mostShown && rest[0].Reason != NoStudent {
			texts = append(texts[:mostShown-1], fmt.Sprint(count-mostShown+1, " more"))
		}
		notes = append(notes, message.New("%s: skipped %s: %s", rest[0].Place, message.List(texts, "and"), rest[0].Reason))
		rest = rest[count:]
	}
	return notes
}

func quoted(columns ...string) string {
	columns = slices.Clone(columns)
	for i, name := range columns {
		if columns[i] = fmt.Sprintf("%.40q", name); isNumber.MatchString(name) {
			columns[i] = "column " + name
		}
	}
	return message.List(columns, "and")
}

func field(fields []string, col int) string {
	if col < 0 || col >= len(fields) {
		return ""
	}
	return clean(fields[col])
}

// clean gives text on one line, in one Unicode form, without invisible marks.
func clean(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r):
			return ' '
		case r == '\u200b' || r == '\ufeff' || r == '\u00ad' || unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, text)
	return norm.NFC.String(message.OneLine(text))
}
