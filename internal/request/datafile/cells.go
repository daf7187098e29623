package datafile

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/sheet/cellref"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsxread"
)

// cell is a place in a table, from 0.
type cell struct{ row, col int }

// grid is a sheet or a text file, which Vensim reads by the addresses of cells.
type grid struct {
	*input.Table
	book  *xlsxread.Book // nil for a text
	width int
}

func (r *Reader) cells(f *input.File, q draft.Query) (a draft.Answer, err error) {
	key := [2]string{q.File, q.Sheet}
	if r.grids == nil {
		r.grids = map[[2]string]*grid{}
	}
	if r.grids[key] == nil {
		if r.grids[key], err = newGrid(f, q.Sheet); err != nil {
			return a, err
		}
	}
	switch g := r.grids[key]; q.Kind {
	case draft.Lines:
		a.Graphs, err = r.lines(g, q)
	case draft.Block:
		a.Numbers, err = g.block(q)
	default:
		a.Names, err = g.labels(q)
	}
	return a, err
}

func newGrid(f *input.File, tab string) (g *grid, err error) {
	g = &grid{}
	if f.IsWorkbook() {
		err = g.readSheet(f, tab)
	} else {
		g.Table, err = f.Split(separator(f.Name, tab))
	}
	if err != nil {
		return nil, err
	}
	for _, row := range g.Rows {
		g.width = max(g.width, len(row))
	}
	return g, nil
}

// separator is Vensim's choice for a text file.
func separator(file, tab string) byte {
	switch {
	case len(tab) == 1:
		return tab[0]
	case strings.EqualFold(filepath.Ext(file), ".csv"):
		return ','
	}
	return '\t'
}

func (g *grid) readSheet(f *input.File, name string) (err error) {
	if g.book, err = f.Workbook(); err != nil {
		return err
	}
	if sheet := g.book.Sheet(name); sheet != nil {
		g.Table = &input.Table{File: f.Name, Sheet: sheet.Name, Rows: sheet.Rows()}
		return nil
	}
	var names []string
	for _, sheet := range g.book.Sheets {
		names = append(names, sheet.Name)
	}
	return fmt.Errorf("%s has no sheet %q%s", f.Name, name, message.Choices(name, names))
}

// named gives the cells of a defined name on this sheet.
func (g *grid) named(name string) (area cellref.Range, ok bool) {
	if g.book == nil {
		return area, false
	}
	for _, d := range g.book.Names[strings.ToUpper(name)] {
		sheet, text := cellref.CutSheet(d.Text)
		if r, isRange := cellref.ParseRange(text); isRange && strings.EqualFold(sheet, g.Sheet) {
			area, ok = r, true // a sheet's own name comes last, and so counts
		}
	}
	return area, ok
}

// find gives a cell by its address, or the first of a named range.
func (g *grid) find(text string) (cell, error) {
	area, ok := g.named(text)
	if !ok {
		area, ok = cellref.ParseRange(strings.ToUpper(text))
	}
	if !ok {
		return cell{}, fmt.Errorf("%s: %q is neither a cell, such as B2, nor the name of a range on that sheet", g.File, text)
	}
	return cell{area.At.Row - 1, area.At.Col - 1}, nil
}

// wholeLine reads the number of a row, or the letter of a column. The other index is -1.
func wholeLine(text string) (cell, bool) {
	if row, err := strconv.Atoi(text); err == nil {
		return cell{row - 1, -1}, row > 0
	}
	ref, err := cellref.Parse(strings.ToUpper(text) + "1")
	return cell{-1, ref.Col - 1}, err == nil && ref.Row == 1
}

// times gives the first cell of the x values, the step to the next, and their number.
func (g *grid) times(text string, firstY cell) (first, step cell, count int, err error) {
	area, isNamed := g.named(text)
	whole, isLine := wholeLine(text)
	switch first = (cell{area.At.Row - 1, area.At.Col - 1}); {
	case isNamed && area.Rows == 1:
		return first, cell{0, 1}, min(area.Cols, g.width), nil
	case isNamed && area.Cols == 1:
		return first, cell{1, 0}, min(area.Rows, len(g.Rows)), nil
	case isLine && whole.col < 0:
		return cell{whole.row, firstY.col}, cell{0, 1}, g.width - firstY.col, nil
	case isLine:
		return cell{firstY.row, whole.col}, cell{1, 0}, len(g.Rows) - firstY.row, nil
	}
	return first, step, 0, fmt.Errorf("%s: %q is not the number of a row, the letter of a column, or the name of either", g.File, text)
}

// lines passes over a point whose x or y is no number, as Vensim does.
func (r *Reader) lines(g *grid, q draft.Query) (graphs []draft.Series, err error) {
	start, err := g.find(q.Y)
	if err != nil {
		return nil, err
	}
	first, step, count, err := g.times(q.X, start)
	if err != nil {
		return nil, err
	}
	var skipped []string
	for n := range q.Rows {
		firstY := cell{start.row + n*step.col, start.col + n*step.row}
		var points []point
		for i := range count {
			row, col := first.row+i*step.row, first.col+i*step.col
			x, hasX := g.Number(g.At(row, col))
			y, hasY, err := valueAt(g.Table, firstY.row+i*step.row, firstY.col+i*step.col)
			switch {
			case hasX && hasY:
				points = append(points, point{x, y, g.Table, cell{row, col}, -1})
			case hasX && err != nil:
				skipped = append(skipped, g.Place(firstY.row+i*step.row, firstY.col+i*step.col))
			case hasY && !isGap(g.At(row, col)):
				skipped = append(skipped, g.Place(row, col))
			}
		}
		if points == nil {
			return nil, fmt.Errorf("%s: from this cell on, no number has a time that is a number", g.Place(firstY.row, firstY.col))
		}
		s, err := inOrder(points)
		if err != nil {
			return nil, err
		}
		graphs = append(graphs, s)
	}
	if skipped != nil {
		r.note("a point is left out where the data has text for a number: %s", message.Some(skipped, 3))
	}
	return graphs, nil
}

func (g *grid) block(q draft.Query) (numbers []float64, err error) {
	first, err := g.find(q.X)
	if err != nil {
		return nil, err
	}
	for i := range q.Rows * q.Cols {
		row, col := first.row+i/q.Cols, first.col+i%q.Cols
		x, ok := number(g.Table, g.At(row, col))
		if !ok {
			return nil, fmt.Errorf("%s: the model needs a number here, and finds %.20q", g.Place(row, col), g.At(row, col))
		}
		numbers = append(numbers, x)
	}
	return numbers, nil
}

// labels reads across and then down. The end may be a cell, a row, a column, or nothing for the whole sheet.
func (g *grid) labels(q draft.Query) (names []string, err error) {
	first, err := g.find(q.X)
	if err != nil {
		return nil, err
	}
	last, isLine := wholeLine(q.Y)
	switch area, isNamed := g.named(q.X); {
	case isLine:
	case q.Y != "":
		if last, err = g.find(q.Y); err != nil {
			return nil, err
		}
	case isNamed:
		last = cell{area.Last().Row - 1, area.Last().Col - 1}
	default:
		last = cell{-1, -1}
	}
	for row := first.row; row < len(g.Rows) && (row <= last.row || last.row < 0); row++ {
		for col := first.col; col < len(g.Rows[row]) && (col <= last.col || last.col < 0); col++ {
			if name := g.At(row, col); name != "" {
				names = append(names, name)
			}
		}
	}
	if names == nil {
		return nil, fmt.Errorf("%s: there are no names from this cell on", g.Place(first.row, first.col))
	}
	return names, nil
}
