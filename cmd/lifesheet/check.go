package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lifesheet/lifesheet/internal/app"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [FILE|FOLDER]...",
		Short: "Look for faults in a plain model's units, DT and equations",
		Long: `Check prints each finding with its file and line, and says what to do about it.
It exits with 1 if any is an error: units that do not fit, a DT that makes the run
unstable, or a model that cannot be read or run. Advice leaves the status at 0.`,
		Example: `  lifesheet check --model sir
  lifesheet check --model supply.stmx --set lag=0.3
  lifesheet check hand-ins --json`,
	}
	var job app.CheckJob
	cmd.Flags().BoolVar(&job.JSON, "json", false, "print the findings as JSON")
	runWithModel(cmd, &job.Model, func(ctx context.Context, paths []string) error {
		job.Paths = paths
		if isSound, err := newApp(cmd).Check(ctx, job); err != nil || isSound {
			return err
		}
		return errFound
	})
	return cmd
}
