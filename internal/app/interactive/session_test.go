package interactive

import (
	"encoding/json"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/model"
)

// try runs a job as a front end would, through JSON.
func try[Value any](t testing.TB, s *Session, job string, request any, brought ...File) (value Value, failure *Failure) {
	t.Helper()
	text, err := json.Marshal(request)
	if err != nil {
		t.Fatal(err)
	}
	reply := s.Do(t.Context(), job, text, Host{
		Terms: func(o message.Option) string { return "<" + o.Name + ">" }, Files: brought,
		Progress: func(string, int, int) {}, Deliver: func(string, []byte) {}, TimeUp: func() bool { return false },
	})
	if text, err = json.Marshal(reply.Value); err == nil {
		err = json.Unmarshal(text, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value, reply.Failure
}

func do[Value any](t testing.TB, s *Session, job string, request any, brought ...File) Value {
	t.Helper()
	value, failure := try[Value](t, s, job, request, brought...)
	if failure != nil {
		t.Fatalf("%s %+v: %s", job, request, failure.Message)
	}
	return value
}

func load(t testing.TB, s *Session, c Choices) Model {
	t.Helper()
	return do[Model](t, s, "Load", LoadRequest{Choices: c})
}

func frameAt(t testing.TB, s *Session, time float64) Frame {
	t.Helper()
	return do[Frame](t, s, "Frame", FrameRequest{Time: &time})
}

func charts(t testing.TB, s *Session) []Chart {
	t.Helper()
	return do[Charts](t, s, "Charts", "").Charts
}

func file(name, text string) File { return File{name, int64(len(text)), strings.NewReader(text)} }

func TestEveryMethodIsAJob(t *testing.T) {
	for m := range reflect.TypeFor[*Session]().Methods() {
		if m.Name != "Do" && jobs[m.Name] == nil {
			t.Errorf("%s is not in jobs", m.Name)
		}
	}
}

func TestEveryBuiltinTakesBothEndsOfEachSlider(t *testing.T) {
	var s Session
	for _, name := range model.Builtins() {
		m := load(t, &s, Choices{Model: name})
		f := frameAt(t, &s, 1e9)
		if f.Step != m.Last || f.Explanation.Sentence == "" || !strings.Contains(f.Diagram, "<svg") || len(charts(t, &s)) == 0 {
			t.Errorf("%s gives the frame %+v", name, f.Explanation)
		}
		for _, c := range m.Constants {
			if c.Value < c.Min || c.Value > c.Max || c.Step <= 0 || c.Step > c.Max-c.Min {
				t.Errorf("%s has the slider %+v", name, c)
			}
			for _, end := range []float64{c.Min, c.Max} {
				load(t, &s, Choices{Model: name, Set: map[string]float64{c.Name: end}})
				if failure := do[Charts](t, &s, "Charts", "").Failure; failure != nil && end == 0 {
					t.Errorf("%s stops at the end of the slider %s: %s", name, c.Name, failure.Message)
				}
			}
		}
	}
}

func TestFramesAreTheSameInAnyOrder(t *testing.T) {
	for _, c := range []Choices{{Model: "forest-fire", Seed: new(3)}, {Model: "sir"}, {Model: "sir", Method: "rk4"}} {
		var s Session
		load(t, &s, c)
		for _, step := range []int{0, 1, 2, 2, 7, 0, 5, 3} {
			var fresh Session
			load(t, &fresh, c)
			at := FrameRequest{Time: new(float64(step)), Pick: "Infected"}
			if !reflect.DeepEqual(do[Frame](t, &s, "Frame", at), do[Frame](t, &fresh, "Frame", at)) {
				t.Errorf("%s: step %d depends on the frames before it", c.Model, step)
			}
		}
	}
}

// finish repeats a job that pauses after every step, and counts the pauses.
func finish[Value any](t *testing.T, s *Session, job, request string, paused func(Value) bool) (value Value, pauses int) {
	for ; ; pauses++ {
		reply := s.Do(t.Context(), job, []byte(request), Host{TimeUp: func() bool { return true }})
		if reply.Failure != nil {
			t.Fatal(reply.Failure.Message)
		}
		if value = reply.Value.(Value); !paused(value) {
			return value, pauses
		}
	}
}

func TestARunInSlicesEndsAsAWholeOne(t *testing.T) {
	for _, c := range []Choices{{Model: "forest-fire"}, {Model: "sir", Stop: new(20.0), Set: map[string]float64{"duration": 9}}} {
		var whole, sliced Session
		last := load(t, &whole, c).Last
		load(t, &sliced, c)
		frame, pauses := finish(t, &sliced, "Frame", `{"time": 1000}`, func(f Frame) bool { return f.Paused })
		if pauses != last-1 || frame.Diagram != frameAt(t, &whole, 1000).Diagram {
			t.Errorf("%s: the frame of step %d came after %d pauses", c.Model, frame.Step, pauses)
		}
		got, pauses := finish(t, &sliced, "Charts", `""`, func(c Charts) bool { return c.Paused })
		if diff := cmp.Diff(charts(t, &whole), got.Charts, cmpopts.EquateEmpty()); diff != "" || pauses < last {
			t.Errorf("%s: after %d pauses the charts differ:\n%s", c.Model, pauses, diff)
		}
	}
}

func TestTheFirstBoardHasTheTextbooksFlows(t *testing.T) {
	var s Session
	load(t, &s, Choices{})
	b := do[Frame](t, &s, "Frame", FrameRequest{}).Board
	var got []string
	for i, label := range b.Labels {
		if label != "" {
			got = append(got, b.Rows[i/10]+b.Cols[i%10]+b.Looks[b.Cells[2*i]].Name+label)
		}
	}
	if want := "A3live-1 A6live-1 B3dead+1 B4dead+1 B5dead+1 C2live-1 D3dead+1 D5live-1 F5dead+1"; strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// A cell that is set and cleared again must leave the run as it was, however the start was chosen.
func TestDrawingKeepsWhatTheStartBroughtWithIt(t *testing.T) {
	for _, c := range []Choices{
		{}, {Random: new(0.4), Seed: new(2)}, {Pattern: "glider-gun"}, {Pattern: "glider", Edges: "infinite"},
		{Model: "generations"}, {Model: "forest-fire"}, {Model: "ising"}, {Model: "percolation"},
		{Pattern: "p.rle", PatternFile: []byte("x = 3, y = 3, rule = B36/S23:T7,5\nbo$2bo$3o!")},
		{Pattern: "p.rle", PatternFile: []byte("x = 3, y = 3, rule = B3/S1234\nbo$2bo$3o!")},
		{Pattern: "p.rle", PatternFile: []byte("x = 3, y = 1, rule = B2/S/C3\nABA!")},
	} {
		var s Session
		load(t, &s, c)
		start, want := do[Frame](t, &s, "Frame", FrameRequest{Drawing: true}), frameAt(t, &s, 9)
		empty := 2*len(start.Board.Cols) + 2
		for start.Board.Cells[2*empty] != 0 {
			empty++
		}
		for round := range 2 {
			load(t, &s, do[Choices](t, &s, "Draw", Stroke{Cells: []int{empty}}))
			if same := slices.Equal(do[Frame](t, &s, "Frame", FrameRequest{Drawing: true}).Board.Cells, start.Board.Cells); round == 0 && same {
				t.Errorf("%+v: the stroke changed nothing", c)
			}
		}
		if got := frameAt(t, &s, 9); !slices.Equal(got.Board.Cells, want.Board.Cells) {
			t.Errorf("%+v: generation 9 has changed", c)
		}
	}
}

func TestAMovedConstantIsChartedOverTheFirstRun(t *testing.T) {
	var s, fresh Session
	load(t, &s, Choices{Model: "sir"})
	first := charts(t, &s)[0].Lines[0]
	moved := Choices{Model: "sir", Set: map[string]float64{"duration": 9}}
	load(t, &s, moved)
	load(t, &fresh, moved)
	got := charts(t, &s)
	if line := got[0].Lines[0]; len(first.Before) > 0 || !slices.Equal(line.Before, first.Points) || slices.Equal(line.Points, first.Points) {
		t.Error("the first run is not behind the new one")
	}
	if !reflect.DeepEqual(got, charts(t, &fresh)) {
		t.Error("a reload gives other charts")
	}
}

// unread fails the test if it is read.
type unread struct{ t *testing.T }

func (u unread) ReadAt([]byte, int64) (int, error) {
	u.t.Error("an oversized file was read")
	return 0, io.EOF
}

func TestOpen(t *testing.T) {
	var s Session
	old := Choices{Set: map[string]float64{"BIRTH#": 2}, Rows: 4, Cells: new("A1")}
	load(t, &s, old)
	sir, _ := builtin.Text("sir")
	if c := do[Opened](t, &s, "Open", old, file("notes.txt", sir)).Choices; !reflect.DeepEqual(c, Choices{Model: "notes.txt", Text: &sir}) {
		t.Errorf("a model gives %+v", c)
	}
	if c := do[Opened](t, &s, "Open", old, file("p.rle", "3o!")).Choices; !reflect.DeepEqual(c, Choices{Model: "life", Set: old.Set, Rows: 4, Pattern: "p.rle", PatternFile: []byte("3o!")}) {
		t.Errorf("a pattern gives %+v", c)
	}
	if _, failure := try[Model](t, &s, "Load", LoadRequest{Choices: do[Opened](t, &s, "Open", old, file("m.toml", "format = 1\nnonsense\n")).Choices}); failure == nil || failure.Line != 2 {
		t.Errorf("a model with a mistake gives %+v", failure)
	}
	for _, name := range []string{"big.rle", "big.mdl"} {
		if _, failure := try[Opened](t, &s, "Open", old, File{name, 1 << 40, unread{t}}); failure == nil || !strings.Contains(failure.Message, "too large") {
			t.Errorf("%s gives %+v", name, failure)
		}
	}
}

func TestTheAdviceOnARefusedPatternCanBeFollowed(t *testing.T) {
	for text, follow := range map[string]func(*Choices){
		"x = 3, y = 1, rule = B2/S34H\n3o!":        func(c *Choices) { c.Rule = "B3/S23" },
		"x = 3, y = 1, rule = B3/S23:K10*,10\n3o!": func(c *Choices) { c.Rows, c.Cols, c.Edges = 10, 10, "wrap" },
		"q p q\nq p q\nq p q\n":                    func(c *Choices) { c.Live, c.Dead = "p", "q" },
	} {
		var s Session
		c := do[Opened](t, &s, "Open", Choices{}, file("p.txt", text)).Choices
		if _, failure := try[Model](t, &s, "Load", LoadRequest{Choices: c}); failure == nil {
			t.Errorf("%q is not refused", text)
		}
		follow(&c)
		load(t, &s, c)
		load(t, &s, do[Choices](t, &s, "Draw", Stroke{Cells: []int{0}}))
	}
}

// The page drops its warning about lost work on the word of Download.
func TestOpenGivesBackTheRunThatADownloadKeeps(t *testing.T) {
	life, _ := builtin.Text("life")
	for _, c := range []Choices{
		{Model: "a.toml", Text: new("# mine\n" + life), Cells: new("B2,B3,B4,J9"), Set: set{"BIRTH#": 2}, Rows: 12},
		{Rule: "B36/S23", Pattern: "glider", Edges: "wrap"},
		{Model: "ising", Set: set{"TEMPERATURE": 1.5}},
		{Model: "tank.toml", Text: new(tank), Set: set{"delay": 3}, DT: new(0.5)},
	} {
		for _, format := range []string{"xlsx", source} {
			var s Session
			var saved File
			request, _ := json.Marshal(DownloadRequest{Choices: c, Format: format})
			d := s.Do(t.Context(), "Download", request, Host{
				Terms: message.Option.String, Progress: func(string, int, int) {},
				Deliver: func(name string, data []byte) { saved = file(name, string(data)) },
			}).Value.(Download)
			load(t, &s, c)
			want := charts(t, &s)[0].Lines[0].Points
			load(t, &s, do[Opened](t, &s, "Open", Choices{}, saved).Choices)
			if got := charts(t, &s)[0].Lines[0].Points; !d.Keeps || !slices.Equal(got, want) {
				t.Errorf("%s gives the line %v, want %v", saved.Name, got, want)
			}
		}
	}
}

func TestCompareSaysHowToUseTheModelsStart(t *testing.T) {
	var s Session
	_, failure := try[Comparison](t, &s, "Compare", CompareRequest{}, file("one.rle", "x = 3, y = 1\n3o!"))
	if failure == nil || !strings.HasSuffix(failure.Message, "<cells>, and tick <own-start>") {
		t.Errorf("got %+v", failure)
	}
}

func TestCompareTellsAHandInFromTheKeyOfTheSameName(t *testing.T) {
	const key = "format = 2\ntime = { stop = 2 }\nstocks.x = 1\nflows.f = { to = 'x', equation = '2 * x' }\n"
	var s Session
	request := CompareRequest{Choices: Choices{Model: "m.toml", Text: new(key)}}
	c := do[Comparison](t, &s, "Compare", request, file("m.toml", strings.Replace(key, "2 * x", "3 * x", 1)), file("right.toml", key))
	if len(c.Verdicts) != 2 || c.Verdicts[0].Text != "m.toml differs from the model, first at time 0: f." || !c.Verdicts[1].Match {
		t.Errorf("got %+v", c.Verdicts)
	}
}

func TestFilesOfOneNameAreAllKept(t *testing.T) {
	got := newStore([]File{file("a.xlsx", "1"), file("a.xlsx", "2"), file("a (2).xlsx", "3")}).paths
	if want := []string{"a.xlsx", "a (2).xlsx", "a (2) (2).xlsx"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
