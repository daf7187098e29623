// Package limit holds the sizes past which lifesheet refuses work. Each is
// set above what a class brings, and docs/limits.md states them all.
package limit

import (
	"fmt"
	"unicode/utf8"
)

// Limits on a run.
const (
	// Side is the most rows, and the most columns, that a board may have.
	Side = 10_000
	// Cells is the most cells that a board may have.
	Cells = 2048 * 2048
	// Generations is the last generation that a run may reach.
	Generations = 1_000_000
	// Values bounds cells times per-cell variables, and so a run's memory.
	Values = 64 << 20
)

// Limits on a model file.
const (
	// ModelBytes is the size of the file.
	ModelBytes = 256 << 10
	// Variables counts the names that the file defines.
	Variables = 200
	// Nesting is how deep brackets, functions and IFs may go in an equation.
	Nesting = 100
	// Tokens counts the names, numbers and signs of one equation.
	Tokens = 10_000
	// Entries is the length of a table of constants.
	Entries = 256
	// Distance is how many cells away EAST and its kin may look.
	Distance = 20
	// States counts the named states of a stock.
	States = 256
	// Sentences counts the sentences of a model, and SentenceBytes is the length of one.
	Sentences     = 20
	SentenceBytes = 300
)

// Formulas is the most formulas in a workbook that nobody has asked to be large.
const Formulas = 5_000_000

// Limits on the TOML of a model file, whose deepest real key has five parts.
const (
	// KeyDepth is how deep keys, tables and lists may nest.
	KeyDepth = 16
	// KeyBytes is the length of a key with those of the tables around it.
	KeyBytes = 400
)

// Limits on the cells of a grown board times the generations. They let a
// runaway pattern be refused early, and not once it has filled the largest board.
const (
	// PlaneSteps is for any model.
	PlaneSteps = 500_000_000
	// KernelPlaneSteps is for one that runs on planes of bits.
	KernelPlaneSteps = 10_000_000_000
)

// Limits on a file that a user brings.
const (
	// InputBytes is the size of the file, and its size again after gunzip.
	InputBytes = 128 << 20
	// UnzippedBytes is the size of a workbook's parts after unzipping.
	UnzippedBytes = 512 << 20
	// WorkbookParts counts the files inside a workbook.
	WorkbookParts = 5_000
	// TableRows counts the rows of a text table, or of all a workbook's sheets.
	TableRows = 8_000_000
	// TableCells counts their cells, with the empty ones that come before
	// the last of each row.
	TableCells = 32_000_000
)

// Limits on a pattern, whose extent is also held to that of a board.
const (
	// PatternBytes is the size of a pattern written as text.
	PatternBytes = 64 << 20
	// Coordinate is how far from the origin a pattern file may put a cell.
	Coordinate = 1_000_000_000
	// MacrocellDepth is the level of a macrocell tree, 2^level cells on a side.
	MacrocellDepth = 60
	// MacrocellNodes counts the nodes of that tree.
	MacrocellNodes = 1_500_000
)

// Limits on a comparison.
const (
	// RunValues bounds a file's times, times its per-cell variables, times the
	// cells of its board. A whole run is held in memory.
	RunValues = 32_000_000
	// PrintedLines counts the lines of a file of printed boards.
	PrintedLines = 1_000_000
	// CompareSteps bounds cells times generations, which a short file with a
	// late time could make endless.
	CompareSteps = 2_000_000_000
	// SearchSteps bounds the cell-steps spent on one slow search for a cause
	// without meeting a board of the file. A search that is cut short says so.
	SearchSteps = 50_000_000
)

// Limits on a sweep.
const (
	// SweepPoints counts the values of one constant, or the pairs of two.
	SweepPoints = 100_000
	// SweepRuns counts the runs at one point.
	SweepRuns = 100_000
	// SweepTotal counts the runs at all points together.
	SweepTotal = 10_000_000
	// SweepMeasures counts the variables whose final values are given.
	SweepMeasures = 1_000
	// SweepCurves counts the points of a sweep over time.
	SweepCurves = 100
	// SweepCurveValues bounds its times, times its curves or its runs at one point.
	SweepCurveValues = 1_000_000
	// StudyValues bounds the runs of a sweep of uncertain inputs, times its inputs and outcomes.
	StudyValues = 10_000_000
)

// GIFPixels bounds the pixels of an animation, all frames together, and so
// its size and the time that it takes.
const GIFPixels = 2_000_000_000

