package layout

import (
	"strings"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
)

// The defined names that do not come from the model.
const (
	WrapName       = "WRAP"
	SeedName       = "SEED"
	StartName      = "START"
	GenerationName = "VIEW_GENERATION"
	CellName       = "VIEW_CELL"
	ModulusName    = "MODULUS"
	GenerationList = "GENERATION_LIST"  // the numbers 0 to the last generation
	CellList       = "CELL_LIST"        // the names A1, A2 and so on
	FormatName     = "LIFESHEET_FORMAT" // a cell that holds Format
	ModelFileName  = "MODEL_FILE"       // the model file, a line to a row
	PasteName      = "PASTE_HERE"       // the corner of the Compare sheet's table
)

// Name gives the defined name of a constant or a table, or that of a stock's
// starting board.
func (l *Layout) Name(slot int) string { return l.names[slot] }

func definedNames(m *automaton.Model) map[int]string {
	names := map[int]string{m.StartStock: StartName}
	taken := xlsx.NewNames(WrapName, SeedName, StartName, GenerationName, CellName, ModulusName, GenerationList, CellList,
		FormatName, ModelFileName, PasteName)
	for function := range strings.FieldsSeq(functions) {
		taken[function] = true
	}
	for _, v := range m.Of(system.Constant, system.Table, system.Stock) {
		if v.Slot == m.StartStock {
			continue
		}
		name := v.ID
		if v.Kind == system.Stock {
			name = StartName + "_" + name
		}
		names[v.Slot] = taken.Add(name)
	}
	return names
}

// functions are common ones, beside which a name like theirs would be hard to
// read. The list is part of the Format.
const functions = "ABS ADDRESS AND AVERAGE CHOOSE COLUMN COLUMNS COS COUNT COUNTA COUNTIF EXP HYPERLINK IF IFERROR INDEX INT " +
	"ISNUMBER LEFT LN MATCH MAX MID MIN MOD N NA NOT NOW OR PI RAND ROUND ROW ROWS SIN SQRT SUM SUMPRODUCT T TODAY TRIM UPPER"

// PlaneTerm stands on the About sheet of a board with infinite edges, and is all that tells it from one with dead ones.
const PlaneTerm = "Infinite plane"
