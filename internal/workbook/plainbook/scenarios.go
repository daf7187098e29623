package plainbook

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// The Scenarios sheet has a column for each run, and the charts at the right. It is as
// wide as the Viewer, and its first rows and charts are as high as the Viewer's.
const (
	runsRow, baseCol  = 3, 2
	labelWidth        = 27
	screenWidth       = 170
	scenarioRowHeight = 14.25
	// More lines of inputs than this would push the first outcomes off the screen, and so come after them.
	fewInputs = 9
	blockRows = 10
)

// scenariosSheet is the Scenarios sheet while it is laid out.
type scenariosSheet struct {
	*comparison
	sheet     *xlsx.Sheet
	hidden    *workings
	tracks    []track
	variables xlsx.Range // those that can be picked, with their units to the right
	// warnings are what the second row says in place of its advice.
	warnings []parts.Case
	// values and differences are the rows of outcomes whose digits go by their size.
	values, differences []xlsx.Range
}

// write writes the sheet and its workings. problem names a wrong entry on Setup, if there is one.
func (c *comparison) write(sheet, hidden *xlsx.Sheet, problem string) {
	s := &scenariosSheet{comparison: c, sheet: sheet, hidden: &workings{Sheet: hidden}}
	s.warnings = []parts.Case{{When: problem + `<>""`, Say: parts.Words("See Setup. ").Then(parts.LiveText(problem, ""))}}
	sheet.RowHeight(scenarioRowHeight)
	sheet.Text(at(1, 1), theme.Title, c.title()+": scenarios")
	sheet.Height(1, 22)
	room := s.writeNames()

	inputsRow, blocksRow := runsRow+1, runsRow+1+len(c.varied)
	bottom := blocksRow + blockRows*len(c.shown)
	inputLines := 0
	for _, name := range c.varied {
		inputLines += linesOfLabel(name)
	}
	if inputLines > fewInputs {
		blocksRow, inputsRow = inputsRow, inputsRow+blockRows*len(c.shown)+2
		bottom += 2
		sheet.Text(at(inputsRow-1, 1), theme.Heading, "Inputs")
		sheet.Text(at(runsRow, 1), theme.Link, fmt.Sprintf("The %d inputs are below", len(c.varied)))
		sheet.Link(at(runsRow, 1), on(plainlayout.Scenarios, at(inputsRow, 1).String()))
	}
	inputs := at(inputsRow, baseCol+1).Span(len(c.varied), len(c.Scenarios))
	s.writeInputs(inputs)
	s.writeTracks(inputs)
	s.variables = c.writeVariables(s.hidden)
	for i := range c.shown {
		heading, lines := s.writeBlock(blocksRow+1+i*blockRows, i)
		bottom = max(bottom, s.writeChart(i, room, heading, lines))
	}
	sheet.HighlightAll(s.values, formatsBySize(s.values[0], false)...)
	sheet.HighlightAll(s.differences, formatsBySize(s.differences[0], true)...)
	s.writeStatus()
	sheet.Freeze(runsRow, 0, at(runsRow+1, baseCol+1))
	sheet.Print(xlsx.Page{Landscape: true, OnePage: bottom <= 60, Area: at(1, 1).Span(bottom, s.chartsCol()+2)})
}

// chartsCol is the first of three: two charts wide, with a gap between.
func (s *scenariosSheet) chartsCol() int { return baseCol + len(s.runs) + 1 }

// writeNames heads the columns in the colors of the lines. It gives the width that is left for the charts.
func (s *scenariosSheet) writeNames() (room float64) {
	width, lines := 13.0, 1
	if len(s.runs) > 4 {
		width = 11
	}
	style := xlsx.Style{Bold: true, Color: palette.Paper, Align: "center", Wrap: true, Border: palette.Paper}
	for i, r := range s.runs {
		style.Fill, style.Unlocked = palette.Scenarios[i], i > 0
		s.sheet.Text(r.nameCell(), style, r.scenario.Name)
		s.sheet.Width(r.col, width)
		lines = max(lines, linesOf(clip(r.scenario.Name, 60), width))
	}
	s.sheet.Name(s.Spare(plainlayout.ScenarioNames), at(runsRow, baseCol+1).Span(1, len(s.Scenarios)))
	s.sheet.Height(runsRow, 3+scenarioRowHeight*float64(min(lines, 3)))
	s.sheet.Width(1, labelWidth)
	room = screenWidth - labelWidth - width*float64(len(s.runs))
	for i, w := range []float64{1, room / 2, 1, room / 2} {
		s.sheet.Width(s.chartsCol()-1+i, w)
	}
	return room
}

