package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lifesheet/lifesheet/internal/app"
	"github.com/lifesheet/lifesheet/model"
)

// modelFlags are the flags that mean the same on every command that runs a model.
type modelFlags struct {
	cmd    *cobra.Command
	chosen model.Options
	set    []string
	// These are read into the options only if they are given.
	random, start, stop, dt float64
	named                   bool
}

var constantFlags = []struct{ flag, constant, usage string }{
	{"birth", "BIRTH#", "BIRTH#: a dead cell with exactly `N` live neighbors is born (default 3)"},
	{"neighbor-min", "NEIGHBOR_MIN", "NEIGHBOR_MIN: a live cell with fewer than `N` dies (default 2)"},
	{"neighbor-max", "NEIGHBOR_MAX", "NEIGHBOR_MAX: a live cell with more than `N` dies (default 3)"},
}

// runWithModel adds the model flags to a command, and has it call run once
// they are read into options.
func runWithModel(cmd *cobra.Command, options *model.Options, run func(ctx context.Context, args []string) error) {
	f := &modelFlags{cmd: cmd}
	flags, r := cmd.Flags(), &f.chosen
	flags.StringVar(&r.Model, "model", "",
		"a built-in model, a TOML, Stella or Vensim file, or a workbook, as `NAME|FILE` (default life)")
	for _, c := range constantFlags {
		flags.Int(c.flag, 0, c.usage)
	}
	flags.StringArrayVar(&f.set, "set", nil, "set a constant, as `NAME=VALUE`; may be repeated")
	flags.StringVar(&r.Rule, "rule", "", "a Life-like or Generations `RULE`, such as B36/S23")
	flags.IntVar(&r.Rows, "rows", 0, "give the board `N` rows (default 10 in Life)")
	flags.IntVar(&r.Cols, "cols", 0, "give the board `N` columns (default 10 in Life)")
	flags.StringVar(&r.Edges, "edges", "", "what lies beyond the board: `dead|wrap|infinite` (default dead in Life)")
	flags.StringArrayVar(&r.Cells, "cells", nil, "start with these live `CELLS`, such as A2,B3")
	flags.StringVar(&r.Pattern, "pattern", "", "start with a pattern, as `NAME|FILE|-`")
	flags.Float64Var(&f.random, "random", 0, "start with this `SHARE` of the cells live, such as 0.4")
	flags.StringVar(&r.At, "at", "", "put the pattern's top left corner at this `CELL`")
	flags.StringVar(&r.Live, "live", "", "read this `SYMBOL` as a live cell in a grid or a printed board")
	flags.StringVar(&r.Dead, "dead", "", "read this `SYMBOL` as a dead cell in a grid or a printed board")
	flags.IntVar(&r.Seed, "seed", 0, "settle all chance with the seed `N` (default 0)")
	flags.IntVarP(&r.Generations, "generations", "g", app.DefaultGenerations, "run generations 0 to `N`")
	flags.Float64Var(&f.start, "start", 0, "start a plain model at this `TIME`")
	flags.Float64Var(&f.stop, "stop", 0, "stop a plain model at this `TIME`")
	flags.Var((*fraction)(&f.dt), "dt", "step a plain model by this `TIME`, such as 0.25 or 1/12")
	if slices.Contains([]string{"export", "run", "compare", "fit"}, cmd.Name()) {
		flags.StringArrayVar(&r.Scenarios, "scenario", nil,
			"add a run of a plain model, as `\"NAME: INPUT=VALUE; ...\"` or a Vensim .cin file; may be repeated")
	}
	flags.StringArrayVar(&r.Data, "data", nil, "read a plain model's data or observations over time from this CSV or .xlsx `FILE`; may be repeated")
	flags.StringVar(&r.Root, "root", "", "let the model read its files from all of this `FOLDER`, and not only its own")
	flags.BoolVar(&f.named, "named", false, "write a plain model's formulas with its variables' names, as in =Infected/duration")
	flags.StringVar(&r.Method, "method", "", "integrate a plain model by `euler|rk2|rk4`")

	complete(cmd, "model", cobra.ShellCompDirectiveDefault, model.Builtins()...)
	complete(cmd, "pattern", cobra.ShellCompDirectiveDefault, model.Patterns()...)
	complete(cmd, "edges", cobra.ShellCompDirectiveNoFileComp, "dead", "wrap", "infinite")
	complete(cmd, "method", cobra.ShellCompDirectiveNoFileComp, "euler", "rk2", "rk4")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		r.SeedChosen = cmd.Flags().Changed("seed")
		if *options, err = f.options(); err != nil {
			return err
		}
		return run(cmd.Context(), args)
	}
}

// fraction is a number that may also be written as 1/12, as Stella's DT often is.
type fraction float64

func (f *fraction) String() string { return strconv.FormatFloat(float64(*f), 'g', -1, 64) }
func (f *fraction) Type() string   { return "float64" }

func (f *fraction) Set(text string) error {
	above, below, divides := strings.Cut(text, "/")
	x, err := strconv.ParseFloat(above, 64)
	if divides && err == nil {
		var divisor float64
		divisor, err = strconv.ParseFloat(below, 64)
		x /= divisor
	}
	*f = fraction(x)
	return err
}

func complete(cmd *cobra.Command, flag string, directive cobra.ShellCompDirective, choices ...string) {
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, directive))
}

// given gives value if the user gave its flag, and otherwise nil.
func given[T string | int | float64 | bool](cmd *cobra.Command, flag string, value *T) *T {
	if cmd.Flags().Changed(flag) {
		return value
	}
	return nil
}

// options gives the choices that the user made, and leaves the rest zero.
func (f *modelFlags) options() (_ model.Options, err error) {
	flags, r := f.cmd.Flags(), f.chosen
	for _, name := range []string{"model", "rule", "edges", "pattern", "at", "live", "dead", "method", "root"} {
		if flags.Changed(name) && flags.Lookup(name).Value.String() == "" {
			return r, fmt.Errorf("--%s needs a value", name)
		}
	}
	switch {
	case flags.Changed("rows") && r.Rows < 1:
		return r, fmt.Errorf("--rows must be at least 1, not %d", r.Rows)
	case flags.Changed("cols") && r.Cols < 1:
		return r, fmt.Errorf("--cols must be at least 1, not %d", r.Cols)
	case !flags.Changed("generations"):
		r.Generations = 0
	default:
		if r.Generations, err = app.Generations(r.Generations); err != nil {
			return r, err
		}
	}
	r.Named = given(f.cmd, "named", &f.named)
	r.Random = given(f.cmd, "random", &f.random)
	r.Start, r.Stop, r.DT = given(f.cmd, "start", &f.start), given(f.cmd, "stop", &f.stop), given(f.cmd, "dt", &f.dt)
	err = f.constants(&r)
	return r, err
}

func (f *modelFlags) constants(r *model.Options) error {
	settings := f.set
	for _, c := range constantFlags {
		if flag := f.cmd.Flags().Lookup(c.flag); flag.Changed {
			settings = append(settings, c.constant+"="+flag.Value.String())
		}
	}
	r.Constants = map[string]float64{}
	for _, setting := range settings {
		name, text, _ := strings.Cut(setting, "=")
		name = strings.TrimSpace(name)
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if _, twice := r.Constants[name]; twice {
			return fmt.Errorf("%s is set twice; set it once", name)
		}
		if err != nil || name == "" || math.IsNaN(value) || math.IsInf(value, 0) {
			return fmt.Errorf("--set %s: write a constant's name, = and a number, as in NEIGHBOR_MAX=4", setting)
		}
		r.Constants[name] = value
	}
	return nil
}
