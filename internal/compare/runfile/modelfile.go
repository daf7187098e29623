package runfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/modelfile/vensim"
	"github.com/lifesheet/lifesheet/internal/modelfile/xmile"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// ModelLayout is the Layout of the run that a model's file gives.
const ModelLayout = "a model"

var (
	modelEndings = []string{".toml", ".xmile", ".stmx", ".itmx", ".mdl"}
	tomlFormat   = regexp.MustCompile(`^(\s*#.*\n)*\s*format\s*=`)
)

// isModel also goes by the name, so that a damaged model gets its reader's message.
func isModel(f *input.File) bool {
	if f.IsWorkbook() || len(f.Text) > limit.ImportBytes {
		return false
	}
	mayBeVensim := strings.Contains(f.Text, "~") // which spares a long table a slow search
	return slices.Contains(modelEndings, strings.ToLower(filepath.Ext(f.Name))) ||
		tomlFormat.MatchString(f.Text) || xmile.Is(f.Text) || mayBeVensim && vensim.Is(f.Text)
}

func buildModel(f *input.File, from draft.Files) (*plain.Model, error) {
	file, err := modelfile.Read(f.Name, f.Text, from)
	if err != nil {
		return nil, err
	}
	if file.Plain == nil {
		return nil, fmt.Errorf("%s: is a board model; run it, and compare its output", f.Name)
	}
	m, err := plain.Build(file.Plain)
	if err == nil && m.Clock.Steps() >= limit.RunValues/len(m.Vars) {
		err = tooManyValues(f.Name)
	}
	return m, err
}

func modelNotes(m *plain.Model) []message.Text {
	notes := []message.Text{message.New("The file was run by its own clock (%s).", m.Clock.String())}
	for _, note := range m.Notes {
		notes = append(notes, message.New("In the file, %s.", note))
	}
	return notes
}

// readPlainModel runs a file with the key's draws, and no further than the key,
// whose values may depend on its stop time.
func readPlainModel(ctx context.Context, key *plain.Model, f *input.File, from draft.Files) ([]*PlainRun, error) {
	m, err := buildModel(f, from)
	if err == nil && key.Seed != system.None {
		m, err = m.WithSeed(int(key.Vars[key.Seed].Values[0]))
	}
	if err != nil {
		return nil, err
	}
	run := &PlainRun{Name: f.Name, Layout: ModelLayout, Exact: true, DT: m.Clock.DT, Method: m.Clock.Method, Notes: modelNotes(m)}
	var slots []int // for each series
	for _, v := range m.Variables() {
		if same, err := key.Variable(v.Name); err == nil {
			run.Series = append(run.Series, Series{Var: same})
			slots = append(slots, v.Slot)
		} else {
			run.Unplaced = append(run.Unplaced, v.Name)
		}
	}
	if slots == nil {
		return nil, fmt.Errorf("%s: nothing to compare: none of its variables has the name of one in %s", f.Name, key.Name)
	}
	end := key.Clock.Time(key.Clock.Steps()) + key.Clock.DT/4
	r, err := m.Begin()
	for ; err == nil; err = cmp.Or(ctx.Err(), r.Advance()) {
		run.Times = append(run.Times, r.Time())
		for i, slot := range slots {
			run.Series[i].Values = append(run.Series[i].Values, timetable.Printed{X: r.Values[slot]})
		}
		if r.Step() == m.Clock.Steps() || r.Time()+m.Clock.DT > end {
			return []*PlainRun{run}, nil
		}
	}
	return nil, err
}

// readModel reads a plain model whose variables are the cells of a board.
func (r Reader) readModel(ctx context.Context, f *input.File) ([]*Run, error) {
	m, err := buildModel(f, nil)
	if err != nil {
		return nil, err
	}
	t, err := tabulate(ctx, m)
	if err != nil {
		return nil, err
	}
	runs, err := r.readTable(f.Name, t)
	if errors.Is(err, errNoRun) {
		err = message.Errorf("%s: is a model with no cells such as B4 or cell[B,4]; give the model to compare it with as %s", f.Name, message.Model)
	}
	for _, run := range runs {
		run.Layout = ModelLayout
		run.DT = m.Clock.DT
		run.Notes = append(modelNotes(m), run.Notes...)
	}
	return runs, err
}

// tabulate gives all of a model's variables at every step.
func tabulate(ctx context.Context, m *plain.Model) (*input.Table, error) {
	vars := m.Variables()
	header := []string{"time"}
	for _, v := range vars {
		header = append(header, v.Name)
	}
	t := &input.Table{File: m.Draft.File, Rows: [][]string{header}}
	return t, m.Each(ctx, func(r *plain.Run) error {
		row := []string{expr.Format(r.Time())}
		for _, v := range vars {
			row = append(row, expr.Format(r.Values[v.Slot]))
		}
		t.Rows = append(t.Rows, row)
		return nil
	})
}
