package input

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

type parts map[string]string

func zipped(t testing.TB, files parts) string {
	var data bytes.Buffer
	z := zip.NewWriter(&data)
	for name, text := range files {
		w, err := z.Create(name)
		must(t, err)
		_, err = io.WriteString(w, text)
		must(t, err)
	}
	must(t, z.Close())
	return data.String()
}

// withSheet gives a workbook whose one sheet has this XML after <sheetData>.
func withSheet(t testing.TB, xml string) string {
	const rel = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	const main = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
	rels := func(kind, target string) string {
		return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` +
			`<Relationship Id="a" Type="` + rel + "/" + kind + `" Target="` + target + `"/></Relationships>`
	}
	return zipped(t, parts{
		"_rels/.rels":                rels("officeDocument", "xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels": rels("worksheet", "worksheets/sheet1.xml"),
		"xl/workbook.xml":            `<workbook ` + main + ` xmlns:r="` + rel + `"><sheets><sheet name="S" sheetId="1" r:id="a"/></sheets></workbook>`,
		"xl/worksheets/sheet1.xml":   `<worksheet ` + main + `><sheetData>` + xml,
	})
}

const sheetEnd = `</sheetData></worksheet>`

func TestSheets(t *testing.T) {
	book := excelize.NewFile()
	for _, sheet := range []string{"Hidden", "Jo's"} {
		_, err := book.NewSheet(sheet)
		must(t, err)
	}
	percent, err := book.NewStyle(&excelize.Style{NumFmt: 9})
	must(t, err)
	must(t, book.SetSheetVisible("Hidden", false))
	must(t, book.SetCellStr("Jo's", "A1", " time "))
	must(t, book.SetSheetRow("Jo's", "B3", &[]float64{0.125, 1}))
	must(t, book.SetCellStyle("Jo's", "B3", "B3", percent))
	must(t, book.SetDefinedName(&excelize.DefinedName{Name: "Block", RefersTo: "'Jo''s'!$C$2:$D$4"}))
	must(t, book.SetDefinedName(&excelize.DefinedName{Name: "Lost", RefersTo: "#REF!"}))
	data, err := book.WriteToBuffer()
	must(t, err)
	f, err := Read("f.csv", data)
	must(t, err)

	tables, err := f.Tables()
	must(t, err)
	if len(tables) != 2 || show(&tables[1]) != "time//¦0.125¦1" || tables[1].Place(2, 1) != "f.csv: Jo's!B3" {
		t.Errorf("got %+v", tables)
	}
	named, err := f.Ranges("BLOCK", "Other")
	must(t, err)
	if block := named["BLOCK"]; len(named) != 1 || show(block) != "¦/1¦/¦" || block.Place(1, 0) != "f.csv: Jo's!C3" {
		t.Errorf("got %+v", named)
	}
	if _, err := f.Ranges("Lost"); err == nil {
		t.Error("read a name that stands for #REF!")
	}
}

var badSheets = map[string]string{
	`<row r="2000000000"><c><v>1</v></c></row>` + sheetEnd:                       "beyond the last row",
	`<row r = '99999999999999999999999'/>` + sheetEnd:                            "beyond the last row",
	`<x:row><x:c t="n" r="ZZZZ1"/></x:row>` + sheetEnd:                           "beyond the last row or column",
	`<row r="-1"/>` + sheetEnd:                                                   "not an address",
	strings.Repeat(`<row>`+strings.Repeat(`<c/>`, 16000)+`</row>`, 9) + sheetEnd: "too many cells",
	`<row r="1"><c r="A1"><v>1</v></c></row><row r="2"><c`:                       "stops halfway",
}

func TestBadSheets(t *testing.T) {
	for xml, want := range badSheets {
		if _, err := tablesOf(Options{Cells: 100_000}, withSheet(t, xml)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v; want %q", xml, err, want)
		}
	}
}

// LibreOffice often writes an empty last row, to carry a format.
func TestEmptyLastRow(t *testing.T) {
	tables, err := tablesOf(Options{Cells: 10}, withSheet(t, `<row><c><v>7</v></c></row><row r="1048576"/>`+sheetEnd))
	if err != nil || show(&tables[0]) != "7" {
		t.Errorf("got %.100v, %v", tables, err)
	}
}

func FuzzSheet(f *testing.F) {
	for xml := range badSheets {
		f.Add(xml)
	}
	f.Add(`<row r="2"><c r="B2" t="s"><v>-1</v></c><c t="inlineStr"><is><t>a</t></is></c></row>` + sheetEnd)
	f.Fuzz(func(t *testing.T, xml string) {
		if _, err := tablesOf(Options{Cells: 100_000}, withSheet(t, xml)); err != nil && !strings.HasPrefix(err.Error(), "f: ") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
