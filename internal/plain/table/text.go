package table

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/system"
)

const (
	textWidth   = 100
	numberWidth = 11
	mostRows    = 60
)

// Text writes as many columns as fit a terminal, and says what it leaves out.
// With brief set, a long run is shown at round times only.
func (t Table) Text(ctx context.Context, w io.Writer, brief bool, terms message.Terms) error {
	m, clock := t.Model, t.Model.Clock
	vars, _ := t.columns()
	isConstant := func(v *system.Var) bool { return v.Kind == system.Constant }
	if len(t.Vars) == 0 && !isConstant(vars[0]) {
		vars = slices.DeleteFunc(vars, isConstant)
	}
	used := max(8, len(clock.Brief(clock.Time(1))), len(clock.Brief(clock.Time(clock.Steps()-1))))
	widths, runs, nameWidth := []int{used}, m.Beside(t.Scenarios), 0
	if t.Scenarios != nil {
		for _, run := range runs {
			nameWidth = max(nameWidth, len(ScenarioColumn), min(utf8.RuneCountInString(run.Name), 22))
		}
	}
	used += nameWidth
	for _, v := range vars {
		width := 2 + max(numberWidth, min(utf8.RuneCountInString(v.Name), 22))
		if used += width; used > textWidth && len(t.Vars) == 0 {
			break
		}
		widths = append(widths, width)
	}
	var remarks []message.Text
	if shown := len(widths) - 1; shown < len(vars) {
		remarks = append(remarks, message.New("%s left out; %s shows any one, and CSV has them all.",
			message.Count(len(vars)-shown, "variable"), message.Variable))
		vars = vars[:shown]
	}
	every, rows := 0.0, mostRows/min(len(runs), 3)
	if span := clock.Stop - clock.Start; brief && span > float64(rows)*max(clock.Every, clock.DT) {
		every = chart.Extent{High: span}.Ticks(rows * 2 / 3)[1]
		remarks = append(remarks, message.New("Rows are %s apart; %s shows every step.", expr.Format(every), message.Every.Is(asTyped(clock.DT))))
	}

	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s: %s\n\n", m.Title, clock)
	first := func(text string) string { return fmt.Sprintf("%-*.*s", nameWidth, nameWidth, text) }
	for i, line := range slices.Concat(
		header(widths, vars, "time", func(v *system.Var) string { return v.Name }),
		header(widths, vars, clock.Units, func(v *system.Var) string { return v.Units }),
	) {
		heading := ""
		if i == 0 {
			heading = ScenarioColumn
		}
		fmt.Fprintln(out, strings.TrimRight(first(heading)+line, " "))
	}
	for i, s := range runs {
		if i > 0 {
			out.WriteString("\n")
		}
		if err := t.rows(ctx, out, s, every, func(line []byte, r *plain.Run) []byte {
			line = fmt.Appendf(line, "%s%*s", first(s.Name), widths[0], s.Model.Clock.Brief(r.Time()))
			for i, v := range vars {
				line = fmt.Appendf(line, " %*s", widths[i+1]-1, expr.Brief(r.Values[v.Slot]))
			}
			return append(line, '\n')
		}); err != nil {
			return err
		}
	}
	for i, remark := range remarks {
		if i == 0 {
			out.WriteString("\n")
		}
		fmt.Fprintln(out, remark.In(terms))
	}
	return out.Flush()
}

// asTyped writes a step that decimals cannot spell as a fraction, such as 1/12.
func asTyped(dt float64) string {
	if n := math.Round(1 / dt); len(expr.Format(dt)) > 12 && 1/n == dt {
		return "1/" + expr.Format(n)
	}
	return expr.Format(dt)
}

// header gives a text over each column, on as many lines as the longest needs.
func header(widths []int, vars []*system.Var, first string, text func(*system.Var) string) (lines []string) {
	cells := [][]string{message.Wrap(first, widths[0])}
	height := len(cells[0])
	for i, v := range vars {
		cells = append(cells, message.Wrap(text(v), widths[i+1]-2))
		height = max(height, len(cells[i+1]))
	}
	for row := range height {
		var line strings.Builder
		for i, cell := range cells {
			cell = append(cell, make([]string, height)...)
			fmt.Fprintf(&line, "%*s", widths[i], cell[row])
		}
		lines = append(lines, line.String())
	}
	return lines
}