// writeTracks writes all the workings of each run but its outcomes.
func (s *scenariosSheet) writeTracks(inputs xlsx.Range) {
	longest := slices.MaxFunc(s.runs, func(a, b *run) int { return a.last - b.last })
	steps := s.hidden.column("step", longest.last+1)
	s.hidden.Put(xlsx.Region{Range: steps, Value: func(row, _ int) xlsx.Value { return xlsx.Int(row) }})
	for _, r := range s.runs {
		s.tracks = append(s.tracks, r.writeTrack(s.hidden, steps))
	}
	for _, t := range s.tracks[1:] {
		s.writeRecord(s.hidden, t.run)
		warning := s.writeWarning(s.hidden, t, s.writeSettings(s.hidden, t.run, inputs))
		s.warnings = append(s.warnings, parts.Case{
			When: warning.Formula() + `<>""`, Holds: warning.Value != "", Say: parts.Words("See ").Then(t.title(), parts.Words(". "), warning),
		})
	}
}

// writeBlock writes the outcomes of one variable, under the cell that picks it. It gives its chart's heading and lines.
func (s *scenariosSheet) writeBlock(row, block int) (heading parts.Text, lines []xlsx.Series) {
	v, picker, style := s.shown[block], at(row, 1), theme.Input
	style.Bold, style.Shrink, style.Align = true, true, "left"
	s.sheet.Text(picker, style, v.Name)
	s.sheet.Validate(picker.Span(1, 1), xlsx.Validation{
		Type: "list", From: s.Spare(plainlayout.ScenarioVariables), Title: "Variable", Message: "Pick a variable from the list."})
	col := s.writePick(s.hidden, s.variables, picker, v)
	s.warnings = append(s.warnings, parts.Case{When: working(col.Abs()) + "=0",
		Say: parts.Words(picker.String() + " names no variable that changes. Pick one from its list.")})
	listed := func(right int, value string) parts.Text {
		list := parts.Indexable(s.variables.At.Add(0, right).Span(s.variables.Rows, 1))
		return parts.Live(fmt.Sprintf("INDEX(%s,MAX(1,%s-1))", working(list.Abs()), working(col.Abs())), value)
	}
	units := listed(1, clip(s.units(v), mostUnits))
	s.sheet.Formula(picker.Add(0, 1), xlsx.Style{Size: 10, Italic: true, Color: palette.Muted, Indent: 1, Align: "left"}, units.Operand(),
		xlsx.Text(units.Value))

	rows := make([][]outcome, outcomeCount)
	for i, t := range s.tracks {
		line, outcomes := t.writeOutcomes(s.hidden, col, t.values[block])
		line.Name, line.Color, line.Dash = label(plainlayout.Scenarios, t.nameCell(), t.scenario.Name), palette.Scenarios[i], xlsx.Dash(i%3)
		line.Width = 2.25
		if i == 0 { // a run that is nearly the same shows on both sides of it
			line.Width = 1.25
		}
		lines = append(lines, line)
		for j, o := range outcomes {
			rows[j] = append(rows[j], o)
		}
	}
	for i, outcomes := range rows {
		s.writeOutcome(row+1+2*i, i, outcomes)
	}
	return listed(0, v.Name).Then(parts.First(
		parts.Case{When: picker.Add(0, 1).Abs() + `=""`, Holds: units.Value == "", Say: parts.Words("")},
		parts.Case{Say: parts.Words(" (").Then(parts.LiveText(picker.Add(0, 1).Abs(), units.Value), parts.Words(")"))})), lines
}

