// Package plainlayout says where a plain model's variables are in its
// workbook, and what their formulas are. It writes nothing: the sheets, inspect
// and compare all ask it.
//
// Saved workbooks are read back through it, so a change to the Model sheet or
// to the names needs a new Format, and a way to read the old one.
package plainlayout

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/sheet/cellref"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
)

// The versions of the workbook. Each is read.
const (
	legacyFormat  = 2 // has the formulas of a Legacy draft, and no RecordName
	unsplitFormat = 4 // has those of an Unsplit draft, and no data
	usualFormat   = 5
	namedFormat   = 6 // is the same, with the formulas of a draft that is ByName
)

// The sheets. The last six are hidden.
const (
	Scenarios = "Scenarios"
	Viewer    = "Viewer"
	Data      = "Data"
	Variables = "Variables"
	Diagram   = "Diagram"
	Setup     = "Setup"
	Model     = "Model"
	Loops     = "Loops"
	Checks    = "Checks"
	Compare   = "Compare"
	About     = "About"
	Picked    = "Picked"   // every variable at the picked time
	Baseline  = "Baseline" // the run as it was exported
	Scores    = "Scores"   // the arithmetic behind Loops
	Outcomes  = "Outcomes" // the arithmetic behind Scenarios
	File      = "File"     // a model file too long for About
	Sources   = "Sources"  // what the model has read from other files
)

// The defined names that do not come from the model.
const (
	TimeName       = "VIEW_TIME"
	VariableName   = "VIEW_VARIABLE"
	RowName        = "VIEW_ROW" // the row of MODEL_TABLE that is nearest VIEW_TIME, from 1
	VariableList   = "VARIABLE_LIST"
	TableName      = "MODEL_TABLE" // the Model sheet below its headers; no board's workbook has it
	LastTimeName   = "LAST_TIME"
	MethodName     = "RUN_METHOD"
	ExportedDTName = "EXPORTED_DT"
	RecordName     = "EXPORTED_RECORD" // the model's Record
	FormatName     = "LIFESHEET_FORMAT"
	ModelFileName  = "MODEL_FILE"
	FileNameName   = "MODEL_FILE_NAME"
	PasteName      = "PASTE_HERE"
)

// The defined names of the Loops and Checks sheets. They give way to a constant of the same
// name, which saved workbooks have in their formulas.
const (
	LoopNames  = "LOOP_NAMES"
	LoopShares = "LOOP_SHARES"
	RunWarning = "RUN_WARNING"
)

// The rows of the Model sheet above its values.
const (
	GroupRow = 2 + iota
	EquationRow
	UnitsRow
	HeaderRow
)

// Layout places one model.
type Layout struct {
	// Sheet and TableName are the Model sheet's, or those of a scenario's copy of it.
	Sheet, TableName string
	// Split is the model with more slots, for the parts of its long formulas.
	Split *plain.Model
	// Columns are those of the Model sheet from column A: the time, the file's
	// own variables, and from index Own on the hidden ones, with those parts last.
	Columns []*system.Var
	Own     int
	Groups  []Group
	// Blocks and Graphs are the parts of the Setup sheet, from the top.
	Blocks []*Block
	Graphs []*system.Var

	model  *plain.Model
	cols   []int               // by slot; 0 for none
	inputs map[int]cellref.Ref // by slot
	names  map[int]string      // by slot
	graphs map[int]GraphNames
	// rowNames has, by slot, the name by which a formula reads a column in its own row.
	rowNames map[int]string
	taken    xlsx.Names
	prefix   string // of the cells in a formula
}

// Group is some columns of the Model sheet under one heading.
type Group struct {
	Title     string
	Col, Cols int
}

// New lays a model out.
func New(m *plain.Model) *Layout {
	l := &Layout{Sheet: Model, TableName: TableName, Split: m, model: m, inputs: map[int]cellref.Ref{}}
	if !m.Draft.Unsplit {
		l.Split = m.Shortened()
	}
	l.cols = make([]int, len(l.Split.Vars))
	l.addColumn(m.Vars[plain.Time], "")
	for _, v := range l.together(slices.DeleteFunc(m.Variables(), isConstant)) {
		def, kinds := m.Details[v.Slot].Def, map[system.Kind]string{system.Stock: "stocks", system.Flow: "flows", system.Auxiliary: "auxiliaries"}
		l.addColumn(v, cmp.Or(def.Array, within(def.Module, kinds[v.Kind])))
	}
	l.Own = len(l.Columns)
	l.addColumn(m.Vars[plain.Step], "Workings")
	hidden := slices.DeleteFunc(m.Of(system.Stock, system.Flow, system.Auxiliary), func(v *system.Var) bool { return !v.Implied })
	slices.SortStableFunc(hidden, func(a, b *system.Var) int { return m.Details[a.Slot].Stage - m.Details[b.Slot].Stage })
	for _, v := range hidden {
		title := "Workings"
		if stage := m.Details[v.Slot].Stage; stage > 0 {
			title = fmt.Sprintf("Runge-Kutta, stage %d", stage)
		}
		l.addColumn(v, title)
	}
	for _, part := range l.Split.Vars[len(m.Vars):] {
		l.addColumn(part, "Parts of long formulas")
	}
	l.placeInputs()
	l.defineNames()
	return l
}

func isConstant(v *system.Var) bool { return v.Kind == system.Constant }

// within gives the heading of some variables of a module, or of none.
func within(module, what string) string {
	if module == "" {
		return message.Capitalize(what)
	}
	return module + ": " + what
}

