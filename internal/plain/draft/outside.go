package draft

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lifesheet/lifesheet/internal/message"
)

// Files gives a model what its own text does not hold.
type Files interface {
	// Answer reads a part of a file that the model names. It may add notes to the draft.
	Answer(d *Draft, q Query) (Answer, error)
	// HasSeries reports whether the user's data has a variable, or any element of an array.
	HasSeries(name string) (bool, error)
	// AddSeries gives the user's data to a draft that has been read.
	AddSeries(d *Draft) error
}

// QueryKind says what is wanted from a file.
type QueryKind string

// The kinds, with the fields of the Query that each takes, and that of the Answer which it fills.
const (
	// WholeText gives Text.
	WholeText QueryKind = "text"
	// Headed gives one of Graphs, from the columns or rows that are headed X and Y.
	Headed QueryKind = "headed"
	// Lines gives as many Graphs as Rows. X is the row or column of their x values, and Y the cell of the first y.
	Lines QueryKind = "lines"
	// Block gives Numbers, row by row, from so many Rows and Cols at the cell X.
	Block QueryKind = "block"
	// Labels gives Names, from the cell X to the cell, row or column Y.
	Labels QueryKind = "labels"
)

// Query asks for a part of a file.
type Query struct {
	Kind QueryKind `json:"kind"`
	File string    `json:"file"` // as the model writes it
	// Sheet is that of a workbook, or the separator of a text.
	Sheet string `json:"sheet,omitempty"`
	X     string `json:"x,omitempty"`
	Y     string `json:"y,omitempty"`
	Rows  int    `json:"rows,omitempty"`
	Cols  int    `json:"cols,omitempty"`
}

// Answer is what a Query has found.
type Answer struct {
	Query
	Text    string    `json:"text,omitempty"`
	Names   []string  `json:"names,omitempty"`
	Numbers []float64 `json:"numbers,omitempty"`
	Graphs  []Series  `json:"graphs,omitempty"`
}

// Series is some points in the order of X.
type Series struct {
	// Name is that of a variable, and Place the file and cell of its heading.
	Name  string `json:"name,omitempty"`
	Place string `json:"place,omitempty"`
	// X is nil for values that Stella would import with no times.
	X []float64 `json:"x"`
	Y []float64 `json:"y"`
}

// Outside is all that a model has taken from other files. As Files it gives the same
// again, so that a workbook needs no other file. Workbooks and links store it as JSON.
type Outside struct {
	Answers []Answer `json:"answers,omitempty"`
	// Inputs drive their variables. Observed is held against the run.
	Inputs   []Series `json:"inputs,omitempty"`
	Observed []Series `json:"observed,omitempty"`
	// FirstDate is the date that stands for the start time, if any file has dates.
	FirstDate string `json:"first_date,omitempty"`
}

// IsEmpty reports whether the model's text is all that there is.
func (o Outside) IsEmpty() bool { return len(o.Answers)+len(o.Inputs)+len(o.Observed) == 0 }

// ErrMissing ends the refusal of a file that a model names, and that is not there.
var ErrMissing = errors.New("keep it together with the model's own file")

// ErrNoData ends the refusal of a data variable that has no values.
var ErrNoData = message.Errorf("give a table of its values over time with %s", message.Data)

// Answer implements Files.
func (o Outside) Answer(_ *Draft, q Query) (Answer, error) {
	for _, a := range o.Answers {
		isWhole := q.Kind != Block || len(a.Numbers) == q.Rows*q.Cols
		if a.Query == q && isWhole && len(a.Graphs) == q.graphs() {
			return a, nil
		}
	}
	return Answer{}, fmt.Errorf("the file %s is missing; %w", q.File, ErrMissing)
}

func (q Query) graphs() int { return map[QueryKind]int{Headed: 1, Lines: q.Rows}[q.Kind] }

// HasSeries implements Files.
func (o Outside) HasSeries(name string) (bool, error) {
	return slices.ContainsFunc(o.Inputs, func(s Series) bool { return ArrayKey(s.Name) == Key(name) }), nil
}

// AddSeries implements Files.
func (o Outside) AddSeries(d *Draft) error {
	d.Outside.Inputs = slices.Clone(o.Inputs)
	d.Outside.Observed = slices.Clone(o.Observed)
	if o.FirstDate != "" {
		d.Outside.FirstDate = o.FirstDate
	}
	return nil
}

// Ask gives the answer of some files, which may be nil, and keeps it in the draft.
func (d *Draft) Ask(from Files, q Query) (Answer, error) {
	if old, err := d.Outside.Answer(d, q); err == nil || from == nil {
		return old, err
	}
	a, err := from.Answer(d, q)
	if err == nil {
		a.Query = q
		d.Outside.Answers = append(d.Outside.Answers, a)
	}
	return a, err
}
