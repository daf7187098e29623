package grade

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/lifesheet/lifesheet/internal/classroom/exercise"
	"github.com/lifesheet/lifesheet/internal/classroom/libreoffice"
	"github.com/lifesheet/lifesheet/internal/classroom/recalc"
	"github.com/lifesheet/lifesheet/internal/classroom/roster"
	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

func zipped(t testing.TB, members map[string][]byte) []byte {
	t.Helper()
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		w, err := z.Create(name)
		check(t, err)
		_, err = w.Write(members[name])
		check(t, err)
	}
	check(t, z.Close())
	return out.Bytes()
}

func solved(t testing.TB, a *exercise.Assignment, student int, more ...testkit.Edits) []byte {
	t.Helper()
	return testkit.Edit(t, sheet(t, a, student, false), filled("", "", "", more...))
}

func changed(t testing.TB, book []byte, change func(*excelize.File) error) []byte {
	t.Helper()
	f, err := excelize.OpenReader(bytes.NewReader(book))
	check(t, err)
	var out bytes.Buffer
	check(t, errors.Join(change(f), f.Write(&out)))
	return out.Bytes()
}

func TestEveryFileAndStudentGetsARow(t *testing.T) {
	t.Parallel()
	a := newClass(t, exercise.Formulas, 0, 12)
	bomb := testkit.Open(t, solved(t, a, 5)).Parts()
	bomb["xl/media/image1.png"] = make([]byte, limit.HandInUnzipped)
	dir := t.TempDir()
	for name, data := range map[string][]byte{
		"class.zip": zipped(t, map[string][]byte{
			"work/no extension":       solved(t, a, 0),
			"work/~$lock.xlsx":        []byte("lock"),
			"__MACOSX/work/._a.xlsx":  []byte("fork"),
			"own.ZIP":                 zipped(t, map[string][]byte{"../../up.xlsx": sheet(t, a, 1, false)}),
			"Two_s002_upload/lab.xls": solved(t, a, 2)[:3000],
			"s003.xlsx":               nil,
		}),
		"s004.xlsx":           make([]byte, limit.HandInBytes+1),
		"s005.xlsx":           zipped(t, bomb),
		"loop.xlsx":           solved(t, a, 6, testkit.Edits{"ANSWER_NEIGHBORS": testkit.Formula("SUM(O31:Q33)-P32")}),
		"s000.xlsx":           sheet(t, a, 7, true),
		"last week.xlsx":      solved(t, newClass(t, exercise.Formulas, 1, 9), 8),
		"a.xlsx":              solved(t, a, 9),
		"b.xlsx":              solved(t, a, 9),
		"no stamp.xlsx":       solved(t, a, 11, testkit.Edits{"EXERCISE_CODE": nil}),
		"s000 notes.pdf":      []byte("%PDF-1.4"),
		"stranger.xlsx":       solved(t, newClass(t, exercise.Formulas, 0, 13), 12),
		".~lock.a.xlsx#":      []byte("lock"),
		"marks of before.csv": []byte("id,name"),
	} {
		check(t, os.WriteFile(filepath.Join(dir, name), data, 0o400))
	}
	results := gradeAll(t, a, Options{Skip: []string{filepath.Join(dir, "marks of before.csv")}},
		dir, filepath.Join(dir, "a.xlsx"), filepath.Join(dir, "typo.xlsx"))
	want := [][2]string{
		{"s000", full}, {"s001", "blank 0 0 0 0"}, {"s002", "unreadable"}, {"s003", "unreadable"}, {"s004", "oversized"}, {"s005", "oversized"},
		{"s006", "circular in-place-update"}, {"s007", "review answer-key"}, {"s008", "unrecognized"},
		{"s009", full + " duplicate"}, {"s009", full + " duplicate extra-copy"}, {"s010", "missing"}, {"s011", full},
		{"", "unreadable"}, {"", "unrecognized"}, {"", "missing"},
	}
	if len(results) != len(want) {
		t.Fatalf("got %s, want %d rows", Summary(results), len(want))
	}
	for i, r := range results {
		if id := r.fields()[0]; id != want[i][0] || r.Status != OK && r.Findings == nil {
			t.Errorf("row %d is %q, want %s and a reason", i, r.fields(), want[i][0])
		}
		expect(t, r.File, r, want[i][1])
	}
}

