package chart

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lifesheet/lifesheet/internal/modelfile/modeltest"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

func build(t *testing.T, text string) *plain.Model {
	t.Helper()
	return modeltest.Plain(t, "format = 2\ntime = { stop = 1000, dt = 1 }\n"+text)
}

func TestUnitsAndSizesGetTheirOwnCharts(t *testing.T) {
	m := build(t, `[stocks]
		hares = { initial = 9000, units = "animals" }
		lynx = { initial = 40, units = "animals" }
		mice = { initial = 2000, units = "animals" }
		grass = { initial = 9000, units = "tons" }
		[flows]
		growth = { to = "grass", equation = "TIME" }
		hunting = { from = "hares", to = "lynx", equation = "0.01" }`)
	extents, err := Extents(t.Context(), m, nil)
	var titles []string
	for _, c := range Plan(m, extents) {
		titles = append(titles, c.Title)
	}
	if want := []string{"hares and mice", "lynx", "grass", "growth"}; err != nil || !slices.Equal(titles, want) {
		t.Errorf("the charts are %q, %v; want %q", titles, err, want)
	}
}

func TestUnstatedUnitsDoNotSplitAChart(t *testing.T) {
	m := build(t, `[stocks]
		well = { initial = 900, units = "people" }
		ill = 400
		doses = { initial = 900, units = "vials" }`)
	extents, err := Extents(t.Context(), m, nil)
	var got []string
	for _, c := range Plan(m, extents) {
		got = append(got, c.Title+"/"+c.Units)
	}
	if want := []string{"well and ill/", "doses/vials"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("the charts are %q, %v; want %q", got, err, want)
	}
}

func TestAnAuthorsChartStaysWhole(t *testing.T) {
	m := build(t, `auxiliaries = { level = "5 + 0 * TIME", large = "TIME * 1000", small = "TIME" }
		charts = { level = ["level"], Both = ["large", "small"] }`)
	extents, err := Extents(t.Context(), m, nil)
	var got []string
	for _, c := range Plan(m, extents) {
		got = append(got, fmt.Sprint(c.Title, " ", len(c.Slots)))
	}
	if want := []string{"Both 2", "small 1", "level 1"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("the charts are %q, %v; want %q", got, err, want)
	}
}

func TestTicks(t *testing.T) {
	for extent, want := range map[Extent]string{
		{0, 990}: "[0 200 400 600 800 1000]", {-0.21, 0.3}: "[-0.3 -0.2 -0.1 0 0.1 0.2 0.3]", {0, 0}: "[0 0.2]",
	} {
		if got := fmt.Sprint(extent.Ticks(5)); got != want {
			t.Errorf("%v has ticks %s, want %s", extent, got, want)
		}
	}
}

func TestThinningKeepsAPulseAndBothEnds(t *testing.T) {
	m := build(t, "[auxiliaries]\nx = \"PULSE(5, 333) - PULSE(7, 335)\"")
	slot := m.Named("x").Slot
	curves, err := Curves(t.Context(), m, []int{slot}, 10, nil)
	for _, want := range []draft.Point{{}, {X: 333, Y: 5}, {X: 335, Y: -7}, {X: 1000}} {
		if err != nil || len(curves[slot]) > 22 || !slices.Contains(curves[slot], want) {
			t.Errorf("%v lacks %v, or is not thin: %v", curves[slot], want, err)
		}
	}
}
