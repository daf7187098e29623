package plainbook

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/lifesheet/lifesheet/internal/analysis/loops"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
)

// The hidden Scores sheet has a step in the same row as Loops does. It has a loop's
// claim to lead in the same column too, and after another empty column the terms.
const (
	signedCol = 1 // the leader's column, below 0 if it balances; 0 for none
	phaseCol  = 2 // counts the phases from 1
	// failed stands for a term that has no value. It is a text, so that arithmetic on it fails in turn.
	failed = "?"
)

// placeTerms gives a column to each term that a share needs, unless that would
// make the workbook about half again as slow to open, or miss a loop that an edit could wake.
func (s *loopsSheet) placeTerms() {
	reads := func(term int) (read []int) {
		for n := range s.Terms[term].Eq.All() {
			if n.Op == expr.Call && n.Name == loops.Value {
				read = append(read, n.Slot)
			}
		}
		return read
	}
	var roots []int
	for _, l := range s.Loops {
		roots = append(roots, reads(l.Term)...)
	}
	terms := slices.Sorted(maps.Keys(system.Reach(roots, reads)))
	const anyway = 43_000 // formulas, which take half as long as a spreadsheet does to open a small workbook
	cols := gapCol + 2*len(s.Loops) + 1 + len(terms)
	cells := len(s.Columns)*s.last + s.Own*len(s.sampled)
	if !s.Exhaustive || s.Stride > 1 || cols > xlsx.MaxCols || cols*s.last > min(anyway+cells/3, limit.LoopFormulas) {
		return
	}
	s.termCols = map[int]int{}
	for i, term := range terms {
		s.termCols[term] = gapCol + len(s.Loops) + 2 + i
	}
	tooLong := func(term int) bool { return limit.CheckFormula(s.termFormula(term, s.last)) != nil }
	if slices.ContainsFunc(terms, tooLong) {
		s.termCols = nil
	}
}

// formula prints the tree of a term. prefix stands before the cells of Scores.
func (s *loopsSheet) formula(eq *expr.Node, step int, prefix string) string {
	return expr.Formula(eq, func(n *expr.Node) string {
		switch {
		case n.Op == expr.Name, n.Name == plain.Earlier:
			return s.Operand(n, step)
		case n.Name == loops.Next:
			return s.Operand(n.Args[0], step+1)
		case n.Name == loops.Value:
			return prefix + at(sharesRow+step, s.termCols[n.Slot]).String()
		}
		return s.LookUp(n.Args[0].Slot, "("+s.formula(n.Args[1], step, prefix)+")")
	})
}

func (s *loopsSheet) termFormula(term, step int) string {
	return fmt.Sprintf("IFERROR(%s,%q)", s.formula(s.Terms[term].Eq, step, ""), failed)
}

func (s *loopsSheet) shareFormula(l *loops.Loop) string {
	return "IFERROR(" + s.formula(s.Terms[l.Term].Eq, 0, plainlayout.Scores+"!") + ",0)"
}

func numberOrFailed(x float64) xlsx.Value {
	if math.IsNaN(x) {
		return xlsx.Text(failed)
	}
	return xlsx.Number(x)
}

// fill writes a column of Scores. The first rows have formulas of their own, as on Model.
func (s *loopsSheet) fill(col int, title string, formula func(step int) string, values []float64) {
	s.scores.Text(at(signsRow, col), theme.Header, clip(title, 200))
	for step := range min(len(values), plainlayout.FirstFilled+1) {
		rows := 1
		if step == plainlayout.FirstFilled {
			rows = len(values) - step
		}
		s.scores.Put(xlsx.Region{Range: at(sharesRow+step, col).Span(rows, 1), Formula: s.live(formula(step)),
			Value: func(row, _ int) xlsx.Value { return numberOrFailed(values[step+row]) }})
	}
}

func (s *loopsSheet) writeTerms() error {
	values := map[int][]float64{}
	err := s.Each(s.ctx, func(_ int, all []float64) {
		for term := range s.termCols {
			values[term] = append(values[term], all[term])
		}
	})
	for _, term := range slices.Sorted(maps.Keys(values)) {
		s.fill(s.termCols[term], s.Terms[term].Title, func(step int) string { return s.termFormula(term, step) }, values[term])
	}
	return err
}

