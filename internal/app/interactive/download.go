package interactive

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/app"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
	"github.com/lifesheet/lifesheet/model"
)

// The formats that are not known by their file's extension.
const (
	measures = "measures"
	source   = "source"
)

// A format is a kind of download other than the workbook. A label is empty if that kind of model
// lacks the format. ofStock is for one that holds a single stock, on a board that has several.
type format struct{ key, ofBoard, ofPlain, ofStock string }

var formats = []format{
	{key: "svg", ofBoard: "This diagram (SVG)", ofPlain: "This diagram (SVG)"},
	{key: "png", ofBoard: "The generations as a picture (PNG)", ofPlain: "The charts (PNG)"},
	{key: "gif", ofBoard: "An animation (GIF)"},
	{key: "csv", ofBoard: "Every cell as a table (CSV)", ofPlain: "The run as a table (CSV)", ofStock: "Every cell's %s as a table (CSV)"},
	{key: measures, ofBoard: "The measures as a table (CSV)"},
	{key: "json", ofBoard: "The run for programs (JSON)", ofPlain: "The run for programs (JSON)"},
	{key: "txt", ofBoard: "The run as text", ofPlain: "The run as text"},
	{key: "rle", ofBoard: "The last board for Golly (RLE)", ofStock: "The last board's %s for Golly (RLE)"},
	{key: "xmile", ofBoard: "The model for Stella (XMILE)", ofPlain: "The model for Stella (XMILE)"},
}

// formatsOf writes a format of one stock as "csv:fire".
func formatsOf(m *model.Model) (entries []Entry) {
	c := library.Open(m)
	stocks := c.System.Names(system.Stock)
	for _, f := range formats {
		switch {
		case c.Plain != nil && f.ofPlain != "":
			entries = append(entries, Entry{f.key, f.ofPlain})
		case c.Plain != nil:
		case f.ofStock != "" && len(stocks) > 1:
			for _, stock := range stocks {
				entries = append(entries, Entry{f.key + ":" + stock, fmt.Sprintf(f.ofStock, stock)})
			}
		default:
			entries = append(entries, Entry{f.key, f.ofBoard})
		}
	}
	return entries
}

// fileName names a download for its model, and for the part that it holds, if any.
func fileName(m *model.Model, c Choices, part, ending string) string {
	name := m.Name()
	if file := path.Base(c.Model); name == "model" && c.Text != nil { // its text gives it no name
		name = strings.TrimSuffix(file, path.Ext(file))
	}
	return app.FileName(name+" "+part) + "." + ending
}

// DownloadRequest asks for "xlsx", for "source", which is the model's own file, or for one of Model.Formats.
type DownloadRequest struct {
	Choices    Choices `json:"choices"`
	Format     string  `json:"format"`
	AllowLarge bool    `json:"allowLarge"`
	// Step and Pick are those of the frame that a diagram shows.
	Step int    `json:"step"`
	Pick string `json:"pick"`
}

// Download describes a file that has been delivered.
type Download struct {
	// Command writes the same file, if any does.
	Command string   `json:"command"`
	Notes   []string `json:"notes"`
	// Keeps says that Open can take the model and its start from the file again.
	Keeps bool `json:"keeps"`
}

// Download delivers the file that the command would write.
func (s *Session) Download(ctx context.Context, r DownloadRequest) (d Download, err error) {
	m, err := s.build(ctx, r.Choices)
	if err != nil && r.Format == source && r.Choices.Text != nil {
		s.host.Deliver(path.Base(r.Choices.Model), []byte(*r.Choices.Text))
		const note = "the text is saved as it stands, though it does not run yet"
		return Download{Keeps: r.Choices.Cells == nil, Notes: []string{note}}, nil
	}
	if err != nil {
		return d, err
	}
	o, _ := s.options(ctx, r.Choices) // build has checked them
	if r.Format == source {
		return s.deliverOwnFile(m, path.Base(sourceName(m, r.Choices)))
	}
	ending, stock, _ := strings.Cut(r.Format, ":")
	to := app.Output{Path: fileName(m, r.Choices, stock, ending), Force: true}
	known := s.notes
	s.notes = nil
	// Advice inside a run's text is worded as the command words it. A run's only notes are the model's.
	runner := s.app
	runner.Terms, runner.Note = message.Option.String, func(string) {}
	var verb string
	var more []message.Option
	switch r.Format {
	case "xlsx", "xmile", "svg":
		job := app.ExportJob{Model: o, Output: to, AllowLarge: r.AllowLarge && r.Format == "xlsx"}
		if r.Format == "svg" {
			job.Moment, more = r.moment(m)
		} else if job.AllowLarge {
			more = append(more, message.AllowLarge)
		}
		verb, err = "export", s.app.Export(ctx, job)
	case measures:
		to.Path, more = fileName(m, r.Choices, measures, "csv"), append(more, message.Measures)
		verb, err = "run", runner.Run(ctx, app.RunJob{Model: o, Output: to, Measures: true})
	default:
		if stock != "" {
			more = append(more, message.Variable.Is(stock))
		}
		verb, err = "run", runner.Run(ctx, app.RunJob{Model: o, Output: to, Variable: stock})
	}
	if err != nil {
		return d, err
	}
	return Download{
		Command: command(verb, o, append(more, message.Output.Is(to.Path))...),
		Notes:   slices.DeleteFunc(s.notes, func(note string) bool { return slices.Contains(known, note) }),
		Keeps:   r.Format == "xlsx",
	}, s.deliver(to.Path)
}

func (s *Session) deliverOwnFile(m *model.Model, name string) (Download, error) {
	_, text, notes, err := library.Open(m).OwnFile()
	if err != nil {
		return Download{}, err
	}
	d := Download{Keeps: true}
	for _, note := range notes {
		d.Notes = append(d.Notes, note.In(s.host.Terms))
	}
	s.host.Deliver(name, []byte(text))
	return d, nil
}

func (r DownloadRequest) moment(m *model.Model) (app.Moment, []message.Option) {
	if p := library.Open(m).Plain; p != nil {
		time := p.Clock.Time(r.Step)
		return app.Moment{Time: &time}, []message.Option{message.Time.Is(expr.Format(time))}
	}
	return app.Moment{Cell: r.Pick, Generation: &r.Step}, []message.Option{message.Cell.Is(r.Pick), message.Generation.Is(fmt.Sprint(r.Step))}
}

func sourceName(m *model.Model, c Choices) string {
	if c.Text != nil {
		return c.Model
	}
	return m.Name() + ".toml"
}

// command writes the command line that makes the same choices.
func command(verb string, o model.Options, more ...message.Option) string {
	if o.Generations != 0 {
		more = slices.Insert(more, 0, message.Generations.Is(strconv.Itoa(max(o.Generations, 0))))
	}
	if o.SeedChosen {
		more = slices.Insert(more, 0, message.Seed.Is(strconv.Itoa(o.Seed)))
	}
	words := append([]string{verb}, request.Request(o).Flags()...)
	for _, option := range more {
		if words = append(words, option.Is("").String()); option.Value != "" {
			words = append(words, option.Value)
		}
	}
	return parts.CommandLine(words)
}
