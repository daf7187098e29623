package plainbook

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/lifesheet/lifesheet/internal/layout/plainlayout"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/testkit"
)

func TestFormulasReadLikeTheModel(t *testing.T) {
	t.Parallel()
	book := testkit.Open(t, write(t, load("sir"), Options{}))
	for address, want := range map[string]string{
		"Model!C6": "initial_Infected", "Model!C7": "C6+DT*(E6-F6)", "Model!C246": "C245+DT*(E245-F245)", "Model!F7": "C7/duration",
	} {
		if got := book.Cell(address).Formula; got != want {
			t.Errorf("%s is =%s, want =%s", address, got, want)
		}
	}
	for _, row := range book.Named(plainlayout.TableName) {
		for _, c := range row {
			if c.Formula == "" {
				t.Fatalf("%s is no formula", c.Address)
			}
		}
	}
	if book.Cell("DT").Locked || book.Cell("duration").Locked || !book.Cell("STOPTIME").Locked || !book.Protected(plainlayout.Model) {
		t.Error("the inputs, and only they, should be open to edits")
	}
	if about := book.XML(plainlayout.About); !strings.Contains(about, `location="Setup!A1" display="Setup"`) {
		t.Error("a link has no text of its own")
	}
}

func TestModulesAndArraysStandTogether(t *testing.T) {
	t.Parallel()
	m := load("regions.xmile")
	book := testkit.Open(t, write(t, m, Options{}))
	texts := func(ref string) (all []string) {
		for _, row := range book.Named(ref) {
			for _, c := range row {
				if !c.Blank() {
					all = append(all, strings.Trim(c.String(), `"`))
				}
			}
		}
		return all
	}
	if got, want := strings.Join(texts("Model!A2:Z2"), "|"), "people|deaths|Auxiliaries|farm: stocks|farm: flows|Workings"; got != want {
		t.Errorf("the groups are %s, want %s", got, want)
	}
	var charts string
	for name, part := range book.Parts() {
		if strings.HasPrefix(name, "xl/charts/") {
			charts += string(part)
		}
	}
	if !strings.Contains(charts, ">Stocks of farm<") || !strings.Contains(charts, ">Flows of farm<") {
		t.Error("the module has no charts of its own")
	}
	if !strings.Contains(charts, ">deaths") || strings.Contains(charts, ">Flows<") {
		t.Error("an array has no chart of its own")
	}
	corner := plainlayout.New(m).Input(m.Named("risk[north,young]").Slot).Add(-2, -1)
	if got, want := strings.Join(texts("Setup!"+corner.Span(4, 4).String()), " "), "risk young adult old north 0.01 0.02 0.1 south 0.03 0.04 0.2"; got != want {
		t.Errorf("the table is %s, want %s", got, want)
	}
}

// A heading or a filled equation must not show a number that the formula does not use.
func TestEquationsShowOnlyValuesInUse(t *testing.T) {
	t.Parallel()
	m := must(parse("m", fmt.Sprintf(lone, 4, `
		constants."a/b" = 2
		stocks.s = { initial = 100, non_negative = true }
		flows.leak = { from = "s", equation = 5 }
		auxiliaries.x = 'PREVIOUS(s + s, 1)*DELAY(s, 2) + INIT(s)/"a/b" + s'`)))
	book := testkit.Open(t, write(t, must(m.With("leak", 7)), Options{Time: new(3.0)}))
	for address, want := range map[string]string{
		"Model!C3":  "a number on the Setup sheet, limited by s",
		"Model!D3":  `PREVIOUS(s + s, 1) * DELAY(s, 2) + INIT(s) / "a/b" + s`,
		"Picked!I4": "= PREVIOUS(s + s, 1) * DELAY(s, 2) + INIT(s) / 2 + 79 = 16125",
	} {
		if got := book.Cell(address).Text; got != want {
			t.Errorf("%s shows %s, want %s", address, got, want)
		}
	}
}

