package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// growth times three jobs at two sizes, a factor of ten apart. It counts CPU
// time, which a busy machine disturbs less than the clock.
func (b *bench) growth() error {
	jobs := []struct {
		title string
		model func(size int) string
		size  int
		args  command
	}{
		{"Workbook of a dense model, %d arrows", denseModel, 21, command{"export", "-o", b.path("dense.xlsx")}},
		{"XMILE of a chain of %d stocks", chainModel, 1000, command{"export", "-o", b.path("chain.stmx")}},
		{"Sweep of an array of %d stocks", arrayModel, 3000, command{"sweep", "--vary", "k=0.1,0.2", "--variable", "s[d1]"}},
	}
	for _, job := range jobs {
		if err := errors.Join(b.writeVensim("small.mdl", job.model(job.size)), b.writeVensim("large.mdl", job.model(10*job.size))); err != nil {
			return err
		}
		on := func(file string) command {
			return slices.Concat(command{b.lifesheet}, job.args, command{"--force", "--model", b.path(file)})
		}
		samples, err := b.timeInTurn(on("small.mdl"), on("large.mdl"))
		if err != nil {
			return err
		}
		small, large := samples[0].cpu, samples[1].cpu
		printRow(fmt.Sprintf(job.title, 10*job.size), seconds(large)+" of CPU", "a tenth of it, "+seconds(small), atMost(15).assess(large/small, "times"))
	}
	return nil
}

// writeVensim writes equations, one to a line, as a model with the constant k.
func (b *bench) writeVensim(name, equations string) error {
	equations += "k = 0.1\nINITIAL TIME = 0\nFINAL TIME = 20\nTIME STEP = 1\nSAVEPER = 1\n"
	return os.WriteFile(b.path(name), []byte("{UTF-8}\n"+strings.ReplaceAll(equations, "\n", " ~~|\n")), 0o644)
}

// denseModel has as many stocks as the arrows allow, if every flow reads them all and k.
func denseModel(arrows int) string {
	var stocks []string
	for n := 1; n*(n+1) <= arrows; n++ {
		stocks = append(stocks, fmt.Sprint("s", n))
	}
	text := ""
	for _, s := range stocks {
		text += fmt.Sprintf("%s = INTEG(to_%[1]s, 1)\nto_%[1]s = k * (%s)\n", s, strings.Join(stocks, " + "))
	}
	return text
}

func chainModel(stocks int) string {
	var text strings.Builder
	text.WriteString("f0 = k\n")
	for i := 1; i <= stocks; i++ {
		fmt.Fprintf(&text, "s%d = INTEG(f%d - f%[1]d, 1)\nf%[1]d = k * s%[1]d\n", i, i-1)
	}
	return text.String()
}

// arrayModel has a constant for each stock, which is its initial value.
func arrayModel(stocks int) string {
	return fmt.Sprintf("D: (d1-d%d)\ns[D] = INTEG(-k * s[D], 1)\n", stocks)
}
