package plainbook

import (
	"fmt"

	"github.com/lifesheet/lifesheet/internal/analysis/check"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

const (
	// The Scenarios sheet shows so many variables, or of a long run half as many.
	mostBlocks = 4
	longRun    = 10_000
	// outcomeCols counts the columns that the Outcomes sheet has for a run.
	outcomeCols = 2 + 2*mostBlocks
)

// comparison is the base run and its scenarios, with the variables that they are compared by.
type comparison struct {
	*book
	runs   []*run // the base first
	varied []string
	shown  []*system.Var
}

// run is one column of the Scenarios sheet. Its book has the Model sheet, or a copy.
type run struct {
	*book
	scenario plain.Scenario
	col      int
	// times and values go up to the base's last time. values are by shown variable.
	times  []float64
	values [][]float64
}

// newComparison makes the runs. It gives nil if there are no scenarios.
func (b *book) newComparison() (*comparison, error) {
	if b.Scenarios == nil {
		return nil, nil
	}
	c, all := &comparison{book: b, varied: b.model.Varied(b.Scenarios)}, b.whole.Beside(b.Scenarios)
	if len(c.varied) == 0 { // so that there is something to edit
		c.varied = []string{b.model.DTName()}
	}
	const columns = 200
	overlays, err := chart.Overlays(b.ctx, all, nil, columns)
	if err != nil {
		return nil, err
	}
	blocks := mostBlocks
	if b.last > longRun {
		blocks /= 2
	}
	for _, o := range overlays[:min(len(overlays), blocks)] {
		c.shown = append(c.shown, o.Var)
	}
	for i, s := range all {
		r := &run{book: b, scenario: s, col: baseCol + i, values: make([][]float64, len(c.shown))}
		if i > 0 {
			if r.book, err = b.copyFor(plainlayout.NewCopy(s, i, c.varied)); err != nil {
				return nil, s.Blame(err)
			}
		}
		if err := c.follow(r); err != nil {
			return nil, err
		}
		c.runs = append(c.runs, r)
	}
	return c, nil
}

// copyFor gives what a scenario's sheet is written from, and warns if its run is unstable.
func (b *book) copyFor(c plainlayout.Copy) (own *book, err error) {
	own = &book{Layout: c.Layout, ctx: b.ctx, model: c.Split, whole: c.Model, last: c.Model.Clock.Steps()}
	if len(own.Columns) > xlsx.MaxCols {
		return nil, fmt.Errorf("its sheet would need %d columns, and Excel has %d", len(own.Columns), xlsx.MaxCols)
	}
	if own.report, err = check.Stability(b.ctx, c.Model, check.ForExport); err != nil {
		return nil, err
	}
	if !own.report.Instability.IsZero() {
		b.warn(check.InScenario(c.Scenario, own.report.Instability))
	}
	own.recording, err = own.record()
	return own, err
}

func (c *comparison) follow(r *run) error {
	end := plainlayout.LastCounted(c.model.Clock, r.model.Clock)
	return r.model.Each(c.ctx, func(step *plain.Run) error {
		if step.Step() <= end {
			r.times = append(r.times, step.Time())
			for i, v := range c.shown {
				r.values[i] = append(r.values[i], step.Values[v.Slot])
			}
		}
		return nil
	})
}

// nameCell is on the Scenarios sheet.
func (r *run) nameCell() xlsx.Ref { return at(runsRow, r.col) }

// title is the run's name as it is now, for any sheet.
func (r *run) title() parts.Text {
	return parts.Live(on(plainlayout.Scenarios, r.nameCell().Abs()), r.scenario.Name)
}

// writeCopies gives each scenario its Model sheet.
func (c *comparison) writeCopies(add func(name string) *xlsx.Sheet) {
	for _, r := range c.runs[1:] {
		r.writeModel(add(r.Sheet), parts.Words("Model, for ").Then(r.title()), 1)
	}
}
