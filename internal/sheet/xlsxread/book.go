// Package xlsxread reads a workbook as any program has saved it: its sheets,
// values, formulas and defined names. It calculates nothing.
package xlsxread

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lifesheet/lifesheet/internal/sheet/cellref"
)

// Book is a workbook in memory. Open has checked it, so reading it cannot fail.
type Book struct {
	Sheets []*Sheet
	// Names holds each defined name, in upper case, with its definitions. That
	// of the whole workbook is first, before those that are local to a sheet.
	Names map[string][]Definition
	// Rows and Cells are the extent of all sheets, counting the empty ones
	// that come before the last of each sheet and row.
	Rows, Cells int

	parts   map[string]*zip.File
	strings []string
	styles  string // the name of that part
	formats []string
	is1904  bool // its dates count from that year
}

// Definition is what a defined name stands for, without its =.
type Definition struct {
	Scope int // the index of a sheet, or EverySheet
	Text  string
}

// EverySheet is the scope of a name that the whole workbook shares.
const EverySheet = -1

// Open reads a workbook whose unzipped size the caller has checked.
func Open(archive *zip.Reader) (*Book, error) {
	b := &Book{Names: map[string][]Definition{}, parts: map[string]*zip.File{}}
	for _, part := range archive.File {
		b.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	var index struct {
		Settings struct {
			Is1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			ID    string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
		Names []struct {
			Name  string `xml:"name,attr"`
			Scope *int   `xml:"localSheetId,attr"`
			Text  string `xml:",chardata"`
		} `xml:"definedNames>definedName"`
	}
	root, errRoot := b.links("")
	links, errLinks := b.links(root["/officeDocument"])
	if err := cmp.Or(errRoot, errLinks, b.decode(root["/officeDocument"], &index)); err != nil {
		return nil, err
	}
	// A workbook may do without shared strings. A cell that needs one says so.
	shared, _ := b.take(links["/sharedStrings"])
	b.strings, b.styles = sharedStrings(shared), links["/styles"]
	b.is1904 = index.Settings.Is1904
	for _, entry := range index.Sheets {
		s := &Sheet{Name: entry.Name, Hidden: entry.State != "" && entry.State != "visible", book: b}
		var err error
		if s.xml, err = b.take(links[entry.ID]); err != nil {
			return nil, err
		}
		if err := s.measure(); err != nil {
			return nil, err
		}
		b.Sheets = append(b.Sheets, s)
	}
	if b.Sheets == nil {
		return nil, errors.New("no sheets")
	}
	for _, n := range index.Names {
		name := strings.ReplaceAll(n.Name, "_x005F_", "_") // as LibreOffice saves the first _ of _X0041_
		key, scope := strings.ToUpper(name), *cmp.Or(n.Scope, new(EverySheet))
		// Gnumeric saves each name that was ever mistyped, if only in case, as #NAME?.
		if !strings.HasPrefix(key, "_XL") && !strings.Contains(n.Text, "#NAME") && scope >= EverySheet && scope < len(b.Sheets) {
			b.Names[key] = append(b.Names[key], Definition{scope, strings.TrimPrefix(n.Text, "=")})
		}
	}
	for _, all := range b.Names {
		slices.SortStableFunc(all, func(p, q Definition) int { return p.Scope - q.Scope })
	}
	return b, nil
}

// take gives a part's XML, once only, so that no two sheets are stored as one.
func (b *Book) take(name string) (string, error) {
	part := b.parts[name]
	if part == nil {
		return "", fmt.Errorf("%s is missing", cmp.Or(name, "a part"))
	}
	delete(b.parts, name)
	r, err := part.Open()
	if err != nil {
		return "", err
	}
	var text strings.Builder
	text.Grow(int(part.UncompressedSize64))
	_, err = io.Copy(&text, r)
	return plainXML(text.String()), cmp.Or(err, r.Close())
}

func (b *Book) decode(part string, into any) error {
	text, err := b.take(part)
	return cmp.Or(err, xml.NewDecoder(strings.NewReader(text)).Decode(into))
}

// links gives the parts that one part refers to, by id and by the last word of their type.
func (b *Book) links(from string) (map[string]string, error) {
	var rels struct {
		Items []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	dir, base := path.Split(from)
	err := b.decode(dir+"_rels/"+base+".rels", &rels)
	targets := map[string]string{}
	for _, r := range rels.Items {
		target, absolute := strings.CutPrefix(strings.ToLower(strings.ReplaceAll(r.Target, `\`, "/")), "/")
		if !absolute {
			target = path.Join(dir, target)
		}
		targets[r.ID], targets["/"+path.Base(r.Type)] = target, target
	}
	return targets, err
}

// Sheet gives the sheet of this name in any case, or nil.
func (b *Book) Sheet(name string) *Sheet {
	if i := b.SheetIndex(name); i >= 0 {
		return b.Sheets[i]
	}
	return nil
}

// SheetIndex gives the place of a sheet among Sheets, or -1.
func (b *Book) SheetIndex(name string) int {
	return slices.IndexFunc(b.Sheets, func(s *Sheet) bool { return strings.EqualFold(s.Name, name) })
}

// Definition gives what a name stands for, or "". The whole workbook's name
// wins over one that is local to a sheet, as each copy of a sheet gets.
func (b *Book) Definition(name string) string {
	if all := b.Names[strings.ToUpper(name)]; all != nil {
		return all[0].Text
	}
	return ""
}

// Named gives the cells of a defined name. The sheet is nil if there are none.
func (b *Book) Named(name string) (*Sheet, cellref.Range) {
	sheet, text := cellref.CutSheet(b.Definition(name))
	if r, ok := cellref.ParseRange(text); ok {
		return b.Sheet(sheet), r
	}
	return nil, cellref.Range{}
}

// Formats gives the number format of each style, if it is a custom one or a date's, and otherwise "".
func (b *Book) Formats() []string {
	if b.formats != nil {
		return b.formats
	}
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []format `xml:"numFmts>numFmt"`
		Styles []format `xml:"cellXfs>xf"`
	}
	_ = b.decode(b.styles, &styles) // without styles, cells show as they are stored
	codes := map[int]string{14: "m/d/yy", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "m/d/yy h:mm"}
	for _, f := range styles.Custom {
		codes[f.ID] = f.Code
	}
	b.formats = make([]string, len(styles.Styles))
	for i, f := range styles.Styles {
		b.formats[i] = codes[f.ID]
	}
	return b.formats
}

// A date's format has a day or a year outside its quotes, brackets and escapes. A clock's has an hour.
const beforeCode = `(?i)^([^"\[\\]|"[^"]*"|\[[^]]*]|\\.)*?`

var dateFormat, clockFormat = regexp.MustCompile(beforeCode + "[dy]"), regexp.MustCompile(beforeCode + "h")

// Date gives a cell that is shown as a date in the form time.DateTime, and one shown as a time of day as time.TimeOnly.
func (b *Book) Date(c *Cell) (text string, ok bool) {
	const lastDay = 2_958_465 // of the year 9999
	formats, days, layout := b.Formats(), c.Value(), time.DateTime
	switch {
	case c.Kind != Number || days < 0 || days > lastDay || c.Style() >= len(formats):
		return "", false
	case dateFormat.MatchString(formats[c.Style()]):
	case days < 1 && clockFormat.MatchString(formats[c.Style()]):
		layout = time.TimeOnly
	default:
		return "", false
	}
	dayZero := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if b.is1904 {
		dayZero = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	return time.Unix(dayZero.Unix()+int64(math.Round(days*24*60*60)), 0).UTC().Format(layout), true
}
