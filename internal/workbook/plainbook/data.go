package plainbook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/analysis/fit"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

const (
	dataWidth     = 10.5
	dataNameWidth = 22
	// panelCols counts those of the statistics and the charts, at the left of the observations.
	panelCols     = 10
	panelText     = 140 // characters
	dataChartRows = 14
)

// dataSheet is the Data sheet while it is laid out.
type dataSheet struct {
	*book
	sheet *xlsx.Sheet
	row   int // the last of the panel that is in use
	pages []int
}

// writeData holds the run against its observations. It gives the cells that add up to FIT_ERROR.
func (b *book) writeData(sheet *xlsx.Sheet) (sums xlsx.Range) {
	s := &dataSheet{book: b, sheet: sheet, row: observedRow - 4}
	parts.Title(sheet, plainlayout.Data, "The model beside what was observed. Change it on Setup, or type or paste observations in the yellow cells, and all of this follows.")
	sheet.Width(1, dataNameWidth)
	sheet.Width(panelCols+1, 2)
	sheet.Freeze(2, 0, b.observed[0].column(observedCol).At)
	sums = s.statistics()
	s.chart(b.observed[0])
	if b.Fit != nil && b.Fit.Constants != nil {
		s.fitted()
	}
	s.advice()
	for _, o := range b.observed[1:min(len(b.observed), mostCharts)] {
		s.chart(o)
	}
	for _, o := range b.observed {
		o.write(sheet)
	}
	cols := b.observed[0].column(errorCol).At.Col
	sheet.Print(xlsx.Page{Landscape: true, Area: at(1, 1).Span(s.row, cols), RowBreaks: s.pages,
		Scale: xlsx.ScaleToFit(xlsx.Points(dataNameWidth+float64(cols-1)*dataWidth), 1)})
	return sums
}

// reserve starts a new page if so many more rows would not fit on this one.
func (s *dataSheet) reserve(rows int) {
	const pageRows = 35
	if top := slices.Concat([]int{1}, s.pages)[len(s.pages)]; s.row+rows-top >= pageRows {
		s.pages = append(s.pages, s.row+1)
	}
}

func (s *dataSheet) heading(title string) {
	s.row += 2
	style := xlsx.Style{Size: 12, Bold: true, Color: palette.Navy, Rule: palette.Navy}
	s.sheet.Text(at(s.row, 1), style, title)
	s.sheet.Put(xlsx.Region{Range: at(s.row, 2).Span(1, panelCols-1), Style: style})
}

func (s *dataSheet) headers(all ...string) {
	s.row++
	style := theme.Header
	style.Wrap, style.Shrink, style.Align = false, true, "left"
	for i, header := range all {
		s.sheet.Text(at(s.row, 1+i), style, header)
		style.Align = "center"
	}
}

func (s *dataSheet) name(text string) {
	s.row++
	s.sheet.Text(at(s.row, 1), xlsx.Style{Color: palette.Ink, Rule: palette.Band, Shrink: true}, message.ClipMiddle(text, 40))
}

func (s *dataSheet) paragraph(style xlsx.Style, text string) {
	style.Size = 10
	for _, line := range message.Wrap(text, panelText) {
		s.row++
		s.sheet.Text(at(s.row, 1), style, line)
	}
}

// figure is the style of a number that shows so many digits.
func figure(x float64, digits int) xlsx.Style {
	style := theme.Entry
	style.Shrink, style.Format = true, "0.000E+00"
	if places := placesFor(x, digits); expr.Finite(x) && places < 9 && places > -8 {
		style.Format = strings.TrimSuffix("#,##0."+strings.Repeat("0", max(places, 0)), ".")
	}
	return style
}

func (s *dataSheet) statistics() (sums xlsx.Range) {
	s.heading("How well it fits")
	s.headers("Variable", "Points", "Left out", "RMSE", "MAPE", "R²", "Bias", "Variance", "Covariance", "Squares")
	sums = at(s.row+1, panelCols).Span(len(s.observed), 1)
	for _, o := range s.observed {
		s.name(o.variable.Name)
		s.statisticsOf(o)
	}
	if len(s.observed) > 1 {
		s.name("All")
		s.sheet.Put(xlsx.Region{Range: at(s.row, 2).Span(1, panelCols-2), Style: theme.Entry})
		s.sheet.Formula(at(s.row, panelCols), figure(s.sumOfSquares, 5), plainlayout.FitError, xlsx.Number(s.sumOfSquares))
	}
	return sums
}

