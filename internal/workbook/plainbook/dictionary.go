package plainbook

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/links"
	"github.com/lifesheet/lifesheet/internal/sheet/theme"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
	"github.com/lifesheet/lifesheet/internal/workbook/parts"
)

// The columns of the Variables sheet.
const (
	termCol = 1 + iota
	termValueCol
	termUnitsCol
	termEquationCol
	readsCol
	readByCol
)

const (
	termHeaderRow = 3
	equationWidth = 60
	termLines     = 60 // the most of one equation or description
	// A link does not wrap, so the columns of names are as wide as the longest, within these.
	narrowestTerm, widestTerm = 16, 52
	// mostLinks keeps the sheet quick to open. Later names are plain text.
	mostLinks = 5_000
)

// term is an entry of the dictionary: a variable, or all the elements of an array.
type term struct {
	name          string
	vars          []*system.Var
	reads, readBy []*term
	row           int
	cells         [][readByCol + 1]cell // by row
}

// cell is one of an entry. It is live if it has a formula, and may lead to an address or to a term.
type cell struct {
	text, formula, address string
	term                   *term
	style                  xlsx.Style
}

func (t *term) set(row, col int, c cell) {
	for len(t.cells) <= row {
		t.cells = append(t.cells, [readByCol + 1]cell{})
	}
	t.cells[row][col] = c
}

// setLines gives a text a row for each line, so that the links beside it are evenly spaced. It gives the next row.
func (t *term) setLines(row int, text string, style xlsx.Style) int {
	const perLine = equationWidth * 115 / 100
	text, _ = fitLines(text, perLine, termLines)
	for _, line := range message.Wrap(text, perLine) {
		t.set(row, termEquationCol, cell{text: line, style: style})
		row++
	}
	return row
}

var termKinds = []system.Kind{system.Stock, system.Flow, system.Auxiliary, system.Constant, system.Table}

// terms gives them by kind, and then in the order of the alphabet.
func (b *book) terms() (all []*term) {
	graph, named := links.New(b.model.Scalars), map[string]*term{}
	termOf := func(node int) *term { return named[cmp.Or(graph.Defs[node].Array, graph.Defs[node].Name)] }
	for node, def := range graph.Defs {
		if termOf(node) == nil {
			all = append(all, &term{name: cmp.Or(def.Array, def.Name)})
			named[all[len(all)-1].name] = all[len(all)-1]
		}
		termOf(node).vars = append(termOf(node).vars, b.model.Named(def.Name))
	}
	for _, into := range graph.Into {
		for _, link := range into {
			source, target := termOf(link.Source), termOf(link.Target)
			if source != target && !slices.Contains(target.reads, source) {
				target.reads, source.readBy = append(target.reads, source), append(source.readBy, target)
			}
		}
	}
	slices.SortStableFunc(all, func(s, t *term) int {
		byKind := slices.Index(termKinds, s.vars[0].Kind) - slices.Index(termKinds, t.vars[0].Kind)
		return cmp.Or(byKind, strings.Compare(strings.ToLower(s.name), strings.ToLower(t.name)))
	})
	return all
}

// dictionary is the Variables sheet while it is laid out.
type dictionary struct {
	*picked
	sheet  *xlsx.Sheet
	widths [readByCol + 1]float64
	links  int
}

// writeDictionary lists every variable with its value, its equation and its links.
func (p *picked) writeDictionary(sheet *xlsx.Sheet) {
	d := &dictionary{picked: p, sheet: sheet, widths: [...]float64{
		termCol: narrowestTerm, termValueCol: 14, termUnitsCol: 8, termEquationCol: equationWidth, readsCol: narrowestTerm, readByCol: narrowestTerm,
	}}
	parts.Title(sheet, plainlayout.Variables, "Every variable, at the time that the Viewer picks. A name at the left leads to its cell, and one at the right to its entry here.")
	header := theme.Header
	header.Align, header.Indent = "left", 1
	for col, text := range map[int]string{termCol: "Variable", termUnitsCol: "Units", termEquationCol: "Equation", readsCol: "Reads", readByCol: "Is read by"} {
		sheet.Text(at(termHeaderRow, col), header, text)
	}
	when := parts.Words("At ").Then(p.Text(plain.Time))
	header.Align, header.Indent, header.Wrap, header.Shrink = "right", 0, false, true
	sheet.Formula(at(termHeaderRow, termValueCol), header, when.Operand(), xlsx.Text(when.Value))
	sheet.RowHeight(15)
	sheet.Height(termHeaderRow, 20)
	sheet.Freeze(termHeaderRow, 0, at(termHeaderRow+1, 1))

	terms, row := p.terms(), termHeaderRow+1
	for i, t := range terms {
		if kind := t.vars[0].Kind; i == 0 || kind != terms[i-1].vars[0].Kind {
			d.heading(row, []string{"Stocks", "Flows", "Auxiliaries", "Constants", "Graphical functions"}[slices.Index(termKinds, kind)])
			row++
		}
		d.fill(t)
		t.row, row = row, row+len(t.cells)
	}
	for _, t := range terms {
		for i, cells := range t.cells {
			for col := termCol; col <= readByCol; col++ {
				d.put(at(t.row+i, col), cells[col], i == len(t.cells)-1)
			}
		}
	}
	for col := termCol; col <= readByCol; col++ {
		sheet.Width(col, d.widths[col])
	}
	const printedRows = 300
	sheet.Print(xlsx.Page{Landscape: true, Area: at(1, 1).Span(min(row-1, printedRows), readByCol)})
}

