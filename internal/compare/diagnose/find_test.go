package diagnose_test

import (
	"slices"
	"testing"

	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/compare/diagnose"
	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/request"
)

func setupOf(t testing.TB, r request.Request) *sim.Setup {
	t.Helper()
	s, _, err := r.Build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// evidence sets the first stock of one setup's run, late by some generations, beside another setup.
func evidence(t testing.TB, made, model *sim.Setup, late int) *diagnose.Evidence {
	t.Helper()
	file := &runfile.Run{Size: made.Size}
	err := made.Each(t.Context(), func(run *sim.Run) error {
		board, err := run.Field(made.Model.StartStock)
		file.Frames = append(file.Frames, runfile.Frame{
			Time: float64(run.Time() + late), Boards: map[int][]float64{model.Model.StartStock: slices.Clone(board)},
		})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return &diagnose.Evidence{Setup: model, Run: file}
}

func TestFind(t *testing.T) {
	t.Parallel()
	type choices = request.Request
	for _, c := range []struct {
		made, model choices
		late        int
		name        diagnose.Name
		detail      string
	}{
		{choices{Edges: "wrap"}, choices{}, 0, diagnose.WrappedEdges, "If that is meant, compare with --edges wrap."},
		{choices{}, choices{Edges: "wrap"}, 0, diagnose.DeadEdges, "If that is meant, compare with --edges dead."},
		{choices{Rule: "B3/S12"}, choices{}, 0, diagnose.CountsSelf, ""},
		{choices{Rule: "B3/S23V"}, choices{}, 0, diagnose.FourNeighbors, ""},
		{choices{Rule: "B3/S012345678"}, choices{}, 0, diagnose.Uniflow, "In Stella, make each flow a biflow."},
		{choices{}, choices{}, 2, diagnose.TimeShift, "The file is 2 steps behind: its time 8 holds generation 6."},
		{choices{Rule: "B36/S23"}, choices{}, 0, diagnose.OtherRule, "The changes follow the rule B36/S23."},
	} {
		t.Run(string(c.name), func(t *testing.T) {
			for _, r := range []*choices{&c.made, &c.model} {
				r.Random, r.Rows, r.Cols, r.Generations = new(0.6), 60, 60, 6
			}
			e := evidence(t, setupOf(t, c.made), setupOf(t, c.model), c.late)
			d, err := diagnose.Find(t.Context(), e, nil)
			found, skipped := d.Findings, d.Skipped
			if err != nil || len(skipped) > 0 || e.Fits(t.Context()) || len(found) != 1 {
				t.Fatalf("found %v, skipped %v, error %v; want one cause", found, skipped, err)
			}
			if f := found[0]; f.Name != c.name || f.Detail.String() != c.detail {
				t.Errorf("got %s: %q, want %s: %q", f.Name, f.Detail, c.name, c.detail)
			}
		})
	}
}
