package interactive

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/pattern"
	"github.com/lifesheet/lifesheet/internal/classroom/grade"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/request"
)

// Opened has the choices once the user's file is the model, or the start.
type Opened struct {
	Choices Choices  `json:"choices"`
	Notes   []string `json:"notes"`
	// IsModel says that the file has replaced the model, and holds all of the choices.
	IsModel bool `json:"isModel"`
}

// Open reads the user's files: a model or a pattern, and any that a plain model takes.
func (s *Session) Open(ctx context.Context, old Choices) (Opened, error) {
	switch paths := s.store.paths; {
	case len(paths) != 1:
		return s.openSeveral(ctx, old)
	case s.addsTo(ctx, old, paths[0]):
		return s.addFiles(ctx, old, paths)
	default:
		return s.openOne(ctx, paths[0], old)
	}
}

func (s *Session) openOne(ctx context.Context, name string, old Choices) (Opened, error) {
	if request.IsChangesFile(name) {
		return s.openChanges(ctx, name, old)
	}
	if path.Ext(name) == "" { // or a built-in model or pattern of that name would be taken
		s.store.brought[name+".txt"] = s.store.brought[name]
		name += ".txt"
	}
	file, err := input.Open(s.store, name)
	if err == nil && file.IsWorkbook() {
		return s.openWorkbook(ctx, file, old)
	}
	asModel := Choices{Model: name}
	if err == nil {
		asModel.Text = &file.Text
	}
	if name == old.Model { // it has been edited elsewhere
		asModel.Files, asModel.Data = old.Files, old.Data
	}
	_, err = s.buildOrReuse(ctx, asModel) // so that Load need not build it again
	switch namedAsModel := modelfile.HasEnding(name); {
	case err == nil, namedAsModel && (lineOf(err) > 0 || asModel.Files != nil): // the user can mend the text
		opened := Opened{Choices: asModel, IsModel: true}
		if !file.Note.IsZero() {
			opened.Notes = append(opened.Notes, file.Note.In(s.host.Terms))
		}
		return opened, nil
	case namedAsModel:
		return Opened{}, err
	}
	return s.openPattern(ctx, name, old)
}

// openWorkbook takes one that holds no model as a pattern.
func (s *Session) openWorkbook(ctx context.Context, file *input.File, old Choices) (Opened, error) {
	saved, err := request.ReadWorkbook(file)
	switch hasNone := errors.Is(err, request.ErrNoModel); {
	case hasNone && grade.IsWorksheet(s.store, file.Name):
		return Opened{}, fmt.Errorf("%s is a student's worksheet or its key; drop it in the Lab to mark it", file.Name)
	case hasNone:
		return s.openPattern(ctx, file.Name, old)
	case err != nil:
		return Opened{}, err
	}
	opened := Opened{Choices: savedChoices(saved), IsModel: true}
	for _, note := range saved.Notes {
		opened.Notes = append(opened.Notes, note.In(s.host.Terms))
	}
	return opened, nil
}

// patternOptions are those with which a user may get a refused pattern to run.
var patternOptions = []message.Option{message.Rule, message.Rows, message.Cols, message.Edges, message.Live, message.Dead}

// openPattern replaces only the start of a board. It also takes a pattern that is refused with
// advice, so that the advice can be followed.
func (s *Session) openPattern(ctx context.Context, name string, old Choices) (Opened, error) {
	var c Choices
	if own, err := s.ownValues(ctx, old); err == nil && own.DT == nil {
		c = old.withoutStart()
	}
	if !s.hasOwnRule(ctx, old) {
		c.Model, c.Rule, c.Set = "", "", nil
	} else if c.Model == "" && c.Rule == "" && c.Set != nil {
		c.Model = builtin.Life
	}
	c.Pattern = name
	_, err := s.build(ctx, c)
	if err != nil && !namesAny(err, patternOptions) {
		return Opened{}, err
	}
	if c.PatternFile, err = fs.ReadFile(s.store, name); err != nil {
		return Opened{}, err
	}
	if c.Rule != "" {
		s.noteOtherRule(name, c.Rule)
	}
	return Opened{Choices: s.settleRule(ctx, c), Notes: s.notes}, nil
}

// noteOtherRule tells of a pattern that states a rule other than the one on screen, which an earlier pattern may have left there.
func (s *Session) noteOtherRule(name, runs string) {
	file, err := input.Open(s.store, name)
	if err != nil {
		return
	}
	if p, err := (pattern.Symbols{}).Read(file); err == nil && p.Rule != nil && p.Rule.String() != runs {
		note := message.New("this runs the rule %s, not the pattern's own; for that, choose %s", runs, message.Rule.Is(p.Rule.String()))
		s.notes = append(s.notes, note.In(s.host.Terms))
	}
}

// hasOwnRule reports whether the user has chosen the model or its rule, and not left it to the start.
func (s *Session) hasOwnRule(ctx context.Context, c Choices) bool {
	if c.Model != "" && c.Model != builtin.Life {
		return true
	}
	c = s.apartFromFiles(c)
	chosen := s.ruleOf(ctx, c)
	c.Model, c.Rule, c.Set = "", "", nil
	return !reflect.DeepEqual(chosen, s.ruleOf(ctx, c))
}

func namesAny(err error, options []message.Option) bool {
	return slices.ContainsFunc(options, func(o message.Option) bool { return message.Names(err, o) })
}
