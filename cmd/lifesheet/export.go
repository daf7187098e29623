package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lifesheet/lifesheet/internal/app"
)

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write a workbook of live formulas, a diagram, or an XMILE model",
		Long: `Export writes a model as an Excel workbook in which every step is live
formulas. A file that ends in .xmile or .stmx gets the model as XMILE, for
Stella and other simulators. One that ends in .svg gets the stock-and-flow
diagram with its values.`,
		Example: `  lifesheet export
  lifesheet export --pattern glider --edges wrap -o glider.xlsx
  lifesheet export --rows 50 --cols 150 --random 0.4 -g 100 -o large.xlsx
  lifesheet export --model forest-fire
  lifesheet export --model sir.stmx --dt 0.125 --named
  lifesheet export --model sir --scenario "Masks: contacts=4.5" --scenario "Drug: duration=3.5"
  lifesheet export -o b4.svg --cell B4 --generation 2
  lifesheet export -o life.xmile`,
		Args: arguments(0, 0),
	}
	var job app.ExportJob
	addOutputFlags(cmd, &job.Output, "write this `FILE` (default life.xlsx, or a plain model's name)")
	cmd.Flags().BoolVar(&job.AllowLarge, "allow-large", false, "allow a workbook of more than 5 million formulas")
	cmd.Flags().StringVar(&job.Cell, "cell", "", "draw this `CELL` in an .svg (default B4)")
	generation := cmd.Flags().Int("generation", 0, "draw generation `N` in an .svg (default 0)")
	time := cmd.Flags().Float64("time", 0, "draw a plain model at time `T` in an .svg (default its start)")
	runWithModel(cmd, &job.Model, func(ctx context.Context, _ []string) error {
		job.DefaultName = !cmd.Flags().Changed("output")
		job.Generation, job.Time = given(cmd, "generation", generation), given(cmd, "time", time)
		return newApp(cmd).Export(ctx, job)
	})
	return cmd
}
