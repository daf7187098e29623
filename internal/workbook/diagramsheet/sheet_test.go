package diagramsheet_test

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/testkit"
	"github.com/lifesheet/lifesheet/internal/workbook/diagramsheet"
	"github.com/lifesheet/lifesheet/internal/workbook/plainbook"
)

// sample has numbers at each bound of the rounding, in an author's view.
func sample(t *testing.T) []byte {
	t.Helper()
	numbers := strings.Fields("0 1000 999.96 -12345.5 9999999 1e7 -1.2345e12 9.996e8 0.12345 0.001 0.0001 0.00012345 1e-5 -6.674e-11 2.5e200 1.0005")
	text := "format = 2\nname = 'sample'\ntime = { start = 0, stop = 4, dt = 1 }\nstocks = { water = 8 }\n" +
		"flows = { drain = { from = 'water', equation = 'water / 4' } }\n[constants]\n"
	view := draft.View{Items: []draft.Item{{Name: "water"}, {Name: "drain", At: draft.Point{X: 80}, Pipe: []draft.Point{{X: 22}, {X: 140}}}}}
	for i, number := range numbers {
		name := fmt.Sprintf("a_name_that_needs_two_lines_%d", i)
		text += name + " = " + number + "\n"
		view.Items = append(view.Items, draft.Item{Name: name, At: draft.Point{X: float64(150 * i), Y: 100}})
	}
	return workbook(t, text, view)
}

func workbook(t *testing.T, text string, views ...draft.View) []byte {
	t.Helper()
	file, err := toml.Parse("sample.toml", text, nil)
	if err != nil {
		t.Fatal(err)
	}
	file.Plain.Views = views
	m, err := plain.Build(file.Plain)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := plainbook.Write(t.Context(), &out, m, plainbook.Options{}); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestEnginesAgreeWithTheCachedTexts(t *testing.T) {
	t.Parallel()
	book := sample(t)
	if faults := testkit.Lint(book); len(faults) > 0 {
		t.Error(faults)
	}
	edited := testkit.Edit(t, book, testkit.Edits{"VIEW_TIME": 2, "a_name_that_needs_two_lines_0": 31415.9})
	for _, engine := range testkit.Engines {
		t.Run(engine.Name, func(t *testing.T) {
			saved := engine.Recalc(t, book, edited)
			if diffs := testkit.Diff(testkit.Open(t, book), testkit.Open(t, saved[0])); len(diffs) > 0 {
				t.Error(diffs)
			}
			text := testkit.Open(t, saved[1]).Text(diagramsheet.Name)
			for _, want := range []string{"at time 2", "4.5", "1.125", "31416", "-6.67E-11"} {
				if !strings.Contains(text, want) {
					t.Errorf("after the edits the sheet lacks %q:\n%s", want, text)
				}
			}
		})
	}
	t.Run("validator", func(t *testing.T) { testkit.Validate(t, book) })
}

func TestEachViewPrintsOnAPageOfItsOwn(t *testing.T) {
	t.Parallel()
	text := "format = 2\nname = 'sample'\ntime = { start = 0, stop = 4, dt = 1 }\n[stocks]\n"
	var views []draft.View
	for i, count := range []int{1, 14, 2, 3} {
		view := draft.View{Name: fmt.Sprint("Sector", i)}
		for j := range count {
			name := fmt.Sprintf("stock%d_%d", i, j)
			text += name + " = 1\n"
			view.Items = append(view.Items, draft.Item{Name: name, At: draft.Point{X: float64(120 * j), Y: float64(80 * j)}})
		}
		views = append(views, view)
	}
	isOther := func(page string) bool { return !regexp.MustCompile(`Diagram +page`).MatchString(page) }
	pages := slices.DeleteFunc(testkit.Pages(t, workbook(t, text, views...)), isOther)
	if len(pages) != len(views) {
		t.Fatalf("%d views print as %q", len(views), pages)
	}
	for i, view := range views {
		if last := view.Items[len(view.Items)-1]; !strings.Contains(pages[i], view.Name) || !strings.Contains(pages[i], last.Name) {
			t.Errorf("page %d lacks %s or %s:\n%s", i+1, view.Name, last.Name, pages[i])
		}
	}
}
