package export

import (
	"context"
	"io"

	"github.com/lifesheet/lifesheet/internal/picture"
	"github.com/lifesheet/lifesheet/internal/plain/table"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/model"
)

// PNG draws a labeled sheet of generations, each with its measures. A run too
// long for one sheet shows evenly chosen ones, with the first and the last. A
// board of one row has its generations stacked, from the top down.
//
// A plain model is drawn as charts over time. If it has scenarios, each chart
// is one variable in all the runs.
func PNG(ctx context.Context, w io.Writer, m *model.Model, o Options) error {
	if p := library.Open(m).Plain; p != nil {
		return o.table(p, func(t table.Table) error {
			if p.Scenarios != nil {
				return picture.Overlays(ctx, w, p.Beside(p.Scenarios), t.Vars)
			}
			return picture.Charts(ctx, w, p.Model, t.Vars)
		})
	}
	s, err := boardOf(m, "a sheet of boards")
	if err != nil {
		return err
	}
	return library.Terms.Error(picture.Sheet(ctx, w, s, picture.Options{Variable: o.Variable, Progress: o.Progress}))
}

// GIF draws a labeled, looping animation with a frame for each generation.
// Its memory does not grow with the length of the run.
func GIF(ctx context.Context, w io.Writer, m *model.Model, o Options) error {
	s, err := boardOf(m, "a GIF")
	if err != nil {
		return err
	}
	return library.Terms.Error(picture.Animation(ctx, w, s, picture.Options{Variable: o.Variable, Delay: o.Delay, Progress: o.Progress}))
}
