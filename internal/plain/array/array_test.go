package array_test

import (
	"errors"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"unicode"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/limit"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/array"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/plain/function"
	"github.com/lifesheet/lifesheet/internal/system"
)

var testDims = []draft.Dimension{
	{Name: "Region", Elements: []string{"north", "south"}},
	{Name: "Area", Elements: []string{"north", "south"}},
	{Name: "Age", Elements: []string{"young", "adult", "old"}},
	{Name: "Grown", Elements: []string{"adult", "old"}, Subrange: true},
	{Name: "Before", Elements: []string{"young", "adult"}, Subrange: true, Maps: []draft.Mapping{{To: "Grown"}}},
	{Name: "Class", Elements: []string{"pupil", "voter"}, Maps: []draft.Mapping{{To: "Age", Order: []string{"young", "Grown"}}}},
	{Name: "Four", Size: 4},
	{Name: "Thousand", Size: 1000},
}

var testToken = regexp.MustCompile(`\d+\.?\d*|[\pL.]+|\S`)

// variable makes one from "name Dim Dim" and an equation.
func variable(t *testing.T, left, equation string) *draft.Def {
	t.Helper()
	var tokens []expr.Token
	for _, text := range testToken.FindAllString(equation, -1) {
		kind := expr.Sign
		if text[0] >= '0' && text[0] <= '9' {
			kind = expr.Numeral
		} else if unicode.IsLetter(rune(text[0])) {
			kind = expr.Word
		}
		tokens = append(tokens, expr.Token{Kind: kind, Text: text})
	}
	eq, err := expr.Dialect{}.Parse(tokens)
	if err != nil {
		t.Fatal(err)
	}
	words := strings.Fields(left)
	return &draft.Def{Name: words[0], Kind: system.Auxiliary, Eq: draft.Equation{Tree: eq}, Line: 7, Dimensions: words[1:]}
}

func unroll(t *testing.T, more ...*draft.Def) ([]*draft.Def, error) {
	t.Helper()
	values := func(left string, values ...float64) *draft.Def {
		v := variable(t, left, "0")
		v.Values = values
		return v
	}
	return unrolled(testDims, append([]*draft.Def{
		values("people Region Age", 1, 2, 3, 40, 50, 60), values("price Region", 10, 100), values("score Four", 6, 2, 8, 2),
		values("moves Region Region", 1, 2, 3, 4), values("fee Class", 5, 9), variable(t, "pick", "2.5"),
	}, more...))
}

