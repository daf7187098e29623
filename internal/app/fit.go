package app

import (
	"context"
	"errors"
	"io"

	"github.com/lifesheet/lifesheet/export"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/model"
)

// FitJob holds the choices of Fit.
type FitJob struct {
	Model model.Options
	Vary  []string
	// Output takes the fitted model if it ends in .xlsx, .png, .xmile or .stmx, and otherwise the result.
	Output           Output
	JSON, AllowLarge bool
}

// Fit fits a model's constants to its observations, and writes how well that has gone.
func (a App) Fit(ctx context.Context, j FitJob) (*model.Fit, error) {
	ending, report := j.Output.Extension(), Output{}
	f := exportFormats[ending]
	switch ending {
	case "", "txt", "json":
		report = j.Output
	case "png":
		f = runFormats[ending]
	case "xlsx", "xmile", "stmx":
	default:
		return nil, errors.New("fit writes the fitted model to an .xlsx, .png, .xmile or .stmx file, and its result to a .txt or .json file")
	}
	if j.Output.isFile() {
		if err := files.Check(a.Files, j.Output.Path, j.Output.Force); err != nil {
			return nil, err
		}
	}
	m, err := a.Model(ctx, j.Model)
	if err != nil {
		return nil, err
	}
	update, finish := a.Progress("starts")
	result, err := m.Fit(library.WithProgress(ctx, update), j.Vary...)
	finish()
	if err != nil {
		return nil, err
	}
	err = a.write(ctx, report, false, func(w io.Writer) error {
		if j.JSON || ending == "json" {
			return writeJSON(w, result)
		}
		fitted := library.Open(result.Model).Plain
		return explain.Fit(fitted.Model, fitted.Fit).WriteText(w)
	})
	a.warnIfUnstable(ctx, result.Model)
	if err != nil || f.write == nil {
		return result, err
	}
	if err := a.writeModel(ctx, j.Output, f, result.Model, export.Options{AllowLarge: j.AllowLarge}); err != nil {
		return nil, err
	}
	a.note(message.New("wrote %s", j.Output.Path))
	return result, nil
}
