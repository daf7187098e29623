package request

import (
	"cmp"
	"io/fs"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/lifesheet/lifesheet/internal/analysis/fit"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/request/datafile"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Plain is a plain model with a user's choices made.
type Plain struct {
	*plain.Model
	// Flags are the command-line flags that give it.
	Flags []string
	// EveryChosen says that the user has chosen the time between saved rows.
	EveryChosen bool
	Scenarios   []plain.Scenario
	// Fit is the one that gave it its constants, or nil.
	Fit *fit.Result

	asked Request
}

// Plain gives the request's model if it is a plain one. For a board model it
// gives nil, and leaves the request ready for Build, which may then be called
// any number of times. If the model is a workbook, the request takes its choices.
func (r *Request) Plain() (*Plain, error) {
	r.Input = input.AsStream(r.Input)
	if r.Model == "" || r.Model == "-" && r.Pattern == "-" {
		return nil, nil
	}
	file, err := r.openModel(r.Model)
	if err != nil {
		return nil, err
	}
	if file.IsWorkbook() {
		if err := r.openWorkbook(file); err != nil {
			return nil, err
		}
		return r.Plain()
	}
	once, isKept := r.Files.(readOnce)
	read, err := modelfile.Read(file.Name, file.Text, r.ownFiles())
	switch {
	case err != nil:
		return nil, err
	case read.Plain != nil:
		if !file.Note.IsZero() {
			read.Plain.Notes = append(read.Plain.Notes, file.Note)
		}
		read.Plain.ByName = r.isNamed()
		read.Plain.Notes = append(read.Plain.Notes, once.notes...)
		return r.choosePlain(read.Plain)
	case r.Model != "-" && !isKept:
		r.Files = readOnce{FS: cmp.Or(r.Files, fs.FS(files.Disk{})), model: file}
	}
	return nil, nil
}

// readOnce keeps a model's file, which may be a pipe that cannot be read again.
type readOnce struct {
	fs.FS
	model *input.File
	// If the model came from a workbook, these are its path, and the choices and notes that came with it.
	workbook  string
	inherited choices
	notes     []message.Text
	outside   draft.Outside
}

// SavedFiles are files that also hold what a workbook has kept of its model's other files.
type SavedFiles interface{ Saved() draft.Outside }

// FilesOf gives a model the files that it names, and the user's data. Its path is "-" if it has no folder.
func (r Request) FilesOf(path string) *datafile.Reader {
	from := &datafile.Reader{Store: cmp.Or(r.Files, fs.FS(files.Disk{})), Input: r.Input, Encoding: r.Encoding, Root: r.Root, Data: r.Data}
	if once, ok := r.Files.(readOnce); ok {
		from.Store = once.FS
	}
	if path != "-" {
		from.Folder = filepath.Dir(path)
	}
	return from
}

// ownFiles is FilesOf for the request's model. One from a workbook reads no file of its own.
func (r Request) ownFiles() *datafile.Reader {
	from := r.FilesOf(r.Model)
	if store, ok := from.Store.(SavedFiles); ok {
		from.Saved = store.Saved()
	}
	if once, _ := r.Files.(readOnce); once.workbook != "" {
		from.Folder, from.Root, from.Saved = "", "", once.outside
	}
	return from
}

func (r readOnce) Stat(path string) (fs.FileInfo, error) { return fs.Stat(r.FS, path) }

func (r Request) choosePlain(d *draft.Draft) (*Plain, error) {
	given := r.boardChoices()
	given.add(r.Rule != "", message.Rule, r.Rule)
	if len(given) > 0 {
		return nil, message.Errorf("%s is a plain model, with no board, so it takes no %s", d.Name, given[0].Is(""))
	}
	if r.Generations != 0 {
		return nil, message.Errorf("%s is a plain model, with no generations; to end its run at another time, use %s", d.Name, message.Stop)
	}
	changes := plain.Changes{Inputs: r.Constants, Start: r.Start, Stop: r.Stop, DT: r.DT, Every: r.Every}
	if r.Method != "" {
		var err error
		if changes.Method, err = draft.ParseMethod(r.Method); err != nil {
			return nil, err
		}
	}
	m, err := plain.BuildWith(d, changes)
	if err != nil {
		return nil, err
	}
	c := m.Clock
	if len(r.clockChoices()) > 0 {
		m.Notes = append(m.Notes, missedStop(c)...)
	}
	m.Notes = append(m.Notes, pastSliders(m, r.Constants)...)
	if r.SeedChosen || r.Seed != 0 {
		if m.Seed == system.None {
			m.Notes = append(m.Notes, message.New("%s has no effect, since %s draws no random numbers", message.Seed, m.Name))
		} else if m, err = m.WithSeed(r.Seed); err != nil {
			return nil, err
		}
	}
	scenarios, err := r.chooseScenarios(m)
	if err != nil {
		return nil, err
	}
	for _, s := range scenarios {
		m.Notes = append(m.Notes, scenarioNotes(m, s)...)
	}
	return &Plain{Model: m, Flags: r.plainFlags(), EveryChosen: r.Every != nil, Scenarios: scenarios, asked: r}, nil
}

// Fitted gives the model with the values of a fit.
func (p *Plain) Fitted(result *fit.Result) (*Plain, error) {
	r := p.asked
	r.Constants = result.Values()
	for name, value := range p.asked.Constants {
		own, _, _ := p.InputValue(name)
		if !slices.ContainsFunc(result.Constants, func(c fit.Constant) bool { return c.Label == own }) {
			r.Constants[name] = value
		}
	}
	fitted, err := r.choosePlain(p.Draft)
	if err == nil {
		fitted.Fit = result
	}
	return fitted, err
}

func (r Request) plainFlags() []string {
	if r.SeedChosen || r.Seed != 0 {
		return append(r.Flags(), message.Seed.String(), strconv.Itoa(r.Seed))
	}
	return r.Flags()
}

func missedStop(c draft.Clock) []message.Text {
	last := c.Time(c.Steps())
	if math.Abs(last-c.Stop) <= c.DT/100 {
		return nil
	}
	return []message.Text{message.New("steps of %s do not end at %s, so the last time is %s",
		expr.Brief(c.DT), expr.Format(c.Stop), expr.Brief(last))}
}

// pastSliders notes the numbers that have been set past the ends of their sliders.
func pastSliders(m *plain.Model, set map[string]float64) (notes []message.Text) {
	for _, name := range slices.Sorted(maps.Keys(set)) {
		v, err := m.Input(name)
		if err != nil || m.Details[v.Slot].Def == nil { // a graph's point, or the seed
			continue
		}
		if def, value := m.Details[v.Slot].Def, set[name]; def.OnlySlider && (value < def.Range.Min || value > def.Range.Max) {
			notes = append(notes, message.New("%s is %s, past the end of its slider, which goes from %s to %s",
				v.Name, expr.Format(value), expr.Format(def.Range.Min), expr.Format(def.Range.Max)))
		}
	}
	return notes
}
