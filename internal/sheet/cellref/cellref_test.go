package cellref

import (
	"strings"
	"testing"
)

func TestSharedFormulasKeepSheetNames(t *testing.T) {
	got := Shift(`'Step B2'!A1+GEN1!$A1+COUNTIF(B2:C3,"A1")`, 1, 2)
	if want := `'Step B2'!C2+GEN1!$A2+COUNTIF(D3:E4,"A1")`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestParseRange(t *testing.T) {
	for text, want := range map[string]string{
		"g8": "G8", "$K$11:$B$2": "B2:K11", "'Jo''s'!XFD1048576": "Jo's XFD1048576",
		"XFE1": "", "A0": "", "A1048577": "", "A": "", "7": "", "A1:": "", "#REF!": "", "A1B": "", "A99999999999999999999": "",
	} {
		sheet, rest := CutSheet(text)
		got := ""
		if r, ok := ParseRange(rest); ok {
			got = strings.TrimSpace(sheet + " " + r.String())
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestSameFormulaOverlooksDigitsPastTheFifteenth(t *testing.T) {
	for saved, want := range map[string]bool{
		"0.699999999999999999989*3.14159265358979299999": true, // Gnumeric
		"0.7*3.14159265358979":                           true, // LibreOffice
		"0.7*3.1415926535898":                            false,
	} {
		if SameFormula(saved, "0.7*3.141592653589793") != want {
			t.Errorf("%s: want %v", saved, want)
		}
	}
}
