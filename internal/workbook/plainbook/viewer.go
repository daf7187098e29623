package plainbook

import (
	"fmt"
	"strings"

	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// The Viewer's columns come to at most 1,260 pixels, and its rows down to the first
// charts' end to 470. That is what a spreadsheet shows on a screen of 1366x768.
var viewerWidths = []float64{9, 30, 15, 106}

const (
	aboutRoom = 260
	chartsRow = 7
	chartRows = 12
	pageRows  = 33
)

// room is what the Viewer gives to an equation, and again to that with its values.
type room struct {
	size, height float64 // in points
	width, lines int     // in characters
}

var usualRoom, largerRoom = room{11, 31, 112, 2}, room{9, 38, 138, 3}

// roomFor gives the larger room to a model that has a long equation.
func (b *book) roomFor(vars []*system.Var) room {
	for _, v := range vars {
		if len(message.Wrap(b.namedEquation(v), usualRoom.width)) > usualRoom.lines {
			return largerRoom
		}
	}
	return usualRoom
}

func (b *book) namedEquation(v *system.Var) string { return v.Name + " = " + spaced(b.equation(v)) }

func (p *picked) shownEquation(v *system.Var) string {
	text, _ := fitLines(p.namedEquation(v), p.room.width, p.room.lines)
	return text
}

// writeViewer writes the pickers, the picked variable's equation, and the charts.
// problem names a wrong entry on Setup, if there is one.
func (p *picked) writeViewer(s *xlsx.Sheet, problem string) {
	for i, width := range viewerWidths {
		s.Width(i+1, width)
	}
	s.Text(at(1, 1), theme.Title, p.title())
	s.Height(1, 26)
	p.writeStatus(s, problem)

	timeCell, variableCell, input := at(3, 2), at(4, 2), theme.Input
	input.Bold, input.Size, input.Shrink = true, 12, true
	s.Text(timeCell.Add(0, -1), theme.Strong, "Time")
	s.Set(timeCell, input, xlsx.Number(p.now[plain.Time]))
	s.Name(plainlayout.TimeName, timeCell.Span(1, 1))
	s.Validate(timeCell.Span(1, 1), xlsx.Validation{Type: "decimal", From: p.Name(plain.Start), To: plainlayout.LastTimeName,
		Title: "Time", Message: "Type a time within the run. The Setup sheet has its first and last."})
	s.Text(variableCell.Add(0, -1), theme.Strong, "Variable")
	s.Text(variableCell, input, p.variable.Name)
	s.Name(plainlayout.VariableName, variableCell.Span(1, 1))
	s.Validate(variableCell.Span(1, 1), xlsx.Validation{Type: "list", From: plainlayout.VariableList, Title: "Variable", Message: "Pick a variable from the list."})
	p.writeExplanation(s)
	s.Freeze(variableCell.Row, 0, timeCell)

	bottom, pages := p.writeCharts(s)
	s.Text(at(bottom, 1), theme.Link, "Every variable's value, units and equation")
	s.Link(at(bottom, 1), on(plainlayout.Variables, "A1"))
	const scale = 80
	s.Print(xlsx.Page{Landscape: true, Scale: scale, Area: at(1, 1).Span(bottom, len(viewerWidths)), RowBreaks: pages})
}

// writeStatus describes the run, unless an entry is wrong.
func (p *picked) writeStatus(s *xlsx.Sheet, problem string) {
	units := p.units(p.model.Vars[plain.Time])
	if units != "" {
		units = " (" + units + ")"
	}
	warning := p.runWarning()
	wrong := []parts.Case{
		{When: problem + `<>""`, Say: parts.Words("See Setup. ").Then(parts.LiveText(problem, ""))},
		{When: warning.Formula() + `<>""`, Holds: warning.Value != "", Say: warning},
		{When: on(plainlayout.Picked, p.found.Abs()) + "=0", Say: parts.Words("The model has no variable of that name. Pick one from the list.")},
		{When: fmt.Sprintf("NOT(IF(ISNUMBER(%s),AND(%[1]s>=%s,%[1]s<=%[3]s),FALSE))", plainlayout.TimeName, p.Name(plain.Start), plainlayout.LastTimeName),
			Say: parts.Words("The run does not have that time, so the nearest is shown.")},
	}
	fine := parts.Words("Pick a time and a variable here, and change the model on Setup. Pale lines keep the run as it was exported. DT is ").
		Then(p.Text(plain.DT), parts.Words(units+", with "+p.model.Clock.Method.Title()+"."))
	if len(p.model.Of(system.Stock)) > 0 && !p.stocksMove() {
		fine = parts.Words("Pick a time and a variable here. As exported, no stock changes, so the lines are level; change the model on Setup to set it moving.")
	}
	status := parts.First(append(wrong, parts.Case{Say: fine})...)
	s.Formula(at(2, 1), theme.Subtitle, status.Operand(), xlsx.Text(status.Value))
	s.Highlight(at(2, 1).Span(1, 1), xlsx.Highlight{When: `LEFT(A2,6)<>"Pick a"`, Color: palette.Red, Bold: true})
}

func (p *picked) writeExplanation(s *xlsx.Sheet) {
	v := p.variable
	label, body := xlsx.Style{Color: palette.Muted, Align: "right", Indent: 1, Shrink: true}, xlsx.Style{Color: palette.Ink, Wrap: true, Fill: palette.Faint, Align: "left", Indent: 1}
	body.Size = p.room.size
	s.Text(at(3, 3), label, "Equation")
	s.Formula(at(3, 4), body, p.chosen(equationCol), xlsx.Text(p.shownEquation(v)))
	when := parts.Words("At time ").Then(p.Text(plain.Time))
	s.Formula(at(4, 3), label, when.Operand(), xlsx.Text(when.Value))
	body.Bold, body.Color = true, palette.Navy
	s.Formula(at(4, 4), body, p.chosen(withValuesCol), xlsx.Text(p.withValues(v).Value))
	s.Formula(at(5, 4), xlsx.Style{Size: 10, Italic: true, Color: palette.Muted, Wrap: true, Align: "left", Indent: 1},
		p.chosen(aboutCol)+`&""`, xlsx.Text(clip(message.Capitalize(v.About), aboutRoom)))

	column := on(plainlayout.Picked, p.column.Abs())
	address := parts.LiveText(fmt.Sprintf(`IF(%s=0,%s,"%s!"&ADDRESS(ROW(%s)+%s,%[1]s,4))`, column, p.chosen(addressCol), plainlayout.Model,
		on(plainlayout.Model, at(plainlayout.HeaderRow, 1).Abs()), plainlayout.RowName), p.Address(v.Slot, p.step))
	link := parts.Words("Go to its cell, ").Then(address)
	style := theme.Link
	style.Align = "center"
	s.Formula(at(5, 2), style, fmt.Sprintf(`HYPERLINK("#"&%s,%s)`, address.Operand(), link.Operand()), xlsx.Text(link.Value))
	s.Height(3, p.room.height)
	s.Height(4, p.room.height)
	s.Height(5, 27)
	s.Text(at(6, 1), xlsx.Style{}, "")
	s.Height(6, 4)
}

// title is the model's. One that comes from a file's name loses its underscores.
// A single word is left as it is, since it may be an abbreviation such as sir.
func (b *book) title() string {
	title := clip(strings.ReplaceAll(b.model.Title, "_", " "), 90)
	if strings.Contains(title, " ") {
		return message.Capitalize(title)
	}
	return title
}
