package main

import (
	"os"
	"strings"
)

// earlier is the last release whose plain workbooks had no Variables, Loops or Checks.
const earlier = "537f5a5"

// openPlain times LibreOffice loading plain workbooks, beside those of the earlier release, which it builds from the history.
func (b *bench) openPlain() error {
	module, _, err := b.run(command{"go", "list", "-m", "-f", "{{.Dir}}"})
	if err != nil {
		return err
	}
	old := b.path("earlier.exe")
	if err := b.runAll(
		command{"git", "clone", "--no-checkout", strings.TrimSpace(module), b.path("earlier")},
		command{"git", "-C", b.path("earlier"), "checkout", earlier},
		command{"go", "-C", b.path("earlier"), "build", "-o", old, "./cmd/lifesheet"},
	); err != nil {
		return err
	}
	if err := os.WriteFile(b.path("tanks.toml"), tanks(), 0o644); err != nil {
		return err
	}
	for _, c := range []struct{ title, model string }{{"sir", "sir"}, {"100 variables over 1,000 steps", b.path("tanks.toml")}} {
		export := func(program, file string, flags ...string) command {
			return append(command{program, "export", "--model", c.model, "--force", "-o", b.path(file)}, flags...)
		}
		load := func(file string) command { return b.soffice(ourSetup, file) }
		if err := b.runAll(export(old, "old.xlsx"), export(b.lifesheet, "new.xlsx"), export(b.lifesheet, "named.xlsx", "--named"), load("old.xlsx")); err != nil {
			return err
		}
		samples, err := b.timeInTurn(load("old.xlsx"), load("new.xlsx"), load("named.xlsx"))
		if err != nil {
			return err
		}
		for i, file := range []string{"new", "named"} {
			if _, err := b.size("saved/" + file + "-Setup.csv"); err != nil { // soffice exits with status 0 even when it fails
				return err
			}
			then, now := samples[0].seconds, samples[1+i].seconds
			printRow("Opening "+c.title+[]string{"", ", named"}[i], seconds(now), "release "+earlier+", "+seconds(then), atMost(1.5).assess(now/then, "times as long"))
		}
	}
	return nil
}

func (b *bench) runAll(commands ...command) error {
	for _, c := range commands {
		if _, _, err := b.run(c); err != nil {
			return err
		}
	}
	return nil
}
