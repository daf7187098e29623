package plainbook

import (
	"cmp"
	"fmt"
	"math"

	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// This file has the scenarios' entries: their cells, the names that formulas read them by, and their checks.

func (s *scenariosSheet) writeInputs(inputs xlsx.Range) {
	s.sheet.Name(s.Spare(plainlayout.ScenarioInputs), inputs)
	keys := s.hidden.column("input", len(s.varied))
	s.hidden.Put(xlsx.Region{Range: keys, Value: func(row, _ int) xlsx.Value { return xlsx.Text(s.varied[row]) }})
	s.hidden.Name(s.Spare(plainlayout.ScenarioKeys), keys)
	for i, name := range s.varied {
		s.writeInput(name, inputs.At.Add(i, 0).Span(1, inputs.Cols))
	}
}

func linesOfLabel(label string) int { return min(3, linesOf(label, labelWidth+3)) }

// writeInput writes one row: its name, the value on Setup, and each scenario's entry.
func (s *scenariosSheet) writeInput(name string, entries xlsx.Range) {
	place := s.model.Place(name)
	v, row, style := s.model.Vars[place.Slot], entries.At.Row, theme.Input
	_, value, _ := s.model.Setting(name)
	label := message.ClipMiddle(name, 2*labelWidth)
	if units := s.units(v); units != "" && len(label+units) < labelWidth {
		label += " (" + units + ")"
	}
	s.sheet.Text(at(row, 1), xlsx.Style{Color: palette.Ink, Wrap: true}, label)
	s.sheet.Height(row, scenarioRowHeight*float64(linesOfLabel(label)))
	s.sheet.Formula(at(row, baseCol), lockedStyle, on(plainlayout.Setup, s.SetupCell(place).Abs()), xlsx.Number(value))
	rule := dtValidation
	switch {
	case s.model.Details[v.Slot].Fixed:
		style = lockedStyle
	case v.Kind == system.Table:
		rule = xlsx.Validation{Type: "decimal", From: "-1E+300", To: "1E+300", Title: name, Message: "Type a number, or clear the cell."}
	case v.Slot != plain.DT:
		wide := s.widest(name, v)
		rule = parts.Validation(wide, entries.At, true, s.inputCheck(wide).Message)
	}
	rule.AllowBlank = true
	if style.Unlocked {
		s.sheet.Validate(entries, rule)
	}
	s.sheet.Put(xlsx.Region{Range: entries, Style: style, Value: func(_, col int) xlsx.Value {
		if x, isSet := s.Scenarios[col].Settings[name]; isSet {
			return xlsx.Number(x)
		}
		return xlsx.Value{}
	}})
}

// writeSettings gives a scenario's formulas their own names for what is varied: the entry
// on Scenarios, or else the one on Setup. It gives the checks of those.
func (c *comparison) writeSettings(w *workings, r *run, inputs xlsx.Range) (checks []parts.Check) {
	formulas := map[plain.Place]string{}
	for row, name := range c.varied {
		place := c.model.Place(name)
		entry := on(plainlayout.Scenarios, at(inputs.At.Row+row, r.col).Abs())
		formulas[place] = fmt.Sprintf(`IF(%s="",%s,%[1]s)`, entry, on(plainlayout.Setup, c.SetupCell(place).Abs()))
	}
	done := map[int]bool{}
	for _, name := range c.varied {
		place := r.model.Place(name)
		v := r.model.Vars[place.Slot]
		switch {
		case done[v.Slot]:
		case v.Kind == system.Table:
			checks = append(checks, c.writeGraph(w, r, v, formulas))
		default:
			w.Name(r.Name(v.Slot), w.cell(r.Name(v.Slot), formulas[c.model.Place(name)], v.Values[0]).Span(1, 1))
			if v.Slot == plain.DT {
				checks = append(checks, r.dtCheck())
			} else {
				checks = append(checks, r.inputCheck(c.widest(name, v)))
			}
		}
		done[v.Slot] = true
	}
	return append(checks, r.questionChecks()...)
}

// widest gives an input the range that holds its value in every run, which may lie past its slider.
func (c *comparison) widest(name string, v *system.Var) *system.Var {
	wide := *v
	for _, r := range c.runs {
		other := r.model.Vars[r.model.Place(name).Slot]
		wide.Min, wide.Max = min(wide.Min, other.Min), max(wide.Max, other.Max)
	}
	return &wide
}

func (c *comparison) writeGraph(w *workings, r *run, table *system.Var, formulas map[plain.Place]string) parts.Check {
	g, names := r.model.Details[table.Slot].Graph, r.GraphNames(table.Slot)
	n := len(g.X)
	x, y := w.column(names.X, n), w.column(names.Y, n)
	w.column(names.Slope, n)
	falls := w.column("x falls", n)
	for i := range n {
		for col, value := range []float64{g.X[i], g.Y[i]} {
			place := plain.Place{Slot: table.Slot, Point: i, X: col == 0}
			w.Formula(x.At.Add(i, col), theme.Body, cmp.Or(formulas[place], on(plainlayout.Setup, c.SetupCell(place).Abs())), xlsx.Number(value))
		}
	}
	w.Name(names.X, x)
	w.Name(names.Y, y)
	if n > 1 && !g.Kind.IsStepped() {
		writeSlopes(w.Sheet, g, x.At.Span(n, 2), names.Slope)
	}
	w.Put(xlsx.Region{Range: falls.At.Add(1, 0).Span(n-1, 1), Numbers: make([]float64, n),
		Formula: fmt.Sprintf("IF(%s<%s,1,0)", x.At.Add(1, 0), x.At)})
	return parts.Check{
		Wrong:   fmt.Sprintf("IF(AND(COUNT(%s)=%d,SUM(%s)=0),0,1)", x.At.Span(n, 2).Abs(), 2*n, falls.Abs()),
		Message: pointsAdvice(r.model.Vars[r.model.Details[table.Slot].Owner]),
	}
}

// writeRecord keeps what a scenario's sheet was made for.
func (c *comparison) writeRecord(w *workings, r *run) {
	record := append([]float64{r.model.Clock.DT}, r.model.Record()...)
	cells := w.column("record", len(record))
	w.Put(xlsx.Region{Range: cells, Numbers: record})
	w.Name(c.RecordName(r.col-baseCol), cells)
}

// writeWarning gives a text that says what is wrong with a scenario's entries or its run, and is otherwise empty.
func (c *comparison) writeWarning(w *workings, t track, checks []parts.Check) parts.Text {
	failing, firstRow := w.column("cells that fail", t.last+1), on(t.Sheet, t.Table().At.Span(1, len(t.Columns)).String())
	w.Put(xlsx.Region{Range: failing, Numbers: make([]float64, failing.Rows),
		Formula: fmt.Sprintf("IF(%s>%s,0,%d-COUNT(%s))", t.steps.At, t.end.Abs(), len(t.Columns), firstRow)})
	checks = append(checks, parts.Check{
		Wrong:   "IF(SUM(" + failing.Abs() + ")>0,1,0)",
		Message: "With these entries a formula fails, as by dividing by 0, or because DT is too large.",
	})
	wrong := parts.WriteChecks(w.Sheet, w.column("check", 1).At, checks).Abs()
	w.cols++ // the checks take two columns, and so do the swings
	swings := t.writeSwings(w.Sheet, w.column("swings", 1).At)
	w.cols++
	clock, end := t.model.Clock, c.model.Clock.Time(c.last)
	warning := parts.First(
		parts.Case{When: wrong + `<>""`, Say: parts.LiveText(wrong, "")},
		parts.Case{
			When:  fmt.Sprintf("ABS(%s-%s)>%s/100", t.times.Last().Abs(), plainlayout.LastTimeName, t.Name(plain.DT)),
			Holds: math.Abs(t.run.times[len(t.run.times)-1]-end) > clock.DT/100,
			Say: parts.Words(fmt.Sprintf("It does not end when the base run does. Its DT must divide the run into at most %s; for more, export it again.",
				message.Count(t.last, "step"))),
		},
		parts.Case{Say: parts.LiveText(swings, t.exportedWarning())})
	cell := w.column("warning", 1).At
	w.Formula(cell, theme.Body, warning.Operand(), xlsx.Text(warning.Value))
	return parts.LiveText(working(cell.Abs()), warning.Value)
}
