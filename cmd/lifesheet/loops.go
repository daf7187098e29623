package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lifesheet/lifesheet/internal/app"
)

func loopsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "loops",
		Short: "Tell which feedback loop drives a plain model, and when",
		Long: `Loops finds a plain model's feedback loops, and gives each one's share of the
behavior at every step. Reinforcing loops are named R1, R2 and so on, and
balancing ones B1, B2 and so on, by their mean shares.`,
		Example: `  lifesheet loops --model sir
  lifesheet loops --model sir --time 10
  lifesheet loops --model bass -o bass.png
  lifesheet loops --model market.stmx --json`,
		Args: arguments(0, 0),
	}
	var job app.LoopsJob
	time := cmd.Flags().Float64("time", 0, "rank the loops at this `TIME`")
	cmd.Flags().BoolVar(&job.JSON, "json", false, "print JSON, with every loop's share at every step")
	addOutputFlags(cmd, &job.Output, "write to this `FILE`; a .png charts the shares")
	runWithModel(cmd, &job.Model, func(ctx context.Context, _ []string) error {
		job.Time = given(cmd, "time", time)
		return newApp(cmd).Loops(ctx, job)
	})
	return cmd
}
