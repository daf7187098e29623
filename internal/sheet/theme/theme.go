// Package theme holds the cell styles that all of lifesheet's workbooks
// share. It knows nothing of any sheet's layout.
package theme

import (
	"github.com/lifesheet/lifesheet/internal/palette"
	"github.com/lifesheet/lifesheet/internal/sheet/xlsx"
)

// FlowFormat shows a whole flow as +1, -1 or a dot.
const FlowFormat = `+0;-0;"·"`

// Cell styles.
var (
	Title    = xlsx.Style{Size: 16, Bold: true, Color: palette.Navy}
	Subtitle = xlsx.Style{Color: palette.Muted}
	Heading  = xlsx.Style{Bold: true, Color: palette.Navy}
	Body     = xlsx.Style{Color: palette.Ink}
	Strong   = xlsx.Style{Bold: true, Color: palette.Ink}
	Note     = xlsx.Style{Size: 9, Color: palette.Muted}
	Code     = xlsx.Style{Size: 10, Mono: true, Color: palette.Ink}
	Link     = xlsx.Style{Underline: true, Color: palette.Blue}
	// Label is a board's row letter or column number.
	Label = xlsx.Style{Size: 10, Bold: true, Color: palette.Ink, Fill: palette.Band, Align: "center"}
	// Header is the head of a table's column.
	Header = xlsx.Style{Bold: true, Color: palette.Ink, Fill: palette.Band, Align: "center", Wrap: true}
	// Entry is a value in a table.
	Entry = xlsx.Style{Color: palette.Ink, Align: "center", Rule: palette.Band}
	// Square is a cell of a board.
	Square = xlsx.Style{Size: 10, Color: palette.Ink, Align: "center", Border: palette.Line}
	// Ring is a cell just beyond the edge of a board.
	Ring  = xlsx.Style{Size: 8, Italic: true, Color: palette.Muted, Fill: palette.Faint, Align: "center"}
	Input = xlsx.Style{Color: palette.Ink, Fill: palette.InputFill, Align: "center", Border: palette.InputLine, Unlocked: true}
)
