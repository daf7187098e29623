package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/analysis/check"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/model"
)

// CheckJob holds the choices of Check.
type CheckJob struct {
	Model model.Options
	// Paths are more models, or folders of them. Each gets the other choices of Model.
	Paths []string
	JSON  bool
}

// checked is the report on one file.
type checked struct {
	file string
	*check.Report
}

// checksJSON is what Check writes as JSON.
type checksJSON struct {
	Format   int           `json:"format"`
	Findings []fileFinding `json:"findings"`
	// Skipped says which checks were not made, and why.
	Skipped []fileFinding `json:"skipped"`
}

type fileFinding struct {
	File string `json:"file"`
	model.Finding
}

// Check writes the findings on some models, and reports whether none is an error.
func (a App) Check(ctx context.Context, j CheckJob) (isSound bool, err error) {
	if j.Model.Model != "" || len(j.Paths) == 0 {
		j.Paths = slices.Insert(j.Paths, 0, j.Model.Model)
	}
	paths, err := a.modelsIn(j.Paths)
	if err != nil {
		return false, err
	}
	isClass := !slices.Equal(paths, j.Paths) || len(paths) > 1
	var all []checked
	update, finish := a.Progress("models")
	for i, path := range paths {
		update(i, len(paths))
		j.Model.Model = path
		r, err := a.checkOne(ctx, j.Model, isClass)
		if err != nil {
			finish()
			return false, err
		}
		all = append(all, checked{cmp.Or(path, "life"), r})
	}
	finish()
	isSound = !slices.ContainsFunc(all, func(c checked) bool { return len(c.Findings) > 0 && c.Findings[0].Kind.IsError() })
	if j.JSON {
		return isSound, writeJSON(a.Out, a.checksAsJSON(all))
	}
	_, err = io.WriteString(a.Out, a.checksAsText(all, isClass))
	return isSound, err
}

// modelsIn gives each path, or for a folder the files in it and in each student's folder.
func (a App) modelsIn(paths []string) (all []string, _ error) {
	for _, path := range paths {
		found := input.List(a.Files, []string{path})
		if info, err := fs.Stat(a.Files, path); err == nil && info.IsDir() {
			entries, _ := fs.ReadDir(a.Files, path) // if it fails, nothing is found
			for _, entry := range entries {
				if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
					found = append(found, input.List(a.Files, []string{filepath.Join(path, entry.Name())})...)
				}
			}
			found = slices.DeleteFunc(found, func(file string) bool { return file == path })
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s: the folder has no files", path)
		}
		all = append(all, found...)
	}
	return all, nil
}

// checkOne makes a finding of a model that cannot be read. A lone model's wrong choices are still errors.
func (a App) checkOne(ctx context.Context, o model.Options, isClass bool) (*check.Report, error) {
	if isClass {
		a.Note = func(string) {}
	}
	a.Progress = func(string) (func(done, total int), func()) { return func(int, int) {}, func() {} }
	m, err := a.Model(ctx, o)
	if err == nil {
		return library.Open(m).Check(ctx)
	}
	if _, missing := fs.Stat(a.Files, o.Model); missing != nil || ctx.Err() != nil {
		return nil, err
	}
	if !isClass {
		if _, unreadable := a.Model(ctx, model.Options{Model: o.Model}); unreadable == nil {
			return nil, err
		}
	} else if !modelfile.HasEnding(o.Model) {
		note := message.New("not checked, since it is not a model file")
		return &check.Report{Skipped: []check.Finding{{Kind: check.All, Message: note}}}, nil
	}
	return &check.Report{Findings: []check.Finding{check.FailureOf(check.Unreadable, err)}}, nil
}

func (a App) checksAsJSON(all []checked) *checksJSON {
	out := &checksJSON{Format: 1, Findings: []fileFinding{}, Skipped: []fileFinding{}}
	for _, c := range all {
		convert := func(f check.Finding) fileFinding {
			return fileFinding{c.file, model.Finding{
				Kind: string(f.Kind), Level: f.Kind.Level(), Variable: f.Variable, Line: f.Line, Message: f.Message.In(a.Terms),
			}}
		}
		for _, f := range c.Findings {
			out.Findings = append(out.Findings, convert(f))
		}
		for _, f := range c.Skipped {
			out.Skipped = append(out.Skipped, convert(f))
		}
	}
	return out
}

// checksAsText ends with a line for each model. Only a lone model's tells what has passed.
func (a App) checksAsText(all []checked, isClass bool) string {
	var findings, summaries strings.Builder
	for _, c := range all {
		for _, f := range c.Findings {
			place := strings.TrimSuffix(fmt.Sprintf("%s:%d", c.file, f.Line), ":0")
			text := strings.TrimPrefix(f.Message.In(a.Terms), c.file+": ")
			fmt.Fprintf(&findings, "%s: %s (%s): %s\n", place, f.Kind.Level(), f.Kind, message.OneLine(text))
		}
		if len(c.Skipped) == 1 && c.Skipped[0].Kind == check.All {
			fmt.Fprintf(&summaries, "%s: %s\n", c.file, c.Skipped[0].Message)
			continue
		}
		fmt.Fprintf(&summaries, "%s: %s\n", c.file, c.Summary())
		for _, f := range slices.Concat(c.Passed, c.Skipped) {
			if !isClass {
				fmt.Fprintf(&summaries, "  %-12s %s\n", f.Kind, f.Message.In(a.Terms))
			}
		}
	}
	return strings.TrimPrefix(findings.String()+"\n", "\n") + summaries.String()
}
