package input

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func tablesOf(l Options, data string) ([]Table, error) {
	f, err := l.Read("f", strings.NewReader(data))
	if err != nil {
		return nil, err
	}
	return f.Tables()
}

// show writes rows with ¦ between fields and / between rows.
func show(t *Table) string {
	rows := make([]string, len(t.Rows))
	for i, row := range t.Rows {
		rows[i] = strings.Join(row, "¦")
	}
	return strings.Join(rows, "/")
}

var tableCases = map[string]string{
	"a,b\n1, 2 ,3\n\n4,":    "a¦b/1¦2¦3//4¦",
	"a;b\n0,5;1,5\n1,0;2,0": "a¦b/0,5¦1,5/1,0¦2,0",
	"0,5\t1,5\n\t2,0":       "0,5¦1,5/¦2,0",
	"a|b\n1|2":              "a¦b/1¦2",
	"  time   A1  cell[A, 2]\n  0   0,5  1  \n":  "time¦A1¦cell[A, 2]/0¦0,5¦1",
	"0 0,5 1,0\n1 1,5 0,0":                       "0¦0,5¦1,0/1¦1,5¦0,0",
	"sep=;\na,b;c":                               "a,b¦c",
	"Life, run 1, by Jo\nMay 1, 2026\nt;A1\n0;1": "Life, run 1, by Jo/May 1, 2026/t¦A1/0¦1",
	"Run; first try\nt,A1\n0,1\n1,0":             "Run; first try/t¦A1/0¦1/1¦0",
	"A long title of many words\nid,name\n1,Jo":  "A long title of many words/id¦name/1¦Jo",
	"id;name\n007;Doe, Jo, Jr\n008;Roe, Al":      "id¦name/007¦Doe, Jo, Jr/008¦Roe, Al",
	"id,name,sets\n1,Jo,a;b\n2,Al,c;d":           "id¦name¦sets/1¦Jo¦a;b/2¦Al¦c;d",
	"Jo Doe\nAl van Roe":                         "Jo Doe/Al van Roe",
	"A1\n0\t1\nA2\n0\t0":                         "A1/0¦1/A2/0¦0",
	"Time,cell[A,1],cell[A,2]\n0,1,0":            "Time¦cell[A,1]¦cell[A,2]/0¦1¦0",
	"\ttime,A1\n\t0,1":                           "time¦A1/0¦1",
	`"a;b", "say ""hi""" ,"""""",5" disk`:        `a;b¦say "hi"¦""¦5" disk`,
	"\"Life\" run\n\"a\nb\",c\n1,2":              "\"Life\" run/a\nb¦c/1¦2",
}

func TestTables(t *testing.T) {
	for text, want := range tableCases {
		tables, err := tablesOf(Options{}, text)
		must(t, err)
		if got := show(&tables[0]); got != want {
			t.Errorf("%q: got %q; want %q", text, got, want)
		}
	}
}

func TestPlaceCountsSourceLines(t *testing.T) {
	tables, err := tablesOf(Options{}, "sep=,\r\n\"a\r\nb\",c\r\n\r\n1,2")
	must(t, err)
	if got := tables[0].Place(2, 1); got != "f:5:2" {
		t.Errorf("got %s", got)
	}
}

func TestTableRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"a,b\n1,\"2\n3,4":        "f:2:2: a quotation mark",
		strings.Repeat("1,", 20): "too many cells",
		strings.Repeat("1 ", 20): "too many cells",
	} {
		if _, err := tablesOf(Options{Cells: 10}, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v; want %q", text, err, want)
		}
	}
}

func TestNumber(t *testing.T) {
	var table Table
	for text, want := range map[string]float64{
		"1": 1, "+1": 1, "−1": -1, "–1": -1, "12": 12, "-0": 0, "-0,0": 0, "0,25": 0.25, ".5": 0.5, "1.": 1, "1,5E-1": 0.15,
		"0,000": 0, "1.000": 1, "1,000.5": 1000.5, "1.000,5": 1000.5, "1\u00a0000": 1000, "1'000": 1000, "1.000.000": 1e6,
		"１２": 12, "(1)": -1, "1-": -1,
	} {
		if got, ok := table.Number(text); !ok || math.Float64bits(got) != math.Float64bits(want) {
			t.Errorf("Number(%q) = %v, %t; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "-", "NaN", "inf", "-Infinity", "1e999", "0x10", "1_0", "1,", "1,0,1", "1 0", "E4", "1.2.3", "(-1)", "()", "1-1"} {
		if got, ok := table.Number(text); ok {
			t.Errorf("Number(%q) = %v", text, got)
		}
	}
}

func TestTheTableSettlesThousands(t *testing.T) {
	for text, want := range map[string]float64{
		"1,000\t0,000": 1, "1,000\t0.5": 1000, "1,000\t7": 1000, `"1,000",7`: 1000, "1,000;7": 1,
		"1.000;0,5": 1000, "1.000;0.000": 1, "1.000;7": 1,
	} {
		tables, err := tablesOf(Options{}, text)
		must(t, err)
		if got, ok := tables[0].Number(tables[0].Rows[0][0]); !ok || got != want {
			t.Errorf("%q starts with %v, %t; want %v", text, got, ok, want)
		}
	}
}

// BenchmarkTables splits a run of 50 by 150 cells.
func BenchmarkTables(b *testing.B) {
	for _, generations := range []int{100, 1000} {
		text := strings.Repeat("7"+strings.Repeat(",0,1", 50*150/2)+"\n", generations+1)
		b.Run(fmt.Sprint(generations), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := tablesOf(Options{}, text)
				must(b, err)
			}
		})
	}
}
