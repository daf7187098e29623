package model

import (
	"context"
	"errors"
	"strings"

	"github.com/lifesheet/lifesheet/internal/compare"
	"github.com/lifesheet/lifesheet/internal/compare/diagnose"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/request/library"
)

// CompareOptions chooses the model to compare with. The board's size and the
// start come from the files unless Options gives them.
type CompareOptions struct {
	Options
	// Variable is what the files' cells hold, if it is not the first stock.
	Variable string
}

// Verdict says whether one run agrees with the model.
type Verdict struct {
	// File is the run's path, or "Options.Input" for "-".
	File  string
	Match bool
	// First is nil if no value differs. A run may then still fail to match, as
	// when its file states other constants than the model has.
	First *Difference
	// Compared counts the file's values that the model has too, and Differing
	// those of them that differ.
	Compared, Differing int
	// Causes names the known mistakes that reproduce the whole run, such as
	// "wrapped-edges". The manual's page on compare lists them.
	Causes []string
	// Alternatives is set when the run shows too little to choose between
	// explanations. Each lists mistakes that together reproduce the run.
	Alternatives [][]string
	// Text is the whole verdict, with its notes, laid out for a terminal.
	Text string
	// Err says why this run, one of several, could not be compared.
	Err error
}

// Difference is where a run first departs from the model.
type Difference struct {
	Time     float64
	Variable string
	// Cells is empty for a plain model.
	Cells []string
	// Explanation is of the step that should have given the first cell its
	// value. A plain model has VariableExplanation instead. Both may be nil, as
	// when the start itself differs.
	Explanation         *Explanation
	VariableExplanation *VariableExplanation
}

// Compare checks other programs' output, or model files, against a model, and gives a
// verdict for each run. It reads all that "lifesheet compare" does. Paths are
// opened as Options.Model is, and "-" is read from Options.Input.
func Compare(ctx context.Context, o CompareOptions, paths ...string) ([]Verdict, error) {
	if len(paths) == 0 {
		return nil, errors.New(`there is nothing to compare; give a path, or "-" and Options.Input`)
	}
	options := compare.Options{Request: o.request(), Variable: o.Variable}
	results, err := compare.Files(ctx, input.List(o.Files, paths), options)
	if err != nil {
		return nil, library.Terms.Error(err)
	}
	var verdicts []Verdict
	for _, r := range results {
		var text strings.Builder
		_ = compare.Results{r}.WriteText(&text, library.Terms) // a Builder does not fail
		v := Verdict{File: r.File, Match: r.Match, Causes: causeNames(r.Causes), Text: text.String(), Err: library.Terms.Error(r.Err)}
		if f := r.First; f != nil {
			v.First = &Difference{Time: f.Time, Variable: f.Variable, Cells: f.Cells, Explanation: newExplanation(f.Explanation)}
			if r.Plain != nil && r.Plain.Difference != nil {
				v.First.VariableExplanation = (*VariableExplanation)(r.Plain.Difference.Explanation)
			}
		}
		for _, count := range r.Variables {
			v.Compared, v.Differing = v.Compared+count.Compared, v.Differing+count.Differing
		}
		for _, a := range r.Alternatives {
			v.Alternatives = append(v.Alternatives, causeNames(a.Causes))
		}
		verdicts = append(verdicts, v)
	}
	return verdicts, nil
}

func causeNames(causes []diagnose.Name) (names []string) {
	for _, cause := range causes {
		names = append(names, string(cause))
	}
	return names
}
