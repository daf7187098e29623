package timetable_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/input"
	"github.com/lifesheet/lifesheet/internal/input/timetable"
)

var names = timetable.Names{
	IsVariable: func(text string) bool { return slices.Contains([]string{"a", "b", "c", "Year"}, text) },
	IsTime:     func(text string) bool { return timetable.IsTimeWord(text) && text != "Year" },
}

// read takes a table with commas between its fields and slashes between its rows.
func read(text string) (*timetable.Values, error) {
	table := &input.Table{File: "f.csv"}
	for row := range strings.SplitSeq(text, "/") {
		table.Rows = append(table.Rows, strings.Split(row, ","))
	}
	return timetable.Read(table, names)
}

// describe gives each column's heading, and then its fields as time=field.
func describe(v *timetable.Values) string {
	var columns []string
	for _, p := range v.Pages {
		for _, c := range p.Columns {
			column := c.Heading
			for i, row := range p.Rows {
				column += fmt.Sprintf(" %g=%s", p.Times[i], v.At(row, c.Col))
			}
			columns = append(columns, column)
		}
	}
	return strings.Join(columns, "; ")
}

var tables = []struct {
	name   string
	layout timetable.Layout
	text   string
	want   string
}{
	{"down", timetable.Down, "Time,a,b/0,5,6/0.5,7,8", "a 0=5 0.5=7; b 0=6 0.5=8"},
	{"one variable", timetable.Down, "Time,a/3,5/4,7", "a 3=5 4=7"},
	{"time last", timetable.Down, "a,b,Days/5,6,3", "a 3=5; b 3=6"},
	{"Time before Step", timetable.Down, "Step,Time,a/1,30,5", "Step 30=1; a 30=5"},
	{"rising column", timetable.Down, "run,Zeit,a/1,2,5/1,4,7", "run 2=1 4=1; a 2=5 4=7"},
	{"variable Year first", timetable.Down, "Year,a/1990,5/1991,7", "a 1990=5 1991=7"},
	{"variable Year beside Time", timetable.Down, "Year,Time,a/1990,0,5", "Year 0=1990; a 0=5"},
	{"no times", timetable.Down, "a,b/5,6/7,8", "a 0=5 1=7; b 0=6 1=8"},
	{"units, totals and a footnote", timetable.Down, "Time,a/days,kg/0,5/1,7/Total:,12/the end", "a 0=5 1=7"},
	{"row without values", timetable.Down, "Time,a/0,5/1,/2,7", "a 0=5 1= 2=7"},
	{"Initial and Final", timetable.Down, "Time,a/Initial,5/12,6/14,7/Final,8", "a 10=5 12=6 14=7 16=8"},
	{"ends of steps", timetable.Down, "Time,a/Initial,5/3: end,6/4: end,7", "a 3=5 4=6 5=7"},
	{"rows named for their steps", timetable.Down, "Time,a/Initial,5/0,6/1,7", "a 0=5 1=6 2=7"},
	{"pages", timetable.Down, "Zeit,a,b,c/0,1,2,3/2,4,5,6//Zeit,a/4,7/6,8", "a 0=1 2=4; b 0=2 2=5; c 0=3 2=6; a 4=7 6=8"},
	{"across", timetable.Across, "Time,0,2/a,5,7/b,6,8", "a 0=5 2=7; b 0=6 2=8"},
	{"across without a label", timetable.Across, ",3,4/a,5,7", "a 3=5 4=7"},
	{"across without times", timetable.Across, "a,5,6,7,8", "a 0=5 1=6 2=7 3=8"},
	{"across in pages", timetable.Across, "Time,0,1/a,5,6/Time,2/a,7", "a 0=5 1=6; a 2=7"},
	{"list", timetable.List, "a,0,5/b,0,6/a,2,7", "a 0=5 2=7; b 0=6"},
	{"list with an index", timetable.List, ",time,name,value/1,0,a,5/2,3,a,7", "a 0=5 3=7"},
	{"list with time last", timetable.List, "name,value,time/a,5,0/a,7,2", "a 0=5 2=7"},
	{"list that has Time", timetable.List, "Time,2,2/a,2,7", "Time 2=2; a 2=7"},
	{"dat", timetable.Dat, "a/0,5/2,7/birth,rate/0,6", "a 0=5 2=7; birth rate 0=6"},
	{"falling column", timetable.Down, "Zeit,a/4,5/2,7", "a 4=5 2=7"},
	{"one row", timetable.Down, "Zeit,a/4,5", "a 4=5"},
	{"no numbers at the end", timetable.Down, "Time,a/0,5/Final,NaN", "a 0=5 1=NaN"},
	{"few values in a wide row", timetable.Down, "Time,a,,b,b,b,b,b,b,b/Initial,5/1,6/Final,7/see note,1", "a 0=5 1=6 2=7;  0= 1= 2=" + strings.Repeat("; b 0= 1= 2=", 7)},
	{"narrow first page", timetable.Down, "Zeit,a/0,5/1,6/Zeit,b,c,Year/0,1,2,3/1,1,2,3", "a 0=5 1=6; b 0=1 1=1; c 0=2 1=2; Year 0=3 1=3"},
	{"a name in a remark", timetable.Down, "Time,a,b,c/0,1,2,3/a/1,4,5,6", "a 0=1 1=4; b 0=2 1=5; c 0=3 1=6"},
	{"across with another label", timetable.Across, "Cell,3,4/a,5,7", "a 3=5 4=7"},
	{"across with Stella's words", timetable.Across, "Time,Initial,0: end/a,5,7", "a 0=5 1=7"},
	{"list with a setting", timetable.List, "k,,4/a,0,5/a,1,7", "k 0=4; a 0=5 1=7"},
	{"no rows", timetable.Down, "Time,a,b", ""},
	{"no variables", "", "Time,x/0,5", ""},
}

