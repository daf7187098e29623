package explain

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Step is one equation on the way from a cell's stocks to its next ones.
type Step struct {
	Var  *system.Var
	Name string
	Eq   *expr.Node // nil for a draw
	// Result is the slot of the step's value. A stock's next value has a slot
	// past the model's own.
	Result int
}

// Steps lists a model's draws, auxiliaries, flows and next stocks, as evaluated.
func Steps(m *automaton.Model) []Step {
	var steps []Step
	for _, v := range m.Fields() {
		if v.Kind != system.Stock {
			steps = append(steps, Step{v, v.Name, v.Eq, v.Slot})
		}
	}
	for _, v := range m.Of(system.Stock) {
		steps = append(steps, Step{v, "next " + v.Name, v.Next, len(m.Vars) + v.Slot})
	}
	return steps
}

// Lead gives the word that stands before the step's Lines.
func (s Step) Lead() string {
	if s.Var.Implied { // its name is its equation
		return "where"
	}
	return s.Name
}

// Lines sets a step out in lines of about width characters: its equation,
// the equation with blanks for the values, and a blank for the result.
func (s Step) Lines(m *automaton.Model, width int) [][]automaton.Part {
	result := []automaton.Part{words("= "), {Slot: s.Result}}
	if s.Eq == nil {
		return [][]automaton.Part{append(result, words(", drawn at random"))}
	}
	var named, filled [][]automaton.Part
	parts := automaton.Parts(s.Eq)
	if s.Var.Implied && s.Eq.Op == expr.Call { // as the equations name it: EAST(x, 2), and not EAST(EAST(x))
		parts = []automaton.Part{words(s.Var.Name)}
	}
	if s.Eq.Op.IsTruth() { // without brackets, an = in it would look like the next step
		parts = slices.Concat([]automaton.Part{words("(")}, parts, []automaton.Part{words(")")})
	}
	// Both forms break in the same places, so that one can be read against the other.
	for i, line := range Wrap(m, parts, width-2) {
		lead := words("   ")
		if i == 0 {
			lead = words("= ")
		}
		text := lead.Text
		if i == 0 && s.Var.Implied {
			text = ""
		}
		for _, p := range line {
			text += partText(m, p)
		}
		named, filled = append(named, []automaton.Part{words(text)}), append(filled, append([]automaton.Part{lead}, line...))
	}
	if s.Eq.Op == expr.Call || s.Eq.Op == expr.Name || len(system.Reads(s.Eq)) == 0 {
		filled = nil
	}
	lines := slices.Concat(named, filled)
	if len(named) == 1 && length(m, slices.Concat(lines...))+10 <= width {
		joined := lines[0]
		for _, more := range append(filled, result) {
			joined = append(append(joined, words(" ")), more...)
		}
		return [][]automaton.Part{joined}
	}
	return append(lines, result)
}

func words(text string) automaton.Part { return automaton.Part{Text: text, Slot: system.None} }

// partText gives the words of a part, or the name that its blank stands for.
func partText(m *automaton.Model, p automaton.Part) string {
	if p.Slot == system.None {
		return cmp.Or(p.State, p.Text)
	}
	return m.Vars[p.Slot].Name
}

// length guesses how many characters parts take, as names or as values.
func length(m *automaton.Model, parts []automaton.Part) int {
	total := 0
	for _, p := range parts {
		switch {
		case p.Slot == automaton.CellName:
			total += 4
		case p.Plural != "":
			total += utf8.RuneCountInString(p.Plural)
		case p.Slot == system.None:
			total += max(utf8.RuneCountInString(p.Text), utf8.RuneCountInString(p.State))
		case m.Vars[p.Slot].Whole:
			total += max(2, utf8.RuneCountInString(partText(m, p)))
		default:
			total += max(7, utf8.RuneCountInString(partText(m, p)))
		}
	}
	return total
}

// Wrap breaks a sentence or an equation into lines of about width characters.
// It breaks at spaces, and preferably before an ELSE outside brackets.
func Wrap(m *automaton.Model, parts []automaton.Part, width int) [][]automaton.Part {
	var lines [][]automaton.Part
	var line []automaton.Part
	space, clause, depth := 0, 0, 0 // space and clause are the last places where line may break
	for _, p := range splitWords(parts) {
		if p.Slot == system.None {
			if strings.HasPrefix(p.Text, " ") {
				space = len(line)
			}
			if p.Text == " ELSE" && depth == 0 {
				clause = len(line)
			}
			depth += strings.Count(p.Text, "(") - strings.Count(p.Text, ")")
		}
		if line = append(line, p); length(m, line) <= width || space == 0 {
			continue
		}
		at := space
		if clause > 0 {
			at = clause
		}
		lines, line = append(lines, line[:at]), slices.Clone(line[at:])
		line[0].Text = line[0].Text[1:]
		space, clause = max(0, space-at), 0
	}
	return append(lines, line)
}

// splitWords cuts fixed words before each space.
func splitWords(parts []automaton.Part) []automaton.Part {
	var out []automaton.Part
	for _, p := range parts {
		if p.Slot != system.None || p.State != "" {
			out = append(out, p)
			continue
		}
		for i, word := range strings.Split(p.Text, " ") {
			if i > 0 {
				word = " " + word
			}
			if word != "" {
				out = append(out, words(word))
			}
		}
	}
	return out
}
