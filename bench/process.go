package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"time"
)

// A bench runs programs, which leave their files in one scratch folder.
type bench struct {
	ctx       context.Context
	dir       string
	repeats   int
	lifesheet string   // the path of the freshly built command
	notes     []string // printed under the table
}

// A command is a program and its arguments.
type command []string

// A sample is what one run cost, or the medians of several.
type sample struct {
	seconds float64
	cpu     float64 // seconds, on all cores
	peak    float64 // resident bytes; 0 where the system does not tell
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

// run returns what a command prints.
func (b *bench) run(c command) (string, sample, error) {
	cmd := exec.CommandContext(b.ctx, c[0], c[1:]...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, 5*time.Second
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return "", sample{}, fmt.Errorf("%.80s: %w\n%s", []string(c), err, bytes.TrimSpace(stderr.Bytes()))
	}
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return stdout.String(), sample{time.Since(start).Seconds(), cpu.Seconds(), peakMemory(cmd.ProcessState)}, nil
}

// timeInTurn runs the commands in turn, again and again, so that a busy
// machine slows them all alike. It returns each one's medians.
func (b *bench) timeInTurn(commands ...command) ([]sample, error) {
	times, peaks := make([][]float64, len(commands)), make([][]float64, len(commands))
	cpus := make([][]float64, len(commands))
	for range b.repeats {
		for i, c := range commands {
			_, s, err := b.run(c)
			if err != nil {
				return nil, err
			}
			times[i], peaks[i] = append(times[i], s.seconds), append(peaks[i], s.peak)
			cpus[i] = append(cpus[i], s.cpu)
		}
	}
	medians := make([]sample, len(commands))
	for i := range medians {
		medians[i] = sample{median(times[i]), median(cpus[i]), median(peaks[i])}
	}
	return medians, nil
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func (b *bench) executable(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return b.path(name)
}

// buildGo builds a command of this module and returns its path.
func (b *bench) buildGo(pkg string) (string, error) {
	program := b.executable(path.Base(pkg))
	_, _, err := b.run(command{"go", "build", "-o", program, "github.com/lifesheet/lifesheet/" + pkg})
	return program, err
}

func (b *bench) size(name string) (float64, error) {
	info, err := os.Stat(b.path(name))
	if err != nil {
		return 0, err
	}
	return float64(info.Size()), nil
}
