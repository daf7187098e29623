package vensim

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/array"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// remark matches a comment, the units and bar that an equation may still have, or an option
// of the optimizer, whose results are changes too. A name in quotes is matched to be kept.
var remark = regexp.MustCompile(`(?m)"(\\.|[^"\\\n])*"|\{[^}]*\}|[~|].*|^[ \t]*:.*`)

// ReadChanges reads a file of changes, .cin, as a scenario that is named after it.
// Of two changes to one number the later counts. Its error is a *draft.Error.
func ReadChanges(file, text string, m *plain.Model) (draft.Scenario, error) {
	s := draft.Scenario{Name: draft.BareName(file), File: file}
	lines := strings.Split(remark.ReplaceAllStringFunc(text, func(found string) string {
		if found[0] == '"' {
			return found
		}
		return strings.Repeat("\n", strings.Count(found, "\n"))
	}), "\n")
	r, places := &reader{}, map[string]int{}
	for next := 0; next < len(lines); {
		first := next + 1
		var change string
		change, next = joinLines(lines, next)
		settings, err := r.change(change, m)
		if err != nil {
			return s, &draft.Error{File: file, Line: first, Err: err}
		}
		for _, setting := range settings {
			setting.Line = first
			if i, again := places[draft.Key(setting.Name)]; again {
				s.Settings[i] = setting
			} else {
				places[draft.Key(setting.Name)], s.Settings = len(s.Settings), append(s.Settings, setting)
			}
		}
	}
	// Few changes move a lookup's x, and each would take a row of the sheet.
	s.Settings = slices.DeleteFunc(s.Settings, func(setting draft.Setting) bool {
		name, old, err := m.Setting(setting.Name)
		return err == nil && m.Place(name).X && old == setting.Value
	})
	if len(s.Settings) == 0 {
		return s, &draft.Error{File: file, Err: errors.New("it changes nothing; write a line such as contacts = 4.5")}
	}
	return s, nil
}

// joinLines gives the change that starts on a line, and the line after it.
func joinLines(lines []string, next int) (string, int) {
	var change strings.Builder
	for depth, goesOn := 0, true; goesOn && next < len(lines); next++ {
		line, continued := strings.CutSuffix(strings.TrimSpace(lines[next]), `\`)
		change.WriteString(line + " ")
		depth += strings.Count(line, "(") - strings.Count(line, ")")
		// A list may end with a semicolon, so the next line decides.
		moreNumbers := next+1 < len(lines) && startsList.MatchString(lines[next+1])
		goesOn = continued || depth > 0 || moreNumbers && line != "" && strings.ContainsAny(line[len(line)-1:], ",;=")
	}
	return change.String(), next
}

var startsList = regexp.MustCompile(`^\s*[-+]?[\d.][^<]*$`)

// change reads one, which may also be in the optimizer's form: 0 <= name = 0.5 <= 1.
func (r *reader) change(text string, m *plain.Model) ([]draft.Setting, error) {
	c := r.cursor(text)
	if len(c.tokens) == 0 {
		return nil, c.err
	}
	if i := slices.IndexFunc(c.tokens, func(t expr.Token) bool { return isSign(t, "<=") || isSign(t, "=") }); i > 0 && c.tokens[i].Text == "<=" {
		c.tokens = c.tokens[i+1:]
	}
	def := &draft.Def{Name: c.name(), Kind: system.Auxiliary}
	place := slices.Index(controls[:], expr.Key(def.Name))
	if place >= 0 && controls[place] == "SAVEPER" { // all the runs save the same times
		return nil, nil
	}
	if c.accept("[") {
		def.Subscripts = c.names("]")
	}
	if isSign(c.peek(), "(") {
		def.Kind, def.Graph = system.Table, c.lookup()
	} else {
		c.expect("=")
		def.Values = c.numbers()
		hasBound := c.accept("<=") && !slices.ContainsFunc(c.tokens, func(t expr.Token) bool { return isSign(t, "=") })
		if !hasBound {
			c.expectEnd()
		}
	}
	if c.err != nil {
		return nil, c.err
	}
	switch {
	case place < 0 || controls[place] == "TIME_STEP" || def.Graph != nil:
	case def.Values[0] == *m.Clock.Times()[place]:
		return nil, nil
	default:
		return nil, message.Errorf("%s is %s, and all the runs need the same times; take it out, or choose them with %s and %s",
			def.Name, expr.Format(def.Values[0]), message.Start, message.Stop)
	}
	return settingsOf(def, m)
}

// settingsOf gives one for each number of a change.
func settingsOf(def *draft.Def, m *plain.Model) (settings []draft.Setting, err error) {
	if len(def.Values) == 1 {
		def.Eq.Tree, def.Values = expr.Num(def.Values[0]), nil
	}
	elements, err := array.Unroll(&draft.Draft{Dialect: draft.Vensim, Dimensions: m.Draft.Dimensions, Defs: []*draft.Def{def}})
	if placed, ok := errors.AsType[*draft.Error](err); ok {
		return nil, placed.Err
	} else if err != nil {
		return nil, err
	}
	for _, element := range elements.Defs {
		if value, isNumber := expr.Literal(element.Eq.Tree); isNumber {
			settings = append(settings, draft.Setting{Name: element.Name, Value: value})
			continue
		}
		points, err := pointsOf(element, m)
		if err != nil {
			return nil, err
		}
		settings = append(settings, points...)
	}
	return settings, nil
}

// pointsOf gives a lookup's points. One that has fewer than the model's repeats its last.
func pointsOf(def *draft.Def, m *plain.Model) (settings []draft.Setting, err error) {
	v := m.Named(def.Name)
	if v == nil || def.Graph == nil || m.Details[v.Slot].Def.Graph == nil {
		return nil, fmt.Errorf("the model %s has no lookup %s", m.Name, def.Name)
	}
	old, g := m.Details[m.Details[v.Slot].Input].Graph, def.Graph
	if err := g.Check(); err != nil {
		return nil, fmt.Errorf("%s: %w", def.Name, err)
	} else if len(g.X) > len(old.X) {
		return nil, fmt.Errorf("%s has %d points, and only %d in the model; add points there first", def.Name, len(g.X), len(old.X))
	}
	for i := range old.X {
		from := min(i, len(g.X)-1)
		settings = append(settings, draft.Setting{Name: fmt.Sprintf("%s.x[%d]", v.Name, i), Value: g.X[from]})
		settings = append(settings, draft.Setting{Name: fmt.Sprintf("%s[%d]", v.Name, i), Value: g.Y[from]})
	}
	return settings, nil
}
