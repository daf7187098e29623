package compare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/compare/diagnose"
	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/layout/savedbook"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Workbook is what was found in the formulas of a lifesheet workbook.
type Workbook struct {
	// Address is that of the first wrong cell, or else of the first typed one.
	Address string `json:"address,omitempty"`
	// Stale says that the cell's formula is right and its saved value is not.
	Stale bool `json:"stale"`
	// Typed counts the cells that have lost their formula, and Rewritten those
	// that have another. Edits lists the first few.
	Typed     int    `json:"typed"`
	Rewritten int    `json:"rewritten"`
	Edits     []Edit `json:"edits"`

	verdict string
}

// Edit is a cell whose formula is not lifesheet's.
type Edit struct {
	Address  string `json:"address"`
	Variable string `json:"variable"`
	// Cell is "" for a cell of the ring around a board, and for a measure.
	Cell string  `json:"cell"`
	Time float64 `json:"time"`
	// Holds is a number, a formula, "nothing" or "no number".
	Holds   string `json:"holds"`
	Formula string `json:"formula"` // lifesheet's

	measure, plain bool
}

const editsListed = 20

// workbook checks the Model sheet against the workbook's own inputs, and then
// any table that has been pasted in.
func (j job) workbook(ctx context.Context, book *runfile.Workbook) Results {
	book.Setup.Rule = request.RuleOf(book.Setup.Model)
	r, err := j.modelSheet(ctx, book)
	if err != nil {
		r = failed(book.Run.Name, err)
	}
	results := Results{r}
	for _, run := range book.Pasted {
		if r, err = j.pasted(ctx, book.Setup, run); err != nil {
			r = failed(run.Name, err)
		}
		r.pasted = true
		results = append(results, r)
	}
	return results
}

func (j job) pasted(ctx context.Context, s *sim.Setup, run *runfile.Run) (*Result, error) {
	j.Options, j.run = Options{Progress: j.Progress}, run
	if err := j.trim(); err != nil {
		return nil, err
	}
	setup := *s
	setup.Generations = int(run.Frames[len(run.Frames)-1].Time)
	if err := cmp.Or(checkSize(run, s.Size), checkWork(run.Name, s.Size, setup.Generations)); err != nil {
		return nil, err
	}
	return j.judge(ctx, &diagnose.Evidence{Setup: &setup, Run: run}, func(other *runfile.Run) *diagnose.Evidence {
		if other.Size != s.Size {
			return nil
		}
		return &diagnose.Evidence{Setup: &setup, Run: other}
	})
}

func (j job) modelSheet(ctx context.Context, book *runfile.Workbook) (*Result, error) {
	s := book.Setup
	otherStart, err := j.checkInputs(ctx, book)
	if err != nil {
		return nil, err
	}
	if otherStart != nil {
		s = otherStart
	}
	r, err := differences(ctx, &diagnose.Evidence{Setup: s, Run: book.Run}, j.Progress)
	if err != nil {
		return nil, err
	}
	edits, outputs := book.Edits, book.Outputs
	w := &Workbook{Typed: edits.Typed + outputs.Typed, Rewritten: edits.Rewritten + outputs.Rewritten, Edits: []Edit{}}
	r.Workbook = w
	all := slices.Concat(edits.List, outputs.List)
	for _, e := range all[:min(len(all), editsListed)] {
		w.Edits = append(w.Edits, describe(s, e))
	}
	if otherStart == nil {
		r.findFirstEdit(book)
	}
	if r.First == nil && len(outputs.List) > 0 {
		if err := r.checkOutputs(ctx, s, outputs.List); err != nil {
			return nil, err
		}
	}
	r.Match = r.First == nil && len(r.Constants) == 0 && w.Address == ""
	if len(edits.List) > 1 && r.Times.Differing > 0 && !w.Stale { // a single edited cell is a slip, and has no cause to look for
		err = r.findCauses(ctx, nil)
	}
	r.addNotes(j.Options)
	return r, err
}

// findFirstEdit names the cell at which the sheet first goes wrong, and says why.
func (r *Result) findFirstEdit(book *runfile.Workbook) {
	s, w := book.Setup, r.Workbook
	l := layout.New(s.Model, s.Size)
	var wrong savedbook.Edit
	should := ""
	if first := r.First; first != nil {
		i, slot, time := first.Indexes[0], first.Var.Slot, int(first.Time)
		wrong = savedbook.Edit{Sheet: layout.Model, At: l.Cell(slot, time, s.Size.Cell(i)),
			Slot: slot, Time: time, Cell: s.Size.Cell(i), Value: first.File[i]}
		should = "The model has " + expr.Format(first.Model[i]) + "."
	}
	order := func(e savedbook.Edit) int {
		return e.Time*len(l.Blocks) + slices.IndexFunc(l.Blocks, func(b layout.Block) bool { return b.Slot == e.Slot })
	}
	takeAsFirst := func(e savedbook.Edit) {
		cell, _ := s.Size.Step(e.Cell, grid.Offset{}, true)
		wrong, r.First = e, &First{Time: float64(e.Time), Cells: []string{cell.String()}, Variable: s.Model.Vars[e.Slot].Name}
	}
	typed := slices.IndexFunc(book.Edits.List, func(e savedbook.Edit) bool { return e.Formula == "" })
	switch {
	case len(book.Rings) > 0 && (r.First == nil || order(book.Rings[0]) < order(wrong)):
		takeAsFirst(book.Rings[0])
		should = "A ring cell shows the opposite edge when WRAP is 1, and otherwise 0."
	case r.First == nil && typed >= 0:
		takeAsFirst(book.Edits.List[typed])
		should = "That happens to be right, but it will not follow the inputs."
	case r.First == nil:
		return
	}
	i := slices.IndexFunc(book.Edits.List, func(e savedbook.Edit) bool { return e.At == wrong.At })
	if i >= 0 {
		wrong = book.Edits.List[i]
	}
	w.blame(describe(s, wrong), wrong, i >= 0, book.Edits, should)
	if w.Stale && s.Model.Vars[wrong.Slot].Kind == system.Draw {
		w.verdict += " If that does not help, the Chance sheet has been edited."
	}
}