func TestRearrangedWorkbooks(t *testing.T) {
	t.Parallel()
	a := newClass(t, exercise.Formulas, 0, 5)
	array := func(f *excelize.File, area, formula string) error {
		return f.SetCellFormula("Exercise", strings.Split(area, ":")[0], formula,
			excelize.FormulaOpts{Type: new(excelize.STCellFormulaTypeArray), Ref: &area})
	}
	books := [][]byte{
		changed(t, solved(t, a, 0, testkit.Edits{"ANSWER_NEIGHBORS": nil, "ANSWER_NEXT": nil}), func(f *excelize.File) error {
			return errors.Join(array(f, "P32:Y41", "GIVEN+ANSWER_FLOW"),
				array(f, "P17:Y26", "B16:K25+C16:L25+D16:M25+B17:K26+D17:M26+B18:K27+C18:L27+D18:M27"))
		}),
		changed(t, solved(t, a, 1, testkit.Edits{"ANSWER_NEIGHBORS": testkit.Formula("'My work'!A1-C17")}), func(f *excelize.File) error {
			_, err := f.NewSheet("My work")
			return errors.Join(err, f.SetCellFormula("My work", "A1", "SUM(Exercise!B16:D18)",
				excelize.FormulaOpts{Type: new(excelize.STCellFormulaTypeShared), Ref: new("A1:J10")}))
		}),
		changed(t, solved(t, a, 2), func(f *excelize.File) error {
			return errors.Join(f.InsertRows("Exercise", 29, 3), f.SetSheetName("Exercise", "Mine"))
		}),
		changed(t, solved(t, a, 3), func(f *excelize.File) (err error) {
			for _, name := range []string{"GIVEN", "ANSWER_NEIGHBORS", "ANSWER_FLOW", "ANSWER_NEXT", "EXERCISE_CODE"} {
				err = errors.Join(err, f.DeleteDefinedName(&excelize.DefinedName{Name: name}))
			}
			return err
		}),
		changed(t, solved(t, a, 4), func(f *excelize.File) error { return f.RemoveRow("Exercise", 35) }),
	}
	for _, saved := range [][][]byte{books, testkit.LibreOffice.Recalc(t, books...), testkit.Gnumeric.Recalc(t, books...)} {
		results := gradeAll(t, a, Options{}, inbox(t, saved...))
		for i, name := range []string{"arrays", "a shared formula on another sheet", "rows inserted", "names lost"} {
			expect(t, name, results[i], full)
		}
		expect(t, "a row deleted", results[4], "review")
	}
}

func TestOtherFormatsNeedLibreOffice(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "soffice")
	a := newClass(t, exercise.Formulas, 0, 2)
	from, dir := inbox(t, solved(t, a, 0), solved(t, a, 1)), t.TempDir()
	for source, target := range map[string]string{"Book 2.xlsx": "s000.ods", "Book 1.xlsx": "s001.xls"} {
		check(t, exec.Command(testkit.Need(t, "ssconvert"), "--recalc", filepath.Join(from, source), filepath.Join(dir, target)).Run())
	}
	for want, opts := range map[string]Options{"review": {}, full: {Office: libreoffice.Find()}} {
		for _, r := range gradeAll(t, a, opts, dir) {
			expect(t, r.File, r, want)
		}
	}
}

func TestValuesTask(t *testing.T) {
	t.Parallel()
	a := newClass(t, exercise.Values, 0, 60)
	g, err := newGrader(a, Options{})
	check(t, err)
	kinds := []struct {
		way  wrongStep
		slip func(answers *[grids]exercise.Grid, board exercise.Board)
		want string
	}{
		{want: full},
		{way: wrongStep{self: true}, want: "ok < = = = counts-self"},
		{way: wrongStep{four: true}, want: "ok < = = = four-neighbors"},
		{way: wrongStep{wrap: true}, want: "ok < = = = wrapped-edges"},
		{way: wrongStep{inPlace: true}, want: "ok < = = = in-place-update"},
		{way: wrongStep{wrap: true}, want: "ok < ? ? = wrapped-edges", slip: func(answers *[grids]exercise.Grid, _ exercise.Board) { answers[counts][55]++ }},
		{want: "ok 99 = = =", slip: func(answers *[grids]exercise.Grid, _ exercise.Board) { answers[counts][55]++ }},
		{want: "ok = = 0 = uniflow", slip: func(answers *[grids]exercise.Grid, board exercise.Board) {
			for i, flow := range answers[flows] {
				answers[flows][i], answers[next][i] = max(flow, 0), board[i]+max(flow, 0)
			}
		}},
		{want: "ok < 0 0 0", slip: func(answers *[grids]exercise.Grid, _ exercise.Board) { *answers = [grids]exercise.Grid{} }},
		{want: "ok < < < ? duplicate", slip: func(answers *[grids]exercise.Grid, _ exercise.Board) { *answers = g.issued[&a.Students[0]].right }},
	}
	var books [][]byte
	for i, s := range a.Students {
		kind := kinds[i%len(kinds)]
		answers := kind.way.step(s.Board, g.issued[&a.Students[i]].equation)
		if kind.slip != nil {
			kind.slip(&answers, s.Board)
		}
		books = append(books, testkit.Edit(t, sheet(t, a, i, false),
			testkit.Edits{"ANSWER_NEIGHBORS": answers[counts][:], "ANSWER_FLOW": answers[flows][:], "ANSWER_NEXT": answers[next][:]}))
	}
	for i, r := range gradeAll(t, a, Options{}, inbox(t, books...)) {
		expect(t, r.Student.ID, r, kinds[i%len(kinds)].want)
	}
}

