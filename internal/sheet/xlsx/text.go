package xlsx

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Spreadsheets read _x000D_ in a text as the character with that code. Two
// codes may share an underscore.
var codes = regexp.MustCompile(`(_x[0-9A-Fa-f]{4})+_`)

// respellCodes replaces the _x that starts each code.
func respellCodes(s, start string) string {
	if !strings.Contains(s, "_x") {
		return s
	}
	return codes.ReplaceAllStringFunc(s, func(run string) string { return strings.ReplaceAll(run, "_x", start) })
}

// escape makes s safe in an element or an attribute. Characters that XML
// cannot hold become U+FFFD.
func escape(s string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(s)) // a Builder never fails
	return out.String()
}

// escapeText is escape for what a cell shows. It is not for formulas, which must
// spell a defined name as its definition does.
func escapeText(s string) string { return escape(respellCodes(s, "_x005F_x")) }

// Quote writes s as a text in a formula, in several pieces if it is too long
// for one, or holds a code, which programs read differently there.
func Quote(s string) string {
	var pieces []string
	for runes := []rune(s); ; {
		// Half the limit leaves room for doubled quotes and surrogate pairs.
		n := min(len(runes), maxString/2)
		pieces = append(pieces, `"`+strings.ReplaceAll(string(runes[:n]), `"`, `""`)+`"`)
		if runes = runes[n:]; len(runes) == 0 {
			return respellCodes(strings.Join(pieces, "&"), `_"&"x`)
		}
	}
}

// clip shortens s to n characters.
func clip(s string, n int) string {
	if len(s) <= n || utf8.RuneCountInString(s) <= n {
		return s
	}
	return string([]rune(s)[:n-1]) + "…"
}

// stringTable is the workbook's shared strings, in order of first use.
type stringTable struct {
	index map[string]int
	items bytes.Buffer
}

func (t *stringTable) add(s string) int {
	i, ok := t.index[s]
	if !ok {
		if t.index == nil {
			t.index = map[string]int{}
		}
		i = len(t.index)
		t.index[s] = i
		t.items.WriteString(`<si><t xml:space="preserve">` + escapeText(clip(s, maxText)) + `</t></si>`)
	}
	return i
}

func (t *stringTable) xml() []byte {
	return fmt.Appendf(nil, `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>`+"\n"+
		`<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" uniqueCount="%d">%s</sst>`,
		len(t.index), t.items.Bytes())
}
