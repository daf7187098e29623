package plainbook

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// workings is the hidden Outcomes sheet. Each of its lists has a column, under a heading.
type workings struct {
	*xlsx.Sheet
	cols int
}

func (w *workings) column(heading string, rows int) xlsx.Range {
	w.cols++
	w.Text(at(1, w.cols), theme.Header, heading)
	return at(2, w.cols).Span(rows, 1)
}

// cell adds a column of one number.
func (w *workings) cell(heading, formula string, value float64) xlsx.Ref {
	cell := w.column(heading, 1).At
	w.Formula(cell, theme.Body, formula, xlsx.Number(value))
	return cell
}

func working(address string) string { return on(plainlayout.Outcomes, address) }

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
	if n > 1 && g.Kind != draft.Discrete {
		writeSlopes(w.Sheet, g, x.At.Span(n, 2), names.Slope)
	}
	w.Put(xlsx.Region{Range: falls.At.Add(1, 0).Span(n-1, 1), Formula: fmt.Sprintf("IF(%s<%s,1,0)", x.At.Add(1, 0), x.At), Numbers: make([]float64, n)})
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

const mostUnits = 40 // characters

// writeVariables lists those that have a column, with their units to the right.
func (c *comparison) writeVariables(w *workings) xlsx.Range {
	names, units := w.column("variable", c.Own-1), w.column("units", c.Own-1)
	w.Put(xlsx.Region{Range: names, Value: func(row, _ int) xlsx.Value { return xlsx.Text(c.Columns[row+1].Name) }})
	w.Put(xlsx.Region{Range: units, Value: func(row, _ int) xlsx.Value { return xlsx.Text(clip(c.units(c.Columns[row+1]), mostUnits)) }})
	w.Name(c.Spare(plainlayout.ScenarioVariables), names)
	return names
}

// writePick gives the cell that has the column of a picked variable on the Model sheets, or 0.
func (c *comparison) writePick(w *workings, variables xlsx.Range, picker xlsx.Ref, v *system.Var) xlsx.Ref {
	marks := w.column("picked", c.Own-1)
	values := make([]float64, marks.Rows)
	values[c.Col(v.Slot)-2] = 1
	w.Put(xlsx.Region{Range: marks, Numbers: values, Formula: isNamed(variables.At.String(), on(plainlayout.Scenarios, picker.Abs()))})
	return w.cell("its column", fmt.Sprintf("IFERROR(MATCH(1,%s,0)+1,0)", parts.Indexable(marks).Abs()), float64(c.Col(v.Slot)))
}

// track is the columns of one run. They have a row for each of its steps. Past the
// base's last time, which an edit of DT may bring nearer, they repeat their last value.
type track struct {
	*run
	steps, times xlsx.Range
	end          xlsx.Ref // the last step that counts
}

func (r *run) writeTrack(w *workings, steps xlsx.Range) track {
	t := track{run: r, steps: steps.At.Span(r.last+1, 1)}
	t.end = w.cell("last step", r.LastCountedFormula(), float64(len(r.times)-1))
	t.times = t.writeColumn(w, "time", "1", r.times)
	return t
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
	w.cols++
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

func (t track) filled(values []float64) []float64 {
	return slices.Concat(values, slices.Repeat(values[len(values)-1:], t.last+1-len(values)))
}

func (t track) writeColumn(w *workings, heading, col string, values []float64) xlsx.Range {
	cells := w.column(heading, t.last+1)
	w.Put(xlsx.Region{Range: cells, Numbers: t.filled(values), Formula: fmt.Sprintf("INDEX(%s,MIN(%s,%s)+1,%s)", t.TableName, t.steps.At, t.end.Abs(), col)})
	return cells
}

// outcome is a formula for the Scenarios sheet, and its value.
type outcome struct {
	formula string
	value   float64
}

// The outcomes, in their order.
const (
	peakOutcome = iota
	peakTimeOutcome
	finalOutcome
	totalOutcome
	outcomeCount
)

// writeOutcomes follows the variable in a column of the Model sheets, whose values it is given.
func (t track) writeOutcomes(w *workings, col xlsx.Ref, values []float64) (line xlsx.Series, outcomes []outcome) {
	cells := t.writeColumn(w, "value", "MAX(2,"+col.Abs()+")", values)
	peak, last := slices.Max(values), len(values)-1
	least := peak - float64(chart.SameEnough*math.Abs(peak))
	nearPeak := w.cell("near the peak", fmt.Sprintf("MAX(%s)-%v*ABS(MAX(%[1]s))", cells.Abs(), expr.Format(chart.SameEnough)), least)
	// Each time that is not near the peak gives way to the last.
	times, peakTimes := t.filled(t.run.times), w.column("time, if near", cells.Rows)
	for i, x := range t.filled(values) {
		if x < least {
			times[i] = t.run.times[last]
		}
	}
	w.Put(xlsx.Region{Range: peakTimes, Numbers: times,
		Formula: fmt.Sprintf("IF(%s<%s,%s,%s)", cells.At, nearPeak.Abs(), t.times.Last().Abs(), t.times.At)})

	clock, total := t.model.Clock, 0.0
	for step, x := range values {
		total += float64(clock.Weight(step, 0, last) * x)
	}
	all, first, final := working(cells.Abs()), working(cells.At.Abs()), working(cells.Last().Abs())
	sum := fmt.Sprintf(`SUMIF(%s,"<"&%s,%s)`, working(t.steps.Abs()), working(t.end.Abs()), all)
	if clock.Method != draft.Euler {
		sum = fmt.Sprintf("(%s+(%s-%s)/2)", sum, final, first)
	}
	line = xlsx.Series{X: t.data(t.times, t.run.times), Y: t.data(cells, values)}
	return line, []outcome{
		peakOutcome:     {"MAX(" + all + ")", peak},
		peakTimeOutcome: {"MIN(" + working(peakTimes.Abs()) + ")", slices.Min(times)},
		finalOutcome:    {final, values[last]},
		totalOutcome:    {t.Name(plain.DT) + "*" + sum, clock.DT * total},
	}
}

// data leaves the chart of a long run without a copy of it.
func (t track) data(cells xlsx.Range, values []float64) xlsx.Data {
	if cells.Rows > chartPoints {
		return numbers(plainlayout.Outcomes, cells, nil)
	}
	return numbers(plainlayout.Outcomes, cells, t.filled(values))
}
