package diagramsheet

import (
	"fmt"

	"github.com/lifesheet/lifesheet/internal/diagram"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// The hidden workings have a row for each symbol: its name, and then three
// cells for its value and three for its next one.
const (
	perNumber      = 3
	workingColumns = 1 + 2*perNumber
)

// addName starts a symbol's row of workings.
func (s *sheet) addName(symbol *diagram.Symbol) parts.Text {
	name := fmt.Sprintf("%.250s", message.OneLine(symbol.Name+symbol.Element))
	s.working.Row++
	s.Text(s.working, theme.Note, name)
	return parts.LiveText(s.working.Abs(), name)
}

// value gives the text inside a symbol, as Symbol.Text does.
func (s *sheet) value(symbol *diagram.Symbol, v diagram.Value, f Formulas) parts.Text {
	now := s.working.Add(0, 1)
	formula := s.number(now, symbol, f.Now, v.Now)
	if symbol.ShowsNext() {
		formula += "&" + xlsx.Quote(diagram.NextSign) + "&" + s.number(now.Add(0, perNumber), symbol, f.Next, v.Next)
	}
	return parts.LiveText(fmt.Sprintf(`IF(ISNUMBER(%s),%s,"")`, now, formula), symbol.Text(v))
}

// number writes a number and the steps of Symbol.Round, and gives the formula
// of its text. Joining a number to a text gives other digits in each program,
// and the patterns of TEXT depend on the reader's language, so FIXED does it.
func (s *sheet) number(x xlsx.Ref, symbol *diagram.Symbol, formula string, value float64) string {
	power, digits, rounded := x.Add(0, 1), x.Add(0, 2), symbol.Round(value)
	put := func(cell xlsx.Ref, formula string, value float64) {
		s.Formula(cell, theme.Note, fmt.Sprintf("IF(ISNUMBER(%s),IF(ABS(%[1]s)<%s,0,%s),0)", x, expr.Format(symbol.Noise()), formula), xlsx.Number(value))
	}
	s.Formula(x, theme.Note, formula, xlsx.Number(value))
	put(power, fmt.Sprintf("IF(AND(ABS(%s)>=%s,ABS(%[1]s)<%[3]s),0,INT(LOG10(ABS(%[1]s)/9.995))+1)",
		x, expr.Format(diagram.LeastPlain), expr.Format(diagram.MostPlain)), float64(rounded.Power))
	put(digits, fmt.Sprintf("ROUND(%s/10^%s*%s,IF(%[2]s=0,MAX(0,MIN(6,3-INT(LOG10(ABS(%[1]s)*%[3]s)))),2))", x, power, expr.Format(diagram.TieBreak)), rounded.Digits)
	places := "6"
	for fewer := 5; fewer >= 0; fewer-- {
		places = fmt.Sprintf("IF(%s=ROUND(%[1]s,%d),%[2]d,%s)", digits, fewer, places)
	}
	plus := `""`
	if symbol.Signed {
		plus = fmt.Sprintf(`IF(%s>0,"+","")`, digits)
	}
	return fmt.Sprintf(`IF(%s<0,"-",%s)&FIXED(ABS(%[1]s),%[3]s,TRUE)&IF(%s=0,"","E"&IF(%[4]s<0,"-","")&ABS(%[4]s))`, digits, plus, places, power)
}
