package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/request"
)

func build(t *testing.T, r request.Request) *sim.Setup {
	t.Helper()
	s, _, err := r.Build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func custom(stock string) request.Request {
	return request.Request{Model: "-", Generations: 2, Input: strings.NewReader("format = 1\nname = \"test\"\ntitle = \"a\\u001b[2Jb\"\n" +
		"[stocks]\ns = { " + stock + " }\n[flows.f]\nto = \"s\"\nequation = \"-s / 2\"\n")}
}

// boards finds the boards in a picture by their frames, in reading order, and
// gives the color in the top left corner of each cell.
func boards(img image.Image, rows, cols int) (found [][]color.RGBA) {
	at := func(x, y int) color.RGBA { return color.RGBAModel.Convert(img.At(x, y)).(color.RGBA) }
	line := palette.RGB(palette.Line)
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if at(x, y) != line || at(x-1, y) == line || at(x, y-1) == line {
				continue
			}
			width, height := 0, 0
			for at(x+width, y) == line {
				width++
			}
			for at(x, y+height) == line {
				height++
			}
			cell := (width - 1) / cols
			if width < 20 || height < 20 || cell == 0 || height-rows*cell != width-cols*cell { // a letter or a swatch
				continue
			}
			var board []color.RGBA
			for i := range rows * cols {
				board = append(board, at(x+1+i%cols*cell, y+1+i/cols*cell))
			}
			found = append(found, board)
		}
	}
	return found
}

func TestEveryCellHasItsColor(t *testing.T) {
	life := map[float64]string{0: palette.Paper, 1: palette.Ink}
	for _, c := range []struct {
		request  request.Request
		variable string
		colors   map[float64]string
	}{
		{request.Request{Generations: 7}, "", life},
		{request.Request{Generations: 5}, "change", map[float64]string{-1: palette.Amber, 0: palette.Paper, 1: palette.Blue}},
		{request.Request{Rows: 1, Cols: 1, Cells: []string{"A1"}, Generations: 1}, "", life},
		{request.Request{Rows: 50, Cols: 150, Random: new(0.4), Generations: 2}, "", life},
		{request.Request{Rows: 900, Cols: 40, Random: new(0.4), Generations: 1}, "", life},
		{request.Request{Model: "ising", Generations: 3}, "", map[float64]string{-1: "DDD6F0", 1: palette.Navy}},
	} {
		s := build(t, c.request)
		v, _ := s.Model.Field(c.variable)
		var want [][]color.RGBA
		var sheet, animation bytes.Buffer
		for _, err := range []error{
			s.Each(t.Context(), func(r *sim.Run) error {
				field, err := r.Field(v.Slot)
				var board []color.RGBA
				for _, x := range field {
					board = append(board, palette.RGB(c.colors[x]))
				}
				want = append(want, board)
				return err
			}),
			Sheet(t.Context(), &sheet, s, Options{Variable: c.variable}),
			Animation(t.Context(), &animation, s, Options{Variable: c.variable}),
		} {
			if err != nil {
				t.Fatal(err)
			}
		}
		img, err := png.Decode(&sheet)
		if err != nil {
			t.Fatal(err)
		}
		if got := boards(img, s.Size.Rows, s.Size.Cols); !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("%v %s: the sheet's %d boards are not the run's %d", s.Flags, c.variable, len(got), len(want))
		}
		frames, err := gif.DecodeAll(&animation)
		if err != nil {
			t.Fatal(err)
		}
		var got [][]color.RGBA
		shown := image.NewRGBA(frames.Image[0].Rect)
		for _, frame := range frames.Image {
			draw.Draw(shown, shown.Rect, frame, image.Point{}, draw.Over)
			got = append(got, boards(shown, s.Size.Rows, s.Size.Cols)...)
		}
		if !slices.EqualFunc(got, want, slices.Equal) || frames.LoopCount != 0 {
			t.Errorf("%v %s: the animation's %d boards are not the run's %d, or it does not loop", s.Flags, c.variable, len(got), len(want))
		}
	}
}

