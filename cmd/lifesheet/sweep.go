package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lifesheet/lifesheet/internal/app"
)

func sweepCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep --vary NAME=FROM:TO:STEP | --uncertain NAME=DISTRIBUTION",
		Short: "Repeat a model over constants, seeds or uncertain inputs",
		Long: `Sweep runs a model at each value of one or two constants, many times with
different seeds. It gives each measure's mean with a 95% confidence interval,
as CSV or as a workbook with charts. START_DENSITY, the share of live cells
that --random sets, can be varied in any board model.

For a plain model it gives the stocks, and can vary any constant, an initial
value by its stock's name, or DT. Seeds matter only if the model uses chance.

--over-time follows one measure or variable through the run instead, with a
curve for each setting.

--uncertain samples any number of a plain model's inputs, and gives percentiles
of the runs, with bands over time, histograms and the inputs that matter most.
It takes uniform(LEAST,MOST), triangular(LEAST,LIKELIEST,MOST),
normal(MEAN,DEVIATION) and lognormal(MEAN,DEVIATION), or SEED for chance alone.

In a plain model --variable also takes peak(X), peak_time(X), least(X) and
total(X).`,
		Example: `  lifesheet sweep --model percolation --vary POROSITY=0.4:0.8:0.02 -g 300 -o percolation.xlsx
  lifesheet sweep --model ising --vary TEMPERATURE=1.5:3.5:0.1 -g 1000 --burn-in 400
  lifesheet sweep --vary START_DENSITY=0:1:0.1 --vary NEIGHBOR_MAX=3:4:1 --edges wrap
  lifesheet sweep --vary 'BIRTH#=2,3,4' --over-time population -o birth.xlsx
  lifesheet sweep --model sir --vary contacts=2:8:2 --over-time Infected -o sir.png
  lifesheet sweep --model sir --uncertain "contacts=uniform(4,8)" --variable "peak(Infected)" -o risk.xlsx`,
		Args: arguments(0, 0),
	}
	var job app.SweepJob
	cmd.Flags().StringArrayVar(&job.Vary, "vary", nil, "step a constant, as `NAME=FROM:TO:STEP` or NAME=A,B,C; may be given twice")
	cmd.Flags().StringArrayVar(&job.Uncertain, "uncertain", nil, "sample an input, as `NAME=uniform(4,8)` or the like; may be repeated")
	runs := cmd.Flags().Int("runs", 0, fmt.Sprintf("make `N` runs at each value, with seeds counting up from --seed (default %d; %d in all with --uncertain)",
		app.DefaultRuns, app.DefaultStudyRuns))
	cmd.Flags().BoolVar(&job.Percentiles, "percentiles", false, "with --vary, also give the percentiles of the runs at each value")
	burnIn := cmd.Flags().Float64("burn-in", 0, "average over the generations or times after `N` (default: the last one alone)")
	cmd.Flags().StringArrayVar(&job.Variables, "variable", nil, "give only the measure or variable with this `NAME`; may be repeated")
	cmd.Flags().StringVar(&job.OverTime, "over-time", "", "follow the measure or variable with this `NAME` through the run")
	addOutputFlags(cmd, &job.Output, "write to this .csv, .xlsx or .png `FILE` instead of standard output")
	runWithModel(cmd, &job.Model, func(ctx context.Context, _ []string) error {
		job.Runs, job.BurnIn = given(cmd, "runs", runs), given(cmd, "burn-in", burnIn)
		return app.Sweep(ctx, newApp(cmd), job)
	})
	return cmd
}