// together sorts variables so that those of a module stand together, after
// those of none, and likewise the elements of an array.
func (l *Layout) together(vars []*system.Var) []*system.Var {
	modules, arrays, place := map[string]int{"": 0}, map[string]int{}, map[int][2]int{}
	for i, v := range vars {
		def := l.model.Details[v.Slot].Def
		if _, seen := modules[def.Module]; !seen {
			modules[def.Module] = len(modules)
		}
		if _, seen := arrays[def.Array]; !seen || def.Array == "" {
			arrays[def.Array] = i
		}
		place[v.Slot] = [2]int{modules[def.Module], arrays[def.Array]}
	}
	slices.SortStableFunc(vars, func(a, b *system.Var) int {
		p, q := place[a.Slot], place[b.Slot]
		return cmp.Or(p[0]-q[0], p[1]-q[1])
	})
	return vars
}

func (l *Layout) addColumn(v *system.Var, group string) {
	l.Columns = append(l.Columns, v)
	l.cols[v.Slot] = len(l.Columns)
	if len(l.Groups) == 0 || l.Groups[len(l.Groups)-1].Title != group {
		l.Groups = append(l.Groups, Group{Title: group, Col: len(l.Columns)})
	}
	l.Groups[len(l.Groups)-1].Cols++
}

// Col gives a variable's column on the Model sheet, from 1, or 0 if it has none.
func (l *Layout) Col(slot int) int { return l.cols[slot] }

// Served gives the slot of the variable whose formula has a part, and leaves any other slot as it is.
func (l *Layout) Served(slot int) int {
	if slot < len(l.model.Vars) {
		return slot
	}
	return l.Split.Details[slot].Owner
}

// Parts gives the columns that a variable's formula has been split into.
func (l *Layout) Parts(slot int) []*system.Var {
	return slices.DeleteFunc(slices.Clone(l.Split.Vars[len(l.model.Vars):]), func(part *system.Var) bool { return l.Served(part.Slot) != slot })
}

// Cell gives the cell of a variable that has a column.
func (l *Layout) Cell(slot, step int) cellref.Ref {
	return cellref.Ref{Row: HeaderRow + 1 + step, Col: l.cols[slot]}
}

// Series gives all the cells of a variable that has a column.
func (l *Layout) Series(slot int) cellref.Range {
	return l.Cell(slot, 0).Span(l.model.Clock.Steps()+1, 1)
}

// Table gives all the values of the Model sheet.
func (l *Layout) Table() cellref.Range {
	return l.Cell(plain.Time, 0).Span(l.model.Clock.Steps()+1, len(l.Columns))
}

// Address gives where any variable is at a step, as in Model!C7 or Setup!B12.
func (l *Layout) Address(slot, step int) string {
	switch {
	case l.cols[slot] > 0:
		return l.Sheet + "!" + l.Cell(slot, step).String()
	case l.model.Vars[slot].Kind == system.Table:
		return Setup + "!" + l.Points(slot).String()
	}
	return Setup + "!" + l.Input(slot).String()
}

// GraphNames are the defined names of a graphical function's three columns.
type GraphNames struct{ X, Y, Slope string }

// Name gives the defined name of a constant, or of DT, STARTTIME or STOPTIME.
func (l *Layout) Name(slot int) string { return l.names[slot] }

// GraphNames gives those of a Table.
func (l *Layout) GraphNames(slot int) GraphNames { return l.graphs[slot] }

func (l *Layout) defineNames() {
	l.names, l.graphs = map[int]string{}, map[int]GraphNames{}
	l.taken = xlsx.NewNames(TimeName, VariableName, RowName, VariableList, TableName, LastTimeName, MethodName,
		ExportedDTName, RecordName, FormatName, ModelFileName, FileNameName, PasteName)
	l.takeDataNames()
	short := func(v *system.Var) string {
		const longest = 80                   // Excel allows 255, but a formula repeats its names
		id := []rune(norm.NFKC.String(v.ID)) // the ² of m², which not every program takes in a name, becomes 2
		id = slices.DeleteFunc(id, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if len(id) > longest || len(id) == 0 {
			id = []rune(string(id[:min(len(id), longest)]) + "_" + strconv.Itoa(v.Slot))
		}
		if xlsx.IsReservedName(string(id)) && !l.model.Draft.Legacy {
			return "_" + string(id)
		}
		return string(id)
	}
	for _, v := range l.model.Vars {
		if v.Values != nil {
			l.names[v.Slot] = l.taken.Add(short(v))
		}
	}
	for _, table := range l.Graphs {
		base := strings.TrimRight(short(l.model.Vars[l.model.Details[table.Slot].Owner]), "_")
		l.graphs[table.Slot] = GraphNames{l.taken.Add(base + "_x"), l.taken.Add(base + "_y"), l.taken.Add(base + "_slope")}
	}
	if !l.model.Draft.ByName {
		return
	}
	l.rowNames = map[int]string{}
	l.taken[LoopNames], l.taken[LoopShares], l.taken[RunWarning] = true, true, true
	for _, v := range l.Columns {
		l.rowNames[v.Slot] = l.taken.Add(short(v))
	}
}

// NameInRow gives the defined name that stands for a column's cell in the row of the formula, or "".
func (l *Layout) NameInRow(slot int) string { return l.rowNames[slot] }

// Format gives the version of the workbook.
func (l *Layout) Format() int {
	if l.model.Draft.ByName {
		return namedFormat
	}
	return usualFormat
}
