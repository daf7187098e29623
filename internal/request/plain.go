package request

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"testing/fstest"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Plain is a plain model with a user's choices made.
type Plain struct {
	*plain.Model
	// Flags are the command-line flags that give it.
	Flags []string
	// EveryChosen says that the user has chosen the time between saved rows.
	EveryChosen bool
}

// Plain gives the request's model if it is a plain one. For a board model it
// gives nil, and leaves the request ready for Build, which may then be called
// any number of times.
func (r *Request) Plain() (*Plain, error) {
	r.Input = input.AsStream(r.Input)
	if r.Model == "" || r.Model == "-" && r.Pattern == "-" {
		return nil, nil
	}
	file, err := r.openModel(r.Model)
	if err != nil {
		return nil, err
	}
	read, err := modelfile.Read(file.Name, file.Text)
	switch {
	case err != nil:
		return nil, err
	case read.Plain != nil:
		return r.choosePlain(read.Plain)
	case r.Model != "-":
		r.Files = readOnce{cmp.Or(r.Files, fs.FS(files.Disk{})), r.Model, file.Text}
	}
	return nil, nil
}

// readOnce keeps the text of a model's file, which may be a pipe that cannot be read again.
type readOnce struct {
	others     fs.FS
	path, text string
}

func (r readOnce) Open(path string) (fs.File, error) {
	if path == r.path {
		return fstest.MapFS{"model": {Data: []byte(r.text)}}.Open("model")
	}
	return r.others.Open(path)
}

func (r readOnce) Stat(path string) (fs.FileInfo, error) { return fs.Stat(r.others, path) }

func (r Request) choosePlain(draft *plain.Draft) (*Plain, error) {
	given := r.boardChoices()
	given.add(r.Rule != "", message.Rule, r.Rule)
	if len(given) > 0 {
		return nil, message.Errorf("%s is a plain model, with no board, so it takes no %s", draft.Name, given[0].Is(""))
	}
	if r.Generations != 0 {
		return nil, message.Errorf("%s is a plain model, with no generations; to end its run at another time, use %s", draft.Name, message.Stop)
	}
	m, err := plain.Build(draft)
	if err != nil {
		return nil, err
	}
	if m, err = r.setClock(m); err != nil {
		return nil, err
	}
	set := map[int]string{}
	for _, name := range slices.Sorted(maps.Keys(r.Constants)) {
		if v, err := m.Input(name); err == nil && set[v.Slot] != "" {
			return nil, fmt.Errorf("%s and %s are the same constant; set it once", set[v.Slot], name)
		} else if err == nil {
			set[v.Slot] = name
		}
		if m, err = m.With(name, r.Constants[name]); err != nil {
			return nil, err
		}
	}
	if r.Seed != 0 {
		if m.Seed == system.None {
			m.Notes = append(m.Notes, message.New("%s has no effect, since %s draws no random numbers", message.Seed, m.Name))
		} else if m, err = m.WithSeed(r.Seed); err != nil {
			return nil, err
		}
	}
	return &Plain{m, r.Flags(), r.Every != nil}, nil
}

func (r Request) setClock(m *plain.Model) (_ *plain.Model, err error) {
	if len(r.clockChoices()) == 0 {
		return m, nil
	}
	c := m.Clock
	c.DT, c.Start, c.Stop, c.Every = *cmp.Or(r.DT, &c.DT), *cmp.Or(r.Start, &c.Start), *cmp.Or(r.Stop, &c.Stop), *cmp.Or(r.Every, &c.Every)
	if r.Every == nil && m.Clock.Every == m.Clock.DT { // the file saves every step
		c.Every = 0
	}
	if r.Method != "" {
		if c.Method, err = plain.ParseMethod(r.Method); err != nil {
			return nil, err
		}
	}
	if m, err = m.WithClock(c); err != nil {
		return nil, err
	}
	if last := c.Time(c.Steps()); math.Abs(last-c.Stop) > c.DT/100 {
		m.Notes = append(m.Notes, message.New("steps of %s do not end at %s, so the last time is %s", plain.Brief(c.DT), expr.Format(c.Stop), plain.Brief(last)))
	}
	return m, nil
}
