package plain

import (
	"cmp"
	"errors"
	"slices"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Some values decide which variables and equations a model has, as the order of
// a delay does. The builder asks for each, and goes on with a guess. settle then
// works out the true answers, and builds again until they are the ones that were
// used. Every change that could alter an answer goes through settle too, which
// is why setting a constant gives what editing the file would.

// Question is a value at the start of the run that the model has been built on.
type Question struct {
	Topic Topic
	Eq    *expr.Node
	Value float64
	// Def is the file's definition that asks. For Stages and Steady, Site is the
	// function.Scope's.
	Def  *draft.Def
	Site string
	// Otherwise says what another value means, as a clause. It is empty if the
	// equations hold for any value that can be set.
	Otherwise string

	// Fixes is the part of Eq whose constants are Fixed, or nil.
	Fixes *expr.Node

	refusal error // of the value 0
}

// Topic says what a Question decides.
type Topic uint8

// The topics. The first four are the places in Draft.Timing.
const (
	startTime Topic = iota
	stopTime
	timeStep
	saveInterval
	Order    // of a smooth or a delay
	Stages   // the same, for function.Stages
	AtOnce   // whether a delay is too short to wait a step
	Steady   // whether Eq keeps one value, for function.Steady
	isSteady // the same, where it must
	isSound  // whether lifesheet can run the model
	forNote
)

// ask gives the answer to a question. The first time, that is q.Value.
func (s *scope) ask(q Question) float64 {
	if i := len(s.Questions); i < len(s.given) && q.Topic > saveInterval && q.refusal == nil {
		q.Value = s.given[i]
	}
	if q.Def = s.def; q.Topic == AtOnce && q.Value == 0 {
		q.Otherwise = "the delay in " + q.Def.Name + " is shorter than half of DT"
	}
	s.Questions = append(s.Questions, q)
	return q.Value
}

func (s *scope) askOrder(q Question) float64 {
	q.Value = 1
	q.Otherwise = cmp.Or(q.Otherwise, "the smooth or delay in "+s.def.Name+" has another number of stages")
	if s.isConstant(q.Eq) { // a right guess saves building again
		if n, err := expr.Eval(q.Eq, &env{model: s.Model}); err == nil && checkOrder(n) == nil {
			q.Value = n
		}
	}
	order := s.ask(q)
	if err := checkOrder(order); err != nil { // it is from a workbook's record
		s.fail(s.def, "%w", err)
		return 1
	}
	return order
}

func checkOrder(n float64) error {
	if n >= 1 && n <= limit.DelayOrder {
		return nil
	}
	return limit.Errorf("the order of a smooth or a delay must be from 1 to %d, not %s", limit.DelayOrder, expr.Format(n))
}

func (s *scope) steady(site string, eq *expr.Node) *expr.Node {
	q := Question{Topic: Steady, Eq: eq, Site: site}
	if s.isConstant(eq) {
		q.Value = 1
	}
	return expr.Num(s.ask(q))
}

func (s *scope) mustBeSteady(eq *expr.Node, refusal error) {
	s.ask(Question{Topic: isSteady, Eq: eq, Value: 1, refusal: refusal})
}

func (s *scope) saveInterval() *expr.Node {
	if s.readsSaveInterval = true; s.Clock.Every > s.Clock.DT {
		return expr.Num(s.Clock.Every)
	}
	return s.ref(DT)
}

// askTimes asks for the parts of the clock that the file has equations for, and
// the user has not chosen.
func (b *builder) askTimes() {
	slots, eqs := [...]int{Start, Stop, DT, DT}, map[int]*expr.Node{}
	in := b.file
	in.Conditional = true // so that they add no columns
	for i, def := range slices.Backward(b.Scalars.Timing[:]) {
		if def == nil {
			continue
		}
		s := b.newScope(in, b.Vars[slots[i]], def)
		eq := s.value(def.Eq)
		q := Question{Topic: Topic(i), Eq: eq, Value: *b.Clock.Times()[i]}
		if b.readsTime(q.Topic) {
			q.Otherwise = def.Name + " has another value"
		}
		switch {
		case b.chosen[i]:
			continue
		case q.Topic != saveInterval:
			eqs[slots[i]], q.Fixes = eq, eq
		default:
			in.Names[function.SaveInterval] = eq // TIME STEP may read it
			q.Eq = expr.Apply(expr.If, expr.Apply(expr.Gt, eq, b.ref(DT)), eq, expr.Num(0))
		}
		s.ask(q)
		s.mustBeSteady(eq, errors.New("it changes during the run, and lifesheet's clock is fixed; give it a number"))
	}
	next := func(slot int) []int {
		if slot == Time { // to read it is refused as a change during the run
			return nil
		}
		return readsAtStart(cmp.Or(eqs[slot], b.Vars[slot].Eq))
	}
	for i, slot := range slots[:saveInterval] {
		if eqs[slot] != nil && b.err == nil && system.Finds(next(slot), next, func(other int) bool { return other == slot }) {
			b.fail(b.Scalars.Timing[i], "a cycle: its equation needs its own value; give it a number")
		}
	}
}

// readsTime reports whether the formulas would be wrong if a part of the clock were left as it is.
func (b *builder) readsTime(topic Topic) bool {
	switch topic {
	case stopTime:
		return b.readsStop
	case saveInterval:
		return b.readsSaveInterval
	}
	return true
}

// behind gives the variables that some equations need at the start.
func (m *Model) behind(eqs []*expr.Node) map[int]bool {
	var roots []int
	for _, eq := range eqs {
		roots = append(roots, readsAtStart(eq)...)
	}
	return system.Reach(roots, func(slot int) []int { return readsAtStart(m.Vars[slot].Eq) })
}

func (b *builder) markSettling() {
	var asked, fixing []*expr.Node
	for i, q := range b.Questions {
		b.Questions[i].Eq = withoutHeld(q.Eq)
		asked, fixing = append(asked, q.Eq), append(fixing, q.Fixes)
		// A formula could not test so long an equation.
		if measure(q.Eq).length > maxLength/2 && q.Otherwise != "" {
			fixing, b.Questions[i].Otherwise = append(fixing, q.Eq), ""
		}
	}
	for slot := range b.behind(asked) {
		b.Details[slot].settles = true
	}
	for slot := range b.behind(fixing) {
		b.Details[slot].Fixed = b.Vars[slot].Kind == system.Constant
	}
}

func withoutHeld(n *expr.Node) *expr.Node {
	if isCall(n, function.Held) {
		return withoutHeld(n.Args[0])
	}
	return n.Map(withoutHeld)
}

// answer works out some questions from the model's present numbers. One whose
// equation fails gets 0.
func (m *Model) answer(questions []Question) ([]float64, error) {
	var eqs []*expr.Node
	for _, q := range questions {
		if q.Topic != Steady && q.Topic != isSteady {
			eqs = append(eqs, q.Eq)
		}
	}
	needed := m.behind(eqs)
	r, err := m.start(nil, func(slot int) bool { return needed[slot] })
	if err != nil {
		return nil, err
	}
	answers := make([]float64, len(questions))
	for i, q := range questions {
		if q.Topic != Steady && q.Topic != isSteady {
			answers[i], err = r.Eval(AtStart(q.Eq))
		} else if m.IsSteady(q.Eq) {
			answers[i] = 1
		}
		if err != nil && q.Topic <= saveInterval {
			return nil, m.errorIn(q.Def, err)
		}
	}
	return answers, nil
}

func (m *Model) answers() []float64 {
	answers := make([]float64, len(m.Questions))
	for i, q := range m.Questions {
		answers[i] = q.Value
	}
	return answers
}

// settledClock gives the clock that the file's equations now ask for.
func (m *Model) settledClock() (draft.Clock, error) {
	clock := m.Clock
	questions := slices.DeleteFunc(slices.Clone(m.Questions), func(q Question) bool { return q.Topic > saveInterval })
	answers, err := m.answer(questions)
	for i, value := range answers {
		*clock.Times()[questions[i].Topic] = value
	}
	return clock, err
}

// settle gives m, or the model built again if an answer has changed.
func (m *Model) settle() (*Model, error) {
	// Each time of the clock may wait for another, and then a delay's stages for its order.
	const rounds = 8
	for range rounds {
		if len(m.Questions) == 0 {
			return m, nil
		}
		clock, err := m.settledClock()
		answers := m.answers()
		if err == nil && clock == m.Clock {
			answers, err = m.checkedAnswers()
		}
		if err != nil {
			return nil, err
		}
		if clock == m.Clock && slices.Equal(answers, m.answers()) {
			return m, nil
		}
		next := *m
		next.Clock = clock
		if m, err = lower(&next, answers); err != nil {
			return nil, err
		}
	}
	return nil, m.errorIn(m.Questions[len(m.Questions)-1].Def, errors.New("a cycle: its value changes the model that it is worked out from"))
}

func (m *Model) checkedAnswers() ([]float64, error) {
	if err := m.Clock.Check(); err != nil {
		timing := m.Scalars.Timing
		return nil, m.errorIn(cmp.Or(timing[timeStep], timing[stopTime], timing[startTime]), err)
	}
	answers, err := m.answer(m.Questions)
	for i, value := range answers {
		q := m.Questions[i]
		switch {
		case q.refusal != nil && value == 0:
			return nil, m.errorIn(q.Def, q.refusal)
		case (q.Topic == Order || q.Topic == Stages) && checkOrder(value) != nil:
			return nil, m.errorIn(q.Def, checkOrder(value))
		}
	}
	return answers, err
}
