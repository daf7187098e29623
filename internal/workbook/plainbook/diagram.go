package plainbook

import (
	"github.com/lifesheet/lifesheet/internal/diagram"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/workbook/diagramsheet"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

func (p *picked) writeDiagram(s *xlsx.Sheet, d *diagram.Diagram) {
	diagramsheet.Write(s, d, diagramsheet.Source{
		Title:  parts.Words(p.title() + diagram.AtTime).Then(p.Text(plain.Time)),
		Hint:   "Pick a time on the Viewer, or change the Setup. Every number here follows.",
		Values: d.AtStep(&plain.Run{Model: p.model, Values: p.now}),
		Formulas: func(s *diagram.Symbol) diagramsheet.Formulas {
			cell, _ := p.Value(s.Slot)
			return diagramsheet.Formulas{Now: cell}
		},
	})
}
