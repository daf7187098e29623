package toml

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// A list of numbers with its comments, or a number.
var numbers = regexp.MustCompile(`^(\[(#.*|[^\]])*\]|[\w.+-]+)`)

// The keys that may hold a variable's numbers, if it has more than its name.
var mainKeys = []string{"value", "values", "initial", "equation"}

// Rewrite gives a plain model's text with a change made. The caller checks the result.
func Rewrite(text string, c draft.Change) string {
	switch {
	case c.Setting == "method":
		return Set(text, "time", c.Setting, strconv.Quote(c.Text))
	case c.Def == nil:
		return Set(text, "time", c.Setting, c.Text)
	case c.Def.From != "":
		return text
	case c.Graph != nil:
		text = editVariable(text, c.Def.Name, []string{"x"}, func(old string) string { return draft.Renumber(old, c.Graph.X) })
		return editVariable(text, c.Def.Name, []string{"y"}, func(old string) string { return draft.Renumber(old, c.Graph.Y) })
	}
	return SetNumbers(text, c.Def.Name, c.Values)
}

// SetNumbers replaces a constant's value, a table's entries or a stock's initial value.
func SetNumbers(text, name string, values []float64) string {
	return editVariable(text, name, mainKeys, func(old string) string { return draft.Respell(old, values) })
}

// SetEquation replaces a variable's equation, or a stock's initial one.
func SetEquation(text, name, equation string) string {
	return editVariable(text, name, mainKeys, func(string) string { return strconv.Quote(equation) })
}

// AddScenario gives a plain model's text with one more, at its end. The caller checks the result.
func AddScenario(text, name string, settings map[string]float64) string {
	text = strings.TrimRight(text, "\n") + "\n\n[" + toml.Key{"scenarios", name}.String() + "]\n"
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		text += fmt.Sprintf("%s = %s\n", toml.Key{key}, expr.Format(settings[key]))
	}
	return text
}

// editVariable edits the value of whichever of some keys a variable or its graph has.
func editVariable(text, name string, keys []string, edit func(old string) string) string {
	root, err := openSource("", text)
	if err != nil {
		return text
	}
	for _, key := range root.src.meta.Keys() {
		isWanted := len(key) == 2 || slices.Contains(keys, key[len(key)-1])
		isVariable := len(key) > 1 && !slices.Contains([]string{"time", "board", "start", "charts", "scenarios", "sentences", "checks"}, key[0])
		if isVariable && isWanted && key[1] == name && root.src.meta.Type(key...) != "Hash" {
			return root.src.replace(key, edit)
		}
	}
	return text
}

func (s *source) replace(key toml.Key, edit func(old string) string) string {
	at := s.places[key.String()].value
	old := cmp.Or(numbers.FindString(s.text[at:]), tomlToken.FindString(s.text[at:]))
	return s.text[:at] + edit(old) + s.text[at+len(old):]
}

// Set gives a key of a top table a value, which is spelled as TOML. It adds what is missing.
func Set(text, table, key, value string) string {
	root, err := openSource("", text)
	if err != nil {
		return text
	}
	s, line := root.src, key+" = "+value
	if s.meta.IsDefined(table, key) {
		return s.replace(toml.Key{table, key}, func(string) string { return value })
	}
	at := s.places[table].value
	switch {
	case s.meta.Type(table) != "Hash": // it is missing, or has only dotted keys
		at = s.places["format"].value
		line = table + "." + line
	case s.text[at] == '{':
		return s.text[:at+1] + " " + line + "," + s.text[at+1:]
	}
	return s.text[:at] + strings.Replace(s.text[at:], "\n", "\n"+line+"\n", 1)
}
