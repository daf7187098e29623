// Package check looks for the faults that make a plain model's numbers wrong or
// doubtful: in its units, its DT and its equations. It knows no file format and no spreadsheet.
package check

import (
	"cmp"
	"context"
	"slices"

	"github.com/lifesheet/lifesheet/internal/analysis/units"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/rounding"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Kind is what a check looks for.
type Kind string

// The kinds. The first four are errors, and the rest advice.
const (
	Unreadable Kind = "unreadable"
	Fails      Kind = "fails"
	Units      Kind = "units"
	Unstable   Kind = "unstable"
	DT         Kind = "dt"
	Rounding   Kind = "rounding"
	Extreme    Kind = "extreme"
	GraphRange Kind = "graph-range"
	Sign       Kind = "sign"
	Unused     Kind = "unused"
	// All stands for every check, where none could be made.
	All Kind = "all"
)

// IsError reports whether a finding of this kind means that the model is wrong.
func (k Kind) IsError() bool { return slices.Contains([]Kind{Unreadable, Fails, Units, Unstable}, k) }

// Title is a heading for the kind.
func (k Kind) Title() string {
	return map[Kind]string{
		Units: "Units", Unstable: "Stability", DT: "DT", Rounding: "Rounding", Extreme: "Extreme inputs",
		GraphRange: "Graphs", Sign: "Signs", Unused: "Unused inputs",
	}[k]
}

// Level gives "error" or "advice".
func (k Kind) Level() string {
	if k.IsError() {
		return "error"
	}
	return "advice"
}

// Finding is a fault, or what a check that found none has to say.
type Finding struct {
	Kind Kind
	// Variable is empty, and Line is 0, for the model as a whole.
	Variable string
	Line     int
	Message  message.Text
}

// Report is the outcome of the checks.
type Report struct {
	Findings []Finding // the errors first
	Passed   []Finding
	// Skipped are the checks that were not made, with the reasons.
	Skipped []Finding
	// Swings has the stocks whose swinging from step to step would show that DT is too large.
	// It leaves out those that do so in this run for another reason.
	Swings []Swing

	// The rest is set if the run is unstable, even where that is no finding because it may follow from another.
	Instability message.Text
	Swinging    []Swing
	Exploding   *Explosion // only if none is Swinging
}

// Explosion is a stock whose oscillation grows, and the farthest that it goes from 0.
type Explosion struct {
	Stock int
	Peak  float64
}

// Summary counts the findings, as in "1 error, 2 pieces of advice".
func (r *Report) Summary() string {
	errors := 0
	for _, f := range r.Findings {
		if f.Kind.IsError() {
			errors++
		}
	}
	text := "no errors"
	if errors > 0 {
		text = message.Count(errors, "error")
	}
	if advice := len(r.Findings) - errors; advice > 0 {
		text += ", " + message.Count(advice, "piece") + " of advice"
	}
	return text
}

// Effort bounds the work of the checks. It is counted and not timed, so that every machine gives the same report.
type Effort struct {
	// They may calculate so many Terms, or so many whole Runs if that is more.
	Terms, Runs int
}

// The efforts. An export takes at least as long as its Runs do.
var (
	Thorough  = Effort{Terms: 1_000_000_000, Runs: 4}
	ForExport = Effort{Terms: 30_000_000, Runs: 5}
	Quick     = Effort{Terms: 10_000_000}
)

type checker struct {
	Report
	ctx    context.Context
	model  *plain.Model
	size   int // the terms of one step
	left   int // terms that may still be calculated
	effort Effort
	// base is the model's own run. It is nil if that takes too long.
	base *observed
}

func newChecker(ctx context.Context, m *plain.Model, effort Effort) *checker {
	c := &checker{ctx: ctx, model: m, effort: effort}
	for _, v := range m.Vars {
		for _, eq := range []*expr.Node{v.Eq, v.Next} {
			if eq != nil {
				c.size += eq.Size()
			}
		}
	}
	c.left = max(effort.Terms, effort.Runs*c.cost(m.Clock.DT))
	return c
}

// cost gives the terms of a run with some DT. Making it ready costs as much as many steps do.
func (c *checker) cost(dt float64) int {
	const toPrepare = 100
	return c.size * (toPrepare + int((c.model.Clock.Stop-c.model.Clock.Start)/dt))
}

// afford spends some terms, if so many are left.
func (c *checker) afford(terms int) bool {
	if terms > c.left || c.ctx.Err() != nil {
		return false
	}
	c.left -= terms
	return true
}

// Model makes the checks that fit in an effort. Those of a run wait until it is sound, so that one fault gives one finding.
func Model(ctx context.Context, m *plain.Model, effort Effort) (*Report, error) {
	c := newChecker(ctx, m, effort)
	if err := c.units(); err != nil {
		return nil, err
	}
	c.unused()
	c.stability()
	// Wrong units on the way to a stock may well be a wrong equation, of which all the rest would follow.
	isSuspect := c.unitsSpoilStocks()
	if isSuspect && !c.Instability.IsZero() {
		c.Findings = slices.DeleteFunc(c.Findings, func(f Finding) bool { return f.Kind == Unstable })
		c.skip(Unstable, "the run is unstable, perhaps because of the error in its units; mend that first")
	}
	for _, check := range []struct {
		kind Kind
		make func()
	}{{DT, c.dt}, {Rounding, c.rounding}, {GraphRange, c.graphRanges}, {Sign, c.signs}, {Extreme, c.extremes}} {
		switch {
		case c.base == nil:
			c.tooLong(check.kind)
		case c.base.failure != nil || !c.Instability.IsZero() || isSuspect && check.kind != Rounding:
			c.skip(check.kind, "not checked until the errors are mended")
		default:
			check.make()
		}
	}
	slices.SortStableFunc(c.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Kind.Level(), a.Kind.Level()), a.Line-b.Line)
	})
	return &c.Report, ctx.Err()
}

