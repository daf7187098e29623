package chart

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
	// Percentiles are the 5th, 25th, 50th, 75th and 95th, by time.
	Percentiles [5][]float64
}

// What a chart of Bands calls its parts.
const (
	OuterBand = "90% of runs"
	InnerBand = "50% of runs"
	Median    = "median"
)

// Histogram counts the runs from each edge up to the next.
type Histogram struct {
	Title, XTitle string
	Edges, Counts []float64
}

// Tornado has the rank correlations of an outcome with its inputs, the strongest first.
type Tornado struct {
	Title  string
	Names  []string
	Values []float64
}

// What a Tornado calls its axis, and its bars on either side.
const (
	TornadoAxis = "rank correlation"
	Raises      = "raises it"
	Lowers      = "lowers it"
)
