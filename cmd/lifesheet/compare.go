package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lifesheet/lifesheet/internal/app"
)

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare FILE...",
		Short: "Check another program's output against the model",
		Long: `Compare says whether a run agrees with the model, where it first departs, and
which known mistake explains that. It reads tables from Stella, Vensim, PySD
and SDEverywhere, NetLogo worlds, Golly files, printed boards, and lifesheet's
own output and workbooks. "-" is standard input, and a folder is its files.

The board's size and the start come from the file unless flags give them, and
-g stops the comparison early. Files that hold one time each make one run.

With a plain model as --model, columns are found by name, and the first
variable that departs is shown with its equation. --stop ends that early.

A FILE may be a model: TOML, XMILE or Vensim. It is run as it stands, so flags
such as --set and --dt change only the model that it is compared with.

The exit status is 0 for a match, 1 for a difference and 2 for an error.`,
		Example: `  lifesheet compare stella.csv
  python life.py | lifesheet compare - --edges wrap
  lifesheet compare start.rle later.mc
  lifesheet compare life.xlsx
  lifesheet compare vensim.tab --model sir.mdl
  lifesheet compare handins --model key.stmx
  lifesheet compare stella.csv --report differences.xlsx`,
		Args: arguments(1, -1),
	}
	var job app.CompareJob
	cmd.Flags().BoolVar(&job.JSON, "json", false, "print the verdict as JSON")
	report := cmd.Flags().String("report", "", "also write a workbook with the differences marked, as `FILE.xlsx`")
	cmd.Flags().BoolVar(&job.Force, "force", false, "replace the report if it exists")
	cmd.Flags().BoolVar(&job.AllowLarge, "allow-large", false, "write a report of more than 5 million formulas")
	cmd.Flags().StringVar(&job.Variable, "variable", "", "the file's cells hold the stock, auxiliary or flow with this `NAME`")
	runWithModel(cmd, &job.Model, func(ctx context.Context, paths []string) error {
		job.Paths, job.Report = paths, given(cmd, "report", report)
		if match, err := newApp(cmd).Compare(ctx, job); err != nil || match {
			return err
		}
		return errFound
	})
	generations := cmd.Flags().Lookup("generations")
	generations.Usage, generations.DefValue = "compare up to generation `N`; for a board with no time, its generation", "0"
	return cmd
}
