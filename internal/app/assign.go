package app

import (
	"context"
	"path/filepath"
	"strconv"

	"github.com/lifesheet/lifesheet/internal/classroom/exercise"
	"github.com/lifesheet/lifesheet/internal/classroom/roster"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/message"
)

// Tasks lists the values of AssignJob.Task. The first is the default.
func Tasks() []string { return []string{string(exercise.Formulas), string(exercise.Values)} }

// AssignJob holds the choices of Assign.
type AssignJob struct {
	Roster        string
	RosterOptions roster.Options
	// Output is the assignment's folder.
	Output Output
	// Task and Seed, if nil, are those of the assignment already in the folder.
	Task *string
	Seed *int
}

// ReadRoster tells who is in a class list and how it was read. It writes nothing.
func (a App) ReadRoster(path string, options roster.Options) (*roster.Roster, error) {
	file, err := input.Options{Encoding: a.Encoding}.OpenOrRead(a.Files, path, a.In)
	if err != nil {
		return nil, err
	}
	return roster.Read(file, options)
}

// Assign writes an exercise and its key for each student of a roster.
func (a App) Assign(ctx context.Context, j AssignJob) (err error) {
	if !j.Output.isFile() {
		return message.Errorf("assign needs a folder to write into; name one with %s, as in %s", message.Output, message.Output.Is("lab1"))
	}
	dir, options := j.Output.Path, exercise.Options{Seed: j.Seed, Force: j.Output.Force}
	if j.Task != nil {
		if options.Task, err = exercise.ParseTask(*j.Task); err != nil {
			return err
		}
	}
	class, err := a.ReadRoster(j.Roster, j.RosterOptions)
	if err != nil {
		return err
	}
	update, finish := a.Progress("workbooks")
	options.Progress = update
	assignment, written, err := exercise.Assign(ctx, a.Files, dir, class.Students, options)
	finish()
	if err != nil {
		return err
	}
	for _, note := range class.Notes() {
		a.note(note)
	}
	a.note(message.New("wrote exercises for %d of the %d students in %s (%s %s); hand out the files in %s", written, len(assignment.Students), dir,
		message.Task.Is(string(assignment.Task)), message.Seed.Is(strconv.Itoa(assignment.Seed)), filepath.Join(dir, "students")))
	return nil
}
