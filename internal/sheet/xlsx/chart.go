package xlsx

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"github.com/xuri/excelize/v2"
)

// Data is a range that a chart reads, with the values in it. The chart keeps
// a copy of them, unless they are nil, for programs that do not read the cells.
type Data struct {
	Sheet  string
	Range  Range
	Values []Value
}

// Series is one line, or one set of bars.
type Series struct {
	Name     Data // a single cell
	X, Y     Data // X may be left out for the chart's
	Color    string
	Dash     Dash
	Width    float64 // in points; 0 means 1.75
	Markers  bool
	Faint    bool // lets what is behind show through
	NoLine   bool
	Unlisted bool // leaves it out of the legend
	// Below and Above, if set, are the lengths of an error bar at each point.
	Below, Above Data
}

// Dash is the pattern of a line.
type Dash int

// The patterns, which keep lines apart in gray print.
const (
	Solid Dash = iota
	Dashed
	Dotted
)

// String gives the pattern's name in a chart's XML.
func (d Dash) String() string { return [...]string{"solid", "sysDash", "sysDot"}[d] }

// Chart is a chart of lines, of bars or of areas.
type Chart struct {
	Bars     bool
	Sideways bool // lays the bars flat, with the first at the bottom
	// Areas stacks all the series but the last, which is a line. One without a Color is clear.
	Areas                 bool
	Title, XTitle, YTitle string
	X                     Data
	Series                []Series
	Min, Max              *float64 // of the Y axis; nil follows the data
	Step                  float64  // between Y labels; 0 follows the data
	Thousands             bool     // writes the Y labels as whole numbers with separators
	// XScale may be nil when X counts up from 0. For bars and areas, X may be texts, and
	// only the Step counts.
	XScale *Scale
	Legend bool // shows one even for a single series
}

// HasLegend is for chart.xml.
func (c *Chart) HasLegend() bool {
	return c.Legend || len(slices.DeleteFunc(slices.Clone(c.Series), func(s Series) bool { return s.Unlisted })) > 1
}

// HasTexts is for chart.xml.
func (d Data) HasTexts() bool { return len(d.Values) > 0 && d.Values[0].kind == text }

// Scale is the ends of an axis and the distance between its labels. With a
// Step of 0, all three follow the data.
type Scale struct{ Min, Max, Step float64 }

// Place is where a chart lies: over part of the width of a range, from and to
// fractions of it.
type Place struct {
	Range
	From, To float64
}

// Chart places a chart over a whole range.
func (s *Sheet) Chart(over Range, c Chart) { s.ChartAt(Place{over, 0, 1}, c) }

// ChartAt places a chart. excelize makes the drawing that holds
// it, and chart.xml the chart itself, because excelize's have neither cached
// values nor error bars.
func (s *Sheet) ChartAt(over Place, c Chart) {
	c.Series = slices.Clone(c.Series)
	for i, series := range c.Series {
		if series.X.Sheet == "" {
			c.Series[i].X = c.X
		}
	}
	b := s.book
	b.fail(b.file.AddChart(s.name, over.At.String(), &excelize.Chart{
		Type: excelize.Line, Format: excelize.GraphicOptions{AltText: c.Title, Positioning: "oneCell"},
	}))
	if last := len(c.X.Values) - 1; c.XScale == nil {
		c.XScale = &Scale{Max: float64(max(1, last)), Step: float64(labelStep(last))}
	}
	b.charts[fmt.Sprintf("xl/charts/chart%d.xml", len(b.charts)+1)] = &c
	if len(s.charts) == 0 {
		b.drawings[fmt.Sprintf("xl/drawings/drawing%d.xml", len(b.drawings)+1)] = s
	}
	s.charts = append(s.charts, over)
}

var chartCorners = regexp.MustCompile(`<xdr:from>.*?</xdr:to>`)

// anchorCharts sets the corners of each chart in the sheet's drawing.
// excelize cannot, because it does not see our column widths.
func (s *Sheet) anchorCharts(drawing []byte) []byte {
	charts := s.charts
	return chartCorners.ReplaceAllFunc(drawing, func([]byte) []byte {
		p := charts[0]
		charts = charts[1:]
		return []byte(s.corner("from", p, p.From, p.At.Row-1) + s.corner("to", p, p.To, p.Last().Row))
	})
}

// corner lies so far across a place, and below so many rows.
func (s *Sheet) corner(tag string, p Place, across float64, rows int) string {
	widths, left := make([]float64, p.Cols), 0.0
	for i := range widths {
		widths[i] = s.width
		for _, c := range s.columns {
			if c.From <= p.At.Col+i && p.At.Col+i <= c.To {
				widths[i] = cmp.Or(c.Width, s.width)
			}
		}
		left += across * widths[i]
	}
	cols := p.At.Col - 1
	for ; len(widths) > 0 && left >= widths[0]-1e-6; widths = widths[1:] {
		cols, left = cols+1, left-widths[0]
	}
	return fmt.Sprintf(`<xdr:%s><xdr:col>%d</xdr:col><xdr:colOff>%d</xdr:colOff><xdr:row>%d</xdr:row><xdr:rowOff>0</xdr:rowOff></xdr:%[1]s>`,
		tag, cols, int(Points(left)*12700), rows)
}

// labelStep picks a round distance between labels that leaves at most 11.
func labelStep(span int) int {
	for scale := 1; ; scale *= 10 {
		for _, step := range []int{1, 2, 5} {
			if span <= 10*step*scale {
				return step * scale
			}
		}
	}
}

//go:embed chart.xml
var chartXML string

type chartTitle struct {
	Text             string
	Size, Bold, Turn int
}

var chartTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("chart").Funcs(template.FuncMap{
		"escape":   escape,
		"points":   cachedPoints,
		"decimals": labelFormat,
		"last":     func(series []Series) int { return len(series) - 1 },
		"title":    func(text string, size, bold, turn int) chartTitle { return chartTitle{text, size, bold, turn} },
		"emu":      func(points float64) int { return int(cmp.Or(points, 1.75) * 12700) },
	}).Parse(strings.NewReplacer("\r", "", "\n", "", "\t", "").Replace(chartXML)))
})

// labelFormat shows as many decimals as an axis's step has. Left to itself,
// a spreadsheet may label 0 as 2.8E-17.
func labelFormat(step float64) string {
	_, decimals, _ := strings.Cut(strconv.FormatFloat(step, 'f', -1, 64), ".")
	if decimals == "" || len(decimals) > 8 {
		return "General"
	}
	return "0." + strings.Repeat("0", len(decimals))
}

func cachedPoints(values []Value, withText bool) string {
	var out strings.Builder
	for i, v := range values {
		shown := escapeText(v.text)
		if v.kind == number {
			shown = strconv.FormatFloat(v.number, 'G', -1, 64)
		}
		if v.kind == number || withText {
			fmt.Fprintf(&out, `<c:pt idx="%d"><c:v>%s</c:v></c:pt>`, i, shown)
		}
	}
	return out.String()
}
