package request

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/rule"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/modelfile/vensim"
	"github.com/lifesheet/lifesheet/internal/system"
)

// The textbook's constants, in the order of rule.FromConstants.
var textbook = [3]string{"BIRTH#", "NEIGHBOR_MIN", "NEIGHBOR_MAX"}

func (b *builder) chooseModel() error {
	m, isBuiltin, err := b.loadModel()
	if err != nil {
		return err
	}
	type place struct{ variable, entry int }
	set := map[place]string{}
	for _, name := range slices.Sorted(maps.Keys(b.Constants)) {
		v, entry, err := m.Input(name)
		if err != nil {
			return err
		}
		if other, twice := set[place{v.Slot, entry}]; twice {
			return fmt.Errorf("%s and %s are the same constant; set it once", other, name)
		}
		set[place{v.Slot, entry}] = name
		if m, err = m.With(name, b.Constants[name]); err != nil {
			return err
		}
	}
	b.setup.Model, b.builtinModel = m, isBuiltin
	if isBuiltin {
		b.setup.Rule = RuleOf(m)
	}
	// Someone who gives a rule or a constant means to replace the pattern's rule.
	// Someone who gives a model may not know that it does so too.
	p, runs := b.pattern, b.setup.Rule
	bothHaveRules := p != nil && p.Rule != nil && runs != nil
	if bothHaveRules && *runs != *p.Rule && b.Model != "" && b.Rule == "" {
		b.note("%s runs the rule %s, not the pattern's own %s", message.Model, runs, p.Rule)
	}
	if b.patternOf != "" && b.patternOf != m.Name && !bothHaveRules {
		b.note("%s gives only its start to %s; to run its own model, give it as %s", b.patternName(), m.Name, message.Model)
	}
	return nil
}

// loadModel also reports whether the model is a built-in one.
func (b *builder) loadModel() (m *automaton.Model, isBuiltin bool, err error) {
	name := strings.ToLower(b.Model)
	takesRule := name == "" || name == builtin.Life || name == builtin.LifeLike || name == builtin.Generations
	p := b.pattern
	patternChoosesRule := name == "" && p != nil && b.textbookConstants() < len(textbook)
	switch {
	case b.Rule != "" && !takesRule:
		return nil, false, message.Errorf("%s and %s both choose the model; use only one", message.Rule, message.Model)
	case b.Rule != "" && b.textbookConstants() > 0:
		return nil, false, message.Errorf("%s cannot be mixed with %s, %s or %s; put the counts in the rule",
			message.Rule, message.Birth, message.NeighborMin, message.NeighborMax)
	case b.Rule != "":
		r, err := rule.Parse(b.Rule)
		if err != nil {
			return nil, false, message.Errorf("%s: %w", message.Rule, err)
		}
		m, err = toml.ParseBoard(r.String(), builtin.ForRule(r))
		return m, true, err
	case patternChoosesRule && p.RuleErr != nil:
		if message.Names(p.RuleErr, message.Rule) { // it says what to do already
			return nil, false, p.RuleErr
		}
		return nil, false, message.Errorf("%w; to run its cells under another rule, give %s", p.RuleErr, message.Rule)
	case patternChoosesRule && p.Rule != nil:
		m, err = b.patternModel(*p.Rule)
		return m, true, err
	case name == "":
		name = builtin.Life
	}
	file, err := b.openModel(cmp.Or(b.Model, name))
	if err != nil {
		return nil, false, err
	}
	b.noteEncoding(file)
	read, err := modelfile.Read(file.Name, file.Text, nil)
	if read.Plain != nil {
		return nil, false, fmt.Errorf("%s is a plain model, and this needs one with a board", file.Name)
	}
	_, isBuiltin = builtin.Text(name)
	return read.Board, isBuiltin, err
}

// openModel gives the text of a built-in model, of a file, or for "-" of the Input.
func (r Request) openModel(name string) (*input.File, error) {
	if text, ok := builtin.Text(name); ok {
		return &input.File{Name: strings.ToLower(name), Text: text}, nil
	}
	if once, ok := r.Files.(readOnce); ok && once.model.Name == name {
		return once.model, nil
	}
	options := input.Options{Bytes: limit.ImportBytes, Encoding: r.Encoding}
	if strings.EqualFold(filepath.Ext(name), ".xlsx") {
		options.Bytes = limit.InputBytes
	}
	file, err := options.OpenOrRead(r.Files, name, r.Input)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is neither a file nor a built-in model%s", name, message.Choices(name, append(builtin.Names(), builtin.PlainNames()...)))
	case err != nil:
		return nil, cmp.Or(vensim.RefuseBinary(name), err)
	}
	return file, nil
}

// textbookConstants counts those of the three that the request sets.
func (b *builder) textbookConstants() int {
	count := 0
	for name := range b.Constants {
		key := expr.Key(strings.ReplaceAll(name, "-", "_"))
		if slices.ContainsFunc(textbook[:], func(c string) bool { return expr.Key(c) == key }) {
			count++
		}
	}
	return count
}

func (b *builder) patternModel(r rule.Rule) (*automaton.Model, error) {
	if _, _, _, ok := r.Constants(); !ok && b.textbookConstants() > 0 {
		return nil, message.Errorf("%s has the rule %s, which the three constants cannot express; set all three, or give %s", b.patternName(), r, message.Rule)
	}
	if r != rule.Life && b.textbookConstants() == 0 {
		b.note("running the pattern's own rule, %s", r)
	}
	return ModelFor(r)
}

// ModelFor gives the textbook's model if its constants can express a rule,
// and otherwise the model that holds the rule in tables.
func ModelFor(r rule.Rule) (*automaton.Model, error) {
	birth, least, most, ok := r.Constants()
	if !ok {
		return toml.ParseBoard(r.String(), builtin.ForRule(r))
	}
	text, _ := builtin.Text(builtin.Life)
	m, err := toml.ParseBoard(builtin.Life, text)
	for i, value := range []int{birth, least, most} {
		if err == nil {
			m, err = m.With(textbook[i], float64(value))
		}
	}
	return m, err
}

// RuleOf gives the rule in the constants or tables of a built-in model, or
// nil for a model that has none.
func RuleOf(m *automaton.Model) *rule.Rule {
	values := func(name string) []float64 {
		if v := m.Find(name, system.Constant, system.Table); v != nil {
			return v.Values
		}
		return nil
	}
	if c := slices.Concat(values(textbook[0]), values(textbook[1]), values(textbook[2])); m.Name == builtin.Life && len(c) == 3 {
		return new(rule.FromConstants(int(c[0]), int(c[1]), int(c[2])))
	}
	birth, survival := values("BIRTH"), values("SURVIVAL")
	hasRuleTables := m.Name == builtin.LifeLike || m.Name == builtin.Generations
	if !hasRuleTables || len(birth) != len(survival) || len(birth) > 9 {
		return nil
	}
	r := rule.Rule{States: 2, VonNeumann: len(m.Neighborhood) == len(grid.VonNeumann)}
	if states := values("STATES"); len(states) > 0 {
		r.States = int(states[0])
	}
	for n := range birth {
		r.Birth[n], r.Survival[n] = birth[n] != 0, survival[n] != 0
	}
	return &r
}
