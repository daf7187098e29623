// Package exercise gives each student a board, and writes the worksheets, the
// keys and the record that grading needs. It knows nothing of marks.
package exercise

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/classroom/roster"
	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/message"
)

// Format is the version of the record and of the worksheet's layout.
const Format = 1

// RecordName is the file, in an assignment's folder, that holds its record.
const RecordName = "assignment.json"

// Task is what students put in the grids.
type Task string

// The tasks.
const (
	Formulas Task = "formulas"
	Values   Task = "values"
)

// ParseTask reads the name of a task.
func ParseTask(name string) (Task, error) {
	if t := Task(strings.ToLower(name)); t == Formulas || t == Values {
		return t, nil
	}
	return "", fmt.Errorf("%q is not a task; use formulas or values", name)
}

// Assignment is the record of who was given what. It holds the boards
// themselves, so grading never depends on how they were drawn.
type Assignment struct {
	Format    int       `json:"format"`
	Code      string    `json:"code"`
	Task      Task      `json:"task"`
	Seed      int       `json:"seed"`
	Constants Constants `json:"constants"`
	Hidden    []Problem `json:"hidden"`
	Students  []Student `json:"students"`
}

// Student is a member of the class with their exercise.
type Student struct {
	roster.Student
	// File is the name of the worksheet and of the key.
	File string `json:"file"`
	// Code stands for the id in the worksheet's stamp.
	Code  string `json:"code"`
	Board Board  `json:"board"`
}

// New starts an assignment with no students.
func New(task Task, seed int) (*Assignment, error) {
	hidden, err := hiddenProblems(seed)
	code := digest("assignment", string(task), strconv.Itoa(seed))
	return &Assignment{Format: Format, Code: fmt.Sprintf("%x", code[:4]), Task: task, Seed: seed, Constants: Textbook, Hidden: hidden}, err
}

// Problem gives what a student was asked.
func (a *Assignment) Problem(s Student) Problem { return Problem{a.Constants, s.Board} }

// Enroll puts a class at the head of the assignment's students. Those who were
// there before keep their boards, whether or not they are in the class.
func (a *Assignment) Enroll(class []roster.Student) error {
	before := map[string]Student{}
	for _, s := range a.Students {
		before[s.ID] = s
	}
	var all []Student
	for _, member := range class {
		if _, hashed := before["#"+member.ID]; hashed {
			member.ID = "#" + member.ID // the first release kept the # of some Brightspace exports
		}
		s, known := before[member.ID]
		delete(before, member.ID)
		if s.Student = member; !known {
			code := digest("student", s.ID)
			s.Code = fmt.Sprintf("%x", code[:6])
			s.File = fileName(s.ID, s.Code)
			var err error
			s.Board, err = draw(digest("board", strconv.Itoa(a.Seed), s.ID), func(grid.Cell) int { return 38 }, showsEveryCase)
			if err != nil {
				return err
			}
		}
		all = append(all, s)
	}
	for _, s := range a.Students {
		if _, left := before[s.ID]; left {
			all = append(all, s)
		}
	}
	owners := map[string]string{}
	for _, s := range all {
		if other, taken := owners[roster.Fold(s.File)]; taken {
			return fmt.Errorf("the ids %q and %q would share the file %s; change one of them", s.ID, other, s.File)
		}
		owners[roster.Fold(s.File)] = s.ID
	}
	a.Students = all
	return nil
}

// Join adds the students of another assignment with the same task and seed, such as another section's.
func (a *Assignment) Join(other *Assignment) error {
	if other.Code != a.Code {
		return errors.New("they differ in their task or their seed")
	}
	for _, s := range other.Students {
		i := slices.IndexFunc(a.Students, func(known Student) bool { return roster.Fold(known.File) == roster.Fold(s.File) })
		switch {
		case i < 0:
			a.Students = append(a.Students, s)
		case a.Students[i].ID != s.ID || roster.Fold(a.Students[i].Name) != roster.Fold(s.Name):
			return fmt.Errorf("the id %q belongs to %q in one and to %q in the other", s.ID, a.Students[i].Name, s.Name)
		}
	}
	return nil
}

