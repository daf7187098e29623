package input

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// Number reads a field as a finite number. It takes a decimal point or comma,
// marks between thousands, an exponent, and a plus or any kind of minus; -0
// is 0. Whether "1,000" is one or a thousand is settled by the table's other
// numbers, and failing those by its separator.
func (t *Table) Number(text string) (float64, bool) {
	if len(text) == 1 && isDigit(text[0]) {
		return float64(text[0] - '0'), true
	}
	point := t.point
	if point == 0 && t.Separator != ';' {
		point = '.'
	}
	return parseNumber(text, point)
}

// SettleThousands is for a text whose own numbers do not show its decimal mark. That is then a comma between
// semicolons, and else a point. It gives the first number that could have been read the other way, or "".
func (t *Table) SettleThousands() string {
	if t.Sheet != "" || t.Separator == ',' || t.point != 0 {
		return ""
	}
	if t.Separator == ';' {
		t.point = ','
	}
	for _, text := range slices.Concat(t.Rows...) {
		text = strings.TrimSuffix(text, "%")
		asPoint, _ := parseNumber(text, '.')
		asComma, _ := parseNumber(text, ',')
		if x, _ := t.Number(text); asPoint != asComma && math.Abs(x) >= 1000 {
			return text
		}
	}
	return ""
}

var (
	plainSigns = strings.NewReplacer("\u2212", "-", "\u2013", "-", "\u2010", "-", "\u2011", "-",
		"\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u2019", "'")
	groupedForPoint = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([, ']\d{3})+(\.\d+)?$`)
	groupedForComma = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([. ']\d{3})+(,\d+)?$`)
	ungroupPoint    = strings.NewReplacer(",", "", " ", "", "'", "")
	ungroupComma    = strings.NewReplacer(".", "", " ", "", "'", "", ",", ".")
)

// parseNumber reads a lone mark as a decimal one, unless point is the other
// mark and three digits follow.
func parseNumber(text string, point byte) (float64, bool) {
	text = strings.TrimSpace(text)
	if strings.ContainsFunc(text, func(r rune) bool { return r >= 0x80 }) {
		text = plainSigns.Replace(width.Narrow.String(text))
	}
	// Spreadsheets' accounting formats write -1 as (1) or 1-.
	if n := len(text) - 1; n > 0 && text[0] == '(' && text[n] == ')' {
		text = "-" + text[1:n]
	} else if n > 0 && text[n] == '-' {
		text = "-" + text[:n]
	}
	var marks int
	var mark byte
	for _, b := range []byte(text) {
		switch {
		case b == '.' || b == ',' || b == ' ' || b == '\'':
			marks, mark = marks+1, b
		case !isDigit(b) && b != '-' && b != '+' && b != 'e' && b != 'E':
			return 0, false // and so no NaN, Inf or hexadecimal
		}
	}
	notTheDecimalMark := marks == 1 && point != 0 && mark != point && len(text) > 4
	mayGroup := marks > 1 || mark == ' ' || mark == '\'' || notTheDecimalMark
	switch {
	case mayGroup && groupedForPoint.MatchString(text) && (point != ',' || !groupedForComma.MatchString(text)):
		text = ungroupPoint.Replace(text)
	case mayGroup && groupedForComma.MatchString(text):
		text = ungroupComma.Replace(text)
	case mark == ',' && !strings.HasSuffix(text, ","):
		text = strings.Replace(text, ",", ".", 1)
	}
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || n == 0 {
		return 0, err == nil
	}
	return n, true
}

// decimalMark finds the mark used by most of the first numbers that can be
// read only one way. It gives 0 if there are none.
func decimalMark(rows [][]string) byte {
	const enough = 200
	var points, commas, tried int
	for _, row := range rows {
		for _, field := range row {
			if len(field) < 3 || tried > enough {
				continue
			}
			i := strings.LastIndexAny(field, ".,")
			if i < 0 || !isDigit(field[len(field)-1]) {
				continue
			}
			tried++
			asPoint, ok := parseNumber(field, '.')
			if asComma, _ := parseNumber(field, ','); !ok || asPoint != asComma || strings.IndexByte(field, field[i]) < i {
				continue
			}
			if field[i] == '.' {
				points++
			} else {
				commas++
			}
		}
	}
	switch {
	case commas > points:
		return ','
	case points > 0:
		return '.'
	}
	return 0
}
