package app

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strconv"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/model"
)

// InspectJob holds the choices of Inspect.
type InspectJob struct {
	Model model.Options
	// Name is a cell of a board model, or a variable of a plain one.
	Name       string
	Generation *int     // 0 if nil
	Time       *float64 // the start if nil
	JSON       bool
}

// Inspect writes the account of one cell's step, or of one variable.
func (a App) Inspect(ctx context.Context, j InspectJob) error {
	generation := *cmp.Or(j.Generation, new(0))
	if last := j.Model.Generations; last == 0 && generation > DefaultGenerations {
		j.Model.Generations = generation
	} else if j.Generation == nil && last > 0 {
		a.note(message.New("%s is the length of the run; to explain generation %d, use %s",
			message.Generations, last, message.Generation.Is(strconv.Itoa(last))))
	}
	m, err := a.Model(ctx, j.Model)
	if err != nil {
		return err
	}
	switch clock, isPlain := m.Clock(); {
	case isPlain && j.Generation != nil:
		return message.Errorf("%s is a plain model, with no generations; use %s", m.Name(), message.Time)
	case isPlain:
		return a.inspectVariable(ctx, m, j, *cmp.Or(j.Time, &clock.Start))
	case j.Time != nil:
		return message.Errorf("%s is a board model, which steps by generations; use %s", m.Name(), message.Generation)
	}
	cell, err := grid.ParseCell(j.Name)
	if err != nil {
		return err
	}
	update, finish := a.Progress("generations")
	explanation, err := library.Open(m).Explain(ctx, cell, generation, update)
	finish()
	if err != nil {
		return err
	}
	if j.JSON {
		return writeJSON(a.Out, explanation)
	}
	return explanation.WriteText(a.Out, a.Terms)
}

func (a App) inspectVariable(ctx context.Context, m *model.Model, j InspectJob, time float64) error {
	explanation, err := m.InspectVariable(ctx, j.Name, time)
	if err != nil {
		return err
	}
	times, _ := m.Clock()
	if clock := (draft.Clock{DT: times.DT}); clock.Brief(explanation.Time) != clock.Brief(time) {
		a.note(message.New("the step nearest time %s is at %s", clock.Brief(time), clock.Brief(explanation.Time)))
	}
	if j.JSON {
		return writeJSON(a.Out, explanation)
	}
	_, err = io.WriteString(a.Out, explanation.Text)
	return err
}

func writeJSON[T explain.Explanation | model.VariableExplanation | model.Feedback | model.Fit | checksJSON](w io.Writer, explanation *T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(explanation); err != nil {
		return fmt.Errorf("cannot print the explanation: %w", err)
	}
	return nil
}
