package sweep

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/samplemv"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/system"
)

// seedName stands for an uncertain input when only the random draws are to differ.
const seedName = "SEED"

// Study is a sweep over a sample of uncertain inputs, which has been checked.
type Study struct {
	// Notes tell of anything that was decided for the user.
	Notes []message.Text
	// Inputs name the uncertain constants.
	Inputs   []string
	Outcomes []*system.Var

	// plan has an axis for each input, with its median as the one value.
	plan          *Plan
	model         *plainModel
	distributions []distribution
	seed          int // of the sample
}

// NewStudy checks a study before any run.
func NewStudy(ctx context.Context, asked request.Request, o Options) (*Study, error) {
	if len(o.Vary) > 0 {
		return nil, message.Errorf("%s and %s are two kinds of sweep; use one, and %s for a constant that is known",
			message.Vary, message.Uncertain, message.Set)
	}
	o.Percentiles = false // a study has them anyway
	p := &Plan{options: o, runs: *cmp.Or(o.Runs, new(DefaultStudyRuns))}
	given := asked // a workbook adds choices
	chosen, err := asked.Plain()
	if chosen == nil {
		return nil, cmp.Or(err, message.Errorf("%s is for plain models, such as sir; for the spread of a board model's runs, use %s with %s",
			message.Uncertain, message.Vary, message.Percentiles))
	}
	// The seed settles the sample, so a note that it has no effect would be wrong.
	chosen.Notes = slices.DeleteFunc(chosen.Notes, func(note message.Text) bool { return message.Names(message.Errorf("%s", note), message.Seed) })
	s := &Study{plan: p, seed: asked.Seed}
	if chosen.Seed != system.None {
		s.seed = int(chosen.Vars[chosen.Seed].Values[0])
	}
	s.model = &plainModel{plan: p, Plain: chosen}
	p.model = s.model
	for _, text := range o.Uncertain {
		if err := s.addInput(text); err != nil {
			return nil, message.Errorf("%s: %w", message.Uncertain.Is(text), err)
		}
	}
	if err := p.resolveAxes(message.Uncertain, given.Constants); err != nil {
		return nil, err
	}
	if err := p.prepare(ctx); err != nil {
		return nil, err
	}
	s.Notes, s.Inputs, s.Outcomes = p.Notes, p.axisNames(), p.Measures
	return s, s.checkCounts()
}

func (s *Study) addInput(text string) error {
	m := s.model
	if strings.EqualFold(strings.TrimSpace(text), seedName) {
		if m.Seed == system.None {
			return fmt.Errorf("%s draws no random numbers, so every seed gives the same run", m.Name)
		}
		return nil
	}
	name, d, err := parseDistribution(text)
	if err != nil {
		return err
	}
	if name, _, err = m.input(name); err != nil {
		return err
	}
	if m.IsDT(name) {
		return message.Errorf("DT is a choice, and not uncertain; to try several, use %s", message.Vary)
	}
	if v, err := m.Input(name); err == nil { // a point of a graph has no range
		allowed := *v
		allowed.Min, allowed.Max = m.Settable(v)
		if err := d.keepWithin(&allowed); err != nil {
			return err
		}
		if percent := 100 * d.cutOff(); percent >= 0.05 {
			d.words += fmt.Sprintf(", less the %.1f%% that is not %s", percent, allowed.Allowed())
			s.plan.Notes = append(s.plan.Notes, message.New("%s must be %s, so %.1f%% of its distribution is cut off",
				name, allowed.Allowed(), percent))
		}
	}
	valueAt := d.sampler()
	for _, share := range []float64{0.001, 0.25, 0.75, 0.999} {
		other, err := m.With(name, valueAt(share))
		if err == nil && (other.Clock.Start != m.Clock.Start || other.Clock.Stop != m.Clock.Stop || other.Clock.DT != m.Clock.DT) {
			return message.Errorf("%s moves the clock, and all the runs need the same times; choose them with %s, %s and %s",
				name, message.Start, message.Stop, message.DT)
		}
	}
	s.distributions = append(s.distributions, d)
	s.plan.Axes = append(s.plan.Axes, Axis{Name: name, Values: []float64{valueAt(0.5)}})
	return nil
}

