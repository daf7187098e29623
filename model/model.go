// Package model runs system-dynamics models of two kinds. In a board model each
// cell is a stock with flows, and time steps by generations; the default is a
// textbook's Game of Life on rows A-J and columns 1-10. A plain model, such as
// a Stella or Vensim file, has no board, and a clock that steps by DT. Package
// export writes a run as a workbook and in other formats.
package model

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Cell is a place on the board, counted from 0. Its name puts the row first:
// B4 is row B, column 4, the reverse of a spreadsheet address, and is
// Cell{Row: 1, Col: 3}.
type Cell struct{ Row, Col int }

// ParseCell reads a name such as B4, in either case.
func ParseCell(name string) (Cell, error) {
	c, err := grid.ParseCell(name)
	return Cell(c), err
}

// String gives the cell's name.
func (c Cell) String() string { return grid.Cell(c).String() }

// StartOnly is the value of Options.Generations that asks for generation 0 alone.
const StartOnly = -1

// Options chooses a model, its board and its start, as the flags of the same
// names do. The zero value is the textbook's Life over 40 generations.
//
// Model and Pattern may name files, which New reads. A program that passes on
// other people's text should set Files, so that it cannot name one on the disk.
type Options struct {
	// Model is the name of a built-in model, the path of a model file, or
	// "-" for a model file read from Input. An exported workbook serves as a
	// model file, and its inputs fill in the fields that are left zero.
	Model string
	// Rule is a Life-like or Generations rule, such as "B36/S23".
	Rule string
	// Constants sets constants by name, such as "BIRTH#", "NEIGHBOR_MIN" and
	// "NEIGHBOR_MAX", and entries of tables, such as "BIRTH[6]". In a plain
	// model it also sets a stock's initial value by the stock's name, and a
	// graph's point as "caution[1]" for its y and "caution.x[1]" for its x.
	Constants map[string]float64
	// Rows and Cols fix the size of the board.
	Rows, Cols int
	// Edges is "dead", "wrap" or "infinite".
	Edges string

	// At most one of Cells, Pattern and Random may choose the start.

	// Cells names the live cells: "B4", or "B4=2" for a value. An empty list
	// that is not nil gives an empty board.
	Cells []string
	// Pattern is the name of a built-in pattern, the path of a pattern file,
	// or "-" for one read from Input.
	Pattern string
	// Random is the chance, from 0 to 1, that a cell is live: new(0.4).
	Random *float64
	// At names the cell for the top left corner of the pattern's live cells.
	At string
	// Live and Dead name the symbols of a Pattern that is a grid, and of printed
	// boards that are compared: a word, a number, or one or more characters.
	Live, Dead string

	// Seed settles every random draw. It is from 0 to 9999970.
	Seed int
	// Generations is the last generation of the run. 0 means 40; see StartOnly.
	Generations int
	// Input is read when Model or Pattern is "-".
	Input io.Reader
	// Files, if set, is where paths are opened, and the disk is then never
	// read. It may be an embed.FS, or an fstest.MapFS for text in memory.
	Files fs.FS
	// Progress, if set, is told how many generations New has run to size an
	// infinite plane.
	Progress func(done, total int)

	// A plain model takes the fields below, which replace those of its file. It
	// takes none of those for a board, nor Generations.

	// Start and Stop are its first and last time, DT is the length of a step,
	// and Every is the time between the steps that are saved.
	Start, Stop, DT, Every *float64
	// Method is "euler", "rk2" or "rk4".
	Method string

	// Encoding is that of any text file that is not Unicode, such as "windows-1251".
	Encoding string
	// SeedChosen makes a Seed of 0 replace one that a file holds, as any other Seed does.
	SeedChosen bool

	// Scenarios adds runs of a plain model to those that its file has, up to six in all. Each
	// is a name and its settings, as in "Drug: duration=3.5; DT=0.1", or the path of a Vensim
	// .cin file. One replaces the file's of the same name, and "none" drops all before it.
	Scenarios []string

	// Data has the paths of tables over time for a plain model. A column that names a Vensim data
	// variable, or an input of a Stella model with a link, drives it. Any other is what was observed.
	Data []string
	// Root is the folder inside which a model may read the files that it names. By default
	// it is the model's own. With Files, it is for that file system to keep links from leading out.
	Root string
	// Named, if true, has a plain model's formulas read as =Infected/duration, and not as =C7/duration.
	// Left nil, it follows the workbook that is the Model.
	Named *bool
}