func TestValues(t *testing.T) {
	for _, c := range [][3]string{
		{"x Region", "price + people[Region, old]", "13 160"},
		{"x Age Region", "people", "1 40 2 50 3 60"},
		{"x Region Region", "moves", "1 2 3 4"},
		{"x Region Area", "moves[Area, Region]", "1 3 2 4"},
		{"x Area", "price[Region]", "10 100"},
		{"x Grown", "people[south, Age]", "50 60"},
		{"x Grown", "people[south, Before]", "40 50"},
		{"x Age", "fee[Class]", "5 9 9"},
		{"x Grown", "10 * Grown + young", "21 31"},
		{"x Age", "Age = Age.adult", "0 1 0"},
		{"x Four", "score[Four + 1]", "2 8 2 0"},
		{"x Four", "IF Four = 1 THEN 1 ELSE 2 * x[Four - 1]", "1 2 4 8"},
		{"x Four", "score[pick * Four - 2]", "0 8 0 0"},
		{"x", "people[pick, pick + 1] + people[2, Age.young]", "100"},
		{"x", "SUM(people)", "156"},
		{"x Region", "SUM(people[Region, *])", "6 150"},
		{"x Region", "price / SUM(price) * 11", "1 10"},
		{"x", "SUM(people[*, *] * price[*])", "15060"},
		{"x", "SUM(moves[*, *])", "10"},
		{"x", "SUM(moves[*:Region, *:Region])", "5"},
		{"x", "SUM(people[north, *:Grown] * price[*:Region])", "550"},
		{"x", "SUM(people[south, adult:old] * score[1:2])", "420"},
		{"x Four", "PROD(score[1:Four])", "6 12 96 192"},
		{"x", "MAX(price[Region]) + MIN(score[*])", "102"},
		{"x Region", "MAX(price, 20, pick)", "20 100"},
		{"x", "MEAN(score[*]) + MEAN(1, 2)", "6"},
		{"x", "SIZE(Age) + 10 * SIZE(people)", "63"},
		{"x", "STDDEV(price[*] + 1)", "45"},
		{"x Four", "RANK(score, Four)", "2 4 1 3"},
		{"x", "SUM(price[*] * SUM(score[*]))", "1980"},
	} {
		defs, err := unroll(t, variable(t, c[0], c[1]))
		if err != nil {
			t.Errorf("%s: %v", c[1], err)
			continue
		}
		m, err := plain.Build(&draft.Draft{Dialect: draft.Lifesheet, Defs: defs, Clock: draft.Clock{DT: 1}})
		if err != nil {
			t.Errorf("%s: %v", c[1], err)
			continue
		}
		run, err := m.Begin()
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, def := range defs {
			if def.Name == "x" || def.Array == "x" {
				got = append(got, expr.Format(run.Values[m.Named(def.Name).Slot]))
			}
		}
		if strings.Join(got, " ") != c[2] {
			t.Errorf("%s = %s gives %v, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestPiecesStocksAndGraphs(t *testing.T) {
	rest, one, stock := variable(t, "x Region Age", "1"), variable(t, "x Region Age", "Age"), variable(t, "s Region", "0")
	rest.Default, rest.Except = true, [][]string{{"south", "Grown"}}
	one.Subscripts = []string{"NORTH", "3"}
	stock.Kind, stock.Inflows, stock.Outflows = system.Stock, []string{"price", "pick"}, []string{"people"}
	graphs := &draft.Def{Name: "price", Subscripts: []string{"north"}, Default: true, Graph: &draft.Graph{}}
	defs, err := unroll(t, one, rest, stock, variable(t, "y Region", "price(pick)"), graphs)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, def := range defs[19:] {
		got = append(got, strings.Join(append(append([]string{def.Name, def.Eq.Tree.String()}, def.Inflows...), def.Outflows...), " "))
	}
	want := `x[north,young] 1
x[north,adult] 1
x[north,old] 3
x[south,young] 1
s[north] 0 price[north] pick people[north,young] people[north,adult] people[north,old]
s[south] 0 price[south] pick people[south,young] people[south,adult] people[south,old]
y[north] LOOKUP(price[north], pick)
y[south] LOOKUP(price[south], pick)`
	if got := strings.ReplaceAll(strings.Join(got, "\n"), `"`, ""); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestMistakes(t *testing.T) {
	for _, c := range [][3]string{
		{"x", "price", "f:7: x: it reads price along Region, a dimension that it does not have"},
		{"x", "price[old]", "it reads price[old], which has no equation"},
		{"x", "price[3]", "Region has no element 3"},
		{"x", "people[north]", "people takes 2 subscripts, not 1"},
		{"x", "pick[1]", "pick is not an array"},
		{"x", "prise[1]", "did you mean price?"},
		{"x", "Age", "it uses the dimension Age"},
		{"x", "price[1:2]", "stands outside a function such as SUM"},
		{"x", "SUM(price[*] * score[*])", "cannot be paired"},
		{"x", "SUM(price[1:2] * score[1:3])", "its ranges have 2 and 3 elements"},
		{"x", "SUM(score[1:pick])", "must be a fixed element of Four"},
		{"x", "MEAN(score[3:2])", "MEAN of no elements"},
		{"x Color", "1", "Color is not a dimension"},
		{"price Region", "1", "price[north] has two equations"},
		{"price", "1", "same number of subscripts"},
	} {
		if _, err := unroll(t, variable(t, c[0], c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s = %s: got %v, want %s", c[0], c[1], err, c[2])
		}
	}
}

func TestHugeArraysAreRefusedInLittleMemory(t *testing.T) {
	big := variable(t, "big Thousand", "1")
	for _, c := range [][2]string{
		{"x Thousand Thousand Thousand", "1"},
		{"x Thousand Four", "SUM(big[*])"},
		{"x", "SUM(big[*] * SUM(big[*] * SUM(big[*])))"},
		{"x Thousand", "big[pick]"},
		{"x", "RANK(big, 1)"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := unroll(t, big, variable(t, c[0], c[1]))
		runtime.ReadMemStats(&after)
		if _, ok := errors.AsType[limit.Error](err); !ok {
			t.Errorf("%s = %s: got %v", c[0], c[1], err)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 10<<20 {
			t.Errorf("%s = %s took %d bytes", c[0], c[1], used)
		}
	}
	if _, err := unrolled([]draft.Dimension{{Name: "Huge", Size: 1e9}}, nil); !errors.Is(err, array.ErrTooManyElements) {
		t.Errorf("a dimension of a billion: got %v", err)
	}
}

func unrolled(dims []draft.Dimension, defs []*draft.Def) ([]*draft.Def, error) {
	d, err := function.Resolve(&draft.Draft{File: "f", Dialect: draft.XMILE, Dimensions: dims, Defs: defs})
	if err == nil {
		d, err = array.Unroll(d)
	}
	return d.Defs, err
}
