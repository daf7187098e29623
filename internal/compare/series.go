package compare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/lifesheet/lifesheet/internal/compare/runfile"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/message"
)

// compareSeries makes one run of files that hold a board each. Boards of the same
// time are answers to the same start, and get a verdict each.
func compareSeries(ctx context.Context, boards []job) Results {
	if len(boards) == 0 {
		return nil
	}
	first := boards[0]
	if err := assignTimes(boards); err != nil {
		return Results{failed(first.run.Name, err)}
	}
	timesDiffer := slices.ContainsFunc(boards, func(j job) bool { return j.run.Frames[0].Time != first.run.Frames[0].Time })
	if first.HasStart() && !timesDiffer {
		var results Results
		for _, j := range boards {
			results = append(results, j.result(ctx))
		}
		return results
	}
	all := *first.run
	all.Frames, all.Digits = nil, map[int]timetable.Precision{}
	if len(boards) == 2 {
		all.Name += " (with " + boards[1].run.Name + ")"
	} else if len(boards) > 2 {
		all.Name += fmt.Sprintf(" (with %d more files)", len(boards)-1)
	}
	for _, j := range boards {
		if err := merge(&all, j.run); err != nil || j.Model != first.Model {
			return Results{failed(all.Name, cmp.Or(err, fmt.Errorf("%s are runs of different models", all.Name)))}
		}
	}
	if err := all.Sort(); err != nil {
		return Results{failed(all.Name, err)}
	}
	first.run = &all
	return Results{first.result(ctx)}
}

func merge(all, run *runfile.Run) error {
	all.Size = cmp.Or(all.Size, run.Size)
	if run.Size != all.Size && run.Frames[0].Pattern == nil {
		return fmt.Errorf("%s: the board is %s, and that of the other files is %s", run.Name, run.Size, all.Size)
	}
	all.Frames = append(all.Frames, run.Frames...)
	for slot, digits := range run.Digits {
		all.Digits[slot] = all.Digits[slot].Merge(digits)
	}
	for _, c := range run.Constants {
		all.AddConstant(c)
	}
	return nil
}

var numberInName = regexp.MustCompile(`(\d{1,7})\D*$`)

// assignTimes gives a time to each board that has none: 0 to a start, the
// chosen generation to the end, and to a series the numbers in their names or
// else their order.
func assignTimes(boards []job) error {
	j := boards[0]
	needsStart := !j.HasStart()
	var untimed []*runfile.Run
	numbered := map[float64]*runfile.Run{}
	for _, b := range boards {
		if !b.run.Frames[0].Untimed {
			needsStart = needsStart && b.run.Frames[0].Time > 0
			continue
		}
		untimed = append(untimed, b.run)
		if m := numberInName.FindStringSubmatch(filepath.Base(b.run.Name)); m != nil {
			n, _ := strconv.ParseFloat(m[1], 64)
			numbered[n] = b.run
		}
	}
	last, chosen := j.last()
	startAndEnd, numberedSeries := chosen && len(untimed) == 2, len(numbered) == len(untimed) && len(untimed) > 1
	if needsStart && len(untimed) > 0 && (startAndEnd || !numberedSeries) {
		maps.DeleteFunc(numbered, func(_ float64, run *runfile.Run) bool { return run == untimed[0] })
		untimed = untimed[1:] // its time is 0 already
	}
	switch {
	case len(untimed) == 0:
	case chosen && (len(untimed) == 1 || j.HasStart() && len(untimed) != last+1):
		for _, run := range untimed {
			run.Frames[0].Time = float64(last)
		}
	case len(numbered) == len(untimed) && len(untimed) > 1:
		for time, run := range numbered {
			run.Frames[0].Time = time
		}
	case needsStart && untimed[0].Frames[0].Pattern == nil:
		for i, run := range untimed {
			run.Frames[0].Time = float64(i + 1)
		}
	default:
		return message.Errorf("%s: the file does not say which generation it holds; give %s", untimed[0].Name, message.Generations)
	}
	return nil
}
