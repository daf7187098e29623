package interactive

import (
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/chart"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// chartColumns is about how many points a line keeps.
const chartColumns = 400

// Chart is some lines over time.
type Chart struct {
	Title string `json:"title"`
	X     Axis   `json:"x"`
	Y     Axis   `json:"y"`
	Lines []Line `json:"lines"`
}

// Axis runs from Min to Max.
type Axis struct {
	Title string  `json:"title"`
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
	Ticks []Tick  `json:"ticks"`
}

// Tick is a labeled place on an axis.
type Tick struct {
	At    float64 `json:"at"`
	Label string  `json:"label"`
}

// Line is one variable. Its points are x, y, x, y and so on.
type Line struct {
	Name   string    `json:"name"`
	Color  string    `json:"color"`
	Points []float64 `json:"points"`
	// Before is the same variable in the first run, if this is another.
	Before []float64 `json:"before"`
	// Dots are its observations.
	Dots []float64 `json:"dots"`
}

// valueAxis reaches out to round numbers.
func valueAxis(title string, e chart.Extent) Axis {
	ticks := e.Ticks(4)
	return axis(title, ticks[0], ticks[len(ticks)-1], ticks)
}

// timeAxis ends where the run does.
func timeAxis(title string, start, stop float64) Axis {
	if stop <= start {
		stop = start + 1
	}
	return axis(title, start, stop, chart.Extent{Low: start, High: stop}.Ticks(5))
}

func axis(title string, low, high float64, ticks []float64) Axis {
	a := Axis{Title: title, Min: low, Max: high}
	for _, at := range ticks {
		if low <= at && at <= high {
			a.Ticks = append(a.Ticks, Tick{at, expr.Brief(at)})
		}
	}
	return a
}

func flatten(points []draft.Point) []float64 {
	flat := make([]float64, 0, 2*len(points))
	for _, p := range points {
		flat = append(flat, p.X, p.Y)
	}
	return flat
}

// reach widens an extent to hold a value.
func reach(e chart.Extent, x float64) chart.Extent {
	return chart.Extent{Low: min(e.Low, x), High: max(e.High, x)}
}

// stride thins a long line. It is odd, so that both phases of a pattern that blinks are seen.
func stride(points int) int { return points/(4*chartColumns) | 1 }
