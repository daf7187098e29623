package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/compare"
	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/workbook/boardbook"
	"github.com/lifesheet/lifesheet/model"
)

// CompareJob holds the choices of Compare.
type CompareJob struct {
	Model    model.Options
	Paths    []string
	Variable string
	JSON     bool
	// Report, if set, is the path of a workbook with the differences marked.
	Report            *string
	Force, AllowLarge bool
	// Show, if not nil, is given the results before they are written.
	Show func(compare.Results)
}

// Compare writes the verdict on each run in some files, and reports whether all match.
func (a App) Compare(ctx context.Context, j CompareJob) (match bool, err error) {
	paths := input.List(a.Files, j.Paths)
	if j.Report != nil {
		if err := a.checkReport(*j.Report, j.Force, paths); err != nil {
			return false, err
		}
	}
	update, finish := a.Progress("times")
	results, err := compare.Files(ctx, paths, compare.Options{
		Request: a.request(j.Model), Variable: j.Variable, Progress: update,
	})
	finish()
	if err != nil {
		return false, err
	}
	if j.Show != nil {
		j.Show(results)
	}
	write := results.WriteText
	if j.JSON {
		write = results.WriteJSON
	}
	if err = write(a.Out, a.Terms); err == nil && j.Report != nil {
		update, finish := a.Progress("generations")
		defer finish()
		err = a.Files.Write(ctx, *j.Report, j.Force, func(w io.Writer) error {
			return results.WriteReport(ctx, w, boardbook.Options{AllowLarge: j.AllowLarge, Progress: update})
		})
	}
	return results.Match(), cmp.Or(err, results.Err())
}

func (a App) checkReport(report string, force bool, inputs []string) error {
	if !strings.EqualFold(filepath.Ext(report), ".xlsx") {
		return message.Errorf("%s writes a workbook, so its name must end in .xlsx", message.Report)
	}
	if slices.ContainsFunc(inputs, func(path string) bool { return files.Same(a.Files, path, report) }) {
		return fmt.Errorf("%s is being compared; give the report another name", report)
	}
	return files.Check(a.Files, report, force)
}
