package request

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/message"
)

// choices are the options that a user has given, with their values.
type choices []message.Option

func (c *choices) add(given bool, option message.Option, value string) {
	if given {
		*c = append(*c, option.Is(value))
	}
}

func (c *choices) addNumber(option message.Option, value *float64) {
	if value != nil {
		c.add(true, option, expr.Format(*value))
	}
}

// boardChoices lists those that shape a board and its start.
func (r Request) boardChoices() (c choices) {
	c.add(r.Rows != 0, message.Rows, strconv.Itoa(r.Rows))
	c.add(r.Cols != 0, message.Cols, strconv.Itoa(r.Cols))
	c.add(r.Edges != "", message.Edges, r.Edges)
	c.add(r.Cells != nil, message.Cells, strings.Join(r.Cells, ","))
	c.add(r.Pattern != "", message.Pattern, filepath.Base(r.Pattern))
	c.add(r.At != "", message.At, r.At)
	c.add(r.Live != "", message.Live, r.Live)
	c.add(r.Dead != "", message.Dead, r.Dead)
	c.addNumber(message.Random, r.Random)
	return c
}

// clockChoices lists those that only a plain model takes.
func (r Request) clockChoices() (c choices) {
	c.addNumber(message.Start, r.Start)
	c.addNumber(message.Stop, r.Stop)
	c.addNumber(message.DT, r.DT)
	c.add(r.Method != "", message.Method, r.Method)
	c.addNumber(message.Every, r.Every)
	return c
}

// Flags writes the request as a command line, whichever front end made it, but
// for the seed and the generations. Files lose their folders, which mean
// nothing to whoever is handed the workbook.
func (r Request) Flags() []string {
	c := r.choices()
	// A workbook stands for the choices that came from it.
	if once, _ := r.Files.(readOnce); once.workbook != "" {
		isImplied := func(o message.Option) bool { return slices.Contains(once.inherited, o) || o.Is("") == message.Model }
		c = slices.DeleteFunc(c, isImplied)
		c = slices.Insert(c, 0, message.Model.Is(filepath.Base(once.workbook)))
	}
	var flags []string
	for _, option := range c {
		flags = append(flags, option.Is("").String(), option.Value)
	}
	if r.isNamed() {
		flags = append(flags, message.Named.String())
	}
	return flags
}

func (r Request) choices() (c choices) {
	c.add(r.Model != "", message.Model, filepath.Base(r.Model))
	c.add(r.Encoding != "", message.Encoding, r.Encoding)
	c.add(r.Rule != "", message.Rule, r.Rule)
	for _, name := range slices.Sorted(maps.Keys(r.Constants)) {
		c.add(true, message.Set, strings.ReplaceAll(name, "#", "_NUMBER")+"="+expr.Format(r.Constants[name]))
	}
	c = slices.Concat(c, r.boardChoices(), r.clockChoices())
	for _, text := range r.Scenarios {
		if namesFile(text) {
			text = filepath.Base(text)
		}
		c.add(true, message.Scenario, text)
	}
	for _, path := range r.Data {
		c.add(true, message.Data, filepath.Base(path))
	}
	return c
}