func (d *dictionary) heading(row int, title string) {
	style := xlsx.Style{Size: 12, Bold: true, Color: palette.Navy, Rule: palette.Navy}
	d.sheet.Text(at(row, 1), style, title)
	d.sheet.Put(xlsx.Region{Range: at(row, 2).Span(1, readByCol-1), Style: style})
	d.sheet.Height(row, 26)
}

func (d *dictionary) fill(t *term) {
	ink, first, row := xlsx.Style{Color: palette.Ink}, t.vars[0], 0
	for i, v := range t.vars {
		t.set(row, termCol, cell{text: v.Name, style: ink})
		if v.Kind != system.Table {
			value := d.Text(v.Slot)
			t.set(row, termValueCol, cell{text: value.Value, formula: value.Operand(), style: xlsx.Style{Color: palette.Ink, Align: "right"}})
		}
		if i == 0 || !d.alike(t.vars[i-1], v) {
			row = t.setLines(row, d.definition(v), ink)
		} else {
			row++
		}
	}
	if first.About != "" {
		t.setLines(row, message.Capitalize(message.OneLine(first.About)), xlsx.Style{Color: palette.Muted, Italic: true})
	}
	t.set(0, termCol, cell{text: first.Name, address: d.Address(first.Slot, 0), style: xlsx.Style{Color: palette.Ink, Bold: true}})
	t.set(0, termUnitsCol, cell{text: d.units(first), style: xlsx.Style{Color: palette.Muted}})
	for col, others := range [][]*term{readsCol: t.reads, readByCol: t.readBy} {
		for i, other := range others {
			t.set(i, col, cell{text: other.name, term: other, style: ink})
		}
	}
}

// put also widens the column, and rules off the last row of an entry.
func (d *dictionary) put(place xlsx.Ref, c cell, isLast bool) {
	if c.text == "" && !isLast {
		return
	}
	style := c.style
	if style.Size = 10; style.Align == "" {
		style.Align, style.Indent = "left", 1
	}
	if isLast {
		style.Rule = palette.Line
	}
	if c.term != nil {
		c.address = on(plainlayout.Variables, at(c.term.row, termCol).String())
	}
	if c.address != "" && d.links < mostLinks {
		style.Color, style.Underline = palette.Blue, c.term != nil
		d.sheet.Link(place, c.address)
		d.links++
	}
	if place.Col != termEquationCol {
		c.text = message.ClipMiddle(c.text, widestTerm*11/10)
		d.widths[place.Col] = min(widestTerm, max(d.widths[place.Col], parts.TextWidth(c.text)*0.85+2))
	}
	d.sheet.Formula(place, style, c.formula, xlsx.Text(c.text))
}

// definition gives all that there is to say of a variable's equation.
func (d *dictionary) definition(v *system.Var) string {
	switch {
	case v.Kind == system.Table:
		return message.Count(len(d.model.Details[v.Slot].Graph.X), "point") + ", on the Setup sheet"
	case v.Kind == system.Constant:
		return "a number on the Setup sheet"
	case v.Kind == system.Stock && v.Next.Op != expr.Name && !d.isNumber(v):
		return spaced(d.equation(v) + "; at the start, " + d.written(v))
	}
	return spaced(d.equation(v))
}

var subscripts = regexp.MustCompile(`\[[^]]*]`)

// alike reports whether two elements of an array differ only in their subscripts.
func (d *dictionary) alike(v, w *system.Var) bool {
	return subscripts.ReplaceAllString(d.definition(v), "") == subscripts.ReplaceAllString(d.definition(w), "")
}