// Limits on an XMILE file, which spells out every equation for every cell.
const (
	// XMILECells counts the cells of the board.
	XMILECells = 10_000
	// XMILETerms counts the names, numbers and operations in all the equations.
	XMILETerms = 5_000_000
)

// Limits on a class and on what it hands in.
const (
	// Students counts the students of one assignment.
	Students = 10_000
	// StudentText is the length, in characters, of a student's id or name.
	StudentText = 200
	// HandIns counts the files that are graded at once.
	HandIns = 20_000
	// HandInBytes is the size of one hand-in.
	HandInBytes = 10 << 20
	// HandInUnzipped is the size of its parts after unzipping.
	HandInUnzipped = 32 << 20
	// HandInCells counts its cells, with the empty ones that come before the
	// last of each row.
	HandInCells = 200_000
)

// Limits on one recalculation of a hand-in. Past them it goes to LibreOffice.
const (
	// RecalcDepth is how deep formulas may nest and refer to one another.
	RecalcDepth = 5_000
	// RecalcSteps counts the operations done and the cells read.
	RecalcSteps = 2_000_000
	// RecalcCalls counts the function calls with arguments not seen before.
	RecalcCalls = 20_000
	// RecalcRange counts the cells of one range.
	RecalcRange = 10_000
)

// AddressBytes is the length of the page's address. Firefox takes no more than 1 MB.
const AddressBytes = 500_000

// OfficeSeconds is how long LibreOffice may spend on one workbook.
const OfficeSeconds = 60

// CheckFormula refuses a formula that is too long or too deep for Excel.
func CheckFormula(formula string) error {
	const maxFormula, maxLevels = 8192, 64
	if n := utf8.RuneCountInString(formula); n >= maxFormula {
		return fmt.Errorf("its formula would have %d characters, too long for Excel's limit of %d", n, maxFormula)
	}
	depth, quoted := 0, false
	for _, b := range []byte(formula) {
		switch {
		case b == '"':
			quoted = !quoted
		case quoted:
		case b == ')':
			depth--
		case b == '(':
			if depth++; depth > maxLevels {
				return fmt.Errorf("its formula would be nested too deep for Excel's limit of %d levels", maxLevels)
			}
		}
	}
	return nil
}

// Error is the refusal of something for its size alone.
type Error string

func (e Error) Error() string { return string(e) }

// Errorf makes an Error.
func Errorf(format string, args ...any) error { return Error(fmt.Sprintf(format, args...)) }

// Limits on a plain model.
const (
	// ImportBytes is the size of a Stella or Vensim file.
	ImportBytes = 32 << 20
	// PlainVariables counts its scalar variables, with the hidden ones.
	PlainVariables = 100_000
	// PlainTerms counts the names, numbers and operations in all their equations.
	PlainTerms = 1_500_000
	// PlainNesting is Nesting for a plain model, whose workbook splits a deep equation.
	PlainNesting = 2_000
	// GraphPoints counts the points of one graphical function.
	GraphPoints = 20_000
	// DataPoints counts those that it reads from other files, with the observations.
	DataPoints = 1_000_000
	// Observed counts the variables that have observations.
	Observed = 1_000
	// Fitted counts the constants of one fit.
	Fitted = 50
	// DelayOrder counts the stages of one smooth or material delay.
	DelayOrder = 1_000
	// Scenarios counts its scenarios.
	Scenarios = 6
	// Steps counts the steps of a run.
	Steps = 10_000_000
	// ConveyorSteps counts them for a conveyor whose transit time changes.
	ConveyorSteps = 5_000
)

// Limits on the search for feedback loops.
const (
	// Loops counts those that are listed. Past it, only the strongest are.
	Loops = 1_000
	// LoopVariables counts the variables that change, with the hidden ones.
	LoopVariables = 20_000
	// LoopTerms counts the terms of each equation once for each of its inputs.
	LoopTerms = 3_000_000
	// LoopWork counts the terms that are calculated in a run, and LoopShares the
	// shares that are kept. Past either, evenly spaced steps are scored.
	LoopWork   = 200_000_000
	LoopShares = 2_000_000
	// LoopFormulas counts those that a workbook may have for live loops.
	LoopFormulas = 500_000
)

// Limits on an XMILE file that is read.
const (
	// XMLElements counts its elements, and XMLDepth is how deep they may nest.
	XMLElements = 2_000_000
	XMLDepth    = 64
	// XMILETokens counts the names, numbers and signs of one equation.
	XMILETokens = 100_000
	// Modules counts its modules, each time that they are used.
	Modules = 10_000
)
