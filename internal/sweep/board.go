package sweep

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/system"
)

const startDensity = "START_DENSITY"

// boardModel runs a board model at the points of a plan.
type boardModel struct {
	plan  *Plan
	asked request.Request
	base  *sim.Setup
}

func newBoardModel(ctx context.Context, p *Plan, asked request.Request) (*boardModel, error) {
	b := &boardModel{plan: p, asked: asked}
	return b, b.buildBase(ctx)
}

// buildBase builds the model, the board and the start that all runs share.
func (b *boardModel) buildBase(ctx context.Context) error {
	var notes []request.Note
	build := func(r request.Request) (err error) {
		r.Generations = request.StartOnly // an infinite plane would run them all to find its size
		b.base, notes, err = r.Build(ctx)
		return err
	}
	// The model's checks may hold only with the values that the sweep gives.
	if err := build(b.asked); err != nil && build(b.requestAt(0)) != nil {
		return err
	}
	for _, a := range b.plan.Axes {
		isDensity := expr.Key(strings.ReplaceAll(a.Name, "-", "_")) == expr.Key(startDensity)
		if !isDensity || b.base.Model.Find(startDensity, system.Constant) != nil {
			continue
		}
		if b.asked.HasStart() {
			return message.Errorf("%s makes a random start, so it takes no %s or %s", message.Vary.Is(startDensity), message.Cells, message.Pattern)
		}
		b.asked.Random = new(0.5) // each point sets its own
		if err := build(b.asked); err != nil {
			return err
		}
	}
	for _, note := range notes {
		// On an infinite plane each run grows a board of its own.
		if !note.Growth || b.base.Edges != grid.Infinite {
			b.plan.Notes = append(b.plan.Notes, note.Text)
		}
	}
	switch b.asked.Generations {
	case 0:
		b.base.Generations = request.DefaultGenerations
	case request.StartOnly:
	default:
		b.base.Generations = b.asked.Generations
	}
	return b.base.Check()
}

func (b *boardModel) input(name string) (own, about string, err error) {
	v, entry, err := b.base.Model.Input(name)
	switch {
	case err != nil:
		return "", "", err
	case v.Kind == system.Table:
		return fmt.Sprintf("%s[%d]", v.Name, entry), v.About, nil
	}
	return v.Name, v.About, nil
}

func (b *boardModel) measure(name string) ([]*system.Var, error) {
	m := b.base.Model
	if v := m.Find(name, system.Measure); v != nil {
		return []*system.Var{v}, nil
	}
	return nil, fmt.Errorf("the model %s has no measure %q%s", m.Name, name, message.Choices(name, m.Names(system.Measure)))
}

func (b *boardModel) bounds(measure *system.Var) bounds { return boundsOf(b.base.Model, measure) }

func (b *boardModel) prepare(ctx context.Context) (f facts, err error) {
	p, s, m := b.plan, b.base, b.base.Model
	if err := b.checkAxes(ctx); err != nil {
		return f, err
	}
	f = facts{
		title: cmp.Or(m.Title, m.Name), defaults: m.Of(system.Measure), random: len(m.Of(system.Draw)) > 0, seed: b.asked.Seed,
		values: len(m.Fields()) * s.Size.Cells(), timeWord: "generation", TimeAxis: "generation", last: float64(s.Generations),
		fixed: b.fixed(), flags: b.flags(),
	}
	switch burnIn := *cmp.Or(p.options.BurnIn, new(0.0)); {
	case len(f.defaults) == 0:
		return f, fmt.Errorf("the model %s has no measures; add some under [measures]", m.Name)
	case burnIn < 0:
		return f, message.Errorf("%s must be at least 0, not %s", message.BurnIn, expr.Format(burnIn))
	case burnIn != math.Floor(burnIn):
		return f, message.Errorf("%s counts generations, so it must be a whole number, not %s", message.BurnIn, expr.Format(burnIn))
	case p.options.BurnIn != nil && burnIn >= f.last:
		return f, message.Errorf("%s %s leaves nothing to average, since the last generation is %d; use a larger %s",
			message.BurnIn, expr.Format(burnIn), s.Generations, message.Generations)
	case !f.random:
		p.Notes = append(p.Notes, message.New("nothing here is left to chance, so one run at each point is exact; %s gives each seed its own start", message.Random))
	}
	for time := 0; p.OverTime() && time <= s.Generations; time++ {
		f.Times = append(f.Times, float64(time))
	}
	return f, nil
}