func TestZerosLeftOut(t *testing.T) {
	t.Parallel()
	cases := []struct {
		zero testkit.Value
		rows int // worked
		want string
	}{
		{testkit.Value{}, exercise.Side, full},
		{testkit.Value{}, 5, "ok < < < < incomplete"},
		{testkit.Value{Kind: testkit.Text, Text: "·"}, exercise.Side, full},
		{testkit.Value{Kind: testkit.Text, Text: "?"}, exercise.Side, "ok = < < <"},
		{testkit.Value{Kind: testkit.Number}, 5, "ok < < < < incomplete"},
	}
	a := newClass(t, exercise.Values, 0, len(cases))
	var books [][]byte
	for i, c := range cases {
		s, err := a.Problem(a.Students[i]).Solve()
		check(t, err)
		edits := testkit.Edits{}
		for name, answer := range map[string]exercise.Grid{"ANSWER_NEIGHBORS": s.Neighbors, "ANSWER_FLOW": s.Flow, "ANSWER_NEXT": s.Next} {
			typed := make([]testkit.Value, cells)
			for j, x := range answer[:c.rows*exercise.Side] {
				if typed[j] = c.zero; x != 0 || name == "ANSWER_NEIGHBORS" {
					typed[j] = testkit.Value{Kind: testkit.Number, Number: x}
				}
			}
			edits[name] = typed
		}
		books = append(books, testkit.Edit(t, sheet(t, a, i, false), edits))
	}
	for i, r := range gradeAll(t, a, Options{}, inbox(t, books...)) {
		expect(t, r.Student.ID, r, cases[i].want)
	}
}

func TestWorksheetUnderAnotherID(t *testing.T) {
	t.Parallel()
	a := newClass(t, exercise.Formulas, 0, 2)
	path := filepath.Join(t.TempDir(), "lab_s001_final.xlsx")
	check(t, os.WriteFile(path, solved(t, a, 0), 0o600))
	results := gradeAll(t, a, Options{}, path)
	for i, want := range []string{full, "missing"} {
		if expect(t, "row", results[i], want); !strings.Contains(notes(results[i]), a.Students[1-i].ID) {
			t.Errorf("the teacher is not told of the other student: %s", notes(results[i]))
		}
	}
}

func TestAssignAndGradeInMemory(t *testing.T) {
	t.Parallel()
	store := &files.Memory{}
	_, _, err := exercise.Assign(t.Context(), store, "lab", []roster.Student{{ID: "s1"}, {ID: "s2"}}, exercise.Options{})
	check(t, err)
	a, err := exercise.Load(store, "lab")
	check(t, err)
	store.Put("inbox/all.zip", zipped(t, map[string][]byte{"one.xlsx": solved(t, a, 0)}))
	results, err := Grade(t.Context(), store, a, []string{"inbox", "lab/students/s2.xlsx"}, Options{})
	check(t, errors.Join(err, WriteFeedback(t.Context(), store, "feedback", results, false)))
	feedback, err := fs.ReadFile(store, "feedback/s1.txt")
	if got := Summary(results); got != "1 ok, 1 blank" || !bytes.Contains(feedback, []byte("Score: 100 out of 100")) {
		t.Errorf("got %s, and the feedback %q (%v)", got, feedback, err)
	}
}

