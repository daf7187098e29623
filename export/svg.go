package export

import (
	"context"
	"io"

	"github.com/lifesheet/lifesheet/internal/analysis/marks"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/diagram"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/model"
)

// SVG draws the stock-and-flow diagram with its values. For a board model it
// is that of Options.Cell in Options.Generation, and for a plain model that of
// the whole model at Options.Time.
func SVG(ctx context.Context, w io.Writer, m *model.Model, o Options) error {
	var svg string
	err := library.ErrEmpty
	if c := library.Open(m); c.Plain != nil {
		svg, err = o.plainSVG(ctx, c.Plain.Model)
	} else if c.Board != nil {
		svg, err = o.cellSVG(ctx, c.Board)
	}
	if err == nil {
		_, err = io.WriteString(w, svg)
	}
	return library.TermsOf(ctx).Error(err)
}

func (o Options) cellSVG(ctx context.Context, s *sim.Setup) (svg string, err error) {
	if o.Time != nil {
		return "", message.Errorf("%s is for a plain model; for the board model %s, use %s", message.Time, s.Model.Name, message.Generation)
	}
	cell := grid.Cell{Row: min(1, s.Size.Rows-1), Col: min(3, s.Size.Cols-1)}
	if o.Cell != "" {
		if cell, err = grid.ParseCell(o.Cell); err != nil {
			return "", err
		}
	}
	if err := s.Size.CheckCell(cell); err != nil {
		return "", err
	}
	run, err := s.AtWithProgress(ctx, o.Generation, o.Progress)
	if err != nil {
		return "", err
	}
	d := diagram.OfBoard(s.Model)
	values, err := d.AtCell(run, cell)
	if err != nil {
		return "", err
	}
	return d.SVG(values), nil
}

func (o Options) plainSVG(ctx context.Context, m *plain.Model) (string, error) {
	if o.Cell != "" || o.Generation != 0 {
		return "", message.Errorf("%s and %s are for a board model; for the plain model %s, use %s", message.Cell, message.Generation, m.Name, message.Time)
	}
	if o.Time == nil {
		o.Time = &m.Clock.Start
	}
	run, err := m.At(ctx, *o.Time)
	if err != nil {
		return "", err
	}
	d := diagram.OfPlain(m).Marked(marks.Find(ctx, m))
	return d.SVG(d.AtStep(run)), ctx.Err()
}
