package explain

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/message"
)

const textWidth = 79

var trailingSpace = regexp.MustCompile(` +\n`)

// WriteText prints the explanation for a terminal.
func (e *Explanation) WriteText(w io.Writer, terms message.Terms) error {
	var out bytes.Buffer
	fmt.Fprintf(&out, "Cell %s (row %s, column %d), generation %d\n\n", e.Cell, grid.RowName(e.at.Row), e.at.Col+1, e.Generation)
	fmt.Fprintf(&out, "%s\n\n", strings.Join(message.Wrap(e.Sentence, textWidth), "\n"))
	if e.Neighbors != nil {
		e.writeNeighborhood(&out)
	}
	out.WriteString(e.Steps(textWidth))
	fmt.Fprintln(&out, "\nIn the workbook:")
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, v := range e.Variables {
		fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", v.Name, automaton.Brief(v.Value), v.Address, v.Formula)
	}
	_ = table.Flush() // a bytes.Buffer does not fail
	if most := layout.New(e.setup.Model, e.setup.Size).MostGenerations(); e.Generation >= most {
		fmt.Fprintf(&out, "A real sheet has too few rows for this step: it ends with generation %d.\n", most)
	} else if e.Generation == e.setup.Generations {
		fmt.Fprintf(&out, "The workbook ends with generation %d; it has the next one with %s.\n",
			e.Generation, terms(message.Generations.Is(strconv.Itoa(e.Generation+1))))
	}
	_, err := w.Write(trailingSpace.ReplaceAll(out.Bytes(), []byte("\n")))
	return err
}

func (e *Explanation) writeNeighborhood(out *bytes.Buffer) {
	m, size := e.setup.Model, e.setup.Size
	source, _ := m.Stencil(Counted(m))
	fmt.Fprintf(out, "Its neighborhood, in %s:\n", m.Vars[source].Name)
	table := tabwriter.NewWriter(out, 0, 0, 1, ' ', tabwriter.AlignRight)
	label := func(by grid.Offset, name func(grid.Cell) string) string {
		if to, ok := size.Step(e.at, by, e.setup.Wraps()); ok {
			return name(to)
		}
		return "edge"
	}
	midRow, midCol := len(e.window)/2, len(e.window[0])/2
	fmt.Fprint(table, "\t")
	for j := range e.window[0] {
		fmt.Fprintf(table, "%s \t", label(grid.Offset{Cols: j - midCol}, func(c grid.Cell) string { return strconv.Itoa(c.Col + 1) }))
	}
	fmt.Fprintln(table)
	for i, row := range e.window {
		fmt.Fprintf(table, " %s\t", label(grid.Offset{Rows: i - midRow}, func(c grid.Cell) string { return grid.RowName(c.Row) }))
		for j, v := range row {
			switch {
			case v == nil:
				fmt.Fprint(table, "\t")
			case i == midRow && j == midCol:
				fmt.Fprintf(table, "[%s]\t", automaton.Brief(*v))
			default:
				fmt.Fprintf(table, " %s \t", automaton.Brief(*v))
			}
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush()
	fmt.Fprintln(out)
}

// Steps sets out each equation with its values, in lines of about width characters.
func (e *Explanation) Steps(width int) string {
	var out strings.Builder
	m, margin := e.setup.Model, 0
	steps := Steps(m)
	for _, s := range steps {
		margin = max(margin, min(len(s.Lead()), 20))
	}
	for _, s := range steps {
		name := s.Lead()
		for _, line := range s.Lines(m, width-margin-1) {
			fmt.Fprintf(&out, "%*s %s\n", margin, name, automaton.Fill(line, e.Cell, func(slot int) float64 { return e.values[slot] }))
			name = ""
		}
	}
	return out.String()
}
