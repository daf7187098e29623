package runfile

import (
	"maps"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
)

// cellNames gives the distinct fields of a table that name cells. It gives none
// if they are only titles, such as Gen1 and Gen2.
func cellNames(t *input.Table) map[string]bool {
	names, others, rows := map[string]bool{}, map[string]bool{}, map[int]bool{}
	hasRowA := false
	for _, fields := range t.Rows {
		for _, field := range fields {
			if !mayBeName(field) || names[field] || others[field] {
				continue
			}
			n, ok := parseCellName(field)
			if !ok {
				others[field] = true
				continue
			}
			names[field], rows[n.cell.Row] = true, true
			hasRowA = hasRowA || n.cell.Row <= 0 || n.prefixed == 0
		}
	}
	if hasRowA || len(rows) > 2 && len(names) >= 8 {
		return names
	}
	return nil
}

func (r Reader) readTable(name string, t *input.Table) ([]*Run, error) {
	if runs, ok, err := r.readCoordinates(name, t); ok {
		return runs, err
	}
	names := cellNames(t)
	if names == nil {
		return nil, errNoRun
	}
	found, err := timetable.Read(t, timetable.Names{
		IsVariable: func(text string) bool {
			if !mayBeName(text) {
				return false
			}
			if names[text] || !strings.Contains(text, " ") {
				return names[text]
			}
			_, ok := parseCellName(text) // a name that the table has split at its spaces
			return ok
		},
		IsTime: func(text string) bool {
			if !timetable.IsTimeWord(text) {
				return false
			}
			_, isSetting := settingOf(r.Model, text)
			return !isSetting
		},
	})
	if err != nil {
		return nil, err
	}
	var headings []string
	for _, p := range found.Pages {
		for _, c := range p.Columns {
			headings = append(headings, c.Heading)
		}
	}
	if len(headings) == 0 && found.Layout != timetable.List {
		headings = slices.Sorted(maps.Keys(names)) // to say that they have no values
	}
	b, err := r.newBuilder(name, string(found.Layout), found.Table, headings)
	if err != nil {
		return nil, err
	}
	b.readPreamble(found.Preamble)
	for _, p := range found.Pages {
		if err := b.readPage(p); err != nil {
			return nil, err
		}
	}
	return b.finish()
}

// readPreamble takes constants from lines such as "BIRTH#,3" above the table.
func (b *runBuilder) readPreamble(end int) {
	for _, row := range b.Table.Rows[:min(end, 100)] {
		if name, value, ok := strings.Cut(strings.Trim(strings.Join(row, "="), "=#; "), "="); ok {
			if s, ok := settingOf(b.Model, strings.Trim(name, ": ")); ok {
				b.shared.set(s, b.Table, strings.Trim(value, "= "))
			}
		}
	}
}

type placedColumn struct {
	column
	at int
}

func (b *runBuilder) readPage(p timetable.Page) error {
	var cols []placedColumn
	for _, c := range p.Columns {
		if known, ok := b.byHeading[c.Heading]; ok {
			cols = append(cols, placedColumn{known, c.Col})
		}
	}
	if cols = b.withoutAmbiguous(cols); len(cols) == 0 {
		return nil
	}
	if p.TimeCol < 0 && slices.ContainsFunc(cols, func(c placedColumn) bool { return c.variable != nil }) {
		b.notes = append(b.notes, "The file gives no times, so they are counted from 0.")
	}
	for n, time := range p.Times {
		for _, c := range cols {
			if err := b.add(c.column, time, p.Rows[n], c.at); err != nil {
				return err
			}
		}
	}
	return nil
}

// withoutAmbiguous drops a constant that heads more than two columns.
// SDEverywhere prints UP above every cell of a variable named chance_up.
func (b *runBuilder) withoutAmbiguous(cols []placedColumn) []placedColumn {
	times := map[column]int{}
	for _, c := range cols {
		if c.variable == nil {
			if times[c.column]++; times[c.column] == 3 {
				b.notes = append(b.notes, "Several columns are headed "+c.setting.key+", so none is compared.")
			}
		}
	}
	return slices.DeleteFunc(cols, func(c placedColumn) bool { return times[c.column] > 2 })
}

// namesVariables reports whether a table starts as that of a plain model does:
// with the time and some other names, above a row of numbers.
func namesVariables(t *input.Table) bool {
	isNumber := func(text string) bool { _, ok := t.Number(text); return ok }
	return timetable.IsTimeWord(t.At(0, 0)) && t.At(0, 1) != "" && !slices.ContainsFunc(t.Rows[0], isNumber) &&
		isNumber(t.At(1, 0)) && isNumber(t.At(1, 1))
}
