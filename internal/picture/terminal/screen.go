// Package terminal draws a run as lines of text, in color where the terminal
// has it. It does not write them, and knows no model in particular.
package terminal

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/board/textboard"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/picture"
)

// Colors is how many colors a terminal shows.
type Colors int

// The kinds of terminal.
const (
	NoColor Colors = iota
	Colors256
	TrueColor
)

const resetColors = "\x1b[0m"

// Screen draws generations as lines for a terminal.
type Screen struct {
	setup  *sim.Setup
	key    *picture.Key
	colors Colors
	focus  *grid.Cell // the middle of what is shown, where not all fits
	cells  []int
}

// NewScreen gives a screen that shows a variable, or without one the model's states.
func NewScreen(ctx context.Context, s *sim.Setup, variable string, colors Colors) (*Screen, error) {
	k, err := picture.NewKey(s.Model, variable)
	if err != nil {
		return nil, err
	}
	// The viewer is waiting, so look only a little ahead, and widen the scale later if need be.
	const cellSteps = 2_000_000
	return &Screen{setup: s, key: k, colors: colors}, k.FitRun(ctx, s, min(s.Generations, cellSteps/s.Size.Cells(), 1000), func() {})
}

// Lines draws a generation to fit a window. A board too large for it is drawn
// in smaller cells and then, with a line that says so, in part.
func (s *Screen) Lines(r *sim.Run, width, height int) ([]string, error) {
	err := s.key.Fit(r)
	if err == nil {
		s.cells, err = s.key.Cells(r, s.cells)
	}
	if err != nil {
		return nil, err
	}
	items, err := picture.Measures(r)
	if err != nil {
		return nil, err
	}
	heading := fmt.Sprintf("Generation %d of %d", r.Time(), s.setup.Generations)
	if len(items) > 0 {
		heading += ": " + strings.Join(items, ", ")
	}
	lines := []string{cut(picture.Title(s.setup), width), cut(heading, width)}
	lines = append(append(lines, s.board(width, height-3)...), s.legend(width))
	return lines[:min(len(lines), max(height, 1))], nil
}

func (s *Screen) board(width, height int) []string {
	size, span := s.setup.Size, len(strconv.Itoa(s.setup.Size.Cols))
	for _, sw := range s.key.Swatches {
		span = max(span, utf8.RuneCountInString(sw.Symbol))
	}
	gutter, draw := len(grid.RowName(size.Rows-1))+1, s.squares
	room := grid.Size{Rows: height - 1, Cols: (width - gutter) / 2}
	fits := func() bool { return size.Rows <= room.Rows && size.Cols <= room.Cols }
	switch {
	case s.colors == NoColor:
		draw = s.symbols
		wide := slices.ContainsFunc(s.key.Swatches, func(sw picture.Swatch) bool { return utf8.RuneCountInString(sw.Symbol) > 1 })
		if wide || min(size.Cols, room.Cols) <= 24 { // textboard then leaves room for every column's number
			room.Cols = (width - gutter) / (span + 1)
		}
	case !fits():
		draw, room = s.halves, grid.Size{Rows: 2 * height, Cols: width}
	}
	if fits() {
		return draw(grid.Cell{}, size)
	}
	room.Rows -= room.Rows / max(1, height-1) // for the remark
	window := grid.Size{Rows: max(1, min(size.Rows, room.Rows)), Cols: max(1, min(size.Cols, room.Cols))}
	focus := s.middle()
	corner := grid.Cell{
		Row: min(max(focus.Row-window.Rows/2, 0), size.Rows-window.Rows),
		Col: min(max(focus.Col-window.Cols/2, 0), size.Cols-window.Cols),
	}
	last := grid.Cell{Row: corner.Row + window.Rows - 1, Col: corner.Col + window.Cols - 1}
	return append(draw(corner, window), cut(fmt.Sprintf("Showing %s to %s of a %s board; a larger window shows more.", corner, last, size), width))
}

// middle gives the center of what was on the board when it was first needed.
// It stays put, since a moving window would make the pattern seem to move.
func (s *Screen) middle() grid.Cell {
	if s.focus == nil {
		size, box := s.setup.Size, image.Rectangle{}
		empty := s.key.ZeroSwatch()
		for i, index := range s.cells {
			if c := size.Cell(i); index != empty {
				box = box.Union(image.Rect(c.Col, c.Row, c.Col+1, c.Row+1))
			}
		}
		s.focus = &grid.Cell{Row: (box.Min.Y + box.Max.Y) / 2, Col: (box.Min.X + box.Max.X) / 2}
	}
	return *s.focus
}

func (s *Screen) at(row, col int) picture.Swatch {
	return s.key.Swatches[s.cells[s.setup.Size.Index(grid.Cell{Row: row, Col: col})]]
}

