package interactive

import (
	"context"
	"errors"
	"fmt"

	"github.com/lifesheet/lifesheet/internal/app"
	"github.com/lifesheet/lifesheet/internal/classroom/roster"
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
