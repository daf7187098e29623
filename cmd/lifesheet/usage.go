package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lifesheet/lifesheet/internal/message"
)

var countList, notDigit = regexp.MustCompile(`^\d([,;/ ]+\d)+$`), regexp.MustCompile(`\D`)

// flagError words the flag library's errors for people who do not know Go.
func flagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		flag := invalid.GetFlag()
		if errors.Is(err, errRepeated) {
			return fmt.Errorf("--%s takes one value, but is given both %q and %q; give it once", flag.Name, flag.Value, invalid.GetValue())
		}
		if errors.Is(err, strconv.ErrRange) {
			return fmt.Errorf("--%s %s is too large", flag.Name, invalid.GetValue())
		}
		if counts := countList.FindString(invalid.GetValue()); flag.Name == "birth" && counts != "" {
			return fmt.Errorf("--birth takes one count; for several, give a rule, as in --rule B%s/S23", notDigit.ReplaceAllString(counts, ""))
		}
		if want := map[string]string{"int": "a whole number", "float64": "a number such as 0.4"}[flag.Value.Type()]; want != "" {
			return fmt.Errorf("--%s needs %s, not %q", flag.Name, want, invalid.GetValue())
		}
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var known []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { known = append(known, "--"+flag.Name) })
		if hint := message.Hint("--"+unknown.GetSpecifiedName(), known); hint != "" && len(unknown.GetSpecifiedName()) > 1 {
			return fmt.Errorf("%w%s", err, hint)
		}
	}
	return fmt.Errorf("%w; see \"%s --help\"", err, cmd.CommandPath())
}

// arguments accepts from least to most arguments, or any number when most is
// negative, and otherwise shows the command's usage line.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("an argument is missing; write %s", cmd.UseLine())
		case len(args) == 1 && cmd.Name() == "fit" && !cmd.Flags().Changed("data"):
			return fmt.Errorf("to name the observations, put --data before them: --data %s", args[0])
		case most == 0 && len(args) == 1 && filepath.Ext(args[0]) != "" && cmd.Flags().Lookup("output") != nil:
			return fmt.Errorf("to name the file to write, put -o before it: %s -o %s", cmd.CommandPath(), args[0])
		case most >= 0 && len(args) > most:
			return fmt.Errorf("%q is one argument too many; write %s", args[most], cmd.UseLine())
		}
		return nil
	}
}

// guard keeps a flag from silently meaning something other than what was typed.
func guard(flag *pflag.Flag) {
	switch {
	case flag.Value.Type() == "int":
		flag.Value = decimal{flag.Value}
	case flag.Name == "over-time", flag.Name == "variable" && flag.Value.Type() == "string":
		flag.Value = single{flag.Value, flag}
	}
}

var errRepeated = errors.New("the flag is repeated")

// single refuses a second variable, which would replace the first.
type single struct {
	pflag.Value
	flag *pflag.Flag
}

func (s single) Set(text string) error {
	if s.flag.Changed && text != s.String() {
		return errRepeated
	}
	return s.Value.Set(text)
}

// decimal keeps a whole-number flag from reading 010 as octal.
type decimal struct{ pflag.Value }

func (d decimal) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil {
		return err
	}
	return d.Value.Set(strconv.Itoa(n))
}