func (s *scenariosSheet) outcomeName(which int) string {
	name := [outcomeCount]string{"Peak", "Time of the peak", "Final value", "Total over time"}[which]
	switch units := clip(s.units(s.Columns[0]), 10); {
	case units != "" && which == peakTimeOutcome:
		return name + " (" + units + ")"
	case units != "" && which == totalOutcome:
		return name + " (× " + units + ")"
	}
	return name
}

// writeOutcome writes one for each run, and in the next row their differences from the base.
func (s *scenariosSheet) writeOutcome(row, which int, outcomes []outcome) {
	style, small := xlsx.Style{Color: palette.Ink}, xlsx.Style{Size: 9, Color: palette.Muted, Rule: palette.Line, Indent: 1, Align: "left"}
	s.sheet.Text(at(row, 1), style, s.outcomeName(which))
	s.sheet.Text(at(row+1, 1), small, "difference from the base")
	s.sheet.Text(at(row+1, baseCol), small, "")

	var values, differences []float64
	for _, o := range outcomes {
		difference := o.value - outcomes[0].value
		if math.Abs(difference) <= chart.SameEnough*math.Abs(outcomes[0].value) {
			difference = 0
		}
		values, differences = append(values, o.value), append(differences, difference)
	}
	base, others := at(row, baseCol), at(row+1, baseCol+1).Span(1, len(s.Scenarios))
	style.Align, style.Shrink, small.Align, small.Shrink, small.Indent = "center", true, "center", true, 0
	if which == peakTimeOutcome {
		style.Format, _ = s.format(s.Columns[:1])
		small.Format = signed(cmp.Or(style.Format, "General"))
	} else {
		style.Format, small.Format = formatFor(values), signed(formatFor(differences))
		s.values, s.differences = append(s.values, base.Span(1, len(outcomes))), append(s.differences, others)
	}
	for i, o := range outcomes {
		s.sheet.Formula(base.Add(0, i), style, o.formula, xlsx.Number(o.value))
	}
	s.sheet.Put(xlsx.Region{Range: others, Style: small, Numbers: differences[1:],
		Formula: fmt.Sprintf("IF(ABS(%s-%s)<=%s*ABS(%[2]s),0,%[1]s-%[2]s)", base.Add(0, 1), base.FixCol(), expr.Format(chart.SameEnough))})
}

// writeChart puts two abreast where there is room, and otherwise two on the first screen,
// with the names above the table as their legend. It gives the chart's last row.
func (s *scenariosSheet) writeChart(block int, room float64, heading parts.Text, lines []xlsx.Series) int {
	const roomForTwo, screenRows = 88, 20
	c := s.frame("", "")
	place := at(runsRow+1+block/2*screenRows, s.chartsCol()+block%2*2).Span(screenRows-1, 1)
	if len(s.shown) == 1 {
		place.Cols = 3
	} else if room < roomForTwo {
		place = at(runsRow+1+block*screenRows/2, s.chartsCol()).Span(screenRows/2, 3)
		heading, c.XTitle, c.Legend = heading.Then(parts.Words(" over "+c.XTitle)), "", false
		for i := range lines {
			lines[i].Unlisted = true
		}
	}
	c.X, c.Series = lines[0].X, lines
	s.sheet.Formula(place.At, theme.Heading, heading.Operand(), xlsx.Text(heading.Value))
	s.sheet.Chart(place.At.Add(1, 0).Span(place.Rows-1, place.Cols), c)
	return place.Last().Row
}

func (s *scenariosSheet) writeStatus() {
	const advice = "Change any yellow cell, or a scenario's name. An empty input follows Setup, as the base run does."
	warning := s.runWarning()
	cases := slices.Insert(s.warnings, 1, parts.Case{When: warning.Formula() + `<>""`, Holds: warning.Value != "", Say: warning})
	status := parts.First(append(cases, parts.Case{Say: parts.Words(advice)})...)
	s.sheet.Formula(at(2, 1), theme.Subtitle, status.Operand(), xlsx.Text(status.Value))
	s.sheet.Highlight(at(2, 1).Span(1, 1), xlsx.Highlight{When: "A2<>" + xlsx.Quote(advice), Color: palette.Red, Bold: true})
	s.sheet.Height(2, 16)
}
