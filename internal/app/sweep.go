package app

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/picture"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/sweep"
	"github.com/lifesheet/lifesheet/internal/sweep/sweepbook"
	"github.com/lifesheet/lifesheet/model"
)

// SweepJob holds the choices of Sweep.
type SweepJob struct {
	Model model.Options
	sweep.Options
	Output Output
}

// Sweep repeats a model over constants and seeds, and writes CSV, a workbook or a chart.
// As a method it would be linked into the page, which has no sweeps.
func Sweep(ctx context.Context, a App, j SweepJob) error {
	ending := j.Output.Extension()
	if ending != "" && ending != "csv" && ending != "xlsx" && (ending != "png" || j.OverTime == "" && !j.IsStudy()) {
		return message.Errorf("sweep does not write .%s files; end the name with .csv or .xlsx, or with .png for %s or %s",
			ending, message.OverTime, message.Uncertain)
	}
	if j.IsStudy() {
		return a.study(ctx, j)
	}
	if ending == "png" && j.Percentiles {
		return message.Errorf("this picture has only the means; for bands of the runs, use %s with %s", message.Uncertain.Is("SEED"), message.Set)
	}
	plan, err := sweep.New(ctx, a.request(j.Model), j.Options)
	if err != nil {
		return err
	}
	// The file is opened first, so that a bad path is refused before the work.
	return a.write(ctx, j.Output, false, func(w io.Writer) error {
		a.note(plan.Notes...)
		update, finish := a.Progress("runs")
		result, err := plan.Run(ctx, runtime.GOMAXPROCS(0), update)
		finish()
		if err != nil {
			return err
		}
		a.note(result.Notes...)
		switch ending {
		case "xlsx":
			return sweepbook.Write(ctx, w, result)
		case "png":
			return curvesOf(result).WritePNG(w)
		}
		return result.CSV(w)
	})
}

func (a App) study(ctx context.Context, j SweepJob) error {
	ending := j.Output.Extension()
	charts := map[string]int{"xlsx": 12, "png": 4}[ending] // of outcomes
	if charts == 0 && j.OverTime != "" && (len(j.Variables) > 0 || j.BurnIn != nil) {
		return message.Errorf("CSV with %s has no outcomes, so it takes no %s or %s; a workbook holds both",
			message.OverTime, message.Variable, message.BurnIn)
	}
	study, err := sweep.NewStudy(ctx, a.request(j.Model), j.Options)
	if err != nil {
		return err
	}
	return a.write(ctx, j.Output, false, func(w io.Writer) error {
		a.note(study.Notes...)
		update, finish := a.Progress("runs")
		sample, err := study.Run(ctx, runtime.GOMAXPROCS(0), update)
		finish()
		if err != nil {
			return err
		}
		a.note(slices.Concat(sample.Warnings, sample.Details)...)
		update, finish = a.Progress("times")
		err = sample.Follow(ctx, runtime.GOMAXPROCS(0), charts, update)
		finish()
		switch {
		case err != nil:
			return err
		case ending == "xlsx":
			return sweepbook.WriteStudy(ctx, w, sample)
		case ending == "png":
			return drawStudy(w, sample)
		}
		return sample.CSV(w)
	})
}

func drawStudy(w io.Writer, sample *sweep.Sample) error {
	var warnings []string
	for _, warning := range sample.Warnings {
		warnings = append(warnings, message.Capitalize(warning.String())+".")
	}
	spreads, leftOut := sample.Charts()
	return picture.Spreads(w, sample.Title(), warnings, []string{sample.Method(), sample.Fixed(), leftOut}, spreads)
}

func curvesOf(r *sweep.Result) picture.Curves {
	v := r.Measures[0]
	c := picture.Curves{Title: r.Title(), Settings: r.Fixed(), Heading: v.Label, XTitle: r.TimeAxis, Times: r.Times}
	if title := r.YTitle(v); title != v.Label {
		c.YTitle = title
	}
	for _, point := range sweep.Spread(r.Points(), chart.MaxSeries) {
		c.Names, c.Values = append(c.Names, r.Describe(point)), append(c.Values, r.Curve(point))
	}
	if len(c.Names) < r.Points() {
		c.Heading += fmt.Sprintf(" (%d of %d settings)", len(c.Names), r.Points())
	}
	return c
}
