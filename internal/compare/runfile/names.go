package runfile

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
)

// longestName keeps a file that is all one field from being parsed as a name.
const longestName = 200

// cellName is a heading that names one cell of some variable.
type cellName struct {
	run      string // the 2 of "2: B4"
	variable string // the CHANGE of "change B4", as an expr.Key
	cell     grid.Cell
	// A numbered row or column was given as a number, and may count from 0.
	numberedRow, numberedCol bool
	// prefixed is the row if the R of RA only says that it is a row, or -1.
	prefixed int
}

var (
	subscripts = regexp.MustCompile(`^([^\[(]*)[\[(]\s*([\w ]+?)\s*(?:(?:[,;]|\]\[)\s*([\w ]+?)\s*)?[\])]$`)
	twoNumbers = regexp.MustCompile(`(?i)^(?:(.*?)[ _.]?r(?:ow)?_?(\d+)[ _]?c(?:ol)?_?(\d+)|(\pL.*?)[ _.](\d+)[ _.](\d+))$`)
	joinedName = regexp.MustCompile(`^(?:([a-zA-Z][a-z]{2,})([A-Z]{1,2}\d+)|([A-Z]{1,2}\d+)([a-zA-Z]{3,}))$`)
)

// mayBeName is a quick test that rejects numbers, which nearly all fields are.
func mayBeName(text string) bool {
	if len(text) < 2 || len(text) > longestName {
		return false
	}
	startsLikeName := text[0] >= 'A' || text[0] == '"' || text[0] == '\''
	return (startsLikeName || strings.Contains(text, ":")) && strings.ContainsAny(text, "0123456789")
}

func parseCellName(text string) (cellName, bool) {
	if !mayBeName(text) {
		return cellName{}, false
	}
	n := cellName{prefixed: -1}
	text, n.run = timetable.SplitLabel(text)
	var ok bool
	if n.cell, ok = plainCell(text); ok {
		return n, true
	}
	if strings.HasSuffix(text, "]") || strings.HasSuffix(text, ")") {
		m := subscripts.FindStringSubmatch(text)
		if m == nil {
			return n, false
		}
		n.variable = variableKey(m[1])
		ok = n.subscript(m[2], m[3])
		return n, ok
	}
	if i := strings.LastIndexAny(text, " _."); i >= 0 {
		if n.cell, ok = plainCell(text[i+1:]); ok && !twoNumbers.MatchString(text) {
			n.variable = variableKey(text[:i])
			return n, true
		}
		i = strings.IndexAny(text, " _.")
		if n.cell, ok = plainCell(text[:i]); ok && !twoNumbers.MatchString(text) {
			n.variable = variableKey(text[i+1:])
			return n, true
		}
	}
	if m := twoNumbers.FindStringSubmatch(text); m != nil {
		n.variable = variableKey(m[1] + m[4])
		ok = n.subscript(m[2]+m[5], m[3]+m[6])
		return n, ok
	}
	if m := joinedName.FindStringSubmatch(text); m != nil {
		n.variable = variableKey(m[1] + m[4])
		n.cell, ok = plainCell(m[2] + m[3])
	}
	return n, ok
}

// variableKey drops the module that Stella puts before a dot.
func variableKey(name string) string {
	return expr.Key(american(name[strings.LastIndex(name, ".")+1:]))
}

// plainCell is grid.ParseCell without the cost of its error.
func plainCell(text string) (grid.Cell, bool) {
	letters, number, ok := splitNumber(text)
	row, isRow := grid.ParseRow(letters)
	return grid.Cell{Row: row, Col: number - 1}, ok && isRow && number > 0
}

func splitNumber(text string) (before string, number int, ok bool) {
	i := len(text)
	for i > 0 && isDigit(text[i-1]) {
		i--
	}
	if i == len(text) || len(text)-i > 6 {
		return text, 0, false
	}
	number, err := strconv.Atoi(text[i:])
	return text[:i], number, err == nil
}

// subscript reads [B4], [B, 4], [rB, c4], [row 2, col 4] or [2, 4]. Letters
// name the row, wherever they stand.
func (n *cellName) subscript(first, second string) (ok bool) {
	if second == "" {
		n.cell, ok = plainCell(first)
		return ok
	}
	rowWord, row, rowIsNumber := splitNumber(first)
	colWord, col, colIsNumber := splitNumber(second)
	if rowIsNumber && (!colIsNumber || startsWith(rowWord, 'c') && startsWith(colWord, 'r')) {
		first, row, col, rowIsNumber, colIsNumber = second, col, row, colIsNumber, true
	}
	n.cell, n.numberedRow, n.numberedCol = grid.Cell{Row: row - 1, Col: col - 1}, rowIsNumber, true
	if rowIsNumber || !colIsNumber {
		return colIsNumber
	}
	letters := first[strings.LastIndexAny(first, " _")+1:]
	if len(letters) > 3 && strings.EqualFold(letters[:3], "row") {
		letters = letters[3:]
	}
	if startsWith(letters, 'r') {
		if row, ok := grid.ParseRow(letters[1:]); ok {
			n.prefixed = row
		}
	}
	n.cell.Row, ok = grid.ParseRow(letters)
	return ok
}

func startsWith(word string, lower byte) bool { return word != "" && word[0]|0x20 == lower }

// resolveNumbering decides what takes all the names together: whether numbers
// count from 0, and whether RA is row A.
func resolveNumbering(names []cellName) {
	var rowsFromZero, colsFromZero, hasRowA bool
	for _, n := range names {
		rowsFromZero = rowsFromZero || n.cell.Row < 0
		colsFromZero = colsFromZero || n.cell.Col < 0
		hasRowA = hasRowA || n.cell.Row == 0 && n.numberedCol && !n.numberedRow
	}
	for i := range names {
		n := &names[i]
		if n.prefixed >= 0 && !hasRowA {
			n.cell.Row = n.prefixed
		}
		if n.numberedRow && rowsFromZero {
			n.cell.Row++
		}
		if n.numberedCol && colsFromZero {
			n.cell.Col++
		}
	}
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
