package runfile

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/table"
	"github.com/lifesheet/lifesheet/internal/system"
)

// PlainRun is what a file says about one run of a plain model.
type PlainRun struct {
	Name, Layout string
	// Scenario is the one that the file says the run is of, or empty. IsBase says that it is the base of the file's others.
	Scenario string
	IsBase   bool
	Times    []float64 // rising, and at least one
	// TimeUnit is what the times may have been rounded to, or 0.
	TimeUnit float64
	Series   []Series
	// Exact says that the values are stored in full, and not printed.
	Exact bool
	// MeanFlows says that a flow, after the start, is its mean over the step before.
	MeanFlows bool
	// Unplaced are the headings that name nothing in the model.
	Unplaced []string
	// DT, Method and Seed are what the file says of itself, or zero.
	DT     float64
	Method draft.Method
	Seed   *float64
	Notes  []message.Text
}

// Series is one variable's values, one for each of the run's times.
type Series struct {
	Var    *system.Var
	Values []timetable.Printed
}

// ReadPlain gives the runs of a plain model in a file. If that is a model, from has its other files.
func ReadPlain(ctx context.Context, m *plain.Model, f *input.File, from draft.Files) ([]*PlainRun, error) {
	names := newPlainNames(m)
	switch head := strings.TrimSpace(f.Text[:min(len(f.Text), 200)]); {
	case isModel(f):
		return readPlainModel(ctx, m, f, from)
	case markup.MatchString(head):
		return nil, fmt.Errorf("%s: is a web page or XML, not a run; run the model and export its table", f.Name)
	case isJSON(head):
		return readPlainJSON(names, f)
	}
	tables, err := f.Tables()
	if err != nil {
		return nil, err
	}
	var all []*PlainRun
	for i, t := range tables {
		name := f.Name
		if t.Sheet != "" {
			name += ": " + t.Sheet
		}
		runs, err := readScenarios(names, name, &tables[i])
		if err != nil {
			return nil, err
		}
		all = append(all, runs...)
	}
	if len(m.Variables()) == 0 {
		return nil, fmt.Errorf("the model %s has no variables to compare", m.Name)
	} else if len(all) == 0 {
		return nil, fmt.Errorf("%s: nothing to compare: found no values of a variable of %s, such as %s", f.Name, m.Name,
			m.Variables()[0].Name)
	}
	return all, nil
}

var plainJSON = regexp.MustCompile(`"time"\s*:\s*\{`)

// IsPlainJSON reports whether a file is what "lifesheet run" writes for a plain model.
func IsPlainJSON(f *input.File) bool {
	head := strings.TrimSpace(f.Text[:min(len(f.Text), 1000)])
	return isJSON(head) && plainJSON.MatchString(head)
}

type plainJSONRun struct {
	table.Header
	Rows [][]json.Number
}

func readPlainJSON(names *plainNames, f *input.File) ([]*PlainRun, error) {
	if strings.Count(f.Text, ",") > limit.RunValues {
		return nil, tooManyValues(f.Name)
	}
	var in struct {
		plainJSONRun
		Scenarios []plainJSONRun
	}
	err := json.Unmarshal([]byte(f.Text), &in)
	switch _, malformed := errors.AsType[*json.SyntaxError](err); {
	case malformed:
		return nil, fmt.Errorf("%s: the JSON is damaged or cut short: %w", f.Name, err)
	case in.Format > table.Format:
		return nil, fmt.Errorf("%s: the run has format %d, and this release reads up to format %d; use a newer lifesheet", f.Name, in.Format, table.Format)
	case err != nil || in.Format != table.Format || len(in.Rows) == 0:
		return nil, fmt.Errorf("%s: the JSON is not lifesheet's run of a plain model", f.Name)
	}
	var runs []*PlainRun
	for _, one := range append([]plainJSONRun{in.plainJSONRun}, in.Scenarios...) {
		name := f.Name
		if one.Scenario != "" {
			name = scenarioRun(name, one.Scenario)
		}
		run, err := one.read(names, name)
		if err != nil {
			return nil, err
		}
		run.IsBase = in.Scenarios != nil && one.Scenario == ""
		runs = append(runs, run)
	}
	return runs, nil
}

func (in plainJSONRun) read(names *plainNames, name string) (*PlainRun, error) {
	s := &input.Table{File: name, Rows: [][]string{in.Columns}}
	for i, numbers := range in.Rows {
		if len(numbers) != len(in.Columns) || slices.Contains(numbers, "") {
			return nil, fmt.Errorf("%s: row %d does not have a number for each of the %d columns", name, i+1, len(in.Columns))
		}
		row := make([]string, len(numbers))
		for j, x := range numbers {
			row[j] = x.String()
		}
		s.Rows = append(s.Rows, row)
	}
	runs, err := readPlainSheet(names, name, s)
	if err != nil || len(runs) != 1 {
		return nil, cmp.Or(err, fmt.Errorf("%s: is a run of %.80s, and has no variable of %s", name, in.Model, names.model.Name))
	}
	run := runs[0]
	run.Scenario = in.Scenario
	run.Layout, run.Exact, run.DT, run.Method = "lifesheet's JSON", true, in.Time.DT, in.Time.Method
	for _, constant := range slices.Sorted(maps.Keys(in.Constants)) {
		v, err := names.model.Input(constant)
		switch {
		case err != nil:
		case v.Slot == names.model.Seed:
			run.Seed = new(in.Constants[constant])
		case !slices.ContainsFunc(run.Series, func(s Series) bool { return s.Var == v }):
			values := blanks(len(run.Times))
			values[0].X = in.Constants[constant]
			run.Series = append(run.Series, Series{v, values})
		}
	}
	return run, nil
}

func blanks(n int) []timetable.Printed { return slices.Repeat([]timetable.Printed{{X: math.NaN()}}, n) }

func tooManyValues(name string) error {
	return fmt.Errorf("%s: the run is too large; the limit is %s values, counting each variable at each time", name, message.Number(limit.RunValues))
}
