package compare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/system"
)

// checkInputs lists a workbook's inputs that differ from those that the user
// named. If the user gives another start, it returns the setup with that start.
func (j job) checkInputs(ctx context.Context, book *runfile.Workbook) (*sim.Setup, error) {
	s, run := book.Setup, book.Run
	differ := func(name string, file, model float64) {
		run.AddConstant(runfile.Constant{Name: name, File: file, Model: model})
	}
	for _, name := range slices.Sorted(maps.Keys(j.Constants)) {
		v, entry, err := s.Model.Input(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", run.Name, err)
		}
		differ(v.EntryName(entry), v.Values[entry], j.Constants[name])
	}
	if j.SeedChosen && s.Model.Streams > 0 {
		differ(layout.SeedName, float64(s.Seed), float64(j.Seed))
	}
	var edges grid.Edges
	if j.Edges != "" {
		var err error
		if edges, err = grid.ParseEdges(j.Edges); err != nil {
			return nil, err
		}
		wrap := map[grid.Edges]float64{grid.Wrap: 1}
		differ(layout.WrapName, wrap[s.Edges], wrap[edges])
	}
	r := j.Request
	if edges == grid.Infinite {
		r.Generations = cmp.Or(r.Generations, s.Generations)
	} else {
		r.Rows, r.Cols = cmp.Or(r.Rows, s.Size.Rows), cmp.Or(r.Cols, s.Size.Cols)
	}
	if r.Model == "" && r.Rule == "" {
		if !r.HasStart() {
			return nil, checkSize(run, grid.Size{Rows: cmp.Or(r.Rows, s.Size.Rows), Cols: cmp.Or(r.Cols, s.Size.Cols)})
		}
		r.Model = s.Model.Name
		if s.Rule != nil && r.Model != builtin.Life {
			r.Rule = s.Rule.String()
		}
	}
	if !j.SeedChosen {
		r.Seed = s.Seed
	}
	asked, _, err := r.Build(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", run.Name, err)
	}
	if !slices.Equal(asked.Model.Names(system.Stock, system.Flow), s.Model.Names(system.Stock, system.Flow)) || asked.Model.Name != s.Model.Name {
		return nil, message.Errorf("%s: the workbook holds the model %s, not %s; choose its own with %s or %s",
			run.Name, s.Model.Name, asked.Model.Name, message.Model, message.Rule)
	}
	for _, v := range asked.Model.Of(system.Constant, system.Table) {
		if theirs := s.Model.Find(v.ID, v.Kind); j.Rule != "" && theirs != nil {
			for entry := range min(len(v.Values), len(theirs.Values)) {
				differ(v.EntryName(entry), theirs.Values[entry], v.Values[entry])
			}
		}
	}
	if err := checkSize(run, asked.Size); err != nil || !r.HasStart() {
		return nil, err
	}
	return withStart(s, asked)
}

// withStart gives s with the start of asked, or nil if it has that already.
func withStart(s, asked *sim.Setup) (*sim.Setup, error) {
	run, err := asked.Begin()
	if err != nil {
		return nil, err
	}
	board := run.Stock(asked.Model.StartStock)
	if slices.Equal(board, s.Start[s.Model.StartStock]) {
		return nil, nil
	}
	other := *s
	other.Start = maps.Clone(s.Start)
	other.Start[s.Model.StartStock] = board
	return &other, nil
}
