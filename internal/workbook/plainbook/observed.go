package plainbook

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lifesheet/lifesheet/internal/analysis/fit"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
)

// The columns of one variable's observations. Those from stepCol on are hidden, at the right of the sheet.
const (
	whenCol = iota
	observedCol
	modelCol
	errorCol
	stepCol  // the place of the time among the steps, or -1 for a row that does not count
	usedCol  // the observation, if its row counts
	shareCol // the size of the error as a share of that
	dotXCol
	dotYCol
	observedCols
)

const (
	observedRow = 6 // the first
	spareRows   = 100
)

// observations is one variable's block on the Data sheet.
type observations struct {
	*book
	plain.Observed
	fit.Statistics
	index    int
	variable *system.Var
	// values are by column and row. NaN stands for a cell that is empty, or that shows nothing.
	values [observedCols][]float64
}

// observe makes a block for each observed variable.
func (b *book) observe() error {
	if b.model.Observed == nil {
		return nil
	}
	score, err := fit.Measure(b.ctx, b.model)
	if err != nil {
		return err
	}
	if !expr.Finite(score.SumOfSquares) {
		return errors.New("the run is too far from its observations for a spreadsheet to square the errors")
	}
	for i, observed := range b.model.Observed {
		o := &observations{book: b, Observed: observed, Statistics: score.Series[i], index: i, variable: b.model.Vars[observed.Slot]}
		o.calculate()
		b.observed = append(b.observed, o)
	}
	b.sumOfSquares = score.SumOfSquares
	return nil
}

func (o *observations) rows() int { return len(o.X) + spareRows }

// calculate gives the values of the formulas in write.
func (o *observations) calculate() {
	v := &o.values
	for col := range v {
		v[col] = slices.Repeat([]float64{math.NaN()}, o.rows())
	}
	v[stepCol] = slices.Repeat([]float64{-1}, o.rows())
	copy(v[whenCol], o.X)
	copy(v[observedCol], o.Y)
	for i, time := range o.X {
		step, within := o.model.StepOf(time)
		if !within {
			continue
		}
		v[stepCol][i], v[modelCol][i], v[usedCol][i] = step, o.Run[i], o.Y[i]
		v[errorCol][i] = o.Run[i] - o.Y[i]
		if o.Y[i] != 0 {
			v[shareCol][i] = math.Abs(v[errorCol][i] / o.Y[i])
		}
	}
	spareX, spareY := o.spareDot()
	for i, step := range v[stepCol] {
		v[dotXCol][i], v[dotYCol][i] = v[whenCol][i], v[observedCol][i]
		if step < 0 {
			v[dotXCol][i], v[dotYCol][i] = spareX, spareY
		}
	}
}

// spareDot is drawn for each row that does not count, since a chart would put text at 0. It lies
// under the latest dot that does count, or failing that to the left of the chart.
func (o *observations) spareDot() (x, y float64) {
	if i := floats.MaxIdx(o.values[stepCol]); o.values[stepCol][i] >= 0 {
		return o.X[i], o.Y[i]
	}
	return o.offChart(), 0
}

func (o *observations) offChart() float64 { return 2*o.model.Clock.Start - o.model.Clock.Stop - 1 }

// column gives the cells of one.
func (o *observations) column(col int) xlsx.Range {
	const shown = stepCol + 1 // with a gap
	first := panelCols + 2
	if col < stepCol {
		return at(observedRow, first+o.index*shown+col).Span(o.rows(), 1)
	}
	first += len(o.model.Observed) * shown
	return at(observedRow, first+o.index*(observedCols-stepCol)+col-stepCol).Span(o.rows(), 1)
}

func numberOr(x float64, otherwise xlsx.Value) xlsx.Value {
	if !expr.Finite(x) {
		return otherwise
	}
	return xlsx.Number(x)
}

