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

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Table is some variables of a model at its saved times.
type Table struct {
	Model *plain.Model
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

// rows writes what row appends at each step that a clock saves.
func (t Table) rows(ctx context.Context, out *bufio.Writer, clock draft.Clock, row func([]byte, *plain.Run) []byte) error {
	var line []byte
	steps := clock.Steps() + 1
	err := t.Model.Each(ctx, func(r *plain.Run) (err error) {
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
	header := []string{"time"}
	for _, name := range names {
		header = append(header, message.CSVText(name))
	}
	out := bufio.NewWriter(w)
	if err := csv.NewWriter(out).Write(header); err != nil { // it writes straight into a bufio.Writer
		return err
	}
	return t.rows(ctx, out, t.Model.Clock, func(line []byte, r *plain.Run) []byte {
		return append(appendValues(line, r, vars), '\n')
	})
}

// Format is the version of the JSON. Version 1 is the run of a board model.
const Format = 2

// Header is all of the JSON but for its last field, rows. Each row is a list
// of numbers, one for each of the Columns.
type Header struct {
	Format int    `json:"format"`
	Model  string `json:"model"`
	Time   struct {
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

// JSON writes one object: a Header, and its rows.
func (t Table) JSON(ctx context.Context, w io.Writer) error {
	m := t.Model
	vars, names := t.columns()
	h := Header{Format: Format, Model: m.Name, Constants: map[string]float64{}, Columns: append([]string{"time"}, names...)}
	h.Time.Start, h.Time.Stop, h.Time.DT, h.Time.Units, h.Time.Method = m.Clock.Start, m.Clock.Stop, m.Clock.DT, m.Clock.Units, m.Clock.Method
	for _, v := range m.Of(system.Constant) {
		h.Constants[v.Name] = v.Values[0]
	}
	header, err := json.Marshal(h)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	out.Write(header[:len(header)-1]) // the rows go inside its braces
	before := `,"rows":[`
	if err := t.rows(ctx, out, m.Clock, func(line []byte, r *plain.Run) []byte {
		line, before = append(line, before+"\n["...), ","
		return append(appendValues(line, r, vars), ']')
	}); err != nil {
		return err
	}
	out.WriteString("\n]}\n")
	return out.Flush()
}
