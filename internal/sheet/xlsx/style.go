package xlsx

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Style is how a cell looks. Colors are six hex digits. The zero value is a
// plain, locked cell.
type Style struct {
	Size                    float64 // in points; 0 means 11
	Bold, Italic, Underline bool
	Mono                    bool
	Color, Fill             string
	Border                  string // the color of a thin line on all sides
	Hairline                bool   // makes that line the finest there is
	Rule                    string // the color of a thin line below
	Align                   string // "left", "center" or "right"
	Top                     bool   // align to the top of the cell, not its middle
	Indent                  int
	Upward                  bool // the text is turned to read from the bottom up
	Wrap, Shrink            bool
	Format                  string // a number format
	Unlocked                bool
}

func (s Style) excelize() *excelize.Style {
	out := &excelize.Style{
		Font: &excelize.Font{Family: "Calibri", Size: cmp.Or(s.Size, 11), Bold: s.Bold, Italic: s.Italic, Color: cmp.Or(s.Color, "000000")},
		Fill: solid(s.Fill),
		Alignment: &excelize.Alignment{
			Horizontal: s.Align, Vertical: "center", Indent: s.Indent, WrapText: s.Wrap, ShrinkToFit: s.Shrink,
		},
		Protection: &excelize.Protection{Locked: !s.Unlocked},
	}
	if s.Mono {
		out.Font.Family = "Courier New"
	}
	if s.Underline {
		out.Font.Underline = "single"
	}
	if s.Upward {
		out.Alignment.TextRotation = 90
	}
	if s.Top {
		out.Alignment.Vertical = "top"
	}
	if s.Format != "" {
		out.CustomNumFmt = &s.Format
	}
	if s.Border != "" {
		out.Border = lines(s.Border, "left", "right", "top", "bottom")
		for i := range out.Border {
			if s.Hairline {
				out.Border[i].Style = 7
			}
		}
	} else if s.Rule != "" {
		out.Border = lines(s.Rule, "bottom")
	}
	return out
}

func solid(color string) excelize.Fill {
	if color == "" {
		return excelize.Fill{}
	}
	return excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{color}}
}

func lines(color string, sides ...string) []excelize.Border {
	borders := make([]excelize.Border, len(sides))
	for i, side := range sides {
		borders[i] = excelize.Border{Type: side, Color: color, Style: 1}
	}
	return borders
}

func (b *Book) styleID(s Style) int {
	id, ok := b.styles[s]
	if !ok && s != (Style{}) {
		var err error
		id, err = b.file.NewStyle(s.excelize())
		b.fail(err)
		b.styles[s] = id
	}
	return id
}

// Highlight recolors the cells for which a formula is true.
type Highlight struct {
	When            string // written for the top left cell of the range
	Color, Fill     string
	Border          string
	Bold, Underline bool
	Format          string // a number format
}

// ownValueTest matches a comparison of a cell with a number, a text or a fixed
// cell. Numbers keeps a conditional format only if it is written as such a test.
var ownValueTest = regexp.MustCompile(`^([A-Z]+[0-9]+)(<>|<=|>=|=|<|>)(-?[0-9.]+(?:E[-+]?[0-9]+)?|"[^"]*"|\$[A-Z]+\$[0-9]+)$`)

// Highlight adds conditional formats to a range. The first that holds wins.
// A range takes one call only.
func (s *Sheet) Highlight(r Range, rules ...Highlight) { s.HighlightAll([]Range{r}, rules...) }

// HighlightAll is Highlight for several ranges. The rules are written for the first.
func (s *Sheet) HighlightAll(ranges []Range, rules ...Highlight) {
	if len(rules) == 0 {
		return
	}
	addresses := make([]string, len(ranges))
	for i, r := range ranges {
		addresses[i] = r.String()
	}
	options := make([]excelize.ConditionalFormatOptions, len(rules))
	for i, rule := range rules {
		style := &excelize.Style{Fill: solid(rule.Fill)}
		if rule.Color != "" || rule.Bold {
			style.Font = &excelize.Font{Color: rule.Color, Bold: rule.Bold}
			if rule.Underline {
				style.Font.Underline = "single"
			}
		}
		if rule.Format != "" {
			style.CustomNumFmt = &rule.Format
		}
		if rule.Border != "" {
			style.Border = lines(rule.Border, "left", "right", "top", "bottom")
		}
		id, err := s.book.file.NewConditionalStyle(style)
		s.book.fail(err)
		options[i] = excelize.ConditionalFormatOptions{Type: "formula", Criteria: rule.When, Format: &id, StopIfTrue: true}
		if test := ownValueTest.FindStringSubmatch(rule.When); test != nil && test[1] == ranges[0].At.String() {
			options[i].Type, options[i].Criteria, options[i].Value = "cell", test[2], test[3]
		}
	}
	s.book.fail(s.book.file.SetConditionalFormat(s.name, strings.Join(addresses, " "), options))
}
