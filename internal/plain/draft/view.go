package draft

// Chart is a chart over time that the model's author chose.
type Chart struct {
	Title string
	// Variables are written as a Control's Target is.
	Variables []string
}

// View is one page of the author's diagram, in pixels from its top left.
type View struct {
	Name    string
	Items   []Item
	Arrows  []Arrow
	Markers []Marker
}

// Point is a place in a View.
type Point struct{ X, Y float64 }

// Item places a variable, an array or a module.
type Item struct {
	Name  string
	Ghost bool  // it repeats an item that stands elsewhere
	At    Point // its center; for a flow, its valve
	// Width and Height are 0 unless the author chose them.
	Width, Height float64
	// LabelSide is "top", "bottom", "left", "right", "center" or empty.
	LabelSide string
	Pipe      []Point // of a flow, from its source to its end
}

// Arrow is a connector between two Items, by their indexes.
type Arrow struct {
	From, To int
	Through  *Point // on its arc; nil for a straight one
	Sign     Sign   // empty if the author drew none
	Delayed  bool   // it has a delay mark
}

// Sign is an arrow's polarity.
type Sign string

// The signs, as XMILE spells them.
const (
	Positive Sign = "+"
	Negative Sign = "-"
)

// Marker names the feedback loop that it stands in. No file says which loop that is.
type Marker struct {
	Name string // such as R1; it may be empty
	At   Point
	Turn Turn // empty for a name with no curved arrow
}

// Turn is the way that a loop goes round.
type Turn string

// The turns, as a text shows them.
const (
	Clockwise        Turn = "↻"
	Counterclockwise Turn = "↺"
)
