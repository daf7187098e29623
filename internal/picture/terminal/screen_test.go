package terminal

import (
	"fmt"
	"image"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/lifesheet/lifesheet/internal/board/sim"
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

var colorCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

func TestScreenFitsAnyWindow(t *testing.T) {
	for name, r := range map[string]func() request.Request{
		"alive":  func() request.Request { return request.Request{} },
		"":       func() request.Request { return request.Request{Rows: 101, Cols: 1001, Random: new(0.3)} },
		"change": func() request.Request { return request.Request{Rows: 30, Cols: 30} },
		"s":      func() request.Request { return custom(`initial = "ROW / 3"`) },
	} {
		s := build(t, r())
		s.Generations = 0
		run, err := s.Begin()
		if err != nil {
			t.Fatal(err)
		}
		for _, colors := range []Colors{NoColor, Colors256, TrueColor} {
			screen, err := NewScreen(t.Context(), s, name, colors)
			if err != nil {
				t.Fatal(err)
			}
			for _, window := range []image.Point{{1, 1}, {12, 3}, {20, 6}, {52, 9}, {79, 23}, {200, 60}} {
				lines, err := screen.Lines(run, window.X, window.Y)
				text, where := strings.Join(lines, "\n"), fmt.Sprint(s.Size, colors, window)
				if err != nil || len(lines) > window.Y || strings.Contains(text, "\x1b") && colors == NoColor {
					t.Fatalf("%s: %v\n%s", where, err, text)
				}
				for line := range strings.SplitSeq(colorCode.ReplaceAllString(text, ""), "\n") {
					if utf8.RuneCountInString(line) > window.X || strings.Contains(line, "\x1b") {
						t.Errorf("%s: %q", where, line)
					}
				}
			}
		}
	}
}

func TestScreenFindsThePattern(t *testing.T) {
	s := build(t, request.Request{Rows: 200, Cols: 200, Cells: []string{"CA150", "CA151", "CA152"}})
	run, err := s.Begin()
	if err != nil {
		t.Fatal(err)
	}
	screen, err := NewScreen(t.Context(), s, "", NoColor)
	if err != nil {
		t.Fatal(err)
	}
	lines, err := screen.Lines(run, 79, 23)
	if text := strings.Join(lines, "\n"); err != nil || !strings.Contains(text, ". # # # .") || !strings.Contains(text, "of a 200x200 board") {
		t.Errorf("%v\n%s", err, text)
	}
}
