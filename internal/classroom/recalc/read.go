package recalc

import (
	"math"

	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/sheet/cellref"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsxread"
)

// Limits are those of a workbook that is to be recalculated.
var Limits = input.Options{Bytes: limit.HandInBytes, Unzipped: limit.HandInUnzipped, Cells: limit.HandInCells}

// Read loads a workbook.
func Read(file *input.File) (*Book, error) {
	saved, err := file.Workbook()
	if err != nil {
		return nil, err
	}
	b := &Book{cells: map[Addr]*cell{}, names: map[scopedName]*formula{}}
	for name, all := range saved.Names {
		for _, d := range all {
			b.names[scopedName{d.Scope, name}] = &formula{text: d.Text}
		}
	}
	for i, s := range saved.Sheets {
		b.sheets = append(b.sheets, s.Name)
		for c := range s.Cells() {
			if !b.add(Addr{i, c.At}, c) {
				return nil, limit.Errorf("%s: its formulas fill too many cells; the limit is %d", file.Name, limit.HandInCells)
			}
		}
	}
	return b, nil
}

// add reports false if the cell's formula takes the book past its limits.
func (b *Book) add(at Addr, c *xlsxread.Cell) bool {
	if v := valueOf(c); v.Kind != Empty {
		b.cell(at).saved = v
	}
	if c.Formula == "" {
		return true
	}
	f, covered := &formula{text: c.OwnFormula()}, Area{at.Sheet, at.Span(1, 1)}
	if c.Array != "" {
		if r, ok := cellref.ParseRange(c.Array); ok {
			covered.Range = r
		}
		f.array = &covered
	}
	b.bytes += len(f.text) + covered.Rows*covered.Cols
	if b.bytes > limit.HandInUnzipped || len(b.cells)+covered.Rows*covered.Cols > limit.HandInCells {
		return false
	}
	for _, member := range covered.Cells() {
		b.cell(member).formula = f
	}
	return true
}

func (b *Book) cell(at Addr) *cell {
	if b.cells[at] == nil {
		b.cells[at] = &cell{}
	}
	return b.cells[at]
}

func valueOf(c *xlsxread.Cell) Value {
	switch x := c.Value(); {
	case c.Kind == xlsxread.Empty || c.HasFormula && c.Text == "":
		return Value{}
	case c.Kind == xlsxread.Bool:
		return truth(x == 1)
	case c.Kind == xlsxread.Error:
		return Value{Kind: Error, Text: c.Text}
	case !math.IsInf(x, 1):
		return Num(x)
	}
	return Value{Kind: Text, Text: c.Text}
}
