package automaton

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
)

var entryShape = regexp.MustCompile(`^(.*)\[\s*(\d{1,6})\s*\]$`)

// Input finds a constant by its name, or a table's entry as in BIRTH[3].
func (m *Model) Input(name string) (v *system.Var, entry int, err error) {
	match := entryShape.FindStringSubmatch(strings.TrimSpace(name))
	if match != nil {
		name = match[1]
		entry, _ = strconv.Atoi(match[2])
	}
	v = m.Find(strings.ReplaceAll(name, "-", "_"), system.Constant, system.Table)
	switch {
	case v == nil && expr.Key(name) == "WRAP":
		return nil, 0, message.Errorf("WRAP is not a constant of the model; use %s or %s", message.Edges.Is("wrap"), message.Edges.Is("dead"))
	case v == nil && expr.Key(name) == "SEED":
		return nil, 0, message.Errorf("SEED is not a constant of the model; use %s", message.Seed)
	case v == nil:
		return nil, 0, fmt.Errorf("the model %s has no constant %q%s", m.Name, name, message.Choices(name, m.Names(system.Constant, system.Table)))
	case v.Kind == system.Constant && match != nil:
		return nil, 0, fmt.Errorf("%s is one number, not a table", v.Name)
	case v.Kind == system.Table && (match == nil || entry >= len(v.Values)):
		return nil, 0, fmt.Errorf("%s is a table; name one entry, from %[1]s[0] to %[1]s[%d]", v.Name, len(v.Values)-1)
	}
	return v, entry, nil
}

// With gives the model with one Input changed.
func (m *Model) With(name string, value float64) (*Model, error) {
	v, entry, err := m.Input(name)
	if err != nil {
		return nil, err
	}
	changed := *v
	changed.Values = slices.Clone(v.Values)
	changed.Values[entry] = value
	return m.replace(&changed), v.Check(value)
}

func (m *Model) replace(v *system.Var) *Model {
	out := *m
	out.Vars = slices.Clone(m.Vars)
	out.Vars[v.Slot] = v
	return &out
}

// WithRandomStart gives the model in which each cell of the start stock
// begins in state 1 with this chance. The chance becomes a constant, and a
// new draw decides, which leaves the model's own draws as they were.
func (m *Model) WithRandomStart(chance float64) *Model {
	stock := *m.Vars[m.StartStock]
	out := m.replace(&stock)
	share := out.Add(&system.Var{
		Kind: system.Constant, Name: out.UnusedID("START_DENSITY"), Values: []float64{chance}, Max: 1, Implied: true,
		About: "the chance that a cell is set at the start",
	})
	draw := out.Add(&system.Var{Kind: system.Draw, Name: out.UnusedID("scatter")})
	if m.Streams > 0 {
		draw.Stream = -1 // the round before the model's own first one
	}
	empty, _ := stock.StateValue(0)
	set, _ := stock.StateValue(1)
	stock.Eq = expr.Apply(expr.If, expr.Apply(expr.Lt, draw.Ref(), share.Ref()), expr.Num(set), expr.Num(empty))
	out.StartCells = nil
	return out
}

// Seed is a cell and the value that it starts with.
type Seed struct {
	grid.Cell
	Value float64
}

// Seeds reads a list of a stock's cells, such as "A2, B3=2". A cell without
// a value is in state 1.
func Seeds(v *system.Var, list string) ([]Seed, error) {
	seeds := []Seed{}
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(",; \t\r\n", r) }) {
		name, text, hasValue := strings.Cut(item, "=")
		cell, err := grid.ParseCell(name)
		if err != nil {
			return nil, err
		}
		value, _ := v.StateValue(1)
		if hasValue {
			if value, err = strconv.ParseFloat(text, 64); err != nil || !v.Allows(value) {
				return nil, fmt.Errorf("%s: %s must be %s", item, v.Name, v.Allowed())
			}
		}
		seeds = append(seeds, Seed{cell, value})
	}
	return seeds, nil
}

// SpellCells is the reverse of Seeds for the start stock, less the empty cells. It gives nil only for nil.
func (m *Model) SpellCells(seeds []Seed) []string {
	if seeds == nil {
		return nil
	}
	empty, _ := m.Vars[m.StartStock].StateValue(0)
	set, _ := m.Vars[m.StartStock].StateValue(1)
	cells := []string{}
	for _, seed := range seeds {
		if seed.Value == set {
			cells = append(cells, seed.String())
		} else if seed.Value != empty {
			cells = append(cells, seed.String()+"="+expr.Format(seed.Value))
		}
	}
	return cells
}

// StartsWith reports whether the file lists just these cells, in any order.
func (m *Model) StartsWith(cells []string) bool {
	own := m.SpellCells(m.StartCells)
	slices.Sort(own)
	return own != nil && slices.Equal(own, slices.Sorted(slices.Values(cells)))
}
