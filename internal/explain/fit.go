package explain

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/lifesheet/lifesheet/internal/analysis/fit"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
)

// FitAccount is a fit in words and tables. Each table has its header first.
type FitAccount struct {
	Summary    string     `json:"summary"`
	Constants  [][]string `json:"constants"`
	Warnings   []string   `json:"warnings"`
	Statistics [][]string `json:"statistics"`
	Key        string     `json:"key"`
}

// Fit gives the account of one, which may have no constants.
func Fit(m *plain.Model, r *fit.Result) FitAccount {
	a := FitAccount{Warnings: r.Warnings, Key: "Bias, variance and covariance are Theil's shares of the error: a wrong level, swings of a wrong size, and the rest."}
	points := 0
	for _, s := range r.After.Series {
		points += s.Points
	}
	observations := message.Count(points, "observation")
	a.Summary = fmt.Sprintf("The sum of squares over %s is %s.", observations, expr.Brief(r.After.SumOfSquares))
	if len(r.Constants) > 0 {
		before := "The model's own values do not run, and the sum of squares is now"
		if r.Before != nil {
			before = "The sum of squares went from " + expr.Brief(r.Before.SumOfSquares) + " to"
		}
		a.Summary = fmt.Sprintf("Fitted %s to %s. %s %s, which %d of %s reached.", message.Count(len(r.Constants), "constant"), observations,
			before, expr.Brief(r.After.SumOfSquares), r.Reached, message.Count(r.Starts, "start"))
		a.Constants = [][]string{{"Constant", "Before", "Fitted", "Standard error", "95% interval"}}
	}
	for _, c := range r.Constants {
		a.Constants = append(a.Constants, []string{c.Label, expr.Brief(c.Before), expr.Brief(c.Value), digits(c.Error, 3), interval(c)})
	}
	a.Statistics = [][]string{{"Variable", "Points", "RMSE", "MAPE", "R²", "Bias", "Variance", "Covariance"}}
	for i, after := range r.After.Series {
		name := m.Vars[after.Slot].Name
		if len(r.Constants) > 0 && r.Before != nil {
			a.Statistics = append(a.Statistics, statisticsRow(name+", before", r.Before.Series[i]))
			name += ", fitted"
		}
		a.Statistics = append(a.Statistics, statisticsRow(name, after))
	}
	if len(r.After.Series) > 1 {
		a.Key += " In the sum of squares, each variable's errors are divided by the spread of its observations."
	}
	return a
}

// interval writes a fitted constant's, with enough digits to tell its ends apart, or says why it has none.
func interval(c fit.Constant) string {
	switch {
	case c.IsUndetermined:
		return "not settled"
	case c.IsOnBound:
		return "on its bound"
	case math.IsNaN(c.Low):
		return "–"
	}
	count := 4
	if width := c.High - c.Low; width > 0 && c.Value != 0 {
		count = min(max(count, 2+int(math.Log10(math.Abs(c.Value)/width))), 10)
	}
	return digits(c.Low, count) + " to " + digits(c.High, count)
}

func digits(x float64, count int) string {
	if !expr.Finite(x) {
		return "–"
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', count, 64), 64)
	return expr.Format(x)
}

func statisticsRow(name string, s fit.Statistics) []string {
	fixed := func(format string, x float64) string {
		if !(math.Abs(x) < 1e6) {
			return digits(x, 3)
		}
		return fmt.Sprintf(format, x)
	}
	return []string{
		name, message.Number(s.Points), digits(s.RMSE, 4), fixed("%.1f%%", 100*s.MAPE), fixed("%.4f", s.R2),
		fixed("%.0f%%", 100*s.Bias), fixed("%.0f%%", 100*s.Variance), fixed("%.0f%%", 100*s.Covariance),
	}
}

// WriteText writes the account for a terminal.
func (a FitAccount) WriteText(w io.Writer) error {
	const width = 80
	var parts []string
	paragraph := func(text string) { parts = append(parts, strings.Join(message.Wrap(text, width), "\n")+"\n") }
	table := func(rows [][]string) {
		var text strings.Builder
		columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		for _, row := range rows {
			fmt.Fprintln(columns, strings.Join(row, "\t"))
		}
		_ = columns.Flush() // a Builder does not fail
		parts = append(parts, text.String())
	}
	paragraph(a.Summary)
	if a.Constants != nil {
		table(a.Constants)
	}
	for _, warning := range a.Warnings {
		paragraph("Warning: " + warning)
	}
	table(a.Statistics)
	paragraph(a.Key)
	_, err := io.WriteString(w, strings.Join(parts, "\n"))
	return err
}
