package runfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/plain/table"
)

// findScenarioColumn gives the header's row and the column, or -1 for both if the table has none.
func findScenarioColumn(names *plainNames, t *input.Table) (header, col int) {
	const titleRows = 20
	heading := func(want string) func(string) bool {
		return func(cell string) bool { return strings.EqualFold(strings.TrimSpace(cell), want) }
	}
	for i, row := range t.Rows[:min(len(t.Rows), titleRows)] {
		col, time := slices.IndexFunc(row, heading(table.ScenarioColumn)), slices.IndexFunc(row, heading("time"))
		// A model may have a switch of that name, which comes after the time.
		if col >= 0 && time >= 0 && (col < time || names.model.Named(table.ScenarioColumn) == nil) {
			return i, col
		}
	}
	return -1, -1
}

// readScenarios is readPlainSheet for a table that may have a column of scenarios, as "lifesheet run" writes it.
func readScenarios(names *plainNames, name string, t *input.Table) (all []*PlainRun, err error) {
	header, col := findScenarioColumn(names, t)
	labelOf := func(row int) string {
		if row <= header {
			return ""
		}
		return strings.TrimSpace(t.At(row, col))
	}
	var scenarios []string
	for row := range t.Rows {
		if label := labelOf(row); label != "" && !slices.Contains(scenarios, label) && len(scenarios) <= limit.Scenarios+1 {
			scenarios = append(scenarios, label)
		}
	}
	// A table of one run needs no scenario, whatever it calls that run.
	if len(scenarios) < 2 || len(scenarios) > limit.Scenarios+1 {
		return readPlainSheet(names, name, t)
	}
	for _, scenario := range scenarios {
		// The other rows are left empty, so that every cell keeps its place.
		own := *t
		own.Rows = make([][]string, len(t.Rows))
		for i, row := range t.Rows {
			if label := labelOf(i); label == "" || label == scenario {
				own.Rows[i] = slices.Clone(row)
			}
			if i >= header && col < len(own.Rows[i]) {
				own.Rows[i][col] = ""
			}
		}
		runs, err := readPlainSheet(names, scenarioRun(name, scenario), &own)
		if err != nil {
			return nil, err
		}
		for _, run := range runs {
			run.Scenario = scenario
		}
		all = append(all, runs...)
	}
	return all, nil
}

func scenarioRun(file, scenario string) string { return fmt.Sprintf("%s: %.60s", file, scenario) }