// writeClaims writes what the leader is chosen by.
func (s *loopsSheet) writeClaims() {
	claims := make([][]float64, len(s.group.Loops))
	for i := range s.Times {
		for k, claim := range loops.Claims(s.group.Loops, i) {
			claims[k] = append(claims[k], claim)
		}
	}
	for k, l := range s.group.Loops {
		s.fill(s.colOf(l), "claim of "+l.Name, func(step int) string {
			share := on(plainlayout.Loops, at(sharesRow+step, s.colOf(l)).String())
			all := on(plainlayout.Loops, at(sharesRow+step, gapCol+1).Span(1, len(claims)).String())
			return fmt.Sprintf("IF(OR(%s=0,ABS(%[1]s)<%s-%s),0,IF(%[1]s<0,%[4]d,%d))",
				share, largestSize(all), expr.Format(loops.Tie), l.Precedence(loops.Negative), l.Precedence(loops.Positive))
		}, claims[k])
	}
}

// winner gives the formula for the column of a row's highest claim, below 0 if that loop balances, or 0.
func (s *loopsSheet) winner(row int) string {
	claims, shares := at(row, gapCol).Span(1, len(s.shown)+1), at(row, gapCol+1).Span(1, len(s.shown)+1)
	place := fmt.Sprintf("MATCH(MAX(%s),%[1]s,0)-1", claims)
	return fmt.Sprintf("IF(MAX(%s)=0,0,(%s+%d)*SIGN(INDEX(%s!%s,1,%[2]s)))", claims, place, gapCol, plainlayout.Loops, shares)
}

// writeLeaders writes the leader of each step, and gives the number of each one's phase.
func (s *loopsSheet) writeLeaders() (phases []float64) {
	var signed []float64
	var names []string
	for n, phase := range s.group.Phases {
		code, name := 0.0, "none"
		switch {
		case phase.Unscored:
			code, name = math.NaN(), failed
		case phase.Sign == loops.Positive:
			code, name = float64(s.colOf(phase.Leader)), phase.Leader.Name
		case phase.Sign == loops.Negative:
			code, name = -float64(s.colOf(phase.Leader)), phase.Leader.Name
		}
		for len(phases) < len(s.Times) && s.Times[len(phases)] < phase.To {
			signed = append(signed, code)
			names = append(names, name)
			phases = append(phases, float64(n+1))
		}
	}
	if s.termCols != nil {
		s.writeClaims()
	}
	s.fill(signedCol, "leader", func(step int) string {
		row := sharesRow + step
		// The leader before lasts through a pause of one step.
		pause := fmt.Sprintf("IFERROR(IF(ABS(%s)=ABS(%s),%[1]s,0),0)", at(row-1, signedCol), s.winner(row+1))
		return fmt.Sprintf("IF(ISTEXT(%s),%q,IF(%s=0,%s,%[3]s))", at(row, s.termCols[s.group.Term]), failed, s.winner(row), pause)
	}, signed)
	s.fill(phaseCol, "phase", func(step int) string {
		if step == 0 {
			return ""
		}
		leader := at(sharesRow+step, signedCol)
		return fmt.Sprintf("%s+IF(%s=%s,0,1)", at(sharesRow+step-1, phaseCol), leader, leader.Add(-1, 0))
	}, phases)
	name := fmt.Sprintf(`IF(ISTEXT(%s),%[1]s,IF(%[1]s=0,"none",INDEX(%s,1,ABS(%[1]s))&""))`,
		on(plainlayout.Scores, at(sharesRow, signedCol).String()), at(namesRow, 1).Span(1, gapCol+len(s.shown)).Abs())
	style := theme.Entry
	style.Size, style.Bold, style.Shrink = 10, true, true
	s.sheet.Put(xlsx.Region{Range: s.column(leaderCol), Style: style, Formula: name,
		Value: func(row, _ int) xlsx.Value { return xlsx.Text(names[row]) }})
	return phases
}