func (s *Study) checkCounts() error {
	switch p := s.plan; {
	case p.runs < 2:
		return errOneRun
	case p.runs*(len(s.Inputs)+len(s.Outcomes)) > limit.StudyValues:
		return message.Errorf("%s runs of %s inputs and outcomes are too many; the limit is %s values, so use fewer %s, or choose some outcomes with %s",
			message.Number(p.runs), message.Number(len(s.Inputs)+len(s.Outcomes)), message.Number(limit.StudyValues), message.Runs, message.Variable)
	case len(p.Times) > limit.SweepCurveValues:
		return fmt.Errorf("the run has too many times; the limit is %s, so use a shorter one", message.Number(limit.SweepCurveValues))
	}
	return nil
}

// sample gives the values by input and then by run, with any seeds last. The inputs
// form a Latin hypercube: each has one run in each of so many equally likely slices.
func (s *Study) sample() [][]float64 {
	runs, inputs := s.plan.runs, len(s.Inputs)
	values := plain.NewTable(inputs+1, runs)
	if inputs > 0 {
		shares := mat.NewDense(runs, inputs, nil)
		samplemv.LatinHypercube{Q: distmv.NewUnitUniform(inputs, nil), Src: rand.NewPCG(uint64(s.seed), 0)}.Sample(shares)
		for i, d := range s.distributions {
			value := d.sampler()
			for run := range runs {
				values[i][run] = value(shares.At(run, i))
			}
		}
	}
	if !s.plan.random {
		return values[:inputs]
	}
	for run := range runs {
		values[inputs][run] = float64(s.plan.seed + run)
	}
	return values
}

// Title names the model and what is uncertain.
func (s *Study) Title() string {
	names := slices.Clone(s.Inputs)
	if len(names) > 3 {
		names = []string{message.Count(len(names), "uncertain input")}
	}
	if s.plan.random {
		names = append(names, "chance")
	}
	return s.plan.title + ": the range of outcomes, from " + message.List(names, "and")
}

// Method says in sentences what was run.
func (s *Study) Method() string {
	p := s.plan
	text := message.Number(p.runs) + " runs"
	if p.random {
		text += fmt.Sprintf(", with seeds %d to %d", p.seed, p.seed+p.runs-1)
	}
	if len(s.Inputs) > 0 {
		text += ", sampled by Latin hypercube"
	}
	const most = 4
	if len(s.Inputs) > most {
		return fmt.Sprintf("%s over %d inputs, which a workbook's Table sheet lists.", text, len(s.Inputs))
	}
	for i, name := range s.Inputs {
		text += fmt.Sprintf("; %s is %s", name, s.Distribution(i))
	}
	return text + "."
}

// Distribution describes that of one of the Inputs.
func (s *Study) Distribution(input int) string { return s.distributions[input].words }

// Fixed lists what all runs share.
func (s *Study) Fixed() string { return s.plan.Fixed() }

// Arguments gives those of the command that writes the study as a workbook.
func (s *Study) Arguments() []string { return s.plan.Arguments() }

// Label says what an outcome is, as in "Infected at time 60".
func (s *Study) Label(outcome *system.Var) string {
	p, isFinal := s.plan, s.plan.summaries[outcome.Name] == final
	switch burnIn := p.options.BurnIn; {
	case isFinal && burnIn == nil:
		return outcome.Label + " at time " + expr.Format(p.last)
	case isFinal:
		return "Mean of " + outcome.Label + " after time " + expr.Format(*burnIn)
	case burnIn != nil:
		return outcome.Label + " from time " + expr.Format(*burnIn)
	}
	return outcome.Label
}
