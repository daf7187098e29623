package plainbook

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
)

// writeValue writes a variable's value in a row of the table, and its text.
// Joining a number to a text gives other digits in each program, and the
// patterns of TEXT depend on the reader's language, so FIXED does it.
func (p *picked) writeValue(v *system.Var, col int, row string, x float64) {
	s, cell, formula := p.sheet, at(p.rows[v.Slot], col), p.Name(v.Slot)
	if p.Col(v.Slot) > 0 {
		formula = fmt.Sprintf("INDEX(%s,%s,%d)", plainlayout.TableName, row, p.Col(v.Slot))
	}
	s.Formula(cell, theme.Body, formula, xlsx.Number(x))
	short, r := cell.Add(0, 1), rounded(x, p.zero(v.Slot))
	s.Formula(short, theme.Body, fmt.Sprintf("IF(ABS(%s)<=%s,0,ROUND(%[1]s,MAX(IF(ABS(%[1]s)<1E+8,2,0),5-INT(LOG10(ABS(%[1]s))))))",
		cell, expr.Format(p.zero(v.Slot))), xlsx.Number(r))
	places := "10"
	for fewer := 9; fewer >= 0; fewer-- {
		places = fmt.Sprintf("IF(%s=ROUND(%[1]s,%d),%[2]d,%s)", short, fewer, places)
	}
	s.Formula(cell.Add(0, 2), theme.Body, fmt.Sprintf(`IF(%s<0,"-","")&IF(OR(%[1]s=0,AND(ABS(%[1]s)>=0.00001,ABS(%[1]s)<1E+12)),`+
		`FIXED(ABS(%[1]s),%s,TRUE),FIXED(ABS(%[1]s)/10^%[3]s,5,TRUE)&"E"&IF(%[3]s<0,"-","+")&ABS(%[3]s))`,
		short, places, "INT(LOG10(ABS("+short.String()+")))"), xlsx.Text(brief(r)))
}

// zero is the size up to which a value is shown as 0, since it is what
// rounding has left of a difference, and differs between programs.
func (p *picked) zero(slot int) float64 {
	if p.Col(slot) == 0 {
		return 0
	}
	power := math.Pow10(-placesFor(cmp.Or(p.noise[slot], 1e-12), 0)) // the next one of ten
	return min(max(power, 1e-290), chart.MostNoise)
}

// rounded is the formula of writeValue. Like a spreadsheet's ROUND, it judges a
// tie by the first 15 digits.
func rounded(x, noise float64) float64 {
	if math.Abs(x) <= noise {
		return 0
	}
	places := max(placesFor(x, 6), 2)
	if math.Abs(x) >= 1e8 {
		places = 0
	}
	return roundTo(x, places)
}

func roundTo(x float64, places int) float64 {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', 14, 64), "e")
	power, _ := strconv.Atoi(exponent)
	scaled, err := strconv.ParseFloat(fmt.Sprintf("%se%d", mantissa, power+places), 64)
	if err != nil || math.Abs(scaled) >= 1e15 {
		return x
	}
	x, _ = strconv.ParseFloat(fmt.Sprintf("%.0fe%d", math.Round(scaled), -places), 64)
	return x
}

// brief writes a rounded number as the formula of writeValue does.
func brief(x float64) string {
	if size := math.Abs(x); x == 0 || size >= 1e-5 && size < 1e12 {
		return expr.Format(x)
	}
	power := -placesFor(x, 1)
	return fmt.Sprintf("%.5fE%+d", roundTo(x/math.Pow10(power), 5), power)
}

// sizeFormats show three or four digits of a number that is at least as large as from.
var sizeFormats = []struct {
	from   float64
	format string
}{{1e9, "0.000E+00"}, {1000, "#,##0"}, {100, "0.0"}, {1, "0.00"}, {0.01, "0.000"}, {1e-4, "0.00000"}, {1e-300, "0.00E+00"}, {0, "0"}}

// formatFor gives the one that suits the largest of some values.
func formatFor(values []float64) string {
	for _, f := range sizeFormats {
		if max(slices.Max(values), -slices.Min(values)) >= f.from {
			return f.format
		}
	}
	return ""
}

// largestSize gives the formula for how far from 0 some cells go.
func largestSize(cells string) string { return fmt.Sprintf("MAX(MAX(%s),-MIN(%[1]s))", cells) }

// formatsBySize is formatFor for rows that an edit may make far larger or smaller.
func formatsBySize(first xlsx.Range, withSigns bool) (rules []xlsx.Highlight) {
	for _, f := range sizeFormats {
		if withSigns {
			f.format = signed(f.format)
		}
		when := largestSize(first.Spell(xlsx.Ref.FixCol)) + ">=" + expr.Format(f.from)
		rules = append(rules, xlsx.Highlight{When: when, Format: f.format})
	}
	return rules
}

func signed(format string) string { return "+" + format + ";-" + format + ";0" }
