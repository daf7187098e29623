package roster

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/lifesheet/lifesheet/internal/input"
)

// read gives the students, or the error.
func read(text string) string {
	students, _ := readWith(text, Options{})
	return students
}

func readWith(text string, opts Options) (students, notes string) {
	file, err := input.Read("r.csv", strings.NewReader(text))
	if err != nil {
		return err.Error(), ""
	}
	class, err := Read(file, opts)
	if err != nil {
		return err.Error(), ""
	}
	return fmt.Sprint(class.Students), fmt.Sprint(class.Notes())
}

const two = "[{007 Zoë One} {8 Student Two}]"

var exports = map[string]string{
	"plain":        "id,name\n007,Zoë One\n8,Student Two\n",
	"Windows-1252": "Name;Student ID\r\nZo\xeb One;007\r\n;\r\n\r\nStudent Two;8",
	"decomposed":   "\ufeffid\tFull name\n007\tZoe\u0308\u00a0One\n8\t\"Student\nTwo\"\n",
	"titles":       "Course ID,BIO 101\n\nStudent No.,Student\n007,Zoë One\nStudent No.,Student\n8,Student Two\nTotal,2\n",
	"ruled":        "id,name\n--,----\n007,Zoë One\n8,Student Two\n```\n",
	"Canvas":       "Student,ID,SIS User ID,Section\n  Points Possible,,,\nZoë One,007,x,A\nStudent Two,8,y,A\n",
	"Moodle":       "First name,Surname,ID number,Username\nZoë,One,,007\nStudent,Two,,8\n",
	"Brightspace":  "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n#007,One,Zoë,#\n#8,Two,Student,#\n",
	"PowerSchool":  "Student_Number,LastFirst\n007,Zoë One\n8,Student Two\n",
	"SIMS":         "Adno,Legal Surname,Legal Forename\n007,One,Zoë\n8,Two,Student\nTotal pupils: 2\n",
	"brackets":     "Student ID (SIS),Name (preferred)\n007,Zoë One\n8,Student Two\n",
	"German":       "Matrikel-Nr.;Name;Vorname\n007;One;Zoë\n8;Two;Student\n",
	"French":       "Nom;Prénom;N° étudiant\nOne;Zoë;007\nTwo;Student;8\n",
	"Canvas, German": "Teilnehmer,ID,SIS-Benutzer-ID,SIS-Anmelde-ID,Abschnitt,Labor (31)\n,,,,,Manuelle Veröffentlichung\n    Mögliche Punkte,,,,,10\n" +
		"Zoë One,007,x1,z,A,8\nStudent Two,8,x2,t,A,9\nTestperson,99,," + strings.Repeat("a1", 20) + ",A,\n",
	"Canvas's test student": "Student,ID,SIS User ID\nZoë One,007,x1\n\"Student, Test\",99,\nStudent Two,8,\n",
	"Canvas's groups":       "name,canvas_user_id,login_id,group_name\nZoë One,007,z,G1\nStudent Two,8,t,G1\n",
	"Moodle, Spanish":       "Nombre,Apellido(s),\"Número de ID\",Institución,\"Dirección de correo\"\nZoë,One,007,,z@example.edu\nStudent,Two,8,,t@example.edu\n",
	"Moodle, French":        "Prénom;\"Nom de famille\";\"Numéro d’identification\"\nZoë;One;007\nStudent;Two;8\nMoyenne;;\n",
	"Moodle, Russian":       "Имя,Фамилия,\"Индивидуальный номер\"\nZoë,One,007\nStudent,Two,8\n",
	"Brightspace's roles":   "OrgDefinedId,Username,Last Name,First Name,Role\n#1,#a,Three,Person,Instructor\n#007,#z,One,Zoë,Student\n#8,#t,Two,Student,Learner\n,#d,ZZStudent,ZZDemo,Student\n",
	"side by side":          "name,id,name,id\nZoë One,007,Student Two,8\n",
	"side by side, unlike":  "id,name,,Full name,Student ID\n007,Zoë One,,Student Two,8\n",
	"side by side, lower":   "id,name,,,\n007,Zoë One,,id,name\n,,,8,Student Two\n",
	"Moodle, Japanese":      "姓,名,IDナンバー\nZoë,One,007\nStudent,Two,8\n",
	"Moodle's roles":        "id,name,roles\n007,Zoë One,Student\n8,Student Two,\"Student, Teacher\"\n9,Person Three,\"Teacher, Manager\"\n",
	"saved by pandas":       "Student,ID\nPoints Possible,\nZoë One,007.0\nStudent Two,8.0\n",
	"one below another":     "Group A\nid,name\n007,Zoë One\n\nGroup B\nname,email,id\nStudent Two,t@example.edu,8\nZoë One,z@example.edu,007\n",
	"footers":               "id,name,score\n007,Zoë One,3\n8,Student Two,4\nKeskiarvo,,3.5\n,Class average,3.5\nPrinted on Monday,,\n",
	"zeros as text":         "id,name\n\"=\"\"007\"\"\",Zoë One\n'8,Student Two\n",
}

