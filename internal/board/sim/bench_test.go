package sim_test

import (
	"testing"

	"github.com/lifesheet/lifesheet/internal/board/sim"
)

func benchmarkRun(b *testing.B, s *sim.Setup, visit func(*sim.Run) error) {
	b.ReportAllocs()
	for b.Loop() {
		if err := s.Each(b.Context(), visit); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*s.Size.Cells()*(s.Generations+1)), "ns/cell")
}

func readMeasures(r *sim.Run) error {
	_, err := r.Measures()
	return err
}

func BenchmarkMeasures(b *testing.B) {
	for _, c := range []struct {
		name string
		choices
	}{
		{"life", choices{Random: new(0.4), Edges: "wrap", Generations: 1000}},
		{"life-like", choices{Rule: "B37/S23", Random: new(0.4), Generations: 1000}},
		{"generations", choices{Rule: "B2/S345/C4", Random: new(0.4), Generations: 1000}},
		{"percolation", choices{Model: "percolation", Generations: 1000}},
		{"forest-fire", choices{Model: "forest-fire", Generations: 40}},
		{"ising", choices{Model: "ising", Generations: 40}},
	} {
		c.Rows, c.Cols = 512, 512
		b.Run(c.name, func(b *testing.B) { benchmarkRun(b, build(b, c.choices), readMeasures) })
	}
}

// BenchmarkEveryField reads what the workbook does.
func BenchmarkEveryField(b *testing.B) {
	s := build(b, choices{Rows: 50, Cols: 150, Random: new(0.4), Generations: 100})
	fields := s.Model.Fields()
	benchmarkRun(b, s, func(r *sim.Run) error {
		if _, err := r.Fields(fields); err != nil {
			return err
		}
		return readMeasures(r)
	})
}

// BenchmarkOneStep is what compare and sweep repeat.
func BenchmarkOneStep(b *testing.B) { benchmarkRun(b, build(b, choices{Generations: 1}), readMeasures) }

func BenchmarkTextbook(b *testing.B) { benchmarkRun(b, build(b, choices{}), readMeasures) }

func BenchmarkGrow(b *testing.B) {
	for b.Loop() {
		build(b, choices{Pattern: "r-pentomino", Edges: "infinite", Generations: 1103})
	}
}
