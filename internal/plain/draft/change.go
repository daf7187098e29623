package draft

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
)

// Change is one thing to write into a model's text: a setting of the clock, a
// number or a graph.
type Change struct {
	// Setting is start, stop, dt, every or method, unless Def is set.
	Setting string
	// Def is a variable, or one element of an array.
	Def *Def
	// Text is the new number or method, unless Graph is set.
	Text  string
	Graph *Graph
	// Values has a number for each element that shares Def's equation, or one for all.
	Values []float64
}

// A comment of any format, or a number.
var numeral = regexp.MustCompile(`#.*|\{[^}]*\}|[-+]?(\d[\d_]*\.?\d*|\.\d+)([eE][-+]?\d+)?`)

func numerals(text string) [][]int {
	isComment := func(span []int) bool { return text[span[0]] == '#' || text[span[0]] == '{' }
	return slices.DeleteFunc(numeral.FindAllStringIndex(text, -1), isComment)
}

// Renumber replaces the last numbers of a text. One that keeps its value keeps its spelling.
func Renumber(text string, values []float64) string {
	spans := numerals(text)
	for i := 1; i <= min(len(spans), len(values)); i++ {
		span, value := spans[len(spans)-i], values[len(values)-i]
		if old, err := strconv.ParseFloat(text[span[0]:span[1]], 64); err != nil || old != value {
			text = text[:span[0]] + expr.Format(value) + text[span[1]:]
		}
	}
	return text
}

// Respell is Renumber for a text that is only numbers. One that has more or fewer
// of them, as 1/3 has, gives way to a list.
func Respell(text string, values []float64) string {
	if len(numerals(text)) == len(values) {
		return Renumber(text, values)
	}
	var list []string
	for _, value := range values {
		list = append(list, expr.Format(value))
	}
	return strings.Join(list, ", ")
}
