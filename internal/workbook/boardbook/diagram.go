package boardbook

import (
	"fmt"
	"strconv"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/diagram"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/workbook/diagramsheet"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// writeDiagram writes the Diagram sheet, once the Viewer has its sentence.
func (v *viewer) writeDiagram(s *xlsx.Sheet) error {
	d := diagram.OfBoard(v.model)
	values, err := d.AtCell(v.start, v.picked)
	if err != nil {
		return err
	}
	cell := parts.Words(diagram.CellTitle(v.model)).Then(v.pickedName())
	moment := cell.Then(parts.Words(diagram.InGeneration), parts.Live("("+layout.GenerationName+"+0)", "0"))
	diagramsheet.Write(s, d, diagramsheet.Source{
		Title:    parts.First(parts.Case{When: onViewer(v.valid) + "=1", Holds: true, Say: moment}, parts.Case{Say: cell}),
		Hint:     "Pick a generation and a cell on the Viewer. Every name and number here follows.",
		Caption:  v.said,
		Values:   values,
		Formulas: v.diagramFormulas,
	})
	return nil
}

func onViewer(cell xlsx.Ref) string { return on(layout.Viewer, cell.Abs()) }

func (v *viewer) diagramFormulas(s *diagram.Symbol) diagramsheet.Formulas {
	value, isField := v.valueCells[s.Slot]
	switch {
	case !isField:
		return diagramsheet.Formulas{Now: "SUM(" + v.Uniform(s.Slot) + ")"}
	case s.Offset == grid.Offset{}:
		return diagramsheet.Formulas{Now: onViewer(value), Next: onViewer(v.valueCells[len(v.model.Vars)+s.Slot]), Cell: onViewer(v.name)}
	}
	onBoard := ""
	step := func(from xlsx.Ref, by, count int) string {
		switch {
		case by < 0:
			onBoard += "," + onViewer(from) + ">" + strconv.Itoa(-by)
		case by > 0:
			onBoard += "," + onViewer(from) + "<=" + strconv.Itoa(count-by)
		default:
			return onViewer(from)
		}
		return fmt.Sprintf("(MOD(%s%+d,%d)+1)", onViewer(from), by-1, count)
	}
	row, col := step(v.row, s.Offset.Rows, v.size.Rows), step(v.col, s.Offset.Cols, v.size.Cols)
	choose := func(inside, outside string) string {
		return fmt.Sprintf(`IF(%s=1,IF(OR(%s=1,AND(%s)),%s,%s),"")`, onViewer(v.valid), layout.WrapName, onBoard[1:], inside, outside)
	}
	field, letters := parts.Indexable(v.Column(s.Slot, v.last)), parts.Indexable(v.RowLetters(s.Slot, 0))
	return diagramsheet.Formulas{
		Now:  choose(fmt.Sprintf("INDEX(%s,%s+%s,%s)", on(layout.Model, field.Abs()), onViewer(v.skipRows), row, col), "0"),
		Cell: choose(fmt.Sprintf("INDEX(%s,%s)&%s", on(layout.Model, letters.Abs()), row, col), xlsx.Quote(diagram.Outside)),
	}
}
