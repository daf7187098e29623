package parts

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
)

const (
	aboutWidth = 100
	// AboutScale is the scale at which the sheet fits the width of a page.
	AboutScale = 75
)

// About is the About sheet while it is laid out: a column of terms and
// one of paragraphs.
type About struct {
	*xlsx.Sheet
	row int
}

// NewAbout starts the sheet with its title.
func NewAbout(sheet *xlsx.Sheet, title, below string) *About {
	Title(sheet, title, below)
	sheet.Width(2, aboutWidth)
	sheet.Freeze(1, 0, at(2, 1))
	return &About{sheet, 2}
}

// Section adds a heading.
func (s *About) Section(name string) {
	s.row += 2
	heading := theme.Heading
	heading.Size, heading.Rule = 12, palette.Navy
	s.Text(at(s.row, 1), heading, name)
	s.Text(at(s.row, 2), heading, "")
	s.Height(s.row, 21)
}

func (s *About) entry(term string, termStyle xlsx.Style, words string, style xlsx.Style) {
	s.row++
	termStyle.Top, termStyle.Wrap, style.Top, style.Wrap = true, true, true, true
	s.Text(at(s.row, 1), termStyle, term)
	s.Text(at(s.row, 2), style, words)
	perLine, lineHeight := aboutWidth, 15.0
	if style.Mono {
		perLine, lineHeight = int(aboutWidth*8.2/style.Size), style.Size*1.35
	}
	lines := max(1, len(message.Wrap(words, perLine)), (utf8.RuneCountInString(term)+17)/18)
	s.Height(s.row, float64(int(float64(lines)*lineHeight+style.Size/3+2)))
}

// Paragraph adds a term and some words on it.
func (s *About) Paragraph(term, words string) { s.entry(term, theme.Strong, words, theme.Body) }

// Code adds a term and an equation or a command.
func (s *About) Code(term, code string) { s.entry(term, theme.Strong, code, theme.Code) }

// Remark adds some words on the entry above.
func (s *About) Remark(words string) {
	s.entry("", theme.Body, words, xlsx.Style{Size: 10, Italic: true, Color: palette.Muted})
}

// Editing says which cells may be changed.
func (s *About) Editing() {
	s.Paragraph("What to edit", "Yellow cells are yours to change. The rest is protected against slips, without a password: "+
		"to change a formula, unprotect its sheet. If the workbook opens in Protected View, enable editing first.")
}

// SheetLink adds a link to a sheet, and says what that holds.
func (s *About) SheetLink(name, holds string) {
	s.entry(name, theme.Link, holds, theme.Body)
	s.Link(at(s.row, 1), name+"!A1")
}

// Fact adds a term and a value, and gives the value's cell.
func (s *About) Fact(term string, value xlsx.Value) xlsx.Range {
	left := theme.Body
	left.Align = "left"
	s.row++
	s.Text(at(s.row, 1), theme.Strong, term)
	s.Set(at(s.row, 2), left, value)
	return at(s.row, 2).Span(1, 1)
}

// ModelFile ends the sheet with the lines of a model's file, on a page of
// their own, and gives their cells.
func (s *About) ModelFile(lines []string) xlsx.Range {
	s.Section("Model file")
	first, code := s.row+1, theme.Code
	code.Size, code.Color = 8, palette.Muted
	for _, line := range lines {
		s.entry("", theme.Body, line, code)
	}
	s.Print(xlsx.Page{Scale: AboutScale, RowBreaks: []int{first - 1}})
	return at(first, 2).To(at(s.row, 2))
}

var bareWord = regexp.MustCompile(`^[\w,./=+-]+$`)

// Command adds the command that makes the workbook again from these arguments.
func (s *About) Command(arguments []string) {
	s.Code("Command", CommandLine(append([]string{"export"}, arguments...)))
}

// CommandLine writes the command with some arguments, quoted for a shell.
func CommandLine(arguments []string) string {
	words := append([]string{"lifesheet"}, arguments...)
	for i, word := range words {
		if bareWord.MatchString(word) {
			continue
		}
		// Double quotes work in every shell, but some characters keep their meaning inside them.
		words[i] = `"` + word + `"`
		if strings.ContainsAny(word, "\"$`\\!") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
