// Package grade marks the workbooks that students hand in, and names their
// mistakes. It never writes to a hand-in.
package grade

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/lifesheet/lifesheet/internal/classroom/exercise"
	"github.com/lifesheet/lifesheet/internal/classroom/recalc"
	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/message"
)

// Status says what became of a hand-in.
type Status string

// The statuses. Only OK and Blank come with marks.
const (
	OK           Status = "ok"
	Blank        Status = "blank"
	Review       Status = "review"
	Circular     Status = "circular"
	Missing      Status = "missing"
	Unreadable   Status = "unreadable"
	Oversized    Status = "oversized"
	Unrecognized Status = "unrecognized"
)

// Result is one row of the marks: a hand-in, or a student without one.
type Result struct {
	// Student is nil when it is not known whose the file is.
	Student  *exercise.Student
	File     string
	Status   Status
	Marks    *Marks
	Findings []Finding
	// wrong marks the wrong cells of each grid on the student's own board.
	wrong [grids][cells]bool
}

// NeedsTeacher reports whether the row must be looked at before its marks are used.
func (r Result) NeedsTeacher() bool { return r.Status != OK || r.has(duplicate) }

func (r Result) has(finding string) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Name == finding })
}

func (r *Result) note(name, format string, args ...any) {
	r.Findings = append(r.Findings, Finding{Name: name, Text: fmt.Sprintf(format, args...)})
}

func (r *Result) notePrivately(name, format string, args ...any) {
	r.note(name, format, args...)
	r.Findings[len(r.Findings)-1].Private = true
}

func (r *Result) refuse(status Status, format string, args ...any) {
	r.Status = status
	r.note("", format, args...)
}

// Options adjust grading.
type Options struct {
	// Office takes what the built-in calculator cannot be trusted with. Without it
	// such hand-ins get the status Review.
	Office recalc.Office
	// Skip lists files that are not hand-ins, such as earlier marks.
	Skip []string
	// Announce, if not nil, is told of slow work before it starts.
	Announce func(string)
	// Progress, if not nil, is told of each file, from several goroutines.
	Progress func(done, total int)
}

type grader struct {
	*exercise.Assignment
	Options
	calculator recalc.Calculator
	hidden     []trial
	issued     map[*exercise.Student]trial
}

// Grade marks the hand-ins at paths, which name files, folders or zip archives.
// The results follow the roster, and files of no known student come last. A bad
// hand-in is a result, not an error.
func Grade(ctx context.Context, store files.Store, a *exercise.Assignment, paths []string, opts Options) ([]Result, error) {
	g, err := newGrader(a, opts)
	if err != nil {
		return nil, err
	}
	found := collector{store: store}
	defer func() {
		for _, archive := range found.archives {
			_ = archive.Close()
		}
	}()
	if err := found.collect(paths, opts.Skip); err != nil {
		return nil, err
	}
	handIns := make([]*handIn, len(found.sources))
	var group errgroup.Group
	var done atomic.Int64
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, source := range found.sources {
		group.Go(func() error {
			if ctx.Err() == nil {
				handIns[i] = g.open(source)
			}
			if g.Progress != nil {
				g.Progress(int(done.Add(1)), len(handIns))
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := g.convert(ctx, handIns); err != nil {
		return nil, err
	}
	if err := g.recalculateInOffice(ctx, handIns); err != nil {
		return nil, err
	}
	return g.arrange(handIns), nil
}

func newGrader(a *exercise.Assignment, opts Options) (*grader, error) {
	g := &grader{Assignment: a, Options: opts, issued: map[*exercise.Student]trial{}}
	var errs []error
	solve := func(p exercise.Problem) trial {
		s, err := p.Solve()
		errs = append(errs, err)
		return trial{Problem: p, equation: s.Equation, right: [grids]exercise.Grid{s.Neighbors, s.Flow, s.Next}}
	}
	if a.Task == exercise.Formulas {
		for _, p := range a.Hidden {
			g.hidden = append(g.hidden, solve(p))
		}
	}
	for i, s := range a.Students {
		g.issued[&a.Students[i]] = solve(a.Problem(s))
	}
	return g, cmp.Or(errs...)
}

// waitingFor lists the hand-ins that need some work of LibreOffice, and announces it.
func (g *grader) waitingFor(work string, all []*handIn, needs func(*handIn) bool) []*handIn {
	waiting := slices.DeleteFunc(slices.Clone(all), func(h *handIn) bool { return !needs(h) })
	if g.Announce != nil && len(waiting) > 0 {
		g.Announce(fmt.Sprintf("%s %s in LibreOffice", work, message.Count(len(waiting), "hand-in")))
	}
	return waiting
}

// student finds the first student for whom is holds.
func (g *grader) student(is func(*exercise.Student) bool) *exercise.Student {
	for i := range g.Students {
		if is(&g.Students[i]) {
			return &g.Students[i]
		}
	}
	return nil
}
