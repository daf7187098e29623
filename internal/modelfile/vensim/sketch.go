package vensim

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// page is one view of the sketch.
type page struct {
	name    string
	objects []*object
	byID    map[int]*object
	arrows  []arrow
	markers []draft.Marker
	tools   [][]string // the fields of its sliders and graphs
}

// object is a variable, a valve, or a comment such as a cloud.
type object struct {
	name           string // of a variable
	at, half       draft.Point
	shadow, hidden bool
	valve          *object // that a variable names
}

type arrow struct {
	from, to, shape int
	hidden, isPipe  bool
	points          []draft.Point
	sign            draft.Sign
	delayed         bool
}

// The first field of a line of the sketch.
const (
	arrowLine    = 1
	variableLine = 10
	valveLine    = 11
	commentLine  = 12
)

var (
	sketchField = regexp.MustCompile(`\s*("(?:[^"\\]|\\.)*"|[^,]*),`)
	sketchPoint = regexp.MustCompile(`\((-?\d{1,6}),(-?\d{1,6})\)`)
)

// An arrow's polarity is a character's code. S and O stand for same and opposite.
var signs = map[rune]draft.Sign{'+': draft.Positive, 'S': draft.Positive, '-': draft.Negative, 'O': draft.Negative}

// turns has the shapes that make a comment a loop marker.
var turns = map[int]draft.Turn{4: draft.Clockwise, 5: draft.Counterclockwise}

func fieldsOf(line string) []string {
	var fields []string
	for _, m := range sketchField.FindAllStringSubmatch(line+",", 16) {
		fields = append(fields, m[1])
	}
	return fields
}

// parseSketch reads the views. No value depends on them, so it passes over
// lines that it does not know, which are mostly pictures and fonts.
func parseSketch(text string) []*page {
	var pages []*page
	var last *object // the valve on the line before
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		if name, ok := strings.CutPrefix(line, "*"); ok {
			pages, last = append(pages, &page{name: name, byID: map[int]*object{}}), nil
			continue
		}
		fields := fieldsOf(line)
		if pages == nil || len(fields) < 10 {
			continue
		}
		number := func(i int) int { n, _ := strconv.ParseInt(fields[i], 10, 24); return int(n) }
		point := func(i int) draft.Point { return draft.Point{X: float64(number(i)), Y: float64(number(i + 1))} }
		p, kind := pages[len(pages)-1], number(0)
		if kind == arrowLine { // 1, id, from, to, shape, hidden, polarity, thickness, font, delay, ..., points
			a := arrow{from: number(2), to: number(3), shape: number(4), hidden: number(5) != 0, isPipe: number(7) > 20}
			a.sign = signs[unicode.ToUpper(rune(number(6)))]
			a.delayed = number(9)&1 != 0 // arrows with no mark have higher bits set too
			for _, m := range sketchPoint.FindAllStringSubmatch(line, -1) {
				x, _ := strconv.ParseFloat(m[1], 64)
				y, _ := strconv.ParseFloat(m[2], 64)
				a.points = append(a.points, draft.Point{X: x, Y: y})
			}
			p.arrows = append(p.arrows, a)
			continue
		}
		// kind, id, name, x, y, half width, half height, shape, bits, hidden
		const attachedShape, arrowsInBit, textBit, toolBit = 32, 1, 4, 8
		o, bits := &object{at: point(3), half: point(5), hidden: number(9) != 0}, number(8)
		switch kind {
		case variableLine:
			o.name, o.shadow = cleanName(fields[2]), bits&arrowsInBit == 0
			if number(7)&attachedShape != 0 {
				o.valve = last
			}
			p.objects = append(p.objects, o)
		case commentLine:
			comment := ""
			if bits&textBit != 0 && i+1 < len(lines) { // its text is on the next line
				i++
				comment = strings.TrimSpace(lines[i])
			}
			if bits&toolBit != 0 && comment != "" {
				p.tools = append(p.tools, fieldsOf(comment))
			} else if turn := turns[number(7)]; turn != "" && !o.hidden {
				p.markers = append(p.markers, draft.Marker{Name: comment, At: o.at, Turn: turn})
			}
		}
		if p.byID[number(1)], last = o, nil; kind == valveLine {
			last = o
		}
	}
	return pages
}
