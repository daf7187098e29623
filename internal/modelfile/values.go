package modelfile

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/modelfile/vensim"
	"github.com/lifesheet/lifesheet/internal/modelfile/xmile"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// PlainText gives a model's text with its present numbers and clock, and names those
// that the text has no place for. Each change is read back before it is kept.
func PlainText(want *plain.Model) (text string, leftOut []string, err error) {
	have, err := plain.Build(want.Draft)
	if err != nil {
		return "", nil, err
	}
	todo := differences(have, want)
	// A second pass places what had to wait, such as a start that lay past the old stop.
	names := slices.Sorted(maps.Keys(todo))
	for _, name := range slices.Concat(names, names) {
		change, differs := todo[name]
		if !differs {
			continue
		}
		next, err := rewritten(have, want, change)
		if err != nil {
			continue
		}
		left := differences(next, want)
		if _, failed := left[name]; !failed && !hasNew(left, todo) {
			have, todo = next, left
		}
	}
	leftOut = slices.Sorted(maps.Keys(todo))
	if want.Seed != system.None && want.Vars[want.Seed].Values[0] != float64(have.Draft.Seed) {
		leftOut = append(leftOut, "the seed")
	}
	return have.Source, leftOut, nil
}

// AddScenarios writes those into a model's text that it does not have, and names those that it has no place for.
func AddScenarios(m *plain.Model, text string, scenarios []plain.Scenario) (_ string, leftOut []string) {
	for _, own := range m.Draft.Scenarios {
		if !slices.ContainsFunc(scenarios, func(s plain.Scenario) bool { return s.Name == message.OneLine(own.Name) }) {
			leftOut = append(leftOut, "the removal of "+own.Name)
		}
	}
	for _, s := range scenarios {
		if m.States(s) {
			continue
		}
		longer := toml.AddScenario(text, s.Name, s.Settings)
		if _, err := toml.Parse("", longer, m.Draft.Outside); err == nil {
			text = longer
		} else {
			leftOut = append(leftOut, "the scenario "+s.Name)
		}
	}
	return text, leftOut
}

// hasNew reports whether a change has spoiled another variable, as one in a module that is used twice does.
func hasNew(after, before map[string]draft.Change) bool {
	for name, change := range after {
		if change.Def != nil && before[name].Def == nil {
			return true
		}
	}
	return false
}

// differences are by what a note calls them.
func differences(have, want *plain.Model) map[string]draft.Change {
	changes := map[string]draft.Change{}
	for setting, text := range settings(want.Clock) {
		if settings(have.Clock)[setting] != text {
			changes["the clock's "+setting] = draft.Change{Setting: setting, Text: text}
		}
	}
	for _, def := range have.Scalars.Defs {
		name := def.Name
		slot := want.Details[want.Named(name).Slot].Input
		if slot == system.None {
			continue
		}
		old, _ := expr.Literal(def.Eq.Tree)
		switch g, values := want.Details[slot].Graph, want.Vars[slot].Values; {
		case g == nil && values[0] != old:
			changes[name] = draft.Change{Def: def, Text: expr.Format(values[0])}
		case g != nil && (!slices.Equal(g.X, def.Graph.X) || !slices.Equal(g.Y, def.Graph.Y)):
			changes[name] = draft.Change{Def: def, Graph: g}
		}
	}
	return changes
}

func settings(c draft.Clock) map[string]string {
	return map[string]string{
		"start": expr.Format(c.Start), "stop": expr.Format(c.Stop), "dt": expr.Format(c.DT),
		"every": expr.Format(max(c.Every, c.DT)), "method": string(c.Method),
	}
}

func rewritten(have, want *plain.Model, c draft.Change) (*plain.Model, error) {
	if c.Def != nil && c.Graph == nil {
		for _, def := range have.Scalars.Defs {
			if slot := want.Details[want.Named(def.Name).Slot].Input; def.Written == c.Def.Written && slot != system.None {
				c.Values = append(c.Values, want.Vars[slot].Values...)
			}
		}
		if c.Def.Written.Values == nil && slices.Min(c.Values) == slices.Max(c.Values) {
			c.Values = c.Values[:1]
		}
	}
	text, outside := have.Source, have.Draft.Outside
	switch {
	case xmile.Is(text):
		text = xmile.Rewrite(text, outside, c)
	case vensim.Is(text):
		text = vensim.Rewrite(text, c)
	default:
		text = toml.Rewrite(text, c)
	}
	d, err := ReadPlain(have.Draft.File, text, outside, false)
	if err != nil {
		return nil, err
	}
	return plain.Build(d)
}

// BoardText is PlainText for a board model, with its size, edges and starting cells.
func BoardText(want *sim.Setup) (text string, leftOut []string, err error) {
	m := want.Model
	text = m.Source
	var have *automaton.Model
	// The first pass makes the changes, and the second reads them back.
	for range 2 {
		if have, err = toml.ParseBoard(m.Name, text); err != nil {
			return "", nil, err
		}
		text, leftOut = changeBoard(have, want)
	}
	if len(m.Vars) > len(have.Vars) { // WithRandomStart has added some
		leftOut = append(leftOut, "the random start")
	}
	if want.Seed != 0 && len(m.Of(system.Draw)) > 0 {
		leftOut = append(leftOut, "the seed")
	}
	return have.Source, leftOut, nil
}

func changeBoard(have *automaton.Model, want *sim.Setup) (text string, changed []string) {
	text = have.Source
	for _, v := range have.Of(system.Constant, system.Table) {
		if values := want.Model.Vars[v.Slot].Values; !slices.Equal(v.Values, values) {
			text = toml.SetNumbers(text, v.Name, values)
			changed = append(changed, v.Name)
		}
	}
	set := func(differs bool, table, key, value string) {
		if differs {
			text = toml.Set(text, table, key, value)
			changed = append(changed, "the "+key)
		}
	}
	set(have.Size.Rows != want.Size.Rows, "board", "rows", strconv.Itoa(want.Size.Rows))
	set(have.Size.Cols != want.Size.Cols, "board", "columns", strconv.Itoa(want.Size.Cols))
	set(have.Edges != want.Edges, "board", "edges", strconv.Quote(string(want.Edges)))
	cells := want.StartCells()
	// A random start has no cells, but the file's own may lie off a smaller board.
	isOff := slices.ContainsFunc(have.StartCells, func(s automaton.Seed) bool { return !want.Size.Contains(s.Cell) })
	set(isOff || cells != nil && !have.StartsWith(cells), "start", "cells", strconv.Quote(strings.Join(cells, " ")))
	return text, changed
}