// checkAxes tries each value of each constant, and then the start at every point.
func (b *boardModel) checkAxes(ctx context.Context) error {
	p, m := b.plan, b.base.Model
	for i, a := range p.Axes {
		for _, x := range a.Values {
			if _, err := m.With(a.Name, x); err != nil {
				return message.Errorf("%s: %w", message.Vary.Is(a.Name+"="+a.steps), err)
			}
		}
		v, _, _ := m.Input(a.Name)
		if p.Axes[i].density = v.Implied; b.base.Ignores(v) {
			p.Notes = append(p.Notes, request.NoEffect(v.Name))
		}
	}
	for point := range p.Points() {
		if _, err := b.setup(ctx, point, b.asked.Seed, true); err != nil {
			return fmt.Errorf("at %s: %w", p.Describe(point), err)
		}
	}
	return nil
}

func (b *boardModel) fixed() []string {
	s := b.base
	items := []string{fmt.Sprintf("A %s board with dead edges", s.Size)}
	if s.Edges == grid.Infinite {
		items[0] = "An infinite plane"
	} else if s.Wraps() {
		items[0] = fmt.Sprintf("A %s board with wrapped edges", s.Size)
	}
	if b.asked.Rule != "" {
		items = append(items, "starting from the rule "+b.asked.Rule)
	}
	for _, v := range s.Model.Of(system.Constant) {
		if !b.plan.varies(v.Name) && !s.Ignores(v) {
			items = append(items, v.Name+" = "+expr.Format(v.Values[0]))
		}
	}
	return items
}

func (b *boardModel) flags() []string {
	flags := slices.Clone(b.base.Flags)
	// The base run has some density, which a command that varies it must not set.
	if i := slices.Index(flags, message.Random.String()); i >= 0 && slices.ContainsFunc(b.plan.Axes, func(a Axis) bool { return a.density && a.Name == startDensity }) {
		flags = slices.Delete(flags, i, i+2)
	}
	return append(flags, message.Seed.String(), strconv.Itoa(b.base.Seed), message.Generations.String(), strconv.Itoa(b.base.Generations))
}

func (b *boardModel) requestAt(point int) request.Request {
	r := b.asked
	r.Constants = map[string]float64{}
	maps.Copy(r.Constants, b.asked.Constants)
	for i, x := range b.plan.Values(point) {
		if b.plan.Axes[i].density {
			r.Random = &x
		} else {
			r.Constants[b.plan.Axes[i].Name] = x
		}
	}
	return r
}

// setup gives one run. With startOnly it is good only for checking.
func (b *boardModel) setup(ctx context.Context, point, seed int, startOnly bool) (s *sim.Setup, err error) {
	if b.base.Edges == grid.Infinite {
		r := b.requestAt(point)
		if r.Seed = seed; startOnly {
			r.Generations = request.StartOnly
		}
		s, _, err = r.Build(ctx)
		return s, err
	}
	s = new(*b.base)
	s.Seed = seed
	for i, x := range b.plan.Values(point) {
		if s.Model, err = s.Model.With(b.plan.Axes[i].Name, x); err != nil {
			return nil, err
		}
	}
	if s.Rule != nil {
		s.Rule = request.RuleOf(s.Model)
	}
	return s, s.Check()
}

func (b *boardModel) run(ctx context.Context, first int, outcomes []outcome) []error {
	errs := make([]error, len(outcomes))
	for i := range outcomes {
		point, seed := b.plan.locate(first + i)
		outcomes[i], errs[i] = b.runOne(ctx, point, seed)
	}
	return errs
}

func (b *boardModel) runOne(ctx context.Context, point, seed int) (o outcome, err error) {
	s, err := b.setup(ctx, point, seed, false)
	if err != nil {
		return o, err
	}
	all, first := b.plan.defaults, s.Generations
	if b.plan.OverTime() {
		i := slices.Index(all, b.plan.Measures[0])
		err = s.Each(ctx, func(r *sim.Run) error {
			values, err := r.Measures()
			if err == nil {
				o.measures = append(o.measures, values[i])
			}
			return err
		})
		return o, err
	}
	if burnIn := b.plan.options.BurnIn; burnIn != nil {
		first = int(*burnIn) + 1
	}
	if o, err = simulate(ctx, s, first); err != nil {
		return o, err
	}
	var chosen []float64
	for _, v := range b.plan.Measures {
		chosen = append(chosen, o.measures[slices.Index(all, v)])
	}
	return outcome{chosen, o.ending}, nil
}
