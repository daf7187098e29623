package request

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/board/pattern"
	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/layout/savedbook"
	"github.com/lifesheet/lifesheet/internal/message"
)

func (b *builder) readPattern() (err error) {
	if b.Pattern == "" {
		return nil
	}
	if known, ok := pattern.Lookup(b.Pattern); ok && !strings.ContainsAny(b.Pattern, `./\`) {
		b.builtinPattern = true
		b.pattern, err = known.Pattern()
		return err
	}
	file, err := input.Options{Encoding: b.Encoding}.OpenOrRead(b.Files, b.Pattern, b.Input)
	if errors.Is(err, fs.ErrNotExist) {
		return message.Errorf("%s is neither a file nor a built-in pattern%s", b.Pattern, PatternHint(b.Pattern))
	} else if err != nil {
		return err
	}
	if book, err := file.Workbook(); err == nil {
		b.patternOf = savedbook.ModelName(book)
	}
	b.pattern, err = pattern.Symbols{Live: b.Live, Dead: b.Dead}.Read(file)
	if err != nil && b.patternOf != "" {
		return message.Errorf("%w; to run the workbook's own model, give it as %s", err, message.Model)
	} else if err != nil {
		return err
	}
	b.noteEncoding(file)
	for _, note := range b.pattern.Notes {
		b.notes = append(b.notes, Note{Text: note})
	}
	return nil
}

// patternName is what messages call the pattern.
func (r Request) patternName() string {
	if r.Pattern == "-" {
		return "the pattern on " + input.AsStream(r.Input).Name
	}
	return r.Pattern
}

// PatternHint says what to try instead of an unknown built-in pattern.
func PatternHint(wrong string) message.Text {
	var names []string
	for _, known := range pattern.Builtins() {
		names = append(names, known.Name)
	}
	if hint := message.Hint(wrong, names); hint != "" {
		return message.New("%s", hint)
	}
	return message.New("; %s lists them", message.Patterns)
}

func (b *builder) chooseStart() (err error) {
	m := b.setup.Model
	stock, seeds := m.Vars[m.StartStock], m.StartCells
	switch {
	case b.Random != nil:
		b.setup.Model = m.WithRandomStart(*b.Random)
		return nil
	case b.Cells != nil:
		seeds, err = automaton.Seeds(stock, strings.Join(b.Cells, ","))
	case b.pattern != nil:
		seeds, err = b.place(stock)
	case seeds == nil:
		return nil
	case b.setup.Edges != grid.Infinite: // the model's own cells, on a board that may be smaller than its own
		seeds = slices.DeleteFunc(slices.Clone(seeds), func(s automaton.Seed) bool { return !b.setup.Size.Contains(s.Cell) })
		if lost := len(m.StartCells) - len(seeds); lost > 0 && !b.builtinModel {
			b.note("the %s board leaves out %s of the model's start", b.setup.Size, message.Count(lost, "cell"))
		}
	}
	if err != nil {
		return err
	}
	if b.setup.Edges == grid.Infinite { // no cell is off an infinite board
		for _, seed := range seeds {
			b.setup.Size = grid.Size{Rows: max(b.setup.Size.Rows, seed.Row+1), Cols: max(b.setup.Size.Cols, seed.Col+1)}
		}
	}
	if err := b.setup.Size.Check(); err != nil {
		return err
	}
	empty, _ := stock.StateValue(0)
	board := slices.Repeat([]float64{empty}, b.setup.Size.Cells())
	for _, seed := range seeds {
		if err := b.setup.Size.CheckCell(seed.Cell); err != nil {
			return err
		}
		board[b.setup.Size.Index(seed.Cell)] = seed.Value
	}
	b.setup.Start[stock.Slot] = board
	return nil
}