// blame says what is wrong with a cell, which may be among the listed edits.
func (w *Workbook) blame(e Edit, wrong savedbook.Edit, listed bool, edits savedbook.Edits, should string) {
	w.Address = e.Address
	switch {
	case listed && wrong.Formula != "":
		w.verdict = fmt.Sprintf("%s has been changed to %s, which gives %s. %s Its formula was %s", e, e.Holds, held(wrong.Value), should, e.Formula)
	case listed:
		w.verdict = fmt.Sprintf("%s was typed over, and holds %s. %s Its formula was %s", e, e.Holds, should, e.Formula)
	case edits.Typed+edits.Rewritten > len(edits.List):
		w.verdict = fmt.Sprintf("%s shows %s. %s", e, e.Holds, should)
	default:
		w.Stale = true
		w.verdict = fmt.Sprintf("%s has the right formula but shows %s. %s The saved values are stale, as when an input is changed "+
			"with calculation set to manual: recalculate the workbook and save it again.", e, e.Holds, should)
	}
}

// checkOutputs reports the first edit outside the Model sheet that matters. A
// measure may be written in another way, if it still reads the same boards and
// gives the same value.
func (r *Result) checkOutputs(ctx context.Context, s *sim.Setup, edits []savedbook.Edit) error {
	var measures [][]float64
	if err := s.Each(ctx, func(run *sim.Run) error {
		values, err := run.Measures()
		measures = append(measures, values)
		return err
	}); err != nil {
		return err
	}
	for _, e := range edits {
		if i := slices.Index(s.Model.Of(system.Measure), s.Model.Vars[e.Slot]); i >= 0 && e.Formula != "" {
			right := measures[e.Time][i]
			if slices.Equal(rangesIn(e.Formula), rangesIn(e.Want)) && math.Abs(e.Value-right) <= 1e-9*max(1, math.Abs(right)) {
				continue
			}
		}
		r.reportOutputEdit(s, e)
		break
	}
	return nil
}

var cellRange = regexp.MustCompile(`[A-Z]+\d+:[A-Z]+\d+`)

func rangesIn(formula string) []string {
	ranges := cellRange.FindAllString(strings.ReplaceAll(formula, "$", ""), -1)
	slices.Sort(ranges)
	return slices.Compact(ranges)
}

// reportOutputEdit names an edit outside the Model sheet, which no other board reads.
func (r *Result) reportOutputEdit(s *sim.Setup, wrong savedbook.Edit) {
	e, w := describe(s, wrong), r.Workbook
	if e.Cell != "" {
		r.First = &First{Time: e.Time, Cells: []string{e.Cell}, Variable: e.Variable}
	}
	how := "was typed over, and holds"
	if wrong.Formula != "" {
		how = "has been changed to"
	}
	w.Address, w.verdict = e.Address, fmt.Sprintf("%s %s %s, so it no longer follows the Model sheet. Its formula was %s", e, how, e.Holds, e.Formula)
}

func describe(s *sim.Setup, e savedbook.Edit) Edit {
	out := newEdit(s.Model.Vars[e.Slot], e)
	if s.Size.Contains(e.Cell) {
		out.Cell = e.Cell.String()
	}
	return out
}

func newEdit(v *system.Var, e savedbook.Edit) Edit {
	out := Edit{
		Address: e.Sheet + "!" + e.At.String(), Variable: v.Name, Time: float64(e.Time),
		Holds: held(e.Value), measure: v.Kind == system.Measure,
	}
	if e.Want != "" {
		out.Formula = "=" + e.Want
	}
	if e.Formula != "" {
		out.Holds = "=" + e.Formula
	}
	return out
}

func (e Edit) String() string {
	if e.plain {
		return fmt.Sprintf("%s (%s, time %s)", e.Address, e.Variable, expr.Format(e.Time))
	}
	if e.measure {
		return fmt.Sprintf("%s (%s, generation %.0f)", e.Address, e.Variable, e.Time)
	}
	if e.Cell == "" {
		return fmt.Sprintf("%s (the ring around %s, generation %.0f)", e.Address, e.Variable, e.Time)
	}
	return fmt.Sprintf("%s (%s of cell %s, generation %.0f)", e.Address, e.Variable, e.Cell, e.Time)
}

func held(x float64) string {
	switch {
	case math.IsNaN(x):
		return "nothing"
	case math.IsInf(x, 0):
		return "no number"
	}
	return expr.Format(x)
}
