// Package datafile reads what a plain model needs of other files: the parts that
// its text names, and the tables of data that the user gives. It opens a model's own
// files only inside the model's folder. It runs nothing.
package datafile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// Reader is the draft.Files of one reading of one model.
type Reader struct {
	Store    fs.FS
	Input    io.Reader // for a table named "-"
	Encoding string
	// Folder is the model's, or empty if it has none. Root, if set, is a wider one that it may read.
	Folder, Root string
	// Data has the paths of the user's tables.
	Data []string
	// Saved is what a workbook has kept of files that need not be there.
	Saved draft.Outside

	opened map[string]*input.File // by the name that the model writes
	grids  map[[2]string]*grid    // by that name and the sheet
	tables []input.Table          // of Data
	// mentioned has the keys of all the texts in those.
	mentioned map[string]bool
	notes     []message.Text
	paths     []string
	points    int
}

// Answer implements draft.Files.
func (r *Reader) Answer(d *draft.Draft, q draft.Query) (a draft.Answer, err error) {
	defer r.tell(d)
	d.Outside.FirstDate = cmp.Or(d.Outside.FirstDate, r.Saved.FirstDate)
	f, err := r.open(q.File)
	if err != nil {
		if saved, missing := r.Saved.Answer(d, q); missing == nil {
			return saved, nil
		}
		return a, err
	}
	switch q.Kind {
	case draft.WholeText:
		a.Text = f.Text
	case draft.Headed:
		a.Graphs, err = r.headed(d, f, q)
	default:
		a, err = r.cells(f, q)
	}
	for _, g := range a.Graphs {
		err = cmp.Or(err, r.count(f.Name, g))
	}
	return a, err
}

func (r *Reader) note(format string, args ...any) {
	r.notes = append(r.notes, message.New(format, args...))
}

// tell gives the draft the paths that were read, and the notes that it does not have yet.
func (r *Reader) tell(d *draft.Draft) {
	d.Opened = r.paths
	for _, note := range r.notes {
		if !slices.ContainsFunc(d.Notes, func(old message.Text) bool { return old.String() == note.String() }) {
			d.Notes = append(d.Notes, note)
		}
	}
	r.notes = nil
}

func (r *Reader) count(file string, s draft.Series) error {
	if r.points += len(s.Y); r.points > limit.DataPoints {
		return limit.Errorf("%s: the data is too large; the limit is %s points in all", file, message.Number(limit.DataPoints))
	}
	return nil
}

// open finds a file that the model names: where it says, or else by its last part. An old
// .xls file gives way to the .xlsx that it has been saved as.
func (r *Reader) open(written string) (*input.File, error) {
	if f := r.opened[written]; f != nil {
		return f, nil
	}
	if r.Folder == "" && r.Root == "" {
		return nil, message.Errorf("the model reads %s, and has no folder to look in; name one with %s", written, message.Root)
	}
	name, folder := strings.ReplaceAll(written, `\`, "/"), cmp.Or(r.Folder, r.Root)
	asWritten := filepath.Join(folder, name)
	if filepath.IsAbs(name) {
		asWritten = filepath.Clean(name)
	}
	places := []string{asWritten, filepath.Join(folder, path.Base(name))}
	if strings.EqualFold(path.Ext(name), ".xls") {
		places = []string{places[0] + "x", places[0], places[1] + "x", places[1]}
	}
	isOutside := false
	for _, place := range places {
		f, err := r.openFile(files.Within{Store: r.Store, Folder: folder}, place, nil)
		if errors.Is(err, files.ErrOutside) && r.Root != "" {
			f, err = r.openFile(files.Within{Store: r.Store, Folder: r.Root}, place, nil)
		}
		isOutside = isOutside || errors.Is(err, files.ErrOutside)
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, files.ErrOutside):
			continue
		case err != nil:
			return nil, err
		case place != asWritten:
			r.note("the model names the file %s, and %s is read in its place", written, f.Name)
		}
		return f, r.keep(written, f)
	}
	if isOutside && !path.IsAbs(name) {
		return nil, message.Errorf("the file %s lies outside the model's folder, or is a link to one that does; copy it there, or name a wider folder with %s",
			written, message.Root)
	}
	return nil, fmt.Errorf("the file %s is missing; %w", written, draft.ErrMissing)
}

// keep refuses a file that would stand for two in different folders.
func (r *Reader) keep(written string, f *input.File) error {
	folderOf := func(name string) string { return strings.ToLower(path.Dir(strings.ReplaceAll(name, `\`, "/"))) }
	for other, g := range r.opened {
		if g.Name == f.Name && folderOf(other) != folderOf(written) {
			return fmt.Errorf("%s cannot stand for both %s and %s; put each in the folder that the model names", f.Name, other, written)
		}
	}
	if r.opened == nil {
		r.opened = map[string]*input.File{}
	}
	r.opened[written] = f
	return nil
}

func (r *Reader) openFile(store fs.FS, name string, stdin io.Reader) (*input.File, error) {
	if ending := strings.ToLower(filepath.Ext(name)); ending == ".vdf" || ending == ".vdfx" {
		return nil, fmt.Errorf("%s: is Vensim's binary data; in Vensim choose Model > Export Dataset, and save it as .csv or .tab", name)
	}
	if name == "-" && stdin == nil {
		name = "./-"
	}
	f, err := input.Options{Encoding: r.Encoding}.OpenOrRead(store, name, stdin)
	if err != nil {
		return nil, err
	}
	if r.paths = append(r.paths, name); !f.Note.IsZero() {
		r.notes = append(r.notes, f.Note)
	}
	return f, nil
}
