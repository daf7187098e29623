package xmile

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/modelfile/xmile/drawing"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// Nothing here changes the run, so what cannot be read is left out of the picture.

func (f *file) readViews() {
	for _, m := range f.modules {
		m.model.walk(func(e *element) {
			if e.tag == "graph" {
				m.addChart(e)
			}
		})
		for views := range m.model.all("views") {
			for view := range views.all("view") {
				if cmp.Or(view.get("type"), "stock_flow") == "stock_flow" {
					m.addView(view.get("name"), view.list())
				}
			}
		}
		// In STELLA 10 a variable holds its own place, and the model the connectors.
		var placed []*element
		for _, e := range contents(m.model) {
			if display := e.child("display"); display != nil {
				placed = append(placed, &element{tag: e.tag, attrs: slices.Concat(e.attrs, display.attrs), children: display.children})
			}
		}
		m.addView("", append(placed, m.model.child("display").list()...))
	}
}

var defaultTitle = regexp.MustCompile(`^(Untitled|Graph( \d+)?)$`)

func (m *module) addChart(graph *element) {
	if kind := graph.get("type"); kind != "" && kind != "time_series" && kind != "area" {
		return
	}
	chart := draft.Chart{Title: defaultTitle.ReplaceAllString(displayName(graph.get("title")), "")}
	for plot := range graph.all("plot") {
		if name := m.entity(plot.child("entity").get("name")); name != "" {
			chart.Variables = append(chart.Variables, name)
		}
	}
	key := "chart " + strings.Join(chart.Variables, "\n")
	if chart.Variables != nil && !m.noted[key] {
		m.Charts, m.noted[key] = append(m.Charts, chart), true
	}
}

func (m *module) addView(title string, elements []*element) {
	view := draft.View{Name: cmp.Or(m.path, title)}
	places := map[string]int{} // by name, and for an alias by "#" and its uid
	for _, e := range elements {
		if item, key := m.item(e); item.Name != "" {
			view.Items, places[key] = append(view.Items, item), len(view.Items)
		}
		if marker, ok := markerOf(e); ok {
			view.Markers = append(view.Markers, marker)
		}
	}
	end := func(e *element) (int, bool) {
		key := expr.Key(identifier(e.content()))
		if alias := e.child("alias"); alias != nil {
			key = "#" + alias.get("uid")
		}
		i, ok := places[key]
		return i, ok
	}
	for _, e := range elements {
		from, hasFrom := end(e.child("from"))
		if to, hasTo := end(e.child("to")); e.tag == "connector" && hasFrom && hasTo {
			view.Arrows = append(view.Arrows, draft.Arrow{
				From: from, To: to, Through: arcThrough(e, view.Items[from].At, view.Items[to].At),
				Sign: signOf(e), Delayed: e.isTrue("delay_mark"),
			})
		}
	}
	if m.spend(m.model.line, len(elements)); len(view.Items) > 0 && m.err == nil {
		m.Views = append(m.Views, view)
	}
}

func signOf(connector *element) draft.Sign {
	sign := draft.Sign(connector.get("polarity"))
	if connector.isTrue(drawing.FoundMark) || sign != draft.Positive && sign != draft.Negative {
		return ""
	}
	return sign
}

// XMILE has no loop marker. Authors type a name such as R1 in a text box, and we write a turn before the name.
var markerText = regexp.MustCompile(`^(?:([↻↺])(.*)|([RB]\d{0,2}))$`)

func markerOf(e *element) (draft.Marker, bool) {
	text := markerText.FindStringSubmatch(e.content())
	corner, isPlaced := pointOf(e)
	if e.tag != "text_box" || text == nil || !isPlaced || e.isTrue(drawing.FoundMark) {
		return draft.Marker{}, false
	}
	width, _ := e.float("width")
	height, _ := e.float("height")
	center := draft.Point{X: corner.X + width/2, Y: corner.Y + height/2}
	return draft.Marker{Name: text[2] + text[3], At: center, Turn: draft.Turn(text[1])}, true
}

// item gives an item with no name for an element that places nothing.
func (m *module) item(e *element) (item draft.Item, key string) {
	key = expr.Key(displayName(e.get("name")))
	v := m.variables[key]
	switch {
	case e.tag == "module" && m.children[key] != nil:
		item.Name = m.children[key].path
	case e.tag == "alias":
		v, key, item.Ghost = m.find(identifier(e.get("of"))), "#"+e.get("uid"), true
	case !slices.Contains(variableTags, e.tag):
		return item, key
	}
	at, ok := pointOf(e)
	if !ok {
		return draft.Item{}, key
	}
	if v != nil && item.Name == "" {
		item.Name, item.Ghost = v.target().name, item.Ghost || v.source != nil
	}
	// With a size, x and y are the top left corner. Without one, they are the center.
	item.Width, _ = e.float("width")
	item.Height, _ = e.float("height")
	item.At, item.Pipe = draft.Point{X: at.X + item.Width/2, Y: at.Y + item.Height/2}, pointsOf(e)
	if side := e.get("label_side"); slices.Contains([]string{"top", "bottom", "left", "right", "center"}, side) {
		item.LabelSide = side
	}
	return item, key
}

func pointOf(e *element) (draft.Point, bool) {
	x, hasX := e.float("x")
	y, hasY := e.float("y")
	return draft.Point{X: x, Y: y}, hasX && hasY
}

func pointsOf(e *element) []draft.Point {
	var points []draft.Point
	for pt := range e.child("pts").all("pt") {
		if p, ok := pointOf(pt); ok {
			points = append(points, p)
		}
	}
	return points
}

// arcThrough gives the middle of a connector's arc, or nil if it is straight.
// The arc leaves at an angle counted counterclockwise from the right, which
// STELLA 10 gives as the point where it leaves.
func arcThrough(connector *element, from, to draft.Point) *draft.Point {
	if points := pointsOf(connector); len(points) > 2 {
		return &points[len(points)/2]
	}
	degrees, hasAngle := connector.float("angle")
	angle := degrees * math.Pi / 180
	if start, ok := pointOf(connector); !hasAngle && ok {
		angle = math.Atan2(from.Y-start.Y, start.X-from.X)
	} else if !hasAngle {
		return nil
	}
	dx, dy := to.X-from.X, to.Y-from.Y
	turn := math.Remainder(angle-math.Atan2(-dy, dx), 2*math.Pi)
	if math.Abs(turn) < 0.02 || math.Abs(turn) > 2.8 {
		return nil
	}
	bulge := math.Tan(turn/2) / 2 // as a share of the chord
	return &draft.Point{X: from.X + dx/2 + bulge*dy, Y: from.Y + dy/2 - bulge*dx}
}
