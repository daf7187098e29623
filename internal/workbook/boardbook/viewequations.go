package boardbook

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// leadWidth gives the width of the longest name before an equation, within reason.
func (v *viewer) leadWidth() (width float64) {
	for _, step := range explain.Steps(v.model) {
		width = max(width, min(parts.TextWidth(step.Lead()), narrowEquations/3))
	}
	return width
}

// setEquations breaks the equations into lines that fit a width.
func (v *viewer) setEquations(width float64) {
	room := width - viewWidth*math.Ceil(v.leadWidth()/viewWidth) // the names take whole columns
	tooWide := func(line []automaton.Part) bool {
		return lineWidth(" "+automaton.Fill(line, "", v.sampleValue)) > room
	}
	v.lines, v.equations.Rows = nil, 1
	for _, step := range explain.Steps(v.model) {
		// Lines counts letters, and how many fit depends on which they are.
		letters := int(1.35 * room)
		lines := step.Lines(v.model, letters)
		for letters > int(0.8*room) && slices.ContainsFunc(lines, tooWide) {
			letters -= 2
			lines = step.Lines(v.model, letters)
		}
		// The result follows a single line of values, unless it would read as a part of an ELSE.
		if len(lines) == 3 && step.Eq.Op != expr.If {
			if joined := slices.Concat(lines[1], []automaton.Part{{Text: " ", Slot: system.None}}, lines[2]); !tooWide(joined) {
				lines = [][]automaton.Part{lines[0], joined}
			}
		}
		v.lines, v.equations.Rows = append(v.lines, lines), v.equations.Rows+len(lines)
	}
}

// lineWidth gives the width of a line of an equation in digits. It follows
// Calibri more closely than parts.TextWidth, with which Life's would not fit.
func lineWidth(text string) (width float64) {
	for _, r := range text {
		switch {
		case strings.ContainsRune(" .,:;'iljI", r):
			width += 0.46
		case strings.ContainsRune("()[]tfr-JL", r):
			width += 0.68
		case strings.ContainsRune("mwMW", r):
			width += 1.7
		case strings.ContainsRune("ADGHNOQUV", r):
			width += 1.26
		case r > unicode.MaxASCII:
			width += parts.TextWidth(string(r)) - parts.TextWidth("")
		default:
			width += 1.01
		}
	}
	return width
}

// sampleValue gives a number as long as a variable's are likely to be.
func (v *viewer) sampleValue(slot int) float64 {
	if v.isShortInteger(slot) {
		return 10
	}
	return 12.3456
}

func (v *viewer) writeEquations(s *xlsx.Sheet) {
	heading := parts.Words("The equations of ").Then(parts.Live(v.name.Abs(), v.picked.String()), parts.Words(", with their values"))
	s.Formula(v.equations.At, theme.Heading, v.ifValid(heading.Operand()), xlsx.Text(heading.Value))
	name, cell := theme.Strong, v.equations.At.Add(1, v.leadCols)
	name.Align = "right"
	for i, step := range explain.Steps(v.model) {
		s.Text(cell.Add(0, -1), name, step.Lead())
		for _, pieces := range v.lines[i] {
			t := parts.Words(" ").Then(v.fill(pieces))
			formula := t.Formula()
			if formula != "" {
				formula = v.ifValid(formula)
			}
			s.Formula(cell, theme.Body, formula, xlsx.Text(t.Value))
			cell.Row++
		}
	}
}