// statisticsOf writes the formulas of fit.Statistics.
func (s *dataSheet) statisticsOf(o *observations) {
	errs, used, shares := o.column(errorCol).Abs(), o.column(usedCol).Abs(), o.column(shareCol).Abs()
	points, rmse, bias, variance := at(s.row, 2), at(s.row, 4), at(s.row, 7), at(s.row, 8)
	squares, varies := "SUMSQ("+errs+")", fmt.Sprintf("MAX(%s)>MIN(%[1]s)", used)
	hasParts := fmt.Sprintf("%s>%s*SUMSQ(%s)", squares, expr.Format(fit.Exact*fit.Exact), used)
	scaled := squares
	if len(s.observed) > 1 {
		scaled += fmt.Sprintf("/IF(%s,VARP(%s),IF(MAX(%[2]s)=0,1,MAX(%[2]s)^2))", varies, used)
	}
	styled := func(format string) xlsx.Style {
		style := theme.Entry
		style.Format, style.Shrink = format, true
		return style
	}
	for i, cell := range []struct {
		when, formula string
		value         float64
		style         xlsx.Style
	}{
		{"", "COUNT(" + errs + ")", float64(o.Points), styled("#,##0")},
		{"", fmt.Sprintf("COUNTA(%s)-%s", o.column(observedCol).Abs(), points), float64(len(o.X) - o.Points), styled("#,##0")},
		{points.String() + ">0", fmt.Sprintf("SQRT(%s/%s)", squares, points), o.RMSE, figure(o.RMSE, 4)},
		{"COUNT(" + shares + ")>0", "AVERAGE(" + shares + ")", o.MAPE, styled("0.0%")},
		{varies, fmt.Sprintf("1-%s/DEVSQ(%s)", squares, used), o.R2, styled("0.0000")},
		{hasParts, fmt.Sprintf("(AVERAGE(%s)/%s)^2", errs, rmse), o.Bias, styled("0%")},
		{hasParts, fmt.Sprintf("((STDEVP(%s)-STDEVP(%s))/%s)^2", o.column(modelCol).Abs(), used, rmse), o.Variance, styled("0%")},
		{hasParts, fmt.Sprintf("MAX(0,1-%s-%s)", bias, variance), o.Covariance, styled("0%")},
		{"", scaled, o.SumOfSquares, figure(o.SumOfSquares, 5)},
	} {
		if cell.when != "" {
			cell.formula = fmt.Sprintf(`IF(%s,%s,"–")`, cell.when, cell.formula)
		}
		s.sheet.Formula(at(s.row, 2+i), cell.style, cell.formula, numberOr(cell.value, xlsx.Text("–")))
	}
}

func (s *dataSheet) chart(o *observations) {
	s.reserve(dataChartRows + 1)
	c, slot := s.frame(o.variable.Name, s.units(o.variable)), o.variable.Slot
	col := s.Col(slot)
	c.Thousands = s.extents[slot].High-s.extents[slot].Low >= 1e4
	c.X = numbers(plainlayout.Model, s.Series(plain.Time), s.samples[0])
	c.Series = []xlsx.Series{{
		Name: label(plainlayout.Data, o.column(modelCol).At.Add(-1, 0), "model"),
		Y:    numbers(plainlayout.Model, s.Series(slot), s.samples[col-1]), Color: palette.Blue, Width: 2,
	}, o.dots(palette.Ink)}
	c.Series[1].Name = label(plainlayout.Data, o.column(observedCol).At.Add(-1, 0), "observed")
	s.sheet.Chart(at(s.row+2, 1).Span(dataChartRows, panelCols), c)
	s.row += dataChartRows + 1
}

// fitted records the fit that gave the constants their values.
func (s *dataSheet) fitted() {
	s.reserve(len(s.Fit.Constants) + 4)
	s.heading("The fit, as it was exported (this part is not live)")
	s.headers("Constant", "Before", "Fitted", "Std. error", "95% from", "to")
	for _, c := range s.Fit.Constants {
		s.name(c.Label)
		for i, x := range []float64{c.Before, c.Value, c.Error, c.Low, c.High} {
			s.sheet.Set(at(s.row, 2+i), figure(cmp.Or(c.Value, c.Before), 5), numberOr(x, xlsx.Text("–")))
		}
	}
	for _, warning := range s.Fit.Warnings {
		s.paragraph(xlsx.Style{Color: palette.Red}, warning)
	}
}

func (s *dataSheet) advice() {
	s.reserve(12)
	s.heading("Fitting it with Excel's Solver")
	s.paragraph(theme.Body, "Go to Setup, since Solver needs its cells on one sheet, and choose Data > Solver. (To add Solver, see File > Options > Add-ins.) "+
		"Set the objective to FIT_ERROR and choose Min. Select the constants to change, add any bounds as constraints, and solve with GRG Nonlinear. "+
		"Setup and this sheet are not protected, so that Solver can work.")
	s.heading("The statistics")
	squares := "Squares is the sum of the squared errors, and is FIT_ERROR."
	if len(s.observed) > 1 {
		squares = "Squares is the sum of the squared errors over the variance of the observations, so that each variable counts alike. FIT_ERROR is their total."
	}
	s.paragraph(theme.Body, "An observation is left out if it lies outside the run, or it or its time is no number. Between steps, the model is read along a straight line. "+
		"RMSE is the root of the mean squared error. MAPE is the mean error as a share of the observation, without those of 0. "+
		"R² is 1 for a perfect fit, and below 0 for one worse than the observations' mean. "+
		"Bias, variance and covariance are Theil's shares of the error: a wrong level, swings of a wrong size, and the rest, such as noise or a shift in time. "+squares)
}

// fitError puts the sum of squares on Setup, where Solver needs it to be, above the frozen line.
func (s *setupSheet) fitError(sums xlsx.Range) {
	cell, style := at(1, setupCols-1), figure(s.sumOfSquares, 6)
	style.Bold, style.Rule, style.Border = true, "", palette.Line
	s.sheet.Text(cell.Add(0, -1), xlsx.Style{Color: palette.Muted, Align: "right", Indent: 1}, "Squared errors against Data (FIT_ERROR)")
	s.sheet.Formula(cell, style, "SUM("+on(plainlayout.Data, sums.Abs())+")", xlsx.Number(s.sumOfSquares))
	s.sheet.Name(plainlayout.FitError, cell.Span(1, 1))
}
