// Package app has a function for each job that a user can ask for. A front end
// gathers the choices, calls one, and shows what comes back. The package knows
// no flags, and reaches the outside only through the fields of App.
package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/lifesheet/lifesheet/internal/classroom/recalc"
	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/sweep"
	"github.com/lifesheet/lifesheet/model"
)

// App is what a front end lends to the jobs. Only In and Office may be nil.
type App struct {
	Files files.Store
	// In is read for the path "-". Out takes each result that has no path.
	In  io.Reader
	Out io.Writer
	// OutIsTerminal keeps binary results, and progress that would mix with
	// printed ones, off the screen.
	OutIsTerminal bool
	// Encoding is that of any text file that is not Unicode, if the user has named one.
	Encoding string
	// Terms words the notes and results. A job's error is not worded yet: pass
	// it through Terms.Error before showing it.
	Terms message.Terms
	// Note shows a line that is not part of the result.
	Note func(text string)
	// Progress is called when a long step starts, with what it counts. The
	// step may call update from several goroutines, and calls finish once.
	Progress func(label string) (update func(done, total int), finish func())
	// Office recalculates the hand-ins that the built-in calculator cannot.
	Office recalc.Office
}

// The defaults that a front end shows.
const (
	DefaultGenerations = request.DefaultGenerations
	DefaultRuns        = sweep.DefaultRuns
	DefaultStudyRuns   = sweep.DefaultStudyRuns
)

// Generations gives the value of model.Options.Generations for a run that ends
// with the generation that a user has asked for.
func Generations(last int) (int, error) {
	if last < 0 {
		return 0, fmt.Errorf("generations must be from 0 to %s, not %d", message.Number(limit.Generations), last)
	}
	return cmp.Or(last, model.StartOnly), nil
}

// Model makes a model, and shows the notes on it.
func (a App) Model(ctx context.Context, o model.Options) (*model.Model, error) {
	update, finish := a.Progress("sizing the plane")
	o.Files, o.Input, o.Encoding, o.Progress = a.Files, input.AsStream(a.In), a.Encoding, update
	m, err := model.New(ctx, o)
	finish()
	if err != nil {
		return nil, err
	}
	for _, note := range library.Open(m).Notes {
		a.note(note.Text)
	}
	return m, nil
}

// request is for the jobs that make many models from one set of choices.
func (a App) request(o model.Options) request.Request {
	o.Files, o.Input, o.Encoding = a.Files, a.In, a.Encoding
	o.SeedChosen = o.SeedChosen || o.Seed != 0
	return request.Request(o)
}

func (a App) note(texts ...message.Text) {
	for _, text := range texts {
		a.Note(text.In(a.Terms))
	}
}

// Output is where a result goes: to a file, or for "" and "-" to App.Out.
type Output struct {
	Path string
	// Force replaces a file that exists.
	Force bool
}

func (o Output) isFile() bool { return o.Path != "" && o.Path != "-" }

// Extension gives that of the file, in lower case and without its dot.
func (o Output) Extension() string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(o.Path), "."))
}

func (a App) write(ctx context.Context, to Output, binary bool, write func(io.Writer) error) error {
	switch {
	case to.isFile():
		return a.Files.Write(ctx, to.Path, to.Force, write)
	case binary && a.OutIsTerminal:
		return message.Errorf("this format is not text, so it cannot go to a terminal; name a file with %s", message.Output)
	}
	return write(a.Out)
}
