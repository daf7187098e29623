package chart

import (
	"strconv"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/palette"
)

// Spread is the charts of one outcome over many runs.
type Spread struct {
	// Bands is nil if an earlier outcome has those of the same variable.
	Bands     *Bands
	Histogram Histogram
	// Tornado has no bars if only chance differs.
	Tornado Tornado
}

// Bands is a variable over time.
type Bands struct {
	Title, Units, XTitle string
	Times                []float64
	// Percentiles are by their place, and then by time.
	Percentiles [5][]float64
}

// The places of the percentiles.
const (
	P5 = iota
	P25
	P50
	P75
	P95
)

// Part is an entry of a legend.
type Part struct{ Name, Color string }

// The parts of Bands, and of a Tornado.
var (
	OuterBand = Part{"90% of runs", palette.FlowBlue}
	InnerBand = Part{"50% of runs", palette.Sky}
	Median    = Part{"median", palette.Navy}

	Lowers  = Part{"lowers it", palette.Orange}
	Unclear = Part{"no clear effect", palette.Line}
	Raises  = Part{"raises it", palette.Blue}
)

// Histogram counts the runs from each edge up to the next.
type Histogram struct {
	Title, XTitle string
	Edges, Counts []float64
}

// Tornado has the rank correlations of an outcome with its inputs, the strongest first.
type Tornado struct {
	Title, Axis string
	Bars        []Bar
}

// Bar is one input of a Tornado.
type Bar struct {
	Name   string
	Value  float64
	Effect Part
}

// Label writes a number on a chart, with an exponent if that is much shorter.
func Label(x float64) string {
	plain, short := expr.Format(x), strconv.FormatFloat(x, 'E', -1, 64)
	if len(plain) > len(short)+3 {
		return short
	}
	return plain
}
