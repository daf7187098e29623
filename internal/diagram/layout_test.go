package diagram

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/links"
)

func parse(t testing.TB, text string) toml.File {
	t.Helper()
	file, err := toml.Parse("model.toml", text, nil)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func build(t testing.TB, written *draft.Draft) *plain.Model {
	t.Helper()
	m, err := plain.Build(written)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func draw(t testing.TB, text string) *Diagram {
	t.Helper()
	if file := parse(t, text); file.Plain == nil {
		return OfBoard(file.Board)
	}
	return OfPlain(build(t, parse(t, text).Plain))
}

// ownModels gives the text of each built-in and example model.
func ownModels(t testing.TB) map[string]string {
	t.Helper()
	models := map[string]string{}
	for _, name := range slices.Concat(builtin.Names(), builtin.PlainNames()) {
		models[name], _ = builtin.Text(name)
	}
	paths, _ := filepath.Glob("../../examples/*.toml")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		models[filepath.Base(path)] = string(text)
	}
	return models
}

// randomModel has stocks in chains that branch and loop, and equations of up to three names.
func randomModel(seed uint64, stocks int) string {
	r := rand.New(rand.NewPCG(seed, 0))
	words := strings.Fields("rate of new customers effect time to adjust desired LEVEL x maximum")
	var known []string
	name := func() string {
		text := ""
		for range 1 + r.IntN(3) {
			text += words[r.IntN(len(words))] + "_"
		}
		known = append(known, fmt.Sprint(text, len(known)))
		return known[len(known)-1]
	}
	reads := func() string {
		text := "1"
		for range 1 + r.IntN(3) {
			text += " + " + known[r.IntN(len(known))]
		}
		return text
	}
	text := "format = 2\nname = 'random'\ntime = { start = 0, stop = 1, dt = 1 }\n[stocks]\n"
	for range stocks {
		text += name() + " = 1\n"
	}
	text += "[constants]\n"
	for range stocks + r.IntN(3) {
		text += name() + " = 2\n"
	}
	text += "[auxiliaries]\n"
	for range r.IntN(stocks + 2) {
		equation := reads()
		text += fmt.Sprintf("%s = %q\n", name(), equation)
	}
	text += "[flows]\n"
	for i := range stocks + r.IntN(stocks+1) {
		ends, other := fmt.Sprintf("from = %q", known[i%stocks]), known[r.IntN(stocks)]
		if choice := r.IntN(4); choice == 0 {
			ends = fmt.Sprintf("to = %q", known[i%stocks])
		} else if choice > 1 && other != known[i%stocks] {
			ends += fmt.Sprintf(", to = %q", other)
		}
		equation := reads()
		text += fmt.Sprintf("%s = { %s, equation = %q }\n", name(), ends, equation)
	}
	return text
}

// distance measures from a box to the nearest point of a symbol's outline as it is drawn.
func distance(b box, s *Symbol) float64 {
	if !b.grow(5 * Grid).overlaps(s.body()) {
		return math.Inf(1)
	}
	outline := s.Strokes()[0]
	least, from := math.Inf(1), outline.Start
	for _, step := range append(outline.Steps, Step{To: outline.Start}) {
		for i := range 16 {
			p := from.Add(step.To.Sub(from).times(float64(i) / 16))
			least = min(least, b.nearest(p).Sub(p).length())
		}
		from = step.To
	}
	return least
}

// faults lists all that overlaps a label or a symbol, and each label that is not
// nearest to its own symbol. It counts the pairs of arrows that cross.
func faults(d *Diagram) (list []string, crossings int) {
	for i, s := range d.Symbols {
		parts := s.parts(nil)
		if ownClashes(parts) > 0 {
			list = append(list, "the label of "+s.Name+" is on its pipe")
		}
		for _, other := range d.Symbols[:i] {
			if clashes(parts, other.parts(nil), 0) > 0 {
				list = append(list, s.Name+" overlaps "+other.Name)
			}
		}
		for _, other := range d.Symbols {
			if other != s && distance(s.labelBox(), other) <= distance(s.labelBox(), s) {
				list = append(list, "the label of "+s.Name+" is as near to "+other.Name)
			}
		}
		for _, p := range parts {
			if page := (box{max: d.Size}).grow(1); !page.contains(p.min) || !page.contains(p.max) {
				list = append(list, s.Name+" is off the picture")
			}
			for _, a := range d.Arrows {
				if isEnd := p.kind == bodyPart && (a.From == s || a.To == s); p.kind != pipePart && !isEnd && p.hits(a.Path) > 0 {
					list = append(list, "the arrow to "+a.To.Name+" runs through "+s.Name)
				}
			}
		}
		if s.At != s.At.snap() {
			list = append(list, s.Name+" is off the grid")
		}
	}
	for i, a := range d.Arrows {
		for _, b := range d.Arrows[:i] {
			if crosses(a.Path, b.Path) {
				crossings++
			}
		}
	}
	return list, crossings
}

func TestOwnModelsAreTidy(t *testing.T) {
	arrows, total := 0, 0
	for name, text := range ownModels(t) {
		d := draw(t, text)
		list, crossings := faults(d)
		if len(list) > 0 || crossings > 1+len(d.Arrows)/8 || d.Note != "" || !d.fits(1) {
			t.Errorf("%s: %d crossings, size %v, note %q, faults %q", name, crossings, d.Size, d.Note, list)
		}
		for _, s := range d.Symbols {
			if s.From != nil && s.To != nil && len(s.Pipe) == 2 && s.From.At.X >= s.To.At.X {
				t.Errorf("%s: %s does not run from left to right", name, s.Name)
			}
		}
		arrows, total = arrows+len(d.Arrows), total+crossings
	}
	t.Logf("%d crossings among %d arrows", total, arrows)
}

func TestRandomModelsAreTidy(t *testing.T) {
	arrows, total := 0, 0
	for seed := range uint64(24) {
		m := build(t, parse(t, randomModel(seed, 1+int(seed)%6)).Plain)
		d := OfPlain(m)
		list, crossings := faults(d)
		if len(list) > 0 {
			t.Errorf("seed %d: %q", seed, list)
		}
		if want := len(linked(m, links.New(m.Scalars)).Arrows); d.Note == "" && len(d.Arrows) != want {
			t.Errorf("seed %d has %d arrows, want %d", seed, len(d.Arrows), want)
		} else if d.Note != "" {
			t.Logf("seed %d: %s", seed, d.Note)
		}
		arrows, total = arrows+len(d.Arrows), total+crossings
	}
	if t.Logf("%d crossings among %d arrows", total, arrows); total*10 > arrows {
		t.Error("more than one crossing for each 10 arrows")
	}
}

// The textbook's figure has a long, level pipe, however wide the labels are.
func TestOnePipeIsLongAndLevel(t *testing.T) {
	longName := strings.ReplaceAll(ownModels(t)["life"], "change", "the_MUCH_LONGER_name")
	for _, text := range []string{ownModels(t)["life"], ownModels(t)["ising"], longName, bathtub} {
		for _, s := range draw(t, text).Symbols {
			if s.Pipe != nil && (len(s.Pipe) != 2 || s.Pipe[1].X-s.Pipe[0].X < 13*Grid) {
				t.Errorf("the pipe of %s is %v", s.Name, s.Pipe)
			}
		}
	}
}

// A cell further east or south on the board is further right or down in the picture.
func TestOtherCellsLieAsOnTheBoard(t *testing.T) {
	inOrder := func(onBoard int, drawn float64) bool {
		return onBoard == 0 || cmp.Compare(onBoard, 0) == cmp.Compare(drawn, 0)
	}
	counts := map[string]int{}
	for name, text := range ownModels(t) {
		cells := map[*Symbol][]*Symbol{} // by the symbol that reads them
		for _, a := range draw(t, text).Arrows {
			if a.From.Offset.Rows != 0 || a.From.Offset.Cols != 0 {
				cells[a.To] = append(cells[a.To], a.From)
				counts[name]++
			}
			if a.From.Ghost && strings.HasPrefix(a.From.Name, "NEIGHBORS") {
				t.Errorf("%s: the neighborhood is cut off from %s", name, a.To.Name)
			}
		}
		for reader, others := range cells {
			all := slices.Concat(others, []*Symbol{reader}) // the reader stands for the picked cell
			for i, a := range all {
				for _, b := range all[:i] {
					if !inOrder(a.Offset.Cols-b.Offset.Cols, a.At.X-b.At.X) || !inOrder(a.Offset.Rows-b.Offset.Rows, a.At.Y-b.At.Y) {
						t.Errorf("%s: around %s, the cell %v is drawn at %v, and %v at %v", name, reader.Name, a.Offset, a.At, b.Offset, b.At)
					}
				}
			}
		}
	}
	// Life reads its eight neighbors, and a car the three cells ahead and the three behind.
	for name, want := range map[string]int{"life": 8, "traffic.toml": 6} {
		if counts[name] != want {
			t.Errorf("%s has %d arrows from other cells, want %d", name, counts[name], want)
		}
	}
}

func TestFaultsAreFound(t *testing.T) {
	d := draw(t, ownModels(t)["life"])
	d.Symbols[1].Side = above
	d.Symbols[2].move(Point{Grid, 0})
	d.Symbols[0].move(Point{-4 * Grid, 0})
	if list, _ := faults(d); !strings.Contains(fmt.Sprint(list), "runs through crowd") || !strings.Contains(fmt.Sprint(list), "overlaps") {
		t.Errorf("a spoiled layout has only the faults %q", list)
	}
}

func TestLargeModelShowsItsStocksAndFlows(t *testing.T) {
	for stocks, want := range map[int]string{26: "with their flows|only its stocks and flows", 200: "of its 200 stocks"} {
		d := draw(t, randomModel(1, stocks))
		says := slices.ContainsFunc(strings.Split(want, "|"), func(words string) bool { return strings.Contains(d.Note, words) })
		if list, _ := faults(d); !says || !d.fits(1) || len(d.Arrows) > 0 || len(list) > 0 {
			t.Errorf("%d stocks: size %v, note %q, faults %q", stocks, d.Size, d.Note, list)
		}
	}
}

func TestCrowdedStocksAreTidy(t *testing.T) {
	const start = "format = 2\nname = 'x'\ntime = { start = 0, stop = 1, dt = 1 }\n"
	sinks, pairs, constants := start+"stocks.hub = 1\n", start+"stocks = { a = 1, b = 1 }\n", start
	for i := range 8 {
		sinks += fmt.Sprintf("flows.loss_%d = { from = 'hub', equation = '1' }\n", i)
		pairs += fmt.Sprintf("flows.move_%d = { from = %q, to = %q, equation = '1' }\n", i, "ab"[i%2:][:1], "ba"[i%2:][:1])
	}
	for i := range 70 {
		constants += fmt.Sprintf("constants.k%d = 1\n", i)
	}
	for _, text := range []string{sinks, pairs, constants} {
		if d := draw(t, text); len(d.Symbols) < 9 {
			t.Errorf("only %d symbols for\n%s", len(d.Symbols), text)
		} else if list, _ := faults(d); len(list) > 0 {
			t.Errorf("%q for\n%.200s", list, text)
		}
	}
}

const bathtub = `format = 2
name = "bath"
time = { start = 0, stop = 4, dt = 1 }
constants = { a_very_long_name_for_the_opening = 0.25, spare = 1 }
stocks = { water = 8 }
flows = { drain = { from = "water", equation = "water * a_very_long_name_for_the_opening" } }`

// The author has drawn the pipe from right to left, and the constant above, all too close for values.
func authorsView() draft.View {
	at := func(x, y float64) draft.Point { return draft.Point{X: x, Y: y} }
	return draft.View{
		Items: []draft.Item{
			{Name: "water", At: at(300, 100)},
			{Name: "drain", At: at(250, 102), Pipe: []draft.Point{at(277, 102), at(215, 102)}},
			{Name: "a very long name for the opening", At: at(240, 50)},
		},
		Arrows: []draft.Arrow{{From: 2, To: 1}, {From: 0, To: 1, Through: new(at(275, 125))}},
	}
}

func TestAuthorsLayoutIsKept(t *testing.T) {
	written := parse(t, bathtub).Plain
	written.Views = []draft.View{authorsView()}
	d := OfPlain(build(t, written))
	water, drain, opening := d.Symbols[0], d.Symbols[1], d.Symbols[2]
	if drain.At.X >= water.At.X || drain.At.Y != water.At.Y || opening.At.Y >= drain.At.Y || drain.From != water || drain.To != nil {
		t.Errorf("the stock is at %v, the flow at %v and the constant at %v", water.At, drain.At, opening.At)
	}
	if path := d.Arrows[1].Path; path[len(path)/2].Y <= drain.At.Y {
		t.Errorf("the arrow from the stock should bend downward: %v", path)
	}
	if list, _ := faults(d); len(list) > 0 || !strings.Contains(d.Note, "leaves out 1 ") {
		t.Errorf("note %q, faults %q", d.Note, list)
	}
}

// Files come with every symbol in one place, pipes of no length, and numbers of any size.
func TestAnyViewGivesAPicture(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	written := parse(t, bathtub).Plain
	m := build(t, written)
	for range 100 {
		view, scale := authorsView(), []float64{0, 3, 12, 60, 1e300}[r.IntN(5)]
		point := func() draft.Point { return draft.Point{X: scale * float64(r.IntN(4)), Y: scale * float64(r.IntN(4))} }
		view.Items = append(view.Items, view.Items[r.IntN(3)])
		for i := range view.Items {
			view.Items[i].At, view.Items[i].Ghost, view.Items[i].Pipe = point(), r.IntN(5) == 0, nil
			for range r.IntN(5) {
				view.Items[i].Pipe = append(view.Items[i].Pipe, point())
			}
		}
		written.Views = []draft.View{view}
		d := OfPlain(m)
		if svg := d.SVG(Values{Symbols: make([]Value, len(d.Symbols))}); strings.Contains(svg, "NaN") || !d.fits(mostViewPages) {
			t.Fatalf("%+v gives a picture of %v", view, d.Size)
		}
		squares := map[Point]bool{}
		for _, s := range d.Symbols {
			for _, line := range append(s.Label(), Line{At: s.At}) {
				if squares[line.At] || line.At != line.At.snap() {
					t.Fatalf("%+v puts a text at %v, off the grid or on another", view, line.At)
				}
				squares[line.At] = true
			}
		}
		Complete(linked(m, links.New(m.Scalars)), written.Views)
	}
}

func BenchmarkLayout(b *testing.B) {
	models := ownModels(b)
	for _, name := range []string{"life", "forest-fire", "sir", "inventory"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				draw(b, models[name])
			}
		})
	}
}