func TestLongRunsAreSampled(t *testing.T) {
	for last, want := range map[int]string{
		0: "", 47: "",
		48:   "Showing 25 of the 49 generations: from 0 in steps of 2.",
		120:  "Showing 41 of the 121 generations: from 0 in steps of 3.",
		1103: "Showing 24 of the 1104 generations: from 0 in steps of 50, and the last.",
	} {
		_, count, remark := sampleGenerations(last, 48)
		var sheet bytes.Buffer
		s := build(t, request.Request{Rows: 3, Cols: 4})
		s.Generations = last
		if err := Sheet(t.Context(), &sheet, s, Options{}); err != nil {
			t.Fatal(err)
		}
		img, err := png.Decode(&sheet)
		if err != nil {
			t.Fatal(err)
		}
		if drawn := len(boards(img, 3, 4)); remark != want || drawn != count {
			t.Errorf("to %d: %d boards drawn of %d, and the remark %q, want %q", last, drawn, count, remark, want)
		}
	}
}

func TestScalesFitTheRun(t *testing.T) {
	for _, c := range []struct {
		request        request.Request
		variable, want string
	}{
		{request.Request{Pattern: "blinker"}, "crowd", "Live neighbors: 0 1 2 3"},
		{request.Request{Model: "ising"}, "flip", "Flip: -2 0 +2"},
		{request.Request{Model: "ising"}, "luck", "luck: 0~1"},
		{request.Request{Model: "forest-fire"}, "", "bare tree burning"},
		{request.Request{Rule: "B2/S/C256"}, "", "dead live fading 2~fading 255"},
		{custom(`initial = "ROW * COLUMN * 0.0037"`), "", "s: 0~0.4"},
		{custom(`initial = "ROW * 1.5"`), "f", "f: -7.5~+7.5"},
		{custom(`initial = "0.5", min = -10, max = 100`), "", "s: -10~100"},
		{custom(`initial = "0"`), "", "s: 0"},
	} {
		s := build(t, c.request)
		k, err := NewKey(s.Model, c.variable)
		if err == nil {
			err = k.FitRun(t.Context(), s, s.Generations, func() {})
		}
		if err != nil {
			t.Fatal(err)
		}
		var words []string
		for _, e := range k.Legend() {
			words = append(words, strings.Trim(e.Before+"~"+e.After, "~"))
		}
		if got := strings.Join(words, " "); got != c.want {
			t.Errorf("got the legend %q, want %q", got, c.want)
		}
	}
}

func TestAStocksMinAndMaxFixItsScale(t *testing.T) {
	s := build(t, custom(`initial = "IF ROW = 1 THEN 200 ELSE 4 * (ROW = 2)", min = 0, max = 4`))
	k, err := NewKey(s.Model, "")
	if err != nil || k.FitRun(t.Context(), s, 2, func() {}) != nil {
		t.Fatal(err)
	}
	var got []string
	for _, sw := range k.Swatches {
		got = append(got, sw.Name)
	}
	if !slices.Equal(got, []string{"0", "1", "2", "≥4"}) || k.Swatches[3].Color != palette.Ink || k.position(2) != 0.5 {
		t.Errorf("got the swatches %v", k.Swatches)
	}
}

func TestTheDelaySetsThePace(t *testing.T) {
	for delay, want := range map[time.Duration][]int{
		0: {100, 30, 100}, 50 * time.Millisecond: {100, 5, 100}, 1: {100, 2, 100}, 2 * time.Second: {200, 200, 200}, time.Hour: {65535, 65535, 65535},
	} {
		var file bytes.Buffer
		if err := Animation(t.Context(), &file, build(t, request.Request{Generations: 2}), Options{Delay: delay}); err != nil {
			t.Fatal(err)
		}
		if frames, err := gif.DecodeAll(&file); err != nil || !slices.Equal(frames.Delay, want) {
			t.Errorf("%v: got %v, %v; want %v", delay, frames.Delay, err, want)
		}
	}
}

func TestOneRowIsStackedIntoAHistory(t *testing.T) {
	var file bytes.Buffer
	s := build(t, request.Request{Rule: "B1/S", Rows: 1, Cols: 5, Cells: []string{"A1"}, Generations: 3})
	if err := Sheet(t.Context(), &file, s, Options{}); err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	var want []color.RGBA
	for _, cell := range "#...." + ".#..." + "#.#.." + "...#." {
		want = append(want, palette.RGB(map[rune]string{'.': palette.Paper, '#': palette.Ink}[cell]))
	}
	if got := boards(img, 4, 5); len(got) != 1 || !slices.Equal(got[0], want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
