package compare

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/textboard"
	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
)

const (
	jsonFormat = 1
	textWidth  = 80
)

// WriteJSON writes one object. With several runs it is that of the first
// that does not match, and has them all under "runs".
func (rs Results) WriteJSON(w io.Writer, terms message.Terms) error {
	rs = rs.In(terms)
	out := struct {
		Format int `json:"format"`
		*Result
		Runs Results `json:"runs,omitempty"`
	}{Format: jsonFormat, Result: rs[max(0, slices.IndexFunc(rs, func(r *Result) bool { return !r.Match }))]}
	if len(rs) > 1 {
		out.Runs = rs
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(out)
}

// WriteText writes each verdict for a terminal.
func (rs Results) WriteText(w io.Writer, terms message.Terms) error {
	out := bufio.NewWriter(w)
	rs = rs.In(terms)
	header, rows := rs.Table()
	if rows != nil {
		writeTable(out, header, rows)
	}
	for i, r := range rs {
		if i > 0 || rows != nil {
			fmt.Fprintln(out)
		}
		if err := r.writeText(out, terms); err != nil {
			return err
		}
	}
	return out.Flush()
}

func paragraph(w io.Writer, indent, text string) {
	for _, line := range message.Wrap(text, textWidth-len(indent)) {
		fmt.Fprintln(w, indent+line)
	}
}

func writePassages(w io.Writer, passages []Passage) {
	for _, p := range passages {
		fmt.Fprint(w, p.lead)
		if p.Heading != "" {
			fmt.Fprintln(w, p.Heading)
		}
		for _, text := range p.Paragraphs {
			if p.unwrapped {
				fmt.Fprintln(w, p.indent+text)
			} else {
				paragraph(w, p.indent, text)
			}
		}
	}
}

func (r *Result) writeText(w io.Writer, terms message.Terms) error {
	a := r.Account()
	fmt.Fprintln(w, a.Verdict)
	if r.Error != "" {
		return nil
	}
	writePassages(w, a.Details)
	if first := r.First; first != nil && len(first.Indexes) > 0 {
		fmt.Fprintln(w)
		r.writeBoards(w, a.Caption)
		if err := r.writeExplanation(w, a.Sentence, terms); err != nil {
			return err
		}
		fmt.Fprintln(w)
		paragraph(w, "", r.counts())
	} else if r.Plain != nil && r.Plain.Difference != nil {
		r.writePlainDifference(w)
	}
	r.writeDiagnosis(w)
	return nil
}

func (r *Result) verdict() string {
	switch first := r.First; {
	case r.Err != nil:
		return "Cannot compare: " + r.Error
	case r.Match && r.Plain != nil && len(r.Plain.Unplaced) > 0:
		noun := "column"
		if r.Layout == runfile.ModelLayout {
			noun = "variable"
		}
		return r.File + " matches the model, apart from " + message.Count(len(r.Plain.Unplaced), noun) + " that could not be compared."
	case r.Match:
		return r.File + " matches the model."
	case r.Plain != nil:
		return r.plainVerdict()
	case r.Workbook != nil && r.Workbook.Address != "" && (first == nil || len(first.Indexes) == 0):
		return r.File + " differs from the model at " + r.Workbook.Address + "."
	case first == nil:
		return r.File + " differs from the model in its constants, though no cell differs."
	case len(first.Cells) == 0:
		return fmt.Sprintf("%s differs from the model: it has time %s, which is no whole generation.", r.File, expr.Format(first.Time))
	default:
		where := message.Some(first.Cells, 10)
		if first.Variable != r.evidence.Setup.Model.Fields()[0].Name {
			where = first.Variable + " of " + where
		}
		return fmt.Sprintf("%s differs from the model, first at time %s: %s.", r.File, expr.Format(first.Time), where)
	}
}

func (r *Result) scope() string {
	if r.Plain != nil {
		return r.plainScope()
	}
	var names []string
	values := 0
	for _, c := range r.Variables {
		names, values = append(names, c.Name), values+c.Compared
	}
	s, model := r.evidence.Setup, r.Model
	if s.Rule != nil {
		model += " (" + s.Rule.String() + ")"
	}
	edges := map[grid.Edges]string{grid.Dead: "dead", grid.Wrap: "wrapped", grid.Infinite: "infinite"}[r.Edges]
	return fmt.Sprintf("Read as %s, with %s. Compared %s values of %s with %s on a %s board with %s edges.",
		r.Layout, r.Times, message.Number(values), message.List(names, "and"), model, s.Size, edges)
}

func (r *Result) constantLines() []string {
	var lines []string
	for _, c := range r.Constants {
		lines = append(lines, fmt.Sprintf("%s is %s in the file and %s in the model.", c.Name, expr.Format(c.File), expr.Format(c.Model)))
	}
	return lines
}

func (r *Result) counts() string {
	var parts []string
	for _, c := range r.Variables {
		parts = append(parts, fmt.Sprintf("%s of %s values of %s", message.Number(c.Differing), message.Number(c.Compared), c.Name))
	}
	return fmt.Sprintf("Over the whole run, the file differs at %s of %s times, in %s.", message.Number(r.Times.Differing), message.Number(r.Times.Count), message.List(parts, "and"))
}

func (w *Workbook) passages() (all []Passage) {
	if w == nil {
		return nil
	}
	if w.verdict != "" {
		all = append(all, Passage{lead: "\n", Paragraphs: []string{w.verdict}})
	}
	total := w.Typed + w.Rewritten
	if total == 0 || total == 1 && w.Edits[0].Address == w.Address {
		return all
	}
	edits := Passage{lead: "\n", Heading: "Cells whose formula is not lifesheet's:", indent: "  ", unwrapped: true}
	for _, e := range w.Edits {
		edits.Paragraphs = append(edits.Paragraphs, fmt.Sprintf("%s holds %s", e, e.Holds))
	}
	if total > len(w.Edits) {
		edits.Paragraphs = append(edits.Paragraphs, fmt.Sprintf("and %s more", message.Number(total-len(w.Edits))))
	}
	return append(all, edits)
}

// writeBoards shows the first difference, in a window if the board is large.
func (r *Result) writeBoards(w io.Writer, caption string) {
	first, size := r.First, r.evidence.Setup.Size
	window := grid.Size{Rows: min(size.Rows, 16), Cols: min(size.Cols, 12)}
	var sides [2][]string
	for ; ; window.Cols-- {
		at := size.Cell(first.Indexes[0])
		corner := grid.Cell{
			Row: max(0, min(at.Row-window.Rows/2, size.Rows-window.Rows)),
			Col: max(0, min(at.Col-window.Cols/2, size.Cols-window.Cols)),
		}
		for i, board := range [][]float64{first.File, first.Model} {
			sides[i] = textboard.Lines(corner, window, func(c grid.Cell) string {
				if _, wrong := slices.BinarySearch(first.Indexes, size.Index(c)); wrong {
					return ">" + symbol(first.Var, board[size.Index(c)])
				}
				return symbol(first.Var, board[size.Index(c)])
			})
		}
		// Ten columns are worth a long line, since they are the textbook's board.
		if width := len(sides[0][0]) + len(sides[1][0]) + 4; width <= textWidth || window.Cols <= 3 || window.Cols <= 10 && width <= 130 {
			break
		}
	}
	width := max(len(sides[0][0]), len("The file"))
	fmt.Fprintf(w, "%s, with > before each cell that differs:\n", caption)
	fmt.Fprintf(w, "%-*s    %s\n", width, "The file", "The model")
	for i := range sides[0] {
		fmt.Fprintf(w, "%-*s    %s\n", width, sides[0][i], sides[1][i])
	}
}

func symbol(v *system.Var, x float64) string {
	if i := slices.IndexFunc(v.States, func(s system.State) bool { return s.Value == x }); i >= 0 {
		return v.States[i].Symbol
	}
	switch {
	case math.IsNaN(x):
		return " "
	case math.IsInf(x, 0):
		return "?"
	case v.Kind == system.Flow && x == 0:
		return "."
	case v.Kind == system.Flow && x > 0:
		return "+" + automaton.Brief(x)
	}
	return automaton.Brief(x)
}

func (r *Result) writeExplanation(w io.Writer, sentence string, terms message.Terms) error {
	fmt.Fprintln(w)
	paragraph(w, "", sentence)
	if r.First.Explanation == nil {
		return nil
	}
	fmt.Fprintln(w)
	return r.First.Explanation.WriteText(w, terms)
}
