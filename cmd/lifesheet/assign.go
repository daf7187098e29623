package main

import (
	"github.com/spf13/cobra"

	"github.com/lifesheet/lifesheet/internal/app"
)

func assignCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "assign ROSTER -o DIR",
		Short: "Write a different exercise, and its key, for each student",
		Long: `assign reads a class list, in CSV or xlsx with columns for id and name, and
writes DIR/students/ID.xlsx, DIR/keys/ID.xlsx and DIR/assignment.json. Each
student takes one step of Life on a board of their own. It says which columns it
used, and which rows it skipped.

A board depends only on the seed and the student's id. Run assign again on the
same folder to add a late student: it keeps the folder's task and seed.`,
		Example: `  lifesheet assign roster.csv -o lab1 --seed 48151
  lifesheet assign roster.xlsx -o lab2 --task values
  lifesheet assign gradebook.csv -o lab3 --id-column "SIS User ID"`,
		Args: arguments(1, 1),
	}
	var job app.AssignJob
	flags := cmd.Flags()
	flags.StringVarP(&job.Output.Path, "output", "o", "", "write into the folder `DIR`")
	task := flags.String("task", app.Tasks()[0], "the `TASK`: formulas, one for each grid, or values, worked by hand")
	seed := flags.Int("seed", 0, "draw the boards with the seed `N` (default 0)")
	flags.StringVar(&job.RosterOptions.IDColumn, "id-column", "", "take the ids from `COLUMN`: a header, a number or a letter")
	flags.StringArrayVar(&job.RosterOptions.NameColumns, "name-column", nil, "take the names from `COLUMN`; repeat it for a name in two columns")
	flags.StringVar(&job.RosterOptions.Sheet, "sheet", "", "read only the sheet `NAME` of a workbook")
	flags.BoolVar(&job.Output.Force, "force", false, "replace files that differ")
	complete(cmd, "task", cobra.ShellCompDirectiveNoFileComp, app.Tasks()...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		job.Roster, job.Task, job.Seed = args[0], given(cmd, "task", task), given(cmd, "seed", seed)
		return newApp(cmd).Assign(cmd.Context(), job)
	}
	return cmd
}
