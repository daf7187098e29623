package plain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Build checks a draft and lowers it to the scalar core. Its error is a *draft.Error.
func Build(d *draft.Draft) (*Model, error) { return BuildWith(d, Changes{}) }

// BuildWith gives the model that the draft would, had the changes been made in its file.
func BuildWith(written *draft.Draft, c Changes) (*Model, error) {
	m, err := unbuilt(written, c)
	if err != nil {
		return nil, err
	}
	if m, err = lower(m, nil); err != nil {
		return nil, err
	}
	if _, err := m.setInputs(c); err != nil {
		return nil, err
	}
	return m.settle()
}

// unbuilt gives a model with its scalars and its clock, and no variables yet.
func unbuilt(written *draft.Draft, c Changes) (*Model, error) {
	d, err := scalars(written)
	if err != nil {
		return nil, err
	}
	m := &Model{Draft: written, Scalars: d, Clock: d.Clock}
	return m, m.setClock(c)
}

// builder keeps its first error, and does no more work after it.
type builder struct {
	changingLeaks []string
	*Model
	err      error
	previous *Model    // whose constants and graphs replace the file's, if it has any
	given    []float64 // the answers to the questions that are asked, in turn; nil to guess them
	file     function.Scope
	ids      map[string]int
	terms    int

	rates    map[int]*expr.Node // of the stocks: what flows in, less what flows out
	initials map[int]*expr.Node // what replaces an equation for initial values
	limited  []int              // the non-negative stocks
	stored   map[int]*expr.Node // by slot, the stock that keeps its initial value
	draws    draws

	belts        []*belt
	slatReadings map[int][]slatReading // by the slot of a conveyor
	leakOf       map[int]*draft.Leak   // by slot
	noted        map[string]tally      // by format
	stepwise     []int                 // the variables that keep one value through all the stages of a step

	readsStop, readsSaveInterval bool
}

// lower builds a model's variables anew, with its clock and its numbers.
func lower(m *Model, answers []float64) (*Model, error) {
	d := m.Scalars
	b := &builder{
		Model: &Model{
			System: system.System{Name: d.Name, Title: cmp.Or(d.Title, d.Name), About: d.About, Source: d.Source},
			Clock:  m.Clock, Seed: system.None, Notes: slices.Clone(d.Notes), Draft: m.Draft, Scalars: d,
			slots: map[string]int{}, chosen: m.chosen,
		},
		previous: m, given: answers, file: function.NewScope(d, m.Clock), ids: map[string]int{},
		rates: map[int]*expr.Node{}, initials: map[int]*expr.Node{}, stored: map[int]*expr.Node{},
		leakOf: map[int]*draft.Leak{}, noted: map[string]tally{}, slatReadings: map[int][]slatReading{},
	}
	// The first order refuses the file's own cycles, and the last takes in the
	// variables that the stages between have added.
	for _, stage := range []func(){
		b.addClock, b.addFile, b.lowerConveyors, b.askTimes, b.orderStep, b.limitFlows,
		b.copyForStart, b.integrate, b.split, b.orderStep, b.orderStart, b.markSettling, b.addObserved, b.noteChangingLeaks,
	} {
		if stage(); b.err != nil {
			return nil, b.err
		}
	}
	return b.Model, nil
}

// fail reports a mistake in a definition, or in the model if that is nil.
func (b *builder) fail(def *draft.Def, format string, args ...any) {
	if b.err == nil {
		b.err = b.errorIn(def, fmt.Errorf(format, args...))
	}
}

func (m *Model) errorIn(def *draft.Def, err error) error {
	if def == nil {
		return &draft.Error{File: m.Draft.File, Err: err}
	}
	return m.errorAt(def, def.Eq, 0, err)
}

// errorAt places a mistake at a Pos in one of a definition's equations.
func (m *Model) errorAt(def *draft.Def, eq draft.Equation, pos int, err error) error {
	placed := &draft.Error{File: m.Draft.File, Line: def.Line, Err: fmt.Errorf("%s: %w", def.Name, err)}
	if eq.Locate != nil {
		placed.Line, placed.Column = eq.Locate(pos)
	}
	return placed
}

func (b *builder) noteChangingLeaks() {
	if b.changingLeaks != nil {
		b.note("when the fraction that %s takes from its conveyor changes, that also applies to what is inside already, "+
			"so the flow may differ from Stella's for one transit time", orList(b.changingLeaks))
	}
}

// tally counts the notes of one kind, and has the place in Notes of the last.
type tally struct{ count, place int }

// note adds a note on numbers that may differ from those of the author's program.
func (b *builder) note(format string, args ...any) { b.noteUnder(message.MayDiffer, format, args...) }

// noteUnder adds a note. After the first few of a kind it only counts them, since
// each element of an array may have one.
func (b *builder) noteUnder(topic message.Topic, format string, args ...any) {
	const shown = 3
	t := b.noted[format]
	if t.count++; t.count <= shown {
		t.place, b.Notes = len(b.Notes), append(b.Notes, message.New(format, args...))
	} else {
		b.Notes[t.place] = message.New("%s; the model has %s more like this", message.New(format, args...), message.Number(t.count-shown))
	}
	b.Notes[t.place].Topic = topic
	b.noted[format] = t
}

func notInID(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }

// add gives a variable its slot and an ID that no other has.
func (b *builder) add(kind system.Kind, name string, detail Detail) *system.Var {
	b.afford(detail.Def, usage{variables: 1})
	base := cmp.Or(strings.Join(strings.FieldsFunc(strings.ReplaceAll(name, "#", "_NUMBER_"), notInID), "_"), "variable")
	key, suffix := strings.ToUpper(base), ""
	for b.ids[key+suffix] > 0 {
		b.ids[key]++
		suffix = "_" + strconv.Itoa(b.ids[key])
	}
	b.ids[key+suffix] = 1
	detail.Input = system.None
	b.Details = append(b.Details, detail)
	return b.Add(&system.Var{Kind: kind, Name: name, ID: base + suffix, Min: math.Inf(-1), Max: math.Inf(1), From: system.None, To: system.None})
}

// imply adds a hidden variable that serves another.
func (b *builder) imply(kind system.Kind, name string, owner *system.Var, eq *expr.Node) *system.Var {
	served := b.Details[owner.Slot]
	v := b.add(kind, name, Detail{Def: served.Def, Owner: served.Owner, Stage: served.Stage})
	v.Implied, v.Eq = true, eq
	return v
}

func (b *builder) ref(slot int) *expr.Node { return b.Vars[slot].Ref() }

func (b *builder) addClock() {
	for slot, name := range []string{Step: "step", DT: "DT", Start: "STARTTIME", Stop: "STOPTIME", Time: "TIME"} {
		b.add(system.Builtin, name, Detail{Owner: slot}).Implied = true
	}
	b.ids["SEED"] = 1 // kept for the draws
	b.Vars[DT].Values, b.Vars[Start].Values, b.Vars[Stop].Values = []float64{b.Clock.DT}, []float64{b.Clock.Start}, []float64{b.Clock.Stop}
	b.Vars[Time].Eq = expr.Apply(expr.Round, plus(b.ref(Start), times(b.ref(Step), b.ref(DT))), expr.Num(float64(b.Clock.Decimals())))
}

func (b *builder) addFile() {
	if len(b.Scalars.Defs) == 0 {
		b.fail(nil, "the model has no variables")
	}
	(&scope{builder: b}).Define(b.file, b.Scalars.Defs)
	for name, ref := range b.file.Names {
		b.slots[name] = ref.Slot
	}
}