func TestExports(t *testing.T) {
	for name, text := range exports {
		if got := read(text); got != two {
			t.Errorf("%s: got %s", name, got)
		}
	}
	if got := read("name,id\nTotal Beginner,1\n"); got != "[{1 Total Beginner}]" {
		t.Errorf("a name that starts like a total: got %s", got)
	}
	if got := read("id,name\nmax,Max\n\nStudent ID,name\nmax2,Max\n"); got != "[{max Max} {max2 Max}]" {
		t.Errorf("namesakes: got %s", got)
	}
	if got := read("ID\n007\n7\n"); got != "[{007 } {7 }]" {
		t.Errorf("ids alone: got %s", got)
	}
}

func TestIDsThatAreEmailAddresses(t *testing.T) {
	const students = "Zoë,One,z@example.edu,18\nStudent,Two,t@example.edu,15\n"
	for name, text := range map[string]string{
		"Classroom":            "First Name,Last Name,Email Address,Lab\nDate,,,Oct 3\nPoints,,,20\n" + students,
		"an unknown language":  "Keresztnév,Vezetéknév,Levélcím,Labor\nDátum,,,okt. 3.\nPontok,,,20\n" + students,
		"no header":            students,
		"Classroom's sheet":    "Biology,,,Oct 3\nOpen Classroom,,,20\nClass average,,,16.5\n" + students,
		"an id that one lacks": "First name,Last name,Email address,ID number\n" + strings.Replace(students, "18", "", 1),
	} {
		if got, want := read(text), "[{z@example.edu Zoë One} {t@example.edu Student Two}]"; got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestListsSideBySideUnderAnyHeader(t *testing.T) {
	const (
		joined, apart = "1001,Ana One,2001,Cy Three\n1002,Bo Two,2002,Di Four\n", "1001,Ana One,,2001,Cy Three\n1002,Bo Two,,2002,Di Four\n"
		left, right   = "{1001 Ana One} {1002 Bo Two}", " {2001 Cy Three} {2002 Di Four}"
	)
	for _, text := range []string{
		joined, apart, "id,name,id.1,name.1\n" + joined, "ID 1,Name 1,ID 2,Name 2\n" + joined,
		"Azonosító,Név,Azonosító,Név\n" + joined, "Group A,,,Group B,\n" + apart,
	} {
		if got := read(text); got != "["+left+right+"]" {
			t.Errorf("%q: got %s", text, got)
		}
	}
	if got := read("id,,id\n1001,,2001\n1002,,\n"); got != "[{1001 } {1002 } {2001 }]" {
		t.Errorf("ids alone: got %s", got)
	}
	got, notes := readWith("id,name,Tutor id,Tutor\n"+joined, Options{})
	if got != "["+left+"]" || !strings.Contains(notes, `r.csv:1:3: skipped "Tutor id": a column that may hold more students`) {
		t.Errorf("tutors: got %s, %s", got, notes)
	}
}

func TestOptions(t *testing.T) {
	const text = "Who,Nick,ID,Badge\nZoë One,Zo,1,007\nStudent Two,Stu,2,8\n"
	for _, c := range []struct {
		opts Options
		want string
	}{
		{Options{IDColumn: "badge"}, two},
		{Options{IDColumn: "4"}, two},
		{Options{IDColumn: "D"}, two},
		{Options{NameColumns: []string{"Nick", "1"}}, "[{1 Zo Zoë One} {2 Stu Student Two}]"},
		{Options{IDColumn: "Pass"}, "r.csv: no column fits --id-column Pass; give its header, number or letter"},
		{Options{NameColumns: []string{"9"}}, "r.csv:1:1: no column fits --name-column 9; give its header, number or letter"},
		{Options{Sheet: "A"}, "r.csv is text, and has no sheets; leave out --sheet"},
	} {
		if got, _ := readWith(text, c.opts); got != c.want {
			t.Errorf("%+v: got %s, want %s", c.opts, got, c.want)
		}
	}
}

func TestEverySheetIsAccountedFor(t *testing.T) {
	f := excelize.NewFile()
	var err error
	for _, sheet := range [][]string{
		{"Sheet1", "Spring term", "id,name", "007,Zoë One"}, {"B", "Name,Student ID", "Student Two,8", "Total: 1"},
		{"Mail", "name,email", "One Zoë,z@example.edu"}, {"Notes", "Bring a pencil"}, {"Old", "id,name", "9,Student Three"},
	} {
		_, errSheet := f.NewSheet(sheet[0])
		for i, row := range sheet[1:] {
			err = errors.Join(err, errSheet, f.SetSheetRow(sheet[0], fmt.Sprint("A", i+1), new(strings.Split(row, ","))))
		}
	}
	var book bytes.Buffer
	if err := errors.Join(err, f.SetSheetVisible("Old", false), f.Write(&book)); err != nil {
		t.Fatal(err)
	}
	want := `[r.csv: Sheet1!A3: 1 student, with ids from "id" and names from "name" r.csv: B!B2: 1 student, with ids from "Student ID" and names from "Name" ` +
		`r.csv: skipped "Old": a hidden sheet r.csv: Sheet1!A1: skipped "Spring term": above the header r.csv: B!A3: skipped "Total: 1": not a student ` +
		`r.csv: Mail!A2: skipped "One Zoë": in an earlier list too r.csv: Notes!A1: skipped "Notes": a sheet with no column of ids]`
	if got, notes := readWith(book.String(), Options{}); got != two || notes != want {
		t.Errorf("got %s, with the notes\n%s, want\n%s", got, notes, want)
	}
	if got, _ := readWith(book.String(), Options{Sheet: "b"}); got != "[{8 Student Two}]" {
		t.Errorf("one sheet: got %s", got)
	}
}

func TestWorkbookWithFormattedZeros(t *testing.T) {
	f := excelize.NewFile()
	_, errSheet := f.NewSheet("Class")
	zeros, errStyle := f.NewStyle(&excelize.Style{CustomNumFmt: new("000")})
	var book bytes.Buffer
	if err := errors.Join(errSheet, errStyle, f.SetCellStr("Sheet1", "A1", "Exported today"),
		f.SetSheetRow("Class", "B3", &[]string{"ID", "Name"}),
		f.SetCellInt("Class", "B4", 7), f.SetCellStyle("Class", "B4", "B4", zeros), f.SetCellStr("Class", "C4", "Zoë One"),
		f.SetCellInt("Class", "B6", 8), f.SetCellStr("Class", "C6", "Student Two"), f.Write(&book)); err != nil {
		t.Fatal(err)
	}
	if got := read(book.String()); got != two {
		t.Errorf("got %s", got)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"name\nOne\n":                             "r.csv: no column of student ids",
		"id,name\n":                               "r.csv:1:1: no students",
		"id,name\nab,One\nAB,Two\n":               `r.csv:3:1: duplicate id "AB", first seen at r.csv:2:1`,
		"id,name\n1,One\n,Two\n":                  `r.csv:3:1: "Two" has no id`,
		"id,name\n1,One\n2,Two, Student\n":        "r.csv:3:1: this line has more fields",
		"id,name\n1.23457E+11,One\n":              "has been rounded",
		"id,name,score\n,One,3\n2,Two,4\n":        `r.csv:2:1: "One" has no id`,
		"name,id,email\nOne,1,a@b.c\nTwo,,\n":     `r.csv:3:2: "Two" has no id`,
		"name,id,email\nAna One,,\nTwo,2,a@b.c\n": `r.csv:2:2: "Ana One" has no id`,
		"First,Last,Email,Lab\nDate,,,Oct 3\nAna,One,,\nBo,Two,a@b.c,5\n": `r.csv:3:3: "Ana One" has no id`,
		"Name,Score\nOne,85\nTwo,90\n":                                    "no column of student ids",
		"id,name\n1," + strings.Repeat("x", 201):                          "too long",
	} {
		if got := read(text); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range exports {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := read(text); !strings.HasPrefix(got, "r.csv") && (got == "[]" || strings.HasPrefix(got, "[{ ") || strings.Contains(got, "\n")) {
			t.Errorf("accepted %s", got)
		}
	})
}
