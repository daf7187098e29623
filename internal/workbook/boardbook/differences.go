package boardbook

import (
	"fmt"

	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// writeDifferences is the Compare sheet of a board too large for a column to
// each cell. It lists the first values that differ.
func (b *book) writeDifferences(s *xlsx.Sheet) error {
	const mostListed = 1000
	header, count := b.writeNotes(s, 3)+1, 0
	writeHeaders(s, header, "Generation", "Cell", "In the file", "In the model", "Address")
	wrong := theme.Entry
	wrong.Fill, wrong.Color = palette.PaleRed, palette.Red
	err := b.markPasted(func(g int, pasted, model, marks []float64) {
		for i, mark := range marks {
			if mark == agrees {
				continue
			}
			if count++; count > mostListed {
				continue
			}
			row, cell, value := header+count, b.size.Cell(i), xlsx.Number(pasted[i])
			address := on(layout.Model, b.Cell(b.stock().Slot, g, cell).String())
			if mark == missing {
				value = xlsx.Text("missing")
			}
			s.Set(at(row, 1), theme.Entry, xlsx.Int(g))
			s.Text(at(row, 2), theme.Entry, cell.String())
			s.Set(at(row, 3), wrong, value)
			s.Formula(at(row, 4), theme.Entry, address, xlsx.Number(model[i]))
			s.Text(at(row, 5), theme.Entry, address)
		}
	})
	below := "Values that differ or are missing: " + message.Number(count) + "."
	if count > mostListed {
		below += fmt.Sprintf(" The first %s are listed.", message.Number(mostListed))
	}
	parts.Title(s, "Compare with another program", below)
	s.Width(5, 18)
	s.Freeze(header, 0, at(header+1, 1))
	s.Print(xlsx.Page{Area: at(1, 1).To(at(header+min(count, mostListed), 9)), HeadRows: [2]int{header, header}})
	return err
}
