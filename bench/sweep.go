package main

import (
	_ "embed"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
)

//go:embed testdata/sir.c
var sirSource []byte

// sweep times many runs of sir against the same model written by hand in C. CPU
// seconds count all cores, and so stand for the time on one.
func (b *bench) sweep() error {
	if err := os.WriteFile(b.path("sir.c"), sirSource, 0o644); err != nil {
		return err
	}
	if _, _, err := b.run(command{"cc", "-O2", "-o", b.executable("sir"), b.path("sir.c")}); err != nil {
		return err
	}
	uncertain := func(more ...string) command {
		return append(command{b.lifesheet, "sweep", "--model", "sir", "--uncertain", "contacts=uniform(4,8)"}, more...)
	}
	byHand, sampled := command{b.executable("sir"), "100000"}, uncertain("--runs", "100000")
	if err := b.sameMean(sampled, byHand); err != nil {
		return err
	}
	samples, err := b.timeInTurn(byHand, sampled,
		command{b.lifesheet, "sweep", "--model", "sir", "--vary", "contacts=4:7.99:0.01", "--vary", "duration=3:7.98:0.02"},
		uncertain("--runs", "10000", "--over-time", "Infected", "--dt", "0.05"))
	if err != nil {
		return err
	}
	for i, name := range []string{"100,000 runs of sir, --uncertain", "The same by --vary, with a row for each"} {
		own, rival := samples[1+i].cpu, samples[0].cpu
		printRow(name, seconds(own), "C by hand, "+seconds(rival), atMost(3).assess(own/rival, "times as long"))
	}
	printRow("Peak memory of bands over 1,200 steps, 10,000 runs", megabytes(samples[3].peak), "", atMost(100).assess(samples[3].peak/1e6, "MB"))
	return nil
}

// sameMean holds the mean in the last row of a study to the one that the C program prints.
func (b *bench) sameMean(study, byHand command) error {
	var means [2]float64
	for i, c := range []command{study, byHand} {
		out, _, err := b.run(c)
		if err != nil {
			return err
		}
		fields := strings.Split(lastLine(out), ",")
		if means[i], err = strconv.ParseFloat(fields[min(1, len(fields)-1)], 64); err != nil {
			return err
		}
	}
	if math.Abs(means[0]/means[1]-1) > 1e-6 {
		return fmt.Errorf("lifesheet's mean is %v, but that of the C program %v", means[0], means[1])
	}
	return nil
}
