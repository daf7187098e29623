package datafile_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/lifesheet/lifesheet/internal/files"
	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/request/datafile"
)

type folder map[string]string

func build(text string, from *datafile.Reader) (*plain.Model, error) {
	d, err := modelfile.ReadPlain("m", text, from, false)
	if err != nil {
		return nil, err
	}
	return plain.Build(d)
}

func (f folder) build(text string, data ...string) (*plain.Model, error) {
	store := fstest.MapFS{}
	for name, content := range f {
		store[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return build(text, &datafile.Reader{Store: store, Folder: ".", Data: data})
}

func tank(clock string) string {
	return "format = 2\ntime = { " + clock + " }\nconstants.k = 1\nstocks = { Water = 1, Ice = 2 }\n"
}

var inDays = tank(`stop = 40, units = "days"`)

// observed gives the points and the notes, or the error.
func observed(model, table string) string {
	m, err := folder{"d.csv": table}.build(model, "d.csv")
	if err != nil {
		return err.Error()
	}
	var text strings.Builder
	for _, o := range m.Observed {
		fmt.Fprintf(&text, "%s %.6g %.6g; ", m.Vars[o.Slot].Name, o.X, o.Y)
	}
	return text.String() + fmt.Sprint(m.Notes)
}

// workbook takes each defined name followed by its range.
func workbook(t *testing.T, rows [][]any, names ...string) string {
	f := excelize.NewFile()
	for i, row := range rows {
		if err := f.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row); err != nil {
			t.Fatal(err)
		}
	}
	for ; len(names) > 0; names = names[2:] {
		if err := f.SetDefinedName(&excelize.DefinedName{Name: names[0], RefersTo: "Sheet1!" + names[1]}); err != nil {
			t.Fatal(err)
		}
	}
	var out bytes.Buffer
	if err := f.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for _, table := range []string{
		"time,Water\n0,1200.5\n2,7\n",
		"Levels of the tank\nMeasured:,2024-05-01\n\nDay,water (liters)\n0,\"1,200.5\"\n1,NA\n2,7\n3,\nSource: the log\n",
		"\ufeffdays;Water\r\n2;7\r\n0;1.200,5\r\n",
		"time\t0\t1\t2\nWater\t1 200.5\tn/a\t7\n",
		"Water\n0\t1200.5\n2\t7\n",
		"variable,time,value\nWater,0,1200.5\nWater,2,700%\n",
		"id,day,name,value,error\n8,0,Water,1200.5,1\n9,2,Water,7,1\n",
		"day,Water\nd,liters\n0,1 200.5\nTotal,1200.5\n2,7\nMean of all,603\n",
		"Made,2024-05-01,2024-05-02,2024-05-03\nday,Water,remark\n0,1200.5,Ice\n2,7,Ice\n",
		"Water,day\n1200.5,0\n7,2\n",
		"Time,Water\ndays,liters\n0,1200.5\nWeek 2,\n2,7\n",
		workbook(t, [][]any{{"Levels"}, {}, {nil, "time", "Water"}, {nil, 0, 1200.5}, {nil, 2, 7}}),
	} {
		if got, want := observed(inDays, table), "Water [0 2] [1200.5 7]; []"; got != want {
			t.Errorf("%.80q gives %s, want %s", table, got, want)
		}
	}
}

func TestEachSeriesHasItsOwnTimes(t *testing.T) {
	for table, want := range map[string]string{
		"day,Water,,day,Ice\n0,1,,5,3\n2,2,,6,4\n":                                       "Water [0 2] [1 2]; Ice [5 6] [3 4]; []",
		"Water,day,Ice,day\n1,0,3,5\n2,2,4,6\n":                                          "Water [0 2] [1 2]; Ice [5 6] [3 4]; []",
		"day,Water\n0,1\n2,2\nday,Ice\n5,3\n6,4\n":                                       "Water [0 2] [1 2]; Ice [5 6] [3 4]; []",
		"day,0,2\nWater,1,2\nday,5,6\nIce,3,4\n":                                         "Water [0 2] [1 2]; Ice [5 6] [3 4]; []",
		"day,date,Water\n1,2024-01-31,1\n2,2024-02-01,2\n":                               `Water [1 2] [1 2]; [d.csv:1:1: the times are taken from "day", and not from "date"]`,
		"day,date,Water\n30,2024-01-30,1\n31,2024-01-31,2\n1,2024-02-01,3\n":             "Water [0 1 2] [1 2 3]",
		"week,day,Water\n1,7,1\n2,14,2\n":                                                "Water [7 14] [1 2]",
		"date,time,Water\n2024-01-31,06:00,1\n2024-01-31,18:00,2\n":                      "Water [0 0.5] [1 2]",
		"day,Water\n0,1\n\nDeaths\n3,4\n":                                                "Water [0] [1]; [d.csv:4:1: another table seems to start here",
		",1,2\nWater,3,8\n\n,5,6\nIce,3,4\n":                                             "Water [1 2] [3 8]; Ice [5 6] [3 4]",
		"Tag,Water,,Tag,Ice\n1,3,,5,7\n2,8,,6,9\n":                                       "Water [1 2] [3 8]; Ice [5 6] [7 9]",
		",t_days,Water\n0,2,3\n1,4,8\n":                                                  "Water [2 4] [3 8]",
		"variable,value,Tag\nWater,3,1\nWater,8,2\nIce,4,2\n":                            "Water [1 2] [3 8]; Ice [2] [4]",
		"date,time,variable,value\n2024-01-01,09:00,Water,3\n2024-01-02,21:00,Water,8\n": "Water [0 1.5] [3 8]",
		"day;Water\n0;1.200\n":                                                           "Water [0] [1200]; [in d.csv, 1.200 is read as 1200",
		"day;Water\n0;1.200\n1;0.5\n":                                                    "Water [0 1] [1.2 0.5]; []",
	} {
		if got := observed(inDays, table); !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %s, want %s", table, got, want)
		}
	}
}

