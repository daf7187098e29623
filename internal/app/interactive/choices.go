package interactive

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/app"
	"github.com/lifesheet/lifesheet/internal/board/pattern"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/model"
)

// Choices are those of model.Options, with the files that they name. A field
// that is left out is a choice not made.
type Choices struct {
	Model string `json:"model,omitempty"`
	// Text is that of the file that Model names, unless that is a built-in model.
	Text *string            `json:"text,omitempty"`
	Set  map[string]float64 `json:"set,omitempty"`
	Seed *int               `json:"seed,omitempty"`

	Rule        string   `json:"rule,omitempty"`
	Rows        int      `json:"rows,omitempty"`
	Cols        int      `json:"cols,omitempty"`
	Edges       string   `json:"edges,omitempty"`
	Generations *int     `json:"generations,omitempty"`
	Cells       *string  `json:"cells,omitempty"`
	Random      *float64 `json:"random,omitempty"`
	Pattern     string   `json:"pattern,omitempty"`
	// PatternFile is the file that Pattern names, unless that is a built-in pattern.
	PatternFile []byte `json:"patternFile,omitempty"`
	// Live and Dead are the symbols of that file, if it is a typed grid.
	Live string `json:"live,omitempty"`
	Dead string `json:"dead,omitempty"`

	Start     *float64 `json:"start,omitempty"`
	Stop      *float64 `json:"stop,omitempty"`
	DT        *float64 `json:"dt,omitempty"`
	Method    string   `json:"method,omitempty"`
	Scenarios []string `json:"scenarios,omitempty"`
	// Kept are more scenarios. They start from the model's own values, and not from Set, DT and Seed, and so stay as they were.
	Kept []string `json:"kept,omitempty"`

	Named *bool `json:"named,omitempty"`

	// Files are those that the model reads, and the tables that Data names.
	Files map[string][]byte `json:"files,omitempty"`
	Data  []string          `json:"data,omitempty"`
	// Saved is the JSON of what a workbook has kept of such files.
	Saved string `json:"saved,omitempty"`
}

// options also puts the files of the choices where the job will find them.
func (s *Session) options(ctx context.Context, c Choices) (o model.Options, err error) {
	o = model.Options{
		Model: c.Model, Constants: c.Set,
		Rule: c.Rule, Rows: c.Rows, Cols: c.Cols, Edges: c.Edges, Random: c.Random, Pattern: c.Pattern, Live: c.Live, Dead: c.Dead,
		Start: c.Start, Stop: c.Stop, DT: c.DT, Method: c.Method, Scenarios: slices.Concat(c.Scenarios, s.pinned(ctx, c)),
		Named: c.Named, Data: c.Data, Root: ".",
	}
	if err := s.store.readSaved(c.Saved); err != nil {
		return o, err
	}
	for name, data := range c.Files {
		s.store.Put(name, data)
	}
	if c.Seed != nil {
		o.Seed, o.SeedChosen = *c.Seed, true
	}
	if c.Text != nil {
		s.store.Put(c.Model, []byte(*c.Text))
	}
	if c.PatternFile != nil {
		s.store.Put(c.Pattern, c.PatternFile)
	}
	if c.Cells != nil {
		o.Cells = []string{*c.Cells}
	}
	if c.Generations != nil {
		o.Generations, err = app.Generations(*c.Generations)
	}
	return o, err
}

// savedChoices are those that give a workbook's run.
func savedChoices(saved *request.Saved) Choices {
	r := saved.Choices
	c := Choices{
		Model: r.Model, Set: r.Constants, Rule: r.Rule, Rows: r.Rows, Cols: r.Cols, Edges: r.Edges, Random: r.Random,
		Start: r.Start, Stop: r.Stop, DT: r.DT, Method: r.Method, Scenarios: r.Scenarios, Named: r.Named,
	}
	if saved.Text != "" {
		c.Text = &saved.Text
	}
	if !saved.Outside.IsEmpty() {
		text, _ := json.Marshal(saved.Outside) // every number in it is finite
		c.Saved = string(text)
	}
	if r.SeedChosen {
		c.Seed = &r.Seed
	}
	if r.Cells != nil {
		c.Cells = new(strings.Join(r.Cells, ","))
	}
	if r.Generations != 0 {
		c.Generations = new(max(r.Generations, 0))
	}
	return c
}

func (s *Session) build(ctx context.Context, c Choices) (*model.Model, error) {
	o, err := s.options(ctx, c)
	if err != nil {
		return nil, err
	}
	return s.app.Model(ctx, o)
}

// apartFromFiles renames the files of the choices that a file of the job has the name of, and would hide.
func (s *Session) apartFromFiles(c Choices) Choices {
	hides := func(name string) bool { return name == c.Model || c.Files[name] != nil }
	if slices.ContainsFunc(s.store.paths, hides) {
		files, data := c.Files, c.Data
		c.Files, c.Data = map[string][]byte{}, nil
		for name, content := range files {
			c.Files[outputs+name] = content
		}
		for _, name := range data {
			c.Data = append(c.Data, outputs+name)
		}
		if c.Text != nil {
			c.Model = outputs + c.Model
		}
	}
	if c.PatternFile != nil && slices.Contains(s.store.paths, c.Pattern) {
		c.Pattern = outputs + c.Pattern
	}
	return c
}

// peek is build for a model that is not shown, and so needs no notes.
func (s *Session) peek(ctx context.Context, c Choices) (library.Contents, error) {
	notes := s.notes
	m, err := s.build(ctx, c)
	s.notes = notes
	return library.Open(m), err
}

// Catalog is what there is to choose from.
type Catalog struct {
	BoardModels []Entry  `json:"boardModels"`
	PlainModels []Entry  `json:"plainModels"`
	Patterns    []Entry  `json:"patterns"`
	Tasks       []string `json:"tasks"`
}

// Entry is a value of a choice, and what people know it by.
type Entry struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

// Catalog lists the built-in models and patterns.
func (s *Session) Catalog(ctx context.Context, _ None) (Catalog, error) {
	c := Catalog{Tasks: app.Tasks()}
	for _, name := range model.Builtins() {
		m, err := model.New(ctx, model.Options{Model: name})
		if err != nil {
			return c, err
		}
		if _, isPlain := m.Clock(); isPlain {
			c.PlainModels = append(c.PlainModels, Entry{name, m.Title()})
		} else {
			c.BoardModels = append(c.BoardModels, Entry{name, m.Title()})
		}
	}
	for _, known := range pattern.Builtins() {
		c.Patterns = append(c.Patterns, Entry{known.Name, known.Name})
	}
	return c, nil
}
