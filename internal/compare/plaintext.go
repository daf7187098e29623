package compare

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// listed is how many names a note spells out.
const listed = 6

// addPlainNotes adds what helps to weigh the verdict. m has the clock that the user asked for.
func (r *Result) addPlainNotes(m *plain.Model, o Options) {
	p, found := r.Plain, r.Plain.judgment
	note := func(when bool, format string, args ...any) {
		if when {
			r.Notes = append(r.Notes, message.New(format, args...))
		}
	}
	var fewerDigits, gaps []string
	moves := false
	for _, c := range found.Columns {
		if c.FewerDigits {
			fewerDigits = append(fewerDigits, c.Var.Name)
		}
		// Stella leaves a flow out of the first or the last row.
		if c.Moves() && c.Compared < r.Times.Count-1 && found.Stray < 0 {
			gaps = append(gaps, c.Var.Name)
		}
		moves = moves || c.Moves()
	}
	stop := m.Clock.Time(m.Clock.Steps())
	note(len(p.Unplaced) > 0, "Not in the model, and so not compared: %s.", message.Some(p.Unplaced, listed))
	note(len(p.Absent) > 0, "Not in the file: %s.", message.Some(p.Absent, listed))
	note(len(gaps) > 0, "Blank at some times, where they are not compared: %s.", message.Some(gaps, listed))
	note(len(fewerDigits) > 0, "Shown with fewer digits than the rest: %s.", message.Some(fewerDigits, listed))
	note(found.Run.MeanFlows, "Each flow is read as its mean over the step before, as Stella reports it with Runge-Kutta.")
	note(len(p.Coarse) > 0, "The file has too few digits to judge %s.", message.Some(p.Coarse, listed))
	note(r.Match && found.Drift != nil && found.Single, "The last digits differ in places, by no more than single precision explains.")
	note(found.Model.Clock.Steps() > m.Clock.Steps(), "The model stops at time %s, and was run on to the file's last time.", expr.Format(stop))
	note(r.Match && r.Times.Last < stop-max(m.Clock.DT, m.Clock.Every)*0.99, "The file ends before the model's stop time, %s.", expr.Format(stop))
	note(r.Match && !moves && len(m.Of(system.Stock)) > 0, "None of the file's variables ever changes, so the match says little about the model.")
	unexplained := r.searched && len(r.Findings)+len(r.Alternatives) == 0
	note(r.looksMeasured(), "If these are measurements, and not a simulator's output, no model will match them exactly. "+
		"To see how close it comes and to fit its constants, use %s with %s.", message.Fit, message.Data.Is(filepath.Base(r.File)))
	note(unexplained && len(r.Skipped) > 0, "The run is too large to try every mistake.")
	note(unexplained && m.Seed != system.None && !o.SeedChosen,
		"The model uses chance, so a run matches only with lifesheet's own draws and the same %s.", message.Seed)
}

// looksMeasured reports whether a table differs nearly everywhere for no known reason, and either
// lacks some of the model's variables or has times between its steps.
func (r *Result) looksMeasured() bool {
	found := r.Plain.judgment
	isUnexplained := r.First != nil && len(r.Findings)+len(r.Alternatives) == 0 && !found.Run.Exact
	return isUnexplained && (found.Stray >= 0 || len(r.Plain.Absent) > 0 && 2*r.Times.Differing >= r.Times.Count)
}

func (r *Result) plainVerdict() string {
	switch first := r.First; {
	case r.Workbook != nil && r.Workbook.Address != "":
		return r.File + " differs from the model at " + r.Workbook.Address + "."
	case first == nil:
		return r.File + " differs from the model in its constants, though no other value differs."
	case first.Variable == "":
		return fmt.Sprintf("%s differs from the model: it has time %s, and the model has no step there.", r.File, expr.Format(first.Time))
	default:
		return fmt.Sprintf("%s differs from the model, first at time %s: %s.", r.File, expr.Format(first.Time), first.Variable)
	}
}

func (r *Result) plainScope() string {
	values := 0
	for _, c := range r.Variables {
		values += c.Compared
	}
	return fmt.Sprintf("Read as %s, with %s. Compared %s of %s with %s (%s).", r.Layout, r.Times,
		message.Count(values, "value"), message.Count(len(r.Variables), "variable"), r.Model, r.Plain.judgment.Model.Clock)
}

// beside writes the model's value with enough digits to tell it from the file's.
func beside(model, file float64) string {
	digits := 6
	if off := math.Abs((model - file) / model); off > 0 && off < 1 {
		digits = min(max(digits, 2-int(math.Floor(math.Log10(off)))), 17)
	}
	model, _ = strconv.ParseFloat(strconv.FormatFloat(model, 'g', digits, 64), 64)
	return expr.Format(model)
}

// plainSentence sets the two values of the first difference side by side.
func (r *Result) plainSentence() string {
	d := r.Plain.Difference
	file := math.Inf(1)
	if d.File != nil {
		file = *d.File
	}
	return fmt.Sprintf("At time %s the file has %s for %s, and the model has %s.", expr.Format(r.First.Time), held(file), r.First.Variable, beside(d.Model, file))
}

func (r *Result) plainCounts() string {
	var names []string
	for _, c := range r.Variables {
		if c.Differing > 0 {
			names = append(names, c.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("Over the whole run, the file differs at %s of %s, in %s.", message.Number(r.Times.Differing), message.Count(r.Times.Count, "time"), message.Some(names, listed))
}

// writePlainDifference shows the rows around the first difference, and how the model gets its value.
func (r *Result) writePlainDifference(w io.Writer) {
	d := r.Plain.Difference
	at, _ := slices.BinarySearchFunc(d.FileCurve, r.First.Time, func(p draft.Point, time float64) int {
		return int(math.Round((p.X - time) / r.Plain.DT))
	})
	if rows := d.FileCurve[max(0, at-2):min(len(d.FileCurve), at+3)]; len(rows) > 1 && d.File != nil && r.First.Var.Kind != system.Constant {
		fmt.Fprintf(w, "\n%s, with > before the first row that differs:\n", r.First.Variable)
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
		fmt.Fprintln(table, "\tTime\tThe file\tThe model\t")
		for _, p := range rows {
			if i := slices.IndexFunc(d.ModelCurve, func(q draft.Point) bool { return q.X == p.X }); i >= 0 {
				mark := map[bool]string{true: ">"}[at < len(d.FileCurve) && p == d.FileCurve[at]]
				model := d.ModelCurve[i].Y
				if mark == "" && math.Abs(p.Y-model) < 1e-12*math.Abs(model) {
					model = p.Y // the last digits of a double would look like a difference
				}
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\t\n", mark, expr.Format(p.X), beside(p.Y, model), beside(model, p.Y))
			}
		}
		_ = table.Flush() // w keeps its error
	}
	fmt.Fprintln(w)
	if d.Explanation == nil || r.First.Var.Kind == system.Constant {
		paragraph(w, "", r.plainSentence())
	} else {
		paragraph(w, "", r.plainSentence()+" This is how the model gets there.")
		fmt.Fprintln(w, "\n"+strings.TrimSpace(d.Explanation.Text))
	}
	if counts := r.plainCounts(); counts != "" {
		fmt.Fprintln(w)
		paragraph(w, "", counts)
	}
}
