package app

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/lifesheet/lifesheet/internal/analysis/loops"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/picture"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/model"
)

// LoopsJob holds the choices of Loops.
type LoopsJob struct {
	Model  model.Options
	Output Output   // a name that ends in .png gets a chart, and one that ends in .json gets JSON
	Time   *float64 // at which to rank the loops; nil tells of the whole run
	JSON   bool
}

// Loops writes which feedback loop leads when.
func (a App) Loops(ctx context.Context, j LoopsJob) error {
	ending := j.Output.Extension()
	isJSON := j.JSON || ending == "json"
	switch {
	case !slices.Contains([]string{"", "txt", "json", "png"}, ending) || isJSON && ending == "png":
		return errors.New("loops writes text to a .txt file, JSON to a .json file, and a chart to a .png file")
	case j.Time != nil && (isJSON || ending == "png"):
		return message.Errorf("%s is for the text; JSON and the chart have every time", message.Time)
	}
	m, err := a.Model(ctx, j.Model)
	if err != nil {
		return err
	}
	if isJSON {
		feedback, err := m.Loops(ctx)
		if err != nil {
			return err
		}
		return a.write(ctx, j.Output, false, func(w io.Writer) error { return writeJSON(w, feedback) })
	}
	update, finish := a.Progress("steps")
	r, err := library.Open(m).Loops(ctx, update)
	finish()
	if err != nil {
		return err
	}
	p := library.Open(m).Plain.Model
	return a.write(ctx, j.Output, ending == "png", func(w io.Writer) error {
		switch {
		case ending == "png":
			return chartLoops(w, p, r)
		case j.Time != nil:
			return explain.LoopsAt(w, p, r, *j.Time)
		}
		return explain.Loops(w, p, r)
	})
}

// chartLoops draws the strongest loops of the first group, since only those of one group compare.
func chartLoops(w io.Writer, m *plain.Model, r *loops.Result) error {
	acting := loops.Acting(r.Loops)
	if len(acting) == 0 {
		return errors.New("no feedback loop acts in this run, so there is nothing to chart")
	}
	c := picture.Curves{
		Title: m.Title, Settings: m.Clock.String(), Times: r.Times, XTitle: m.Clock.Axis(),
		Heading: "Each loop's share", YTitle: "Above 0 a loop reinforces, and below 0 it balances.",
	}
	charted := loops.Acting(r.Groups[0].Loops)
	if len(charted) < len(acting) {
		c.Heading += ", of those around " + r.Groups[0].Name()
	}
	for _, l := range charted[:min(len(charted), len(palette.Loops))] {
		c.Names = append(c.Names, l.Name+": "+l.Path())
		c.Values = append(c.Values, l.Shares)
	}
	if len(acting) > len(c.Names) {
		c.Settings += "; " + message.Number(len(c.Names)) + " of " + message.Count(len(acting), "loop")
	}
	if !r.Complete {
		c.Settings += "; the list is not complete"
	}
	return c.WritePNG(w)
}
