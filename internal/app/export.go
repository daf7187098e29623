package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/export"
	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/model"
)

// format is one of package export's functions.
type format struct {
	write  func(context.Context, io.Writer, *model.Model, export.Options) error
	binary bool
	// stock gives the one that is written by default, in a format that has room for only one of a board's.
	stock func(*automaton.Model) *system.Var
}

var exportFormats = map[string]format{
	"xlsx": {write: export.Workbook, binary: true}, "xmile": {write: export.XMILE}, "stmx": {write: export.XMILE}, "svg": {write: export.SVG},
}

// ExportJob holds the choices of Export.
type ExportJob struct {
	Model model.Options
	// Output's extension chooses the format. The path "-" gets a workbook.
	Output Output
	// DefaultName writes a workbook named after a plain model, or else life.xlsx.
	DefaultName bool
	AllowLarge  bool
	Moment
}

// Moment is what a diagram shows: a cell and a generation of a board model, or
// a time of a plain one. The zero value is B4, or the whole model, at the start.
type Moment struct {
	Cell       string
	Generation *int
	Time       *float64
}

// options gives the job's choices as package export takes them.
func (j ExportJob) options() (export.Options, error) {
	o := export.Options{AllowLarge: j.AllowLarge, Cell: j.Cell, Generation: *cmp.Or(j.Generation, new(0)), Time: j.Time}
	if j.Moment != (Moment{}) && j.Output.Extension() != "svg" {
		return o, message.Errorf("%s, %s and %s choose what a diagram shows, so they need a file that ends in .svg; %s is the length of the run",
			message.Cell, message.Generation, message.Time, message.Generations)
	}
	return o, nil
}

// Export writes a model as a workbook, as XMILE or as its diagram.
func (a App) Export(ctx context.Context, j ExportJob) error {
	var m *model.Model
	options, err := j.options()
	if err != nil {
		return err
	}
	if j.Model.Generations == 0 && options.Generation > DefaultGenerations {
		j.Model.Generations = options.Generation
	}
	if j.DefaultName {
		if m, err = a.Model(ctx, j.Model); err != nil {
			return err
		}
		j.Output.Path = "life.xlsx"
		if _, plain := m.Clock(); plain {
			j.Output.Path = FileName(m.Name()) + ".xlsx"
		}
	}
	f, err := a.exportFormat(j.Output)
	if err == nil && m == nil {
		m, err = a.Model(ctx, j.Model)
	}
	if err != nil {
		return err
	}
	var warnings []message.Text // they wait until the progress has left the screen
	options.Warn = func(text string) { warnings = append(warnings, message.New("warning: %s", text)) }
	err = a.writeModel(ctx, j.Output, f, m, options)
	a.note(warnings...)
	if err != nil {
		return err
	}
	if !f.binary { // a workbook has made the check itself
		a.warnIfUnstable(ctx, m)
	}
	if p := library.Open(m).Plain; p != nil && p.Scenarios != nil && !f.binary {
		a.note(message.New("this holds only the base run; a workbook holds the scenarios too"))
	}
	if !j.Output.isFile() {
		return nil
	}
	if c := library.Open(m); c.Plain != nil {
		a.note(message.New("wrote %s: %s, %s", j.Output.Path, m.Name(), c.Plain.Clock))
	} else {
		a.note(message.New("wrote %s: %s, %s board, generations 0 to %d", j.Output.Path, m.Name(), c.Board.Size, c.Board.Generations))
	}
	return nil
}

var notInFileName = regexp.MustCompile(`[^\pL\pM\pN_]+`)

// FileName makes the name of a model or a variable fit to be that of a file, with no extension.
func FileName(name string) string {
	name = fmt.Sprintf("%.60s", notInFileName.ReplaceAllString(name, "-"))
	return cmp.Or(strings.Trim(name, "-"), "model")
}

// exportFormat also refuses a file that cannot be written.
func (a App) exportFormat(to Output) (format, error) {
	if to.Path != "-" {
		if err := files.Check(a.Files, to.Path, to.Force); err != nil {
			return format{}, err
		}
	}
	if to.Path == "-" || strings.HasPrefix(to.Path, "/dev/") {
		return exportFormats["xlsx"], nil
	}
	f, ok := exportFormats[to.Extension()]
	if !ok {
		return f, fmt.Errorf("cannot tell the format from the name %s; export writes .xlsx, .svg, .xmile and .stmx, and run writes the others", to.Path)
	}
	return f, nil
}

func (a App) writeModel(ctx context.Context, to Output, f format, m *model.Model, o export.Options) error {
	if p := library.Open(m).Plain; p != nil && slices.ContainsFunc(p.Draft.Opened, func(path string) bool { return files.Same(a.Files, path, to.Path) }) {
		return message.Errorf("%s holds data that the model reads, so it is not replaced; name another file with %s", to.Path, message.Output)
	}
	if to.isFile() || !a.OutIsTerminal {
		counted := "generations"
		if _, plain := m.Clock(); plain {
			counted = "steps"
		}
		update, finish := a.Progress(counted)
		defer finish()
		o.Progress = update
	}
	return a.write(ctx, to, f.binary, func(w io.Writer) error { return f.write(library.WithTerms(ctx, a.Terms), w, m, o) })
}
