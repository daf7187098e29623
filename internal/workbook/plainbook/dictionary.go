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

var termWidths = [...]float64{termCol: 30, termValueCol: 12, termUnitsCol: 15, termEquationCol: 58, readsCol: 28, readByCol: 28}

const (
	termHeaderRow = 3
	termLines     = 30 // the most that a row is tall enough for
	// mostLinks keeps the sheet quick to open. Later names are plain text.
	mostLinks = 5_000
)

// term is an entry of the dictionary: a variable, or all the elements of an array.
type term struct {
	name          string
	vars          []*system.Var
	reads, readBy []*term
	row           int
}

func (t *term) rows() int {
	own := len(t.vars)
	if t.vars[0].About != "" {
		own++
	}
	return max(own, len(t.reads), len(t.readBy))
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
	sheet *xlsx.Sheet
	lines map[int]int // by row
	links int
}

// writeDictionary lists every variable with its value, its equation and its links.
func (p *picked) writeDictionary(sheet *xlsx.Sheet) {
	d := &dictionary{picked: p, sheet: sheet, lines: map[int]int{}}
	parts.Title(sheet, plainlayout.Variables, "Every variable, at the time that the Viewer picks. A name at the left leads to its cell, and one at the right to its entry here.")
	header := theme.Header
	header.Align, header.Indent = "left", 1
	for col, text := range map[int]string{termCol: "Variable", termUnitsCol: "Units", termEquationCol: "Equation", readsCol: "Reads", readByCol: "Is read by"} {
		sheet.Text(at(termHeaderRow, col), header, text)
	}
	when := parts.Words("At ").Then(p.Text(plain.Time))
	header.Align, header.Wrap, header.Shrink = "right", false, true
	sheet.Formula(at(termHeaderRow, termValueCol), header, when.Operand(), xlsx.Text(when.Value))
	for col := termCol; col <= readByCol; col++ {
		sheet.Width(col, termWidths[col])
	}
	sheet.Freeze(termHeaderRow, 0, at(termHeaderRow+1, 1))

	terms, row := p.terms(), termHeaderRow+1
	for i, t := range terms {
		if kind := t.vars[0].Kind; i == 0 || kind != terms[i-1].vars[0].Kind {
			d.heading(row, []string{"Stocks", "Flows", "Auxiliaries", "Constants", "Graphical functions"}[slices.Index(termKinds, kind)])
			row++
		}
		t.row, row = row, row+t.rows()
	}
	for _, t := range terms {
		d.write(t)
	}
	const printedRows = 300
	sheet.Print(xlsx.Page{Landscape: true, Area: at(1, 1).Span(min(row-1, printedRows), readByCol), Scale: xlsx.ScaleToFit(xlsx.Points(sum(termWidths[:])), 1)})
}

func (d *dictionary) heading(row int, title string) {
	style := xlsx.Style{Size: 12, Bold: true, Color: palette.Navy, Rule: palette.Navy}
	d.sheet.Text(at(row, 1), style, title)
	d.sheet.Put(xlsx.Region{Range: at(row, 2).Span(1, readByCol-1), Style: style})
	d.sheet.Height(row, 26)
}

// cell is one of an entry. It leads to an address if it has one, and is live if it has a formula.
type cell struct {
	text, formula, to string
	style             xlsx.Style
}

func (d *dictionary) write(t *term) {
	cells := make([][readByCol + 1]cell, t.rows())
	ink, muted := xlsx.Style{Color: palette.Ink}, xlsx.Style{Color: palette.Muted}
	for i, v := range t.vars {
		cells[i][termCol] = cell{text: v.Name, style: ink}
		if v.Kind != system.Table {
			value := d.Text(v.Slot)
			cells[i][termValueCol] = cell{text: value.Value, formula: value.Operand(), style: xlsx.Style{Color: palette.Ink, Align: "right"}}
		}
		if i == 0 || !d.alike(t.vars[i-1], v) {
			cells[i][termEquationCol] = cell{text: d.definition(v), style: ink}
		}
	}
	first := t.vars[0]
	cells[0][termCol].to, cells[0][termCol].style.Bold = d.Address(first.Slot, 0), true
	cells[0][termUnitsCol] = cell{text: d.units(first), style: muted}
	if first.About != "" {
		cells[len(t.vars)][termEquationCol] = cell{text: message.Capitalize(first.About), style: xlsx.Style{Color: palette.Muted, Italic: true}}
	}
	for col, others := range [][]*term{readsCol: t.reads, readByCol: t.readBy} {
		for i, other := range others {
			cells[i][col] = cell{text: other.name, to: on(plainlayout.Variables, at(other.row, termCol).String()), style: ink}
		}
	}
	for i := range cells {
		for col := termCol; col <= readByCol; col++ {
			d.put(at(t.row+i, col), cells[i][col], i == len(cells)-1)
		}
	}
}

// put also makes the row tall enough, and rules off the last row of an entry.
func (d *dictionary) put(place xlsx.Ref, c cell, isLast bool) {
	if c.text == "" && !isLast {
		return
	}
	style := c.style
	style.Size, style.Top, style.Wrap, style.Indent, style.Align = 10, true, true, 1, cmp.Or(style.Align, "left")
	if isLast {
		style.Rule = palette.Line
	}
	isLink := c.to != "" && d.links < mostLinks
	if isLink {
		style.Color, style.Underline = palette.Blue, place.Col != termCol
	}
	text, lines := fitLines(c.text, int(termWidths[place.Col]), termLines)
	d.sheet.Formula(place, style, c.formula, xlsx.Text(text))
	if isLink {
		d.sheet.Link(place, c.to)
		d.links++
	}
	d.lines[place.Row] = max(d.lines[place.Row], lines)
	d.sheet.Height(place.Row, float64(d.lines[place.Row])*13+3)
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