func TestDatesBecomeTimes(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2024, time.February, n, 0, 0, 0, 0, time.UTC) }
	for _, c := range []struct{ clock, dates, want string }{
		{`units = "days"`, "2024-02-28|2024-03-01", "[0 2]"},
		{`units = "Days", start = 1`, "28/02/2024|1/3/2024", "[1 3]"},
		{`units = "days"`, "2/28/24|3/1/24", "[0 2]"},
		{`units = "days"`, "01.02.2024|03.02.2024", "[0 2]"},
		{`units = "weeks"`, "28-Feb-24|13-Mar-24", "[0 2]"},
		{`units = "hours"`, "2024-02-28 23:00|2024-02-29T01:30:00", "[0 2.5]"},
		{`units = "months"`, "2024-01-31|2024-02-29|2024-04-30", "[0 1 3]"},
		{`units = "months"`, "Dec 2023|Feb 2024", "[0 2]"},
		{`units = "months"`, "2023-02-28|2023-03-28", "[0 1]"},
		{`units = "months"`, "Nov-23|Jan-24", "[0 2]"},
		{`units = "days"`, "Jan-23|Jan-24", `"Jan-24" is not a date`},
		{`units = "months"`, "Sept 2023|Oct 2023", "[0 1]"},
		{`units = "years"`, "2023Q1|2023 Q4", "[0 0.75]"},
		{`units = "years"`, "1-Jan-60|1-Jan-70", "[0 10]"},
		{`units = "years"`, "2020-07|2023-01", "[0 2.5]"},
		{`units = "years", start = 1990`, "1995-01-01|2000-07-01", "[1995 2000.5]"},
		{`units = "days"`, "01/02/2024|03/02/2024", "d.csv:2:2: the date 01/02/2024 may be 1 February or 2 January"},
		{`units = "days"`, "2024-02-28|2024-02-30", `d.csv:3:2: "2024-02-30" is not a date`},
		{`units = "days"`, "2024-02-28|2024-02-28", "d.csv:3:2: 2024-02-28 has a value already, at d.csv:2:2"},
		{`units = "seasons"`, "2024-02-28|2024-03-01", "d.csv:2:2: dates need a model whose time is in days"},
	} {
		table := "sample,Datum,Water\n"
		for i, date := range strings.Split(c.dates, "|") {
			table += fmt.Sprintf("%d,%s,5\n", i+100, date)
		}
		got := observed(tank("stop = 3000, "+c.clock), table)
		if !strings.Contains(got, c.want) || c.want[0] == '[' && !strings.Contains(got, "dates are read as times") {
			t.Errorf("%s with %s gives %s, want %s", c.dates, c.clock, got, c.want)
		}
	}
	for _, table := range []string{workbook(t, [][]any{{"date", "Water"}, {day(3), 5}, {day(5), 6}}), ",2024-02-03,2024-02-05\nWater,5,6\n"} {
		if got := observed(inDays, table); !strings.HasPrefix(got, "Water [0 2] [5 6]") {
			t.Errorf("%.40q gives %s", table, got)
		}
	}
}

