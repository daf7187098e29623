//go:build js && wasm

package main

import (
	"strings"

	"github.com/lifesheet/lifesheet/internal/app/interactive"
	"github.com/lifesheet/lifesheet/internal/message"
)

// controls has the label of each option that the page has a control for.
var controls = map[message.Option]string{
	message.Model: "Model", message.Set: "Constants", message.Rule: "Rule", message.Seed: "Seed",
	message.Rows: "Rows", message.Cols: "Columns", message.Edges: "Edges", message.Generations: "Generations",
	message.Cells: "Draw", message.Pattern: "Start", message.Random: "Share of cells",
	message.Live: "Live symbol", message.Dead: "Dead symbol", interactive.OwnStart: "Take the start from the Model view",
	message.Start: "From", message.Stop: "To", message.DT: "DT", message.Method: "Method", message.Scenario: "Scenarios",
	message.Named: "Names in formulas", message.Data: "Add data…", message.Fit: "Fit", message.Vary: "Constant to fit",
	message.Birth: "BIRTH#", message.NeighborMin: "NEIGHBOR_MIN", message.NeighborMax: "NEIGHBOR_MAX",
	message.Models: "Edit the text", message.Patterns: "Start", message.AllowLarge: "Allow a very large workbook",
	message.Variable: "Variable", message.Report: "Download the report", message.Task: "Task",
	message.IDColumn: "Id column", message.NameColumn: "Name column", message.Sheet: "Sheet", message.Encoding: "Encoding",
}

// terms names an option by its control, as in “Edges: wrap”.
func terms(o message.Option) string {
	label, ok := controls[o.Is("")]
	switch {
	case !ok:
		return "the lifesheet command's " + strings.ReplaceAll(o.String(), `"lifesheet `, `"`)
	case o.Value == "" || o.Job:
		return "“" + label + "”"
	}
	return "“" + label + ": " + o.Value + "”"
}
