package parts

import (
	"fmt"
	"math"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Check is a test of some inputs. Validation stops Wrong typing, and checks
// catch what is pasted in.
type Check struct {
	Wrong   string // a formula that gives 1 or 0
	Message string
}

// choices lists what v allows, if that is few enough to test one by one.
func choices(v *system.Var) []string {
	const most = 16
	var values []string
	for _, state := range v.States {
		values = append(values, expr.Format(state.Value))
	}
	if len(values) == 0 && v.Whole && v.Max-v.Min < most {
		for i := range int(math.Floor(v.Max)-math.Ceil(v.Min)) + 1 {
			values = append(values, expr.Format(math.Ceil(v.Min)+float64(i)))
		}
	}
	if len(values) > most {
		return nil
	}
	return values
}

// Validation admits what v allows to a range with this first cell.
func Validation(v *system.Var, first xlsx.Ref, blank bool, message string) xlsx.Validation {
	rule := xlsx.Validation{
		Type: "decimal", From: expr.Format(max(v.Min, -1e300)), To: expr.Format(min(v.Max, 1e300)),
		AllowBlank: blank, Title: v.Name, Message: message,
	}
	switch values := choices(v); {
	case !v.IsInterval() && values != nil:
		equals := first.String() + "="
		rule.Type, rule.From, rule.To = "custom", "OR("+equals+strings.Join(values, ","+equals)+")", ""
	case v.Whole:
		rule.Type, rule.From, rule.To = "whole", expr.Format(max(v.Min, -1e14)), expr.Format(min(v.Max, 1e14))
	}
	return rule
}

// WrongEntries gives a formula that is 1 if the named cells hold anything
// that v does not allow. Gnumeric cannot apply INT to a range, so a range with
// many choices is tested only for its bounds.
func WrongEntries(v *system.Var, name string, cells int, blank bool) string {
	filled := fmt.Sprintf("ROWS(%s)*COLUMNS(%[1]s)", name)
	if blank {
		filled = "COUNTA(" + name + ")"
	}
	tests := []string{"COUNT(" + name + ")=" + filled}
	if values := choices(v); values != nil && (cells > 1 || !v.IsInterval()) {
		count := "COUNTIF(" + name + ","
		tests = append(tests, count+strings.Join(values, ")+"+count)+")="+filled)
	} else {
		if expr.Finite(v.Min) {
			tests = append(tests, "MIN("+name+")>="+expr.Format(v.Min))
		}
		if expr.Finite(v.Max) {
			tests = append(tests, "MAX("+name+")<="+expr.Format(v.Max))
		}
		if v.Whole && cells == 1 {
			tests = append(tests, "MAX("+name+")=INT(MAX("+name+"))")
		}
	}
	return "IF(AND(" + strings.Join(tests, ",") + "),0,1)"
}

// WriteChecks writes at least two checks in two columns, from a cell that is not in the first row.
// It gives a cell above them that names the first wrong entry, and is otherwise empty.
func WriteChecks(s *xlsx.Sheet, first xlsx.Ref, checks []Check) xlsx.Ref {
	for i, c := range checks {
		s.Formula(first.Add(i, 0), theme.Note, "IFERROR("+c.Wrong+",1)", xlsx.Int(0))
		s.Text(first.Add(i, 1), theme.Note, c.Message)
	}
	problem := first.Add(-1, 1)
	s.Formula(problem, theme.Note, fmt.Sprintf(`IFERROR(INDEX(%s,MATCH(1,%s,0)),"")`,
		first.Add(0, 1).Span(len(checks), 1).Abs(), first.Span(len(checks), 1).Abs()), xlsx.Text(""))
	return problem
}

// Status is WriteChecks in hidden columns from col, with the verdict in A3. With no
// wrong entry, the verdict is the warning, unless that is empty too.
func Status(s *xlsx.Sheet, col int, checks []Check, warning Text) xlsx.Ref {
	s.Columns(xlsx.Columns{From: col, To: col + 1, Hidden: true})
	problem, verdict := WriteChecks(s, at(2, col), checks), at(3, 1)
	say, isWrong := Words("All entries are valid."), problem.Abs()+`<>""`
	if live := warning.Formula(); live != "" {
		say = First(Case{When: live + `<>""`, Holds: warning.Value != "", Say: warning}, Case{Say: say})
		isWrong = `LEFT(A3,11)<>"All entries"`
	}
	formula := fmt.Sprintf(`IF(%s="",%s,%[1]s)`, problem.Abs(), say.Operand())
	s.Formula(verdict, xlsx.Style{Color: palette.Green}, formula, xlsx.Text(say.Value))
	s.Highlight(verdict.Span(1, 1), xlsx.Highlight{When: isWrong, Color: palette.Red, Bold: true})
	return problem
}
