package runfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/input"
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
	Times        []float64 // rising, and at least one
	// TimeUnit is what the times may have been rounded to, or 0.
	TimeUnit float64
	Series   []Series
	// Exact says that the values are stored in full, and not printed.
	Exact bool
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
	Values []Printed
}

// Printed is a number and how finely a file shows it.
type Printed struct {
	// X is NaN where the file gives no value, and +Inf for something other than a number.
	X float64
	// Place is the power of ten of the last digit, and Digits counts the
	// significant ones. Zero has none.
	Place, Digits int16
	Scaled        bool // it has a suffix such as k
}

var scales = map[string]int{"k": 3, "K": 3, "M": 6, "B": 9, "G": 9, "T": 12, "m": -3, "u": -6, "µ": -6, "n": -9, "p": -12, "%": -2}

var scaleSuffix = regexp.MustCompile(`^(.*\d)\s?([kKMBGTmuµnp%])$`)

// printed reads a number as Stella and Vensim show it, such as 1,250.5 or 1.25k.
func printed(t *input.Table, text string) (p Printed, ok bool) {
	if p.X, ok = number(t, text); !ok {
		m := scaleSuffix.FindStringSubmatch(text)
		if m == nil {
			return p, false
		}
		// Before a suffix, a mark is a decimal one, however many digits follow.
		if p, ok = printed(bare, strings.Replace(m[1], ",", ".", 1)); !ok {
			return p, false
		}
		p.X, p.Scaled = p.X*math.Pow10(scales[m[2]]), true
		p.Place += int16(scales[m[2]])
		return p, expr.Finite(p.X)
	}
	if p.X == 0 {
		return p, true
	}
	shortest, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(p.X), 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	digits := significant(shortest)
	// Zeros after the decimal mark count, but not the 17 digits that a
	// spreadsheet stores for any number.
	if shown := significant(text); shown > max(digits, power+1) && shown < 16 {
		digits = shown
	}
	p.Place, p.Digits = int16(power+1-digits), int16(digits)
	return p, true
}

func significant(text string) (digits int) {
	for _, b := range []byte(text) {
		if b == 'e' || b == 'E' {
			break
		} else if isDigit(b) && (b != '0' || digits > 0) {
			digits++
		}
	}
	return digits
}

// ReadPlain gives the runs of a plain model in a file.
func ReadPlain(m *plain.Model, f *input.File) ([]*PlainRun, error) {
	names := newPlainNames(m)
	switch head := strings.TrimSpace(f.Text[:min(len(f.Text), 200)]); {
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
		runs, err := readPlainSheet(names, name, sheet{Table: &tables[i]})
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

func readPlainJSON(names *plainNames, f *input.File) ([]*PlainRun, error) {
	if strings.Count(f.Text, ",") > limit.RunValues {
		return nil, tooManyValues(f.Name)
	}
	var in struct {
		table.Header
		Rows [][]json.Number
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
	s := sheet{Table: &input.Table{Rows: [][]string{in.Columns}}, prefix: f.Name}
	for i, numbers := range in.Rows {
		if len(numbers) != len(in.Columns) || slices.Contains(numbers, "") {
			return nil, fmt.Errorf("%s: row %d does not have a number for each of the %d columns", f.Name, i+1, len(in.Columns))
		}
		row := make([]string, len(numbers))
		for j, x := range numbers {
			row[j] = x.String()
		}
		s.Rows = append(s.Rows, row)
	}
	runs, err := readPlainSheet(names, f.Name, s)
	if err != nil || len(runs) != 1 {
		return nil, cmp.Or(err, fmt.Errorf("%s: is a run of %.80s, and has no variable of %s", f.Name, in.Model, names.model.Name))
	}
	run := runs[0]
	run.Layout, run.Exact, run.DT, run.Method = "lifesheet's JSON", true, in.Time.DT, in.Time.Method
	for _, name := range slices.Sorted(maps.Keys(in.Constants)) {
		v, err := names.model.Input(name)
		switch {
		case err != nil:
		case v.Slot == names.model.Seed:
			run.Seed = new(in.Constants[name])
		case !slices.ContainsFunc(run.Series, func(s Series) bool { return s.Var == v }):
			values := blanks(len(run.Times))
			values[0].X = in.Constants[name]
			run.Series = append(run.Series, Series{v, values})
		}
	}
	return runs, nil
}

func blanks(n int) []Printed { return slices.Repeat([]Printed{{X: math.NaN()}}, n) }

func tooManyValues(name string) error {
	return fmt.Errorf("%s: the run is too large; the limit is %s values, counting each variable at each time", name, message.Number(limit.RunValues))
}
