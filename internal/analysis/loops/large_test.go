package loops

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/plain"
)

// dense has stocks that all read each other, with weights of at most weak. But the
// first four make a ring with weights of 1, whose loop is then the strongest.
func dense(stocks, stop int, weak float64) *plain.Model {
	random := rand.New(rand.NewPCG(1, 3))
	var lines []string
	for i := range stocks {
		var terms []string
		for j := range stocks {
			weight := weak * (2*random.Float64() - 1)
			if i < 4 && j == (i+3)%4 {
				weight = 1
			}
			terms = append(terms, fmt.Sprintf("%.6f * s%d", weight, j))
		}
		lines = append(lines, fmt.Sprintf("stocks.s%d = %d\nflows.f%[1]d = { to = 's%[1]d', equation = '(%[3]s) / 50' }",
			i, 1+i%5, strings.Join(terms, " + ")))
	}
	return model(stop, 0.25, lines...)
}

// shared has an array of stocks whose flows each read the sum of them all.
func shared(stocks int, rate float64) *plain.Model {
	return parse(strings.ReplaceAll(fmt.Sprintf("{UTF-8}\nD: (d1-d%d)\ns[D] = INTEG(f[D], 1)\nf[D] = %v * SUM(s[D!])\n"+
		"INITIAL TIME = 0\nFINAL TIME = 9\nTIME STEP = 1\nSAVEPER = 1\n", stocks, rate), "\n", " ~~|\n"))
}

func TestTheStrongestOfTooManyLoopsIsFound(t *testing.T) {
	m := dense(30, 5, 0.01)
	r := find(t, m)
	if r.Complete || len(r.Loops) > limit.Loops || r.Loops[0].Key != "s0 → f1 → s1 → f2 → s2 → f3 → s3 → f0" {
		t.Errorf("got %d loops: %s", len(r.Loops), r.Story())
	}
	if !strings.HasPrefix(r.Summary(), "At least ") {
		t.Errorf("got %s", r.Summary())
	}
	if !strings.Contains(r.Story()[1], "not complete") || describe(r) != describe(find(t, m)) {
		t.Errorf("want the same list each time, and a caution: %s", r.Story())
	}
}

func TestEveryLoopIsListedUpToTheLimit(t *testing.T) {
	// The sum of n! / (k * (n - k)!) for k from 1 to n.
	if r := find(t, dense(6, 1, 1)); len(r.Loops) != 415 || !r.Exhaustive {
		t.Errorf("got %d loops", len(r.Loops))
	}
}

func TestLoopsThatNeverActDoNotFillTheList(t *testing.T) {
	r := find(t, dense(12, 2, 0))
	if len(r.Loops) != 1 || !r.Complete || r.Exhaustive {
		t.Errorf("got %s", describe(r))
	}
}

func TestOnlyWhatChangesCountsInAVeryLargeModel(t *testing.T) {
	if r := find(t, shared(130, 0)); !r.Complete || len(r.Times) != 9 || !slices.ContainsFunc(r.Story(), func(s string) bool {
		return strings.Contains(s, "no loop changes")
	}) {
		t.Errorf("got %s", r.Story())
	}
	if _, err := Find(t.Context(), shared(130, 0.001), nil); !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkFind(b *testing.B) {
	chain := []string{"flows.f0 = { to = 's1', equation = 's1000 / 9' }"}
	for i := 1; i <= 1000; i++ {
		const link = "stocks.s%d = %[1]d\nflows.f%[1]d = { from = 's%[1]d', to = 's%d', equation = 's%[1]d / 9' }"
		chain = append(chain, fmt.Sprintf(link, i, i%1000+1))
	}
	for _, c := range []struct {
		name  string
		model *plain.Model
	}{
		{"sir", builtIn("sir")},
		{"30 stocks that all read each other", dense(30, 100, 1)},
		{"a ring of 1,000 stocks", model(100, 0.25, chain...)},
		{"441 stocks at rest that read their sum", shared(441, 0)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				find(b, c.model)
			}
		})
	}
}

// BenchmarkFolder times the loops of each model in the folder that LIFESHEET_MODELS names, beside its own run.
func BenchmarkFolder(b *testing.B) {
	folder := os.Getenv("LIFESHEET_MODELS")
	if folder == "" {
		b.Skip("set LIFESHEET_MODELS to a folder of models")
	}
	for _, file := range must(os.ReadDir(folder)) {
		if !slices.Contains([]string{".toml", ".xmile", ".stmx", ".itmx", ".mdl"}, strings.ToLower(filepath.Ext(file.Name()))) {
			continue
		}
		b.Run(file.Name(), func(b *testing.B) {
			written, err := modelfile.ReadPlain(file.Name(), string(must(os.ReadFile(filepath.Join(folder, file.Name())))), nil, false)
			if err != nil {
				b.Skip(err)
			}
			m, err := plain.Build(written)
			if err != nil {
				b.Skip(err)
			}
			start := time.Now()
			if err := m.Each(b.Context(), func(*plain.Run) error { return nil }); err != nil {
				b.Skip(err)
			}
			run := time.Since(start)
			b.ReportAllocs()
			for b.Loop() {
				find(b, m).Story()
			}
			b.ReportMetric(float64(run.Nanoseconds()), "ns/run")
		})
	}
}
