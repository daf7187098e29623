package exercise

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/lifesheet/lifesheet/internal/classroom/roster"
	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
)

// Options say what to assign. A task or seed that is left out is that of the
// assignment already in the folder, or else formulas and 0.
type Options struct {
	Task Task
	Seed *int
	// Force replaces files that differ from what would be written.
	Force bool
	// Progress, if not nil, is told of each workbook, from several goroutines.
	Progress func(done, total int)
}

// Assign writes a worksheet and a key for each member of a class, and adds them
// to the folder's record. It looks at every file before it writes any, and
// counts the students for whom it wrote something.
func Assign(ctx context.Context, store files.Store, dir string, class []roster.Student, opts Options) (a *Assignment, written int, err error) {
	if a, err = loadOrNew(store, dir, opts); err != nil {
		return nil, 0, err
	}
	if old, now, ok := a.renamed(class); ok && !opts.Force {
		return nil, 0, message.Errorf("%s has these students under other ids: %.40q is %.40q there, not %.40q; name the same column as before with %s, or use %s to add them again",
			dir, now.Name, old.ID, now.ID, message.IDColumn, message.Force)
	}
	if err := a.Enroll(class); err != nil {
		return nil, 0, err
	}
	folders := [...]string{filepath.Join(dir, "students"), filepath.Join(dir, "keys")}
	// Each student's worksheet is followed by their key.
	paths, pending, refusals := make([]string, 2*len(class)), make([][]byte, 2*len(class)), make([]error, 2*len(class))
	var group errgroup.Group
	var done atomic.Int64
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range paths {
		s := a.Students[i/2]
		paths[i] = filepath.Join(folders[i%2], s.File)
		group.Go(func() error {
			var book bytes.Buffer
			err := a.WriteSheet(ctx, &book, s, i%2 == 1)
			switch old, errOld := fs.ReadFile(store, paths[i]); {
			case bytes.Equal(old, book.Bytes()), !opts.Force && sameCells(old, book.Bytes()):
			case errors.Is(errOld, fs.ErrNotExist) || opts.Force:
				pending[i] = book.Bytes()
			default:
				refusals[i] = message.Errorf("%s already exists and differs, so it may hold someone's edits; use %s to replace it, or leave %s off the roster to keep it", paths[i], message.Force, s.ID)
			}
			if opts.Progress != nil {
				opts.Progress(int(done.Add(1)), len(paths))
			}
			return err
		})
	}
	if err := cmp.Or(group.Wait(), cmp.Or(refusals...)); err != nil {
		return nil, 0, err
	}
	for _, folder := range folders {
		if err := store.MkdirAll(folder); err != nil {
			return nil, 0, fmt.Errorf("cannot make the folder %s: %w", folder, errors.Unwrap(err))
		}
	}
	// The record goes first, so that every worksheet that exists can be graded.
	err = store.Write(ctx, filepath.Join(dir, RecordName), true, func(w io.Writer) error {
		record := json.NewEncoder(w)
		record.SetIndent("", "  ")
		return record.Encode(a)
	})
	for i, book := range pending {
		if book != nil && err == nil {
			err = store.Write(ctx, paths[i], true, func(w io.Writer) error { _, err := w.Write(book); return err })
		}
		if i%2 == 1 && (book != nil || pending[i-1] != nil) {
			written++
		}
	}
	return a, written, err
}

// sameCells reports whether two workbooks have the same values and formulas. A
// worksheet of an earlier release may differ in its bytes, and in nothing else.
func sameCells(a, b []byte) bool {
	list := func(data []byte) (cells []string) {
		file, err := input.Options{Unzipped: limit.HandInUnzipped, Cells: limit.HandInCells}.Read("", bytes.NewReader(data))
		if err != nil {
			return nil
		}
		if book, err := file.Workbook(); err == nil {
			for _, sheet := range book.Sheets {
				for c := range sheet.Cells() {
					if c.Text != "" || c.HasFormula {
						cells = append(cells, fmt.Sprintln(sheet.Name, c.At, c.Text, c.OwnFormula()))
					}
				}
			}
		}
		return cells
	}
	cells := list(a)
	return cells != nil && slices.Equal(cells, list(b))
}

// loadOrNew gives the assignment in a folder, or a new one.
func loadOrNew(store files.Store, dir string, opts Options) (*Assignment, error) {
	if info, err := store.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("cannot write to %s: it is a file; give the name of a folder", dir)
	}
	task, seed := Formulas, 0
	old, err := Load(store, dir)
	switch {
	case err == nil:
		task, seed = old.Task, old.Seed
	case !errors.Is(err, fs.ErrNotExist) && !opts.Force:
		return nil, err
	}
	task = cmp.Or(opts.Task, task)
	if opts.Seed != nil {
		seed = *opts.Seed
	}
	switch {
	case old != nil && old.Task == task && old.Seed == seed:
		return old, nil
	case old != nil && !opts.Force:
		return nil, message.Errorf("%s holds another assignment (%s %s); choose a new folder, or use %s to replace it",
			dir, message.Task.Is(string(old.Task)), message.Seed.Is(strconv.Itoa(old.Seed)), message.Force)
	}
	return New(task, seed)
}
