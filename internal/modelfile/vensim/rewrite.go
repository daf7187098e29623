package vensim

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

var (
	controlOf    = map[string]string{"start": controls[0], "stop": controls[1], "dt": controls[2], "every": controls[3]}
	methodCodes  = map[string]string{"euler": "0", "rk2": "4", "rk4": "5"}
	endsWithPair = regexp.MustCompile(`\([^(),]*,[^(),]*\)[\s\\,)]*$`)
	rightOfEqual = regexp.MustCompile(`(?s)(==?\s*).*\S`)
)

// Rewrite gives a model's text with a change made. The caller checks the result.
func Rewrite(text string, c draft.Change) string {
	if at := methodSetting.FindStringSubmatchIndex(text); at != nil && c.Setting == "method" {
		return text[:at[2]] + methodCodes[c.Text] + text[at[3]:]
	}
	entries, _ := splitEntries(sketchStart.Split(text, 2)[0]) // it has been read before
	for _, e := range entries {
		key := expr.Key(new(reader).cursor(e.equation).name())
		if c.Def == nil && key == controlOf[c.Setting] && key != "" {
			return e.replace(text, rightOfEqual.ReplaceAllString(e.raw, "${1}"+c.Text))
		}
		if c.Def != nil && c.Def.From == "" && e.line == c.Def.Line && key == expr.Key(c.Def.Written.Name) {
			return e.replace(text, e.changed(c))
		}
	}
	return text
}

func (e entry) replace(text, equation string) string {
	lines := strings.SplitAfterN(text, "\n", e.line)
	lines[e.line-1] = strings.Replace(lines[e.line-1], e.raw, equation, 1)
	return strings.Join(lines, "")
}

// changed relies on the numbers being the last in an equation, even in INTEG and WITH LOOKUP.
func (e entry) changed(c draft.Change) string {
	def := c.Def.Written
	switch {
	case c.Graph != nil && endsWithPair.MatchString(e.raw):
		var pairs []float64
		for i, x := range c.Graph.X {
			pairs = append(pairs, x, c.Graph.Y[i])
		}
		return draft.Renumber(e.raw, pairs)
	case c.Graph != nil:
		return draft.Renumber(e.raw, slices.Concat(c.Graph.X, c.Graph.Y))
	case def.Values != nil:
		return draft.Renumber(e.raw, c.Values)
	}
	at := strings.LastIndex(e.raw, def.Eq.Text)
	if at < 0 || len(c.Values) > 1 && len(def.Subscripts) > 1 { // Vensim would want a semicolon after each row
		return e.raw
	}
	return e.raw[:at] + draft.Respell(def.Eq.Text, c.Values) + e.raw[at+len(def.Eq.Text):]
}
