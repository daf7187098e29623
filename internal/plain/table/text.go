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
	widths := []int{used}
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
	if span := clock.Stop - clock.Start; brief && span > mostRows*max(clock.Every, clock.DT) {
		ticks := chart.Extent{High: span}.Ticks(mostRows * 2 / 3)
		clock.Every = ticks[1]
		remarks = append(remarks, message.New("Rows are %s apart; %s shows every step.", expr.Format(clock.Every), message.Every.Is(asTyped(clock.DT))))
	}

	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s: %s\n\n", m.Title, clock)
	writeHeader(out, widths, vars, "time", func(v *system.Var) string { return v.Name })
	writeHeader(out, widths, vars, clock.Units, func(v *system.Var) string { return v.Units })
	if err := t.rows(ctx, out, clock, func(line []byte, r *plain.Run) []byte {
		line = fmt.Appendf(line, "%*s", widths[0], clock.Brief(r.Time()))
		for i, v := range vars {
			line = fmt.Appendf(line, " %*s", widths[i+1]-1, expr.Brief(r.Values[v.Slot]))
		}
		return append(line, '\n')
	}); err != nil {
		return err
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

// writeHeader writes a text over each column, on as many lines as the longest needs.
func writeHeader(out io.Writer, widths []int, vars []*system.Var, first string, text func(*system.Var) string) {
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
		fmt.Fprintln(out, strings.TrimRight(line.String(), " "))
	}
}