func (s *Screen) symbols(corner grid.Cell, window grid.Size) []string {
	return textboard.Lines(corner, window, func(c grid.Cell) string { return printable(s.at(c.Row, c.Col).Symbol) })
}

// squares draws the whole board, a cell to two characters, with labels.
func (s *Screen) squares(_ grid.Cell, size grid.Size) []string {
	gutter := len(grid.RowName(size.Rows-1)) + 1
	header := []byte(strings.Repeat(" ", gutter+2*size.Cols))
	for col := 1; col <= size.Cols; col++ {
		if name := strconv.Itoa(col); size.Cols < 10 || col == 1 || col%5 == 0 {
			copy(header[gutter+2*col-len(name):], name)
		}
	}
	lines := []string{string(header)}
	for row := range size.Rows {
		line := coloredLine{colors: s.colors}
		fmt.Fprintf(&line, "%*s ", gutter-1, grid.RowName(row))
		for col := range size.Cols {
			switch sw := s.at(row, col); {
			case sw.Numeral != "" && len(sw.Numeral) <= 2:
				line.add(palette.On(sw.Color), sw.Color, fmt.Sprintf("%2s", sw.Numeral))
			case sw.Color == palette.Paper: // a dot lets the eye count empty cells
				line.add(palette.Line, sw.Color, " ·")
			default:
				line.add(palette.Line, sw.Color, "  ")
			}
		}
		lines = append(lines, line.String()+resetColors)
	}
	return lines
}

// halves draws two cells to a character, one above the other.
func (s *Screen) halves(corner grid.Cell, window grid.Size) []string {
	var lines []string
	for row, end := corner.Row, corner.Row+window.Rows; row < end; row += 2 {
		line := coloredLine{colors: s.colors}
		for col := corner.Col; col < corner.Col+window.Cols; col++ {
			below := ""
			if row+1 < end {
				below = s.at(row+1, col).Color
			}
			line.add(s.at(row, col).Color, below, "▀")
		}
		lines = append(lines, line.String()+resetColors)
	}
	return lines
}

// legend gives as many entries as fit on a line.
func (s *Screen) legend(width int) string {
	var line string
	for _, e := range s.key.Legend() {
		strip, length := coloredLine{colors: s.colors}, 0
		for i, n := 0, min(len(e.Swatches), 10); i < n; i++ {
			if sw := e.At(i, n); s.colors == NoColor {
				strip.WriteString(printable(sw.Symbol))
				length += utf8.RuneCountInString(sw.Symbol)
			} else {
				strip.add("", sw.Color, "  ")
				length += 2
			}
		}
		if s.colors != NoColor && length > 0 {
			strip.WriteString(resetColors)
		}
		if s.colors == NoColor && strip.String() == e.After { // a number stands for itself
			continue
		}
		if width -= utf8.RuneCountInString(e.Before+e.After) + length + 4; width < 0 {
			break
		}
		line += strings.TrimSpace(printable(e.Before)+" "+strip.String()+" "+printable(e.After)) + "  "
	}
	return strings.TrimRight(line, " ")
}

// coloredLine builds a line, and changes color only where it must.
type coloredLine struct {
	strings.Builder
	colors    Colors
	ink, fill string
}

func (p *coloredLine) add(ink, fill, text string) {
	if ink != p.ink {
		p.WriteString("\x1b[38;" + p.colors.code(ink) + "m")
	}
	if fill != p.fill {
		p.WriteString("\x1b[48;" + p.colors.code(fill) + "m")
	}
	p.ink, p.fill = ink, fill
	p.WriteString(text)
}

// code spells a color for an escape sequence.
func (c Colors) code(hex string) string {
	rgb := palette.RGB(hex)
	if c == TrueColor {
		return fmt.Sprintf("2;%d;%d;%d", rgb.R, rgb.G, rgb.B)
	}
	// The 256 colors end with a cube of six levels, and 24 grays.
	if low, high := int(min(rgb.R, rgb.G, rgb.B)), int(max(rgb.R, rgb.G, rgb.B)); high-low < 20 && low < 240 {
		return "5;" + strconv.Itoa(232+min(max((low+high)/2-3, 0)/10, 23))
	}
	level := func(v uint8) int {
		if v < 48 {
			return 0
		}
		return max(1, (int(v)-35)/40)
	}
	return "5;" + strconv.Itoa(16+36*level(rgb.R)+6*level(rgb.G)+level(rgb.B))
}

// printable blanks control characters, so that a model file cannot send the terminal commands.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func cut(text string, width int) string {
	runes := []rune(printable(text))
	return string(runes[:min(len(runes), max(width, 0))])
}
