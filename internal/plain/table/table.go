// Package table writes a plain model's run as CSV, as JSON, or as text for
// people to read. Its memory does not grow with the run.
package table

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Table is some variables of a model at its saved times.
type Table struct {
	Model *plain.Model
	// Scenarios, if there are any, follow the model's own run.
	Scenarios []plain.Scenario
	// Vars are the columns. Without any, the table has all the variables.
	Vars []*system.Var
	// Progress, if set, is told how many steps are done.
	Progress func(done, total int)
}

func (t Table) columns() (vars []*system.Var, names []string) {
	if vars = t.Vars; len(vars) == 0 {
		vars = t.Model.Variables()
	}
	for _, v := range vars {
		names = append(names, v.Name)
	}
	return vars, names
}

// ScenarioColumn heads the first column of a table that has scenarios.
const ScenarioColumn = "scenario"

// rows writes what row appends at each saved step of a run. every, unless 0, replaces the time between those.
func (t Table) rows(ctx context.Context, out *bufio.Writer, s plain.Scenario, every float64, row func([]byte, *plain.Run) []byte) error {
	var line []byte
	clock := s.Model.Clock
	clock.Every = cmp.Or(every, clock.Every)
	steps := clock.Steps() + 1
	err := s.Each(ctx, func(r *plain.Run) (err error) {
		if done := r.Step() + 1; t.Progress != nil && (done%256 == 0 || done == steps) {
			t.Progress(done, steps)
		}
		if clock.Saves(r.Step()) {
			line = row(line[:0], r)
			_, err = out.Write(line)
		}
		return err
	})
	return cmp.Or(err, out.Flush())
}

func appendValues(line []byte, r *plain.Run, vars []*system.Var) []byte {
	line = expr.AppendFormat(line, r.Time())
	for _, v := range vars {
		line = expr.AppendFormat(append(line, ','), r.Values[v.Slot])
	}
	return line
}

// CSV writes a header of time and the names, and a row for each saved time.
func (t Table) CSV(ctx context.Context, w io.Writer) error {
	vars, names := t.columns()
	header := append([]string{"time"}, names...)
	if t.Scenarios != nil {
		header = slices.Insert(header, 0, ScenarioColumn)
	}
	out := bufio.NewWriter(w)
	out.WriteString(csvFields(header...) + "\n")
	for _, s := range t.Model.Beside(t.Scenarios) {
		first := ""
		if t.Scenarios != nil {
			first = csvFields(s.Name) + ","
		}
		if err := t.rows(ctx, out, s, 0, func(line []byte, r *plain.Run) []byte {
			return append(appendValues(append(line, first...), r, vars), '\n')
		}); err != nil {
			return err
		}
	}
	return nil
}

func csvFields(texts ...string) string {
	for i, text := range texts {
		texts[i] = message.CSVText(text)
	}
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{texts}) // a Builder does not fail
	return strings.TrimSuffix(line.String(), "\n")
}

// Format is the version of the JSON. Version 1 is the run of a board model.
const Format = 2

// Header is all of a run's JSON up to its field rows. Each row is a list
// of numbers, one for each of the Columns.
type Header struct {
	Format int    `json:"format"`
	Model  string `json:"model"`
	// Scenario is empty for the model's own run.
	Scenario string `json:"scenario,omitempty"`
	Time     struct {
		Start  float64      `json:"start"`
		Stop   float64      `json:"stop"`
		DT     float64      `json:"dt"`
		Units  string       `json:"units"`
		Method draft.Method `json:"method"`
	} `json:"time"`
	// Constants has every number that can be set, initial values and SEED too.
	Constants map[string]float64 `json:"constants"`
	Columns   []string           `json:"columns"` // the first is "time"
}

// JSON writes one object: a Header, its rows, and under scenarios such an object for each.
func (t Table) JSON(ctx context.Context, w io.Writer) error {
	out := bufio.NewWriter(w)
	if err := t.openJSON(ctx, out, plain.Scenario{Model: t.Model}); err != nil {
		return err
	}
	before := `,"scenarios":[` + "\n"
	for _, s := range t.Scenarios {
		out.WriteString(before)
		if err := t.openJSON(ctx, out, s); err != nil {
			return err
		}
		before = "},\n"
	}
	if t.Scenarios != nil {
		out.WriteString("}]")
	}
	out.WriteString("}\n")
	return out.Flush()
}

// openJSON writes a run's object without its closing brace.
func (t Table) openJSON(ctx context.Context, out *bufio.Writer, s plain.Scenario) error {
	m := s.Model
	vars, names := t.columns()
	h := Header{Format: Format, Model: m.Name, Scenario: s.Name, Constants: map[string]float64{}, Columns: append([]string{"time"}, names...)}
	h.Time.Start, h.Time.Stop, h.Time.DT, h.Time.Units, h.Time.Method = m.Clock.Start, m.Clock.Stop, m.Clock.DT, m.Clock.Units, m.Clock.Method
	for _, v := range m.Of(system.Constant) {
		h.Constants[v.Name] = v.Values[0]
	}
	header, err := json.Marshal(h)
	if err != nil {
		return err
	}
	out.Write(header[:len(header)-1])
	before := `,"rows":[`
	err = t.rows(ctx, out, s, 0, func(line []byte, r *plain.Run) []byte {
		line, before = append(line, before+"\n["...), ","
		return append(appendValues(line, r, vars), ']')
	})
	out.WriteString("\n]")
	return err
}
