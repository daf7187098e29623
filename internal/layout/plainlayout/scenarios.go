package plainlayout

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/sheet/cellref"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsxread"
	"github.com/lifesheet/lifesheet/internal/system"
)

// The defined names of a workbook with scenarios. Pass them through Spare.
const (
	ScenarioNames     = "SCENARIO_NAMES"
	ScenarioInputs    = "SCENARIO_INPUTS"
	ScenarioKeys      = "SCENARIO_KEYS" // what each row of the inputs sets
	ScenarioVariables = "SCENARIO_VARIABLES"
)

// Spare gives way to a constant of the same name, which saved workbooks have in their formulas.
func (l *Layout) Spare(name string) string { return maps.Clone(l.taken).Add(name) }

// Copy is a scenario with its copy of the Model sheet.
type Copy struct {
	plain.Scenario
	*Layout
}

// RecordName is that of the cells that hold a scenario's DT as exported, and then its Record.
func (l *Layout) RecordName(number int) string {
	return l.Spare(fmt.Sprint("SCENARIO_RECORD_", number))
}

// NewCopy lays out a scenario, which is numbered from 1. varied names all that any scenario
// sets. Its formulas call those by names of their own, such as contacts_2, and share the rest with Setup.
func NewCopy(s plain.Scenario, number int, varied []string) Copy {
	l, suffix := New(s.Model), "_"+strconv.Itoa(number)
	l.Sheet, l.TableName = "Scenario"+suffix[1:], l.taken.Add("SCENARIO_TABLE"+suffix)
	l.rowNames = nil // they stand for the Model sheet's cells
	renamed := map[int]bool{}
	for _, name := range varied {
		slot := s.Model.Place(name).Slot
		switch g := l.graphs[slot]; {
		case renamed[slot]:
		case s.Model.Vars[slot].Kind == system.Table:
			l.graphs[slot] = GraphNames{l.taken.Add(g.X + suffix), l.taken.Add(g.Y + suffix), l.taken.Add(g.Slope + suffix)}
		default:
			l.names[slot] = l.taken.Add(l.names[slot] + suffix)
		}
		renamed[slot] = true
	}
	return Copy{s, l}
}

// LastCounted gives the last step of a scenario that is not past the end of the base run.
func LastCounted(base, own draft.Clock) int {
	return min(own.Steps(), draft.Clock{Start: base.Start, Stop: base.Time(base.Steps()), DT: own.DT}.Steps())
}

// LastCountedFormula is LastCounted for the sheet's own run, as its DT is edited.
func (l *Layout) LastCountedFormula() string {
	steps := fmt.Sprintf("(%s-%s)/%s", LastTimeName, l.Name(plain.Start), l.Name(plain.DT))
	return fmt.Sprintf("MAX(0,MIN(%d,INT(%s+MIN(0.49,0.001*%[2]s))))", l.model.Clock.Steps(), steps)
}

// SetupCell gives the cell on Setup that a setting replaces.
func (l *Layout) SetupCell(p plain.Place) cellref.Ref {
	switch {
	case l.model.Vars[p.Slot].Kind != system.Table:
		return l.Input(p.Slot)
	case p.X:
		return l.Points(p.Slot).At.Add(p.Point, 0)
	}
	return l.Points(p.Slot).At.Add(p.Point, 1)
}

// RecoverScenarios is Recover for the scenarios of a workbook, from which base has been recovered.
func RecoverScenarios(book *xlsxread.Book, base *plain.Model) (copies []Copy, err error) {
	s, l := &saved{book: book}, New(base)
	if book.Definition(l.Spare(ScenarioKeys)) == "" {
		return nil, nil
	}
	scenarios, varied := s.scenarios(l)
	for i, scenario := range scenarios {
		_, cells := s.cells(l.RecordName(i + 1))
		record := s.numbers(l.RecordName(i+1), max(1, len(cells)))
		start, stop := s.number("STARTTIME"), s.number("STOPTIME")
		if s.err != nil {
			break
		}
		exported := plain.Changes{Start: &start, Stop: &stop, DT: &record[0], Method: base.Clock.Method}
		if scenario.Model, err = plain.Restore(base.Draft, exported, record[1:]); err == nil {
			scenario.Model, err = s.withInputs(NewCopy(scenario, i+1, varied).Layout, scenario.Settings)
		}
		if err != nil {
			return nil, scenario.Blame(err)
		}
		clock := &scenario.Model.Clock // a larger DT leaves rows that do not count
		clock.Stop = clock.Time(LastCounted(base.Clock, *clock))
		copies = append(copies, NewCopy(scenario, i+1, varied))
	}
	return copies, s.err
}

// scenarios reads their names and settings, and the names of the rows.
func (s *saved) scenarios(l *Layout) (scenarios []plain.Scenario, varied []string) {
	_, names := s.cells(l.Spare(ScenarioNames))
	_, keys := s.cells(l.Spare(ScenarioKeys))
	sheet, inputs := s.cells(l.Spare(ScenarioInputs))
	if len(inputs) != len(names)*len(keys) || len(names) > limit.Scenarios {
		s.fail("%s does not fit the scenarios; undo the rows or columns that were added or removed", l.Spare(ScenarioInputs))
		return nil, nil
	}
	for _, key := range keys {
		name, _, err := l.model.Setting(key.Text)
		if err != nil {
			s.fail("%s: %w", l.Spare(ScenarioKeys), err)
		}
		varied = append(varied, name)
	}
	for col, cell := range names {
		scenario := plain.Scenario{Name: message.OneLine(cell.Text), Settings: map[string]float64{}}
		// The sheet works with a name that is missing or used twice, so the model must too.
		for scenario.Name == "" || slices.ContainsFunc(scenarios, func(other plain.Scenario) bool { return other.Name == scenario.Name }) {
			scenario.Name = message.OneLine(fmt.Sprintf("%s (%d)", scenario.Name, col+1))
		}
		for row, name := range varied {
			switch c := inputs[row*len(names)+col]; {
			case expr.Finite(c.Value()):
				scenario.Settings[name] = c.Value()
			case c.Text != "" || c.HasFormula && c.Kind == xlsxread.Empty:
				s.fail("%s!%s: %s is not a number; type one in, or clear the cell", sheet, c.At, name)
			}
		}
		scenarios = append(scenarios, scenario)
	}
	return scenarios, varied
}

// TypedOutcome gives the first cell of the Scenarios sheet that has a number in place of a formula, or nil.
func TypedOutcome(book *xlsxread.Book, l *Layout) (sheet string, typed *xlsxread.Cell) {
	saved, inputs := book.Named(l.Spare(ScenarioInputs))
	_, names := book.Named(l.Spare(ScenarioNames))
	if saved == nil {
		return "", nil
	}
	for c := range saved.Cells() {
		inTable := c.At.Row > names.At.Row && c.At.Col >= inputs.At.Col-1 && c.At.Col <= inputs.Last().Col
		if inTable && !inputs.Contains(c.At) && c.Kind == xlsxread.Number && c.Typed() {
			return saved.Name, c
		}
	}
	return "", nil
}
