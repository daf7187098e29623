package interactive

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/message"
)

var modelEndings = []string{".toml", ".xmile", ".xml", ".stmx", ".itmx", ".mdl"}

// Opened has the choices once the user's file is the model, or the start.
type Opened struct {
	Choices Choices  `json:"choices"`
	Notes   []string `json:"notes"`
}

// Open reads the user's one file.
func (s *Session) Open(ctx context.Context, old Choices) (Opened, error) {
	if len(s.store.paths) != 1 {
		return Opened{}, errors.New("open one model or pattern at a time")
	}
	name := s.store.paths[0]
	if path.Ext(name) == "" { // or a built-in model or pattern of that name would be taken
		s.store.brought[name+".txt"] = s.store.brought[name]
		name += ".txt"
	}
	_, err := s.build(ctx, Choices{Model: name})
	switch namedAsModel := slices.Contains(modelEndings, strings.ToLower(path.Ext(name))); {
	case err == nil, namedAsModel && lineOf(err) > 0: // the user can mend the text
		file, err := input.Open(s.store, name)
		if err != nil {
			return Opened{}, err
		}
		opened := Opened{Choices{Model: name, Text: &file.Text}, []string{}}
		if !file.Note.IsZero() {
			opened.Notes = append(opened.Notes, file.Note.String())
		}
		return opened, nil
	case namedAsModel:
		return Opened{}, err
	}
	c, err := s.openPattern(ctx, name, old)
	return Opened{c, []string{}}, err
}

// patternOptions are those with which a user may get a refused pattern to run.
var patternOptions = []message.Option{message.Rule, message.Rows, message.Cols, message.Edges, message.Live, message.Dead}

// openPattern also takes a pattern that is refused with advice, so that the advice can be followed.
func (s *Session) openPattern(ctx context.Context, name string, old Choices) (c Choices, err error) {
	if _, isBoard := s.shown.(*boardModel); isBoard {
		c = Choices{Model: old.Model, Text: old.Text, Set: old.Set, Rule: old.Rule, Seed: old.Seed, Generations: old.Generations}
	}
	c.Pattern = name
	if _, err = s.build(ctx, c); err != nil {
		if s.isPlainWorkbook(name) {
			return old, fmt.Errorf("%s is a workbook, which gives only a board's start; open the model's own file, or check the workbook in Compare", name)
		}
		if !namesAny(err, patternOptions) {
			return old, err
		}
	}
	c.PatternFile, err = fs.ReadFile(s.store, name)
	return c, err
}

func (s *Session) isPlainWorkbook(name string) bool {
	file, err := input.Open(s.store, name)
	if err != nil {
		return false
	}
	book, _ := runfile.ReadPlainWorkbook(file)
	return book != nil
}

func namesAny(err error, options []message.Option) bool {
	return slices.ContainsFunc(options, func(o message.Option) bool { return message.Names(err, o) })
}
