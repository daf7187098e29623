package interactive

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/lifesheet/lifesheet/internal/app"
	"github.com/lifesheet/lifesheet/internal/classroom/exercise"
	"github.com/lifesheet/lifesheet/internal/classroom/grade"
	"github.com/lifesheet/lifesheet/internal/classroom/roster"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
)

// RosterRequest overrules what would be worked out from the user's one file.
type RosterRequest struct {
	IDColumn   string `json:"idColumn"`
	NameColumn string `json:"nameColumn"`
	Sheet      string `json:"sheet"`
	Encoding   string `json:"encoding"`
}

func (r RosterRequest) options() roster.Options {
	o := roster.Options{IDColumn: r.IDColumn, Sheet: r.Sheet}
	if r.NameColumn != "" {
		o.NameColumns = []string{r.NameColumn}
	}
	return o
}

// Roster says who was found, and how.
type Roster struct {
	Summary  string     `json:"summary"`
	Students [][]string `json:"students"` // an id and a name
	Notes    []string   `json:"notes"`
	// Columns are those that could hold the ids or the names.
	Columns []string `json:"columns"`
}

func (s *Session) rosterPath() (string, error) {
	if len(s.store.paths) != 1 {
		return "", errors.New("give one roster at a time")
	}
	return s.store.paths[0], nil
}

// Roster reads a class list.
func (s *Session) Roster(_ context.Context, r RosterRequest) (found Roster, err error) {
	name, err := s.rosterPath()
	if err != nil {
		return found, err
	}
	s.app.Encoding = r.Encoding
	class, err := s.app.ReadRoster(name, r.options())
	if err != nil {
		return found, err
	}
	found.Summary = "Found " + message.Count(len(class.Students), "student")
	for _, student := range class.Students {
		found.Students = append(found.Students, []string{student.ID, student.Name})
	}
	for _, note := range class.Notes() {
		found.Notes = append(found.Notes, note.In(s.host.Terms))
	}
	if len(class.Lists) > 0 {
		found.Columns = class.Lists[0].Columns
	}
	return found, nil
}

// AssignRequest holds the choices of Assign.
type AssignRequest struct {
	Roster RosterRequest `json:"roster"`
	Task   string        `json:"task"`
	Seed   int           `json:"seed"`
}

// Assign delivers the folder that the command would write, as a zip archive. It says what to do with it.
func (s *Session) Assign(ctx context.Context, r AssignRequest) (string, error) {
	const dir = "lab"
	name, err := s.rosterPath()
	if err != nil {
		return "", err
	}
	s.app.Encoding = r.Roster.Encoding
	err = s.app.Assign(ctx, app.AssignJob{Roster: name, RosterOptions: r.Roster.options(), Output: app.Output{Path: dir}, Task: &r.Task, Seed: &r.Seed})
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("unpack %s.zip, and hand out only the files in its folder “students”. Keep the zip for marking: it holds the answers too. "+
		"A late student needs the same task and seed, %s and %d.", dir, r.Task, r.Seed), s.deliverFolder(dir)
}

// GradeRequest says how many of the user's files, from the first, are the assignment: its
// record, its folder or the archive from Assign. The rest are hand-ins.
type GradeRequest struct {
	AssignmentFiles int `json:"assignmentFiles"`
}

// Marks is a table with a row for each student and each file.
type Marks struct {
	Summary string    `json:"summary"`
	Header  []string  `json:"header"`
	Rows    []MarkRow `json:"rows"`
	// Mistakes has a line for each finding in the class, the commonest first.
	Mistakes []string `json:"mistakes"`
}

// MarkRow is a row of Marks.
type MarkRow struct {
	Fields []string `json:"fields"`
	// Attention marks a row that needs the teacher.
	Attention bool `json:"attention"`
}

// Grade delivers the marks as a workbook and as CSV, and the feedback as a zip archive.
func (s *Session) Grade(ctx context.Context, r GradeRequest) (marks Marks, err error) {
	const book, table, feedback = outputs + "marks.xlsx", "marks.csv", outputs + "feedback"
	if r.AssignmentFiles < 1 || r.AssignmentFiles >= len(s.store.paths) {
		return marks, errors.New("grading needs the assignment and the hand-ins")
	}
	dir, err := s.findAssignment(s.store.paths[:r.AssignmentFiles])
	if err != nil {
		return marks, err
	}
	var results []grade.Result
	handIns := tops(s.store.paths[r.AssignmentFiles:])
	err = s.app.Grade(ctx, app.GradeJob{
		Assignment: dir, HandIns: handIns, Output: app.Output{Path: book}, Feedback: feedback,
		Graded: func(graded []grade.Result) { results = graded },
	})
	if err != nil {
		return marks, err
	}
	var csv bytes.Buffer
	if err := errors.Join(grade.WriteCSV(&csv, results, true), s.deliver(book)); err != nil {
		return marks, err
	}
	s.host.Deliver(table, csv.Bytes())
	header, rows := grade.Table(results)
	marks = Marks{Summary: grade.Summary(results), Header: header}
	if mean, ok := grade.Mean(results, grade.Marks.Score); ok {
		marks.Summary += fmt.Sprintf("; the mean score is %.1f", mean)
	}
	for _, m := range grade.Tally(results) {
		marks.Mistakes = append(marks.Mistakes, fmt.Sprintf("%s (%s): %s", m.Name, message.Count(m.HandIns, "hand-in"), m.Meaning))
	}
	for i, fields := range rows {
		marks.Rows = append(marks.Rows, MarkRow{fields, results[i].Status != grade.OK})
	}
	return marks, s.deliverFolder(feedback)
}

// findAssignment gives a path for exercise.Load. A lone file is the record, whatever a
// browser has renamed it to, or else an archive that has the record in it.
func (s *Session) findAssignment(paths []string) (string, error) {
	isRecord := func(name string) bool { return path.Base(name) == exercise.RecordName }
	if i := slices.IndexFunc(paths, isRecord); i >= 0 {
		return paths[i], nil
	}
	lone := s.store.brought[paths[0]]
	missing := fmt.Errorf("%s is not an assignment; give the zip archive of the exercises, or the %s in it", lone.Name, exercise.RecordName)
	var record io.Reader = io.NewSectionReader(lone.Data, 0, lone.Size)
	if archive, err := zip.NewReader(lone.Data, lone.Size); err == nil {
		i := slices.IndexFunc(archive.File, func(f *zip.File) bool { return isRecord(f.Name) })
		if i < 0 {
			return "", missing
		}
		if record, err = archive.File[i].Open(); err != nil {
			return "", fmt.Errorf("%s: %w", lone.Name, err)
		}
	} else if path.Ext(lone.Name) != ".json" {
		return "", missing
	}
	data, err := io.ReadAll(io.LimitReader(record, limit.InputBytes+1))
	if err != nil {
		return "", fmt.Errorf("%s: %w", lone.Name, err)
	}
	name := path.Join(lone.Name, exercise.RecordName)
	s.store.Put(name, data)
	return name, nil
}