// renamed finds a student who has another id in the class than in the
// assignment. It reports true if most of the assignment's students do, as when
// the ids come from another column. One alone may be a namesake.
func (a *Assignment) renamed(class []roster.Student) (old, now roster.Student, most bool) {
	byName, ids, count := map[string]roster.Student{}, map[string]bool{}, 0
	for _, member := range class {
		byName[member.Name], ids[member.ID], ids["#"+member.ID] = member, true, true
	}
	for _, s := range a.Students {
		if member, ok := byName[s.Name]; ok && s.Name != "" && !ids[s.ID] {
			old, now, count = s.Student, member, count+1
		}
	}
	return old, now, count > max(1, len(a.Students)/2)
}

// device matches the names that Windows keeps for itself, with any extension.
var device = regexp.MustCompile(`(?i)^(CON|PRN|AUX|NUL|(COM|LPT)\d)(\.|$)`)

// fileName gives ID.xlsx if that is a plain name on every system. Otherwise it
// is made plain and given part of the student's code, which keeps a/b and a:b
// apart without regard to who else is in the class.
func fileName(id, code string) string {
	plain := []rune(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || strings.ContainsRune("-_.@+ ", r) {
			return r
		}
		return '_'
	}, id))
	stem := strings.Trim(string(plain[:min(len(plain), 56)]), "-.@+ ")
	if stem != id || device.MatchString(stem) || strings.Contains(stem, "..") {
		stem = strings.ReplaceAll(stem, ".", "_") + "_" + code[:6]
	}
	return stem + ".xlsx"
}

// Load reads the record in an assignment's folder. If there is none, the error
// is [fs.ErrNotExist].
func Load(store files.Store, dir string) (*Assignment, error) {
	path := filepath.Join(dir, RecordName)
	if filepath.Base(dir) == RecordName {
		path = dir
	}
	file, err := input.Open(store, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; name the folder that assign wrote", err)
	} else if errors.Is(err, fs.ErrPermission) {
		return nil, err
	}
	var a Assignment
	if err != nil { // it is empty, or no longer text
		file, err = &input.File{}, cmp.Or(errors.Unwrap(err), err)
	} else {
		err = json.Unmarshal([]byte(file.Text), &a)
	}
	if a.Format > Format {
		return nil, fmt.Errorf("%s: is in format %d, and this lifesheet reads up to %d; use a newer one", path, a.Format, Format)
	}
	if err == nil {
		err = a.check()
	}
	if err != nil {
		// A new folder always works, and leaves alone any work that was saved in this one.
		return nil, message.Errorf("%s: is damaged (%w); restore it from a copy, or run assign on the whole roster into a new folder with %s and %s, and use that folder",
			path, err, asBefore(message.Task, file.Text), asBefore(message.Seed, file.Text))
	}
	return &a, nil
}

// asBefore gives an option with the value that a damaged record still shows for it.
func asBefore(option message.Option, record string) message.Text {
	if found := regexp.MustCompile(`"` + option.Name + `": *"?(formulas|values|-?\d{1,19})"?,`).FindStringSubmatch(record); found != nil {
		return message.New("%s", option.Is(found[1]))
	}
	return message.New("the same %s as before", option)
}

func (a *Assignment) check() error {
	if a.Format < 1 || a.Code == "" || len(a.Hidden) == 0 || len(a.Students) == 0 {
		return errors.New("the format, code, hidden boards or students are missing")
	}
	if a.Task != Formulas && a.Task != Values {
		return fmt.Errorf("%q is not a task", a.Task)
	}
	problems := slices.Clone(a.Hidden)
	codes := map[string]bool{"": true}
	for _, s := range a.Students {
		if s.ID == "" || codes[s.Code] || !filepath.IsLocal(s.File) || strings.ContainsAny(s.File, `/\`) {
			return fmt.Errorf("the id, code or file of student %q is not valid", s.ID)
		}
		codes[s.Code] = true
		problems = append(problems, a.Problem(s))
	}
	for _, p := range problems {
		if p.Board == (Board{}) {
			return errors.New("a board is missing")
		}
		if _, err := p.setup(); err != nil {
			return err
		}
	}
	return nil
}