func (o Options) request() request.Request {
	if _, named := o.Input.(*input.Stream); !named { // by the command, which has its own name for it
		o.Input = &input.Stream{Reader: o.Input, Name: "Options.Input"}
	}
	o.SeedChosen = o.SeedChosen || o.Seed != 0
	return request.Request(o)
}

// Model is a model with its constants, board and start, made by New. It never
// changes, and is safe for concurrent use. A nil or zero Model has nothing in
// it, and running it gives an error.
type Model struct{ hidden }

type hidden = library.Hidden

// New checks the options and gives their model. With infinite edges it runs
// the model once, to size a board that holds the whole run; see Corner.
func New(ctx context.Context, options Options) (*Model, error) {
	asked := options.request()
	var c library.Contents
	var err error
	if c.Plain, err = asked.Plain(); c.Plain != nil {
		c = library.OfPlain(c.Plain)
	} else if err == nil {
		if c.Board, c.Notes, err = asked.Build(ctx); err == nil {
			c.System = &c.Board.Model.System
		}
	}
	if err != nil {
		return nil, library.Terms.Error(err)
	}
	return &Model{library.Hide(c)}, nil
}

// setup gives an empty one for a plain model.
func (m *Model) setup() *sim.Setup { return cmp.Or(library.Open(m).Board, &sim.Setup{}) }

var errStopped = errors.New("the caller has stopped")

// Size gives the size of the board, which is 0 by 0 for a plain model.
func (m *Model) Size() (rows, cols int) { return m.setup().Size.Rows, m.setup().Size.Cols }

// Corner gives the cell that was A1 when the start was set. It is another one
// only with infinite edges, when the board has grown up or to the left. Cells
// are always named by their place on the grown board.
func (m *Model) Corner() Cell { return Cell(m.setup().Corner) }

// Notes says in words what New decided or found amiss, such as that the board
// grew to hold a pattern.
func (m *Model) Notes() []string {
	var notes []string
	for _, note := range library.Open(m).Notes {
		notes = append(notes, note.In(library.Terms))
	}
	return notes
}

// Variables names a board model's stocks, then the draws that its steps use,
// and then its auxiliaries and flows. For a plain model it names the stocks,
// the flows, the auxiliaries and the constants.
func (m *Model) Variables() []string {
	var vars []*system.Var
	if c := library.Open(m); c.Plain != nil {
		vars = c.Plain.Variables()
	} else if c.Board != nil {
		vars = c.Board.Model.Fields()
	}
	var names []string
	for _, v := range vars {
		if !v.Implied {
			names = append(names, v.Name)
		}
	}
	return names
}

// Measures names the model's measures.
func (m *Model) Measures() []string { return library.Open(m).System.Names(system.Measure) }

// Run yields each generation of a board model in turn, or ends with an error.
// Its memory does not grow with its length unless the caller keeps the generations.
func (m *Model) Run(ctx context.Context) iter.Seq2[*Generation, error] {
	return func(yield func(*Generation, error) bool) {
		if err := library.Open(m).NeedBoard("Run"); err != nil {
			yield(nil, err)
			return
		}
		err := m.setup().Each(ctx, func(r *sim.Run) error {
			g, err := capture(r)
			if err == nil && !yield(g, nil) {
				return errStopped
			}
			return err
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(nil, err)
		}
	}
}

// At runs a board model to one generation.
func (m *Model) At(ctx context.Context, generation int) (*Generation, error) {
	if err := library.Open(m).NeedBoard("At"); err != nil {
		return nil, err
	}
	r, err := m.setup().At(ctx, generation)
	if err != nil {
		return nil, err
	}
	return capture(r)
}
