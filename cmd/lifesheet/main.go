// Command lifesheet writes system-dynamics models and cellular automata as Excel workbooks
// of live formulas, explains them, and compares them with data and with other programs' output.
// Run "lifesheet help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/lifesheet/lifesheet/internal/message"
)

// errFound makes the exit status 1. The command has already said why.
var errFound = errors.New("a difference or a fault was found")

func main() { os.Exit(execute()) }

func execute() int {
	// A closed pipe must come back as an error, so that we can clean up.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once

	root := rootCommand()
	root.SetIn(&interruptible{ctx: ctx, in: os.Stdin})
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errFound):
		return 1
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "lifesheet: interrupted")
	case errors.Is(err, syscall.EPIPE): // the reader, such as head, has all it wants
	default:
		fmt.Fprintln(os.Stderr, "lifesheet:", message.OneLine(flagTerms.Error(err).Error()))
	}
	return 2
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "lifesheet",
		Short: "System-dynamics models as Excel workbooks of live formulas",
		Long: `lifesheet writes a system-dynamics model as an Excel workbook of live formulas,
with its charts and its stock-and-flow diagram. It opens Stella and Vensim files
and its own, finds their loops and faults, compares policies, and fits data.

Its default model is a textbook's Game of Life, in which each cell is a stock.
A cell's name puts the row first: B4 is row B, column 4.`,
		Example: `  lifesheet export                         write life.xlsx
  lifesheet inspect B4                     explain the flow of cell B4
  lifesheet run --pattern glider           print a glider's generations
  lifesheet export --model fishery.stmx    write a Stella model's workbook
  lifesheet loops --model sir              tell which loop drives an epidemic
  lifesheet compare stella.csv             check another program's output`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().String("encoding", "", "read any text that is not Unicode in the encoding `NAME`, such as windows-1251")
	root.SetFlagErrorFunc(flagError)
	for _, cmd := range []*cobra.Command{
		exportCommand(), runCommand(), inspectCommand(), loopsCommand(), checkCommand(), fitCommand(), compareCommand(), sweepCommand(),
		assignCommand(), gradeCommand(), modelsCommand(), patternsCommand(),
	} {
		cmd.Flags().SortFlags = false
		cmd.Flags().VisitAll(guard)
		root.AddCommand(cmd)
	}
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, args []string) error {
		_, _, err := root.Find(args)
		return err
	}
	return root
}

// version is the one that Go stamps on a binary built from a clone.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "v0.0.0-devel"
}
