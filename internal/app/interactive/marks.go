package interactive

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/app"
	"github.com/lifesheet/lifesheet/internal/classroom/exercise"
	"github.com/lifesheet/lifesheet/internal/classroom/grade"
	"github.com/lifesheet/lifesheet/internal/classroom/roster"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
)

// Sorted says what a file is. An archive may be both an assignment and hand-ins, and clutter is nothing.
type Sorted struct {
	IsRoster   bool        `json:"isRoster"`
	IsHandIn   bool        `json:"isHandIn"`
	Assignment *Assignment `json:"assignment,omitempty"`
}

// Assignment is what a late student's exercise must share with the others. It is empty if the record is damaged.
type Assignment struct {
	Task string `json:"task"`
	Seed int    `json:"seed"`
}

// Sort says what each of the user's files is, by its content. One that does not
// tell is a hand-in, whose row then says what is wrong with it, unless it was offered as a roster.
func (s *Session) Sort(_ context.Context, asRoster bool) (all []Sorted, _ error) {
	for i, name := range s.store.paths {
		s.host.Progress("files", i, len(s.store.paths))
		all = append(all, s.sort(name, asRoster))
	}
	return all, nil
}

func (s *Session) sort(name string, asRoster bool) Sorted {
	isRecord := path.Base(name) == exercise.RecordName
	_, besideRecord := s.store.brought[path.Join(path.Dir(name), "..", exercise.RecordName)]
	switch {
	case !isRecord && (besideRecord && isHandedOut(name) || grade.IsClutter(name)):
		return Sorted{}
	case grade.IsWorksheet(s.store, name):
		return Sorted{IsHandIn: true}
	}
	archive, notArchive := zip.NewReader(s.store.brought[name].Data, s.store.brought[name].Size)
	if a, err := s.readAssignment(name); err == nil {
		isWork := func(f *zip.File) bool {
			return path.Ext(f.Name) == ".xlsx" && !isHandedOut(f.Name) && !grade.IsClutter(f.Name)
		}
		hasWork := notArchive == nil && slices.ContainsFunc(archive.File, isWork)
		return Sorted{IsHandIn: hasWork, Assignment: &Assignment{string(a.Task), a.Seed}}
	} else if isRecord {
		return Sorted{Assignment: &Assignment{}}
	}
	file, err := input.Open(s.store, name)
	if err != nil {
		asRoster = asRoster && notArchive != nil
	} else if _, isStamped := exercise.ParseStamp(file.Text); isStamped {
		asRoster = false // it is a worksheet that was saved as text
	} else if class, err := roster.Read(file, roster.Options{}); err == nil {
		// Any column of words might pass for ids, so a student's notes would need a header, or names too.
		hasHeader := strings.Trim(class.Lists[0].IDColumn, "0123456789") != ""
		asRoster = asRoster || hasHeader || len(class.Students) > 1 && class.Students[0].Name != ""
	}
	return Sorted{IsRoster: asRoster, IsHandIn: !asRoster}
}

func isHandedOut(name string) bool {
	return slices.Contains([]string{"students", "keys"}, path.Base(path.Dir(name)))
}

// readAssignment takes the record, whatever a browser has renamed it to, or an archive that has the record in it.
func (s *Session) readAssignment(name string) (*exercise.Assignment, error) {
	if path.Base(name) == exercise.RecordName {
		return exercise.Load(s.store, name)
	}
	file := s.store.brought[name]
	var record io.Reader = io.NewSectionReader(file.Data, 0, file.Size)
	if archive, err := zip.NewReader(file.Data, file.Size); err == nil {
		i := slices.IndexFunc(archive.File, func(f *zip.File) bool { return path.Base(f.Name) == exercise.RecordName })
		if i < 0 {
			return nil, fmt.Errorf("%s has no %s in it", name, exercise.RecordName)
		}
		if record, err = archive.File[i].Open(); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	data, err := io.ReadAll(io.LimitReader(record, limit.InputBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	s.store.Put(path.Join(outputs, name, exercise.RecordName), data)
	return exercise.Load(s.store, path.Join(outputs, name))
}

// joinAssignments writes one record of all their students, and gives its path.
func (s *Session) joinAssignments(names []string) (string, error) {
	var all *exercise.Assignment
	for _, name := range names {
		a, err := s.readAssignment(name)
		if err != nil {
			return "", err
		}
		if all == nil {
			all = a
		} else if err := all.Join(a); err != nil {
			return "", fmt.Errorf("%s cannot be marked together with %s: %w; remove one from the list", name, names[0], err)
		}
	}
	record, err := json.Marshal(all)
	s.store.Put(outputs+exercise.RecordName, record)
	return outputs + exercise.RecordName, err
}

// GradeRequest says how many of the user's files, from the first, are assignments.
// The rest are hand-ins.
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
	dir, err := s.joinAssignments(s.store.paths[:r.AssignmentFiles])
	if err != nil {
		return marks, err
	}
	var results []grade.Result
	handIns := s.store.paths[r.AssignmentFiles:]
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
		marks.Rows = append(marks.Rows, MarkRow{fields, results[i].NeedsTeacher()})
	}
	return marks, s.deliverFolder(feedback)
}
