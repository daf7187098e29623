package message

// The options that messages name.
var (
	Model       = Option{Name: "model"}
	Set         = Option{Name: "set"}
	Birth       = Option{Name: "birth"}
	NeighborMin = Option{Name: "neighbor-min"}
	NeighborMax = Option{Name: "neighbor-max"}
	Rule        = Option{Name: "rule"}
	Rows        = Option{Name: "rows"}
	Cols        = Option{Name: "cols"}
	Edges       = Option{Name: "edges"}
	Cells       = Option{Name: "cells"}
	Pattern     = Option{Name: "pattern"}
	Random      = Option{Name: "random"}
	At          = Option{Name: "at"}
	Live        = Option{Name: "live"}
	Dead        = Option{Name: "dead"}
	Seed        = Option{Name: "seed"}
	Generations = Option{Name: "generations"}

	Models   = Option{Name: "models", Job: true}
	Check    = Option{Name: "check", Job: true}
	Patterns = Option{Name: "patterns", Job: true}
	DT       = Option{Name: "dt"}
	Start    = Option{Name: "start"}
	Stop     = Option{Name: "stop"}
	Method   = Option{Name: "method"}
	Every    = Option{Name: "every"}
	Time     = Option{Name: "time"}

	Variable   = Option{Name: "variable"}
	Generation = Option{Name: "generation"}
	Cell       = Option{Name: "cell"}
	Format     = Option{Name: "format"}
	Measures   = Option{Name: "measures"}
	Output     = Option{Name: "output"}
	Force      = Option{Name: "force"}
	AllowLarge = Option{Name: "allow-large"}

	Report = Option{Name: "report"}

	Vary     = Option{Name: "vary"}
	Runs     = Option{Name: "runs"}
	BurnIn   = Option{Name: "burn-in"}
	OverTime = Option{Name: "over-time"}

	Uncertain   = Option{Name: "uncertain"}
	Percentiles = Option{Name: "percentiles"}
	Scenario    = Option{Name: "scenario"}

	Data  = Option{Name: "data"}
	Named = Option{Name: "named"}
	Root  = Option{Name: "root"}
	Fit   = Option{Name: "fit", Job: true}

	Task       = Option{Name: "task"}
	IDColumn   = Option{Name: "id-column"}
	NameColumn = Option{Name: "name-column"}
	Sheet      = Option{Name: "sheet"}
	Encoding   = Option{Name: "encoding"}
)
