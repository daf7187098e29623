package xlsx

import (
	"bytes"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/testkit"
)

func TestShift(t *testing.T) {
	for formula, want := range map[string]string{
		"SUM(F7:H9)-G8":              "SUM(H8:J10)-I9",
		"$A1+A$1+$A$1+Z1":            "$A2+C$1+$A$1+AB2",
		`"A1 ""B2"""&Model!A1`:       `"A1 ""B2"""&Model!C2`,
		"LOG10(A1)+T1_+_R2D2+1E+20":  "LOG10(C2)+T1_+_R2D2+1E+20",
		"NEIGHBOR_MIN+größe1+2.5E-7": "NEIGHBOR_MIN+größe1+2.5E-7",
	} {
		if got := Shift(formula, 1, 2); got != want {
			t.Errorf("%s moved to %s, want %s", formula, got, want)
		}
	}
}

func TestLegalName(t *testing.T) {
	for _, name := range []string{"B4", "GEN1", "R", "c", "RC", "R1C1", "R2D2", "true", "BIRTH#", "1st", "a b", "", strings.Repeat("x", 256)} {
		if LegalName(name) {
			t.Errorf("%q passes", name)
		}
	}
	for _, name := range []string{"BIRTH_NUMBER", "T1_", "_R2D2", "RATE", "größe", "GENE1"} {
		if !LegalName(name) {
			t.Errorf("%q is refused", name)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	texts := []string{"=1+1", "+1", " <a> & \"b\" ", "_x0041_", "_x0041_x0042_", "007", "two\nlines", "é日本", strings.Repeat(`"`, 600)}
	b := New("texts")
	s := b.Sheet("Texts", 10)
	for i, text := range texts {
		s.Text(Ref{Row: i + 1, Col: 1}, Style{}, text)
		s.Formula(Ref{Row: i + 1, Col: 2}, Style{}, Quote(text), Text(text))
	}
	s.Text(Ref{Row: len(texts) + 1, Col: 1}, Style{}, "bell\a")
	var out bytes.Buffer
	if err := b.Write(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	book := testkit.Open(t, out.Bytes())
	for i, want := range append(texts, "bell\uFFFD") {
		if cell := book.Cell(testkit.Address("Texts", i+1, 1)); cell.Kind != testkit.Text || cell.Text != want || cell.Formula != "" {
			t.Errorf("%q came back as %+v", want, cell)
		}
	}
	for _, fault := range testkit.Lint(out.Bytes()) {
		t.Error(fault)
	}
}

func TestFormulasKeepTheirTexts(t *testing.T) {
	b := New("codes")
	s := b.Sheet("Codes", 10)
	s.Formula(Ref{Row: 1, Col: 1}, Style{}, "LEN("+Quote("_x0041_x0042_")+")", Int(13))
	s.Put(Region{Range: Ref{Row: 2, Col: 1}.Span(2, 1), Formula: Quote("<A1>"), Value: func(int, int) Value { return Text("<A1>") }})
	var out bytes.Buffer
	if err := b.Write(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	testkit.Agree(t, map[string][]byte{"codes": out.Bytes()})
}

func TestSharedFormulas(t *testing.T) {
	b := New("shared")
	s := b.Sheet("Tall", 10)
	s.Put(Region{Range: Ref{Row: 1, Col: 1}.Span(shareRows, 2), Formula: "ROW(C1)*COLUMN(A1)",
		Value: func(row, col int) Value { return Int((row + 1) * (col + 1)) }})
	s.Put(Region{Range: Ref{Row: 1, Col: 4}.Span(shareRows, 1), Formula: `IF(A1>8,"<"&A1,0)`, Value: func(row, _ int) Value {
		if row < 8 {
			return Int(0)
		}
		return Text("<" + Ref{Row: row + 1, Col: 1}.String()[1:])
	}})
	var out bytes.Buffer
	if err := b.Write(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	if book := testkit.Open(t, out.Bytes()); book.Cell("Tall!B16").Formula != "ROW(D16)*COLUMN(B16)" || strings.Count(book.XML("Tall"), "ROW(") != 2 {
		t.Errorf("each column should hold its formula once:\n%s", book.XML("Tall"))
	}
	testkit.Agree(t, map[string][]byte{"shared": out.Bytes()})
}

func TestRefusals(t *testing.T) {
	cell := Ref{Row: 2, Col: 2}
	for want, spoil := range map[string]func(*Book, *Sheet){
		"written twice": func(_ *Book, s *Sheet) {
			s.Put(Region{Range: Ref{Row: 1, Col: 1}.Span(3, 3)})
			s.Text(cell, Style{}, "x")
		},
		"legal defined name": func(_ *Book, s *Sheet) { s.Name("B4", cell.Span(1, 1)) },
		"used twice":         func(b *Book, _ *Sheet) { b.Name("rate", "1"); b.Name("RATE", "2") },
		"legal sheet name":   func(b *Book, _ *Sheet) { b.Sheet("History", 10) },
		"too long for Excel": func(_ *Book, s *Sheet) { s.Formula(cell, Style{}, strings.Repeat("1+", 4096)+"1", Int(0)) },
		"nested too deep": func(_ *Book, s *Sheet) {
			s.Formula(cell, Style{}, strings.Repeat("N(", 65)+"1"+strings.Repeat(")", 65), Int(0))
		},
		"too large for a spreadsheet": func(_ *Book, s *Sheet) { s.Set(cell, Style{}, Number(math.Inf(1))) },
		"Excel has 1048576 and 16384": func(_ *Book, s *Sheet) { s.Text(Ref{Row: MaxRows + 1, Col: 1}, Style{}, "x") },
		"passes 4 GB":                 func(b *Book, s *Sheet) { b.maxSheetBytes = 1000; s.Put(Region{Range: cell.Span(99, 99)}) },
		"out of order": func(_ *Book, s *Sheet) {
			s.Stream(cell, func(out *Stream) error {
				out.Text(cell, Style{}, "x")
				err := out.Flush()
				out.Text(Ref{Row: 1, Col: 1}, Style{}, "x")
				return err
			})
		},
	} {
		b := New("spoiled")
		spoil(b, b.Sheet("One", 10))
		if err := b.Write(t.Context(), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPageBreaksStayLegal(t *testing.T) {
	b := New("long")
	var page Page
	for row := 2; row < 3000; row++ {
		page.RowBreaks = append(page.RowBreaks, row)
	}
	b.Sheet("Long", 10).Print(page)
	var out bytes.Buffer
	if err := b.Write(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	if n := strings.Count(testkit.Open(t, out.Bytes()).XML("Long"), "<brk "); n != MaxPageBreaks {
		t.Errorf("%d breaks", n)
	}
	testkit.Validate(t, out.Bytes())
}
