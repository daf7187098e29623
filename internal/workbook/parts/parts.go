// Package parts holds what the workbooks of board models and of plain models
// have in common: titles, live texts, checked inputs, defined names and the
// About sheet. It knows neither kind of model.
package parts

import (
	"strings"
	"unicode"

	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
)

func at(row, col int) xlsx.Ref { return xlsx.Ref{Row: row, Col: col} }

// Title writes the first two rows of a sheet.
func Title(s *xlsx.Sheet, heading, below string) {
	s.Text(at(1, 1), theme.Title, heading)
	s.Height(1, 26)
	s.Text(at(2, 1), theme.Subtitle, below)
	s.Height(2, xlsx.DefaultHeight)
}

// Indexable adds a row to a range of one cell, which Gnumeric's INDEX refuses.
func Indexable(r xlsx.Range) xlsx.Range {
	if r.Rows*r.Cols == 1 {
		r.Rows++
	}
	return r
}

// TextWidth guesses the width of a text at 11 points, in the digits that
// measure a column. It errs on the wide side.
func TextWidth(text string) float64 {
	width := 1.0
	for _, r := range text {
		switch {
		case r > unicode.MaxLatin1 && unicode.IsLetter(r) && !unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic):
			width += 2.1
		case unicode.IsUpper(r) || r == 'm' || r == 'w':
			width += 1.3
		case strings.ContainsRune(" .,:;'()[]iljtfr-", r):
			width += 0.65
		default:
			width += 1.05
		}
	}
	return width
}

// Findings writes what compare found from a row on, and gives the next free
// one. The workbook then opens on this sheet, since a report is read for its verdict.
func Findings(s *xlsx.Sheet, row int, notes []string) int {
	s.Open()
	for _, note := range notes {
		for _, line := range message.Wrap(note, 130) {
			s.Text(at(row, 1), theme.Body, line)
			row++
		}
	}
	return row
}
