package request

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/sim"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/layout"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/layout/savedbook"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsxread"
	"github.com/lifesheet/lifesheet/internal/system"
)

// Saved is a workbook as ordinary choices.
type Saved struct {
	// Choices give the workbook's run. They leave out what the model has anyway.
	// Their Model names a built-in model, or else the file that held Text.
	Choices Request
	// Text is empty for a built-in model.
	Text string
	// Outside is what a plain model read from other files, with the observations that the workbook now holds.
	Outside draft.Outside
	// Notes tell what could not be carried over.
	Notes []message.Text

	// inputName gives the model's own name for one that Constants may have.
	inputName func(name string) string
}

// ErrNoModel refuses a workbook that was not exported from a model, such as a worksheet or a sweep.
var ErrNoModel = errors.New("the workbook holds no model; give one that lifesheet has exported, or a model file")

// ReadWorkbook gives the model in one of lifesheet's workbooks, with the inputs that Setup now holds.
func ReadWorkbook(file *input.File) (*Saved, error) {
	book, err := file.Workbook()
	if err != nil {
		return nil, err
	}
	s := &Saved{Choices: Request{Constants: map[string]float64{}}}
	switch {
	case plainlayout.Holds(book):
		err = s.readPlain(book)
	case savedbook.Holds(book):
		err = s.readBoard(book)
	default:
		err = ErrNoModel
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	for _, name := range slices.Concat(builtin.Names(), builtin.PlainNames()) {
		if text, _ := builtin.Text(name); sameText(text, s.Text) {
			s.Choices.Model, s.Text = name, ""
		}
	}
	return s, nil
}

func sameText(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }

// sameNumber allows for a spreadsheet program that saves only 15 digits.
func sameNumber(a, b float64) bool { return math.Abs(a-b) <= 1e-14*math.Abs(a) }

func (s *Saved) noteEdits(edits []savedbook.Edit) {
	var cells []string
	for _, e := range edits {
		cells = append(cells, e.Sheet+"!"+e.At.String())
	}
	if cells != nil {
		const note = "the model keeps its own equations, and leaves out what was typed or changed in %s"
		s.Notes = append(s.Notes, message.New(note, message.Some(cells, 3)))
	}
}

func (s *Saved) readPlain(book *xlsxread.Book) error {
	shown, err := plainlayout.Recover(book)
	if err != nil {
		return err
	}
	edits, err := savedbook.PlainEdits(book, plainlayout.New(shown))
	if err != nil {
		return err
	}
	copies, err := plainlayout.RecoverScenarios(book, shown)
	if err != nil {
		return err
	}
	var scenarios []plain.Scenario
	for _, c := range copies {
		more, err := savedbook.PlainEdits(book, c.Layout)
		if err != nil {
			return err
		}
		scenarios, edits.List = append(scenarios, c.Scenario), append(edits.List, more.List...)
	}
	s.noteEdits(edits.List)
	r := &s.Choices
	r.Model, s.Text = shown.Draft.FileName(), shown.Source
	r.Constants, r.Scenarios = shown.Edited(sameNumber), ScenarioChoices(shown, scenarios)
	s.inputName = func(name string) string {
		own, _, _ := shown.InputValue(name)
		return own
	}
	if shown.Draft.ByName {
		r.Named = new(true)
	}
	s.keepData(shown)
	d, err := modelfile.ReadPlain(r.Model, s.Text, s.Outside, false)
	if err != nil {
		return err
	}
	// The constants come first, since Vensim's clock may follow from them.
	m, err := plain.BuildWith(d, plain.Changes{Inputs: r.Constants, AnyValue: true})
	if err != nil {
		return err
	}
	clock := shown.Clock
	// An edited DT keeps the number of rows, and so moves the end of the run.
	if clock.Stop = shown.Vars[plain.Stop].Values[0]; clock.Steps() != shown.Clock.Steps() {
		clock.Stop = clock.Time(shown.Clock.Steps())
	}
	for i, choice := range []**float64{&r.Start, &r.Stop, &r.DT} {
		if !sameNumber(*clock.Times()[i], *m.Clock.Times()[i]) {
			*choice = clock.Times()[i]
		}
	}
	if clock.Method != m.Clock.Method {
		r.Method = string(clock.Method)
	}
	if shown.Seed != system.None {
		r.Seed = int(shown.Vars[shown.Seed].Values[0])
		r.SeedChosen = r.Seed != d.Seed
	}
	if p, err := r.choosePlain(d); err == nil { // the caller meets the error, unless other choices mend it
		s.noteOtherRun(shown, p.Model)
	}
	return nil
}

// keepData takes the edited points of a series as data, and not as constants, so that other data replaces them with the rest.
func (s *Saved) keepData(shown *plain.Model) {
	s.Outside = shown.Draft.Outside
	s.Outside.Inputs = slices.Clone(s.Outside.Inputs)
	for _, v := range shown.Variables() {
		def, input := shown.Details[v.Slot].Def, shown.Details[v.Slot].Input
		isOwn := func(series draft.Series) bool { return draft.Key(series.Name) == draft.Key(v.Name) }
		if def.Graph == nil || input == system.None || !def.IsData && !slices.ContainsFunc(s.Outside.Inputs, isOwn) {
			continue
		}
		count := len(s.Choices.Constants)
		maps.DeleteFunc(s.Choices.Constants, func(name string, _ float64) bool {
			return strings.HasPrefix(name, v.Name+"[") || strings.HasPrefix(name, v.Name+".x[")
		})
		if g := shown.Details[input].Graph; len(s.Choices.Constants) < count {
			s.Outside.Inputs = append(slices.DeleteFunc(s.Outside.Inputs, isOwn), draft.Series{Name: v.Name, Place: def.From, X: g.X, Y: g.Y})
		}
	}
}

// noteOtherRun finds where a workbook's formulas part from its model: they keep the meanings
// of the release that wrote them, and cannot follow every edit.
func (s *Saved) noteOtherRun(shown, opened *plain.Model) {
	if d, _ := shown.FirstDeparture(context.Background(), opened); d != nil { // a run that fails is reported when it is made
		const note = "the workbook's formulas give %s for %s at time %s, where the model has %s; export it again"
		s.Notes = append(s.Notes, message.New(note, expr.Brief(d.Own), d.Variable, expr.Brief(d.Time), expr.Brief(d.Other)))
	}
}

func (s *Saved) readBoard(book *xlsxread.Book) error {
	board, err := savedbook.ReadBoard(book)
	if err != nil {
		return err
	}
	s.noteEdits(slices.Concat(board.Edits.List, board.Outputs.List))
	shown, r := board.Setup, &s.Choices
	own, err := toml.ParseBoard(layout.ModelFileName, shown.Model.Source)
	if err != nil {
		return err
	}
	r.Model, s.Text = own.Name+".toml", own.Source
	r.Seed, r.SeedChosen = shown.Seed, shown.Seed != 0
	s.inputName = func(name string) string {
		v, entry, err := own.Input(name)
		if err != nil {
			return ""
		}
		return v.EntryName(entry)
	}
	for _, v := range shown.Model.Of(system.Constant, system.Table) {
		for i, x := range v.Values {
			if v.Implied {
				r.Random = &x
			} else if !sameNumber(x, own.Vars[v.Slot].Values[i]) {
				r.Constants[v.EntryName(i)] = x
			}
		}
	}
	if shown.Size != own.Size {
		r.Rows, r.Cols = shown.Size.Rows, shown.Size.Cols
	}
	if shown.Edges == grid.Dead && savedbook.IsOfPlane(book) {
		r.Edges = string(grid.Infinite)
	} else if shown.Edges != own.Edges {
		r.Edges = string(shown.Edges)
	}
	if shown.Generations != DefaultGenerations {
		r.Generations = cmp.Or(shown.Generations, StartOnly)
	}
	if err := s.readStart(shown); err != nil {
		return err
	}
	if held := RuleOf(own); held != nil && sameText(builtin.ForRule(*held), s.Text) {
		r.Model, r.Rule, s.Text = "", held.String(), ""
	}
	return nil
}

// readStart finds the starting boards that the model would not give by itself.
func (s *Saved) readStart(shown *sim.Setup) error {
	m := shown.Model
	for _, stock := range m.Of(system.Stock) {
		typed, err := typedCells(shown, stock)
		switch {
		case err != nil:
			return err
		case stock.Slot != m.StartStock:
			s.fixCells(stock, typed)
		case m.StartCells == nil && len(typed) > 0, m.StartCells != nil && !m.StartsWith(shown.StartCells()):
			s.Choices.Cells, s.Choices.Random = shown.StartCells(), nil
		}
	}
	return nil
}

// typedCells lists those that differ from what the stock's initial equation gives.
func typedCells(shown *sim.Setup, stock *system.Var) (typed []automaton.Seed, err error) {
	trial := *shown
	trial.Start = maps.Clone(shown.Start)
	delete(trial.Start, stock.Slot)
	run, err := trial.Begin()
	if err != nil {
		return nil, err
	}
	for i, x := range run.Stock(stock.Slot) {
		if value := shown.Start[stock.Slot][i]; !sameNumber(x, value) {
			typed = append(typed, automaton.Seed{Cell: shown.Size.Cell(i), Value: value})
		}
	}
	return typed, nil
}

// fixCells writes typed cells into a stock's initial equation, since choices set only the start stock.
func (s *Saved) fixCells(stock *system.Var, typed []automaton.Seed) {
	const most = 50 // each takes an IF, and Excel nests only 64
	if len(typed) > most {
		const note = "the %d cells typed into the start of %s are left out, since its initial equation can take only %d"
		s.Notes = append(s.Notes, message.New(note, len(typed), stock.Name, most))
		return
	}
	equation := stock.Eq.String()
	for _, c := range slices.Backward(typed) {
		equation = fmt.Sprintf("IF ROW = %d AND COLUMN = %d THEN %s ELSE %s", c.Row+1, c.Col+1, expr.Format(c.Value), equation)
	}
	if typed != nil {
		s.Text = toml.SetEquation(s.Text, stock.Name, equation)
	}
}

// openWorkbook fills in the choices that the request leaves open from the workbook that it names.
func (r *Request) openWorkbook(file *input.File) error {
	s, err := ReadWorkbook(file)
	if err != nil {
		return err
	}
	path, given, from := r.Model, r.choices(), s.Choices
	if r.Rule != "" { // it replaces the constants that make up the workbook's rule
		clear(from.Constants)
	}
	for name := range r.Constants {
		maps.DeleteFunc(from.Constants, func(saved string, _ float64) bool { return s.inputName(saved) == s.inputName(name) })
	}
	maps.Copy(from.Constants, r.Constants)
	r.Model, r.Constants = from.Model, from.Constants
	r.Rule = cmp.Or(r.Rule, from.Rule)
	r.Rows, r.Cols = cmp.Or(r.Rows, from.Rows), cmp.Or(r.Cols, from.Cols)
	r.Edges = cmp.Or(r.Edges, from.Edges)
	r.Generations = cmp.Or(r.Generations, from.Generations)
	r.Start, r.Stop = cmp.Or(r.Start, from.Start), cmp.Or(r.Stop, from.Stop)
	r.DT = cmp.Or(r.DT, from.DT)
	r.Method = cmp.Or(r.Method, from.Method)
	r.Named = cmp.Or(r.Named, from.Named)
	r.Scenarios = slices.Concat(from.Scenarios, r.Scenarios)
	if !r.HasStart() {
		r.Cells, r.Random = from.Cells, from.Random
	}
	if !r.SeedChosen {
		r.Seed, r.SeedChosen = from.Seed, from.SeedChosen
	}
	r.Files = readOnce{
		FS: cmp.Or(r.Files, fs.FS(files.Disk{})), model: &input.File{Name: r.Model, Text: s.Text},
		workbook: path, notes: s.Notes, outside: s.Outside,
		inherited: slices.DeleteFunc(r.choices(), func(o message.Option) bool { return slices.Contains(given, o) }),
	}
	return nil
}
