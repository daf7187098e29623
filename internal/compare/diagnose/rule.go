package diagnose

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/rule"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/request"
	"github.com/lifesheet/lifesheet/internal/system"
)

// otherRule reads a rule off the changes, or else varies one constant at a time.
func (s *search) otherRule() (Finding, bool) {
	if s.Setup.Rule == nil {
		return s.oneConstant()
	}
	for _, offsets := range [][]grid.Offset{s.Setup.Model.Neighborhood, grid.Moore, grid.VonNeumann} {
		if t, ok := s.observe(offsets); ok {
			if r := t.rule(*s.Setup.Rule, len(s.Setup.Model.Of(system.Table)) == 0); r != *s.Setup.Rule && s.fitsRule(r) {
				return t.finding(r, *s.Setup.Rule), true
			}
		}
	}
	return Finding{}, false
}

// outcomes is what dead (0) and live (1) cells were seen to do at each count of
// live neighbors.
type outcomes struct {
	seen, lives [2][9]bool
	cases       [2][9]int
	neighbors   int
	states      int // 0 until a cell is seen to die
}

// observe reports false if the same state and count had two outcomes, or if no
// two boards are one step apart.
func (s *search) observe(offsets []grid.Offset) (t outcomes, ok bool) {
	t.neighbors = len(offsets)
	slot, size := s.Setup.Model.StartStock, s.Setup.Size
	run, err := s.Begin()
	if err != nil {
		return t, false
	}
	before := run.Stock(slot)
	time := float64(s.From)
	for _, f := range s.Run.Frames {
		after := f.Boards[slot]
		if after == nil || f.ShapeOnly {
			continue
		}
		for i := 0; i < len(after) && f.Time == time+1; i++ {
			if math.IsNaN(before[i]) || math.IsNaN(after[i]) {
				continue
			}
			count := 0
			for _, by := range offsets {
				if c, ok := size.Step(size.Cell(i), by, s.Setup.Wraps()); ok && before[size.Index(c)] == 1 {
					count++
				}
			}
			if ok = t.add(before[i], after[i], count); !ok {
				return t, false
			}
		}
		before, time = after, f.Time
	}
	return t, ok
}

func (t *outcomes) add(before, after float64, count int) bool {
	if before >= 1 && before < rule.MaxStates && after == 0 {
		t.states = int(before) + 1
	}
	if before != 0 && before != 1 {
		return true
	}
	state, lives := int(before), after == 1
	if t.seen[state][count] && t.lives[state][count] != lives {
		return false
	}
	t.seen[state][count], t.lives[state][count] = true, lives
	t.cases[state][count]++
	return true
}

// rule keeps the model's rule at the counts that were never seen, unless the
// three constants are wanted and some triple fits. It then takes the nearest.
func (t *outcomes) rule(model rule.Rule, wantConstants bool) rule.Rule {
	r := model
	if r.VonNeumann = t.neighbors == len(grid.VonNeumann); t.states > 0 {
		r.States = t.states
	}
	for n := range r.Birth {
		if t.seen[0][n] || n > t.neighbors {
			r.Birth[n] = t.lives[0][n]
		}
		if t.seen[1][n] || n > t.neighbors {
			r.Survival[n] = t.lives[1][n]
		}
	}
	// Where births or survivals were due and there is none at all, a constant
	// that the file never reaches would be an invention.
	for state, lives := range []*[9]bool{&r.Birth, &r.Survival} {
		if t.noneLives(state, model) {
			*lives = [9]bool{}
		}
	}
	if !wantConstants || r.VonNeumann || r.States > 2 || t.noneLives(0, model) {
		return r
	}
	nearest := math.MaxInt
	for n := range 9 * 9 * 9 {
		candidate := rule.FromConstants(n/81, n/9%9, n%9)
		distance := 0
		for count := range candidate.Birth {
			if candidate.Birth[count] != model.Birth[count] {
				distance++
			}
			if candidate.Survival[count] != model.Survival[count] {
				distance++
			}
		}
		invented := t.noneLives(1, model) && candidate.Survival != [9]bool{}
		if against, _ := t.departures(candidate); distance < nearest && against == 0 && !invented {
			r, nearest = candidate, distance
		}
	}
	return r
}

