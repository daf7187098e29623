package interactive

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/app"
	"github.com/lifesheet/lifesheet/internal/classroom/grade"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/layout/savedbook"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/request/library"
)

func hasEnding(name string, endings ...string) bool {
	return slices.Contains(endings, strings.ToLower(path.Ext(name)))
}

// isTable goes by the name, since a table of numbers may also pass for a pattern.
func isTable(name string) bool {
	return hasEnding(name, ".csv", ".tsv", ".tab", ".dat", ".xlsx", ".xlsm", ".xls", ".ods", ".vdf", ".vdfx")
}

// isModelFile goes by the name too, but looks into a workbook.
func (s *Session) isModelFile(name string) bool {
	if !hasEnding(name, ".xlsx") {
		return modelfile.HasEnding(name)
	}
	file, err := input.Open(s.store, name)
	if err != nil || !file.IsWorkbook() {
		return false
	}
	book, err := file.Workbook()
	return err == nil && savedbook.Holds(book)
}

// lacksFiles reports whether a model is refused for want of a file that the user can add.
func lacksFiles(err error) bool {
	return errors.Is(err, draft.ErrMissing) || errors.Is(err, draft.ErrNoData)
}

// addsTo reports whether one file is for the plain model of some choices, and does not replace it.
func (s *Session) addsTo(ctx context.Context, c Choices, name string) bool {
	clear(s.store.opens)
	m, err := s.peek(ctx, s.apartFromFiles(c))
	switch {
	case s.store.opens[name] > 0, c.Files[name] != nil: // the model reads it
		return true
	case errors.Is(err, draft.ErrMissing) && hasEnding(name, ".itmx", ".txt"): // it may be the next that the model asks for
		return name != c.Model
	case m.Plain == nil && !lacksFiles(err), s.isModelFile(name), grade.IsWorksheet(s.store, name):
		return false
	}
	return isTable(name) || hasEnding(name, ".txt") && s.isData(ctx, c, name)
}

func (s *Session) isData(ctx context.Context, c Choices, name string) bool {
	c.Data = append(slices.Clip(c.Data), name)
	_, err := s.peek(ctx, c)
	return err == nil
}

// openSeveral takes a model with its files, or more files for the present one.
func (s *Session) openSeveral(ctx context.Context, old Choices) (Opened, error) {
	models := slices.DeleteFunc(slices.Clone(s.store.paths), func(name string) bool { return !s.isModelFile(name) })
	if mains := slices.DeleteFunc(slices.Clone(models), func(name string) bool { return hasEnding(name, ".itmx") }); len(mains) > 0 {
		models = mains // the others are its modules
	}
	switch {
	case len(models) != 1 && slices.ContainsFunc(s.store.paths, func(name string) bool { return s.addsTo(ctx, old, name) }):
		return s.addFiles(ctx, old, s.store.paths)
	case len(models) != 1:
		return Opened{}, errors.New("open one model or pattern at a time, with any files that the model reads")
	}
	opened, err := s.openOne(ctx, models[0], Choices{})
	if err != nil {
		return opened, err
	}
	others := slices.DeleteFunc(slices.Clone(s.store.paths), func(name string) bool { return name == models[0] })
	with, err := s.addFiles(ctx, opened.Choices, others)
	if opened.Choices = with.Choices; err != nil {
		opened.Notes = append(opened.Notes, "the data is left out: "+s.host.failure(err).Message)
	}
	return opened, nil
}

// addFiles keeps the files that the model reads, and takes the other tables as its data. If
// those are refused, it gives the choices without them, and why.
func (s *Session) addFiles(ctx context.Context, c Choices, names []string) (_ Opened, err error) {
	all := map[string][]byte{}
	maps.Copy(all, c.Files)
	for _, name := range names {
		if all[name], err = fs.ReadFile(s.store, name); err != nil {
			return Opened{Choices: c}, err
		}
	}
	oldData := c.Data
	c.Files, c.Data = all, nil
	clear(s.store.opens)
	_, err = s.peek(ctx, c)
	if c.Data = slices.Clone(oldData); errors.Is(err, draft.ErrMissing) { // it is not known yet which are the model's own
		return Opened{Choices: c}, nil
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch {
		case s.store.opens[name] > 0, slices.Contains(c.Data, name):
		case isTable(name) || hasEnding(name, ".txt") && len(names) == 1:
			c.Data = append(c.Data, name)
		default:
			delete(all, name)
		}
	}
	if _, err = s.peek(ctx, c); err == nil || lacksFiles(err) {
		return Opened{Choices: c}, nil
	}
	c.Data = oldData
	return Opened{Choices: c}, err
}

// readSaved lets a model that came from a workbook do without its files.
func (s *store) readSaved(text string) error {
	s.saved = draft.Outside{}
	if text != "" && json.Unmarshal([]byte(text), &s.saved) != nil {
		return errors.New("the data in the link is damaged; copy it again, whole")
	}
	return nil
}

// Saved implements request.SavedFiles.
func (s *store) Saved() draft.Outside { return s.saved }

// FitRequest holds the choices of Fit. Each of Vary is NAME or NAME=LEAST:MOST.
type FitRequest struct {
	Choices Choices  `json:"choices"`
	Vary    []string `json:"vary"`
}

// Fitted is a fit, with the values to set.
type Fitted struct {
	Account explain.FitAccount `json:"account"`
	Values  map[string]float64 `json:"values"`
	Command string             `json:"command"`
}

// Fit fits some constants to the observations.
func (s *Session) Fit(ctx context.Context, r FitRequest) (Fitted, error) {
	o, err := s.options(ctx, r.Choices)
	if err != nil {
		return Fitted{}, err
	}
	result, err := s.app.Fit(ctx, app.FitJob{Model: o, Vary: r.Vary})
	if err != nil {
		return Fitted{}, err
	}
	fitted := library.Open(result.Model)
	f := Fitted{Account: explain.Fit(fitted.Plain.Model, fitted.Plain.Fit), Values: map[string]float64{}}
	for _, c := range result.Constants {
		f.Values[sliderName(fitted, c.Name)] = c.Value
	}
	var flags []message.Option
	for _, text := range r.Vary {
		flags = append(flags, message.Vary.Is(text))
	}
	f.Command = command("fit", o, flags...)
	return f, nil
}
