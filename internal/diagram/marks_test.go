package diagram

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

const opening = "a_very_long_name_for_the_opening"

var draining = Feedback{
	Run: "this run",
	Links: []Link{
		{From: "water", To: "drain", Positive: true, Delayed: true},
		{From: opening, To: "drain", Positive: true, Delayed: true},
	},
	Loops: []Loop{{Name: "B1", Path: []string{"water", "drain"}}},
}

func bathtubWith(t *testing.T, view draft.View) *Diagram {
	t.Helper()
	written := parse(t, bathtub).Plain
	written.Views = []draft.View{view}
	return OfPlain(build(t, written))
}

// roomyView has the constants far above and below the pipe.
func roomyView() draft.View {
	view := authorsView()
	view.Items[2].At = draft.Point{X: 150, Y: 0}
	view.Items = append(view.Items, draft.Item{Name: "spare", At: draft.Point{X: 150, Y: 220}})
	return view
}

func blank(d *Diagram) Values { return Values{Symbols: make([]Value, len(d.Symbols))} }

func TestMarksLeaveTheDiagramAsItWas(t *testing.T) {
	d := bathtubWith(t, roomyView())
	before := d.SVG(blank(d))
	marked := d.Marked(draining)
	if d.SVG(blank(d)) != before {
		t.Error("the diagram itself has changed")
	}
	lines := strings.Split(marked.Picture(blank(d)), "\n")
	for line := range strings.SplitSeq(d.Picture(blank(d)), "\n") {
		if !slices.Contains(lines, line) {
			t.Errorf("the marked picture lacks %s", line)
		}
	}
	// After its line and head, the constant's arrow has a plus, and the stock's a delay mark too.
	if constant, stock := len(marked.Arrows[0].Strokes()), len(marked.Arrows[1].Strokes()); constant != 4 || stock != 6 {
		t.Errorf("the arrows have %d and %d strokes", constant, stock)
	}
	for _, words := range []string{"more gives less", "a delay", "balancing", "those of this run"} {
		if !strings.Contains(marked.Key(), words) || strings.Contains(d.Key(), words) {
			t.Errorf("only the marked key should say %q", words)
		}
	}
}

