package runfile

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/printout"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
	"github.com/lifesheet/lifesheet/internal/system"
)

var (
	wordAndTime = regexp.MustCompile(`(?:^|[^\pL])(\pL+)[\s#:=_,;"]*(?:(?:no\.?|number)\s*)?(\d+(?:\.\d+)?)`)
	timeAndWord = regexp.MustCompile(`(\d+)(?:st|nd|rd|th)?\s+(\pL+)`)
)

// headingTime reads a title such as "Generation 3", "t=3" or "After 3 steps".
func headingTime(line string) (float64, bool) {
	line = line[:min(len(line), 200)]
	if !strings.ContainsAny(line, "0123456789") || !strings.ContainsFunc(line, unicode.IsLetter) {
		return 0, false
	}
	for _, m := range wordAndTime.FindAllStringSubmatch(line, 4) {
		// T is also a row's letter, and a tree.
		if word := m[1]; timetable.IsTimeWord(word) && (len(word) > 2 || len(strings.Fields(line)) < 3 || strings.ContainsAny(line, "=")) {
			return bare.Number(m[2])
		}
	}
	if m := timeAndWord.FindStringSubmatch(line); m != nil && len(m[2]) > 2 && timetable.IsTimeWord(m[2]) {
		return bare.Number(m[1])
	}
	return 0, false
}

// ownSymbols gives the variables that a printed board tells of, and for each of
// the model's symbols their values, in that order.
func (r Reader) ownSymbols() (shown []*system.Var, symbols []string, values [][]float64) {
	v := r.main()
	shown = []*system.Var{v}
	if len(v.States) == 0 {
		return shown, []string{"."}, [][]float64{{0}}
	}
	looks := automaton.LooksOf(v)
	if r.Variable == nil {
		looks = r.Model.Looks()
	}
	for _, look := range looks {
		if stock := r.Model.Vars[look.Slot]; !slices.Contains(shown, stock) {
			shown = append(shown, stock)
		}
	}
	for i, look := range looks {
		// A stock's symbol says that the stocks before it are empty, and hides those after.
		all := slices.Repeat([]float64{math.NaN()}, len(shown))
		if shared := slices.Index(symbols, look.Symbol); shared >= 0 {
			values[shared] = all
			continue
		}
		for j, stock := range shown {
			if all[j], _ = stock.StateValue(0); i > 0 && stock.Slot == look.Slot {
				all[j] = look.Value
				break
			}
		}
		symbols, values = append(symbols, look.Symbol), append(values, all)
	}
	return shown, symbols, values
}

// readPrinted reads boards printed one under another.
func (r Reader) readPrinted(name, text string) (*Run, error) {
	shown, own, ownValues := r.ownSymbols()
	v := shown[0]
	// A pattern in plaintext is one board, whose rows may be short.
	plaintext := strings.HasPrefix(text, "!") || strings.Trim(text, ".O\n") == "" && !strings.Contains(strings.TrimSpace(text), "\n\n")
	found, err := printout.Read(text, printout.Options{
		Name: name, Live: r.Live, Dead: r.Dead, Own: own, Rows: r.Rows, Time: headingTime,
		TwoStates: len(shown) == 1 && len(v.States) == 2, Numeric: len(v.States) == 0, Typed: plaintext && r.Rows == 0,
	})
	if errors.Is(err, printout.ErrNoBoard) {
		return nil, errNoRun
	} else if err != nil {
		return nil, err
	}
	if err := grid.CheckValues(name, len(found.Boards)*len(shown), found.Size); err != nil {
		return nil, err
	}
	run := newRun(name, "printed boards", found.Size)
	run.Notes = found.Notes
	// values has, for each variable, what each symbol says of it.
	values := make([][]float64, len(shown))
	for k := range values {
		values[k] = slices.Repeat([]float64{math.NaN()}, len(found.Symbols))
	}
	for id, s := range found.Symbols {
		switch i := slices.Index(own, s.Text); {
		case s.State == printout.Unused:
		case s.State != printout.Literal && len(v.States) == 0:
			values[0][id] = float64(s.State)
		case s.State != printout.Literal:
			values[0][id], _ = v.StateValue(s.State)
		case i >= 0:
			for k := range shown {
				values[k][id] = ownValues[i][k]
			}
		default:
			values[0][id], _ = run.value(bare, v.Slot, s.Text)
		}
	}
	for _, b := range found.Boards {
		frame := Frame{Time: b.Time, Untimed: !b.Timed, Boards: map[int][]float64{}}
		for k, v := range shown {
			board := make([]float64, len(b.Cells))
			for i, id := range b.Cells {
				board[i] = values[k][id]
			}
			if k == 0 || slices.ContainsFunc(board, func(x float64) bool { return !math.IsNaN(x) }) {
				frame.Boards[v.Slot] = board
			}
		}
		run.Frames = append(run.Frames, frame)
	}
	return run, run.Sort()
}