func TestLayouts(t *testing.T) {
	for _, c := range tables {
		v, err := read(c.text)
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := describe(v); got != c.want || v.Layout != c.layout {
			t.Errorf("%s: got %q as %q, want %q as %q", c.name, got, v.Layout, c.want, c.layout)
		}
	}
}

func TestTitleWithANameIsPreamble(t *testing.T) {
	v, err := read("Run of,a/c,3/Time,a,b,c/0,1,2,3")
	if err != nil || v.Preamble != 2 {
		t.Errorf("got %+v, %v; want a preamble of 2 rows", v, err)
	}
}

func TestBadTimeIsPlacedInTheFile(t *testing.T) {
	for text, place := range map[string]string{
		"Time,a/0,5/soon,6":     "3:1",
		"Time,0,1,soon/a,5,6,7": "1:4",
		"a,0,5/a,soon,6":        "2:2",
	} {
		want := "f.csv:" + place + `: the time is "soon", which is not a number`
		if _, err := read(text); fmt.Sprint(err) != want {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

// Callers index the table by what a page says, without a check of their own.
func FuzzRead(f *testing.F) {
	for _, c := range tables {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := read(text)
		if err != nil {
			return
		}
		width := 0
		for _, row := range v.Rows {
			width = max(width, len(row))
		}
		for _, p := range v.Pages {
			if len(p.Rows) == 0 || len(p.Rows) != len(p.Times) {
				t.Fatalf("a page has the rows %v and the times %v", p.Rows, p.Times)
			}
			if !slices.IsSorted(p.Rows) || p.Rows[0] < v.Preamble || slices.Max(p.Rows) >= len(v.Rows) {
				t.Fatalf("a page has the rows %v, and the table has %d to %d", p.Rows, v.Preamble, len(v.Rows)-1)
			}
			if p.TimeCol < -1 || p.TimeCol >= width {
				t.Fatalf("the time is in column %d of %d", p.TimeCol, width)
			}
			for _, c := range p.Columns {
				if c.Col < 0 || c.Col >= width || c.Col == p.TimeCol {
					t.Fatalf("%q is in column %d of %d, and the time in %d", c.Heading, c.Col, width, p.TimeCol)
				}
			}
		}
	})
}
