package plainbook

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/analysis/loops"
	"github.com/lifesheet/lifesheet/internal/analysis/marks"
	"github.com/lifesheet/lifesheet/internal/diagram"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// The Loops sheet has its charts in column A. Beside them are the phases, and
// below those a table with a column for each loop.
const (
	loopWidth = 22

	timeCol   = 3
	leaderCol = 4
	// The loops come after an empty column. LibreOffice's threads calculate neighboring
	// columns together, and take stale values if one reads another by way of a second sheet.
	gapCol = 5

	phasesRow = 4
	namesRow  = 11
	pathsRow  = 12
	signsRow  = 13
	sharesRow = 14
)

// loopsSheet tells of the first group of loops in words, and has the shares of all.
type loopsSheet struct {
	*picked
	*loops.Result
	sheet, scores *xlsx.Sheet
	group         *loops.Group
	shown         []*loops.Loop
	// termCols has each term's column on Scores. It is nil if the sheet is not live.
	termCols map[int]int
}

// writeLoops also gives the marks for the diagram.
func (p *picked) writeLoops(sheet *xlsx.Sheet, hidden func(name string) *xlsx.Sheet) (diagram.Feedback, error) {
	const title = "Feedback loops"
	r, err := loops.Find(p.ctx, p.whole, nil)
	if refusal, ok := errors.AsType[limit.Error](err); ok {
		parts.Title(sheet, title, message.Capitalize(string(refusal))+".")
		return diagram.Feedback{}, nil
	}
	if err != nil {
		return diagram.Feedback{}, err
	}
	if len(r.Loops) == 0 || len(r.Times) == 0 {
		parts.Title(sheet, title, strings.Join(r.Story(), " "))
		return marks.Of(r), nil
	}
	s := &loopsSheet{picked: p, Result: r, sheet: sheet, scores: hidden(plainlayout.Scores), group: r.Groups[0]}
	for _, g := range r.Groups {
		s.shown = append(s.shown, g.Loops...)
	}
	about := "Pick a time on the Viewer, and change the model on Setup. Give the loops names of your own in the yellow cells."
	s.placeTerms()
	if s.termCols == nil {
		s.shown = s.strongest()
		about = "Not live: these are the shares as exported, since formulas for them would be too many."
		if len(s.shown) < len(r.Loops) {
			about += fmt.Sprintf(" It shows %s of the %s.", message.Number(len(s.shown)), message.Count(len(r.Loops), "loop"))
		}
	} else if err := s.writeTerms(); err != nil {
		return diagram.Feedback{}, err
	}
	parts.Title(sheet, title, strings.Join(append([]string{about}, r.Cautions()...), " "))
	sheet.Highlight(at(2, 1).Span(1, 1), xlsx.Highlight{When: `LEFT(A2,3)="Not"`, Color: palette.Red})
	pathsHeight := s.writeTable()
	s.writePhases(s.writeLeaders())
	s.writeCharts(pathsHeight)
	sheet.Width(1, 74)
	sheet.Width(2, 2)
	sheet.Width(timeCol, 9)
	sheet.Width(leaderCol, 11)
	sheet.Width(gapCol, 1)
	sheet.Freeze(phasesRow-1, 0, at(namesRow, gapCol+1))
	sheet.Print(xlsx.Page{Landscape: true, Scale: 75, Area: at(1, 1).Span(pageRows-3, gapCol+3)})
	return marks.Of(r), nil
}

// strongest gives about as many loops as the Model sheet has columns, and all that lead.
func (s *loopsSheet) strongest() (kept []*loops.Loop) {
	leads := map[*loops.Loop]bool{}
	for _, phase := range s.group.Phases {
		leads[phase.Leader] = true
	}
	for i, l := range s.shown {
		if i < min(len(s.Columns), 50) || leads[l] {
			kept = append(kept, l)
		}
	}
	return kept
}

// column gives the cells of the table's column for each step.
func (s *loopsSheet) column(col int) xlsx.Range { return at(sharesRow, col).Span(len(s.Times), 1) }

func (s *loopsSheet) colOf(l *loops.Loop) int { return gapCol + 1 + slices.Index(s.shown, l) }

// live gives a formula, unless the sheet holds only values.
func (s *loopsSheet) live(formula string) string {
	if s.termCols == nil {
		return ""
	}
	return formula
}