func TestAllFilesShareTheFirstDate(t *testing.T) {
	m, err := folder{"rain.csv": "date,mm\n2024-01-01,1\n2024-01-09,2\n", "d.csv": "date,Water\n2024-01-05,1\n2024-01-06,2\n"}.
		build(inDays+`auxiliaries.rain = { equation = "TIME", graph = { file = "rain.csv", x = "date", y = "mm" } }`, "d.csv")
	if err != nil || fmt.Sprint(m.Observed[0].X) != "[4 5]" {
		t.Errorf("got %+v, %v", m, err)
	}
	m, err = folder{"late.csv": "date,Water\n2024-01-05,1\n", "early.csv": "date,Ice\n2024-01-02,1\n"}.build(inDays, "late.csv", "early.csv")
	if err != nil || fmt.Sprint(m.Observed[0].X, m.Observed[1].X) != "[3] [0]" {
		t.Errorf("got %+v, %v", m, err)
	}
}

func TestWhatIsOddGetsAMessage(t *testing.T) {
	for table, want := range map[string]string{
		"day,Watr\n1,2\n":                                    `d.csv:1:2: "Watr" names nothing in the model; head each column with the name of its variable; did you mean Water?`,
		"day,Water,steam\n1,2,3\n":                           `which is left out: "steam" at d.csv:1:3`,
		"day,Water\n1,2\n2,3\n1,4\n":                         "d.csv:4:1: 1 has a value already, at d.csv:2:1",
		"day,Water\n1,2\n2,<5\n":                             `d.csv:3:2: "<5" is not a number`,
		"day,Water\n1,2\nsoon,3\n":                           `d.csv:3:1: the time is "soon"`,
		"Water,Ice\n1,2\n":                                   "d.csv:1:1: the values of Water have no times",
		"week,Water\n1,2\n":                                  `d.csv:1:1: the times are headed "week"`,
		"sample,Water\n1,2\n2,3\n":                           `d.csv:1:1: the numbers that follow this cell are taken for the times`,
		"day,Water,k\n1,2,3\n":                               "d.csv:1:3: k is a constant",
		"day,Water\n-1,2\n40,3\n40.5,1\n":                    "the run, from time 0 to 40, leaves out 2 of the 3 observations of Water",
		"time (weeks),1,2\nWater,1,2\n":                      `d.csv:1:1: the times are headed "time (weeks)"`,
		"day,Water\n1,1,200\n":                               "d.csv:2:3: this number has no heading",
		"day,Water,water\n1,2,3\n":                           "d.csv:2:3: this value has the same heading as that at d.csv:2:2",
		"year,month,Water\n1,1,5\n1,2,5\n2,1,5\n":            "join them in one column of dates",
		"day,Water\n1,3\nweekend,closed\n5,7\n":              `d.csv:3:1: the time is "weekend"`,
		"Year,Month,Water\n2023,11,3\n2023,12,8\n2024,1,9\n": "join them in one column of dates",
		"day,time,Water\n1,09:00,3\n":                        `and not from "time"`,
		"hours,name,value\n1,Water,3\n1,Watr,4\n":            `headed "hours", and are taken as they stand for the model's days the model has no variable for some of the data, which is left out: "Watr" at d.csv:3:2`,
		"Water\n1\t2\nSteam\n1\t3\n":                         `left out: "Steam" at d.csv:3:1`,
		"day,Water,,\n,a,b,c\n1,3,4,5\n":                     `left out: "" at d.csv:1:3`,
		"year,Water\n2001/02,3\n2002/03,8\n":                 "d.csv:2:1: 2001/02 is not a month here",
		"month,Water\n2024M01,3\n":                           `d.csv:2:1: the time is "2024M01"`,
		"day\tWater\n1\t1,125\n":                             "1,125 is read as 1125",
		"day Water Ice\n1 3 700\n2   690\n":                  "d.csv:3:1: this row has too few values",
		"time,Water\n08:00,1\n":                              `d.csv:2:1: the time is "08:00"`,
		"1,2\n3,4\n":                                         "d.csv: found no values of the model's variables",
		"\xd0\xcf\x11\xe0":                                   "d.csv: is an old Office file",
	} {
		if got := observed(inDays, table); !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", table, got, want)
		}
	}
}

