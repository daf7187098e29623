package xlsx

import (
	"regexp"
	"strings"
)

var (
	nameShape = regexp.MustCompile(`^[\pL_][\pL\pN_.]*$`)
	// Beyond true references, this takes in any name that starts like R1 or
	// C1, which Excel also refuses.
	referenceShape = regexp.MustCompile(`(?i)^([A-Z]{1,3}[0-9]+$|R?C?$|(R|C|RC)[0-9]|TRUE$|FALSE$)`)
	reservedShape  = regexp.MustCompile(`(?i)^(TRUE|FALSE|AUTO_(OPEN|CLOSE|ACTIVATE|DEACTIVATE))|` +
		`^(CRITERIA|DATABASE|EXTRACT|RECORDER|CONSOLIDATE_AREA|DATA_FORM|SHEET_TITLE)$`)
)

// LegalName reports whether Excel accepts name as a defined name.
func LegalName(name string) bool {
	return len(name) <= 255 && nameShape.MatchString(name) && !referenceShape.MatchString(name)
}

// IsReservedName reports whether a legal name is better avoided. Google Sheets
// refuses one that starts with true or false, and Excel has uses of its own for the rest.
func IsReservedName(name string) bool { return reservedShape.MatchString(name) }

// Sheet names are kept to those that a formula can use without quotes.
func legalSheetName(name string) bool {
	return len(name) <= 31 && LegalName(name) && !strings.EqualFold(name, "History")
}

// Names is the defined names that a workbook has so far, in upper case. It is
// the one place where a model's names become a workbook's.
type Names map[string]bool

// NewNames starts with the names that the workbook uses for itself.
func NewNames(own ...string) Names {
	n := Names{"PRINT_AREA": true, "PRINT_TITLES": true}
	for _, name := range own {
		n[name] = true
	}
	return n
}

// Add takes a name for an ID of letters, digits and underscores. One that Excel
// would take for a reference, or that is in use, gets an underscore: T1
// becomes T1_, and R2D2 becomes _R2D2.
func (n Names) Add(id string) string {
	name := respellCodes(id, "_X") // programs differ on how they read such a code in a name
	if !LegalName(name + "_") {
		name = "_" + name
	}
	for !LegalName(name) || n[strings.ToUpper(name)] {
		name += "_"
	}
	n[strings.ToUpper(name)] = true
	return name
}
