package grade

import "github.com/lifesheet/lifesheet/internal/compare/diagnose"

// Finding is something that was seen in a hand-in.
type Finding struct {
	// Name is empty for a remark that is no known mistake.
	Name string
	Text string
	// Private is set when the text is for the teacher alone.
	Private bool
}

// The names that only grading gives. The others are those of package diagnose.
const (
	typedValues     = "typed-values"
	hardCoded       = "hard-coded-constants"
	unusedConstant  = "unused-constant"
	movedAddress    = "moved-address"
	unknownName     = "unknown-name"
	impossibleStock = "impossible-stock"
	wrongSign       = "wrong-sign"
	changedGiven    = "changed-given"
	duplicate       = "duplicate"
	extraCopy       = "extra-copy"
	incomplete      = "incomplete"
	formulasUsed    = "formulas-used"
	answerKey       = "answer-key"
	wrongNeighbors  = string(diagnose.WrongNeighbors)
	otherRule       = string(diagnose.OtherRule)
)

func finding(name diagnose.Name, text string) Finding { return Finding{Name: string(name), Text: text} }

// These use no word that the worksheet does not.
var (
	countsSelf     = finding(diagnose.CountsSelf, "A live cell is counted among its own neighbors. Count only the eight cells around it.")
	fourNeighbors  = finding(diagnose.FourNeighbors, "The four diagonal neighbors are left out. Count all eight cells around a cell.")
	wrappedEdges   = finding(diagnose.WrappedEdges, "Cells on the far side of the board are counted as neighbors. Cells beyond the edge, in the gray ring, are dead.")
	transposed     = finding(diagnose.Transposed, "Rows and columns are swapped. B4 is row B, column 4.")
	inPlace        = finding(diagnose.InPlaceUpdate, "Some neighbors are counted after they have changed. All cells change at once, so count only the stocks at time 0.")
	uniflow        = finding(diagnose.Uniflow, "No flow is negative, so no cell dies. The flow must be a bi-flow, with -1 for a death.")
	deathsNotAdded = finding(diagnose.Uniflow, "The stocks at time 1 gain the births, but do not lose the deaths. Add a flow of -1 too.")
	partStep       = finding(diagnose.FractionalDT, "Cells change by a fraction. A birth or a death changes a stock by a whole 1.")
	flowNotAdded   = finding(diagnose.TimeShift, "The stocks at time 1 are those at time 0. The flow has not been added.")
	twoSteps       = finding(diagnose.TimeShift, "The stocks at time 1 are those of time 2.")
	backward       = finding(wrongSign, "The flows have the wrong sign. A birth is +1, and a death is -1.")
	unsigned       = finding(wrongSign, "A death has a flow of +1. It drains the stock, so it must be -1.")
	flowSubtracted = finding("flow-subtracted", "The stock at time 1 is the stock minus its flow. Add the flow: that of a death is negative already.")
	flowForStock   = finding("flow-for-stock", "The stocks at time 1 hold the flows alone. Add each flow to the stock at time 0.")
	stockForFlow   = finding("stock-for-flow", "The flows hold the stocks at time 1. A flow is the change in a stock: +1, -1 or 0.")
)

// meanings gives each name in a few words, for the tally of a class.
var meanings = map[string]string{
	countsSelf.Name:     "A cell is counted among its own neighbors",
	fourNeighbors.Name:  "The diagonal neighbors are left out",
	wrappedEdges.Name:   "Neighbors are taken from the far side of the board",
	transposed.Name:     "Rows and columns are swapped",
	inPlace.Name:        "Neighbors are counted after they have changed",
	uniflow.Name:        "No cell dies",
	partStep.Name:       "Cells change by a fraction",
	twoSteps.Name:       "The stocks at time 1 are those of another time",
	flowSubtracted.Name: "The flow is subtracted from the stock",
	stockForFlow.Name:   "The flows hold the stocks at time 1",
	flowForStock.Name:   "The stocks at time 1 hold the flows",
	wrongNeighbors:      "A formula counts the wrong cells",
	wrongSign:           "Flows have the wrong sign",
	otherRule:           "Cells are born or die at the wrong counts",
	impossibleStock:     "A dead cell dies, or a live cell is born",
	hardCoded:           "A constant's number is typed into a formula",
	unusedConstant:      "One of the constants is not used",
	movedAddress:        "A constant's address moved when it was copied",
	unknownName:         "A name is misspelled",
	typedValues:         "Numbers are typed in place of formulas",
	formulasUsed:        "Formulas are used in place of work by hand",
	incomplete:          "Some cells are empty",
	changedGiven:        "The board or a constant was changed",
	duplicate:           "A worksheet came twice, or has another's numbers",
	answerKey:           "An answer key was handed in",
}
