package layout

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/board/automaton"
	"github.com/lifesheet/lifesheet/internal/board/grid"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/modelfile/builtin"
	"github.com/lifesheet/lifesheet/internal/modelfile/toml"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
	"github.com/lifesheet/lifesheet/internal/system"
)

var textbook = grid.Size{Rows: 10, Cols: 10}

// parse takes the name of a built-in model, or a model file without its format.
func parse(t *testing.T, source string) *automaton.Model {
	t.Helper()
	text, ok := builtin.Text(source)
	if !ok {
		text = "format = 1\n" + source
	}
	m, err := toml.ParseBoard("test", text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Saved workbooks are read back at these addresses, so none of them may move.
func TestTheTextbookWorkbook(t *testing.T) {
	m := parse(t, "life")
	l, b4 := New(m, textbook), grid.Cell{Row: 1, Col: 3}
	alive, crowd, change := m.Fields()[0], m.Fields()[1], m.Fields()[2]
	for _, c := range [][2]string{
		{l.Cell(alive.Slot, 0, b4).String(), "G8"},
		{l.Cell(crowd.Slot, 0, b4).String(), "T8"},
		{l.Cell(change.Slot, 0, b4).String(), "AF8"},
		{l.Cell(alive.Slot, 1, b4).String(), "G23"},
		{l.Board(alive.Slot, 4).String(), "D67:M76"},
		{l.Column(alive.Slot, 4).String(), "D7:M76"},
		{l.Time(1).String(), "A19"},
		{l.RowLetters(alive.Slot, 0).String(), "B7:B16"},
		{l.ColumnNumbers(alive.Slot, 0).String(), "D5:M5"}, // above the ring
		{l.ColumnNumbers(crowd.Slot, 0).String(), "Q6:Z6"},
		{l.Input(0).String(), "B5"},
		{l.Start(alive.Slot).String(), "D12:M21"},
		{l.Formula(alive, 0), "SUM(INDEX(Setup!$C$11:$N$22,ROWS($B$6:$B7),D$5+1))"},
		{l.Formula(alive, 1), "D7+AC7"},
		{l.Formula(crowd, 0), "SUM(C6:E8)-D7"},
		{l.Formula(change, 0), "IF(D7=0,IF(Q7=BIRTH_NUMBER,1,0),IF(OR(Q7<NEIGHBOR_MIN,Q7>NEIGHBOR_MAX),-1,0))"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestNothingOverlaps(t *testing.T) {
	for _, name := range builtin.Names() {
		for _, size := range []grid.Size{{Rows: 1, Cols: 1}, {Rows: 2, Cols: 7}, {Rows: 9, Cols: 3}} {
			m := parse(t, name)
			l, owners := New(m, size), map[string]string{}
			claim := func(sheet string, r xlsx.Range, owner string) {
				for i := range r.Rows * r.Cols {
					cell := sheet + "!" + r.At.Add(i/r.Cols, i%r.Cols).String()
					if owners[cell] != "" {
						t.Errorf("%s on %v: %s holds both %s and %s", name, size, cell, owners[cell], owner)
					}
					owners[cell] = owner
				}
			}
			for g := range 3 {
				claim(Model, l.Time(g).Span(1, l.Last(g).Col), "a heading")
				claim(Model, l.RowNumbers(g), "row numbers")
				for _, b := range l.Blocks {
					board := l.Board(b.Slot, g)
					if b.Ring {
						board = board.At.Add(-1, -1).Span(board.Rows+2, board.Cols+2)
					}
					claim(Model, board, b.Name)
					claim(Model, l.RowLetters(b.Slot, g), "row letters")
					claim(Model, l.ColumnNumbers(b.Slot, g), "column numbers")
					if end, last := board.Last(), l.Last(g); end.Row > last.Row || end.Col > last.Col {
						t.Errorf("%s on %v: %s ends at %s, past the sheet's %s", name, size, b.Name, end, last)
					}
				}
				for _, draw := range m.Of(system.Draw) {
					claim(Chance, xlsx.Ref{Row: l.RoundRow(draw, g), Col: 1}.Span(1, ShiftCol), draw.Name)
				}
			}
			claim(Chance, l.Keys(), "keys")
			claim(Setup, l.Input(0).Span(len(l.Constants())+2, SetupGridCol), "inputs")
			for i, table := range m.Of(system.Table) {
				claim(Setup, l.TableRow(i).Add(-2, 0).Span(3, len(table.Values)), table.Name)
			}
			for _, stock := range l.Starts() {
				claim(Setup, l.Start(stock.Slot).At.Add(-2, -1).Span(size.Rows+2, size.Cols+1), stock.Name)
			}
		}
	}
}

func TestMostGenerationsIsExact(t *testing.T) {
	m := parse(t, "life")
	for rows := 1; rows <= 200; rows++ {
		l := New(m, grid.Size{Rows: rows, Cols: 1})
		if most := l.MostGenerations(); l.Last(most).Row > xlsx.MaxRows || l.Last(most+1).Row <= xlsx.MaxRows {
			t.Errorf("with %d rows, generation %d ends in row %d", rows, most, l.Last(most).Row)
		}
	}
}

func TestDefinedNames(t *testing.T) {
	m := parse(t, "[constants]\nRATE = 1\nT1 = 1\nR2D2 = 1\nPASTE_HERE = 1\nCOUNT = 1\nSTART_b = 1\n[stocks]\na = 0\nb = 0")
	l := New(m, textbook)
	var names []string
	for _, v := range m.Of(system.Constant, system.Stock) {
		names = append(names, l.Name(v.Slot))
	}
	if got, want := strings.Join(names, " "), "RATE T1_ _R2D2 PASTE_HERE_ COUNT_ START_b START START_b_"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

const twoStocks = "[stocks]\nalive = { initial = 0, states = { no = 0, yes = 1 } }\nheat = 0.5\n"

func TestOnlyWholeNumbersAreSummedAsABlock(t *testing.T) {
	m := parse(t, twoStocks+"[auxiliaries]\nwarmth = \"NEIGHBORS(heat)\"")
	l := New(m, grid.Size{Rows: 2, Cols: 2})
	if got, want := l.Formula(m.Of(system.Auxiliary)[0], 0), "G6+H6+I6+G7+I7+G8+H8+I8"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTotals(t *testing.T) {
	for equation, want := range map[string]string{
		"SUM(alive)":       "SUM(alive)",
		"MEAN(heat)":       "AVERAGE(heat)",
		"HIGHEST(heat)":    "MAX(heat)",
		"LOWEST(heat)":     "MIN(heat)",
		"SUM(alive >= 1)":  `COUNTIF(alive,">=1")`,
		"MEAN(alive = 0)":  `(COUNTIF(alive,"=0")/(ROWS(START)*COLUMNS(START)))`,
		"SUM(alive > 0.5)": "SUMPRODUCT(1*(alive>0.5))",
		"SUM(heat > 1)":    "SUMPRODUCT(1*(heat>1))",
	} {
		m := parse(t, twoStocks+fmt.Sprintf("[measures]\nm = %q", equation))
		board := func(slot int) string { return m.Vars[slot].Name }
		if got := New(m, textbook).Total(m.Of(system.Measure)[0].Eq, board, func(n *expr.Node) string { return n.Name }); got != want {
			t.Errorf("%s: got %s, want %s", equation, got, want)
		}
	}
}