func vensim(equations ...string) string {
	equations = append(equations, "INITIAL TIME = 0", "FINAL TIME = 3", "TIME STEP = 0.5")
	return "{UTF-8}\n" + strings.Join(equations, " ~~|\n") + " ~~|\n"
}

// run gives some variables at every step, or the error.
func run(t *testing.T, m *plain.Model, err error, names ...string) string {
	if err != nil {
		return err.Error()
	}
	values := make([][]float64, len(names))
	err = m.Each(t.Context(), func(r *plain.Run) error {
		for i, name := range names {
			values[i] = append(values[i], r.Values[m.Named(name).Slot])
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(values)
}

func TestVensimReadsCells(t *testing.T) {
	f := folder{
		"across.csv": "x,1,2,oops,3\na,10,20,99,\nb,1,,99,5\n",
		"down.tab":   "Region 1\t1\t10\t1\nRegion 2\t2\t20\t\n",
		"book.xlsx":  workbook(t, [][]any{{1, 2, 3}, {4, 5, 6}}, "when", "$A$1:$B$1", "level", "$A$2:$B$2"),
	}
	const get = "GET DIRECT DATA('across.csv', ',', '1', 'B2')"
	for _, c := range []struct{ equations, name, want string }{
		{"x := " + get, "x", "10 10 10 15 20 20 20"},
		{"x :HOLD BACKWARD: := " + get, "x", "10 10 10 10 20 20 20"},
		{"x :LOOK FORWARD: := " + get, "x", "10 10 10 20 20 20 20"},
		{"d: a, b|x[d] := " + get, "x[b]", "1 1 1 2 3 4 5"},
		{"x := GET XLS DATA('down.tab', '', 'B', 'C1')", "x", "10 10 10 15 20 20 20"},
		{"x := GET XLS DATA('book.xlsx', 'sheet1', 'when', 'level')", "x", "4 4 4 4.5 5 5 5"},
		{"f(GET XLS LOOKUPS('book.xls', 'Sheet1', '1', 'A2'))|x = LOOKUP EXTRAPOLATE(f, Time)", "x", "3 3.5 4 4.5 5 5.5 6"},
		{"r: a, b|c: (c1-c3)|x[r,c] = GET XLS CONSTANTS('C:\\Users\\me\\book.xlsx', 'Sheet1', 'A1')", "x[b,c1]", "4 4"},
		{"r: a, b|c: (c1-c3)|x[c,r] = GET XLS CONSTANTS(book, 'Sheet1', 'A1*')|book :IS: 'book.xlsx'", "x[c3,a]", "3 3"},
		{"d: GET DIRECT SUBSCRIPT('down.tab', '', 'A1', 'A', 'in ')|x[d] = 7, 8", "x[in Region 2]", "8 8"},
		{"x = GET DIRECT CONSTANTS('across.csv', ',', 'E2')", "x", `m:2: x: across.csv:2:5: the model needs a number here, and finds ""`},
		{"x = GET XLS CONSTANTS('book.xlsx', 'Data', 'A1')", "x", `book.xlsx has no sheet "Data"`},
		{"x = GET XLS CONSTANTS('book.xlsx', 'Sheet1', 'levels')", "x", `"levels" is neither a cell`},
		{"x := GET XLS DATA('run.vdf', '', '1', 'A2')", "x", "run.vdf: is Vensim's binary data"},
		{"y := " + get + "|x :HOLD BACKWARD: := y", "x", "only for data that is read"},
	} {
		m, err := f.build(vensim(strings.Split(c.equations, "|")...))
		if got := run(t, m, err, c.name); !strings.Contains(got, c.want) {
			t.Errorf("%s gives %s, want %s", c.equations, got, c.want)
		}
	}
	m, err := f.build(vensim("x = GET XLS CONSTANTS('?in', 'Sheet1', 'B2')") + "\\\\\\---/// Sketch\n///---\\\\\\\n30:?in=book.xlsx\n")
	if got := run(t, m, err, "x"); !strings.HasPrefix(got, "[[5 ") {
		t.Errorf("a tag gives %s", got)
	}
}

func TestDataDrivesDataVariables(t *testing.T) {
	model := vensim("d: a, b", "sales[d] :HOLD BACKWARD:", "total = SUM(sales[d!])", "spare")
	m, err := folder{"d.csv": "Time,sales[a],sales[b],total\n1,1,10,9\n2,2,,8\n"}.build(model, "d.csv")
	if got := run(t, m, err, "total"); got != "[[11 11 11 11 12 12 12]]" || len(m.Observed) != 1 {
		t.Errorf("got %s", got)
	}
	m, err = folder{"d.csv": "Time,sales[a]\n1,1\n"}.build(model, "d.csv")
	if got := run(t, m, err); !strings.Contains(got, "sales[b] is a data variable, and has no values") {
		t.Errorf("got %s", got)
	}
}

func stella(link, variables string) string {
	return `<xmile><sim_specs><start>0</start><stop>2</stop><dt>1</dt></sim_specs>` + link + `<model><variables>` + variables + `</variables></model></xmile>`
}

func TestDataReplacesStellasSavedValues(t *testing.T) {
	const link = `<data><import resource="r../d.csv"/></data>`
	const variables = `<aux name="k"><eqn>1</eqn></aux><aux name="g"><eqn>TIME</eqn><gf><xscale min="0" max="2"/><ypts>5,5</ypts></gf></aux>`
	for _, c := range []struct{ link, table, want string }{
		{link, "", "[[1 1 1] [5 5 5]]"},
		{link, "time,k,g\n0,2,6\n2,4,8\n", "[[2 3 4] [6 7 8]]"},
		{link, "k,g\n3,1\n,9\n,2\n", "[[3 3 3] [1 9 2]]"},
		{"", "time,g\n0,6\n2,8\n", "[[1 1 1] [5 5 5]]"},
	} {
		data := []string{"d.csv"}[:min(1, len(c.table))]
		m, err := folder{"d.csv": c.table}.build(stella(c.link, variables), data...)
		if got := run(t, m, err, "k", "g"); got != c.want {
			t.Errorf("%q gives %s, want %s", c.table, got, c.want)
		} else if isNoted := strings.Contains(fmt.Sprint(m.Notes), "link to the data in d.csv"); isNoted != (c.table == "") {
			t.Errorf("%q has the notes %s", c.table, m.Notes)
		}
	}
}

func TestModulesInOtherFiles(t *testing.T) {
	const sizes = `<dimensions><dim name="d" size="2"/></dimensions>`
	f := folder{
		"parts/farm.itmx": stella(sizes, `<module name="barn" url="r../barn.itmx"/><aux name="x"><dimensions><dim name="d"/></dimensions><eqn>barn.y * 2</eqn></aux>`),
		"parts/barn.itmx": stella("", `<aux name="y"><eqn>TIME</eqn></aux>`),
		"self.itmx":       stella("", `<module name="again" resource="self.itmx"/>`),
		"cut.itmx":        "<xmile>\n<model>",
	}
	for resource, want := range map[string]string{
		`parts\farm.itmx`: "[[0 2 4]]",
		"self.itmx":       "the module contains itself",
		"cut.itmx":        "m:1: Farm: cut.itmx:2: the XML is damaged",
		"gone.itmx":       "m:1: Farm: the file gone.itmx is missing",
	} {
		m, err := f.build(stella(sizes, `<module name="Farm" resource="`+resource+`"/>`))
		if got := run(t, m, err, "Farm.x[2]"); !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", resource, got, want)
		}
	}
}

func TestAModelReadsOnlyItsOwnFolder(t *testing.T) {
	top := t.TempDir()
	own := filepath.Join(top, "own")
	err := os.CopyFS(top, fstest.MapFS{"secret.csv": {Data: []byte("7")}, "own/sub/in.csv": {Data: []byte("3")}, "own/last.csv": {Data: []byte("4")}})
	if err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"out.csv": "../secret.csv", "up": "..", "near.csv": "sub/in.csv", "full.csv": filepath.Join(own, "sub/in.csv")} {
		if err := os.Symlink(target, filepath.Join(own, link)); err != nil {
			t.Skip(err)
		}
	}
	const outside = "lies outside the model's folder"
	for _, c := range []struct{ name, root, want string }{
		{"sub/in.csv", "", "[[3"}, {"near.csv", "", "[[3"}, {"full.csv", "", "[[3"}, {"last.csv", filepath.Join(own, "sub"), "[[4"}, {"-", "", "is missing"},
		{"/Users/someone/last.csv", "", "[[4"},
		{"../secret.csv", "", outside}, {`sub\..\..\secret.csv`, "", outside}, {"out.csv", "", outside}, {"up/secret.csv", "", outside},
		{filepath.Join(top, "secret.csv"), "", "is missing"}, {"sub", "", "is not an ordinary file"},
		{"../secret.csv", top, "[[7"}, {"out.csv", top, "[[7"},
	} {
		m, err := build(vensim("x = GET DIRECT CONSTANTS('"+c.name+"', ',', 'A1')"), &datafile.Reader{Store: files.Disk{}, Folder: own, Root: c.root})
		if got := run(t, m, err, "x"); !strings.Contains(got, c.want) {
			t.Errorf("%s gives %s, want %s", c.name, got, c.want)
		}
	}
}

func TestAGraphIsReadByItsHeadings(t *testing.T) {
	const model = "format = 2\ntime.stop = 2\nauxiliaries.rain = { equation = 'TIME', graph = { file = 'r.csv', x = 'day', y = 'mm' } }"
	for table, want := range map[string]string{
		"Rain\ntime,mm,day\n9,4,2\n8,2,0\nby the gauge\n":           "[[2 3 4]]",
		"Day;0;1;2\nMM (daily);2,0;NA;4,0\n":                        "[[2 3 4]]",
		"day,steam,,day,mm\n7,1,,0,2\n8,1,,2,4\nTotal,2,,Total,6\n": "[[2 3 4]]",
		"day,mm\ndays,mm\n0,2\n2,4\n":                               "[[2 3 4]]",
		"day,mm\n0,1\nday 2,trace\n3,4\n":                           `r.csv:3:1: the time is "day 2"`,
		"day,mm (a),mm (b)\n0,1,2\n":                                `both "mm (a)" and "mm (b)" could be meant`,
		"day,rain\n1,2\n":                                           `m:3:51: r.csv has no row or column with both the headings "day" and "mm"`,
		"day,mm\n1,2\n,3\n":                                         `r.csv:3:1: the time is ""`,
		"day,mm\n1,trace\n":                                         `r.csv:2:2: "trace" is not a number`,
	} {
		m, err := folder{"r.csv": table}.build(model)
		if got := run(t, m, err, "rain"); !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", table, got, want)
		}
	}
}

