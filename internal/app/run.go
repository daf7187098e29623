package app

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/lifesheet/lifesheet/export"
	"github.com/lifesheet/lifesheet/internal/analysis/check"
	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/picture/terminal"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/model"
)

var runFormats = map[string]format{
	"text": {write: export.Text},
	"csv":  {write: export.CSV, stock: func(m *automaton.Model) *system.Var { return m.Of(system.Stock)[0] }},
	"json": {write: export.JSON},
	"rle":  {write: export.RLE, stock: func(m *automaton.Model) *system.Var { return m.Vars[m.StartStock] }},
	"png":  {write: export.PNG, binary: true},
	"gif":  {write: export.GIF, binary: true},
}

// RunFormats lists the values of RunJob.Format.
func RunFormats() []string { return slices.Sorted(maps.Keys(runFormats)) }

// RunJob holds the choices of Run.
type RunJob struct {
	Model  model.Options
	Output Output
	// Format is by default the one that Output's extension names, or else text.
	Format string
	// Measures asks for CSV of the measures, and Variable for one variable.
	Measures bool
	Variable string
	Delay    time.Duration // of a GIF's frames
}

// Run simulates a model, and writes its generations.
func (a App) Run(ctx context.Context, j RunJob) error {
	f, err := j.format()
	if err != nil {
		return err
	}
	m, err := a.Model(ctx, j.Model)
	if err != nil {
		return err
	}
	if b := library.Open(m).Board; b != nil && f.stock != nil && j.Variable == "" {
		if stocks := b.Model.Names(system.Stock); len(stocks) > 1 {
			a.note(message.New("this holds only %s, of the stocks %s; %s chooses another",
				f.stock(b.Model).Name, message.List(stocks, "and"), message.Variable))
		}
	}
	defer a.warnIfUnstable(ctx, m)
	return a.writeModel(ctx, j.Output, f, m, export.Options{Variable: j.Variable, Delay: j.Delay})
}

// warnIfUnstable comes after the result, where it is seen, and also explains a run that has overflowed.
func (a App) warnIfUnstable(ctx context.Context, m *model.Model) {
	p := library.Open(m).Plain
	if p == nil {
		return
	}
	if warning := check.Instability(ctx, p.Model); !warning.IsZero() {
		a.note(message.New("warning: %s", warning))
	}
	for _, s := range p.Scenarios {
		if warning := check.Instability(ctx, s.Model); !warning.IsZero() {
			a.note(message.New("warning: %s", check.InScenario(s, warning)))
		}
	}
}

func (j RunJob) format() (format, error) {
	name, ending, path := strings.ToLower(j.Format), j.Output.Extension(), j.Output.Path
	if ending == "txt" {
		ending = "text"
	}
	// A .txt file, or one with an unknown ending, may hold any format.
	endingIsStrict := runFormats[ending].write != nil && ending != "text"
	asksForOtherThanCSV := name != "" && name != "csv" || endingIsStrict && ending != "csv"
	f, known := runFormats[cmp.Or(name, ending, "text")]
	switch {
	case exportFormats[ending].write != nil:
		return f, message.Errorf("run does not write .%s files; use lifesheet export %s", ending, message.Output.Is(path))
	case name != "" && !known:
		return f, fmt.Errorf("%q is not a format%s", name, message.Choices(name, RunFormats()))
	case name != "" && endingIsStrict && name != ending:
		return f, message.Errorf("%s does not fit the file name %s", message.Format.Is(name), path)
	case j.Measures && j.Variable != "":
		return f, message.Errorf("%s and %s both choose what to show; use only one", message.Measures, message.Variable)
	case j.Measures && asksForOtherThanCSV:
		return f, message.Errorf("%s writes CSV, and no other format; JSON has the measures without it", message.Measures)
	case j.Measures:
		return format{write: export.Measures}, nil
	case !known:
		return f, message.Errorf("cannot tell the format from the name %s; add %s with %s", path, message.Format, message.List(RunFormats(), "or"))
	}
	return f, nil
}

// Window is a part of a terminal that Watch can draw in.
type Window interface {
	Size() (width, height int)
	Show(ctx context.Context, lines []string) error
}

// Watch draws each generation of a model in a window.
func Watch(ctx context.Context, m *model.Model, variable string, colors terminal.Colors, window Window) error {
	if err := library.Open(m).NeedBoard("an animation"); err != nil {
		return err
	}
	board := library.Open(m).Board
	screen, err := terminal.NewScreen(ctx, board, variable, colors)
	if err != nil {
		return err
	}
	return board.Each(ctx, func(r *sim.Run) error {
		width, height := window.Size()
		lines, err := screen.Lines(r, width, height)
		if err != nil {
			return err
		}
		return window.Show(ctx, lines)
	})
}
