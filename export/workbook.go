package export

import (
	"context"
	"io"

	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/workbook/boardbook"
	"github.com/lifesheet/lifesheet/internal/workbook/plainbook"
	"github.com/lifesheet/lifesheet/model"
)

// Workbook writes an .xlsx file in which every generation or step is live formulas
// with their cached values. A workbook past Excel's limits is refused before
// anything is written.
func Workbook(ctx context.Context, w io.Writer, m *model.Model, o Options) error {
	if p := library.Open(m).Plain; p != nil {
		options := plainbook.Options{AllowLarge: o.AllowLarge, Progress: o.Progress, Arguments: p.Flags, Scenarios: p.Scenarios, Fit: p.Fit}
		if o.Warn != nil {
			options.Warn = func(warning message.Text) { o.Warn(warning.In(library.TermsOf(ctx))) }
		}
		return library.Terms.Error(plainbook.Write(ctx, w, p.Model, options))
	}
	s, err := boardOf(m, "a workbook of boards")
	if err == nil {
		err = boardbook.Write(ctx, w, s, boardbook.Options{AllowLarge: o.AllowLarge, Progress: o.Progress})
	}
	if err != nil || o.Warn == nil {
		return library.Terms.Error(err)
	}
	warning, err := s.RoundingWarning(ctx)
	if !warning.IsZero() {
		o.Warn(warning.In(library.TermsOf(ctx)))
	}
	return err
}