func TestReports(t *testing.T) {
	t.Parallel()
	a := newClass(t, exercise.Formulas, 0, 1)
	check(t, a.Enroll([]roster.Student{{ID: "007", Name: "=1+1, Zoë"}}))
	results := gradeAll(t, a, Options{}, inbox(t, solved(t, a, 0, testkit.Edits{"GIVEN": a.Students[1].Board[:]})))

	var out bytes.Buffer
	check(t, WriteCSV(&out, results, true))
	text, marked := strings.CutPrefix(out.String(), "\ufeff")
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	check(t, err)
	if want := []string{"007", "'=1+1, Zoë", "ok", "100"}; !marked || !slices.Equal(rows[1][:4], want) || rows[1][8] != "changed-given duplicate" {
		t.Errorf("the CSV is %q", &out)
	}

	out.Reset()
	check(t, WriteWorkbook(t.Context(), &out, results))
	book := testkit.Open(t, out.Bytes())
	if book.Cell("Marks!A2").Text != "007" || book.Cell("Marks!B2").Text != "=1+1, Zoë" || book.Cell("Marks!D2").Number != 100 {
		t.Errorf("the sheet holds %q", book.Text("Marks"))
	}
	if got := book.Text("Class"); book.Cell("Class!B6").Number != 100 || book.Cell("Class!B14").Number != 1 || book.Cell("Class!C15").Text != duplicate {
		t.Errorf("the class's sheet holds %q", got)
	}
	testkit.Agree(t, map[string][]byte{"marks": out.Bytes()})
	if faults := testkit.Lint(out.Bytes()); faults != nil {
		t.Error(faults)
	}

	dir := t.TempDir()
	check(t, WriteFeedback(t.Context(), files.Disk{}, dir, results, false))
	feedback, err := os.ReadFile(filepath.Join(dir, "007.txt"))
	check(t, err)
	if !strings.Contains(rows[1][10], "s000") || bytes.Contains(feedback, []byte("s000")) || !bytes.Contains(feedback, []byte("Not as given")) {
		t.Errorf("only the teacher should see the other student's id:\n%s\n%s", rows[1][10], feedback)
	}
	testkit.Validate(t, out.Bytes())
}

// FuzzSheet damages the worksheet inside a sound hand-in.
func FuzzSheet(f *testing.F) {
	a := newClass(f, exercise.Formulas, 0, 1)
	g, err := newGrader(a, Options{})
	check(f, err)
	parts := testkit.Open(f, solved(f, a, 0)).Parts()
	const name = "xl/worksheets/sheet1.xml"
	before, after, _ := strings.Cut(string(parts[name]), "</sheetData>")
	f.Add(`<row r="17"><c r="P17" t="s"><f t="array" ref="P17:Y26">GIVEN*2</f><v>0</v></c><c><f t="shared" si="0">A1</f></c><c><f t="shared" si="0"/></c></row>`)
	f.Add(`<row><c r="C17" t="e"><v>#N/A</v></c><c r="C32"><v>1e308</v></c><c r="P17"><v>-0.5</v></c></row>`)
	f.Fuzz(func(t *testing.T, rows string) {
		parts[name] = []byte(before + rows + "</sheetData>" + after)
		h := &handIn{}
		if book, err := recalc.Load(zipped(t, parts)); err == nil {
			if g.examine(h, book); h.Status == "" {
				t.Error("no status")
			}
		}
	})
}

func TestAStudentCountsOnce(t *testing.T) {
	t.Parallel()
	a := newClass(t, exercise.Formulas, 0, 3)
	books := [][]byte{solved(t, a, 0, nil), sheet(t, a, 0, false), sheet(t, a, 0, true), sheet(t, a, 1, false)}
	results := gradeAll(t, a, Options{}, inbox(t, books...))
	if got, want := Summary(results), "1 ok, 1 blank, 1 missing, 2 extra hand-ins not counted"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, r := range results[:3] {
		if !r.NeedsTeacher() {
			t.Errorf("%s is not flagged", r.File)
		}
	}
	var out bytes.Buffer
	check(t, WriteWorkbook(t.Context(), &out, results))
	if mean := testkit.Open(t, out.Bytes()).Cell("Class!B6").Number; mean != 50 {
		t.Errorf("the mean of a full and a blank worksheet is %v", mean)
	}
	testkit.Agree(t, map[string][]byte{"marks": out.Bytes()})
}
