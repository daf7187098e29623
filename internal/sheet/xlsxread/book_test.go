package xlsxread_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/sheet/xlsxread"
)

// The sheets are listed in another order than their parts, and linked in both ways.
var parts = map[string]string{
	"_rels/.rels": `<Relationships><Relationship Id="a" Type="x/officeDocument" Target="xl/book.xml"/></Relationships>`,
	"xl/_rels/book.xml.rels": `<Relationships>
		<Relationship Id="r1" Type="x/worksheet" Target="/xl/one.xml"/>
		<Relationship Id="r2" Type="x/worksheet" Target="Two.xml"/>
		<Relationship Id="r3" Type="x/sharedStrings" Target="texts.xml"/>
		<Relationship Id="r4" Type="x/styles" Target="styles.xml"/></Relationships>`,
	"xl/book.xml": `<workbook xmlns:r="x">
		<sheets><sheet name="My data" r:id="r2"/><sheet name="Notes" state="veryHidden" r:id="r1"/></sheets>
		<definedNames>
		<definedName name="Area" localSheetId="1">Notes!$A$1</definedName>
		<definedName name="area">'My data'!$B$2:$C$4</definedName>
		<definedName name="typo">#NAME?</definedName>
		<definedName name="_xlnm.Print_Area">Notes!$A$1</definedName></definedNames></workbook>`,
	"xl/texts.xml": `<sst><si><t>unused</t></si><si><t> a &amp; b </t></si></sst>`,
	"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0"/></numFmts>
		<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
	"xl/one.xml": `<worksheet><sheetData/></worksheet>`,
	"xl/two.xml": `<worksheet><cols><col min="1" max="1"/><col min="2" max="3" hidden="1"/></cols><sheetData>
		<row r="2"><c r="A2" t="s"><v>1</v></c><c r="C2" s="1"><f>5</f><v>5</v></c><c r="D2" s="1"/></row>
		<row r="3"><c r="B3" t="e"><f t="array" ref="B3:B4">1/0</f><v>#DIV/0!</v></c></row></sheetData></worksheet>`,
}

// open reads the workbook of those parts, with one text replaced in all of them.
func open(t *testing.T, old, replacement string) (*xlsxread.Book, error) {
	t.Helper()
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for name, text := range parts {
		part, err := w.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := io.WriteString(part, strings.ReplaceAll(text, old, replacement)); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data.Bytes()), int64(data.Len()))
	if err != nil {
		t.Fatal(err)
	}
	return xlsxread.Open(archive)
}

func TestBook(t *testing.T) {
	b, err := open(t, "", "")
	if err != nil {
		t.Fatal(err)
	}
	data, area := b.Named("AREA")
	if data != b.Sheets[0] {
		t.Fatalf("the name AREA is on the sheet %+v", data)
	}
	var block []string
	for c := range data.Block(area) {
		block = append(block, fmt.Sprintf("%s=%g", c.At, c.Value()))
	}
	var cells []xlsxread.Cell
	for c := range data.Cells() {
		cells = append(cells, *c)
	}
	number, failed := cells[1], cells[3]
	for _, c := range []struct{ name, got, want string }{
		{"hidden sheets", fmt.Sprint([]bool{data.Hidden, b.Sheet("NOTES").Hidden}), "[false true]"},
		{"hidden columns", fmt.Sprint([]bool{data.ColumnHidden(1), data.ColumnHidden(2), data.ColumnHidden(3), data.ColumnHidden(4)}), "[false true true false]"},
		{"names", fmt.Sprint(len(b.Names)), "1"},
		{"extent", fmt.Sprint([]int{b.Rows, b.Cells}), "[3 6]"},
		{"rows", fmt.Sprintf("%q", data.Rows()), `[[] ["a & b" "" "5"] ["" "#DIV/0!"]]`},
		{"block", fmt.Sprint(block), "[B2=NaN C2=5 B3=+Inf C3=NaN B4=NaN C4=NaN]"},
		{"format", b.Formats()[number.Style()], "0.0"},
		{"typed", fmt.Sprint([]bool{number.Typed(), failed.Typed()}), "[true false]"},
		{"array", fmt.Sprint(failed.Array), "B3:B4"},
		{"error", fmt.Sprint(failed.Kind == xlsxread.Error), "true"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, c.got, c.want)
		}
	}
}

func TestDamagedBooksAreRefused(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{"Two.xml", "three.xml", "xl/three.xml is missing"},
		{`r:id="r1"`, `r:id="r2"`, "xl/two.xml is missing"},
		{"<sheet ", "<other ", "no sheets"},
		{"</sheetData></worksheet>", "", "a sheet stops halfway"},
		{"<v>1</v>", "<v>2</v>", "My data!A2: its text is missing"},
	} {
		if _, err := open(t, c.old, c.replacement); fmt.Sprint(err) != c.want {
			t.Errorf("with %q for %q: got %v, want %s", c.replacement, c.old, err, c.want)
		}
	}
}
