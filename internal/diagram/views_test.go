package diagram

import (
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

func TestConveyorHasSlatsAndAnArrowFromItsTransitTime(t *testing.T) {
	for _, views := range [][]draft.View{nil, {roomyView()}} {
		written := parse(t, strings.Replace(bathtub, "water = 8", "water = '8 * spare'", 1)).Plain
		written.Views = views
		isWater := func(def *draft.Def) bool { return def.Name == "water" }
		written.Defs[slices.IndexFunc(written.Defs, isWater)].Conveyor = &draft.Conveyor{Transit: draft.Equation{Tree: expr.Named("spare")}}
		d := OfPlain(build(t, written))
		if strokes := d.Symbols[0].Strokes(); len(strokes) != 3 || !strings.Contains(d.Key(), "conveyor") {
			t.Errorf("%d views: the conveyor has %d strokes, and the key is %q", len(views), len(strokes), d.Key())
		}
		isTransit := func(a *Arrow) bool { return a.From.Name == "spare" && a.To.Name == "water" && !a.Initial }
		if !slices.ContainsFunc(d.Arrows, isTransit) {
			t.Errorf("%d views: no solid arrow leads from the transit time to the conveyor", len(views))
		}
	}
}

func TestEveryViewIsDrawnUnderItsName(t *testing.T) {
	written := parse(t, bathtub).Plain
	written.Views = slices.Repeat([]draft.View{roomyView()}, 12)
	written.Views[1].Name = "Pipes & taps"
	d := OfPlain(build(t, written))
	if list, _ := faults(d); len(d.Views) != 12 || len(d.Symbols) != 12*4 || d.Note != "" || len(list) > 0 {
		t.Fatalf("%d views, %d symbols, note %q, faults %q", len(d.Views), len(d.Symbols), d.Note, list)
	}
	for i, s := range d.Symbols {
		view := d.Views[i/4]
		if label := s.labelBox(); label.min.Y < view.NameAt().Y+Grid || label.max.Y > view.Top+view.Size.Y {
			t.Errorf("%s lies outside %s", s.Name, view.Name)
		}
	}
	for _, name := range []string{">Main view<", ">Pipes &amp; taps<", ">View 12<"} {
		if !strings.Contains(d.Picture(blank(d)), name) {
			t.Errorf("the picture lacks %s", name)
		}
	}
}

func TestViewsThatAreLeftOutAreNamed(t *testing.T) {
	huge := draft.View{Name: "Huge", Items: slices.Repeat(roomyView().Items, mostViewSymbols)}
	for want, views := range map[string][]draft.View{
		"1 of its 3 views: Huge.":                    {roomyView(), huge, roomyView()},
		"2 of its 152 views: View 151 and View 152.": slices.Repeat([]draft.View{roomyView()}, 152),
	} {
		written := parse(t, bathtub).Plain
		written.Views = views
		if d := OfPlain(build(t, written)); !strings.HasSuffix(d.Note, want) {
			t.Errorf("the note is %q, want it to end in %q", d.Note, want)
		}
	}
}

func TestLabelsInAColumnStayWithTheirSymbols(t *testing.T) {
	text := "format = 2\nname = 'x'\ntime = { start = 0, stop = 1, dt = 1 }\n"
	var view draft.View
	for i, name := range strings.Fields("Ra Ru Rv Rw") {
		text += "constants." + name + " = 1\n"
		view.Items = append(view.Items, draft.Item{Name: name, At: draft.Point{Y: float64(80 * i)}})
	}
	written := parse(t, text).Plain
	written.Views = []draft.View{view}
	if list, _ := faults(OfPlain(build(t, written))); len(list) > 0 {
		t.Error(list)
	}
}

func TestAValveKeepsClearOfAnotherPipe(t *testing.T) {
	written := parse(t, strings.Replace(bathtub, "flows = {", "flows = { leak = { from = 'water', equation = '1' },", 1)).Plain
	flow := func(name string, y, length float64) draft.Item {
		return draft.Item{Name: name, At: draft.Point{X: length / 2, Y: y}, Pipe: []draft.Point{{X: 22, Y: y}, {X: length, Y: y}}}
	}
	written.Views = []draft.View{{Items: []draft.Item{{Name: "water"}, flow("drain", 0, 900), flow("leak", 12, 300)}}}
	d := OfPlain(build(t, written))
	if list, _ := faults(d); len(list) > 0 || len(d.Symbols) != 3 {
		t.Errorf("%d symbols, faults %q", len(d.Symbols), list)
	}
}

func TestModulesStayInTheirRow(t *testing.T) {
	view := roomyView()
	for i, name := range strings.Fields("Brewery Distributor Wholesaler Retailer") {
		view.Items = append(view.Items, draft.Item{Name: name, At: draft.Point{X: float64(90 * i), Y: 400}})
	}
	modules := bathtubWith(t, view).Symbols[4:]
	for _, s := range modules {
		if s.At.Y != modules[0].At.Y {
			t.Errorf("%s is at %v, and the first at %v", s.Name, s.At, modules[0].At)
		}
	}
}