func FuzzTables(f *testing.F) {
	f.Add("date,Water,k\n2024-01-31,1,2\n2024-02-29,NA,3\n", "1", "B2")
	f.Add("time;1;2\nWater;1,5;2\nk;3;4\n", "A", "A1*")
	f.Add("Water\n1 2\n3 4\n", "2", "B")
	f.Fuzz(func(_ *testing.T, table, x, y string) {
		in := folder{"d.csv": table}
		_, _ = in.build(tank(`stop = 9, units = "months"`), "d.csv")
		_, _ = in.build(inDays + "graphs.g = { file = 'd.csv', x = 'date', y = 'Water' }")
		_, _ = in.build(stella(`<data><import resource="d"/></data>`, `<aux name="k"><eqn>1</eqn></aux><gf name="Water"><xpts>1,2</xpts><ypts>1,2</ypts></gf>`), "d.csv")
		_, _ = in.build(vensim("d: a, b", "Water[d]", fmt.Sprintf("x[d] := GET DIRECT DATA('d.csv', ',', '%s', '%s')", x, y)), "d.csv")
		_, _ = in.build(vensim(fmt.Sprintf("d: GET DIRECT SUBSCRIPT('d.csv', ',', '%s', '%s', '')", y, x), "x[d] = GET DIRECT CONSTANTS('d.csv', ',', '"+y+"')"))
	})
}
