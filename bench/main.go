// Bench measures lifesheet side by side with libxlsxwriter, excelize's
// StreamWriter, Golly, SDEverywhere and C written by hand, and prints a Markdown table.
// Run it on an idle machine, from anywhere in the module:
//
//	go run ./bench
//	go run ./bench -only export,life -repeats 3
//
// It needs cc, libxlsxwriter, soffice, bgolly and SDEverywhere, which .ci/run installs.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
)

// Linux counts a parent's memory toward its child's peak, so the parts that
// report memory come first, while this process is still small.
var parts = []struct {
	name    string
	measure func(*bench) error
}{
	{"export", (*bench).export},
	{"scale", (*bench).scale},
	{"plain", (*bench).plain},
	{"sweep", (*bench).sweep},
	{"fit", (*bench).fit},
	{"open", (*bench).open},
	{"open-plain", (*bench).openPlain},
	{"life", (*bench).life},
	{"models", (*bench).models},
	{"growth", (*bench).growth},
}

func main() {
	var names []string
	for _, part := range parts {
		names = append(names, part.name)
	}
	only := flag.String("only", strings.Join(names, ","), "the `parts` to run")
	repeats := flag.Int("repeats", 5, "how many times to run each program")
	flag.Parse()
	chosen := strings.Split(*only, ",")
	if flag.NArg() > 0 || *repeats < 1 || slices.ContainsFunc(chosen, func(name string) bool { return !slices.Contains(names, name) }) {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(chosen, *repeats); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
}

func run(chosen []string, repeats int) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // Only scratch files are left.
	b := &bench{ctx: ctx, dir: dir, repeats: repeats}
	if b.lifesheet, err = b.buildGo("cmd/lifesheet"); err != nil {
		return err
	}
	fmt.Printf("Medians of %d interleaved runs of whole processes, on %s/%s with %d cores, built with %s.\n\n",
		repeats, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	fmt.Print("| Measure | lifesheet | Against | Result | Target | Verdict |\n|---|---|---|---|---|---|\n")
	for _, part := range parts {
		if slices.Contains(chosen, part.name) {
			if err := part.measure(b); err != nil {
				return fmt.Errorf("%s: %w", part.name, err)
			}
		}
	}
	for _, note := range b.notes {
		fmt.Printf("\n%s\n", note)
	}
	return nil
}

// A target is a bound on a result.
type target struct {
	bound   float64
	isUpper bool
}

func atLeast(bound float64) target { return target{bound, false} }
func atMost(bound float64) target  { return target{bound, true} }

// assess gives a result, its target and the verdict as three cells of the table.
func (t target) assess(result float64, unit string) string {
	side, met := "at least", result >= t.bound
	if t.isUpper {
		side, met = "at most", result <= t.bound
	}
	verdict := "**missed**"
	if met {
		verdict = "met"
	}
	return fmt.Sprintf("%.2f %s | %s %g | %s", result, unit, side, t.bound, verdict)
}

func printRow(cells ...string) { fmt.Println("|", strings.Join(cells, " | "), "|") }

func seconds(s float64) string       { return fmt.Sprintf("%.3f s", s) }
func megabytes(bytes float64) string { return fmt.Sprintf("%.1f MB", bytes/1e6) }
