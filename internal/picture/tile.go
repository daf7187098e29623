package picture

import (
	"image"
	"math"
	"strconv"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/system"
)

// tile draws one generation: a board with its labels, over a caption.
type tile struct {
	size          grid.Size
	key           *Key
	rowName       func(int) string
	cell          int // the side of a cell, in pixels
	unit          int // 1, or more where a large board would dwarf the text
	left, top     int // the room for labels
	width, height int
	lines         int // of measures in the caption

	label, numeral, strong, plain *typeface
	cells                         []int
}

// newTile makes the board about side pixels square, in cells of at most largest.
func newTile(s *sim.Setup, k *Key, side, largest int, rowName func(int) string) *tile {
	t := &tile{size: s.Size, key: k, rowName: rowName}
	long := max(s.Size.Rows, s.Size.Cols)
	t.cell = int(math.Round(float64(side) / math.Sqrt(float64(s.Size.Cells()))))
	t.cell = max(1, min(max(t.cell, 2), largest, 3*side/long))
	t.unit = 1 + min(3, int(math.Sqrt(float64(s.Size.Cells())))*t.cell/700)
	t.label, t.numeral = newTypeface(goregular.TTF, min(max(t.cell*3/5, 10), 13)*t.unit), newTypeface(goregular.TTF, max(t.cell/2, 10))
	t.strong, t.plain = newTypeface(gobold.TTF, 14*t.unit), newTypeface(goregular.TTF, 13*t.unit)
	for row := range s.Size.Rows {
		t.left = max(t.left, t.label.width(rowName(row))+5*t.unit)
	}
	t.top = t.label.line + t.unit
	t.width = t.left + max(s.Size.Cols*t.cell+1, 150*t.unit)

	// Leave room for measures as long as they usually get.
	var sample []string
	for _, name := range s.Model.Names(system.Measure) {
		sample = append(sample, name+" -0.0000")
	}
	t.lines = len(t.plain.wrap(sample, ", ", t.width-t.left, 2))
	t.height = t.top + s.Size.Rows*t.cell + 6*t.unit + t.strong.line + t.lines*t.plain.line
	return t
}

// draw puts the tile's top left corner at a point.
func (t *tile) draw(c *canvas, at image.Point, r *sim.Run) (err error) {
	if t.cells, err = t.key.Cells(r, t.cells); err != nil {
		return err
	}
	return t.paint(c, at, r)
}

// paint draws the cells that the tile holds, over this generation's caption.
func (t *tile) paint(c *canvas, at image.Point, r *sim.Run) error {
	items, err := Measures(r)
	if err != nil {
		return err
	}
	c.fill(image.Rect(0, 0, t.width+t.label.line, t.height).Add(at), palette.Paper)
	board := image.Rect(0, 0, t.size.Cols*t.cell, t.size.Rows*t.cell).Add(at).Add(image.Pt(t.left, t.top))
	t.drawCells(c, board)
	t.drawNumerals(c, board)
	t.drawLabels(c, board)

	y := board.Max.Y + 5*t.unit
	c.write(t.strong, board.Min.X, y+t.strong.line/2, palette.Ink, "Generation "+strconv.Itoa(r.Time()))
	for i, line := range t.plain.wrap(items, ", ", t.width-t.left, t.lines) {
		c.write(t.plain, board.Min.X, y+t.strong.line+i*t.plain.line+t.plain.line/2, palette.Muted, line)
	}
	return nil
}

func (t *tile) drawCells(c *canvas, board image.Rectangle) {
	colors := make([]uint8, len(t.key.Swatches))
	for i, s := range t.key.Swatches {
		colors[i] = c.index(palette.RGB(s.Color))
	}
	gap, frame := 0, board.Inset(-1)
	if t.cell >= 8 { // each cell gives up its last row and column of pixels to a grid line
		gap, frame.Max = 1, board.Max
	}
	c.fill(frame, palette.Line)
	for row := range t.size.Rows {
		y := board.Min.Y + row*t.cell
		pixels := c.Pix[c.PixOffset(board.Min.X, y):][:board.Dx()]
		for col, index := range t.cells[row*t.size.Cols:][:t.size.Cols] {
			for x := range t.cell - gap {
				pixels[col*t.cell+x] = colors[index]
			}
		}
		for down := 1; down < t.cell-gap; down++ {
			copy(c.Pix[c.PixOffset(board.Min.X, y+down):], pixels)
		}
	}
}

// drawNumerals writes values in their cells, if all of them fit.
func (t *tile) drawNumerals(c *canvas, board image.Rectangle) {
	widths := make([]int, len(t.key.Swatches))
	for i, s := range t.key.Swatches {
		if widths[i] = t.numeral.width(s.Numeral); widths[i] > t.cell-2 || t.cell < 12 {
			return
		}
	}
	for i, index := range t.cells {
		if s, cell := t.key.Swatches[index], t.size.Cell(i); s.Numeral != "" {
			c.write(t.numeral, board.Min.X+cell.Col*t.cell+(t.cell-widths[index])/2, board.Min.Y+cell.Row*t.cell+(t.cell-1)/2,
				palette.On(s.Color), s.Numeral)
		}
	}
}

// drawLabels names every row and column, or as many as have room.
func (t *tile) drawLabels(c *canvas, board image.Rectangle) {
	every := func(room int) int {
		return roundStep(func(n int) bool { return n == 1 && t.cell >= room || n*t.cell >= room*2 })
	}
	for row, step := 0, every(t.label.line*4/5); row < t.size.Rows; row += step {
		name := t.rowName(row)
		c.write(t.label, board.Min.X-4*t.unit-t.label.width(name), board.Min.Y+row*t.cell+(t.cell-1)/2, palette.Muted, name)
	}
	step := every(t.label.width(strconv.Itoa(t.size.Cols)) + 3)
	for col := 1; col <= t.size.Cols; col++ {
		if name := strconv.Itoa(col); col%step == 0 || col == 1 && step != 2 {
			c.write(t.label, board.Min.X+(col-1)*t.cell+(t.cell-t.label.width(name))/2, board.Min.Y-t.top/2-t.unit, palette.Muted, name)
		}
	}
}