// noneLives reports whether no cell in a state was live after a step, though the model has some that are.
func (t *outcomes) noneLives(state int, model rule.Rule) bool {
	for n, due := range [2][9]bool{model.Birth, model.Survival}[state] {
		if due && t.seen[state][n] {
			return t.lives[state] == [9]bool{}
		}
	}
	return false
}

// departures counts the cases of a state and a count that went against a rule,
// and the cells that were in those cases.
func (t *outcomes) departures(from rule.Rule) (cases, cells int) {
	for state, lives := range [2][9]bool{from.Birth, from.Survival} {
		for n := range lives {
			if t.seen[state][n] && t.lives[state][n] != lives[n] {
				cases, cells = cases+1, cells+t.cases[state][n]
			}
		}
	}
	return cases, cells
}

// oneSlipApart reports whether rule a is b with one of the textbook's constants
// changed, with no survivors, or with no live cell at all. Each is one slip,
// however many cases it changes.
func oneSlipApart(a, b rule.Rule) bool {
	if a.Survival == [9]bool{} && (a.Birth == b.Birth || a.Birth == [9]bool{}) {
		return true
	}
	birthA, leastA, mostA, okA := a.Constants()
	birthB, leastB, mostB, okB := b.Constants()
	same := slices.DeleteFunc([]bool{birthA == birthB, leastA == leastB, mostA == mostB}, func(same bool) bool { return !same })
	return okA && okB && len(same) == 2
}

func ruleFinding(r rule.Rule) Finding {
	f := newFinding(OtherRule, say("The changes follow the rule %s.", r))
	f.Rule = r.String()
	if birth, least, most, ok := r.Constants(); ok {
		f.Constants = map[string]float64{"BIRTH#": float64(birth), "NEIGHBOR_MIN": float64(least), "NEIGHBOR_MAX": float64(most)}
		f.Detail = say("The changes follow BIRTH# = %d, NEIGHBOR_MIN = %d and NEIGHBOR_MAX = %d, which is the rule %s.", birth, least, most, r)
	}
	switch noBirths, noSurvivors := r.Birth == [9]bool{}, r.Survival == [9]bool{}; {
	case noBirths && noSurvivors:
		f.Detail = say("No cell is born and none survives, as when the next board is never filled in, or no neighbor is seen as live.")
	case noBirths:
		f.Detail = say("No cell is ever born, so the changes follow the rule %s.", r)
	case noSurvivors:
		f.Detail = say("No cell ever survives, so the changes follow the rule %s.", r)
	}
	return f
}

func (t *outcomes) finding(r, model rule.Rule) Finding {
	f := ruleFinding(r)
	var unseen []string
	for state, name := range []string{"dead", "live"} {
		var counts []string
		for n := range t.neighbors + 1 {
			if !t.seen[state][n] {
				counts = append(counts, strconv.Itoa(n))
			}
		}
		if len(counts) > 0 {
			unseen = append(unseen, fmt.Sprintf("a %s cell with %s", name, message.List(counts, "or")))
		}
	}
	if len(unseen) > 0 {
		f.Detail = say("%s The file never shows %s live neighbors, so its rule may differ there.", f.Detail, strings.Join(unseen, ", or "))
	}
	if _, cells := t.departures(model); cells == 1 && r.States == model.States {
		f.Detail = say("%s Only one cell departs from the model's rule, so it may as well be a slip.", f.Detail)
	}
	return f
}

func (s *search) fitsRule(r rule.Rule) bool {
	m, err := request.ModelFor(r)
	if err != nil {
		return false
	}
	ours, err := s.Begin()
	if err != nil {
		return false
	}
	setup := *s.Setup
	setup.Model, setup.Rule, setup.Start = m, &r, map[int][]float64{m.StartStock: slices.Clone(ours.Stock(s.Setup.Model.StartStock))}
	fits, _ := s.reproduces(s.ctx, func() (stepper, error) {
		run, err := s.begin(&setup)
		return renamed{run, s.Setup.Model}, err
	}, s.every(1), s.Setup.Model.Fields())
	return fits
}

// renamed is a run of one model that answers to the slots of another.
type renamed struct {
	*sim.Run
	asked *automaton.Model
}

func (r renamed) Field(slot int) ([]float64, error) {
	name := r.asked.Vars[slot].ID
	if slot == r.asked.StartStock {
		name = ""
	}
	v, err := r.Setup.Model.Field(name)
	if err != nil {
		return nil, err
	}
	return r.Run.Field(v.Slot)
}