func (o *observations) write(s *xlsx.Sheet) {
	top := func(col int) xlsx.Ref { return o.column(col).At }
	time, observed, step := top(whenCol), top(observedCol), top(stepCol)
	band := xlsx.Style{Bold: true, Color: palette.Paper, Fill: []string{palette.Navy, palette.Blue}[o.index%2], Align: "left"}
	s.Text(time.Add(-2, 0), band, clip(phrases(o.variable.Name, o.units(o.variable)), 48))
	s.Put(xlsx.Region{Range: observed.Add(-2, 0).Span(1, stepCol-1), Style: band})
	for col, header := range []string{"time", "observed", "model", "error"} {
		s.Text(top(col).Add(-1, 0), theme.Header, header)
	}
	s.Width(top(errorCol).Col+1, 2)
	s.Columns(xlsx.Columns{From: step.Col, To: top(dotYCol).Col, Hidden: true})
	s.Name(plainlayout.ObservedName(o.index), time.Span(o.rows(), 2))

	place := fmt.Sprintf("ROUND((%s-%s)/%s,%d)", time, o.book.Name(plain.Start), o.book.Name(plain.DT), plain.StepDecimals)
	atStep := func(step string) string {
		return fmt.Sprintf("INDEX(%s,%s+1,%d)", plainlayout.TableName, step, o.Col(o.variable.Slot))
	}
	before, after := atStep(fmt.Sprintf("INT(%s)", step)), atStep(fmt.Sprintf("MIN(INT(%s)+1,%d)", step, o.last))
	ifCounts := func(formula, otherwise string) string { return fmt.Sprintf("IF(%s<0,%s,%s)", step, otherwise, formula) }
	spareX, spareY := top(dotXCol).Add(-1, 0), top(dotYCol).Add(-1, 0)
	formulas := [observedCols]string{
		modelCol: ifCounts(fmt.Sprintf("%s+(%s-INT(%[2]s))*(%s-%[1]s)", before, step, after), `""`),
		errorCol: ifCounts(fmt.Sprintf("%s-%s", top(modelCol), observed), `""`),
		stepCol:  fmt.Sprintf("IF(COUNT(%s,%s)<2,-1,IF(AND(%s>=0,%[3]s<=%d),%[3]s,-1))", time, observed, place, o.last),
		usedCol:  ifCounts(observed.String(), `""`),
		shareCol: ifCounts(fmt.Sprintf(`IF(%s=0,"",ABS(%s/%[1]s))`, observed, top(errorCol)), `""`),
		dotXCol:  ifCounts(time.String(), spareX.Abs()),
		dotYCol:  ifCounts(observed.String(), spareY.Abs()),
	}
	result := theme.Entry
	result.Format, _ = o.format([]*system.Var{o.variable})
	result.Shrink = true
	for col, formula := range formulas {
		style, nothing := result, xlsx.Text("")
		if formula == "" {
			style, nothing = theme.Input, xlsx.Value{}
		}
		s.Put(xlsx.Region{Range: o.column(col), Style: style, Formula: formula,
			Value: func(row, _ int) xlsx.Value { return numberOr(o.values[col][row], nothing) }})
	}
	x, y := o.spareDot()
	steps := o.column(stepCol).Abs()
	latest := fmt.Sprintf("MATCH(MAX(%s),%[1]s,0)", steps)
	spare := func(col int, otherwise float64) string {
		return fmt.Sprintf("IF(MAX(%s)<0,%s,INDEX(%s,%s))", steps, expr.Format(otherwise), o.column(col).Abs(), latest)
	}
	s.Formula(spareX, theme.Note, spare(whenCol, o.offChart()), xlsx.Number(x))
	s.Formula(spareY, theme.Note, spare(observedCol, 0), xlsx.Number(y))
	s.Text(step.Add(-1, 0), theme.Note, o.dotsName())
}

func (o *observations) dotsName() string { return o.variable.Name + ", observed" }

// dots gives the series that draws them.
func (o *observations) dots(color string) xlsx.Series {
	return xlsx.Series{
		Name:  label(plainlayout.Data, o.column(stepCol).At.Add(-1, 0), o.dotsName()),
		X:     numbers(plainlayout.Data, o.column(dotXCol), o.values[dotXCol]),
		Y:     numbers(plainlayout.Data, o.column(dotYCol), o.values[dotYCol]),
		Color: color, Markers: true, NoLine: true,
	}
}
