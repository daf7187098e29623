package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
)

const fitted = 10

// fit times the fit of the flu, and that of ten constants of a chain of 30 tanks, which has 100 variables.
func (b *bench) fit() error {
	module, _, err := b.run(command{"go", "list", "-m", "-f", "{{.Dir}}"})
	if err != nil {
		return err
	}
	examples := strings.TrimSpace(module) + "/examples/"
	flu := command{b.lifesheet, "fit", "--model", examples + "flu.toml", "--data", examples + "flu.csv", "--vary", "beta", "--vary", "duration"}
	if err := os.WriteFile(b.path("tanks.toml"), tanks(), 0o644); err != nil {
		return err
	}
	truth := command{b.lifesheet, "run", "--model", b.path("tanks.toml"), "--every", "2", "--force", "-o", b.path("tanks.csv")}
	chain := command{b.lifesheet, "fit", "--model", b.path("tanks.toml"), "--data", b.path("tanks.csv"), "--json"}
	for i := range fitted {
		truth = append(truth, "--set", fmt.Sprintf("time%d=%v", i, trueTime(i)))
		chain = append(chain, "--vary", fmt.Sprint("time", i))
	}
	if _, _, err := b.run(truth); err != nil {
		return err
	}
	if err := b.findsTheTruth(chain); err != nil {
		return err
	}
	samples, err := b.timeInTurn(flu, chain)
	if err != nil {
		return err
	}
	printRow("Fitting the flu", seconds(samples[0].seconds), "", atMost(0.2).assess(samples[0].seconds, "s"))
	printRow("Fitting 10 constants of 100 variables, over 1,000 steps", seconds(samples[1].seconds), "", atMost(10).assess(samples[1].seconds, "s"))
	return nil
}

func trueTime(i int) float64 { return 0.7 + float64(i*7%fitted)/2 }

func tanks() []byte {
	text := []byte("format = 2\ntime = { stop = 100, dt = 0.1 }\n")
	for i := range fitted {
		text = fmt.Appendf(text, "constants.time%d = 2\n", i)
	}
	const count = 30
	for i := range count {
		text = fmt.Appendf(text, "stocks.Tank%d = %d\n", i, 100/(1+i))
		text = fmt.Appendf(text, "auxiliaries.head%d = 'Tank%[1]d / (1 + Tank%d / 50)'\n", i, (i+1)%count)
		text = fmt.Appendf(text, "flows.pipe%d = { from = 'Tank%[1]d', to = 'Tank%d', equation = 'head%[1]d / time%[3]d' }\n", i, (i+1)%count, i%fitted)
	}
	return text
}

func (b *bench) findsTheTruth(fit command) error {
	out, _, err := b.run(fit)
	if err != nil {
		return err
	}
	var result struct{ Constants []struct{ Value float64 } }
	if err := json.Unmarshal([]byte(out), &result); err != nil {
		return err
	}
	for i, c := range result.Constants {
		if math.Abs(c.Value/trueTime(i)-1) > 1e-6 {
			return fmt.Errorf("time%d is fitted as %v, and is %v", i, c.Value, trueTime(i))
		}
	}
	return nil
}
