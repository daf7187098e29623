package plainbook

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// mostGraphCharts is how many graphical functions get a chart. Thousands would
// take minutes to open.
const mostGraphCharts = 100

// graph writes a graphical function as a table to edit, with its chart.
func (s *setupSheet) graph(table *system.Var, charted bool) {
	g, names, points := s.model.Details[table.Slot].Graph, s.GraphNames(table.Slot), s.Points(table.Slot)
	owner, n := s.model.Vars[s.model.Details[table.Slot].Owner], points.Rows
	x, y, input := points.At.Span(n, 1), points.At.Add(0, 1).Span(n, 1), "x"
	if owner != table && s.graphOf(owner) {
		input = message.OneLine(s.model.Equation(owner))
	}
	title, headers := "Graph of "+owner.Name, [2]string{"x", "y"}
	if from := s.model.Details[table.Slot].Def.From; from != "" {
		title = "Data for " + owner.Name + ", from " + clip(path.Base(strings.ReplaceAll(from, `\`, "/")), 60)
		if strings.EqualFold(input, "time") {
			input, headers = s.model.Clock.Axis(), [2]string{"time", "value"}
		}
	}
	s.heading(points.At.Row-3, title)
	between := map[draft.GraphKind]string{
		draft.Discrete:    "Each y holds until the next x",
		draft.Forward:     "Each y holds from just after the x before it",
		draft.Extrapolate: "Straight lines join the points, and go on beyond the ends",
	}[g.Kind]
	if between == "" {
		between = "Straight lines join the points, and the end values hold beyond the ends"
	}
	s.remark(at(points.At.Row-2, 1), between, owner.About)

	head := theme.Label
	for i, column := range []struct {
		header, name string
		cells        xlsx.Range
		values       []float64
	}{{headers[0], names.X, x, g.X}, {headers[1], names.Y, y, g.Y}} {
		s.sheet.Text(points.At.Add(-1, i), head, column.header)
		s.sheet.Put(xlsx.Region{Range: column.cells, Style: theme.Input, Numbers: column.values})
		s.sheet.Name(column.name, column.cells)
	}
	say := pointsAdvice(owner)
	if len(s.checks) < mostValidations {
		s.sheet.Validate(points, xlsx.Validation{Type: "decimal", From: "-1E+300", To: "1E+300", Title: owner.Name, Message: say})
	}
	good := fmt.Sprintf("COUNT(%s)=%d", points.Abs(), 2*n)
	if n > 1 {
		warnings := x.At.Add(1, 3).Span(n-1, 1)
		s.sheet.Put(xlsx.Region{Range: warnings, Style: xlsx.Style{Color: palette.Red, Bold: true}, Value: func(int, int) xlsx.Value { return xlsx.Text("") },
			Formula: fmt.Sprintf(`IF(%s<%s,"x falls","")`, x.At.Add(1, 0), x.At)})
		good = fmt.Sprintf(`AND(%s,COUNTIF(%s,"x falls")=0)`, good, warnings.Abs())
	}
	s.checks = append(s.checks, parts.Check{Wrong: "IF(" + good + ",0,1)", Message: say})
	if n > 1 && !g.Kind.IsStepped() {
		s.sheet.Text(points.At.Add(-1, 2), head, "slope")
		writeSlopes(s.sheet, g, points, names.Slope)
	}
	s.bottom = points.At.Row + max(n, plainlayout.ChartRows-1) - 1
	if charted {
		s.sheet.Chart(points.At.Add(-1, 4).Span(plainlayout.ChartRows, setupCols-5), xlsx.Chart{
			XTitle: clip(input, 60), YTitle: clip(cmp.Or(s.units(owner), owner.Name), 32), XScale: &xlsx.Scale{},
			X: numbers(plainlayout.Setup, x, g.X),
			Series: []xlsx.Series{{Name: label(plainlayout.Setup, points.At.Add(-1, 1), headers[1]), Y: numbers(plainlayout.Setup, y, g.Y),
				Color: palette.Blue, Markers: n <= 40 || g.Kind.IsStepped(), NoLine: g.Kind.IsStepped()}},
		})
	}
}

func pointsAdvice(owner *system.Var) string {
	return "Each point of the graph of " + clip(owner.Name, 120) + " must be two numbers, and x must not fall."
}

// writeSlopes writes the slope from each point to the next, which the Model sheet's
// formulas go along.
func writeSlopes(s *xlsx.Sheet, g *draft.Graph, points xlsx.Range, name string) {
	n, first := points.Rows, points.At.Add(0, 2)
	slopes := make([]float64, n)
	for i := range n - 1 {
		if g.X[i+1] > g.X[i] {
			slopes[i] = (g.Y[i+1] - g.Y[i]) / (g.X[i+1] - g.X[i])
		}
	}
	style := xlsx.Style{Size: 9, Color: palette.Muted, Align: "center"}
	s.Put(xlsx.Region{Range: first.Span(n-1, 1), Style: style, Numbers: slopes,
		Formula: fmt.Sprintf("IF(%[2]s>%[1]s,(%[4]s-%[3]s)/(%[2]s-%[1]s),0)", points.At, points.At.Add(1, 0), points.At.Add(0, 1), points.At.Add(1, 1))})
	if last := first.Add(n-1, 0); g.Kind == draft.Extrapolate {
		s.Formula(last, style, last.Add(-1, 0).String(), xlsx.Number(slopes[n-2]))
	} else {
		s.Set(last, style, xlsx.Int(0))
	}
	s.Name(name, first.Span(n, 1))
}
