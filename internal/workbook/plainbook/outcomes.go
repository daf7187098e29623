package plainbook

import (
	"fmt"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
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

func (t track) filled(values []float64) []float64 {
	return slices.Concat(values, slices.Repeat(values[len(values)-1:], t.last+1-len(values)))
}

func (t track) writeColumn(w *workings, heading, col string, values []float64) xlsx.Range {
	cells := w.column(heading, t.last+1)
	w.Put(xlsx.Region{Range: cells, Numbers: t.filled(values),
		Formula: fmt.Sprintf("INDEX(%s,MIN(%s,%s)+1,%s)", t.TableName, t.steps.At, t.end.Abs(), col)})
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