func TestAnArraysElementsMustAgreeOnASign(t *testing.T) {
	d := bathtubWith(t, authorsView())
	for want, second := range map[draft.Sign]Link{draft.Negative: {}, "": {Positive: true}} {
		second.From, second.To = "water[b]", "drain[b]"
		f := Feedback{Links: []Link{{From: "water[a]", To: "drain[a]", Negative: true}, second}}
		if got := d.Marked(f).Arrows[1].Sign; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMarkerTurnsTheWayOfItsLoop(t *testing.T) {
	// The arrow runs from right to left, under the pipe or over it.
	for y, want := range map[float64]draft.Turn{135: draft.Clockwise, 65: draft.Counterclockwise} {
		view := roomyView()
		view.Arrows[1].Through.Y = y
		d := bathtubWith(t, view).Marked(draining)
		if len(d.Markers) != 1 || d.Markers[0].Turn != want || (d.Markers[0].At.Y > d.Symbols[0].At.Y) != (y > 100) {
			t.Fatalf("through %v: %v", y, d.Markers)
		}
		ring := MarkerStrokes(d.Markers[0])[0]
		if isClockwise := turn(ring.Start, ring.Steps[1].To, ring.Steps[3].To) > 0; isClockwise != (y > 100) {
			t.Errorf("through %v, the ring is drawn the wrong way", y)
		}
	}
}

func TestAuthorsMarksStand(t *testing.T) {
	view := roomyView()
	view.Arrows[1].Sign = draft.Negative
	view.Markers = []draft.Marker{{Name: "R9", At: draft.Point{X: 275, Y: 135}, Turn: draft.Counterclockwise}}
	d := bathtubWith(t, view)
	marked := d.Marked(draining)
	if marked.Arrows[0].Sign != draft.Positive || marked.Arrows[1].Sign != draft.Negative {
		t.Errorf("the signs are %q and %q", marked.Arrows[0].Sign, marked.Arrows[1].Sign)
	}
	if diff := cmp.Diff(d.Markers, marked.Markers); diff != "" || len(d.Markers) != 1 || d.Markers[0].Name != "R9" {
		t.Error(d.Markers, diff)
	}

	view.Items[0].Ghost = true // a view with no stock is not used
	for _, a := range bathtubWith(t, view).Arrows {
		if (a.Sign == draft.Negative) != (a.From.Name == "water") {
			t.Errorf("in our own layout, the arrow from %s has %q", a.From.Name, a.Sign)
		}
	}
}

func TestMarksLieInFreeRoom(t *testing.T) {
	signs, markers := 0, 0
	for seed := range uint64(6) {
		d := draw(t, randomModel(seed, 3))
		var f Feedback
		for _, a := range d.Arrows {
			f.Links = append(f.Links, Link{From: a.From.Name, To: a.To.Name, Positive: true})
			f.Loops = append(f.Loops, Loop{Name: "R1", Path: []string{a.From.Name, a.To.Name}})
		}
		d = d.Marked(f)
		var marks []box
		for _, a := range d.Arrows {
			if a.signAt == nil {
				continue
			}
			signs++
			marks = append(marks, around(*a.signAt, Point{9, 9}))
			if away := a.signAt.Sub(a.Path[len(a.Path)-1]).length(); away > 2*Grid {
				t.Errorf("seed %d: a sign is %v from its head", seed, away)
			}
		}
		for _, m := range d.Markers {
			markers++
			marks = append(marks, around(Point(m.At), Point{markerWidth, markerWidth}))
		}
		for i, mark := range marks {
			onSymbol := func(s *Symbol) bool { return clashes([]part{{box: mark}}, s.parts(nil), 0) > 0 }
			onArrow := func(a *Arrow) bool { return mark.hits(a.Path) > 0 }
			if slices.ContainsFunc(d.Symbols, onSymbol) || slices.ContainsFunc(d.Arrows, onArrow) ||
				slices.ContainsFunc(marks[:i], mark.overlaps) {
				t.Errorf("seed %d: the mark at %v lies on something", seed, mark)
			}
		}
	}
	if signs < 50 || markers < 2 {
		t.Errorf("only %d signs and %d markers", signs, markers)
	}
}

func TestALoopIsLitThroughAGhost(t *testing.T) {
	view := authorsView()
	view.Items = append(view.Items, draft.Item{Name: "water", Ghost: true, At: draft.Point{X: 250, Y: 180}})
	view.Arrows[1] = draft.Arrow{From: 3, To: 1}
	d := bathtubWith(t, view)
	if markers := d.Marked(draining).Markers; markers != nil {
		t.Errorf("the loop is not closed in the picture, but has the markers %v", markers)
	}
	v := blank(d)
	if strings.Contains(d.Picture(v), palette.Amber) {
		t.Error("something is lit unasked")
	}
	v.Lit = []string{"water", "drain"}
	picture := d.Picture(v)
	isLit := func(start Point) bool {
		move := string(appendPoint([]byte(`<path d="M`), start))
		return slices.ContainsFunc(strings.Split(picture, "\n"), func(line string) bool {
			return strings.HasPrefix(line, move) && strings.Contains(line, palette.Amber)
		})
	}
	var got []bool
	for _, s := range d.Symbols {
		got = append(got, isLit(s.Strokes()[0].Start))
	}
	got = append(got, isLit(d.Arrows[0].Path[0]), isLit(d.Arrows[1].Path[0]), isLit(d.Symbols[1].At))
	// The stock, the flow, the constant and the ghost; the two arrows; the pipe.
	if diff := cmp.Diff([]bool{true, true, false, true, false, true, true}, got); diff != "" {
		t.Error(diff)
	}
}