// A reader who works a stock out from the digits on the sheet gets the digits of the next row.
func TestRowsAddUp(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ initial, rate, dt float64 }{{1, 0.04, 1}, {2e6, 1e-7, 0.25}, {0.003, 0.1, 0.1}, {990, 1e-4, 50}} {
		m := must(parse("m", fmt.Sprintf("format = 2\nname = 'm'\ntime = { start = 0, stop = %v, dt = %v }\nstocks.s = %v\nflows.f = { to = 's', equation = 's * %v' }",
			20*c.dt, c.dt, c.initial, c.rate)))
		b := &book{Layout: plainlayout.New(m), ctx: t.Context(), model: m, last: 20}
		b.recording = must(b.record())
		stock, flow := m.Named("s"), m.Named("f")
		for step := range 20 {
			s, f := roundTo(b.samples[1][step], b.places(stock)), roundTo(b.samples[2][step], b.places(flow))
			next, lastDigit := roundTo(b.samples[1][step+1], b.places(stock)), math.Pow10(-b.places(stock))
			if math.Abs(s+c.dt*f-next) > 1.5*lastDigit || next-s < 100*lastDigit {
				t.Fatalf("%+v: a row reads %v + DT * %v = %v", c, s, f, next)
			}
		}
	}
}

func TestViewerFitsASmallScreen(t *testing.T) {
	t.Parallel()
	book := testkit.Open(t, write(t, load("features.toml"), Options{}))
	total := func(pattern string) (sum float64) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(book.XML(plainlayout.Viewer), -1) {
			sum += must(strconv.ParseFloat(match[1], 64))
		}
		return sum
	}
	// LibreOffice gives a digit the most room, and Excel's ribbon leaves the least height.
	width, height := 7.85*total(`<col [^>]*width="([\d.]+)"`), (total(`<row r="[1-6]" ht="([\d.]+)"`)+18*(1+chartRows))*4/3
	if width < 1000 || width > 1265 || height < 400 || height > 480 {
		t.Errorf("the pickers and the first charts take %v by %v pixels", width, height)
	}
}

func TestChartsKeepABaseline(t *testing.T) {
	t.Parallel()
	chart := string(testkit.Open(t, write(t, load("sir"), Options{})).Parts()["xl/charts/chart1.xml"])
	for want, count := range map[string]int{
		"<c:f>Model!$C$6:$C$246<": 1, "<c:f>Baseline!$C$2:$C$242<": 1, "<a:alpha ": 3, "<c:legendEntry>": 4, ">time (days)<": 1, ">people<": 1, "stacked": 0,
	} {
		if got := strings.Count(chart, want); got != count {
			t.Errorf("the chart has %s %d times, want %d", want, got, count)
		}
	}
}

func TestLargeNumbersOnAnAxisHaveSeparators(t *testing.T) {
	t.Parallel()
	for initial, want := range map[string]bool{"900": false, "6e6": true} {
		book := testkit.Open(t, write(t, must(parse("m", fmt.Sprintf(lone, 1, "stocks.s = "+initial))), Options{}))
		if got := strings.Contains(string(book.Parts()["xl/charts/chart1.xml"]), "#,##0"); got != want {
			t.Errorf("a stock of %s: got %v", initial, got)
		}
	}
}

func TestPrintsInAFewPages(t *testing.T) {
	t.Parallel()
	for name, m := range map[string]*plain.Model{"sir": load("sir"), "features": clocked(load("features.toml"), func(c *draft.Clock) { c.DT = 0.125 })} {
		pages, modelSheet := testkit.Pages(t, write(t, m, Options{})), 0
		for i, page := range pages {
			if regexp.MustCompile(`(?m)^\s*Model +page`).MatchString(page) {
				if modelSheet++; !regexp.MustCompile(`(?m)^\s*time +\S`).MatchString(page) {
					t.Errorf("%s: page %d has no time column:\n%.600s", name, i+1, page)
				}
			}
		}
		if name == "sir" && len(pages) > 14 || modelSheet < 4 || modelSheet > modelPages {
			t.Errorf("%s prints %d pages, %d of them the Model sheet", name, len(pages), modelSheet)
		}
	}
}
