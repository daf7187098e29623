// Package export writes a model's run: as an Excel workbook of live formulas,
// as an XMILE model, and as tables, patterns and pictures. It knows no model
// in particular.
//
// Every function has the same form, and gives the same bytes for the same
// model. After an error, what was written is incomplete.
package export

import (
	"context"
	"time"

	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/plain/table"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/model"
)

// Options adjusts an export. The zero value suits most uses, and a format
// ignores what does not apply to it.
type Options struct {
	// Variable names the stock, auxiliary or flow that Text, CSV, JSON and
	// the pictures show. By default CSV shows the first stock, JSON every
	// variable, and the others the board. RLE takes only a stock. For a plain
	// model it may name an array, and by default all its variables are shown.
	Variable string
	// AllowLarge lets a workbook have more than 5 million formulas.
	AllowLarge bool
	// Delay is how long a GIF shows each generation. 0 picks a pace.
	Delay time.Duration
	// Cell and Generation choose what SVG shows of a board model; by default
	// B4 at the start. Time does so for a plain model; nil is its start.
	Cell       string
	Generation int
	Time       *float64
	// Progress, if set, is told how many of the generations or steps are done.
	Progress func(done, total int)
	// Warn, if set, is told when a workbook may change as a spreadsheet
	// recalculates it, which INT(200 * 0.29) does, or when DT makes its run unstable.
	// Looking for that can take another run of the model.
	Warn func(text string)
}

// table calls write with the run of a plain model, narrowed to the chosen variable.
func (o Options) table(p *request.Plain, write func(table.Table) error) error {
	t := table.Table{Model: p.Model, Scenarios: p.Scenarios, Progress: o.Progress}
	if o.Variable != "" {
		if t.Vars = chart.Named(p.Model, o.Variable); len(t.Vars) == 0 {
			_, err := p.Variable(o.Variable) // for its spelling hint
			return err
		}
	}
	return write(t)
}

// boardOf gives the setup of a board model, or says that what needs one.
func boardOf(m *model.Model, what string) (*sim.Setup, error) {
	c := library.Open(m)
	return c.Board, c.NeedBoard(what)
}

// field gives the setup of a board model, and the chosen variable.
func (o Options) field(m *model.Model) (*sim.Setup, *system.Var, error) {
	s, err := boardOf(m, "a table of cells")
	if err != nil {
		return nil, nil, err
	}
	v, err := s.Model.Field(o.Variable)
	return s, v, err
}

// each visits every generation, and reports the progress.
func (o Options) each(ctx context.Context, s *sim.Setup, visit func(*sim.Run) error) error {
	return s.Each(ctx, func(r *sim.Run) error {
		err := visit(r)
		if o.Progress != nil {
			o.Progress(r.Time()+1, s.Generations+1)
		}
		return err
	})
}
