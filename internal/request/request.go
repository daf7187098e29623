// Package request settles what a user's choices add up to: a board model with
// its board and start, or a plain model with its clock. It does not run the
// model, except to find how much of an infinite plane it needs.
package request

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"maps"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/pattern"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/message"
)

// DefaultGenerations is the last generation of a run unless one is chosen.
const DefaultGenerations = 40

// StartOnly stands for 0 in Request.Generations, where 0 means the default.
const StartOnly = -1

// Request is a user's choices; a zero field is one not made. model.Options
// has the same fields, and documents them.
type Request struct {
	Model       string
	Rule        string
	Constants   map[string]float64
	Rows, Cols  int
	Edges       string
	Cells       []string
	Pattern     string
	Random      *float64
	At          string
	Live, Dead  string
	Seed        int
	Generations int
	Input       io.Reader
	Files       fs.FS
	Progress    func(done, total int)

	Start, Stop, DT, Every *float64
	Method                 string

	Encoding   string
	SeedChosen bool

	Scenarios []string

	Data  []string
	Root  string
	Named *bool
}

// Note tells of something that was decided for the user.
type Note struct {
	message.Text
	// Growth marks a note that says what size the board grew to.
	Growth bool
}

// builder fills in a setup step by step.
type builder struct {
	Request
	setup   sim.Setup
	pattern *pattern.Pattern
	notes   []Note
	// patternOf names the model in the pattern's file, if that is a workbook.
	patternOf string

	builtinPattern, builtinModel bool
}

// Build gives the setup of a board model, and notes on anything that it decided for the user.
func (r Request) Build(ctx context.Context) (*sim.Setup, []Note, error) {
	b := &builder{Request: r, setup: sim.Setup{
		Seed: r.Seed, Generations: cmp.Or(r.Generations, DefaultGenerations), Start: map[int][]float64{}, Flags: r.Flags(),
	}}
	if r.Generations == StartOnly {
		b.setup.Generations = 0
	}
	once, _ := r.Files.(readOnce)
	for _, text := range once.notes {
		b.notes = append(b.notes, Note{Text: text})
	}
	for _, step := range []func() error{r.conflicts, b.readPattern, b.chooseModel, b.chooseBoard, b.chooseStart, b.setup.Check} {
		if err := step(); err != nil {
			return nil, nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Constants)) {
		if v, _, err := b.setup.Model.Input(name); err == nil && b.setup.Ignores(v) {
			b.notes = append(b.notes, Note{Text: NoEffect(name)})
		}
	}
	if b.setup.Edges != grid.Infinite {
		return &b.setup, b.notes, nil
	}
	if r.Progress == nil {
		r.Progress = func(int, int) {}
	}
	grown, corner, err := b.setup.GrowWithProgress(ctx, r.Progress)
	if err != nil {
		return nil, nil, err
	}
	grown.Origin = grid.Cell{Row: grown.Origin.Row - corner.Row, Col: grown.Origin.Col - corner.Col}
	if grown.Size != b.setup.Size {
		moved := ""
		if corner != (grid.Cell{}) {
			moved = "; the start's A1 is now " + corner.String()
		}
		b.noteGrowth("the board grew to %s to hold %d generations%s", grown.Size, grown.Generations, moved)
		grown.Corner, grown.StartSize = corner, b.setup.Size
	}
	if names := grown.MeasuresOfBoard(); len(names) > 0 {
		b.note("the size of the grown board, and so %s, affects %s", message.Generations, message.List(names, "and"))
	}
	if err := grown.Check(); err != nil {
		return nil, nil, err
	}
	return grown, b.notes, nil
}

// NoEffect is the note on a constant that was set but that no equation reads.
func NoEffect(name string) message.Text {
	return message.New("%s has no effect, since no equation reads it with this start", name)
}

func (b *builder) note(format string, args ...any) {
	b.notes = append(b.notes, Note{Text: message.New(format, args...)})
}

func (b *builder) noteEncoding(file *input.File) {
	if !file.Note.IsZero() {
		b.notes = append(b.notes, Note{Text: file.Note})
	}
}

func (b *builder) noteGrowth(format string, args ...any) {
	b.notes = append(b.notes, Note{Text: message.New(format, args...), Growth: true})
}

func (r Request) isNamed() bool { return r.Named != nil && *r.Named }

// HasStart reports whether the request chooses a start.
func (r Request) HasStart() bool { return len(r.starts()) > 0 }

func (r Request) starts() (c choices) {
	c.add(r.Cells != nil, message.Cells, "")
	c.add(r.Pattern != "", message.Pattern, "")
	c.add(r.Random != nil, message.Random, "")
	return c
}

func (r Request) conflicts() error {
	switch starts, clock := r.starts(), r.clockChoices(); {
	case len(clock) > 0:
		return message.Errorf("%s is for a plain model; a board model steps by whole generations, up to %s", clock[0].Is(""), message.Generations)
	case len(r.Scenarios) > 0:
		return message.Errorf("%s is for a plain model, such as sir; to set a board's constants side by side, sweep them", message.Scenario)
	case len(r.Data) > 0:
		return message.Errorf("%s is for a plain model, such as sir; to hold a board's run against a file, compare them", message.Data)
	case r.isNamed():
		return message.Errorf("%s is for a plain model, such as sir; a board's formulas read its cells by their places", message.Named)
	case len(starts) > 1:
		return message.Errorf("%s and %s both choose the start; use only one", starts[0], starts[1])
	case r.At != "" && r.Pattern == "":
		return message.Errorf("%s places a pattern, so it needs %s", message.At, message.Pattern)
	case r.Model == "-" && r.Pattern == "-":
		return message.Errorf("%s and %s cannot both read %s", message.Model, message.Pattern, input.AsStream(r.Input).Name)
	case r.Random != nil && !(*r.Random >= 0 && *r.Random <= 1):
		return message.Errorf("%s is the share of live cells, from 0 to 1, not %s", message.Random, expr.Format(*r.Random))
	}
	return nil
}

func (b *builder) chooseBoard() error {
	size, edges := b.setup.Model.Size, b.setup.Model.Edges
	if p := b.pattern; p != nil {
		if p.GridErr != nil && b.Edges == "" {
			return p.GridErr
		}
		if p.Grid != nil {
			size, edges = p.Grid.Size, p.Grid.Edges
		} else if p.Board != (grid.Size{}) {
			size = p.Board
		}
	}
	if b.Edges != "" {
		var err error
		if edges, err = grid.ParseEdges(b.Edges); err != nil {
			return err
		}
	}
	b.setup.Size, b.setup.Edges = grid.Size{Rows: cmp.Or(b.Rows, size.Rows), Cols: cmp.Or(b.Cols, size.Cols)}, edges
	b.setup.Origin = centered(b.setup.Size)
	return b.setup.Size.Check()
}
