package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Title names the model and what is varied.
func (p *Plan) Title() string {
	return p.title + ": varying " + message.List(p.axisNames(), "and")
}

// Method says in sentences what the numbers are.
func (p *Plan) Method() string {
	text, item := p.when(), "point"
	if p.OverTime() {
		text, item = "", "curve"
	}
	switch {
	case !p.random:
		return text + fmt.Sprintf("Nothing is left to chance, so each %s is one run.", item)
	case p.runs == 1:
		return text + fmt.Sprintf("Each %s is one run, with seed %d, which gives no confidence interval.", item, p.seed)
	}
	middle, band := "mean", ", and its bar is the 95% confidence interval of that mean. Single runs vary far more widely."
	switch {
	case p.OverTime() && p.HasPercentiles():
		band = ". In the table, low and high are the 95% confidence interval of that mean, and p5 to p95 the percentiles of the runs."
	case p.OverTime():
		band = ". In the table, low and high are the 95% confidence interval of that mean. Single runs vary far more widely."
	case p.HasPercentiles():
		middle, band = "median", ", and its bar holds 90% of them. In the table, low and high are the 95% confidence interval of the mean."
	}
	return text + fmt.Sprintf("Each %s is the %s of %s runs, with seeds %d to %d%s",
		item, middle, message.Number(p.runs), p.seed, p.seed+p.runs-1, band)
}

// when says which times the measures are of, and ends with a space.
func (p *Plan) when() string {
	text, span := fmt.Sprintf("Each value is taken at %s %s", p.timeWord, expr.Format(p.last)), "the whole run"
	if burnIn := p.options.BurnIn; burnIn != nil {
		text = fmt.Sprintf("Each value is averaged over the %ss after %s, up to %s", p.timeWord, expr.Format(*burnIn), expr.Format(p.last))
		span = "the run from time " + expr.Format(*burnIn)
	}
	if len(p.summaries) > 0 {
		text += ", but a peak, a least value or a total is of " + span
	}
	return text + ". "
}

// XTitle gives the title of a chart's axis for the first constant. It also says what the bars are.
func (p *Plan) XTitle() string {
	switch {
	case p.HasPercentiles():
		return p.Axes[0].Name + " (bars: 90% of the runs)"
	case p.HasIntervals():
		return p.Axes[0].Name + " (bars: 95% confidence interval of the mean)"
	}
	return p.Axes[0].Name
}

// Fixed lists what all runs share.
func (p *Plan) Fixed() string {
	const most = 30
	items := p.fixed
	if len(items) > most {
		items = append(items[:most:most], "and "+message.Count(len(items)-most, "more constant"))
	}
	return strings.Join(items, ", ") + "."
}

// YTitle gives the title of a chart's axis for a measure.
func (p *Plan) YTitle(v *system.Var) string {
	title := cmp.Or(v.Units, v.Label)
	switch {
	case p.HasPercentiles() && !p.OverTime():
		return "median " + title
	case p.HasIntervals() || p.options.BurnIn != nil && p.summaries[v.Name] == final:
		return "mean " + title
	}
	return title
}

// Spread picks at most so many of n lines, evenly from the first to the last.
func Spread(n, most int) []int {
	lines := make([]int, min(n, most))
	for i := range lines {
		lines[i] = int(math.Round(float64(i*(n-1)) / float64(max(1, len(lines)-1))))
	}
	return lines
}

// Arguments gives those of the command that writes the sweep as a workbook.
func (p *Plan) Arguments() []string {
	words := append([]string{"sweep"}, p.sharedFlags()...)
	add := func(flag message.Option, value string) { words = append(words, flag.String(), value) }
	if !p.options.IsStudy() {
		for _, a := range p.Axes {
			add(message.Vary, a.Name+"="+a.steps)
		}
	}
	for _, text := range p.options.Uncertain {
		add(message.Uncertain, text)
	}
	if p.random || p.options.IsStudy() {
		add(message.Runs, strconv.Itoa(p.runs))
	}
	if p.HasPercentiles() {
		words = append(words, message.Percentiles.String())
	}
	if burnIn := p.options.BurnIn; burnIn != nil {
		add(message.BurnIn, expr.Format(*burnIn))
	}
	for _, name := range p.options.Variables {
		add(message.Variable, name)
	}
	if p.OverTime() {
		add(message.OverTime, p.Measures[0].Name)
	}
	add(message.Output, "sweep.xlsx")
	return words
}

// sharedFlags leaves out any value that the base run has for a varied constant.
func (p *Plan) sharedFlags() (words []string) {
	for pair := range slices.Chunk(p.flags, 2) {
		if name, _, _ := strings.Cut(pair[1], "="); pair[0] != message.Set.String() || !p.varies(name) {
			words = append(words, pair...)
		}
	}
	return words
}
