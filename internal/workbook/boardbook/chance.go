package boardbook

import (
	"fmt"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/system/noise"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// The fixed numbers of the generator, on the Chance sheet.
var modulusCell, firstSaltCell, lastSaltCell = at(4, 2), at(4, 4), at(4, 6)

// writeChance lays out the generator of package noise: a row for each round
// of draws, and each cell's key.
func (b *book) writeChance(s *xlsx.Sheet) {
	parts.Title(s, layout.Chance, "RAND() would change at every edit. These numbers only look random, and change with SEED alone.")
	s.Text(at(3, 1), theme.Subtitle, "A cell's draw is MOD(its key * multiplier + shift, MODULUS) / MODULUS. To scramble is to add a number, cube, and take MOD.")
	for _, fixed := range []struct {
		cell  xlsx.Ref
		name  string
		value int
	}{{modulusCell, layout.ModulusName, noise.P}, {firstSaltCell, "Add first", noise.FirstSalt}, {lastSaltCell, "Add last", noise.LastSalt}} {
		s.Text(fixed.cell.Add(0, -1), xlsx.Style{Bold: true, Color: palette.Ink, Align: "right"}, fixed.name)
		s.Set(fixed.cell, theme.Entry, xlsx.Int(fixed.value))
	}
	s.Name(layout.ModulusName, modulusCell.Span(1, 1))
	keys := b.Keys()
	header := keys.At.Row - 1
	writeHeaders(s, header, "Round", "Generation", "Name of the draw",
		"Twice the round", "Scrambled once", "Scrambled with SEED", "Multiplier of the round",
		"Twice the round + 1", "Scrambled once", "Scrambled with SEED", "Shift of the round")
	s.Height(header, 34)
	s.Columns(xlsx.Columns{From: 1, To: 3, Width: 12})
	s.Columns(xlsx.Columns{From: keys.At.Col - 2, To: keys.At.Col - 1, Width: 4})
	s.Text(keys.At.Add(-2, -1), theme.Heading, "Each cell's key: a fixed number of its own")
	s.Put(b.columnNumbers(keys.At.Add(-1, 0).Span(1, keys.Cols)))
	s.Freeze(header, 0, at(header+1, 1))

	draws := b.model.Of(system.Draw)
	startRows := len(draws) - b.model.Streams // 1 if a random start has added a draw
	count := startRows + (b.last+2)*b.model.Streams
	s.Print(xlsx.Page{Area: at(1, 1).To(at(header+count, layout.ShiftCol)), HeadRows: b.headRows(header, pageRows)})
	s.Stream(at(header+max(count, keys.Rows), keys.Last().Col), func(out *xlsx.Stream) error {
		for i := range max(count, keys.Rows) {
			if n := i - startRows; n < 0 {
				b.putRound(&out.Cells, header+1, draws[len(draws)-1], 0)
			} else if i < count {
				b.putRound(&out.Cells, header+1+i, draws[n%b.model.Streams], n/b.model.Streams)
			}
			if i < keys.Rows {
				out.Text(keys.At.Add(i, -1), b.label(), grid.RowName(i))
				out.Put(xlsx.Region{Range: keys.At.Add(i, 0).Span(1, keys.Cols), Style: theme.Square,
					Value: func(_, col int) xlsx.Value { return xlsx.Int(noise.Key(i*keys.Cols + col)) }})
			}
			if err := out.Flush(); err != nil {
				return err
			}
		}
		return nil
	})
}

// putRound writes one row. step is 0 for the start, and g+1 for the step from generation g.
func (b *book) putRound(out *xlsx.Cells, row int, draw *system.Var, step int) {
	n, when := b.model.Round(draw, step), xlsx.Int(step-1)
	if step == 0 {
		when = xlsx.Text("start")
	}
	name := theme.Entry
	name.Shrink = true
	out.Set(at(row, 1), theme.Entry, xlsx.Int(n))
	out.Set(at(row, 2), theme.Entry, when)
	out.Text(at(row, 3), name, draw.Name)
	for half, result := range []int{layout.MultCol, layout.ShiftCol} {
		cell, formula := at(row, result-3), "2*"+at(row, 1).String()
		if half == 1 {
			formula += "+1"
		}
		out.Formula(cell, theme.Entry, formula, xlsx.Int(2*n+half))
		for i, value := range noise.Stages(2*n+half, b.setup.Seed) {
			added := [...]string{firstSaltCell.Abs(), layout.SeedName, lastSaltCell.Abs()}[i]
			reduced := fmt.Sprintf("MOD(%s+%s,%s)", cell, added, layout.ModulusName)
			formula = fmt.Sprintf("MOD(MOD(%[1]s*%[1]s,%[2]s)*%[1]s,%[2]s)", reduced, layout.ModulusName)
			if cell = cell.Add(0, 1); cell.Col == layout.MultCol {
				formula, value = "MAX(1,"+formula+")", max(1, value)
			}
			out.Formula(cell, theme.Entry, formula, xlsx.Int(value))
		}
	}
}