// writeTable gives the height of the row of paths.
func (s *loopsSheet) writeTable() float64 {
	head := xlsx.Style{Size: 10, Color: palette.Ink, Fill: palette.Band, Align: "center", Wrap: true}
	entry, name := theme.Entry, theme.Input
	entry.Size, entry.Shrink = 10, true
	name.Bold, name.Shrink = true, true
	side := xlsx.Style{Size: 9, Color: palette.Muted, Align: "right", Indent: 1, Top: true}
	s.sheet.Text(at(namesRow, leaderCol), side, "Name")
	s.sheet.Text(at(pathsRow, leaderCol), side, "Path")
	s.sheet.Text(at(signsRow, timeCol), head, "time")
	s.sheet.Text(at(signsRow, leaderCol), head, "leader")
	entry.Format, _ = s.format(s.Columns[:1])
	// The times go on to the end of the last step, which starts none and so has no shares.
	s.sheet.Put(xlsx.Region{Range: at(sharesRow, timeCol).Span(len(s.Times)+1, 1), Style: entry,
		Formula: s.live(s.Address(plain.Time, 0)), Numbers: append(slices.Clip(s.Times), s.model.Clock.Time(s.last))})
	entry.Format = `+0.0%;-0.0%;"·"`
	lines := 2
	for _, l := range s.shown {
		col := s.colOf(l)
		shares := s.column(col)
		path, needed := fitLines(strings.ReplaceAll(l.Path(), "_", " "), smallCharacters(loopWidth), 12)
		lines = max(lines, needed)
		s.sheet.Text(at(namesRow, col), name, l.Name)
		s.sheet.Text(at(pathsRow, col), xlsx.Style{Size: 8, Color: palette.Ink, Align: "center", Wrap: true, Top: true}, path)
		sign := fmt.Sprintf(`CHOOSE(1+IF(MAX(%s)>0,1,0)+IF(MIN(%[1]s)<0,2,0),%q,%q,%q,%q)`, shares,
			loops.NeverActs.Polarity(), loops.Positive.Polarity(), loops.Negative.Polarity(), loops.Changes.Polarity())
		s.sheet.Formula(at(signsRow, col), head, s.live(sign), xlsx.Text(l.Polarity.Polarity()))
		s.sheet.Put(xlsx.Region{Range: shares, Style: entry, Formula: s.live(s.shareFormula(l)), Numbers: l.Shares})
	}
	height := float64(lines)*11 + 4
	s.sheet.Height(pathsRow, height)
	s.define(s.sheet, plainlayout.LoopNames, at(namesRow, gapCol+1).Span(1, len(s.shown)))
	s.define(s.sheet, plainlayout.LoopShares, at(sharesRow, gapCol+1).Span(len(s.Times), len(s.shown)))
	return height
}

// writePhases says which loop leads at the picked time, and lists the first phases.
func (s *loopsSheet) writePhases(phaseOf []float64) {
	times := at(sharesRow, timeCol).Span(len(s.Times)+1, 1).Abs()
	numbers := on(plainlayout.Scores, parts.Indexable(s.column(phaseCol)).Abs())
	places := max(0, placesFor(s.model.Clock.DT, 4))
	// tell takes the formula for a phase's number, from 1, and its value.
	tell := func(number string, n int) parts.Text {
		phase := s.group.Phases[min(n, len(s.group.Phases))-1]
		time := func(row string, value float64) parts.Text {
			return parts.Live(fmt.Sprintf("ROUND(INDEX(%s,%s),%d)", times, row, places), expr.Format(roundTo(value, places)))
		}
		first := fmt.Sprintf("MATCH(%s,%s,0)", number, numbers)
		index := func(sheet string, col int) string {
			return fmt.Sprintf("INDEX(%s,%s)", on(sheet, parts.Indexable(s.column(col)).Abs()), first)
		}
		leader, name := index(plainlayout.Scores, signedCol), parts.LiveText(index(plainlayout.Loops, leaderCol), "")
		if phase.Leader != nil {
			name.Value = phase.Leader.Name
		}
		leads := func(sign loops.Sign) parts.Text {
			return name.Then(parts.Words(" leads, and is " + sign.Polarity() + "."))
		}
		return parts.Words("time ").Then(time(first, phase.From), parts.Words(" to "),
			time(fmt.Sprintf("%s+COUNTIF(%s,%s)", first, numbers, number), phase.To), parts.Words(", "), parts.First(
				parts.Case{When: "ISTEXT(" + leader + ")", Holds: phase.Unscored, Say: parts.Words(loops.NoScores)},
				parts.Case{When: leader + "=0", Holds: phase.Leader == nil, Say: parts.Words("no loop acts.")},
				parts.Case{When: leader + ">0", Holds: phase.Sign == loops.Positive, Say: leads(loops.Positive)},
				parts.Case{Say: leads(loops.Negative)}))
	}
	now, _ := s.Value(plain.Time)
	picked, n := at(1, phaseCol), int(phaseOf[min(s.step/s.Stride, len(phaseOf)-1)])
	s.scores.Formula(picked, theme.Body, fmt.Sprintf("IFERROR(INDEX(%s,MATCH(%s+%s/2,%s,1)),1)",
		numbers, now, s.Name(plain.DT), on(plainlayout.Loops, s.column(timeCol).Abs())), xlsx.Int(n))
	heading, from := "Which loop leads when", ". From "
	if len(s.Groups) > 1 {
		around := message.ClipMiddle(s.group.Name(), 50)
		heading += ", of those around " + around
		from = ". Around " + around + ", from "
	}
	sentence := parts.Words("The picked time is ").
		Then(s.Text(plain.Time), parts.Words(from), tell(on(plainlayout.Scores, picked.Abs()), n))
	s.sheet.Formula(at(phasesRow-1, 1), theme.Heading, sentence.Operand(), xlsx.Text(sentence.Value))
	s.sheet.Text(at(phasesRow, timeCol), theme.Heading, heading)
	for n := 1; phasesRow+n < namesRow; n++ {
		text := parts.Words("From ").Then(tell(fmt.Sprint(n), n))
		if phasesRow+n == namesRow-1 {
			text = parts.Words("The table shows the later phases.")
		}
		tooFew := parts.Case{When: fmt.Sprintf("MAX(%s)<%d", numbers, n), Holds: len(s.group.Phases) < n}
		text = parts.First(tooFew, parts.Case{Say: text})
		s.sheet.Formula(at(phasesRow+n, timeCol), theme.Body, text.Operand(), xlsx.Text(text.Value))
	}
}

