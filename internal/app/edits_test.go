package app_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/app"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/sweep"
	"github.com/lifesheet/lifesheet/model"
)

// sample is a model in which x calls one function.
type sample struct {
	dialect   draft.Dialect
	call      string
	constants []float64 // p0, p1 and so on
	top       float64   // the last y of the graph
	dt        float64
}

var remembers = regexp.MustCompile("DELAY|SMOOTH|SMTH|PREVIOUS|HISTORY")

func randomSample(r *rand.Rand, dialect draft.Dialect, name string) sample {
	s := sample{dialect: dialect, top: pick(r, 1.0, 2), dt: pick(r, 0.25, 0.5, 1, 2)}
	var args []string
	for i := range function.Find(dialect, name).Params() {
		s.constants = append(s.constants, pick(r, 0, 0.2, 1, 1, 2, 3, 3, 6))
		// A constant may act by itself, through an auxiliary or a graph, or as part of what changes.
		args = append(args, fmt.Sprintf(pick(r, "p%d", "p%d", "p%d", "via%d", "p%d * curve(1)", "p%d + TIME / 8"), i))
	}
	switch {
	case strings.HasPrefix(name, "LOOKUP"):
		args[0] = "other"
	case name == "VECTOR_ELM_MAP":
		args[0] = "row[first]"
	case name == "RUNMAX", name == "RUNMIN":
		args = args[:1]
	case name == "DERIVN":
		args[1] = "2"
	case remembers.MatchString(name):
		args[0] = "p0 + TIME * TIME"
	}
	s.call = name
	if args != nil {
		s.call += "(" + strings.Join(args, ", ") + ")"
	}
	return s
}

func pick[T float64 | string](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (s sample) text() []byte {
	forms := map[draft.Dialect][4]string{ // the start, an equation, a graph and the end
		draft.Lifesheet: {"format = 2\ntime = { stop = 8, dt = %v }\n", "auxiliaries.%s = '%v'\n", "graphs.%s = { x = [0, 1], y = [0, %v] }\n"},
		draft.Vensim: {
			"INITIAL TIME = 0 ~~|\nFINAL TIME = 8 ~~|\nSAVEPER = 1 ~~|\nTIME STEP = %v ~~|\nd: first, second ~~|\nrow[d] = 3, 5 ~~|\n",
			"%s = %v ~~|\n", "%s((0, 0), (1, %v)) ~~|\n",
		},
		draft.XMILE: {
			"<xmile><sim_specs><stop>8</stop><dt>%v</dt></sim_specs><model><variables>", "<aux name='%s'><eqn>%v</eqn></aux>",
			"<gf name='%s'><xpts>0,1</xpts><ypts>0,%v</ypts></gf>", "</variables></model></xmile>",
		},
	}[s.dialect&^draft.FromStella]
	if s.dialect&draft.FromStella != 0 {
		forms[0] = strings.Replace(forms[0], "<xmile>", "<xmile><header><vendor>isee</vendor></header>", 1)
	}
	text := fmt.Appendf(nil, forms[0], s.dt)
	text = fmt.Appendf(text, forms[1], "x", s.call)
	for i, value := range s.constants {
		text = fmt.Appendf(text, forms[1], fmt.Sprint("p", i), value)
		text = fmt.Appendf(text, forms[1], fmt.Sprint("via", i), fmt.Sprintf("p%d * 1", i))
	}
	text = fmt.Appendf(text, forms[2], "curve", s.top)
	text = fmt.Appendf(text, forms[2], "other", 4)
	return append(text, forms[3]...)
}

// output gives what a job prints, or "" if it fails.
func (p *page) output(job func() error) string {
	p.out.Reset()
	if job() != nil {
		return ""
	}
	return p.out.String()
}

func TestSettingEqualsEditingTheFile(t *testing.T) {
	p := newPage(t)
	for _, dialect := range []draft.Dialect{draft.Lifesheet, draft.XMILE, draft.XMILE | draft.FromStella, draft.Vensim} {
		for seed, name := range function.Names(dialect) {
			if dialect&draft.FromStella != 0 && function.Find(draft.FromStella, name) == nil {
				continue // it is the standard's
			}
			r, tries, ran := rand.New(rand.NewPCG(uint64(seed), uint64(dialect))), 6, 0
			if remembers.MatchString(name) {
				tries = 30
			}
			for try := 0; try < tries || ran == 0 && try < 200; try++ {
				before, after := randomSample(r, dialect, name), randomSample(r, dialect, name)
				after.call = before.call
				if p.checkEdit(t, before, after) {
					ran++
				}
			}
			if ran == 0 {
				t.Errorf("no model with %s ran", name)
			}
		}
	}
}

// checkEdit reports whether every job ran.
func (p *page) checkEdit(t *testing.T, before, after sample) bool {
	t.Helper()
	ctx := t.Context()
	p.store.Put("before", before.text())
	p.store.Put("after", after.text())
	set := model.Options{Model: "before", DT: &after.dt, Constants: map[string]float64{"curve[1]": after.top}}
	for i, value := range after.constants {
		set.Constants[fmt.Sprint("p", i)] = value
	}
	run := func(o model.Options) string {
		return p.output(func() error { return p.Run(ctx, app.RunJob{Model: o, Format: "csv"}) })
	}
	fail := func(job, got, want string) {
		t.Fatalf("%s gives\n%s\nand not\n%s\nafter a change of\n%s\nto\n%s", job, got, want, before.text(), after.text())
	}
	want := run(model.Options{Model: "after"})
	if got := run(set); got != want {
		fail("run", got, want)
	}
	if want == "" {
		return false
	}

	p.store.Put("run.csv", []byte(want))
	compare := func(o model.Options) string {
		return p.output(func() error {
			_, err := p.Compare(ctx, app.CompareJob{Model: o, Paths: []string{"run.csv"}})
			return err
		})
	}
	if got := compare(set); !strings.Contains(got, "matches") {
		fail("compare", got, "a match")
	}

	// A sweep starts from a model that can be built, and changes that.
	if len(after.constants) == 0 || run(model.Options{Model: "before"}) == "" {
		return len(after.constants) == 0
	}
	varied := fmt.Sprint("p", min(1, len(after.constants)-1))
	vary := []string{fmt.Sprintf("%s=%v,0.7", varied, set.Constants[varied]), fmt.Sprintf("DT=%v,0.125", after.dt)}
	delete(set.Constants, varied)
	set.DT = nil
	sweepOf := func(o model.Options) string {
		job := app.SweepJob{Model: o, Options: sweep.Options{Vary: vary, Runs: new(2), OverTime: "x"}}
		return p.output(func() error { return app.Sweep(ctx, p.App, job) })
	}
	want = sweepOf(model.Options{Model: "after"})
	if got := sweepOf(set); got != want {
		fail("sweep", got, want)
	}
	return want != ""
}
