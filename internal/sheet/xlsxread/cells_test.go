package xlsxread

import (
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/sheet/cellref"
)

// Prefixes, single quotes and cells without addresses are all legal.
const oddSheet = `<x:sheetData><x:row r='2'><x:c r='B2'><x:f t="shared" si="0">A1&lt;2</x:f><x:v>1</x:v></x:c>` +
	`<x:c><x:f t="shared" si="0"/><x:v> 0.5 </x:v></x:c></x:row>` +
	`<x:row><x:c t="s"><x:v>1</x:v></x:c><x:c s="1"/><!-- <c/> -->` +
	`<c t="inlineStr"><is><t><![CDATA[<c>&]]></t></is></c><c t="b"><v>true</v></c></x:row></x:sheetData><x:extLst><xm:f>Z9</xm:f></x:extLst>`

func sheetOf(text string) *Sheet {
	return &Sheet{Name: "S", xml: plainXML(text), book: &Book{strings: sharedStrings(
		`<sst><si/><si><r><t>a</t></r><r><t xml:space="preserve"> b_x0021_</t></r><rPh><t>x</t></rPh></si></sst>`)}}
}

func cellsOf(text string) (got []string, err error) {
	s := sheetOf(text)
	err = s.measure()
	for c := range s.Cells() {
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s %v %q %s", c.At, c.Value(), c.Text, c.OwnFormula())))
	}
	return got, err
}

func TestCells(t *testing.T) {
	got, err := cellsOf(oddSheet)
	want := []string{`B2 1 "1" A1<2`, `C2 0.5 "0.5" B1<2`, `A3 +Inf "a b!"`, `B3 NaN ""`, `C3 +Inf "<c>&"`, `D3 1 "1"`}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

// Open only measures a sheet, so no text that passes may cause a panic or give a cell off the sheet.
func FuzzMeasure(f *testing.F) {
	f.Add(oddSheet)
	f.Add(`<sheetData><row r="1"><c r="XFD1"/><c/></row></sheetData>`)
	f.Add(`<sheetData><row r="1"><c t="s"><v>2</v></c></row></sheetData>`)
	f.Fuzz(func(t *testing.T, text string) {
		s := sheetOf(text)
		if s.measure() != nil {
			return
		}
		for c := range s.Cells() {
			if !c.At.OnSheet() {
				t.Errorf("the sheet was accepted with a cell at %+v", c.At)
			}
			c.Value()
			c.OwnFormula()
		}
	})
}

// What package xml has written must be read back as it was.
func FuzzCells(f *testing.F) {
	f.Add(uint32(0), uint16(0), 7.0, "a")
	f.Add(uint32(1<<20-1), uint16(26), -1.5e-300, " <v>&amp;\r\n\"é' <!-- ")
	f.Fuzz(func(t *testing.T, row uint32, col uint16, number float64, text string) {
		var escaped strings.Builder
		err := xml.EscapeText(&escaped, []byte(text))
		// XML cannot hold every character, and a workbook's _x0041_ stands for A.
		if err != nil || strings.Contains(escaped.String(), "\uFFFD") || strings.Contains(text, "_x") || math.IsNaN(number) {
			t.Skip()
		}
		at := cellref.Ref{Row: 1 + int(row%cellref.MaxRows), Col: 1 + int(col%(cellref.MaxCols-2))}
		got, err := cellsOf(fmt.Sprintf(`<sheetData><row><c r="%s"><v>%g</v></c>`+
			`<c t="str"><v>%[3]s</v></c><c t="inlineStr"><is><t>%[3]s</t></is></c></row></sheetData>`, at, number, escaped.String()))
		want := []string{
			fmt.Sprintf(`%s %v "%[2]g"`, at, number),
			fmt.Sprintf("%s +Inf %q", at.Add(0, 1), text),
			fmt.Sprintf("%s +Inf %q", at.Add(0, 2), text),
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	})
}