// writeCharts draws the shares under the stocks. Loops past the first few are
// gray. So is an idle one through a total of stocks, which edits seldom wake.
func (s *loopsSheet) writeCharts(pathsHeight float64) {
	var stocks []*system.Var
	for _, l := range s.group.Loops {
		for i, name := range l.Variables {
			if v := s.model.Named(name); (i == 0 || v.Kind == system.Stock) && !slices.Contains(stocks, v) {
				stocks = append(stocks, v)
			}
		}
	}
	stocks = stocks[:min(len(stocks), len(palette.Variables))]
	slices.SortFunc(stocks, func(a, b *system.Var) int { return a.Slot - b.Slot }) // for the Viewer's colors
	above := s.timeChart(chart.Split("", stocks, s.extents)[0])
	above.Title, above.XTitle = "", ""
	above.Legend = true

	const mostLines = 16
	c := s.frame("", "share")
	c.X = numbers(plainlayout.Loops, s.column(timeCol), thinned(s.Times))
	c.Min, c.Max, c.Step = new(-1.0), new(1.0), 0.5
	for i, l := range s.shown[:min(len(s.shown), len(s.group.Loops), mostLines)] {
		line := xlsx.Series{Color: palette.Line, Width: 0.75, Unlisted: true}
		if i < len(palette.Loops) && (l.Polarity != loops.NeverActs || !slices.ContainsFunc(l.Variables, s.isTotal)) {
			line = xlsx.Series{Color: palette.Loops[i], Width: 2}
		}
		line.Name = label(plainlayout.Loops, at(namesRow, s.colOf(l)), l.Name)
		line.Y = numbers(plainlayout.Loops, s.column(s.colOf(l)), thinned(l.Shares))
		c.Series = append(c.Series, line)
	}
	s.addMark(&c, "-1,1", chart.Extent{Low: -1, High: 1})
	s.sheet.Chart(at(phasesRow, 1).Span(pathsRow-phasesRow, 1), above)
	const height = 175 // in points
	below := at(pathsRow, 1).Span(1+int((height-pathsHeight)/xlsx.DefaultHeight+0.5), 1)
	s.sheet.Chart(below, c)
	s.sheet.Text(below.Last().Add(1, 0), theme.Note,
		"A share is a loop's part in the change. Above 0 it reinforces, and below 0 it balances.")
	if slices.ContainsFunc(s.shown, func(l *loops.Loop) bool { return l.Polarity == loops.NeverActs }) {
		s.sheet.Text(below.Last().Add(2, 0), theme.Note, "A loop named U never acted in the exported run, but an edit may wake it.")
	}
}

// isTotal reports whether a variable only adds up stocks.
func (s *loopsSheet) isTotal(name string) bool {
	isOther := func(n *expr.Node) bool {
		return n.Op != expr.Add && (n.Op != expr.Name || s.model.Vars[n.Slot].Kind != system.Stock)
	}
	v := s.model.Named(name)
	return v.Kind == system.Auxiliary && v.Eq.Op == expr.Add && !v.Eq.Has(isOther)
}

// thinned gives no values for a long run, of which a chart keeps no copy.
func thinned(values []float64) []float64 {
	if len(values) > chartPoints {
		return nil
	}
	return values
}
