package model

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/request/library"
)

// Clock says which times the run of a plain model has.
type Clock struct {
	Start, Stop, DT float64
	// Every is the time between the steps that are saved, or 0 if all are.
	Every float64
	Units string
	// Method is "euler", "rk2" or "rk4".
	Method string
}

// Clock gives the clock of a plain model. For a board model, plain is false,
// which is how a program tells the two kinds apart.
func (m *Model) Clock() (clock Clock, plain bool) {
	p := library.Open(m).Plain
	if p == nil {
		return Clock{}, false
	}
	c := p.Clock
	return Clock{c.Start, c.Stop, c.DT, c.Every, c.Units, string(c.Method)}, true
}

// Step is a plain model at one time. It never changes.
type Step struct {
	model  *plain.Model
	values []float64
}

func captureStep(r *plain.Run) *Step { return &Step{r.Model, slices.Clone(r.Values)} }

// Time gives the step's time.
func (s *Step) Time() float64 { return s.values[plain.Time] }

// Value gives that of one of the model's Variables. Names ignore case, and a
// space is an underscore.
func (s *Step) Value(variable string) (float64, error) {
	v, err := s.model.Variable(variable)
	if err != nil {
		return 0, err
	}
	return s.values[v.Slot], nil
}

func (m *Model) plain() (*plain.Model, error) {
	switch c := library.Open(m); {
	case c.Plain != nil:
		return c.Plain.Model, nil
	case c.Board == nil:
		return nil, library.ErrEmpty
	}
	return nil, fmt.Errorf("%s is a board model, which has generations; use Run, At and Inspect", m.Name())
}

// Steps yields each saved step of a plain model in turn, or ends with an error.
func (m *Model) Steps(ctx context.Context) iter.Seq2[*Step, error] {
	return func(yield func(*Step, error) bool) {
		p, err := m.plain()
		if err == nil {
			err = p.Each(ctx, func(r *plain.Run) error {
				if p.Clock.Saves(r.Step()) && !yield(captureStep(r), nil) {
					return errStopped
				}
				return nil
			})
		}
		if err != nil && !errors.Is(err, errStopped) {
			yield(nil, err)
		}
	}
}

// AtTime runs a plain model to the step nearest a time.
func (m *Model) AtTime(ctx context.Context, time float64) (*Step, error) {
	p, err := m.plain()
	if err != nil {
		return nil, err
	}
	r, err := p.At(ctx, time)
	if err != nil {
		return nil, err
	}
	return captureStep(r), nil
}

// VariableExplanation is the account of one variable of a plain model at one
// time. As JSON it is what "lifesheet inspect --json" prints.
type VariableExplanation struct {
	Name string `json:"name"`
	// Kind is "stock", "flow", "auxiliary" or "constant".
	Kind  string  `json:"kind"`
	Time  float64 `json:"time"`
	Value float64 `json:"value"`
	Units string  `json:"units"`
	About string  `json:"about"`
	// Equation gives the value. After the start, that of a stock reads the step
	// before. Filled is the equation with its values, which Inputs has by name.
	Equation string             `json:"equation"`
	Filled   string             `json:"filled"`
	Inputs   map[string]float64 `json:"inputs"`
	// Remarks are sentences on what else settles the value, such as a limit.
	Remarks []string `json:"remarks"`
	// Address and Formula are those in the workbook. A constant has no formula.
	Address string `json:"address"`
	Formula string `json:"formula"`
	// Text is all of this, laid out for a terminal.
	Text string `json:"-"`
}

// InspectVariable runs a plain model to the step nearest a time, and explains
// one variable there.
func (m *Model) InspectVariable(ctx context.Context, name string, time float64) (*VariableExplanation, error) {
	p, err := m.plain()
	if err != nil {
		return nil, err
	}
	a, err := explain.Variable(ctx, p, name, time)
	return (*VariableExplanation)(a), err
}
