package model

import (
	"context"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/explain"
	"github.com/lifesheet/lifesheet/internal/request/library"
)

// Explanation is the account of one cell's step. As JSON it is what
// "lifesheet inspect --json" prints.
type Explanation struct {
	Cell       string `json:"cell"`
	Generation int    `json:"generation"`
	Sentence   string `json:"sentence"`
	// Stock and Next are the first stock, before and after the step. Neighbors
	// is the first variable that reads other cells, and Flow is the first flow
	// of that stock; each is nil in a model that has none.
	Stock     *Value `json:"stock"`
	Neighbors *Value `json:"neighbors"`
	Flow      *Value `json:"flow"`
	Next      *Value `json:"next"`
	// Neighborhood is the 3 by 3 cells around this one, with nil for those
	// that Neighbors does not read.
	Neighborhood [][]*float64 `json:"neighborhood"`
	// Variables has every stock, and then every value in the order of calculation.
	Variables []*Value `json:"variables"`
	// Text is all of this, laid out for a terminal.
	Text string `json:"-"`
}

// Value is one variable of a cell, with its address and formula in the workbook.
type Value struct {
	Name     string  `json:"name"`
	Value    float64 `json:"value"`
	Equation string  `json:"equation,omitempty"`
	Filled   string  `json:"filled,omitempty"` // the equation with its values
	Address  string  `json:"address"`
	Formula  string  `json:"formula"`
}

// Inspect runs a board model to a generation, and explains one cell's step from it.
func (m *Model) Inspect(ctx context.Context, c Cell, generation int) (*Explanation, error) {
	e, err := library.Open(m).Explain(ctx, grid.Cell(c), generation, nil)
	if err != nil {
		return nil, library.Terms.Error(err)
	}
	return newExplanation(e), nil
}

func newExplanation(e *explain.Explanation) *Explanation {
	if e == nil {
		return nil
	}
	var text strings.Builder
	_ = e.WriteText(&text, library.Terms) // a Builder does not fail
	public := &Explanation{
		Cell: e.Cell, Generation: e.Generation, Sentence: e.Sentence, Neighborhood: e.Neighborhood, Text: text.String(),
		Stock: (*Value)(e.Stock), Neighbors: (*Value)(e.Neighbors), Flow: (*Value)(e.Flow), Next: (*Value)(e.Next),
	}
	for _, v := range e.Variables {
		public.Variables = append(public.Variables, (*Value)(v))
	}
	return public
}
