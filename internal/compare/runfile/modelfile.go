package runfile

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/modelfile/vensim"
	"github.com/lifesheet/lifesheet/internal/modelfile/xmile"
	"github.com/lifesheet/lifesheet/internal/plain"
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

// runModel gives the model in a file, and the table of all its variables at every step.
func runModel(ctx context.Context, f *input.File) (*plain.Model, *input.Table, error) {
	file, err := modelfile.Read(f.Name, f.Text)
	if err != nil {
		return nil, nil, err
	}
	if file.Plain == nil {
		return nil, nil, fmt.Errorf("%s: is a board model; run it, and compare its output", f.Name)
	}
	m, err := plain.Build(file.Plain)
	if err != nil {
		return nil, nil, err
	}
	if m.Clock.Steps() >= limit.RunValues/len(m.Vars) {
		return nil, nil, tooManyValues(f.Name)
	}
	vars := m.Variables()
	header := []string{"time"}
	for _, v := range vars {
		header = append(header, v.Name)
	}
	t := &input.Table{File: f.Name, Rows: [][]string{header}}
	return m, t, m.Each(ctx, func(r *plain.Run) error {
		row := []string{expr.Format(r.Time())}
		for _, v := range vars {
			row = append(row, expr.Format(r.Values[v.Slot]))
		}
		t.Rows = append(t.Rows, row)
		return nil
	})
}

func modelNotes(m *plain.Model) []message.Text {
	notes := []message.Text{message.New("The file was run by its own clock (%s).", m.Clock.String())}
	for _, note := range m.Notes {
		notes = append(notes, message.New("In the file, %s.", note))
	}
	return notes
}

func readPlainModel(ctx context.Context, names *plainNames, f *input.File) ([]*PlainRun, error) {
	m, t, err := runModel(ctx, f)
	if err != nil {
		return nil, err
	}
	runs, err := readPlainSheet(names, f.Name, t)
	if err == nil && len(runs) == 0 {
		err = fmt.Errorf("%s: nothing to compare: none of its variables has the name of one in %s", f.Name, names.model.Name)
	}
	for _, run := range runs {
		run.Layout = ModelLayout
		run.Exact = true
		run.DT = m.Clock.DT
		run.Method = m.Clock.Method
		run.Notes = modelNotes(m)
		if m.Seed != system.None {
			run.Seed = new(m.Vars[m.Seed].Values[0])
		}
	}
	return runs, err
}

// readModel reads a plain model whose variables are the cells of a board.
func (r Reader) readModel(ctx context.Context, f *input.File) ([]*Run, error) {
	m, t, err := runModel(ctx, f)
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
