// Package library holds what the public packages share and must not show: the
// contents of a model.Model, and the names that Go programs know options by.
package library

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/analysis/check"
	"github.com/lifesheet/lifesheet/internal/analysis/fit"
	"github.com/lifesheet/lifesheet/internal/analysis/loops"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Contents is what a model.Model holds.
type Contents struct {
	System *system.System // the part that every kind of model has
	// One of Board and Plain is set.
	Board *sim.Setup
	Plain *request.Plain
	Notes []request.Note
}

// Hidden has no exported field or method. A model.Model embeds it, so that
// only code that can import this package reaches the contents.
type Hidden struct{ contents Contents }

// Hide wraps the contents of a new model.
func Hide(c Contents) Hidden { return Hidden{c} }

func (h Hidden) open() Contents { return h.contents }

// Open gives the contents of a *model.Model. One that model.New did not make,
// such as nil, has an empty System and neither a Board nor a Plain.
func Open[M any, P interface {
	*M
	open() Contents
}](m P) Contents {
	if m == nil || m.open().System == nil {
		return Contents{System: &system.System{}}
	}
	return m.open()
}

// ErrEmpty refuses to run a model that model.New did not make.
var ErrEmpty = errors.New("the model is nil or empty; make one with model.New")

// NeedBoard refuses any but a board model for something that only a board has.
func (c Contents) NeedBoard(what string) error {
	switch {
	case c.Plain != nil:
		return fmt.Errorf("%s needs a board, and %s is a plain model", what, c.System.Name)
	case c.Board == nil:
		return ErrEmpty
	}
	return nil
}

// Explain runs to a generation, and explains one cell's step from it.
func (c Contents) Explain(ctx context.Context, cell grid.Cell, generation int, progress func(done, total int)) (*explain.Explanation, error) {
	if err := c.NeedBoard("a cell"); err != nil {
		return nil, err
	}
	if err := c.Board.Size.CheckCell(cell); err != nil {
		return nil, err
	}
	run, err := c.Board.AtWithProgress(ctx, generation, progress)
	if err != nil {
		return nil, err
	}
	return explain.Cell(run, cell)
}

// OwnFile gives the model's file with the values that have been chosen written into it.
// A note names those that the file has no place for.
func (c Contents) OwnFile() (name, text string, notes []message.Text, err error) {
	var leftOut []string
	switch {
	case c.Plain != nil:
		name = c.Plain.Draft.FileName()
		text, leftOut, err = modelfile.PlainText(c.Plain.Model)
		var scenarios []string
		text, scenarios = modelfile.AddScenarios(c.Plain.Model, text, c.Plain.Scenarios)
		leftOut = append(leftOut, scenarios...)
	case c.Board != nil:
		name = c.System.Name + ".toml"
		text, leftOut, err = modelfile.BoardText(c.Board)
		if c.Board.Generations != request.DefaultGenerations {
			leftOut = slices.Insert(leftOut, 0, "the last generation")
		}
	default:
		err = ErrEmpty
	}
	if leftOut != nil {
		const note = "%s leaves out what was chosen for %s, since its text has no place for that"
		notes = append(notes, message.New(note, name, message.Some(leftOut, 9)))
	}
	return name, text, notes, err
}

// Loops runs a plain model, and scores its feedback loops.
func (c Contents) Loops(ctx context.Context, progress func(done, total int)) (*loops.Result, error) {
	switch {
	case c.Board != nil:
		return nil, fmt.Errorf("loops are found in plain models, such as sir, and %s is a board model", c.System.Name)
	case c.Plain == nil:
		return nil, ErrEmpty
	}
	return loops.Find(ctx, c.Plain.Model, progress)
}

// Check makes all the checks of a plain model.
func (c Contents) Check(ctx context.Context) (*check.Report, error) {
	switch {
	case c.Board != nil:
		note := message.New("%s is a board model, and the checks are for plain ones, such as sir", c.System.Name)
		return &check.Report{Skipped: []check.Finding{{Kind: check.All, Message: note}}}, nil
	case c.Plain == nil:
		return nil, ErrEmpty
	}
	return check.Model(ctx, c.Plain.Model, check.Thorough)
}

// Fit fits some constants of a plain model to its observations.
func (c Contents) Fit(ctx context.Context, vary []string) (*fit.Result, error) {
	switch {
	case c.Board != nil:
		return nil, fmt.Errorf("constants are fitted in plain models, such as sir, and %s is a board model", c.System.Name)
	case c.Plain == nil:
		return nil, ErrEmpty
	}
	progress, _ := ctx.Value(progressKey{}).(func(done, total int))
	return fit.Model(ctx, c.Plain.Model, vary, progress)
}

// OfPlain gives the contents of a plain model.
func OfPlain(p *request.Plain) Contents {
	c := Contents{System: &p.System, Plain: p}
	for _, text := range p.Notes {
		c.Notes = append(c.Notes, request.Note{Text: text})
	}
	return c
}

// These options are not a field of the same name in model.Options.
var otherNames = map[message.Option]string{
	message.Set:         "Options.Constants",
	message.Scenario:    "Options.Scenarios",
	message.DT:          "Options.DT",
	message.Birth:       "BIRTH#",
	message.NeighborMin: "NEIGHBOR_MIN",
	message.NeighborMax: "NEIGHBOR_MAX",
	message.AllowLarge:  "export.Options.AllowLarge",
	message.Cell:        "export.Options.Cell",
	message.Generation:  "export.Options.Generation",
	message.Time:        "export.Options.Time",
	message.Models:      "Model.Source",
	message.Check:       "Model.Check",
	message.Fit:         "Model.Fit",
	message.Vary:        "the constant",
	message.Patterns:    "model.Patterns",
}

// Terms names an option as a Go program sets it: Options.Edges = "wrap".
var Terms message.Terms = func(o message.Option) string {
	name, ok := otherNames[o.Is("")]
	if !ok {
		name = "Options." + strings.ToUpper(o.Name[:1]) + o.Name[1:]
	}
	if o.Value == "" || o.Job {
		return name
	}
	if o == message.Generations.Is("0") { // in the field, 0 asks for the default
		return name + " = model.StartOnly"
	}
	if _, err := strconv.ParseFloat(o.Value, 64); err != nil {
		return name + " = " + strconv.Quote(o.Value)
	}
	return name + " = " + o.Value
}

type termsKey struct{}

// WithTerms has package export word the advice inside a result in other terms,
// which its public options have no field for.
func WithTerms(ctx context.Context, terms message.Terms) context.Context {
	return context.WithValue(ctx, termsKey{}, terms)
}

// TermsOf gives those of WithTerms, or else Terms.
func TermsOf(ctx context.Context) message.Terms {
	if terms, ok := ctx.Value(termsKey{}).(message.Terms); ok {
		return terms
	}
	return Terms
}

type progressKey struct{}

// WithProgress has Fit count its searches, which the public method has no argument for.
func WithProgress(ctx context.Context, progress func(done, total int)) context.Context {
	return context.WithValue(ctx, progressKey{}, progress)
}
