package app

import (
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/lifesheet/lifesheet/internal/board/pattern"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/model"
)

// ListModels writes a line for each built-in model.
func (a App) ListModels(ctx context.Context) error {
	table := tabwriter.NewWriter(a.Out, 0, 0, 2, ' ', 0)
	for _, name := range model.Builtins() {
		m, err := model.New(ctx, model.Options{Model: name})
		if err != nil {
			return err
		}
		constants := library.Open(m).System.Names(system.Constant, system.Table)
		fmt.Fprintf(table, "%s\t%s\t%s\n", name, m.Title(), strings.Join(constants, ", "))
	}
	return table.Flush()
}

// PrintModel writes the file of a built-in model.
func (a App) PrintModel(name string) error {
	text, ok := builtin.Text(name)
	if !ok {
		return fmt.Errorf("there is no built-in model %q%s", name, message.Choices(name, model.Builtins()))
	}
	_, err := io.WriteString(a.Out, text)
	return err
}

// ListPatterns writes a line for each built-in pattern.
func (a App) ListPatterns() error {
	table := tabwriter.NewWriter(a.Out, 0, 0, 2, ' ', 0)
	for _, known := range pattern.Builtins() {
		p, err := known.Pattern()
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", known.Name, p.Size, known.About)
	}
	return table.Flush()
}

// PrintPattern writes a built-in pattern as RLE.
func (a App) PrintPattern(name string) error {
	known, ok := pattern.Lookup(name)
	if !ok {
		return message.Errorf("there is no built-in pattern %q%s", name, request.PatternHint(name))
	}
	_, err := io.WriteString(a.Out, known.Text)
	return err
}