// Stability is Model for that one check alone.
func Stability(ctx context.Context, m *plain.Model, effort Effort) (*Report, error) {
	c := newChecker(ctx, m, effort)
	c.stability()
	return &c.Report, ctx.Err()
}

// Instability gives only the message of an Unstable finding, or nothing. Of a
// large run it tests only the first part, since the whole would double the wait.
func Instability(ctx context.Context, m *plain.Model) message.Text {
	effort := Effort{Terms: ForExport.Terms}
	c := newChecker(ctx, m, effort)
	if steps := effort.Terms / 4 / max(c.size, 1); steps < m.Clock.Steps() {
		first, err := m.Changed(plain.Changes{Stop: new(m.Clock.Time(steps))})
		if err != nil {
			return message.Text{}
		}
		c = newChecker(ctx, first, effort)
	}
	c.stability()
	return c.Instability
}

// InScenario words the Instability of a scenario, which may have a DT of its own.
func InScenario(s plain.Scenario, instability message.Text) message.Text {
	asSetting := func(o message.Option) string { return "DT=" + o.Value } // the only option that it names
	return message.New("in the scenario %.60q, %s", s.Name, instability.In(asSetting))
}

func (c *checker) unitsSpoilStocks() bool {
	m, wrong := c.model, map[string]bool{}
	for _, f := range c.Findings {
		if f.Kind == Units {
			wrong[draft.ArrayKey(f.Variable)] = true
		}
	}
	reads := func(slot int) []int { return system.Reads(cmp.Or(m.Vars[slot].Next, m.Vars[slot].Eq, expr.Num(0))) }
	return system.Finds(authorsStocks(m), reads, func(slot int) bool { return wrong[draft.ArrayKey(m.Vars[slot].Name)] })
}

// find adds a finding on a definition, or for nil on the whole model.
func (c *checker) find(kind Kind, def *draft.Def, format string, args ...any) {
	f := Finding{Kind: kind, Message: message.New(format, args...)}
	if def != nil {
		f.Variable, f.Line = def.Name, def.Line
	}
	c.Findings = append(c.Findings, f)
}

// pass says what holds, unless the check has a finding.
func (c *checker) pass(kind Kind, format string, args ...any) {
	if !slices.ContainsFunc(c.Findings, func(f Finding) bool { return f.Kind == kind }) {
		c.Passed = append(c.Passed, Finding{Kind: kind, Message: message.New(format, args...)})
	}
}

func (c *checker) skip(kind Kind, format string, args ...any) {
	c.Skipped = append(c.Skipped, Finding{Kind: kind, Message: message.New(format, args...)})
}

func (c *checker) tooLong(kind Kind) {
	if c.effort == Thorough {
		c.skip(kind, "not checked in full, since that would take too long; try a shorter run, with %s", message.Stop)
	} else {
		c.skip(kind, "not checked in full, to save time; %s does more", message.Check)
	}
}

func (c *checker) units() error {
	r, err := units.Check(c.model)
	for _, mistake := range r.Mistakes {
		c.find(Units, mistake.Def, "%s", mistake.Message)
		if def := mistake.Def; def != nil && def.Eq.Locate != nil && def.Eq.Tree != nil {
			c.Findings[len(c.Findings)-1].Line, _ = def.Eq.Locate(0)
		}
	}
	if r.Unreadable != nil {
		c.skip(Units, "the units of %s cannot be read, and count as missing", message.Some(r.Unreadable, 5))
	}
	if r.Declared == 0 {
		c.skip(Units, "not checked, since no variable has units")
	} else {
		c.pass(Units, "the units fit together, if each bare number has those that it needs; %d of the %d variables have known units",
			r.Declared+r.WorkedOut, r.Variables)
	}
	return err
}

func (c *checker) rounding() {
	const runs = 20 // it makes three, in slow arithmetic
	// A workbook never goes without it.
	if c.effort != ForExport && !c.afford(runs*c.cost(c.model.Clock.DT)) {
		c.tooLong(Rounding)
		return
	}
	if warning, slot, _ := rounding.Warning(c.ctx, c.model); !warning.IsZero() {
		c.find(Rounding, c.model.Details[slot].Def, "%s", warning)
	}
	c.pass(Rounding, "no value depends on how a spreadsheet rounds")
}
