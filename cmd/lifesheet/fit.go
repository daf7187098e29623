package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lifesheet/lifesheet/internal/app"
)

func fitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit --data FILE --vary NAME[=LEAST:MOST]",
		Short: "Fit a plain model's constants to observations",
		Long: `Fit finds the constants and initial values that bring a plain model closest to
a table of observations, by least squares from several starts. It gives each
value with its standard error and 95% interval, and the statistics before and
after. It warns of a search that has not converged, a value on its bound, and
constants that the data cannot tell apart.

The table has a column of times or dates, and one headed with the name of each
variable that was observed. Without --vary, fit only gives the statistics.`,
		Example: `  lifesheet fit --model flu.toml --data flu.csv --vary beta --vary duration=1:10
  lifesheet fit --model flu.toml --data flu.csv --vary beta -o flu.xlsx
  lifesheet fit --model sales.mdl --data sales.xlsx --json`,
		Args: arguments(0, 0),
	}
	var job app.FitJob
	cmd.Flags().StringArrayVar(&job.Vary, "vary", nil, "fit a constant or a stock's initial value, as `NAME` or NAME=LEAST:MOST; may be repeated")
	cmd.Flags().BoolVar(&job.JSON, "json", false, "print the result as JSON")
	addOutputFlags(cmd, &job.Output, "also write the fitted model to this .xlsx, .png or .xmile `FILE`")
	cmd.Flags().BoolVar(&job.AllowLarge, "allow-large", false, "write a workbook of more than 5 million formulas")
	runWithModel(cmd, &job.Model, func(ctx context.Context, _ []string) error {
		_, err := newApp(cmd).Fit(ctx, job)
		return err
	})
	return cmd
}
